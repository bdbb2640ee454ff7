"""Where models and their scores are kept, and whether the scores are current."""

import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, ValidationError

from nlp_pheno.errors import UserError
from nlp_pheno.files import fingerprint, replacing, write_text
from nlp_pheno.models.stored import StoredModel, read_model
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.report_files import forget_report
from nlp_pheno.validation.results import Training

if TYPE_CHECKING:
    import pyarrow as pa


class ScoringSummary(BaseModel):
    """What scoring did. It is also scores.json, which is written last and vouches for the other files."""

    format: int = 1
    phenotype: str
    study: Path
    action: Literal["fitted", "rescored", "imported", "ranked", "stale", "unchanged"]
    model: str
    """The model behind the scores, which is the ranking when the stored model is stale."""
    model_id: str
    scores_hash: str
    labels_hash: str = ""
    """The labels that `run` last considered."""
    kept: bool
    stale: str | None = None
    patients: int
    scored: int
    with_evidence: int
    predicted: int | None
    mean_probability: float | None
    threshold: float | None
    threshold_origin: str | None
    calibration: str
    notes: list[str] = []


@dataclass(frozen=True)
class Fitted:
    """A new model, with what stays in the study: its training results, its patients and all its code weights."""

    model: StoredModel
    training: Training
    patients: list[str] = field(default_factory=list)
    code_weights: "pa.Table | None" = None


class ModelFiles:
    def __init__(self, folder: PhenotypeFolder) -> None:
        self.folder = folder
        self.scores = folder.path / "scores.parquet"
        self.score_terms = folder.path / "score_terms.parquet"
        self.summary = folder.path / "scores.json"
        self.history = folder.path / "models"

    def training(self, model_id: str) -> Path:
        return self.history / model_id / "training.json"

    def code_weights(self, model_id: str) -> Path:
        return self.history / model_id / "code_weights.parquet"

    def model(self) -> StoredModel | None:
        return read_model(self.folder.model) if self.folder.model.exists() else None

    def scores_hash(self, model: StoredModel) -> str:
        return fingerprint(self.folder.record().tables_hash, model.id, model.threshold, model.stale)

    def current_summary(self, model: StoredModel | None) -> ScoringSummary | None:
        """None unless the scores on disk came from this model and the present tables."""
        if model is None or not all(path.exists() for path in (self.summary, self.scores, self.folder.scores)):
            return None
        try:
            summary = ScoringSummary.model_validate_json(self.summary.read_bytes())
        except ValidationError:
            return None
        current = summary.scores_hash == self.scores_hash(model)
        return summary.model_copy(update={"study": self.folder.study.path}) if current else None

    def current(self) -> tuple[StoredModel, ScoringSummary]:
        model = self.model()
        summary = self.current_summary(model)
        if model is None or summary is None:
            raise UserError(
                f"{self.folder.scores} is missing or out of date. "
                f"Make it with: nlp-pheno score {self.folder.study.path} -p {self.folder.name}"
            )
        return model, summary

    def forget_scores(self) -> None:
        for path in (self.summary, self.folder.scores, self.scores, self.score_terms):
            path.unlink(missing_ok=True)
        forget_report(self.folder)

    def save_training(self, fitted: Fitted) -> None:
        model_id = fitted.model.id
        (self.history / model_id).mkdir(parents=True, exist_ok=True)
        write_text(self.training(model_id), fitted.training.model_copy(update={"model_id": model_id}).model_dump_json())
        if fitted.code_weights is not None:
            import pyarrow.parquet as pq

            with replacing(self.code_weights(model_id)) as partial:
                pq.write_table(fitted.code_weights, partial)

    def save_model(self, model: StoredModel) -> None:
        """Make it the study's model. Every model that the user has had a hand in stays in the history folder."""
        try:
            replaced = self.model()
        except UserError:
            replaced = None
            self.history.mkdir(exist_ok=True)
            shutil.copy(
                self.folder.model, self.history / f"unreadable-{fingerprint(self.folder.model.read_bytes())}.json"
            )
        for each in (replaced, model):
            if each and each.kept:
                (self.history / each.id).mkdir(parents=True, exist_ok=True)
                write_text(self.history / each.id / "model.json", _as_json(each.model_copy(update={"stale": None})))
        write_text(self.folder.model, _as_json(model))
        if replaced and replaced.id != model.id and not (self.history / replaced.id / "model.json").exists():
            shutil.rmtree(self.history / replaced.id, ignore_errors=True)


def _as_json(model: StoredModel) -> str:
    return model.model_dump_json(indent=2, exclude_none=True) + "\n"


def read_training(folder: PhenotypeFolder) -> Training | None:
    """How the study's model was fitted. None for one that came from another site."""
    files = ModelFiles(folder)
    model = files.model()
    if model is None or not files.training(model.id).exists():
        return None
    return Training.model_validate_json(files.training(model.id).read_bytes())
