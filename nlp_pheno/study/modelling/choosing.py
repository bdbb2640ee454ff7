"""The default model: the best that the study allows, judged on its labels where it has any."""

from dataclasses import replace
from typing import Any

import numpy as np

from nlp_pheno.arrays import Array
from nlp_pheno.study.labelling.charts import Charts, weigh_to_population
from nlp_pheno.study.modelling.methods import AUTOMATIC, CHALLENGERS, method_of
from nlp_pheno.study.modelling.methods.base import CannotFit, Fitted, Method
from nlp_pheno.study.modelling.model_inputs import ModelInputs
from nlp_pheno.validation.thresholds import count_accuracy, is_clearly_better


def fit_default(inputs: ModelInputs, charts: Charts) -> Fitted:
    fitted = _first_that_fits(inputs, charts)
    rivals = [found for method in CHALLENGERS if isinstance(found := _try(method, inputs, charts), Fitted)]
    if not fitted.patients and not rivals:
        return fitted
    population = inputs.population
    weights = weigh_to_population(charts, population, population.eligible, "").weights
    held_out = {each.model.name: _held_out(each, inputs, charts) for each in (fitted, *rivals)}
    predicted = {
        each.model.name: held_out[each.model.name] >= (each.model.threshold or 1) for each in (fitted, *rivals)
    }
    predicted |= {name: rule[charts.rows] for name, rule in population.plain_rules().items()}
    comparisons = [count_accuracy(name, own, charts.cases, weights) for name, own in predicted.items()]
    notes = []
    for rival in rivals:
        names = rival.model.name, fitted.model.name
        wins = is_clearly_better(held_out[names[0]], held_out[names[1]], charts.cases, weights)
        notes.append(f"In cross-validation, {names[0]} did {'' if wins else 'not do '}clearly better than {names[1]}.")
        fitted = rival if wins else fitted
    update = {"comparisons": comparisons, "notes": [*notes, *fitted.training.notes], **charts.counts}
    return replace(fitted, training=fitted.training.model_copy(update=update))


def _first_that_fits(inputs: ModelInputs, charts: Charts) -> Fitted:
    reasons: list[str] = []
    for method in AUTOMATIC:
        found = _try(method, inputs, charts)
        if isinstance(found, Fitted):
            return found.with_model(fallback_reason=reasons[0]) if reasons else found
        reasons.append(found)
    raise CannotFit(" ".join(reasons))


def _try(method: type[Method[Any, Any]], inputs: ModelInputs, charts: Charts) -> Fitted | str:
    """The fit, or why there is none."""
    try:
        return method.fit_automatically(inputs, charts)
    except CannotFit as error:
        return str(error)


def _held_out(fitted: Fitted, inputs: ModelInputs, charts: Charts) -> Array:
    """A model that saw no label needs no folds. A rule's yes or no stands for its probability."""
    if fitted.held_out is not None:
        return fitted.held_out
    scores = method_of(fitted.model).score(inputs)
    return np.where(np.isnan(scores.probability), scores.predicted, scores.probability)[charts.rows]
