"""The two-column tables of a note, as the text pipeline parses them, with offsets into the note as stored."""

from dataclasses import dataclass
from functools import lru_cache

from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.loading import rules_with
from nlp_pheno.definitions.rules import RuleChanges
from nlp_pheno.text.plain_text import PlainText
from nlp_pheno.text.segmentation.exam_table import Row
from nlp_pheno.text.segmentation.layout import Layout, LayoutRules

Span = tuple[int, int]


@dataclass(frozen=True)
class ExamRow:
    """One row of an exam table, as offsets into the note."""

    label: Span
    end: int
    cells: dict[str | None, list[Span]]
    """By side. The key is None where the two sides could not be told apart."""
    is_guess: bool
    """Only a space is between the sides, and their words differ."""


@dataclass(frozen=True)
class ExamTable:
    """Consecutive exam rows. `start` is at the header "Right Left", if that is just above the first."""

    start: int
    rows: list[ExamRow]


def exam_tables(text: str, lexicon: Lexicon) -> list[ExamTable]:
    """The note's tables that have right and left columns."""
    note = PlainText(text)
    layout = Layout(note.text, _layout_rules(lexicon.rules.model_dump_json()))
    return [
        ExamTable(note.in_stored(table.start), [_stored(note, row) for row in table.rows])
        for table in layout.tables(0, len(note.text))
    ]


@lru_cache(maxsize=8)
def _layout_rules(changes: str) -> LayoutRules:
    return LayoutRules(rules_with(RuleChanges.model_validate_json(changes)))


def _stored(note: PlainText, row: Row) -> ExamRow:
    def span(start: int, end: int) -> Span:
        return note.in_stored(start), note.in_stored(end)

    cells: dict[str | None, list[Span]] = {}
    for cell in row.cells:
        cells.setdefault(cell.side, []).append(span(cell.start, cell.end))
    if not cells and row.end > row.label_end:
        cells[None] = [span(row.label_end, row.end)]
    words = {note.text[cell.start : cell.end] for cell in row.cells}
    is_guess = len(words) == 2 and note.text[row.cells[0].end : row.cells[1].start] == " "
    return ExamRow(span(row.start, row.label_end), note.in_stored(row.end), cells, is_guess)
