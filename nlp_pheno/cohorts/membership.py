"""Who is in the cohort: the steps that decide it, and conditions on the rows of cohort.parquet."""

from typing import Literal, NamedTuple

from nlp_pheno.cohorts.coverage import Coverage
from nlp_pheno.cohorts.steps import CohortStep, CohortSteps
from nlp_pheno.definitions.lexicon import Lexicon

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
NOT_PREDICTED, NOT_SCORED, PREDICTED = "cases.model", "cases.model.undecided", "cases.model.predicted"


def is_member(kind: CohortKind) -> str:
    """An SQL condition on the columns of patients.parquet, and `group` from the cohort."""
    return f"({_MEMBERS[kind]} AND ineligible IS NULL)"


class Paths(NamedTuple):
    """The steps that decide the cohort. `verdicts` in patients.parquet lists those that hold, but for a model's."""

    eligibility: list[CohortStep]
    cases: list[CohortStep]
    controls: list[CohortStep]
    pool_only: bool


def paths_of(lexicon: Lexicon, coverage: Coverage, model: str, pool_only: bool) -> Paths:
    """The definition decides if there is one, and otherwise the model of this name.

    A patient with no score is undecided, unless the model is `pool_only`, and takes those outside for non-cases.
    """
    steps = CohortSteps(lexicon, coverage)
    deciding, ways = list(steps.requirements("cases")), list(steps.ways("cases"))
    if not lexicon.cohort.cases and model != "rule":
        deciding = [
            CohortStep(NOT_PREDICTED, "fails", f"predicted by {model}", ""),
            CohortStep(NOT_SCORED, "undecided", f"{model} gives no score", ""),
        ]
        ways = [CohortStep(PREDICTED, "meets", f"predicted by {model}", "")]
    cases = [*steps.unobserved(), *deciding, *steps.open_exclusions("cases"), *ways]
    controls = [*steps.requirements("controls"), *steps.open_exclusions("controls"), *steps.ways("controls")]
    return Paths(list(steps.eligibility()), cases, controls * bool(steps.controls), pool_only)
