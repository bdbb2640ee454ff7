"""A shallow parse of a sentence: its words, their classes, its finite verbs and its clauses."""

import functools
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from nlp_pheno.definitions.phrases import wordings
from nlp_pheno.definitions.rules import Rules
from nlp_pheno.text.assertion.inflection import IRREGULAR_PASTS, forms
from nlp_pheno.text.words import WordClasses, shared

Tags = frozenset[str]
Range = tuple[int, int]
"""A range of words."""

# The first choice only spares most words the tests for a contraction.
_TOKEN = re.compile(
    r"(?=\S)([^\W\d]\w++(?<!t)(?!')"
    r"|(?:does|did|do|is|was|are|were|has|have|had|[cw]ould|should)(?=n'?t\b)|(?:ca|wo)(?=n't)|can(?=not\b|t\b)"
    r"|n't\b|'(?:s|d|ll|ve|re|m)\b|[a-z]/[a-z]\b|w/(?:out)?|\d+(?:[.,:/]\d+)+|\w+"
    r"|(?-i:(?<=[a-z]{3})-(?=[A-Z]{2}))|(?<!\w)[-–—]+|[-–—]+(?!\w)|[-–—]{2,}|[^\s–-])",
    re.IGNORECASE,
)
_CLITICS = frozenset(("'s", "n't", "t"))
_SIGNS = {",": "comma", ";": "semicolon", ":": "colon", "(": "bracket", ")": "bracket", "/": "stroke", "'s": "genitive"}
_FORM_TAGS = {"base": "base", "s": "third_person", "past": "past_form", "ing": "ing"}
# Rules look a few words past either end.
_MARGIN = 8
_EDGE: Tags = frozenset(("edge", "punctuation"))
_VERB_LISTS = ("informs", "cares", "afflicts", "suffers", "indicates", "common_verb")
_NOT_IN_COMPOUNDS = frozenset(("preposition", "determiner", "may_open_clause", "opens_clause", "auxiliary", "subject"))
_ALSO = {
    "copula": "auxiliary", "perfect": "auxiliary", "do_support": "auxiliary", "possibility": "auxiliary",
    "intention": "auxiliary", "other_preposition": "preposition", "comma": "coordinator", "stroke": "coordinator",
}  # fmt: skip
FUNCTION_WORDS = frozenset((
    "punctuation", "preposition", "coordinator", "auxiliary", "determiner", "possessive", "subject", "opens_clause",
    "may_open_clause", "relativiser", "negator", "adverb",
))  # fmt: skip
_BREAKS = frozenset(("semicolon", "colon", "dash", "opens_clause", "relativiser"))
_OPENS_A_NOUN = frozenset(("determiner", "possessive", "object_pronoun", "denial"))
_BESIDE_A_SHORT_VERB = frozenset(("he", "she", "it", "there", "that", "who", "been", "got"))
_NO_VERB_AFTER = frozenset(("auxiliary", "determiner", "possessive", "preposition", "genitive"))


class Parse:
    """One sentence's words and classes. The index before the first word and those after the last read as an edge."""

    def __init__(self, text: str, starts: list[int], ends: list[int], words: list[str], tags: list[Tags]) -> None:
        """`starts` and `ends` have the end of the text after the last word's."""
        self.text, self.size, self.starts, self.ends = text, len(words), starts, ends
        self.words, self.tags = words + [""] * _MARGIN, tags + [_EDGE] * _MARGIN
        self._classes = _EDGE.union(*tags)
        self._clauses: list[int] | None = None

    def span(self, start: int, end: int) -> Range:
        """The range of words that covers a span of the text. An offset between words counts to the one before."""
        starts, size = self.starts, self.size
        return (bisect_right(starts, start, 0, size) or 1) - 1, bisect_right(starts, end - 1, 0, size) or 1

    def holds(self, *classes: str) -> bool:
        """Whether any word is of any of these classes. Most sentences have no word that a given rule needs."""
        return not self._classes.isdisjoint(classes)

    def has(self, index: int, *classes: str) -> bool:
        """Whether a word is of any of these classes."""
        return not self.tags[index].isdisjoint(classes)

    def find(self, first: int, last: int, *classes: str) -> list[int]:
        """The words in a range that are of any of these classes."""
        if self._classes.isdisjoint(classes):
            return []
        return [index for index in range(first, last) if not self.tags[index].isdisjoint(classes)]

    def is_content(self, index: int) -> bool:
        """Whether a word is a noun, an adjective or a full verb."""
        return self.tags[index].isdisjoint(FUNCTION_WORDS)

    def beside(self, index: int, step: int) -> int:
        """The nearest word to one side that is no adverb."""
        index += step
        while "adverb" in self.tags[index]:
            index += step
        return index

    def outside_asides(self, first: int, last: int) -> list[int]:
        """The words of a range, without those in brackets that open and close inside it."""
        if "bracket" not in self._classes:
            return list(range(first, last))
        kept: list[int] = []
        opened: list[int] = []
        for index in range(first, last):
            if self.words[index] == ")" and opened:
                del kept[opened.pop() :]
            else:
                opened += [len(kept)] * (self.words[index] == "(")
                kept.append(index)
        return kept

    def is_finite(self, index: int) -> bool:
        """Whether the first verb of a clause stands here, and no noun or participle of the same spelling."""
        tags = self.tags[index]
        if "auxiliary" not in tags and "verb_form" not in tags:
            return False
        before = self.beside(index, -1)
        before = self.beside(before, -1) if "negator" in self.tags[before] else before
        has_subject = self.has(before, "subject", "relativiser", "relative") or self.words[before] == "it"
        if not has_subject and self.words[before] not in ("this", "that", "all", "both", "each", "these"):  # noqa: SIM102
            if self.tags[before] & _NO_VERB_AFTER:
                return False
        if "auxiliary" in tags:
            return self.words[index] not in ("be", "been", "being", "having")
        if "ing" in tags:
            return False
        if has_subject:
            return "base" not in tags or self.words[before] in ("i", "we", "they")
        return "verb" in tags or ("base" not in tags and bool(self.tags[index + 1] & _OPENS_A_NOUN))

    @property
    def clause_starts(self) -> list[int]:
        """The first word of each clause but the first. What stands in brackets starts none."""
        if self._clauses is None:
            self._clauses = sorted(set(self._clause_starts()))
        return self._clauses

    def clause(self, index: int) -> tuple[int, int]:
        """The range of the clause that holds a word."""
        number = bisect_right(self.clause_starts, index)
        bounds = [0, *self.clause_starts, self.size]
        return bounds[number], bounds[number + 1]

    def _clause_starts(self) -> Iterator[int]:
        since: list[int] = []
        has_verb = False
        for index in self.outside_asides(0, self.size):
            if self.tags[index] & _BREAKS:
                yield index
                since, has_verb = [], False
            elif self.is_finite(index):
                if (start := self._start_of_subject(since, index, has_verb)) is not None:
                    yield start
                since, has_verb = [], True
            else:
                since.append(index)

    def _start_of_subject(self, since: list[int], verb: int, has_verb: bool) -> int | None:
        """Where a verb's clause starts among the words since the last verb or break, if not with them."""
        for index in reversed(since):
            following = self.beside(index, 1)
            if self.has(index, "may_open_clause") and not any(self.has(i, "comma") for i in since if i > index):
                return index
            if self.has(index, "subject") and not self.has(index + 1, "genitive"):
                index -= self.words[index - 1] == "the"
                if self.has(index - 1, "opens_clause", "relativiser"):
                    return None
                if self.has(index - 1, "may_open_clause"):
                    return index - 1
                return index - self.has(index - 1, "coordinator") if index else None
            if self.words[index] in (",", "and") and (following == verb or self.words[following] == "it"):
                return index
            if self.has(index, "comma") and self.has(following, "definite", "possessive"):
                return index
        joints = [index for index in since if self.words[index] in (",", "and")]
        if not has_verb or not joints:
            return None
        pairs = [index for index in joints if self.words[index : index + 2] == [",", "and"]]
        commas = [index for index in joints if self.words[index] == ","]
        is_plural = self.words[verb] in ("are", "were")
        return (pairs[:1] or commas or joints)[-1] if is_plural else (pairs or joints)[-1]


