"""A compiled scan of many notes for every place where a term, however spelled, could be."""

import functools
import re
import string
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Container, Iterator, Sequence
from itertools import accumulate
from typing import Any

import pyarrow as pa
from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind

from nlp_pheno.definitions.phrases import WORD
from nlp_pheno.text.matching.spelling import HEAD, MOST_EDITS, english, one_edit_away
from nlp_pheno.text.matching.terms import LONGEST_GAP, SPLITS, Hit, LexiconTerm, TermMatcher, plural
from nlp_pheno.text.plain_text import FOLD, HIDING, PlainText

# A DFA scans twice as fast. But with this many starts it takes too much memory, and reading outweighs the scan.
_MOST_IN_A_DFA = 50_000
_CONTINUATION = bytes(range(0x80, 0xC0))

# For the byte offset of each anchor in a note, the most characters by which a term can start before it.
Places = dict[int, int]


class Screen:
    """The byte strings that show where a lexicon's terms could be, however they are spelled.

    Each term has an anchor: a word that anchors a shorter term, or else its rarest. These are the ways it can start.
    A note that holds one of `note_anchors` is read too, for a site's target rules. With None, every note is.
    """

    def __init__(
        self,
        matcher: TermMatcher,
        only: Sequence[LexiconTerm] | None = None,
        note_anchors: Collection[bytes] | None = (),
    ) -> None:
        self._matcher = matcher
        leads: dict[str, int] = defaultdict(int)
        for term in sorted(matcher.terms if only is None else only, key=lambda term: len(term.words)):
            anchor, lead = _anchor(term, leads)
            leads[anchor] = max(leads[anchor], lead)
        self.starts: dict[bytes, int] = {}
        for anchor, lead in leads.items():
            for start in self._starts(anchor):
                folded = f" {start}".encode().translate(FOLD)
                self.starts[folded] = max(self.starts.get(folded, 0), lead)
        self.note_anchors = note_anchors or ()
        self.needs_every_note = (bool(matcher.patterns) and only is None) or note_anchors is None
        self._anchors = set(leads)
        self._beginnings = {
            form.encode()[:cut] for anchor in leads for form in self._forms(anchor) for cut in range(len(form) + 1)
        }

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

    def could_be_anchor(self, word: bytes) -> bool:
        """Whether a word is an anchor, a misspelling of one, or the start of one that is split or accented."""
        corrections = self._matcher.speller.corrections
        return word in self._beginnings or not self._anchors.isdisjoint(corrections(word.decode()))

    def hits(self, note: PlainText, places: Places | None) -> list[Hit]:
        """The terms at the places that the scan found, which are all that the whole note holds."""
        return self._matcher.find(note.text, None if places is None else _first_words(note, places))


class Scan:
    """One pass over a batch of notes for any number of screens."""

    def __init__(self, screens: Sequence[Screen]) -> None:
        self._screens = screens
        leads: dict[bytes, tuple[tuple[int, int], ...]] = {}
        for index, screen in enumerate(screens):
            # Most starts are one screen's, and share its few tuples.
            own = {lead: ((index, lead),) for lead in set(screen.starts.values())}
            for start, lead in screen.starts.items():
                leads[start] = leads.get(start, ()) + own[lead]
        self._leads = list(leads.values())
        kind = Implementation.DFA if len(leads) < _MOST_IN_A_DFA else Implementation.ContiguousNFA
        self._automaton = BytesAhoCorasick(list(leads), implementation=kind)
        self._hiding = BytesAhoCorasick(HIDING, MatchKind.LeftmostFirst)
        self._wanting = functools.lru_cache(maxsize=100_000)(self._screens_that_want)
        self._everywhere = [index for index, screen in enumerate(screens) if screen.needs_every_note]
        self._of_notes = {
            index: BytesAhoCorasick(list(own.note_anchors)) for index, own in enumerate(screens) if own.note_anchors
        }

    def _screens_that_want(self, pattern: int, word: bytes) -> list[tuple[int, int]]:
        return [(index, lead) for index, lead in self._leads[pattern] if self._screens[index].could_be_anchor(word)]

    def places(self, notes: pa.Array) -> list[tuple[int, dict[int, Places | None]]]:
        """The rows that may hold a term, in order. For each, its screens, and where to look: None is everywhere."""
        stored, note_starts = _joined(notes)
        data = stored.translate(FOLD)
        found: dict[int, Any] = defaultdict(dict)
        for row in range(len(notes) * bool(self._everywhere)):
            found[row] = {index: {} for index in self._everywhere}
        for pattern, start, _ in self._automaton.find_matches_as_indexes(data, overlapping=True):
            for index, lead in self._wanting(pattern, data[start + 1 : data.find(b" ", start + 1)]):
                row = bisect_right(note_starts, start + 1) - 1
                own, offset = found[row].setdefault(index, {}), max(start - note_starts[row], 0)
                own[offset] = max(lead, own.get(offset, 0))
        for index, automaton in self._of_notes.items():
            for _, start, _ in automaton.find_matches_as_indexes(data, overlapping=True):
                found[bisect_right(note_starts, start + 1) - 1].setdefault(index, {})
        for _, start, _ in () if stored.isascii() else self._hiding.find_matches_as_indexes(stored):
            found[bisect_right(note_starts, start) - 1] = dict.fromkeys(range(len(self._screens)))
        return sorted(found.items())


def _joined(notes: pa.Array) -> tuple[bytes, list[int]]:
    """One run of bytes with a space on each side of each note, and where the space before each note is."""
    texts = notes.cast(pa.large_binary()).to_pylist()
    return b"  ".join([b"", *texts, b""]), list(accumulate((len(text) + 2 for text in texts[:-1]), initial=1))


def _anchor(term: LexiconTerm, anchors: Container[str]) -> tuple[str, int]:
    """The anchor, and the most characters by which the term can start before it."""
    words = [word.lower() for word in term.words]
    anchor = min(
        (word.lower() for word in term.words if any(map(str.isalpha, word))),
        key=lambda word: (word not in anchors, not word.isascii(), len(word) < 2, english().get(word, 0), -len(word)),
    )
    return anchor, sum(len(word) + MOST_EDITS + LONGEST_GAP for word in words[: words.index(anchor)])


def _first_words(note: PlainText, places: Places) -> Iterator[re.Match[str]]:
    """The words at which a term may start."""
    text, encoded = note.text, None if note.stored.isascii() else note.stored.encode()
    windows = []
    byte = character = 0
    for offset, lead in sorted(places.items()):
        # Counting the bytes that start a character is safe even when an offset falls inside one.
        character += len(encoded[byte:offset].translate(None, _CONTINUATION)) if encoded else offset - byte
        byte = offset
        place = note.in_plain(character)
        windows.append((max(place - lead, 0), place))
    done = 0
    for start, last in sorted(windows):
        for word in WORD.finditer(text, max(start, done), last + 80):
            if word.start() > last:
                break
            yield word
        done = max(done, last + 1)
