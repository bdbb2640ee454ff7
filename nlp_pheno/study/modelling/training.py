"""`train`: fit the model that the user asks for, and score the study with it."""

from dataclasses import replace
from pathlib import Path

from nlp_pheno.errors import UserError
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.charts import Charts, training_charts
from nlp_pheno.study.labelling.label_entries import settle
from nlp_pheno.study.labelling.label_files import read_label_file, store_entries
from nlp_pheno.study.labelling.labels import verdicts
from nlp_pheno.study.modelling.model_files import Fitted, ScoringSummary
from nlp_pheno.study.modelling.model_inputs import ModelInputs
from nlp_pheno.study.modelling.new_model import CannotFit
from nlp_pheno.study.modelling.scoring import publish_fitted, with_threshold
from nlp_pheno.study.modelling.training_options import Trainable, TrainingOptions
from nlp_pheno.study.modelling.without_labels import train_phenorm, train_rule


def train(
    folder: PhenotypeFolder,
    model: Trainable = "cv-lasso",
    labels: Path | None = None,
    threshold: float | None = None,
    options: TrainingOptions | None = None,
) -> ScoringSummary:
    """Fit on the study's labels, or on those in the file `labels`, which then join the study."""
    options = options or TrainingOptions()
    options.check(model)
    if labels and model in ("phenorm", "rule"):
        raise UserError(
            f"{model} does not learn from labels. To judge it by them, use: nlp-pheno validate --labels {labels}"
        )
    with folder.study.writing():
        inputs, notes = ModelInputs(folder), []
        entries = read_label_file(folder, labels)[0] if labels else []
        if model in ("phenorm", "rule"):
            fitted = (
                train_rule(inputs) if model == "rule" else train_phenorm(inputs, asked=True, denoise=options.denoise)
            )
        else:
            if model == "bic-lasso" and not inputs.population.in_pool.any():
                raise CannotFit(
                    "bic-lasso scores the patients who have one of the lexicon's codes, and here nobody does."
                )
            given = settle(entries) if labels else None
            charts = training_charts(folder, inputs.population, given, pool_only=model == "bic-lasso")
            fitted, notes = _fit_on_labels(inputs, model, charts, options), list(charts.notes)
            if given and (others := len(verdicts(folder).keys() - given.keys())):
                notes.append(f"Only {labels} was used. Train without --labels to add {others:,} other labelled charts.")
        trained = fitted.model.model_copy(update={"origin": "trained", "kept": True})
        if threshold is not None:
            trained = with_threshold(trained, threshold)
        store_entries(folder, entries)
        return publish_fitted(inputs, replace(fitted, model=trained), notes)


def _fit_on_labels(inputs: ModelInputs, model: Trainable, charts: Charts, options: TrainingOptions) -> Fitted:
    if model == "fellegi-sunter":
        from nlp_pheno.study.modelling.code_training import train_fellegi_sunter

        return train_fellegi_sunter(inputs, charts, options)
    from nlp_pheno.study.modelling.lasso_training import train_bic_lasso, train_cv_lasso

    if model == "bic-lasso":
        return train_bic_lasso(inputs, charts, options.with_text, options.as_published)
    return train_cv_lasso(inputs, charts, options.prevalence, options.as_published)
