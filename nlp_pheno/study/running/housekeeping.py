"""Keeping a study whole through a run: no stale results, nothing half written, and no harm from a mistake."""

import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from nlp_pheno.errors import UserError
from nlp_pheno.files import PARTIAL_SUFFIX, write_text
from nlp_pheno.readers.extract import Extract
from nlp_pheno.readers.staging import prune
from nlp_pheno.study.folder import UNFINISHED, Draft, PhenotypeFolder, StudyFolder, StudyRecord
from nlp_pheno.study.modelling.model_files import ModelFiles


def remove_leftovers(study: StudyFolder) -> None:
    """Delete what a killed run left behind."""
    for pattern in (f"{study.work.name}-*", "*/.withdrawn", f".*{PARTIAL_SUFFIX}", f"*/.*{PARTIAL_SUFFIX}"):
        for path in list(study.path.glob(pattern)):
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            else:
                path.unlink(missing_ok=True)


@contextmanager
def marked_unfinished(study: StudyFolder, earlier: StudyRecord | None, is_new: bool) -> Iterator[None]:
    """Mark the study unfinished during a run. A user's mistake restores it; other failures keep work to resume from."""
    was_marked = study.unfinished.exists()
    write_text(study.unfinished, f"{UNFINISHED}\n")
    try:
        yield
    except UserError:
        if is_new:
            shutil.rmtree(study.path, ignore_errors=True)
        elif not was_marked:
            prune(study.extract, earlier.extract if earlier else None)
            study.unfinished.unlink()
        raise
    study.unfinished.unlink()


def put_in_place(study: StudyFolder, draft: Draft, changed: Collection[str]) -> None:
    """Replace the study's results with the draft's. Only while the files are being renamed is neither whole."""
    record = draft.record()
    moving = {name: record.phenotypes[name].model_copy(update={"complete": False}) for name in changed}
    study.save(record.model_copy(update={"phenotypes": record.phenotypes | moving}))
    for name in changed:
        old, new = PhenotypeFolder(study, name), PhenotypeFolder(draft, name)
        ModelFiles(old).forget_scores()
        for path in [path for path in new.path.rglob("*") if path.is_file()]:
            target = old.path / path.relative_to(new.path)
            target.parent.mkdir(parents=True, exist_ok=True)
            path.replace(target)
    study.save(record)


def remove_unused(study: StudyFolder, extract: Extract, readings: Iterable[Path]) -> None:
    """Delete all that the finished run does not rest on, such as the text of notes that have left the extract."""
    remove_leftovers(study)
    prune(study.extract, extract)
    shutil.rmtree(study.for_datasets, ignore_errors=True)
    needed = {path.name for path in readings}
    for path in study.readings.glob("*"):
        if path.name not in needed:
            path.unlink(missing_ok=True)
    for name in study.record().phenotypes:
        ModelFiles(PhenotypeFolder(study, name)).remove_unused_models()
