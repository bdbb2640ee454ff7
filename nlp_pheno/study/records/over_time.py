"""What a timeline draws of a record, beside its evidence: encounters, drugs as spans, and measured values."""

import datetime
from collections import defaultdict
from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.evidence.records import FORMED_PREFIX
from nlp_pheno.reports.timeline import Event, Lane, Point, Series
from nlp_pheno.sql import parquet
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.records.items import Item

_SIDES = {"right": ", right", "left": ", left", "both": ", both sides"}


def encounter_dates(db: DuckDBPyConnection) -> dict[str, list[datetime.date]]:
    """By patient, the days of the encounters that the extract lists or names. `db` is from `connect`."""
    rows = f"FROM encounters WHERE date NOT NULL AND NOT starts_with(encounter_id, '{FORMED_PREFIX}')"
    return defaultdict(
        list, db.sql(f"SELECT patient_id, list(DISTINCT date ORDER BY date) {rows} GROUP BY 1").fetchall()
    )


def drug_lane(title: str, drugs: Sequence[Item], kind: str, link: str = "") -> Lane:
    """The days on which these drugs were prescribed or given. A record with no end is one day."""
    days = {
        (row.date, row.end_date or row.date) for drug in drugs for row in drug.rows if row.date and not row.left_out
    }
    return Lane(
        title, [Event(start, end, kind, link=link) for start, end in sorted(days)], link, is_joined=len(drugs) == 1
    )


def supplied_series(test: Item, link: str = "") -> list[Series]:
    """A test's numbers, with a series for each unit. Nothing in it is a reading: no value is judged or set aside."""
    by_unit: dict[str | None, list[Point]] = defaultdict(list)
    for row in test.rows:
        if row.date and not row.left_out and (amount := row.amount):
            by_unit[amount.unit].append(Point(row.date, amount.value, "listed", amount.comparator))
    return [Series(test.title, unit, points, link=link) for unit, points in by_unit.items()]


def measured_series(
    db: DuckDBPyConnection, folder: PhenotypeFolder, lexicon: Lexicon, own: str
) -> dict[str, list[Series]]:
    """By patient, each measurement's usable values in labs and notes, by side. Past and copied values are left out."""
    points: dict[tuple[str, str, str | None], list[Point]] = defaultdict(list)
    if lexicon.measurements:
        for patient_id, concept, side, day, value, kind, comparator in db.sql(f"""
            SELECT patient_id, concept, laterality, date, value, if(counts, 'abnormal', 'normal'), comparator
            FROM {parquet(folder.observations)}
            WHERE {own} AND measured AND in_window AND present NOT NULL AND copied IS NOT TRUE
              AND date NOT NULL AND value NOT NULL
            GROUP BY ALL ORDER BY patient_id, concept, laterality, date, max(time) NULLS FIRST, value, 6, comparator
        """).fetchall():
            points[patient_id, concept, side].append(Point(day, value, kind, comparator))
    series = defaultdict(list)
    for (patient_id, concept, side), found in points.items():
        series[patient_id].append(_series(lexicon, concept, side, found))
    return series


def _series(lexicon: Lexicon, concept: str, side: str | None, points: list[Point]) -> Series:
    measurement, title = lexicon.measurements[concept], lexicon.concepts[concept].title or concept.replace("_", " ")
    limits = [end for end in (measurement.abnormal.at_most, measurement.abnormal.at_least) if end is not None]
    return Series(title + _SIDES.get(side or "", ""), measurement.unit, points, limits)
