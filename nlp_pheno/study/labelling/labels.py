"""Adding, undoing and reading labels. None of it needs the study's lock."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, fields, replace
from datetime import UTC, datetime
from math import inf

import pyarrow as pa

from nlp_pheno.errors import UserError
from nlp_pheno.study.folder import PhenotypeFolder, StudyFolder
from nlp_pheno.study.labelling.label_database import Purpose, now, transaction
from nlp_pheno.study.labelling.label_entries import (
    LABELS,
    UNNAMED,
    Label,
    LabelEntry,
    Verdict,
    current_labels,
    settle,
    unretracted,
)
from nlp_pheno.study.population import known_patients
from nlp_pheno.study.spreadsheets import unguarded

_COLUMNS = [column.name for column in fields(LabelEntry)]


@dataclass
class ImportSummary:
    added: int = 0
    unchanged: int = 0
    retracted: int = 0
    unknown_patients: int = 0
    """Stored all the same, since a later extract may hold them."""
    other_phenotypes: int = 0


def add_label(
    folder: PhenotypeFolder,
    patient_id: str,
    label: Label,
    reviewer: str,
    *,
    comment: str | None = None,
    purpose: Purpose | None = None,
    mode: str | None = None,
    adjudication: bool = False,
    check: Callable[[LabelEntry | None], None] | None = None,
) -> LabelEntry:
    """Store one label. It is on disk when this returns. A sampled chart takes its sample's purpose.

    `check` gets the label that would be replaced, and may raise. No other label can be stored in between.
    """
    if label not in LABELS:
        raise UserError(f"A label is one of: {', '.join(LABELS)}.")
    if not reviewer.strip():
        raise UserError("A label needs the reviewer's name.")
    entry = LabelEntry(
        folder.name, patient_id, label, reviewer.strip(), comment or None, purpose, mode, None, adjudication
    )
    with transaction(folder.study, write=True) as db:
        history = read_history(db, folder.name, patient_id)
        if check:
            check(current_labels(history).get(entry.slot))
        # Changing an imported label must not turn a validation chart into a training one.
        earlier = settle(history).get(patient_id)
        return append(db, replace(entry, purpose=purpose or (earlier.entries[-1].purpose if earlier else None)))


def undo_label(folder: PhenotypeFolder, reviewer: str, entry_id: int | None = None) -> LabelEntry | None:
    """Retract this label of the reviewer's, or their last, and return it. Any label that it replaced counts again."""
    with transaction(folder.study, write=True) as db:
        for entry in reversed(unretracted(read_history(db, folder.name))):
            is_own = (entry.reviewer, entry.source) == (reviewer.strip(), "review")
            if is_own and entry_id in (None, entry.id):
                retract(db, entry)
                return entry
    return None


def label_history(folder: PhenotypeFolder) -> list[LabelEntry]:
    with transaction(folder.study) as db:
        return read_history(db, folder.name)


def verdicts(folder: PhenotypeFolder) -> dict[str, Verdict]:
    """The current label of each labelled patient, by id."""
    return settle(label_history(folder))


def check_labels(labels: pa.Table, phenotypes: list[str], where: str = "The labels table") -> None:
    """Refuse labels whose phenotype or meaning is in doubt."""
    entries_by_phenotype(labels, phenotypes, where)


