"""The table of labels that is exported."""

from dataclasses import asdict, replace

import pyarrow as pa

from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.charts import trained_on
from nlp_pheno.study.labelling.comments import Comments
from nlp_pheno.study.labelling.history import read_history
from nlp_pheno.study.labelling.label_database import transaction
from nlp_pheno.study.labelling.labels import settle

_TEXT = ["patient_id", "label", "phenotype", "reviewer", "time", "purpose", "mode", "comment", "source"]
_CURRENT = pa.schema({**dict.fromkeys(_TEXT, pa.string()), "weight": pa.float64(), "adjudication": pa.bool_()})
_LINKS = {"id": pa.int64(), "retracts": pa.int64(), "comment_version": pa.string(), "typed_over": pa.string()}
_HISTORY = pa.schema([*_CURRENT, *pa.schema(_LINKS)])


def label_table(folder: PhenotypeFolder, history: bool = False) -> pa.Table:
    """Each reviewer's current label and latest comment, then any settlement. With `history`, every row ever stored."""
    with transaction(folder.study) as db:
        entries = read_history(db, folder.name, comments=True)
    trained = {patient for model in folder.model_folder("").glob("*/") for patient in trained_on(folder, model.name)}
    if not history:
        comments, current = Comments(entries), (entry for found in settle(entries).values() for entry in found.entries)
        entries = [replace(entry, comment=comments.beside(entry) or None) for entry in current]
    # In another study, only the purpose tells that a chart trained this one's models.
    rows = (replace(e, purpose=e.purpose or ("training" if e.patient_id in trained else None)) for e in entries)
    return pa.Table.from_pylist(list(map(asdict, rows)), _HISTORY if history else _CURRENT)
