"""Labels into and out of files."""

from dataclasses import asdict, replace
from pathlib import Path

import pyarrow as pa

from nlp_pheno.errors import UserError
from nlp_pheno.readers.labels import read_labels
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.label_database import Purpose, transaction
from nlp_pheno.study.labelling.label_entries import UNNAMED, LabelEntry, settle
from nlp_pheno.study.labelling.labels import (
    ImportSummary,
    append,
    count_unknown,
    entries_by_phenotype,
    label_history,
    read_history,
)
from nlp_pheno.study.population import known_patients
from nlp_pheno.study.spreadsheets import write_table

_TEXT = ["patient_id", "label", "phenotype", "reviewer", "time", "purpose", "mode", "comment", "source"]
_CURRENT = pa.schema({**dict.fromkeys(_TEXT, pa.string()), "weight": pa.float64(), "adjudication": pa.bool_()})
_HISTORY = pa.schema([*_CURRENT, *pa.schema({"id": pa.int64(), "retracts": pa.int64()})])


def read_label_file(folder: PhenotypeFolder, path: Path) -> tuple[list[LabelEntry], int]:
    """The file's labels for this phenotype, and how many it has for others."""
    grouped = entries_by_phenotype(read_labels(path), [folder.name], str(path))
    entries = grouped.pop(folder.name)
    if not entries:
        others = f" Its labels are for: {', '.join(grouped)}." if grouped else ""
        raise UserError(f"{path} has no label for {folder.name}.{others}")
    known = known_patients(
        folder, [text for entry in entries for text in (entry.patient_id, _unguarded(entry.patient_id))]
    )
    entries = [
        replace(
            entry,
            patient_id=entry.patient_id if entry.patient_id in known else _unguarded(entry.patient_id),
            reviewer=_unguarded(entry.reviewer),
        )
        for entry in entries
    ]
    if not known:
        raise UserError(
            f"None of the patient ids in {path}, such as {entries[0].patient_id}, is in the study. "
            "Ids must match exactly: check that a spreadsheet has not dropped their leading zeros."
        )
    return entries, sum(map(len, grouped.values()))


def _unguarded(text: str) -> str:
    """Without the apostrophe that our own CSV files put before what looks like a formula."""
    return text[1:] if text.startswith(("'=", "'+", "'-", "'@")) else text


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
            purpose=purpose,
            adjudication=adjudication,
            reviewer=reviewer if reviewer and entry.reviewer == UNNAMED else entry.reviewer,
        )
        for entry in entries
    ]
    added = store_entries(folder, entries)
    return ImportSummary(
        added, len(entries) - added, unknown_patients=count_unknown(folder, entries), other_phenotypes=others
    )


def store_entries(folder: PhenotypeFolder, entries: list[LabelEntry]) -> int:
    """Append those that say something new, and count them."""
    with transaction(folder.study, write=bool(entries)) as db:
        stored = settle(read_history(db, folder.name))
        new = [
            entry
            for entry in entries
            if entry.patient_id not in stored
            or not any(_repeats(entry, old) for old in stored[entry.patient_id].entries)
        ]
        for entry in new:
            # Correcting a label must not turn a validation chart into a training one.
            earlier = stored[entry.patient_id].entries[-1].purpose if entry.patient_id in stored else None
            append(db, replace(entry, purpose=entry.purpose or earlier))
    return len(new)


def _repeats(new: LabelEntry, old: LabelEntry) -> bool:
    # A label from the extract goes when the extract drops it, so it cannot stand in for an imported one.
    same = (new.reviewer, new.label, new.weight) == (old.reviewer, old.label, old.weight) and old.source != "extract"
    return same and new.purpose in (None, old.purpose) and old.adjudication >= new.adjudication


def label_table(folder: PhenotypeFolder, history: bool = False) -> pa.Table:
    """Each reviewer's current label, or the adjudication where there is one. With `history`, every row ever stored."""
    entries = label_history(folder)
    if not history:
        settled = settle(entries).values()
        entries = [
            entry for found in settled for entry in ([found.adjudication] if found.adjudication else found.readings)
        ]
    return pa.Table.from_pylist([asdict(entry) for entry in entries], _HISTORY if history else _CURRENT)


def export_labels(folder: PhenotypeFolder, path: Path, history: bool = False) -> int:
    table = label_table(folder, history)
    write_table(folder, table, path, "export of labels")
    return int(table.num_rows)
