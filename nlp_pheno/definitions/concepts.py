"""What a lexicon looks for in text."""

from typing import Annotated, Literal, Self

import regex
from pydantic import AfterValidator, BeforeValidator, Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from nlp_pheno.definitions import acuity
from nlp_pheno.definitions.base import Definition, OneOrMore, Pattern, RuleId
from nlp_pheno.definitions.categories import CategoryName, ListedCategory
from nlp_pheno.definitions.code_sets import Codes
from nlp_pheno.definitions.formulas import Derived
from nlp_pheno.definitions.phrases import Neighbour, Phrase, expand
from nlp_pheno.definitions.site_rules import SiteTarget
from nlp_pheno.definitions.values import BySex, for_each_sex

Role = Literal["defining", "supporting"]


def _check_term(term: str) -> str:
    if not all(any(map(str.isalpha, wording)) for wording in expand(term) or [""]):
        raise ValueError("can never match, as it has no letter; codes go under `codes`")
    if aside := regex.search(r"\([^()|]*\)", term):
        raise ValueError(
            f"reads {aside[0]} as a choice; list it as a term of its own, or write (|this) if it is optional"
        )
    if any(wording[-1] in "+-" or wording[0] in "+-" for wording in expand(term)):
        raise ValueError("starts or ends with a sign, which terms ignore; write it under `patterns`")
    return term


def _check_pattern(pattern: str) -> str:
    if regex.fullmatch(pattern, ""):
        raise ValueError("matches empty text")
    return pattern


LexiconTerm = Annotated[Phrase, AfterValidator(_check_term)]


class Surroundings(Definition):
    """What stands around a mention. One fitting entry under any key is enough."""

    before: OneOrMore[Neighbour] = Field(default=[])
    """Right before it."""
    after: OneOrMore[Neighbour] = Field(default=[])
    """Right after it."""
    near: OneOrMore[Neighbour] = Field(default=[])
    """In its sentence, at most 80 characters away."""
    around: OneOrMore[Neighbour] = Field(default=[])
    """At most 300 characters away, in any sentence."""
    before_pattern: Pattern | None = None
    """A regular expression, in exact case, that ends where the mention starts, within 80 characters."""
    after_pattern: Pattern | None = None
    """A regular expression, in exact case, that starts where the mention ends, within 80 characters."""
    sections: OneOrMore[str] = Field(default=[])


class OtherSense(Definition):
    """A mention is excluded `when` its surroundings fit, and not `unless` they fit. Either may be left out."""

    id: RuleId
    terms: OneOrMore[LexiconTerm] = Field(default=[])
    """The terms it is about, as they are listed. Left out, all of the concept's."""
    when: Surroundings | None = None
    unless: Surroundings | None = None

    @model_validator(mode="after")
    def _has_a_condition(self) -> Self:
        if not (self.when or self.unless):
            raise ValueError("needs `when` or `unless`, or it would exclude every mention")
        return self


class Abnormal(Definition):
    """A value at or beyond either end is abnormal."""

    at_most: float | None = None
    at_least: float | None = None

    @model_validator(mode="after")
    def _has_an_end(self) -> Self:
        if self.at_most is None and self.at_least is None:
            raise ValueError("needs at_most or at_least")
        if self.at_most is not None and self.at_least is not None and self.at_most >= self.at_least:
            raise ValueError("at_most must be below at_least, or every value would be abnormal")
        return self


class Conversion(Definition):
    """The value in the measurement's unit is the written value `times` this, `plus` that."""

    times: float = Field(default=1, gt=0)
    plus: float = 0


Specimen = Literal["blood", "urine", "csf", "stool", "other"]
Route = Literal["eye", "ear", "nose", "skin", "inhaled", "vaginal", "rectal", "flush", "systemic"]


