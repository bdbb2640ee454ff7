"""The chart's timeline: a lane for encounters and for each source, the drugs as spans, and the measurements."""

import datetime
from collections.abc import Iterator

from markupsafe import Markup

from nlp_pheno.reports.timeline import Event, Lane, Series, timeline_html
from nlp_pheno.sources import SOURCES
from nlp_pheno.study.records.chart import ChartTerm, PatientChart
from nlp_pheno.study.records.over_time import drug_lane, supplied_series

_LANES = (*(source.short for source in SOURCES.values()), "Related", "Terms", "Notes")
# Of several things in one place, the first of these is drawn.
_PRECEDENCE = ("affirmed", "uncertain", "listed", "negated", "family", "hypothetical", "excluded", "plain")
# More lanes of drugs would push the plots out of view.
_MOST_DRUGS = 6


def overview_of(chart: PatientChart) -> Markup:
    """The timeline as HTML. Without readings, its plots are of lab rows alone, with no limits."""
    lanes: dict[str, list[Event]] = {lane: [] for lane in _LANES}
    for lane, kind, day in sorted(_events(chart), key=lambda event: (_PRECEDENCE.index(event[1].split()[0]), event[1])):
        if day:
            words = "" if kind in ("plain", "listed") else kind.replace(" ", ", ").replace("excluded", "other sense")
            lanes[lane].append(Event(day, day, kind, words, f"#day-{day}"))
    encounters = Lane("Encounters", [Event(day, day, "plain", link=f"#day-{day}") for day in chart.encounters])
    return timeline_html([encounters, *(Lane(*each) for each in lanes.items()), *_item_rows(chart)])


def _item_rows(chart: PatientChart) -> Iterator[Lane | Series]:
    listed = [(item, f"#item-{number}") for number, item in enumerate(chart.items) if item.is_listed]
    drugs = [(item, link) for item, link in listed if item.source == "medication"]
    alone = len(drugs) if len(drugs) <= _MOST_DRUGS else _MOST_DRUGS - 1
    yield from (drug_lane(item.title, [item], "listed", link) for item, link in drugs[:alone])
    if rest := drugs[alone:]:
        yield drug_lane(f"{len(rest):,} more in the lexicon", [item for item, _ in rest], "listed", rest[0][1])
    others = [item for item in chart.items if item.source == "medication" and not item.is_listed]
    yield drug_lane("Other drugs", others, "plain", "#other-medication")
    if chart.has_readings:
        yield from chart.measurements
    else:
        yield from (series for item, link in listed if item.source == "lab" for series in supplied_series(item, link))
    days = {row.date for item in chart.items if item.source == "lab" for row in item.rows if row.date}
    yield Lane("Lab days", [Event(day, day, "plain", link="#items") for day in sorted(days)])


def _events(chart: PatientChart) -> Iterator[tuple[str, str, datetime.date | None]]:
    for coded in chart.coded:
        lane = SOURCES[coded.source].short
        if coded.terms:
            yield from ((lane, _kind(term), coded.date) for term in coded.terms)
        elif coded.is_listed and not coded.left_out:
            yield lane, "listed", coded.date
    for note in chart.notes:
        yield "Notes", "plain", note.date
        for term in note.terms:
            yield _lane(term), _kind(term), note.date


def _lane(term: ChartTerm) -> str:
    if not term.reading:
        return "Terms"
    return "Related" if term.reading.is_only_related else SOURCES[term.reading.source].short


def _kind(term: ChartTerm) -> str:
    if not term.reading:
        return "listed"
    return f"{term.reading.status} copied" if term.reading.copied else term.reading.status
