"""A compiled scan of many notes for every place where a term, however spelled, could be."""

import functools
import re
import string
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence

import numpy as np
import pyarrow as pa
from ahocorasick_rs import BytesAhoCorasick, Implementation
from numpy.typing import NDArray

from nlp_pheno.arrays import utf8_views
from nlp_pheno.definitions.phrases import WORD
from nlp_pheno.text.matching.spelling import HEAD, MOST_EDITS, english, one_edit_away
from nlp_pheno.text.matching.terms import LONGEST_GAP, SPLITS, Hit, Term, TermMatcher, plural

# Small letters stay, capitals become small, and every other byte becomes a space.
_FOLD = bytes(ord(chr(byte).lower() if chr(byte) in string.ascii_letters else " ") for byte in range(256))
_LETTERS = re.compile(rb"[a-z]*")
_CONTINUATION = bytes(range(0x80, 0xC0))

# For the byte offset of each anchor in a note, the most characters by which a term can start before it.
Places = dict[int, int]


class Screen:
    """Each term has an anchor: a word that anchors a shorter term, or else its rarest.

    The scan finds every way in which an anchor can start.
    """

    def __init__(self, matcher: TermMatcher) -> None:
        self._matcher = matcher
        leads: dict[str, int] = defaultdict(int)
        for term in sorted(matcher.terms, key=lambda term: len(term.words)):
            anchor, lead = _anchor(term, leads)
            leads[anchor] = max(leads[anchor], lead)
        self.starts: dict[bytes, int] = {}
        for anchor, lead in leads.items():
            for start in self._starts(anchor):
                folded = f" {start}".encode().translate(_FOLD)
                self.starts[folded] = max(self.starts.get(folded, 0), lead)
        self.needs_every_note = bool(matcher.patterns)
        self._anchors = set(leads)
        self._beginnings = {
            form.encode()[:cut] for anchor in leads for form in self._forms(anchor) for cut in range(len(form) + 1)
        }
        self._may_be_anchor = functools.lru_cache(maxsize=50_000)(self._could_be_anchor)

    def _forms(self, anchor: str) -> list[str]:
        return [word for word in (anchor, plural(anchor), *self._matcher.joined_forms(anchor)) if word]

    def _starts(self, anchor: str) -> set[str]:
        starts = {f"{word} " for word in self._forms(anchor)}
        if self._matcher.speller.is_fuzzy(anchor):
            head = anchor[:HEAD]
            # A short word allows one edit in all, so the misspelling ends where the word does.
            ending = " " if len(anchor) <= HEAD else ""
            starts |= {variant + ending for variant in one_edit_away(head)}
            starts |= {head[:cut] + gap + head[cut:] for cut in range(1, len(head)) for gap in SPLITS}
            if ending:
                starts |= {f"{head}{letter} " for letter in string.ascii_lowercase}
        return starts

    def _could_be_anchor(self, word: bytes) -> bool:
        """Most words that start as an anchor might are other words. One that is split or accented stops short."""
        return word in self._beginnings or not self._anchors.isdisjoint(
            self._matcher.speller.corrections(word.decode())
        )

    def hits(self, text: str, places: Places) -> list[Hit]:
        """The same hits as TermMatcher finds in the whole note."""
        return self._matcher.find(text, _first_words(text, places))

    def is_worth_reading(self, data: bytes, start: int) -> bool:
        """Whether the folded letters at a place that the scan found may be an anchor."""
        letters = _LETTERS.match(data, start)
        return not letters or self._may_be_anchor(letters[0])


class Scan:
    """One pass over a batch of notes for any number of screens."""

    def __init__(self, screens: Sequence[Screen]) -> None:
        self._screens = screens
        starts = sorted({start for screen in screens for start in screen.starts})
        self._leads = [np.array([screen.starts.get(start, -1) for start in starts], np.int64) for screen in screens]
        self._automaton = BytesAhoCorasick(starts, implementation=Implementation.DFA)

    def places(self, notes: pa.Array) -> Iterator[dict[int, Places]]:
        """For each screen, the rows that may hold a term, in order, each with where."""
        data, note_starts = _folded(notes)
        matches = self._automaton.find_matches_as_indexes(data, overlapping=True)
        patterns, starts, _ = np.array(matches, np.int64).reshape(-1, 3).T
        rows = np.searchsorted(note_starts, starts + 1, side="right") - 1
        offsets = np.maximum(starts - note_starts[rows], 0)
        for screen, leads in zip(self._screens, self._leads, strict=True):
            places: dict[int, Places] = {row: {} for row in range(len(notes) * screen.needs_every_note)}
            found = np.column_stack([starts, rows, offsets, leads[patterns]])[leads[patterns] >= 0]
            for start, row, offset, lead in found.tolist():
                if screen.is_worth_reading(data, start + 1):
                    own = places.setdefault(row, {})
                    own[offset] = max(lead, own.get(offset, 0))
            yield dict(sorted(places.items()))


def _folded(notes: pa.Array) -> tuple[bytes, NDArray[np.int64]]:
    """One run of folded bytes with a space on each side of each note, and where the space before each note is."""
    # Casting imports pyarrow.compute, which a worker has no other use for.
    texts = utf8_views(notes if notes.type == pa.string() else notes.cast(pa.string()))
    starts = np.cumsum([1, *(len(text) + 2 for text in texts)], dtype=np.int64)[:-1]
    return b"  ".join([b"", *texts, b""]).translate(_FOLD), starts


def _anchor(term: Term, anchors: Container[str]) -> tuple[str, int]:
    """The anchor, and the most characters by which the term can start before it."""
    words = [word.lower() for word in term.words]
    anchor = min(
        (word for word in words if word.isalpha()),
        key=lambda word: (word not in anchors, not word.isascii(), len(word) < 2, english().get(word, 0), -len(word)),
    )
    return anchor, sum(len(word) + MOST_EDITS + LONGEST_GAP for word in words[: words.index(anchor)])


def _first_words(text: str, places: Places) -> Iterator[re.Match[str]]:
    """The words at which a term may start."""
    encoded = None if text.isascii() else text.encode()
    windows = []
    byte = character = 0
    for offset, lead in sorted(places.items()):
        # Counting the bytes that start a character is safe even when an offset falls inside one.
        character += len(encoded[byte:offset].translate(None, _CONTINUATION)) if encoded else offset - byte
        byte = offset
        windows.append((max(character - lead, 0), character))
    done = 0
    for start, last in sorted(windows):
        for word in WORD.finditer(text, max(start, done), last + 80):
            if word.start() > last:
                break
            yield word
        done = max(done, last + 1)
