"""Orders in which a list can be cut anywhere and still stand for the whole."""

from collections import deque
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import TypeVar

T = TypeVar("T")


def spread(items: Sequence[T]) -> list[T]:
    """The last, the first, the middle, the quarters and so on. Of a list by date, any start covers all its years."""
    order, gaps = [len(items) - 1, 0][: len(items)], deque([(0, len(items) - 1)])
    while gaps:
        low, high = gaps.popleft()
        if high - low > 1:
            order.append(middle := (low + high) // 2)
            gaps.extend([(middle, high), (low, middle)])
    return [items[place] for place in order]


def interleaved(groups: Iterable[Sequence[T]]) -> list[T]:
    """The first of each group, then the second of each, and so on."""
    return [item for turn in zip_longest(*groups) for item in turn if item is not None]
