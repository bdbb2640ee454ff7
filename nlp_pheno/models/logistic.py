"""Unpenalised logistic regression, with Firth's correction where the classes are separated."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import linprog, minimize
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.tools.sm_exceptions import PerfectSeparationWarning

from nlp_pheno.arrays import Array
from nlp_pheno.models.lasso import log_loss
from nlp_pheno.models.odds import expit


@dataclass(frozen=True)
class LogisticFit:
    """Estimates and their standard errors, the intercept first."""

    estimates: Array
    errors: Array
    firth: bool


def fit_logistic(features: Array, cases: Array, weights: Array) -> LogisticFit:
    """Maximum likelihood where it exists, else Firth's estimate. Unequal weights get sandwich errors."""
    design = _with_intercept(features)
    if not _separated(design, cases):
        fit = _maximum_likelihood(design, cases, weights, "HC0" if np.ptp(weights) else "nonrobust")
        return LogisticFit(fit.params, fit.bse, firth=False)
    # statsmodels has no Firth's correction. Residuals vanish under separation, so the sandwich takes their variance.
    estimates = _firth(design, cases, weights)
    variance = expit(design @ estimates) * expit(-design @ estimates)
    covariance = np.linalg.pinv((design.T * weights * variance) @ design)
    if np.ptp(weights):
        covariance = covariance @ ((design.T * weights**2 * variance) @ design) @ covariance
    return LogisticFit(estimates, np.sqrt(np.diag(covariance)), firth=True)


def least_deviance(features: Array, cases: Array, weights: Array) -> float:
    """Minus twice the greatest log-likelihood. It has a limit even where the estimates have none."""
    design = _with_intercept(features[:, independent_columns(features)])
    return 2 * float(weights @ log_loss(design @ _maximum_likelihood(design, cases, weights).params, cases))


def independent_columns(features: Array) -> Array:
    """Which columns are not a linear function of the ones before them."""
    if np.linalg.matrix_rank(_with_intercept(features)) > features.shape[1]:
        return np.ones(features.shape[1], dtype=bool)
    keep = np.zeros(features.shape[1], dtype=bool)
    for column in range(len(keep)):
        keep[column] = True
        keep[column] = np.linalg.matrix_rank(_with_intercept(features[:, keep])) > keep.sum()
    return keep


def variance_inflation(features: Array) -> Array:
    """1 / (1 - R²) of each feature on the rest: NaN for a constant, infinite for one that the rest determine.

    One inverse gives them all. statsmodels fits a regression for each feature, and a pool has hundreds of code flags.
    """
    varies = np.ptp(features, axis=0) > 0
    factors = np.full(len(varies), np.nan)
    if varies.any():
        correlation = np.atleast_2d(np.corrcoef(features[:, varies], rowvar=False))
        factors[varies] = np.diag(np.linalg.inv(correlation + 1e-12 * np.eye(len(correlation))))
    return np.where(factors > 1e8, np.inf, factors)


def _with_intercept(features: Array) -> Array:
    return np.column_stack([np.ones(len(features)), features])


def _separated(design: Array, cases: Array) -> bool:
    """Whether some direction puts no row on its wrong side and at least one on its right side."""
    signed = np.where(cases, 1, -1)[:, None] * design / np.abs(design).max(axis=0)
    return bool(linprog(-signed.sum(axis=0), A_ub=-signed, b_ub=np.zeros(len(signed)), bounds=(-1, 1)).fun < -1e-6)


def _maximum_likelihood(design: Array, cases: Array, weights: Array, errors: str = "nonrobust") -> Any:
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore", PerfectSeparationWarning)
        model = GLM(cases.astype(float), design, family=Binomial(), var_weights=weights)
        return model.fit(maxiter=30, cov_type=errors)


def _firth(design: Array, cases: Array, weights: Array) -> Array:
    """Maximise the log-likelihood plus half the log-determinant of the information."""
    orthogonal, triangle = np.linalg.qr(design)

    def objective(estimates: Array) -> tuple[float, Array]:
        log_odds = orthogonal @ estimates
        probability = expit(log_odds)
        variance = weights * probability * expit(-log_odds)
        information = (orthogonal.T * variance) @ orthogonal
        leverage = variance * ((orthogonal @ np.linalg.pinv(information)) * orthogonal).sum(axis=1)
        score = orthogonal.T @ (weights * (cases - probability) + leverage * (0.5 - probability))
        return weights @ log_loss(log_odds, cases) - np.linalg.slogdet(information)[1] / 2, -score

    found = minimize(objective, np.zeros(design.shape[1]), jac=True, method="BFGS", options={"gtol": 1e-9})
    return np.asarray(np.linalg.solve(triangle, found.x))
