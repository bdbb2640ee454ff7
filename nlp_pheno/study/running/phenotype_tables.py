"""From the native tables and the readings of notes to one phenotype's tables."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
from duckdb import DuckDBPyConnection

from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.errors import RunError
from nlp_pheno.evidence.findings import EVIDENCE, create_findings
from nlp_pheno.evidence.mentions import mentions_query, problem_mentions_query
from nlp_pheno.features.availability import available_sources
from nlp_pheno.features.matrix import features_query
from nlp_pheno.features.patients import patients_query
from nlp_pheno.sql import parquet, select_nothing, write_parquet
from nlp_pheno.study.folder import PhenotypeFolder, StudyRecord
from nlp_pheno.text.batch import ROW_READINGS, read_batch, reader_for, reading_part

_WORDINGS_AT_ONCE = 50_000
_READINGS = ROW_READINGS.append(pa.field("shard", pa.string()))


def write_tables(
    db: DuckDBPyConnection, folder: PhenotypeFolder, lexicon: Lexicon, record: StudyRecord, readings: Sequence[Path]
) -> None:
    """`db` holds the native views, and `readings` are the files that this lexicon's shards gave."""
    limits, sources = record.limits, available_sources(record.extract.tables)

    def store(name: str, query: str, path: Path) -> None:
        write_parquet(db, query, path)
        db.execute(f"CREATE OR REPLACE VIEW {name} AS FROM {parquet(path)}")

    store(
        "mentions",
        mentions_query(lexicon, parquet(readings) if readings else f"({select_nothing(_READINGS)})"),
        folder.mentions,
    )
    _read_problem_wordings(db, lexicon)
    write_parquet(db, problem_mentions_query(lexicon), folder.problem_mentions)
    create_findings(db, lexicon, limits.start)
    write_parquet(db, "FROM findings", folder.findings)
    write_parquet(db, EVIDENCE, folder.evidence)
    minimum_age = lexicon.minimum_age if limits.minimum_age is None else limits.minimum_age
    store("summary", patients_query(lexicon, sources, minimum_age, bool(limits.start or limits.until)), folder.patients)
    write_parquet(db, features_query(db, lexicon, sources), folder.features)


def _read_problem_wordings(db: DuckDBPyConnection, lexicon: Lexicon) -> None:
    """Make the table `problem_readings`. Each distinct wording is read once, as a short note."""
    schema = ROW_READINGS.append(pa.field("wording", pa.string()))
    db.execute(f"CREATE OR REPLACE TEMP TABLE problem_readings AS {select_nothing(schema)}")
    if not lexicon.concepts:
        return
    wordings = db.sql("SELECT DISTINCT text FROM problems WHERE text IS NOT NULL").to_arrow_table().column(0)
    for start in range(0, len(wordings), _WORDINGS_AT_ONCE):
        batch = wordings.slice(start, _WORDINGS_AT_ONCE).combine_chunks()
        (result,) = read_batch(batch, [reader_for(reading_part(lexicon))])
        if result.failures:
            raise RunError(f"{len(result.failures):,} problem wordings could not be read. Please report this.")
        rows = [row | {"wording": batch[row["row"]].as_py()} for row in result.rows]
        db.from_arrow(pa.Table.from_pylist(rows, schema)).insert_into("problem_readings")
