"""One Fellegi-Sunter fit on a study's terms: at one site, or at all together."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pyarrow as pa

from nlp_pheno import models
from nlp_pheno.arrays import Array
from nlp_pheno.models.code_scores import total, weigh_codes
from nlp_pheno.reports.masking.counts import FEWEST
from nlp_pheno.study.modelling.methods.fellegi_sunter.term_names import PAIRED, REPEATED
from nlp_pheno.study.modelling.methods.fellegi_sunter.terms import Terms

_CODES_TO_PAIR = 40


@dataclass(frozen=True)
class Weights:
    """Every weight is net of the term's disagreement weight, whose sum is `baseline`."""

    baseline: float
    listed: dict[str, float]
    table: pa.Table
    """All weights: for a new patient, and for a fitted one with and without the seed."""
    scores: Array
    """NaN for a patient outside the fit."""


def fit_weights(estimator: "models.FellegiSunter", terms: Terms, members: Array, site: str) -> Weights:
    seed = terms.seed_days > 0
    estimator.fit(terms.matrix if members.all() else terms.matrix[members], seed[members])
    weights = np.array([estimator.weights_] * 3)
    # The paper's formula scores each patient with weights that they helped to make.
    if estimator.shrinkage:
        weights[1:] = estimator.leave_one_out_weights(True), estimator.leave_one_out_weights(False)
    absent = estimator.disagreement_weights_.copy()
    weights[:, 0], absent[0] = estimator.seed_weight_, 0
    for pair, name in enumerate(terms.names):
        if PAIRED in name:
            # A pair's weight takes the place of its two codes' weights, which would count the same thing twice.
            parts = [terms.names.index(part) for part in name.split(PAIRED)]
            weights[:, pair] -= weights[:, parts].sum(axis=1) * (weights[:, pair] != 0)
            absent[pair] = 0
    new, as_seed, as_other = weights - absent

    holders = estimator.seed_counts_ + estimator.other_counts_
    # model.json is shared, and a weight would give back the small count that it rests on.
    counts = {"seed_patients": estimator.seed_counts_, "other_patients": estimator.other_counts_}
    shared = (
        (new != 0) & (holders > 0) & np.all([(count == 0) | (count >= FEWEST) for count in counts.values()], axis=0)
    )
    listed = {
        terms.names[term]: float(new[term]) for term in np.argsort(-new, kind="stable") if shared[term] or not term
    }
    learnt = {"weight": new, "as_seed": as_seed, "as_other": as_other}
    table = pa.table({"site": [site] * len(new), "term": terms.names, **counts, **learnt})
    scores = total(weigh_codes(terms.matrix, np.array([as_other, as_seed]), seed)) + absent.sum()
    return Weights(float(absent.sum()), listed, table.filter(holders > 0), np.where(members, scores, np.nan))


def choose_pairs(terms: Terms, members: Array) -> list[tuple[str, str]]:
    """Among the most informative codes, the pairs whose joint weight is furthest from the sum. No code is in two."""
    seed = terms.seed_days[members] > 0
    fit = models.FellegiSunter().fit(terms.matrix[members], seed)
    order = np.argsort(-fit.weights_ * fit.seed_counts_, kind="stable")
    informative = [
        term for term in order if term and fit.weights_[term] > 0 and not terms.names[term].endswith(REPEATED)
    ]
    informative = sorted(informative[:_CODES_TO_PAIR])
    candidates = np.array(list(combinations(informative, 2)), dtype=int)
    if not len(candidates):
        return []
    few = terms.matrix[:, informative][members]
    first, second = (few[:, side] for side in np.searchsorted(informative, candidates.T))
    joint = models.FellegiSunter().fit(first.multiply(second), seed)
    gain = np.abs(joint.weights_ - fit.weights_[candidates].sum(axis=1)) * joint.seed_counts_
    pairs: list[tuple[str, str]] = []
    for candidate in np.argsort(-gain, kind="stable"):
        one, other = (terms.names[term] for term in candidates[candidate])
        if joint.seed_counts_[candidate] >= FEWEST and not any({one, other} & set(pair) for pair in pairs):
            pairs.append((one, other))
    return pairs
