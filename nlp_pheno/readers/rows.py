"""The one shape that every file format and database gives: named columns of text, a batch at a time."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

import pyarrow as pa

from nlp_pheno.arrays import integers, strings

NOTE_LIMIT = 10_000_000
"""Characters in one note."""
ROW_LIMIT = 6 * NOTE_LIMIT
"""Bytes in one row: the longest note in any encoding."""
TOO_LONG = f"is over the limit of {NOTE_LIMIT:,} characters for one note. Remove it or split it."
BATCH_BYTES = 2 << 20

Record = tuple[int, Sequence[object]]
"""A row's number, as an editor or a spreadsheet shows it, and its cells."""


@dataclass
class Rows:
    """An open table."""

    name: str
    titles: list[str]
    """Names that may say which table this is, the surest first: sheet, file, folders."""
    format: str
    columns: list[str]
    batches: Callable[[list[int]], Iterator[pa.Table]]
    """Given column numbers, yields tables of the int64 `row` and the strings `c0`, `c3` and so on."""
    unit: str = "row"
    known_as: str | None = None
    """The table that it holds, when the format says so."""
    layout: str | None = None
    # These fill up as the batches are read.
    skipped: Counter[str] = field(default_factory=Counter)
    notices: Counter[str] = field(default_factory=Counter)
    numeric: set[int] = field(default_factory=set)
    """Columns with values stored as numbers, which cannot keep a leading zero."""
    records: int | None = None
    """How many records were read, when one record may give several rows or none."""


@dataclass(frozen=True)
class Source:
    """A file, a group of files or a database table, not yet opened."""

    name: str
    stamp: object
    """Changes when the content may have."""
    open: Callable[[], Iterable[Rows]]


def from_records(rows: Rows, records: Iterable[Record], wanted: list[int]) -> Iterator[pa.Table]:
    """Batches from a format that is read a row at a time."""
    numbers: list[int] = []
    columns: dict[int, list[str]] = {index: [] for index in wanted}
    size = 0

    def batch() -> pa.Table:
        table = pa.table({"row": integers(numbers), **{f"c{n}": strings(cells) for n, cells in columns.items()}})
        numbers.clear()
        for cells in columns.values():
            cells.clear()
        return table

    for number, cells in records:
        numbers.append(number)
        for index, column in columns.items():
            cell = cells[index]
            if not isinstance(cell, str):
                if isinstance(cell, int | float | Decimal):
                    rows.numeric.add(index)
                cell = as_text(cell)
            column.append(cell)
            size += len(cell) + 50
        if size > BATCH_BYTES:
            yield batch()
            size = 0
    if numbers:
        yield batch()


def as_text(cell: object) -> str:
    if cell is None:
        return ""
    if isinstance(cell, float) and cell.is_integer():
        # A float holds 15 digits. Past that the exponent stays, so that a rounded id is seen and refused.
        return str(int(cell)) if abs(cell) < 1e15 else f"{cell:E}"
    if isinstance(cell, date):
        return cell.isoformat()
    if isinstance(cell, list) and all(isinstance(item, str) for item in cell):
        return "\n".join(cell)
    return str(cell)
