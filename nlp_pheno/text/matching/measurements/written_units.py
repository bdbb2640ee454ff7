"""Where the unit of a number in a note starts and ends. What it comes to is left to the evidence stage."""

import re

from nlp_pheno.definitions.concepts import Measurement
from nlp_pheno.definitions.phrases import as_regex, wordings
from nlp_pheno.definitions.rules import Rules
from nlp_pheno.definitions.unit_spellings import is_count, spelled

_TIMES = r"[x×*✕·] ?"
_RAISED = r"10(?:(?: ?\^ ?|\*\*?|e)[-−+]?\d\d?|\(\d\d?\)|⁻?[⁰¹²³⁴-⁹]+)"
# A lost superscript, as in 109/L, is told from a number by the sign before it or the volume after it.
_FLAT = r"(?:10 ?(?:[2-9]|12)|1,?000)(?![.,]?\d)"
_BY_VOLUME = r"(?= ?(?:cells ?)?(?:/|per) ?(?:[mµμu]?l|mcl|mm|cu|cmm|lit|micro))"
_BY_LITRE = r"(?= ?/ ?l\b)"
_EXPONENT = r"(?:(?:\^|\*\*)?[23²³](?![.,]?\d)|\([23]\)| squared)"
_INVERSE = r"(?:\^?[-−–][123](?![.,]?\d)|⁻[¹²³])"
_SURFACE = r"1[.,]73(?: ?(?:sq\.? ?|square )?m(?:et(?:er|re)s?)?(?![a-z])(?: ?\^?[2²](?![.,]?\d))?)?"
_THOUSANDS_POINT = re.compile(
    r"[1-9]\d{0,2}\.\d{3} ?(?:cells ?)?(?:/|per) ?(?:[µμu]l|mcl|mm|cu|cmm|micro)", re.IGNORECASE
)
_RATE = re.compile(r"/ ?(?:24 ?)?(?:h|d|day|min|kg)$")
_KINDS = ("temperature_unit", "length_unit", "weight_unit", "time_unit", "rate_unit")
# "37 of them" has no degree sign, "64 in clinic" no inches, and "250 K 4.1" no thousands.
_ONLY_A_WORD = r"(?!(?-i:of|OF)\b|in +(?!tall|and\b|\()[\w(]|k\+?:? ?\d|t\b(?!/l))"
_REST = r",? ?(?:and )?(\d\d?(?:\.\d)?)(?!\.?\d)"
_IN_TWO_PARTS = {
    "length_unit": (rf" ?(?:ft\.?|feet|foot|['′]){_REST}(?: ?(?:in(?:ch|ches)?\b|''|[\"″]))?", 12, "in"),
    "weight_unit": (rf" ?(?:lbs?\.?|pounds?){_REST} ?(?:oz|ounces?)\b", 16, "oz"),
}


