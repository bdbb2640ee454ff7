"""Signs, tick boxes and form answers that touch a mention."""

import regex

from nlp_pheno.definitions.rules import Mark, Status
from nlp_pheno.errors import UserError
from nlp_pheno.text.mention import Reason
from nlp_pheno.text.neighbours import TOUCHING


class Marks:
    def __init__(self, marks: list[Mark]) -> None:
        self._marks = [
            (
                mark,
                regex.compile(mark.before, regex.IGNORECASE | regex.REVERSE) if mark.before else None,
                regex.compile(mark.after, regex.IGNORECASE) if mark.after else None,
            )
            for mark in marks
        ]

    def first(self, text: str, start: int, end: int, in_exam_row: bool) -> tuple[Status, Reason] | None:
        # The edges of the note read as line breaks, so that patterns need no case for them.
        before = text[start - TOUCHING : start] if start >= TOUCHING else "\n" + text[:start]
        after = text[end : end + TOUCHING] if end + TOUCHING < len(text) else text[end:] + "\n"
        for mark, ending, starting in self._marks:
            if mark.where == "exam_row" and not in_exam_row:
                continue
            try:
                head = ending and ending.match(before, timeout=5)
                if ending and not head:
                    continue
                tail = starting and starting.match(after, timeout=5)
            except TimeoutError:
                raise UserError(
                    f"The mark {mark.id} is too slow. Remove repeats inside repeats, such as (a+)+."
                ) from None
            if tail or not starting:
                cue = " ".join(found[0].strip() for found in (head, tail) if found).strip()
                return mark.means, Reason(mark.id, cue)
        return None
