"""SQL for what the words beside a mention say of when the condition began.

Each pattern is anchored at the mention and passes only known words, so another item's date is not taken.
"""

from nlp_pheno.sql import literal
from nlp_pheno.tables import RECENT_DAYS

_REACH = 80
_NUMBERS = (
    {"a": 1, "an": 1, "one": 1, "two": 2, "couple": 2, "three": 3, "few": 3, "several": 3, "four": 4, "five": 5}
    | {"many": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10, "eleven": 11, "twelve": 12, "fifteen": 15}
    | {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50}
)
_UNIT_DAYS = {"h": 0, "d": 1, "w": 7, "m": 30, "y": 365}
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]

_NUMBER = rf"(?:\d{{1,2}}(?:\.\d)?|{'|'.join(_NUMBERS)})"
_COUNT = rf"(?:a )?{_NUMBER}(?: ?(?:-|to) ?\d{{1,2}})?\+?(?: of)?[ -]?"
_YEARS, _YEAR = r"(?:years?|yrs?)\b", r"(?:19|20)\d\d\b"
_UNIT = rf"(?:{_YEARS}|(?:months?|mos?|weeks?|wks?|days?|hours?)\b)"
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]*\.?"
_DATE = rf"(?:{_YEAR}-\d\d-\d\d|(?:\d\d?/){{1,2}}{_YEAR}|(?:\d\d? )?{_MONTH} (?:\d\d?,? |of )?{_YEAR}|{_YEAR})"
_ABOUT = r"(?:(?:about|around|approximately|approx\.?|circa|over|more than|at least|nearly|almost|early|late) |[~>] ?)?"
_AGO = rf"{_ABOUT}(?:{_COUNT})?{_UNIT} (?:ago|earlier|previously)"
_JUST_NOW = r"today|yesterday|last (?:night|week)|this (?:morning|week|admission)"
_YOUTH = r"(?:since|in|from) (?:childhood|infancy|adolescence)|since birth|as a (?:child|kid|teenager|teen)"
# It dates the onset for an adult, and says nothing of a child.
_OF_YOUTH = r"(?:childhood|juvenile|pa?ediatric)[ -]onset|childhood"
_WHEN = (
    rf"(?:back )?(?:in|since|from|on) {_ABOUT}{_DATE}|(?:since )?{_AGO}|{_YOUTH}|last year|{_JUST_NOW}"
    rf"|dat(?:ing|es) (?:back to|from) {_ABOUT}{_DATE}|(?:in|since) the (?:early |late |mid[ -])?(?:19|20)\d0'?s"
    r"|(?:in |since )?['’]\d\d\b|(?:at|since) (?:the )?age (?:of )?\d\d?\b"
)
# "For 6 months" is as often the length of a treatment to come.
_LASTING = (
    rf"(?:for|x) ?{_ABOUT}(?:{_COUNT})?{_YEARS}|for {_ABOUT}(?:{_COUNT})?decades?"
    rf"|(?:for|over) the (?:past|last) (?:{_COUNT})?{_UNIT}|of {_COUNT}{_UNIT}'? duration"
)
_DIAGNOSED = r"(?:(?:which|that|was|were|first|initially|originally) )*(?:diagnosed|dx'?d?|onset|began|started|noted):?"
_KIND = r"(?:type|stage) \w{1,3}|mellitus|disease|disorder|o[dsu]|x ?\d"
_ADJECTIVES = (
    r"(?:(?:an?|the|his|her|acute|mild|moderate|severe|right|left|(?:type|stage) \w{1,3}"
    r"|[a-z-]+(?:ic|al|ary|ive|ous|lar|ior|ent)) ){0,3}"
)
_HISTORY = r"(?:history|hx|h/o)(?: of)?"
_NEW = r"newly[ -]diagnosed|new[ -]onset|new (?:diagnosis|dx)|just diagnosed"
_OLD = r"long[ -]?standing|long[ -]time|lifelong|remote"

