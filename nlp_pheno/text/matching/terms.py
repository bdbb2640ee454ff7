"""Finding a lexicon's terms: exact, plural, misspelled, split or joined, and by regular expression."""

import functools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import regex

from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.phrases import WORD, expand
from nlp_pheno.errors import UserError
from nlp_pheno.text.matching.spelling import Speller, english

LONGEST_GAP = 10
LONGEST_PATTERN_MATCH = 200
# What may part the two halves of a split word.
SPLITS = (" ", "-", "- ", "-\n", "-\r\n")
_JOINERS = frozenset(" \n\r-‐‑–/")
_NEXT_WORD = re.compile(rf"([\W_]{{0,{LONGEST_GAP}}})([^\W\d_]+|\d+)")


class Hit(NamedTuple):
    """A span that matches a concept's term or pattern, with its edit distance."""

    start: int
    end: int
    concept: str
    term: str | None
    distance: int = 0


@dataclass(frozen=True)
class LexiconTerm:
    """One wording of a concept's term, split into words."""

    concept: str
    wording: str
    words: tuple[str, ...]
    is_cased: bool

    def accepts(self, written: str) -> bool:
        """Whether text with the right words also has this term's punctuation, and its case if that matters."""
        if self.is_cased and "".join(WORD.findall(written)).removesuffix("s") != "".join(self.words).removesuffix("s"):
            return False
        return written.replace(" ", "").isalnum() or all(
            sign.isalnum() or sign in _JOINERS or sign in self.wording.replace("’", "'")
            for sign in written.replace("’", "'")
        )


@dataclass
class _Node:
    """A tree of terms by word."""

    next: dict[str, "_Node"] = field(default_factory=dict)
    terms: list[LexiconTerm] = field(default_factory=list)


_Reached = tuple[list[LexiconTerm], int, int]
"""The terms that end at an offset, that offset, and the edits on the way."""


def is_ordinary_word(wording: str) -> bool:
    """Whether a term in capitals, such as PAD, is also an English word."""
    return wording.isupper() and wording.lower() in english()


def _possessive_forms(wording: str) -> list[str]:
    """Crohn's disease is also written Crohns disease and Crohn disease."""
    return list(dict.fromkeys(re.sub(r"['’]s\b", ending, wording) for ending in ("'s", "s", "")))


def plural(word: str) -> str | None:
    """A word with an s added, or None if it has two letters, when that is too often another word."""
    return word + "s" if len(word) > 2 and word.isalpha() else None


