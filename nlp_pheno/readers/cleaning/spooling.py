"""A table's tidied cells in scratch files, with its notes moved to shards. Each worker can take a portion."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from nlp_pheno.errors import UserError
from nlp_pheno.readers.buffers import may_hold
from nlp_pheno.readers.cleaning.trimming import drop_noise, trim_cells
from nlp_pheno.readers.rows import BATCH_BYTES, Bookmark, Rows
from nlp_pheno.readers.shards import ShardWriter
from nlp_pheno.readers.workspace import UNINDEXED, Workspace

# A numbered column this long was cut where the database ran out of room, perhaps inside a word.
_CUT_OFF = 250


class Columns(NamedTuple):
    """The numbers of the columns to read from a source, and how each is treated."""

    wanted: list[int]
    texts: list[int]
    trimmed: list[int]
    key: int
    """The column in which a total or a repeat of the header shows."""
    is_index: bool
    """The texts are whole notes, and go to shards."""


class Spooled(NamedTuple):
    """A table's scratch files, its number of rows, and the shards that hold its notes."""

    files: list[Path]
    rows: int
    shards: list[str]
    offsets: list[int]
    """What each file's row numbers lack, since a worker does not know how many rows come before its portion."""
    with_plus: set[int]
    """The columns in which a plus sign may stand, as it does in a number that a spreadsheet has rounded."""

    def followed_by(self, more: "Spooled", offset: int) -> "Spooled":
        """With the next portion, whose row numbers lack `offset`."""
        files, shards, offsets = self.files + more.files, self.shards + more.shards, [offset] * len(more.files)
        return Spooled(files, self.rows + more.rows, shards, self.offsets + offsets, self.with_plus | more.with_plus)

    def scan(self, workspace: Workspace) -> str:
        """SQL that reads the files as one table."""
        files = workspace.scan(*self.files)
        if not any(self.offsets):
            return files
        return f"(SELECT * REPLACE (row + {self.offsets}[file_index::BIGINT + 1] AS row) FROM {files})"


class _Portion(NamedTuple):
    spooled: Spooled
    notices: Counter[str]
    skipped: Counter[str]
    numeric: set[int]
    format: str
    end: Bookmark


def spool(path: Path, tables: Iterable[pa.Table]) -> Path | None:
    """Write batches to a Parquet file and return its path, or None if there are no batches."""
    with ExitStack() as stack:
        file = None
        for table in tables:
            file = file or stack.enter_context(pq.ParquetWriter(path, table.schema, compression="lz4", **UNINDEXED))
            file.write_table(table)
    return path if file else None


def spool_table(workspace: Workspace, rows: Rows, columns: Columns) -> Spooled:
    """Write a source's trimmed cells to scratch files, in workers if it comes in portions."""
    if rows.portions < 2 or not rows.open_portion:
        return _spool_whole(workspace, rows, columns, workspace.scratch())
    task, needs = partial(_in_worker, workspace.folder, rows.open_portion, columns), [workspace.folder, *rows.paths]
    tasks = [(partial(task, number, workspace.scratch()), needs) for number in range(rows.portions)]
    whole, at = Spooled([], 0, [], [], set()), Bookmark()
    for number, done in enumerate(workspace.divide(tasks)):
        if number < at.portion:
            continue
        # A worker's reading stands only if it is what reading on from here would give.
        if done and (not at.encoding or done.end.encoding in (None, at.encoding)):
            offset = at.rows
        else:
            offset, done = 0, _spool_portion(workspace, rows.open_portion(at), columns, workspace.scratch())
        rows.notices.update(done.notices)
        rows.skipped.update(done.skipped)
        rows.numeric |= done.numeric
        rows.format = rows.format if at.encoding else done.format
        whole = whole.followed_by(done.spooled, offset)
        at = Bookmark(done.end.portion, offset + done.end.rows, at.encoding or done.end.encoding)
    return whole


def _in_worker(
    folder: Path, open_portion: Callable[[Bookmark], Rows], columns: Columns, number: int, path: Path
) -> _Portion | None:
    """A mistake is left for the caller to meet again. Only it knows the row's number, and that the portion is real."""
    with closing(Workspace(folder)) as workspace, suppress(UserError):
        return _spool_portion(workspace, open_portion(Bookmark(number)), columns, path)
    return None


def _spool_portion(workspace: Workspace, rows: Rows, columns: Columns, path: Path) -> _Portion:
    spooled = _spool_whole(workspace, rows, columns, path)
    return _Portion(spooled, rows.notices, rows.skipped, rows.numeric, rows.format, rows.end)


def _spool_whole(workspace: Workspace, rows: Rows, columns: Columns, path: Path) -> Spooled:
    shards = ShardWriter(workspace, rows.notices, lambda one: f"{rows.name}, {rows.unit} {one['row'][0].as_py()}")
    tables = rows.read(rows, columns.wanted)
    if len(columns.texts) > 1:
        tables = _joined_texts(tables, {index: rows.columns[index] for index in columns.texts})
    noise, sizes, with_plus = Counter[str](), list[int](), set[int]()

    def tidied(table: pa.Table) -> pa.Table:
        table = trim_cells(table, [f"c{index}" for index in columns.trimmed])
        table = drop_noise(table, f"c{columns.key}", rows.columns[columns.key], noise)
        sizes.append(len(table))
        with_plus.update(n for n in columns.trimmed for cells in table[f"c{n}"].chunks if may_hold(cells, "+"))
        return table

    tables = shards.store(tables, f"c{columns.texts[0]}") if columns.is_index else tables
    if not spool(path, map(tidied, _gathered(tables))):
        return Spooled([], 0, [], [], set())
    rows.skipped.update(dict(sorted(noise.items())))
    return Spooled([path], sum(sizes), shards.names, [0], with_plus)


def _gathered(tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
    """Small batches joined, since every later query pays for each row group."""
    held, size = [], 0
    for table in tables:
        held.append(table)
        if (size := size + table.nbytes) >= BATCH_BYTES:
            yield pa.concat_tables(held)
            held, size = [], 0
    if held:
        yield pa.concat_tables(held)


def group_rows(path: Path, is_index: bool) -> int:
    """Few rows to a group when they carry the text of note pieces, or index notes, which is done in little memory."""
    metadata = pq.read_metadata(path)
    size = sum(metadata.row_group(number).total_byte_size for number in range(metadata.num_row_groups))
    return int(max(2048, min(30_720 if is_index else 122_880, 8 * BATCH_BYTES * metadata.num_rows // (size + 1))))


def _joined_texts(tables: Iterable[pa.Table], columns: dict[int, str]) -> Iterator[pa.Table]:
    """Join several text columns into the first, each under its name, which may be a section's heading."""
    stored = [f"c{index}" for index in columns]
    headings = [_heading(name) for name in columns.values()]
    for table in tables:
        rows = zip(*(table[name].to_pylist() for name in stored), strict=True)
        texts = pa.array([_join(headings, cells) for cells in rows], pa.string())
        yield table.drop_columns(stored).append_column(stored[0], texts)


def _heading(column: str) -> str:
    words = " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", column))
    return "" if re.search(r"(?i)text|txt|body|content|^notes?$|^report$", words) else f"{words.capitalize()}:\n"


def _join(headings: list[str], cells: tuple[str | None, ...]) -> str:
    text, last = "", ""
    for heading, cell in zip(headings, cells, strict=True):
        if cell and cell.strip():
            gap = "" if not text or (not heading and len(last) >= _CUT_OFF) else "\n\n"
            text, last = text + gap + heading + cell, cell
    return text
