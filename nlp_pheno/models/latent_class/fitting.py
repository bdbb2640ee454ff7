"""Finding the most probable parameters, given the patients' counts and any labels."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from nlp_pheno import late
from nlp_pheno.arrays import Array
from nlp_pheno.definitions.lexicon import Course
from nlp_pheno.models.latent_class import likelihood
from nlp_pheno.models.latent_class.likelihood import (
    DEFINING,
    IS_CASE,
    CountTable,
    Indicator,
    Parameters,
    Patients,
    by_class,
)
from nlp_pheno.models.latent_class.priors import rate_prior, share_prior
from nlp_pheno.models.latent_class.scoring import log_odds
from nlp_pheno.models.odds import expit, log_sum

# A patient's weight in the fit rises from nothing over about the first so many patients with evidence, so that no one
# of a few can move the rest.
FEW_PATIENTS = 30
# The model is only roughly true, so a large study must not outvote the priors: its likelihood never counts for more
# than this many patients with evidence. Labels are never scaled.
_EFFECTIVE_PATIENTS = 200
# Patients with evidence, and those without, are each thinned to this many.
_MOST_PATIENTS = 20_000
# No parameter moves further from its prior mean than this many deviations.
_REACH = 4
# The chance that a reviewer's label is wrong.
MISLABELLED = 0.04
# A language model's sensitivity and specificity are fitted. This is their weak prior, as logits, about 80%.
_ANSWER_LOGIT, _ANSWER_DEVIATION = 1.4, 1.5
# Its errors are not truly independent of the counts, so its answers alone never count for more than this many.
_EFFECTIVE_ANSWERS = 500
_FOLDS = 5


@dataclass(frozen=True)
class Fit:
    """The posterior mode or, with `failure` saying why it was not found, the priors' means."""

    parameters: Parameters
    point: Array
    """Each parameter's distance from its prior mean, in deviations."""
    failure: str | None = None


class Problem:
    """One study's log posterior. `labels` has 1 or 0 for a labelled patient, and NaN for any other.

    `answers` are a language model's, in the same form. They are labels whose error rates are two more parameters.

    The more of an extract has evidence, the likelier that it was pulled for that evidence. So where a share f has
    some, a patient with none is taken to have entered with the chance 1 - f, and the likelihood is given entry.
    """

    def __init__(
        self, patients: Patients, labels: Array, course: Course = "chronic", answers: Array | None = None
    ) -> None:
        has_evidence, self._labelled = patients.defining > 0, np.flatnonzero(~np.isnan(labels))
        answers = np.full(len(labels), np.nan) if answers is None else answers
        only_answered = np.flatnonzero(np.isnan(labels) & ~np.isnan(answers))
        read = np.append(self._labelled, only_answered)
        self._labels, self._answers = labels[read], answers[read]
        answer_weight = _EFFECTIVE_ANSWERS / max(len(only_answered), _EFFECTIVE_ANSWERS)
        self._read_weights = np.where(np.isnan(self._labels), answer_weight, 1)
        self._error_rates = 0 if np.isnan(answers).all() else 2
        known, holders = patients.age[~np.isnan(patients.age)], int(has_evidence.sum())
        self._mean_age = float(np.round(known.mean())) if len(known) else 0.0
        self._left_out = (holders + 1) / (len(labels) + 2)
        scale = holders / (holders + FEW_PATIENTS) * _EFFECTIVE_PATIENTS / (holders + _EFFECTIVE_PATIENTS)

        # The rows of the fit: the distinct patients, the same records with no evidence, and those who were read.
        rows, weights = _representatives(patients, has_evidence)
        silent = _without_evidence(patients.take(rows))
        distinct, which = _distinct(silent)
        self._silent = slice(len(rows), len(rows) + len(distinct))
        self._silent_weights = scale * np.bincount(which, weights, len(distinct))
        self._weights = np.concatenate([scale * weights, 0 * distinct, 0 * read])
        own = _joined([patients.take(rows), silent.take(distinct), patients.take(read)])
        self._all, self._cases = patients, labels[self._labelled] == 1
        self._covariates = own.covariates(self._mean_age)
        self._table = CountTable(list(own.indicators.values()), own.encounters)
        self._has_count = _one_hot(self._table.which)
        # A patient's own column comes first, for the classes' shares.
        self._has_term = _one_hot(np.vstack([np.arange(len(own.age)), len(own.age) + self._table.which]))

        in_population = self._left_out / (1 + self._left_out)
        self._share_prior = share_prior(in_population, course)
        priors = [rate_prior(each.kind, in_population) for each in patients.indicators.values()]
        self._rate_prior = np.reshape(priors, (-1, *rate_prior("code", in_population).shape))

    def fit(self) -> Fit:
        """From the priors' means alone: a choice among several starts could turn on one patient."""
        start = np.zeros(self._share_prior[..., 0].size + self._rate_prior[..., 0].size + self._error_rates)
        return self._solve(start, np.ones(len(self._cases), dtype=bool))

    def held_out(self, whole: Fit) -> Array:
        """Each labelled patient's log-odds, from a fit that lacked their label."""
        folds, scores = np.argsort(np.argsort(self._cases, kind="stable")) % _FOLDS, np.empty(len(self._cases))
        for fold in np.unique(folds):
            out = folds == fold
            parameters = self._solve(whole.point, ~out).parameters
            scores[out] = log_odds(parameters, self._all.take(self._labelled[out]))
        return scores

    def answer_accuracy(self, point: Array) -> Array:
        """The answers' specificity and sensitivity at this point. It is empty if there is no answer."""
        return expit(_ANSWER_LOGIT + _ANSWER_DEVIATION * point[len(point) - self._error_rates :])

    def _solve(self, start: Array, used: Array) -> Fit:
        bounds = late.optimize.Bounds(-_REACH, _REACH)
        options = {"maxiter": 500, "ftol": 1e-8}
        minimize = late.optimize.minimize
        # On a problem this small, more threads only spin.
        with _thread_pools().limit(limits=1, user_api="blas"):
            found = minimize(self._loss, start, (used,), "L-BFGS-B", jac=True, bounds=bounds, options=options)
        if not (np.isfinite(found.fun) and np.isfinite(found.x).all()):
            return Fit(self._parameters(0 * start), 0 * start, "the likelihood was not finite")
        return Fit(self._parameters(found.x), found.x)

    def _parameters(self, point: Array) -> Parameters:
        shares, rates = self._shares_and_rates(point)
        return Parameters(shares, dict(zip(self._all.indicators, rates, strict=True)), self._mean_age)

    def _shares_and_rates(self, point: Array) -> tuple[Array, Array]:
        parts = np.split(point[: len(point) - self._error_rates], [self._share_prior[..., 0].size])
        shares, rates = (
            prior[..., 0] + prior[..., 1] * part.reshape(prior.shape[:-1])
            for prior, part in zip((self._share_prior, self._rate_prior), parts, strict=True)
        )
        return shares, rates

    def _loss(self, point: Array, used: Array) -> tuple[float, Array]:
        """The negative log posterior and its gradient. Only the labels that are `used` count."""
        shares, rates = self._shares_and_rates(point)
        log_share = likelihood.log_shares(shares, self._covariates)
        log_chance, gradient = self._table.log_chance(rates)
        joint = (self._has_term @ np.vstack([likelihood.log_components(log_share).T, log_chance.T])).T.copy()
        total, weights = log_sum(joint), self._weights.copy()
        unseen = self._left_out * np.exp(total[self._silent])
        value = float(weights @ total - self._silent_weights @ np.log1p(-unseen))
        weights[self._silent] = self._silent_weights * unseen / (1 - unseen)
        posterior = np.exp(joint - total)
        pull = posterior * weights

        # A label enters given the counts, so it does no harm that charts were chosen by their scores.
        kept = np.append(np.flatnonzero(used), np.arange(len(used), len(self._labels)))
        read, own_weights = len(total) - len(self._labels) + kept, self._read_weights[kept]
        with_label = posterior[:, read] * _chance_of(self._labels[kept], MISLABELLED)
        if self._error_rates:
            answers, right = self._answers[kept], self.answer_accuracy(point)[1 * IS_CASE, None]
            with_label *= _chance_of(answers, 1 - right)
        value += float((own_weights * np.log(with_label.sum(axis=0))).sum())
        with_label /= with_label.sum(axis=0)
        pull[:, read] += own_weights * (with_label - posterior[:, read])

        by_shares = (by_class(pull) - np.exp(log_share) * weights) @ self._covariates.T
        by_count = (pull @ self._has_count).copy()
        by_rates = [
            by_class(np.einsum("cu,cpu->cp", by_count[:, own], gradient[..., own])) for own in self._table.spans
        ]
        slope = np.append(by_shares * self._share_prior[..., 1], np.ravel(by_rates) * self._rate_prior[..., 1].ravel())
        if self._error_rates:
            surprise = ((IS_CASE[:, None] == answers) - right) * ~np.isnan(answers)
            slope = np.append(slope, _ANSWER_DEVIATION * np.bincount(IS_CASE, (with_label * surprise) @ own_weights))
        return float(point @ point) / 2 - value, point - slope


