"""Which of the categories near a mention are its own: those inside it, and those that a walk from it reaches.

A walk passes only words of known classes, so it ends where another item or clause starts.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator

from nlp_pheno.definitions.categories import SEPARATOR, Categories
from nlp_pheno.definitions.rules import Rules, Side
from nlp_pheno.text.matching.categories.links import (
    FUNCTION_WORDS,
    ends_item,
    is_link,
    is_remark,
    is_withdrawn,
    opens_next_item,
)
from nlp_pheno.text.matching.categories.passage import Item, Passage, reach_of
from nlp_pheno.text.matching.categories.sides import sides_of, stated_of
from nlp_pheno.text.matching.categories.wordings import CategoryWordings, Statement
from nlp_pheno.text.mention import Mention
from nlp_pheno.text.neighbours import Phrases
from nlp_pheno.text.segmentation.layout import Layout
from nlp_pheno.text.words import WordClasses

_NEIGHBOURS = 12
_LIST_REACH = 200
_NOUNS = {"category_staged", "category_two_stages", "category_unit", "category_lead"}
_SIDES: tuple[Side, Side] = ("right", "left")


class CategoryReader:
    """Sets the category of one concept's mentions."""

    def __init__(self, concept: str, categories: Categories, rules: Rules) -> None:
        own = [name for name in rules.words if name.startswith("category_")]
        self._concept = concept
        self._classes = WordClasses(rules.words, [*own, *FUNCTION_WORDS, "adverb", "participle"]).of
        self._wordings = CategoryWordings(categories, self._classes)
        self._not_for = {name: Phrases(category.not_for) for name, category in categories.items()}

    def read(self, layout: Layout, mentions: list[Mention]) -> None:
        """Fill in `category`, with the names in the lexicon's order, and `by_side` where the sides differ."""
        own = [mention for mention in mentions if mention.concept == self._concept]
        starts = [mention.start for mention in own]
        for mention in own:
            if mention.status != "excluded" and self._wordings.may_be_in(layout.text, *reach_of(mention)):
                index = bisect_left(starts, mention.start)
                near = own[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS]
                stated, sides = self._stated(Passage(layout, mention, near, self._wordings, self._classes))
                mention.category = self._category(stated, mention)
                if mention.laterality and {mention.laterality, *sides.values()} != {mention.laterality}:
                    right, left = (self._category(stated_of(side, stated, sides), mention) for side in _SIDES)
                    mention.laterality, mention.by_side = (
                        "both",
                        {"right": right, "left": left} if right != left else None,
                    )

    def _category(self, stated: list[Statement], mention: Mention) -> str | None:
        return SEPARATOR.join(self._names(stated, mention.term or "")) or None

    def _names(self, stated: list[Statement], term: str) -> Iterator[str]:
        # An axis with a value that the lexicon does not list is unknown, whatever else is said of it.
        unknown = {axis for each in stated if not each.names for axis in each.axes}
        for name, axis in self._wordings.axis_of.items():
            is_stated = axis not in unknown and any(name in each.names for each in stated)
            if is_stated and not self._not_for[name].within(term, 0, len(term)):
                yield name

    def _stated(self, passage: Passage) -> tuple[list[Statement], dict[Statement, Side]]:
        before, edge = _before(passage)
        if before and self._is_of_another_scale(passage, before[-1], edge):
            before.pop()
        stated = [*passage[passage.own].statements, *before]
        is_former = edge.word == "from"
        if edge.word in (">", "<", "≥", "≤") or (edge.is_a("category_denial", "category_bound") and not is_former):
            stated = _without_farthest(stated)
        # In "HTN stage 2 CKD stage 3" each stage follows its own noun.
        doubtful = before if edge.kind == "word" and edge.classes <= _NOUNS else []
        after = list(self._after(passage, is_former, [each for each in stated if each not in doubtful]))
        sides = sides_of(passage, [*(each for each in before if each in stated), *(found for found, _ in after)])
        for found, replaces in after:
            stated = [
                each
                for each in stated
                if not ((replaces or each in doubtful) and each.axes & found.axes)
                or {sides.get(each), sides.get(found)} == set(_SIDES)
            ]
            stated.append(found)
        return stated, {each: side for each, side in sides.items() if each in stated}

    def _is_of_another_scale(self, passage: Passage, found: Statement, edge: Item) -> bool:
        """As in "Child class 3", where the lexicon knows "NYHA class 3" and a bare "class 3"."""
        is_name = edge.kind == "word" and edge.classes <= {"category_staged"} and not edge.word.endswith("ing")
        return is_name and self._wordings.names_scale(passage.tokens[found.first].word)

    def _after(self, passage: Passage, is_former: bool, known: list[Statement]) -> Iterator[tuple[Statement, bool]]:
        """The statements after the mention, each with whether it replaces those before it."""
        place = passage.own + 1
        place += passage[place].word == ")" and passage[passage.own - 1].word == "("
        is_void = is_change = has_any = False
        may_be_bare = not passage[passage.own].statements
        while (item := passage[place]).kind != "end":
            following = passage[place + 1]
            if item.word == "advanced" and (following.word in ("to", "from") or passage[place - 1].word == "has"):
                item = item._replace(kind="word", statements=())
            found = item.statements[0] if item.kind == "statement" else None
            if item.kind == "number" and (may_be_bare or is_change):
                found = self._bare_number(passage, place)
            may_be_bare = may_be_bare and item.word in ("-", ":") and place == passage.own + 1
            if found:
                beyond = passage.place_of(found.last)
                if not ends_item(passage, place, beyond, found):
                    if opens_next_item(passage, place, beyond, found) and not any(s.axes & found.axes for s in known):
                        yield found, False
                    yield from _superseded(passage, beyond, is_change and not is_void)
                    return
                if not is_void and not is_withdrawn(passage, place, beyond):
                    yield found, is_change or found.is_change
                place, is_void, is_change, has_any = beyond, False, False, True
                continue
            if item.kind == "other" and (passage[place - 1].word != "(" or following.word != ")"):
                yield from _superseded(passage, place, is_change and not is_void)
                return
            if item.word == "(" and (past := passage.past_aside(place, 1)) and is_remark(passage, place, past):
                place = past - 1
            elif item.is_a("category_denial") or (has_any and item.word in ("was", "were")):
                is_void = True
            elif item.is_a("category_change") or (is_former and item.word == "to"):
                is_change, is_void = True, is_void or passage[place - 1].word in ("likely", "probably")
            elif not is_link(passage, place, has_any, is_void or is_change):
                return
            elif item.word in (",", ";", "but"):
                is_void = False
            place += 1

    def _bare_number(self, passage: Passage, place: int) -> Statement | None:
        item, following = passage[place], passage[place + 1]
        token, written = passage.tokens[item.first], passage.written(place)
        if written.lower() in ("i", "one") and following.kind == "word":
            return None
        if written.isdigit() and not passage.is_glued(place) and passage.text[token.end : token.end + 1] in (".", ")"):
            # In "2. CKD 3. Gout" it numbers the next item.
            earlier = passage.text[max(token.start - _LIST_REACH, 0) : token.start]
            if re.search(rf"(?<![\w.]){int(written) - 1}{re.escape(passage.text[token.end])}\s", earlier):
                return None
        return self._wordings.bare_number(passage.tokens, item.first)


