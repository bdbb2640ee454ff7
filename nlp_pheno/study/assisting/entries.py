"""A chart as dated entries for a model to read: passages, codes, drugs and results. None shows how we read it."""

import datetime
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from nlp_pheno.codes import system_title
from nlp_pheno.sources import SOURCES
from nlp_pheno.study.assisting.orders import interleaved, spread
from nlp_pheno.study.records.chart import Coded, Note, PatientChart
from nlp_pheno.study.records.items import Item, ItemRow

Section = Literal["passages", "codes", "drugs", "labs"]
Day = datetime.date | None

# In characters: the text on each side of a term, the longest passage, and the words that make two passages alike.
_REACH, _LONGEST, _NEARBY = 250, 1000, 40
_OPENINGS = 3
_MOST_DATES = 6
_LONGEST_LINE, _LONGEST_TYPE = 400, 60
_END_OF_CLAUSE = re.compile(r"[.;!?]\s|\n|\s\s")


@dataclass(frozen=True)
class Entry:
    """One passage, code, drug or result. `head` is our words about it, and `text` the record's own."""

    section: Section
    head: str
    text: str
    names: tuple[str, ...]
    """The terms, code or title in it, each of which is enough for a quote."""
    date: Day
    is_listed: bool = True
    """The lexicon names it, so it has the first claim on the budget."""
    note: int | None = None
    """For a passage: its note's number in the chart, and below, where it stands in that note."""
    span: tuple[int, int] = (0, 0)
    item: int | None = None
    """For a drug or result: its number among the chart's items."""


def entries_of(chart: PatientChart) -> list[Entry]:
    """All of a chart's entries. Inside a section, those that a cut should keep come first."""
    passages = _passages(chart) or _openings(chart)
    last_day = chart.folder.study.record().limits.until if chart.items else None
    by_item = [list(_of_item(number, item, last_day)) for number, item in enumerate(chart.items)]
    return [*passages, *_codes(chart), *interleaved(by_item)]


def _passages(chart: PatientChart) -> list[Entry]:
    """The text around every term, cut by distance alone, and with word-for-word copies folded into one.

    Terms take turns, and so do the clauses of a term, so 500 repeats of one statement cannot crowd out another.
    """
    numbered = [(number, note) for number, note in enumerate(chart.notes) if note.terms]
    copies: dict[str, list[Entry]] = defaultdict(list)
    kinds: dict[str, list[tuple[str, str]]] = {}
    for (number, note), text in zip(numbered, chart.texts([note for _, note in numbered]), strict=True):
        for spans in _groups(sorted({(term.start, term.end) for term in note.terms})):
            start, end = spans[0][0], max(end for _, end in spans)
            names = tuple(text[first:last] for first, last in spans)
            entry = _passage(number, note, text, max(start - _REACH, 0), (start, end), end + _REACH, names)
            key = " ".join(entry.text.split())
            copies[key].append(entry)
            if key not in kinds:
                kinds[key] = [(_shape(text[first:last]), _clause(text, first, last)) for first, last in spans]
    uses = Counter(kind for found in kinds.values() for kind in found)
    by_term: dict[str, dict[str, list[Entry]]] = defaultdict(lambda: defaultdict(list))
    for key, same in copies.items():
        term, clause = min(kinds[key], key=uses.__getitem__)
        days = _dates(entry.date for entry in same)
        by_term[term][clause].append(replace(same[0], head=f"{days}, in {len(same)} places") if same[1:] else same[0])
    return interleaved([_in_turn(clauses.values()) for clauses in by_term.values()])


def _in_turn(groups: Iterable[list[Entry]]) -> list[Entry]:
    return interleaved(spread([spread(group) for group in groups]))


def _groups(spans: Sequence[tuple[int, int]]) -> list[list[tuple[int, int]]]:
    groups: list[list[tuple[int, int]]] = []
    for start, end in spans:
        if groups and start - groups[-1][-1][1] < 2 * _REACH and end - groups[-1][0][0] < _LONGEST - 2 * _REACH:
            groups[-1].append((start, end))
        else:
            groups.append([(start, end)])
    return groups


def _shape(text: str) -> str:
    return " ".join(re.sub(r"\d\d+", "0", text).casefold().split())


def _clause(text: str, start: int, end: int) -> str:
    before = _END_OF_CLAUSE.split(text[max(start - _NEARBY, 0) : start])[-1]
    return _shape(before + text[start:end] + _END_OF_CLAUSE.split(text[end : end + _NEARBY])[0])


