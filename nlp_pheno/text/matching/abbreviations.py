"""Abbreviations that a note defines for itself, as in "Kawasaki disease (KD)". They hold for the whole note."""

import re
from collections.abc import Iterator, Sequence

from nlp_pheno.definitions.phrases import WORD
from nlp_pheno.text.matching.terms import Hit

_SHORT_AFTER = re.compile(r" \(([A-Z][A-Za-z0-9]{0,4}[A-Z])\)")
_SHORT_BEFORE = re.compile(r"\b([A-Z][A-Za-z0-9]{0,4}[A-Z]) \($")
_SMALL_WORDS = frozenset(("of", "the", "and", "in", "with", "s"))
# A side is written as an abbreviation is, and its letters could be in any word.
_SIDES = ("OD", "OS", "OU", "LE", "RE")
_LONGEST = 80


def defined_hits(text: str, hits: list[Hit]) -> Iterator[Hit]:
    """Every use of an abbreviation that the note gives for a term, unless the lexicon has it already."""
    defined = {}
    for hit in hits:
        short = _SHORT_AFTER.match(text, hit.end)
        if not short and text.startswith(")", hit.end):
            short = _SHORT_BEFORE.search(text, max(hit.start - 9, 0), hit.start)
        if short and short[1] not in _SIDES and _abbreviates(short[1], text[hit.start : hit.end]):
            defined[short[1], hit.concept] = hit, short.start(1)
    for (written, concept), (hit, at) in defined.items():
        if not any(other.concept == concept and other.start <= at < other.end for other in hits):
            uses = re.finditer(rf"(?<![\w/-]){written}(?![\w/])", text)
            yield from (Hit(*use.span(), concept, hit.term) for use in uses if use.start() != at)


def long_forms(text: str, short: str) -> Iterator[str]:
    """The words in or before brackets whose initials are this abbreviation."""
    if f"({short}" not in text and f"{short} (" not in text:
        return
    for found in re.finditer(rf"\({short}s?\)|{short} \(([^()]{{5,{_LONGEST}}})\)", text):
        words = WORD.findall(found[1] or text[max(found.start() - _LONGEST, 0) : found.start()])
        for kept in (words, [word for word in words if word.lower() not in _SMALL_WORDS]):
            if initials(kept[-len(short) :]) == short:
                yield " ".join(kept[-len(short) :])
                break


def initials(words: Sequence[str]) -> str:
    """The first letters of these words, in capitals."""
    return "".join(word[0] for word in words).upper()


def _abbreviates(short: str, long: str) -> bool:
    """Schwartz and Hearst's test: the letters stand in the long form in order, and the first opens it."""
    letters = iter(long.lower())
    return len(long) > 2 * len(short) and short[0] == long[0].upper() and all(each in letters for each in short.lower())
