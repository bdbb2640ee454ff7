"""The rule engine: criteria compiled to SQL on the tables `people` and `observations`.

A verdict is true, false, or null for undecided, so SQL's own AND, OR and NOT combine them.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from nlp_pheno.cohorts import counting, eras, series
from nlp_pheno.cohorts.coverage import Coverage
from nlp_pheno.cohorts.index_dates import ALWAYS, UNKNOWN_DAY, age_on, calendar_day
from nlp_pheno.definitions.criteria import Criterion
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.selections import BY_INDEX_DATE, Selection, Taking
from nlp_pheno.definitions.values import may_reach
from nlp_pheno.sql import literal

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
            return self._selection(criterion.selection, scope)
        if criterion.taking:
            return self._taking(criterion, criterion.taking, scope)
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
        elif criterion.among:
            met, day = _enough_parts(parts, criterion.at_least)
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

    def _taking(self, criterion: Criterion, taking: Taking, scope: Scope) -> Compiled:
        start = self._coverage.start if scope.plain == _IN_WINDOW else None
        until = self._coverage.until if scope.plain != _WHOLE_RECORD else None
        query = eras.first_taken(taking, eras.day_bounds(taking, scope.index_date, start, until))
        taken, lacks = self._join(query), self._lacks(taking)
        met = f"CASE WHEN {taken}.may_be OR {bool(lacks)} THEN {taken}.met ELSE false END"
        return Compiled(criterion, f"({met})", f"{taken}.day", [], lacks, {"taking": eras.rows_taken(taking, query)})

    def _selection(self, criterion: Criterion, scope: Scope) -> Compiled:
        if criterion.latest:
            scope = scope._replace(as_of=f"{scope.index_date} + {criterion.window[1]}" if criterion.window else "as_of")
        # A comparison and the latest word are about the patient's history, which starts before the study window.
        history = scope._replace(plain=_UP_TO_ITS_END) if scope.plain == _IN_WINDOW else scope
        rows = {"findings": self._narrowed(criterion, scope)}
        if criterion.none_between:
            others = series.new_findings(self._findings(criterion.none_between, history))
            is_partial = bool(self._lacks(criterion.none_between))
            run = series.unbroken_run(rows["findings"], others, criterion.at_least, criterion.days_apart, is_partial)
            counted = self._join(run)
        elif criterion.of == "encounters":
            counted = self._join(counting.enough_encounters(rows["findings"], criterion.at_least))
        else:
            counted = self._join(counting.enough_days(rows["findings"], criterion.at_least, criterion.days_apart))
        tests, days = [f"CASE WHEN {counted}.has_rows THEN {counted}.met ELSE false END"], [f"{counted}.day"]
        if taking := criterion.while_taking:
            firsts = f"SELECT patient_id, arg_min(drugs, date) AS drugs FROM ({rows['findings']}) WHERE fits GROUP BY 1"
            rows = {"while_taking": eras.rows_taken(taking, firsts)} | rows
        if change := criterion.change:
            rows = {"earlier": series.earlier_value(rows["findings"], _values(criterion), change)} | rows
        if criterion.none_between:
            rows["findings"] = series.rows_of_run(rows["findings"], others, run)
        if criterion.near:
            rows["near"] = self._findings(criterion.near.of, scope)
        if criterion.more_than:
            own, rows["more_than"] = self._narrowed(criterion, history), self._findings(criterion.more_than, history)
            tests.append(f"{self._join(counting.more_days(own, rows['more_than']))}.met")
            days.append(f"{self._join(counting.first_day_ahead(own, rows['more_than']))}.day")
        if criterion.latest:
            rows["latest"] = self._words(criterion, history)
            latest = self._join(counting.latest_word(rows["latest"]))
            tests.append(f"{latest}.met")
            days.append(f"{latest}.day")
        met = f"({' AND '.join(tests)})"
        # Rows of a missing table could have met it, or could have undone it.
        unseen, unseen_against = self._lacks(criterion), self._lacks(criterion.more_than)
        is_unseen = "true" if unseen else self._coverage.is_unreadable(self._lexicon, criterion)
        met = f"({met} OR CASE WHEN NOT {is_unseen} THEN false END)"
        met = f"nullif({met}, true)" if unseen_against else met
        partners = self._lacks(criterion.near.of if criterion.near else None, criterion.same_encounter_as)
        partners += self._lacks(criterion.none_between, criterion.while_taking)
        day = f"greatest({', '.join(f'coalesce({day}, {UNKNOWN_DAY})' for day in days)})"
        return Compiled(criterion, met, day, [], list(dict.fromkeys(unseen + unseen_against + partners)), rows)

    def _observations(self, selection: Selection, scope: Scope, by_category: bool = True) -> str:
        """`fits` is null for a row that may or may not lie in the selection's `window`, or be of its `category`."""
        table, fits = "observations", selection.in_window()
        if isinstance(selection, Criterion) and selection.change:
            table, fits = f"({_values(selection)}) observations", f"{fits} AND changed"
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
            tests.append(f"measured AND {limits.may_hold()}")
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
        if (criterion.none_between or criterion.while_taking) and not criterion.change:
            rows = series.new_findings(rows)
        if taking := criterion.while_taking:
            rows = eras.while_taking(rows, taking, bool(self._lacks(taking)))
        if other := criterion.same_encounter_as:
            rows = counting.at_same_encounter(rows, self._findings(other, scope), bool(self._lacks(other)))
        if near := criterion.near:
            rows = counting.near(rows, self._findings(near.of, scope), near.days, bool(self._lacks(near.of)))
        return f"FROM ({rows}) WHERE fits IS NOT FALSE"

    def _words(self, criterion: Criterion, scope: Scope) -> str:
        """What says whether it is present. On one day, an end outranks a presence, which outranks an absence."""
        says = (
            f"CASE WHEN present NOT NULL AND measured THEN {criterion.counts()} END" if criterion.value else "present"
        )
        until = self._coverage.until if scope.plain != _WHOLE_RECORD else None
        is_resolved = f"coalesce(resolved <= {literal(until)}, false)" if until else "resolved NOT NULL"
        is_resolved = f"({is_resolved} AND (resolved <= as_of) IS NOT FALSE)"
        speaks = "present NOT NULL AND measured" if criterion.value else "present NOT NULL"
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


def _values(criterion: Criterion) -> str:
    """All values of a criterion's measurements, with whether each has changed. The earlier one may lie in no window."""
    assert criterion.change
    values = f"FROM observations WHERE {criterion.condition()}"
    return series.with_changes(values, criterion.change, is_rise=bool(criterion.rise))


def _enough_parts(parts: list[Compiled], at_least: int) -> tuple[str, str]:
    """The verdict on so many of the parts, and its day: that on which the last of the first so many was met."""
    sure, possible = (" + ".join(f"({part.met} {test})::INT" for part in parts) for test in ("IS TRUE", "IS NOT FALSE"))
    days = ", ".join(f"CASE WHEN {part.met} THEN {part.day} END" for part in parts)
    met = f"CASE WHEN {sure} >= {at_least} THEN true WHEN {possible} < {at_least} THEN false END"
    return met, f"list_sort([{days}], 'ASC', 'NULLS LAST')[{at_least}]"
