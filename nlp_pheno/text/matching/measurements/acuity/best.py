"""An eye's best distance acuity at one examination, beside which its other values are no evidence."""

import re
from itertools import pairwise

from nlp_pheno.definitions.acuity_testing import NOT_DISTANCE
from nlp_pheno.text.matching.measurements.acuity.tokens import Reading, Token, rank

REACH = 1500
MOST_NEIGHBOURS = 16
_PINHOLE = Token("test", 0, 0, "", correction="pinhole")
_ANOTHER_TIME = re.compile(
    r"(?i)\b(?:after(?! (?:correct|refract|pinhol|dilat))|later|following|post-?op\w*|pre-?op\w*|now|previous\w*|prior"
    r"|last|ago|follow[ -]?up|subsequent\w*|today|\d\d?/\d\d?/\d{2,4})\b"
)


def is_distance(reading: Reading) -> bool:
    """Whether it is a measured acuity at distance, in ordinary light."""
    return not (reading.condition and reading.condition.condition in NOT_DISTANCE)


def unmask(readings: list[Reading]) -> None:
    """A masked label hides "PH" or "Near". Just after a worse "VAsc", either shows that the eye sees that well."""
    for before, reading in pairwise(readings):
        is_masked = reading.condition is not None and reading.condition.text.startswith("*")
        is_uncorrected = not before.condition and rank(before.correction) == 0 and before.side == reading.side
        is_better = (reading.token.value or 0) < (before.token.value or 0)
        if is_masked and is_uncorrected and is_better and reading.token.start - before.token.end < 80:
            reading.condition, reading.correction = None, _PINHOLE


def better_than(text: str, reading: Reading, nearby: list[Reading]) -> Reading | None:
    """A better value of the same eye with fuller correction. A pinhole value gives way to any better one."""
    is_pinhole = reading.side and reading.correction and reading.correction.correction == "pinhole"
    rivals = list(filter(is_distance, nearby))
    # Beside a value for each eye, one for both was read with both eyes open.
    per_eye = [other for other in rivals if other.side in ("right", "left")]
    better = {
        other.side: other
        for other in rivals
        if (other.token.value or 0) < (reading.token.value or 0)
        and ">" not in (other.token.comparator or "")
        and (is_pinhole or rank(other.correction) > rank(reading.correction))
        and not (other.side == "both" != reading.side and any(_is_beside(other, each) for each in per_eye))
        and _is_same_exam(text, reading, other)
    }
    if found := better.get(reading.side) or better.get("both"):
        return found
    return better["right"] if {"right", "left"} <= better.keys() else None


def _is_beside(one: Reading, other: Reading) -> bool:
    return rank(one.correction) == rank(other.correction) and abs(one.token.start - other.token.start) < 40


def _is_same_exam(text: str, one: Reading, other: Reading) -> bool:
    start, end = sorted((one.token.start, other.token.start))
    if one.in_table and other.in_table:
        return not re.search(r"(?i)visual acuity|\d\d?/\d\d?/\d{4}", text[start:end])
    return not _ANOTHER_TIME.search(text, start, end)
