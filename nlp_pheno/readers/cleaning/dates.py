"""Dates as people write them. The day is the one written, whatever the time zone."""

import re
from datetime import date, timedelta

from nlp_pheno.readers.options import DateOrder

# SQL takes this off first, which leaves few distinct values. RE2.
TIME_OF_DAY = r"(?i)(,?\s+|T|:)\d{1,2}:\d\d.*$|\s\d\d\.\d\d\.\d\d(\.\d+)?( ?[AP]M.*)?$|T\d{4,6}Z?$|Z$"
# The time itself. Midnight is what databases write for no time, and is read as none.
CLOCK = r"(?i)(?:^|\s|T|\d{4}:)(\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AP]M)?)"

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_YEAR_FIRST = re.compile(r"(\d{4})[-/. ](\d\d?)[-/. ](\d\d?)|(\d{4})(\d\d)(\d\d)(?:\d{4}|\d{6}|\.0)?")
_YEAR_LAST = re.compile(r"(\d\d?)[-/. ] ?(\d\d?)[-/. ] ?(\d{4}|\d\d)")
_PARTIAL = re.compile(r"(\d{4})(?:[-/](\d\d?)|\.0)?")
_NAMED = [
    re.compile(r"(?P<day>\d\d?)(?:st|nd|rd|th)?[-/. ]*(?P<month>[a-z]{3,9})[-/., ]*(?P<year>\d{4}|\d\d)"),
    re.compile(r"(?P<month>[a-z]{3,9})[-/. ]*(?P<day>\d\d?)(?:st|nd|rd|th)?[-/., ]+(?P<year>\d{4}|\d\d)"),
    re.compile(r"(?P<year>\d{4})[-/. ]*(?P<month>[a-z]{3,9})[-/. ]*(?P<day>\d\d?)"),
]
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ")
_DAY_IN_MS = 86_400_000


def orders_of(text: str) -> set[DateOrder] | None:
    """The orders in which 01/02/2020 and its like are a date. None when the order does not matter."""
    match = _YEAR_LAST.fullmatch(text)
    if not match or int(match[1]) == int(match[2]) or min(int(match[1]), int(match[2])) > 12:
        return None
    return {"dmy"} if int(match[1]) > 12 else {"mdy"} if int(match[2]) > 12 else {"dmy", "mdy"}


def is_partial(text: str) -> bool:
    """Whether a date is only a year, or a year and a month."""
    return bool(_PARTIAL.fullmatch(text))


def is_placeholder(day: date, is_birth: bool, is_shifted: bool) -> bool:
    """Whether a date is one that databases use for "none" or "never". In shifted years, most can be real."""
    if day.year > 2400 or day in (date(1753, 1, 1), date(1899, 12, 30), date(1899, 12, 31)):
        return True
    # MUMPS counts from the end of 1840, SQL Server's smalldatetime ends in 2079, and Unix time starts in 1970.
    known = [date(1840, 12, 31), date(1841, 1, 1), date(2079, 6, 6), *([] if is_birth else [date(1970, 1, 1)])]
    turns_century = (day.year % 100, day.month, day.day) in ((0, 1, 1), (99, 12, 31), (99, 1, 1), (0, 12, 31))
    return not is_shifted and (day in known or (turns_century and not 1901 < day.year < 2099))


def has_short_year(text: str) -> bool:
    """Whether a date's year has only two digits."""
    return not re.search(r"\d{4}", text)


def parse_date(text: str, order: DateOrder | None) -> date | None:
    """The date in a text, or None for a database's mark for "no date". Anything else raises ValueError."""
    text = _WEEKDAY.sub("", text.lower())
    if re.fullmatch(r"[0/.-]+|9999.*|0001-01-01|.*[-/.](9999|0001)|-?infinity", text):
        return None
    if re.fullmatch(r"-?\d{8,13}", text) and (int(text) % _DAY_IN_MS == 0 or len(text) == 13):
        return date(1970, 1, 1) + timedelta(milliseconds=int(text))
    if match := _YEAR_FIRST.fullmatch(text):
        year, month, day = (part for part in match.groups() if part)
        return _date(year, int(month), int(day))
    if match := _YEAR_LAST.fullmatch(text):
        month, day = (match[2], match[1]) if order == "dmy" else (match[1], match[2])
        return _date(match[3], int(month), int(day))
    if match := _PARTIAL.fullmatch(text):
        return _date(match[1], int(match[2]), 15) if match[2] else _date(match[1], 7, 1)
    for pattern in _NAMED:
        if match := pattern.fullmatch(text):
            for number, name in enumerate(_MONTHS, 1):
                if name.startswith(match["month"]):
                    return _date(match["year"], number, int(match["day"]))
    raise ValueError


def _date(year: str, month: int, day: int) -> date:
    if len(year) == 2:
        # A record is of the past.
        this_year = date.today().year
        return date(this_year - (this_year - int(year)) % 100, month, day)
    if not 1700 <= int(year) <= 9999:
        raise ValueError
    return date(int(year), month, day)
