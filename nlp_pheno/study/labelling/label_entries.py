"""One reviewer's label on one chart, and the verdict that several of them give."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, get_args

from nlp_pheno.study.labelling.label_database import Purpose, now

Label = Literal["definite", "possible", "no", "undetermined"]
LABELS: tuple[Label, ...] = get_args(Label)
# The reviewer of labels from a file that names none.
UNNAMED = "unnamed"


@dataclass(frozen=True)
class LabelEntry:
    phenotype: str
    patient_id: str
    label: Label | None
    """None only in a retraction."""
    reviewer: str
    comment: str | None = None
    purpose: Purpose | None = None
    mode: str | None = None
    """What the reviewer was shown."""
    weight: float | None = None
    adjudication: bool = False
    source: Literal["review", "file", "extract"] = "review"
    retracts: int | None = None
    time: str = field(default_factory=now)
    id: int | None = None

    @property
    def slot(self) -> tuple[str, str | None]:
        """A later label in the same slot replaces this one. A chart has one for each reviewer, and one for settling."""
        return self.patient_id, None if self.adjudication else self.reviewer


@dataclass(frozen=True)
class Verdict:
    """A chart's final label. None while its reviewers disagree and nobody has settled it."""

    label: Label | None
    readings: list[LabelEntry]
    """Each reviewer's latest label, oldest first."""
    adjudication: LabelEntry | None

    @property
    def entries(self) -> list[LabelEntry]:
        return [*self.readings, self.adjudication] if self.adjudication else self.readings

    @property
    def weight(self) -> float | None:
        return next((entry.weight for entry in reversed(self.entries) if entry.weight is not None), None)


def unretracted(history: Iterable[LabelEntry]) -> list[LabelEntry]:
    """The labels that have not been retracted."""
    entries = list(history)
    retracted = {entry.retracts for entry in entries if entry.retracts is not None}
    return [entry for entry in entries if entry.label and entry.id not in retracted]


def current_labels(history: Iterable[LabelEntry]) -> dict[tuple[str, str | None], LabelEntry]:
    """The latest unretracted label in each slot."""
    return {entry.slot: entry for entry in unretracted(history)}


def settle(history: Iterable[LabelEntry]) -> dict[str, Verdict]:
    """A reviewer's later label replaces their earlier one, and the latest adjudication outranks all."""
    readings = defaultdict(list)
    adjudications = {}
    for entry in current_labels(history).values():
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
