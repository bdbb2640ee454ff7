"""`train`: fit the model that the user asks for, and score the study with it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from pydantic import ValidationError

from nlp_pheno.errors import UserError
from nlp_pheno.reports.document import Block
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.charts import training_charts
from nlp_pheno.study.labelling.label_entries import settle
from nlp_pheno.study.labelling.label_files import read_label_file, store_entries
from nlp_pheno.study.labelling.labels import verdicts
from nlp_pheno.study.modelling.methods import TRAINABLE, method_of
from nlp_pheno.study.modelling.methods.base import Options
from nlp_pheno.study.modelling.model_files import ModelFiles, ScoringSummary, read_training
from nlp_pheno.study.modelling.model_inputs import ModelInputs
from nlp_pheno.study.modelling.scoring import publish_fitted, with_threshold

DEFAULT_MODEL = "cv-lasso"


def train(
    folder: PhenotypeFolder,
    model: str = DEFAULT_MODEL,
    labels: Path | None = None,
    threshold: float | None = None,
    options: Mapping[str, bool | float | None] | None = None,
) -> ScoringSummary:
    """Fit on the study's labels, or on those in the file `labels`, which then join the study."""
    if model not in TRAINABLE:
        raise UserError(f"There is no model {model}. Choose from: {', '.join(TRAINABLE)}.")
    method, chosen = TRAINABLE[model], _options(model, options or {})
    if labels and not method.uses_labels:
        raise UserError(f"{model} does not learn from labels. To judge it by them, give them to `validate`.")
    with folder.study.writing():
        inputs = ModelInputs(folder)
        entries = read_label_file(folder, labels)[0] if labels else []
        given = settle(entries) if labels else None
        charts = training_charts(folder, inputs.population, given, method.pool_only)
        fitted, notes = method.fit(inputs, charts, chosen), list(charts.notes) if method.uses_labels else []
        if given and (others := len(verdicts(folder).keys() - given.keys())):
            notes.append(f"Only {labels} was used. Train without `labels=` to add {others:,} other labelled charts.")
        trained = fitted.model.model_copy(update={"origin": "trained", "kept": True})
        if threshold is not None:
            trained = with_threshold(trained, threshold)
        store_entries(folder, entries)
        return publish_fitted(inputs, replace(fitted, model=trained), notes)


def training_results(folder: PhenotypeFolder) -> Iterator[Block]:
    """Nothing for a model that was fitted in another study."""
    if training := read_training(folder):
        if training.cases:
            yield f"Trained on {training.cases:,} cases and {training.noncases:,} non-cases (with any possible ones)."
        for reason, names in training.dropped_features.items():
            yield f"Features left out, {reason}: {', '.join(names) if len(names) <= 8 else len(names)}."
        yield from method_of(ModelFiles(folder).current()[0]).training_results(training)


def models_with(option: str) -> list[str]:
    return [name for name, method in TRAINABLE.items() if option in method.options_type.model_fields]


def _options(model: str, options: Mapping[str, bool | float | None]) -> Options:
    """False and None mean that an option was not given."""
    given = {name: value for name, value in options.items() if value is not None and value is not False}
    for name in given:
        if model not in (suits := models_with(name)):
            raise UserError(f"`{name}=` is for `model=` {' or '.join(suits)}, not for {model}.")
    try:
        return TRAINABLE[model].options_type.model_validate(given)
    except ValidationError as error:
        raise UserError(f"`{error.errors()[0]['loc'][0]}=`: {error.errors()[0]['msg']}.") from None
