"""Which cues apply to each mention. medspaCy's ConText gives them their scopes, one sentence at a time."""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from spacy.tokens import Span

from nlp_pheno.definitions.loading import bundled_rules
from nlp_pheno.definitions.rules import LIST_LABEL
from nlp_pheno.text.assertion.claims import Claim
from nlp_pheno.text.assertion.cue_reach import CueReach
from nlp_pheno.text.assertion.lists import ListItem, label_of, list_item, said_by_label
from nlp_pheno.text.assertion.parsing import Parse
from nlp_pheno.text.grammar import Grammar
from nlp_pheno.text.medspacy_import import CUE_MEANINGS, ConTextGraph, ConTextModifier, prune_overlapping_matches
from nlp_pheno.text.mention import Mention, Reason
from nlp_pheno.text.pipeline.cue_table import PREDICATE, CueTable, Match
from nlp_pheno.text.pipeline.site.compiled import site_rules
from nlp_pheno.text.pipeline.tokens import Tokens
from nlp_pheno.text.segmentation.layout import Layout

_MOST_REMEMBERED = 20_000
# ConText compares every cue with every other. Only a run-on sentence has more, and there the far ones reach nothing.
_MOST_CUES = 24

Target = tuple[int, int, str, str]
"""A mention's start and end in its sentence, its kind, and its concept if a rule can ask for that."""
_Found = tuple[Claim, ...]


class _Span(NamedTuple):
    """What ConText reads of a target's Span."""

    start: int
    end: int
    label_: str


class Added(NamedTuple):
    """The rules that a user gave a pipeline's ConText."""

    literals: set[str]
    match: Callable[[str], tuple[Any, list[Any]]]
    """A sentence's Doc, and their modifiers in it."""


