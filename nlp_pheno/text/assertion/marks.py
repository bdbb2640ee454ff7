"""Signs, tick boxes and form answers that touch a mention."""

import functools

import regex

from nlp_pheno.definitions.loading import bundled_rules
from nlp_pheno.definitions.rules import Mark, Status
from nlp_pheno.text.memo import Memo
from nlp_pheno.text.mention import Reason
from nlp_pheno.text.neighbours import TOUCHING, Touching, beside
from nlp_pheno.text.triggers import Triggers

_NEAREST = 3


class _Side:
    """The marks whose first pattern is on one side of a mention, by their numbers. Few mentions have any."""

    def __init__(self, marks: dict[int, Mark], patterns: Memo[str, Touching], is_timed: bool) -> None:
        lists = [marks[number].needs if number in marks else [] for number in range(max(marks, default=-1) + 1)]
        self._triggered = Triggers(*lists).lists_in
        # A user's pattern may use anything, so it is not judged by a part of the text.
        self._own = {number for number, mark in marks.items() if not mark.needs} if is_timed else set()
        self._others = {n: mark.before or mark.after or "" for n, mark in marks.items() if not (mark.needs or is_timed)}
        self._patterns = patterns
        self._fitting = functools.lru_cache(maxsize=20_000)(self._that_may_fit)

    def likely(self, words: str, nearest: str) -> set[int]:
        """The marks for which a word that they need is there, and those of the others that fit the nearest signs."""
        return self._triggered(words) | self._fitting(nearest)

    def _that_may_fit(self, nearest: str) -> set[int]:
        return self._own | {number for number, each in self._others.items() if self._patterns[each].may_match(nearest)}


class Marks:
    """The rules for signs that touch a mention, such as (-) or a tick box."""

    def __init__(self, marks: list[Mark]) -> None:
        is_timed = any(mark not in bundled_rules().marks for mark in marks)
        before, after = (
            functools.partial(Touching, is_before=side, flags=regex.IGNORECASE, is_timed=is_timed)
            for side in (True, False)
        )
        self._marks, self._endings, self._startings = marks, Memo(before), Memo(after)
        self._before = _Side(
            {number: mark for number, mark in enumerate(marks) if mark.before}, self._endings, is_timed
        )
        self._after = _Side(
            {number: mark for number, mark in enumerate(marks) if not mark.before}, self._startings, is_timed
        )

    def first(self, text: str, start: int, end: int, limit: int, in_exam_row: bool) -> tuple[Status, Reason] | None:
        """The status and reason from the first mark that touches a span, looking no further than `limit`."""
        before, after = beside(text, start, end)
        after = after[: limit - end] + "\n" if limit < min(end + TOUCHING, len(text)) else after
        likely = self._before.likely(before, before[-_NEAREST:]) | self._after.likely(after, after[:_NEAREST])
        for number in sorted(likely):
            mark = self._marks[number]
            if mark.where == "exam_row" and not in_exam_row:
                continue
            head = self._endings[mark.before].match(before) if mark.before else ""
            tail = self._startings[mark.after].match(after) if mark.after and head is not None else ""
            if head is not None and tail is not None:
                if mark.written and not regex.fullmatch(mark.written, text[start:end], regex.IGNORECASE):
                    continue
                place = (end, min(end + len(tail), len(text))) if tail else (max(start - len(head), 0), start)
                return mark.means, Reason(mark.id, f"{head} {tail}", *place)
        return None
