"""The report's sections on patients: their flow, who they are, where their evidence lies, and their scores."""

import textwrap
from typing import NamedTuple

from nlp_pheno.reports.charts import Painter
from nlp_pheno.reports.document import Block, Chart, Row, Section, Table
from nlp_pheno.reports.masking.counts import MASKED, Count, masked
from nlp_pheno.reports.masking.patient_counts import PatientCounts
from nlp_pheno.reports.pages import render
from nlp_pheno.reports.study_facts import StudyFacts
from nlp_pheno.reports.wording import sentence_case
from nlp_pheno.sources import ON_DEMAND_TABLES, SOURCES

_TABLES = {
    "notes": "Notes",
    "diagnoses": "Diagnosis codes",
    "procedures": "Procedure codes",
    "problems": "Problem list entries",
    "encounters": "Encounters",
    "medications": "Medication records",
    "labs": "Lab results",
}
_ABSENT = "not available"
_LOG_FROM = 30
_WIDTH, _BOX, _GAP, _LINE, _LETTERS = 760, 236, 22, 15, 36
_BRANCHES = ("cases", "controls", "neither")


def patients_section(facts: StudyFacts, counts: PatientCounts) -> Section:
    """The section on attrition, rows read and demographics."""
    tables = _flow(facts, counts), _rows(facts), _demographics(facts, counts)
    return Section("Patients", [*_attrition(counts, facts.synthetic), *tables])


def _flow(facts: StudyFacts, counts: PatientCounts) -> Table:
    def row(name: str, count: Count) -> list[str]:
        return [name, str(count), count.share(counts.eligible) or ""]

    rows = [Row(["In the extract", str(counts.everyone), ""], "strong")]
    rows += [Row([f"Left out: {why}", str(count), ""], "inner") for why, count in counts.ineligible.items()]
    rows.append(Row(row("Eligible", counts.eligible), "strong"))
    rows.append(Row(row("With evidence of the condition", counts.evidence), "inner"))
    rows += [Row(row(f"No score: {why}", count), "inner") for why, count in counts.unscored.items()]
    rows.append(Row(row("Scored", counts.scored), "strong"))
    rows.append(Row(row("Cases", counts.cases), "strong"))
    note = "Evidence is a code, a problem list entry or an affirmed mention that defines the condition."
    note += " Whoever meets the definition has evidence too." * bool(facts.lexicon.cohort.cases)
    return Table("patient-flow", "Flow of patients", ["Step", "Patients", "Share of eligible"], rows, note)


def _rows(facts: StudyFacts) -> Table:
    rows = [
        Row([title, str(masked(facts.rows[table])) if table in facts.rows else _ABSENT])
        for table, title in _TABLES.items()
        if table not in ON_DEMAND_TABLES or table in facts.lexicon.tables_on_demand
    ]
    if facts.rows_left_out:
        rows.append(Row(["Left out or set aside", ""], "heading"))
        rows += [Row([sentence_case(why), str(masked(count))], "inner") for why, count in facts.rows_left_out.items()]
    note = "" if facts.rows_left_out else "No row was left out."
    if facts.start or facts.until:
        note += " The tables are counted before the study window is applied."
    return Table("rows", "Rows read", ["Table", "Rows"], rows, note.strip())


def _demographics(facts: StudyFacts, counts: PatientCounts) -> Table:
    wholes = [counts.eligible, *counts.bands.values()]
    rows = [Row(["Patients", *map(str, wholes)], "strong")]
    if facts.census.ages:
        rows.append(Row(["Age, median (quartiles)", *(ages or MASKED for ages in counts.ages())]))
    for column, values in counts.demographics.items():
        rows += [Row([column.capitalize(), *[""] * len(wholes)], "heading")] if values else []
        rows += [
            Row([name.capitalize(), *map(Count.with_share, cells, wholes)], "inner") for name, cells in values.items()
        ]
    known = {"age": facts.census.ages, **counts.demographics}
    notes = ["Age is in years, on the index date, or without one at the last encounter."] if facts.census.ages else []
    if absent := [name for name, values in known.items() if not values]:
        notes.append(f"Not available: {', '.join(absent)}.")
    columns = ["Characteristic", "All eligible", *counts.bands]
    return Table("demographics", "Patients by group", columns, rows, " ".join(notes))


def sources_section(facts: StudyFacts, counts: PatientCounts, painter: Painter) -> Section:
    """The section on each source's evidence, their overlap, and what billing codes alone would miss."""
    if counts.evidence.value == 0:
        return Section("Sources of evidence", ["No eligible patient has evidence of the condition."])
    blocks: list[Block] = [_missed_in_words(facts, counts)]
    bars = [(SOURCES[source].title, count, False) for source, count in counts.sources.items() if count.value != 0]
    if len(bars) > 1 and any(count.value for _, count, _ in bars):
        svg = painter.counts([("Any source", counts.evidence, True), *bars], "Patients with evidence")
        blocks.append(Chart("sources", "Patients with evidence, by source", svg, "A patient can have several sources."))
    shares = {source: count.with_share(counts.evidence) for source, count in counts.sources.items()}
    rows = [Row([SOURCES[source].title, shares.get(source, _ABSENT)]) for source in facts.lexicon.sought_sources]
    rows.append(Row(["Any source", str(counts.evidence)], "strong"))
    blocks.append(Table("sources", "Evidence by source", ["Source", "Patients (share of those with evidence)"], rows))
    if "billing" in facts.sources:
        blocks.append(_missed(counts))
    pairs = [count for area, row in counts.overlap.items() for other, count in row.items() if other != area]
    if any(count.value is not None for count in pairs):
        blocks.append(_overlap(counts))
    elif pairs:
        blocks.append("The overlap between sources is not shown, since every count in it would be masked.")
    return Section("Sources of evidence", blocks)


