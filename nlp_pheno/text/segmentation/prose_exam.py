"""Whether a sentence belongs to an eye exam that is told in prose."""

import re
from collections.abc import Iterator

from nlp_pheno.definitions.rules import Rules
from nlp_pheno.text.neighbours import Phrases
from nlp_pheno.text.segmentation.layout import Layout, Section

Span = tuple[int, int]

_REACH = 450
_OPENING_WORDS = 3
_ARTICLES = ("the", "both", "neither", "each", "his", "her")
_PLACES = ("on", "at", "along", "around", "over", "across")
_WORD_OR_STOP = re.compile(r"[\w/]+|[,;:]")


class ProseExam:
    """Tells an exam from a history, a diagnosis, a plan or an operation that names the same parts."""

    def __init__(self, rules: Rules) -> None:
        wording = rules.wording
        self._announces, self._verbs = Phrases(wording.exam_words), Phrases(wording.exam_verbs)
        self._not_exam, self._operation = Phrases(wording.not_exam), Phrases(wording.operation_words)
        self._parts = {name: Phrases(words) for name, words in wording.exam_parts.items()}
        self._any_part = Phrases([word for words in wording.exam_parts.values() for word in words])

    def parts(self, text: str, start: int, end: int) -> list[re.Match[str]]:
        """The words for parts of the eye in this range."""
        found = self._any_part.every(text, start, end)
        return [part for part in found if self.part(part[0]) != "eyewear"]

    def part(self, words: str) -> str | None:
        """The part that these words name."""
        return next((name for name, each in self._parts.items() if each.pattern.fullmatch(words)), None)

    def holds(self, layout: Layout, sentence: Span, item: Span, section: Section | None) -> bool:
        """Whether an item of a sentence is a finding. `section` is an exam's, if the sentence has a heading."""
        text = layout.text
        line = [sentence, *_earlier_on_line(layout, sentence[0])]
        if self._not_exam.within(text, *item) or self._operation.within(text, line[-1][0], sentence[1]):
            return False
        # "... as noted in the Base Exam: pupils and pressure" is a sentence, and heads nothing.
        if section and text[section.opening.start : section.start] == " " and text[section.start - 2].isalpha():
            line = [(max(start, section.label.end), end) for start, end in line if end > section.label.end]
            section = None
        for start, end in line:
            is_after_heading = section is not None and not text[section.label.end : start].strip()
            if is_after_heading or self._is_announced(text, start, min(end, item[1])):
                return True
            if self._not_exam.within(text, start, end):
                return start < sentence[0] and self._describes(layout, *sentence)
        if section and _is_first_paragraph(layout, section, sentence[0]) and self._is_located(text, sentence, item):
            return True
        return any(self._describes(layout, *each) for each in line)

    def _is_located(self, text: str, sentence: Span, item: Span) -> bool:
        """Whether a sentence opens with a part, or its item puts something on one, as a disease's name seldom does."""
        leads = (text[item[0] : part.start()].lower().split()[-3:] for part in self.parts(text, *item))
        return bool(self._any_part.after(text, sentence[0])) or any(word in _PLACES for lead in leads for word in lead)

    def _is_announced(self, text: str, start: int, end: int) -> bool:
        """Whether a sentence opens as "On slit lamp examination" does, and not as "At her last exam"."""
        found = self._announces.first(text, start, end)
        if not found or len(text[start : found.start()].split()) > _OPENING_WORDS:
            return False
        return not self._not_exam.within(text, start, found.end())

    def _describes(self, layout: Layout, start: int, end: int) -> bool:
        """Whether a sentence says what a part looks like, or goes through several parts in turn."""
        text, subjects = layout.text, set()
        has_verb = self._verbs.within(text, start, end)
        for part in self.parts(text, start, end):
            before = _WORD_OR_STOP.findall(text, start, part.start())
            before = [word.lower() for word in before if not layout.rules.sides.at(word, 0) or word.lower() == "both"]
            if has_verb and any(word in _ARTICLES for word in before[-2:]):
                return True
            if not before or before[-1] in ",;:":
                subjects.add(self.part(part[0]))
                follows = _WORD_OR_STOP.findall(text, part.end(), end)[:1]
                if not before and follows and (follows[0] in ("findings", "on") or self._verbs.after(text, part.end())):
                    return True
        return len(subjects) > 1


def _earlier_on_line(layout: Layout, start: int) -> Iterator[Span]:
    """The sentences before this one, nearest first, back to the start of the line or paragraph."""
    limit = start - _REACH
    while start > limit and (gap := next(layout.breaks_before(start, _REACH), None)) and gap.start:
        if gap.end != start or gap.is_blank or gap.is_bullet or layout.text[gap.start - 1] not in ".:":
            return
        start = layout.sentence(gap.start - 1, gap.start)[0]
        yield start, gap.start


def _is_first_paragraph(layout: Layout, section: Section, position: int) -> bool:
    """Whether this position is close under the exam's heading, with no blank line between."""
    if position - section.label.end > _REACH // 2:
        return False
    for gap in layout.breaks_from(section.label.end, position):
        is_first = not layout.text[section.label.end : gap.start].strip()
        if gap.is_blank and not is_first:
            return False
    return True
