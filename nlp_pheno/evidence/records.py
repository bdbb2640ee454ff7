"""The native tables as DuckDB views: inside the study's window, and every row with its encounter."""

from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

import duckdb

from nlp_pheno.sources import EVIDENCE_TABLES, ON_DEMAND_TABLES
from nlp_pheno.sql import literal, open_database, parquet, select_nothing
from nlp_pheno.tables import NATIVE, SHOWN_TABLES, UNDATED_ENCOUNTER, NativeTable

# Ids of the encounters that rows form when they name none.
FORMED_PREFIX = "~"
# The tables whose every row belongs to one encounter. A problem may stand for many.
PLACED_TABLES = [table for table in EVIDENCE_TABLES if table != "problems"]


class Window(NamedTuple):
    """A study's dates. Both ends are inside it."""

    start: date | None
    until: date | None

    def holds(self) -> str:
        """SQL on `date`. An undated row cannot be shown to lie inside a window, so it stays out."""
        tests = [f"date {sign} {literal(day)}" for sign, day in ((">=", self.start), ("<=", self.until)) if day]
        return f"coalesce({' AND '.join(tests)}, false)" if tests else "true"

    def is_over_by(self, day: str) -> str:
        return f"coalesce({day} > {literal(self.until)}, false)" if self.until else "false"


def connect(
    tables: Mapping[NativeTable, list[Path]],
    work: Path,
    start: date | None,
    until: date | None,
    only: str | None = None,
) -> duckdb.DuckDBPyConnection:
    db = open_database(work)
    create_records(db, tables, start, until, only)
    return db


def create_records(
    db: duckdb.DuckDBPyConnection,
    tables: Mapping[NativeTable, list[Path]],
    start: date | None,
    until: date | None,
    only: str | None = None,
) -> None:
    """Views named as the native tables, empty where the extract has none.

    `encounters` holds the listed encounters and those that rows name or form. `placed_TABLE` holds the rows
    outside the window too. Tables on demand are only `all_TABLE`, and add nobody to `patients` or `encounters`.
    A problem keeps a null encounter when it names none, since it then counts for a span of them.
    `only` is a condition on patient_id that leaves few enough rows to hold, so that they are worked out once.
    """
    held = "TABLE" if only else "VIEW"
    for name in (name for name in NATIVE if name not in SHOWN_TABLES):
        kind = held if name in tables and name not in ON_DEMAND_TABLES else "VIEW"
        db.execute(f"CREATE TEMP {kind} all_{name} AS FROM {native_table(tables, name)} WHERE {only or 'true'}")
    inside = Window(start, until).holds()
    db.execute(f"""
        CREATE TEMP {held} named_encounters AS
        SELECT patient_id, encounter_id, any_value(specialty) AS specialty,
               coalesce(min(date) FILTER (listed), min(date)) AS date
        FROM (
            SELECT patient_id, encounter_id, date, specialty, true AS listed FROM all_encounters
            UNION ALL {_union("SELECT patient_id, encounter_id, date, NULL, false FROM all_", EVIDENCE_TABLES)}
        ) WHERE encounter_id IS NOT NULL GROUP BY ALL
    """)
    for table in PLACED_TABLES:
        rows = (
            placed(f"all_{table}", f"'{FORMED_PREFIX}note ' || note_id") if table == "notes" else placed(f"all_{table}")
        )
        db.execute(f"CREATE TEMP VIEW placed_{table} AS SELECT *, {inside} AS in_window FROM ({rows})")
    db.execute(f"""
        CREATE TEMP VIEW placed_problems AS
        SELECT *, {f"coalesce(known_from <= {literal(until)}, false)" if until else "true"}
               AND CASE WHEN encounter_id IS NOT NULL THEN {inside}
                        ELSE {f"coalesce(resolved >= {literal(start)}, true)" if start else "true"} END AS in_window
        FROM (
            SELECT p.* REPLACE (CASE WHEN p.encounter_id IS NULL THEN p.date ELSE coalesce(e.date, p.date) END AS date),
                   greatest(p.date, e.date) AS known_from
            FROM all_problems p LEFT JOIN named_encounters e USING (patient_id, encounter_id)
        )
    """)
    for table in EVIDENCE_TABLES:
        db.execute(f"CREATE TEMP VIEW {table} AS SELECT * EXCLUDE (in_window) FROM placed_{table} WHERE in_window")
    # A stay that straddles the window's edge counts when any of its rows lies inside.
    rows = _union("SELECT patient_id, encounter_id FROM ", PLACED_TABLES)
    or_has_rows = f" OR (patient_id, encounter_id) IN ({rows})" if start or until else ""
    db.execute(f"""
        CREATE TEMP {held} encounters AS
        SELECT patient_id, encounter_id, date, specialty FROM named_encounters WHERE {inside}{or_has_rows}
        UNION ALL SELECT DISTINCT patient_id, encounter_id, date, NULL FROM (
            {_union("SELECT patient_id, encounter_id, date, is_formed FROM ", PLACED_TABLES)}
        ) WHERE is_formed
    """)
    everyone = " UNION ".join(
        f"SELECT patient_id FROM all_{name}" for name in (*EVIDENCE_TABLES, "rejected", "encounters", "patients")
    )
    db.execute(f"CREATE TEMP VIEW patients AS SELECT * FROM ({everyone}) LEFT JOIN all_patients USING (patient_id)")
    db.execute("CREATE TEMP VIEW labels AS SELECT * FROM all_labels")


def native_table(tables: Mapping[NativeTable, list[Path]], name: Any) -> str:
    """A FROM clause for a table as it was staged."""
    return parquet(tables[name]) if name in tables else f"({select_nothing(NATIVE[name])})"


def _union(select: str, tables: list[str]) -> str:
    return " UNION ALL ".join(select + table for table in tables)


def placed(rows: str, undated: str = literal(UNDATED_ENCOUNTER)) -> str:
    """Rows with no encounter join the patient's encounter of that day, or else form one."""
    return f"""
        SELECT r.*, false AS is_formed FROM {rows} r WHERE encounter_id IS NOT NULL AND date IS NOT NULL
        UNION ALL
        SELECT r.* REPLACE (e.date AS date), false
        FROM (SELECT * FROM {rows} WHERE encounter_id IS NOT NULL AND date IS NULL) r
        LEFT JOIN named_encounters e USING (patient_id, encounter_id)
        UNION ALL
        SELECT r.* REPLACE (
                   coalesce(e.encounter_id, '{FORMED_PREFIX}' || r.date::VARCHAR, {undated}) AS encounter_id
               ), e.encounter_id IS NULL
        FROM (SELECT * FROM {rows} WHERE encounter_id IS NULL) r
        LEFT JOIN (SELECT patient_id, date, min(encounter_id) AS encounter_id FROM named_encounters GROUP BY ALL) e
        USING (patient_id, date)
    """