class WrittenUnits:
    """Finds units in a note, knowing what kind of quantity one measurement is."""

    def __init__(self, measurement: Measurement, rules: Rules) -> None:
        self._plausible, self._own = measurement.plausible, spelled(measurement.unit or "?")
        self._is_count = is_count(measurement.unit or "?")
        names = wordings(rules.words["unit"]) + wordings(rules.words["count_unit"]) * self._is_count
        self._kinds = {spelled(unit): kind for kind in _KINDS for unit in wordings(rules.words[kind])}
        if kind := self._kinds.get(self._own):
            names += wordings(rules.words[kind])
        own = any_of([unit for unit in (measurement.unit, *measurement.convert) if unit])
        name, below = (_micro(any_of(each)) for each in (names, wordings(rules.words["per_unit"])))
        name = rf"{_ONLY_A_WORD}(?:{name.replace('°', '[°º˚]')}|(?-i:[mµμun]M)\b){_EXPONENT}?"
        per = (
            rf"(?:(?: ?/ ?| ?per )(?:{_SURFACE}|100 ?(?:ml|cc)\b|24 ?h(?:ou)?r?s?\b"
            rf"|(?:(?:sq|cu)\.? ?|square |cubic )?(?:{below}){_EXPONENT}?)"
            rf"|[ .·]?(?:{below}){_INVERSE})"
        )
        power = rf"(?:{_TIMES})?{_RAISED}|{_TIMES}{_FLAT}" if self._is_count else rf"(?:{_TIMES})?{_RAISED}"
        power += rf"|{_TIMES}(?:{_FLAT}|10(?:[-−–]\d\d?)?){_BY_VOLUME}"
        counted = rf"(?: ?(?:cells|copies|iu|(?:{below}){_EXPONENT}?(?![-−–⁻])))?{per}*"
        # In "R 0.6 / L 0.8" the L is a side.
        unit = rf"(?:{power}|(?<=[ (]){_FLAT}{_BY_VOLUME}){counted}|{name}{per}*|(?! ?/ ?L:? ?\d){per}+"
        others = as_regex(rules.words["other_unit"])
        # So much a day is a dose, unless the measurement is itself a rate, as a daily excretion is.
        of_a_dose = "(?!)" if _RATE.search(self._own) else r"da?y?\b|kg|h|w"
        self._as_in_lexicon = re.compile(
            rf"[ -]?(?P<own>{own})(?![\w/^]| ?(?:/|per )|[ .·]\w+{_INVERSE})", re.IGNORECASE
        )
        # This is slow to compile, so it holds nothing that measurements of one kind do not share.
        self._after_number = re.compile(
            rf"[ -]?(?:(?P<other>(?-i:(?!HR)){others})(?!(?: ?/ ?| per )(?!{of_a_dose})|:? ?\d| ?%|{per}(?<=[1¹]))"
            rf"|(?P<unit>{unit}))",
            re.IGNORECASE,
        )
        self.grouped = r"\d{1,3} (?:000|\d00(?= ?/))(?![.,]?\d)|" * self._is_count
        """A pattern for a count with a space between its thousands, to stand before those of other numbers."""
        # 106/µL could be a CD4 count, but not where cells are counted in thousands, nor right before a number.
        in_thousands = self._is_count and self._own.startswith(("10^", "g/"))
        flat = rf"10[36]{_BY_VOLUME}" + ("" if in_thousands else rf"(?={per}[)\]]?:? *\d)")
        self.alone = (
            rf"(?:{power}|10(?:9|12){_BY_LITRE}|{flat}){counted}"
            rf"|(?<=[(\[])(?!1)(?:{unit})(?=[)\],;])|(?<![\w/]){name}{per}+"
        )
        """A pattern for a unit that follows no number, as in "Platelets (10^9/L): 250"."""

    def after(self, text: str, position: int) -> tuple[str | None, int, bool] | None:
        """The unit of the number that ends here, its end, and whether it makes the number a dose or a duration."""
        if not (found := self._as_in_lexicon.match(text, position) or self._after_number.match(text, position)):
            return None
        # "5 feet" is a distance walked, unless the measurement is a length.
        is_other = found.lastgroup == "other" and not self.is_of_its_kind(found["other"])
        written = found[found.lastgroup or 0].strip()
        plain = spelled(written)
        if not plain or (plain == "degree" and self._own in ("degC", "degF")):
            return None, found.end(), False
        return plain if plain in ("%", "mmHg") else written, found.end(), is_other

    def in_two_parts(self, text: str, position: int, value: float) -> tuple[float, str, int] | None:
        """The value in the smaller unit, that unit and the end, if the number opens "5 ft 4 in" or "7 lb 2 oz"."""
        if parts := _IN_TWO_PARTS.get(self._kinds.get(self._own, "")):
            pattern, times, unit = parts
            if (found := re.compile(pattern, re.IGNORECASE).match(text, position)) and float(found[1]) < times:
                return value * times + float(found[1]), unit, found.end()
        return None

    def is_of_its_kind(self, unit: str) -> bool:
        """Whether this unit and the measurement's are both of length, weight, temperature, time or rate."""
        return self._kinds.get(spelled(unit), "") == self._kinds.get(self._own)

    def is_of_another_kind(self, unit: str) -> bool:
        """Whether the number must be something else's: a weight beside a height, or a percentage beside a count."""
        plain = spelled(unit)
        if plain == "%":
            return self._own not in ("%", "l/l", "1")
        if self._own in self._kinds:
            return (plain in self._kinds or "/" in plain) and not self.is_of_its_kind(unit)
        is_concentration = self._own.endswith("l") and "/" in self._own
        return is_concentration and (plain in ("s", "mmHg", "kg", "cm") or _RATE.search(plain) is not None)

    def has_thousands_point(self, text: str, position: int) -> bool:
        """Whether the number that starts here is a count such as 22.000/µL. No cells are counted to three decimals."""
        return self._is_count and _THOUSANDS_POINT.match(text, position) is not None

    def implied(self, value: float) -> str | None:
        """The unit of a bare number that can only be in the other usual one: "WBC 12,000", or "temperature 101.2"."""
        low, high = self._plausible
        if low <= value <= high:
            return None
        if self._own == "degC" and low <= (value - 32) / 1.8 <= high:
            return "°F"
        if self._own == "degF" and low <= value * 1.8 + 32 <= high:
            return "°C"
        # Cells are reported to the nearest ten or more, which a year or a record number seldom is.
        is_round = value % 10 == 0 and not 1900 < value < 2100
        return "/µL" if self._is_count and is_round and value >= 100 and low <= value / 1000 <= high else None


def any_of(choices: list[str]) -> str:
    """A regular expression that tries the longest first."""
    longest_first = sorted(choices, key=len, reverse=True)
    return "|".join(re.escape(each) + r"(?![a-z])" * each[-1].isalpha() for each in longest_first) or "(?!)"


def _micro(choices: str) -> str:
    """Lets the u that opens a unit be a micro sign."""
    return re.sub(r"(?<![^|])u(?=[a-z])", "[uµμ]", choices)
