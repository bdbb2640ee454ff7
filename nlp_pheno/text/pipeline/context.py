"""The pipeline's ConText component: our cues, and any rules that its user adds."""

from collections.abc import Iterable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from nlp_pheno.text.grammar import Grammar
from nlp_pheno.text.medspacy_import import CUE_MEANINGS, ConText, ConTextRule
from nlp_pheno.text.pipeline.cues import Added, CueFinder
from nlp_pheno.text.pipeline.tokens import SPANS, Note, Tokenizer


class SentenceConText(ConText):  # type: ignore[misc]
    """medspaCy's ConText, run on one sentence at a time, since it compares every cue with every other."""

    def __init__(self, nlp: Language, name: str) -> None:
        super().__init__(nlp, name, None, phrase_matcher_attr="NORM", input_span_type="group", span_group_name=SPANS)
        self.context_attributes_mapping = None
        self.added: list[ConTextRule] = []
        """The rules that the user has added."""

    def use(self, grammar: Grammar) -> None:
        """Take the cues of a lexicon's rules."""
        self._finder = CueFinder(grammar)
        self._include_added()

    @property
    def rules(self) -> list[ConTextRule]:
        """Our rules, and then the user's."""
        return [*self._finder.table.rules, *self.added]

    def add(self, rules: ConTextRule | Iterable[ConTextRule]) -> None:
        """Add a user's rules. One of medspaCy's categories sets our status, and stops where our own cues do."""
        listed = [rules] if isinstance(rules, ConTextRule) else list(rules)
        super().add(listed)
        for rule in listed:
            rule.terminated_by |= self._finder.table.stops(CUE_MEANINGS.get(rule.category))
        self.added += listed
        self._include_added()

    def __call__(self, doc: Doc, targets: str | None = None) -> Doc:
        note = Note.of(doc)
        self._finder.find(note.grammar, note.layout, note.mentions or [])
        return doc

    def _include_added(self) -> None:
        if self.added:
            self._finder.include(Added({rule.literal.lower() for rule in self.added}, self._match_added))

    def _match_added(self, sentence: str) -> tuple[Doc, list[Any]]:
        doc = Tokenizer(self.nlp.vocab)(sentence)
        # spaCy takes sentences as set only when some token after the first says so.
        doc[-1].is_sent_start = len(doc) == 1
        doc.spans[SPANS] = []
        return doc, super().__call__(doc)._.context_graph.modifiers
