"""Words for right, left and both."""

import re
from typing import Any

from nlp_pheno.definitions.phrases import as_regex, wordings
from nlp_pheno.definitions.rules import Side, Wording
from nlp_pheno.text.triggers import Triggers


class SideWords:
    """Finds words for right, left and both."""

    def __init__(self, wording: Wording) -> None:
        def group(side: Side) -> str:
            return f"(?i:{as_regex(wording.sides[side])})|{as_regex(wording.cased_sides[side])}"

        named = "|".join(f"(?P<{side}>{group(side)})" for side in ("both", "right", "left"))
        self._pattern: Any = re.compile(rf"(?<![^\W\d_])(?=\w)(?:(?i:{as_regex(wording.not_sides)})|{named})")
        phrases = [each for lists in (wording.sides, wording.cased_sides) for own in lists.values() for each in own]
        self._may_be_in, listed = Triggers(phrases).lists_in, wordings(phrases)
        self.wordings = {*listed, *(each.replace(" ", "") for each in listed)}
        """Every way to name a side."""

    def within(self, text: str, start: int, end: int) -> list[tuple[Side, int, int]]:
        """Each side word between two offsets, as its side, start and end."""
        start = max(start, 0)
        if not self._may_be_in(text[start:end]):
            return []
        found = self._pattern.finditer(text, start, end)
        return [(word.lastgroup, *word.span()) for word in found if word.lastgroup]

    def match(self, text: str, position: int) -> tuple[Side, int, int] | None:
        """The side word that starts at this offset, as its side, start and end."""
        word = self._pattern.match(text, position, position + 40)
        return (word.lastgroup, *word.span()) if word and word.lastgroup else None

    def at(self, text: str, position: int) -> Side | None:
        """The side that a word at this offset names, if any."""
        return word[0] if (word := self.match(text, position)) else None


def joined(sides: list[tuple[Side, int, int]]) -> Side | None:
    """The one side that several side words amount to: `both` if they differ."""
    distinct = {side for side, _, _ in sides}
    return "both" if len(distinct) > 1 else next(iter(distinct), None)