def _passage(
    number: int, note: Note, text: str, start: int, kept: tuple[int, int], end: int, names: tuple[str, ...]
) -> Entry:
    """The whole words from `start` to `end`, which always take in the span `kept`."""
    if start and (space := re.search(r"\s", text[start - 1 : kept[0]])):
        start += space.start()
    if end < len(text) and (space := re.search(r"\s\S*\Z", text[kept[1] : end + 1])):
        end = kept[1] + space.start()
    head = ", ".join(filter(None, [_dates([note.date]), (note.note_type or "")[:_LONGEST_TYPE]]))
    return Entry("passages", head, text[start:end], names, note.date, note=number, span=(start, min(end, len(text))))


def _openings(chart: PatientChart) -> list[Entry]:
    """For a chart with no term. With no text at all, the model could only repeat our reader's "no"."""
    numbered = spread(list(enumerate(chart.notes)))[:_OPENINGS]
    texts = chart.texts([note for _, note in numbered])
    return [
        _passage(number, note, text, 0, (0, 0), _LONGEST, ())
        for (number, note), text in zip(numbered, texts, strict=True)
    ]


def _codes(chart: PatientChart) -> list[Entry]:
    """One entry for each code or problem, with its dates."""
    until = chart.folder.study.record().limits.until or datetime.date.max
    same: dict[Hashable, list[Coded]] = defaultdict(list)
    for row in chart.coded:
        resolved = row.resolved if row.resolved and row.resolved <= until else None
        same[row.source, row.system, row.code, row.wording, row.left_out, resolved].append(
            replace(row, resolved=resolved)
        )
    entries = []
    for rows in spread(list(same.values())):
        row = rows[0]
        words = dict.fromkeys(filter(None, [row.code, row.wording, row.description]))
        kind = SOURCES[row.source].title + (f" ({system_title(row.system)})" if row.system and row.code else "")
        text = _line(" ".join(words), row.left_out, f"resolved {row.resolved}" if row.resolved else None)
        names = (*words, *((row.wording or "")[term.start : term.end] for term in row.terms))
        head, is_listed = f"{_dates(each.date for each in rows)}, {kind}", row.is_listed or bool(row.terms)
        entries.append(Entry("codes", head, text, names, row.date, is_listed))
    return entries


def _of_item(number: int, item: Item, last_day: Day) -> Iterator[Entry]:
    """A drug has an entry for each route and status. A test that the lexicon does not name has only its last result."""
    names = (item.title, *re.findall(r"[^\W\d]{4,}", item.title))
    if item.source == "lab":
        title = f"{item.title} ({item.specimen})" if item.specimen else item.title
        dated = [row for row in item.rows if row.date and not row.left_out] or item.rows
        for row in _telling_first(item.rows) if item.is_listed else dated[-1:]:
            text = _line(f"{title} {row.supplied}", row.converted and row.converted.written(4), row.flag, row.left_out)
            head = _dates([row.date]) + f", the last of {len(dated)}" * (not item.is_listed and len(dated) > 1)
            yield Entry("labs", head, text, names, row.date, item.is_listed, item=number)
        return
    same: dict[Hashable, list[ItemRow]] = defaultdict(list)
    for row in item.rows:
        same[row.route, row.left_out or row.status].append(row)
    for rows in same.values():
        row, end = rows[0], max(each.end_date or each.date or datetime.date.min for each in rows)
        until = f"until {end}" if any(each.end_date == end for each in rows) else None
        status = row.status
        if until and end == last_day:
            # The study's window has cut the row short, and its status is of a later day.
            status, until = None, f"at least {until}"
        text = _line(item.title, row.route, row.left_out or status, until)
        yield Entry("drugs", _dates(each.date for each in rows), text, names, row.date, item.is_listed, item=number)


def _telling_first(rows: list[ItemRow]) -> list[ItemRow]:
    """The highest and the lowest result, whichever of them is abnormal, and then the rest spread over time."""
    numbers = {row: row.amount.value for row in rows if row.amount and not row.left_out}
    ends = [pick(numbers, key=numbers.__getitem__) for pick in (max, min) if numbers]
    return list(dict.fromkeys([*ends, *spread(rows)]))


def _line(name: str, *details: str | None) -> str:
    return "; ".join(filter(None, [name.strip()[:_LONGEST_LINE], *details]))[: 2 * _LONGEST_LINE]


def _dates(days: Iterable[Day]) -> str:
    known = sorted(set(filter(None, days)))
    if len(known) > _MOST_DATES:
        return f"{len(known)} days from {known[0]} to {known[-1]}"
    return ", ".join(map(str, known)) or "undated"
