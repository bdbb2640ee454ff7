"""A patient's record on one time axis: lanes of dots and spans, and a small plot for each measurement."""

import datetime
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from markupsafe import Markup

from nlp_pheno.reports.pages import render

# Marks closer than a 200th of the width would only hide each other.
_STEPS = 200
_MOST_TICKS = 10
# A plot's height, and the room above and below its values, in pixels.
_HEIGHT, _MARGIN = 34, 5


class Event(NamedTuple):
    """A day or a span of days. `kind` holds its CSS classes, and `words` what they mean."""

    start: datetime.date
    end: datetime.date
    kind: str
    words: str = ""
    link: str = ""


class Point(NamedTuple):
    """One measured value. `kind` is its CSS class."""

    date: datetime.date
    value: float
    kind: str
    comparator: str | None


@dataclass(frozen=True)
class Lane:
    """A row of events. Of several dots in one place, the first is drawn."""

    title: str
    events: list[Event]
    link: str = ""
    is_joined: bool = False
    """A thin line runs from its first event to its last."""


@dataclass(frozen=True)
class Series:
    """A measurement's values in order of date. `limits` are drawn as lines."""

    title: str
    unit: str | None
    points: list[Point]
    limits: list[float] = field(default_factory=list)
    link: str = ""


class _Plot(NamedTuple):
    series: Series
    points: list[tuple[float, float, Point]]
    limits: list[tuple[float, float]]
    lowest: Point
    highest: Point


Place = Callable[[datetime.date], float]


def timeline_html(rows: Sequence[Lane | Series]) -> Markup:
    """The rows that hold anything, as HTML with no script or style. It is empty when nothing is dated."""
    lanes, plotted = [row for row in rows if isinstance(row, Lane)], [row for row in rows if isinstance(row, Series)]
    days = {day for lane in lanes for event in lane.events for day in (event.start, event.end)}
    days |= {point.date for series in plotted for point in series.points}
    if not days:
        return Markup()
    first, last = min(days), max(days)

    def place(day: datetime.date) -> float:
        """In percent of the width."""
        return round(_STEPS * (day - first).days / (last - first).days) * 100 / _STEPS if last > first else 50

    drawn = [
        (row, list(_marks(row, place)), None) if isinstance(row, Lane) else (row, [], _plot(row, place))
        for row in rows
        if (row.events if isinstance(row, Lane) else row.points)
    ]
    ticks = [(place(day), label) for day, label in _ticks(first, last)]
    return Markup(
        render("timeline.html", rows=drawn, ticks=ticks, first=first, last=last, height=_HEIGHT, amount=_amount)
    )


def _marks(lane: Lane, place: Place) -> Iterator[tuple[float, float, Event]]:
    """Each event with its two ends. Spans that touch on the page become one, and cover the dots within them."""
    spans: list[Event] = []
    dots: dict[float, Event] = {}
    for event in sorted(event for event in lane.events if event.end > event.start):
        if spans and place(event.start) <= place(spans[-1].end):
            spans[-1] = spans[-1]._replace(end=max(event.end, spans[-1].end))
        else:
            spans.append(event)
    for event in lane.events:
        if event.end == event.start and not any(span.start <= event.start <= span.end for span in spans):
            dots.setdefault(place(event.start), event)
    # The first is drawn last, and so on top of its neighbours.
    return ((place(event.start), place(event.end), event) for event in (*spans, *reversed(dots.values())))


def _plot(series: Series, place: Place) -> _Plot:
    """Of many values in one place, the lowest and the highest are drawn."""
    places: dict[float, list[Point]] = defaultdict(list)
    for point in series.points:
        places[place(point.date)].append(point)
    kept = [(x, point) for x, found in places.items() for point in sorted(set(_extremes(found)))]
    lowest, highest = _extremes(series.points)
    bottom, top = min([lowest.value, *series.limits]), max([highest.value, *series.limits])

    def height(value: float) -> float:
        share = (top - value) / (top - bottom) if top > bottom else 0.5
        return round(_MARGIN + share * (_HEIGHT - 2 * _MARGIN), 1)

    points = [(x, height(point.value), point) for x, point in kept]
    return _Plot(series, points, [(height(limit), limit) for limit in series.limits], lowest, highest)


def _extremes(points: list[Point]) -> tuple[Point, Point]:
    return min(points, key=lambda point: point.value), max(points, key=lambda point: point.value)


def _amount(point: Point) -> str:
    return f"{point.comparator or ''}{float(f'{point.value:.4g}'):g}"


def _ticks(first: datetime.date, last: datetime.date) -> list[tuple[datetime.date, str]]:
    """The starts of years or, in a shorter record, of months or days."""
    span = (last - first).days
    if span > 3 * 365:
        found = [(datetime.date(year, 1, 1), str(year)) for year in range(first.year + 1, last.year + 1)]
    else:
        days = (first + datetime.timedelta(number) for number in range(span + 1))
        found = [(day, str(day)) if span < 90 else (day, str(day)[:7]) for day in days if span < 90 or day.day == 1]
    return found[:: len(found) // _MOST_TICKS + 1]
