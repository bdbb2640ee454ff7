import numpy as np
import pytest

from nlp_pheno.models import BICLasso, CVLasso
from nlp_pheno.models.lasso import LassoProblem
from nlp_pheno.models.logistic import fit_logistic, variance_inflation
from nlp_pheno.models.odds import expit

both = pytest.mark.parametrize("estimator", [CVLasso(folds=3, resamples=2), BICLasso()], ids=["cv", "bic"])


def two_by_two(exposed_cases, exposed_others, plain_cases, plain_others):
    counts = [exposed_cases, exposed_others, plain_cases, plain_others]
    return np.repeat([1.0, 1, 0, 0], counts)[:, None], np.repeat([True, False, True, False], counts)


@pytest.fixture(scope="module")
def two_of_eight():
    random = np.random.default_rng(3)
    features = random.normal(size=(500, 8))
    return features, random.random(500) < expit(-1 + 2 * features[:, 0] - 1.5 * features[:, 3])


def test_the_solution_meets_the_lasso_optimality_conditions(two_of_eight):
    features, cases = two_of_eight
    features = features * [100, 1, 1, 0.01, 1, 1, 1, 1] + 50
    coefficients, intercept = LassoProblem(features, cases, np.ones(500)).solve(0.03)
    residuals = cases - expit(features @ coefficients + intercept)
    gradient = residuals @ (features - features.mean(axis=0)) / features.std(axis=0) / 500
    assert residuals.mean() == pytest.approx(0, abs=1e-9)
    assert gradient[coefficients != 0] == pytest.approx(0.03 * np.sign(coefficients[coefficients != 0]), abs=5e-4)
    assert (abs(gradient[coefficients == 0]) <= 0.03).all()


def test_cv_lasso_takes_the_best_penalty_and_finds_the_true_variables_stable(two_of_eight):
    model = CVLasso(folds=5, resamples=10).fit(*two_of_eight)
    assert model.penalty_ == model.penalties_[model.deviance_.argmin()]
    assert not model.path_[0].any()
    assert model.stability_[[0, 3]].tolist() == [1, 1]
    assert model.coef_[0, [0, 3]] == pytest.approx([2, -1.5], abs=0.45)


def test_bic_lasso_selects_only_the_true_variables(two_of_eight):
    assert np.flatnonzero(BICLasso().fit(*two_of_eight).selected_).tolist() == [0, 3]


@both
def test_weights_undo_enrichment(estimator):
    flag, cases = two_by_two(80, 20, 2, 98)
    weights = np.where(flag[:, 0], 1, 20)
    probability = estimator.fit(flag, cases, sample_weight=weights).predict_proba(flag)[:, 1]
    assert np.average(probability, weights=weights) == pytest.approx((80 + 2 * 20) / 2100)


def test_odds_ratio_has_woolfs_interval():
    margin = 1.959964 * np.sqrt(1 / 30 + 1 / 10 + 1 / 20 + 1 / 40)
    model = BICLasso().fit(*two_by_two(30, 10, 20, 40))
    assert model.odds_ratios_[0] == pytest.approx([6, 6 * np.exp(-margin), 6 * np.exp(margin)], rel=1e-4)
    assert not model.firth_


@pytest.mark.parametrize("table", [(10, 0, 0, 10), (12, 0, 5, 20)], ids=["complete", "quasi-complete"])
def test_firths_correction_adds_a_half_to_each_cell(table):
    a, b, c, d = (count + 0.5 for count in table)
    fit = fit_logistic(*two_by_two(*table), np.ones(sum(table)))
    assert fit.firth
    assert fit.estimates == pytest.approx([np.log(c / d), np.log(a * d / (b * c))], abs=1e-5)


@both
def test_separation_gives_finite_probabilities(estimator):
    probability = estimator.fit(*two_by_two(15, 0, 0, 15)).predict_proba([[0], [1]])[:, 1]
    assert 0 < probability[0] < 0.1 < 0.9 < probability[1] < 1


@both
def test_constant_features_give_the_share_of_cases(estimator):
    assert estimator.fit(np.ones((20, 2)), np.arange(20) < 5).predict_proba([[1, 1]])[0, 1] == pytest.approx(0.25)


def test_a_repeated_column_is_estimated_once():
    flag, cases = two_by_two(30, 10, 20, 40)
    assert sorted(BICLasso().fit(np.hstack([flag, flag]), cases).odds_ratios_[:, 0]) == pytest.approx([1, 6])


@both
@pytest.mark.parametrize(
    ("labels", "message"), [([1] * 6, "one class"), ([1, 0, 0, 0, 0, 0], "Too few"), ([0, 0, 1, 1, 2, 2], "binary")]
)
def test_unusable_labels_are_refused(estimator, labels, message):
    with pytest.raises(ValueError, match=message):
        estimator.fit(np.arange(6)[:, None], labels)


def test_variance_inflation():
    # The first two columns correlate at 0.6, so 1 / (1 - 0.36).
    features = np.array([[1, 2, 7], [2, 1, 7], [3, 4, 7], [4, 3, 7]], dtype=float)
    assert variance_inflation(features) == pytest.approx([1.5625, 1.5625, np.nan], nan_ok=True)
