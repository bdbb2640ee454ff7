"""Splitting the rows of a batch into each phenotype's own file."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from nlp_pheno.files import replacing
from nlp_pheno.sql import ROW_GROUP_ROWS


def split(parts: Sequence[tuple[Path, Path]], files: Sequence[Path], own_names: Sequence[Sequence[str]] = ()) -> None:
    """Write a file for each phenotype. `parts` are each slice's rows, sorted by phenotype, and its `subjects`.

    Slices come in order of patient, so each file is sorted as the parts are. `own_names` are each phenotype's names
    for its `own_columns`.
    """
    # DuckDB declares a column to have no nulls where its own slice has none.
    shared = [field.with_nullable(True) for field in pq.read_schema(parts[0][0]) if field.name != "phenotype"]
    shared = shared[: len(shared) - max(map(len, own_names), default=0)]
    shared[0] = pa.field("patient_id", pa.string())
    with ExitStack() as stack:
        writers = []
        for path, own in zip(files, own_names or [()] * len(files), strict=True):
            schema = pa.schema([*shared, *((name, pa.float64()) for name in own)])
            writer = pq.ParquetWriter(stack.enter_context(replacing(path)), schema, store_schema=False)
            writers.append(stack.enter_context(writer))
        for rows in chain.from_iterable(_with_own_ids(*part) for part in parts):
            starts = np.searchsorted(rows["phenotype"].to_numpy(), np.arange(len(files) + 1))
            rows = rows.drop_columns("phenotype")
            for writer, (start, end) in zip(writers, pairwise(starts), strict=True):
                if end > start:
                    columns = rows.slice(start, end - start).columns[: len(writer.schema)]
                    writer.write_batch(pa.RecordBatch.from_arrays(columns, schema=writer.schema))


def _with_own_ids(part: Path, subjects: Path) -> Iterator[pa.RecordBatch]:
    with pq.ParquetFile(part) as file:
        batches: Iterable[pa.RecordBatch] = file.iter_batches(ROW_GROUP_ROWS, use_threads=False)
        if not pa.types.is_integer(file.schema_arrow.field("patient_id").type):
            yield from batches
            return
        ids = pq.ParquetFile(subjects).read()["own_id"].combine_chunks()
        for rows in batches:
            at = rows.schema.get_field_index("patient_id")
            yield rows.set_column(at, "patient_id", ids.take(rows["patient_id"]))
