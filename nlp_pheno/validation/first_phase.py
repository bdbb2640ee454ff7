"""The first phase of a two-phase sample: the patients that a language model reads.

Each patient has a permanent random number, and a band's sample is its patients with the lowest. So samples of any
size are nested, and a patient's chance of being in any of several is the largest of their chances.
"""

from collections.abc import Iterable
from hashlib import blake2b

import numpy as np

from nlp_pheno.arrays import Array
from nlp_pheno.validation.design import Strata
from nlp_pheno.validation.two_phase import OUT_OF_FRAME, UNREAD

# The share of the first phase that goes to the bands of cases, since PPV is what most studies report.
_FOR_CASES = 2 / 3


def permanent_numbers(ids: Iterable[str], seed: str) -> Array:
    """A uniform number below 1 for each patient, which depends on nothing but the id and the seed."""
    digests = b"".join(blake2b(f"{seed}\n{patient}".encode(), digest_size=4).digest() for patient in ids)
    return np.asarray(np.frombuffer(digests, "<u4") / 2**32)


def reading_order(bands: Strata, cases: Array, numbers: Array) -> Array:
    """Every patient's row, in an order of which any first part is a stratified random sample."""
    has_cases = bands.count(cases) > 0
    share = np.where(has_cases, np.sqrt(bands.sizes), 1.0)
    for side, total in ((has_cases, _FOR_CASES), (~has_cases, 1 - _FOR_CASES)):
        share[side] *= total / (share[side].sum() or 1)
    rows = np.lexsort((numbers, bands.index))
    band = bands.index[rows]
    rank = np.arange(len(rows)) - (bands.sizes.cumsum() - bands.sizes)[band]
    return np.asarray(rows[np.argsort(rank / share[band], kind="stable")])


def chances(band: Array, numbers: Array, read: Array) -> Array:
    """Each patient's chance of being `read`: the lowest number in their band that was not, or 0 if none was."""
    limit = np.ones(band.max() + 1)
    np.minimum.at(limit, band[~read], numbers[~read])
    return np.asarray((limit * (np.bincount(band, read) > 0))[band])


def parts_of(bands: Strata, chance: Array, numbers: Array, answer: Array) -> Array:
    """Each patient's part of their band: their `answer` if they are in its first phase.

    That is the largest sample with equal chances that was read, whatever the bands were when it was chosen. A patient
    whose chance was lower is out of its frame.
    """
    level = np.ones(len(bands.names))
    for band in range(len(level)):
        levels, counts = np.unique(chance[bands.index == band], return_counts=True)
        level[band] = levels[np.argmax(levels * counts[::-1].cumsum()[::-1])]
    in_frame = chance >= level[bands.index]
    read = in_frame & (numbers < level[bands.index])
    return np.select([read, in_frame & (bands.count(read) > 0)[bands.index]], [answer, UNREAD], OUT_OF_FRAME)