_AFTER = (
    rf"^\)?(?:,? (?:{_KIND}))*(?:"
    rf"(?:[ ,:(-]+(?:{_DIAGNOSED}|s/p \w+|status post \w+) |[ :(-]+)({_WHEN}|{_LASTING})"
    rf"|[ ,:(-]+{_DIAGNOSED} ({_ABOUT}{_DATE})"
    rf"|[ ,:(-]+(?:s/p \w+ \(?)?({_ABOUT}{_DATE}) ?(?:$|[,;.)]|s/p|and |with )"
    rf"|, (since {_ABOUT}{_DATE}|{_AGO} ?(?:$|[,;.)])|{_NEW}|{_OLD})|[ :(-]+(?:is )?({_NEW}|{_OLD}))"
)
_BEFORE = (
    rf"\b(?:({_COUNT}{_UNIT})'? {_HISTORY}"
    rf"|({_WHEN}),? (?:(?:he|she|the|patient|pt|was|had|first) )*(?:had|suffered|sustained|developed|diagnosed with)"
    rf"|diagnosed ({_WHEN}) with|({_NEW}|{_OLD}|{_OF_YOUTH}|first|new)(?: {_HISTORY}| of| with)?) {_ADJECTIVES}$"
)
_HAS_HAD, _FOR = rf"\b(?:has|have) (?:had|been) {_ADJECTIVES}$", rf"^ (for {_ABOUT}(?:{_COUNT})?{_UNIT})"
_EARLIER_BEFORE = rf"\b(?:known|established|pre-?existing|recurrent|recurrence of|another|second|old) {_ADJECTIVES}$"
_EARLIER_AFTER = r"^[ ,(]+(?:recurrence|recurrent|relapse|in remission)\b"
_NOW = rf"\b(?:now|currently|today),? (?:(?:with|has|in|having) )?{_ADJECTIVES}$"
_HISTORY_BEFORE = r"\b(?:history|hx|h/o|pmhx?|prior|previous|previously|past|former|ex)\b"
# Each is a column, as DuckDB compiles a pattern anew wherever it stands.
_PARTS = {
    "count": rf"\b(?:a )?(?:x)?({_NUMBER})(?: ?(?:-|to) ?\d+)?\+?(?: of)?[ -]?{_UNIT}",
    "unit": rf"(?:^|[^a-z])({_UNIT})",
    "day": r"(\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{4})",
    "year": f"({_YEAR})",
    "short_year": r"['’](\d\d)",
    "decade": r"(\d{4})'?s",
    "age": r"age (?:of )?(\d+)",
    "month_name": rf"\b({'|'.join(_MONTHS)})",
    "month": r"(?:^|[^/\d])(0?[1-9]|1[0-2])/\d{4}",
}


def with_onset_words(readings: str) -> str:
    """Rows with a reading's columns, `date` and `birth_date`, and with `sign` and `began_by` added.

    `began_by` is the last day that the words allow, so a rounded "2 years ago" counts as one year.
    """
    return f"""
        WITH placed AS (
            SELECT *, {_tidy(f"right(left(sentence, start - sentence_start), {_REACH})")} AS before,
                   {_tidy(f'substr(sentence, "end" - sentence_start + 1, {_REACH})')} AS after
            FROM {readings}
        ), matched AS (
            SELECT *, regexp_extract(after, {literal(_AFTER)}, ['a', 'b', 'c', 'd', 'e']) AS x,
                   regexp_extract(before, {literal(_BEFORE)}, ['a', 'b', 'c', 'd']) AS y,
                   CASE WHEN {_has("before", _HAS_HAD)} THEN regexp_extract(after, {literal(_FOR)}, 1) END AS lasted
            FROM placed
        ), said AS (
            SELECT *, coalesce(nullif(concat(x.a, x.b, x.c, x.d, x.e), ''), nullif(concat(y.a, y.b, y.c, y.d), ''),
                               nullif(lasted, '')) AS words
            FROM matched
        ), parted AS (
            SELECT *, {", ".join(f"{_part(pattern)} AS {name}_part" for name, pattern in _PARTS.items())} FROM said
        ), worked_out AS (
            SELECT *, {_count()} AS units, {_unit_days()} AS unit_days, {_year()} AS year, {_stated_day()} AS stated_day
            FROM parted
        ), dated AS (
            SELECT *, CASE WHEN words NOT NULL THEN {_last_day()} END AS began_by FROM worked_out
        )
        SELECT *,
               CASE WHEN words NOT NULL AND {_is_recent()} THEN 'new'
                    WHEN {_has("before", _NOW)} THEN NULL
                    WHEN historical AND section = 'past_history' THEN 'listed'
                    WHEN {_has("before", _EARLIER_BEFORE)} OR {_has("after", _EARLIER_AFTER)}
                      OR (historical AND {_has("before", _HISTORY_BEFORE)}) THEN 'earlier'
                    WHEN historical THEN 'past' END AS sign
        FROM dated"""


