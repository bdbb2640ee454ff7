"""What a review keeps besides labels: who has seen what, unsaved comments, and who has which chart open."""

import time
from collections.abc import Collection, Iterable
from typing import Literal

from nlp_pheno.study.folder import PhenotypeFolder, StudyFolder
from nlp_pheno.study.labelling.label_database import now, transaction

Seen = Literal["score", "readings", "labels"]
"""The patient's score, the software's readings of the chart, or the other reviewers' labels."""

_OPEN_SECONDS = 15 * 60


def record_seen(folder: PhenotypeFolder, reviewer: str, what: Seen, patients: Collection[str]) -> None:
    """Call it before the page goes out."""
    if patients:
        with transaction(folder.study, write=True) as db:
            first_time = now()
            rows = ((reviewer, patient, folder.name, what, first_time) for patient in patients)
            db.executemany("INSERT OR IGNORE INTO seen VALUES (?, ?, ?, ?, ?)", rows)


def has_seen(study: StudyFolder, phenotypes: Collection[str], reviewer: str, patient_id: str) -> set[Seen]:
    with transaction(study) as db:
        rows = db.execute("SELECT * FROM seen WHERE reviewer = ? AND patient_id = ?", [reviewer, patient_id])
        return {row["what"] for row in rows if row["phenotype"] in phenotypes}


def save_draft(folder: PhenotypeFolder, reviewer: str, patient_id: str, adjudication: bool, comment: str) -> None:
    with transaction(folder.study, write=True) as db:
        values = folder.name, reviewer, patient_id, adjudication, comment
        db.execute("INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, ?, ?)", values)


def drop_draft(folder: PhenotypeFolder, reviewer: str, patient_id: str, adjudication: bool) -> None:
    with transaction(folder.study, write=True) as db:
        db.execute(
            "DELETE FROM drafts WHERE (phenotype, reviewer, patient_id, adjudication) = (?, ?, ?, ?)",
            [folder.name, reviewer, patient_id, adjudication],
        )


def drafts(folder: PhenotypeFolder, reviewer: str, adjudication: bool) -> dict[str, str]:
    """For each patient, the comment that this reviewer has typed and not yet saved with a label."""
    with transaction(folder.study) as db:
        rows = db.execute(
            "SELECT patient_id, comment FROM drafts WHERE (phenotype, reviewer, adjudication) = (?, ?, ?)",
            [folder.name, reviewer, adjudication],
        )
        return {row["patient_id"]: row["comment"] for row in rows}


def reviewer_names(study: StudyFolder) -> list[str]:
    with transaction(study) as db:
        rows = db.execute("SELECT name FROM reviewers UNION SELECT reviewer FROM labels ORDER BY 1")
        return [name for (name,) in rows]


def add_reviewer(study: StudyFolder, name: str) -> None:
    with transaction(study, write=True) as db:
        db.execute("INSERT OR IGNORE INTO reviewers (name) VALUES (?)", [name])


def take_chart(study: StudyFolder, reviewer: str, keys: Iterable[str]) -> str | None:
    """Note the first of these charts as open for this reviewer. Those that others have open come last."""
    with transaction(study, write=True) as db:
        query = "SELECT open_chart FROM reviewers WHERE name != ? AND open_until > ?"
        taken = {key for (key,) in db.execute(query, [reviewer, time.time()])}
        key = min(keys, key=lambda key: key in taken, default=None)
        db.execute("INSERT OR REPLACE INTO reviewers VALUES (?, ?, ?)", [reviewer, key, time.time() + _OPEN_SECONDS])
        return key
