"""Reading notes with one lexicon: whole, or only the passages that the screen finds."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.text.grammar import Grammar
from nlp_pheno.text.layout import Layout
from nlp_pheno.text.mention import Mention
from nlp_pheno.text.terms import Hit

Row = dict[str, Any]

# ConText compares every cue with every other, so a longer text goes in sentence by sentence.
_LONGEST_DOC = 20_000


class Reader:
    """Each method returns rows with the columns of `tables.READING`."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.grammar = Grammar(lexicon)

    def read(self, text: str) -> list[Row]:
        """Every mention in the text, with no screening."""
        layout = Layout(text, self.grammar.layout)
        return self._qualify(layout, self.grammar.mentions(layout, self.grammar.terms.find(text)), is_whole=True)

    def read_hits(self, text: str, hits: list[Hit]) -> list[Row]:
        """The mentions at the screen's hits. Only their sentences enter spaCy."""
        layout = Layout(text, self.grammar.layout)
        return self._qualify(layout, self.grammar.mentions(layout, hits), is_whole=False)

    def qualify(self, text: str, spans: Sequence[tuple[int, int]]) -> list[Row]:
        """Readings of spans that something else found, in their order."""
        layout = Layout(text, self.grammar.layout)
        mentions = [Mention(start, end, "", None, 0, layout.sentence(start, end)) for start, end in spans]
        return [row | {"concept": None} for row in self._qualify(layout, mentions, is_whole=True)]

    def _qualify(self, layout: Layout, mentions: list[Mention], is_whole: bool) -> list[Row]:
        if not mentions:
            return []
        from nlp_pheno.text.pipeline import read_passages
        from nlp_pheno.text.tokens import Passage

        if is_whole and len(layout.text) <= _LONGEST_DOC:
            passages = [Passage(self.grammar, layout, 0, len(layout.text), mentions)]
        else:
            by_sentence = groupby(mentions, lambda mention: mention.sentence)
            passages = [Passage(self.grammar, layout, *sentence, list(group)) for sentence, group in by_sentence]
        read_passages(self.grammar, passages)
        return [mention.row(layout.text) for mention in mentions]
