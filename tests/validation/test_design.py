import numpy as np
import pytest

from nlp_pheno.validation.allocation import allocate, allocate_to_bands
from nlp_pheno.validation.design import Round, design_weights, probability_bands
from nlp_pheno.validation.thresholds import held_out_predictions, review_band, sweep


@pytest.mark.parametrize(
    ("charts", "room", "given"),
    [(30, [100, 100, 100], [10, 10, 10]), (30, [2, 100, 100], [2, 14, 14]), (30, [2, 0, 5], [2, 0, 5])],
)
def test_allocation(charts, room, given):
    assert allocate(charts, np.array(room)).tolist() == given


def test_the_lowest_band_gets_its_share():
    assert allocate_to_bands(40, np.array([4, 50, 50, 900]), 0.5).tolist() == [4, 8, 8, 20]


def test_the_lowest_band_is_split_by_evidence():
    probability = np.array([0.95, 0.5, 0.3, 0.1, 0.1])
    bands = probability_bands(probability, probability >= 0.5, 0.5, np.arange(5) < 4)
    assert [bands.names[band] for band in bands.index] == [
        "0.9 and above",
        "0.5 to 0.9",
        "0.2 to 0.5",
        "below 0.2, with evidence",
        "below 0.2, no evidence",
    ]


SIZES, BAND_OF = {"high": 10, "low": 100}, {"a": "high", "b": "high", "c": "low", "d": "low"}


@pytest.mark.parametrize(
    ("labelled", "draws", "weights"),
    [
        pytest.param("abcd", ["abcd"], [5, 5, 50, 50], id="N over n"),
        pytest.param("abc", ["abcd"], [5, 5, 100], id="a chart not yet read"),
        pytest.param("abcd", ["ac", "bd"], [5, 5, 50, 50], id="two rounds pool"),
        pytest.param("abcd", ["acd"], [9, 1, 50, 50], id="a chart that was never drawn"),
    ],
)
def test_design_weights(labelled, draws, weights):
    assert design_weights(list(labelled), [Round(SIZES, BAND_OF, set(drawn)) for drawn in draws]) == pytest.approx(
        weights
    )


def test_a_later_round_with_other_bands_adds_to_the_chance():
    first = Round({"all": 10}, dict.fromkeys("abc", "all"), {"a", "b"})
    second = Round({"near": 5, "far": 5}, {"a": "near", "b": "far", "c": "near"}, {"c"})
    near = 1 - (1 - 2 / 10) * (1 - 1 / 4)
    assert design_weights(list("abc"), [first, second]) == pytest.approx([1 / near, 5, 1 / near])


def test_the_sweep_steps_down_by_half_a_bit_to_the_best_f():
    scores, cases = np.array([3.2, 2.3, 2.2, 1.8, 0.1]), np.array([True, False, True, False, False])
    found = sweep(scores, cases, np.ones(5), "labels")
    assert [step.threshold for step in found.steps] == pytest.approx([3.2, 2.7, 2.2, 1.7, 1.2, 0.7, 0.2])
    assert (found.best.threshold, found.best.f1) == pytest.approx((2.2, 0.8))
    assert review_band(found) == pytest.approx((1.2, 3.2))


def test_a_patient_does_not_choose_their_own_threshold():
    scores, cases = np.array([10.0] * 5 + [2] + [1] * 6), np.arange(12) < 6
    assert sweep(scores, cases, np.ones(12), "").best.f1 == 1
    assert not held_out_predictions(scores, cases, np.ones(12))[5]
