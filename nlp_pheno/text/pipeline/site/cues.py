"""A site's ConText rules, joined with our cues in one ConText graph."""

from collections.abc import Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from nlp_pheno.definitions.rules import Cue
from nlp_pheno.definitions.site_rules import SiteCue
from nlp_pheno.text.medspacy_import import CUE_MEANINGS, ConText, ConTextGraph, ConTextModifier, ConTextRule
from nlp_pheno.text.pipeline.site.patterns import patterns_of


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

    def joined(self, doc: Doc, graph: Any) -> Any:
        """The graph of a sentence with the site's cues added. Of two that overlap the longer stays, else the site's."""
        stock = self._context.nlp.make_doc(doc.text)
        # spaCy takes sentences as set only when some token after the first says so.
        stock[-1].is_sent_start = len(stock) == 1
        theirs = [
            ConTextModifier(
                each.rule, *_moved(stock, each.modifier_span, doc), doc, *_moved(stock, each.scope_span, doc)
            )
            for each in self._context(stock)._.context_graph.modifiers
        ]
        if not theirs:
            return graph
        ours = [ConTextModifier(each.rule, *each.modifier_span, doc) for each in graph.modifiers]
        theirs = [own for own in theirs if not any(_overlap(own, other) and len(other) > len(own) for other in ours)]
        rivals = {own: [other for other in theirs if _overlap(own, other)] for own in ours}
        # A rule for some concepts only must not take our cue away from the others.
        ours = [own for own in ours if not all(_is_replaced(rivals[own], target) for target in graph.targets)]
        graph = ConTextGraph(graph.targets, sorted([*theirs, *ours], key=lambda each: each.modifier_span))
        graph.update_scopes()
        graph.apply_modifiers()
        graph.edges = [(target, own) for target, own in graph.edges if not _is_replaced(rivals.get(own, []), target)]
        return graph


def _moved(stock: Doc, tokens: tuple[int, int], doc: Doc) -> tuple[int, int]:
    """A range of medspaCy's tokens as a range of ours."""
    span = stock[tokens[0] : tokens[1]]
    moved: Span | None = doc.char_span(span.start_char, span.end_char, alignment_mode="expand") if len(span) else None
    return (moved.start, moved.end) if moved else (0, 0)


def _is_replaced(rivals: list[Any], target: Span) -> bool:
    return any(rival.allows(target.label_.upper()) for rival in rivals)


def _overlap(first: Any, second: Any) -> bool:
    return bool(first.modifier_span[0] < second.modifier_span[1] and second.modifier_span[0] < first.modifier_span[1])
