"""The lines under a table's header, whatever an export has made of the line breaks, and what each opens with."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from nlp_pheno.definitions.phrases import wordings
from nlp_pheno.definitions.rules import Heading, Rules
from nlp_pheno.text.segmentation.cells import Header
from nlp_pheno.text.segmentation.labels import key

BETWEEN = " \t\r\n|"
_IN_GAP = r"(?:[\s|]|(?<=[\s|]):?[-=]{3,}[-=+:]*)"
_GAP = re.compile(f"{_IN_GAP}+")
_WIDER_GAP = re.compile(rf"[\s|](?!(?<= )[^\s|:=-]){_IN_GAP}*")
_COMMA_GAP = re.compile(r"\s*,+(?=[A-Z*])|\s*\n\s*")
_COLUMN_EDGE = re.compile(r" ?[:\t|]|  ")
_NAME = re.compile(r"[A-Za-z]+(?:(?: ?[/&] ?| )[A-Za-z]+){0,3}")
_LETTERS = re.compile(r"[A-Za-z]+")
# A footnote's mark, or the date of a test.
_AFTER_NAME = re.compile(r"[*†]{0,3}(?: \([\d*/.-]{5,10}[^()]{0,12}\))?(?: ?:)?")
_HALF_MASKED = re.compile(r"\*{3,} ?/ ?")


@dataclass(slots=True)
class Line:
    """A line under a header. `heading` is the rule for the name that opens it, which ends at `name_end`."""

    start: int
    end: int
    gap: str
    """What parts it from the line before."""
    heading: Heading | None = None
    name_end: int = 0
    label_end: int = 0
    is_masked: bool = False

    @property
    def is_row(self) -> bool:
        """Whether it opens with the name of a row."""
        return self.heading is not None and self.heading.extent == "row"


class TableLines:
    """Cuts the text under a header into lines."""

    def __init__(self, rules: Rules) -> None:
        wording = rules.wording
        self.listed_row = Heading(id="section.table_row", section="exam", extent="row", phrases=wording.table_rows)
        ranked = sorted([*rules.headings, self.listed_row], key=lambda rule: rule.extent != "row")
        self._names = {key(name): rule for rule in reversed(ranked) for name in wordings(rule.phrases)}
        rows = {rule.section: rule for rule in reversed(rules.headings) if rule.extent == "row"}
        self._short = {name: rows.get(section) for name, section in wording.short_labels.items()}
        self._mask = re.compile(wording.masked_row.pattern)
        self._no_heading_after = set(wordings(wording.no_heading_after))

    @staticmethod
    def line_break(text: str, header: Header) -> str:
        """What follows a header is what parts its rows: a line break, or the spaces or comma that one became."""
        gap = _GAP.match(text, header.end, header.end + 300) or _COMMA_GAP.match(text, header.end, header.end + 9)
        return gap[0].replace("\r\n", "\n").replace("\r", "\n") if gap else ""

    def lines(self, text: str, start: int, end: int, line_break: str) -> Iterator[Line]:
        """The lines in this range, which opens with a gap."""
        line: Line | None = None
        # A single space parts lines only where nothing more is left of the line breaks.
        is_flat = "\n" not in line_break and (len(line_break) < 2 or not line_break.strip("\t"))
        for gap in (_COMMA_GAP if "," in line_break else _GAP if is_flat else _WIDER_GAP).finditer(text, start, end):
            if gap.end() == end:
                end = gap.start()
            elif not line or (gap.start() >= line.label_end and self._parts_lines(text, gap, line_break, is_flat)):
                if line:
                    line.end = gap.start()
                    yield line
                line = self.line_at(text, gap.end(), end, gap[0].replace("\r\n", "\n").replace("\r", "\n"))
        if line:
            line.end = end
            yield line

    def _parts_lines(self, text: str, gap: re.Match[str], line_break: str, is_flat: bool) -> bool:
        if "\n" in gap[0] or "\r" in gap[0] or "," in gap[0]:
            return True
        if not is_flat:
            return "\n" not in line_break and len(gap[0]) >= len(line_break) and " " in gap[0]
        # Nothing but its label shows where a row starts.
        before = text[max(gap.start() - 20, 0) : gap.start()].rpartition(" ")[2]
        if "  " in gap[0] or text[gap.end()].islower():
            return "  " in gap[0]
        line = self.line_at(text, gap.end(), len(text), gap[0])
        if gap[0] == " " and (before.lower() in self._no_heading_after or before.endswith(",")):
            return False
        is_word = line.name_end - line.start > 3 or text[line.label_end - 1] == ":"
        return line.is_masked or (is_word and line.heading is not None)

    def line_at(self, text: str, start: int, end: int, gap: str = "") -> Line:
        """The line that starts here, with the longest known name that it opens with."""
        half = _HALF_MASKED.match(text, start, end)
        if not half and (mask := self._mask.match(text, start, start + 90)):
            return Line(start, end, gap, None, mask.end(), mask.end(), is_masked=True)
        name = _NAME.match(text, half.end() if half else start, min(start + 90, end))
        for word in reversed(list(_LETTERS.finditer(text, *name.span()))) if name else ():
            heading = self._names.get(key(written := text[start : word.end()]))
            if not heading and written in self._short and _COLUMN_EDGE.match(text, word.end()):
                heading = self._short[written]
            after = _AFTER_NAME.match(text, word.end(), end) if heading else None
            if not (heading and after) or text[after.end() : after.end() + 1].strip(BETWEEN + "," * ("," in gap)):
                continue
            if self._is_finding(text, start, word) and ":" not in after[0]:
                continue
            if heading.extent == "row" or not heading.needs_colon or ":" in after[0]:
                return Line(start, end, gap, heading, word.end(), after.end())
        return Line(start, end, gap, None, start, start)

    def _is_finding(self, text: str, start: int, word: re.Match[str]) -> bool:
        """Whether a name's last word is the first of the row's findings, as in "Lens IOL IOL"."""
        last, rest = self._names.get(word[0].lower()), text[start : word.start()]
        return bool(last and last.needs_colon and rest[-2:-1].isalpha() and key(rest) in self._names)
