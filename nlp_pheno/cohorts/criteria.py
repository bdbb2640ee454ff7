"""The rule engine: criteria compiled to SQL on the tables `people` and `observations`.

A verdict is true, false, or null for undecided, so SQL's own AND, OR and NOT combine them.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from nlp_pheno.cohorts.coverage import Coverage
from nlp_pheno.cohorts.index_dates import ALWAYS, UNKNOWN_DAY, age_on, calendar_day
from nlp_pheno.definitions.criteria import Criterion
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.selections import BY_INDEX_DATE, Selection, may_reach
from nlp_pheno.sql import literal
from nlp_pheno.tables import UNDATED_ENCOUNTER

_IN_WINDOW, _UP_TO_ITS_END, _WHOLE_RECORD = "in_window", "NOT after_window", "true"


class Scope(NamedTuple):
    """Conditions for the observations that a criterion sees, and for those that it sees under `not`."""

    plain: str
    negated: str
    index_date: str = "index_date"
    """The column of `people` from which a `window` counts."""
    age_day: str = UNKNOWN_DAY
    """The day on which age is judged, for a patient whose index date the extract does not give."""
    as_of: str | None = None
    """SQL on `people` for the last day that a selection with no `window` sees. Null sets no limit."""


# A study window limits what qualifies a patient. It never hides an exclusion or earlier evidence.
QUALIFYING = Scope(_IN_WINDOW, _UP_TO_ITS_END)
EXCLUDING = Scope(_WHOLE_RECORD, _IN_WINDOW, age_day="people.index_date")
# `cases` gives the index date, so it can count only from one that the extract supplies.
DATING = QUALIFYING._replace(index_date="own_index_date", age_day=ALWAYS)


@dataclass(frozen=True)
class Compiled:
    """`met` and `day` are SQL on `Compiler.source`. The day means something only where it is met."""

    criterion: Criterion
    met: str
    day: str = ALWAYS
    parts: list["Compiled"] = field(default_factory=list)
    lacks: list[str] = field(default_factory=list)
    """What it needs that the extract lacks."""
    rows: dict[str, str] = field(default_factory=dict)
    """Queries for the observations that it rests on, by the key that takes them."""


class Compiler:
    """Turns criteria into SQL."""

    def __init__(self, lexicon: Lexicon, coverage: Coverage) -> None:
        self._lexicon, self._coverage = lexicon, coverage
        self._joins: dict[str, str] = {}

    @property
    def source(self) -> str:
        """A FROM clause with a row for each patient, and all that the criteria compiled so far refer to."""
        return " ".join(["people", *(f"LEFT JOIN ({q}) {name} USING (patient_id)" for q, name in self._joins.items())])

    def compile(self, criterion: Criterion, scope: Scope) -> Compiled:
        """SQL for a criterion and each of its parts."""
        if criterion.is_selection:
            return self._selection(criterion, scope)
        if criterion.younger_than:
            return Compiled(criterion, f"({age_on(calendar_day(scope.age_day))} < {criterion.younger_than!r})")
        if count := criterion.notes:
            if "text" not in self._coverage.sources:
                return Compiled(criterion, "NULL::BOOLEAN", lacks=["the table notes"])
            return Compiled(criterion, f"(people.encounters_with_notes >= {count})")
        if count := criterion.encounters:
            day = f"coalesce(people.first_encounters[{count}], {UNKNOWN_DAY})"
            return Compiled(criterion, f"(people.encounters >= {count})", day)
        inner = scope._replace(plain=scope.negated, negated=scope.plain) if criterion.not_ else scope
        if criterion.all and scope.index_date == DATING.index_date and criterion.asks_age:
            # The index date is still to be found, so age is judged on the day when the other parts are met.
            days = [self.compile(part, scope).day for part in criterion.all if not part.asks_age]
            inner = scope._replace(age_day=f"greatest({', '.join([scope.age_day, *days])})")
        parts = [self.compile(part, inner) for part in criterion.parts]
        if criterion.not_:
            met, day = f"NOT {parts[0].met}", ALWAYS
        elif criterion.all:
            met, day = " AND ".join(part.met for part in parts), f"greatest({', '.join(part.day for part in parts)})"
        else:
            met = " OR ".join(part.met for part in parts)
            day = f"least({', '.join(f'CASE WHEN {part.met} THEN {part.day} END' for part in parts)})"
        lacks = list(dict.fromkeys(need for part in parts for need in part.lacks))
        return Compiled(criterion, f"({met})", day, parts, lacks)

    def _join(self, query: str) -> str:
        return self._joins.setdefault(query, f"verdict_{len(self._joins)}")

    def _lacks(self, *selections: Selection | None) -> list[str]:
        return [need for each in selections if each for need in self._coverage.lacks(self._lexicon, each)]

    def _selection(self, criterion: Criterion, scope: Scope) -> Compiled:
        if criterion.latest:
            scope = scope._replace(as_of=f"{scope.index_date} + {criterion.window[1]}" if criterion.window else "as_of")
        # A comparison and the latest word are about the patient's history, which starts before the study window.
        history = scope._replace(plain=_UP_TO_ITS_END) if scope.plain == _IN_WINDOW else scope
        rows = {"findings": self._narrowed(criterion, scope)}
        if criterion.of == "encounters":
            counted = self._join(_enough_encounters(rows["findings"], criterion.at_least))
        else:
            counted = self._join(_enough_days(rows["findings"], criterion.at_least, criterion.days_apart))
        tests, days = [f"CASE WHEN {counted}.has_rows THEN {counted}.met ELSE false END"], [f"{counted}.day"]
        if criterion.near:
            rows["near"] = self._findings(criterion.near.of, scope)
        if criterion.more_than:
            own, rows["more_than"] = self._narrowed(criterion, history), self._findings(criterion.more_than, history)
            tests.append(f"{self._join(_more_days(own, rows['more_than']))}.met")
            days.append(f"{self._join(_first_day_ahead(own, rows['more_than']))}.day")
        if criterion.latest:
            rows["latest"] = self._words(criterion, history)
            latest = self._join(_latest_word(rows["latest"]))
            tests.append(f"{latest}.met")
            days.append(f"{latest}.day")
        met = f"({' AND '.join(tests)})"
        # Rows of a missing table could have met it, or could have undone it.
        unseen, unseen_against = self._lacks(criterion), self._lacks(criterion.more_than)
        is_unseen = "true" if unseen else self._coverage.is_unreadable(self._lexicon, criterion)
        met = f"({met} OR CASE WHEN NOT {is_unseen} THEN false END)"
        met = f"nullif({met}, true)" if unseen_against else met
        partners = self._lacks(criterion.near.of if criterion.near else None, criterion.same_encounter_as)
        day = f"greatest({', '.join(f'coalesce({day}, {UNKNOWN_DAY})' for day in days)})"
        return Compiled(criterion, met, day, [], list(dict.fromkeys(unseen + unseen_against + partners)), rows)

    def _observations(self, selection: Selection, scope: Scope, by_category: bool = True) -> str:
        """`fits` is null for a row that may or may not lie in the selection's `window`, or be of its `category`."""
        table, fits = "observations", selection.in_window()
        if by_category:
            fits += f" AND {self._lexicon.category_choice(selection).fits('counts')}"
        if selection.window or scope.as_of:
            dates = f"{scope.index_date} AS index_date, {scope.as_of or 'NULL'} AS as_of"
            table += f" JOIN (SELECT patient_id, {dates} FROM people) USING (patient_id)"
        if scope.as_of and not selection.window:
            fits += f" AND {BY_INDEX_DATE}"
        day, start = "date", self._coverage.start
        if start and scope.plain == _IN_WINDOW:
            # A problem that was noted earlier and still stands is there on the window's first day.
            day = f"CASE WHEN date < {literal(start)} THEN {literal(start)} ELSE date END"
        return f"""FROM (SELECT observations.*, {fits} AS fits FROM {table}
                         WHERE {selection.condition()} AND {scope.plain})
                   SELECT * REPLACE ({day} AS date) WHERE fits IS NOT FALSE"""

    def _findings(self, selection: Selection, scope: Scope) -> str:
        """A row that could not be read, or a bound that leaves it open, is among them, and its `fits` is null."""
        tests = ["unread"]
        if limits := selection.value:
            ends = may_reach(limits.at_least, None), may_reach(None, limits.at_most)
            both = limits.at_least is not None and limits.at_most is not None
            tests.append(f"measured AND ({(' AND ' if both else ' OR ').join(ends)})")
        else:
            tests += [
                f"measured AND concept = {literal(name)} AND {may_reach(own.abnormal.at_least, own.abnormal.at_most)}"
                for name, own in self._lexicon.measurements.items()
            ]
        return f"""SELECT * REPLACE (CASE WHEN {selection.counts()} THEN fits END AS fits), date AS met_on
                   FROM ({self._observations(selection, scope)}) WHERE ({selection.counts()}) OR {" OR ".join(tests)}"""

    def _narrowed(self, criterion: Criterion, scope: Scope) -> str:
        """Its findings, with `same_encounter_as` and `near` applied. `met_on` is when both of a pair had happened."""
        rows = self._findings(criterion, scope)
        if other := criterion.same_encounter_as:
            rows = _at_same_encounter(rows, self._findings(other, scope), bool(self._lacks(other)))
        if near := criterion.near:
            rows = _near(rows, self._findings(near.of, scope), near.days, bool(self._lacks(near.of)))
        return f"FROM ({rows}) WHERE fits IS NOT FALSE"

    def _words(self, criterion: Criterion, scope: Scope) -> str:
        """What says whether it is present. On one day, an end outranks a presence, which outranks an absence."""
        says = (
            f"CASE WHEN present NOT NULL AND measured THEN {criterion.counts()} END" if criterion.value else "present"
        )
        until = self._coverage.until if scope.plain != _WHOLE_RECORD else None
        is_resolved = f"coalesce(resolved <= {literal(until)}, false)" if until else "resolved NOT NULL"
        is_resolved = f"({is_resolved} AND (resolved <= as_of) IS NOT FALSE)"
        speaks = f"({says}) NOT NULL"
        if criterion.category:
            # Another category ends this one. The denial or the end of another says nothing of it.
            choice = self._lexicon.category_choice(criterion)
            speaks += f""" AND CASE WHEN present AND NOT {is_resolved} THEN {choice.is_stated()}
                                    ELSE category IS NULL OR {choice.fits()} END"""
            says = f"({says} AND {choice.fits()})"
        words = f"""
            SELECT * REPLACE (CASE WHEN {is_resolved} THEN resolved ELSE date END AS date),
                   {says} AND NOT {is_resolved} AS says,
                   CASE WHEN {is_resolved} THEN 2 ELSE coalesce(says::INT, 0.5) END AS rank,
                   CASE WHEN {says} THEN date END AS present_on
            FROM ({self._observations(criterion, scope, by_category=False)})
            JOIN (SELECT patient_id, {scope.as_of} AS as_of FROM people) USING (patient_id) WHERE {speaks}"""
        if criterion.ended_by:
            ends = self._findings(criterion.ended_by, scope)
            words += f""" UNION ALL BY NAME
                SELECT *, false AS says, 2 AS rank FROM ({ends}) WHERE {criterion.ended_by.counts()}"""
            if criterion.ended_by.category:
                words += " AND fits"
        return words


