"""The words around a mention, as the items that decide whose a category is."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from nlp_pheno.definitions.rules import Side
from nlp_pheno.text.matching.categories.wordings import CategoryWordings, Statement, tokens_of
from nlp_pheno.text.mention import Mention
from nlp_pheno.text.segmentation.layout import Layout

_REACH = 120
_LONGEST_ASIDE = 8
_ARROWS = ("→", "=>", "->", "-->")


class Item(NamedTuple):
    """A token, a side, a statement, or a mention of the concept with any statements that overlap it."""

    kind: Literal["word", "number", "sign", "side", "statement", "mention", "other", "end"]
    first: int
    last: int
    word: str = ""
    classes: frozenset[str] = frozenset()
    statements: tuple[Statement, ...] = ()
    side: Side | None = None

    def is_a(self, *classes: str) -> bool:
        """Whether its word is in any of these classes."""
        return not self.classes.isdisjoint(classes)


_END = Item("end", 0, 0)


def reach_of(mention: Mention) -> tuple[int, int]:
    """Where a mention's passage starts and ends."""
    return max(mention.sentence[0], mention.start - _REACH), min(mention.sentence[1], mention.end + _REACH)


class Passage:
    """The items of a mention's sentence, within a bounded reach. `own` is the place of the mention among them."""

    def __init__(
        self,
        layout: Layout,
        mention: Mention,
        near: Sequence[Mention],
        wordings: CategoryWordings,
        classes: Callable[[str], frozenset[str]],
    ) -> None:
        self.text = text = layout.text
        start, end = reach_of(mention)
        self.tokens = tokens = tokens_of(text, start, end)
        statements = {found.first: found for found in wordings.find(tokens)}
        sides = layout.rules.sides.within(text, start, end)
        sides_at = {side[1]: side for side in sides}
        near = [each for each in near if each.start < end and start < each.end]
        self._items: list[Item] = []
        self.own = index = 0
        while index < len(tokens):
            token, found = tokens[index], statements.get(index)
            last = found.last if found else index + 1
            held = [each for each in near if each.start < tokens[last - 1].end and token.start < each.end]
            if held:
                last = max(last, sum(each.start < held[-1].end for each in tokens))
                inside = tuple(each for first, each in statements.items() if index <= first < last)
                is_own = any(each is mention for each in held)
                self.own = len(self._items) if is_own else self.own
                item = Item("mention" if is_own else "other", index, max([last, *(s.last for s in inside)]))
                item = item._replace(statements=inside)
            elif found:
                item = Item("statement", index, last, token.word, classes(token.word), (found,))
            elif side := sides_at.get(token.start):
                item = Item("side", index, max(last, sum(each.start < side[2] for each in tokens)), token.word)
                item = item._replace(side=side[0])
            elif token.word in _ARROWS:
                item = Item("word", index, last, "", frozenset(["category_change"]))
            elif token.word.isalpha():
                item = Item("word", index, last, token.word, classes(token.word))
            else:
                item = Item("number" if token.word[0].isdigit() else "sign", index, last, token.word)
            self._items.append(item)
            index = item.last

    def __getitem__(self, place: int) -> Item:
        return self._items[place] if 0 <= place < len(self._items) else _END

    def place_of(self, token: int) -> int:
        """The place of the first item that starts at this token or later."""
        return sum(item.first < token for item in self._items)

    def is_glued(self, place: int) -> bool:
        """Whether no space parts an item from the one before."""
        first = self[place].first
        return first > 0 and self.tokens[first - 1].end == self.tokens[first].start

    def written(self, place: int) -> str:
        """An item as it stands in the note."""
        item = self[place]
        return self.text[self.tokens[item.first].start : self.tokens[item.last - 1].end] if item.last else ""

    def past_aside(self, place: int, step: int) -> int | None:
        """The place beyond the short remark in brackets that opens here, going forward (1) or back (-1)."""
        opening, closing = ("(", ")")[::step]
        if self[place].word == opening:
            for ahead in range(1, _LONGEST_ASIDE + 2):
                if self[place + step * ahead].word == closing:
                    return place + step * (ahead + 1)
        return None
