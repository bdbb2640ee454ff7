"""Planning one wave of validation charts: its strata, and how many each gets."""

from dataclasses import dataclass

import numpy as np

from nlp_pheno.arrays import Array
from nlp_pheno.validation.allocation import allocate_for_validation, allocate_optimally, expected_rates, neyman_weights
from nlp_pheno.validation.design import Strata
from nlp_pheno.validation.results import Measure
from nlp_pheno.validation.two_phase import CASE, NON_CASE, OUT_OF_FRAME, PARTS, UNREAD, by_part, is_read

# Before any chart is read: the cohort is wrong half the time where the model disagrees with it, and where the model
# agrees, this many times as often as its scores say. A wrong guess costs precision, and never coverage.
_WRONG_IF_AGREED = 0.25
# A band is split only if each part can have this many charts, since one chart shows no variance.
_FEWEST = 2
_PARTS = np.arange(len(PARTS))


@dataclass(frozen=True)
class Progress:
    """Masks of the patients who are `free` to draw, `taken` for validation, `read` among those, and `found` cases."""

    free: Array
    taken: Array
    read: Array
    found: Array


@dataclass(frozen=True)
class Plan:
    """Each patient's part, and for each part of each band, the patients who are `free` and the charts to be `drawn`."""

    part: Array
    free: Array
    drawn: Array

    @property
    def chances(self) -> Array:
        """For each part of each band, the chance over both phases that a free patient like that is drawn."""
        reached = self.free[:, :UNREAD].sum(axis=1) + self.drawn[:, UNREAD]
        first = reached / self.free[:, :OUT_OF_FRAME].sum(axis=1).clip(1)
        second = np.where(_PARTS == UNREAD, 1, self.drawn / self.free.clip(1))
        return np.asarray(second * np.where(_PARTS == OUT_OF_FRAME, 1, first[:, None]))


def plan_wave(
    charts: int, measure: Measure, bands: Strata, cases: Array, probability: Array, part: Array, so_far: Progress
) -> Plan:
    """Share charts among bands for the `measure`, and within each band among its parts.

    `part` is each patient's, and is OUT_OF_FRAME for everyone if no model has read a chart.
    """
    index, predicted = bands.index * len(PARTS) + part, bands.count(cases) > 0
    patients, free, taken, read, found = (
        by_part(index[rows], len(bands.names))
        for rows in (slice(None), so_far.free, so_far.taken, so_far.read, so_far.found)
    )
    guess = _guessed_rates(np.bincount(bands.index, probability) / patients.sum(axis=1), predicted)
    sizes, rates = _estimated_sizes(patients), expected_rates(guess, read, found)
    weights = neyman_weights(measure, sizes.ravel(), rates.ravel(), predicted.repeat(len(PARTS))).reshape(sizes.shape)
    counts = allocate_for_validation(charts, weights.sum(axis=1), taken.sum(axis=1), free.sum(axis=1))

    fewest = np.minimum(free, (_FEWEST - taken).clip(1) * (_PARTS != UNREAD))
    is_split = free[:, :UNREAD].any(axis=1) & (counts >= fewest.sum(axis=1))
    # Within a band the guess alone decides. Parts are small, so following their earlier labels would bias them.
    prior = expected_rates(guess, 0 * read, 0 * found)
    drawn, spread = np.outer(counts, _PARTS == OUT_OF_FRAME), sizes * np.sqrt(prior * (1 - prior))
    for band in np.flatnonzero(is_split):
        drawn[band] = _within_band(counts[band], fewest[band], spread[band], taken[band], free[band])
    free = np.where(is_split[:, None], free, np.outer(free.sum(axis=1), _PARTS == OUT_OF_FRAME))
    return Plan(np.where(is_split[bands.index], part, OUT_OF_FRAME), free, drawn)


def _estimated_sizes(patients: Array) -> Array:
    """How large each part would be if the model had read its whole frame."""
    read = patients * is_read(_PARTS)
    sizes = patients + read * (patients[:, UNREAD] / read.sum(axis=1).clip(1))[:, None]
    sizes[:, UNREAD] = 0
    return np.asarray(sizes)


def _guessed_rates(probability: Array, predicted: Array) -> Array:
    rates = np.repeat(probability[:, None], len(PARTS), axis=1)
    rates[:, CASE] = np.where(predicted, 1 - _WRONG_IF_AGREED * (1 - probability), 0.5)
    rates[:, NON_CASE] = np.where(predicted, 0.5, _WRONG_IF_AGREED * probability)
    return rates


def _within_band(charts: int, fewest: Array, spread: Array, taken: Array, free: Array) -> Array:
    """The `fewest` for each part, then Neyman allocation. The unread get what the first phase has no room for."""
    given = fewest.copy()
    side_spread, side_taken, side_room = (
        np.array([each[:OUT_OF_FRAME].sum(), each[OUT_OF_FRAME]]) for each in (spread, taken + given, free - given)
    )
    inside, outside = allocate_optimally(charts - given.sum(), side_spread, side_taken, side_room)
    given[OUT_OF_FRAME] += outside
    given += allocate_optimally(inside, spread * is_read(_PARTS), taken + given, free - given)
    given[UNREAD] = charts - given.sum()
    return np.asarray(given)
