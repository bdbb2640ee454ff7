import numpy as np
import pytest

from nlp_pheno.validation.accuracy import estimate_accuracy
from nlp_pheno.validation.design import Strata
from nlp_pheno.validation.first_phase import parts_of
from nlp_pheno.validation.review import Review
from nlp_pheno.validation.two_phase import CASE, NON_CASE, OUT_OF_FRAME, UNREAD, VOID, FirstPhase, Wave
from nlp_pheno.validation.waves import Progress, plan_wave

PATIENTS = 1000
BAND = Strata(["cases"], np.zeros(PATIENTS, dtype=int))
EVERYONE = np.ones(PATIENTS, dtype=bool)


def wave(sizes, *charts):
    """Patients fill the parts in this order, and `charts` are ranges of rows."""
    part = np.repeat([part for part, _ in sizes], [size for _, size in sizes])
    return Wave(BAND.index, part, np.concatenate([np.arange(*each) for each in charts]))


def review(waves, noncases):
    rows, phase = np.sort(np.concatenate([each.charts for each in waves])), FirstPhase.of(waves)
    return Review(BAND, rows, ~np.isin(rows, noncases), phase.second_phase_weights(waves, rows), phase)


def ppv(found):
    return estimate_accuracy(found, EVERYONE, "").measures["ppv"]


FIRST_HUNDRED = [(CASE, 80), (NON_CASE, 20), (UNREAD, 900)]


def test_a_chart_stands_for_its_share_of_both_phases():
    found = review([wave(FIRST_HUNDRED, (0, 10), (80, 90))], noncases=[0, *range(80, 86)])
    assert found.stands_for == pytest.approx([80] * 10 + [20] * 10)
    assert ppv(found).value == pytest.approx(0.8 * 0.9 + 0.2 * 0.4)


def test_the_first_phases_own_error_is_in_the_interval():
    # People read the whole first phase, which is then a simple sample: 50 of 100 has limits of 0.5 ± 0.098 * 0.95.
    found = ppv(review([wave([(CASE, 50), (NON_CASE, 50), (UNREAD, 900)], (0, 100))], noncases=range(50, 100)))
    assert (found.low, found.high) == pytest.approx((0.407, 0.593), abs=0.015)
    census = ppv(review([wave([(CASE, 700), (NON_CASE, 300)], (0, 1000))], noncases=range(690, 1000)))
    assert (census.low, census.high) == pytest.approx((0.69, 0.69))


def test_charts_drawn_before_the_model_read_keep_their_share():
    before = wave([(OUT_OF_FRAME, 1000)], (500, 520))
    found = review([before, wave(FIRST_HUNDRED, (0, 10), (80, 90))], noncases=[500, 501, *range(80, 90)])
    # Each wave has 20 charts, and so half of the 880 patients who are neither read nor drawn.
    assert found.stands_for[-20:].sum() == pytest.approx(20 + 440)
    assert ppv(found).value == pytest.approx((460 * 0.9 + 540 * 0.8) / 1000)


@pytest.mark.parametrize("earlier", [CASE, NON_CASE])
def test_a_longer_first_phase_pools_the_waves_unless_answers_changed(earlier):
    first = wave([(earlier, 100), (UNREAD, 900)], (0, 10))
    second = wave([(CASE, 500), (UNREAD, 500)], (200, 215))
    # If they changed, the first hundred had the chance 1 - (1 - 10/100)(1 - 15/490), and the others 15/490.
    chances = [25 / 500] * 2 if earlier == CASE else [1 - 0.9 * 475 / 490, 15 / 490]
    assert FirstPhase.of([first, second]).second_phase_weights([first, second], np.r_[0:10, 200:215])[
        [0, -1]
    ] == pytest.approx(1 / np.array(chances))


def test_disagreements_that_nobody_read_are_not_taken_for_agreements():
    found = ppv(review([wave([(CASE, 900), (NON_CASE, 100)], (0, 100))], noncases=[]))
    assert found.value == pytest.approx(0.9 + 0.1 * 0.5)
    assert found.low < 0.9
    assert ppv(review([wave([(CASE, 600), (NON_CASE, 400)], (0, 100))], noncases=[])).why_not


def test_the_first_phase_is_the_largest_sample_with_equal_chances():
    numbers, answers = (np.arange(PATIENTS) * 7 % PATIENTS + 0.5) / PATIENTS, np.full(PATIENTS, CASE)
    for certain, sizes in ((50, {CASE: 100, UNREAD: 900}), (300, {CASE: 300, OUT_OF_FRAME: 700})):
        parts = parts_of(BAND, np.where(np.arange(PATIENTS) < certain, 1, 0.1), numbers, answers)
        assert dict(zip(*np.unique(parts, return_counts=True), strict=True)) == sizes


def plan(charts, sizes):
    so_far = Progress(EVERYONE, ~EVERYONE, ~EVERYONE, ~EVERYONE)
    return plan_wave(charts, "ppv", BAND, EVERYONE, np.full(PATIENTS, 0.9), wave(sizes, (0, 1)).part, so_far)


def test_a_plan_favours_disagreements_and_reaches_every_part():
    found = plan(40, [(CASE, 400), (NON_CASE, 90), (VOID, 10), (UNREAD, 500)])
    # Rates of 0.922 and 0.5 give 400 * 0.268 against 90 * 0.5, for the 38 charts beside the void answers' two.
    assert found.drawn.tolist() == [[27, 11, 2, 0, 0]]
    assert found.chances[0, :3] == pytest.approx([27 / 800, 11 / 180, 2 / 20])


def test_a_plan_goes_on_to_the_unread_and_does_not_split_a_few_charts():
    beyond = plan(150, FIRST_HUNDRED)
    assert beyond.drawn.tolist() == [[80, 20, 0, 50, 0]]
    assert beyond.chances[0, [CASE, NON_CASE, UNREAD]] == pytest.approx(0.15)
    assert (plan(3, FIRST_HUNDRED).part == OUT_OF_FRAME).all()