def _at_same_encounter(rows: str, others: str, others_may_be_missing: bool) -> str:
    """A standing problem is at every encounter from its date until it is resolved."""
    together = """o.patient_id = r.patient_id AND coalesce(
        o.encounter_id = r.encounter_id, o.date <= r.last_day AND r.date <= o.last_day, true)"""
    return f"""
        SELECT r.* REPLACE (r.fits AND CASE WHEN EXISTS (FROM ({others}) o WHERE {together} AND o.fits) THEN true
            WHEN NOT ({others_may_be_missing} OR EXISTS (FROM ({others}) o WHERE {together})) THEN false END AS fits)
        FROM ({rows}) r"""


def _near(rows: str, others: str, days: list[int], others_may_be_missing: bool) -> str:
    """The join finds the earliest of the others that is not too early. It must also be not too late."""
    first, last = days
    in_one_note = f"{first <= 0 <= last} AND list_contains(a.notes, r.note_id)"
    may_be = f"{others_may_be_missing} OR a.has_unknown OR (r.date IS NULL AND a.patient_id NOT NULL)"
    return f"""
        SELECT r.* REPLACE (
            r.fits AND CASE WHEN o.date <= r.date - {first} OR ({in_one_note}) THEN true
                            WHEN ({may_be}) IS NOT TRUE THEN false END AS fits,
            greatest(r.date, o.date) AS met_on)
        FROM (SELECT *, date - {last} AS earliest FROM ({rows})) r
        ASOF LEFT JOIN (SELECT DISTINCT patient_id, date FROM ({others}) WHERE fits AND date NOT NULL) o
            ON r.patient_id = o.patient_id AND r.earliest <= o.date
        LEFT JOIN (SELECT patient_id, bool_or(date IS NULL OR fits IS NULL) AS has_unknown,
                          list(note_id) FILTER (fits AND date IS NULL) AS notes FROM ({others}) GROUP BY 1) a
            ON r.patient_id = a.patient_id"""


