"""Reading the wording of problem entries. Each distinct wording is read once, as a short note."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.errors import RunError
from nlp_pheno.text.batch import ROW_READINGS, as_table, read_batch, reader_for, reading_part

_WORDINGS_AT_ONCE = 50_000
_SCHEMA = ROW_READINGS.append(pa.field("wording", pa.string()))


def write_problem_readings(wordings: pa.ChunkedArray, lexicon: Lexicon, path: Path) -> None:
    with pq.ParquetWriter(path, _SCHEMA) as file:
        for start in range(0, len(wordings) if lexicon.concepts else 0, _WORDINGS_AT_ONCE):
            batch = wordings.slice(start, _WORDINGS_AT_ONCE).combine_chunks()
            (result,) = read_batch(batch, [reader_for(reading_part(lexicon))])
            if result.failures:
                raise RunError(f"{len(result.failures):,} problem wordings could not be read. Please report this.")
            table = as_table(result.rows)
            file.write_table(table.append_column("wording", batch.take(table["row"]).cast(pa.string())))
