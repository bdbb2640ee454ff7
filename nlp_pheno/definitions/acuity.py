"""Visual acuity as it is written, in logMAR. Notes, lab rows and a lexicon's limits all use this one conversion.

The formulas and the off-chart values are those of the R package eye ("va: Visual acuity notation conversion" and
"va_chart: Visual acuity conversion chart").
"""

import math
import re
from typing import Any, Literal

UNIT = "logMAR"
Scale = Literal["logmar", "decimal", "letters"]

_LETTER = 0.02
_OFF_CHART = {
    3.0: r"NLP|NPL|(?i:(?:no|without|not even|nil|absent) (?:light perception|perception of light))"
    r"|(?i:no) (?:LP|PL)",
    2.7: r"LP|PL|(?i:light perception|perception of light)",
    2.3: r"HM|(?i:hand[ -]?(?:motion|movement)s?)",
    1.9: r"CF|FC|(?i:count(?:s|ing)?[ -]fingers?|fingers?[ -]count(?:ing)?)",
}
_AT_A_DISTANCE = r"""(?i: ?(?:at |@ ?)?\d+(?:\.\d)? ?(?:['"]|(?:ft|feet|foot|inch(?:es)?|c?m|met(?:er|re)s?)\b))?"""
# The -1 of "20/40 -1.25" opens a lens power.
_LETTERS = r"(?:(?: ?[-+−–]| [-+] (?=\d(?! [a-z])))[1-5](?![.,/]?\d| ?(?:D|DS|[Ss]ph\w*)\b)){0,2}"
WRITTEN = (
    r"(?<!\d)(?<![\d*][./])(?P<distance>\d\d?)(?P<feet>'| ?ft)? ?/ ?(?P<size>\d{1,4}(?:\.\d)?)"
    r"(?!\.?\d|/[\d*]{2,4}(?![\d/]))"
    rf"(?P<letters>{_LETTERS})|(?<![A-Za-z])(?P<off_chart>{'|'.join(_OFF_CHART.values())})(?![A-Za-z]){_AT_A_DISTANCE}"
)
_WRITTEN = re.compile(WRITTEN)
_LINES_IN_FEET = {12, 12.5, 13, 16, 32, 63, 64, *range(10, 1000, 5), *range(1000, 4001, 100)}
_LINES_IN_METRES = {3, 3.8, 4, 4.5, 4.8, 5, 6, 7.5, 9, 9.5, 9.6, 12, 15, 18, 19, 21, 24, 30, 36, 38, 48, 60, 75, 90, 95}
_TOP_LINES = {60, 100, 120, 125, 160, 200, 300, 400}
_SCALES: dict[Scale, str] = {"logmar": r"log ?mar", "decimal": r"decimal", "letters": r"etdrs|letters?\b"}

BETTER, WORSE = "better", "worse"
# On a fraction, "less than" is worse, and so more in logMAR.
BOUND_BEFORE = r"(?i:(?:worse|poorer|less|better|greater) than|no better than|at least|below|[<>]=?|[≤≥])"
BOUND_AFTER = r"(?i:or (?:worse|less|better))"
_RESULT = re.compile(rf"(?P<before>{BOUND_BEFORE})? ?(?:{WRITTEN})[-+]?(?: (?P<after>{BOUND_AFTER}))?(?P<rest>.*)")


def logmar_of(written: re.Match[str]) -> float | None:
    """The value of a match of `WRITTEN`, or None for a fraction that is on no chart, such as 20/18 or 5/5."""
    if words := written["off_chart"]:
        return next(value for value, pattern in _OFF_CHART.items() if re.fullmatch(pattern, words))
    distance, size = int(written["distance"]), float(written["size"])
    lines = _LINES_IN_FEET if distance == 20 else _LINES_IN_METRES if distance == 6 else set()
    if size not in lines and not (0 < distance < 20 and size in _TOP_LINES):
        return None
    gained = sum(int(n) * (1 if sign == "+" else -1) for sign, n in re.findall(r"(\S) ?(\d)", written["letters"]))
    return _rounded(math.log10(size / distance) - _LETTER * gained)


