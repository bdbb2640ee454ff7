"""Where a section ends, outside a table."""

from collections.abc import Iterable
from dataclasses import dataclass

from nlp_pheno.definitions.rules import Heading
from nlp_pheno.text.segmentation.breaks import Break
from nlp_pheno.text.segmentation.labels import Label
from nlp_pheno.text.segmentation.side_words import SideWords


@dataclass(slots=True)
class Extent:
    """Finds the ends of one note's sections."""

    text: str
    sides: SideWords

    def end(
        self, heading: Heading, label: Label, opening: Break, gaps: Iterable[tuple[Break, Heading | None]], limit: int
    ) -> int:
        """A section's end. `gaps` are the breaks from its label to `limit`, each with any heading that it opens."""
        if heading.extent == "open":
            return limit
        first_gap: Break | None = None
        last_cell: int | None = None
        for found, next_heading in gaps:
            if next_heading:
                return last_cell if last_cell and next_heading.extent != "row" else found.start
            if not self.text[label.end : found.start].strip(" *"):
                first_gap = found
            elif heading.extent != "row":
                if self._ends_block(heading, label, first_gap, found):
                    return last_cell or found.start
            elif self._ends_row(label, opening, found):
                return last_cell or found.start
            elif found.kind == "wide" and not self._is_on_lines(found):
                last_cell = last_cell or found.start
        return last_cell or limit

    def _is_on_lines(self, found: Break) -> bool:
        """Whether the note has real line breaks here, so that runs of spaces only align columns."""
        return "\n" in self.text[max(found.start - 150, 0) : found.end + 150]

    def _indent(self, position: int) -> int:
        return position - self.text.rfind("\n", max(position - 200, 0), position)

    def _ends_row(self, label: Label, opening: Break, found: Break) -> bool:
        if found.kind == "sentence":
            return not label.has_colon and opening.kind in ("sentence", "line")
        if self.sides.at(self.text, found.end) and label.has_colon and not found.is_blank:
            return bool(found.label and found.label.side and self._stands_alone(found.label))
        if found.kind == "line":
            is_indented = self._indent(found.end) > self._indent(opening.end) and self.text[found.end - 1] in " \t"
            return found.is_blank or not (is_indented or (not found.label and self._stands_alone(label)))
        return label.has_colon and found.kind != "tab" and not self._is_on_lines(found)

    def _stands_alone(self, label: Label) -> bool:
        return self.text[label.end : label.end + 40].lstrip(" \t")[:1] in ("\n", "\r")

    def _has_flattened_break(self, label: Label, found: Break) -> bool:
        following = self.text[label.end : label.end + 3]
        return "," in following or (following.isspace() and not self._is_on_lines(found))

    def _ends_block(self, heading: Heading, label: Label, first_gap: Break | None, found: Break) -> bool:
        if found.kind in ("sentence", "tab") or (found.kind != "line" and self._is_on_lines(found)):
            return False
        is_inline = not self._stands_alone(label) if self._is_on_lines(found) else not first_gap
        if is_inline and label.has_colon and not self._has_flattened_break(label, found):
            # What follows on the heading's own line is all of the section, but for indented lines.
            return not self.text[found.start : found.end].endswith(("\n  ", "\n   ", "\n    ", "\n\t"))
        if found.is_blank:
            return True
        if heading.extent == "list":
            is_next_line = first_gap and not first_gap.is_bullet and found.kind == "line"
            return bool(found.label) or not (found.is_bullet or is_next_line)
        other = found.label
        if not other or found.is_bullet or other.is_masked:
            return False
        is_in_capitals = self.text[found.end : other.end].isupper() and other.end - found.end > 6
        return is_in_capitals or self._stands_alone(other)
