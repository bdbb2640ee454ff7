"""Which section a mention is in, and what that means for it."""

import re
from itertools import chain

from nlp_pheno.definitions.rules import Rules
from nlp_pheno.text.mention import Mention, Reason
from nlp_pheno.text.neighbours import Phrases
from nlp_pheno.text.segmentation.layout import Layout, Section
from nlp_pheno.text.segmentation.prose_exam import ProseExam
from nlp_pheno.text.triggers import Triggers

_ITEM_END = re.compile(r"[,;]| and | but ")
_LABEL = re.compile(
    r"(?<![\w/])([A-Z][\w/]*(?: [a-z][\w/]*)?)(?: \(\w+\))?(?: ?:| -)|(?:^|(?<=\n)|(?<=; ))([A-Z][a-z]?) "
)
_ROW_LABEL = re.compile(r"(?<![\w/])(K|AC|A/C|C/S|I|Ir|I/P|Ln|Iris|Lens|Cornea|V)(?::|(?<=[\n;].) |(?<=[\n;]..) )")
_OPENS = re.compile(r"[,;.] ?$")
_PROSE_SECTIONS = ("iris", "lens")
_NEAR = 150


class Placing:
    """Assigns mentions to sections, including the parts of an exam that is written in prose."""

    def __init__(self, rules: Rules) -> None:
        self._unless = {heading.id: Phrases(heading.unless) for heading in rules.headings}
        self._short = rules.wording.short_labels
        self._prose = ProseExam(rules)
        self._may_label = Triggers([*self._short, *chain(*rules.wording.exam_parts.values())]).lists_in

    def place(self, layout: Layout, mention: Mention, section: Section | None, is_for_its_kind: bool) -> None:
        """Set a mention's `section`, and its `heading` if that affects its status or time."""
        text = layout.text
        mention.section = section.heading.section if section else None
        is_row = section is not None and section.heading.extent == "row"
        if (mention.section in (None, "exam") or is_row) and not (section and section.row):
            first = section.label.end if is_row and section else 0
            part = self._labelled(layout, mention, first) or self._described(layout, mention, section, first)
            mention.section = part if part in _PROSE_SECTIONS else mention.section
        if section and (heading := section.heading).means and is_for_its_kind:
            unless = self._unless[heading.id]
            if not (unless and unless.within(text, *_item(text, mention, section.label.end))):
                mention.heading = heading.means, Reason(heading.id, text[section.start : section.label.end])

    def _labelled(self, layout: Layout, mention: Mention, first: int) -> str | None:
        """The part in a label on the mention's line that no heading rule knows: "L:", or "Anterior capsule/lens -"."""
        text, start = layout.text, max(first, mention.start - _NEAR)
        if not self._may_label(text[start : mention.start]):
            return None
        if not (labels := list(_LABEL.finditer(text, start, mention.start))):
            return None
        label, name = labels[-1], labels[-1][1] or labels[-1][2]
        if any(gap.kind != "sentence" for gap in layout.breaks_from(label.end() + 1, mention.start)):
            return None
        if name in self._short:
            others = _ROW_LABEL.findall(text, max(label.start() - _NEAR, 0), mention.end + _NEAR)
            return self._short[name] if len(set(others)) > 1 else None
        # "Phaco/IOL -" names an operation, and "PCIOL -" a diagnosis.
        parts = [self._prose.part(words) for words in name.split("/")]
        return parts[0] if all(parts) and (not name.isupper() or name.lower() in parts) else None

    def _described(self, layout: Layout, mention: Mention, section: Section | None, first: int) -> str | None:
        """In an exam told in prose, the part that the mention's own clause names, or else the last before it."""
        text, is_in_row = layout.text, first > 0
        first = max(first, mention.sentence[0], mention.start - _NEAR)
        parts = self._prose.parts(text, first, min(mention.sentence[1], mention.end + _NEAR))
        if not parts:
            return None
        if is_in_row:
            # A row may name another part, as in "Iris: TIDs from the lens". Only an item that opens with one moves.
            opening = [p[0] for p in parts if p.start() < mention.start and _OPENS.search(text, first, p.start())]
            return self._prose.part(opening[-1]) if opening else None
        start, end = _item(text, mention, first)
        if not self._prose.holds(layout, mention.sentence, (start, end), section):
            return None
        own = [part for part in parts if start <= part.start() < end]
        earlier = [part for part in parts if part.start() < start]
        if not (own or earlier) and _OPENS.search(text, first, parts[0].start()):
            return None
        nearest = min(own, key=lambda part: abs(part.start() - mention.start), default=None)
        return self._prose.part((nearest or (earlier[-1] if earlier else parts[0]))[0])


def _item(text: str, mention: Mention, first: int) -> tuple[int, int]:
    """The stretch between commas or conjunctions that holds the mention."""
    first, last = max(first, mention.sentence[0]), mention.sentence[1]
    start = max((found.end() for found in _ITEM_END.finditer(text, first, mention.start)), default=first)
    return start, found.start() if (found := _ITEM_END.search(text, mention.end, last)) else last
