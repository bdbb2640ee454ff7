"""SQL that cleans the cells of one source.

A column's distinct values are few, so Python reads each of them once, and SQL joins the readings back to the rows.
"""

import re
import unicodedata
from collections.abc import Callable

import pyarrow as pa

from nlp_pheno.errors import UserError, shown
from nlp_pheno.readers.cleaning import dates, statuses, words
from nlp_pheno.readers.cleaning.spooling import Spooled
from nlp_pheno.readers.cleaning.trimming import MISSING
from nlp_pheno.readers.layouts.names import layout_of, values_of
from nlp_pheno.readers.layouts.recognising import Plan
from nlp_pheno.readers.layouts.tables import TABLES
from nlp_pheno.readers.options import DateOrder
from nlp_pheno.readers.rows import Rows
from nlp_pheno.readers.workspace import Workspace, text_table
from nlp_pheno.sql import literal
from nlp_pheno.vocabulary.names import plain

# For each kind of field, its reader and what to tell the user of a value that it refuses. With no advice, such a value
# is counted and left empty.
READERS: dict[str, tuple[Callable[[str], object], str | None]] = {
    "label": (words.label, "Use definite, possible, no or undetermined (or yes, 1 and 0)."),
    "weight": (words.weight, "A weight is a number above zero, such as 12.5."),
    "age": (words.age, "An age is a number of years, such as 71. To do without it, say `age: []` in a mapping file."),
    "age_unit": (words.years_in, "Use years, months, weeks or days."),
    "number": (words.number, "It should be a number."),
    **{kind: (getattr(statuses, kind), None) for kind in ("status", "drug_status", "stop_reason", "answer")},
    **{kind: (getattr(words, kind), None) for kind in ("sex", "race", "ethnicity", "specialty", "comparator")},
}

MACROS = rf"""
    CREATE OR REPLACE TEMP MACRO present(x) AS CASE WHEN x NOT IN ({", ".join(map(literal, MISSING))}) THEN x END;
    CREATE OR REPLACE TEMP MACRO whole(x) AS CASE
        WHEN contains(x, '.0') THEN regexp_replace(x, '^(-?\d+)\.0+$', '\1') ELSE x END;
    CREATE OR REPLACE TEMP MACRO is_set(x) AS CASE
        WHEN lower(whole(x)) NOT IN ('n', 'no', '0', 'f', 'false') THEN 'y' END;
    CREATE OR REPLACE TEMP MACRO day_part(x) AS CASE
        WHEN strlen(x) > 10 THEN regexp_replace(x, {literal(dates.TIME_OF_DAY)}, '') ELSE x END;
    CREATE OR REPLACE TEMP MACRO clock(x) AS CASE WHEN contains(x, ':') THEN nullif(try_strptime(
        upper(regexp_replace(regexp_extract(x, {literal(dates.CLOCK)}, 1), '\.\d+| ', '', 'g')),
        ['%H:%M:%S', '%H:%M', '%I:%M:%S%p', '%I:%M%p'])::TIME, TIME '00:00') END;
"""


