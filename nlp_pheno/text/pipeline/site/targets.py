"""A site's target rules: the spans that they match, and the words by which a note can be screened for them."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from ahocorasick_rs import BytesAhoCorasick
from spacy.language import Language

from nlp_pheno.definitions.site_rules import SiteTarget
from nlp_pheno.text.matching.terms import Hit
from nlp_pheno.text.medspacy_import import TargetMatcher, TargetRule
from nlp_pheno.text.pipeline.site.patterns import TokenPattern, patterns_of, words_named
from nlp_pheno.text.plain_text import FOLD

_LETTERS = re.compile("[a-z]+")


class SiteTargets:
    """medspaCy's TargetMatcher with the site's rules. It reads the notes that hold a word that some rule needs."""

    def __init__(self, nlp: Language, rules: Mapping[str, Sequence[SiteTarget]]) -> None:
        self._matcher = TargetMatcher(nlp, result_type=None)
        self.anchors: set[bytes] = set()
        """In folded text, the strings of which every match holds one, unless its rule is unscreened."""
        self.unscreened: list[str] = []
        """The ids of the rules that need no particular word."""
        self._expressions: list[re.Pattern[str]] = []
        self._reads_all = False
        # The tokenizer cuts some runs of letters, as in "cannot", so their parts need not stand alone.
        special: Any = nlp.tokenizer
        cut = (part for text, parts in special.rules.items() if parts[1:] for part in nlp.make_doc(text))
        self._parts = {run for part in cut for run in _LETTERS.findall(part.lower_)}
        for concept, rule in ((concept, rule) for concept, own in rules.items() for rule in own):
            for pattern in patterns_of(rule, nlp):
                self._matcher.add([TargetRule(rule.literal, concept, pattern, metadata={"rule": rule})])
                self._screen_for(rule, pattern or [{"LOWER": word.text} for word in nlp.make_doc(rule.literal.lower())])
        self._automaton = BytesAhoCorasick(list(self.anchors))

    def _screen_for(self, rule: SiteTarget, pattern: TokenPattern | str) -> None:
        if isinstance(pattern, str):
            self._expressions.append(re.compile(pattern, re.IGNORECASE))
        elif words := self._needed(pattern):
            self.anchors |= {(word if word in self._parts else f" {word} ").encode() for word in words}
            return
        else:
            self._reads_all = True
        if rule.id not in self.unscreened:
            self.unscreened.append(rule.id)

    @staticmethod
    def _needed(pattern: TokenPattern) -> list[str]:
        """Runs of letters, of which every match has one: those of the required token whose shortest is longest."""
        required = (words_named(token)[1] for token in pattern if token.get("OP", "+") == "+")
        runs = [[max(_LETTERS.findall(word.lower()), key=len, default="") for word in words] for words in required]
        return max((own for own in runs if own and all(own)), key=lambda own: min(map(len, own)), default=[])

    def find(self, text: str) -> dict[Hit, SiteTarget]:
        """The matches in a whole note, each with its rule."""
        if not self._may_match(text):
            return {}
        found = {}
        for span in self._matcher(self._matcher.nlp.make_doc(text)):
            rule: SiteTarget = span._.target_rule.metadata["rule"]
            if written := span.text.strip():
                start = text.index(written, span.start_char)
                found[Hit(start, start + len(written), span.label_, rule.literal)] = rule
        return found

    def _may_match(self, text: str) -> bool:
        has_anchor = self._automaton.find_matches_as_indexes(f" {text} ".encode(errors="replace").translate(FOLD))
        return self._reads_all or bool(has_anchor) or any(pattern.search(text) for pattern in self._expressions)
