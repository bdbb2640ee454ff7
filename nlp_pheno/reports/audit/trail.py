"""One patient's evidence trail: the score, what it is made of, and everything in the record behind it."""

import datetime

from pydantic import BaseModel

from nlp_pheno.models.explanation import Explanation


class Entry(BaseModel):
    """A code, a problem entry or a mention, rejected ones too."""

    date: datetime.date | None
    encounter_id: str | None
    source: str
    concept: str | None
    """None for a code that the lexicon lacks and the model weighs."""
    status: str = "affirmed"
    counts: bool = True
    not_counted_because: str | None = None
    terms: list[str] = []
    """The names of the contributions that it feeds."""
    system: str | None = None
    code: str | None = None
    wording: str | None = None
    encounters: int = 1
    """A standing problem entry counts at many encounters, and is listed once, at the first."""
    note_id: str | None = None
    start: int | None = None
    end: int | None = None
    text: str | None = None
    sentence: str | None = None
    sentence_start: int | None = None
    term: str | None = None
    distance: int | None = None
    section: str | None = None
    laterality: str | None = None
    value: float | None = None
    historical: bool | None = None
    copied: bool | None = None
    rule: str | None = None
    cue: str | None = None

    def quote(self, reach: int = 160) -> tuple[str, str, str]:
        """The sentence before, of and after the mention, each part on one line and cut off at `reach`."""
        sentence, text = self.sentence or "", self.text or ""
        at = (self.start or 0) - (self.sentence_start or 0)
        before, after = sentence[:at], sentence[at + len(text) :]
        before = f"…{before[-reach:]}" if len(before) > reach else before
        after = f"{after[:reach]}…" if len(after) > reach else after
        return " ".join(f"{before}.".split())[:-1], " ".join(text.split()), " ".join(f".{after}".split())[1:]


class Audit(Explanation):
    """The baseline and the contributions add up to the score. Entries are in date order, undated ones last."""

    patient_id: str
    phenotype: str
    title: str
    synthetic: bool
    age: float | None
    sex: str | None
    encounters: int
    first_evidence: datetime.date | None
    laterality: str | None
    not_available: list[str]
    """The sources that the extract lacks."""
    entries: list[Entry]
