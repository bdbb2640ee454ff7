"""Scoring a study: at the end of a run, with its stored model, or with a model from elsewhere."""

import math
from collections import Counter
from pathlib import Path

import numpy as np

from nlp_pheno.definitions.loading import is_as_bundled
from nlp_pheno.errors import UserError
from nlp_pheno.models.stored import StoredModel
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.charts import labels_hash, record_training, trained_on
from nlp_pheno.study.modelling.changes import write_changes
from nlp_pheno.study.modelling.cohort_stage import write_cohort
from nlp_pheno.study.modelling.methods import method_of
from nlp_pheno.study.modelling.model_files import ModelFiles, ScoringSummary, read_model
from nlp_pheno.study.modelling.model_inputs import ModelInputs
from nlp_pheno.study.modelling.scores import EarlierScores, apply_model, write_scores
from nlp_pheno.study.modelling.updating import USERS_THRESHOLD, Choice, choose_model
from nlp_pheno.study.modelling.validations import validations_of
from nlp_pheno.version import VERSION


def score_after_run(folder: PhenotypeFolder) -> ScoringSummary:
    """Score with the user's model if there is one, and otherwise with the default."""
    with folder.study.writing_results():
        model, labels = ModelFiles(folder.settled).model(), labels_hash(folder)
        summary = ModelFiles(folder).current_summary(model)
        if model and summary and (model.kept or summary.labels_hash == labels):
            return summary.model_copy(update={"action": "unchanged", "moves": None, "changes": {}})
        inputs, earlier = ModelInputs(folder), EarlierScores.read(folder.settled)
        return publish(inputs, choose_model(inputs, model, earlier), earlier, labels)


def score(folder: PhenotypeFolder, model_file: Path | None = None, threshold: float | None = None) -> ScoringSummary:
    """Apply the study's model, or the one in `model_file`, perhaps with another threshold."""
    with folder.study.writing_results():
        files, inputs = ModelFiles(folder), ModelInputs(folder)
        model = read_model(model_file) if model_file else files.model()
        if model is None or not (model_file or files.current_summary(model)):
            score_after_run(folder)
            model = read_model(folder.model)
        notes = _check_fit(inputs, model, model_file or folder.model)
        imported = model_file is not None and not files.training(model.id).exists()
        if model_file:
            model = _adopt(model, imported)
        if threshold is not None:
            model = with_threshold(model, threshold)
        earlier = EarlierScores.read(folder)
        labels = earlier.summary.labels_hash if earlier and not model_file else ""
        return publish(inputs, Choice(model, "imported" if imported else "rescored", notes=notes), earlier, labels)


def _check_fit(inputs: ModelInputs, model: StoredModel, path: Path) -> list[str]:
    """Refuses a model that does not suit the study, and returns what the user should know of one that does."""
    if model.phenotype != inputs.folder.name:
        raise UserError(f"{path} is a model of {model.phenotype}, not of {inputs.folder.name}.")
    fault, redefined = inputs.lacking(model), ", ".join(inputs.redefined(model))
    if redefined and not fault and model.version != VERSION and is_as_bundled(inputs.lexicon):
        return [f"The model is from nlp-pheno {model.version}, whose lexicon differed for: {redefined}."]
    if fault or redefined:
        raise UserError(
            f"The model in {path} cannot score this study: {fault or f'defined differently here: {redefined}'}. "
            "Run with the lexicon and tables that it was trained on, or train a model here."
        )
    return []


def _adopt(model: StoredModel, imported: bool) -> StoredModel:
    method = method_of(model)
    update: dict[str, object] = {"kept": True}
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
    return model.model_copy(update={"threshold": float(threshold), "threshold_origin": USERS_THRESHOLD, "kept": True})


def publish(inputs: ModelInputs, choice: Choice, earlier: EarlierScores | None, labels: str = "") -> ScoringSummary:
    """Write the model, its scores, and the cohort that follows."""
    folder, population, files = inputs.folder, inputs.population, ModelFiles(inputs.folder)
    model, notes = choice.model, list(choice.notes)
    if choice.fitted:
        files.save_training(choice.fitted)
        record_training(folder, model.id, choice.fitted.patients)
        notes += choice.fitted.training.notes
    scores = apply_model(model, inputs)
    same_as = []
    is_same_model = earlier and (earlier.summary.model_id, earlier.summary.threshold) == (model.id, model.threshold)
    if earlier and is_same_model and earlier.equal(population.ids, scores):
        same_as = sorted({earlier.summary.scores_hash, *earlier.summary.same_as} - {files.scores_hash(model)})
    rules = population.plain_rules(with_own=not inputs.lexicon.cohort.cases)
    probabilities = scores.probability[~np.isnan(scores.probability)]
    summary = ScoringSummary(
        phenotype=folder.name,
        study=folder.study.path,
        action=choice.action,
        model=model.name,
        model_id=model.id,
        scores_hash=files.scores_hash(model),
        same_as=same_as,
        labels_hash=labels,
        kept=model.kept,
        uses_labels=bool(trained_on(folder, model.id)),
        patients=len(population.ids),
        scored=int((~np.isnan(scores.score)).sum()),
        with_evidence=int((population.has_evidence & population.eligible).sum()),
        predicted=int((scores.predicted == 1).sum()),
        plain_rules={name: int(rule[population.eligible].sum()) for name, rule in rules.items()},
        mean_probability=float(probabilities.mean()) if len(probabilities) else None,
        threshold=model.threshold,
        threshold_origin=model.threshold_origin,
        calibration=model.calibration,
        notes=notes,
    )
    files.forget_scores()
    files.save_model(model)
    write_scores(folder, scores, model.name)
    summary = summary.model_copy(update=write_cohort(folder, model.name))
    if earlier:
        changes = write_changes(inputs, earlier).to_pydict()
        summary.moves, summary.changes = (
            (changes["now"].count("case"), changes["was"].count("case")),
            Counter(changes["cause"]),
        )
        if validations_of(folder, earlier.summary) and not validations_of(folder, summary):
            summary.notes.append("The study's validation belongs to the earlier cohort. Run `validate` again.")
    files.save_summary(summary)
    return summary
