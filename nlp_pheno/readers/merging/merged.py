"""What merging the parts of any table shares: reading them as one, naming a row's place, and storing the result."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pydantic import Field

from nlp_pheno.errors import shown_id
from nlp_pheno.readers.cleaning.parts import Part
from nlp_pheno.readers.workspace import StagingResult, Workspace
from nlp_pheno.sql import columns_of
from nlp_pheno.tables import NATIVE, NativeTable

# A row's `place` is its part's number and its own, in one integer that sorts in reading order.
ROWS_IN_PART = 10**12
# Few enough to sort in little memory, and for a slice of patients to read little but its own.
_GROUP_ROWS = 30_720


class Merged(StagingResult):
    """The result of merging one table: its file, and counts of what was kept and left out."""

    file: str | None = None
    rows: int = 0
    duplicates: int = 0
    set_aside: dict[str, int] = Field(default={})
    notices: dict[str, int] = Field(default={})
    shards: list[str] = Field(default=[])
    systems: list[str] = Field(default=[])

    def files(self) -> set[str]:
        """The names of the table's file and its shards."""
        return {*self.shards, *([self.file] if self.file else [])}


def of(parts: Sequence[Part], *tables: str) -> list[Part]:
    """The parts that hold any of these input tables."""
    return [part for part in parts if part.table in tables]


def union(workspace: Workspace, parts: Sequence[Part], which: str = "skip IS NULL") -> str:
    """SQL for the rows that these parts kept, each with its `place`."""
    numbers = [number for number, part in enumerate(parts) for _ in part.files]
    return f"""(
        SELECT *, {numbers}[file_index::BIGINT + 1]::BIGINT * {ROWS_IN_PART} + row AS place
        FROM {workspace.scan(*(file for part in parts for file in part.files))} WHERE {which}
    )"""


def place_in(parts: Sequence[Part], place: int, field: str = "") -> str:
    """The file, row and column that a row's `place` stands for, for a message."""
    number, row = divmod(place, ROWS_IN_PART)
    return parts[number].place(row, field)


def first_place(workspace: Workspace, parts: Sequence[Part], field: str, value: str) -> str:
    """The file, row and column in which a field first has this value, for a message."""
    rows = union(workspace, parts, f"{field} = $value")
    return place_in(parts, workspace.one(f"SELECT min(place) FROM {rows}", value=value)[0], field)


def conflict(
    workspace: Workspace, parts: Sequence[Part], rows: str, keys: str, value: str, name: str
) -> tuple[str, str] | None:
    """For a message, the id `name` and the places of two rows that share their `keys` and differ in `value`."""
    found = workspace.one(f"""
        SELECT min({name}), arg_min(place, {value}), arg_max(place, {value}) FROM {rows}
        GROUP BY {keys} HAVING min({value}) != max({value}) ORDER BY min(place) LIMIT 1
    """)
    if not found:
        return None
    named = shown_id(found[0]) if found[0] else "with no id"
    # An id that is not shown is found by its column.
    return named, " and ".join(place_in(parts, place, name * (named != found[0])) for place in sorted(found[1:]))


def store(workspace: Workspace, table: NativeTable, query: str, if_empty: bool = False) -> Merged:
    """Write a query's distinct rows with the table's schema. Sorted, they are the same whatever order they came in.

    With no rows there is no file, and the table is "not available", unless `if_empty` is true.
    """
    ordered = workspace.db.sql(f"SELECT {columns_of(NATIVE[table])} FROM ({query}) ORDER BY ALL")
    path, rows = workspace.scratch(), 0
    # A table is searched by patient alone, and these ids hardly repeat.
    repeating = [name for name in NATIVE[table].names if name not in ("encounter_id", "note_id", "row")]
    # DuckDB's own writer would mark columns as never null, and cut row groups by how its threads ran.
    with pq.ParquetWriter(path, NATIVE[table], use_dictionary=repeating, write_statistics=["patient_id"]) as file:
        for batch in _without_repeats(ordered.to_arrow_reader(_GROUP_ROWS)):
            file.write_table(batch.cast(NATIVE[table]))
            rows += len(batch)
    return Merged(file=workspace.keep_by_content(path, table) if rows or if_empty else None, rows=rows)


def _without_repeats(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    """In sorted rows duplicates are adjacent. Asking DuckDB for DISTINCT too would spill the table twice."""
    last: list[pa.RecordBatch] = []
    for batch in filter(len, batches):
        rows = pa.Table.from_batches([*last, batch])
        yield _unrepeated(rows).slice(len(last))
        last = [batch.slice(len(batch) - 1)]


def _unrepeated(rows: pa.Table) -> pa.Table:
    """The rows that differ from the one before. A few columns mostly show that all do."""
    is_new = pa.repeat(False, len(rows) - 1)
    for column in rows.columns:
        a, b = column[1:], column[:-1]
        is_new = pc.or_(is_new, pc.coalesce(pc.not_equal(a, b), pc.xor(a.is_null(), b.is_null())))
        if pc.all(is_new, min_count=0).as_py():
            return rows
    return pa.concat_tables([rows.slice(0, 1), rows.slice(1).filter(is_new)])


def counted(counts: Mapping[str, int | None]) -> dict[str, int]:
    """The counts that are above zero, sorted by name."""
    return {what: count for what, count in sorted(counts.items()) if count}
