"""The model's parameters, and the chance of a patient's counts under them."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from nlp_pheno import late
from nlp_pheno.arrays import Array
from nlp_pheno.models.odds import expit, log_sum

Kind = Literal["code", "mention", "flag", "copied", "negated", "uncertain", "supporting", "normal"]
DEFINING: tuple[Kind, ...] = ("code", "mention", "flag")
CLASSES = ("unaffected", "ruled out", "unconfirmed", "case")
CASE = CLASSES.index("case")
# Rates and shares are stated for a patient with this many encounters.
TYPICAL_ENCOUNTERS = 5

# A case's severity is a standard normal, integrated by three-point Gauss-Hermite quadrature. Each point is a component.
CLASS_OF = np.array([0, 1, 2, CASE, CASE, CASE])
SEVERITY = np.array([0, 0, 0, -np.sqrt(3), 0, np.sqrt(3)])
_LOG_WEIGHT = np.log([1, 1, 1, 1 / 6, 2 / 3, 1 / 6])[:, None]
# Doubts and supporting findings can rank a patient with no defining evidence, but never make them a case.
_MOST_WITHOUT_EVIDENCE = float(np.log(0.2 / 0.8))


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
    never having it, and its slope on severity."""
    mean_age: float
    selected_on: list[str]
    """The indicators that nearly everyone has, as when an extract was pulled by code. Having one tells nothing."""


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
    """One indicator's distinct counts, so that each is worked out once however many patients have it."""

    def __init__(self, indicator: Indicator, encounters: Array, is_truncated: bool) -> None:
        first, self.which = distinct_rows(indicator.count, indicator.trials, encounters)
        self._count, self._trials = indicator.count[first], indicator.trials[first]
        self._log_encounters, self._is_truncated = np.log(encounters[first] / TYPICAL_ENCOUNTERS), is_truncated

    def log_chance(self, rates: Array) -> tuple[Array, Array]:
        """Of each distinct count in each component, less a constant. Its gradient has a middle axis of parameters."""
        value, gradient = self._beta_binomial(rates, self._count)
        if not self._is_truncated:
            return value, gradient
        of_zero, gradient_at_zero = self._beta_binomial(rates, 0 * self._count)
        above_zero, is_seen = -np.expm1(of_zero.clip(max=-1e-12)), self._count > 0
        gradient += (np.exp(of_zero) / above_zero)[:, None] * gradient_at_zero
        return (value - np.log(above_zero)) * is_seen, gradient * is_seen

    def _beta_binomial(self, rates: Array, count: Array) -> tuple[Array, Array]:
        """With extra zeros, for the patients in whom it is never recorded."""
        level, slope, concentration, never, loading = rates[CLASS_OF].T[:, :, None]
        rate = expit(level + slope * self._log_encounters + loading * SEVERITY[:, None]).clip(1e-12, 1 - 1e-12)
        size, trials = np.exp(concentration), self._trials
        steps = [(rate * size, count), ((1 - rate) * size, trials - count), (size, trials)]
        hits, misses, whole = (late.special.gammaln(start + n) - late.special.gammaln(start) for start, n in steps)
        recorded = hits + misses - whole - np.logaddexp(0, never)
        value = np.where(count == 0, np.logaddexp(recorded, -np.logaddexp(0, -never)), recorded)

        hits, misses, whole = (start * (late.special.psi(start + n) - late.special.psi(start)) for start, n in steps)
        share = np.exp(recorded - value)
        by_level, by_size = share * (hits * (1 - rate) - misses * rate), share * (hits + misses - whole)
        by_never = 1 - share - expit(never)
        parts = [by_level, by_level * self._log_encounters, by_size, by_never, by_level * SEVERITY[:, None]]
        return value, np.stack(parts, axis=1)


def log_shares(shares: Array, covariates: Array) -> Array:
    """Of each class, for each patient, before any evidence is seen."""
    logits = shares @ covariates
    return np.asarray(logits - log_sum(logits))


def log_components(log_share: Array) -> Array:
    return np.asarray(log_share[CLASS_OF] + _LOG_WEIGHT)


def log_joint(parameters: Parameters, patients: Patients) -> Array:
    """For each component and patient."""
    joint = log_components(log_shares(parameters.shares, patients.covariates(parameters.mean_age)))
    for name, rates in parameters.rates.items():
        table = CountTable(patients.indicators[name], patients.encounters, name in parameters.selected_on)
        joint += table.log_chance(rates)[0][:, table.which]
    return joint


def log_odds(parameters: Parameters, patients: Patients) -> Array:
    """Of being a case."""
    joint = log_joint(parameters, patients)
    odds = log_sum(joint[CLASS_OF == CASE]) - log_sum(joint[CLASS_OF != CASE])
    return np.where(patients.defining > 0, odds, np.minimum(odds, _MOST_WITHOUT_EVIDENCE))


def class_posteriors(parameters: Parameters, patients: Patients) -> Array:
    """For each class and patient."""
    joint = log_joint(parameters, patients)
    return by_class(np.exp(joint - log_sum(joint)))


def by_class(components: Array) -> Array:
    return np.add.reduceat(components, np.arange(len(CLASSES)))