@cache
def _thread_pools() -> ThreadpoolController:
    """Those of the libraries that are loaded by now."""
    return ThreadpoolController()


def _chance_of(labels: Array, wrong: Array | float) -> Array:
    """In each component, of labels that are `wrong` so often. One that is missing has the chance 1."""
    return np.where(np.isnan(labels), 1, np.where(IS_CASE[:, None] == labels, 1 - wrong, wrong))


def _one_hot(columns: Array) -> Any:
    """A sparse matrix with a row for each patient, and a one in each of their `columns`."""
    starts, shape = len(columns) * np.arange(columns.shape[1] + 1), (columns.shape[1], columns.max(initial=-1) + 1)
    return late.sparse.csr_array((np.ones(columns.size), columns.T.ravel(), starts), shape)


def _distinct(patients: Patients) -> tuple[Array, Array]:
    counts = [column for each in patients.indicators.values() for column in (each.count, each.trials)]
    return likelihood.distinct_rows(*counts, patients.encounters, np.nan_to_num(patients.age + 1).clip(0))


def _representatives(patients: Patients, has_evidence: Array) -> tuple[Array, Array]:
    """Distinct patients and how many each represents. A large group is thinned by systematic sampling."""
    first, which = _distinct(patients)
    weights = np.bincount(which).astype(float)
    for group in (has_evidence[first], ~has_evidence[first]):
        step = max(1, weights[group].sum() / _MOST_PATIENTS)
        weights[group] = step * np.diff(np.floor(weights[group].cumsum() / step + 0.5), prepend=0)
    return first[weights > 0], weights[weights > 0]


def _without_evidence(patients: Patients) -> Patients:
    """The same records with no defining evidence. With no trials, the other indicators drop out of their chance."""
    indicators = {
        name: Indicator(each.kind, 0 * each.count, each.trials * (each.kind in DEFINING))
        for name, each in patients.indicators.items()
    }
    return Patients(indicators, patients.encounters, patients.age)


def _joined(groups: list[Patients]) -> Patients:
    indicators = {
        name: Indicator(each.kind, *np.hstack([[g.indicators[name].count, g.indicators[name].trials] for g in groups]))
        for name, each in groups[0].indicators.items()
    }
    return Patients(indicators, *np.hstack([[group.encounters, group.age] for group in groups]))
