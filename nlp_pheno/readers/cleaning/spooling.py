"""A table's cells as they come, in a scratch file. Its notes go to shards, a portion to each worker."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from nlp_pheno.readers.cleaning.texts import joined_texts
from nlp_pheno.readers.rows import Rows
from nlp_pheno.readers.shards import ShardWriter
from nlp_pheno.readers.workspace import UNINDEXED, Workspace


class _Portion(NamedTuple):
    shards: list[str]
    notices: Counter[str]
    numeric: set[int]


def spool(path: Path, tables: Iterable[pa.Table]) -> Path | None:
    """None if there are no batches."""
    with ExitStack() as stack:
        file = None
        for table in tables:
            file = file or stack.enter_context(pq.ParquetWriter(path, table.schema, compression="lz4", **UNINDEXED))
            file.write_table(table)
    return path if file else None


def cells_of(rows: Rows, wanted: list[int], texts: list[int]) -> Iterator[pa.Table]:
    """With the text of several columns joined in the first."""
    tables = rows.read(rows, wanted)
    return joined_texts(tables, {index: rows.columns[index] for index in texts}) if len(texts) > 1 else tables


def index_notes(workspace: Workspace, rows: Rows, wanted: list[int], texts: list[int]) -> tuple[Path | None, list[str]]:
    """The rows with their text moved to shards, and the shards' names."""
    if not rows.portions:
        return _index(workspace, rows, wanted, texts, workspace.scratch())
    paths, shards = [workspace.scratch() for _ in rows.portions], []
    tasks = [
        partial(_index_portion, workspace.folder, portion, wanted, texts, path)
        for portion, path in zip(rows.portions, paths, strict=True)
    ]
    for task, done in zip(tasks, workspace.divide(tasks), strict=True):
        portion = done or task()
        rows.notices.update(portion.notices)
        rows.numeric |= portion.numeric
        for shard in portion.shards:
            shards.append(shard)
            workspace.on_shard(shard)
    return spool(workspace.scratch(), _taken_from(filter(Path.exists, paths))), shards


def _index(
    workspace: Workspace, rows: Rows, wanted: list[int], texts: list[int], path: Path
) -> tuple[Path | None, list[str]]:
    shards = ShardWriter(workspace, rows.notices, lambda one: f"{rows.name}, {rows.unit} {one['row'][0].as_py()}")
    return spool(path, shards.store(cells_of(rows, wanted, texts), f"c{texts[0]}")), shards.names


def _index_portion(
    folder: Path, portion: Callable[[], Rows], wanted: list[int], texts: list[int], path: Path
) -> _Portion:
    rows = portion()
    with closing(Workspace(folder)) as workspace:
        return _Portion(_index(workspace, rows, wanted, texts, path)[1], rows.notices, rows.numeric)


def _taken_from(paths: Iterable[Path]) -> Iterator[pa.Table]:
    for path in paths:
        with pq.ParquetFile(path) as file:
            yield from map(file.read_row_group, range(file.num_row_groups))
        path.unlink()
