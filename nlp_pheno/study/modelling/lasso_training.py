"""Training the two LASSO models on a study's labelled charts."""

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import train_test_split

from nlp_pheno.definitions.features import HAS_EVIDENCE
from nlp_pheno.errors import UserError
from nlp_pheno.models.cv_lasso import CVLasso
from nlp_pheno.models.enrichment import intercept_shifts
from nlp_pheno.models.odds import Array, expit
from nlp_pheno.models.stored import Coefficient, Linear
from nlp_pheno.study.labelling.charts import Charts, Weighting, weigh_to_population
from nlp_pheno.study.modelling.feature_titles import feature_title
from nlp_pheno.study.modelling.model_files import Fitted
from nlp_pheno.study.modelling.model_inputs import POOL, ModelInputs, feature_of, read_features
from nlp_pheno.study.modelling.new_model import CannotFit, new_model, require_labels
from nlp_pheno.validation.discrimination import discrimination
from nlp_pheno.validation.results import Discrimination, PathStep, Training
from nlp_pheno.validation.thresholds import threshold_table

_FEWEST_WITH_A_CODE = 3
_HIGH_INFLATION = 3


@dataclass(frozen=True)
class _Matrix:
    """The charts' features that can teach something, with each missing value replaced by its column's mean."""

    names: list[str]
    values: Array
    means: Array
    dropped: dict[str, list[str]]

    def path(self, penalties: Array, criteria: Array, path: Array) -> list[PathStep]:
        return [
            PathStep(
                penalty=penalty, criterion=criterion, coefficients={self.names[i]: row[i] for i in np.flatnonzero(row)}
            )
            for penalty, criterion, row in zip(penalties, criteria, path, strict=True)
        ]

    def coefficient(self, inputs: ModelInputs, column: int, weight: float) -> Coefficient:
        name = self.names[column]
        return Coefficient(
            name=name, title=feature_title(inputs.lexicon, name), weight=weight, missing_as=self.means[column]
        )


def train_cv_lasso(
    inputs: ModelInputs, charts: Charts, prevalence: float | None = None, as_published: bool = False
) -> Fitted:
    """`prevalence` is given only for charts that were chosen by outcome, and moves the intercept."""
    require_labels(charts)
    population = inputs.population
    weighting, shift = weigh_to_population(charts, population, population.eligible, "this study's patients"), 0.0
    if prevalence is not None:
        if not 0 < prevalence < 1:
            raise UserError(f"The prevalence {prevalence:g} must be above 0 and below 1: write 2% as 0.02.")
        shift = math.log(prevalence / (1 - prevalence)) - math.log(charts.cases.sum() / (~charts.cases).sum())
        words = f"Probabilities are calibrated to a prevalence of {prevalence:g}, by shifting the intercept."
        weighting = Weighting(np.ones(len(charts.ids)), True, words)
    elif as_published:
        weighting = _unweighted(charts)
    is_enriched = bool(np.ptp(weighting.weights))
    matrix = _matrix(inputs, charts, inputs.columns + [HAS_EVIDENCE] * is_enriched, weighting.weights)
    lasso = CVLasso().fit(matrix.values, charts.cases)
    _selected(lasso.coef_[0], charts)
    slopes, has_evidence = lasso.coef_[0].copy(), population.has_evidence[charts.rows]
    without = with_evidence = shift
    if is_enriched:
        fitted = lasso.decision_function(matrix.values)
        without, with_evidence = intercept_shifts(fitted, charts.cases, weighting.weights, has_evidence)
        if HAS_EVIDENCE in matrix.names:
            slopes[matrix.names.index(HAS_EVIDENCE)] += with_evidence - without
    coefficients = [
        matrix.coefficient(inputs, column, slopes[column]).model_copy(
            update={"stability": float(lasso.stability_[column])}
        )
        for column in np.flatnonzero(slopes).tolist()
    ]
    parameters = Linear(
        intercept=lasso.intercept_[0] + without,
        coefficients=coefficients,
        needs_evidence=bool((population.has_evidence | population.in_pool)[charts.rows].all()),
    )
    # With a stated prevalence, accuracy is counted at that prevalence too.
    weights = weighting.weights * np.exp(shift * charts.cases)
    held_out = expit(lasso.held_out_ + np.where(has_evidence, with_evidence, without))
    training = _training("cv-lasso", charts, matrix).model_copy(
        update={
            "penalty": lasso.penalty_,
            "path": matrix.path(lasso.penalties_, lasso.deviance_, lasso.path_),
            "parts": [discrimination("cross-validation", held_out, charts.cases, weights)],
            "thresholds": threshold_table(held_out, charts.cases, weights),
            "notes": _heavy_chart(weights[charts.cases]),
        }
    )
    reads = [coefficient.name for coefficient in coefficients]
    return Fitted(
        new_model(inputs, "cv-lasso", parameters, reads, weighting.words, weighting.calibrated), training, charts.ids
    )


