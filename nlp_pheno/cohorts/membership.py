"""Who is in the cohort: each patient's group and its reason, from the criteria's verdicts and the scores."""

from typing import Literal, NamedTuple

from nlp_pheno.cohorts.coverage import Coverage
from nlp_pheno.cohorts.steps import CohortStep, CohortSteps
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.sql import first_that_holds, literal, one_of

CohortKind = Literal["predicted", "evidence", "rule", "controls"]

IS_CASE = "\"group\" = 'case'"
# Whether a row of the cohort is a case: null for one who is excluded, or of whom the extract cannot decide it.
VERDICT = f"""CASE WHEN "group" <> 'excluded' AND (NOT undecided OR control_step NOT NULL) THEN {IS_CASE} END"""
_MEMBERS: dict[CohortKind, str] = {
    "predicted": IS_CASE,
    "evidence": "has_evidence",
    "rule": "meets_rule",
    "controls": "\"group\" = 'control'",
}
_PREFIXES = {"excludes": "", "fails": "does not meet: ", "undecided": "undecided: ", "meets": "meets: "}
_MODEL = "cases.model"


def is_member(kind: CohortKind) -> str:
    """An SQL condition on the columns of patients.parquet, and `group` from the cohort."""
    return f"({_MEMBERS[kind]} AND ineligible IS NULL)"


class Paths(NamedTuple):
    """The steps that decide the cohort, with conditions on the columns of patients.parquet and the scores."""

    eligibility: list[CohortStep]
    cases: list[CohortStep]
    controls: list[CohortStep]


def paths_of(lexicon: Lexicon, coverage: Coverage, model: str, pool_only: bool) -> Paths:
    """The definition decides if there is one, and otherwise the model of this name.

    A patient with no score is undecided, unless the model is `pool_only`, and takes those outside for non-cases.
    """
    steps = CohortSteps(lexicon, coverage)
    deciding, ways = list(steps.requirements("cases")), list(steps.ways("cases"))
    if not lexicon.cohort.cases and model != "rule":
        deciding = [
            CohortStep(_MODEL, "fails", f"predicted by {model}", f"NOT predicted AND ({pool_only} OR score NOT NULL)"),
            CohortStep(f"{_MODEL}.undecided", "undecided", f"{model} gives no score", "score IS NULL"),
        ]
        ways = [CohortStep(f"{_MODEL}.predicted", "meets", f"predicted by {model}", "true")]
    cases = [*steps.unobserved(), *deciding, *steps.open_exclusions("cases"), *ways]
    controls = [*steps.requirements("controls"), *steps.open_exclusions("controls"), *steps.ways("controls")]
    return Paths(
        *(list(map(_as_stored, path)) for path in (steps.eligibility(), cases, controls * bool(steps.controls)))
    )


def _as_stored(step: CohortStep) -> CohortStep:
    return step if step.id.startswith(_MODEL) else step._replace(holds=f"list_contains(verdicts, '{step.id}')")


def stops_at(column: str, path: list[CohortStep], kind: str) -> str:
    """SQL for whether the step that is named in this column of the cohort is of this kind."""
    return f"coalesce({one_of(column, (step.id for step in path if step.kind == kind))}, false)"


def cohort_query(paths: Paths, patients: str, scores: str) -> str:
    """The rows of cohort.parquet, from FROM clauses for patients.parquet and scores.parquet."""

    def step_of(path: list[CohortStep]) -> str:
        return first_that_holds((step.holds, literal(step.id)) for step in path)

    def reason_of(column: str, path: list[CohortStep]) -> str:
        return first_that_holds((f"{column} = '{step.id}'", _reason(step)) for step in path)

    to_cases = [*paths.eligibility, *paths.cases]
    return f"""
        SELECT patient_id, "group", CASE WHEN {IS_CASE} THEN index_date ELSE own_index_date END AS index_date,
               CASE WHEN {IS_CASE} THEN incident END AS incident,
               CASE WHEN {IS_CASE} THEN present_at_index END AS present_at_index,
               CASE WHEN NOT {stops_at("case_step", to_cases, "fails")} THEN case_reason
                    WHEN control_step NOT NULL AND NOT {stops_at("control_step", paths.controls, "fails")}
                    THEN control_reason
                    ELSE 'not a case (' || case_reason || ')'
                         || coalesce('; not a control (' || control_reason || ')', '') END AS reason,
               undecided,
               CASE WHEN "group" IN ('case', 'excluded') OR own_index_date NOT NULL THEN index_age ELSE age END AS age,
               sex, race, site, case_step, control_step
        FROM (
            SELECT p.*, {step_of(to_cases)} AS case_step, {reason_of("case_step", to_cases)} AS case_reason,
                   CASE WHEN {stops_at("case_step", to_cases, "fails")} THEN {step_of(paths.controls)} END
                       AS control_step,
                   {reason_of("control_step", paths.controls)} AS control_reason,
                   {stops_at("case_step", to_cases, "undecided")}
                       OR {stops_at("control_step", paths.controls, "undecided")} AS undecided,
                   CASE WHEN ineligible NOT NULL THEN 'excluded'
                        WHEN {stops_at("case_step", to_cases, "meets")} THEN 'case'
                        WHEN {stops_at("control_step", paths.controls, "meets")} THEN 'control'
                        ELSE 'neither' END AS "group"
            FROM {patients} p JOIN {scores} s USING (patient_id)
        ) ORDER BY patient_id"""


def _reason(step: CohortStep) -> str:
    """SQL for the words of a patient who stops at this step. A model may give a reason of its own."""
    if step.id == _MODEL:
        return f"coalesce(s.reason, CASE WHEN has_evidence THEN {literal(f'not {step.words}')} ELSE 'no evidence' END)"
    if step.id == f"{_MODEL}.undecided":
        return "'undecided: ' || s.reason"
    return literal(step.words if step.id.startswith(_MODEL) else _PREFIXES[step.kind] + step.words)
