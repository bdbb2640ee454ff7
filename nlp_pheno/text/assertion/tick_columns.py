"""A form with a column for Yes and one for No, in which only a tick's place gives the answer."""

import re

from nlp_pheno.definitions.rules import FORM_ANSWER
from nlp_pheno.text.mention import Reason

_FARTHEST = 1200
_TICK = re.compile(r"[^\n\t|]{0,40}?(?:[ ]{2}|[ ]?[\t|])[ \t|]{0,60}([xX✓✔])[ \t|]{0,60}(?:\r?\n|$)")
_HEADER = re.compile(r"(?im)(?<!\w)(yes|no?|y)[ \t|]+(?!\1\b)(yes|no?|y)[ \t|]*\r?$")


def ticked_no(text: str, end: int) -> Reason | None:
    """The tick in the row of a mention that ends here, if it stands under No."""
    tick = _TICK.match(text, end)
    headers = list(_HEADER.finditer(text, max(end - _FARTHEST, 0), end)) if tick else []
    if not (tick and headers):
        return None
    row, header = _line_to(text, tick.start(1)), headers[-1]
    mark = next((mark for mark in "\t|" if mark in row), None)
    apart = {}
    for column in (1, 2):
        lead = _line_to(text, header.start(column))
        apart[header[column][0].lower()] = abs(lead.count(mark) - row.count(mark) if mark else len(lead) - len(row))
    is_no = len(apart) == 2 and apart["n"] < apart["y"] and apart["n"] <= (0 if mark else 2)
    return Reason(FORM_ANSWER, tick[1], *tick.span(1)) if is_no else None


def _line_to(text: str, position: int) -> str:
    return text[max(position - _FARTHEST, 0) : position].rpartition("\n")[2]
