"""A relative carries on to the next sentence's pronoun: "Her uncle died of a stroke. He also had diabetes." """

import re

from nlp_pheno.definitions.phrases import as_regex
from nlp_pheno.definitions.rules import SAME_RELATIVE, Rules
from nlp_pheno.text.mention import Reason
from nlp_pheno.text.neighbours import Phrases
from nlp_pheno.text.segmentation.layout import Layout
from nlp_pheno.text.words import WordClasses

_PRONOUN = re.compile(r"(?i)(he|she|they|both(?: of them)?)\b")
_SEX = {"he": "male", "his": "male", "she": "female", "her": "female"}
_MOST_SENTENCES = 3


class Pronouns:
    def __init__(self, rules: Rules) -> None:
        words = rules.words
        self._subject = re.compile(
            rf"(?i)(?:[\w ]+: +)?(?:(?P<whose>{as_regex(words['their'])}) )?(?:{as_regex(words['kin'])} ){{0,2}}"
            rf"(?P<relative>{as_regex(words['relative'])})(?P<more> and \w+)?"
        )
        self._of = WordClasses(words, ("male", "female")).of
        self._informs, self._visits = Phrases(words["informs"]), Phrases(words["visits"])

    def relative(self, layout: Layout, start: int) -> Reason | None:
        """The relative whom the sentence that starts here is about, if it opens with a pronoun for one."""
        text = layout.text
        if not (pronoun := _PRONOUN.match(text, start)) or self._visits.after(text, pronoun.end()):
            return None
        for _ in range(_MOST_SENTENCES):
            if not (earlier := layout.sentence_before(start)):
                return None
            start = earlier[0]
            if subject := self._subject.match(text, start):
                is_about = not self._informs.after(text, subject.end()) and self._agrees(text, pronoun, subject)
                return Reason(SAME_RELATIVE, subject["relative"], *subject.span("relative")) if is_about else None
            if not text.startswith(pronoun[0], start):
                return None
        return None

    def _agrees(self, text: str, pronoun: re.Match[str], subject: re.Match[str]) -> bool:
        """Where it could be either, as in "Her mother has gout. She has asthma", the pronoun is the patient's."""
        relative = subject["relative"].lower()
        if not (sex := _SEX.get(pronoun[0].lower())):
            return relative.endswith(("s", "ren")) or bool(subject["more"])
        sexes = self._of(relative) or self._of(relative.removeprefix("grand").lstrip("- "))
        patient = _SEX.get((subject["whose"] or "").lower())
        if subject["more"] or (sexes and sex not in sexes):
            return False
        goes_on = re.compile(r" (?:also (?:had|suffered)|had|died|passed)\b").match(text, pronoun.end())
        has_died = re.compile(r"[^.]*\b(?:died|deceased|passed)\b").match(text, subject.end(), pronoun.end() + 8)
        return (sex != patient and bool(sexes or patient)) or bool(goes_on and has_died)
