"""Charts that were picked for training, and so could not be drawn for validation.

Validation charts stand for those patients too, which is right only if they were picked at random. Where they were
picked for being the cohort's mistakes, the cohort would look faultless.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from nlp_pheno import late
from nlp_pheno.arrays import Array
from nlp_pheno.validation.review import Review
from nlp_pheno.validation.two_phase import PARTS, UNREAD


class Picked(NamedTuple):
    """For each picked chart, whether the cohort is wrong more often, or less, in its band's picked charts."""

    is_worse: Array
    is_better: Array


def compare_picked(review: Review, predicted: Array, rows: Array, cases: Array, by_chance: float = 0.05) -> Picked:
    """Against the band's reviewed charts, by Fisher's exact test on their effective number."""
    bands, found = review.bands.index[rows], Picked(np.zeros(len(rows), bool), np.zeros(len(rows), bool))
    for band in np.intersect1d(bands, review.chart_bands):
        own, drawn = bands == band, review.chart_bands == band
        weights, wrong = review.stands_for[drawn], int((cases != predicted[rows])[own].sum())
        charts = round(weights.sum() ** 2 / (weights**2).sum())
        others = round(charts * np.average((review.cases != predicted[review.rows])[drawn], weights=weights))
        table = [[wrong, own.sum() - wrong], [others, charts - others]]
        for flags, side in zip(found, ("greater", "less"), strict=True):
            flags[own] = late.stats.fisher_exact(table, side).pvalue < by_chance
    return found


def with_picked(review: Review, rows: Array, cases: Array, is_wanted: Array) -> tuple[Review, Array]:
    """The review with these charts last, each standing for itself in its part of its band, and which were added.

    A wanted one is not added where it would stand for others who have no chart, nor where a first phase stands for it.
    Any is added whose part, of a reviewed band, was picked whole, since that part could otherwise only be guessed at.
    """
    phase = review.first_phase
    groups = review.bands.index * len(PARTS) + (phase.part if phase else 0)
    count = len(review.bands.names) * len(PARTS)
    patients, picked = np.bincount(groups, minlength=count), np.bincount(groups[rows], minlength=count)
    weight = np.bincount(groups[review.rows], review.weights, count)
    is_whole = (picked == patients)[groups[rows]] & ~review.unreviewed[review.bands.index[rows]]
    is_added = (is_wanted & (weight > 0)[groups[rows]]) | is_whole
    if phase:
        is_added &= (phase.part[rows] != UNREAD) | phase.is_direct[rows]
    rows, picked = rows[is_added], np.bincount(groups[rows[is_added]], minlength=count)
    own = np.where(weight > 0, weight / patients.clip(1), 1)[groups[rows]]
    others = review.weights * (1 - picked / patients.clip(1))[groups[review.rows]]
    rows, cases = np.append(review.rows, rows), np.append(review.cases, cases[is_added])
    return replace(review, rows=rows, cases=cases, weights=np.append(others, own)), is_added
