"""A site's ConText rules, joined with our cues in one ConText graph."""

from collections.abc import Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from nlp_pheno.definitions.rules import Cue
from nlp_pheno.definitions.site_rules import SiteCue
from nlp_pheno.text.medspacy_import import CUE_MEANINGS, ConText, ConTextModifier, ConTextRule
from nlp_pheno.text.pipeline.site.patterns import patterns_of
from nlp_pheno.text.pipeline.tokens import Tokens


class SiteCues:
    """medspaCy's ConText with only the site's rules. It finds their cues and scopes."""

    def __init__(self, nlp: Language, rules: Sequence[SiteCue], ours: Sequence[Cue]) -> None:
        self._context = ConText(nlp, rules=None, span_attrs=None)
        for rule in rules:
            means, named = CUE_MEANINGS.get(rule.category), rule.terminated_by or []
            ending = {CUE_MEANINGS[category] for category in named if category in CUE_MEANINGS}
            stops = [cue.id for cue in ours if means in cue.stops or cue.means in ending]
            settings = rule.model_dump(exclude={"id", "pattern"})
            settings |= {"terminated_by": named + stops, "metadata": {"id": rule.id}}
            self._context.add([ConTextRule(pattern=pattern, **settings) for pattern in patterns_of(rule, nlp)])

    def apply_with(self, tokens: Tokens, graph: Any) -> None:
        """Apply a sentence's cues together with the site's. Of two that overlap the longer stays, else the site's."""
        stock = self._context.nlp.make_doc(tokens.text)
        # spaCy takes sentences as set only when some token after the first says so.
        stock[-1].is_sent_start = len(stock) == 1
        ours, theirs = (
            graph.modifiers,
            [
                ConTextModifier(
                    each.rule, *_moved(stock, each.modifier_span, tokens), None, *_moved(stock, each.scope_span, tokens)
                )
                for each in self._context(stock)._.context_graph.modifiers
            ],
        )
        theirs = [own for own in theirs if not any(_overlap(own, other) and len(other) > len(own) for other in ours)]
        rivals = {own: [other for other in theirs if _overlap(own, other)] for own in ours}
        # A rule for some concepts only must not take our cue away from the others.
        ours = [own for own in ours if not all(_is_replaced(rivals[own], target) for target in graph.targets)]
        graph.modifiers = sorted([*theirs, *ours], key=lambda each: each.modifier_span)
        graph.update_scopes()
        graph.apply_modifiers()
        graph.edges = [(target, own) for target, own in graph.edges if not _is_replaced(rivals.get(own, []), target)]


def _moved(stock: Doc, theirs: tuple[int, int], tokens: Tokens) -> tuple[int, int]:
    """A range of medspaCy's tokens as a range of ours."""
    span = stock[theirs[0] : theirs[1]]
    start, end = tokens.covering(span.start_char, span.end_char) if len(span) else (0, 0)
    return (start, end) if start < end else (0, 0)


def _is_replaced(rivals: list[Any], target: Span) -> bool:
    return any(rival.allows(target.label_.upper()) for rival in rivals)


def _overlap(first: Any, second: Any) -> bool:
    return bool(first.modifier_span[0] < second.modifier_span[1] and second.modifier_span[0] < first.modifier_span[1])
