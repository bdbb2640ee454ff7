"""How well scores order patients, and how true their probabilities are, with weighted charts."""

from typing import Any

import numpy as np

from nlp_pheno import late
from nlp_pheno.arrays import Array
from nlp_pheno.validation.accuracy import interval
from nlp_pheno.validation.intervals import delong, placements, weighted_wilson
from nlp_pheno.validation.results import Curves, Discrimination, Estimate, Yield
from nlp_pheno.validation.review import Review

_DRAWS = 2000
_CURVE_POINTS = 500


def curves(scores: Array, cases: Array, weights: Array) -> Curves:
    """The weighted ROC and precision-recall curves. They are empty if the charts hold one class."""
    if cases.all() or not cases.any():
        return Curves()
    rank = np.unique(scores, return_inverse=True)[1]
    false_positives, sensitivity, _ = late.metrics.roc_curve(cases, rank, sample_weight=weights)
    precision, recall, _ = late.metrics.precision_recall_curve(
        cases, rank, sample_weight=weights, drop_intermediate=True
    )
    return Curves(roc=_points(false_positives, sensitivity), precision_recall=_points(recall[::-1], precision[::-1]))


def _points(x: Array, y: Array) -> list[tuple[float, float]]:
    kept = np.unique(np.linspace(0, len(x) - 1, _CURVE_POINTS).round().astype(int))
    return [(round(float(x[point]), 6), round(float(y[point]), 6)) for point in kept]


def calibration(probability: Array, cases: Array, weights: Array, edges: Array) -> list[Yield]:
    """The observed share of cases and the mean probability, from each edge up to the next."""
    bins = np.clip(np.searchsorted(edges, probability, side="right") - 1, 0, len(edges) - 2)
    found = []
    for number in np.unique(bins):
        name, inside = f"{edges[number]:.3g} to {edges[number + 1]:.3g}", bins == number
        mean = float(np.average(probability[inside], weights=weights[inside]))
        found.append(_yield(name, cases[inside], weights[inside], mean_probability=mean))
    return found


def _yield(name: str, cases: Array, weights: Array, **more: Any) -> Yield:
    return Yield(name=name, charts=len(cases), cases=int(cases.sum()), observed=weighted_wilson(cases, weights), **more)


def yield_by_probability(review: Review, probability: Array) -> list[Yield]:
    """Calibration in tenths of probability, among the reviewed charts that have one."""
    known = np.isfinite(probability[review.rows])
    return calibration(
        probability[review.rows][known], review.cases[known], review.stands_for[known], np.arange(11) / 10
    )


def band_yields(review: Review) -> list[Yield]:
    """The share of cases among each band's reviewed charts."""
    return [
        _yield(name, review.cases[inside], review.stands_for[inside], patients=int(size))
        for band, (name, size) in enumerate(zip(review.bands.names, review.bands.sizes, strict=True))
        for inside in [review.chart_bands == band]
    ]


def discrimination(name: str, probability: Array, cases: Array, weights: Array) -> Discrimination:
    """The C statistic, its curves and decile calibration on one part of the training charts."""
    deciles = np.quantile(probability, np.linspace(0, 1, 11))
    return Discrimination(
        name=name,
        charts=len(cases),
        auc=delong(probability, cases, weights),
        curves=curves(probability, cases, weights),
        calibration=calibration(probability, cases, weights, deciles),
    )


def population_scores(review: Review, scores: Array, probability: Array) -> tuple[Estimate, Estimate, Estimate]:
    """AUC, Brier score, and observed over expected cases. The last two cover the patients who have a probability.

    Intervals come from a Bayesian bootstrap within bands. Each band also gets one pseudo-observation with a random
    label, since a plain bootstrap shows no uncertainty in a band with no case.
    """
    rank = np.unique(scores[review.rows], return_inverse=True)[1]
    scored = np.isfinite(probability[review.rows])
    expected = np.nan_to_num(probability[review.rows])

    def statistics(case: Array, noncase: Array) -> Array:
        auc = case @ placements(rank, noncase) / case.sum()
        case, noncase = case * scored, noncase * scored
        brier = (case @ (1 - expected) ** 2 + noncase @ expected**2) / (case + noncase).sum()
        return np.array([auc, brier, case.sum() / ((case + noncase) @ expected)])

    rng = np.random.default_rng(0)
    members = [np.flatnonzero(review.chart_bands == band) for band in np.unique(review.chart_bands)]
    with np.errstate(invalid="ignore", divide="ignore"):
        values = statistics(review.stands_for * review.cases, review.stands_for * ~review.cases)
        draws = np.array([statistics(*_redraw(review, members, rng)) for _ in range(_DRAWS)])
    no_probability = "the model gives these patients no probability"
    why_not = ("the reviewed charts hold one class", no_probability, no_probability)
    auc, brier, ratio = (
        interval(float(value), *np.nanquantile(column, [0.025, 0.975]))
        if np.isfinite(value)
        else Estimate(why_not=reason)
        for value, column, reason in zip(values, draws.T, why_not, strict=True)
    )
    return auc, brier, ratio


def _redraw(review: Review, members: list[Array], rng: np.random.Generator) -> tuple[Array, Array]:
    """How many cases, and how many non-cases, each chart stands for in one draw."""
    gamma = rng.standard_exponential(len(review.rows)) * review.stands_for
    weights = np.array([gamma * review.cases, gamma * ~review.cases])
    for band in members:
        pseudo = band[rng.integers(len(band))]
        weights[rng.integers(2), pseudo] += rng.standard_exponential() * review.stands_for[pseudo]
        weights[:, band] *= review.stands_for[band].sum() / weights[:, band].sum()
    return weights[0], weights[1]
