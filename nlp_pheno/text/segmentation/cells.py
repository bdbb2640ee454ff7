"""The header of a two-column table, and the cells of one of its rows."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from nlp_pheno.definitions.rules import Side, Wording
from nlp_pheno.text.segmentation.cell_border import LIKELY, BorderFinder
from nlp_pheno.text.segmentation.side_words import SideWords

_HEADER_REACH = 1000
_SIDE = r"(?:Right|Left|RIGHT|LEFT|OD|OS|RE|LE|R|L)(?: [Ee]ye| EYE)?(?: \((?:OD|OS)\))?"
_HEADER = re.compile(rf"{_SIDE}:?(?P<gap>[ \t|]+|[ \t]*(?:\r?\n){{1,2}})(?P<second>{_SIDE})(?![\w/.]):?")
_LEFT = re.compile(r"L(?:eft|EFT|E)?\b")
_LONGEST_HEADER = 120
_HARD_BORDER = re.compile(r"[\t|]")
_PIECE = re.compile(r"\S+(?: \S+)*")
_BETWEEN = " \t\r\n|"


class Cell(NamedTuple):
    """A cell of an exam row, or one line of a cell that wraps, and whose side it is."""

    start: int
    end: int
    side: Side


class Header(NamedTuple):
    """The sides of a table's two columns, and where they are named."""

    first: Side
    second: Side
    start: int
    end: int
    gap: str
    """What stands between the two names."""
    second_column: int


class CellFinder:
    """Finds the headers of two-column tables, and splits their rows into cells."""

    def __init__(self, wording: Wording, sides: SideWords) -> None:
        self._sides = sides
        self._borders = BorderFinder(wording)

    def headers(self, text: str, start: int, end: int) -> Iterator[Header]:
        """The headers that start in this range, in order."""
        # Most text has no name for the left, which is far quicker to find out than that it has no header.
        if text.find("OS", start, end + _LONGEST_HEADER) < 0 and not _LEFT.search(text, start, end + _LONGEST_HEADER):
            return
        while (found := _HEADER.search(text, start, end + _LONGEST_HEADER)) and found.start() < end:
            start, at = found.start() + 1, found.start("second")
            first, second = self._sides.at(text, found.start()), self._sides.at(text, at)
            if first and second and first != second and not text[found.start() - 1 : found.start()].isalnum():
                yield Header(first, second, *found.span(), found["gap"], _column(text, at))

    def header(self, text: str, position: int, reach: int = _HEADER_REACH) -> Header | None:
        """The nearest line above that names the two columns."""
        above = self.headers(text, max(position - reach, 0), position)
        return next((each for each in reversed(list(above)) if each.end <= position and "\n" not in each.gap), None)

    def is_two_cells(self, text: str, start: int, end: int) -> bool:
        """Whether this stretch is likely to hold the findings of both eyes."""
        border = self._borders.best(text, start, end)
        return border is not None and border.score >= LIKELY

    def of_row(self, text: str, header: Header, label_end: int, end: int, is_lined: bool, spare: int) -> list[Cell]:
        """A row's cells, or none if they cannot be told apart. `spare` spaces follow it, beyond the usual."""
        body = end - len(text[label_end:end].lstrip(_BETWEEN))
        if body == end:
            return []
        lead, row = text[label_end:body], text[body:end]
        if "\n" in header.gap:
            return _parted(text, header, body, end, body + row.find("\n")) if "\n" in row else []
        if len(_HARD_BORDER.findall(lead)) > 1:
            return [Cell(body, end, header.second)]
        if hard := _HARD_BORDER.search(text, body, end):
            return _parted(text, header, body, end, hard.start())
        if _HARD_BORDER.search(lead) and _HARD_BORDER.search(header.gap):
            is_closed = _HARD_BORDER.match(text[end : end + 20].lstrip(" "))
            return [Cell(body, end, header.first)] if is_closed or not self._sides.within(text, body, end) else []
        if is_lined and len(header.gap) > 1 and ("  " in row or len(lead) > 2):
            return _aligned(text, header, body, end)
        return self._spaced(text, header, body, end, len(lead) > 1 and len(header.gap) == 1, spare > 0)

    def _spaced(self, text: str, header: Header, body: int, end: int, is_late: bool, is_early: bool) -> list[Cell]:
        """Cells joined by a space. An empty one leaves its space behind, so the other starts late or ends early."""
        border = self._borders.best(text, body, end)
        score = border.score if border else 0
        if is_late and score < 2 * LIKELY:
            return [Cell(body, end, header.second)]
        if score < 2 * LIKELY and any(side == "both" for side, _, _ in self._sides.within(text, body, end)):
            return []
        if border and score > (LIKELY if is_early and text.count(" ", body, end) > 1 else 0):
            return _parted(text, header, body, end, border.start)
        return [Cell(body, end, header.first)] if is_early and text.count(" ", body, end) < 2 else []


def _parted(text: str, header: Header, start: int, end: int, border: int) -> list[Cell]:
    first, second = text[start:border].rstrip(_BETWEEN), text[border:end].lstrip(_BETWEEN)
    return [Cell(start, start + len(first), header.first), Cell(end - len(second), end, header.second)]


def _aligned(text: str, header: Header, body: int, end: int) -> list[Cell]:
    """Columns lined up with spaces, where a cell may wrap onto the lines below."""
    cells: list[Cell] = []
    for piece in _PIECE.finditer(text, body, end):
        column = _column(text, piece.start())
        follows_on_line = bool(cells) and column >= piece.start() - cells[-1].start
        is_second = follows_on_line or column >= header.second_column - 3
        cells.append(Cell(*piece.span(), header.second if is_second else header.first))
    return cells


def _column(text: str, position: int) -> int:
    return position - text.rfind("\n", max(position - 300, 0), position) - 1
