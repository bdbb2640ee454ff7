"""Choosing a threshold: tables of the trade-off, and the sweep for the best F1."""

import numpy as np

from nlp_pheno.arrays import Array
from nlp_pheno.validation.results import Counted, Sweep

PROBABILITY_THRESHOLDS = [0.01, *(step / 20 for step in range(1, 20)), 0.99]
_STEP = 0.5
_MOST_STEPS = 2000
_FOLDS = 5
# Above the review band PPV is at least this, and below it sensitivity is.
_SURE = 0.95


def count_accuracy(
    name: str, predicted: Array, cases: Array, weights: Array, threshold: float | None = None
) -> Counted:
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
    return [count_accuracy(f"{cut:g}", probability >= cut, cases, weights, cut) for cut in PROBABILITY_THRESHOLDS]


def sweep(scores: Array, cases: Array, weights: Array, reference: str, site: str | None = None) -> Sweep:
    """Step down from the top score to 0 by half a bit. Of the steps that tie for the best F1, the middle one wins."""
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
    """The scores around the best threshold where neither answer is sure, at least a bit to each side."""
    best = found.best.threshold or 0.0
    cuts = [(step.threshold or 0.0, step) for step in found.steps]
    sensitive = [cut for cut, step in cuts if cut <= best and (step.sensitivity or 0) >= _SURE]
    precise = [cut for cut, step in cuts if cut >= best and (step.ppv or 0) >= _SURE]
    return min(max(sensitive, default=cuts[-1][0]), best - 1), max(min(precise, default=cuts[0][0]), best + 1)
