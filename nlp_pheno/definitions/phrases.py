"""The small language in which lexicons and rules list wordings.

`(a|b|)` is a choice, here with an empty option. Among neighbours, `word*` also takes any ending, `<number>` any
number, and a backslash makes the next sign plain.
"""

import re
from collections.abc import Iterable
from typing import Annotated

from pydantic import AfterValidator

MOST_WORDINGS = 5000
WORD = re.compile(r"(?<![^\W\d_])[^\W\d_]+|(?<!\d)\d+")

_CHOICE = re.compile(r"\(([^()]*)\)")
_PIECE = re.compile(r"\\.|<number>|[^\W_]+|\s+|.")
_SPECIAL = {"(": "(?:", ")": ")", "|": "|", "*": r"\w*", "<number>": r"\d+(?:[.,/]\d+)?"}


def expand(phrase: str) -> list[str]:
    """Every wording of a phrase, once."""
    # One entry for each open bracket: the options that are finished, and the wordings of the one being read.
    levels: list[tuple[list[str], list[str]]] = [([], [""])]
    for piece in re.split(r"([()|])", phrase):
        if piece == "(":
            levels.append(([], [""]))
        elif piece == "|":
            levels[-1] = (levels[-1][0] + levels[-1][1], [""])
        else:
            finished, last = levels.pop() if piece == ")" and len(levels) > 1 else ([], [piece])
            options, starts = levels[-1]
            if len(starts) * (len(finished) + len(last)) > MOST_WORDINGS:
                raise ValueError(f"has more than {MOST_WORDINGS} wordings; use fewer choices")
            levels[-1] = (options, [start + end for start in starts for end in finished + last])
    return [wording for wording in dict.fromkeys(" ".join(each.split()) for each in levels[0][1]) if wording]


def wordings(phrases: Iterable[str], *, skip_invalid: bool = False) -> list[str]:
    """Every wording of these phrases. `skip_invalid` passes over faulty ones, in a file not yet checked."""
    found = []
    for phrase in phrases:
        try:
            found += expand(phrase)
        except ValueError:
            if not skip_invalid:
                raise
    return found


def pieces_of(phrase: str) -> list[str]:
    """A neighbour's words, spaces, signs and marks of choice, in order."""
    return _PIECE.findall(phrase)


def as_regex(phrases: Iterable[str]) -> str:
    """A regular expression for any of the phrases, as whole words. It never matches when there are none."""

    def translate(piece: str) -> str:
        if piece.isspace():
            return r"[\s-]{0,8}"
        return _SPECIAL.get(piece) or re.escape(piece.removeprefix("\\"))

    choices = "|".join("".join(map(translate, pieces_of(phrase))) for phrase in phrases)
    edge = r"(?!(?<=[^\W\d_])[^\W\d_])"
    return f"{edge}(?:{choices or '(?!)'}){edge}"


def _check(phrase: str) -> str:
    if not phrase.strip():
        raise ValueError("is empty")
    if unknown := re.search(r"<(?!number>)\w+>", phrase):
        raise ValueError(f"{unknown[0]} is no list under `words`")
    bare = re.sub(r"\\.", "", phrase)
    while _CHOICE.search(bare):
        bare = _CHOICE.sub("", bare)
    if re.search(r"[()|]", bare):
        raise ValueError("has an unfinished choice; write choices as (this|that), in quotes if they hold a comma")
    # Notes are read with straight apostrophes.
    return phrase.replace("’", "'")


def _check_wordings(phrase: str) -> str:
    if re.search(r"[*\\\[\]{}^$]|<number>", phrase):
        raise ValueError("can never match, as it is read as plain words; write choices as (this|that)")
    expand(phrase)
    return phrase


Neighbour = Annotated[str, AfterValidator(_check)]
Phrase = Annotated[Neighbour, AfterValidator(_check_wordings)]
