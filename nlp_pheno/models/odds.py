"""Log-odds and probabilities in NumPy alone, so that scoring need not import SciPy."""

import numpy as np

from nlp_pheno.arrays import Array


def expit(log_odds: Array) -> Array:
    return np.asarray(np.exp(-np.logaddexp(0, -log_odds)))


def log_odds_of_mean(log_odds: Array) -> Array:
    """The log-odds of each row's mean probability, exact far into both tails."""
    case = np.logaddexp.reduce(-np.logaddexp(0, -log_odds), axis=1)
    noncase = np.logaddexp.reduce(-np.logaddexp(0, log_odds), axis=1)
    return np.asarray(case - noncase)


def log_sum(logs: Array) -> Array:
    """ln(sum(exp(logs))) along the first axis."""
    top = logs.max(axis=0)
    return np.asarray(top + np.log(np.exp(logs - top).sum(axis=0)))
