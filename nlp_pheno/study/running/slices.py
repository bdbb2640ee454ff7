"""Cutting a study's patients into slices, so that their tables take the same memory however many there are."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import ceil
from pathlib import Path

from duckdb import DuckDBPyConnection

from nlp_pheno.sources import CODED, SOURCES
from nlp_pheno.sql import literal, parquet
from nlp_pheno.tables import SHOWN_TABLES, NativeTable

SLICE_NOTES = 100_000
# Nearly every note or listed encounter makes an encounter, where several codes share one. Of a table on demand,
# only the rows that match are held.
_ROWS_LIKE_A_NOTE = {SOURCES[name].table: 20 if SOURCES[name].only_for else 5 for name in CODED}
_SAMPLES_IN_SLICE = 50
_FULL_SLICES_AT_ONCE = 4
# A slice smaller than this is not worth a core of its own.
_FEWEST_SAMPLES = 10


def phenotypes_at_once(rows: Mapping[NativeTable, int], slices: int) -> int:
    """How many may share a slice's queries, given the extract's rows. Their tables are held at the same time."""
    like_notes = sum(count / _ROWS_LIKE_A_NOTE.get(name, 1) for name, count in rows.items() if name not in SHOWN_TABLES)
    return max(1, int(_FULL_SLICES_AT_ONCE * SLICE_NOTES * slices / max(like_notes, 1)))


def slices_of(db: DuckDBPyConnection, tables: Mapping[NativeTable, Sequence[Path]], cores: int) -> list[str]:
    """Conditions on patient_id that take each patient once, in order.

    The tables are sorted by patient, so a slice reads little more than its own rows, and evenly spaced rows mark where
    to cut.
    """
    apart = ceil(SLICE_NOTES / _SAMPLES_IN_SLICE)
    sampled = (
        f"SELECT patient_id FROM {parquet(paths)} WHERE file_row_number % {apart * _ROWS_LIKE_A_NOTE.get(name, 1)} = 0"
        for name, paths in tables.items()
        if name not in SHOWN_TABLES
    )
    samples = [patient for (patient,) in db.sql(f"{' UNION ALL '.join(sampled)} ORDER BY 1").fetchall()]
    count = max(ceil(len(samples) / _SAMPLES_IN_SLICE), min(cores, len(samples) // _FEWEST_SAMPLES))
    cuts = dict.fromkeys(literal(samples[len(samples) * number // count]) for number in range(1, count))
    return [
        " AND ".join(f"patient_id {sign} {cut}" for sign, cut in ((">=", first), ("<", after)) if cut) or "true"
        for first, after in pairwise([None, *cuts, None])
    ]
