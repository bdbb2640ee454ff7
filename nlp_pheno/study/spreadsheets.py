"""Writing CSV files in which no cell can run as a formula."""

from pathlib import Path

import duckdb
import pyarrow as pa

from nlp_pheno.errors import UserError
from nlp_pheno.files import replacing


def write_table(table: pa.Table, path: Path) -> None:
    with duckdb.connect() as db:
        write_csv(db.from_arrow(table), path)


def write_csv(rows: duckdb.DuckDBPyRelation, path: Path) -> None:
    """Text that a spreadsheet would run gets a leading apostrophe. Plain numbers, such as a negative id, do not."""
    if path.is_dir() or not path.parent.is_dir():
        raise UserError(f"{path} cannot be written. Name a file in a folder that exists.")
    columns = [
        rf"""CASE WHEN regexp_matches("{name}", '^[=+\-@\t\r]') AND NOT regexp_full_match("{name}", '-\d+')
            THEN '''' || "{name}" ELSE "{name}" END AS "{name}" """
        if str(kind) == "VARCHAR"
        else f'"{name}"'
        for name, kind in zip(rows.columns, rows.types, strict=True)
    ]
    with replacing(path) as partial:
        rows.project(", ".join(columns)).write_csv(str(partial), header=True, use_tmp_file=False)
        partial.chmod(0o600)
