"""The one shape that every file format and database gives: named columns of text, a batch at a time."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

NOTE_LIMIT = 10_000_000
"""Characters in one note."""
ROW_LIMIT = 6 * NOTE_LIMIT
"""Bytes in one row: the longest note in any encoding."""
TOO_LONG = f"is over the limit of {NOTE_LIMIT:,} characters for one note. Remove it or split it."
BATCH_BYTES = 2 << 20
PORTION_BYTES = 64 << 20

Record = tuple[int, Sequence[object]]
"""A row's number, as an editor or a spreadsheet shows it, and its cells."""


class Bookmark(NamedTuple):
    """Where a portion of a table starts, with what the portions before it showed."""

    portion: int = 0
    rows: int = 0
    encoding: str | None = None
    """None for as long as all was ASCII."""


@dataclass
class Rows:
    """An open table of any format: its column names, and a function that reads its rows in batches."""

    name: str
    titles: list[str]
    """Names that may say which table this is, the surest first: sheet, file, folders."""
    format: str
    columns: list[str]
    read: Callable[["Rows", list[int]], Iterator[pa.Table]]
    """Given these rows and column numbers, yields tables of the int64 `row` and the strings `c0`, `c3` and so on."""
    unit: str = "row"
    known_as: str | None = None
    """The table that it holds, when the format says so."""
    layout: str | None = None
    portions: int = 1
    open_portion: Callable[[Bookmark], "Rows"] | None = None
    """For a large table, opens a run of its rows, in any process. It may take in the portions that follow."""
    paths: Sequence[Path] = ()
    """The files that such a process must see."""
    # These fill up as the batches are read.
    skipped: Counter[str] = field(default_factory=Counter)
    notices: Counter[str] = field(default_factory=Counter)
    numeric: set[int] = field(default_factory=set)
    """Columns with values stored as numbers, which cannot keep a leading zero."""
    records: int | None = None
    """How many records were read, when one record may give several rows or none."""
    end: Bookmark = field(default_factory=Bookmark)
    """For a portion, where the next one starts."""


@dataclass(frozen=True)
class Source:
    """A file, a group of files or a database table, not yet opened."""

    name: str
    stamp: object
    """A value that changes when the content does."""
    open: Callable[[], Iterable[Rows]]
    size: int = 0
    """In bytes, of a file that another process can open."""
    paths: Sequence[Path] = ()


def subset(rows: Rows, title: str, read: Callable[[Rows, list[int]], Iterator[pa.Table]]) -> Rows:
    """Some of a source's rows, as a table of their own. `read` may yield empty batches, and more columns."""

    def only_wanted(own: Rows, wanted: list[int]) -> Iterator[pa.Table]:
        return (batch.select(["row", *(f"c{index}" for index in wanted)]) for batch in read(own, wanted) if len(batch))

    return replace(
        rows, titles=[title], read=only_wanted, portions=1, skipped=Counter(), notices=Counter(), numeric=set()
    )


def from_records(records: Iterable[Record], rows: Rows, wanted: list[int]) -> Iterator[pa.Table]:
    """Batches from a format that is read a row at a time."""
    records = iter(records)
    while True:
        numbers, size = [], 0
        columns: dict[int, list[str]] = {index: [] for index in wanted}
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
                break
        if not numbers:
            return
        yield pa.table({"row": numbers, **{f"c{n}": valid_utf8(cells) for n, cells in columns.items()}})


def valid_utf8(cells: Iterable[str]) -> pa.Array:
    """Texts as an Arrow array, with "?" for half a surrogate pair, which JSON can spell and UTF-8 cannot."""
    return pa.array([cell.encode(errors="replace") for cell in cells], pa.string())


def as_text(cell: object) -> str:
    """A cell of any type as text. None is empty, and a list of strings has one on each line."""
    if cell is None:
        return ""
    if isinstance(cell, float) and cell.is_integer():
        # A float holds 15 digits. Past that the exponent stays, so that a rounded id is seen and refused.
        return str(int(cell)) if abs(cell) < 1e15 else f"{cell:E}"
    if isinstance(cell, list) and all(isinstance(item, str) for item in cell):
        return "\n".join(cell)
    return str(cell)
