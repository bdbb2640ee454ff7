"""SQL that cleans the cells of one source.

A column's distinct values are few, so Python reads each of them once, and SQL joins the readings back to the rows.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import partial

from nlp_pheno.errors import UserError
from nlp_pheno.readers import dates, words
from nlp_pheno.readers.names import plain
from nlp_pheno.readers.options import DateOrder
from nlp_pheno.readers.recognising import Plan
from nlp_pheno.readers.rows import Rows
from nlp_pheno.readers.workspace import Workspace, literal

DATE_FIELDS = ("date", "resolved", "birth_date")
_IDS = ("patient_id", "encounter_id", "note_id", "replaces", "provider", "concept", "source_concept", "type_concept")
_NOTHING = [
    "",
    "NULL",
    "null",
    "Null",
    "(null)",
    "NA",
    "N/A",
    "n/a",
    "#N/A",
    "<NA>",
    "NaN",
    "nan",
    "NaT",
    "None",
    r"\N",
]
_NOTHING += ["-", "."]
_READERS: dict[str, tuple[Callable[[str], object], str]] = {
    "label": (words.label, "Use definite, possible, no or undetermined (or yes, 1 and 0)."),
    "weight": (words.weight, "A weight is a number above zero, such as 12.5."),
    "age": (words.age, "An age is a number of years, such as 71. To do without it, say `age: []` in a mapping file."),
    "age_unit": (words.years_in, "Use years, months, weeks or days."),
    **dict.fromkeys(
        ("line", "birth_year", "birth_month", "birth_day", "age_year"), (words.number, "It should be a number.")
    ),
}

# Padding, and the ="007" or '007 with which people keep a spreadsheet from eating zeros.
_MACROS = rf"""
    CREATE OR REPLACE TEMP MACRO trimmed(x) AS CASE
        WHEN regexp_matches(x, '^[\s\pZ\x{{feff}}\x{{200b}}"=\x27]|[\s\pZ\x{{200b}}]$') THEN regexp_replace(
            regexp_replace(x, '^[\s\pZ\x{{feff}}\x{{200b}}]+|[\s\pZ\x{{200b}}]+$', '', 'g'),
            '^=?"(.*)"$|^\x27(\w+|[=+@-].*)$', '\1\2'
        ) ELSE x END;
    CREATE OR REPLACE TEMP MACRO present(x) AS CASE WHEN x NOT IN ({", ".join(map(literal, _NOTHING))}) THEN x END;
    CREATE OR REPLACE TEMP MACRO whole(x) AS CASE
        WHEN contains(x, '.0') THEN regexp_replace(x, '^(-?\d+)\.0+$', '\1') ELSE x END;
    CREATE OR REPLACE TEMP MACRO day_part(x) AS CASE
        WHEN strlen(x) > 10 THEN regexp_replace(x, {literal(dates.TIME_OF_DAY)}, '') ELSE x END;