class Cells:
    """Builds the SQL expression for each field of a plan, and collects the `joins` and `lookups` that those need."""

    def __init__(self, workspace: Workspace, rows: Rows, plan: Plan, cells: Spooled, order: DateOrder | None) -> None:
        self.workspace, self.rows, self.plan, self.order = workspace, rows, plan, order
        self.source, self._with_plus = cells.scan(workspace), cells.with_plus
        self.joins: list[str] = []
        self.lookups: dict[str, pa.Table] = {}
        self.short_years = False

    def field(self, field: str) -> str:
        """SQL for a field's cleaned value, combined from all of its columns."""
        columns, kind = self.plan.columns.get(field, []), TABLES[self.plan.table].fields[field].kind
        if not columns:
            return "NULL::DATE" if kind in ("date", "end_date") else "NULL::VARCHAR"
        values = [self.cell(field, index) for index in columns]
        if kind == "id" and len(values) > 1:
            return " || '/' || ".join(values)
        if kind == "names" or (kind == "specialty" and len(values) > 1):
            # One name after another, without repeats.
            firsts = [
                f"CASE WHEN {' AND '.join([f'{v} IS DISTINCT FROM {w}' for w in values[:n]] or ['true'])} THEN {v} END"
                for n, v in enumerate(values)
            ]
            return f"nullif(concat_ws('; ', {', '.join(firsts)}), '')"
        if kind == "status" and len(values) > 1:
            ranked = (f"WHEN '{status}' IN ({', '.join(values)}) THEN '{status}'" for status in statuses.STATUSES)
            return f"CASE {' '.join(ranked)} END"
        # An order that is discontinued ends before the day that was planned.
        return f"{'least' if kind == 'end_date' else 'coalesce'}({', '.join(values)})"

    def time_of_day(self) -> str:
        """SQL for the time that stands with a row's date, or else in a column of its own."""
        days = [(f"c{index}", self.cell("date", index)) for index in self.plan.columns.get("date", [])]
        times = [
            f"if({day} = coalesce({', '.join(each for _, each in days)}), clock({cell}), NULL)" for cell, day in days
        ]
        return "coalesce({})".format(", ".join([*times, f"clock({self.field('time')})"]))

    def as_supplied(self, *fields: str) -> str:
        """SQL for the words in these fields' columns. A bare number, such as a category's id, says nothing."""
        cells = [self._renamed(field, index) for field in fields for index in self.plan.columns.get(field, [])]
        words = ", ".join(f"if(regexp_matches({cell}, '\\pL'), {cell}, NULL)" for cell in cells)
        return f"nullif(concat_ws('; ', {words}), '')" if cells else "NULL::VARCHAR"

    def _renamed(self, field: str, index: int) -> str:
        """SQL for a cell after the layout's and the mapping's `values`."""
        value = f"c{index}"
        yes = {"y": "hispanic", "yes": "hispanic", "1": "hispanic", "true": "hispanic"}
        own = yes if plain(self.rows.columns[index]) == "hispanic" else values_of(self.rows, index)
        if renamed := own | self.plan.settings.values.get(field, {}):
            cases = (f"WHEN {literal(old.lower())} THEN present({literal(new)})" for old, new in renamed.items())
            value = f"CASE lower(whole({value})) {' '.join(cases)} ELSE {value} END"
        return value

    def cell(self, field: str, index: int) -> str:
        """SQL for one column's cleaned value, read as this field."""
        value, kind = self._renamed(field, index), TABLES[self.plan.table].fields[field].kind
        if kind == "id":
            if index in self._with_plus:
                self._refuse_rounded(index)
            return f"whole({value})"
        if kind in ("date", "end_date"):
            return f"{self._date(f'day_part({value})', index, field)}::DATE"
        if kind == "flag":
            return f"is_set({value})"
        if kind == "status" and self.plan.table == "medications":
            kind = "drug_status"
        if kind in READERS:
            read, advice = READERS[kind]
            return self._translated(value, index, lambda text, _: read(text), advice)
        return value

    def _refuse_rounded(self, index: int) -> None:
        rounded = rf"contains(c{index}, '+') AND regexp_full_match(c{index}, '-?\d([.,]\d+)?[eE]\+\d+')"
        row, value = self.workspace.one(f"SELECT min(row), arg_min(c{index}, row) FROM {self.source} WHERE {rounded}")
        if row is not None:
            raise UserError(
                f"{self._place(row, index)}: the id {value} was rounded, as a spreadsheet does to long numbers, so "
                "different ids may have become one. Export the table again with the ids as text."
            )

    def _date(self, value: str, index: int, field: str) -> str:
        is_shifted = layout_of(self.rows) == "MIMIC"

        def read(text: str, count: int) -> object:
            day = None if plain(text) in ("unknown", "unk") else dates.parse_date(text, self.order)
            if day is None or dates.is_placeholder(day, field == "birth_date", is_shifted):
                self._notice(index, "placeholder dates, left empty", count)
                return None
            if dates.is_partial(text):
                self._notice(index, "dates with no day, taken as the middle of their month or year", count)
            elif dates.has_short_year(text):
                self._notice(index, "dates with a two-digit year, taken as within the last hundred years", count)
                self.short_years |= field == "birth_date"
            return day

        # A column that only fills another's gaps, or an end such as "ongoing", need not stop the run.
        is_first = index == self.plan.columns[field][0] and TABLES[self.plan.table].fields[field].kind == "date"
        advice = "Write dates as 2020-01-31. In a spreadsheet, give the column a date format."
        return self._translated(value, index, read, advice if is_first else None)

    def _translated(self, value: str, index: int, read: Callable[[str, int], object], advice: str | None) -> str:
        readings = []
        for text, row, count in distinct(self.workspace, self.source, value):
            try:
                reading = read(unicodedata.normalize("NFKC", text), count)
                readings.append((text, None if reading is None else str(reading)))
            except (ValueError, OverflowError):
                if advice and self.plan.table != "demographics":
                    raise UserError(f"{self._place(row, index)}: {shown(text)} is not understood. {advice}") from None
                self._notice(index, "values not understood, and left empty (see `values` in a mapping file)", count)
        table = f"readings_{len(self.lookups)}"
        self.lookups[table] = text_table(["written", "reading"], readings)
        self.joins.append(f"LEFT JOIN {table} ON {table}.written = {value}")
        return f"{table}.reading"

    def _notice(self, index: int, what: str, count: int) -> None:
        self.rows.notices[f"{what}, in {self.plan.labels[index]}"] += count

    def _place(self, row: int, index: int) -> str:
        return f"{self.rows.name}, {self.rows.unit} {row}, column {self.plan.labels[index]}"


