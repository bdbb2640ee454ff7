"""Whether a mention is past or current. The words nearest to it decide, then a cue further back, then its section."""

import re
from collections.abc import Iterator

from nlp_pheno.definitions.rules import TIME_WORDS, Rules
from nlp_pheno.text.mention import Mention, Reason
from nlp_pheno.text.neighbours import Phrases
from nlp_pheno.text.triggers import Triggers
from nlp_pheno.text.words import WordClasses

_Time = tuple[str, Reason]
_PARTS = re.compile(r"[,;(]|\s(?:[-–—]|and|but|presents|presenting|admitted|who)\s|\s\s+|\n", re.IGNORECASE)
_WORD = re.compile(r"[a-z]+(?:/[a-z]\b)?|\d", re.IGNORECASE)
_PERFECT = re.compile(r"\b(?:has|have|is|'s)(?: \w+)? $", re.IGNORECASE)
_WAS_ONE = re.compile(r"\b(?:was|were|had been) (?:once )?an? (?:[\w-]+ ){0,3}$", re.IGNORECASE)
_NEXT = re.compile(r" ([A-Za-z]+)")
_NEW_CLAUSE = re.compile(r";| and | but ")
_HABITS = frozenset(("smoking", "drinking"))
_REACH = 120


class Timing:
    """Decides whether a mention is historical."""

    def __init__(self, rules: Rules) -> None:
        time = rules.wording.time
        self._disabled = set(rules.disabled)
        self._of = WordClasses(rules.words, ("verb", "habit", "ended", "past", "present", "remark", *_HABITS)).of
        self._not_yet, self._onset = Phrases(time.not_yet), Phrases(time.onset)
        self._dates, self._over, self._goes_on = Phrases(time.dates), Phrases(time.over), Phrases(time.goes_on)
        self._may_tell = Triggers([*time.goes_on, *time.over]).lists_in
        self._over_next, self._places = Phrases(time.over_next), Phrases(time.not_treatments)

    def past(self, text: str, mention: Mention, answer: _Time | None) -> Reason | None:
        """The reason why a mention is historical, or None if it is current."""
        cues = [cue for cue in mention.cues if cue[0] in ("historical", "current")]
        found = next((cue for cue in cues[:1] if cue[0] == "current" and 0 <= mention.start - cue[1].end < 12), answer)
        if not found and TIME_WORDS not in self._disabled:
            # The last word stands, as in "smoker, quit in 2010, restarted".
            found = max(self._said_beside(text, mention), key=lambda time: time[1].start, default=None)
            touching = (cue for cue in cues[:1] if 0 <= mention.start - cue[1].end < 2)
            found = found or next(touching, None) or self._own_tense(text, mention)
        found = found or next(iter(cues), mention.heading)
        return found[1] if found and found[0] == "historical" else None

    def _said_beside(self, text: str, mention: Mention) -> Iterator[_Time]:
        """In the mention's own item, and in the remarks that follow it, as in "gout, on allopurinol"."""
        first, last = max(mention.sentence[0], mention.start - _REACH), min(mention.sentence[1], mention.end + _REACH)
        if self._may_tell(text[mention.end : last]) or self._dates.may_be_in(text[first:last]):
            yield from self._said_in_item(text, mention, first, last)
        if ended := self._over_next.after(text, mention.sentence[1]):
            yield "historical", Reason(TIME_WORDS, ended, mention.sentence[1])

    def _said_in_item(self, text: str, mention: Mention, first: int, last: int) -> Iterator[_Time]:
        start = max((part.end() for part in _PARTS.finditer(text, first, mention.start)), default=first)
        end, own = last, self._of(text[mention.start : mention.end].partition(" ")[0]) & _HABITS
        for part in _PARTS.finditer(text, mention.end, last):
            opening = _WORD.search(text, part.end(), last)
            words = set().union(*map(self._of, _WORD.findall(text, part.end(), last)[:2]))
            is_other_habit = words & _HABITS and not words & own
            if opening and not is_other_habit and self._over.after(text, opening.start()):
                continue
            is_remark = opening and (opening[0].isdigit() or self._of(opening[0]) - {"habit", *_HABITS})
            if is_other_habit or not is_remark:
                end = part.start()
                break
        for means, phrases in (("current", self._goes_on), ("historical", self._over)):
            for found in phrases.every(text, mention.end, end):
                if self._holds(text, mention, found):
                    yield means, Reason(TIME_WORDS, found[0], *found.span())
        # A date of onset does not say that anything has ended.
        date = self._dates.first(text, start, end)
        if date and date[0].lower() not in self._disabled:
            is_anothers = " with " in text[date.end() : mention.start]
            if not is_anothers and not self._onset.within(text, start, date.start()):
                yield "historical", Reason(TIME_WORDS, date[0], *date.span())

    def _holds(self, text: str, mention: Mention, found: re.Match[str]) -> bool:
        """Not if it is only intended, nor if it is said of something else, as in "smokes, quit drinking"."""
        if found[0].lower() in self._disabled or self._not_yet.before(text, found.start()):
            return False
        is_place = found[0].lower() == "on" and self._places.after(text, found.end())
        if is_place or self._not_yet.after(text, found.end()):
            return False
        own, following = self._of(text[mention.start : mention.end].partition(" ")[0]), _NEXT.match(text, found.end())
        if not following or following[1].lower()[:4] == text[mention.start : mention.start + 4].lower():
            return True
        if "habit" in (classes := self._of(following[1])):
            return bool(classes & own & _HABITS) or not own & _HABITS
        if following[1].endswith("ing") and not classes:
            return False
        return bool(self._of(following[1])) or not _NEW_CLAUSE.search(text, mention.end, found.start())

    def _own_tense(self, text: str, mention: Mention) -> _Time | None:
        written = text[mention.start : mention.end]
        word = written.lower().partition(" ")[0].partition("-")[0]
        if not (classes := self._of(word)):
            return None
        if "present" in classes or {"verb", "habit"} <= classes:
            return "current", Reason(TIME_WORDS, written)
        is_past_tense = "habit" in classes and word.endswith(("ed", "ank"))
        is_past_tense = is_past_tense and not _PERFECT.search(text, max(mention.start - 20, 0), mention.start)
        is_past_tense |= "habit" in classes and bool(_WAS_ONE.search(text, max(mention.start - 50, 0), mention.start))
        return ("historical", Reason(TIME_WORDS, written)) if is_past_tense or classes & {"past", "ended"} else None
