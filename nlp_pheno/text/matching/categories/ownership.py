"""Which of the categories near a mention are its own: those inside it, and those that a walk from it reaches.

A walk passes only words of known classes, so it ends where another item or clause starts.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator

from nlp_pheno.definitions.categories import SEPARATOR, Categories
from nlp_pheno.definitions.rules import Rules
from nlp_pheno.text.matching.categories.links import FUNCTION_WORDS, ends_item, is_link, is_remark, is_withdrawn
from nlp_pheno.text.matching.categories.passage import Item, Passage
from nlp_pheno.text.matching.categories.wordings import CategoryWordings, Statement
from nlp_pheno.text.mention import Mention
from nlp_pheno.text.neighbours import Phrases
from nlp_pheno.text.segmentation.layout import Layout
from nlp_pheno.text.words import WordClasses

_NEIGHBOURS = 12
_LIST_REACH = 200


class CategoryReader:
    """Sets the category of one concept's mentions."""

    def __init__(self, concept: str, categories: Categories, rules: Rules) -> None:
        own = [name for name in rules.words if name.startswith("category_")]
        self._concept = concept
        self._classes = WordClasses(rules.words, [*own, *FUNCTION_WORDS, "adverb", "participle"]).of
        self._wordings = CategoryWordings(categories, self._classes)
        self._not_for = {name: Phrases(category.not_for) for name, category in categories.items()}

    def read(self, layout: Layout, mentions: list[Mention]) -> None:
        """Fill in `category`, with the names in the lexicon's order."""
        own = [mention for mention in mentions if mention.concept == self._concept]
        starts = [mention.start for mention in own]
        for mention in own:
            if mention.status != "excluded":
                index = bisect_left(starts, mention.start)
                near = own[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS]
                stated = self._stated(Passage(layout, mention, near, self._wordings, self._classes))
                mention.category = SEPARATOR.join(self._names(stated, mention.term or "")) or None

    def _names(self, stated: list[Statement], term: str) -> Iterator[str]:
        # An axis with a value that the lexicon does not list is unknown, whatever else is said of it.
        unknown = {axis for each in stated if not each.names for axis in each.axes}
        for name, axis in self._wordings.axis_of.items():
            is_stated = axis not in unknown and any(name in each.names for each in stated)
            if is_stated and not self._not_for[name].within(term, 0, len(term)):
                yield name

    def _stated(self, passage: Passage) -> list[Statement]:
        before, edge = _before(passage)
        stated = [*passage[passage.own].statements, *before]
        is_former = edge.word == "from"
        if edge.word in (">", "<", "≥", "≤") or (edge.is_a("category_denial", "category_bound") and not is_former):
            stated = _without_farthest(stated)
        # In "HTN stage 2 CKD stage 3" each stage follows its own noun.
        doubtful = before if edge.kind == "word" and not edge.classes else []
        for found, replaces in self._after(passage, is_former):
            stated = [each for each in stated if not ((replaces or each in doubtful) and each.axes & found.axes)]
            stated.append(found)
        return stated

    def _after(self, passage: Passage, is_former: bool) -> Iterator[tuple[Statement, bool]]:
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
        token = passage.tokens[item.first]
        written = passage.text[token.start : token.end]
        if written in ("I", "i") and following.kind == "word":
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
