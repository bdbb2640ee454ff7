"""STUDY/labels.sqlite: labels, comments, samples, which charts trained which model, and the state of the review."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from nlp_pheno.errors import UserError
from nlp_pheno.storage import check_format
from nlp_pheno.study.folder import StudyFolder

FORMAT = 3

Purpose = Literal["training", "validation"]

_TABLES = {
    # A row with `retracts` withdraws that row, and one with `comment_version` is a comment. Neither has a label.
    "labels": """
        id INTEGER PRIMARY KEY, phenotype TEXT NOT NULL, patient_id TEXT NOT NULL, label TEXT,
        reviewer TEXT NOT NULL, time TEXT NOT NULL, comment TEXT, purpose TEXT, mode TEXT, weight REAL,
        adjudication INTEGER NOT NULL, source TEXT NOT NULL, retracts INTEGER REFERENCES labels,
        comment_version TEXT, typed_over TEXT""",
    "samples": """
        id INTEGER PRIMARY KEY, phenotype TEXT NOT NULL, purpose TEXT NOT NULL, design TEXT NOT NULL,
        seed INTEGER NOT NULL, model_id TEXT NOT NULL, time TEXT NOT NULL, bands TEXT NOT NULL""",
    "charts": """
        sample INTEGER NOT NULL REFERENCES samples, patient_id TEXT NOT NULL, position INTEGER NOT NULL,
        band TEXT NOT NULL, chance REAL NOT NULL, two_reviewers INTEGER NOT NULL, PRIMARY KEY (sample, patient_id)""",
    # Where every patient stood at the draw, which later rounds need for their weights. The largest band is left out.
    "band_members": """
        sample INTEGER NOT NULL REFERENCES samples, patient_id TEXT NOT NULL, band TEXT NOT NULL,
        PRIMARY KEY (sample, patient_id)""",
    "trained": "model_id TEXT NOT NULL, patient_id TEXT NOT NULL, PRIMARY KEY (model_id, patient_id)",
    "seen": """
        reviewer TEXT NOT NULL, patient_id TEXT NOT NULL, phenotype TEXT NOT NULL, what TEXT NOT NULL,
        time TEXT NOT NULL, PRIMARY KEY (reviewer, patient_id, phenotype, what)""",
    "reviewers": "name TEXT PRIMARY KEY, open_chart TEXT, open_until REAL",
}
_APPEND_ONLY = [table for table in _TABLES if table != "reviewers"]


def now() -> str:
    """The present time as the database stores it: ISO 8601, in UTC."""
    return datetime.now(UTC).isoformat()


def stored_format(db: sqlite3.Connection) -> int:
    """The format of an open database, or 0 if it has no tables yet."""
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def is_started(study: StudyFolder) -> bool:
    """Whether anything was ever stored."""
    return _path(study).exists()


def _path(study: StudyFolder) -> Path:
    return study.path / "labels.sqlite"


@contextmanager
def transaction(study: StudyFolder, *, write: bool = False, migrating: bool = False) -> Iterator[sqlite3.Connection]:
    """A transaction on labels.sqlite: all that the block writes is on disk when it ends, or none. Writers queue.

    Only a caller that is `migrating` is given a file of an earlier format.
    """
    path = _path(study)
    if write and not path.exists():
        path.touch(mode=0o600)
    try:
        with closing(sqlite3.connect(path if path.exists() else ":memory:", timeout=60, isolation_level=None)) as db:
            db.row_factory = sqlite3.Row
            version = stored_format(db)
            check_format(path, version, FORMAT)
            if 0 < version < FORMAT and not migrating:
                raise UserError(f"{path} is from an earlier nlp-pheno. Open the study again to bring it up to date.")
            db.execute("BEGIN IMMEDIATE" if write or not version else "BEGIN")
            if not version:
                create_tables(db)
            yield db
            db.execute("COMMIT")
    except sqlite3.DatabaseError as error:
        raise UserError(f"{path} cannot be used: {error}. Check the disk, or restore the file from a backup.") from None


def select(study: StudyFolder, query: str, *parameters: object) -> list[sqlite3.Row]:
    """The rows of one query, in a transaction of its own. It must give none from empty tables."""
    if not is_started(study):
        return []
    with transaction(study) as db:
        return db.execute(query, parameters).fetchall()


def change(study: StudyFolder, statement: str, rows: Iterable[Sequence[object]]) -> None:
    """Run a statement once for each row of parameters, all in one transaction."""
    with transaction(study, write=True) as db:
        db.executemany(statement, rows)


def create_tables(db: sqlite3.Connection) -> None:
    """Add the tables that the file lacks, and give it the present format."""
    for table, columns in _TABLES.items():
        db.execute(f"CREATE TABLE IF NOT EXISTS {table} ({columns})")
    for table in _APPEND_ONLY:
        for event in ("UPDATE", "DELETE"):
            db.execute(
                f"CREATE TRIGGER IF NOT EXISTS {table}_refuses_{event.lower()} BEFORE {event} ON {table} "
                "BEGIN SELECT RAISE(ABORT, 'rows are only ever added'); END"
            )
    db.execute(f"PRAGMA user_version = {FORMAT}")
