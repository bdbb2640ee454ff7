"""Choosing a threshold, in training or after a validation, and how many more charts would confirm it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from nlp_pheno.arrays import Array
from nlp_pheno.errors import UserError
from nlp_pheno.validation.accuracy import estimate_accuracy, more_charts_needed
from nlp_pheno.validation.results import Accuracy, Counted, Measure, MoreCharts, Sweep, WantedThreshold
from nlp_pheno.validation.review import Review

PROBABILITY_THRESHOLDS = [0.01, *(step / 20 for step in range(1, 20)), 0.99]
_STEP = 0.5
_MOST_STEPS = 2000
_FOLDS = 5
# Above the review band PPV is at least this, and below it sensitivity is.
_REVIEW_LIMIT = 0.95
_TARGETED: tuple[Measure, ...] = ("ppv", "sensitivity")


def count_accuracy(
    name: str, predicted: Array, cases: Array, weights: Array, threshold: float | None = None
) -> Counted:
    """The weighted accuracy of `predicted`, with no intervals."""
    cells = np.bincount(2 * predicted.astype(int) + cases, weights, minlength=4)
    return _counted(name, threshold, *cells)


def _counted(name: str, threshold: float | None, tn: float, fn: float, fp: float, tp: float) -> Counted:
    def share(part: float, rest: float) -> float | None:
        return part / (part + rest) if part + rest > 1e-9 else None

    return Counted(
        name=name,
        threshold=threshold,
        sensitivity=share(tp, fn),
        specificity=share(tn, fp),
        ppv=share(tp, fp),
        npv=share(tn, fn),
        f1=share(2 * tp, fp + fn),
    )


def is_clearly_better(one: Array, other: Array, cases: Array, weights: Array) -> bool:
    """Whether the first probabilities have the lower weighted Brier score, by two standard errors of the difference."""
    gain, share = (other - cases) ** 2 - (one - cases) ** 2, weights / weights.sum()
    mean = share @ gain
    return bool(mean > 2 * np.sqrt(share**2 @ (gain - mean) ** 2))


def threshold_table(probability: Array, cases: Array, weights: Array) -> list[Counted]:
    """The weighted accuracy at each of `PROBABILITY_THRESHOLDS`."""
    return [count_accuracy(f"{cut:g}", probability >= cut, cases, weights, cut) for cut in PROBABILITY_THRESHOLDS]


def sweep(scores: Array, cases: Array, weights: Array, reference: str, site: str | None = None) -> Sweep:
    """Accuracy at every half bit from the top score to 0. Of steps that tie for the best F1, the middle wins."""
    order = np.argsort(scores, kind="stable")
    cases_below, others_below = (np.append(0, (weights * group)[order].cumsum()) for group in (cases, ~cases))
    top = float(scores.max())
    cuts = top - _STEP * np.arange(int(max(top, 0) / _STEP) + 1)
    below = np.searchsorted(scores[order], cuts)
    steps = [
        _counted(f"{cut:.4g}", float(cut), tn, fn, others_below[-1] - tn, cases_below[-1] - fn)
        for cut, tn, fn in zip(cuts, others_below[below], cases_below[below], strict=True)
    ]
    f1 = np.array([step.f1 or 0 for step in steps])
    tied = np.flatnonzero(f1 >= f1.max() - 1e-12)
    return Sweep(site=site, reference=reference, steps=steps[-_MOST_STEPS:], best=steps[tied[len(tied) // 2]])


def held_out_predictions(scores: Array, cases: Array, weights: Array) -> Array:
    """Each patient's prediction at the threshold that a sweep of the other four fifths chose."""
    folds = np.empty(len(scores), dtype=int)
    folds[np.lexsort((scores, cases))] = np.arange(len(scores)) % _FOLDS
    predicted = np.zeros(len(scores), dtype=bool)
    for fold in np.unique(folds):
        rest = folds != fold
        predicted[~rest] = scores[~rest] >= sweep(scores[rest], cases[rest], weights[rest], "").best.threshold
    return predicted


def review_band(found: Sweep) -> tuple[float, float]:
    """The range of scores around the best threshold that needs review, at least one bit to each side."""
    best = found.best.threshold or 0.0
    cuts = [(step.threshold or 0.0, step) for step in found.steps]
    sensitive = [cut for cut, step in cuts if cut <= best and (step.sensitivity or 0) >= _REVIEW_LIMIT]
    precise = [cut for cut, step in cuts if cut >= best and (step.ppv or 0) >= _REVIEW_LIMIT]
    return min(max(sensitive, default=cuts[-1][0]), best - 1), max(min(precise, default=cuts[0][0]), best + 1)


@dataclass(frozen=True)
class ValidationTargets:
    """The PPV or sensitivity that a threshold should give, and half the wanted width of their intervals."""

    ppv: float | None = None
    sensitivity: float | None = None
    half_width: float = 0.05

    def __post_init__(self) -> None:
        for name, value in (("PPV", self.ppv), ("sensitivity", self.sensitivity), ("precision", self.half_width)):
            if value is not None and not 0 < value <= 1:
                raise UserError(f"The wanted {name}, {value:g}, must be above 0 and at most 1: write 5% as 0.05.")


def threshold_estimates(review: Review, scores: Array, probability: Array) -> list[Accuracy]:
    """Accuracy at round probabilities or, with none, at scores that part the reviewed charts evenly. Lowest first."""
    values, cuts = probability, PROBABILITY_THRESHOLDS
    if np.isnan(probability).all():
        reviewed = scores[review.rows][np.isfinite(scores[review.rows])]
        distinct = np.unique(np.floor(reviewed * 100) / 100)
        spread = np.unique(np.linspace(0, len(distinct) - 1, min(20, len(distinct))).astype(int))
        values, cuts = scores, distinct[spread].tolist()
    return [estimate_accuracy(review, values >= cut, f"{cut:g}", threshold=cut) for cut in cuts]


def wanted_thresholds(table: list[Accuracy], targets: ValidationTargets) -> list[WantedThreshold]:
    """The lowest threshold whose estimate reaches the PPV, and the highest that reaches the sensitivity."""
    wanted = []
    for measure in _TARGETED:
        if (least := getattr(targets, measure)) is not None:
            rows = table if measure == "ppv" else table[::-1]
            found = next((row for row in rows if (row.measures[measure].value or 0) >= least), None)
            wanted.append(WantedThreshold(measure=measure, wanted=least, found=found))
    return wanted


def plan_more_charts(
    review: Review, predicted: Array, free: Array, accuracy: Accuracy, targets: ValidationTargets
) -> Iterator[MoreCharts]:
    """The further charts that PPV and sensitivity need. `free` marks the patients who could still be drawn."""
    for measure in (measure for measure in _TARGETED if accuracy.measures[measure].value is not None):
        charts, reached = more_charts_needed(review, predicted, free, measure, targets.half_width)
        best = reached if reached > targets.half_width else None
        yield MoreCharts(measure=measure, half_width=targets.half_width, charts=charts, best_half_width=best)
