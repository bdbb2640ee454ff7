"""Parquet, JSON Lines and workbooks."""

import json
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from nlp_pheno.arrays import integers
from nlp_pheno.errors import UserError
from nlp_pheno.readers.decoding import TextFile
from nlp_pheno.readers.delimited import HEADER_WITHIN, Familiar
from nlp_pheno.readers.rows import BATCH_BYTES, ROW_LIMIT, TOO_LONG, Record, Rows, as_text, from_records

_CELL_LIMIT = 32_767


def open_parquet(path: Path, name: str, titles: list[str]) -> Rows:
    damaged = UserError(f"{name} is cut off, damaged or not Parquet. Copy or export it again.")
    try:
        file = pq.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False)
    except (pa.ArrowException, OSError):
        raise damaged from None
    columns = file.schema_arrow.names

    def batches(wanted: list[int]) -> Iterator[pa.Table]:
        names = [columns[index] for index in wanted]
        try:
            with file:
                stored = file.iter_batches(batch_size=_rows_per_batch(file, names), columns=names, use_threads=False)
                yield from from_arrow(rows, stored, wanted)
        except (pa.ArrowException, OSError):
            raise damaged from None

    rows = Rows(name, titles, "Parquet", columns, batches)
    return rows


def _rows_per_batch(file: pq.ParquetFile, names: list[str]) -> int:
    sample = next(file.iter_batches(batch_size=64, columns=names, use_threads=False), None)
    row_bytes = sample.nbytes // len(sample) if sample else 0
    return max(16, BATCH_BYTES // (row_bytes + 200))


def from_arrow(rows: Rows, batches: Iterator[pa.RecordBatch], wanted: list[int]) -> Iterator[pa.Table]:
    start = 1
    for batch in batches:
        cells = {f"c{n}": _as_strings(rows, n, batch.column(rows.columns[n])) for n in wanted}
        yield pa.table({"row": integers(range(start, start + len(batch))), **cells})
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


def json_objects(file: TextFile) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each line's object, with the number of the line."""
    rest, number = b"", 0
    for block in chain(file.blocks(), [b"\n"]):
        *lines, rest = (rest + block).split(b"\n")
        for line in lines:
            number += 1
            if not line.strip():
                continue
            try:
                value = json.loads(line, strict=False)
            except (ValueError, RecursionError):
                value = None
            if not isinstance(value, dict):
                raise UserError(
                    f"{file.name}, line {number}: this is not a whole JSON object. "
                    "The file is cut off, or does not have one object on each line. Export it again."
                )
            yield number, value
        if len(rest) > ROW_LIMIT:
            raise UserError(f"{file.name}, line {number + 1}: the line {TOO_LONG}")


def open_json_lines(file: TextFile, titles: list[str]) -> Rows:
    # Writers leave out keys that have no value, so a column may first appear on the last line.
    columns = list({key: None for _, record in json_objects(file) for key in record})

    def batches(wanted: list[int]) -> Iterator[pa.Table]:
        records = ((number, [record.get(key) for key in columns]) for number, record in json_objects(file))
        return from_records(rows, records, wanted)

    rows = Rows(file.name, titles, "JSON Lines", columns, batches, unit="line")
    return rows


def open_workbook(path: Path, name: str, titles: list[str], familiar: Familiar) -> Iterator[Rows]:
    try:
        with CalamineWorkbook.from_path(str(path)) as book:
            sheets = {
                title: _cells(book.get_sheet_by_name(title, load_merged_cells=path.suffix.lower() != ".ods"))
                for title in book.sheet_names
            }
    except (CalamineError, OSError):
        raise UserError(f"{name} is damaged, locked with a password or not a workbook. Save it again.") from None
    filled = {title: cells for title, cells in sheets.items() if cells}
    for title, cells in filled.items():
        scores = [familiar([as_text(cell) for cell in row]) for row in cells[:HEADER_WITHIN]]
        top = scores.index(max(scores))
        columns = [as_text(cell).strip() for cell in cells[top]]
        shown = name if len(filled) == 1 else f"{name}[{title}]"
        # A cover sheet in diagnoses.xlsx is not a table of diagnoses.
        named = [title, *titles] if len(filled) == 1 or max(scores) > 1 else [title] if max(scores) else []
        rows = Rows(shown, named, "workbook", columns, batches=lambda _: iter(()))
        rows.batches = partial(from_records, rows, _sheet_records(rows, cells, top + 1))
        if top:
            rows.skipped["above the header"] = top
        yield rows


def _cells(sheet: CalamineSheet) -> list[list[Any]]:
    """A cell that is merged down several rows, as a patient's id may be, holds for each of them."""
    cells = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in cells[top + 1 : bottom + 1]:
            row[left : left + 1] = cells[top][left : left + 1]
    return cells


def _sheet_records(rows: Rows, cells: list[list[Any]], start: int) -> Iterator[Record]:
    for number, row in islice(enumerate(cells, 1), start, None):
        if any(isinstance(cell, str) and len(cell) == _CELL_LIMIT for cell in row):
            rows.notices[f"cells of {_CELL_LIMIT:,} characters, where a spreadsheet cuts text off"] += 1
        yield number, row
