"""Two-column exam tables, parsed from the header down. The reader and the review chart both use this parse."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice, pairwise, takewhile, tee, zip_longest

from nlp_pheno.definitions.rules import Heading, Rules
from nlp_pheno.text.neighbours import Phrases
from nlp_pheno.text.segmentation.cells import Cell, CellFinder, Header
from nlp_pheno.text.segmentation.labels import key
from nlp_pheno.text.segmentation.table_lines import BETWEEN, Line, TableLines

TABLE_REACH = 3000
ROW_REACH = 400
_MOST_UNNAMED = 3
_COLUMN_LABEL = re.compile(r"[A-Za-z*][^\s|]*(?: [^\s|]+){0,3}?(?= ?[\t|]| {2,}\S)")
_STARTS_LINE = re.compile(r"(?:\s\s|\n)(?=[A-Z])")
_FULL_STOP = re.compile(r"\.(?= [A-Z])")


@dataclass
class Row:
    """A row of a table, with its name up to `name_end`."""

    heading: Heading
    start: int
    name_end: int
    label_end: int
    """After any footnote mark, date or colon."""
    end: int
    split: Callable[[], list[Cell]] = list

    @cached_property
    def cells(self) -> list[Cell]:
        """Its cells, or none if it is empty or the two sides cannot be told apart."""
        return self.split()


@dataclass(slots=True)
class Table:
    """The rows under a header. `start` is at the header, unless the table goes on from an earlier one."""

    start: int
    rows: list[Row]
    is_exam: bool
    """A row names a part of the eye. Any other table is drawn as one, but opens no section."""

    @property
    def end(self) -> int:
        """The offset at which the last row ends."""
        return self.rows[-1].end


class TableFinder:
    """Parses the tables under a header."""

    def __init__(self, rules: Rules, cells: CellFinder) -> None:
        self._cells, self._lines = cells, TableLines(rules)
        self._unknown = self._lines.listed_row.model_copy(update={"needs_colon": True})
        self._masked = rules.wording.masked_row
        self._masked_heading = next((rule for rule in rules.headings if rule.section == self._masked.section), None)
        self._exam_words = Phrases(rules.wording.exam_words)

    def under(self, text: str, header: Header) -> list[Table]:
        """The table under a header, and any that follows with a title but no header of its own."""
        limit = min(header.start + TABLE_REACH, len(text))
        limit = next((later.start for later in self._cells.headers(text, header.end, limit)), limit)
        line_break, tables = self._lines.line_break(text, header), list[Table]()
        gap = header.end if line_break else None
        while gap is not None and (rows := self._rows(text, header, gap, limit, line_break)):
            self._close(text, header, rows, line_break)
            parts = [row for row in rows if not row.heading.needs_colon]
            is_plain = len(parts) > 1 or bool(self._exam_words.within(text, gap - 150, gap))
            has_columns = ("\n" in line_break or bool(header.gap.strip(" "))) and any(
                row.cells and _COLUMN_LABEL.match(text, row.start, row.end) for row in rows
            )
            if not (has_columns or (parts and is_plain)):
                break
            tables.append(Table(rows[0].start if tables else header.start, rows, bool(parts)))
            gap = self._next_part(text, rows[-1].end, limit) if parts else None
        return tables

    def _next_part(self, text: str, end: int, limit: int) -> int | None:
        """The gap before the next row, if only footnotes and the title of an exam come first."""
        has_title = False
        for gap in _STARTS_LINE.finditer(text, end, min(end + ROW_REACH, limit)):
            line = self._lines.line_at(text, gap.end(), limit)
            if line.is_row:
                return gap.start() if has_title and text[line.label_end - 1] != ":" else None
            if line.heading and line.heading.section != "exam":
                return None
            has_title = has_title or line.heading is not None
        return None

    def _rows(self, text: str, header: Header, start: int, limit: int, line_break: str) -> list[Row]:
        is_lined, rows = "\n" in line_break, list[Row]()
        is_stacked = "\n" in header.gap or (not is_lined and "  " in header.gap)
        unnamed: list[Line] = []
        # Where each cell has a line of its own, how many the last row still lacks.
        owed = 0
        lines = self._lines.lines(text, start, limit, line_break)
        these, later = tee(takewhile(lambda line: line.is_row or not line.heading or _label_end(text, line), lines))
        for line, below in zip_longest(these, islice(later, 1, None)):
            is_apart = bool(rows or unnamed) and _is_blank(line.gap, line_break) and not is_stacked
            if line.is_row and not (owed and line.heading and line.heading.needs_colon):
                is_in_doubt = is_apart or bool(unnamed and rows)
                if self._repeats(text, line, rows) or (is_in_doubt and not self._goes_on(text, line, below, rows)):
                    break
                self._take_in(text, rows, unnamed, line)
                rows.append(self._row(line))
                owed = 2 * (is_stacked and line.end == line.label_end)
            elif owed and not self._is_masked_part(line, rows):
                rows[-1].end, owed = line.end, owed - 1
            elif is_apart and not line.is_masked:
                break
            elif (
                rows and not unnamed and (_wraps(text, rows[-1], line) if is_lined else _fills(rows, line, line_break))
            ):
                rows[-1].end = line.end
            elif self._is_masked_part(line, rows) and not unnamed and not (below and below.is_masked):
                rows.append(self._row(line, self._masked_heading))
                owed = 2 * (is_stacked and line.end == line.label_end)
            elif (is_lined or "\t" in header.gap) and not unnamed and (label_end := _label_end(text, line)):
                if not line.is_masked:
                    line.name_end = line.label_end = label_end
                rows.append(self._row(line, self._unknown))
            elif len(unnamed) == _MOST_UNNAMED:
                break
            else:
                unnamed.append(line)
        return rows

    def _close(self, text: str, header: Header, rows: list[Row], line_break: str) -> None:
        """Bound each row, and say how to split it."""
        is_lined = "\n" in line_break
        if line_break == " " and (stop := _FULL_STOP.search(text, rows[-1].label_end, rows[-1].end)):
            rows[-1].end = stop.end()
        for row, following in zip(rows, [*rows[1:], None], strict=False):
            row.end = min(row.end, row.start + ROW_REACH)
            spare = following.start - row.end - len(line_break) if following and not is_lined else 0
            if row.label_end > row.start:
                row.split = partial(self._cells.of_row, text, header, row.label_end, row.end, is_lined, spare)

    def _row(self, line: Line, heading: Heading | None = None) -> Row:
        heading = heading or line.heading or self._unknown
        return Row(heading, line.start, line.name_end, line.label_end, line.end)

    def _is_masked_part(self, line: Line, rows: list[Row]) -> bool:
        """A masked label stands where that part's row belongs."""
        return line.is_masked and bool(rows) and rows[-1].heading.section == self._masked.after

    @staticmethod
    def _repeats(text: str, line: Line, rows: list[Row]) -> bool:
        name = key(text[line.start : line.name_end])
        return any(key(text[row.start : row.name_end]) == name for row in rows)

    def _goes_on(self, text: str, line: Line, below: Line | None, rows: list[Row]) -> bool:
        """Whether a part's name after a blank or an unnamed line heads a row, and not a diagnosis or a sentence."""
        if not rows and len(line.gap) > 7:
            return False
        if (below and (below.is_row or below.is_masked)) or line.end == line.label_end or _label_end(text, line):
            return True
        if rows and line.heading is rows[-1].heading and len(line.gap) < 8 and "\n" not in line.gap:
            return True
        return self._cells.is_two_cells(text, line.label_end, line.end)

    def _take_in(self, text: str, rows: list[Row], unnamed: list[Line], following: Line) -> None:
        """Each line between two rows is the rest of the row before it, if that lacks a cell, or else a row."""
        for line in unnamed:
            is_next = line is unnamed[-1] and following.heading and following.heading.section == self._masked.before
            if line.is_masked and is_next and all(row.heading is not self._masked_heading for row in rows):
                rows.append(self._row(line, self._masked_heading))
            elif rows and (
                text[line.start].islower() or not self._cells.is_two_cells(text, rows[-1].label_end, rows[-1].end)
            ):
                rows[-1].end = line.end
            else:
                rows.append(self._row(line, self._unknown))
        unnamed.clear()


