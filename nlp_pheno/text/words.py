"""Word classes: the named lists of rules/words.yaml, looked up by single word."""

import functools
from collections import defaultdict
from collections.abc import Mapping, Sequence

from nlp_pheno.definitions.phrases import wordings


@functools.cache
def shared(classes: frozenset[str]) -> frozenset[str]:
    """One copy of a set of classes, for all the words that have it."""
    return classes


class WordClasses:
    """Looks up a word's classes. In a list, `stem*` takes any ending, and `*ending` three letters or more."""

    def __init__(self, lists: Mapping[str, Sequence[str]], names: Sequence[str]) -> None:
        self._classes: dict[str, set[str]] = defaultdict(set)
        for name in names:
            for word in wordings(lists[name]):
                self._classes[word].add(name)
        self.of = functools.lru_cache(maxsize=50_000)(self._of)

    def _of(self, word: str) -> frozenset[str]:
        """The classes of a word in any case."""
        word = word.lower()
        stems = [f"{word[:cut]}*" for cut in range(2, len(word) + 1)]
        endings = [f"*{word[cut:]}" for cut in range(3, len(word) - 1)]
        return shared(frozenset(name for form in (word, *stems, *endings) for name in self._classes.get(form, ())))
