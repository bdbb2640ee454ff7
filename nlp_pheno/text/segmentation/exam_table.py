"""Splitting a row of a two-column exam table into the cells of each side."""

import re
from typing import NamedTuple

from nlp_pheno.definitions.phrases import wordings
from nlp_pheno.definitions.rules import Side, Wording
from nlp_pheno.text.neighbours import Phrases
from nlp_pheno.text.segmentation.side_words import SideWords

_HEADER_REACH = 1000
_HEADER = re.compile(
    r"(?P<first>Right|Left|RIGHT|LEFT|OD|OS|RE|LE|R|L)(?: [Ee]ye| EYE)?[ \t|]+"
    r"(?P<second>Left|Right|LEFT|RIGHT|OS|OD|LE|RE|L|R)\b(?![/.])"
)
_WIDE = re.compile(r"[ ]*[\t|][ ]*|[ ]{2,}")
_WORD = re.compile(r"\S+")
_GRADE = re.compile(r"[\d*](?:-[\d*])?\+")


class Cell(NamedTuple):
    """Where a cell of an exam row starts, and whose side it is."""

    start: int
    side: Side | None


class Header(NamedTuple):
    """The sides of an exam table's two columns, and where the second starts on its line."""

    first: Side
    second: Side
    second_column: int
    is_tight: bool
    """One space parts the columns, so a longer gap is no border between cells."""


class CellFinder:
    """Splits the rows of two-column exam tables into cells."""

    def __init__(self, wording: Wording, sides: SideWords) -> None:
        self._sides = sides
        self._whole_cells = Phrases(wording.whole_cells)
        self._run_on = set(wordings(wording.run_on_after + wording.run_on_before))

    def header(self, text: str, position: int, reach: int = _HEADER_REACH) -> Header | None:
        """The nearest line above that names the two columns."""
        for found in reversed(list(_HEADER.finditer(text, max(position - reach, 0), position))):
            first, second = self._sides.at(text, found.start()), self._sides.at(text, found.start("second"))
            if first and second and first != second and not text[found.start() - 1 : found.start()].isalnum():
                at = found.start("second")
                return Header(first, second, _column(text, at), text[at - 1] == " " and text[at - 2].isalpha())
        return None

    def of_row(self, text: str, start: int, label_end: int, end: int) -> list[Cell]:
        """The cells of a row, or none if it has no header above or cannot be split."""
        header = self.header(text, start)
        if not header:
            return []
        body = label_end + len(text[label_end:end]) - len(text[label_end:end].lstrip(" *:\t|"))
        first_line = text[body:end].partition("\n")[0].rstrip(" \t\r|")
        gaps = [gap.end() for gap in _WIDE.finditer(text, body, body + len(first_line))]
        if text[label_end:body].count("\t") > 1:
            return [Cell(body, header.second)]
        has_lines = "\n" in text[max(start - 80, 0) : start]
        if has_lines and not re.search(r"[\t|]", first_line) and (gaps or body - label_end > 2):
            return self._aligned(text, body, end, header)
        cut = gaps[0] if len(gaps) == 1 else self._cut_at_a_space(text, body, body + len(first_line))
        return [Cell(body, header.first), Cell(cut, header.second)] if cut else []

    @staticmethod
    def _aligned(text: str, body: int, end: int, header: Header) -> list[Cell]:
        """Columns lined up with spaces, where a cell may wrap onto the lines below."""
        cells: list[Cell] = []
        for piece in re.finditer(r"\S+(?: \S+)*", text[body:end]):
            start = body + piece.start()
            follows_on_line = bool(cells) and _column(text, start) >= start - cells[-1].start
            is_second = follows_on_line or _column(text, start) >= header.second_column - 3
            cells.append(Cell(start, header.second if is_second else header.first))
        return cells

    def _cut_at_a_space(self, text: str, start: int, end: int) -> int | None:
        """Where the second cell starts when only a space parts them, if one place is likelier than all others."""
        words = list(_WORD.finditer(text, start, end))
        plain = [word[0].lower().strip(",.;") for word in words]
        scores = []
        for index in range(1, len(words)):
            before, word = words[index - 1], words[index]
            if before[0][-1] in ",;:" or plain[index - 1] in self._run_on or _GRADE.fullmatch(before[0]):
                continue
            if text.count("(", start, word.start()) > text.count(")", start, word.start()):
                continue
            repeated = next((n for n, later in enumerate(plain[index:]) if later != plain[n]), len(plain) - index)
            score = 2.0 * min(repeated, 3)
            score += 3 * (word[0][0].isupper() and word[0][1:2].islower())
            score += 2 * bool(_GRADE.match(word[0]))
            score += 1.5 * (word[0].isupper() and word[0][0].isalpha() and not self._sides.at(text, word.start()))
            score += 1.5 * (plain[index] == "no")
            score += 2.5 * bool(self._whole_cells.pattern.fullmatch(text, start, before.end()))
            score += 2 * bool(self._whole_cells.after(text, word.start(), end))
            scores.append((score, word.start()))
        scores.sort(reverse=True)
        if not scores or scores[0][0] == 0 or (len(scores) > 1 and scores[0][0] == scores[1][0]):
            return None
        return scores[0][1]


def _column(text: str, position: int) -> int:
    return position - text.rfind("\n", max(position - 300, 0), position) - 1
