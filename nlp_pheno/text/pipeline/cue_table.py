"""Our cues as ConText's rules, looked up by a sentence's tokens."""

import functools
from collections.abc import Iterator
from typing import NamedTuple

from nlp_pheno.definitions.rules import Cue
from nlp_pheno.text.medspacy_import import ConTextRule
from nlp_pheno.text.pipeline.tokens import WRAP, Tokens, norms_of

PREDICATE = "PREDICATE "
"""How the category of a predicate's rule starts."""
_DIRECTIONS = {(True, True): "BIDIRECTIONAL", (True, False): "FORWARD", (False, True): "BACKWARD"}


class Match(NamedTuple):
    """A rule, and the tokens that it matches."""

    rule: ConTextRule
    start: int
    end: int


class CueTable:
    """Finds the cues' phrases. spaCy's matchers would need a Doc, which takes longer to make than all the rest."""

    def __init__(self, cues: list[Cue]) -> None:
        self._cues = cues
        self.rules: list[ConTextRule] = []
        self._rules: dict[tuple[str, ...], ConTextRule] = {}
        for cue in (cue for cue in cues if not cue.frame):
            direction, stops = _DIRECTIONS.get((bool(cue.forward), bool(cue.backward)), "PSEUDO"), self.stops(cue.means)
            about = {"id": cue.id, "means": cue.means}
            for phrase in cue.phrases:
                rule = ConTextRule(phrase, cue.id, direction=direction, terminated_by=stops, metadata=about)
                self.rules.append(rule)
                for norms in _wrapped(phrase):
                    self._rules.setdefault(norms, rule)
        self._beginnings = {norms[:cut] for norms in self._rules for cut in range(1, len(norms) + 1)}
        self._first_words = {norms[0] for norms in self._rules}
        self._predicate = functools.cache(self._predicate_rule)
        # The other lexicons of a run ask for the same sentences next.
        self.phrases = functools.lru_cache(maxsize=256)(self._phrases)

    def stops(self, means: str | None) -> set[str]:
        """The categories of the cues at which the scope of a cue with this meaning ends."""
        return {cue.id.upper() for cue in self._cues if means in cue.stops}

    def _phrases(self, text: str) -> tuple[Tokens, list[Match]]:
        """A sentence's tokens, and every phrase among them, also those that overlap."""
        tokens, found = Tokens(text), []
        norms = tokens.norms
        for start in [index for index, norm in enumerate(norms) if norm in self._first_words]:
            end = start + 1
            while end <= len(norms) and (words := norms[start:end]) in self._beginnings:
                if words in self._rules:
                    found.append(Match(self._rules[words], start, end))
                end += 1
        return tokens, found

    def predicate(self, tokens: Tokens, offset: int, word: str) -> Match | None:
        """The match for a predicate's head, if it is whole tokens and no phrase of a cue."""
        (norms, rule), (start, _) = self._predicate(word), tokens.covering(offset, offset + 1)
        end = start + len(norms)
        is_there = tokens.norms[start:end] == norms and tokens.offsets(start, end)[0] == offset
        return Match(rule, start, end) if is_there and norms not in self._rules else None

    def _predicate_rule(self, word: str) -> tuple[tuple[str, ...], ConTextRule]:
        """Each has a category of its own, as ConText ends a cue's scope at the next of its category."""
        stops = self.stops("negated") & self.stops("uncertain")
        return norms_of(word), ConTextRule(word, PREDICATE + word, terminated_by=stops)


def _wrapped(phrase: str) -> Iterator[tuple[str, ...]]:
    """The phrase, and each way in which one line break can fall inside it."""
    norms, cut = norms_of(phrase), 0
    yield norms
    for word in phrase.split()[:-1]:
        cut += len(norms_of(word))
        yield *norms[:cut], WRAP, *norms[cut:]
