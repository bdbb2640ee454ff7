"""A choice of findings, as features and criteria make it."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from nlp_pheno.codes import System
from nlp_pheno.definitions.acuity import limits_in_logmar
from nlp_pheno.definitions.base import Definition, OneOrMore
from nlp_pheno.definitions.categories import CategoryName
from nlp_pheno.definitions.values import ValueRange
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
        return f"measured AND {self.value.holds()}" if self.value else "counts"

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


class Taking(Selection):
    """A drug era, or several at the same time. Each concept is one drug or class."""

    at_once: int = Field(default=1, ge=1, strict=True)
    """This many of the concepts, or more, are taken at the same time."""
    for_days: int = Field(default=1, ge=1, le=MOST_DAYS, strict=True)
    """They have been taken together for this long, counting the first day."""
    gap_days: int = Field(default=30, ge=0, le=MOST_DAYS, strict=True)
    """An era goes on through this many days without the drug."""
    supply_days: int = Field(default=30, ge=1, le=MOST_DAYS, strict=True)
    """How long a record with no end is taken to last."""

    @model_validator(mode="after")
    def _names_enough(self) -> Self:
        if len(set(self.concept)) < self.at_once:
            raise ValueError(f"needs {self.at_once} or more drugs under `concept`")
        if self.value or self.category:
            raise ValueError("takes no `value` or `category`")
        return self
