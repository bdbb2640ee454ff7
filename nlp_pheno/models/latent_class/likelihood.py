"""The model's parameters, and the chance of a patient's counts under them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from nlp_pheno import late
from nlp_pheno.arrays import Array
from nlp_pheno.models.odds import expit, log_sum

Kind = Literal[
    "code", "mention", "flag", "copied", "repeat", "together", "negated", "uncertain", "supporting", "normal"
]
DEFINING: tuple[Kind, ...] = ("code", "mention", "flag")
CLASSES = ("unaffected", "ruled out", "unconfirmed", "lasting case", "one-off case")
LASTING, ONE_OFF = 3, 4
# Rates and shares are stated for a patient with this many encounters.
TYPICAL_ENCOUNTERS = 5

# A lasting case's severity is a standard normal, integrated by Gauss-Hermite quadrature. Each point is a component.
CLASS_OF = np.array([0, 1, 2, LASTING, LASTING, LASTING, ONE_OFF])
IS_CASE = CLASS_OF >= LASTING
SEVERITY = np.array([0, 0, 0, -np.sqrt(3), 0, np.sqrt(3), 0])
_LOG_WEIGHT = np.log([1, 1, 1, 1 / 6, 2 / 3, 1 / 6, 1])[:, None]


@dataclass(frozen=True)
class Indicator:
    """One kind of evidence: each patient has it `count` times in `trials`."""

    kind: Kind
    count: Array
    trials: Array


@dataclass(frozen=True)
class Patients:
    indicators: dict[str, Indicator]
    encounters: Array
    age: Array
    """In years, or NaN."""

    @property
    def defining(self) -> Array:
        """How many pieces of defining evidence each has."""
        counts = [each.count for each in self.indicators.values() if each.kind in DEFINING]
        return np.asarray(sum(counts, np.zeros(len(self.encounters))))

    def take(self, rows: Array) -> Self:
        taken = {name: Indicator(i.kind, i.count[rows], i.trials[rows]) for name, i in self.indicators.items()}
        return type(self)(taken, self.encounters[rows], self.age[rows])

    def covariates(self, mean_age: float) -> Array:
        """What the classes' shares depend on: a constant, ln(encounters), and age in decades."""
        decades = np.nan_to_num(self.age - mean_age) / 10
        return np.stack([np.ones(len(decades)), np.log(self.encounters / TYPICAL_ENCOUNTERS), decades])


@dataclass(frozen=True)
class Parameters:
    shares: Array
    """For each class, the multinomial logit's coefficients for the covariates."""
    rates: dict[str, Array]
    """For each indicator and class: the logit of its rate, its slope on ln(encounters), ln(concentration), the logit of
    never having it, its slope on severity, and the slope of ln(concentration) on ln(encounters)."""
    mean_age: float
    selected_on: Sequence[str] = ()
    """Indicators whose counts are zero-truncated."""
    is_bounded: bool = True
    """Whether `scoring.log_odds` bounds its scores. These last two differ only in a model stored in format 2."""


def distinct_rows(*columns: Array) -> tuple[Array, Array]:
    """A position for each distinct row of whole numbers, in sorted order, and which of them each row is."""
    key = np.zeros(len(columns[0]), dtype=np.int64)
    for column in columns:
        size = int(column.max(initial=0)) + 1
        if int(key.max(initial=0)) * size >= 2**62:
            key = np.unique(key, return_inverse=True)[1]
        key = key * size + column.astype(np.int64)
    _, first, which = np.unique(key, return_index=True, return_inverse=True)
    return first, which


