"""What a review keeps besides labels: who has seen what, and who has which chart open."""

import time
from collections.abc import Collection, Iterable
from typing import Literal

from nlp_pheno.study.folder import PhenotypeFolder, StudyFolder
from nlp_pheno.study.labelling.label_database import change, now, select, transaction

Seen = Literal["score", "readings", "labels"]
"""The patient's score, the software's readings of the chart, or the other reviewers' labels."""

_OPEN_SECONDS = 15 * 60


def record_seen(folder: PhenotypeFolder, reviewer: str, what: Seen, patients: Collection[str]) -> None:
    """Record that the reviewer has seen this of these patients. Call it before the page goes out."""
    if patients:
        first_time = now()
        rows = ((reviewer, patient, folder.name, what, first_time) for patient in patients)
        change(folder.study, "INSERT OR IGNORE INTO seen VALUES (?, ?, ?, ?, ?)", rows)


def has_seen(study: StudyFolder, phenotypes: Collection[str], reviewer: str, patient_id: str) -> set[Seen]:
    """What the reviewer has seen of this patient under any of these phenotypes."""
    rows = select(study, "SELECT * FROM seen WHERE reviewer = ? AND patient_id = ?", reviewer, patient_id)
    return {row["what"] for row in rows if row["phenotype"] in phenotypes}


def reviewer_names(study: StudyFolder) -> list[str]:
    """Everyone who has opened the review or given a label, sorted."""
    return [
        name for (name,) in select(study, "SELECT name FROM reviewers UNION SELECT reviewer FROM labels ORDER BY 1")
    ]


def add_reviewer(study: StudyFolder, name: str) -> None:
    """Record a reviewer's name, unless it is known."""
    change(study, "INSERT OR IGNORE INTO reviewers (name) VALUES (?)", [(name,)])


def take_chart(study: StudyFolder, reviewer: str, keys: Iterable[str]) -> str | None:
    """Note the first of these charts as open for this reviewer. Those that others have open come last."""
    with transaction(study, write=True) as db:
        query = "SELECT open_chart FROM reviewers WHERE name != ? AND open_until > ?"
        taken = {key for (key,) in db.execute(query, [reviewer, time.time()])}
        key = min(keys, key=lambda key: key in taken, default=None)
        db.execute("INSERT OR REPLACE INTO reviewers VALUES (?, ?, ?)", [reviewer, key, time.time() + _OPEN_SECONDS])
        return key