def _fewest_days(among: str = "true") -> str:
    return f"greatest(count(DISTINCT date) FILTER (fits AND {among}), sign(count(*) FILTER (fits AND {among})))"


def _most_days(among: str = "true") -> str:
    """Each undated encounter or standing problem may be another day, and codes with neither may be any number."""
    day = "coalesce(date::VARCHAR, encounter_id, concat(code, wording))"
    return f"""CASE WHEN bool_or(encounter_id = '{UNDATED_ENCOUNTER}') FILTER ({among}) THEN 'infinity'::DOUBLE
               ELSE count(DISTINCT {day}) FILTER ({among}) END"""


def _enough_days(rows: str, at_least: int, days_apart: int) -> str:
    if at_least == 1 and not days_apart:
        return f"""SELECT patient_id, true AS has_rows, bool_or(fits) AS met, min(met_on) FILTER (fits) AS day
                   FROM ({rows}) GROUP BY 1"""
    return f"""
        SELECT patient_id, true AS has_rows,
               min(met_on) FILTER (fits AND nth >= {at_least} AND date - first_day >= {days_apart}) AS day,
               CASE WHEN day NOT NULL THEN true
                    WHEN {_most_days()} < {max(at_least, 2)}
                      OR (count(date) = count(*) AND max(date) - min(date) < {days_apart}) THEN false END AS met
        FROM (SELECT *, dense_rank() OVER by_date AS nth, min(date) OVER by_date AS first_day FROM ({rows})
              WINDOW by_date AS (PARTITION BY patient_id, fits ORDER BY date))
        GROUP BY 1"""


