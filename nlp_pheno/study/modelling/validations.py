"""Stored validations. Each names the model that it judged, and none is ever deleted."""

from pathlib import Path

from nlp_pheno.files import fingerprint, write_text
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.modelling.model_files import ModelFiles, ScoringSummary
from nlp_pheno.validation.results import Validation


def save_validation(folder: PhenotypeFolder, validation: Validation) -> Path:
    name = f"{validation.model_id}.{fingerprint(validation.model_dump(exclude={'time'}))[:10]}.json"
    path = folder.home / "validations" / name
    path.parent.mkdir(exist_ok=True)
    write_text(path, validation.model_dump_json(indent=1))
    return path


def validations_of(folder: PhenotypeFolder, summary: ScoringSummary) -> list[Validation]:
    """Those that judged these very scores."""
    paths = (folder.home / "validations").glob(f"{summary.model_id}.*.json")
    stored = [Validation.model_validate_json(path.read_bytes()) for path in paths]
    return [validation for validation in stored if validation.scores_hash in (summary.scores_hash, *summary.same_as)]


def current_validation(folder: PhenotypeFolder) -> Validation | None:
    """The latest validation of the present scores. Its `labels_hash` tells whether labels have changed since."""
    found = validations_of(folder, ModelFiles(folder).current()[1])
    return max(found, key=lambda validation: validation.time, default=None)