class TermMatcher:
    """Finds a lexicon's terms and patterns in a text."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.terms = [
            LexiconTerm(name, wording, tuple(WORD.findall(form)), is_cased or is_ordinary_word(wording))
            for name, concept in lexicon.concepts.items()
            for phrases, is_cased in ((concept.cased_terms, True), (concept.terms, False))
            for phrase in phrases
            for wording in expand(phrase)
            for form in _possessive_forms(wording)
        ]
        self.patterns = [
            (name, regex.compile(pattern, regex.IGNORECASE))
            for name, concept in lexicon.concepts.items()
            for pattern in concept.patterns
        ]
        of_drugs = [word for term in self.terms if lexicon.concepts[term.concept].kind == "drug" for word in term.words]
        self.speller = Speller((word for term in self.terms for word in term.words), lexicon.real_words, of_drugs)
        self._root = _Node()
        self._joined: dict[str, tuple[str, str]] = {}
        for term in self.terms:
            node, words = self._root, [word.lower() for word in term.words]
            for word in words:
                node = node.next.setdefault(word, _Node())
            node.terms.append(term)
            self._joined |= {a + b: (a, b) for a, b in pairwise(words) if not self.speller.is_real(a + b)}
        self._openings = {word[:cut] for word in self._root.next for cut in range(1, len(word) + 1)}
        self._may_open = functools.lru_cache(maxsize=5_000)(self._could_be_first_word)

    def _could_be_first_word(self, written: str) -> bool:
        word = written.lower()
        is_known = word in self._openings or word[:-1] in self._root.next or word in self._joined
        return is_known or not self._root.next.keys().isdisjoint(self.speller.corrections(word))

    def joined_forms(self, word: str) -> list[str]:
        """The ways in which a term's word may be run together with its neighbour."""
        return [joined for joined, pair in self._joined.items() if word in pair]

    def find(self, text: str, words: Iterable[re.Match[str]] | None = None) -> list[Hit]:
        """The terms that start at these words, or anywhere. Of a concept's overlapping hits the longest is kept."""
        found = [
            Hit(word.start(), end, term.concept, term.wording, edits)
            for word in (WORD.finditer(text) if words is None else words)
            if self._may_open(word[0])
            for terms, end, edits in self._follow(self._root, text, word[0], word.end(), 0)
            for term in terms
            if term.accepts(text[word.start() : end])
        ]
        found += self._pattern_hits(text) if self.patterns else ()
        if len(found) < 2:
            return found
        # Of hits on one span, the term that is written most like the text comes first.
        found.sort(key=lambda hit: (hit.start, -hit.end, hit.distance, *_unlikeness(text, hit), hit))
        hits: list[Hit] = []
        latest: dict[str, int] = {}
        for hit in found:
            index = latest.get(hit.concept)
            if index is None or hits[index].end <= hit.start:
                latest[hit.concept] = len(hits)
                hits.append(hit)
            elif hit.end - hit.start > hits[index].end - hits[index].start:
                hits[index] = hit
        return sorted(hits)

    def _follow(self, node: _Node, text: str, written: str, end: int, edits: int) -> list[_Reached]:
        word, following = written.lower(), _NEXT_WORD.match(text, end, end + 80)
        steps = [(node.next.get(word), end, 0)]
        for right, cost in self.speller.corrections(word).items():
            steps.append((node.next.get(right), end, cost))
        if (pair := self._joined.get(word)) and pair[0] in node.next:
            steps.append((node.next[pair[0]].next.get(pair[1]), end, 1))
        whole = node.next.get(word + following[2].lower()) if following else None
        if whole and following and following[1] in SPLITS and self._is_split(word, following[1], following[2].lower()):
            steps.append((whole, following.end(), 1))
        singular = node.next.get(word[:-1]) if word[-1] == "s" and plural(word[:-1]) else None
        reached = [(singular.terms, end, edits)] if singular else []
        for step, step_end, cost in steps:
            if step:
                reached.append((step.terms, step_end, edits + cost))
                after = following if step_end == end else _NEXT_WORD.match(text, step_end, step_end + 80)
                if step.next and after and not _parts_items(written, after[1], after[2]):
                    reached += self._follow(step, text, after[2], after.end(), edits + cost)
        return reached

    def _is_split(self, first: str, gap: str, second: str) -> bool:
        """Two real words with a space between are what they seem: "a typical" is not "atypical"."""
        are_words = gap == " " and self.speller.is_real(first) and self.speller.is_real(second)
        return self.speller.is_fuzzy(first + second) and not are_words

    def _pattern_hits(self, text: str) -> Iterator[Hit]:
        for concept, pattern in self.patterns:
            try:
                for found in pattern.finditer(text, timeout=1 + len(text) / 1e6):
                    if found[0].strip() and len(found[0]) <= LONGEST_PATTERN_MATCH:
                        yield Hit(*found.span(), concept, pattern.pattern)
            except TimeoutError:
                raise UserError(
                    f"The pattern `{pattern.pattern}` of the concept {concept} is too slow. "
                    "Remove repeats inside repeats, such as (a+)+, or list the wordings as terms."
                ) from None


def _unlikeness(text: str, hit: Hit) -> tuple[bool, bool, bool]:
    written, term = text[hit.start : hit.end], hit.term or ""
    return written != term, written.lower() != term.lower(), written.isupper() != term.isupper()


def _parts_items(before: str, gap: str, after: str) -> bool:
    """Whether a gap between two words is the end of a line or cell, not a wrap."""
    if len(gap) == 1 and gap != "\n":
        return False
    starts_an_item = after.istitle() and not before.istitle() and gap.isspace()
    return starts_an_item or gap.count("\n") > 1 or bool(re.search(r"\n\s*[-–]", gap))
