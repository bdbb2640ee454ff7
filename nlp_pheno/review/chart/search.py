"""Searching a patient's notes, codes, problems, drugs and tests."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

from markupsafe import Markup

from nlp_pheno.review.chart.highlighting import Mark, excerpts, marked, words_pattern
from nlp_pheno.review.chart.items import ItemView, item_views
from nlp_pheno.review.chart.timeline import NoteRow, Passage
from nlp_pheno.study.records.chart import Coded, PatientChart

LONGEST_SEARCH = 200
_MOST_PASSAGES = 500
_BETWEEN_CHOICES = re.compile(r"(?<!\d),|,(?!\d{3}(?![\d.]))")


@dataclass(frozen=True)
class Found:
    """The result of a search. `is_cut` means that more passages match than `rows` hold."""

    matches: int
    notes: int
    rows: list[NoteRow]
    is_cut: bool
    codes: list[list[Coded]]
    """Each code or problem that was found, with its rows."""
    items: list[ItemView]


def _pattern(words: str) -> re.Pattern[str]:
    """These words in any case, inside longer words and across lines. Commas separate choices, except as in 250,000."""
    choices = "|".join(words_pattern(part) for part in _BETWEEN_CHOICES.split(words) if part.strip())
    return re.compile(choices or "(?!)", re.IGNORECASE)


def finder(words: str) -> Callable[[str], object]:
    """A test of whether a text has these words."""
    return _pattern(words).search


def matches(text: str, words: str) -> list[Mark]:
    """Where the text has these words."""
    return [Mark(*found.span(), "found") for found in _pattern(words).finditer(text)] if words else []


def highlighter(words: str) -> Callable[[str], Markup]:
    """A function that escapes a text and marks these words in it."""
    return lambda text: Markup(marked(text, matches(text, words), 0))


def search(chart: PatientChart, words: str) -> Found:
    """Search all of a chart, counting every match in its notes and listing the earliest passages."""
    rows, counts, room = [], [], _MOST_PASSAGES
    is_cut = False
    for number, (note, text) in enumerate(zip(chart.notes, chart.texts(chart.notes), strict=True)):
        if marks := matches(text, words):
            counts.append(len(marks))
            if not is_cut:
                passages = [Passage(mark.start, html) for mark, html in islice(excerpts(text, marks), room + 1)]
                if room:
                    rows.append(NoteRow(number, note, passages[:room]))
                is_cut, room = len(passages) > room, room - len(passages)
    is_found = finder(words)
    return Found(sum(counts), len(counts), rows, is_cut, _codes(chart, is_found), item_views(chart.items, is_found))


def _codes(chart: PatientChart, is_found: Callable[[str], object]) -> list[list[Coded]]:
    """A code is found with or without its dot."""
    found: dict[tuple[str | None, ...], list[Coded]] = {}
    for coded in chart.coded:
        texts = (coded.code, (coded.code or "").replace(".", ""), coded.description, coded.wording, coded.left_out)
        if any(map(is_found, filter(None, texts))):
            found.setdefault((coded.source, coded.system, coded.code, coded.wording, coded.left_out), []).append(coded)
    return list(found.values())
