"""The study's extract with its medications and labs, which a run reads only if a lexicon needs them.

A dataset always wants both: they are records, so they bear on when a patient was under observation.
"""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path

from nlp_pheno.errors import UserError
from nlp_pheno.readers.extract import Extract
from nlp_pheno.readers.options import Data
from nlp_pheno.readers.staging import stage_extract
from nlp_pheno.sources import ON_DEMAND_TABLES
from nlp_pheno.study.folder import StudyFolder, StudyRecord
from nlp_pheno.study.running.note_reading import Progress
from nlp_pheno.study.running.workers import Workers
from nlp_pheno.tables import SHOWN_TABLES
from nlp_pheno.version import VERSION


def whole_extract(
    study: StudyFolder,
    earlier: Extract | None,
    data: Data | None,
    needed: Collection[str],
    workers: Workers,
    progress: Progress,
) -> tuple[Extract, list[str]]:
    """The extract, and notes for the user. `earlier` is the last dataset's, and `needed` what the plan must have."""
    record = study.record()
    own, unread = record.extract, record.extract.unread
    if not unread:
        return own, []
    has_more = earlier and not earlier.unread and own.tables.items() <= earlier.tables.items()
    if earlier and has_more and all((study.extract / name).is_file() for name in earlier.files()):
        return earlier, []
    fault = f"is not at hand ({own.origin}). Give it with `data=`"
    # A database's address is stored without its user, and DataFrames are not stored.
    if data is not None or (Path(own.origin).is_absolute() and Path(own.origin).exists()):
        source = own.origin if data is None else data
        found = stage_extract(
            source, study.extract, record.options, progress, wanted=ON_DEMAND_TABLES, divide=workers.divide
        )
        if _is_same(record, found):
            tables = {table: files for table, files in found.tables.items() if table in unread}
            added = {"tables": own.tables | tables, "unread": [], "fingerprint": found.fingerprint}
            return own.model_copy(update=added), []
        fault = "has changed since the study was run. Run the study again"
    if lacking := [table for table in unread if table in needed]:
        raise UserError(
            f"The plan needs {' and '.join(lacking)}, which the study has not read, but its extract {fault}."
        )
    tables_left = " and ".join(unread)
    return own, [f"Observation leaves out any {tables_left}, which the study has not read. Its extract {fault}."]


def _is_same(record: StudyRecord, found: Extract) -> bool:
    """Staged files are named by their content, which another release writes differently."""
    tables = record.extract.tables.keys() - {"labels", *SHOWN_TABLES}
    if record.version != VERSION:
        return all(record.extract.rows.get(table) == found.rows.get(table) for table in tables)
    added = found.tables.keys() - tables - {"labels", *SHOWN_TABLES, *ON_DEMAND_TABLES}
    return not added and all(record.extract.tables[table] == found.tables.get(table) for table in tables)