def _enough_encounters(rows: str, at_least: int) -> str:
    return f"""
        SELECT patient_id, true AS has_rows, list_sort(list(day) FILTER (fits))[{at_least}] AS day,
               CASE WHEN count(fits) >= {at_least} THEN true WHEN count(*) < {at_least} THEN false END AS met
        FROM (SELECT patient_id, bool_or(fits) AS fits, min(met_on) AS day FROM ({rows}) GROUP BY 1, encounter_id)
        GROUP BY 1"""


def _both(own: str, others: str) -> str:
    return f"(SELECT *, true AS own FROM ({own}) UNION ALL BY NAME SELECT *, false AS own FROM ({others}))"


def _more_days(own: str, others: str) -> str:
    return f"""
        SELECT patient_id, CASE WHEN {_fewest_days("own")} > {_most_days("NOT own")} THEN true
                                WHEN {_most_days("own")} <= {_fewest_days("NOT own")} THEN false END AS met
        FROM {_both(own, others)} GROUP BY 1"""


def _first_day_ahead(own: str, others: str) -> str:
    return f"""
        SELECT patient_id, min(date) FILTER (ahead > 0) AS day FROM (
            SELECT *, sum(CASE WHEN own THEN 1 ELSE -1 END) OVER (PARTITION BY patient_id ORDER BY date) AS ahead
            FROM (SELECT DISTINCT patient_id, date, own FROM {_both(own, others)} WHERE fits AND date NOT NULL)
        ) GROUP BY 1"""


def _latest_word(words: str) -> str:
    """Any undated encounter could be the newest, so each of them must agree with the newest dated word."""
    return f"""
        SELECT patient_id, CASE WHEN bool_and(says) THEN true WHEN NOT bool_or(says) THEN false END AS met,
               min(present_on) AS day
        FROM (SELECT patient_id, last(says ORDER BY date, rank) AS says, min(present_on) AS present_on FROM ({words})
              GROUP BY patient_id, CASE WHEN date IS NULL THEN coalesce(encounter_id, '') END)
        GROUP BY 1"""
