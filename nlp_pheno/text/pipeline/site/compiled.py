"""All of a lexicon's medspaCy rules, compiled."""

import functools
from weakref import WeakKeyDictionary

import spacy
from spacy.language import Language

from nlp_pheno.text.grammar import Grammar
from nlp_pheno.text.matching.terms import Hit
from nlp_pheno.text.medspacy_import import create_medspacy_tokenizer
from nlp_pheno.text.mention import Mention, Reason
from nlp_pheno.text.pipeline.site.cues import SiteCues
from nlp_pheno.text.pipeline.site.sections import SiteSections, Title
from nlp_pheno.text.pipeline.site.targets import SiteTargets
from nlp_pheno.text.segmentation.layout import Layout

# spaCy's vocabulary never forgets a word, so whatever shares one is renewed at this size.
_LARGEST_VOCABULARY = 300_000


class SiteRules:
    """medspaCy's components for each kind of rule that a lexicon has. A rule that cannot match raises a UserError."""

    def __init__(self, grammar: Grammar) -> None:
        nlp, changes = _stock(), grammar.lexicon.rules
        targets = {name: own.target_rules for name, own in grammar.lexicon.concepts.items() if own.target_rules}
        self.cues = SiteCues(nlp, changes.context_rules, grammar.rules.cues) if changes.context_rules else None
        self.targets = SiteTargets(nlp, targets) if targets else None
        self._sections = SiteSections(nlp, changes.section_rules) if changes.section_rules else None

    def titles(self, text: str) -> list[Title]:
        """The sections that the site's rules open in a note."""
        return self._sections.find(text) if self._sections else []

    def mentions(self, grammar: Grammar, layout: Layout, hits: list[Hit]) -> list[Mention]:
        """The mentions for the terms' hits and the targets. Of a concept's that overlap, the longer or the target."""
        targets = self.targets.find(layout.text) if self.targets else {}
        hits = [hit for hit in hits if not any(_covers(target, hit, 0) for target in targets)]
        kept = {own: rule for own, rule in targets.items() if not any(_covers(hit, own, 1) for hit in hits)}
        rules = {(own.start, own.end, own.concept): rule for own, rule in kept.items()}
        mentions = grammar.mentions(layout, sorted([*hits, *kept]))
        for mention in mentions:
            start, end = mention.name or (mention.start, mention.end)
            if (rule := rules.get((start, end, mention.concept))) and rule.attributes:
                reason = Reason(rule.id, layout.text[start:end], start, end)
                mention.cues = tuple((flag.removeprefix("is_"), reason) for flag, on in rule.attributes.items() if on)
        return mentions


_compiled: WeakKeyDictionary[Grammar, SiteRules] = WeakKeyDictionary()


def site_rules(grammar: Grammar) -> SiteRules | None:
    """The compiled medspaCy rules of a lexicon, if it has any."""
    if not grammar.has_site_rules:
        return None
    if len(_stock().vocab) > _LARGEST_VOCABULARY:
        _stock.cache_clear()
        _compiled.clear()
    return _compiled.get(grammar) or _compiled.setdefault(grammar, SiteRules(grammar))


@functools.cache
def _stock() -> Language:
    """The language and tokenizer of `medspacy.load()`."""
    nlp = spacy.blank("en")
    nlp.tokenizer = create_medspacy_tokenizer(nlp)
    return nlp


def _covers(first: Hit, second: Hit, by: int) -> bool:
    """Whether two hits of one concept overlap, and the first is at least `by` longer."""
    overlap = first.concept == second.concept and first.start < second.end and second.start < first.end
    return overlap and first.end - first.start >= second.end - second.start + by
