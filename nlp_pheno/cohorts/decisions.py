"""A lexicon's criteria applied to each patient, before any model scores them."""

from duckdb import DuckDBPyConnection

from nlp_pheno.cohorts.coverage import Coverage
from nlp_pheno.cohorts.criteria import DATING, QUALIFYING, Compiler
from nlp_pheno.cohorts.incidence import is_incident, is_present_at_index, onsets_query
from nlp_pheno.cohorts.index_dates import age_on, calendar_day
from nlp_pheno.cohorts.plain_rules import plain_rules
from nlp_pheno.cohorts.steps import CohortSteps
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.sources import SOURCES
from nlp_pheno.sql import columns_of, first_that_holds, literal
from nlp_pheno.tables import PATIENTS


def create_people(db: DuckDBPyConnection, summary: str, lexicon: Lexicon, coverage: Coverage) -> None:
    """Make the table `people`: the rows of `summary` with each one's index date, age on it and incidence.

    It needs `observations` and `onset_signs`.
    """
    db.execute(f"CREATE OR REPLACE TEMP TABLE people AS {summary}")
    compiler, day = Compiler(lexicon, coverage), "first_evidence"
    if lexicon.cohort.cases:
        cases = compiler.compile(lexicon.cohort.cases, DATING)
        day = f"CASE WHEN {cases.met} THEN {calendar_day(cases.day)} END"
    db.execute(f"CREATE OR REPLACE TEMP TABLE people AS SELECT people.*, {day} AS case_day FROM {compiler.source}")
    db.execute(f"""
        CREATE OR REPLACE TEMP TABLE people AS
        SELECT people.*, coalesce(own_index_date, case_day) AS index_date, {age_on("case_day")} AS index_age,
               {is_incident(lexicon, coverage.start)} AS incident, {is_present_at_index(lexicon)} AS present_at_index,
               began_by, began_earlier
        FROM people JOIN ({onsets_query(lexicon)}) USING (patient_id)
    """)


def patients_query(lexicon: Lexicon, coverage: Coverage) -> str:
    """The rows of `people`, completed to `tables.PATIENTS`. It also needs `observations` and `findings`."""
    steps, defined = CohortSteps(lexicon, coverage), lexicon.cohort.cases
    columns = {
        "ineligible": first_that_holds((step.holds, literal(step.words)) for step in steps.eligibility()),
        "verdicts": "list_filter([{}], lambda id: id NOT NULL)".format(
            ", ".join(f"CASE WHEN {step.holds} THEN '{step.id}' END" for step in steps.all())
        ),
        "meets_rule": "NULL",
        "has_evidence": f"evidence_encounters > 0 OR {steps.cases.met if steps.cases and defined else 'NULL'} IS TRUE",
    }
    if steps.cases and coverage.can_meet(lexicon, steps.cases.criterion):
        is_open = " OR ".join(step.holds for step in steps.open_exclusions("cases") if defined) or "false"
        columns["meets_rule"] = f"{steps.cases.met} AND CASE WHEN NOT ({is_open}) THEN true END"
    for name, rule in plain_rules("text" in coverage.sources).items():
        is_available = not rule.is_selection or coverage.can_meet(lexicon, rule)
        columns[name] = f"{steps.compiler.compile(rule, QUALIFYING).met} IS TRUE" if is_available else "NULL"
    for source in SOURCES:
        relevant = f"CASE WHEN people.{source} NOT NULL THEN coalesce(sought.{source}, 0) END"
        columns[f"relevant_{source}"] = relevant if defined else source
    sought = f"LEFT JOIN ({_sought_query(lexicon)}) sought USING (patient_id)" if defined else ""
    added = ", ".join(f"{value} AS {name}" for name, value in columns.items())
    return f"""SELECT {columns_of(PATIENTS)} FROM (SELECT people.*, {added} FROM {steps.compiler.source} {sought})
               ORDER BY patient_id"""


def _sought_query(lexicon: Lexicon) -> str:
    """By source, each patient's encounters with a finding that is defining or that `cases` asks for."""
    rows = ["SELECT patient_id, encounter_id, source FROM findings WHERE defining"]
    for each in lexicon.cohort.cases.sought if lexicon.cohort.cases else []:
        table = f"(FROM observations WHERE in_window AND {each.counts()})" if each.value else "findings"
        rows.append(f"SELECT patient_id, encounter_id, source FROM {table} WHERE {each.condition()}")
    counts = ", ".join(f"count(DISTINCT encounter_id) FILTER (source = '{source}') AS {source}" for source in SOURCES)
    return f"SELECT patient_id, {counts} FROM ({' UNION ALL '.join(rows)}) GROUP BY 1"
