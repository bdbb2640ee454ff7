"""The visual acuities of a note, as mentions in logMAR."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain, takewhile, tee

from nlp_pheno.definitions import acuity
from nlp_pheno.definitions.concepts import Concept, Measurement
from nlp_pheno.definitions.rules import Side
from nlp_pheno.text.matching.measurements.acuity import best
from nlp_pheno.text.matching.measurements.acuity.prose import read_prose
from nlp_pheno.text.matching.measurements.acuity.statements import could_be_date, statement
from nlp_pheno.text.matching.measurements.acuity.tables import read_columns, read_rows
from nlp_pheno.text.matching.measurements.acuity.tokens import AcuityTokenizer, Reading, Token
from nlp_pheno.text.matching.measurements.values import REFERENCE_RULE
from nlp_pheno.text.matching.terms import Hit
from nlp_pheno.text.mention import Mention, Reason
from nlp_pheno.text.neighbours import Phrases
from nlp_pheno.text.segmentation.layout import Layout
from nlp_pheno.text.segmentation.side_words import SideWords

_REACH, _LEAD = 600, 100
# How far the first value may be from a name, and from an eye.
_FIRST_VALUE, _BESIDE = 200, 50
_MAY_HOLD_A_VALUE = re.compile(r"[\d't] ?/ ?\d|CF|FC|HM|LP|PL|(?i:finger|hand|light|log ?mar|decimal|letter|etdrs)")
_IS_REQUIRED = re.compile(
    r"(?i)(?: or better)?(?: vision| acuity)?(?: in [a-z ]{3,20} eyes?)? (?:(?:is |are )?(?:the )?(?:required|"
    r"needed|necessary|goal|target|minimum|requirement|threshold)"
    r"|(?:driving |legal )standard|to drive|for (?:driving|a licen))"
)
_AN_EYE = re.compile(r"O\.?[DSU]|[RL]E|BEO|(?i:\w+ eye)")
_DOSES = ("20/10", "20/12.5", "20/25")
_FROM = re.compile(r"(?i)(?:\b(?:from|previously|formerly)|\(was) $")
_BEFORE = re.compile(
    r"(?i)(?: O[DSU])? (?:before|prior to|previously|(?:at |on )?(?:the )?last visit)\b(?! [cr]\w+ction)"
)
# These make VA an institution, and vision a complaint, so that 6/12 after them is a date.
_NO_ACUITY = re.compile(r"(?i)\b(?:at|to|from|by|blurr\w+|double|loss of|changes? in)(?: the)? $")


class AcuityFinder:
    """Finds the values of a measurement with `notation: snellen`."""

    def __init__(self, concept: Concept, measurement: Measurement, sides: SideWords) -> None:
        self._is_sided, self._plausible = concept.sided, measurement.plausible
        self._tokenizer = AcuityTokenizer(sides, Phrases(measurement.ends_at))

    def mentions(self, layout: Layout, hits: Sequence[Hit]) -> list[Mention]:
        """A mention for each value. It takes all of a note's hits in order, since one exam has many names."""
        found: list[tuple[Hit, Reading]] = []
        starts, done = [hit.start for hit in hits], 0
        for hit in hits:
            reach = _BESIDE if layout.rules.sides.at(layout.text, hit.start) else _FIRST_VALUE
            if hit.start >= done and _MAY_HOLD_A_VALUE.search(layout.text, max(hit.start - 30, 0), hit.end + reach):
                names = hits[bisect_left(starts, hit.start) : bisect_right(starts, hit.end + _REACH)]
                readings = self._read(layout, names, done)
                found += [(hit, reading) for reading in readings if reading.token.kind == "value"]
                done = max((reading.token.end for reading in readings), default=done)
        low, high = self._plausible
        found = [(hit, reading) for hit, reading in found if low <= (reading.token.value or 0) <= high]
        best.unmask([reading for _, reading in found])
        mentions = []
        for index, (hit, reading) in enumerate(found):
            around = found[max(index - best.MOST_NEIGHBOURS, 0) : index + best.MOST_NEIGHBOURS]
            nearby = [other for _, other in around if abs(other.token.start - reading.token.start) < best.REACH]
            mentions.append(self._mention(layout, hit, reading, nearby))
        return mentions

    def _read(self, layout: Layout, names: Sequence[Hit], done: int) -> list[Reading]:
        """The values of the first of these names. The text before `done` has been read."""
        text, hit = layout.text, names[0]
        around = self._tokenizer.tokens(text, max(hit.start - _LEAD, done), hit.end + _BESIDE)
        earlier = list(takewhile(lambda token: token.start < hit.end, around))
        own = next((n for n, token in enumerate(earlier) if token.end > hit.start), None)
        if own is None:
            return []
        is_named = any(token.is_name for token in _named(iter(earlier[own:]), names))
        lead, outer = _lead(earlier[:own], is_named)
        # Colour vision is no acuity, nor is the 20/20 of "IOP was 20/20 OU".
        if any(it.kind == "other" and (not is_named or text[it.end : hit.start] == " ") for it in outer):
            return []
        following = _named(self._tokenizer.tokens(text, earlier[own].start, hit.end + _REACH), names)
        as_table, as_prose = tee(chain(lead, following))
        if is_named and (readings := read_columns(text, as_table)):
            return readings
        tokens = statement(as_prose, is_named)
        if not is_named or _NO_ACUITY.search(text, max(hit.start - 20, 0), hit.start):
            for token in filter(could_be_date, tokens):
                token.kind = "value" if is_named and any(each.side for each in tokens) else "number"
        readings = read_rows(text, tokens) or read_prose(tokens)
        if not is_named:
            for reading in readings:
                reading.take([token for token in outer[-3:] if token.condition])
            return readings if readings and _needs_no_name(text, readings, [*outer[-1:], *tokens]) else []
        # A line that opens with the name may stand under a label such as "Left eye:".
        is_unsided = readings and not outer and not any(reading.side for reading in readings)
        block = _side_of_block(layout, hit.start) if is_unsided else None
        for reading in readings:
            reading.side = reading.side or block
        for reading in readings[:1]:
            reading.take([token for token in outer[-5:] if token.condition == "reference"])
        return readings

    def _mention(self, layout: Layout, hit: Hit, reading: Reading, nearby: list[Reading]) -> Mention:
        text, token = layout.text, reading.token
        end = token.start + len(token.text)
        mention = Mention(token.start, end, hit.concept, hit.term, hit.distance, layout.sentence(token.start, end))
        mention.value, mention.unit, mention.comparator = token.value, acuity.UNIT, token.comparator
        mention.laterality, mention.name = reading.side if self._is_sided else None, (hit.start, hit.end)
        if earlier := _FROM.search(text, max(token.start - 12, 0), token.start) or _BEFORE.match(text, end):
            mention.past = Reason("acuity.earlier", earlier[0], *earlier.span())
        if required := _IS_REQUIRED.match(text, end):
            mention.reason = Reason(REFERENCE_RULE, required[0])
        elif (condition := reading.condition) and not best.is_distance(reading):
            rule = REFERENCE_RULE if condition.condition == "reference" else f"acuity.{condition.condition}"
            mention.reason = Reason(rule, condition.text)
        elif better := best.better_than(text, reading, nearby):
            mention.reason = Reason("acuity.not_the_best", better.token.text)
        if mention.reason:
            mention.status = "excluded"
        return mention


