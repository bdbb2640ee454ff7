"""Scoring a study: at the end of a run, with its stored model, or with a model from elsewhere."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np

from nlp_pheno.errors import UserError
from nlp_pheno.files import write_text
from nlp_pheno.models.stored import StoredModel
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.charts import labels_hash, record_training, training_charts
from nlp_pheno.study.modelling.methods import AUTOMATIC, method_of, scorer_of
from nlp_pheno.study.modelling.methods.base import CannotFit, Fitted
from nlp_pheno.study.modelling.model_files import ModelFiles, ScoringSummary, read_model
from nlp_pheno.study.modelling.model_inputs import ModelInputs
from nlp_pheno.study.modelling.scores import apply_model, write_scores


def score_after_run(folder: PhenotypeFolder) -> ScoringSummary:
    """Score with the user's model if there is one, and otherwise with the best that the study allows."""
    with folder.study.writing():
        files = ModelFiles(folder)
        model, labels = files.model(), labels_hash(folder)
        summary = files.current_summary(model)
        if model and summary and (model.kept or summary.labels_hash == labels):
            return summary.model_copy(update={"action": "unchanged"})
        inputs = ModelInputs(folder)
        if model and model.kept:
            stale = inputs.mismatch(model)
            return publish(inputs, model.model_copy(update={"stale": stale}), "stale" if stale else "rescored")
        fitted, notes = _fit_automatically(inputs)
        return publish_fitted(inputs, fitted, notes, labels)


def score(folder: PhenotypeFolder, model_file: Path | None = None, threshold: float | None = None) -> ScoringSummary:
    """Apply the study's model, or the one in `model_file`, perhaps with another threshold."""
    with folder.study.writing():
        files, inputs = ModelFiles(folder), ModelInputs(folder)
        model = read_model(model_file) if model_file else files.model()
        if model is None or (not model_file and not model.kept and not files.current_summary(model)):
            score_after_run(folder)
            model = read_model(folder.model)
        if model.phenotype != folder.name:
            raise UserError(f"{model_file or folder.model} is a model of {model.phenotype}, not of {folder.name}.")
        if mismatch := inputs.mismatch(model):
            raise UserError(
                f"The model in {model_file or folder.model} cannot score this study: {mismatch}. "
                "Run with the lexicon and tables that it was trained on, or train a model here."
            )
        model = model.model_copy(update={"stale": None})
        imported = model_file is not None and not files.training(model.id).exists()
        if model_file:
            model = _adopt(model, imported)
        if threshold is not None:
            model = with_threshold(model, threshold)
        earlier = None if model_file else files.current_summary(files.model())
        labels = earlier.labels_hash if earlier else ""
        return publish(inputs, model, "imported" if imported else "rescored", labels=labels)


def _adopt(model: StoredModel, imported: bool) -> StoredModel:
    method = method_of(model)
    update: dict[str, object] = {"kept": method.predicts}
    if imported:
        update |= {"origin": "imported", "calibrated": False}
    if imported and method.gives_probabilities:
        update["calibration"] = "The model came from another study, so its probabilities are uncalibrated in this one."
    return model.model_copy(update=update)


def with_threshold(model: StoredModel, threshold: float) -> StoredModel:
    method = method_of(model)
    if method.unit == "points":
        raise UserError(f"The {model.name} has no threshold to set. Fit a model first, with `train`.")
    if not math.isfinite(threshold) or (method.gives_probabilities and not 0 < threshold < 1):
        wanted = "a probability above 0 and below 1, such as 0.9" if method.gives_probabilities else "a number of bits"
        raise UserError(f"The threshold {threshold:g} does not suit {model.name}. Give {wanted}.")
    return model.model_copy(update={"threshold": float(threshold), "threshold_origin": "set by the user", "kept": True})


def _fit_automatically(inputs: ModelInputs) -> tuple[Fitted, list[str]]:
    charts, notes = training_charts(inputs.folder, inputs.population), list[str]()
    for method in AUTOMATIC:
        try:
            if fitted := method.fit_automatically(inputs, charts):
                return fitted, [*notes, *(charts.notes if method.uses_labels else [])]
        except CannotFit as error:
            notes.append(str(error))
    raise CannotFit(" ".join(notes))


def publish_fitted(inputs: ModelInputs, fitted: Fitted, notes: Sequence[str] = (), labels: str = "") -> ScoringSummary:
    ModelFiles(inputs.folder).save_training(fitted)
    record_training(inputs.folder, fitted.model.id, fitted.patients)
    action: Literal["ranked", "fitted"] = "fitted" if method_of(fitted.model).predicts else "ranked"
    return publish(inputs, fitted.model, action, [*notes, *fitted.training.notes], labels)


def publish(
    inputs: ModelInputs,
    model: StoredModel,
    action: Literal["fitted", "rescored", "imported", "ranked", "stale"],
    notes: Sequence[str] = (),
    labels: str = "",
) -> ScoringSummary:
    """Write the model and its scores. A stale model is kept, and the ranking scores in its place."""
    folder, population, files = inputs.folder, inputs.population, ModelFiles(inputs.folder)
    method = scorer_of(model)
    scorer = method.model
    scores = apply_model(scorer, inputs)
    probabilities = scores.probability[~np.isnan(scores.probability)]
    summary = ScoringSummary(
        phenotype=folder.name,
        study=folder.study.path,
        action=action,
        model=scorer.name,
        model_id=scorer.id,
        scores_hash=files.scores_hash(model),
        labels_hash=labels,
        kept=model.kept,
        uses_labels=method.uses_labels,
        stale=model.stale and f"The stored {model.name} model is stale ({model.stale}).",
        patients=len(population.ids),
        scored=int((~np.isnan(scores.score)).sum()),
        with_evidence=int((population.has_evidence & population.eligible).sum()),
        predicted=int((scores.predicted == 1).sum()) if method.predicts else None,
        mean_probability=float(probabilities.mean()) if len(probabilities) else None,
        threshold=scorer.threshold,
        threshold_origin=scorer.threshold_origin,
        calibration=scorer.calibration,
        notes=list(notes),
    )
    files.forget_scores()
    files.save_model(model)
    write_scores(folder, population.ids, scores, scorer.name)
    write_text(files.summary, summary.model_copy(update={"study": Path()}).model_dump_json(indent=2))
    return summary
