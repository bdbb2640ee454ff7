import numpy as np
import pytest

from nlp_pheno.validation.accuracy import estimate_accuracy, more_charts_needed
from nlp_pheno.validation.design import Strata
from nlp_pheno.validation.discrimination import population_scores
from nlp_pheno.validation.review import Review


def review_of(**bands):
    """Each band is its patients, charts and cases. Those in the first band are predicted."""
    sizes, charts, cases = np.array(list(bands.values())).T
    index = np.repeat(np.arange(len(bands)), sizes)
    rows = np.concatenate(
        [start + np.arange(count) for start, count in zip(sizes.cumsum() - sizes, charts, strict=True)]
    )
    is_case = np.concatenate([np.arange(count) < found for count, found in zip(charts, cases, strict=True)])
    return Review(Strata(list(bands), index), rows, is_case, np.ones(len(rows))), index == 0


def measures(**bands):
    return estimate_accuracy(*review_of(**bands), "model").measures


# 180 true and 20 false positives, 60 cases missed, and 9,740 true negatives.
THREE_BANDS = {"high": (200, 50, 45), "middle": (300, 50, 10), "none": (9500, 50, 0)}


@pytest.mark.parametrize(
    ("measure", "value"),
    [
        ("sensitivity", 180 / 240),
        ("specificity", 9740 / 9760),
        ("ppv", 0.9),
        ("npv", 9740 / 9800),
        ("f1", 360 / 440),
        ("prevalence", 0.024),
    ],
)
def test_charts_are_weighted_to_their_bands(measure, value):
    estimate = measures(**THREE_BANDS)[measure]
    assert estimate.value == pytest.approx(value)
    assert estimate.low < value < estimate.high


def test_a_band_with_no_case_could_still_hide_some():
    npv = measures(high=(100, 40, 38), none=(100_000, 40, 0))["npv"]
    assert (npv.value, npv.high) == (1, 1)
    assert npv.low == pytest.approx((0.025 / 0.55) ** (1 / 40), abs=0.005)


def test_reading_every_chart_leaves_no_doubt():
    estimate = measures(high=(20, 20, 15), low=(30, 30, 5))["sensitivity"]
    assert (estimate.low, estimate.value, estimate.high) == (0.75, 0.75, 0.75)


def test_reviewing_only_the_extremes_gives_ppv_but_no_sensitivity():
    found = measures(high=(353, 120, 114), middle=(713, 0, 0), low=(121_273, 40, 0))
    assert found["ppv"].value == pytest.approx(0.95)
    assert found["sensitivity"].why_not == "no chart was reviewed in the band: middle"
    assert found["prevalence"].value is None


def test_no_case_at_all_gives_no_sensitivity():
    assert measures(high=(50, 10, 0), low=(500, 10, 0))["sensitivity"].why_not == "no reviewed chart is a case"


def test_a_subgroup_uses_only_its_own_charts():
    review, predicted = review_of(high=(100, 20, 10), low=(100, 20, 0))
    # Of the even rows, the high band has 10 charts with 5 cases. Row 1 is one more case.
    among = (np.arange(200) % 2 == 0) | (np.arange(200) == 1)
    assert estimate_accuracy(review, predicted, "some", among).measures["ppv"].value == pytest.approx(6 / 11)


def test_more_charts_follow_the_binomial_formula():
    # 1.96² * 0.25 / 0.05² is 384 charts, of which 50 are read.
    review, predicted = review_of(high=(100_000, 50, 25))
    assert 310 < more_charts_needed(review, predicted, predicted, "ppv", 0.05)[0] < 370


def test_with_no_predicted_case_reviewed_specificity_is_withheld():
    found = measures(high=(11, 0, 0), none=(236, 47, 0))
    assert found["specificity"].why_not == "no predicted case was reviewed"
    assert found["npv"].value == 1


def test_auc_brier_and_calibration_by_hand():
    review, predicted = review_of(high=(100, 10, 8), low=(900, 10, 1))
    probability = np.where(predicted, 0.8, 0.1)
    auc, brier, ratio = population_scores(review, probability, probability)
    assert auc.value == pytest.approx((80 * 810 + (80 * 20 + 90 * 810) / 2) / (170 * 830))
    assert brier.value == pytest.approx((100 * 0.16 + 900 * 0.09) / 1000)
    assert ratio.value == pytest.approx(1)


def test_auc_is_uncertain_though_the_charts_are_perfectly_ordered():
    review, predicted = review_of(high=(100, 10, 10), low=(900, 10, 0))
    auc = population_scores(review, predicted * 1.0, np.full(1000, np.nan))[0]
    assert auc.low < 0.9 < auc.value == 1
