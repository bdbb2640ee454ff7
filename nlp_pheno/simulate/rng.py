"""Random draws that are the same on every Python version."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Rng:
    """Built on `Random.random` alone, the only method whose sequence Python promises to keep."""

    def __init__(self, *seed: int | str) -> None:
        self.uniform = Random("/".join(map(str, seed))).random

    def chance(self, probability: float) -> bool:
        return self.uniform() < probability

    def between(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        return low + int(self.uniform() * (high - low + 1))

    def pick(self, choices: Sequence[T]) -> T:
        return choices[int(self.uniform() * len(choices))]

    def pick_early(self, choices: Sequence[T]) -> T:
        """Favour the first choices and leave a long tail, as code frequencies do."""
        return choices[int(self.uniform() * self.uniform() * len(choices))]

    def weighted(self, shares: Mapping[T, float]) -> T:
        """One key, by shares that add up to 1."""
        left = self.uniform()
        for choice, share in shares.items():
            left -= share
            if left < 0:
                return choice
        return choice