def _is_blank(gap: str, line_break: str) -> bool:
    if "\n" in line_break or "\n" in gap:
        return gap.count("\n") > max(line_break.count("\n") - ("--" in line_break), 1)
    return len(gap) > len(line_break) + 1


def _wraps(text: str, row: Row, line: Line) -> bool:
    """Whether a line is the rest of a row: indented under it, or after a break inside its first cell."""
    is_cut_short = text[row.end - 1] == "," and text.count("\t", row.start, row.end) == 1
    return is_cut_short or _indent(text, line.start) > _indent(text, row.start) + 1


def _fills(rows: list[Row], line: Line, line_break: str) -> bool:
    """Whether a line is the second cell of an empty row. An export that keeps spare spaces leaves more after one."""
    keeps_spaces = any(row.start - before.end > len(line_break) for before, row in pairwise(rows))
    return keeps_spaces and rows[-1].end == rows[-1].label_end and line.gap == line_break and len(line_break) > 2


def _indent(text: str, position: int) -> int:
    return position - text.rfind("\n", max(position - 200, 0), position)


def _label_end(text: str, line: Line) -> int | None:
    """Where the first column ends, in a line that has columns and is no heading with its text."""
    label = _COLUMN_LABEL.match(text, line.start, line.end)
    if not label or (line.heading and not line.is_row and line.heading.section != "exam"):
        return None
    has_two_more = re.search(r"[\t|]|  ", text[label.end() : line.end].strip(BETWEEN))
    return label.end() if has_two_more or not (label[0].endswith(":") or line.heading) else None
