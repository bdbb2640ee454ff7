"""Reading problem entries and the names of drugs and lab tests. Each distinct wording is read once, as a short note."""

from collections.abc import Mapping
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection

from nlp_pheno.definitions.concepts import Concept
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.errors import RunError
from nlp_pheno.sql import parquet
from nlp_pheno.text.batch import ROW_READINGS, as_table, read_batch, reader_for, reading_part

_WORDINGS_AT_ONCE = 50_000
_SCHEMA = pa.schema([*ROW_READINGS, ("wording", pa.string()), ("phenotype", pa.int32())])


def read_wordings(db: DuckDBPyConnection, wordings: str, lexicons: Mapping[int, Lexicon], path: Path) -> str:
    """Write each phenotype's mentions in the query's wordings to `path`, and return a FROM clause for them."""
    query = f"SELECT DISTINCT wording FROM ({wordings}) w(wording) WHERE wording NOT NULL"
    distinct = db.sql(query).to_arrow_table()["wording"]
    reading = {place: lexicon for place, lexicon in lexicons.items() if lexicon.concepts}
    with pq.ParquetWriter(path, _SCHEMA) as file:
        for start in range(0, len(distinct) if reading else 0, _WORDINGS_AT_ONCE):
            texts = distinct.slice(start, _WORDINGS_AT_ONCE).combine_chunks()
            results = read_batch(texts, [reader_for(reading_part(lexicon)) for lexicon in reading.values()])
            if failures := {row for result in results for row in result.failures}:
                raise RunError(f"{len(failures):,} entries of a table could not be read. Please report this.")
            table = as_table([row for result in results for row in result.rows])
            places = [place for place, result in zip(reading, results, strict=True) for _ in result.rows]
            table = table.append_column("wording", texts.take(table["row"]).cast(pa.string()))
            file.write_table(table.append_column("phenotype", pa.array(places, pa.int32())))
    return parquet(path)


def _lab_names(concept: Concept) -> list[str]:
    """Names are read without their commas, so a term that has one is also sought without it."""
    terms = [*concept.terms, *(concept.measurement.lab_names if concept.measurement else [])]
    return [*terms, *(term.replace(",", "") for term in terms if "," in term)]


def for_names(lexicon: Lexicon) -> Lexicon:
    """The lexicon with plain terms, since a row's name holds neither a number nor whether the drug is taken."""
    concepts = {
        name: concept.model_copy(
            update={"measurement": None, "kind": "condition"}
            | {"terms": _lab_names(concept) if concept.measurement else concept.terms}
        )
        for name, concept in lexicon.concepts.items()
    }
    return lexicon.model_copy(update={"concepts": concepts})
