"""Hiding counts from 1 to 10, and every count from which sums and differences would give one back.

Each count is a sum of cells of one fine cross-table, so it is a vector of zeros and ones. What a reader can work out
is the span of the vectors that are shown. A count is shown only if that span still holds no small one.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from nlp_pheno.arrays import Array
from nlp_pheno.reports.wording import plural

FEWEST = 11
# One word for both kinds: knowing which cell is the small one would narrow the others down.
MASKED = "masked"
_FEWEST_TO_ROUND = 100
_NOTHING = 1e-6
_CELLS_AT_ONCE = 4096


def is_small(count: float) -> bool:
    """Whether a count is from 1 to 10, and so must not be shown."""
    return 0 < count < FEWEST


@dataclass
class Count:
    """A count as it may be shown. `value` is None until it is settled, and when it is masked."""

    value: int | None = None
    about: int | None = None
    """Of a large count that is masked, too coarse to give a small one back. A figure needs it for the bar."""

    def __str__(self) -> str:
        return MASKED if self.value is None else f"{self.value:,}"

    def of(self, noun: str) -> str:
        """The count with a noun, as in "12 cases" or "a masked number of cases"."""
        return f"a {MASKED} number of {noun}s" if self.value is None else plural(self.value, noun)

    def share(self, whole: "Count") -> str | None:
        """The count as a percentage of `whole`, or None if either is masked or `whole` is zero."""
        if self.value is None or not whole.value:
            return None
        percent = 100 * self.value / whole.value
        return "<0.1%" if 0 < percent < 0.05 else ">99.9%" if 99.95 <= percent < 100 else f"{percent:.1f}%"

    def with_share(self, whole: "Count") -> str:
        """The count, with its percentage of `whole` in brackets where there is one."""
        share = self.share(whole)
        return f"{self} ({share})" if share and self.value else str(self)


class Ledger:
    """Masks related counts together. Ask for each, the most wanted first, and then `settle`."""

    def __init__(self, sizes: Sequence[int] | Array) -> None:
        self._sizes = np.asarray(sizes, dtype=np.int64)
        self._asked: list[tuple[Array, Count]] = []
        self._guarded: list[Array] = []

    def size(self, group: Array) -> int:
        """A group's true size, for choosing what to merge. It must not be shown."""
        return int(self._sizes.dot(group))

    def count(self, group: Array) -> Count:
        """The count of a group, which is a mask over the cells. `settle` fills it in or leaves it masked."""
        self._asked.append((group & (self._sizes > 0), Count()))
        self.guard([group])
        return self._asked[-1][1]

    def split(self, groups: Sequence[Array]) -> list[Count]:
        """The counts of groups that share nobody. If one more must be masked, it is the smallest."""
        self.guard(groups)
        order = sorted(range(len(groups)), key=lambda number: -self.size(groups[number]))
        counts = {number: self.count(groups[number]) for number in order}
        return [counts[number] for number in range(len(groups))]

    def guard(self, groups: Iterable[Array]) -> None:
        """Keep the small ones among these groups from being worked out, each alone and all together."""
        small = [group & (self._sizes > 0) for group in groups if is_small(self.size(group))]
        self._guarded += small
        if len(small) > 1 and is_small(self.size(together := np.any(small, axis=0))):
            self._guarded.append(together)

    def settle(self) -> None:
        """Fill in each count, in the order asked, unless a small one could then be worked out."""
        large = [(group, count) for group, count in self._asked if not is_small(self.size(group))]
        groups, sizes = [group for group, _ in large], np.array([self.size(group) for group, _ in large])
        for outer, inner in np.argwhere((sizes[:, None] > sizes) & (sizes[:, None] < sizes + FEWEST)):
            self.guard([groups[outer] & ~groups[inner]])
        guarded = {group.tobytes(): group for group in self._guarded}.values()
        products = _inner_products([*groups, *guarded], len(self._sizes))
        for number, (_, count) in enumerate(large):
            # `products` is kept for the parts of the vectors that lie outside the span so far.
            column, length = products[number].copy(), products[number, number]
            if length > _NOTHING:
                if ((products.diagonal() - column**2 / length)[len(large) :] < _NOTHING).any():
                    count.about = int(round(sizes[number], -2)) if sizes[number] >= _FEWEST_TO_ROUND else None
                    continue
                products -= np.outer(column, column / length)
            count.value = int(sizes[number])


def _inner_products(groups: list[Array], cells: int) -> Array:
    products = np.zeros((len(groups), len(groups)))
    for start in range(0, cells if groups else 0, _CELLS_AT_ONCE):
        part = np.array([group[start : start + _CELLS_AT_ONCE] for group in groups], dtype=np.float32)
        products += part @ part.T
    return products


def masked(count: int) -> Count:
    """A count that is part of no total in the report, masked if it is small."""
    return Count(None if is_small(count) else count)


def whole_and_parts(parts: Sequence[int]) -> tuple[Count, list[Count]]:
    """A total and its parts, masked so that no small part can be worked out."""
    ledger = Ledger(parts)
    counts = ledger.count(np.ones(len(parts), dtype=bool)), ledger.split(list(np.eye(len(parts), dtype=bool)))
    ledger.settle()
    return counts


def merged_runs(sizes: Sequence[int]) -> list[range]:
    """Runs of neighbouring bins, so that none is small or empty unless all together are."""
    runs, start = [], 0
    for end in range(1, len(sizes) + 1):
        if sum(sizes[start:end]) >= FEWEST and sum(sizes[end:]) >= FEWEST:
            runs.append(range(start, end))
            start = end
    return [*runs, range(start, len(sizes))] if any(sizes) else []


def mask_numbers(text: str) -> str:
    """Mask the whole numbers from 1 to 10 in a stored sentence."""
    return re.sub(r"(?<![\w.,-])(?:[1-9]|10)(?![\w%]|[.,]\d)", f"[{MASKED}]", text)
