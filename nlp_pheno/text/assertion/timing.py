"""Whether a mention is past or current. The words nearest to it decide, and only then its section."""

import re

from nlp_pheno.definitions.rules import Rules
from nlp_pheno.text.mention import Mention, Reason
from nlp_pheno.text.neighbours import Phrases
from nlp_pheno.text.words import WordClasses

_DATED = re.compile(
    r"(?: (?!since|from|dx|diagnos|start|onset|on\b)[a-z]+){0,2}?,? "
    r"\(?((?:in (?:[A-Za-z]+ )?)?(?:19|20)\d\d)\b(?![/.-]\d)"
)
_PERFECT = re.compile(r"(?i)\b(?:has|have|'s)(?: \w+)? $")
_SINCE = re.compile(r"(?i)\b(?:since|diagnos|dx|onset|start|began)")


class Timing:
    def __init__(self, rules: Rules) -> None:
        self._of = WordClasses(rules.words, ("verb", "habit", "ended", "past", "present")).of
        self._ended = Phrases(rules.wording.ended_next)

    def past(self, text: str, mention: Mention, answer: tuple[str, Reason] | None) -> Reason | None:
        """Why the mention is historical, if it is."""
        cues = [cue for cue in mention.cues if cue[0] in ("historical", "current")]
        before = [cue for cue in cues if cue[1].start < mention.start]
        # Of what comes after it, the last word stands: "smoker, quit in 2010, restarted".
        after = [cue for cue in cues if cue[1].start >= mention.start][-1:]
        touching = [cue for cue in before[:1] if cue[0] == "current" and mention.start - cue[1].end < 12]
        found = next(iter(touching or after), answer) or next(iter(self._own(text, mention) or before), mention.heading)
        return found[1] if found and found[0] == "historical" else None

    def _own(self, text: str, mention: Mention) -> list[tuple[str, Reason]]:
        """What the mention's own tense, a year beside it, or the next sentence says."""
        written = text[mention.start : mention.end]
        word = written.lower().partition(" ")[0].partition("-")[0]
        classes, last = self._of(word), mention.sentence[1]
        if "present" in classes or {"verb", "habit"} <= classes:
            return [("current", Reason("time.tense", written))]
        is_past_tense = "habit" in classes and word.endswith(("ed", "ank"))
        if classes & {"past", "ended"} or (
            is_past_tense and not _PERFECT.search(text, max(mention.start - 20, 0), mention.start)
        ):
            return [("historical", Reason("time.tense", written))]
        if ended := self._ended.after(text, last):
            return [("historical", Reason("time.next_sentence", ended))]
        dated = _DATED.match(text, mention.end, last)
        if dated and mention.value is None and not _SINCE.search(text, mention.sentence[0], mention.start):
            return [("historical", Reason("time.year", dated[1], *dated.span(1)))]
        return []
