"""A lexicon and the rules, compiled for reading."""

from functools import cached_property

from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.loading import rules_with
from nlp_pheno.text.assertion.laterality import Laterality
from nlp_pheno.text.assertion.marks import Marks
from nlp_pheno.text.matching.measurements import NumberFinder
from nlp_pheno.text.matching.screen import Screen
from nlp_pheno.text.matching.senses import Senses
from nlp_pheno.text.matching.terms import Hit, TermMatcher
from nlp_pheno.text.mention import Mention, Reason
from nlp_pheno.text.segmentation.layout import Layout, LayoutRules

REFERENCE_RULE = "measurement.reference"


class Grammar:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.rules = rules_with(lexicon.rules)
        self.rules_key = lexicon.rules.model_dump_json()
        self.layout = LayoutRules(self.rules)
        self.terms = TermMatcher(lexicon)
        self.senses = Senses(lexicon, self.terms.terms)
        self.marks = Marks(self.rules.marks)
        self.laterality = Laterality(self.rules.wording)
        self._numbers = {
            name: NumberFinder(concept.measurement, self.rules.wording)
            for name, concept in lexicon.concepts.items()
            if concept.measurement
        }

    @cached_property
    def screen(self) -> Screen:
        return Screen(self.terms)

    def mentions(self, layout: Layout, hits: list[Hit]) -> list[Mention]:
        """The mentions that these hits stand for, not yet qualified. A measurement's name stands for its numbers."""
        mentions = []
        next_name: dict[str, int] = {}
        for hit in reversed(hits):
            sentence = layout.sentence(hit.start, hit.end)
            if hit.concept not in self._numbers:
                mentions.append(Mention(*hit, sentence))
                continue
            for number in self._numbers[hit.concept].after(layout, hit, next_name.get(hit.concept, len(layout.text))):
                last = layout.sentence(number.hit.start, number.hit.end)[1]
                mention = Mention(*number.hit, (sentence[0], last), laterality=number.side, value=number.value)
                if number.reference:
                    mention.status, mention.reason = "excluded", Reason(REFERENCE_RULE, number.reference)
                mentions.append(mention)
            next_name[hit.concept] = hit.start
        return sorted(mentions, key=lambda mention: (mention.start, mention.end, mention.concept))
