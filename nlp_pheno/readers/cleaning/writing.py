"""Writing a source's cleaned rows, one file for each portion of it. Each worker can take a portion."""

from collections import Counter
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from nlp_pheno.readers.cleaning.spooling import Spooled, group_rows
from nlp_pheno.readers.workspace import Workspace

# What a query calls the portion that it cleans.
PORTION = "portion"

_Written = tuple[str, dict[str, int]]


class Cleaning(NamedTuple):
    """A query over `PORTION`, with all that another process needs to run it."""

    query: str
    macros: str
    lookups: dict[str, pa.Table]
    is_index: bool


def write_cleaned(workspace: Workspace, spooled: Spooled, cleaning: Cleaning) -> tuple[list[str], dict[str, int]]:
    """The names of the files that were written, and how many rows have each reason to `skip` them."""
    portions = list(zip(spooled.files, spooled.offsets, strict=True))
    tasks = [(partial(_in_worker, workspace.folder, cleaning, *each), [workspace.folder, each[0]]) for each in portions]
    results = workspace.divide(tasks) if len(tasks) > 1 else [None]
    written = [done or _write(workspace, cleaning, *each) for each, done in zip(portions, results, strict=True)]
    skipped = sum((Counter(counts) for _, counts in written), Counter[str]())
    return [file for file, _ in written], dict(sorted(skipped.items()))


def _in_worker(folder: Path, cleaning: Cleaning, path: Path, offset: int) -> _Written:
    with closing(Workspace(folder)) as workspace:
        return _write(workspace, cleaning, path, offset)


def _write(workspace: Workspace, cleaning: Cleaning, path: Path, offset: int) -> _Written:
    workspace.define(cleaning.macros)
    for name, table in cleaning.lookups.items():
        workspace.db.register(name, table)
    query = f"WITH {PORTION} AS (SELECT * REPLACE (row + {offset} AS row) FROM {workspace.scan(path)}) {cleaning.query}"
    file = workspace.keep_by_content(workspace.copy(query, group_rows(path, cleaning.is_index), cleaning.is_index))
    skipped = f"SELECT skip, count(DISTINCT row) FROM {workspace.scan(file)} WHERE skip NOT NULL GROUP BY 1"
    return file, dict(workspace.run(skipped))
