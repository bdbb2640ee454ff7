"""Our cues as medspaCy's ConText rules."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from spacy.tokens import Doc, Span

from nlp_pheno.definitions.rules import Cue, Rules
from nlp_pheno.text.assertion.cue_reach import CueReach
from nlp_pheno.text.medspacy_import import ConTextRule
from nlp_pheno.text.tokens import WRAP, Passage, first_norms


class ContextRules:
    """Hands rules to a ConText component. Adding all takes seconds, so a run adds each when a text first needs it."""

    def __init__(self, context: Any, rules: Rules) -> None:
        self._context = context
        self._waiting: dict[tuple[str, ...], list[tuple[str, dict[str, Any]]]] = defaultdict(list)
        for cue in rules.cues:
            settings = _settings(cue, rules)
            for phrase in cue.phrases:
                self._waiting[first_norms(phrase, 2)].append((phrase, settings))

    def add_all(self) -> None:
        self._add(list(self._waiting))

    def add_for(self, doc: Doc) -> None:
        """Add the rules whose first one or two tokens stand in the Doc."""
        norms = [norm for token in doc if (norm := token.norm_) != WRAP]
        self._add([start for start in (*zip(norms), *pairwise(norms)) if start in self._waiting])

    def _add(self, starts: list[tuple[str, ...]]) -> None:
        for start in starts:
            for phrase, settings in self._waiting.pop(start, ()):
                self._context.add([ConTextRule(literal, **settings) for literal in _wrapped(phrase)])


def _wrapped(phrase: str) -> Iterator[str]:
    """The phrase, and each way in which one line break can fall inside it."""
    words = phrase.split()
    yield phrase
    yield from (" ".join(words[:cut]) + WRAP + " ".join(words[cut:]) for cut in range(1, len(words)))


def _drop_matches_across_sentences(_matcher: object, doc: Doc, index: int, matches: list[tuple[int, int, int]]) -> None:
    """The "no" that ends one line and the "history" that opens the next are not one cue."""
    if index == len(matches) - 1:
        matches[:] = [
            match for match in matches if not any(doc[i].is_sent_start for i in range(match[1] + 1, match[2]))
        ]


def _settings(cue: Cue, rules: Rules) -> dict[str, Any]:
    reach = CueReach(cue, rules.wording)

    def reaches(target: Span, modifier: Span, _between: Span) -> bool:
        passage = Passage.of(target.doc)
        return reach.reaches(passage.layout, passage.in_note(modifier), passage.in_note(target))

    directions = {(True, True): "BIDIRECTIONAL", (True, False): "FORWARD", (False, True): "BACKWARD"}
    return {
        "category": cue.id,
        "direction": directions.get((bool(cue.forward), bool(cue.backward)), "PSEUDO"),
        "on_match": _drop_matches_across_sentences,
        "on_modifies": reaches,
        "terminated_by": {other.id for other in rules.cues if cue.means in other.stops},
        "metadata": {"cue": cue},
    }
