"""Telling a term from its other senses, by what stands around it."""

import re
from collections import defaultdict

from nlp_pheno.definitions.concepts import OtherSense, Surroundings
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.phrases import wordings
from nlp_pheno.definitions.routes import route_in
from nlp_pheno.definitions.rules import ORDINARY_WORD, OTHER_ROUTE, OTHER_SPECIMEN, SPELLED_OTHERWISE, Rules
from nlp_pheno.definitions.shared import FLUIDS
from nlp_pheno.text.matching.abbreviations import initials, long_forms
from nlp_pheno.text.matching.spelling import english
from nlp_pheno.text.matching.terms import TermMatcher, is_ordinary_word
from nlp_pheno.text.mention import Mention, Reason
from nlp_pheno.text.neighbours import Phrases, Touching, beside
from nlp_pheno.text.words import WordClasses

_NEAR = 80
_AROUND = 300
_WORD_BEFORE = re.compile(r"(\w+)[ -]$")
_WORD_AFTER = re.compile(r" (\w+)")
# A drug's strength and form, up to the next item or what it is for.
_OWN_WORDS = re.compile(r"(?i)(?:(?! (?:and|or|with|for|to|as|due|given|after|since|because)\b)[^,;.\n]|\.\d){0,40}")
# A blood test's name beside another specimen, or in a sentence that opens with one, as in "CSF: WBC 2".
_NOT_BLOOD = {
    "before": [f"({FLUIDS})"],
    "after": ["(in|of) (|the) (urine|csf|cerebrospinal fluid)"],
    "before_pattern": rf"(?i)\b(?:ua|urinalysis|{FLUIDS})(?: (?:studies|analysis))?(?::| show\w+| reveal\w+)"
    r"(?:(?!serum|blood|plasma|cbc|[bc]mp|labs)[^.;\n]|\.\d)*",
}
_BESIDE_A_DIAGNOSIS = (
    "determiner", "their", "preposition", "auxiliary", "adverb", "conjunction", "denial", "verb", "past", "present",
    "grade", "aspect", "history", "seen",
)  # fmt: skip


class _Fit:
    def __init__(self, surroundings: Surroundings) -> None:
        self._sections = set(surroundings.sections)
        self._before, self._after = Phrases(surroundings.before), Phrases(surroundings.after)
        self._is_touching = bool(self._before or self._after)
        wider = (surroundings.near, _NEAR, True), (surroundings.around, _AROUND, False)
        self._wider = [(Phrases(phrases), reach, is_in_sentence) for phrases, reach, is_in_sentence in wider if phrases]
        patterns = (surroundings.before_pattern, surroundings.after_pattern)
        self._patterns = [(side, Touching(pattern, side == 0)) for side, pattern in enumerate(patterns) if pattern]

    def cue(self, text: str, mention: Mention) -> str | None:
        if mention.section in self._sections:
            return f"{mention.section} section"
        start, end = mention.start, mention.end
        for side, pattern in self._patterns:
            if (found := pattern.match(beside(text, start, end)[side])) is not None:
                return found.strip() or "its pattern"
        (first, last), name = mention.sentence, mention.name
        if self._is_touching:
            for left, right in ((start, end), name) if name else ((start, end),):
                if cue := self._before.before(text, left, first) or self._after.after(text, right, last):
                    return cue
        for phrases, reach, is_in_sentence in self._wider:
            left, right = start - reach, end + reach
            left, right = (max(first, left), min(last, right)) if is_in_sentence else (left, right)
            if cue := phrases.within(text, left, start) or phrases.within(text, end, right):
                return cue
        return None


class _Sense:
    def __init__(self, sense: OtherSense) -> None:
        self.id = sense.id
        self.terms = set(wordings(sense.terms))
        self.when = _Fit(sense.when) if sense.when else None
        self.unless = _Fit(sense.unless) if sense.unless else None


