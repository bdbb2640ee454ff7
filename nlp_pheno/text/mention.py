"""One place in a note where a concept is named, and how it was read."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from nlp_pheno.definitions.rules import Side, Status
from nlp_pheno.text.plain_text import PlainText


class Reason(NamedTuple):
    """The rule and cue that decided something about a mention, with the cue's span if it has one."""

    rule: str
    cue: str
    start: int = 0
    end: int = 0

    def moved(self, offset: int) -> "Reason":
        """With its span counted from the start of the note, where its sentence starts at `offset`."""
        return Reason(self.rule, self.cue, self.start + offset, self.end + offset)


@dataclass(slots=True)
class Mention:
    """A place in a note that names a concept. Offsets index the whole note's plain text."""

    start: int
    end: int
    concept: str
    term: str | None
    distance: int
    sentence: tuple[int, int]
    kind: str | None = None
    """See `Grammar.kind_of`, which sets it when it is first needed."""
    section: str | None = None
    heading: tuple[str, Reason] | None = None
    """What its section means for it, if anything."""
    cues: tuple[tuple[str, Reason], ...] = ()
    """The ConText cues that reach it, nearest first, each after its meaning."""
    label: tuple[int, int] | None = None
    """Where the label of its list stands."""
    status: Status = "affirmed"
    reason: Reason | None = None
    past: Reason | None = None
    """Why it is historical."""
    laterality: Side | None = None
    category: str | None = None
    by_side: dict[Side, str | None] | None = None
    """Each side's category, where they differ."""
    value: float | None = None
    value_high: float | None = None
    """The upper end, when the value is a range."""
    unit: str | None = None
    comparator: str | None = None
    name: tuple[int, int] | None = None
    """Where the name of a measurement stands."""

    def rows(self, note: PlainText) -> list[dict[str, Any]]:
        """Its row, or one for each side where their categories differ."""
        row = self.row(note)
        if not self.by_side:
            return [row]
        return [row | {"laterality": side, "category": category} for side, category in self.by_side.items()]

    def row(self, note: PlainText) -> dict[str, Any]:
        """This mention in the columns of `tables.READING`, with offsets into the note as stored."""
        text, places = note.stored, (self.start, self.end, *self.sentence)
        start, end, first, last = places if note.keeps_offsets else map(note.in_stored, places)
        return {
            "start": start,
            "end": end,
            "text": text[start:end],
            "concept": self.concept,
            "term": self.term,
            "distance": self.distance,
            "section": self.section,
            "status": self.status,
            "historical": self.past is not None,
            "laterality": self.laterality,
            "category": self.category,
            "value": self.value,
            "value_high": self.value_high,
            "unit": self.unit,
            "comparator": self.comparator,
            "rule": self.reason.rule if self.reason else None,
            "cue": " ".join(self.reason.cue.split()) if self.reason else None,
            "sentence": text[first : max(end, first + len(text[first:last].rstrip()))],
            "sentence_start": first,
        }
