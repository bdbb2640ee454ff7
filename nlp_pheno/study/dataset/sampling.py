"""Risk-set sampling, on arrays.

Each candidate has a ticket, and each case a key that shuffles the tickets its own way. A case takes the candidates at
risk whose shuffled tickets are lowest. Both come from a hash of the seed and the id, so the draw does not depend on the
order of rows, and one more patient changes only the sets that they enter.
"""

from typing import NamedTuple

import numpy as np

from nlp_pheno.arrays import Array

_TICKETS = 2**32
# Only tickets under a bar are looked at. It is set to let through this many for each control, and raised by as much.
_SURPLUS = 128
_YEAR = 10_000


class Candidates(NamedTuple):
    """Periods at risk, sorted by stratum. Those of one patient share a ticket and do not overlap.

    Dates are numbers of the form YYYYMMDD. One whose `birth` is 0 is of `given_age` on every day.
    """

    stratum: Array
    first: Array
    last: Array
    birth: Array
    given_age: Array
    ticket: Array


class Cases(NamedTuple):
    """Each case's stratum, index date, age on it, and 64-bit key."""

    stratum: Array
    day: Array
    age: Array
    key: Array


def draw(cases: Cases, candidates: Candidates, per_case: int, age_within: int | None) -> tuple[Array, Array]:
    """Pairs of positions, in `cases` and in `candidates`. Sets are independent, so a patient may be in several."""
    starts = np.searchsorted(candidates.stratum, cases.stratum, "left").tolist()
    ends = np.searchsorted(candidates.stratum, cases.stratum, "right").tolist()
    tickets = candidates.ticket.astype(np.uint32)
    # Multiplying by an odd number and adding another permutes the 32-bit numbers.
    factors, offsets = (cases.key // _TICKETS).astype(np.uint32) | np.uint32(1), cases.key.astype(np.uint32)
    drawn = []
    each_case = zip(cases.day.tolist(), cases.age.tolist(), starts, ends, factors, offsets, strict=True)
    for day, age, start, end, factor, offset in each_case:
        shuffled, bar = tickets[start:end] * factor, _TICKETS * per_case // max(end - start, 1) + 1
        shuffled += offset
        while True:
            bar = min(bar * _SURPLUS, _TICKETS - 1)
            found = np.flatnonzero(shuffled <= bar) + start
            found = found[(candidates.first[found] <= day) & (day <= candidates.last[found])]
            if age_within is not None:
                births = candidates.birth[found]
                ages = np.where(births > 0, (day - births) // _YEAR, candidates.given_age[found])
                found = found[abs(ages - age) <= age_within]
            if len(found) >= per_case or bar == _TICKETS - 1:
                break
        drawn.append(found[np.argsort(shuffled[found - start], kind="stable")[:per_case]])
    return np.repeat(np.arange(len(drawn)), [len(each) for each in drawn]), np.concatenate([np.arange(0), *drawn])