class CueFinder:
    """Applies one set of rules. A repeated sentence is read once."""

    def __init__(self, grammar: Grammar) -> None:
        cues, bundled = grammar.rules.cues, {cue.id for cue in bundled_rules().cues}
        self.table = CueTable(cues)
        self._grammar, self._claims = grammar, grammar.claims
        self._reach = {cue.id.upper(): CueReach(cue) for cue in cues if cue.means and not cue.frame}
        # Our phrases hide no predicate inside them, as "we discussed" would. A pseudo-cue or a user's rule does.
        self._open = {cue.id.upper() for cue in cues if cue.id in bundled and not cue.id.startswith("pseudo.")}
        self._reads_labels = LIST_LABEL not in grammar.rules.disabled
        self._has_site_cues = bool(grammar.lexicon.rules.context_rules)
        self._added: Added | None = None
        self._cues_in = functools.lru_cache(maxsize=_MOST_REMEMBERED)(self._read)
        self._said_by = functools.lru_cache(maxsize=_MOST_REMEMBERED)(self._read_label)

    def __reduce__(self) -> tuple[Any, ...]:
        return CueFinder, (self._grammar,), {"_added": self._added}

    def include(self, added: Added) -> None:
        """Apply these rules too from now on."""
        self._added = added
        self._cues_in.cache_clear()
        self._said_by.cache_clear()

    def find(self, grammar: Grammar, layout: Layout, mentions: list[Mention]) -> None:
        """Add to each mention's `cues` those that apply to it, nearest first."""
        standing = [mention for mention in mentions if mention.status != "excluded"]
        by_concept = self._has_site_cues or self._added is not None
        for (first, last), group in groupby(standing, attrgetter("sentence")):
            own, text = list(group), layout.text[first:last]
            targets = [
                (m.start - first, m.end - first, grammar.kind_of(layout, m), m.concept * by_concept) for m in own
            ]
            found = self._cues_in(text, layout.lists_both(own[0].start), *targets)
            for mention, target, cues in zip(own, targets, found, strict=True):
                if cues:
                    mention.cues += tuple((means, reason.moved(first)) for means, reason in cues)
                if self._reads_labels:
                    self._add_label(layout, mention, self._claims.parse(text), target)

    def _add_label(self, layout: Layout, mention: Mention, parse: Parse, target: Target) -> None:
        at, _ = parse.span(target[0], target[1])
        mention.label = label = label_of(layout, mention, parse, at)
        if label:
            words = layout.text[slice(*label)]
            for means in self._said_by(words, list_item(parse, at, target[2]), target[3]):
                mention.cues += ((means, Reason(LIST_LABEL, words, *label)),)

    def _read_label(self, words: str, item: ListItem, concept: str) -> list[str]:
        def read(text: str, start: int, end: int) -> list[tuple[str, bool]]:
            (cues,) = self._cues_in(text, False, (start, end, item.kind, concept))
            return [(means, reason.rule in self._claims.framed) for means, reason in cues]

        return list(said_by_label(self._claims.parse(words), item, read))

    def _read(self, text: str, lists_both: bool, *targets: Target) -> list[_Found]:
        """For each target, what the cues that reach it mean, nearest first."""
        parse, (tokens, phrases) = self._claims.parse(text), self.table.phrases(text)
        heads, claims = self._predicates(parse, lists_both, targets)
        has_meaning = any(match.rule.category in self._reach for match in phrases)
        if not (heads or has_meaning or self._added or self._has_site_cues):
            return [()] * len(targets)
        predicates = filter(None, (self.table.predicate(tokens, *head) for head in heads.items()))
        spans, graph = self._graph(tokens, [*phrases, *predicates], targets)
        covers = [tokens.offsets(*m.modifier_span) for m in graph.modifiers if heads and m.category in self._open]
        inside = [head for head in heads if any(start <= head < end for start, end in covers)]

        def said_of(target: Target, span: Any) -> Iterator[Claim]:
            modifiers = [modifier for reached, modifier in graph.edges if reached is span]
            for modifier in sorted(modifiers, key=lambda found: abs(found.modifier_span[0] - span.start)):
                rule, (start, end) = modifier.rule, tokens.offsets(*modifier.modifier_span)
                if rule.category.startswith(PREDICATE):
                    yield from claims[start, target]
                    continue
                about = rule.metadata or {}
                means = about.get("means") or CUE_MEANINGS.get(rule.category, rule.category)
                reach = self._reach.get(rule.category) if "means" in about else None
                words = parse.span(start, end), parse.span(target[0], target[1])
                if not reach or reach.reaches(parse, lists_both, *words, means, target[2]):
                    yield means, Reason(about.get("id", rule.category), text[start:end], start, end)
            for head in inside:
                yield from claims[head, target]

        return [tuple(said_of(*each)) if each[1] else () for each in zip(targets, spans, strict=True)]

    def _predicates(
        self, parse: Parse, lists_both: bool, targets: tuple[Target, ...]
    ) -> tuple[dict[int, str], dict[tuple[int, Target], list[Claim]]]:
        """By the offset of a predicate's head: its word, and what it says of each target."""
        heads, claims = {}, defaultdict(list)
        for target in targets:
            for head, claim in self._claims.of(parse, lists_both, parse.span(target[0], target[1]), target[2]):
                if claim[0] != "affirmed" and not (self._added and parse.words[head] in self._added.literals):
                    claims[parse.starts[head], target].append(claim)
                    heads[parse.starts[head]] = parse.words[head]
        return heads, claims

    def _graph(self, tokens: Tokens, ours: list[Match], targets: tuple[Target, ...]) -> tuple[list[Any], Any]:
        """Each target's span, or None if it has no token, and the graph of the cues that have them in scope."""
        ranges = [(*tokens.covering(start, end), concept) for start, end, _, concept in targets]
        doc, theirs = self._added.match(tokens.text) if self._added else (None, [])
        # The functions of a user's rule are given real Spans.
        spans = [(Span(doc, *each) if doc else _Span(*each)) if each[0] < each[1] else None for each in ranges]
        standing = [span for span in spans if span]
        if len(ours) > _MOST_CUES + 1 and len(standing) == 1:
            ours = sorted(ours, key=lambda match: (abs(match.start - standing[0].start), match[1:]))[:_MOST_CUES]
        # Of two that overlap the longer stays, else the user's.
        matches = prune_overlapping_matches([*(Match(each.rule, *each.modifier_span) for each in theirs), *ours])
        modifiers = [ConTextModifier(*each, doc) if doc else _modifier(each, len(tokens.norms)) for each in matches]
        graph = ConTextGraph(standing, modifiers)
        if self._has_site_cues and (site := site_rules(self._grammar)) and site.cues:
            site.cues.apply_with(tokens, graph)
        else:
            graph.update_scopes()
            graph.apply_modifiers()
        return spans, graph


def _modifier(match: Match, size: int) -> Any:
    """With no Doc, a modifier must be told where its sentence starts and ends."""
    rule, start, end = match
    first, last = end if rule.direction == "FORWARD" else 0, start if rule.direction == "BACKWARD" else size
    return ConTextModifier(rule, start, end, None, first, last)
