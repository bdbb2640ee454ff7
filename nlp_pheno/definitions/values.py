"""Limits on measured values, and the SQL that compares an observation with them."""

from typing import Literal, Self

from pydantic import Field, FiniteFloat, model_validator

from nlp_pheno.definitions.base import Definition

# SQL on observations of measured values. A note that gives an earlier number may only be quoting it.
IS_RESTATED = """coalesce(note_id NOT NULL AND (
    copied OR date > min(date) OVER (PARTITION BY patient_id, concept, laterality, value)), false)"""
_ENDS = ("at_least", "above", "at_most", "below")


def is_at_least(limit: float | str) -> str:
    """SQL for whether a measured value reaches a limit. A range must at both ends, and "<5" never does."""
    return f"(value >= {limit} AND coalesce(comparator, '') NOT IN ('<', '<='))"


def is_at_most(limit: float | str) -> str:
    """SQL for whether a measured value is within a limit. A range must be at both ends, and ">5" never is."""
    return f"(coalesce(value_high, value) <= {limit} AND coalesce(comparator, '') NOT IN ('>', '>='))"


def may_reach(at_least: float | str | None, at_most: float | str | None) -> str:
    """SQL for whether a bound leaves open that the value reaches either limit, as ">5" does for 6.5."""
    tests = ["false"]
    if at_least is not None:
        tests += ["comparator IN ('>', '>=')", f"comparator IN ('<', '<=') AND value > {at_least}"]
    if at_most is not None:
        tests += ["comparator IN ('<', '<=')", f"comparator IN ('>', '>=') AND value < {at_most}"]
    return f"coalesce({' OR '.join(tests)}, false)"


def for_each_sex(given: object) -> object:
    """One number as the same for both sexes."""
    return {"female": given, "male": given} if isinstance(given, int | float) else given


class BySex(Definition):
    """A limit that may differ between women and men."""

    female: float = Field(gt=0, allow_inf_nan=False)
    male: float = Field(gt=0, allow_inf_nan=False)


class Limits(Definition):
    """A range of measured values. With neither end, it takes every value."""

    at_least: FiniteFloat | None = None
    at_most: FiniteFloat | None = None
    above: FiniteFloat | None = None
    below: FiniteFloat | None = None
    times: Literal["upper_limit_of_normal"] | None = None
    """The ends are multiples of the row's own upper limit of normal, or else of the measurement's."""

    @model_validator(mode="after")
    def _holds_a_value(self) -> Self:
        for one, other in (_ENDS[:2], _ENDS[2:]):
            if {one, other} <= self.ends.keys():
                raise ValueError(f"has both {one} and {other}; keep one")
        if len(self.ends) == 2:
            (lower, low), (upper, high) = self.ends.items()
            if low > high or (low == high and (lower, upper) != ("at_least", "at_most")):
                raise ValueError(
                    f"{lower} is {'above' if low > high else 'the same as'} {upper}, so no value would fit"
                )
        if self.times and not self.ends:
            raise ValueError("`times` needs a limit, as in at_least: 3")
        return self

    @property
    def ends(self) -> dict[str, float]:
        """Those that are given, the lower one first."""
        return {key: end for key in _ENDS if (end := getattr(self, key)) is not None}

    def holds(self) -> str:
        """SQL for whether a measured value is shown to lie inside. Null where a limit is not known."""
        tests = []
        for key, limit in self._limits().items():
            tests.append(is_at_least(limit) if key in _ENDS[:2] else is_at_most(limit))
            if key == "above":
                tests.append(f"(value > {limit} OR coalesce(comparator, '') = '>')")
            if key == "below":
                tests.append(f"(coalesce(value_high, value) < {limit} OR coalesce(comparator, '') = '<')")
        return f"({' AND '.join(tests) or 'true'})"

    def may_hold(self) -> str:
        """SQL for whether a bound, or a limit that is not known, leaves it open."""
        limits = self._limits().items()
        tests = [may_reach(limit, None) if key in _ENDS[:2] else may_reach(None, limit) for key, limit in limits]
        return f"({' AND '.join(tests) or 'false'}{' OR upper_limit_of_normal IS NULL' * bool(self.times)})"

    def _limits(self) -> dict[str, str]:
        # Rounded, as 3 times 1.1 is otherwise more than 3.3.
        form = "round({!r} * upper_limit_of_normal, 7)" if self.times else "{!r}"
        return {key: form.format(end) for key, end in self.ends.items()}


class ValueRange(Limits):
    """One range for everyone, or one for each sex."""

    female: Limits | None = None
    male: Limits | None = None

    @model_validator(mode="after")
    def _covers_everyone_once(self) -> Self:
        if bool(self.female) != bool(self.male):
            raise ValueError("needs limits for both `female` and `male`")
        if self.female and self.ends:
            raise ValueError("has limits beside `female` and `male`; move them inside")
        return self

    def holds(self) -> str:
        """As for one range. For a patient of neither sex, or of none that is known, both must agree."""
        if not (self.female and self.male):
            return super().holds()
        female, male = self.female.holds(), self.male.holds()
        return f"""CASE WHEN sex = 'female' THEN {female} WHEN sex = 'male' OR {female} = {male} THEN {male} END"""

    def may_hold(self) -> str:
        if not (self.female and self.male):
            return super().may_hold()
        female, male = self.female.may_hold(), self.male.may_hold()
        return f"""CASE sex WHEN 'female' THEN {female} WHEN 'male' THEN {male}
                            ELSE {female} OR {male} OR {self.holds()} IS NULL END"""


class Change(Definition):
    """How far a value has moved from an earlier one."""

    by: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    """By this much or more, in the measurement's unit."""
    to_times: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    """To this multiple of the earlier value, or beyond it."""
    within_days: int = Field(ge=1, le=100_000, strict=True)
    """Days of 24 hours where both values have a time of day, and otherwise calendar days."""

    @model_validator(mode="after")
    def _has_one_size(self) -> Self:
        if (self.by is None) == (self.to_times is None):
            raise ValueError("needs either `by` or `to_times`")
        return self
