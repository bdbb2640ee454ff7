"""Tables with a row for each patient, in Arrow. For small ones, that costs a tenth of what a query does."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from nlp_pheno.arrays import Array
from nlp_pheno.files import replacing
from nlp_pheno.sql import ROW_GROUP_ROWS


def read_table(path: Path, columns: Sequence[str]) -> pa.Table:
    with pq.ParquetFile(path) as file:
        return file.read(list(columns), use_threads=False)


def read_by_patient(path: Path, columns: Sequence[str]) -> pa.Table:
    """patient_id and these columns, in order of id, so that the rows of a phenotype's tables line up."""
    return read_table(path, ["patient_id", *columns]).sort_by("patient_id")


def store_table(table: pa.Table, path: Path) -> None:
    with replacing(path) as partial:
        pq.write_table(table, partial, ROW_GROUP_ROWS, store_schema=False)


def is_true(column: pa.Array | pa.ChunkedArray) -> Array:
    """A null is not."""
    return np.asarray(pc.fill_null(column, False))


def count_rows(table: pa.Table, name: str) -> pa.Table:
    """The distinct rows in order, and in the column `name` how often each occurs."""
    keys = table.column_names
    counted = table.group_by(keys, use_threads=False).aggregate([([], "count_all")])
    return counted.rename_columns({"count_all": name}).sort_by([(key, "ascending") for key in keys])
