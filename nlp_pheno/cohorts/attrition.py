"""How the extract's patients come down to cases and controls, step by step."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from duckdb import DuckDBPyConnection

from nlp_pheno.cohorts.coverage import Coverage
from nlp_pheno.cohorts.decisions import FAILS, MEETS, OUTSIDE_WINDOW, exclusions, steps_of
from nlp_pheno.cohorts.titles import title_of
from nlp_pheno.definitions.criteria import Criterion
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.sql import literal, one_of

Branch = Literal["all", "cases", "controls", "neither"]


class Step(NamedTuple):
    step: str
    branch: Branch
    who: str
    """An SQL condition on `membership.groups_query`."""
    removed: str | None = None
    """Likewise, for those whom the step takes away from the one before."""


class AttritionRow(NamedTuple):
    step: str
    patients: int
    removed: int | None
    branch: Branch


def attrition_steps(lexicon: Lexicon, coverage: Coverage) -> Iterator[Step]:
    yield Step("In the extract", "all", "true")
    reasons = [OUTSIDE_WINDOW] if coverage.start or coverage.until else []
    reasons += [title_of(criterion) for criterion, _ in exclusions(lexicon, coverage)]
    yield from _in_turn("all", "true", "ineligible", {f"After excluding: {reason}": reason for reason in reasons})
    eligible = "ineligible IS NULL"
    if lexicon.cohort.cases:
        yield from _branch("cases", eligible, lexicon.cohort.cases, "case_reason")
    yield Step("Cases", "cases", """ "group" = 'case' """)
    yield Step("Incident cases", "cases", "incident")
    if lexicon.cohort.controls:
        not_cases = f"{eligible} AND NOT is_case"
        yield Step("Eligible and not a case", "controls", not_cases)
        yield from _branch("controls", not_cases, lexicon.cohort.controls, "control_reason")
        yield Step("Controls", "controls", """ "group" = 'control' """)
    yield Step("Neither", "neither", """ "group" = 'neither' """)
    yield Step("Neither, because undecided", "neither", "undecided")


def _branch(branch: Branch, among: str, criterion: Criterion, column: str) -> Iterator[Step]:
    """Under `all` each step leaves fewer. Under `any` each patient counts for the first way that they meet."""
    among, name = f"{among} AND NOT undecided", branch.capitalize()
    if criterion.any:
        for title in steps_of(criterion):
            yield Step(f"{name} by: {title}", branch, f"{among} AND {column} = {literal(MEETS + title)}")
    else:
        yield from _in_turn(branch, among, column, {f"{name} need: {t}": FAILS + t for t in steps_of(criterion)})


def _in_turn(branch: Branch, among: str, column: str, reasons: dict[str, str]) -> Iterator[Step]:
    so_far = []
    for step, reason in reasons.items():
        so_far.append(reason)
        left = f"{among} AND ({one_of(column, so_far)}) IS NOT TRUE"
        yield Step(step, branch, left, f"{among} AND {column} = {literal(reason)}")


def count_attrition(db: DuckDBPyConnection, groups: str, lexicon: Lexicon, coverage: Coverage) -> list[AttritionRow]:
    """`groups` is the query of `membership.groups_query`."""
    steps = list(attrition_steps(lexicon, coverage))
    counts = (
        f"[count(*) FILTER ({s.who}), {f'count(*) FILTER ({s.removed})' if s.removed else 'NULL'}]" for s in steps
    )
    (row,) = db.sql(f"SELECT {', '.join(counts)} FROM ({groups})").fetchall()
    return [
        AttritionRow(s.step, patients, removed, s.branch) for s, (patients, removed) in zip(steps, row, strict=True)
    ]
