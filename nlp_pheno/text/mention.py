"""One place in a note where a concept is named, and how it was read."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from nlp_pheno.definitions.rules import Side, Status


class Reason(NamedTuple):
    rule: str
    cue: str


@dataclass(slots=True)
class Mention:
    """Offsets index the whole note, even when only a passage of it was read."""

    start: int
    end: int
    concept: str
    term: str | None
    distance: int
    sentence: tuple[int, int]
    section: str | None = None
    status: Status = "affirmed"
    reason: Reason | None = None
    historical: bool = False
    laterality: Side | None = None
    value: float | None = None

    def row(self, text: str) -> dict[str, Any]:
        """Plain values, in the columns of `tables.READING`."""
        first, last = self.sentence
        return {
            "start": self.start,
            "end": self.end,
            "text": text[self.start : self.end],
            "concept": self.concept,
            "term": self.term,
            "distance": self.distance,
            "section": self.section,
            "status": self.status,
            "historical": self.historical,
            "laterality": self.laterality,
            "value": self.value,
            "rule": self.reason.rule if self.reason else None,
            "cue": " ".join(self.reason.cue.split()) if self.reason else None,
            "sentence": text[first : max(self.end, first + len(text[first:last].rstrip()))],
            "sentence_start": first,
        }
