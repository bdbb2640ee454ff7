"""Where one eye's cell ends and the other's starts, when an export has left only a space between them."""

import functools
import re
from typing import NamedTuple

from nlp_pheno.definitions.phrases import wordings
from nlp_pheno.definitions.rules import Wording

LIKELY = 3.0
"""A border with this score rests on repeated words, a capital or a stock finding."""
_WORD = re.compile(r"(?:[^\s,]|,(?![A-Za-z]))+,?")
_GRADE = re.compile(r"[\d*](?:-[\d*])?\++")
_RATIO = re.compile(r"0?\.[\d*]+(?:-0?\.\d+)?")
_MARGIN = 0.5
_MOST_WORDS = 70


class Border(NamedTuple):
    """The offset at which the second cell starts, and the weight of the signs for it."""

    score: float
    start: int


class BorderFinder:
    """Scores each space of a row as the border between its two cells."""

    def __init__(self, wording: Wording) -> None:
        self._stock = [cell.split() for cell in wordings(wording.whole_cells)]
        self._modifiers = set(wordings(wording.cell_modifiers))
        self._endings = set(wordings(wording.cell_endings))
        self._rivals = [set(wordings(kind)) for kind in wording.cell_rivals]
        self._links = set(wordings(wording.run_on_before + wording.cell_links))
        self._run_on = set(wordings(wording.run_on_after)) | self._links
        self._best_in = functools.lru_cache(maxsize=10_000)(self._best)
        self._stock_from = functools.lru_cache(maxsize=10_000)(self._stock_opening_with)

    def best(self, text: str, start: int, end: int) -> Border | None:
        """The likeliest border, if it stands out from all others."""
        border = self._best_in(text[start:end])
        return Border(border.score, start + border.start) if border else None

    def _best(self, text: str) -> Border | None:
        found = list(_WORD.finditer(text))
        if len(found) > _MOST_WORDS:
            return None
        words = [word[0] for word in found]
        plain = [word.lower().rstrip(",.;") for word in words]
        borders, is_mixed = [Border(0, 0)], self._has_rivals(plain)
        for index in range(1, len(words)):
            at = found[index].start()
            if text.count("(", 0, at) > text.count(")", 0, at) or not text[at - 1].isspace():
                continue
            # Two spaces are a cell that ends in one, but after a full stop or comma they may be only a habit.
            spaces = at - found[index - 1].end()
            gap = 0 if spaces < 2 else 3 if spaces == 2 and words[index - 1][-1] in ".," else 8
            score = gap + _symmetry(plain[:index], plain[index:]) + self._wording(words, plain, index)
            score -= 5 * (self._has_rivals(plain[:index]) + self._has_rivals(plain[index:]) - is_mixed)
            borders.append(Border(score + min(index, len(words) - index) / len(words), at))
        borders.sort(reverse=True)
        return borders[0] if len(borders) > 1 and borders[0].score - borders[1].score >= _MARGIN else None

    def _stock_opening_with(self, word: str) -> list[list[str]]:
        return [cell for cell in self._stock if _is_alike(word, cell[0])]

    def _has_rivals(self, plain: list[str]) -> bool:
        ungraded = {word.rpartition("+")[2] for word in plain}
        return sum(not kind.isdisjoint(ungraded) for kind in self._rivals) > 1

    def _wording(self, words: list[str], plain: list[str], index: int) -> float:
        """How well the words before this place end a finding, and those after it open one."""
        before, word = words[index - 1], words[index]
        is_open = plain[index - 1] in self._run_on or _GRADE.fullmatch(before) or not before.strip("-<>?")
        if before[-1] in ",;:" or is_open or plain[index] in self._links or word[0] in ",(<>-":
            return -6
        is_modified = plain[index - 1] in self._modifiers
        score = -2.0 if is_modified else 1.5 * (plain[index - 1] in self._endings)
        if word[0].isupper() and word[1:2].islower():
            score += 1 if before[-1] == "." or is_modified else 3
        elif _GRADE.match(word) or plain[index] == "no":
            score += 2
        elif plain[index].split("/")[0].split(">")[0] in self._modifiers:
            score += 1.5
        elif word.isupper() and word[0].isalpha():
            score += 1
        score += 4 * any(index == len(cell) and _opens(plain, cell) for cell in self._stock_from(plain[0]))
        score += 2 * any(_opens(plain[index:], cell) for cell in self._stock_from(plain[index]))
        return score + _ratio_closes(plain, index)


def _ratio_closes(plain: list[str], index: int) -> float:
    """A disc's cell closes with its cup-to-disc ratio, or with the words that follow it in both eyes."""
    ratios = [number for number, each in enumerate(plain) if _RATIO.fullmatch(each)]
    if len(ratios) != 2:
        return 0
    end = ratios[0] + 1 + int(_shared(plain[ratios[0] + 1 :], plain[ratios[1] + 1 :]))
    return 7 if index == end else -7 * (index in ratios)


def _symmetry(first: list[str], second: list[str]) -> float:
    """The two eyes are often told in the same words."""
    if first == second:
        return 20
    opening, closing = _shared(first, second), _shared(first[::-1], second[::-1])
    return 2.5 * min(opening, 3) + 1.5 * min(closing, 3)


def _shared(first: list[str], second: list[str]) -> float:
    """How many words the two open with alike. A masked word counts half."""
    count = 0.0
    for one, other in zip(first, second, strict=False):
        if not _is_alike(one, other):
            break
        count += 1 if one == other and one.strip("*") else 0.5
    return count


def _opens(words: list[str], cell: list[str]) -> bool:
    is_alike = len(words) >= len(cell) and all(map(_is_alike, words, cell))
    return is_alike and any(word.strip("*") for word in words[: len(cell)])


def _is_alike(one: str, other: str) -> bool:
    """De-identifiers put a star for each letter of a word that could be a name, such as White."""
    if _GRADE.sub("+", one) == _GRADE.sub("+", other):
        return True
    return len(one) == len(other) > 3 and not (one.strip("*") and other.strip("*"))
