import numpy as np
import pandas as pd
import pytest

from nlp_pheno.models import PheNorm, mixtures
from nlp_pheno.models.odds import log_odds_of_mean


@pytest.fixture(scope="module")
def clinic():
    """Most patients have nothing, a third of the cases have no code, and the often seen gather stray evidence."""
    random = np.random.default_rng(0)
    visits = 1 + random.negative_binomial(2, 0.1, 6000)
    cases, coded = random.random(6000) < 0.06, random.random(6000) < 0.67
    counts = {
        "codes": random.poisson(visits * (0.003 + 0.5 * cases * coded)),
        "mentions": random.poisson(visits * (0.005 + 0.9 * cases)),
        "drug": random.poisson(visits * (0.02 + 0.4 * cases)),
    }
    return pd.DataFrame(counts | {"visits": visits}), cases, coded


@pytest.mark.parametrize("features", [(), ["drug"]], ids=["plain", "denoised"])
def test_finds_the_cases_with_or_without_a_code(clinic, features):
    counts, cases, coded = clinic
    predicted = PheNorm(["codes", "mentions"], "visits", features).fit(counts).predict(counts) == 1
    assert cases[predicted].mean() > 0.9
    assert predicted[cases & coded].mean() > 0.85
    assert predicted[cases & ~coded].mean() > 0.7


def test_no_evidence_means_no_case(clinic):
    nothing = pd.DataFrame({"codes": 0, "mentions": 0, "visits": [0, 1, 5000]})
    assert (PheNorm(["codes", "mentions"], "visits").fit(clinic[0]).predict_proba(nothing)[:, 1] < 1e-8).all()


def test_the_mixture_recovers_two_normals():
    random = np.random.default_rng(0)
    mixture = mixtures.fit_mixture(random.normal(np.where(random.random(20000) < 0.3, 4, 1), 0.8))
    assert [mixture.low, mixture.high, mixture.deviation, mixture.share] == pytest.approx([1, 4, 0.8, 0.3], abs=0.03)


def test_alpha_recovers_the_part_that_utilisation_plays():
    random = np.random.default_rng(0)
    log_visits = random.exponential(1.5, 5000)
    log_count = 0.6 * log_visits + random.normal(np.where(random.random(5000) < 0.4, 4, 2), 0.3)
    fit = mixtures.fit_phenorm(np.expm1(log_count)[:, None], np.expm1(log_visits), np.empty((5000, 0)))
    assert fit.alphas == pytest.approx([0.6], abs=0.06)


def test_closed_form_denoising_equals_corrupting_many_rows():
    random = np.random.default_rng(0)
    clean = random.normal(size=(200_000, 3)) @ np.array([[1, 0.8, 0.2], [0, 0.6, 0.5], [0, 0, 1]])
    corrupted = np.where(random.random(clean.shape) < 0.3, clean.mean(axis=0), clean)
    assert mixtures._denoising(clean, 0.3) == pytest.approx(np.linalg.lstsq(corrupted, clean, rcond=None)[0], abs=0.01)


def test_votes_are_averaged_as_probabilities():
    assert log_odds_of_mean(np.log([[9, 1], [1e40, 1e40]])) == pytest.approx(np.log([0.7 / 0.3, 1e40]))


@pytest.mark.parametrize(
    ("codes", "message"),
    [([0, 0, 0], "differ"), ([1, 1, 0], "differ"), ([1, 2, -1], "0 or more"), ([1, 2, None], "missing")],
)
def test_unusable_counts_are_refused(codes, message):
    with pytest.raises(ValueError, match=message):
        PheNorm(["codes"], "visits").fit(pd.DataFrame({"codes": codes, "visits": [3, 4, 5]}))
