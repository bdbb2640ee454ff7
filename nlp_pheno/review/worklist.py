"""The sampled charts of one phenotype: who has yet to read which, and whose scores must stay hidden until then."""

from dataclasses import dataclass
from itertools import takewhile

from nlp_pheno.definitions.code_sets import by_system
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.files import fingerprint
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.charts import validation_patients
from nlp_pheno.study.labelling.history import LabelEntry
from nlp_pheno.study.labelling.labels import Verdict, label_history, settle, unretracted
from nlp_pheno.study.labelling.review_state import Seen, has_seen
from nlp_pheno.study.labelling.samples import samples

_UNREAD = Verdict(None, [], None)


def chart_key(folder: PhenotypeFolder, patient_id: str) -> str:
    """Identifies the chart in URLs, which must not hold the patient's id."""
    return fingerprint(folder.name, patient_id)


def _differ(verdict: Verdict) -> bool:
    return len({entry.label for entry in verdict.readings}) > 1


@dataclass(frozen=True)
class Item:
    """A chart to review, with its labels so far."""

    key: str
    patient_id: str
    for_validation: bool
    readers_needed: int
    verdict: Verdict

    @property
    def is_read(self) -> bool:
        """It has as many reviewers' labels as it needs, or has been settled."""
        return bool(self.verdict.adjudication) or len(self.verdict.readings) >= self.readers_needed

    @property
    def in_dispute(self) -> bool:
        """Its reviewers disagree, and nobody has settled it."""
        return self.is_read and self.verdict.label is None

    @property
    def is_waiting(self) -> bool:
        """It still needs a first reviewer, a second one, or a settlement."""
        return not self.is_read or self.in_dispute

    @property
    def was_disputed(self) -> bool:
        """Its reviewers disagree, whether or not it has been settled."""
        return self.is_read and _differ(self.verdict)

    def reading_by(self, reviewer: str) -> LabelEntry | None:
        """This reviewer's current label on the chart, if any."""
        return next((entry for entry in self.verdict.readings if entry.reviewer == reviewer), None)

    def waits_for(self, reviewer: str) -> bool:
        """It needs another label, and this reviewer has given none."""
        return not self.is_read and not self.reading_by(reviewer)


class Worklist:
    """A phenotype's sampled or disputed charts, in review order. It holds no band or score."""

    def __init__(self, folder: PhenotypeFolder) -> None:
        self._history = label_history(folder)
        self.verdicts = settle(self._history)
        drawn = samples(folder)
        # Imported labels can disagree on a chart that was never drawn.
        readers = {patient: 2 for patient, verdict in self.verdicts.items() if _differ(verdict)}
        readers |= {chart.patient_id: 1 + chart.two_reviewers for sample in drawn for chart in sample.charts}
        validating = validation_patients(self.verdicts, drawn)
        items = []
        for patient, needed in readers.items():
            verdict = self.verdicts.get(patient, _UNREAD)
            items.append(Item(chart_key(folder, patient), patient, patient in validating, needed, verdict))
        # The order of a hash mixes the samples, of which one may hold predicted cases alone.
        self.items = sorted(items, key=lambda item: (item.for_validation, item.key))
        self.disputes = sum(item.in_dispute for item in items)

    def after(self, key: str) -> list[Item]:
        """Every chart, from the one after `key` round to `key` itself."""
        start = next((place + 1 for place, item in enumerate(self.items) if item.key == key), 0)
        return self.items[start:] + self.items[:start]

    def of(self, reviewer: str) -> list[Item]:
        """The charts that this reviewer has labelled or still can."""
        return [item for item in self.items if item.reading_by(reviewer) or not item.is_read]

    def last_label(self, reviewer: str) -> LabelEntry | None:
        """The label that undo would take back."""
        return next(reversed(unretracted(self._given_by(reviewer))), None)

    def taken_back(self, reviewer: str) -> list[LabelEntry]:
        """The labels that this reviewer has undone since last giving one, the latest undone first."""
        own = self._given_by(reviewer)
        labels = {entry.id: entry for entry in own}
        return [labels[entry.retracts] for entry in takewhile(lambda entry: entry.retracts in labels, reversed(own))]

    def _given_by(self, reviewer: str) -> list[LabelEntry]:
        sampled = {item.patient_id for item in self.items}
        own = (entry for entry in self._history if (entry.reviewer, entry.source) == (reviewer, "review"))
        return [entry for entry in own if entry.patient_id in sampled]


def _same_condition(folder: PhenotypeFolder) -> list[PhenotypeFolder]:
    """This phenotype, and any other with its title or one of its defining terms or codes. Their scores go together."""
    own = _identifiers(folder.lexicon())
    folders = (PhenotypeFolder(folder.study, name) for name in folder.study.record().phenotypes)
    return [other for other in folders if other.name == folder.name or own & _identifiers(other.lexicon())]


def _identifiers(lexicon: Lexicon) -> set[str]:
    found = {lexicon.title or lexicon.name}
    for name in lexicon.defining:
        if concept := lexicon.concepts.get(name):
            found.update(term if isinstance(term, str) else term.model_dump_json() for term in concept.terms)
        if group := lexicon.all_code_groups.get(name):
            found.update(f"{system}:{code}" for system, codes in by_system(group.codes).items() for code in codes)
    return {text.casefold() for text in found}


def withheld(folder: PhenotypeFolder) -> set[str]:
    """The patients who wait for a label or a settlement on this condition."""
    return {item.patient_id for other in _same_condition(folder) for item in Worklist(other).items if item.is_waiting}


def seen_by(folder: PhenotypeFolder, reviewer: str, item: Item) -> set[Seen]:
    """What the reviewer has seen: a score or readings under any lexicon for this condition, or labels in this one."""
    names = [other.name for other in _same_condition(folder)]
    anywhere = has_seen(folder.study, names, reviewer, item.patient_id) - {"labels"}
    return anywhere | has_seen(folder.study, [folder.name], reviewer, item.patient_id)