def _named(tokens: Iterator[Token], names: Sequence[Hit]) -> Iterator[Token]:
    """Marks the tokens of each name. A term that is an eye or a value, such as OD, only shows where to look."""
    index = 0
    for token in tokens:
        while index < len(names) and names[index].end <= token.start:
            index += 1
        if index < len(names) and names[index].start < token.end and token.kind in ("word", "link", "test"):
            token.is_name, token.kind = True, "test" if token.kind == "test" else "link"
        yield token


def _lead(earlier: list[Token], is_named: bool) -> tuple[list[Token], list[Token]]:
    """The tokens before a name that are its own, as in "left near VA" or "20/30 vision", and the rest of its line."""
    line = list(takewhile(lambda token: token.kind != "break", reversed(earlier)))
    own = list(takewhile(lambda token: token.kind not in ("word", "other"), line))
    if len(own) < len(line) and (commas := [n for n, token in enumerate(own) if token.kind == "comma"]):
        own = own[: commas[0]]
    elif is_named and any(token.kind == "other" for token in line[len(own) :][:1]):
        # In "IOP 20/20 OU near VA" only the test is the name's.
        own = list(takewhile(lambda token: token.kind == "test", own))
    if is_named and any(token.kind == "number" for token in own):
        own = list(takewhile(lambda token: token.kind != "number", own))
    # A value is the name's only when nothing but an eye parts them.
    values = [n for n, token in enumerate(own) if token.kind == "value"]
    if is_named and values and any(token.kind not in ("side", "test") for token in own[: values[0]]):
        own = own[: values[0]]
    return own[::-1], line[len(own) :][::-1]


def _needs_no_name(text: str, readings: list[Reading], tokens: list[Token]) -> bool:
    """Only an eye shows that a value with no name is an acuity. Light perception can be nothing else."""
    first = readings[0].token
    before = tokens[: tokens.index(first)]
    kinds = [token.kind for token in before]
    # A later name reads its own values. In "severe OU; CF" the eye is the diagnosis's.
    if any(token.is_name for token in before) or (kinds[:2] == ["word", "side"] and {"break", "comma"} & {*kinds}):
        return False
    # OD is also "once daily", as in "lisinopril-HCTZ 20/25 OD".
    is_dose = len(readings) == 1 and first.text in _DOSES and kinds[-1:] == ["word"]
    has_eye = any(token.kind == "side" and _AN_EYE.match(text, token.start) for token in tokens)
    return "percep" in first.text.lower() or (has_eye and not is_dose)


def _side_of_block(layout: Layout, start: int) -> Side | None:
    """The eye of a label such as "Left eye:", if that is the last one named before this line."""
    text = layout.text
    sides = layout.rules.sides.within(text, start - 3 * _LEAD, start)
    is_label = sides and re.compile(r"(?i)(?: eye)? ?[:\n]").match(text, sides[-1][2])
    return sides[-1][0] if is_label and sides[-1][0] == layout.side_of_block(start) else None
