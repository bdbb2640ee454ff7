"""Searching one patient's notes for words as they are typed."""

import re
from dataclasses import dataclass
from itertools import islice

from nlp_pheno.review.chart.highlighting import Mark, excerpts, words_pattern
from nlp_pheno.review.chart.record import PatientChart
from nlp_pheno.review.chart.timeline import NoteRow, Passage

LONGEST_SEARCH = 200
_MOST_PASSAGES = 500


@dataclass(frozen=True)
class Found:
    matches: int
    notes: int
    rows: list[NoteRow]
    is_cut: bool
    """More passages match than `rows` hold."""


def matches(text: str, words: str) -> list[Mark]:
    """In any case, inside longer words too, and across line breaks. Commas separate alternatives."""
    pattern = "|".join(words_pattern(part) for part in words.split(",") if part.strip())
    return [Mark(*found.span(), "found") for found in re.finditer(pattern, text, re.IGNORECASE)] if pattern else []


def search(chart: PatientChart, words: str) -> Found:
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
    return Found(sum(counts), len(counts), rows, is_cut)