def scale_in(words: str) -> Scale | None:
    """The scale that these words name for a plain number. A chart may be ETDRS while its result is in logMAR."""
    return next((scale for scale, pattern in _SCALES.items() if re.search(pattern, words, re.IGNORECASE)), None)


def logmar_on(scale: Scale, number: float) -> float | None:
    """A plain number's value, or None if the scale has no such number."""
    if scale == "letters":
        return _rounded(1.7 - _LETTER * number) if number % 1 == 0 and 0 <= number <= 100 else None
    if scale == "decimal":
        return _rounded(-math.log10(number)) if 0 < number <= 2 else None
    return number if -0.3 <= number <= 3 else None


def comparator_of(bound: str | None, is_logmar: bool = False) -> str | None:
    """The comparator in logMAR for a match of `BOUND_BEFORE` or `BOUND_AFTER`."""
    if not bound:
        return None
    bound = bound.lower()
    is_less = re.search("less|below|<|≤", bound) is not None
    if re.search("worse|poorer|better", bound):
        is_higher = BETTER not in bound or bound.startswith("no")
    else:
        is_higher = is_less != is_logmar
    return (">" if is_higher else "<") + "=" * bool(re.search(r"^(?:or|no|at) |[=≤≥]", bound))


def read_result(result: str) -> tuple[float, str | None] | None:
    """The value and comparator of a cell that holds one acuity, and perhaps a remark. FHIR's ratios have a colon."""
    plain = re.sub(r"^(\d+)(?:\.0)?:(\d+)(?:\.0\b)?", r"\1/\2", " ".join(result.upper().split()))
    found = _RESULT.fullmatch(plain)
    if not found or _WRITTEN.search(found["rest"]) or (value := logmar_of(found)) is None:
        return None
    return value, comparator_of(found["before"] or found["after"])


def limits_in_logmar(limits: Any) -> Any:
    """Words such as "20/200 or worse" as `at_least` and `at_most`. Anything else is left as it is."""
    if isinstance(limits, dict) and any(isinstance(end, str) and read_result(end) for end in limits.values()):
        raise ValueError("takes numbers, and more logMAR is worse; write it in words, as in `20/200 or worse`")
    if not isinstance(limits, str):
        return limits
    ends = [read_result(end) if _is_only_acuity(end) else None for end in limits.split(" to ")]
    match ends:
        case [(one, None), (other, None)]:
            return {"at_least": min(one, other), "at_most": max(one, other)}
        case [(value, str(comparator))] if BETTER in limits.lower() or WORSE in limits.lower():
            step = {">": 0.01, "<": -0.01}.get(comparator, 0)
            return {"at_least" if ">" in comparator else "at_most": _rounded(value + step)}
    raise ValueError("needs at_least or at_most; or, for visual acuity, words such as `20/200 or worse`")


def limit_in_words(limit: float, direction: str) -> str:
    """As in "20/200 or worse (1 logMAR)". A limit that is on no usual line is in logMAR alone."""
    lines = {_rounded(math.log10(size / 20)): f"20/{size}" for size in (20, 25, 30, 40, 50, 60, 70, 80, 100, 200, 400)}
    lines |= {1.9: "counting fingers", 2.3: "hand motion", 2.7: "light perception", 3.0: "no light perception"}
    if line := lines.get(limit):
        return f"of {line} or {direction} ({limit:g} {UNIT})"
    if line := lines.get(_rounded(limit + (0.01 if direction == BETTER else -0.01))):
        return f"{direction} than {line} ({limit:g} {UNIT})"
    return f"of {limit:g} {UNIT} or {direction}"


def _is_only_acuity(words: str) -> bool:
    found = _RESULT.fullmatch(words.upper().strip())
    return found is not None and not found["rest"]


def _rounded(value: float) -> float:
    """To half a letter, so that 20/40, 6/12 and 0.3 logMAR are equal. Adding zero drops the sign of -0.0."""
    return round(value, 2) + 0.0
