"""Writing CSV files in which no cell can run as a formula."""

import re
from pathlib import Path

import duckdb
import pyarrow as pa

from nlp_pheno.sql import literal
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.population import database_beside
from nlp_pheno.study.written import writing


def write_table(folder: PhenotypeFolder, table: pa.Table, path: Path, kind: str) -> None:
    """Write to a path that the user named. `kind` says what the file is, in words."""
    with writing(folder, path, kind) as partial, database_beside(folder.patients) as db:
        db.register("listed", table)
        write_csv(db, "FROM listed", partial)


def write_csv(db: duckdb.DuckDBPyConnection, query: str, path: Path) -> None:
    """Text that a spreadsheet would run gets a leading apostrophe. Plain numbers, such as a negative id, do not."""
    rows = db.sql(query)
    columns = [
        rf"""CASE WHEN regexp_matches("{name}", '^\x27*[=+\-@\t\r]') AND NOT regexp_full_match("{name}", '-\d+')
            THEN '''' || "{name}" ELSE "{name}" END AS "{name}" """
        if str(kind) == "VARCHAR"
        else f'"{name}"'
        for name, kind in zip(rows.columns, rows.types, strict=True)
    ]
    guarded = f"SELECT {', '.join(columns)} FROM ({query})"
    db.execute(f"COPY ({guarded}) TO {literal(path)} (FORMAT csv, HEADER, USE_TMP_FILE false)")


def unguarded(text: str) -> str:
    """Without the apostrophe that `write_csv` adds."""
    return text[1:] if re.match(r"'+[=+\-@\t\r]", text) else text
