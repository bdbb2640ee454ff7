"""Telling a term from its other senses, by what stands around it."""

from nlp_pheno.definitions.concepts import OtherSense, Surroundings
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.phrases import expand
from nlp_pheno.text.mention import Mention, Reason
from nlp_pheno.text.neighbours import Phrases

_NEAR = 80
_AROUND = 300


class _Fit:
    def __init__(self, surroundings: Surroundings) -> None:
        self._sections = set(surroundings.sections)
        self._before, self._after = Phrases(surroundings.before), Phrases(surroundings.after)
        self._near, self._around = Phrases(surroundings.near), Phrases(surroundings.around)

    def cue(self, text: str, mention: Mention) -> str | None:
        if mention.section in self._sections:
            return f"{mention.section} section"
        start, end = mention.start, mention.end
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
    def __init__(self, lexicon: Lexicon) -> None:
        self._senses = {
            name: [_Sense(sense) for sense in concept.other_senses if sense.id not in lexicon.rules.disable]
            for name, concept in lexicon.concepts.items()
        }

    def exclude_if_other(self, text: str, mention: Mention) -> None:
        for sense in self._senses.get(mention.concept, ()):
            if sense.terms and mention.term not in sense.terms:
                continue
            cue = sense.when.cue(text, mention) if sense.when else "none of the words that it needs"
            if cue and not (sense.unless and sense.unless.cue(text, mention)):
                mention.status, mention.reason = "excluded", Reason(sense.id, cue)
                return
