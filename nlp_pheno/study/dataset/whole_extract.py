"""The study's extract with its medications and labs, which a run reads only if a lexicon needs them.

A dataset always wants both: they are records, so they bear on when a patient was under observation.
"""

from __future__ import annotations

from collections.abc import Collection

from nlp_pheno.errors import UserError
from nlp_pheno.readers.extract import Extract
from nlp_pheno.readers.options import Data
from nlp_pheno.study.folder import StudyFolder
from nlp_pheno.study.running.note_reading import Progress
from nlp_pheno.study.running.whole_record import is_same, stage_whole
from nlp_pheno.study.running.workers import Workers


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
    if found := stage_whole(study, record, data, workers.divide, progress):
        if is_same(record, found):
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
