"""Parquet files and DataFrames."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from nlp_pheno.errors import UserError
from nlp_pheno.readers.formats.listing import File
from nlp_pheno.readers.rows import BATCH_BYTES, PORTION_BYTES, Bookmark, Rows, Source, as_text, valid_utf8

if TYPE_CHECKING:
    import pandas as pd


def open_parquet(file: File, cuts: list[int] | None = None, at: Bookmark | None = None) -> Rows:
    """Open a Parquet file, or only one portion of it, given the row groups at which portions start."""
    damaged = UserError(f"{file.name} is cut off, damaged or not Parquet. Copy or export it again.")
    try:
        stored = pq.ParquetFile(file.path, buffer_size=1 << 20, pre_buffer=False)
    except (pa.ArrowException, OSError):
        raise damaged from None

    metadata = [stored.metadata.row_group(number) for number in range(stored.num_row_groups)]
    lengths = [group.num_rows for group in metadata]
    starts = np.cumsum([0, *(group.total_byte_size for group in metadata)])[:-1]
    cuts = cuts or [*np.unique(starts // PORTION_BYTES, return_index=True)[1].tolist(), len(metadata)]
    groups = list(range(cuts[at.portion], cuts[at.portion + 1])) if at else None

    def read(rows: Rows, wanted: list[int]) -> Iterator[pa.Table]:
        names = [rows.columns[index] for index in wanted]
        try:
            with stored:
                size = _batch_rows(next(stored.iter_batches(64, columns=names, use_threads=False), None))
                batches = stored.iter_batches(size, groups, names, use_threads=False)
                yield from _from_arrow(batches, rows, wanted, 1 + (at.rows if at else 0))
        except (pa.ArrowException, OSError):
            raise damaged from None

    rows = Rows(file.name, file.titles, "Parquet", stored.schema_arrow.names, read, paths=[file.path])
    if at and groups:
        rows.end = Bookmark(at.portion + 1, at.rows + sum(lengths[group] for group in groups))
    else:
        rows.portions, rows.open_portion = len(cuts) - 1, partial(open_parquet, file, cuts)
    return rows


def frame_source(name: str, frame: "pd.DataFrame") -> Source:
    """A DataFrame as a source, stamped with a hash of its content. A named index is a column."""
    if not hasattr(frame, "iloc") or frame.ndim != 2:
        raise UserError(f"The table {name} is a {type(frame).__name__}. Give a pandas DataFrame.")
    frame = frame.reset_index([level for level in frame.index.names if level and level not in frame.columns])
    if frame.columns.has_duplicates:
        raise UserError(f"The table {name} has two columns with one name. Drop or rename one.")
    table = pa.table({str(title): _arrow_column(column) for title, column in frame.items()})
    batches, digest = table.to_batches(_batch_rows(table)), hashlib.sha256(table.schema.serialize())
    for batch in batches:
        digest.update(batch.serialize())
    rows = Rows(name, [name], "DataFrame", table.column_names, lambda rows, wanted: _from_arrow(batches, rows, wanted))
    return Source(name, digest.hexdigest(), lambda: [rows])


def _arrow_column(column: "pd.Series") -> pa.Array:
    try:
        array = pa.array(column, from_pandas=True)
    except (pa.ArrowException, OverflowError, UnicodeError):
        return valid_utf8("" if missing else as_text(cell) for cell, missing in zip(column, column.isna(), strict=True))
    return array.cast(array.type.value_type) if pa.types.is_dictionary(array.type) else array


def _batch_rows(sample: pa.RecordBatch | pa.Table | None) -> int:
    return max(16, BATCH_BYTES // ((sample.nbytes // len(sample) if sample else 0) + 200))


def _from_arrow(batches: Iterable[pa.RecordBatch], rows: Rows, wanted: list[int], start: int = 1) -> Iterator[pa.Table]:
    for batch in batches:
        cells = {f"c{n}": _as_strings(rows, n, batch.column(rows.columns[n])) for n in wanted}
        yield pa.table({"row": np.arange(start, start + len(batch)), **cells})
        start += len(batch)


def _as_strings(rows: Rows, index: int, column: pa.Array) -> pa.Array:
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type) or pa.types.is_decimal(column.type):
        rows.numeric.add(index)
    if pa.types.is_floating(column.type):
        # Whole numbers would print with an exponent. The cast back fails for any that a float may have rounded.
        with suppress(pa.ArrowInvalid):
            column = column.cast(pa.int64()).cast(column.type).cast(pa.int64())
    try:
        if pa.types.is_list(column.type) or pa.types.is_large_list(column.type):
            return pc.binary_join(column.cast(pa.list_(pa.string())), "\n")
        return column.cast(pa.string())
    except pa.ArrowException:
        raise UserError(
            f"{rows.name}: column {rows.columns[index]} holds {column.type}, not text. Export it as text."
        ) from None
