"""Finding the wordings of a concept's categories in a passage, with ranges and changes joined up."""

import functools
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from nlp_pheno.definitions.categories import Categories
from nlp_pheno.definitions.phrases import expand

_NUMERALS = {
    name: str(value)
    for names in (("i", "ii", "iii", "iv", "v", "vi"), ("one", "two", "three", "four", "five", "six"))
    for value, name in enumerate(names, 1)
}
# A Roman numeral parts from a substage, as in IIIb, and a substage from what follows it, as in G3aA2.
_TOKEN = re.compile(
    r"(?:III|II|IV|VI|I|V|iii|ii|iv)(?=[a-dA-D]\d?\b)|(?<=\d)[a-d](?=[A-Z]\d)|[^\W\d_]+|\d+(?:\.\d+)?|-+>|=>|\S"
)
_SIGNS = str.maketrans("‐‑–—−", "-----")
_JOINERS = frozenset("-/:(")
_SUBSTAGES = frozenset("abcd")


class Token(NamedTuple):
    """A word in small letters, a number in digits, or a sign."""

    word: str
    start: int
    end: int


def tokens_of(text: str, start: int, end: int) -> list[Token]:
    """The tokens between two offsets."""
    return [Token(_word_of(each[0]), *each.span()) for each in _TOKEN.finditer(text, start, end)]


@functools.lru_cache(maxsize=50_000)
def _word_of(written: str) -> str:
    word = written.lower().translate(_SIGNS)
    return _NUMERALS.get(word, word)


@dataclass(frozen=True)
class Statement:
    """The tokens from `first` up to `last`, which state a category, a range of them, or a change."""

    first: int
    last: int
    names: frozenset[str]
    axes: frozenset[str | None]
    """Those that it speaks of, though it may name a value that the lexicon does not list."""
    is_number: bool
    is_change: bool = False
    """It ends "from one to another"."""


