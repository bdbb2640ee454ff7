"""Each covariate as a query with the columns `member` and `value`. No row after a window's last day is seen."""

from collections.abc import Iterator
from itertools import groupby

from duckdb import DuckDBPyConnection

from nlp_pheno.definitions.plan import Covariate, Plan
from nlp_pheno.definitions.selections import Selection
from nlp_pheno.features.selecting import summary_of
from nlp_pheno.reports.table1 import Column
from nlp_pheno.reports.wording import listed, plural
from nlp_pheno.sql import parquet
from nlp_pheno.study.cohort_files import coverage
from nlp_pheno.study.dataset import charlson
from nlp_pheno.study.dataset.as_of import judge_as_of
from nlp_pheno.study.dataset.inputs import Inputs, Phenotype
from nlp_pheno.study.dataset.onsets import create_onsets, evidence_of

_TAKES = {"last": "last", "first": "first", "min": "lowest", "max": "highest", "mean": "mean"}
_UNSEEN = "the patient was not in the record then"


def covariate_queries(db: DuckDBPyConnection, inputs: Inputs, plan: Plan) -> Iterator[tuple[Column, str]]:
    """Each query must be run before the next is asked for."""
    _judge_criteria(db, inputs, plan)
    for name, covariate in plan.covariates.items():
        if covariate.phenotype:
            yield _phenotype(db, name, covariate, inputs.phenotypes[covariate.phenotype])
        elif covariate.score:
            yield _charlson(db, inputs, name, covariate)
        elif covariate.is_measurement:
            yield _measurement(name, covariate, inputs.uses[tuple(covariate.use)])
        else:
            yield _drug(db, name, covariate, inputs.uses[tuple(covariate.use)])


def _judge_criteria(db: DuckDBPyConnection, inputs: Inputs, plan: Plan) -> None:
    """Make the table `as_of_NAME` for each covariate that criteria decide. Those with one last day share the work."""
    by_criteria = sorted(
        (each.last_day, name, each.phenotype)
        for name, each in plan.covariates.items()
        if each.phenotype and inputs.phenotypes[each.phenotype].is_by_criteria
    )
    for last_day, together in groupby(by_criteria, lambda each: each[0]):
        days = f"FROM {_windows([last_day, last_day])}"
        judge_as_of(db, inputs.study, days, {f"as_of_{name}": inputs.phenotypes[key] for _, name, key in together})


def _windows(window: list[int] | None) -> str:
    """A FROM clause for each member's window. Where `is_seen` is false, to find nothing in it says nothing."""
    first, last = window or (None, 0)
    start = "DATE '-infinity'" if first is None else f"index_date + {first}"
    has_not_left = f"observed_until >= {start}" if first and first > 0 else "true"
    return f"""(
        SELECT member, patient_id, {start} AS first_day, least(index_date + {last}, death_date) AS cutoff,
               coalesce(first_record <= cutoff AND {has_not_left}, false) AS is_seen
        FROM members WHERE index_date NOT NULL)"""


def _inside(covariate: Covariate) -> str:
    """SQL for whether a row lies in the window. What tells of the past shows only that it was so at some time."""
    return f"(date <= cutoff AND last_day >= first_day{' AND NOT is_past' * bool(covariate.window)})"


def when(covariate: Covariate) -> str:
    """Its window in words."""

    def day(number: int) -> str:
        return f"{plural(abs(number), 'day')} {'after' if number > 0 else 'before'} " * bool(number) + "the index date"

    if not covariate.window:
        return "on or before the index date"
    return f"from {day(covariate.window[0])} to {day(covariate.window[1])}, both included"


def _phenotype(db: DuckDBPyConnection, name: str, covariate: Covariate, phenotype: Phenotype) -> tuple[Column, str]:
    found = f"""
        SELECT member, bool_or({_inside(covariate)}) AS has_evidence, bool_or(date IS NULL) AS has_undated,
               bool_or({_inside(covariate)} AND NOT in_window) AS has_unjudged,
               bool_or(is_past AND date BETWEEN first_day AND cutoff) IS TRUE AS has_past
        FROM {_windows(covariate.window)} JOIN {evidence_of(phenotype)} USING (patient_id) GROUP BY 1"""
    if phenotype.is_by_criteria:
        verdicts = f"as_of_{name} USING (patient_id, cutoff)"
        is_recent = "coalesce(has_evidence OR (case_day >= first_day AND NOT has_past), case_day >= first_day)"
        holds = f"is_case AND ({is_recent} OR last_met >= first_day)" if covariate.window else "is_case"
        is_open = "has_undated"
        meaning = f"met the criteria for {phenotype.title} on the record up to "
        meaning += f"the window's end, with evidence {when(covariate)}" if covariate.window else "the index date"
    else:
        create_onsets(db, phenotype, "onsets")
        verdicts = "(SELECT patient_id, is_case FROM onsets) USING (patient_id)"
        # A study with a window of its own has not judged the evidence outside that.
        holds, is_open = "is_case AND has_evidence", "if(is_case, has_undated, has_unjudged)"
        meaning = f"is a case of {phenotype.title}, with evidence {when(covariate)}"
    query = f"""
        SELECT member, CASE WHEN {holds} THEN 1 WHEN is_seen AND is_case NOT NULL AND ({is_open}) IS NOT TRUE THEN 0 END
        FROM {_windows(covariate.window)} LEFT JOIN ({found}) USING (member) LEFT JOIN {verdicts}"""
    empty = f"the phenotype excludes the patient or cannot be decided, evidence is undated, or {_UNSEEN}"
    return Column(name, "flag", f"1 if the patient {meaning}", empty), query


