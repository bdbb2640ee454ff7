"""A lexicon's criteria applied to each patient, before any model scores them."""

from typing import NamedTuple

from duckdb import DuckDBPyConnection

from nlp_pheno.cohorts.coverage import Coverage
from nlp_pheno.cohorts.criteria import DATING, QUALIFYING, Compiler
from nlp_pheno.cohorts.incidence import is_incident, is_present_at_index, onsets_query
from nlp_pheno.cohorts.index_dates import age_on, calendar_day
from nlp_pheno.cohorts.plain_rules import plain_rules
from nlp_pheno.cohorts.steps import CohortSteps
from nlp_pheno.definitions.batch import Batch, alike, by_phenotype, subject_columns
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.sources import SOURCES
from nlp_pheno.sql import first_that_holds, literal
from nlp_pheno.tables import PATIENTS


class _Judged(NamedTuple):
    """One lexicon's added columns, as SQL on `source`."""

    source: str
    columns: dict[str, str]


def _people_with(batch: Batch, judged: list[_Judged]) -> str:
    """The rows of `people` with the added columns. Lexicons whose criteria count alike share a query."""
    queries = []
    for source, places in alike({place: own.source for place, own in enumerate(judged)}).items():
        added = ", ".join(
            f"{by_phenotype({place: judged[place].columns[name] for place in places})} AS {name}"
            for name in judged[0].columns
        )
        queries.append(f"SELECT people.*, {added} FROM {source} WHERE {batch.among(places)}")
    return " UNION ALL ".join(queries)


def create_people(db: DuckDBPyConnection, summary: str, batch: Batch, coverage: Coverage) -> None:
    """Make the table `people`: the rows of `summary` with each one's index date, age on it and incidence.

    It needs `observations` and `onset_signs`.
    """
    db.execute(f"CREATE OR REPLACE TEMP TABLE people AS {summary}")
    dated = _people_with(batch, [_case_day(lexicon, coverage) for lexicon in batch])
    db.execute(f"CREATE OR REPLACE TEMP TABLE people AS {dated}")
    db.execute(f"""
        CREATE OR REPLACE TEMP TABLE people AS
        SELECT people.*, coalesce(own_index_date, case_day) AS index_date, {age_on("case_day")} AS index_age,
               {batch.each(lambda lexicon: is_incident(lexicon, coverage.start))} AS incident,
               {batch.each(is_present_at_index)} AS present_at_index, began_by, began_earlier
        FROM people JOIN ({onsets_query(batch)}) USING (patient_id)
    """)


def _case_day(lexicon: Lexicon, coverage: Coverage) -> _Judged:
    compiler, day = Compiler(lexicon, coverage), "first_evidence"
    if lexicon.cohort.cases:
        cases = compiler.compile(lexicon.cohort.cases, DATING)
        day = f"CASE WHEN {cases.met} THEN {calendar_day(cases.day)} END"
    return _Judged(compiler.source, {"case_day": day})


def patients_query(batch: Batch, coverage: Coverage) -> str:
    """The rows of `people`, completed to `tables.PATIENTS`. It also needs `observations` and `findings`."""
    judged = _people_with(batch, [_verdicts(lexicon, coverage) for lexicon in batch])
    return f"SELECT {subject_columns(PATIENTS)} FROM ({judged}) ORDER BY patient_id"


def _verdicts(lexicon: Lexicon, coverage: Coverage) -> _Judged:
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
    return _Judged(f"{steps.compiler.source} {sought}", columns)


def _sought_query(lexicon: Lexicon) -> str:
    """By source, each patient's encounters with a finding that is defining or that `cases` asks for."""
    rows = ["SELECT patient_id, encounter_id, source FROM findings WHERE defining"]
    for each in lexicon.cohort.cases.sought if lexicon.cohort.cases else []:
        table = f"(FROM observations WHERE in_window AND {each.counts()})" if each.value else "findings"
        rows.append(f"SELECT patient_id, encounter_id, source FROM {table} WHERE {each.condition()}")
    counts = ", ".join(f"count(DISTINCT encounter_id) FILTER (source = '{source}') AS {source}" for source in SOURCES)
    return f"SELECT patient_id, {counts} FROM ({' UNION ALL '.join(rows)}) GROUP BY 1"
