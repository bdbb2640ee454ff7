"""`train`: fit the model that the user asks for, and score the study with it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from pydantic import ValidationError

from nlp_pheno.errors import UserError
from nlp_pheno.reports.document import Block
from nlp_pheno.reports.masking.estimates import accuracy_table
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.charts import training_charts
from nlp_pheno.study.labelling.label_files import read_label_file, store_entries
from nlp_pheno.study.labelling.labels import settle, verdicts
from nlp_pheno.study.modelling.choosing import fit_default
from nlp_pheno.study.modelling.methods import METHODS, method_of
from nlp_pheno.study.modelling.methods.base import Options, require_labels
from nlp_pheno.study.modelling.model_files import ModelFiles, ScoringSummary, read_training
from nlp_pheno.study.modelling.model_inputs import ModelInputs
from nlp_pheno.study.modelling.scores import EarlierScores
from nlp_pheno.study.modelling.scoring import publish, with_threshold
from nlp_pheno.study.modelling.updating import Choice


def train(
    folder: PhenotypeFolder,
    model: str | None = None,
    labels: Path | None = None,
    threshold: float | None = None,
    options: Mapping[str, bool | float | None] | None = None,
) -> ScoringSummary:
    """Fit on the study's labels, or on those in the file `labels`, which then join the study.

    With no `model` it is chosen as `run` chooses, unless an option is given: then it is the first that has it.
    """
    given = {name: value for name, value in (options or {}).items() if value is not None and value is not False}
    model = model or next((models_with(name)[0] for name in given), None)
    if model and model not in METHODS:
        raise UserError(f"There is no model {model}. Choose from: {', '.join(METHODS)}.")
    method, chosen = (METHODS[model], _options(model, given)) if model else (None, Options())
    if labels and method and not method.uses_labels:
        raise UserError(f"{model} does not learn from labels. To judge it by them, give them to `validate`.")
    with folder.study.writing_results():
        inputs = ModelInputs(folder)
        entries = read_label_file(folder, labels)[0] if labels else []
        in_file = settle(entries) if labels else None
        charts = training_charts(folder, inputs.population, in_file, bool(method and method.pool_only))
        fitted = method.fit(inputs, charts, chosen) if method else fit_default(inputs, charts)
        if labels and not method and not fitted.patients:
            require_labels(charts)
        notes = list(charts.notes) if not method or method.uses_labels else []
        if in_file and (others := len(verdicts(folder).keys() - in_file.keys())):
            notes.append(f"Only {labels} was used. Train without `labels=` to add {others:,} other labelled charts.")
        fitted = fitted.with_model(origin="trained", kept=True, options=given)
        if threshold is not None:
            fitted = replace(fitted, model=with_threshold(fitted.model, threshold))
        store_entries(folder, entries)
        return publish(inputs, Choice(fitted.model, "fitted", fitted, notes), EarlierScores.read(folder))


def training_results(folder: PhenotypeFolder) -> Iterator[Block]:
    """Nothing for a model that was fitted in another study."""
    if training := read_training(folder):
        if training.cases:
            yield f"Trained on {training.cases:,} cases and {training.noncases:,} non-cases (with any possible ones)."
        if used := training.model_labels:
            yield (
                f"It learnt from {used.answers:,} model-labelled charts, and put those answers' sensitivity at "
                f"{used.sensitivity:.0%} and specificity at {used.specificity:.0%}."
            )
        for reason, names in training.dropped_features.items():
            yield f"Features left out, {reason}: {', '.join(names) if len(names) <= 8 else len(names)}."
        yield from method_of(ModelFiles(folder).current()[0]).training_results(training)
        if training.comparisons and not training.sweeps:
            yield accuracy_table(
                "Cross-validated on the labels and weighted to the study, in %", "", training.comparisons
            )


def models_with(option: str) -> list[str]:
    return [name for name, method in METHODS.items() if option in method.options_type.model_fields]


def _options(model: str, given: Mapping[str, bool | float]) -> Options:
    for name in given:
        if model not in (suits := models_with(name)):
            raise UserError(f"`{name}=` is for `model=` {' or '.join(suits)}, not for {model}.")
    try:
        return METHODS[model].options_type.model_validate(given)
    except ValidationError as error:
        raise UserError(f"`{error.errors()[0]['loc'][0]}=`: {error.errors()[0]['msg']}.") from None
