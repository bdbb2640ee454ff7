"""What was read from an extract, and where its native tables are staged. It holds no password and no note text."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel, Field

from nlp_pheno.readers.workspace import StagingResult
from nlp_pheno.tables import NativeTable


class Use(BaseModel):
    """One table that a source gave rows to."""

    table: str
    columns: dict[str, list[str]]
    """For each of our fields, the source's columns that it was taken from."""
    skipped: dict[str, int] = {}
    """Rows left out of this table, by reason."""


class SourceReading(BaseModel):
    """How one file, sheet or database table was read."""

    name: str
    layout: str
    format: str
    rows: int
    uses: list[Use]
    unused_columns: list[str] = []
    skipped: dict[str, int] = {}
    """Rows that reached no table, by reason."""
    notices: dict[str, int] = {}
    """Values that were kept, but not as they were written."""


class Extract(StagingResult):
    """What was read from an extract: its staged tables, their sizes, and all that was left out."""

    tables: dict[NativeTable, list[str]]
    """Parquet files in the staging folder. A table that the extract lacks, or that has no rows, has no key."""
    shards: list[str]
    """Parquet files with a `text` column. A name never comes to mean other content."""
    rows: dict[NativeTable, int]
    fingerprint: str
    """Changes whenever a table other than `labels` does."""
    origin: str = ""
    """The folder, file or database, with no user name or password."""
    layout: str = "native"
    sources: list[SourceReading] = Field(default=[])
    unused: dict[str, str] = Field(default={})
    """Files, sheets and database tables that were not read, each with the reason."""
    unread: list[str] = Field(default=[])
    """Which of medications and labs it has that were not asked for."""
    for_charts: dict[NativeTable, list[str]] | None = None
    """The files of the `unread` tables, once they have been read for charts. No evidence comes from them."""
    duplicates: dict[NativeTable, int] = Field(default={})
    set_aside: dict[NativeTable, dict[str, int]] = Field(default={})
    """Codes that are never taken as evidence, by reason."""
    notices: dict[NativeTable, dict[str, int]] = Field(default={})
    """What joining the sources turned up, such as older versions of notes and values in conflict."""
    systems: list[str] = Field(default=[])
    """The code systems of its diagnoses and procedures."""
    warnings: list[str] = Field(default=[])
    """Why the cohort may be wrong: much of a table was lost, or the tables share few patients."""
    kept: list[str] = Field(default=[])
    """Other files in the staging folder, which spare the next run its work."""

    @property
    def lacking_in_charts(self) -> list[str]:
        """Which of its medications and labs no chart can show yet."""
        return self.unread if self.for_charts is None else []

    def with_chart_tables(self) -> Self:
        """The extract as charts show it."""
        return self.model_copy(update={"tables": self.tables | (self.for_charts or {})})

    def paths(self, folder: Path) -> dict[NativeTable, list[Path]]:
        """The Parquet files of each native table, in the given staging folder."""
        return {table: [folder / name for name in names] for table, names in self.tables.items()}

    def files(self) -> set[str]:
        """The names of all staged files that this extract needs."""
        tables = self.with_chart_tables().tables
        return {*self.shards, *self.kept, *(name for names in tables.values() for name in names)}
