"""When a written word is a misspelling of a term's word."""

import functools
import string
from collections.abc import Iterable, Mapping

from english_words import get_english_words_set
from rapidfuzz import process
from rapidfuzz.distance import OSA
from spellchecker import SpellChecker

from nlp_pheno.vocabulary.thesauri import ingredients

# At most one edit may fall in a word's first letters. That keeps most look-alikes out, and lets the screen list
# every way in which a misspelling can start.
HEAD = 7
MOST_EDITS = 3
_ENDINGS = (("s", ""), ("ies", "y"), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", ""))


@functools.cache
def english() -> Mapping[str, int]:
    """Ordinary words, with how common each is."""
    return SpellChecker(language="en").word_frequency.dictionary


@functools.cache
def _rare_words() -> set[str]:
    """Webster's Second, which has much of medicine's vocabulary but no inflections."""
    return set(get_english_words_set(["web2"], lower=True))


def is_dictionary_word(word: str) -> bool:
    """Whether a lower-case word is in the common or the larger English word list."""
    return word in english() or word in _rare_words()


def edit_budget(word: str) -> int:
    """Edits allowed in a term's word, as it is listed. A swap of neighbours is one edit."""
    if len(word) < 6 or word.isupper() or not (word.isascii() and word.isalpha()):
        return 0
    return 1 if len(word) < 10 else 2 if len(word) < 16 else MOST_EDITS


def one_edit_away(word: str) -> set[str]:
    """Every string that one deletion, insertion, substitution or swap makes of a word."""
    cuts = [(word[:index], word[index:]) for index in range(len(word))]
    return (
        {head + tail[1:] for head, tail in cuts}
        | {head + tail[1:2] + tail[0] + tail[2:] for head, tail in cuts}
        | {head + letter + tail[skip:] for head, tail in cuts for letter in string.ascii_lowercase for skip in (0, 1)}
    )


class Speller:
    """Matches misspellings to the words of a lexicon's terms."""

    def __init__(self, words: Iterable[str], real_words: Iterable[str], of_drugs: Iterable[str] = ()) -> None:
        listed, self._of_drugs = set(words), {word.lower() for word in of_drugs}
        self._budgets = {word.lower(): budget for word in listed if (budget := edit_budget(word))}
        self._fuzzy = sorted(self._budgets)
        self._real = {word.lower() for word in (*listed, *real_words)}
        self._close_to = functools.lru_cache(maxsize=5_000)(self._words_close_to)

    def is_real(self, word: str) -> bool:
        """Whether a lower-case word is English or in the lexicon, and so is no misspelling."""
        return word in self._real or word in english()

    def is_listed(self, word: str) -> bool:
        """Whether a lower-case word is in the lexicon's terms or `real_words`."""
        return word in self._real

    def is_fuzzy(self, word: str) -> bool:
        """Whether misspellings of this lower-case word of a term are accepted."""
        return word in self._budgets

    def corrections(self, written: str) -> dict[str, int]:
        """The term words that a lower-case word may be a misspelling of, with the edits that each takes."""
        return {} if len(written) < 5 or not written.isascii() or self.is_real(written) else self._close_to(written)

    def _words_close_to(self, written: str) -> dict[str, int]:
        close = process.extract(written, self._fuzzy, scorer=OSA.distance, score_cutoff=MOST_EDITS, limit=None)
        found = {w: int(edits) for w, edits, _ in close if edits <= self._budgets[w] and _starts_alike(written, w)}
        if not found or _is_rare_word(written):
            return {}
        return {w: edits for w, edits in found.items() if not (w in self._of_drugs and _is_another_drug(written, w))}


def _is_another_drug(written: str, word: str) -> bool:
    """Many drugs are named within an edit or two of another, as cycloserine is of cyclosporine."""
    return bool(own := ingredients(written)) and set(own).isdisjoint(ingredients(word) or [word])


def _is_rare_word(written: str) -> bool:
    """In the larger word list, as it stands or with a regular ending."""
    stems = [written.removesuffix(ending) + stem for ending, stem in _ENDINGS if written.endswith(ending)]
    return not _rare_words().isdisjoint([written, *stems])


def _starts_alike(written: str, word: str) -> bool:
    # Another first letter makes another word, or a brand name, more often than a typing error.
    if written[0] != word[0] and written[1] == word[1]:
        return False
    head = word[:HEAD]
    return any(OSA.distance(written[:length], head) <= 1 for length in range(len(head) - 1, len(head) + 2))