class Measurement(Definition):
    """The concept's terms name a number, and the mention is that number."""

    plausible: tuple[float, float]
    """The lowest and highest value that could be one. Other numbers are passed over."""
    abnormal: Annotated[Abnormal, BeforeValidator(acuity.limits_in_logmar, json_schema_input_type=Abnormal | str)]
    """For visual acuity it may be in words, such as `20/200 or worse`."""
    upper_limit_of_normal: Annotated[BySex | None, BeforeValidator(for_each_sex, BySex | float | None)] = None
    """For a result that has no reference range of its own: one number, or one for `female` and one for `male`."""
    derived: Derived | None = None
    """How it is calculated from other measurements."""
    needs_decimals: bool = False
    """Pass over whole numbers that have no unit."""
    ends_at: list[Neighbour] = Field(default=[])
    """Words after which numbers belong to something else."""
    unit: str | None = Field(default=None, min_length=1)
    """The unit of `plausible` and `abnormal`. A value in another unit is converted, or else set aside."""
    convert: dict[str, Conversion] = Field(default={})
    """For other units that need it, how a value in them becomes one in `unit`."""
    molar_mass: float | None = Field(default=None, gt=0)
    """In g/mol, to convert between mass and amount, as from mmol/L to mg/dL."""
    charge: int | None = Field(default=None, ge=1)
    """Of an ion, without its sign, to convert between equivalents and moles."""
    specimen: Specimen | None = None
    """What a lab row that is matched by name must be of. Left out, it is what the terms name, or else blood."""
    lab_names: OneOrMore[LexiconTerm] = Field(default=[])
    """Further names in a lab catalogue, too short or common to look for in notes."""
    look_alikes: OneOrMore[str] = Field(default=[])
    """Words in a lab row's name which show that it is another test."""
    part: Literal["first", "second", "sides"] | None = None
    """What a pair such as 140/90 gives. Left out: `second` for diastolic pressure, `first` for other blood pressure and
    with `sided: false`, and otherwise `sides`, which is right and then left."""
    notation: Literal["snellen"] | None = None
    """`snellen` reads visual acuities, such as 20/40, 6/9 and counting fingers, as logMAR."""
    code_sides: dict[Literal["right", "left"], Codes] = Field(default={})
    """With a `notation`, the codes of lab rows that are of one eye."""

    @model_validator(mode="after")
    def _fits_its_notation(self) -> Self:
        if self.notation and (self.unit != acuity.UNIT or self.convert):
            raise ValueError(f"`notation: snellen` gives {acuity.UNIT}; write `unit: {acuity.UNIT}`, and no `convert`")
        if self.code_sides and not self.notation:
            raise ValueError("takes `code_sides` only with a `notation`; give them at the top of the lexicon")
        return self


class Concept(Definition):
    """One thing that a lexicon looks for: a condition, a finding, a drug or a measurement."""

    use: OneOrMore[str] = Field(default=[])
    """A measurement or drug classes of the library. Lists here add to its lists; other values replace."""
    title: str | None = Field(default=None, min_length=1)
    """The concept in words, for audits and reports."""
    role: Role = "defining"
    """Only defining concepts mean that the patient has the condition. Supporting ones feed features."""
    kind: Literal["condition", "drug", "procedure"] = "condition"
    """A drug counts only when it is or was taken: not as an allergy, a plan or a refusal. A procedure counts only
    when it was done."""
    codes: Codes = Field(default=Codes())
    """The concept's own codes, such as LOINC for a measurement or RxNorm for a drug."""
    terms: OneOrMore[LexiconTerm] = Field(default=[])
    """Found in any case, as plurals, and misspelled. An ordinary word listed in capitals is found in capitals only."""
    cased_terms: OneOrMore[LexiconTerm] = Field(default=[])
    """Found only as written."""
    patterns: OneOrMore[Annotated[Pattern, AfterValidator(_check_pattern)]] = Field(default=[])
    """Regular expressions, found in any case. Each one scans every note, so terms are much faster."""
    target_rules: SkipJsonSchema[list[SiteTarget]] = Field(default=[])
    """Set by loading: the rules of the files under `rules.medspacy` whose category is this concept."""
    other_senses: list[OtherSense] = Field(default=[])
    history: Literal["counts", "ignored"] = "counts"
    """Whether a mention of the past is evidence."""
    sided: bool = True
    """Whether it can be on the right or the left."""
    categories: dict[CategoryName, ListedCategory] = Field(default={})
    """Its stages, grades or the like, in order: each name with its wordings, or with `terms`, `codes` and `axis`."""
    measurement: Measurement | None = None
    class_names: OneOrMore[LexiconTerm] = Field(default=[])
    """For a class of drugs, what the class itself is called. They are terms too."""
    ignore_routes: OneOrMore[Route] = Field(default=[])
    """For a drug, the routes by which it does not count."""

    @property
    def has_wordings(self) -> bool:
        return bool(self.terms or self.cased_terms or self.patterns or self.target_rules)

    @model_validator(mode="after")
    def _has_terms(self) -> Self:
        if not (self.has_wordings or self.codes or self.use or (self.measurement and self.measurement.derived)):
            raise ValueError("has no terms")
        return self
