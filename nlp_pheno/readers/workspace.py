"""The staging folder: its files, its record of finished steps, and a DuckDB that works inside it."""

import shutil
import uuid
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

import duckdb
import pyarrow as pa
from pydantic import BaseModel

from nlp_pheno import sql
from nlp_pheno.errors import RunError, fault_report
from nlp_pheno.files import PARTIAL_SUFFIX, file_hash, replacing, write_text

# Working files are written once and read a few times, so speed counts for more than size.
_QUICK_PARQUET = "FORMAT parquet, COMPRESSION lz4, DICTIONARY_SIZE_LIMIT 0, USE_TMP_FILE false"
UNINDEXED = {"use_dictionary": False, "write_statistics": False}


class StagingResult(BaseModel):
    """The stored result of a staging step, which is valid for as long as its files exist."""

    @abstractmethod
    def files(self) -> set[str]:
        """The staged files without which this result is void."""


S = TypeVar("S", bound=StagingResult)
Divide = Callable[[Sequence[tuple[Callable[[], Any], Sequence[Path]]]], Iterable[Any]]
"""Gives other processes tasks, each with the paths that it needs. Yields each result, or None if it was not done."""


def undivided(tasks: Sequence[object]) -> list[None]:
    """A `Divide` that leaves every task to the caller."""
    return [None] * len(tasks)


def text_table(columns: Sequence[str], rows: Iterable[Sequence[str | None]]) -> pa.Table:
    """A small table whose columns are all text."""
    records = [dict(zip(columns, row, strict=True)) for row in rows]
    return pa.Table.from_pylist(records, pa.schema(dict.fromkeys(columns, pa.string())))


@contextmanager
def hiding_cells(name: str | Path) -> Iterator[None]:
    """Replace a library's error, whose message may quote a cell, by its type and place."""
    try:
        with sql.explaining_limits():
            yield
    except (duckdb.Error, pa.ArrowException, ValueError, LookupError) as error:
        raise RunError(f"Reading {name} stopped: {fault_report(error)}") from None


class Workspace:
    """A staging folder, with its finished steps, its scratch files and a DuckDB connection."""

    def __init__(
        self, folder: Path, on_shard: Callable[[str], None] = lambda _: None, divide: Divide = undivided
    ) -> None:
        self.on_shard, self.divide = on_shard, divide
        self.folder = folder = folder.absolute()
        self.used: set[str] = set()
        self._macros: set[str] = set()
        self._scratch = folder / f".{uuid.uuid4().hex}{PARTIAL_SUFFIX}"
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    @cached_property
    def db(self) -> duckdb.DuckDBPyConnection:
        """A DuckDB connection that spills into this workspace, opened on first use."""
        self._scratch.mkdir(exist_ok=True)
        return sql.open_database(self._scratch / "spill")

    def close(self) -> None:
        """Close the database and delete the scratch files."""
        if "db" in self.__dict__:
            self.db.close()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def once(self, key: str, kind: type[S], make: Callable[[], S]) -> S:
        """The outcome of a step, from an earlier run if that run finished it."""
        record = self.folder / f"step-{key}.json"
        if not (step := self.finished(key, kind)):
            step = make()
            write_text(record, step.model_dump_json())
        self.used |= {record.name, *step.files()}
        return step

    def finished(self, key: str, kind: type[S]) -> S | None:
        """The stored result of a step, or None if it or one of its files is missing."""
        try:
            step = kind.model_validate_json((self.folder / f"step-{key}.json").read_bytes())
        except (FileNotFoundError, ValueError):
            return None
        return step if all((self.folder / name).is_file() for name in step.files()) else None

    def scratch(self) -> Path:
        """A new path for a temporary file, which `close` deletes."""
        self._scratch.mkdir(exist_ok=True)
        return self._scratch / uuid.uuid4().hex

    def keep(self, path: Path, name: str) -> str:
        """Move a finished scratch file into the folder. Names come from content, so one that is there is the same."""
        if (self.folder / name).exists():
            path.unlink()
        else:
            with replacing(self.folder / name) as moved:
                path.replace(moved)
        return name

    def copy(self, query: str, group_rows: int = 122_880, low_memory: bool = False, **values: object) -> Path:
        """Write a query's rows to a scratch file."""
        path = self.scratch()
        statement = f"COPY ({query}) TO $path ({_QUICK_PARQUET}, ROW_GROUP_SIZE {group_rows})"
        write = partial(self.run, statement, path=str(path), **values)
        if low_memory:
            sql.with_low_memory(self.db, write)
        else:
            write()
        return path

    def keep_by_content(self, path: Path, prefix: str = "part") -> str:
        """Move a scratch file into the folder under a hash of its content, and return that name."""
        return self.keep(path, f"{prefix}-{file_hash(path)[:24]}.parquet")

    def scan(self, *files: str | Path) -> str:
        """SQL that reads staged files."""
        return sql.parquet([self.folder / file for file in files]).removesuffix(")") + ", union_by_name = true)"

    def run(self, query: str, **values: object) -> list[Any]:
        """Execute SQL with `values` bound to its `$names`, and return all its rows."""
        return self.db.execute(query, values).fetchall()

    def define(self, macros: str) -> None:
        """Execute SQL that defines macros, unless that was done."""
        if macros not in self._macros:
            self.run(macros)
            self._macros.add(macros)

    def one(self, query: str, **values: object) -> Any:
        """The first row of a query, or None if it has no rows."""
        return next(iter(self.run(query, **values)), None)

    def lookup(self, columns: Sequence[str], rows: Iterable[Sequence[str | None]]) -> str:
        """Create a small table of text for SQL to join with, and return its name."""
        name = f"lookup_{uuid.uuid4().hex}"
        self.db.from_arrow(text_table(columns, rows)).create(name)
        return name