class Senses:
    """Recognises a term that is used in another sense than its concept's."""

    def __init__(self, lexicon: Lexicon, matcher: TermMatcher, rules: Rules) -> None:
        self._matcher = matcher
        self._senses = {
            name: [_Sense(sense) for sense in concept.other_senses if sense.id not in lexicon.rules.disable]
            for name, concept in lexicon.concepts.items()
        }
        for name, measurement in lexicon.measurements.items():
            if measurement.specimen == "blood" and OTHER_SPECIMEN not in lexicon.rules.disable:
                self._senses[name].append(_Sense(OtherSense.model_validate({"id": OTHER_SPECIMEN, "when": _NOT_BLOOD})))
        self._routes = {name: own.ignore_routes for name, own in lexicon.concepts.items() if own.ignore_routes}
        if OTHER_ROUTE in lexicon.rules.disable:
            self._routes.clear()
        self._spelled_out: dict[tuple[str, str], set[str]] = defaultdict(set)
        if SPELLED_OTHERWISE not in lexicon.rules.disable:
            for term in matcher.terms:
                if len(term.words) > 1:
                    self._spelled_out[term.concept, initials(term.words)].update(word.lower() for word in term.words)
        is_on = ORDINARY_WORD not in lexicon.rules.disable
        self._ordinary = {term.wording for term in matcher.terms if is_on and is_ordinary_word(term.wording)}
        self._words = WordClasses(rules.words, _BESIDE_A_DIAGNOSIS)

    def exclude_others(self, text: str, mentions: list[Mention]) -> None:
        """Set the status `excluded`, with a reason, on each mention that has another sense."""
        spelled: dict[tuple[str, str], Reason | None] = {}
        for mention in mentions:
            if mention.status == "excluded":
                continue
            written = mention.concept, text[mention.start : mention.end]
            if written not in spelled:
                spelled[written] = self._spelled_otherwise(text, *written)
            if reason := self._other_sense(text, mention) or spelled[written] or self._in_capitals(text, mention):
                mention.status, mention.reason = "excluded", reason

    def _other_sense(self, text: str, mention: Mention) -> Reason | None:
        for sense in self._senses.get(mention.concept, ()):
            if sense.terms and mention.term not in sense.terms:
                continue
            cue = sense.when.cue(text, mention) if sense.when else "none of the words that it needs"
            if cue and not (sense.unless and sense.unless.cue(text, mention)):
                return Reason(sense.id, cue)
        return self._other_route(text, mention) if mention.concept in self._routes else None

    def _other_route(self, text: str, mention: Mention) -> Reason | None:
        first, last = mention.sentence
        before = _WORD_BEFORE.search(text, max(first, mention.start - 30), mention.start)
        # Only an adjective, such as "topical", is its own: a noun may be the form of the drug before it.
        lead = before[1] if before and before[1].lower().endswith(("al", "ic", "ed")) else ""
        after = _OWN_WORDS.match(text, mention.end, last)
        route = route_in(f" {lead} {after[0] if after else ''}")
        return Reason(OTHER_ROUTE, route) if route and route in self._routes[mention.concept] else None

    def _spelled_otherwise(self, text: str, concept: str, short: str) -> Reason | None:
        """The words that the note gives for an abbreviation, if they are no term and most are not the lexicon's."""
        ours = self._spelled_out.get((concept, short), set())
        for long in long_forms(text, short) if ours else ():
            words = long.lower().split()
            if 2 * len(ours.intersection(words)) < len(words) and not self._matcher.find(long):
                return Reason(SPELLED_OTHERWISE, long)
        return None

    def _in_capitals(self, text: str, mention: Mention) -> Reason | None:
        """Among capitals, case does not tell PAD from pad. A diagnosis takes no article, and is not half of a noun."""
        first, last = mention.sentence
        if mention.value is not None or mention.term not in self._ordinary or not text[first:last].isupper():
            return None
        before = _WORD_BEFORE.search(text, max(first, mention.start - 30), mention.start)
        after = _WORD_AFTER.match(text, mention.end, last)
        if before and before[1] in ("A", "AN"):
            return Reason(ORDINARY_WORD, before[1])
        for word in (found[1].lower() for found in (before, after) if found):
            if len(word) > 2 and word in english() and not self._words.of(word):
                return Reason(ORDINARY_WORD, word.upper())
        return None
