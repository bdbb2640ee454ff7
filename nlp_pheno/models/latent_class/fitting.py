"""Finding the most probable parameters, given the patients' counts and any labels."""

from dataclasses import dataclass

import numpy as np

from nlp_pheno import late
from nlp_pheno.arrays import Array
from nlp_pheno.models.latent_class import likelihood
from nlp_pheno.models.latent_class.likelihood import (
    CASE,
    CLASS_OF,
    DEFINING,
    CountTable,
    Parameters,
    Patients,
    by_class,
)
from nlp_pheno.models.latent_class.priors import rate_prior, share_prior
from nlp_pheno.models.odds import log_sum

# The model is only roughly true, so a large study must not outvote the priors: its likelihood is scaled to count as
# much as this many patients with evidence. Labels are never scaled.
_EFFECTIVE_PATIENTS = 200
# Patients with evidence, and those without, are each thinned to this many.
_MOST_PATIENTS = 20_000
# No parameter moves further from its prior mean than this many deviations.
_REACH = 4
# The chance that a reviewer's label is wrong.
_MISLABELLED = 0.04
_NEARLY_ALL = 0.9
_FOLDS = 5


@dataclass(frozen=True)
class Fit:
    parameters: Parameters
    point: Array
    """Each parameter's distance from its prior mean, in deviations."""
    loss: float
    converged: bool


class Problem:
    """`labels` has 1 or 0 for a labelled patient, and NaN for any other. Someone must have defining evidence."""

    def __init__(self, patients: Patients, labels: Array) -> None:
        has_evidence, self._labelled = patients.defining > 0, np.flatnonzero(~np.isnan(labels))
        known = patients.age[~np.isnan(patients.age)]
        self._mean_age = float(np.round(known.mean())) if len(known) else 0.0
        rows, weights = _representatives(patients, has_evidence)
        self._weights = np.append(weights * min(1, _EFFECTIVE_PATIENTS / has_evidence.sum()), 0 * self._labelled)
        self._cases = labels[self._labelled] == 1
        self._all, self._own = patients, patients.take(np.append(rows, self._labelled))
        self._covariates = self._own.covariates(self._mean_age)
        self._selected_on = [
            name
            for name, each in patients.indicators.items()
            if each.kind in DEFINING and np.mean(each.count > 0) >= _NEARLY_ALL
        ]
        self._tables = {
            name: CountTable(each, self._own.encounters, name in self._selected_on)
            for name, each in self._own.indicators.items()
        }
        self._share_prior = share_prior(float(has_evidence.mean()))
        self._rate_prior = np.array([rate_prior(each.kind) for each in patients.indicators.values()])

    def fit(self) -> Fit:
        """The best of several starts: at the prior means, with many mild cases, and with few severe ones."""
        used, starts = np.ones(len(self._cases), dtype=bool), []
        for milder in (0, 1.5, -1.5):
            shares, rates = np.zeros(self._share_prior.shape[:-1]), np.zeros(self._rate_prior.shape[:-1])
            shares[CASE, 0], rates[:, CASE, 0] = milder / 2, -milder
            starts.append(np.append(shares, rates))
        return min((self._solve(start, used) for start in starts), key=lambda fit: round(fit.loss, 1))

    def held_out(self, whole: Fit) -> Array:
        """Each labelled patient's log-odds, from a fit that lacked their label."""
        folds, scores = np.argsort(np.argsort(self._cases, kind="stable")) % _FOLDS, np.empty(len(self._cases))
        for fold in np.unique(folds):
            out = folds == fold
            parameters = self._solve(whole.point, ~out).parameters
            scores[out] = likelihood.log_odds(parameters, self._all.take(self._labelled[out]))
        return scores

    def _solve(self, start: Array, used: Array) -> Fit:
        bounds = late.optimize.Bounds(-_REACH, _REACH)
        options = {"maxiter": 500, "ftol": 1e-6}
        found = late.optimize.minimize(self._loss, start, (used,), "L-BFGS-B", jac=True, bounds=bounds, options=options)
        return Fit(self._parameters(found.x), found.x, float(found.fun), bool(found.success))

    def _parameters(self, point: Array) -> Parameters:
        parts = np.split(point, [self._share_prior[..., 0].size])
        shares, rates = (
            prior[..., 0] + prior[..., 1] * part.reshape(prior.shape[:-1])
            for prior, part in zip((self._share_prior, self._rate_prior), parts, strict=True)
        )
        return Parameters(shares, dict(zip(self._tables, rates, strict=True)), self._mean_age, self._selected_on)

    def _loss(self, point: Array, used: Array) -> tuple[float, Array]:
        """The negative log posterior and its gradient. Only the labels that are `used` count."""
        parameters = self._parameters(point)
        log_share = likelihood.log_shares(parameters.shares, self._covariates)
        joint, gradients = likelihood.log_components(log_share), []
        for name, table in self._tables.items():
            log_chance, gradient = table.log_chance(parameters.rates[name])
            joint += log_chance[:, table.which]
            gradients.append(gradient)
        total = log_sum(joint)
        posterior = np.exp(joint - total)
        value, pull = float(self._weights @ total), posterior * self._weights

        # A label enters given the counts, so it does no harm that charts were chosen by their scores.
        labelled = len(total) - len(used) + np.flatnonzero(used)
        agrees = (CLASS_OF == CASE)[:, None] == self._cases[used]
        with_label = posterior[:, labelled] * np.where(agrees, 1 - _MISLABELLED, _MISLABELLED)
        value += float(np.log(with_label.sum(axis=0)).sum())
        pull[:, labelled] += with_label / with_label.sum(axis=0) - posterior[:, labelled]

        by_shares = (by_class(pull) - np.exp(log_share) * self._weights) @ self._covariates.T
        by_rates = [
            by_class(np.einsum("cu,cpu->cp", np.array([np.bincount(table.which, row) for row in pull]), gradient))
            for table, gradient in zip(self._tables.values(), gradients, strict=True)
        ]
        slope = np.append(by_shares * self._share_prior[..., 1], np.array(by_rates) * self._rate_prior[..., 1])
        return float(point @ point) / 2 - value, point - slope


def _representatives(patients: Patients, has_evidence: Array) -> tuple[Array, Array]:
    """Distinct patients and how many each represents. A large group is thinned by systematic sampling."""
    counts = [column for each in patients.indicators.values() for column in (each.count, each.trials)]
    years = np.nan_to_num(patients.age + 1).clip(0)
    first, which = likelihood.distinct_rows(*counts, patients.encounters, years)
    weights = np.bincount(which).astype(float)
    for group in (has_evidence[first], ~has_evidence[first]):
        step = max(1, weights[group].sum() / _MOST_PATIENTS)
        weights[group] = step * np.diff(np.floor(weights[group].cumsum() / step + 0.5), prepend=0)
    return first[weights > 0], weights[weights > 0]


def why_unsound(fit: Fit, patients: Patients, predicted: Array) -> str | None:
    """Why the class that is called "case" cannot be taken for the cases, if it cannot."""
    defining = patients.defining
    passed_over = (defining > 0) & ~predicted
    if not fit.converged:
        return "it did not converge"
    if predicted.sum() < 0.02 * (defining > 0).sum():
        return "it takes almost nobody with evidence for a case"
    shares = defining / patients.encounters
    if passed_over.any() and all(each[predicted].mean() < each[passed_over].mean() for each in (defining, shares)):
        return "its cases have less evidence than the patients whom it rejects"
    return None
