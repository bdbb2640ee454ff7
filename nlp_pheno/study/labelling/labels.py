"""Reviewers' labels: adding, undoing and reading them, and each chart's verdict. None of it needs the study's lock."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from nlp_pheno.errors import UserError
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.comments import typed_comment
from nlp_pheno.study.labelling.history import LABELS, Label, LabelEntry, append, read_history, retract
from nlp_pheno.study.labelling.label_database import Purpose, is_started, transaction

# The reviewer of labels from a file that names none.
UNNAMED = "unnamed"


@dataclass(frozen=True)
class Verdict:
    """A chart's final label. None while its reviewers disagree and nobody has settled it."""

    label: Label | None
    readings: list[LabelEntry]
    """Each reviewer's latest label, oldest first."""
    adjudication: LabelEntry | None

    @property
    def entries(self) -> list[LabelEntry]:
        """Each reviewer's latest label, then any adjudication."""
        return [*self.readings, self.adjudication] if self.adjudication else self.readings

    @property
    def weight(self) -> float | None:
        """The sampling weight of the last entry that has one."""
        return next((entry.weight for entry in reversed(self.entries) if entry.weight is not None), None)


class LabelChanged(Exception):
    """A label would replace another than its reviewer saw. The argument is that other label."""


def unretracted(history: Iterable[LabelEntry]) -> list[LabelEntry]:
    """The labels that have not been retracted."""
    entries = list(history)
    retracted = {entry.retracts for entry in entries if entry.retracts is not None}
    return [entry for entry in entries if entry.label and entry.id not in retracted]


def _latest(history: Iterable[LabelEntry]) -> dict[tuple[str, str | None], LabelEntry]:
    """The latest unretracted label in each slot."""
    return {entry.slot: entry for entry in unretracted(history)}


def settle(history: Iterable[LabelEntry]) -> dict[str, Verdict]:
    """Each patient's verdict. A reviewer's later label replaces their earlier one; an adjudication outranks all."""
    readings = defaultdict(list)
    adjudications = {}
    for entry in _latest(history).values():
        if entry.adjudication:
            adjudications[entry.patient_id] = entry
        else:
            readings[entry.patient_id].append(entry)
    verdicts = {}
    for patient in sorted(readings.keys() | adjudications.keys()):
        read, adjudication = readings[patient], adjudications.get(patient)
        labels = {adjudication.label} if adjudication else {entry.label for entry in read}
        verdicts[patient] = Verdict(labels.pop() if len(labels) == 1 else None, read, adjudication)
    return verdicts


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
    replaces: int | None = None,
) -> LabelEntry:
    """Store one label. It is on disk when this returns. A sampled chart takes its sample's purpose.

    With no `comment`, it takes the one that the reviewer has typed on the chart.
    `replaces` is the id of the label that the reviewer saw there, or 0 for none. Another raises `LabelChanged`.
    """
    if label not in LABELS:
        raise UserError(f"A label is one of: {', '.join(LABELS)}.")
    if not reviewer.strip():
        raise UserError("A label needs the reviewer's name.")
    reviewer = reviewer.strip()
    with transaction(folder.study, write=True) as db:
        history = read_history(db, folder.name, patient_id, comments=True)
        comment = comment or typed_comment(history, reviewer, adjudication).text or None
        entry = LabelEntry(folder.name, patient_id, label, reviewer, comment, purpose, mode, None, adjudication)
        if replaces is not None and (current := _latest(history).get(entry.slot)) and current.id != replaces:
            raise LabelChanged(current)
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
    """Every label and retraction of the phenotype, oldest first."""
    if not is_started(folder.study):
        return []
    with transaction(folder.study) as db:
        return read_history(db, folder.name)


def verdicts(folder: PhenotypeFolder) -> dict[str, Verdict]:
    """The current label of each labelled patient, by id."""
    return settle(label_history(folder))
