"""A lexicon and the rules, compiled for reading."""

import functools
from typing import Any

from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.loading import rules_with
from nlp_pheno.definitions.rules import RuleChanges, Rules
from nlp_pheno.text.assertion.claims import Claims
from nlp_pheno.text.assertion.laterality import Laterality
from nlp_pheno.text.assertion.placing import Placing
from nlp_pheno.text.assertion.status import Verdicts
from nlp_pheno.text.matching.abbreviations import defined_hits
from nlp_pheno.text.matching.categories.ownership import CategoryReader
from nlp_pheno.text.matching.measurements.acuity.finder import AcuityFinder
from nlp_pheno.text.matching.measurements.values import ValueFinder
from nlp_pheno.text.matching.senses import Senses
from nlp_pheno.text.matching.terms import Hit, TermMatcher
from nlp_pheno.text.mention import Mention
from nlp_pheno.text.segmentation.layout import Layout, LayoutRules, Section


@functools.lru_cache(maxsize=8)
def _compiled(changes: str) -> tuple[Rules, LayoutRules, Placing, Claims, Verdicts, Laterality]:
    """What lexicons with the same rules share. Those that only add cues or marks share a note's layout too."""
    own = RuleChanges.model_validate_json(changes)
    rules = rules_with(own)
    of_layout = RuleChanges(headings=own.headings, disable=own.disable).model_dump_json()
    layout, placing = (LayoutRules(rules), Placing(rules)) if of_layout == changes else _compiled(of_layout)[1:3]
    claims = Claims(rules)
    return rules, layout, placing, claims, Verdicts(rules, claims), Laterality(rules.wording)


class Grammar:
    """A lexicon and the reading rules, compiled."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.rules_key = lexicon.rules.model_dump_json()
        self.rules, self.layout, self._placing, self.claims, self._verdicts, self._laterality = _compiled(
            self.rules_key
        )
        self.has_site_rules = lexicon.has_site_rules
        self.terms = TermMatcher(lexicon)
        self.senses = Senses(lexicon, self.terms, self.rules)
        self._unsided = {name for name, own in lexicon.concepts.items() if own.kind == "drug" or not own.sided}
        self._categories = [CategoryReader(*item, self.rules) for item in lexicon.categories.items()]
        self._values = {
            name: ValueFinder(name, concept, concept.measurement, self.rules, self.layout.sides)
            for name, concept in lexicon.concepts.items()
            if concept.measurement and not concept.measurement.notation
        }
        self._acuities = {
            name: AcuityFinder(concept, concept.measurement, self.layout.sides)
            for name, concept in lexicon.concepts.items()
            if concept.measurement and concept.measurement.notation
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return Grammar, (self.lexicon,)

    def mentions(self, layout: Layout, hits: list[Hit]) -> list[Mention]:
        """The mentions for these term hits, with no status yet. A measurement's name gives one for each value."""
        mentions = []
        next_name: dict[str, int] = {}
        hits = sorted([*hits, *defined_hits(layout.text, hits)])
        for name, acuities in self._acuities.items():
            mentions += acuities.mentions(layout, [hit for hit in hits if hit.concept == name])
        for hit in reversed(hits):
            if finder := self._values.get(hit.concept):
                mentions += finder.mentions(layout, hit, next_name.get(hit.concept, len(layout.text)))
            elif hit.concept not in self._acuities:
                mentions.append(Mention(*hit, layout.sentence(hit.start, hit.end)))
            next_name[hit.concept] = hit.start
        return sorted(mentions, key=lambda mention: (mention.start, mention.end, mention.concept))

    def kind_of(self, layout: Layout, mention: Mention) -> str:
        """Its concept's kind, or else what its last word shows. In "[cataract] surgery" the noun after it does."""
        mention.kind = mention.kind or self._kind(layout, mention)
        return mention.kind

    def _kind(self, layout: Layout, mention: Mention) -> str:
        concept = self.lexicon.concepts.get(mention.concept)
        if concept and concept.kind != "condition":
            return concept.kind
        parse = self.claims.parse(layout.text[slice(*mention.sentence)])
        first, after = parse.span(mention.start - mention.sentence[0], mention.end - mention.sentence[0])
        head = (parse.find(first + 1, after, "preposition") or [after])[0] - 1
        if parse.has(head, "procedure_name"):
            return "procedure"
        if concept:
            return "condition"
        is_modifier = parse.is_content(after) and not parse.has(after, "verb_form", "circumstance", "seen")
        return "condition" if is_modifier or parse.has(head, "condition_name") else "span"

    def place(self, layout: Layout, mention: Mention, section: Section | None) -> None:
        """Set a mention's section, and what that means for it."""
        only_for = section.heading.only_for if section else None
        self._placing.place(layout, mention, section, not only_for or self.kind_of(layout, mention) in only_for)

    def decide(self, layout: Layout, mentions: list[Mention]) -> None:
        """Fill in status, time, side and category, once sections and cues are known."""
        for mention in mentions:
            if mention.status != "excluded":
                earlier = mention.past
                self._verdicts.decide(layout, mention, self.kind_of(layout, mention))
                mention.past = earlier or mention.past
                if mention.value is None and mention.concept not in self._unsided:
                    mention.laterality = self._laterality.of(layout, mention)
        for reader in self._categories:
            reader.read(layout, mentions)
