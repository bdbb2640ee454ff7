"""How the extract's patients come down to cases and controls. Every count is of rows of cohort.parquet."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa

from nlp_pheno.arrays import Array
from nlp_pheno.cohorts.membership import Paths
from nlp_pheno.cohorts.steps import CohortStep
from nlp_pheno.columns import count_rows, is_true

Branch = Literal["all", "cases", "controls", "neither"]
# The columns of cohort.parquet that tell how far a patient came.
OUTCOME = ["group", "case_step", "control_step", "incident", "undecided"]


class AttritionStep(NamedTuple):
    """A row of the attrition table."""

    id: str
    title: str
    branch: Branch
    follows: str | None
    removes: bool
    """False for the first step, and for a way to meet a criterion, which is a share of the step that it follows."""


def attrition_steps(outcomes: pa.Table, paths: Paths) -> list[tuple[AttritionStep, Array]]:
    """Each step, and which rows of `outcomes` are left at it. One for undecided patients is listed if it has any."""
    group, case_step, control_step = (np.asarray(outcomes[name]) for name in ("group", "case_step", "control_step"))
    used, is_case = {*case_step, *control_step}, group == "case"
    eligibility, cases, controls = (
        [step for step in path if step.kind != "undecided" or step.id in used]
        for path in (paths.eligibility, paths.cases, paths.controls)
    )
    steps = [(AttritionStep("extract", "In the extract", "all", None, False), np.ones(len(outcomes), bool))]

    def add(name: str, title: str, branch: Branch, stays: Array, after: int = -1) -> None:
        before, left = steps[after]
        steps.append((AttritionStep(name, title, branch, before.id, True), left & stays))

    def follow(path: list[CohortStep], branch: Branch, stops: Array) -> None:
        for step in path:
            if step.kind != "meets":
                add(step.id, f"{_heading(step, branch)}: {step.words}", branch, stops != step.id)

    follow(eligibility, "all", case_step)
    eligible = len(steps) - 1
    follow(cases, "cases", case_step)
    add("cases", "Cases", "cases", is_case)
    add("cases.incident", "Incident cases", "cases", is_true(outcomes["incident"]))
    steps += _ways(cases, "cases", case_step)
    if controls:
        add("controls.not-case", "Eligible and not a case", "controls", ~is_case, eligible)
        if still_open := [case_step == step.id for step in cases if step.kind == "undecided"]:
            title = "After setting aside, undecided: whether they are a case"
            add("controls.case.undecided", title, "controls", ~np.any(still_open, axis=0))
        follow(controls, "controls", control_step)
        add("controls", "Controls", "controls", group == "control")
        steps += _ways(controls, "controls", control_step)
    add("neither", "Neither", "neither", group == "neither", eligible)
    add("neither.undecided", "Neither, because undecided", "neither", is_true(outcomes["undecided"]))
    return steps


def _heading(step: CohortStep, branch: Branch) -> str:
    headings = {"excludes": "After excluding", "undecided": "After setting aside, undecided"}
    return headings.get(step.kind, f"{branch.capitalize()} need")


def _ways(path: list[CohortStep], branch: Branch, stops: Array) -> Iterator[tuple[AttritionStep, Array]]:
    """Where there are several, each patient counts for the first that they meet."""
    ways = [step for step in path if step.kind == "meets"]
    for step in ways if len(ways) > 1 else []:
        yield AttritionStep(step.id, f"{branch.capitalize()} by: {step.words}", branch, branch, False), stops == step.id


def count_attrition(cohort: pa.Table, paths: Paths) -> list[dict[str, str | int | None]]:
    """The rows of attrition.csv."""
    outcomes = count_rows(cohort.select(OUTCOME), "patients")
    steps, patients = attrition_steps(outcomes, paths), np.asarray(outcomes["patients"])
    left = {step.id: int(patients[rows].sum()) for step, rows in steps}
    return [
        {
            "step": step.title,
            "patients": left[step.id],
            "removed": left[step.follows] - left[step.id] if step.follows and step.removes else None,
            "branch": step.branch,
            "id": step.id,
            "follows": step.follows,
        }
        for step, _ in steps
    ]
