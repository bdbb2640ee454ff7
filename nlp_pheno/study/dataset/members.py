"""The rows of a dataset: its cases, and the controls drawn for each."""

import math

import pyarrow as pa
from duckdb import DuckDBPyConnection

from nlp_pheno.cohorts.membership import IS_CASE
from nlp_pheno.cohorts.steps import CohortSteps
from nlp_pheno.definitions.plan import Controls, Plan
from nlp_pheno.sql import literal, parquet
from nlp_pheno.study.cohort_files import coverage
from nlp_pheno.study.dataset.as_of import judge_as_of
from nlp_pheno.study.dataset.inputs import Phenotype
from nlp_pheno.study.dataset.observation import age_on, as_number
from nlp_pheno.study.dataset.onsets import create_onsets
from nlp_pheno.study.dataset.sampling import Candidates, Cases, draw
from nlp_pheno.study.folder import StudyFolder
from nlp_pheno.tables import RECENT_DAYS


def create_members(db: DuckDBPyConnection, study: StudyFolder, plan: Plan, cohort: Phenotype) -> None:
    """Make `members`, with a row for each patient and match, and `at_risk`, the periods in which one can be a control.

    `observed_until` ends the period of observation that holds the index date, and is null if none does. A diagnosis
    is often dated a little before the visit that opens a period, so one that starts soon after will do.
    """
    db.execute(f"""
        CREATE TABLE cases AS
        SELECT patient_id, c.index_date, row_number() OVER (ORDER BY patient_id) AS match_id
        FROM {parquet(cohort.folder.cohort)} c LEFT JOIN persons USING (patient_id)
        WHERE {IS_CASE} AND ({not plan.incident_only} OR incident) AND (c.index_date > death_date) IS NOT TRUE;
        CREATE TABLE drawn (patient_id VARCHAR, match_id BIGINT);
    """)
    if plan.controls:
        _create_at_risk(db, study, cohort)
        _draw_controls(db, plan.controls)
    db.execute(f"""
        CREATE TABLE members AS
        SELECT row_number() OVER (ORDER BY match_id, "group", m.patient_id) AS member, m.*,
               {age_on("index_date")} AS age, sex, race, death_date, first_record,
               CASE WHEN first <= index_date + {RECENT_DAYS} THEN last END AS observed_until
        FROM (
            SELECT patient_id, 'case' AS "group", match_id, index_date FROM cases
            UNION ALL SELECT drawn.patient_id, 'control', match_id, index_date FROM drawn JOIN cases USING (match_id)
        ) m LEFT JOIN persons USING (patient_id)
        ASOF LEFT JOIN periods p ON p.patient_id = m.patient_id AND m.index_date <= p.last
    """)


def _create_at_risk(db: DuckDBPyConnection, study: StudyFolder, cohort: Phenotype) -> None:
    """A later case is at risk until their first evidence, unless it may have begun earlier. Nobody undecided is."""
    lexicon, folder = cohort.lexicon, cohort.folder
    create_onsets(db, cohort, "own_onsets")
    later = f"""
        SELECT patient_id, least(began_by, index_date) - 1 AS cutoff FROM own_onsets
        JOIN {parquet(folder.cohort)} USING (patient_id) WHERE is_case AND NOT has_undated AND NOT may_be_earlier"""
    steps = CohortSteps(lexicon, coverage(folder.study))
    if lexicon.cohort.controls:
        # The cohort judges others on their whole record. A case's record as a non-case ends here.
        judge_as_of(db, study, later, {"before_onset": cohort})
        eligible = f"""SELECT patient_id, cutoff FROM before_onset WHERE is_control
                       UNION ALL SELECT patient_id, NULL FROM {parquet(folder.cohort)} WHERE "group" = 'control'"""
    else:
        open_steps = [step.id for step in steps.open_exclusions("controls")]
        eligible = f"""{later} UNION ALL
            SELECT patient_id, first_unjudged - 1 FROM own_onsets JOIN {parquet(folder.patients)} USING (patient_id)
            WHERE NOT is_case AND NOT list_has_any(verdicts, {open_steps}::VARCHAR[])"""
    of_age = f"(birth_date + to_years({math.ceil(age)}))::DATE" if (age := _youngest(steps)) else "NULL"
    db.execute(f"""
        CREATE TABLE at_risk AS FROM (
            SELECT patient_id, greatest(first, {of_age}) AS first, least(last, cutoff) AS last
            FROM ({eligible}) JOIN periods USING (patient_id) JOIN persons USING (patient_id)
        ) WHERE first <= last
    """)


def _youngest(steps: CohortSteps) -> float:
    """The age that the exclusions and `controls` require, which a control must have on the date that they take."""
    needed = [steps.controls.criterion] if steps.controls else []
    needed += [part for each in needed for part in each.all or []]
    refused = [*(each.criterion for each in steps.exclusions.values()), *(each.not_ for each in needed if each.not_)]
    refused += [part for each in refused for part in each.any or []]
    return max((each.younger_than or 0 for each in refused), default=0)


def _draw_controls(db: DuckDBPyConnection, controls: Controls) -> None:
    """A patient whose value of a matching variable is unknown matches nobody."""
    ages = ["coalesce(birth_date::TEXT, given_age::TEXT)"] if controls.age_within is not None else []
    is_known = " AND ".join(f"{name} NOT NULL" for name in ["patient_id", *controls.match, *ages])
    order, seed = f"ORDER BY {', '.join(controls.match)}" if controls.match else "", literal(f"{controls.seed}:")
    strata = f"(SELECT *, dense_rank() OVER ({order}) AS stratum FROM persons WHERE {is_known})"
    candidates = db.sql(f"""
        SELECT patient_id, stratum, {as_number("first")} AS first, {as_number("last")} AS last,
               coalesce({as_number("birth_date")}, 0) AS birth, coalesce(floor(given_age)::BIGINT, 0) AS given_age,
               md5_number_lower({seed} || patient_id) AS ticket
        FROM at_risk JOIN {strata} USING (patient_id) ORDER BY stratum, patient_id, first
    """).to_arrow_table()
    cases = db.sql(f"""
        SELECT match_id, stratum, {as_number("index_date")} AS day, coalesce({age_on("index_date")}, 0) AS age,
               md5_number_upper({seed} || patient_id) AS key
        FROM cases JOIN {strata} USING (patient_id) WHERE index_date NOT NULL
    """).to_arrow_table()
    case, control = draw(
        Cases(*(cases[name].to_numpy() for name in Cases._fields)),
        Candidates(*(candidates[name].to_numpy() for name in Candidates._fields)),
        controls.per_case,
        controls.age_within,
    )
    pairs = pa.table({"patient_id": candidates["patient_id"].take(control), "match_id": cases["match_id"].take(case)})
    db.from_arrow(pairs).insert_into("drawn")
