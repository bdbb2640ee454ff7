"""Writing CSV files in which no cell can run as a formula."""

from pathlib import Path

import duckdb
import pyarrow as pa

from nlp_pheno.errors import UserError
from nlp_pheno.files import replacing
from nlp_pheno.sql import literal
from nlp_pheno.study.population import database_beside


def write_table(table: pa.Table, path: Path) -> None:
    """Write to a path that the user named. Only an earlier table of the same kind is overwritten."""
    if path.is_file():
        header = ",".join(table.column_names[:5]).encode()
        with path.open("rb") as file:
            if file.read(len(header)) not in (header, b""):
                raise UserError(f"{path} exists and holds something else. Name another file, or delete it first.")
    with database_beside(path) as db:
        db.register("listed", table)
        write_csv(db, "FROM listed", path)


def write_csv(db: duckdb.DuckDBPyConnection, query: str, path: Path) -> None:
    """Text that a spreadsheet would run gets a leading apostrophe. Plain numbers, such as a negative id, do not."""
    if path.is_dir() or not path.parent.is_dir():
        raise UserError(f"{path} cannot be written. Name a file in a folder that exists.")
    rows = db.sql(query)
    columns = [
        rf"""CASE WHEN regexp_matches("{name}", '^[=+\-@\t\r]') AND NOT regexp_full_match("{name}", '-\d+')
            THEN '''' || "{name}" ELSE "{name}" END AS "{name}" """
        if str(kind) == "VARCHAR"
        else f'"{name}"'
        for name, kind in zip(rows.columns, rows.types, strict=True)
    ]
    with replacing(path) as partial:
        partial.touch(mode=0o600)
        guarded = f"SELECT {', '.join(columns)} FROM ({query})"
        db.execute(f"COPY ({guarded}) TO {literal(partial)} (FORMAT csv, HEADER, USE_TMP_FILE false)")
