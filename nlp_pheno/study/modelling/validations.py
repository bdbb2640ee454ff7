"""Stored validations. Each names the model that it judged, and none is ever deleted."""

from pathlib import Path

from nlp_pheno.files import fingerprint, write_text
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.modelling.model_files import ModelFiles
from nlp_pheno.validation.results import Validation


def _files(folder: PhenotypeFolder, model_id: str) -> list[Path]:
    return list((folder.path / "validations").glob(f"{model_id}.*.json"))


def save_validation(folder: PhenotypeFolder, validation: Validation) -> Path:
    name = f"{validation.model_id}.{fingerprint(validation.model_dump(exclude={'time'}))[:10]}.json"
    path = folder.path / "validations" / name
    path.parent.mkdir(exist_ok=True)
    write_text(path, validation.model_dump_json(indent=1))
    return path


def is_validated(folder: PhenotypeFolder, model_id: str) -> bool:
    return bool(_files(folder, model_id))


def current_validation(folder: PhenotypeFolder) -> Validation | None:
    """The latest validation of the present scores. Its `labels_hash` tells whether labels have changed since."""
    _, summary = ModelFiles(folder).current()
    stored = [Validation.model_validate_json(path.read_bytes()) for path in _files(folder, summary.model_id)]
    current = [validation for validation in stored if validation.scores_hash == summary.scores_hash]
    return max(current, key=lambda validation: validation.time, default=None)
