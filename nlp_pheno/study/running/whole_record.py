"""Reading the medications and labs that a run passes over when no lexicon needs them. Charts and datasets want both."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from nlp_pheno.errors import UserError
from nlp_pheno.readers.extract import Extract
from nlp_pheno.readers.options import Data
from nlp_pheno.readers.staging import stage_extract
from nlp_pheno.readers.workspace import Divide
from nlp_pheno.sources import ON_DEMAND_TABLES
from nlp_pheno.study.folder import StudyFolder, StudyRecord
from nlp_pheno.study.running.workers import Workers
from nlp_pheno.tables import SHOWN_TABLES
from nlp_pheno.version import VERSION


def stage_whole(
    study: StudyFolder, record: StudyRecord, data: Data | None, divide: Divide, progress: Callable[[str], None]
) -> Extract | None:
    """All tables of `data`, or else of the extract where it lay when the study was run. None if it is not there."""
    origin = record.extract.origin
    # A database's address is stored without its user, and DataFrames are not stored.
    if data is None and not (Path(origin).is_absolute() and Path(origin).exists()):
        return None
    source = origin if data is None else data
    return stage_extract(source, study.extract, record.options, progress, wanted=ON_DEMAND_TABLES, divide=divide)


def is_same(record: StudyRecord, found: Extract) -> bool:
    """Whether it is the study's extract. Staged files are named by content, which another release writes otherwise."""
    tables = record.extract.tables.keys() - {"labels", *SHOWN_TABLES}
    if record.version != VERSION:
        return all(record.extract.rows.get(table) == found.rows.get(table) for table in tables)
    added = found.tables.keys() - tables - {"labels", *SHOWN_TABLES, *ON_DEMAND_TABLES}
    return not added and all(record.extract.tables[table] == found.tables.get(table) for table in tables)


def complete_charts(study: StudyFolder, data: Data | None, progress: Callable[[str], None]) -> list[str]:
    """Read and store what the study's charts lack. No score or group changes. Returns a warning if that fails."""
    if not (extract := study.record().extract).lacking_in_charts:
        return []
    try:
        with study.writing(), closing(Workers()) as workers:
            record = study.record()
            if not (found := stage_whole(study, record, data, workers.divide, progress)):
                raise UserError(f"The extract is not at hand ({extract.origin}). Run the study again on it.")
            if not is_same(record, found):
                raise UserError("The extract has changed since the study was run. Run the study again.")
            _keep_for_charts(record.extract, found)
            study.save(record)
    except UserError as error:
        return [_warning(extract, error)]
    return []


def complete_charts_in_run(
    study: StudyFolder, record: StudyRecord, data: Data, divide: Divide, progress: Callable[[str], None]
) -> list[str]:
    """Add what its charts lack to a run's new record. A fault in a table that no lexicon needs stops no run."""
    try:
        if record.extract.lacking_in_charts and (found := stage_whole(study, record, data, divide, progress)):
            _keep_for_charts(record.extract, found)
    except UserError as error:
        return [_warning(record.extract, error)]
    return []


def _keep_for_charts(extract: Extract, found: Extract) -> None:
    tables = found.tables.items()
    extract.for_charts = {name: files for name, files in tables if name.removeprefix("rejected_") in extract.unread}
    extract.kept = sorted({*extract.kept, *(found.files() - extract.files())})


def _warning(extract: Extract, error: UserError) -> str:
    return f"The charts lack the extract's {' and '.join(extract.unread)}, which could not be read. {error}"
