"""The words that say how an acuity was tested: under what condition, and with what correction."""

import functools
import re

# A later entry overrules an earlier one in the same label, as in "Dist ph cc". A mask of stars may hide "Near".
CONDITIONS = {
    "distance": r"dist(?:ance|ant)?|far|[ubc]{0,2}dva(?:cc|sc)?",
    "unknown": r"\*{3,}(?= [cs]c\b)",
    "near": r"near(?! (?:normal|baseline|total|complete))|intermediate|reading (?=vision|acuity|va\b)|jaeger|rosenbaum"
    r"|[ubcd]{0,2}nva(?:cc|sc)?|[ubcd]{1,2}iva",
    "glare": r"glare|bat|brightness acuity|low[ -](?:contrast|luminance)",
    "potential": r"potential|pam|ram|super ?pinhole",
    "reference": r"goals?|targets?|aim(?:s|ing)?|hop(?:e|es|ing)|expect\w*|requirements?|criteri(?:a|on)|thresholds?"
    r"|(?:driving|legal|vision|visual|dmv|dvla) (?:standard|limit|minimum)s?|must|should|defin(?:ed|ition)"
    r"|(?:driving|dmv|dvla|licen[cs]e|law) (?:requires|needs)|(?:needs?|requires?) (?=at least|to (?:be|see)|\d\d?/)"
    r"|(?:when|until|once) (?=(?:\w+ ){1,3}(?:reaches|drops|falls|declines|worsens)\b)",
}
CORRECTIONS = {
    "uncorrected": r"(?:[dn]?va)?sc|u[cd]{1,2}va|un(?:corrected|aided)"
    r"|(?:without|w/o) (?:\w+ )?(?:correction|glasses|spectacles)",
    "corrected": r"(?:[dn]?va)?cc|corrected(?! to)|aided|(?:with|w/) (?:\w+ ){0,2}?"
    r"(?:correction|glasses|spectacles|contacts|contact lens(?:es)?|prescription)",
    "best": r"b[sc]?cvas?|b?cdva|best[ -](?:spectacle[ -])?correct(?:ed|ion)|correct(?:s|able|ing|ed)"
    r"|refract(?:ion|s|ed)|manifest|mrx?|sphere|sph|cyl(?:inder)?|axis",
    "pinhole": r"ph(?:va)?(?:cc|sc)?|pin[ -]?hol(?:e|es|ed|ing)",
}
TEST_WORDS = rf"(?<![A-Za-z*])(?i:{'|'.join([*CORRECTIONS.values(), *CONDITIONS.values()])})(?:(?<= )|(?![A-Za-z]))"
NOT_DISTANCE = ("unknown", "near", "glare", "potential", "reference")


@functools.lru_cache(maxsize=1000)
def how_tested(words: str) -> tuple[str | None, str | None]:
    """The condition and the correction that a match of `TEST_WORDS` names."""
    if words.startswith("*"):
        return "unknown", None

    def named(patterns: dict[str, str]) -> str | None:
        return next((name for name, pattern in patterns.items() if re.fullmatch(pattern, words, re.IGNORECASE)), None)

    condition, correction = named(CONDITIONS), named(CORRECTIONS)
    # These end in a space, before a word that the match does not hold.
    if words.endswith(" "):
        condition = "near" if words.lower().startswith("reading") else "reference"
    return condition, correction
