"""Bringing a labels.sqlite from an earlier release up to the present format."""

import sqlite3
from contextlib import suppress
from dataclasses import replace
from uuid import uuid4

from nlp_pheno.errors import UserError
from nlp_pheno.study.folder import StudyFolder
from nlp_pheno.study.labelling.comments import typed_comment
from nlp_pheno.study.labelling.history import LabelEntry, append, read_history
from nlp_pheno.study.labelling.label_database import FORMAT, create_tables, stored_format, transaction


def migrate_labels(study: StudyFolder) -> None:
    """One transaction, due whatever the study's own format: labels.sqlite may have been restored from a backup."""
    if not _has_earlier_labels(study):
        return
    with transaction(study, write=True, migrating=True) as db:
        if (stored := stored_format(db)) == FORMAT:
            return
        for column in ("comment_version", "typed_over"):
            db.execute(f"ALTER TABLE labels ADD COLUMN {column} TEXT")
        create_tables(db)
        if stored == 2:
            for draft in db.execute("SELECT * FROM drafts WHERE comment != '' ORDER BY rowid").fetchall():
                _keep_draft(db, LabelEntry(**dict(draft), label=None))
            db.execute("DROP TABLE drafts")


def _has_earlier_labels(study: StudyFolder) -> bool:
    """A damaged file is left for a command that needs it to explain."""
    with suppress(UserError), transaction(study, migrating=True) as db:
        return stored_format(db) < FORMAT
    return False


def _keep_draft(db: sqlite3.Connection, draft: LabelEntry) -> None:
    """What an unsaved comment was typed over is unknown, so it replaces a label's comment only if it holds it."""
    chart = read_history(db, draft.phenotype, draft.patient_id)
    saved = typed_comment(chart, draft.reviewer, draft.adjudication)
    typed_over = " ".join(saved.versions) if saved.text in (draft.comment or "") else ""
    append(db, replace(draft, comment_version=str(uuid4()), typed_over=typed_over or None))
