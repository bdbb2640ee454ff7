"""The reading rules that hold for any condition: headings, cues, marks and wording."""

from typing import Literal, Self

from pydantic import Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from nlp_pheno.definitions.base import Definition, Name, OneOrMore, Pattern, RuleId
from nlp_pheno.definitions.phrases import Neighbour, Phrase
from nlp_pheno.definitions.site_rules import SiteCue, SiteSection

Status = Literal["affirmed", "negated", "uncertain", "hypothetical", "family", "excluded"]
Side = Literal["right", "left", "both"]
Kind = Literal["condition", "drug", "procedure", "span"]
Meaning = Literal["negated", "uncertain", "hypothetical", "family", "historical", "current", "patient", "affirmed"]

# The ids of the rules that are code, not YAML. A lexicon can switch them off too.
SPELLED_OTHERWISE = "abbreviation.spelled_otherwise"
ORDINARY_WORD = "abbreviation.ordinary_word"
FORM_ANSWER = "form.answer"
SAME_RELATIVE = "family.subject"
RELATIVE_WHO = "family.relative_who"
RELATIVES_OWN = "family.possessive"
BORN_TO = "family.born_to"
LIST_LABEL = "list.label"
OTHER_SPECIMEN = "measurement.other_specimen"
OTHER_ROUTE = "drug.other_route"
TEST_RESULT = "test.result"
PLAN_CONDITION = "plan.condition"
TIME_WORDS = "history.after"
CODED_RULES = (
    SPELLED_OTHERWISE,
    ORDINARY_WORD,
    FORM_ANSWER,
    SAME_RELATIVE,
    RELATIVE_WHO,
    RELATIVES_OWN,
    BORN_TO,
    LIST_LABEL,
    OTHER_SPECIMEN,
    OTHER_ROUTE,
    TEST_RESULT,
    PLAN_CONDITION,
    TIME_WORDS,
)


class Heading(Definition):
    """Phrases that open a section of a note."""

    id: RuleId
    section: Name
    phrases: list[Phrase]
    extent: Literal["open", "block", "list", "row"] = "open"
    """How far the section runs: see docs/reading.md."""
    means: Meaning | None = None
    """What holds for every mention in the section."""
    unless: list[Neighbour] = Field(default=[])
    """Words in a mention's own item that keep `means` from holding for it."""
    only_for: OneOrMore[Literal["drug", "procedure"]] | None = None
    """The kind of concept for which `means` holds."""
    needs_colon: bool = False


class Reach(Definition):
    """Which mentions on one side of a cue it applies to."""

    words: int = Field(default=12, ge=0, le=60)
    """The most words between cue and mention."""
    lists: Literal["never", "closed", "always"] = "never"
    """Whether it carries over commas. `closed` needs a sign that the items are one list."""
    opens_sentence: bool = False
    """Only a mention with which the sentence opens."""
    preceded_by: list[Neighbour] = Field(default=[])
    not_preceded_by: list[Neighbour] = Field(default=[])
    not_followed_by: list[Neighbour] = Field(default=[])
    between: list[Neighbour] = Field(default=[])
    """If any words stand between cue and mention, one of these must."""
    not_between: list[Neighbour] = Field(default=[])
    in_sentence: list[Neighbour] = Field(default=[])
    not_in_sentence: list[Neighbour] = Field(default=[])


class Frame(Definition):
    """What a predicate means in each mood. By default that is its cue's `means`, but nothing if denied or unable."""

    denied: Meaning | None = None
    """After "not" or "never"."""
    unable: Meaning | None = None
    """After "cannot", "failed to" or "not yet"."""
    possible: Meaning | None = None
    """After "may", "can" or "thought to"."""
    intended: Meaning | None = None
    """After "will", "should" or "to", or as an order."""
    under_way: Meaning | None = None
    """In the progressive."""
    of_subject: bool = False
    """It is said of its subject even when it has an object: "gout can cause pain"."""
    shows: bool = False
    """It tells that something is there, so a denial passes through it: "no changes to show gout"."""


