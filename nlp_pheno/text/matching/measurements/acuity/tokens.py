"""Splitting the text around a name of visual acuity into values, sides, words for the test, and gaps."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from nlp_pheno.definitions import acuity
from nlp_pheno.definitions.acuity_testing import CONDITIONS, CORRECTIONS, TEST_WORDS, how_tested
from nlp_pheno.definitions.rules import Side
from nlp_pheno.text.neighbours import Phrases
from nlp_pheno.text.segmentation.side_words import SideWords

Kind = Literal["value", "blank", "side", "test", "link", "word", "number", "mask", "comma", "break", "other"]

_TOKEN = re.compile(
    rf"(?:(?<![-=])(?P<bound>{acuity.BOUND_BEFORE}) ?)?(?P<written>{acuity.WRITTEN})"
    r"|(?P<blank>\b(?:J ?\d\d?\+?|N\d\d?|NIPH|PHNI|NI|NT|CSM"
    r"|(?i:no improvement|not tested|unable(?! to)|prosthe\w+|enucleated))(?!\w))"
    rf"|(?P<test>{TEST_WORDS})"
    r"|(?P<unsided>\b(?:BEO|(?i:both eyes (?:open|together)|binocular(?:ly)?|(?:other|fellow) eye))\b)"
    r"|(?P<number>(?:(?<![\d/])[-+−])?\.?\d+(?:[./:]\d+)*)|(?P<mask>\*+(?:/\*+)*)"
    r"|(?P<sided>\b(?:VA[RL]|[RL]VA)\b)|(?P<aside>\((?=(?:[A-Za-z]+ )?(?:\d|CF|HM)))"
    r"|(?P<comma>[,;]|(?<=PH|ph|cc|sc)\)|\b(?i:and|but|while|whereas|which)\b)|(?P<word>[^\W\d_]+(?:'[a-z]+)?)"
    r"|(?P<break>[.!?](?=\s|,|$|[A-Z][a-z])\s*|\s{2,}|[\n\t|])|(?P<arrow>-+>|→)"
)
# What may stand between a name and its value without bringing in another subject.
_LINK = re.compile(
    r"(?i)is|was|were|are|be|been|has|had|of|at|to|in|on|the|an?|his|her|their|with|w|for|as|by|from|it|only|just|about"
    r"|now|today|still|then|also|eyes?|respectively|visual|va|acuit(?:y|ies)|vision|snellen|linear|chart|log|mar|logmar"
    r"|etdrs|decimal|letters?|score|stable|unchanged|down|up|back|further|ecc|(?:measur|remain|improv|decreas|declin"
    r"|reduc|drop|worsen|deteriorat|recover|record|test|increas|reach)\w*|fell|card|add|prism|plano|x|ds|d|off|low|medium|high"
)
_AMOUNT = re.compile(r"(?i) ?(?:%|(?:mm ?hg|mm|mg|mcg|ml|units?|plates?|tab\w*|on (?:the )?(?:mmse|moca|mini))\b)")
_MEASURE = re.compile(r"(?i) ?(?:D|DS|DC|c?m|x|sph\w*|diopt\w+|lines?|hours?|days?|weeks?|months?|years?)\b")
_IN_LETTERS = re.compile(r"(?i) (?:etdrs )?letters\b")
_A_CHANGE = re.compile(
    r"(?i)(?:\b(?:by|gain(?:ed|ing)?|los[st]|losing|miss\w+|(?:gain|loss|change|\w+ment) of) |±\s?)$"
)
_BOUND_BEFORE = re.compile(rf"(?<![-=])({acuity.BOUND_BEFORE}) ?$")
_BOUND_AFTER = re.compile(rf" ({acuity.BOUND_AFTER})")
_NOT_SEEN = re.compile(r"(?i)\b(?:no|not|cannot|can't|unable to)(?: even)?(?: see| read| detect| perceive)? $")
_POWER = re.compile(r"[-+−]\d\d?\.(?:[05]0|[27]5)")
_SENTENCE_END = re.compile(r"\.\s|\n\s*\n")


@dataclass(slots=True)
class Token:
    """A piece of text. A `blank` stands where a value would, as NI or J2 do; `other` opens another measurement."""

    kind: Kind
    start: int
    end: int
    text: str
    is_name: bool = False
    side: Side | None = None
    value: float | None = None
    comparator: str | None = None
    condition: str | None = None
    correction: str | None = None

    @property
    def is_cell(self) -> bool:
        return self.kind in ("value", "blank")


@dataclass(slots=True)
class Reading:
    """A value, with its eye and how it was tested."""

    token: Token
    side: Side | None = None
    condition: Token | None = None
    correction: Token | None = None
    in_table: bool = False

    def take(self, label: Sequence[Token]) -> None:
        """Take the condition and the correction that these tokens name, where they name one."""
        conditions = [token for token in label if token.condition]
        corrections = [token for token in label if token.correction]
        self.condition = max(conditions, key=lambda it: [*CONDITIONS].index(it.condition or ""), default=self.condition)
        self.correction = max(corrections, key=rank, default=self.correction)


def rank(correction: Token | None) -> int:
    """How full a correction is. An acuity that names none is taken as the patient came."""
    return [*CORRECTIONS].index((correction and correction.correction) or "corrected")


class AcuityTokenizer:
    """Splits text into tokens, knowing the words at which another measurement starts."""

    def __init__(self, sides: SideWords, ends_at: Phrases) -> None:
        self._sides, self._ends_at = sides, ends_at

    def tokens(self, text: str, start: int, end: int) -> Iterator[Token]:
        """The tokens between two offsets."""
        while found := _TOKEN.search(text, start, end):
            token = self._token(text, found)
            start = token.end
            yield token

    def _token(self, text: str, found: re.Match[str]) -> Token:
        start, end = found.span("written") if found["written"] else found.span()
        token = Token("word", start, end, text[start:end])
        if found["written"]:
            token.value = None if _AMOUNT.match(text, end) else acuity.logmar_of(found)
            token.kind = "number" if token.value is None else "value"
            after = _BOUND_AFTER.match(text, end)
            token.comparator = acuity.comparator_of(found["bound"] or (after and after[1]))
            if _NOT_SEEN.search(text, max(start - 30, 0), start):
                token.comparator = ">"
            # The mention is the token's `text`, without the words of its bound.
            token.end = after.end() if after else end
        elif found["number"]:
            _read_number(text, token)
        elif found["test"]:
            token.kind, (token.condition, token.correction) = "test", how_tested(token.text)
        elif found["unsided"]:
            token.kind = "side"
        elif found["sided"]:
            token.kind, token.is_name, token.side = "side", True, "right" if "R" in token.text else "left"
        elif found["word"]:
            if self._ends_at and self._ends_at.pattern.match(text, start):
                token.kind = "other"
            elif side := self._sides.match(text, start):
                token.kind, token.side, token.end = "side", side[0], side[2]
            elif _LINK.fullmatch(token.text):
                token.kind = "link"
        else:
            kinds: tuple[Kind, ...] = ("blank", "mask", "comma", "break")
            token.kind = next((kind for kind in kinds if found[kind]), "link")
        return token


def is_power(token: Token) -> bool:
    """Whether it is a lens power, such as -1.25."""
    return token.kind == "number" and _POWER.fullmatch(token.text) is not None


def _read_number(text: str, token: Token) -> None:
    """A plain number is a value only on a scale that its sentence names."""
    token.kind = "number"
    if not re.fullmatch(r"[-+−]?\d*\.?\d+", token.text) or _AMOUNT.match(text, token.end):
        return
    before = _SENTENCE_END.split(text[max(token.start - 150, 0) : token.start])[-1]
    after = _SENTENCE_END.split(text[token.end : token.end + 100])[0]
    if _MEASURE.match(after) or _A_CHANGE.search(before):
        return
    scale: acuity.Scale | None
    if "." in token.text:
        scale = acuity.scale_in(after[:10]) or acuity.scale_in(before) or acuity.scale_in(after)
        is_lens = is_power(token) and (token.text[0] == "+" or abs(float(token.text[1:])) > 0.2)
        scale = None if is_lens else scale
    elif _IN_LETTERS.match(after):
        scale = "letters"
    else:
        is_score = re.search(r"(?i)letter score|etdrs (?:letters|score)|\(letters\)", before)
        is_logmar = re.match(r"(?i) log ?mar", after)
        scale = "logmar" if is_logmar else "letters" if is_score and token.text.isdigit() else None
    if scale and (value := acuity.logmar_on(scale, float(token.text.replace("−", "-")))) is not None:
        bound = _BOUND_BEFORE.search(before) or _BOUND_AFTER.match(after)
        token.kind, token.value = "value", value
        token.comparator = acuity.comparator_of(bound and bound[1], scale == "logmar")
