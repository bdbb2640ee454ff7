"""The flow chart from the extract to cases and controls."""

import textwrap
from typing import NamedTuple

from nlp_pheno.reports.document import Block, Chart, Row, Table
from nlp_pheno.reports.masking.patient_counts import PatientCounts
from nlp_pheno.reports.pages import render

_WIDTH, _BOX, _GAP, _LINE, _LETTERS = 760, 236, 22, 15, 36
_BRANCHES = ("cases", "controls", "neither")
_ENDS = ("Cases", "Controls", "Neither")


class Box(NamedTuple):
    x: float
    y: float
    height: float
    lines: list[str]
    patients: str
    is_end: bool
    parent: tuple[float, float] | None
    """Where the line that leads to it starts."""


def attrition(counts: PatientCounts, synthetic: bool) -> list[Block]:
    shown = [(step, count) for step, count in counts.steps if count.value != 0 or step.step in _ENDS]
    branches = [name for name in _BRANCHES if any(step.branch == name for step, _ in shown)]
    across = {name: _WIDTH * (number + 0.5) / len(branches) for number, name in enumerate(branches)}
    ends: dict[str, tuple[float, float]] = {}
    boxes = []
    for step, count in shown:
        parent = ends.get(step.branch, ends.get("all"))
        lines = textwrap.wrap(step.step, _LETTERS, max_lines=5, placeholder="…")
        x, y = across.get(step.branch, _WIDTH / 2), parent[1] + _GAP if parent else 4
        boxes.append(Box(x, y, _LINE * (len(lines) + 2), lines, str(count), step.step in _ENDS, parent))
        ends[step.branch] = x, y + boxes[-1].height
    height = max(y for _, y in ends.values()) + 18
    svg = render("flow.svg", boxes=boxes, size=(_WIDTH, height), width=_BOX, line=_LINE, synthetic=synthetic)
    note = "Each box counts those who are left. Under “by”, a patient counts for the first way that they meet."
    rows = [Row([step.step, str(count)], "strong" if step.step in _ENDS else "") for step, count in shown]
    return [
        Chart("attrition", "From the extract to the cohort", svg, note),
        Table("attrition", "Attrition", ["Step", "Patients"], rows),
    ]
