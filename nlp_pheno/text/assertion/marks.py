"""Signs, tick boxes and form answers that touch a mention."""

from collections.abc import Callable, Iterable
from functools import partial

import regex

from nlp_pheno.definitions.loading import bundled_rules
from nlp_pheno.definitions.rules import Mark, Status
from nlp_pheno.text.memo import Memo
from nlp_pheno.text.mention import Reason
from nlp_pheno.text.neighbours import TOUCHING, Touching, beside
from nlp_pheno.text.triggers import Triggers


class _Side:
    """The marks whose first pattern is on one side of a mention, by their numbers. Few mentions have any."""

    def __init__(self, marks: dict[int, Mark], touching: Callable[[str], Touching]) -> None:
        lists = [marks[number].needs if number in marks else [] for number in range(max(marks, default=-1) + 1)]
        self._triggered = Triggers(*lists).lists_in
        self._others = {number for number, mark in marks.items() if not mark.needs}
        self._any_other = touching(_any_of(marks[number].before or marks[number].after for number in self._others))

    def likely(self, words: str) -> set[int]:
        """The marks for which a word that they need is there, and the others if one match of them all succeeds."""
        triggered = self._triggered(words)
        return triggered if self._any_other.match(words) is None else triggered | self._others


class Marks:
    """The rules for signs that touch a mention, such as (-) or a tick box."""

    def __init__(self, marks: list[Mark]) -> None:
        is_timed = any(mark not in bundled_rules().marks for mark in marks)
        before, after = (
            partial(Touching, is_before=side, flags=regex.IGNORECASE, is_timed=is_timed) for side in (True, False)
        )
        self._marks, self._endings, self._startings = marks, Memo(before), Memo(after)
        self._before = _Side({number: mark for number, mark in enumerate(marks) if mark.before}, before)
        self._after = _Side({number: mark for number, mark in enumerate(marks) if not mark.before}, after)

    def first(self, text: str, start: int, end: int, limit: int, in_exam_row: bool) -> tuple[Status, Reason] | None:
        """The status and reason from the first mark that touches a span, looking no further than `limit`."""
        before, after = beside(text, start, end)
        after = after[: limit - end] + "\n" if limit < min(end + TOUCHING, len(text)) else after
        for number in sorted(self._before.likely(before) | self._after.likely(after)):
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


def _any_of(patterns: Iterable[str | None]) -> str:
    """Each keeps its own numbers for groups."""
    return f"(?|{''.join(f'(?:{each})|' for each in patterns if each)}(?!))"