def entries_by_phenotype(labels: pa.Table, phenotypes: list[str], where: str) -> dict[str, list[LabelEntry]]:
    """Those of an export keep its order, and its ids, which its retractions refer to."""
    found: dict[tuple[int, str, str, str, bool], LabelEntry] = {}
    rows = labels.to_pylist()
    unnamed = sum(row["phenotype"] is None for row in rows)
    candidates = sorted({*phenotypes, *(row["phenotype"].lower() for row in rows if row["phenotype"])})
    if unnamed and len(candidates) != 1:
        raise UserError(
            f"{where} has {unnamed:,} labels with no phenotype, which could be for {' or '.join(candidates)}. "
            "Add a `phenotype` column, and fill it in on every row."
        )
    for row in rows:
        phenotype, patient = (row["phenotype"] or candidates[0]).lower(), row["patient_id"]
        if row["weight"] is not None and not 0 < row["weight"] < inf:
            raise UserError(f"{where} gives patient {patient} the weight {row['weight']}. A weight must be above 0.")
        own = {"phenotype": phenotype, "reviewer": unguarded(row["reviewer"] or UNNAMED), "time": _time(row["time"])}
        # A label that followed another study's extract has nothing to follow here.
        own["source"] = "review" if row["source"] == "review" else "file"
        own["adjudication"] = bool(row["adjudication"])
        entry = LabelEntry(**row | own | {"comment": row["comment"] and unguarded(row["comment"])})
        earlier = found.setdefault((entry.id or 0, phenotype, patient, entry.reviewer, entry.adjudication), entry)
        if (earlier.label, earlier.weight) != (entry.label, entry.weight):
            raise UserError(
                f"{where} has rows for patient {patient} that disagree. "
                "Keep one of them, or give each its own name in a `reviewer` column."
            )
    return {name: [found[key] for key in sorted(found) if key[1] == name] for name in candidates}


def _time(written: str | None) -> str:
    """As the study stores it. A spreadsheet may have rewritten it past reading, and then it is now."""
    try:
        return datetime.fromisoformat(written or "").astimezone(UTC).isoformat()
    except ValueError:
        return now()


def import_extract_labels(study: StudyFolder, labels: pa.Table, phenotypes: list[str]) -> ImportSummary:
    """Make the labels that came from the extract match its labels table. Labels from anywhere else are untouched."""
    grouped = entries_by_phenotype(labels, phenotypes, "The labels table")
    summary = ImportSummary(other_phenotypes=sum(len(grouped[name]) for name in grouped if name not in phenotypes))
    with transaction(study, write=labels.num_rows > 0) as db:
        for phenotype in phenotypes:
            wanted = {
                _content(entry): entry for found in settle(grouped[phenotype]).values() for entry in found.entries
            }
            for entry in unretracted(read_history(db, phenotype)):
                if entry.source != "extract":
                    continue
                if wanted.pop(_content(entry), None):
                    summary.unchanged += 1
                else:
                    retract(db, entry)
                    summary.retracted += 1
            for entry in wanted.values():
                append(db, replace(entry, source="extract", id=None))
            summary.added += len(wanted)
            summary.unknown_patients += count_unknown(PhenotypeFolder(study, phenotype), grouped[phenotype])
    return summary


def count_unknown(folder: PhenotypeFolder, entries: Iterable[LabelEntry]) -> int:
    labelled = Counter(entry.patient_id for entry in entries)
    if not labelled or not folder.patients.exists():
        return 0
    return sum(labelled[patient] for patient in labelled.keys() - known_patients(folder, list(labelled)))


def read_history(db: sqlite3.Connection, phenotype: str, patient_id: str | None = None) -> list[LabelEntry]:
    query = "SELECT * FROM labels WHERE phenotype = ? AND patient_id = coalesce(?, patient_id) ORDER BY id"
    rows = db.execute(query, [phenotype, patient_id])
    return [replace(LabelEntry(**row), adjudication=bool(row["adjudication"])) for row in rows]


def append(db: sqlite3.Connection, entry: LabelEntry) -> LabelEntry:
    sampled = db.execute(
        "SELECT purpose FROM samples JOIN charts ON charts.sample = samples.id WHERE phenotype = ? AND patient_id = ?",
        [entry.phenotype, entry.patient_id],
    ).fetchone()
    entry = replace(entry, purpose=entry.purpose or (sampled["purpose"] if sampled else None))
    values = ", ".join(f":{column}" for column in _COLUMNS)
    return replace(
        entry, id=db.execute(f"INSERT INTO labels ({', '.join(_COLUMNS)}) VALUES ({values})", asdict(entry)).lastrowid
    )


def retract(db: sqlite3.Connection, entry: LabelEntry, time: str | None = None) -> None:
    append(db, replace(entry, label=None, comment=None, retracts=entry.id, time=time or now(), id=None))


def _content(entry: LabelEntry) -> tuple[object, ...]:
    return entry.patient_id, entry.reviewer, entry.label, entry.weight, entry.comment, entry.adjudication
