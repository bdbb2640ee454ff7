"""What was read from an extract, and where its native tables are staged."""

from pathlib import Path

from pydantic import BaseModel

from nlp_pheno.tables import NativeTable


class Extract(BaseModel):
    tables: dict[NativeTable, list[str]]
    """Parquet files in the staging folder. A table that the extract lacks, or that has no rows, has no key."""
    shards: list[str]
    """Parquet files with a `text` column. A name never comes to mean other content."""
    rows: dict[NativeTable, int]
    fingerprint: str
    """Changes whenever a table other than `labels` does."""

    def paths(self, folder: Path) -> dict[NativeTable, list[Path]]:
        return {table: [folder / name for name in names] for table, names in self.tables.items()}
