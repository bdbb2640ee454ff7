"""The numbers that follow a measurement's name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from nlp_pheno.definitions.concepts import Measurement
from nlp_pheno.definitions.rules import Side, Wording
from nlp_pheno.text.matching.terms import Hit
from nlp_pheno.text.neighbours import Phrases
from nlp_pheno.text.segmentation.layout import Layout

_REACH = 200
_MOST_WORDS_APART = 10
_NUMBER = re.compile(r"(?<![\d.])(?<!\d[,:])(?:\d+\.\d+|\.\d+|0,\d\d|\d+)(?![.:]?\d)")
_DATE = re.compile(r"\d\d?([/.-])\d\d?\1\d{2,4}|\d\d?/\d{4}")
_RANGE_AFTER = re.compile(r" ?(?:-|–|to) ?\.?\d")
_RANGE_BEFORE = re.compile(r"\d ?(?:-|–|to) ?$")
_CHANGE = re.compile(r"from +[\d.]+ +(?:to +)?$|from +$")
_ABOVE = re.compile(r"(?:[>≥]=?|above|over|(?:greater|more) than)\s*$")
_ANY_WORD = re.compile(r"[^\W\d_]+")
_WORDS = re.compile(r"[^\W\d_]{2,}")


class Number(NamedTuple):
    hit: Hit
    value: float
    side: Side | None
    reference: str | None
    """The words that show it to be a limit or a reference range, not a result."""


class NumberFinder:
    def __init__(self, measurement: Measurement, wording: Wording) -> None:
        self._measurement = measurement
        self._ends_at = Phrases(measurement.ends_at)
        self._reference = Phrases(wording.reference_words)
        self._limit = Phrases(wording.limit_words)
        self._limit_after = Phrases(wording.limit_words_after)
        self._links = Phrases(wording.number_links + wording.reference_words + wording.limit_words)
        self._other_units = Phrases(wording.other_units)

    def after(self, layout: Layout, name: Hit, next_name: int) -> list[Number]:
        text = layout.text
        end = min(self._end(layout, name), next_name)
        if stop := self._ends_at.pattern.search(text, name.end, end):
            end = stop.start()
        found = list(self._numbers(layout, name, end))
        references = [self._reference_words(layout, name, *number.span()) for number in found]
        results = [number.span() for number, words in zip(found, references, strict=True) if not words]
        sides = dict(zip(results, _sides(layout, name, results, end), strict=True))
        return [
            Number(
                name._replace(start=n.start(), end=n.end()), float(n[0].replace(",", ".")), sides.get(n.span()), words
            )
            for n, words in zip(found, references, strict=True)
        ]

    @staticmethod
    def _end(layout: Layout, name: Hit) -> int:
        """Values run to the end of the name's sentence or row, and on through lines that start with a side or value."""
        for found in layout.breaks_from(name.end, name.end + _REACH):
            start = found.end + 2 * (layout.text[found.end : found.end + 2] in ("- ", "* "))
            is_value = layout.text[start : start + 1] in tuple("0123456789.(") and not found.is_bullet
            opens_block = found.label and found.label.side and layout.side_of_block(name.start)
            if opens_block or not (
                layout.rules.sides.at(layout.text, start) or (is_value and found.kind != "sentence")
            ):
                return found.start
        return min(name.end + _REACH, len(layout.text))

    def _numbers(self, layout: Layout, name: Hit, end: int) -> Iterator[re.Match[str]]:
        text = layout.text
        low, high = self._measurement.plausible
        dates = [date.span() for date in _DATE.finditer(text, name.end, end)]
        previous = name.end
        for number in _NUMBER.finditer(text, name.end, end):
            if len(_WORDS.findall(text, previous, number.start())) > _MOST_WORDS_APART:
                return
            is_whole = number[0].isdigit()
            if (
                not low <= float(number[0].replace(",", ".")) <= high
                or (is_whole and self._measurement.needs_decimals)
                or any(start <= number.start() < stop for start, stop in dates)
                or self._other_units.after(text, number.end())
                or self._is_of_something_else(layout, name, number.start())
            ):
                continue
            # Without decimals to go by, a whole number further on is more likely something else.
            if is_whole and (previous > name.end or len(_WORDS.findall(text, previous, number.start())) > 3):
                return
            previous = number.end()
            yield number

    def _is_of_something_else(self, layout: Layout, name: Hit, start: int) -> bool:
        words = list(_ANY_WORD.finditer(layout.text, name.end, start))
        if not words or layout.rules.sides.at(layout.text, words[-1].start()):
            return False
        return not self._links.before(layout.text, words[-1].end())

    def _reference_words(self, layout: Layout, name: Hit, start: int, end: int) -> str | None:
        text = layout.text
        lead = text[max(start - 30, 0) : start]
        if not _CHANGE.search(lead) and (span := _RANGE_AFTER.match(text, end) or _RANGE_BEFORE.search(lead)):
            return span[0].strip("0123456789. ")
        if words := self._reference.before(text, start) or self._limit_after.after(text, end):
            return words
        sentence = layout.sentence(name.start, name.end)[0]
        limit = self._limit.before(text, start)
        # A result may be "above" what the instrument can read, but "below" is how criteria are written.
        if limit and (not _ABOVE.search(lead) or self._reference.within(text, max(sentence, start - 60), end + 25)):
            return limit
        return None


def _sides(layout: Layout, name: Hit, numbers: list[tuple[int, int]], end: int) -> list[Side | None]:
    text, words = layout.text, layout.rules.sides
    if not numbers:
        return []
    sentence = layout.sentence(name.start, name.end)[0]
    before = words.within(text, max(sentence, name.start - 40), name.start)
    leading = words.within(text, name.end, numbers[0][0])
    later = words.within(text, numbers[0][1], end)
    order = [side for side, _, _ in leading or before]
    if len(numbers) == 2:
        if len(order) >= 2 and {*order[-2:]} == {"right", "left"} and (leading or not later):
            return [*order[-2:]]
        trailing = [side for side, start, _ in later if start >= numbers[1][1]]
        if len(trailing) == len(later) == 2 and trailing[0] != trailing[1]:
            return [*trailing]
        if not order and not later and (header := layout.rules.cells.header(text, name.start)):
            return [header.first, header.second]
    # Sides come either before their numbers, as in "R 0.5 L 0.8", or after them, as in "0.5 on the right".
    come_first = bool(leading) or (
        bool(before) and before[-1][0] != "both" and not _is_followed(text, numbers[0], later)
    )
    sides: list[Side | None] = []
    for index, (start, stop) in enumerate(numbers):
        if come_first or not later:
            earlier = [side for side, at, _ in before + leading + later if at < start]
            side = earlier[-1] if earlier else layout.side_of_block(name.start)
        else:
            limit = numbers[index + 1][0] if index + 1 < len(numbers) else end
            side = next((side for side, at, _ in later if stop <= at < limit), sides[-1] if sides else None)
        sides.append(None if side == "both" and len(numbers) > 1 else side)
    return sides


def _is_followed(text: str, number: tuple[int, int], later: list[tuple[Side, int, int]]) -> bool:
    return bool(later) and text[number[1] : later[0][1]].split() in (["on", "the"], ["on"], ["in", "the"])
