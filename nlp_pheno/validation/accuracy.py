"""Sensitivity, PPV and their kin for a whole population, from a stratified chart review.

Patients fall into cells by band and by prediction, and each cell's size is known. Only the number of cases in each
cell is uncertain. Each limit comes from Beta draws with one pseudo-observation, so a band with no case among its
charts still shows that it could hide some. With a first phase, cells are split by its answers, and how many patients
each part holds is uncertain too.
"""

from bisect import bisect_left
from dataclasses import dataclass, replace
from typing import get_args

import numpy as np

from nlp_pheno.arrays import Array
from nlp_pheno.validation.allocation import allocate_optimally, neyman_weights
from nlp_pheno.validation.results import Accuracy, Estimate, Measure
from nlp_pheno.validation.review import Review

MEASURES: tuple[Measure, ...] = get_args(Measure)
_DRAWS = 5000
# The share of draws in which the pseudo-observation is unfavourable: 1 gives Clopper and Pearson's limits, which are
# wider than needed, and 1/2 the mid-p limits, which can cover too seldom.
_UNFAVOURABLE = 0.55
# A measure is withheld when patients unlike any reviewed chart could move it by more than this.
_UNREVIEWED_BAND, _UNREVIEWED_CELL = 0.1, 0.25
_NEED_PREDICTED, _NEED_OTHERS = set(MEASURES) - {"npv"}, set(MEASURES) - {"ppv"}


@dataclass(frozen=True)
class _Cells:
    band: Array
    predicted: Array
    patients: Array
    charts: Array
    effective: Array
    rate: Array
    share: Array
    concentration: Array
    """These two are as in `Parts`."""
    is_split: bool
    """Whether there is a first phase."""

    @property
    def together(self) -> Array:
        """For each pair, whether they are parts of one cell."""
        return np.asarray((self.band[:, None] == self.band) & (self.predicted[:, None] == self.predicted))

    def unreviewed(self, rng: np.random.Generator) -> Array:
        """Draws of how many patients in each cell have no chart. Only a first phase leaves that in doubt."""
        left = self.patients - self.charts - self.share
        if not self.share.any():
            return np.asarray(left)
        gamma = rng.gamma(self.concentration, size=(_DRAWS, len(left))) + 1e-200 * self.share
        together = self.together.astype(float)
        return np.asarray(left + gamma / (gamma @ together).clip(1e-300) * (self.share @ together)).clip(0)

    def measures(self, cases: Array) -> dict[Measure, Array]:
        """The measures, given the cases in each cell along the last axis."""
        found, missed = cases[..., self.predicted].sum(axis=-1), cases[..., ~self.predicted].sum(axis=-1)
        positives, negatives = self.patients[self.predicted].sum(), self.patients[~self.predicted].sum()
        with np.errstate(invalid="ignore", divide="ignore"):
            return {
                "sensitivity": found / (found + missed),
                "specificity": (negatives - missed) / (negatives - missed + positives - found),
                "ppv": found / positives,
                "npv": (negatives - missed) / negatives,
                "f1": 2 * found / (positives + found + missed),
                "prevalence": (found + missed) / (positives + negatives),
            }

    def pseudo(self, reach: Array) -> Array:
        """Each cell's share of a pseudo-observation, which can move its rate by at most `reach`.

        On each side of the threshold, it is whole where weights are largest. A cell that is split into parts still
        has only one, in the part where it does most.
        """
        weight = np.where(self.charts > 0, (self.patients - self.charts) / np.maximum(self.effective, 1), 0)
        if self.is_split:
            # A part whose rate cannot move this way must not set the scale for those that can.
            effect = weight * reach
            weight = weight * (effect > 0) * (effect >= (effect * self.together).max(axis=1, initial=0))
        heaviest = np.where(
            self.predicted, *(weight[side].max(initial=1e-9) for side in (self.predicted, ~self.predicted))
        )
        return np.where(self.charts > 0, weight / heaviest, 1)

    def limits(self) -> dict[Measure, tuple[float, float]]:
        """The 95% limits."""
        rng, shape = np.random.default_rng(0), (_DRAWS, len(self.rate))
        case, noncase, extra_case = (
            rng.gamma(charts, size=shape)
            for charts in (self.rate * self.effective, (1 - self.rate) * self.effective, self.pseudo(1 - self.rate))
        )
        extra_noncase = rng.gamma(self.pseudo(self.rate), size=shape) if self.is_split else extra_case
        unreviewed = self.unreviewed(rng)
        trials = np.maximum(np.rint(unreviewed).astype(int), unreviewed > 0)
        lower, upper = (
            self.rate * self.charts
            + rng.binomial(trials, np.minimum(cases / (case + noncase + extra), 1)) * (unreviewed / trials.clip(1))
            for cases, extra in ((case, extra_noncase), (case + extra_case, extra_case))
        )
        # A cell with no chart has only the pseudo-observation to show its doubt.
        is_strict = (rng.random((_DRAWS, 1)) < _UNFAVOURABLE) | (self.charts == 0)
        fewest, most = np.where(is_strict, lower, upper), np.where(is_strict, upper, lower)
        worst, best = (self.measures(np.where(self.predicted, *sides)) for sides in ((fewest, most), (most, fewest)))
        worst["prevalence"], best["prevalence"] = (self.measures(cases)["prevalence"] for cases in (fewest, most))
        return {
            measure: (
                float(np.quantile(np.nan_to_num(worst[measure], nan=0), 0.025)),
                float(np.quantile(np.nan_to_num(best[measure], nan=1), 0.975)),
            )
            for measure in MEASURES
        }

    def largest_change(self, unknown: Array, measure: Measure) -> float:
        """How far the `unknown` cells could move a measure. Prevalence is judged against its own size."""
        corners = [np.where(self.predicted, above, below) for above in (0, 1) for below in (0, 1)]
        values = self.measures(np.where(unknown, corners, self.rate) * self.patients)[measure]
        values = values[np.isfinite(values)]
        return float(np.ptp(values) / (max(values.max(), 1e-12) if measure == "prevalence" else 1))