def distinct(workspace: Workspace, source: str, value: str) -> list[tuple[str, int, int]]:
    """The distinct values of an SQL expression, each with its first row and its count, in file order."""
    return workspace.run(f"SELECT {value} v, min(row) r, count(*) FROM {source} WHERE v NOT NULL GROUP BY v ORDER BY r")


def date_order(
    workspace: Workspace, rows: Rows, plans: list[Plan], source: str, given: DateOrder | None
) -> DateOrder | None:
    """Whether the day or the month comes first, from all the dates of one source. `given` settles an open case."""
    fields = ((TABLES[plan.table].fields[field], at) for plan in plans for field, at in plan.columns.items())
    examples: dict[frozenset[DateOrder], str] = {}
    for index in sorted({index for field, at in fields if field.kind == "date" for index in at}):
        year_last = f"CASE WHEN NOT regexp_matches(c{index}, '^\\d\\d\\d') THEN day_part(c{index}) END"
        for text, row, _ in distinct(workspace, source, year_last):
            if orders := dates.orders_of(re.sub(r"\s+", " ", text)):
                examples.setdefault(frozenset(orders), f"{rows.unit} {row}, column {plans[0].labels[index]}: {text}")
    sure = {order: example for orders, example in examples.items() if len(orders) == 1 for order in orders}
    if len(sure) > 1:
        raise UserError(
            f"{rows.name} has the day first ({sure['dmy']}) and the month first ({sure['mdy']}). "
            "Write all dates one way, such as 2020-01-31."
        )
    if given and sure and given not in sure:
        raise UserError(
            f"{rows.name}, {next(iter(sure.values()))} is no date in the order {given}, which was asked for. "
            "Fix the row, or give this file its own `dates:` in a mapping file."
        )
    if sure or given or not examples:
        return next(iter(sure), given)
    raise UserError(
        f"{rows.name}, {next(iter(examples.values()))} may have the day or the month first, and no date in the file "
        'tells which. Say `dates="dmy"` (day first) or `dates="mdy"` (month first).'
    )
