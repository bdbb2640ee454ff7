"""What one worker does with one shard. It reads and writes files itself, so no note text passes between processes."""

from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from nlp_pheno.arrays import strings
from nlp_pheno.errors import RunError
from nlp_pheno.files import replacing
from nlp_pheno.text.batch import as_table, read_batch, reader_for, reading_hash
from nlp_pheno.text.reader import Row


class Job(NamedTuple):
    """One lexicon's reading of one shard."""

    lexicon: str
    reading_hash: str
    output: Path


def read_shard(shard: Path, jobs: list[Job]) -> dict[int, str]:
    """Write each job's readings, unless some note broke the pipeline: then return those rows and their errors."""
    if not shard.is_file():
        raise RunError(f"A worker cannot see {shard}. Every worker needs the study folder at that same path.")
    readers = [reader_for(job.lexicon) for job in jobs]
    if any(reading_hash(reader.grammar.lexicon) != job.reading_hash for reader, job in zip(readers, jobs, strict=True)):
        raise RunError("A worker has another version of nlp-pheno or its libraries. Install the same everywhere.")
    readings: list[list[Row]] = [[] for _ in jobs]
    failures: dict[int, str] = {}
    first_row = 0
    with pq.ParquetFile(shard) as file:
        for group in range(file.num_row_groups):
            notes = file.read_row_group(group, columns=["text"], use_threads=False).column(0).combine_chunks()
            for found, result in zip(readings, read_batch(notes, readers, first_row), strict=True):
                found.extend(result.rows)
                failures |= result.failures
            first_row += len(notes)
    for job, found in zip(jobs, readings, strict=True) if not failures else ():
        table = as_table(found)
        with replacing(job.output) as partial:
            pq.write_table(table.append_column("shard", pa.repeat(strings([shard.name])[0], len(table))), partial)
    return failures
