"""Reading notes with one lexicon: whole, or only the passages that the screen finds."""

import functools
from collections.abc import Sequence
from types import ModuleType
from typing import Any

from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.text.grammar import Grammar
from nlp_pheno.text.matching.screen import Places, Screen
from nlp_pheno.text.matching.terms import Hit
from nlp_pheno.text.mention import Mention
from nlp_pheno.text.plain_text import PlainText
from nlp_pheno.text.segmentation.layout import Layout

Row = dict[str, Any]


class Reader:
    """Reads notes with one lexicon, and returns rows with the columns of `tables.READING`."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.grammar = Grammar(lexicon)
        # Compiled now, so that a rule that cannot match is refused before any note is read.
        targets = _pipeline().site_rules(self.grammar).targets if self.grammar.has_site_rules else None
        self._anchors: set[bytes] = targets.anchors if targets else set()
        self.unscreened: list[str] = targets.unscreened if targets else []
        """The ids of the site's target rules for which every note is read."""

    @functools.cached_property
    def screen(self) -> Screen:
        """The fast screen for this lexicon's terms and target rules, built on first use."""
        return Screen(self.grammar.terms, note_anchors=None if self.unscreened else self._anchors)

    def read(self, text: str) -> list[Row]:
        """Every mention in the text, with no screening."""
        note = PlainText(text)
        layout = Layout(note.text, self.grammar.layout)
        return self._rows(note, layout, self._mentions(layout, self.grammar.terms.find(note.text)))

    def read_at(self, note: PlainText, layout: Layout, places: Places | None) -> list[Row]:
        """The mentions at the places that the scan found, or anywhere."""
        return self._rows(note, layout, self._mentions(layout, self.screen.hits(note, places)))

    def qualify(self, text: str, spans: Sequence[tuple[int, int]]) -> list[Row]:
        """The status, time, side and section of spans that the caller found, in their order."""
        note = PlainText(text)
        layout = Layout(note.text, self.grammar.layout)
        plain = [(note.in_plain(start), note.in_plain(end)) for start, end in spans]
        rows = self._rows(note, layout, [Mention(*span, "", None, 0, layout.sentence(*span)) for span in plain])
        return [
            row | {"start": start, "end": end, "text": text[start:end], "concept": None}
            for row, (start, end) in zip(rows, spans, strict=True)
        ]

    def _mentions(self, layout: Layout, hits: list[Hit]) -> list[Mention]:
        if not self.grammar.has_site_rules:
            return self.grammar.mentions(layout, hits)
        mentions: list[Mention] = _pipeline().site_rules(self.grammar).mentions(self.grammar, layout, hits)
        return mentions

    def _rows(self, note: PlainText, layout: Layout, mentions: list[Mention]) -> list[Row]:
        if mentions:
            _pipeline().read_mentions(self.grammar, layout, mentions)
        return [row for mention in mentions for row in mention.rows(note)]


@functools.cache
def _pipeline() -> ModuleType:
    """Imported late, so that a run with no text to read never loads spaCy."""
    from nlp_pheno.text.pipeline import building  # noqa: PLC0415

    return building