class CountTable:
    """The indicators' distinct counts, so that each is worked out once however many patients have it.

    `which` has a row for each indicator, with each patient's column of the table. `spans` are each one's columns.
    """

    def __init__(self, indicators: Sequence[Indicator], encounters: Array) -> None:
        self.which = np.empty((len(indicators), len(encounters)), int)
        self.spans: list[slice] = []
        columns = np.empty((5, 0))
        for number, each in enumerate(indicators):
            first, which = distinct_rows(each.count, each.trials, encounters)
            self.which[number] = columns.shape[1] + which
            self.spans.append(slice(columns.shape[1], columns.shape[1] + len(first)))
            can_be_sure = (each.trials[first] > 0) & (each.kind in ("code", "mention"))
            own = [each.count[first], each.trials[first], encounters[first], can_be_sure, np.full(len(first), number)]
            columns = np.hstack([columns, own])
        self._count, self._trials, encounters, can_be_sure, owners = columns
        self._owners, self._log_encounters = owners.astype(int), np.log(encounters / TYPICAL_ENCOUNTERS)
        self._is_sure = (CLASS_OF == ONE_OFF)[:, None] & (can_be_sure == 1)

    def log_chance(self, rates: Array) -> tuple[Array, Array]:
        """Of each distinct count in each component, less a constant. Its gradient has a middle axis of parameters.

        It is beta-binomial with extra zeros, for the patients in whom the indicator is never recorded. A one-off
        case who is recorded at all has one sure code or mention, and only the others are counted so. `rates` has
        those of each indicator.
        """
        count, trials = (self._count - self._is_sure).clip(0), self._trials - self._is_sure
        level, slope, concentration, never, loading, runs = rates[:, CLASS_OF].T.take(self._owners, axis=2)
        rate = expit(level + slope * self._log_encounters + loading * SEVERITY[:, None]).clip(1e-12, 1 - 1e-12)
        size = np.exp(concentration + runs * self._log_encounters)
        steps = [(rate * size, count), ((1 - rate) * size, trials - count), (size, trials)]
        hits, misses, whole = (late.special.gammaln(start + n) - late.special.gammaln(start) for start, n in steps)
        recorded = hits + misses - whole - np.logaddexp(0, never)
        # The binomial coefficient is left out, and that of the others is count / trials of it.
        recorded += np.where(self._is_sure, np.log((self._count / self._trials.clip(1)).clip(1e-300)), 0)
        value = np.where(self._count == 0, np.logaddexp(recorded, -np.logaddexp(0, -never)), recorded)

        hits, misses, whole = (start * (late.special.psi(start + n) - late.special.psi(start)) for start, n in steps)
        share = np.exp(recorded - value)
        by_level, by_size = share * (hits * (1 - rate) - misses * rate), share * (hits + misses - whole)
        by_never = 1 - share - expit(never)
        parts = [by_level, by_level * self._log_encounters, by_size, by_never, by_level * SEVERITY[:, None]]
        parts.append(by_size * self._log_encounters)
        return value, np.stack(parts, axis=1)


def log_shares(shares: Array, covariates: Array) -> Array:
    """Of each class, for each patient, before any evidence is seen."""
    logits = shares @ covariates
    return np.asarray(logits - log_sum(logits))


def log_components(log_share: Array) -> Array:
    return np.asarray(log_share[CLASS_OF] + _LOG_WEIGHT)


def _log_chance(indicator: Indicator, encounters: Array, rates: Array) -> Array:
    table = CountTable([indicator], encounters)
    return np.asarray(table.log_chance(rates[None])[0].take(table.which[0], axis=1))


def log_joint(parameters: Parameters, patients: Patients) -> Array:
    """For each component and patient."""
    joint = log_components(log_shares(parameters.shares, patients.covariates(parameters.mean_age)))
    for name, rates in parameters.rates.items():
        each = patients.indicators[name]
        value = _log_chance(each, patients.encounters, rates)
        if name in parameters.selected_on:
            of_zero = _log_chance(replace(each, count=0 * each.count), patients.encounters, rates)
            value = (value - np.log(-np.expm1(of_zero.clip(max=-1e-12)))) * (each.count > 0)
        joint += value
    return joint


def class_posteriors(parameters: Parameters, patients: Patients) -> Array:
    """For each class and patient."""
    joint = log_joint(parameters, patients)
    return by_class(np.exp(joint - log_sum(joint)))


def by_class(components: Array) -> Array:
    return np.add.reduceat(components, np.searchsorted(CLASS_OF, np.arange(len(CLASSES))))
