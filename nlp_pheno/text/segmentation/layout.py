"""One note's sentences and sections, worked out only where they are asked for.

Breaks are found in fixed blocks of the note, and every search has a bounded reach. An answer is therefore the
same whether the whole note is read or one passage of it, and screening changes no result.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from nlp_pheno.definitions.rules import Heading, Rules, Side
from nlp_pheno.text.memo import Memo
from nlp_pheno.text.segmentation.breaks import Break, BreakFinder
from nlp_pheno.text.segmentation.cells import Cell, CellFinder, Header
from nlp_pheno.text.segmentation.exam_table import ROW_REACH, TABLE_REACH, Row, Table, TableFinder
from nlp_pheno.text.segmentation.extent import Extent
from nlp_pheno.text.segmentation.labels import Label
from nlp_pheno.text.segmentation.side_words import SideWords

BLOCK = 128
SENTENCE_REACH = 500
SECTION_REACH = 1200
_ROWS_APART = 250
_NO_EXAM = ("assessment", "procedure")
_LISTS = (*_NO_EXAM, "problems", "past_history", "medications")


class LayoutRules:
    """The compiled rules for breaks, sides and cells, which all notes share."""

    def __init__(self, rules: Rules) -> None:
        self.sides = SideWords(rules.wording)
        self.breaks = BreakFinder(rules, self.sides)
        self.cells = CellFinder(rules.wording, self.sides)
        self.tables = TableFinder(rules, self.cells)
        self.masked_row = rules.wording.masked_row


@dataclass
class Section:
    """A section of a note, from its heading to `end`."""

    heading: Heading
    label: Label
    opening: Break
    end: int
    row: Row | None = None
    """The table's row, if the section is one."""

    @property
    def start(self) -> int:
        """The offset at which the section's heading starts."""
        return self.opening.end

    @property
    def cells(self) -> list[Cell]:
        """The two eyes' cells, if this is a row of a table and they can be told apart."""
        return self.row.cells if self.row else []


