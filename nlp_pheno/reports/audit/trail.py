"""One patient's evidence trail: the score, what it is made of, and everything in the record behind it."""

import datetime
from dataclasses import dataclass, field

from pydantic import BaseModel, Field

from nlp_pheno.models.explanation import Explanation
from nlp_pheno.reports.timeline import Lane, Series

ROLES = {"exclude": "Exclusions", "cases": "To be a case", "controls": "To be a control"}


class Entry(BaseModel):
    """A code, a problem entry, a medication, a lab result or a mention, rejected ones too."""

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
    description: str | None = None
    """The code's official one, or else its name in the extract or the library."""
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
    category: str | None = None
    value: float | None = None
    value_high: float | None = None
    unit: str | None = None
    comparator: str | None = None
    supplied: str | None = None
    """A lab result as it came, with any flag, where that says more than `amount`."""
    time: datetime.time | None = None
    end_date: datetime.date | None = None
    upper_limit_of_normal: float | None = None
    historical: bool | None = None
    copied: bool | None = None
    rule: str | None = None
    cue: str | None = None

    @property
    def amount(self) -> str | None:
        """The measured value with its comparator, range and unit, or None."""
        if self.value is None:
            return None
        high = "" if self.value_high is None else f" to {self.value_high:g}"
        return f"{self.comparator or ''}{self.value:g}{high} {self.unit or ''}".strip()

    @property
    def is_value_set_aside(self) -> bool:
        """A number that is not the measurement asked for, such as a reference range or a near acuity."""
        return self.status == "excluded" and self.value is not None

    @property
    def particulars(self) -> list[str]:
        """What a change, a limit or a drug era reads of the row, beside its value and date."""
        said = [
            self.time and f"at {self.time:%H:%M}",
            self.upper_limit_of_normal and f"normal up to {self.upper_limit_of_normal:g}",
            self.end_date and f"until {self.end_date}",
        ]
        return [each for each in said if isinstance(each, str)]

    def cue_in_words(self, quotes: str = "“”") -> str:
        """The cue, in quotation marks only if the sentence has it. It may be a heading or a rule's reason."""
        cue, sentence = (" ".join((text or "").split()) for text in (self.cue, self.sentence or self.wording))
        return f"{quotes[0]}{cue}{quotes[1]}" if cue and cue.casefold() in sentence.casefold() else cue

    def quote(self, reach: int = 160) -> tuple[str, str, str]:
        """The sentence before, of and after the mention, each part on one line and cut off at `reach`."""
        sentence, text = self.sentence or "", self.text or ""
        at = (self.start or 0) - (self.sentence_start or 0)
        before, after = sentence[:at], sentence[at + len(text) :]
        before = f"…{before[-reach:]}" if len(before) > reach else before
        after = f"{after[:reach]}…" if len(after) > reach else after
        return " ".join(f"{before}.".split())[:-1], " ".join(text.split()), " ".join(f".{after}".split())[1:]


class Verdict(BaseModel):
    """One criterion of the cohort definition. `met` is None where the extract cannot decide."""

    title: str
    meaning: str | None = None
    """What it asks for, with its cut-offs, where `title` is the lexicon's own."""
    met: bool | None
    date: datetime.date | None = None
    """When it was first met."""
    needs: list[str] = []
    """What the extract lacks for it."""
    entries: list[Entry] = []
    """The first of the rows and sentences that it rests on."""
    more: int = 0
    parts: list["Verdict"] = []

    @property
    def word(self) -> str:
        """The verdict as "met", "not met" or "undecided"."""
        return "undecided" if self.met is None else "met" if self.met else "not met"


@dataclass(frozen=True)
class Course:
    """What the page's timeline draws beside the entries."""

    encounters: list[datetime.date] = field(default_factory=list)
    drugs: list[Lane] = field(default_factory=list)
    measurements: list[Series] = field(default_factory=list)


class Audit(Explanation):
    """One patient's group, score and evidence. Entries are in date order, undated ones last."""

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
    group: str
    group_reason: str
    undecided: bool
    is_defined: bool
    """The cohort definition decides the group, whatever the score is."""
    index_date: datetime.date | None
    incident: bool | None
    criteria: dict[str, list[Verdict]]
    """Under exclude, cases and controls, as far as the lexicon has them."""
    course: Course = Field(default=Course(), exclude=True, repr=False)

    @property
    def heading(self) -> str:
        """The patient's group, as cohort.parquet has it."""
        neither = "Neither case nor control" if "controls" in self.criteria else "Not a case"
        return "Undecided" if self.undecided else neither if self.group == "neither" else self.group.capitalize()

    @property
    def why(self) -> str:
        """The reason for the group, to follow `placing`."""
        reason = self.group_reason.removeprefix("undecided: ")
        return reason.removeprefix("not a case (")[:-1] if self.heading == "Not a case" else reason

    @property
    def deciding(self) -> str:
        """A sentence on what decides the cohort."""
        if self.is_defined and self.unit != "points":
            return f"The cohort definition decides. The score comes from the {self.model_title}, and decides nothing."
        return "The cohort definition decides." if self.is_defined else f"Model: {self.model_title}."

    @property
    def placing(self) -> str:
        """The group in words, with any index date and whether the case is incident."""
        facts = [
            f"index date {self.index_date}" if self.index_date else None,
            None if self.incident is None else "incident" if self.incident else "prevalent",
        ]
        return ", ".join(filter(None, [self.heading.lower(), *facts]))
