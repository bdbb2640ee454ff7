"""Which side each of a mention's categories is said of, as in "mild OD, severe OS"."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from nlp_pheno.definitions.rules import Side
from nlp_pheno.text.matching.categories.passage import Item, Passage
from nlp_pheno.text.matching.categories.wordings import Statement

_PARTING = (",", ";", "and", "but")
_PAIRING = ("and", "&", "/", ">", "<", "=")


class _Mark(NamedTuple):
    """A side or a statement, in the `part`th of the phrases that commas and conjunctions make."""

    part: int
    side: Side | None = None
    statement: Statement | None = None


def sides_of(passage: Passage, stated: Sequence[Statement]) -> dict[Statement, Side]:
    """The side of each statement that has one. A side in the same phrase comes before one across a comma."""
    marks = _marks(passage, stated)
    found = _paired(marks) if {"right", "left"} <= {mark.side for mark in marks} else {}
    for _, part in groupby(marks, key=lambda mark: mark.part):
        found |= _paired(list(part))
    return found


def stated_of(side: Side, stated: Sequence[Statement], sides: dict[Statement, Side]) -> list[Statement]:
    """What holds for one side: its own statements, and on other axes those of both sides or of none."""
    own = [each for each in stated if sides.get(each) == side]
    shared = [each for each in stated if sides.get(each, "both") == "both"]
    return own + [each for each in shared if not any(each.axes & other.axes for other in own)]


def _paired(marks: list[_Mark]) -> dict[Statement, Side]:
    """Sides follow their statements where a side comes last, and otherwise lead them."""
    found, side = {}, None
    for mark in reversed(marks) if marks and marks[-1].side else marks:
        side = mark.side or side
        if mark.statement and side:
            found[mark.statement] = side
    return found


def _marks(passage: Passage, stated: Sequence[Statement]) -> list[_Mark]:
    places = {passage.place_of(each.first + 1) - 1: each for each in stated}
    if not places:
        return []
    first, last = min(passage.own, *places), max(passage.own, *places)
    lead = first - 1 - (passage[first - 1].word == ":")
    first = lead if passage[lead].kind == "side" else first
    while _may_trail(passage[last + 1]):
        last += 1
    marks: list[_Mark] = []
    part, place = 0, first
    while place <= last:
        item = passage[place]
        if item.side:
            is_pair = passage[place + 1].word in _PAIRING and passage[place + 2].side not in (None, item.side)
            is_pair = is_pair and place + 3 not in places
            marks.append(_Mark(part, "both" if is_pair else item.side))
            place += 2 * is_pair
        elif place in places:
            marks.append(_Mark(part, statement=places[place]))
        part += item.word in _PARTING
        place += 1
    return marks


def _may_trail(item: Item) -> bool:
    is_link = item.is_a("category_link", "category_scale") and item.word not in ("with", "w", "but")
    return is_link or item.kind == "side" or item.word in (",", "(", "-", "on")
