"""The user message: one chart's entries, within a budget, and written so that a note cannot pass for anything else."""

import datetime
import re
from collections import Counter
from dataclasses import dataclass, replace

from ahocorasick_rs import AhoCorasick

from nlp_pheno.errors import printable
from nlp_pheno.files import fingerprint
from nlp_pheno.reports.wording import plural
from nlp_pheno.study.assisting.entries import Entry, Section, entries_of
from nlp_pheno.study.records.chart import PatientChart

# The longest entry fits, so a chart is never cut to nothing.
LEAST_CHARS = 1500
_TITLES: dict[Section, str] = {
    "passages": "Passages from notes",
    "codes": "Codes and problems",
    "drugs": "Drugs",
    "labs": "Lab results",
}
# Shares of a budget that is too small for all. What one part does not need goes to the others.
_OF_PASSAGES, _OF_LISTED, _OF_OTHERS = 16, 4, 1
# Our own tags, and the control tokens that servers parse inside a message: <|im_end|>, </s>, [INST].
_TAG = re.compile(r"[<＜](?=\s*/|\s*chart|[^\W\d]|[|｜])|\[(?=/?[A-Z_]{4,}\])", re.IGNORECASE)


@dataclass(frozen=True)
class Prompt:
    """What is sent of a chart."""

    chart: str
    entries: list[Entry]
    was_cut: bool

    def message(self, condition: str) -> str:
        """The whole message. The question comes last, since a small model follows what it has just read."""
        return f"<chart>\n{self.chart}\n</chart>\nDoes this patient have {condition}?"


class ChartText:
    """A patient's entries as they may be sent, ranked for cutting."""

    def __init__(self, chart: PatientChart) -> None:
        self.patient_id = chart.patient_id
        ids = (name.lower() for name in (chart.patient_id, *(note.note_id for note in chart.notes)))
        forms = {form for name in ids for form in (name, name.lstrip("0"))}
        self._ids = AhoCorasick(sorted(filter(_is_telling, forms)))
        self.entries = _ranked([self._as_data(entry) for entry in entries_of(chart)])
        person = ", ".join(filter(None, [chart.sex, None if chart.age is None else f"age {int(chart.age)}"]))
        lacking = f" Its {' and '.join(chart.unread)} are not available." * bool(chart.unread)
        self._about = f"Patient: {person}. " * bool(person) + f"The record has {plural(len(chart.notes), 'note')}."
        self._about += " Only parts of notes are shown." * bool(chart.notes) + lacking
        self.digest = fingerprint(self._about, [written(entry) for entry in self.entries])
        """A hash of the whole chart, whatever the budget."""

    def prompt(self, max_chars: int) -> Prompt:
        """The chart with as many entries as fit in `max_chars`, by section and date."""
        kept, room = [], max_chars
        for entry in self.entries:
            if (size := len(written(entry)) + 1) <= room:
                kept.append(entry)
                room -= size
        kept.sort(key=lambda entry: (entry.date or datetime.date.max, entry.note or 0, entry.span, entry.text))
        totals, lines = Counter(entry.section for entry in self.entries), [self._about]
        for section, title in _TITLES.items():
            if total := totals[section]:
                own = [written(entry) for entry in kept if entry.section == section]
                lines += ["", f"{title}{f' (cut to fit: {len(own)} of {total} are shown)' * (len(own) < total)}:", *own]
        return Prompt("\n".join(lines), kept, len(kept) < len(self.entries))

    def _as_data(self, entry: Entry) -> Entry:
        text = "\n".join(filter(None, map(str.strip, self._defused(entry.text).split("\n"))))
        text = text if entry.section == "passages" else " ".join(text.split())
        return replace(entry, head=" ".join(self._defused(entry.head).split()), text=text)

    def _defused(self, text: str) -> str:
        for name in sorted(self._ids.find_matches_as_strings(text.lower(), overlapping=True), key=len, reverse=True):
            # A record number may be padded with zeros, or joined to letters, as in MRN0012345 and 12345_scan.
            text = re.sub(rf"(?<!\d)0*{re.escape(name)}(?!\d)", "[id]", text, flags=re.IGNORECASE)
        text = "\n".join(text.splitlines())
        text = text if text.replace("\n", "").isprintable() else printable(text)
        return _TAG.sub(lambda sign: "⟦" if sign[0] == "[" else "‹", re.sub(" {3,}", "  ", text))


def written(entry: Entry) -> str:
    """An entry as the model sees it. A note's lines are indented, so none can pass for an entry or a heading."""
    if entry.section == "passages":
        return f"- {entry.head}:\n  " + entry.text.replace("\n", "\n  ")
    return f"- {entry.head}: {entry.text}"


def _is_telling(name: str) -> bool:
    """Whether text that equals this id must be the id. One such as 120, B12 or "gout" is more often something else."""
    return len(name) >= (5 if name.isdigit() else 4) and any(map(str.isdigit, name))


def _ranked(entries: list[Entry]) -> list[Entry]:
    """By weighted fair queueing: each part of the chart takes room at the pace of its share."""
    used: Counter[tuple[Section, bool]] = Counter()
    turns = []
    for entry in entries:
        share = _OF_PASSAGES if entry.section == "passages" else _OF_LISTED if entry.is_listed else _OF_OTHERS
        turns.append((used[entry.section, entry.is_listed] / share, -share))
        used[entry.section, entry.is_listed] += len(written(entry))
    return [entries[place] for place in sorted(range(len(entries)), key=turns.__getitem__)]
