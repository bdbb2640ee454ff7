"""The usual spellings of sex, race, age, labels and status. One that is not known raises ValueError."""

import math
import re

from nlp_pheno.readers.rows import plain

_UNKNOWN = re.compile(
    r"0?|u|un|ni|unk|asku|8551|8552|nomatchingconcept|missing"
    r"|.*(unknown|declin|refus|unable|notstated|notspecified|unspecified|notreported|notrecorded|unavailable|prefernot).*"
)
# The numbers are OMOP concepts and the CDC's race codes.
_SEXES = {
    "female": r"f|female|woman|w|girl|fem|8532",
    "male": r"m|male|man|boy|8507",
    "other": r"o|x|other|nonbinary|intersex|ambiguous|trans.*|8521|8570",
}
_HISPANIC = r"(hispanic|latin[oax]).*|38003563|21352"
_RACES = {
    "hispanic": _HISPANIC,
    "white": r"(white|caucasian|european).*|w|8527|21063|3800361[456]",
    "black": r"(black|african).*|b|aa|8516|20545|3800359[89]|3800360\d",
    "asian": r"(south|east)?asian.*|chinese|japanese|korean|filipino|vietnamese|8515|20289"
    r"|3800357[4-9]|3800358\d|3800359[0-7]",
}
_LABELS = {
    "definite": r"definite(ly)?|yes|y|1|true|t|case|positive|pos|present|confirmed",
    "possible": r"possibl[ey]|probabl[ey]|suspect(ed)?|likely|maybe",
    "no": r"no|n|0|false|f|control|negative|neg|absent|noncase|notacase|not",
    "undetermined": r"undetermined|indeterminate|unknown|unclear|unsure|uncertain|cannotdetermine|cannottell",
}
_UNITS = {"year": "y(ears?|rs?|o|earsold)?", "month": "m(onths?|os?)?", "week": "w(eeks?|ks?)?", "day": "d(ays?)?"}
_YEARS_IN = {"year": 1.0, "month": 1 / 12, "week": 7 / 365.25, "day": 1 / 365.25}


def _lookup(word: str, patterns: dict[str, str]) -> str:
    for meaning, pattern in patterns.items():
        if re.fullmatch(pattern, word):
            return meaning
    raise ValueError


def _word(text: str) -> str:
    return plain(re.sub(r"[.,]0+$", "", text))


def sex(text: str) -> str | None:
    # A bare 0 is OMOP's "no concept", and in other files one of the sexes.
    return None if _UNKNOWN.fullmatch(_word(text)) else _lookup(_word(text), _SEXES)


def race(text: str) -> str | None:
    word = re.sub(r"no[nt]hispanic(orlatino)?", "", _word(text))
    if _UNKNOWN.fullmatch(word):
        return None
    if word.isdigit() and len(word) < 4:
        raise ValueError
    return next((meaning for meaning, pattern in _RACES.items() if re.fullmatch(pattern, word)), "other")


def ethnicity(text: str) -> str | None:
    """MIMIC-III keeps race under this name. Elsewhere it says whether the patient is Hispanic."""
    if text.isdigit() and not re.fullmatch(_HISPANIC, text):
        return None
    return race(text) if plain(text) not in ("yes", "no", "y", "n", "21865") else None


def label(text: str) -> str:
    # A sign or a question mark changes the meaning, and 0.1 is not 1.
    if re.search(r"[?+]|^-|\d[.,]0*[1-9]", text):
        raise ValueError
    return _lookup(_word(text), _LABELS)


def years_in(unit: str) -> float:
    return _YEARS_IN[_lookup(plain(unit), _UNITS)]


def age(text: str) -> float | None:
    """Ages over 89 are often written as 90+ or >89."""
    match = re.fullmatch(r"(>=?|≥)?\s*(\d+(?:[.,]\d+)?(?:e[+-]\d\d)?)\s*(?:\+|or older)?\s*([a-z/. ]*)", text.lower())
    if not match:
        if not re.search(r"\d", text) and _UNKNOWN.fullmatch(plain(text)):
            return None
        raise ValueError
    return (float(match[2].replace(",", ".")) + (match[1] == ">")) * (years_in(match[3]) if match[3] else 1)


def number(text: str) -> float:
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        raise ValueError  # A thousand and more, or a decimal comma?
    if match := re.fullmatch(r"(\d{1,3}(?:([,. ])\d{3})+)(?!\2)[.,](\d+)", text):
        text = f"{match[1].replace(match[2], '')}.{match[3]}"
    value = float(text.replace(",", "."))
    if not math.isfinite(value) or value < 0:
        raise ValueError
    return value


def weight(text: str) -> float:
    if not (value := number(text)):
        raise ValueError
    return value


def status(text: str) -> str | None:
    """`deleted` for a row that its source has withdrawn, `resolved` for a problem that is over."""
    word = _word(text)
    if re.fullmatch("deleted|enteredinerror|error|erroneous|refuted|retracted|void|voided|ruledout", word):
        return "deleted"
    return "resolved" if word in ("resolved", "inactive") else None
