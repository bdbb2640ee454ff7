"""Importing labels, from a file or from the extract."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from math import inf
from pathlib import Path

import pyarrow as pa

from nlp_pheno.errors import UserError, shown_id
from nlp_pheno.readers.single_files import read_labels
from nlp_pheno.study.folder import PhenotypeFolder, StudyFolder
from nlp_pheno.study.labelling.comments import Comments
from nlp_pheno.study.labelling.history import LabelEntry, append, read_history, retract
from nlp_pheno.study.labelling.label_database import Purpose, now, transaction
from nlp_pheno.study.labelling.labels import UNNAMED, settle, unretracted
from nlp_pheno.study.population import known_patients
from nlp_pheno.study.written import match_ids, unguarded


@dataclass
class ImportSummary:
    """What an import did. Labels of unknown patients are stored too, since a later extract may hold them."""

    added: int = 0
    unchanged: int = 0
    retracted: int = 0
    unknown_patients: int = 0
    other_phenotypes: int = 0


def read_label_file(folder: PhenotypeFolder, path: Path) -> tuple[list[LabelEntry], int]:
    """The file's labels for this phenotype, and how many it has for others."""
    with folder.study.scratch() as scratch:
        grouped = _by_phenotype(read_labels(path, scratch=scratch), [folder.name], str(path))
    entries = grouped.pop(folder.name)
    if not entries:
        others = f" Its labels are for: {', '.join(grouped)}." if grouped else ""
        raise UserError(f"{path} has no label for {folder.name}.{others}")
    ids, known = match_ids(folder, [entry.patient_id for entry in entries])
    entries = [replace(entry, patient_id=patient) for entry, patient in zip(entries, ids, strict=True)]
    if not known:
        raise UserError(
            f"None of the patient ids in {path}, such as {entries[0].patient_id}, is in the study. "
            "Ids must match exactly: check that a spreadsheet has not dropped their leading zeros."
        )
    return entries, sum(map(len, grouped.values()))


def import_labels(
    folder: PhenotypeFolder,
    path: Path,
    purpose: Purpose | None = None,
    reviewer: str | None = None,
    adjudication: bool = False,
) -> ImportSummary:
    """Add a file's labels. `reviewer` names the rows that name nobody. An `adjudication` outranks other labels."""
    entries, others = read_label_file(folder, path)
    entries = [
        replace(
            entry,
            purpose=purpose or entry.purpose,
            adjudication=adjudication or entry.adjudication,
            reviewer=reviewer if reviewer and entry.reviewer == UNNAMED else entry.reviewer,
        )
        for entry in entries
    ]
    added = store_entries(folder, entries, is_repurposed=bool(purpose))
    return ImportSummary(
        added, len(entries) - added, unknown_patients=_count_unknown(folder, entries), other_phenotypes=others
    )


def store_entries(folder: PhenotypeFolder, entries: list[LabelEntry], is_repurposed: bool = False) -> int:
    """Append the labels that say something new, and count them. `is_repurposed`: the user set their purpose.

    A row of an export that the study has ever held is not new, though it was replaced or retracted since.
    """
    with transaction(folder.study, write=bool(entries)) as db:
        history = read_history(db, folder.name, comments=True)
        stored, retracted, added = settle(history), {entry.retracts for entry in history}, 0
        comments = Comments(history)
        held: dict[object, list[LabelEntry]] = defaultdict(list)
        for entry in history:
            held[_identity(entry)].append(entry)
        here: dict[int | None, LabelEntry] = {}
        for entry in entries:
            current = stored[entry.patient_id].entries if entry.patient_id in stored else []
            if entry.comment_version:
                if entry.comment_version not in comments.stored_versions(*_author(entry)):
                    append(db, replace(entry, label=None, id=None))
                    added += 1
                continue
            if not entry.label:
                if entry.retracts and (target := here.get(entry.retracts)) and target.id not in retracted:
                    retract(db, target, entry.time)
                    added += 1
                continue
            alike = held[_identity(entry)] if entry.id is not None else []
            twins = [old for old in alike if comments.was_beside(old, entry.comment or "")]
            if twins and not (is_repurposed and any(old in twins and old.purpose != entry.purpose for old in current)):
                here[entry.id] = twins[0]
                alike.remove(twins[0])
            elif entry.id is not None or not any(_repeats(entry, old, comments) for old in current):
                # Correcting a label must not turn a validation chart into a training one.
                purpose = entry.purpose or (current[-1].purpose if current else None)
                # Nor may a new purpose bring back a comment that has been typed over since the export.
                comment = comments.typed(*_author(entry)).text or None if twins else entry.comment
                here[entry.id] = append(db, replace(entry, purpose=purpose, comment=comment, id=None))
                added += 1
    return added