def _cells(review: Review, predicted: Array, among: Array | None, counting: Array | None = None) -> _Cells:
    """With `counting`, the same cells, but only those patients are counted in them."""
    cell, count = review.bands.index * 2 + predicted, 2 * len(review.bands.names)
    # Those who are not `among` go to a last cell, which is dropped.
    parts = review.split(cell if among is None else np.where(among, cell, count), count + 1)
    charts, weights = parts.index[review.rows], review.weights * parts.expansion[review.rows]
    cell, part = np.indices(parts.patients.shape).reshape(2, -1)
    kept = (cell < count) & (parts.patients.ravel() > 1e-9)
    total, cases, squares, read = (
        np.bincount(charts, each, len(kept))[kept] for each in (weights, weights * review.cases, weights**2, None)
    )
    band, patients = cell[kept] // 2, parts.patients.ravel()
    with np.errstate(invalid="ignore"):
        rate = np.minimum(np.where(total > 0, cases / total, review.part_rates[band, part[kept]]), 1)
        effective = np.nan_to_num(total**2 / squares)
    counted = patients if counting is None else np.bincount(parts.index[counting], minlength=len(kept))
    share, concentration = (each.ravel()[kept] for each in (parts.share, parts.concentration))
    is_split = bool(review.first_phase)
    return _Cells(band, cell[kept] % 2 == 1, counted[kept], read, effective, rate, share, concentration, is_split)


def estimate_accuracy(
    review: Review, predicted: Array, name: str, among: Array | None = None, threshold: float | None = None
) -> Accuracy:
    """The accuracy of `predicted` in the population, or in the part of it that `among` marks."""
    cells = _cells(review, predicted, among)
    values, limits = cells.measures(cells.rate * cells.patients), cells.limits()
    measures = {}
    for measure in MEASURES:
        why_not = _why_not(review, cells, measure)
        measures[measure] = Estimate(why_not=why_not) if why_not else interval(float(values[measure]), *limits[measure])
    return Accuracy(
        name=name,
        patients=round(cells.patients.sum()),
        predicted=round(cells.patients[cells.predicted].sum()),
        charts=int(cells.charts.sum()),
        measures=measures,
        threshold=threshold,
    )


def interval(value: float, low: float, high: float) -> Estimate:
    """An estimate from a value and its limits, which are widened to hold the value."""
    value, low, high = (round(float(number), 12) for number in (value, low, high))
    return Estimate(value=value, low=min(low, value), high=max(high, value))


def _why_not(review: Review, cells: _Cells, measure: Measure) -> str | None:
    if not cells.charts.any():
        return "no chart was reviewed"
    if measure == "ppv" and not cells.predicted.any():
        return "nobody is predicted a case"
    if measure == "npv" and cells.predicted.all():
        return "everybody is predicted a case"
    if measure in ("sensitivity", "f1") and not (cells.rate * cells.charts).any():
        return "no reviewed chart is a case"
    if measure == "specificity" and not ((1 - cells.rate) * cells.charts).any():
        return "no reviewed chart is a non-case"
    for side, measures, whom in (
        (cells.predicted, _NEED_PREDICTED, "predicted case"),
        (~cells.predicted, _NEED_OTHERS, "predicted non-case"),
    ):
        if measure in measures and side.any() and not cells.charts[side].any():
            return f"no {whom} was reviewed"
    unreviewed = review.unreviewed[cells.band]
    for unknown, tolerance, which in (
        (unreviewed, _UNREVIEWED_BAND, "no chart"),
        (cells.charts == 0, _UNREVIEWED_CELL, "no such chart"),
    ):
        if cells.largest_change(unknown, measure) > tolerance:
            names = "; ".join(review.bands.names[band] for band in np.unique(cells.band[unknown]))
            return f"{which} was reviewed in the band: {names}"
    return None


def more_charts_needed(
    review: Review, predicted: Array, free: Array, measure: Measure, half_width: float
) -> tuple[int, float]:
    """How many more charts would give this half width, if the rates held, and the half width that they give.

    They come from the `free` patients, and go where they narrow it most. If those cannot do it, it is all that help.
    """
    cells, spare = _cells(review, predicted, None), _cells(review, predicted, None, counting=free).patients
    per_chart = np.where(cells.charts > 0, cells.effective / np.maximum(cells.charts, 1), 1)
    rates = (cells.rate * cells.charts + 0.5) / (cells.charts + 1)
    spread = neyman_weights(measure, cells.patients, rates, cells.predicted)
    room = np.minimum(spare, cells.patients - cells.charts).astype(int) * (spread > 0)

    def reached(more: int) -> float:
        charts = cells.charts + allocate_optimally(more, spread, cells.charts, room)
        low, high = replace(cells, charts=charts, effective=charts * per_chart).limits()[measure]
        return (high - low) / 2

    needed = bisect_left(range(int(room.sum())), True, key=lambda more: reached(more) <= half_width)
    if review.first_phase and reached(needed) > half_width:
        # The first phase has too few patients left, but `sample` goes on to the unread.
        one_phase = replace(review, weights=review.stands_for, first_phase=None)
        further = more_charts_needed(one_phase, predicted, free, measure, half_width)
        return further if further[1] < reached(needed) else (needed, reached(needed))
    return needed, reached(needed)
