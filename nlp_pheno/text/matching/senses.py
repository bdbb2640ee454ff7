"""Telling a term from its other senses, by what stands around it."""

import re
from collections import defaultdict
from collections.abc import Sequence

from nlp_pheno.definitions.concepts import OtherSense, Surroundings
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.phrases import WORD, expand
from nlp_pheno.definitions.rules import SPELLED_OTHERWISE
from nlp_pheno.text.matching.terms import Term
from nlp_pheno.text.mention import Mention, Reason
from nlp_pheno.text.neighbours import Phrases, Touching, beside

_NEAR = 80
_AROUND = 300
_BEFORE_BRACKET = re.compile(r"^(.*\w) \($", re.DOTALL)
_IN_BRACKETS = re.compile(r" \(([^()]+)\)")


class _Fit:
    def __init__(self, surroundings: Surroundings) -> None:
        self._sections = set(surroundings.sections)
        self._before, self._after = Phrases(surroundings.before), Phrases(surroundings.after)
        self._near, self._around = Phrases(surroundings.near), Phrases(surroundings.around)
        patterns = (surroundings.before_pattern, surroundings.after_pattern)
        self._patterns = [(side, Touching(pattern, side == 0)) for side, pattern in enumerate(patterns) if pattern]

    def cue(self, text: str, mention: Mention) -> str | None:
        if mention.section in self._sections:
            return f"{mention.section} section"
        start, end = mention.start, mention.end
        for side, pattern in self._patterns:
            if (found := pattern.match(beside(text, start, end)[side])) is not None:
                return found.strip() or "its pattern"
        first, last = mention.sentence
        return (
            self._before.before(text, start, first)
            or self._after.after(text, end, last)
            or self._near.within(text, max(first, start - _NEAR), start)
            or self._near.within(text, end, min(last, end + _NEAR))
            or self._around.within(text, start - _AROUND, start)
            or self._around.within(text, end, end + _AROUND)
        )


class _Sense:
    def __init__(self, sense: OtherSense) -> None:
        self.id = sense.id
        self.terms = {wording for phrase in sense.terms for wording in expand(phrase)}
        self.when = _Fit(sense.when) if sense.when else None
        self.unless = _Fit(sense.unless) if sense.unless else None


class Senses:
    def __init__(self, lexicon: Lexicon, terms: list[Term]) -> None:
        self._senses = {
            name: [_Sense(sense) for sense in concept.other_senses if sense.id not in lexicon.rules.disable]
            for name, concept in lexicon.concepts.items()
        }
        self._spelled_out: dict[tuple[str, str], set[str]] = defaultdict(set)
        if SPELLED_OTHERWISE not in lexicon.rules.disable:
            for term in terms:
                if len(term.words) > 1:
                    self._spelled_out[term.concept, _initials(term.words)].update(word.lower() for word in term.words)

    def _spelled_otherwise(self, text: str, mention: Mention) -> str | None:
        """The words that the note gives in brackets for an abbreviation, if they share none with the lexicon's."""
        short = text[mention.start : mention.end]
        if not (ours := self._spelled_out.get((mention.concept, short))):
            return None
        before = _BEFORE_BRACKET.search(text[max(mention.start - _NEAR, 0) : mention.start])
        after = _IN_BRACKETS.match(text, mention.end, mention.end + _NEAR)
        for found in filter(None, (before, after)):
            words = WORD.findall(found[1])[-len(short) :]
            if _initials(words) == short and ours.isdisjoint(word.lower() for word in words):
                return " ".join(words)
        return None

    def exclude_if_other(self, text: str, mention: Mention) -> None:
        for sense in self._senses.get(mention.concept, ()):
            if sense.terms and mention.term not in sense.terms:
                continue
            cue = sense.when.cue(text, mention) if sense.when else "none of the words that it needs"
            if cue and not (sense.unless and sense.unless.cue(text, mention)):
                mention.status, mention.reason = "excluded", Reason(sense.id, cue)
                return
        if cue := self._spelled_otherwise(text, mention):
            mention.status, mention.reason = "excluded", Reason(SPELLED_OTHERWISE, cue)


def _initials(words: Sequence[str]) -> str:
    return "".join(word[0] for word in words).upper()
