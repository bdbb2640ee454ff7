"""Files that a user gives outside an extract: chart-review labels, and lists of patients."""

import re
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.parquet as pq

from nlp_pheno.errors import UserError
from nlp_pheno.readers.cleaning.parts import copy_rows
from nlp_pheno.readers.formats.decoding import TextFile
from nlp_pheno.readers.formats.listing import one_file
from nlp_pheno.readers.layouts.mapping import Mapping
from nlp_pheno.readers.layouts.names import table_named
from nlp_pheno.readers.layouts.recognising import familiar, plan_for
from nlp_pheno.readers.merging.labels import merge_labels
from nlp_pheno.readers.staging.finding import STRUCTURED, open_file
from nlp_pheno.readers.workspace import Workspace, hiding_cells
from nlp_pheno.tables import NATIVE
from nlp_pheno.vocabulary.names import plain

_ID_COLUMNS = ("patientid", "personid", "subjectid", "patid", "patientnum", "patient", "mrn", "id")


def read_labels(path: Path, scratch: Path | None = None) -> pa.Table:
    """The distinct labels in a file. A row with an empty label is a patient not yet reviewed."""
    mapping = Mapping()
    sheets = list(open_file(one_file(Path(path), str(path)), mapping, None))
    named = [rows for rows in sheets if table_named(rows.titles[:1])[0] == "labels"]
    sheets = named or [rows for rows in sheets if familiar(rows.columns, mapping) > 1] or sheets[:1]
    with TemporaryDirectory(dir=scratch) as folder, closing(Workspace(Path(folder))) as workspace, hiding_cells(path):
        parts = []
        for rows in sheets:
            for part in copy_rows(workspace, rows, [plan_for(rows, "labels", mapping)], mapping, None).parts:
                parts.append(part)
                unowned = f"FROM {workspace.scan(*part.files)} WHERE patient_id IS NULL AND label NOT NULL"
                if (row := workspace.one(f"SELECT min(row) {unowned}")[0]) is not None:
                    raise UserError(f"{part.place(row)}: a label has no patient id. Add it, or remove the row.")
        merged = merge_labels(workspace, parts)
        if merged.file is None:
            raise UserError(f"{path} holds no labels. Give each reviewed patient a row with patient_id and label.")
        with pq.ParquetFile(workspace.folder / merged.file) as file:
            return file.read().cast(NATIVE["labels"])


def read_patient_list(path: Path) -> list[str]:
    """The patient ids in a file: one to a line, or a column of any table."""
    file = one_file(path, str(path))
    if file.suffix not in STRUCTURED:
        lines = b"".join(TextFile(file, None).blocks(1 << 20)).decode().splitlines()
        ids = [line.strip().strip('"') for line in lines if line.strip()]
        if not any(re.search(r"[,;|\t]", patient) for patient in ids):
            return ids[1:] if ids and plain(ids[0]) in _ID_COLUMNS else ids
    for rows in open_file(file, Mapping(), None):
        names = list(map(plain, rows.columns))
        for place in (names.index(name) for name in _ID_COLUMNS if name in names):
            cells = (cell for batch in rows.read(rows, [place]) for cell in batch[f"c{place}"].to_pylist())
            return [cell.strip() for cell in cells if cell and cell.strip()]
    raise UserError(f"{path} has no column of patient ids. Name it patient_id, or give one id to a line.")
