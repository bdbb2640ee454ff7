"""Keeping a study whole through a run: no stale results, nothing half written, and no harm from a mistake."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.errors import UserError
from nlp_pheno.files import PARTIAL_SUFFIX, write_text
from nlp_pheno.readers.extract import Extract
from nlp_pheno.readers.staging import prune
from nlp_pheno.study.folder import RECORD, PhenotypeFolder, StudyFolder, StudyRecord
from nlp_pheno.study.modelling.model_files import ModelFiles
from nlp_pheno.study.report_files import forget_report

_WITHDRAWN = ".withdrawn"


def remove_leftovers(study: StudyFolder) -> None:
    """Delete what a killed run left behind."""
    for pattern in (f"{study.work.name}-*", f"*/{_WITHDRAWN}", f".*{PARTIAL_SUFFIX}", f"*/.*{PARTIAL_SUFFIX}"):
        for path in list(study.path.glob(pattern)):
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            else:
                path.unlink(missing_ok=True)


def withdraw(study: StudyFolder, record: StudyRecord, changed: Iterable[Lexicon]) -> None:
    """Store the new record, and put out of sight the results that it makes out of date. Labels and models stay."""
    study.save(record)
    for lexicon in changed:
        folder = PhenotypeFolder(study, lexicon.name)
        aside, files = folder.path / _WITHDRAWN, ModelFiles(folder)
        aside.mkdir(parents=True, exist_ok=True)
        for path in (files.summary, folder.scores, files.scores, folder.report, *folder.tables()):
            if path.exists():
                path.replace(aside / path.name)
        forget_report(folder)
        if folder.stored_lexicon.exists():
            shutil.copy2(folder.stored_lexicon, aside)
        write_text(folder.stored_lexicon, lexicon.model_dump_json(indent=2, exclude_defaults=True))


@contextmanager
def rolled_back_on_user_error(study: StudyFolder, earlier: StudyRecord | None, is_new: bool) -> Iterator[None]:
    """After a user's mistake the study is as it was. After any other failure, finished work is kept to resume from."""
    try:
        yield
    except UserError:
        if is_new:
            shutil.rmtree(study.path, ignore_errors=True)
            raise
        for aside in study.path.glob(f"*/{_WITHDRAWN}"):
            for path in aside.iterdir():
                path.replace(aside.parent / path.name)
            aside.rmdir()
            if not (earlier and aside.parent.name in earlier.phenotypes):
                PhenotypeFolder(study, aside.parent.name).stored_lexicon.unlink(missing_ok=True)
                if not any(aside.parent.iterdir()):
                    aside.parent.rmdir()
        if earlier:
            study.save(earlier)
        else:
            (study.path / RECORD).unlink(missing_ok=True)
        prune(study.extract, earlier.extract if earlier else None)
        raise


def remove_unused(study: StudyFolder, extract: Extract, readings: Iterable[Path]) -> None:
    """Delete all that the finished run does not rest on, such as the text of notes that have left the extract."""
    remove_leftovers(study)
    prune(study.extract, extract)
    needed = {path.name for path in readings}
    for path in study.readings.glob("*"):
        if path.name not in needed:
            path.unlink(missing_ok=True)