def train_bic_lasso(inputs: ModelInputs, charts: Charts, with_text: bool = False, as_published: bool = False) -> Fitted:
    """Select on two thirds of the pool's charts, test on the rest, then refit the same variables on all."""
    from nlp_pheno.models.bic_lasso import BICLasso
    from nlp_pheno.models.logistic import variance_inflation

    require_labels(charts)
    population, declared = inputs.population, inputs.lexicon.all_features
    weighting = weigh_to_population(charts, population, population.eligible & population.in_pool, "the coded pool")
    weighting = _unweighted(charts) if as_published else weighting
    columns = [name for name in inputs.columns if with_text or not declared[feature_of(name)].reads_notes]
    matrix = _matrix(inputs, charts, columns, weighting.weights)
    everything = matrix.values, charts.cases, weighting.weights
    order = np.lexsort((*matrix.values.T, weighting.weights, charts.cases))
    fit, test = train_test_split(order, test_size=1 / 3, stratify=charts.cases[order], random_state=0)

    def part(name: str, rows: Array) -> Discrimination:
        return discrimination(
            name, lasso.predict_proba(matrix.values[rows])[:, 1], charts.cases[rows], weighting.weights[rows]
        )

    lasso = BICLasso(shrunken_bic=as_published).fit(*(values[order if as_published else fit] for values in everything))
    lasso.refit(*(values[fit] for values in everything))
    parts = [part("training two thirds", fit), part("held-out third", test)]
    lasso.refit(*everything)
    coefficients = [
        matrix.coefficient(inputs, column, lasso.coef_[0, column]).model_copy(
            update={"odds_ratio": tuple(lasso.odds_ratios_[column].tolist())}
        )
        for column in _selected(lasso.coef_[0], charts)
    ]
    inflation = dict(zip(matrix.names, variance_inflation(matrix.values).tolist(), strict=True))
    notes = ["The classes were separated, so the estimates have Firth's correction."] if lasso.firth_ else []
    if inflated := [part.name for part in coefficients if inflation[part.name] >= _HIGH_INFLATION]:
        notes.append(f"Variance inflation is high for {', '.join(inflated)}, which blurs the odds ratios.")
    training = _training("bic-lasso", charts, matrix).model_copy(
        update={
            "penalty": lasso.penalty_,
            "path": matrix.path(lasso.penalties_, lasso.bic_, lasso.path_),
            "variance_inflation": {name: value if math.isfinite(value) else None for name, value in inflation.items()},
            "parts": [*parts, part("final refit, on all", order)],
            "thresholds": threshold_table(lasso.predict_proba(matrix.values)[:, 1], charts.cases, weighting.weights),
            "notes": notes,
        }
    )
    parameters = Linear(intercept=lasso.intercept_[0], coefficients=coefficients, pool_only=True)
    reads = [POOL, *(coefficient.name for coefficient in coefficients)]
    return Fitted(
        new_model(inputs, "bic-lasso", parameters, reads, weighting.words, weighting.calibrated), training, charts.ids
    )


def _heavy_chart(case_weights: Array) -> list[str]:
    share = case_weights.max() / case_weights.sum()
    if share < max(0.15, 3 / len(case_weights)):
        return []
    return [
        f"One chart stands for {share:.0%} of the cases, so the probabilities are rough. Sample more, and train again."
    ]


def _unweighted(charts: Charts) -> Weighting:
    words = "Probabilities are uncalibrated: as published, they are right only for patients like those labelled."
    return Weighting(np.ones(len(charts.ids)), False, words)


def _matrix(inputs: ModelInputs, charts: Charts, columns: list[str], weights: Array) -> _Matrix:
    dropped: dict[str, list[str]] = defaultdict(list)
    if absent := [name for name in inputs.lexicon.all_features if not inputs.is_available(name)]:
        dropped["not available"] = absent
    kept, means = {}, []
    for name, values in read_features(inputs.folder, columns, charts.ids).items():
        known = ~np.isnan(values)
        if name != feature_of(name) and np.nansum(values) < _FEWEST_WITH_A_CODE:
            dropped[f"codes of fewer than {_FEWEST_WITH_A_CODE} labelled patients"].append(name)
        elif not known.any() or not np.ptp(values[known]):
            dropped["the same for every labelled patient"].append(name)
        else:
            means.append(np.average(values[known], weights=weights[known]))
            kept[name] = np.where(known, values, means[-1])
    if not kept:
        raise CannotFit(
            "Every feature is constant among the labelled patients. Label patients both with and without evidence."
        )
    return _Matrix(list(kept), np.column_stack(list(kept.values())), np.array(means), dict(dropped))


def _selected(coefficients: Array, charts: Charts) -> Array:
    if not coefficients.any():
        raise CannotFit(
            f"No feature tells the cases from the non-cases among the {len(charts.ids):,} labelled charts. "
            "Check that the labels are for this condition, or label more charts."
        )
    return np.flatnonzero(coefficients)


def _training(model: str, charts: Charts, matrix: _Matrix) -> Training:
    cases = int(charts.cases.sum())
    return Training(
        model=model,
        cases=cases,
        noncases=len(charts.ids) - cases,
        left_out=charts.left_out,
        dropped_features=matrix.dropped,
    )
