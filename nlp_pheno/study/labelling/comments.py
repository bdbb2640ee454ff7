"""Reviewers' comments, stored as versions that are only ever added, each naming those that it was typed over.

A reviewer has one comment on a chart, and another for settling it. It is made of every version that nobody has typed
over, so text from two tabs is joined (a multi-value register). The page names its own versions, so they may arrive
late, twice or out of order.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile

from nlp_pheno.files import fingerprint
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.history import LabelEntry, append, read_history
from nlp_pheno.study.labelling.label_database import transaction


@dataclass(frozen=True)
class Comment:
    """A comment as it stands, and the versions that it is made of, which the next one is typed over."""

    text: str
    versions: list[str]


@dataclass(frozen=True)
class _Labelled:
    """What a label did to the comment: the versions that went with it, any that it brought, and those it replaced."""

    id: int | None
    versions: list[str]
    brought: str
    replaced: dict[str, str]


def typed_comment(chart: Iterable[LabelEntry], reviewer: str, adjudication: bool) -> Comment:
    """This reviewer's comment, from one chart's history.

    A label from a file brings a comment of its own. That replaces the comment that went with the label before it, and
    never one that was typed since.
    """
    standing: dict[str, str] = {}
    typed_over: set[str] = set()
    labels: list[_Labelled] = []
    for row in chart:
        if (row.reviewer, row.adjudication) != (reviewer, adjudication):
            continue
        text = row.comment or ""
        if row.comment_version:
            standing[row.comment_version] = text
            typed_over.update((row.typed_over or "").split())
        elif row.label and text == _joined(standing.values()):
            labels.append(_Labelled(row.id, list(standing), "", {}))
        elif row.label:
            # Unlike the row's id, this name is the same in a study that imports the history.
            brought = f"label-{fingerprint(row.time, text)}"
            earlier = [version for version in standing if labels and version in labels[-1].versions]
            labels.append(_Labelled(row.id, [brought], brought, {each: standing.pop(each) for each in earlier}))
            standing[brought] = text
        elif labels and labels[-1].id == row.retracts:
            undone = labels.pop()
            # An undo keeps what was typed, but a label that leaves the extract takes its comment along.
            if row.source != "review":
                standing.pop(undone.brought, None)
            standing = undone.replaced | standing
        else:
            labels = [label for label in labels if label.id != row.retracts]
        standing = {version: standing[version] for version in standing if version not in typed_over}
    return Comment(_joined(standing.values()), list(standing))


def comment_beside(chart: Sequence[LabelEntry], label: LabelEntry) -> str:
    """The latest comment of a label's reviewer. A settlement's also has, by name, those of others who were settling."""
    text = typed_comment(chart, label.reviewer, label.adjudication).text
    settlers = dict.fromkeys(row.reviewer for row in chart if row.adjudication and label.adjudication)
    for name in settlers:
        if (theirs := typed_comment(chart, name, adjudication=True).text) and not _has_lines(text, theirs):
            text = _joined([text, f"{name}: {theirs}"])
    return text


def _joined(texts: Iterable[str]) -> str:
    """Each text on lines of its own, less the opening lines that it shares with those before."""
    whole = ""
    for text in texts:
        if not whole:
            whole = text
        elif text and not _has_lines(whole, text):
            lines = text.split("\n")
            shared = list(takewhile(lambda pair: pair[0] == pair[1], zip(whole.split("\n"), lines, strict=False)))
            whole = "\n".join([whole, *lines[len(shared) :]])
    return whole


def _has_lines(whole: str, part: str) -> bool:
    return f"\n{part}\n" in f"\n{whole}\n"


class Comments:
    """The comments in a history, by chart."""

    def __init__(self, history: Iterable[LabelEntry]) -> None:
        self._charts: dict[str, list[LabelEntry]] = defaultdict(list)
        for row in history:
            self._charts[row.patient_id].append(row)

    def typed(self, patient_id: str, reviewer: str, adjudication: bool = False) -> Comment:
        """What this reviewer's comment box holds."""
        return typed_comment(self._charts[patient_id], reviewer, adjudication)

    def beside(self, label: LabelEntry) -> str:
        """The comment that is shown and exported with a current label."""
        return comment_beside(self._charts[label.patient_id], label)

    def was_beside(self, label: LabelEntry, text: str) -> bool:
        """Whether a stored label has ever had this comment, so that an export could hold it."""
        chart = self._charts[label.patient_id]
        ends = range(len(chart), chart.index(label), -1)
        return text == (label.comment or "") or any(comment_beside(chart[:end], label) == text for end in ends)

    def stored_versions(self, patient_id: str, reviewer: str, adjudication: bool) -> list[str]:
        """The names of all that this reviewer has saved on the chart, whether typed over or not."""
        own = (row for row in self._charts[patient_id] if (row.reviewer, row.adjudication) == (reviewer, adjudication))
        return [row.comment_version for row in own if row.comment_version]


def read_comments(folder: PhenotypeFolder, patient_id: str | None = None) -> Comments:
    """The comments on a phenotype's charts, or on one."""
    with transaction(folder.study) as db:
        return Comments(read_history(db, folder.name, patient_id, comments=True))


def add_comment(
    folder: PhenotypeFolder,
    patient_id: str,
    reviewer: str,
    text: str,
    *,
    version: str,
    typed_over: Sequence[str] = (),
    adjudication: bool = False,
) -> Comment:
    """Store a version, unless it is stored already, and return the comment as it now stands. It is then on disk."""
    entry = LabelEntry(
        folder.name,
        patient_id,
        None,
        reviewer,
        text or None,
        adjudication=adjudication,
        comment_version=version,
        typed_over=" ".join(typed_over) or None,
    )
    with transaction(folder.study, write=True) as db:
        chart = read_history(db, folder.name, patient_id, comments=True)
        if version not in Comments(chart).stored_versions(patient_id, reviewer, adjudication):
            chart.append(append(db, entry))
    return typed_comment(chart, reviewer, adjudication)
