"""Splitting the text after a measurement's name into quantities, dates, sides, words and signs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from nlp_pheno.definitions.concepts import Measurement
from nlp_pheno.definitions.phrases import wordings
from nlp_pheno.definitions.rules import Rules, Side
from nlp_pheno.text.matching.measurements.written_units import WrittenUnits, any_of
from nlp_pheno.text.segmentation.side_words import SideWords

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b\.?"
_YEAR = r"(?:19|20)\d\d(?!\d)"
# De-identifiers mask parts of a date with stars.
_DATE = (
    rf"[\d*]{{1,2}}(?P<mark>[/-])[\d*]{{1,2}}(?P=mark)[\d*]{{2,4}}(?![\d.]\d)|\d\d?\.\d\d?\.\d{{2,4}}|{_YEAR}[/-]\d\d?[/-]\d\d?"
    rf"|(?<=\(){_YEAR}(?=\))|{_YEAR}(?=:)|(?:(?<=from )|(?<=in )){_YEAR}"
    rf"|[\d*]{{1,2}}/{_YEAR}|\d\d?(?:st|nd|rd|th)?[ -]{_MONTH}[ -]\d{{2,4}}(?![\d.%]\d)"
    rf"|{_MONTH}(?: (?:\d\d?(?:st|nd|rd|th)?(?![.\d]?\d| ?%),? ?)?(?:{_YEAR}|'\d\d)?)?"
    r"|\d\d?:\d\d(?::\d\d)?(?: ?[ap]\.?m\b)?|\d\d?(?:\.\d\d)? ?[ap]\.?m\b|(?:(?<=at )|(?<=@)|(?<=@ ))[01]\d[0-5]\d\b"
)
_NUMBER = (
    r"\d{1,3}(?:,\d{3})+(?!\d)|0,\d\d?(?!\d)|\d+,\d\d?(?= ?(?:%|°|[a-zA-Zµμ]{1,4}/[a-zA-Z]|[x×] ?10))"
    r"|\d+\.\d+|(?<![\w.])\.\d+|\d+"
)


@dataclass(slots=True)
class Token:
    """A quantity, date, side, word or sign in the text after a measurement's name."""

    kind: Literal["quantity", "date", "side", "word", "sign"]
    start: int
    end: int
    text: str
    """In small letters."""
    side: Side | None = None
    value: float = 0
    value_high: float | None = None
    comparator: str | None = None
    unit: str | None = None
    """A quantity's own. A sign has one when it is a unit that follows no number."""
    is_other: bool = False
    """A dose, a duration, a count, a grade or an ordinal: never a value."""

    @property
    def is_inexact(self) -> bool:
        """Whether the quantity is a range, or has a comparator such as <."""
        return self.value_high is not None or self.comparator is not None


class MeasurementTokenizer:
    """Splits text into tokens, knowing one measurement's units."""

    def __init__(self, measurement: Measurement, rules: Rules, sides: SideWords) -> None:
        self._sides = sides
        self._comparators = {
            wording: sign for sign, phrases in rules.wording.comparators.items() for wording in wordings(phrases)
        }
        self.units = WrittenUnits(measurement, rules)
        before = any_of([wording for wording in self._comparators if not wording.startswith("or ")])
        after = any_of([wording for wording in self._comparators if wording.startswith("or ")])
        minus = r"(?:(?<![\d-])[-−–]|minus )?" if measurement.plausible[0] < 0 else ""
        number = rf"{minus}(?:{self.units.grouped}{_NUMBER})"
        self._token = re.compile(
            rf"(?P<date>{_DATE})|(?P<unit>{self.units.alone})"
            rf"|(?:(?<![-=])(?P<comparator>{before}) ?)?(?P<number>{number})(?P<decade>(?<=0)'?s\b)?"
            r"|(?P<word>[^\W\d_]+(?:'[a-z]+)?)|-+>|[^\s*]",
            re.IGNORECASE,
        )
        self._range = re.compile(
            rf"(?: ?%)?(?P<link>[-–]| [-–] | to | and )(?P<number>{number})(?P<decade>(?<=0)'?s\b)?(?![-:]\d)"
        )
        self._comparator_after = re.compile(rf" ({after})(?! than)", re.IGNORECASE)

    def tokens(self, text: str, start: int, end: int) -> Iterator[Token]:
        """The tokens that start between two offsets."""
        position = start
        while found := self._token.search(text, position, end):
            if found["number"]:
                token = self._quantity(text, found, start)
            elif found["unit"]:
                token = Token("sign", *found.span(), found[0].lower(), unit=found[0].strip())
            elif found["word"] and (side := self._sides.match(text, found.start())):
                token = Token("side", found.start(), side[2], found[0].lower(), side[0])
            else:
                kind: Literal["date", "word", "sign"] = "date" if found["date"] else "word" if found["word"] else "sign"
                token = Token(kind, *found.span(), found[0].lower())
            position = token.end
            yield token

    def _quantity(self, text: str, found: re.Match[str], name_end: int) -> Token:
        token = Token("quantity", found.start("number"), found.end(), found["number"], value=_number(found["number"]))
        token.value *= 1000 if self.units.has_thousands_point(text, token.start) else 1
        if found["comparator"]:
            token.comparator = self._comparators[found["comparator"].lower()]
        if found["decade"]:
            token.value_high = token.value + 9
        lead = text[max(token.start - 20, name_end) : token.start].lower()
        upper = self._range.match(text, token.end)
        if upper and _number(upper["number"]) > token.value and _is_range(lead, upper["link"]):
            token.value_high, token.end = _number(upper["number"]) + 9 * bool(upper["decade"]), upper.end()
        if whole := self.units.in_two_parts(text, token.end, token.value):
            token.value, token.unit, token.end = whole
        elif unit := self.units.after(text, token.end):
            token.unit, token.end, token.is_other = unit
        if after := self._comparator_after.match(text, token.end):
            token.comparator, token.end = self._comparators[after[1].lower()], after.end()
        following = text[token.end : token.end + 1]
        is_glued = (following.isalpha() and not self._sides.match(text, token.end)) or following == "+"
        token.is_other |= is_glued or lead.rstrip().endswith(("#", "±", "+/-"))
        return token


def _is_range(lead: str, link: str) -> bool:
    """Tells a range from two values: "from 20 to 30" is a change unless it "ranges", and "and" needs "between"."""
    if link == " and ":
        return lead.endswith("between ")
    if link == " to " and lead.endswith("/"):
        return False
    return link != " to " or not lead.endswith(("from ", "by ")) or "rang" in lead or "vari" in lead


def _number(written: str) -> float:
    plain = re.sub(r"(?i)minus |[−–]", "-", written)
    return float(re.sub(r"[, ](?=\d{3})", "", plain).replace(",", "."))
