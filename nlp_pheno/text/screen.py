"""A compiled scan of many notes for every place where a term, however spelled, could be."""

import re
import string
from collections import defaultdict
from collections.abc import Container, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from ahocorasick_rs import BytesAhoCorasick, Implementation

from nlp_pheno.definitions.phrases import WORD
from nlp_pheno.text.spelling import HEAD, MOST_EDITS, english, one_edit_away
from nlp_pheno.text.terms import LONGEST_GAP, SPLITS, Hit, Term, TermMatcher, plural

# Small letters stay, capitals become small, and every other byte becomes a space.
_FOLD = bytes(ord(chr(byte).lower() if chr(byte) in string.ascii_letters else " ") for byte in range(256))
_CONTINUATION = bytes(range(0x80, 0xC0))

# For the byte offset of each anchor in a note, the most characters by which a term can start before it.
Places = dict[int, int]


class FoldedNotes:
    """A batch of notes as one run of folded bytes, each note between spaces. All lexicons share it."""

    def __init__(self, notes: pa.Array) -> None:
        self.notes = notes
        padded = pc.binary_join_element_wise(" ", notes.cast(pa.string()), " ", "")
        self.starts = np.frombuffer(padded.buffers()[1], np.int32, len(padded) + 1)
        self.data: bytes = padded.buffers()[2].to_pybytes().translate(_FOLD)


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
        starts: dict[bytes, int] = defaultdict(int)
        for anchor, lead in leads.items():
            for start in self._starts(anchor):
                folded = f" {start}".encode().translate(_FOLD)
                starts[folded] = max(starts[folded], lead)
        self._leads = np.array(list(starts.values()), dtype=np.int64)
        self._scan = BytesAhoCorasick(list(starts), implementation=Implementation.DFA)

    def _starts(self, anchor: str) -> set[str]:
        starts = {f"{word} " for word in (anchor, plural(anchor), *self._matcher.joined_forms(anchor)) if word}
        if self._matcher.speller.is_fuzzy(anchor):
            head = anchor[:HEAD]
            # A short word allows one edit in all, so the misspelling ends where the word does.
            ending = " " if len(anchor) <= HEAD else ""
            starts |= {variant + ending for variant in one_edit_away(head)}
            starts |= {head[:cut] + gap + head[cut:] for cut in range(1, len(head)) for gap in SPLITS}
            if ending:
                starts |= {f"{head}{letter} " for letter in string.ascii_lowercase}
        return starts

    def places(self, batch: FoldedNotes) -> Iterator[tuple[int, Places]]:
        """The rows that may hold a term, each with where."""
        found = np.array(self._scan.find_matches_as_indexes(batch.data, overlapping=True), dtype=np.int64).reshape(
            -1, 3
        )
        rows = np.searchsorted(batch.starts, found[:, 1] + 1, side="right") - 1
        rows = np.minimum(rows, len(batch.notes) - 1)
        places: dict[int, Places] = defaultdict(dict)
        offsets = np.maximum(found[:, 1] - batch.starts[rows], 0)
        for row, offset, lead in zip(rows.tolist(), offsets.tolist(), self._leads[found[:, 0]].tolist(), strict=True):
            places[row][offset] = max(lead, places[row].get(offset, 0))
        for row in range(len(batch.notes)) if self._matcher.patterns else sorted(places):
            yield row, places.get(row, {})

    def hits(self, text: str, places: Places) -> list[Hit]:
        """The same hits as TermMatcher finds in the whole note."""
        return self._matcher.find(text, _first_words(text, places))


def _anchor(term: Term, anchors: Container[str]) -> tuple[str, int]:
    """The anchor, and the most characters by which the term can start before it."""
    words = [word.lower() for word in term.words]
    anchor = min(
        (word for word in words if word.isalpha()),
        key=lambda word: (word not in anchors, not word.isascii(), len(word) < 3, english().get(word, 0), -len(word)),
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