class Cue(Definition):
    """A ConText cue. With neither `means` nor `stops`, it only hides the shorter cues inside its phrases."""

    id: RuleId
    phrases: list[Phrase] = Field(default=[])
    verbs: list[Phrase] = Field(default=[])
    """Lemmas, each with any particle or preposition. They need a `frame`."""
    frame: Frame | None = None
    """It is a predicate: `forward` is the reach to its object, and `backward` to its subject."""
    means: Meaning | None = None
    forward: Reach | None = None
    backward: Reach | None = None
    stops: list[Meaning] = Field(default=[])
    """Cues with these meanings do not reach past it."""
    only_for: OneOrMore[Kind] | None = None
    """The kind of concept that it applies to. `span` is a caller's span whose words do not tell its kind."""

    @property
    def is_of_events(self) -> bool:
        """Whether it is only for what is done or taken, which "her" and "the" do not take for granted."""
        return self.only_for is not None and "condition" not in self.only_for

    @model_validator(mode="after")
    def _has_a_direction(self) -> Self:
        if not (self.phrases or self.verbs) or (self.verbs and not self.frame):
            raise ValueError("needs `phrases`, or `verbs` with a `frame`; write `frame: {}` for the usual one")
        if bool(self.means or self.frame) != bool(self.forward or self.backward):
            raise ValueError("`means` goes with `forward` or `backward`; write `forward: {}` for the usual reach")
        return self


class Mark(Definition):
    """A sign or answer that touches a mention. The first that fits decides, and overrules cues."""

    id: RuleId
    means: Status
    before: Pattern | None = None
    """A regular expression that ends where the mention starts, within 80 characters."""
    after: Pattern | None = None
    """A regular expression that starts where the mention ends, within 80 characters."""
    written: Pattern | None = None
    """A regular expression for the whole mention."""
    needs: list[Neighbour] = Field(default=[])
    """For speed: words or signs of which one is in all that `before` can match, or without that, `after`."""
    where: Literal["anywhere", "exam_row"] = "anywhere"

    @model_validator(mode="after")
    def _has_a_pattern(self) -> Self:
        if not (self.before or self.after):
            raise ValueError("needs `before` or `after`")
        return self


class MaskedRow(Definition):
    """The section of a row whose label is masked, known from the rows before and after it."""

    pattern: Pattern
    section: Name
    after: Name
    before: Name


class TimeWords(Definition):
    """Word lists that tell the past from the present."""

    dates: list[Neighbour]
    onset: list[Neighbour]
    over: list[Neighbour]
    not_yet: list[Neighbour]
    over_next: list[Neighbour]
    goes_on: list[Neighbour]
    not_treatments: list[Neighbour]


class Wording(Definition):
    """Word lists for layout, lists, sides and numbers. rules/wording.yaml explains each."""

    titles: list[Phrase]
    abbreviations: list[Phrase]
    run_on_after: list[Phrase]
    run_on_before: list[Phrase]
    no_heading_after: list[Phrase]
    masked_row: MaskedRow
    table_rows: list[Phrase]
    whole_cells: list[Phrase]
    cell_modifiers: list[Phrase]
    cell_endings: list[Phrase]
    cell_rivals: list[list[Phrase]]
    cell_links: list[Phrase]
    exam_words: list[Neighbour]
    exam_verbs: list[Neighbour]
    not_exam: list[Neighbour]
    operation_words: list[Neighbour]
    exam_parts: dict[Name, list[Neighbour]]
    short_labels: dict[str, Name]
    time: TimeWords
    sides: dict[Side, list[Neighbour]]
    cased_sides: dict[Side, list[Neighbour]]
    not_sides: list[Neighbour]
    side_headings: list[Phrase]
    side_stops: list[Neighbour]
    comparators: dict[Literal["<", "<=", ">", ">="], list[Phrase]]


class RuleChanges(Definition):
    """A site's changes to the bundled rules. Its own rules come first."""

    headings: list[Heading] = Field(default=[])
    cues: list[Cue] = Field(default=[])
    marks: list[Mark] = Field(default=[])
    disable: list[str] = Field(default=[])
    """Ids of rules and other senses, or single phrases of cues and headings, to switch off."""
    medspacy: OneOrMore[str] = Field(default=[])
    """medspaCy's JSON files of ConText, section and target rules, by their paths from this file."""
    context_rules: SkipJsonSchema[list[SiteCue]] = Field(default=[])
    """Set by loading, which puts the files' rules in place of their paths."""
    section_rules: SkipJsonSchema[list[SiteSection]] = Field(default=[])


class Rules(Definition):
    """All the reading rules, as the pipeline uses them."""

    words: dict[Name, list[str]] = Field(default={})
    headings: list[Heading]
    cues: list[Cue]
    marks: list[Mark]
    wording: Wording
    disabled: list[str] = Field(default=[])