def _before(passage: Passage) -> tuple[list[Statement], Item]:
    """The statements in the mention's noun phrase, nearest first, and the item before the farthest."""
    stated: list[Statement] = []
    place = passage.own - 1
    edge, is_parted = _edge(passage, passage.own), False
    while True:
        item, earlier = passage[place], passage[place - 1]
        if item.kind == "statement":
            # In "obesity, class 3, diastolic heart failure" the class is that of the item before.
            is_generic = item.is_a("category_scale", "category_degree")
            if is_parted and is_generic and not (earlier.kind == "end" or earlier.is_a(*FUNCTION_WORDS)):
                break
            stated.append(item.statements[0])
            edge = _edge(passage, place)
        elif item.word in (",", "/", "and") and stated and earlier.kind == "statement":
            is_parted = True
        elif past := passage.past_aside(place, -1):
            place = past + 1
        elif item.word == "of":
            if not (earlier.is_a("category_scale") and place == passage.own - 1):
                break
        elif not (
            (item.word == "-" and passage.is_glued(place) and passage.is_glued(place + 1))
            or (item.kind == "side" and len(item.word) > 2)
            or (item.word == "on" and earlier.word == "acute")
            or (item.is_a("category_modifier", "category_scale") and not item.is_a("category_denial", *FUNCTION_WORDS))
        ):
            break
        place -= 1
    return stated, edge


def _edge(passage: Passage, place: int) -> Item:
    """The word before an item, past the hyphen of "non-" and the adverb of "not yet"."""
    place -= 1 + (passage[place - 1].word in ("-", "yet", "quite"))
    # A denial of the whole phrase is the mention's status, and its category says what is denied.
    return passage[-1] if passage[place].word in ("no", "without") else passage[place]


def _without_farthest(stated: list[Statement]) -> list[Statement]:
    return sorted(stated, key=lambda each: each.first)[1:]


def _superseded(passage: Passage, place: int, has_changed: bool) -> Iterator[tuple[Statement, bool]]:
    """In "NPDR, progressed to PDR" the new category is the other mention's, and this one's is former."""
    if has_changed and passage[place].kind == "other":
        for found in (*passage[place - 1].statements, *passage[place].statements):
            yield Statement(found.first, found.last, frozenset(), found.axes, found.is_number), True