def _missed_in_words(facts: StudyFacts, counts: PatientCounts) -> str:
    if "billing" not in facts.sources:
        return "This study has no billing codes for the condition, so it cannot tell what codes alone would miss."
    groups = [
        ("patients with evidence", counts.uncoded, counts.evidence),
        ("cases", counts.uncoded_cases, counts.cases),
    ]
    missed = [f"{part} of the {whole} {who} ({share})" for who, part, whole in groups if (share := part.share(whole))]
    if not missed:
        return f"The number of patients whom billing codes alone would miss is {MASKED}."
    return f"Billing codes alone would miss {', and '.join(missed)}."


def _missed(counts: PatientCounts) -> Table:
    groups = [
        ("With evidence", counts.evidence, counts.coded, counts.uncoded),
        ("Cases", counts.cases, counts.coded_cases, counts.uncoded_cases),
    ]
    rows = [Row([name, str(whole), *(part.with_share(whole) for part in parts)]) for name, whole, *parts in groups]
    columns = ["Group", "Patients", "With a billing code", "With none"]
    return Table("missed-by-codes", "What codes alone would miss", columns, rows)


def _overlap(counts: PatientCounts) -> Table:
    areas = counts.overlap
    rows = [
        Row([area, str(row[area]), *("" if other == area else row[other].with_share(row[area]) for other in areas)])
        for area, row in areas.items()
    ]
    note = "Of the patients with evidence in the row's source, how many also have it in the column's."
    return Table("overlap", "Overlap between sources", ["Source", "Patients", *areas], rows, note)


def score_distribution(facts: StudyFacts, counts: PatientCounts, painter: Painter) -> list[Block]:
    """The histogram of scores, or nothing if too little of it can be shown."""
    sizes = [size for found in counts.bins if (size := found.patients.value or found.patients.about)]
    if len(counts.bins) < 2 or not sizes:
        return []
    bars = [(found.name, found.patients, found.are_cases) for found in reversed(counts.bins)]
    log = max(sizes) > _LOG_FROM * min(sizes)
    svg = painter.counts(bars, f"Patients{' (log scale)' * log}, by {facts.score_name.lower()}", log)
    note = "A range holds its lower end. Ranges with few patients are merged, so their widths differ."
    if any(found.are_cases for found in counts.bins):
        note += " In an orange range, every patient is a case."
    return [Chart("scores", "Distribution of scores", svg, note)]


class Box(NamedTuple):
    """One step of the attrition flow chart, placed in pixels."""

    x: float
    y: float
    height: float
    lines: list[str]
    patients: str
    is_end: bool
    parent: tuple[float, float] | None
    """Where the line that leads to it starts."""


def _attrition(counts: PatientCounts, synthetic: bool) -> list[Block]:
    """The flow chart from the extract to cases and controls, and a table that adds the ways to meet a criterion."""
    branches = [name for name in _BRANCHES if name in counts.ends]
    across = {name: _WIDTH * (number + 0.5) / len(branches) for number, name in enumerate(branches)}
    ends: dict[str | None, tuple[float, float]] = {}
    boxes = []
    for step, left, removed in (each for each in counts.steps if each[2] or not each[0].follows):
        parent, figure = ends.get(step.follows), str(left)
        figure += f" (removed: {removed})" if removed and removed.value != 0 and step.branch != "neither" else ""
        lines = textwrap.wrap(step.title, _LETTERS, max_lines=8, placeholder="…")
        x, y = across.get(step.branch, _WIDTH / 2), parent[1] + _GAP if parent else 4
        boxes.append(Box(x, y, _LINE * (len(lines) + 2), lines, figure, step.id in counts.ends, parent))
        ends[step.id] = x, y + boxes[-1].height
    height = max(y for _, y in ends.values()) + 18
    svg = render("flow.svg", boxes=boxes, size=(_WIDTH, height), width=_BOX, line=_LINE, synthetic=synthetic)
    note = "Each branch starts from the eligible. Under “by”, a patient counts for the first way that they meet."
    rows = [
        Row([step.title, str(left), str(removed or "")], "strong" if step.id in counts.ends else "")
        for step, left, removed in counts.steps
    ]
    return [
        Chart("attrition", "From the extract to the cohort", svg, "Each box counts those who are left."),
        Table("attrition", "Attrition", ["Step", "Patients", "Removed"], rows, note),
    ]
