"""Which section a mention is in, and what that means for it."""

import re

from nlp_pheno.definitions.rules import Rules
from nlp_pheno.text.mention import Mention, Reason
from nlp_pheno.text.neighbours import Phrases
from nlp_pheno.text.segmentation.layout import Layout, Section

_ITEM_END = re.compile(r"[,;]| and | but ")
_NEAR = 150


class Placing:
    def __init__(self, rules: Rules) -> None:
        self._unless = {heading.id: Phrases(heading.unless) for heading in rules.headings}
        self._exam_words = Phrases(rules.wording.exam_words)
        self._parts = {section: Phrases(words) for section, words in rules.wording.exam_parts.items()}
        self._any_part = Phrases([word for words in rules.wording.exam_parts.values() for word in words])

    def place(self, layout: Layout, mention: Mention, section: Section | None, is_drug: bool) -> None:
        text = layout.text
        mention.section = section.heading.section if section else None
        if mention.section in (None, "exam"):
            mention.section = self._part_described(layout, mention) or mention.section
        if section and (heading := section.heading).means and (is_drug or not heading.only_for):
            unless = self._unless[heading.id]
            if not (unless and unless.within(text, *_item(text, mention, section.label.end))):
                mention.heading = heading.means, Reason(heading.id, text[section.start : section.label.end])

    def _part_described(self, layout: Layout, mention: Mention) -> str | None:
        """In an exam told in prose, the part that the mention's own clause names, or else the last before it."""
        text = layout.text
        first, last = max(mention.sentence[0], mention.start - _NEAR), min(mention.sentence[1], mention.end + _NEAR)
        parts = list(self._any_part.pattern.finditer(text, first, last))
        if not parts or not (mention.section or self._exam_words.within(text, first - 3 * _NEAR, mention.start)):
            return None
        start, end = _item(text, mention, first)
        own = [part for part in parts if start <= part.start() < end]
        earlier = [part for part in parts if part.start() < start]
        nearest = min(own, key=lambda part: abs(part.start() - mention.start), default=None)
        part = nearest or (earlier[-1] if earlier else parts[0])
        return next(section for section, words in self._parts.items() if words.pattern.fullmatch(part[0]))


def _item(text: str, mention: Mention, first: int) -> tuple[int, int]:
    """The stretch between commas or conjunctions that holds the mention."""
    first, last = max(first, mention.sentence[0]), mention.sentence[1]
    start = max((found.end() for found in _ITEM_END.finditer(text, first, mention.start)), default=first)
    return start, found.start() if (found := _ITEM_END.search(text, mention.end, last)) else last