class Layout:
    """One note's sentences and sections, each computed when it is first asked for."""

    def __init__(self, text: str, rules: LayoutRules) -> None:
        self.text = text
        self.rules = rules
        breaks, labels = rules.breaks, rules.breaks.labels
        gaps: Memo[int, list[re.Match[str]]] = Memo(lambda block: breaks.gaps(text, block * BLOCK, (block + 1) * BLOCK))
        self._gaps = gaps
        self._judged = judged = Memo(breaks.judge)

        def titles(block: int) -> list[Break]:
            found = [judged[gap] for gap in gaps[block] if labels.may_title(text, gap.end())]
            return [each for each in found if each and each.label and (each.label.heading or each.label.side)]

        self._titles = Memo(titles)
        self._headers = list(rules.cells.headers(text, 0, len(text)))
        self._header_starts = [header.start for header in self._headers]
        self._tables: Memo[Header, list[Table]] = Memo(lambda header: rules.tables.under(text, header))
        self._sections: dict[int, Section | None] = {}
        self._at: dict[int, Section | None] = {}

    def tables(self, start: int, end: int) -> list[Table]:
        """The two-column tables that reach into this range, in order."""
        headers, starts = self._headers, self._header_starts
        found: list[Table] = []
        if not starts or end < starts[0]:
            return found
        for number in range(bisect_left(starts, start - TABLE_REACH), bisect_right(starts, end)):
            # A table ends by the next header.
            if not (number + 1 < len(headers) and headers[number].end <= starts[number + 1] <= start):
                found += [table for table in self._tables[headers[number]] if table.start <= end and start < table.end]
        return found

    def _exam_rows(self, start: int, end: int) -> list[Row]:
        if not (self._headers and (tables := self.tables(start, end))):
            return []
        return [row for table in tables if table.is_exam for row in table.rows if row.name_end > row.start]

    def breaks_from(self, start: int, end: int) -> Iterator[Break]:
        """The breaks that start in this range, in order."""
        for block in range(start // BLOCK, min(end, len(self.text)) // BLOCK + 1):
            for gap in self._gaps[block]:
                if start <= gap.start() < end and (found := self._judged[gap]):
                    yield found

    def breaks_before(self, position: int, reach: int) -> Iterator[Break]:
        """The breaks that end by this position, nearest first."""
        for block in _blocks_before(position, reach):
            for gap in reversed(self._gaps[block]):
                if gap.end() <= position and (found := self._judged[gap]):
                    yield found

    def _titles_from(self, start: int, end: int) -> Iterator[Break]:
        """Those of `breaks_from` whose label is a heading or a side."""
        for block in range(start // BLOCK, min(end, len(self.text)) // BLOCK + 1):
            for found in self._titles[block]:
                if start <= found.start < end:
                    yield found

    def _titles_before(self, position: int, reach: int) -> Iterator[Break]:
        """Those of `breaks_before` whose label is a heading or a side."""
        for block in _blocks_before(position, reach):
            for found in reversed(self._titles[block]):
                if found.end <= position:
                    yield found

    def sentence(self, start: int, end: int) -> tuple[int, int]:
        """The sentence or cell around a span, cut off at SENTENCE_REACH."""
        before = next(self.breaks_before(start, SENTENCE_REACH), None)
        after = next(self.breaks_from(end, end + SENTENCE_REACH), None)
        first = max(before.end if before else 0, start - SENTENCE_REACH)
        last = after.start if after else min(end + SENTENCE_REACH, len(self.text))
        if (section := self.section(start)) and section.row:
            first, last = max(first, section.start), min(last, max(section.end, end))
            for cell in section.cells[1:]:
                if cell.start <= start:
                    first = max(first, cell.start)
                elif cell.start >= end > section.row.label_end:
                    last = min(last, cell.start)
        return first, last

    def sections(self) -> list[Section]:
        """All the note's sections, in order."""
        opened = map(self._opened_by, self._titles_from(0, len(self.text)))
        rows = map(self._of_row, self._exam_rows(0, len(self.text)))
        return sorted([*filter(None, opened), *rows], key=lambda section: section.start)

    def lists_both(self, position: int) -> bool:
        """Whether an offset is in an exam row or a past history, which mix positive and negative findings."""
        section = self.section(position)
        return section is not None and (section.heading.extent == "row" or section.heading.means == "historical")

    def section(self, position: int) -> Section | None:
        """The section that holds this offset, if any."""
        if position not in self._at:
            if rows := [row for row in self._exam_rows(position, position) if row.start <= position]:
                section: Section | None = self._of_row(rows[-1])
            else:
                titles = self._titles_before(position, SECTION_REACH + BLOCK)
                section = next(filter(None, map(self._opened_by, titles)), None)
            self._at[position] = section if section and position < section.end else None
        return self._at[position]

    def sentence_before(self, start: int) -> tuple[int, int] | None:
        """The sentence before the one that starts here, if it is in the same paragraph and under the same label."""
        gap = next(self.breaks_before(start, BLOCK), None)
        if not gap or gap.end != start or not gap.start or gap.is_blank or gap.is_bullet or gap.label:
            return None
        return self.sentence(gap.start - 1, gap.start)

    def side_of_block(self, position: int) -> Side | None:
        """The side of the nearest label such as OD: or RIGHT LEG, when only rows of an exam lie between."""
        for found in self._titles_before(position, 2 * ROW_REACH):
            if label := found.label:
                is_row = label.heading is not None and label.heading.extent == "row"
                if label.side and not is_row:
                    is_column = found.kind != "line" and self.rules.cells.header(self.text, label.end, reach=60)
                    return None if is_column or self.tables(found.end, found.end) else label.side
                if label.heading and not is_row:
                    return None
        return None

    def _of_row(self, row: Row) -> Section:
        label = Label(row.heading, row.name_end, has_colon=False)
        return Section(row.heading, label, Break(row.start, row.start, "line", label), row.end, row)

    def _heading(self, found: Break) -> Heading | None:
        """The heading that a label stands for here. In an exam table, the table's own parse finds the rows."""
        label = found.label
        if not (label and label.heading):
            return None
        if label.needs_table and not self._is_among_rows(found, label):
            return None
        # Right after a table, a part's bare name opens a title or a remark.
        if any(table.is_exam for table in self.tables(found.end - label.needs_table * _ROWS_APART, found.end)):
            return None
        is_part = label.heading.extent == "row" and label.heading.section != "exam"
        return None if is_part and self._is_remark(found, label) else label.heading

    def _is_among_rows(self, found: Break, label: Label) -> bool:
        """Whether a bare name has another row beside it, or a mask stands between the right two."""
        masked = self.rules.masked_row
        if label.is_masked and found.kind == "spaces" and not label.has_colon:
            return False
        before = next(self._parts(self._titles_before(found.start, _ROWS_APART), label), None)
        after = self._parts(self._titles_from(found.end, found.end + _ROWS_APART), label)
        if label.is_masked:
            return before == masked.after and next(after, None) == masked.before
        return bool(before or next(after, None))

    def _is_remark(self, found: Break, label: Label) -> bool:
        """Whether too few parts are named for an exam, under a heading whose items can open with a part's name."""
        before = self._parts(self._titles_before(found.start, ROW_REACH))
        parts = set()
        for part in chain(before, self._parts(self._titles_from(found.start, found.end + ROW_REACH))):
            parts.add(part)
            if len(parts) == (4 if label.needs_table else 2):
                return False
        above = (each.label.heading for each in self._titles_before(found.start, SECTION_REACH) if each.label)
        opened = next((heading for heading in above if heading and heading.extent != "row"), None)
        return opened is not None and opened.section in (_LISTS if label.needs_table else _NO_EXAM)

    def _parts(self, breaks: Iterator[Break], own: Label | None = None) -> Iterator[str]:
        """The other parts of the eye whose rows these breaks open, as far as a table or any other heading."""
        for found in breaks:
            label = found.label
            if label and (heading := label.heading) and not label.is_masked:
                if heading.extent != "row" or self._exam_rows(found.end, found.end):
                    return
                if not heading.needs_colon and not (own and heading is own.heading):
                    yield heading.section

    def _opened_by(self, opening: Break) -> Section | None:
        if opening.end not in self._sections:
            section, heading, label = None, self._heading(opening), opening.label
            if heading and label:
                limit = min(opening.end + (ROW_REACH if heading.extent == "row" else SECTION_REACH), len(self.text))
                rows = self._exam_rows(label.end, limit)
                limit = min([limit, *(row.start for row in rows if row.start >= label.end)])
                gaps = ((gap, self._heading(gap)) for gap in self.breaks_from(label.end, limit))
                end = Extent(self.text, self.rules.sides).end(heading, label, opening, gaps, limit)
                section = Section(heading, label, opening, end)
            self._sections[opening.end] = section
        return self._sections[opening.end]


def _blocks_before(position: int, reach: int) -> range:
    return range(position // BLOCK, (position - reach) // BLOCK - 1 if position > reach else -1, -1)
