"""The rows of the table `labels`, which are only ever added. Each function works inside an open transaction."""

import sqlite3
from dataclasses import asdict, dataclass, field, replace
from typing import Literal, get_args

from nlp_pheno.study.labelling.label_database import Purpose, now

Label = Literal["definite", "possible", "no", "undetermined"]
LABELS: tuple[Label, ...] = get_args(Label)


@dataclass(frozen=True)
class LabelEntry:
    """One row of the history: a label, a retraction or a version of a comment. Only the first has a `label`.

    `mode` says what the reviewer was shown. A label's `comment` is as it stood when the label was given.
    """

    phenotype: str
    patient_id: str
    label: Label | None
    reviewer: str
    comment: str | None = None
    purpose: Purpose | None = None
    mode: str | None = None
    weight: float | None = None
    adjudication: bool = False
    source: Literal["review", "file", "extract"] = "review"
    retracts: int | None = None
    time: str = field(default_factory=now)
    id: int | None = None
    comment_version: str | None = None
    typed_over: str | None = None
    """The versions of the comment that this one replaces, with spaces between."""

    @property
    def slot(self) -> tuple[str, str | None]:
        """The key under which a later label replaces this one: a chart has one per reviewer, and one to settle."""
        return self.patient_id, None if self.adjudication else self.reviewer


def read_history(
    db: sqlite3.Connection, phenotype: str, patient_id: str | None = None, *, comments: bool = False
) -> list[LabelEntry]:
    """The labels and retractions of a phenotype or of one patient, oldest first. With `comments`, those rows too."""
    query = """SELECT * FROM labels WHERE phenotype = ? AND patient_id = coalesce(?, patient_id)
               AND (? OR comment_version IS NULL) ORDER BY id"""
    rows = db.execute(query, [phenotype, patient_id, comments])
    return [replace(LabelEntry(**row), adjudication=bool(row["adjudication"])) for row in rows]


def append(db: sqlite3.Connection, entry: LabelEntry) -> LabelEntry:
    """Insert an entry and return it with its id. With no purpose of its own, it takes its sample's."""
    sampled = db.execute(
        "SELECT purpose FROM samples JOIN charts ON charts.sample = samples.id WHERE phenotype = ? AND patient_id = ?",
        [entry.phenotype, entry.patient_id],
    ).fetchone()
    entry = replace(entry, purpose=entry.purpose or (sampled["purpose"] if sampled else None))
    row = asdict(entry)
    insert = f"INSERT INTO labels ({', '.join(row)}) VALUES ({', '.join(f':{column}' for column in row)})"
    return replace(entry, id=db.execute(insert, row).lastrowid)


def retract(db: sqlite3.Connection, entry: LabelEntry, time: str | None = None) -> None:
    """Insert the row that withdraws a stored label."""
    append(db, replace(entry, label=None, comment=None, retracts=entry.id, time=time or now(), id=None))