def _tidy(text: str) -> str:
    return rf"regexp_replace(lower({text}), '[\s\x{{a0}}]+', ' ', 'g')"


def _has(column: str, pattern: str) -> str:
    return f"regexp_matches({column}, {literal(pattern)})"


def _part(pattern: str) -> str:
    return f"nullif(regexp_extract(words, {literal(pattern)}, 1), '')"


def _count() -> str:
    """How many units a length of time has. A bare "years" is two."""
    named = " ".join(f"WHEN '{name}' THEN {value}" for name, value in _NUMBERS.items())
    bare = "if(" + _has("words", "(?:year|yr|month|week)s") + ", 2, 1)"
    return f"coalesce(try_cast(count_part AS DOUBLE), CASE count_part {named} END, {bare})"


def _unit_days() -> str:
    days = " ".join(f"WHEN '{letter}' THEN {days}" for letter, days in _UNIT_DAYS.items())
    return f"CASE left(unit_part, 1) {days} END"


def _year() -> str:
    short = "short_year_part::INT"
    return f"coalesce(decade_part::INT + 9, year_part::INT, {short} + if(2000 + {short} > year(date), 1900, 2000))"


def _stated_day() -> str:
    """A whole date. One such as 03/04/2020 is read both ways, and the later is taken that is not after the note."""
    days = ", ".join(f"try_strptime(day_part, '{form}')::DATE" for form in ("%Y-%m-%d", "%m/%d/%Y", "%d/%m/%Y"))
    return f"list_max(list_filter([{days}], lambda day: (day <= date) IS NOT FALSE))"


def _last_day() -> str:
    month = f"coalesce(list_position({_MONTHS}, month_name_part), month_part::INT, 12)"
    return f"""CASE
        WHEN year NOT NULL THEN coalesce(stated_day, last_day(make_date(year, {month}, 1)))
        WHEN age_part NOT NULL THEN (birth_date + to_years(age_part::INT + 1))::DATE
        WHEN {_has("words", _YOUTH)} THEN least(date - 365, (birth_date + to_years(20))::DATE)
        WHEN {_has("words", _OF_YOUTH)} THEN (birth_date + to_years(20))::DATE
        WHEN {_has("words", f"{_OLD}|decade")} THEN date - 365
        WHEN words = 'last year' THEN make_date(year(date) - 1, 12, 31)
        ELSE date - (greatest(units - 1, units / 2) * unit_days)::INT END"""


def _is_recent() -> str:
    tests = (
        _has("words", f"{_NEW}|{_JUST_NOW}|^(?:new|first)$"),
        f"units * unit_days <= {RECENT_DAYS} AND words <> 'last year'",
        f"stated_day >= date - {RECENT_DAYS}",
        f"{_has('words', f'(?:{_MONTH} |/){_YEAR}')} AND began_by = last_day(date)",
    )
    return f"({' OR '.join(tests)})"
