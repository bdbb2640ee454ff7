"""The functions that ConText calls for our rules, and what its modifiers then say of each mention."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from nlp_pheno.text.assertion.claims import Claim, Claims
from nlp_pheno.text.assertion.cue_reach import CueReach, Sentence
from nlp_pheno.text.medspacy_import import CUE_MEANINGS
from nlp_pheno.text.mention import Reason

SPANS = "mentions"
PREDICATE = "PREDICATE "
"""How the category of a predicate's rule starts."""
_READING = "nlp_pheno_sentence"
# Only a run-on sentence has more cues, and there the far ones reach nothing.
_MOST_CUES = 24


class Target(NamedTuple):
    """A mention, by its offsets in its sentence."""

    start: int
    end: int
    concept: str
    kind: str


class SentenceReading:
    """One sentence on its way through ConText: its parse, its targets, and what its predicates say of them."""

    def __init__(self, claims: Claims, sentence: Sentence, targets: tuple[Target, ...], taken: set[str]) -> None:
        self.parse = parse = claims.parse(sentence.text)
        self.lists_both, self._targets = sentence.lists_both, targets
        self.claims: dict[tuple[int, Target], list[Claim]] = defaultdict(list)
        """By the offset of a predicate's head, and its argument."""
        self.heads: dict[int, str] = {}
        for target in targets:
            for head, claim in claims.of(parse, self.lists_both, parse.span(target.start, target.end), target.kind):
                if claim[0] != "affirmed" and parse.words[head] not in taken:
                    self.claims[parse.starts[head], target].append(claim)
                    self.heads[parse.starts[head]] = parse.words[head]
        self._spans: list[Span | None] = []
        self._of_span: dict[tuple[int, int, int], Target] = {}

    def attach(self, doc: Doc) -> None:
        """Put the targets in the Doc's span group, and this reading where the hooks find it."""
        self._spans = [doc.char_span(*target[:3], alignment_mode="expand") for target in self._targets]
        self._of_span = {_key(span): target for span, target in zip(self._spans, self._targets, strict=True) if span}
        doc.spans[SPANS] = [span for span in self._spans if span]
        doc.user_data[_READING] = self

    def target(self, span: Span) -> Target:
        """The target that one of the Doc's spans stands for."""
        return self._of_span[_key(span)]

    def results(self, doc: Doc, graph: Any) -> list[tuple[Claim, ...]]:
        """For each target, what the modifiers that reach it mean, nearest first."""
        reached = defaultdict(list)
        for span, modifier in graph.edges:
            reached[_key(span)].append(modifier)
        # Our phrases hide no predicate inside them, as "we discussed" would. A pseudo-cue or a user's rule does.
        covers = [doc[slice(*m.modifier_span)] for m in graph.modifiers if (m.rule.metadata or {}).get("is_open")]
        inside = [head for head in self.heads if any(each.start_char <= head < each.end_char for each in covers)]
        return [tuple(self._said_of(span, reached[_key(span)], inside)) if span else () for span in self._spans]

    def _said_of(self, span: Span, modifiers: list[Any], inside: list[int]) -> Iterator[Claim]:
        for modifier in sorted(modifiers, key=lambda found: abs(found.modifier_span[0] - span.start)):
            cue, ours = span.doc[slice(*modifier.modifier_span)], modifier.rule.metadata or {}
            if modifier.category.startswith(PREDICATE):
                yield from self.claims[cue.start_char, self.target(span)]
            else:
                means = ours.get("means") or CUE_MEANINGS.get(modifier.category, modifier.category)
                yield means, Reason(ours.get("id", modifier.category), cue.text, cue.start_char, cue.end_char)
        for head in inside:
            yield from self.claims.get((head, self.target(span)), ())


def _key(span: Span) -> tuple[int, int, int]:
    return span.start, span.end, span.label


def phrase_reaches(reach: CueReach, means: str | None, span: Span, cue: Span, _between: Span) -> bool:
    """The `on_modifies` of a phrase."""
    reading: SentenceReading = span.doc.user_data[_READING]
    parse, target = reading.parse, reading.target(span)
    words = parse.span(cue.start_char, cue.end_char), parse.span(target.start, target.end)
    return reach.reaches(parse, reading.lists_both, *words, means, target.kind)


def is_argument(span: Span, cue: Span, _between: Span) -> bool:
    """The `on_modifies` of a predicate."""
    reading: SentenceReading = span.doc.user_data[_READING]
    return (cue.start_char, reading.target(span)) in reading.claims


def keep_the_useful(_matcher: object, doc: Doc, index: int, matches: list[tuple[int, int, int]]) -> None:
    """The `on_match` of every rule: at the last match, drop idle predicates, and cues too far to matter."""
    if index != len(matches) - 1:
        return
    heads, names = doc.user_data[_READING].heads, doc.vocab.strings
    matches[:] = [each for each in matches if doc[each[1]].idx in heads or not names[each[0]].startswith(PREDICATE)]
    if len(matches) > _MOST_CUES + 1 and len(targets := doc.spans[SPANS]) == 1:
        start = targets[0].start
        matches[:] = sorted(matches, key=lambda match: abs(match[1] - start))[:_MOST_CUES]