class Parser:
    """Parses sentences by the word classes of the rules. The last few parses are kept, as each is asked for often."""

    def __init__(self, rules: Rules) -> None:
        self._classes = WordClasses(rules.words, list(rules.words))
        self._verbs: dict[str, set[str]] = {}
        listed = [(name, wordings(rules.words[name])) for name in _VERB_LISTS]
        listed += [("shows" if cue.frame.shows else "", cue.verbs) for cue in rules.cues if cue.frame]
        for name, verbs in listed:
            for verb in verbs:
                for word, form in forms(verb.partition(" ")[0]).items():
                    self._verbs.setdefault(word, set()).update(("verb_form", _FORM_TAGS[form], name))
        heads = [phrase.partition(" ")[0] for cue in rules.cues if cue.frame for phrase in cue.phrases]
        heads += [
            word for cue in rules.cues if cue.frame for verb in cue.verbs for word in forms(verb.partition(" ")[0])
        ]
        for head in heads:
            self._verbs.setdefault(head, set()).add("predicate")
        self.tags = functools.lru_cache(maxsize=50_000)(self._tags)
        self.parse = functools.lru_cache(maxsize=2048)(self._parse)

    def _tags(self, word: str) -> Tags:
        tags = set(self._classes.of(word)).difference(_VERB_LISTS) | self._verbs.get(word, set())
        if word in IRREGULAR_PASTS or (word.endswith("ed") and len(word) > 4):
            tags |= {"verb_form", "past_form"}
        if "not_adverb" in tags:
            tags.discard("adverb")
        if word in _SIGNS or not (word[-1].isalnum() or tags):
            sign = _SIGNS.get(word, "dash" if word[0] in "-–—→" else "")
            tags |= {sign} if sign == "genitive" else {sign, "punctuation"}
        tags |= {_ALSO[tag] for tag in tags if tag in _ALSO} | ({"number"} if word[0].isdigit() else set())
        return shared(frozenset(tags))

    def _parse(self, text: str) -> Parse:
        pieces = _TOKEN.split(text.replace("’", "'"))
        edges, words = list(accumulate(map(len, pieces))), list(map(str.lower, pieces[1::2]))
        starts, ends, tags = edges[::2], [*edges[1::2], len(text)], list(map(self.tags, words))
        has_joined_words = "-" in text or "–" in text or not _CLITICS.isdisjoint(words)
        for index, word in enumerate(words) if has_joined_words else ():
            if text[ends[index] : ends[index] + 1] in ("-", "–") and ends[index] not in starts[index + 1 : index + 2]:
                tags[index] = tags[index] - _NOT_IN_COMPOUNDS | {"compound"}
            elif word == "'s" and {*words[index - 1 : index + 2]} & _BESIDE_A_SHORT_VERB:
                tags[index] = self.tags("is")
            elif word in ("ca", "wo") and words[index + 1 : index + 2] == ["n't"]:
                words[index] = "can" if word == "ca" else "will"
                tags[index] = self.tags(words[index])
            elif word == "t" and index and words[index - 1] == "can":
                tags[index] = self.tags("not")
        return Parse(text, starts, ends, words, tags)
