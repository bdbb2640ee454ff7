"""A form's label takes its status and time from its answer, as in "Smoking status: never"."""

import re

from nlp_pheno.definitions.rules import FORM_ANSWER, Rules
from nlp_pheno.text.assertion.tick_columns import ticked_no
from nlp_pheno.text.mention import Mention, Reason
from nlp_pheno.text.words import WordClasses

_CLASSES = (
    "denial", "past", "ended", "present", "habit", "answer", "label", "subject", "auxiliary", "determiner", "adverb",
    "preposition", "conjunction", "history", "possessive", "smoking", "drinking",
)  # fmt: skip
_LABEL = re.compile(r"((?:[ /][A-Za-z]+){0,3}?)(?: ?[:?=]| [-–—]|[-–—] |\t| {2,}|(?<=[Ss]tatus) )\s*([^\n\r\t]{1,90})")
_STATUS_LABEL = re.compile(r":?\s+(?:[•*-]\s*)?([A-Za-z]+)(?= [Ss]tatus:)")
_ANSWER_END = re.compile(r"\.(?!\d)|\s\s|(?:[A-Z][\w/]* ?){1,2}(?: [a-z]+)?:(?<!date:)(?<!Date:)|\|")
_BOX = re.compile(r"[\[(][ _xX]?[\])]|[☐☒☑]")
_TICKED = re.compile(r"(?:[\[(][xX][\])]|[☒☑]) ?(\w+(?: \w+)?)")
_ITEMS = re.compile(r"[,;(]| but | - ")
_WORD = re.compile(r"[a-z]+(?:'t)?|\d+")


class Answers:
    """Reads the answer that follows a mention in a form."""

    def __init__(self, rules: Rules) -> None:
        self._of = WordClasses(rules.words, _CLASSES).of

    def of(self, text: str, mention: Mention) -> tuple[str, Reason] | None:
        """Negated, historical or current, by the form's answer. None if it is off topic: "Asthma: no wheeze"."""
        if tick := ticked_no(text, mention.end):
            return "negated", tick
        # A heading takes the answer of the label under it, as "Tobacco use" does of "Smoking status".
        under, own = _STATUS_LABEL.match(text, mention.end), text[mention.start : mention.end].partition(" ")[0]
        is_same_habit = under and self._of(under[1]) & self._of(own) & {"smoking", "drinking"}
        label = _LABEL.match(text, under.end() if under and is_same_habit else mention.end)
        if not label or not all(self._of(word) & {"label", "habit"} for word in _WORD.findall(label[1].lower())):
            return None
        end = _ANSWER_END.search(text, label.start(2) + 1, label.end(2))
        answer = text[label.start(2) : end.start() if end else label.end(2)].rstrip()
        if (box := _BOX.search(answer)) and 0 < box.start() < 6:
            # With boxes after the answers, the marks decide.
            return None
        if _BOX.match(answer):
            ticked = _TICKED.search(text, label.start(2), label.end(2))
            answer = ticked[1] if ticked else ""
        is_on_next_line = "\n" in text[label.end(1) : label.start(2)] and ":" not in text[label.end(1) : label.start(2)]
        if is_on_next_line or text.startswith(":", label.start(2) + len(answer.partition(":")[0])):
            return None
        stem = text[mention.start : mention.end].lower()[:4]
        items = [self._classes(item, stem) for item in _ITEMS.split(answer.lower())]
        means = self._meaning([item for item in items if item])
        return (means, Reason(FORM_ANSWER, answer, label.start(2), label.start(2) + len(answer))) if means else None

    def _classes(self, item: str, stem: str) -> set[str]:
        """The classes of an item's words, with `other` for a word that brings in a new subject."""
        found: set[str] = set()
        for word in _WORD.findall(item):
            classes = {"habit"} if word.startswith(stem) else {"number"} if word.isdigit() else self._of(word)
            # "Wants to quit" and "not ready to quit" end nothing.
            found |= {"other"} if "ended" in classes and found & {"other", "denial"} else classes or {"other"}
            found |= {"until now"} if word in ("longer", "since", "anymore") else set()
        return found

    @staticmethod
    def _meaning(items: list[set[str]]) -> str | None:
        if not items:
            return None
        first = items[0]
        has_ended = any("ended" in item and "other" not in item for item in items)
        if "denial" in first:
            if "other" in first:
                return None
            is_of_now = "until now" in first or ("present" in first and "past" not in first and "habit" not in first)
            return "historical" if is_of_now or has_ended or any("past" in item for item in items[1:]) else "negated"
        if "present" in first and "ended" not in first:
            return "current"
        return "historical" if has_ended or (first & {"past", "ended"} and "other" not in first) else None
