"""Reading notes with one lexicon: whole, or only the passages that the screen finds."""

from collections.abc import Sequence
from typing import Any

from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.text.grammar import Grammar
from nlp_pheno.text.matching.terms import Hit
from nlp_pheno.text.mention import Mention
from nlp_pheno.text.segmentation.layout import Layout

Row = dict[str, Any]


class Reader:
    """Each method returns rows with the columns of `tables.READING`."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.grammar = Grammar(lexicon)

    def read(self, text: str) -> list[Row]:
        """Every mention in the text, with no screening."""
        layout = Layout(text, self.grammar.layout)
        mentions = self.grammar.mentions(layout, self.grammar.terms.find(text))
        self._qualify(layout, mentions, is_whole=True)
        return [mention.row(text) for mention in mentions]

    def read_hits(self, text: str, hits: list[Hit]) -> list[Row]:
        """The mentions at the screen's hits. Only their sentences enter spaCy, and not those of other senses."""
        layout = Layout(text, self.grammar.layout)
        mentions = self.grammar.mentions(layout, hits)
        for mention in mentions:
            section = layout.section(mention.start)
            mention.section = section.heading.section if section else None
            self.grammar.senses.exclude_if_other(text, mention)
        self._qualify(layout, [mention for mention in mentions if mention.status != "excluded"], is_whole=False)
        return [mention.row(text) for mention in mentions]

    def qualify(self, text: str, spans: Sequence[tuple[int, int]]) -> list[Row]:
        """Readings of spans that something else found, in their order."""
        layout = Layout(text, self.grammar.layout)
        mentions = [Mention(start, end, "", None, 0, layout.sentence(start, end)) for start, end in spans]
        self._qualify(layout, mentions, is_whole=True)
        return [mention.row(text) | {"concept": None} for mention in mentions]

    def _qualify(self, layout: Layout, mentions: list[Mention], is_whole: bool) -> None:
        if not mentions:
            return
        # Imported late, so that a run with no text to read never loads spaCy.
        from nlp_pheno.text.pipeline import read_mentions  # noqa: PLC0415

        read_mentions(self.grammar, layout, mentions, is_whole)
