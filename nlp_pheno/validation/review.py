"""Reviewed charts within a population, and how many patients each stands for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nlp_pheno.arrays import Array
from nlp_pheno.validation.design import Strata, post_stratify
from nlp_pheno.validation.two_phase import CASE, NON_CASE, PARTS, FirstPhase, Parts, by_part


@dataclass(frozen=True)
class Review:
    """Reviewed charts within a population. `rows` are their positions, and `weights` are relative within a band."""

    bands: Strata
    rows: Array
    cases: Array
    weights: Array
    first_phase: FirstPhase | None = None
    """With one, `weights` are for the second phase alone."""

    def split(self, cell: Array, count: int) -> Parts:
        """These cells' parts. With no first phase, each has one."""
        if self.first_phase:
            return self.first_phase.split(cell, count, self.rows)
        patients = np.bincount(cell, minlength=count)[:, None]
        return Parts(patients, 0 * patients, 0 * patients, cell, np.ones(len(cell)))

    @cached_property
    def chart_bands(self) -> Array:
        """The band of each chart."""
        return np.asarray(self.bands.index[self.rows])

    @cached_property
    def stands_for(self) -> Array:
        """How many patients each chart stands for."""
        weights = self.weights
        if self.first_phase:
            parts = self.split(self.bands.index, len(self.bands.names))
            weights = post_stratify(
                weights * parts.expansion[self.rows], parts.index[self.rows], parts.patients.ravel()
            )
        return post_stratify(weights, self.chart_bands, self.bands.sizes)

    @cached_property
    def unreviewed(self) -> Array:
        """For each band, whether it has no chart."""
        return np.asarray(np.bincount(self.chart_bands, minlength=len(self.bands.names)) == 0)

    @cached_property
    def band_rates(self) -> Array:
        """The share of cases in each band. One with no chart takes that of the next band down, or else up."""
        rates = np.bincount(self.chart_bands, self.stands_for * self.cases, len(self.bands.names)) / self.bands.sizes
        reviewed = np.flatnonzero(~self.unreviewed)
        nearest = np.minimum(np.searchsorted(reviewed, np.arange(len(rates))), len(reviewed) - 1)
        return np.asarray(np.minimum(rates[reviewed[nearest]], 1))

    @cached_property
    def part_rates(self) -> Array:
        """The share of cases in each part of each band. One with no chart takes its band's.

        It takes a half if its answer goes against that, since the band's other charts say little about it.
        """
        if not self.first_phase:
            return self.band_rates[:, None]
        part = self.chart_bands * len(PARTS) + self.first_phase.part[self.rows]
        cases, patients = (by_part(part, len(self.bands.names), self.stands_for * each) for each in (self.cases, 1))
        guess = np.repeat(self.band_rates[:, None], len(PARTS), axis=1)
        guess[:, CASE], guess[:, NON_CASE] = self.band_rates.clip(min=0.5), self.band_rates.clip(max=0.5)
        return np.where(patients > 0, cases / patients.clip(1e-12), guess)
