"""Opening DuckDB within bounds, and putting values into its SQL as text."""

import glob
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date
from pathlib import Path
from typing import Any, TypeVar

import duckdb
import pyarrow as pa

from nlp_pheno.errors import RunError
from nlp_pheno.files import replacing
from nlp_pheno.machine import usable_cores

MEMORY_LIMIT = "1GB"
_LOW_MEMORY_LIMIT = "80MB"
# Small row groups let one patient be read from a sorted table at once.
ROW_GROUP_ROWS = 30_000
_TYPES = {"string": "VARCHAR", "int64": "BIGINT", "double": "DOUBLE", "bool": "BOOLEAN", "date32[day]": "DATE"}
_TYPES |= {"list<item: string>": "VARCHAR[]", "list<item: date32[day]>": "DATE[]", "time64[us]": "TIME"}

T = TypeVar("T")
_shared: ContextVar[duckdb.DuckDBPyConnection | None] = ContextVar("database", default=None)


def threads() -> int:
    """Not many, since each needs its own share of the memory limit."""
    return min(usable_cores(), 4)


def open_database(work: Path) -> duckdb.DuckDBPyConnection:
    """An empty database that spills beside `work`, inside the private study, and never reaches for the network."""
    if shared := _shared.get():
        return shared.cursor()
    config = {
        "memory_limit": MEMORY_LIMIT,
        "threads": threads(),
        "temp_directory": f"{work}-{uuid.uuid4().hex}",
        "autoinstall_known_extensions": False,
    }
    db = duckdb.connect(config=config)  # type: ignore[arg-type]
    db.execute("SET enable_progress_bar = false")
    return db


@contextmanager
def one_database(work: Path) -> Iterator[None]:
    """Within this, `open_database` connects to one database, as starting one takes longer than most small queries.

    Each connection has its own temporary tables, and must make no others.
    """
    with open_database(work) as db:
        token = _shared.set(db)
        try:
            yield
        finally:
            _shared.reset(token)


def with_low_memory(db: duckdb.DuckDBPyConnection, step: Callable[[], T]) -> T:
    """Take a step that sorts or groups all notes in little memory, so that it spills and does not grow with them.

    DuckDB cannot promise to manage in so little. If it does not, the step is taken again with the usual limit.
    """
    try:
        db.execute(f"SET threads = 1; SET memory_limit = '{_LOW_MEMORY_LIMIT}'")
        return step()
    except duckdb.OutOfMemoryException:
        pass
    except OSError as error:
        # Arrow wraps the same failure when rows are streamed through it.
        if "Out of Memory Error" not in str(error):
            raise
    finally:
        db.execute(f"SET memory_limit = '{MEMORY_LIMIT}'; SET threads = {threads()}")
    return step()


@contextmanager
def explaining_limits() -> Iterator[None]:
    """A full disk or too little memory, said without DuckDB's own message, which is long and could quote a row."""
    try:
        yield
    except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
        cause = "There was not enough memory"
        if isinstance(error, duckdb.IOException):
            cause = "The disk is full" if "No space left" in str(error) else "A file could not be read or written"
        raise RunError(f"{cause}. Fix this and rerun; finished work is kept.") from None


def literal(value: str | Path | date | float) -> str:
    """A value inside a piece of SQL. Views and composed conditions cannot bind parameters, as whole statements do."""
    return str(duckdb.ConstantExpression(str(value) if isinstance(value, Path) else value))


def one_of(column: str, values: Iterable[str]) -> str:
    listed = ", ".join(map(literal, values))
    return f"{column} IN ({listed})" if listed else "false"


def holds_any(column: str, words: Iterable[str]) -> str:
    tests = " OR ".join(f"contains(lower({column}), {literal(word.lower())})" for word in words)
    return f"({tests or 'false'})"


def first_that_holds(choices: Iterable[tuple[str, str]]) -> str:
    """SQL for the value of the first pair whose condition holds, or else null."""
    cases = "".join(f"WHEN {condition} THEN {value} " for condition, value in choices)
    return f"CASE {cases}END" if cases else "NULL::VARCHAR"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def parquet(paths: Path | Iterable[Path]) -> str:
    """A FROM clause for these very files: DuckDB would read * ? [ in a path as a pattern, and a=b as a column."""
    plain = (glob.escape(str(path)) for path in ([paths] if isinstance(paths, Path) else paths))
    return f"read_parquet([{', '.join(map(literal, plain))}], hive_partitioning = false)"


def columns_of(schema: pa.Schema) -> str:
    return ", ".join(f"{identifier(f.name)}::{_TYPES[str(f.type)]} AS {identifier(f.name)}" for f in schema)


def select_nothing(schema: pa.Schema) -> str:
    return f"SELECT {', '.join(f'NULL::{_TYPES[str(f.type)]} AS {identifier(f.name)}' for f in schema)} WHERE false"


def write_parquet(db: duckdb.DuckDBPyConnection, query: str, path: Path) -> None:
    with replacing(path) as partial:
        write_scratch(db, query, partial)


def write_scratch(db: duckdb.DuckDBPyConnection, query: str, path: Path) -> None:
    """Parquet that no one else reads yet."""
    options = f"FORMAT parquet, ROW_GROUP_SIZE {ROW_GROUP_ROWS}, USE_TMP_FILE false"
    db.execute(f"COPY ({query}) TO {literal(path)} ({options})")


def fetch(db: duckdb.DuckDBPyConnection, query: str, *parameters: object) -> list[dict[str, Any]]:
    """A query's rows as dictionaries."""
    result = db.sql(query, params=parameters or None)
    return [dict(zip(result.columns, row, strict=True)) for row in result.fetchall()]
