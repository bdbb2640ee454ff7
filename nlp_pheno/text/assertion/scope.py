"""What bounds every cue, whatever its phrase: clauses, and what a noun phrase takes for granted."""

import re

from nlp_pheno.definitions.rules import Rules
from nlp_pheno.text.words import WordClasses

_CLASSES = ("subject", "auxiliary", "verb", "adverb", "preposition", "possessive", "aspect", "determiner", "grade")
_FINITE = frozenset(("auxiliary", "verb"))
_TOKEN = re.compile(r"[a-z]+(?:/[a-z]\b|'[a-z]+)?|[^\s\w]|\w+")
_OPENS_A_COMPLEMENT = frozenset(("that", "if", "whether", "when", "or", "nor"))
_FOLLOWING = re.compile(r"(?:[ -]related)?[ -](\w+)(?:[ -](\w+))?")


class Scope:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._of = WordClasses(rules.words, _CLASSES).of

    def __reduce__(self) -> tuple[type, tuple[Rules]]:
        return Scope, (self._rules,)

    def starts_a_clause(self, between: str) -> bool:
        """Whether a verb stands here after its own subject, or after a comma or "and" that shares an earlier one."""
        tokens = [token for token in _TOKEN.findall(between.lower()) if "adverb" not in self._of(token)]
        for index in range(1, len(tokens)):
            before = tokens[index - 1]
            if not _FINITE.isdisjoint(self._of(tokens[index])):
                # "Denies that she has" and "denies she has" go on with the cue's own clause.
                is_subject = (
                    index > 1 and "subject" in self._of(before) and tokens[index - 2] not in _OPENS_A_COMPLEMENT
                )
                if is_subject or before in (",", "and"):
                    return True
        return False

    def is_taken_for_granted(self, lead: str) -> bool:
        """Whether the words before a mention make it "her asthma" or "a flare of asthma", which no denial undoes."""
        tokens = _TOKEN.findall(lead.lower())[-4:]
        for back, token in enumerate(reversed(tokens), start=1):
            classes = self._of(token)
            if "possessive" in classes:
                return True
            if "preposition" in classes:
                return any("aspect" in self._of(word) for word in tokens[:-back][-1 - (token == "to") :])
            if not token[0].isalnum() or token in ("or", "and", "nor") or not _FINITE.isdisjoint(classes):
                break
        return False

    def aspect_after(self, text: str, end: int) -> bool:
        """Whether the mention only says whose flare, control or treatment is meant, as in "asthma attacks"."""
        words = _FOLLOWING.match(text, end, end + 50)
        return bool(words and "aspect" in self._of(words[1]))