def _author(entry: LabelEntry) -> tuple[str, str, bool]:
    return entry.patient_id, entry.reviewer, entry.adjudication


def _identity(entry: LabelEntry) -> object:
    return *_author(entry), entry.label, entry.time, entry.weight


def _repeats(new: LabelEntry, old: LabelEntry, comments: Comments) -> bool:
    # A label from the extract goes when the extract drops it, so it cannot stand in for an imported one.
    same = (new.reviewer, new.label, new.weight) == (old.reviewer, old.label, old.weight) and old.source != "extract"
    adds_nothing = new.purpose in (None, old.purpose) and new.comment in (None, old.comment, comments.beside(old))
    return same and adds_nothing and old.adjudication >= new.adjudication


def check_labels(labels: pa.Table, phenotypes: list[str]) -> None:
    """Refuse an extract's labels if their phenotype or meaning is in doubt."""
    _by_phenotype(labels, phenotypes)


def _by_phenotype(
    labels: pa.Table, phenotypes: list[str], where: str = "The labels table"
) -> dict[str, list[LabelEntry]]:
    """Checked labels by phenotype. Those of an export keep its order and ids, which its retractions refer to."""
    found: dict[tuple[int, str, str, str, bool], LabelEntry] = {}
    rows = labels.to_pylist()
    unnamed = sum(row["phenotype"] is None for row in rows)
    candidates = sorted({*phenotypes, *(row["phenotype"].lower() for row in rows if row["phenotype"])})
    if unnamed and len(candidates) != 1:
        # A name that only the table has could be note text.
        names = [name if name in phenotypes else shown_id(name) for name in candidates]
        raise UserError(
            f"{where} has {unnamed:,} labels with no phenotype, which could be for {' or '.join(names)}. "
            "Add a `phenotype` column, and fill it in on every row."
        )
    for row in rows:
        phenotype, patient = (row["phenotype"] or candidates[0]).lower(), row["patient_id"]
        if row["weight"] is not None and not 0 < row["weight"] < inf:
            raise UserError(
                f"{where} gives patient {shown_id(patient)} the weight {row['weight']}. A weight must be above 0."
            )
        own = {"phenotype": phenotype, "reviewer": unguarded(row["reviewer"] or UNNAMED), "time": _time(row["time"])}
        # A label that followed another study's extract has nothing to follow here.
        own["source"] = "review" if row["source"] == "review" else "file"
        own["adjudication"] = bool(row["adjudication"])
        entry = LabelEntry(**row | own | {"comment": row["comment"] and unguarded(row["comment"])})
        earlier = found.setdefault((entry.id or 0, phenotype, patient, entry.reviewer, entry.adjudication), entry)
        if (earlier.label, earlier.weight) != (entry.label, entry.weight):
            raise UserError(
                f"{where} has rows for patient {shown_id(patient)} that disagree. "
                "Keep one of them, or give each its own name in a `reviewer` column."
            )
    return {name: [found[key] for key in sorted(found) if key[1] == name] for name in candidates}


def _time(written: str | None) -> str:
    """A file's time in UTC, or the present time if a spreadsheet has made it unreadable."""
    try:
        return datetime.fromisoformat(written or "").astimezone(UTC).isoformat()
    except ValueError:
        return now()


def import_extract_labels(study: StudyFolder, labels: pa.Table, phenotypes: list[str]) -> ImportSummary:
    """Make the labels that came from the extract match its labels table. Labels from anywhere else are untouched."""
    grouped = _by_phenotype(labels, phenotypes)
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
            summary.unknown_patients += _count_unknown(PhenotypeFolder(study, phenotype), grouped[phenotype])
    return summary


def _count_unknown(folder: PhenotypeFolder, entries: Iterable[LabelEntry]) -> int:
    labelled = Counter(entry.patient_id for entry in entries)
    if not labelled or not folder.patients.exists():
        return 0
    return sum(labelled[patient] for patient in labelled.keys() - known_patients(folder, list(labelled)))


def _content(entry: LabelEntry) -> tuple[object, ...]:
    return entry.patient_id, entry.reviewer, entry.label, entry.weight, entry.comment, entry.adjudication
