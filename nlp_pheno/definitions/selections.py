"""A choice of findings, as features and criteria make it."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, FiniteFloat, model_validator

from nlp_pheno.codes import System
from nlp_pheno.definitions.acuity import limits_in_logmar
from nlp_pheno.definitions.base import Definition, OneOrMore
from nlp_pheno.definitions.categories import CategoryName
from nlp_pheno.sources import SourceName
from nlp_pheno.sql import holds_any, one_of

# Longer than any life, and short enough for date arithmetic.
MOST_DAYS = 100_000
# SQL for whether a row is from no later than the patient's `as_of`. Null for an undated row.
BY_INDEX_DATE = "(as_of IS NULL OR date <= as_of)"


def _in_order(days: list[int]) -> list[int]:
    if len(days) != 2 or days[0] > days[1]:
        raise ValueError("needs the first day and then the last, as in [-90, 90]")
    return days


Days = Annotated[list[Annotated[int, Field(ge=-MOST_DAYS, le=MOST_DAYS, strict=True)]], AfterValidator(_in_order)]


def is_at_least(limit: float) -> str:
    """SQL for whether a measured value reaches a limit. A range must at both ends, and "<5" never does."""
    return f"(value >= {limit!r} AND coalesce(comparator, '') NOT IN ('<', '<='))"


def is_at_most(limit: float) -> str:
    """SQL for whether a measured value is within a limit. A range must be at both ends, and ">5" never is."""
    return f"(coalesce(value_high, value) <= {limit!r} AND coalesce(comparator, '') NOT IN ('>', '>='))"


def may_reach(at_least: float | None, at_most: float | None) -> str:
    """SQL for whether a bound leaves open that the value reaches either limit, as ">5" does for 6.5."""
    tests = ["false"]
    if at_least is not None:
        tests += ["comparator IN ('>', '>=')", f"comparator IN ('<', '<=') AND value > {at_least!r}"]
    if at_most is not None:
        tests += ["comparator IN ('<', '<=')", f"comparator IN ('>', '>=') AND value < {at_most!r}"]
    return f"coalesce({' OR '.join(tests)}, false)"


class ValueRange(Definition):
    """A range of measured values that includes both ends. With neither end, it takes every value."""

    at_least: FiniteFloat | None = None
    at_most: FiniteFloat | None = None

    @model_validator(mode="after")
    def _holds_a_value(self) -> Self:
        if self.at_least is not None and self.at_most is not None and self.at_least > self.at_most:
            raise ValueError("at_least is above at_most, so no value would fit")
        return self


class Selection(Definition):
    """Which findings to take. A finding must fit every key that is given."""

    concept: OneOrMore[str] = Field(default=[])
    """Concepts or code groups. Left out, it means the defining ones."""
    source: OneOrMore[SourceName] = Field(default=[])
    system: OneOrMore[System] = Field(default=[])
    section: OneOrMore[str] = Field(default=[])
    specialty: OneOrMore[str] = Field(default=[])
    """Words of which the encounter's specialty must hold one, in any case."""
    laterality: Literal["right", "left"] | None = None
    """Findings on this side, or on both."""
    category: OneOrMore[CategoryName] = Field(default=[])
    """Findings of any of these categories. One that states no category is unknown."""
    window: Days | None = None
    """The first and last day, counted from the index date."""
    value: Annotated[ValueRange | None, BeforeValidator(limits_in_logmar, ValueRange | str | None)] = None
    """For a measurement: the values in this range, in place of the abnormal ones. For visual acuity it may be in
    words, such as `20/200 or worse`."""

    def condition(self) -> str:
        """SQL for whether a finding or an observation fits every key except `category`, `window` and `value`."""
        tests = [one_of("concept", self.concept) if self.concept else "defining"]
        tests += [one_of(key, values) for key in ("source", "system", "section") if (values := getattr(self, key))]
        if self.specialty:
            tests.append(holds_any("specialty", self.specialty))
        if self.laterality:
            tests.append(one_of("laterality", [self.laterality, "both"]))
        return " AND ".join(tests)

    def counts(self) -> str:
        """SQL for whether an observation that meets `condition` is taken."""
        if self.value is None:
            return "counts"
        ends = ((is_at_least, self.value.at_least), (is_at_most, self.value.at_most))
        return " AND ".join(["measured", *(test(end) for test, end in ends if end is not None)])

    def in_window(self) -> str:
        """SQL for whether an observation is in `window` of `index_date`. Null if either date is not known."""
        if self.window is None:
            return "true"
        first, last = self.window
        return f"(date <= index_date + {last} AND last_day >= index_date + {first})"


class EncounterSelection(Selection):
    """A selection of findings that may also require another finding at the same encounter."""

    same_encounter_as: Selection | None = None
    """Count only at encounters that also have this."""
