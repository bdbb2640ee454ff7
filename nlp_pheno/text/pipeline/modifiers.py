"""The cues that decided each mention, as the modifiers that medspaCy's attributes and visualisers read."""

from collections.abc import Iterator, Sequence
from typing import Any, get_args

from spacy.tokens import Doc, Span

from nlp_pheno.definitions.rules import Meaning
from nlp_pheno.text.medspacy_import import CUE_MEANINGS, ConTextGraph, ConTextModifier, ConTextRule
from nlp_pheno.text.mention import Mention, Reason
from nlp_pheno.text.pipeline.tokens import Note

_CATEGORIES = {means: category for category, means in CUE_MEANINGS.items()}


class _Modifier(ConTextModifier):  # type: ignore[misc]
    def serialized_representation(self) -> dict[str, Any]:
        """Under the key by which medspaCy reads a modifier back."""
        return {"modifier": super().serialized_representation()}


class _Graph(ConTextGraph):  # type: ignore[misc]
    """spaCy stores no Span, so a stored graph has no targets or edges. Each span keeps its own modifiers."""

    def __getstate__(self) -> dict[str, Any]:
        return dict(vars(ConTextGraph(modifiers=self.modifiers)))

    def serialized_representation(self) -> dict[str, Any]:
        return {"modifiers": [ConTextModifier.serialized_representation(each) for each in self.modifiers]}


def set_modifiers(doc: Doc, mentions: Sequence[tuple[Span, Mention]]) -> None:
    """Set medspaCy's `modifiers` on each span, and `context_graph` on the Doc."""
    note, edges = Note.of(doc), []
    modifiers: dict[tuple[str, Reason], _Modifier] = {}
    for span, mention in mentions:
        own = []
        for category, reason in _shown(mention):
            if (category, reason) not in modifiers:
                rule = ConTextRule(reason.cue, category, metadata={"id": reason.rule})
                start, end = note.tokens(reason.start, reason.end)
                modifiers[category, reason] = _Modifier(rule, start, end, None, span.start, span.end)
            own.append(modifiers[category, reason])
        span._.modifiers = tuple(own)
        edges += [(span, modifier) for modifier in own]
    doc._.context_graph = _Graph([span for span, _ in mentions], list(modifiers.values()), edges)


def _shown(mention: Mention) -> Iterator[tuple[str, Reason]]:
    for means, reason in ((mention.status, mention.reason), ("historical", mention.past)):
        if reason and reason.end and means in _CATEGORIES:
            yield _CATEGORIES[means], reason
    yield from (cue for cue in mention.cues if cue[0] not in get_args(Meaning))