"""


def define_macros(workspace: Workspace) -> None:
    workspace.run(_MACROS)


class Cells:
    """The fields of one plan, as expressions over the table `source` and the `joins` that they need."""

    def __init__(self, workspace: Workspace, rows: Rows, plan: Plan, source: str, order: DateOrder | None) -> None:
        self.workspace, self.rows, self.plan, self.source, self.order = workspace, rows, plan, source, order
        self.joins: list[str] = []

    def field(self, field: str) -> str:
        columns = self.plan.columns.get(field, [])
        if not columns:
            return "NULL::DATE" if field in DATE_FIELDS else "NULL::VARCHAR"
        values = [self.cell(field, index) for index in columns]
        if field in _IDS and len(values) > 1:
            return " || '/' || ".join(values)
        return f"coalesce({', '.join(values)})"

    def cell(self, field: str, index: int) -> str:
        value = f"c{index}"
        if renamed := self.plan.settings.values.get(field):
            cases = (f"WHEN {literal(old.lower())} THEN present({literal(new)})" for old, new in renamed.items())
            value = f"CASE lower({value}) {' '.join(cases)} ELSE {value} END"
        if field in _IDS:
            self._refuse_rounded(index)
            return f"whole({value})"
        if field in DATE_FIELDS:
            return f"{self._date(f'day_part({value})', index)}::DATE"
        if field in _READERS:
            return self._translated(value, index, *_READERS[field])
        if field in ("sex", "race", "ethnicity"):
            return self._translated(value, index, getattr(words, field), mend=None)
        if field == "status":
            return self._translated(value, index, partial(words.status, column=self.rows.columns[index]), mend=None)
        return value

    def _refuse_rounded(self, index: int) -> None:
        rounded = rf"contains(c{index}, '+') AND regexp_full_match(c{index}, '-?\d([.,]\d+)?[eE]\+\d+')"
        row, value = self.workspace.one(f"SELECT min(row), arg_min(c{index}, row) FROM {self.source} WHERE {rounded}")
        if row is not None:
            raise UserError(
                f"{self._place(row, index)}: the id {value} was rounded, as a spreadsheet does to long numbers, so "
                "different ids may have become one. Export the table again with the ids as text."
            )

    def _date(self, value: str, index: int) -> str:
        def read(text: str, count: int) -> object:
            day = None if plain(text) in ("unknown", "unk") else dates.parse_date(text, self.order)
            if day and dates.is_partial(text):
                self._notice(index, "dates with no day, taken as the middle of their month or year", count)
            elif day and dates.has_short_year(text):
                self._notice(index, "dates with a two-digit year, taken as within the last hundred years", count)
            return day

        mend = "Write dates as 2020-01-31. In a spreadsheet, give the column a date format."
        return self._joined(value, self._readings(value, index, read, mend))

    def _translated(self, value: str, index: int, read: Callable[[str], object], mend: str | None) -> str:
        return self._joined(value, self._readings(value, index, lambda text, _: read(text), mend))

    def _readings(
        self, value: str, index: int, read: Callable[[str, int], object], mend: str | None
    ) -> Iterator[tuple[str, str | None]]:
        """With a `mend`, a value that cannot be read stops the run. Without one, it is counted and left empty."""
        for text, row, count in distinct(self.workspace, self.source, value):
            try:
                reading = read(unicodedata.normalize("NFKC", text), count)
            except (ValueError, OverflowError):
                if mend and self.plan.table != "demographics":
                    raise UserError(f"{self._place(row, index)}: {shown(text)} is not understood. {mend}") from None
                self._notice(index, "values not understood, and left empty (see `values` in a mapping file)", count)
            else:
                yield text, None if reading is None else str(reading)

    def _joined(self, value: str, readings: Iterator[tuple[str, str | None]]) -> str:
        table = self.workspace.lookup(["written", "reading"], list(readings))
        self.joins.append(f"LEFT JOIN {table} ON {table}.written = {value}")
        return f"{table}.reading"

    def _notice(self, index: int, what: str, count: int) -> None:
        self.rows.notices[f"{what}, in {self.rows.columns[index]}"] += count

    def _place(self, row: int, index: int) -> str:
        return f"{self.rows.name}, {self.rows.unit} {row}, column {self.rows.columns[index]}"


def distinct(workspace: Workspace, source: str, value: str) -> list[tuple[str, int, int]]:
    """Each value with its first row and its count, in the order of the file."""
    return workspace.all(
        f"SELECT {value} v, min(row) r, count(*) FROM {source} WHERE noise IS NULL AND v NOT NULL GROUP BY v ORDER BY r"
    )


def shown(text: str) -> str:
    """A value for a message. A misplaced column may hold note text, which no message quotes."""
    return f'"{text}"' if len(text) <= 24 and text.count(" ") <= 2 and text.isprintable() else "the value"


def date_order(
    workspace: Workspace, rows: Rows, plans: list[Plan], source: str, given: DateOrder | None
) -> DateOrder | None:
    """Whether the day or the month comes first, from all the dates of one source. `given` settles an open case."""
    columns = sorted({index for plan in plans for field in DATE_FIELDS for index in plan.columns.get(field, [])})
    examples: dict[frozenset[DateOrder], str] = {}
    for index in columns:
        year_last = f"CASE WHEN NOT regexp_matches(c{index}, '^\\d\\d\\d') THEN day_part(c{index}) END"
        for text, row, _ in distinct(workspace, source, year_last):
            if orders := dates.orders_of(re.sub(r"\s+", " ", text)):
                examples.setdefault(frozenset(orders), f"{rows.unit} {row}, column {rows.columns[index]}: {text}")
    sure = {order: example for orders, example in examples.items() if len(orders) == 1 for order in orders}
    if len(sure) > 1:
        raise UserError(
            f"{rows.name} has the day first ({sure['dmy']}) and the month first ({sure['mdy']}). "
            "Write all dates one way, such as 2020-01-31."
        )
    if sure or given or not examples:
        return next(iter(sure), given)
    raise UserError(
        f"{rows.name}, {next(iter(examples.values()))} may have the day or the month first, and no date in the file "
        "tells which. Say --dates dmy (day first) or --dates mdy (month first)."
    )
