from sklearn.utils.estimator_checks import parametrize_with_checks

from nlp_pheno.models import BICLasso, CVLasso, FellegiSunter, LatentClass, PheNorm

ESTIMATORS = [
    CVLasso(folds=2, n_penalties=4, resamples=0),
    BICLasso(n_penalties=4),
    FellegiSunter(),
    PheNorm([0], 1),
    LatentClass({0: "code"}, 1),
]
SURVEY_WEIGHTS = "weights are sampling weights, of which only the ratios matter, not counts of repeated rows"


@parametrize_with_checks(
    ESTIMATORS, expected_failed_checks=lambda _: {"check_sample_weight_equivalence_on_dense_data": SURVEY_WEIGHTS}
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)
