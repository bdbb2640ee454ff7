"""Note text as HTML: escaped, and with spans marked. Offsets always index the stored note."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup

from nlp_pheno.study.records.chart import ChartTerm

_REACH = 90
_BREAK = re.compile(r"\s{2,}|[\r\n]")


class Mark(NamedTuple):
    """A span of a note to highlight. `kind` holds its CSS classes."""

    start: int
    end: int
    kind: str


def term_marks(terms: Iterable[ChartTerm]) -> list[Mark]:
    """Highlights for terms and their cues, coloured by status unless readings are hidden."""
    marks = []
    for term in terms:
        kind = "term"
        if term.reading:
            kind += f" {term.reading.status}" + " related" * term.reading.is_only_related
        marks.append(Mark(term.start, term.end, kind))
        marks.extend(_cue_marks(term))
    return marks


def _cue_marks(term: ChartTerm) -> list[Mark]:
    """The nearest place in the sentence where the cue stands. A cue from further away is only named."""
    if not (term.reading and term.reading.cue):
        return []
    cue, offset = term.reading.cue, term.reading.sentence_start
    pattern = r"\b" * cue[0].isalnum() + words_pattern(cue) + r"\b" * cue[-1].isalnum()
    places = (found.span() for found in re.finditer(pattern, term.reading.sentence, re.IGNORECASE))
    marks = [Mark(offset + start, offset + end, "cue") for start, end in places]
    return sorted(marks, key=lambda mark: max(term.start - mark.end, mark.start - term.end))[:1]


def words_pattern(words: str) -> str:
    """A regular expression for these words with any white space between them."""
    return r"\s+".join(map(re.escape, words.split()))


def one_line(text: str, marks: Sequence[Mark], offset: int = 0) -> Markup:
    """Highlighted text on one line, with its line breaks shown as signs. It starts at `offset` in the note."""
    return Markup(_BREAK.sub(' <i class="break"></i> ', marked(text, marks, offset).strip()))


def excerpts(text: str, marks: Sequence[Mark]) -> Iterator[tuple[Mark, Markup]]:
    """The text around the marks, cut by distance alone, each piece with its first mark. Close marks share a piece."""
    groups: list[list[Mark]] = []
    for mark in sorted(marks):
        if groups and mark.start - groups[-1][0].start < 2 * _REACH and mark.start - groups[-1][-1].end < _REACH:
            groups[-1].append(mark)
        else:
            groups.append([mark])
    for group in groups:
        yield group[0], around(text, group)


def around(text: str, marks: Sequence[Mark], offset: int = 0, reach: int = _REACH) -> Markup:
    """A highlighted excerpt from `reach` characters before the first mark to as many after the last, in whole words."""
    first, last = min(mark.start for mark in marks) - offset, max(mark.end for mark in marks) - offset
    start, end = max(first - reach, 0), min(last + reach, len(text))
    if start:
        start = max(start, text.find(" ", start, first))
    if end < len(text) and (space := text.rfind(" ", last, end)) >= 0:
        end = space
    # Other lines than the marks' own are dimmed.
    above = [Mark(offset + start, offset + gap.start(), "aside") for gap in _BREAK.finditer(text, start, first)][-1:]
    below = [Mark(offset + gap.end(), offset + end, "aside") for gap in _BREAK.finditer(text, last, end)][:1]
    html = one_line(text[start:end], [*above, *marks, *below], offset + start)
    return "… " * bool(start) + html + " …" * (end < len(text))


def marked(text: str, marks: Sequence[Mark], offset: int) -> str:
    """Escaped HTML with the marks applied. Where marks overlap, the text takes the classes of them all."""
    opening = defaultdict(list)
    edges = {0, len(text)}
    for mark in marks:
        start, end = max(mark.start - offset, 0), min(mark.end - offset, len(text))
        if start < end:
            opening[start].append((end, mark.kind))
            edges |= {start, end}
    pieces = []
    covering: list[tuple[int, str]] = []
    for start, end in pairwise(sorted(edges)):
        covering = [pair for pair in covering if pair[0] > start] + opening.get(start, [])
        piece = escape(text[start:end])
        if covering:
            kinds = " ".join(dict.fromkeys(kind for _, kind in covering))
            # A related term inside one of the condition's own must not take its colour away.
            if any(kind.startswith("term") and "related" not in kind for _, kind in covering):
                kinds = " ".join(dict.fromkeys(kind for _, kind in covering if "related" not in kind))
            if "term" in kinds or "found" in kinds:
                piece = f'<mark class="{kinds}" data-at="{start + offset}">{piece}</mark>'
            else:
                piece = f'<span class="{kinds}">{piece}</span>'
        pieces.append(piece)
    return "".join(pieces)
