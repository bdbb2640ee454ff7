import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from nlp_pheno.validation.intervals import agreement, delong, wilson


@pytest.mark.parametrize(("cases", "charts", "limits"), [(114, 120, (0.895, 0.977)), (40, 40, (0.912, 1))])
def test_wilson_gives_the_published_intervals(cases, charts, limits):
    estimate = wilson(cases, charts)
    assert (estimate.low, estimate.high) == pytest.approx(limits, abs=5e-4)


def test_delong_by_hand():
    # Cases beat 1/2, 1 and 1 of the others (variance 1/12); the others lose to 1, 5/6 and 2/3 of them (1/36).
    estimate = delong(np.array([2, 4, 5, 1, 2, 3]), np.arange(6) < 3)
    assert estimate.value == pytest.approx(5 / 6)
    assert estimate.low == pytest.approx(5 / 6 - 1.959964 * np.sqrt((1 / 12 + 1 / 36) / 3))


def test_weighted_auc_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    cases, weights = random.random(80) < 0.4, random.integers(1, 30, 80)
    scores = random.integers(5, size=80) + 2 * cases
    assert delong(scores, cases, weights).value == pytest.approx(roc_auc_score(cases, scores, sample_weight=weights))


def test_kappa_by_hand():
    pairs = [("definite", "definite")] * 20 + [("definite", "no")] * 5 + [("no", "definite")] * 10 + [("no", "no")] * 15
    found = agreement(pairs)
    assert (found.charts, found.agreed, found.kappa.value) == (50, 35, pytest.approx((0.7 - 0.5) / 0.5))


def test_full_agreement_on_few_charts_is_still_uncertain():
    kappa = agreement([("definite", "definite"), ("no", "no")] * 5).kappa
    assert (kappa.value, kappa.low) == (1, pytest.approx(2 * 10 / (10 + 1.96**2) - 1, abs=1e-3))


def test_kappa_needs_two_labels():
    assert agreement([("no", "no")] * 5).kappa.why_not == "every reading gave the same label"
