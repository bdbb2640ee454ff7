"""The words without which a list of phrases cannot match. Looking for them is far quicker than trying each phrase."""

from collections.abc import Iterable, Iterator

from ahocorasick_rs import BytesAhoCorasick

from nlp_pheno.definitions.phrases import pieces_of
from nlp_pheno.text.plain_text import AS_ASCII, FOLD

# A piece of a phrase, or the options of a choice.
_Part = str | list[list["_Part"]]
_ANYTHING = {""}


class Triggers:
    """For each of some lists of phrases, strings of which every match holds one."""

    def __init__(self, *lists: Iterable[str]) -> None:
        needed = [
            (each.encode(), number)
            for number, phrases in enumerate(lists)
            for each in _of_part([option for own in phrases for option in _options(iter(pieces_of(own)))], True, True)
        ]
        self._always = {number for each, number in needed if not each}
        self._lists = [number for each, number in needed if each]
        self._find = BytesAhoCorasick([each for each, _ in needed if each]).find_matches_as_indexes

    def lists_in(self, text: str) -> set[int]:
        """The numbers of the lists that could match in this text."""
        # Words are looked for in the folded text, and signs and digits in the text as it is.
        written = (text if text.isascii() else text.translate(AS_ASCII)).encode("utf-8", "replace")
        found = self._find(b" %b %b" % (written.translate(FOLD), written), True)
        return self._always.union([self._lists[each[0]] for each in found]) if found else self._always


def _options(pieces: Iterator[str]) -> list[list[_Part]]:
    """Read up to the bracket that closes this choice."""
    options: list[list[_Part]] = [[]]
    for piece in pieces:
        if piece == ")":
            break
        if piece == "|":
            options.append([])
        else:
            options[-1].append(_options(pieces) if piece == "(" else piece)
    return options


def _of_option(parts: list[_Part], opens: bool, closes: bool) -> set[str]:
    """Any one part will do, and the longer its strings are, the rarer."""
    found = [_of_part(part, opens and at == 0, closes and at == len(parts) - 1) for at, part in enumerate(parts)]
    return max(found, key=lambda needed: min(map(len, needed)), default=_ANYTHING)


def _of_part(part: _Part, opens: bool, closes: bool) -> set[str]:
    """Only where a part `opens` or `closes` its phrase must a word start or end: a space inside may be left out."""
    if isinstance(part, list):
        return {needed for option in part for needed in _of_option(option, opens, closes)}
    if part in ("*", "<number>") or part.isspace():
        return _ANYTHING
    written = part.removeprefix("\\").translate(AS_ASCII)
    if written.isascii() and written.isalpha():
        return {" " * opens + written.lower() + " " * closes}
    return {written.lower(), written.upper()} if len(written) == 1 or written.isdigit() else _ANYTHING
