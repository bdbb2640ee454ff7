import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from nlp_pheno.models import BICLasso, CVLasso, FellegiSunter, LatentClass, PheNorm

ESTIMATORS = [
    CVLasso(folds=3, n_penalties=8, resamples=2),
    BICLasso(),
    FellegiSunter(),
    PheNorm(["a", "b"], "encounters"),
    LatentClass({"a": "code", "b": "mention"}, "encounters"),
]
pytestmark = pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda estimator: type(estimator).__name__)


@pytest.fixture
def patients():
    random = np.random.default_rng(0)
    cases = random.random(150) < 0.4
    counts = {"a": random.poisson(0.4 + 4 * cases), "b": random.poisson(0.3 + 2 * cases)}
    return pd.DataFrame(counts | {"encounters": random.poisson(8, 150)}), cases


def test_fit_learns_without_changing_the_settings(estimator, patients):
    fresh = clone(estimator)
    assert fresh.fit(*patients) is fresh
    assert fresh.get_params() == estimator.get_params()
    assert all(name.endswith("_") for name in vars(fresh).keys() - fresh.get_params().keys())


def test_an_unfitted_estimator_says_so(estimator, patients):
    with pytest.raises(NotFittedError):
        clone(estimator).decision_function(patients[0])


def test_row_order_changes_nothing(estimator, patients):
    counts, cases = patients
    order = np.random.default_rng(1).permutation(len(cases))
    shuffled = clone(estimator).fit(counts.iloc[order], cases[order])
    assert shuffled.decision_function(counts) == pytest.approx(
        clone(estimator).fit(counts, cases).decision_function(counts)
    )


def test_cases_score_higher(estimator, patients):
    counts, cases = patients
    scores = clone(estimator).fit(counts, cases).decision_function(counts)
    assert np.median(scores[cases]) > np.quantile(scores[~cases], 0.75)