class CategoryWordings:
    """One concept's wordings, by their tokens."""

    def __init__(self, categories: Categories, classes: Callable[[str], frozenset[str]]) -> None:
        self._classes = classes
        self.axis_of = {name: category.axis for name, category in categories.items()}
        self._names: dict[tuple[str, ...], set[str]] = defaultdict(set)
        # For the words before a number, such as "stage": the axis that they speak of.
        self._labels: dict[tuple[str, ...], str | None] = {}
        self._numbers: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for name, category in categories.items():
            for wording in (wording for phrase in category.terms for wording in expand(phrase)):
                words = _words_of(wording)
                self._names[words].add(name)
                cut = len(words) - 1 - (words[-1] in _SUBSTAGES)
                if cut > 0 and words[cut].isdigit():
                    self._labels[words[:cut]] = category.axis
                    self._numbers[words[cut:]].add(name)
        self._starts = {words[:cut] for words in self._names for cut in range(1, len(words) + 1)}
        self._may_open = functools.lru_cache(maxsize=50_000)(self._could_open)

    def may_be_in(self, text: str, start: int, end: int) -> bool:
        """Whether any token between two offsets can open a statement, or be a bare number."""
        return any(map(self._may_open, _TOKEN.findall(text, start, end)))

    def _could_open(self, written: str) -> bool:
        word = _word_of(written)
        is_listed = (word,) in self._starts or (word.removesuffix("s"),) in self._starts
        return is_listed or (word.isdigit() and bool(self._numbers)) or "category_degree" in self._classes(word)

    def find(self, tokens: list[Token]) -> Iterator[Statement]:
        """The statements in order. Where wordings overlap, the first and longest wins."""
        index = 0
        while index < len(tokens):
            if found := self._at(tokens, index) if self._may_open(tokens[index].word) else None:
                yield (found := self._joined(tokens, found))
            index = found.last if found else index + 1

    def bare_number(self, tokens: list[Token], index: int) -> Statement | None:
        """A number that has lost its label, as in "CKD 3", with the range that it opens."""
        found = self._number(tokens, index, frozenset(self._labels.values()))
        if not found or len({self.axis_of[name] for name in found.names}) != 1:
            return None
        return self._joined(tokens, replace(found, axes=frozenset(map(self.axis_of.get, found.names))))

    def names_scale(self, label: str) -> bool:
        """Whether a wording says whose this label is, as "NYHA class 3" does of "class"."""
        return any(len(words) > 1 and words[-1] == label for words in self._labels)

    def _at(self, tokens: list[Token], first: int) -> Statement | None:
        best = max(self._follow(tokens, first, first, ()), key=lambda each: (each.last, len(each.names)), default=None)
        if not best and "category_degree" in self._classes(tokens[first].word):
            return Statement(first, first + 1, frozenset(), frozenset(), is_number=False)
        if best and _word_at(tokens, best.last) == ")" and any(t.word == "(" for t in tokens[first : best.last]):
            return replace(best, last=best.last + 1)
        return best

    def _follow(self, tokens: list[Token], first: int, index: int, words: tuple[str, ...]) -> Iterator[Statement]:
        """The wordings that start with these words and go on at this token."""
        word = _word_at(tokens, index)
        if words in self._labels and word.isdigit() and _ends_cleanly(tokens, last := _past_number(tokens, index)):
            yield Statement(first, last, frozenset(), frozenset([self._labels[words]]), is_number=True)
        longer = (*words, word) if (*words, word) in self._starts else (*words, word.removesuffix("s"))
        if longer in self._starts and (word != "-" or _is_glued(tokens, index)):
            is_number = word.isdigit() or (word in _SUBSTAGES and "".join(words[-1:]).isdigit())
            last = _past_number(tokens, index) if is_number else index + 1
            if (names := self._names.get(longer)) and _ends_cleanly(tokens, last):
                yield Statement(first, last, frozenset(names), frozenset(map(self.axis_of.get, names)), is_number)
            yield from self._follow(tokens, first, index + 1, longer)
        if words and word in _JOINERS:
            yield from self._follow(tokens, first, index + 1, words)

    def _number(self, tokens: list[Token], index: int, axes: frozenset[str | None]) -> Statement | None:
        word = _word_at(tokens, index)
        if not (word.isdigit() and len(word) == 1):
            return None
        last = _past_number(tokens, index)
        after = [_word_at(tokens, last + ahead) for ahead in range(3)]
        # A date, "2/2" for "secondary to", or a share.
        is_other = after[0] in ("/", "-") and after[1].isdigit() and (len(after[1]) > 1 or after[2] == "/")
        if is_other or after[0] in ("%", "°") or after[:2] == ["/", word] or not _ends_cleanly(tokens, last):
            return None
        names = self._numbers.get((word, _word_at(tokens, index + 1))) or self._numbers.get((word,), set())
        return Statement(index, last, frozenset(n for n in names if self.axis_of[n] in axes), axes, is_number=True)

    def _joined(self, tokens: list[Token], found: Statement) -> Statement:
        """A statement with what follows it in a range, as in "3-4", or in a change, as in "from 3 to 4"."""
        link, index = _word_at(tokens, found.last), found.last + 1
        if link not in ("-", "/") and "category_range" not in self._classes(link):
            return found
        index += _word_at(tokens, index) in (".", "-", "to")
        index += link == "-" and _word_at(tokens, index - 1) == "to" and _word_at(tokens, index) == "-"
        other = self._at(tokens, index) if index < len(tokens) else None
        # In "CKD stage 3 and stage 4 cancer" each may have an owner of its own.
        if other and link == "and":
            return found
        if found.is_number and not other:
            if link == "/" and _word_at(tokens, index) in _SUBSTAGES:
                return replace(found, last=index + 1)
            other = self._number(tokens, index, found.axes)
            # "Stage 3 - 2 years" is no range.
            numbers = [token.word for token in tokens[found.first : found.last] if token.word.isdigit()]
            if link == "-" and _word_at(tokens, index) < numbers[0]:
                return found
        if not other or (other.axes != found.axes if other.axes and found.axes else found.is_number or other.is_number):
            return found
        axes, before = found.axes | other.axes, [_word_at(tokens, found.first - back) for back in (1, 2)]
        if link == "to" and before[0] == "from" and "category_variation" not in self._classes(before[1]):
            return replace(other, first=found.first - 1, axes=axes, is_change=True)
        names = found.names | other.names if found.names and other.names else frozenset()
        if names and link in ("-", "to", "through"):
            order = [name for name, axis in self.axis_of.items() if axis in axes]
            places = [order.index(name) for name in names]
            names = frozenset(order[min(places) : max(places) + 1]) if len(axes) == 1 else names
        return self._joined(tokens, replace(found, last=other.last, names=names, axes=axes))


def _words_of(wording: str) -> tuple[str, ...]:
    """A wording's tokens. A hyphen is one only at the end of a word, where it means negative."""
    tokens = tokens_of(wording, 0, len(wording))
    return tuple(
        token.word
        for token in tokens
        if token.word not in (*_JOINERS, ",")
        or (token.word == "-" and not wording[token.end : token.end + 1].isalnum())
    )


def _word_at(tokens: list[Token], index: int) -> str:
    return tokens[index].word if 0 <= index < len(tokens) else ""


def _is_glued(tokens: list[Token], index: int) -> bool:
    return index < len(tokens) and tokens[index - 1].end == tokens[index].start


def _past_number(tokens: list[Token], index: int) -> int:
    """The end of a number with its substage, as in 3b, IIIA1 and 3aA2."""
    index += 1
    while _is_glued(tokens, index) and (tokens[index].word in _SUBSTAGES or tokens[index].word.isdigit()):
        index += 1
    return index


def _ends_cleanly(tokens: list[Token], last: int) -> bool:
    """Not in the middle of a word, as in "3rd", nor at a hyphen that joins two, as in "HER2-directed"."""
    if not _is_glued(tokens, last):
        return True
    return tokens[last - 1].word == "+" or not tokens[last].word.isalnum()