def _rows_of(used: Phenotype) -> str:
    return f"""(
        SELECT * REPLACE (CASE WHEN encounter_id IS NULL THEN last_day ELSE greatest(date, end_date) END AS last_day),
               present IS NULL OR (counts AND NOT present) AS is_past
        FROM {parquet(used.folder.observations)})"""


def _drug(db: DuckDBPyConnection, name: str, covariate: Covariate, used: Phenotype) -> tuple[Column, str]:
    # An order can outlast the patient, whose death ends the window.
    study, inside = used.folder.study, f"{_inside(covariate)} AND first_day <= cutoff"
    can_tell = not coverage(study).lacks(used.lexicon, Selection())
    is_open = "unread AND date <= cutoff AND last_day >= first_day OR date IS NULL AND (counts OR unread)"
    query = f"""
        SELECT member, CASE WHEN bool_or(counts AND {inside}) THEN 1
                            WHEN {can_tell} AND is_seen AND bool_or({is_open}) IS NOT TRUE THEN 0 END
        FROM {_windows(covariate.window)} LEFT JOIN {_rows_of(used)} USING (patient_id) GROUP BY member, is_seen"""
    drugs = listed([each.replace("_", " ") for each in covariate.use])
    meaning = f"1 if a medication record or a note shows that the patient took any of the {drugs} {when(covariate)}"
    empty = f"none is shown, but the extract has no medications, a drug is undated or unidentified, or {_UNSEEN}"
    return Column(name, "flag", meaning, empty), query


def _measurement(name: str, covariate: Covariate, used: Phenotype) -> tuple[Column, str]:
    ((concept, measurement),) = used.lexicon.measurements.items()
    rows = f"""
        FROM {_windows(covariate.window)} JOIN {_rows_of(used)} USING (patient_id)
        WHERE measured AND NOT is_past AND date BETWEEN first_day AND cutoff"""
    meaning = (
        f"The {_TAKES[covariate.take]} {used.lexicon.title_of(concept)} in lab results and notes {when(covariate)}"
    )
    if end := {"first": "min", "last": "max"}.get(covariate.take):
        # A note has no time, and may quote any of the day's results.
        rows += f"""
            WINDOW same_day AS (PARTITION BY member, date)
            QUALIFY time = {end}(time) OVER same_day
                 OR bool_and(time NOT NULL) FILTER (source <> 'text') OVER same_day IS NOT TRUE"""
        meaning += "; of several on that day, by time if each lab result has one, and otherwise their mean"
    query = f"SELECT member, {summary_of(covariate.take)} FROM ({rows}) GROUP BY 1"
    return Column(name, "number", meaning, "there is no dated value that can be read", measurement.unit or ""), query


def _charlson(db: DuckDBPyConnection, inputs: Inputs, name: str, covariate: Covariate) -> tuple[Column, str]:
    charlson.create_comorbidities(db, inputs.study)
    has_icd = not charlson.SYSTEMS.keys().isdisjoint(inputs.study.record().extract.systems)
    inside = "date <= cutoff AND last_day >= first_day"
    query = f"""
        SELECT member, CASE WHEN {has_icd} AND is_readable AND (is_seen OR sure > 0)
                             AND {charlson.score_of("sure")} = {charlson.score_of("possible")}
                            THEN {charlson.score_of("sure")} END
        FROM (
            SELECT member, is_seen, coalesce(bit_or(bits) FILTER ({inside}), 0) AS sure,
                   sure | coalesce(bit_or(bits) FILTER (date IS NULL), 0) AS possible,
                   coalesce(bool_or(is_icd) FILTER ({inside}), true) AS is_readable
            FROM {_windows(covariate.window)} LEFT JOIN comorbidities USING (patient_id) GROUP BY member, is_seen)"""
    meaning = f"The Charlson comorbidity index, with no points for age, from ICD codes {when(covariate)}"
    empty = f"the codes are not ICD, an undated code could raise it, or {_UNSEEN}"
    return Column(name, "count", meaning, empty, "points"), query
