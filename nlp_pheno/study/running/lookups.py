"""What a batch of phenotypes takes from the whole study, before any slice: names, units and templates."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pyarrow as pa
from duckdb import DuckDBPyConnection

from nlp_pheno.definitions.batch import Batch
from nlp_pheno.evidence.code_matching import CODED_TABLES
from nlp_pheno.evidence.names import NAMES, match_names, wording_of
from nlp_pheno.evidence.records import native_table
from nlp_pheno.evidence.templates import TEMPLATES, find_templates
from nlp_pheno.evidence.units import conversions_of
from nlp_pheno.sources import SOURCES
from nlp_pheno.sql import parquet
from nlp_pheno.study.running.wordings import for_names, read_wordings
from nlp_pheno.tables import NativeTable


def names_in(db: DuckDBPyConnection, batch: Batch, kinds: Mapping[str, Path], scratch: Path) -> list[pa.Table]:
    """Each phenotype's `NAMES`. `kinds` holds the distinct rows of each table on demand that the extract has."""
    names = [[NAMES.empty_table()] for _ in batch]
    for source in (source for source in SOURCES.values() if source.table in kinds):
        users = {place: lexicon for place, lexicon in enumerate(batch) if source.name in lexicon.sources}
        rows, plain = parquet(kinds[source.table]), {place: for_names(lexicon) for place, lexicon in users.items()}
        named = read_wordings(db, f"SELECT {wording_of(source)} FROM {rows}", plain, scratch)
        for place, lexicon in users.items():
            names[place].append(match_names(db, lexicon, source, rows, f"(FROM {named} WHERE phenotype = {place})"))
    return [pa.concat_tables(own) for own in names]


def conversions_in(db: DuckDBPyConnection, batch: Batch, names: str, readings: Sequence[str]) -> list[pa.Table]:
    """Each phenotype's `CONVERSIONS`, from FROM clauses for the batch's names and readings."""
    units = []
    if any(lexicon.measurements for lexicon in batch):
        of_rows = (
            f"SELECT phenotype, concept, unnest(list_append(units, named_unit)) FROM {names} WHERE refused IS NULL"
        )
        written = " UNION ".join([*(f"SELECT phenotype, concept, unit FROM {each}" for each in readings), of_rows])
        units = db.sql(f"FROM ({written}) WHERE unit NOT NULL ORDER BY ALL").fetchall()
    return [
        conversions_of(lexicon, ((concept, unit) for of, concept, unit in units if of == place))
        for place, lexicon in enumerate(batch)
    ]


def templates_in(
    db: DuckDBPyConnection, batch: Batch, readings: str, native: Mapping[NativeTable, list[Path]]
) -> list[pa.Table]:
    """Each phenotype's `TEMPLATES`."""
    if "notes" not in native:
        return [TEMPLATES.empty_table()] * len(batch)
    codes = " UNION ALL ".join(f"SELECT patient_id, system, code FROM {native_table(native, t)}" for t in CODED_TABLES)
    return find_templates(db, batch, readings, native_table(native, "notes"), f"({codes})")
