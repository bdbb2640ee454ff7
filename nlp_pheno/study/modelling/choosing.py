"""The default model: the same at every size of study, and judged on its labels where it has any."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from nlp_pheno.arrays import Array
from nlp_pheno.study.labelling.charts import Charts, weigh_to_population
from nlp_pheno.study.modelling.methods import method_of
from nlp_pheno.study.modelling.methods.base import CannotFit, Fitted, require_labels
from nlp_pheno.study.modelling.methods.cv_lasso import CVLasso, CVLassoOptions
from nlp_pheno.study.modelling.methods.latent_class.method import LatentClass, LatentClassOptions
from nlp_pheno.study.modelling.model_files import read_training
from nlp_pheno.study.modelling.model_inputs import ModelInputs
from nlp_pheno.validation.thresholds import count_accuracy, is_clearly_better

# The LASSO is tried only on this many cases, and as many non-cases.
_FEWEST_TO_COMPARE = 10


def fit_default(inputs: ModelInputs, charts: Charts) -> Fitted:
    """The latent-class model, unless the LASSO does clearly better on the labels.

    Once it has, it stays until it does clearly worse, so that one more label cannot swap them back.
    """
    fitted = LatentClass.fit(inputs, charts, LatentClassOptions())
    fits = [fitted]
    with suppress(CannotFit):
        require_labels(charts, _FEWEST_TO_COMPARE)
        fits.append(CVLasso.fit(inputs, charts, CVLassoOptions()))
    if not any(each.patients for each in fits):
        return fitted
    population = inputs.population
    weights = weigh_to_population(charts, population, population.eligible, "").weights
    held_out = {each.model.name: _held_out(each, inputs, charts) for each in fits}
    predicted = {each.model.name: held_out[each.model.name] >= (each.model.threshold or 1) for each in fits}
    predicted |= {name: rule[charts.rows] for name, rule in population.plain_rules().items()}
    comparisons = [count_accuracy(name, own, charts.cases, weights) for name, own in predicted.items()]
    notes, earlier = [], read_training(inputs.folder.settled)
    if len(fits) > 1:
        fitted, rival = reversed(fits) if earlier and earlier.comparisons and earlier.model == CVLasso.name else fits
        names = rival.model.name, fitted.model.name
        wins = is_clearly_better(held_out[names[0]], held_out[names[1]], charts.cases, weights)
        notes.append(f"In cross-validation, {names[0]} did {'' if wins else 'not do '}clearly better than {names[1]}.")
        fitted = rival if wins else fitted
    update = {"comparisons": comparisons, "notes": [*notes, *fitted.training.notes], **charts.counts}
    return replace(fitted, training=fitted.training.model_copy(update=update))


def _held_out(fitted: Fitted, inputs: ModelInputs, charts: Charts) -> Array:
    """A model that saw no label needs no folds."""
    if fitted.held_out is not None:
        return fitted.held_out
    return np.asarray(method_of(fitted.model).score(inputs).probability[charts.rows])
