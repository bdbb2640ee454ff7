"""Making a model that was fitted on an enriched sample right for the population."""

import numpy as np
from scipy.optimize import brentq

from nlp_pheno.models.odds import Array, expit

# A group whose charts hold no case is given half a case, but never more than this share of all cases.
_MOST_UNSEEN = 0.03
_WIDEST_SHIFT = 50


def intercept_shifts(log_odds: Array, cases: Array, weights: Array, has_evidence: Array) -> tuple[float, float]:
    """What to add to the log-odds of patients without evidence, and of those with it.

    After it, each group's weighted mean probability is its weighted share of cases. Slopes are better learnt without
    the weights: a chart with no evidence can stand for hundreds of patients, and one slip in its label would bend them.
    """
    shifts = {}
    for group in np.unique(has_evidence):
        own = has_evidence == group
        share, half_a_chart = float(np.average(cases[own], weights=weights[own])), 0.5 / own.sum()
        if share == 0:
            share = min(half_a_chart, _MOST_UNSEEN * weights[cases].sum() / weights[own].sum())
        elif cases[own].all():
            share = 1 - half_a_chart
        shifts[bool(group)] = _shift_to(share, log_odds[own], weights[own])
    lone = next(iter(shifts.values()))
    return shifts.get(False, lone), shifts.get(True, lone)


def _shift_to(share: float, log_odds: Array, weights: Array) -> float:
    reach = _WIDEST_SHIFT + float(abs(log_odds).max())
    return float(brentq(lambda shift: np.average(expit(log_odds + shift), weights=weights) - share, -reach, reach))
