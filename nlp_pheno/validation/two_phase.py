"""Two-phase sampling for stratification, after Neyman's "Contribution to the Theory of Sampling Human Populations".

A language model reads a random sample of each band. Its answers only stratify the charts that people read, and say
how large each stratum is among the patients whom it did not read. No answer is ever counted as a label.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from nlp_pheno.arrays import Array
from nlp_pheno.validation.design import Round, design_weights

# The parts of a band. The first three are its first phase, by answer. UNREAD patients could have been in that, and
# those OUT_OF_FRAME could not. With no first phase, everyone is OUT_OF_FRAME. Samples store these names.
PARTS = ("model-labelled case", "model-labelled non-case", "model gave no label", "not read by the model", "others")
CASE, NON_CASE, VOID, UNREAD, OUT_OF_FRAME = range(len(PARTS))


def is_read(part: Array) -> Array:
    """Whether each part is in the first phase."""
    return np.asarray(part < UNREAD)


def by_part(index: Array, groups: int, weights: Array | None = None) -> Array:
    """Counts with a row for each group and a column for each part. `index` is group * len(PARTS) + part."""
    return np.bincount(index, weights, groups * len(PARTS)).reshape(groups, -1)


@dataclass(frozen=True)
class Wave:
    """One draw of charts for people: each patient's band and part at the time, and the rows of its usable charts."""

    band: Array
    part: Array
    charts: Array

    @cached_property
    def stratum(self) -> Array:
        """Each patient's band and part as one number."""
        return np.asarray(self.band * len(PARTS) + self.part)

    @cached_property
    def patients(self) -> Array:
        """The size of each part of each band."""
        return by_part(self.stratum, self.band.max() + 1)

    @cached_property
    def drawn(self) -> Array:
        """The charts in each part of each band."""
        return by_part(self.stratum[self.charts], len(self.patients))

    def chance_of_first_phase(self) -> Array:
        """For each patient."""
        share = self.patients[:, :UNREAD].sum(axis=1) / self.patients[:, :OUT_OF_FRAME].sum(axis=1).clip(1)
        return np.asarray(share[self.band] * (self.part != OUT_OF_FRAME))

    def is_direct(self) -> Array:
        """Whether each patient could have been drawn without being in the first phase."""
        return np.asarray((self.drawn[:, [UNREAD] * OUT_OF_FRAME + [OUT_OF_FRAME]] > 0).ravel()[self.stratum])


@dataclass(frozen=True)
class Parts:
    """Cells split into their `PARTS`. The first three fields have a row for each cell and a column for each part."""

    patients: Array
    """Estimated, for a part of the first phase: its own patients and its `share` of the unread."""
    share: Array
    concentration: Array
    """The parameters of a Dirichlet distribution for how the unread are truly shared."""
    index: Array
    """Each patient's part, numbered across the cells."""
    expansion: Array
    """How many patients each one stands for in their part."""


@dataclass(frozen=True)
class FirstPhase:
    """Each patient's part, their chance of being in the first phase, and whether they could be drawn without it."""

    part: Array
    chance: Array
    is_direct: Array

    @classmethod
    def of(cls, waves: Sequence[Wave]) -> "FirstPhase":
        """All waves' first phases as one, with each patient's latest answer. They are nested by permanent numbers."""
        part = waves[0].part
        for wave in waves[1:]:
            part = np.where(is_read(wave.part), wave.part, np.minimum(part, wave.part))
        chance = np.max([wave.chance_of_first_phase() for wave in waves], axis=0)
        return cls(part, chance, np.any([wave.is_direct() for wave in waves], axis=0))

    def second_phase_weights(self, waves: Sequence[Wave], charts: Array) -> Array:
        """One over each chart's chance of being drawn in any wave, given the first phase."""
        names, rounds = list(map(str, charts)), []
        for wave in [*map(self._caught_up, waves[:-1]), waves[-1]]:
            sizes = {str(stratum): int(size) for stratum, size in enumerate(wave.patients.ravel())}
            strata = dict(zip(names, map(str, wave.stratum[charts]), strict=True))
            rounds.append(Round(sizes, strata, set(map(str, wave.charts))))
        return design_weights(names, rounds)

    def _caught_up(self, wave: Wave) -> Wave:
        """The wave as a draw from this whole first phase, in each band where the same answers were only added to.

        It is one, since its own first phase is a random part of this. Otherwise its charts would count for little.
        """
        part = wave.part.copy()
        for band in np.flatnonzero(wave.drawn[:, :UNREAD].any(axis=1) & (wave.drawn[:, UNREAD] == 0)):
            frame = (wave.band == band) & (wave.part != OUT_OF_FRAME)
            read = frame & is_read(wave.part)
            if not np.ptp(self.chance[frame]) and np.array_equal(part[read], self.part[read]):
                part[frame] = self.part[frame]
        return replace(wave, part=part)

    def split(self, cell: Array, count: int, charts: Array) -> Parts:
        """Split `count` cells. `cell` gives each patient's, and `charts` are the rows that people have read.

        A cell's unread patients are shared among its answers as the first phase is. If people read some of them
        too, those charts stand for a share in proportion to their number.
        """
        index, read = cell * len(PARTS) + self.part, np.flatnonzero(is_read(self.part))
        from_first = np.bincount(cell[charts], is_read(self.part[charts]), count)
        # Answers cannot split a cell in which people checked none.
        unchecked, read = read[from_first[cell[read]] == 0], read[from_first[cell[read]] > 0]
        index[unchecked] = cell[unchecked] * len(PARTS) + UNREAD
        patients = by_part(index, count).astype(float)
        unread, own, direct = (by_part(index[rows], count)[:, UNREAD] for rows in (slice(None), charts, self.is_direct))
        by_own = own / (own + from_first * direct / unread.clip(1)).clip(1e-12)
        odds = (1 / self.chance[read] - 1) * (1 - by_own[cell[read]] * self.is_direct[read])
        total, squares = (np.bincount(cell[read], each, count) for each in (odds, odds**2))
        shared = np.where(total > 1e-9, unread - own - by_own * (direct - own).clip(0), 0)
        expansion = np.ones(len(cell))
        expansion[read] += odds * (shared / total.clip(1e-9))[cell[read]]
        share = by_part(index[read], count, expansion[read] - 1)
        patients += share
        patients[:, UNREAD] -= shared
        # The error of the first phase, and that of the unread being a finite sample themselves.
        effective = total**2 / squares.clip(1e-18)
        return Parts(patients, share, share * (effective / (effective + shared).clip(1e-9))[:, None], index, expansion)
