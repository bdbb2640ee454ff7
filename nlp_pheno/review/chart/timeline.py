"""A chart as days of codes, problem entries and passages of notes."""

import datetime
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from markupsafe import Markup

from nlp_pheno.review.chart.highlighting import around, excerpts, one_line, term_marks
from nlp_pheno.study.records.chart import Coded, Note, PatientChart, Reading

_SENTENCE_REACH = 160


@dataclass(slots=True)
class Passage:
    """A highlighted excerpt of a note. `at` is the offset of its first term."""

    at: int
    html: Markup
    readings: list[Reading] = field(default_factory=list)
    copies: list[tuple[int, int, datetime.date | None]] = field(default_factory=list)
    """The number, place and date of each later note that repeats it."""


@dataclass(slots=True)
class NoteRow:
    """A note with its position in the chart and the passages to show."""

    number: int
    note: Note
    passages: list[Passage]


@dataclass(slots=True)
class Day:
    """All that a chart holds for one date."""

    date: datetime.date | None
    codes: list[Coded] = field(default_factory=list)
    other_codes: list[Coded] = field(default_factory=list)
    problems: list[tuple[Coded, Markup]] = field(default_factory=list)
    notes: list[NoteRow] = field(default_factory=list)

    @property
    def is_quiet(self) -> bool:
        """Nothing on this day has to do with the lexicon, or only copied text has."""
        has_problem = any(problem.is_listed or problem.terms for problem, _ in self.problems)
        return not (self.codes or has_problem or any(row.passages for row in self.notes))


def days_of(chart: PatientChart) -> list[Day]:
    """Group a chart by date, oldest first and undated entries last."""
    days: dict[datetime.date | None, Day] = {}
    for coded in chart.coded:
        day = days.setdefault(coded.date, Day(coded.date))
        if coded.source == "problem_list":
            day.problems.append((coded, one_line(coded.wording or "", term_marks(coded.terms))))
        else:
            (day.codes if coded.is_listed else day.other_codes).append(coded)
    for row in _read_rows(chart) if chart.has_readings else _neutral_rows(chart):
        days.setdefault(row.note.date, Day(row.note.date)).notes.append(row)
    return sorted(days.values(), key=lambda day: day.date or datetime.date.max)


def _neutral_rows(chart: PatientChart) -> Iterator[NoteRow]:
    """Sentence boundaries are the pipeline's output too, so these passages are cut by distance and not folded."""
    texts = iter(chart.texts([note for note in chart.notes if note.terms]))
    for number, note in enumerate(chart.notes):
        found = excerpts(next(texts), term_marks(note.terms)) if note.terms else ()
        yield NoteRow(number, note, [Passage(mark.start, html) for mark, html in found])


def _read_rows(chart: PatientChart) -> Iterator[NoteRow]:
    """A copied sentence is folded under its first use, unless it was read otherwise there."""
    first_uses: dict[tuple[object, ...], Passage] = {}
    for number, note in enumerate(chart.notes):
        passages = []
        sentences = defaultdict(list)
        for term in note.terms:
            if term.reading:
                sentences[term.reading.sentence_start].append(term)
        for terms in sentences.values():
            readings = [term.reading for term in terms if term.reading]
            first = readings[0]
            key = (*first.sentence.lower().split(), *((each.section, each.status) for each in readings))
            if first.copied and key in first_uses:
                first_uses[key].copies.append((number, terms[0].start, note.date))
                continue
            sentence = max((each.sentence for each in readings), key=len)
            html = around(sentence, term_marks(terms), first.sentence_start, _SENTENCE_REACH)
            passages.append(Passage(terms[0].start, html, readings))
            first_uses.setdefault(key, passages[-1])
        yield NoteRow(number, note, passages)
