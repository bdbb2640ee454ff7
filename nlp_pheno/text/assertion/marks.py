"""Signs, tick boxes and form answers that touch a mention."""

import regex

from nlp_pheno.definitions.rules import Mark, Status
from nlp_pheno.text.mention import Reason
from nlp_pheno.text.neighbours import TOUCHING, Touching, beside


class Marks:
    def __init__(self, marks: list[Mark]) -> None:
        self._marks = [
            (
                mark,
                Touching(mark.before, True, regex.IGNORECASE) if mark.before else None,
                Touching(mark.after, False, regex.IGNORECASE) if mark.after else None,
            )
            for mark in marks
        ]

    def first(self, text: str, start: int, end: int, limit: int, in_exam_row: bool) -> tuple[Status, Reason] | None:
        before, after = beside(text, start, end)
        after = after[: limit - end] + "\n" if limit < min(end + TOUCHING, len(text)) else after
        for mark, ending, starting in self._marks:
            if mark.where == "exam_row" and not in_exam_row:
                continue
            head = ending.match(before) if ending else ""
            if head is not None and (tail := starting.match(after) if starting else "") is not None:
                if mark.written and not regex.fullmatch(mark.written, text[start:end], regex.IGNORECASE):
                    continue
                place = (end, min(end + len(tail), len(text))) if tail else (max(start - len(head), 0), start)
                return mark.means, Reason(mark.id, f"{head} {tail}", *place)
        return None
