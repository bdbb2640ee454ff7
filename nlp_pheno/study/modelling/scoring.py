"""Scoring a study: at the end of a run, with its stored model, or with a model from elsewhere."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np

from nlp_pheno.errors import UserError
from nlp_pheno.files import write_text
from nlp_pheno.models.stored import CodeWeights, StoredModel, read_model
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.charts import labels_hash, record_training, training_charts
from nlp_pheno.study.modelling.model_files import Fitted, ModelFiles, ScoringSummary
from nlp_pheno.study.modelling.model_inputs import ModelInputs
from nlp_pheno.study.modelling.new_model import CannotFit, require_labels
from nlp_pheno.study.modelling.scores import apply_model, write_scores
from nlp_pheno.study.modelling.without_labels import ranking, train_phenorm

# `run` fits a model unasked only on this many cases, and as many non-cases.
_ENOUGH_UNASKED = 10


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
            stale = inputs.misfit(model)
            return publish(inputs, model.model_copy(update={"stale": stale}), "stale" if stale else "rescored")
        fitted, notes = _fit_unasked(inputs)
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
        if misfit := inputs.misfit(model):
            raise UserError(
                f"The model in {model_file or folder.model} cannot score this study: {misfit}. "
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
    update: dict[str, object] = {"kept": model.name != "ranking"}
    if imported:
        update |= {"origin": "imported", "calibrated": False}
    if imported and model.gives_probabilities:
        update["calibration"] = "The model came from another study, so its probabilities are uncalibrated in this one."
    return model.model_copy(update=update)


def with_threshold(model: StoredModel, threshold: float) -> StoredModel:
    if not model.gives_probabilities and not isinstance(model.parameters, CodeWeights):
        raise UserError(f"The {model.name} has no threshold to set. Train a model first, with: nlp-pheno train")
    if not math.isfinite(threshold) or (model.gives_probabilities and not 0 < threshold < 1):
        wanted = "a probability above 0 and below 1, such as 0.9" if model.gives_probabilities else "a number of bits"
        raise UserError(f"The threshold {threshold:g} does not suit {model.name}. Give {wanted}.")
    return model.model_copy(update={"threshold": threshold, "threshold_origin": "set by the user", "kept": True})


def _fit_unasked(inputs: ModelInputs) -> tuple[Fitted, list[str]]:
    notes = []
    charts = training_charts(inputs.folder, inputs.population)
    if charts.ids or charts.left_out:
        try:
            require_labels(charts, _ENOUGH_UNASKED)
            from nlp_pheno.study.modelling.lasso_training import train_cv_lasso

            return train_cv_lasso(inputs, charts), list(charts.notes)
        except CannotFit as error:
            notes.append(f"No model was trained on the labels. {error}")
    try:
        return train_phenorm(inputs), notes
    except CannotFit as error:
        return ranking(inputs), [*notes, str(error)]


def publish_fitted(inputs: ModelInputs, fitted: Fitted, notes: Sequence[str] = (), labels: str = "") -> ScoringSummary:
    ModelFiles(inputs.folder).save_training(fitted)
    record_training(inputs.folder, fitted.model.id, fitted.patients)
    action: Literal["ranked", "fitted"] = "ranked" if fitted.model.name == "ranking" else "fitted"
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
    scorer = ranking(inputs).model if model.stale else model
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
        stale=model.stale and f"The stored {model.name} model is stale ({model.stale}).",
        patients=len(population.ids),
        scored=int((~np.isnan(scores.score)).sum()),
        with_evidence=int((population.has_evidence & population.eligible).sum()),
        predicted=None if scorer.name == "ranking" else int((scores.predicted == 1).sum()),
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
