"""No small count is shown, and none can be worked out from what is."""

import numpy as np
import pytest
from scipy.optimize import linprog

from nlp_pheno.reports.masking.counts import Ledger, mask_numbers, merged_runs, whole_and_parts
from nlp_pheno.reports.masking.estimates import shown_measures
from nlp_pheno.validation.results import Accuracy, Estimate


@pytest.mark.parametrize(
    ("parts", "shown"),
    [
        ([50, 11, 0], ["61", "50", "11", "0"]),
        ([50, 30, 10], ["90", "50", "masked", "masked"]),
        ([50, 1], ["51", "masked", "masked"]),
        ([50, 1, 1], ["52", "masked", "masked", "masked"]),
        ([50, 6, 7], ["63", "50", "masked", "masked"]),
        ([4, 3, 0], ["masked", "masked", "masked", "0"]),
    ],
)
def test_a_total_and_its_parts(parts, shown):
    whole, counts = whole_and_parts(parts)
    assert [str(count) for count in (whole, *counts)] == shown


def test_two_counts_that_differ_by_a_few_patients_are_not_both_shown():
    ledger = Ledger([100, 3, 500])
    with_evidence, coded = ledger.count(np.array([True, True, False])), ledger.count(np.array([True, False, False]))
    ledger.settle()
    assert (with_evidence.value, coded.value, coded.share(with_evidence)) == (103, None, None)


@pytest.mark.parametrize("seed", range(25))
def test_linear_programming_pins_down_no_small_cell_of_a_table_with_margins(seed):
    cells = np.random.default_rng(seed).choice([0, 1, 2, 5, 10, 11, 12, 40, 300], 12)
    row, column = np.divmod(np.arange(12), 4)
    rows, columns = [row == number for number in range(3)], [column == number for number in range(4)]
    partitions = [[row >= 0], rows, columns, *([one & other for other in columns] for one in rows)]
    ledger = Ledger(cells)
    for other in columns:
        ledger.guard(one & other for one in rows)
    asked = [pair for groups in partitions for pair in zip(groups, ledger.split(groups), strict=True)]
    ledger.settle()

    shown = [(group, count.value) for group, count in asked if count.value is not None]
    assert all(value == cells[group].sum() and not 1 <= value <= 10 for group, value in shown)
    known = {"A_eq": [group for group, _ in shown], "b_eq": [value for _, value in shown]}
    # Zeros are always shown, so a reader knows that a masked cell holds somebody.
    bounds = [(min(cell, 1), None) for cell in cells]
    for cell in np.eye(12)[(cells >= 1) & (cells <= 10)]:
        assert -linprog(-cell, **known, bounds=bounds).fun - linprog(cell, **known, bounds=bounds).fun >= 1


@pytest.mark.parametrize(
    ("sizes", "runs"),
    [([20, 3, 0, 9, 40], [[0], [1, 2, 3], [4]]), ([20, 30, 2], [[0], [1, 2]]), ([2, 3], [[0, 1]]), ([0, 0], [])],
)
def test_small_bins_join_their_neighbours(sizes, runs):
    assert [list(run) for run in merged_runs(sizes)] == runs


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("undetermined 3, not eligible 10.", "undetermined [masked], not eligible [masked]."),
        ("7 validation charts have no label", "[masked] validation charts have no label"),
        ("11 of 1,005 charts, 2% below 0.2 in ICD-9", "11 of 1,005 charts, 2% below 0.2 in ICD-9"),
    ],
)
def test_counts_in_stored_sentences(text, shown):
    assert mask_numbers(text) == shown


def fully_reviewed(hit, false_alarm, missed, clear):
    patients = hit + false_alarm + missed + clear
    shares = {
        "sensitivity": hit / (hit + missed),
        "specificity": clear / (clear + false_alarm),
        "ppv": hit / (hit + false_alarm),
        "npv": clear / (clear + missed),
        "f1": 2 * hit / (2 * hit + false_alarm + missed),
        "prevalence": (hit + missed) / patients,
    }
    measures = {name: Estimate(value=share, low=share, high=share) for name, share in shares.items()}
    return Accuracy(name="", patients=patients, predicted=hit + false_alarm, charts=patients, measures=measures)


@pytest.mark.parametrize("false_alarms", [1, 4, 10])
def test_accuracy_among_fully_reviewed_patients_is_the_same_for_any_small_count(false_alarms):
    shown = shown_measures(fully_reviewed(50 - false_alarms, false_alarms, 20, 430))
    # 40/50 to 49/50, and 40/60 to 49/69, rounded outwards.
    assert (shown["ppv"], shown["sensitivity"]) == ("80 to 100†", "65 to 75†")


def test_a_review_of_nearly_everyone_gives_no_small_count_back():
    accuracy = fully_reviewed(48, 2, 20, 430)
    accuracy.measures["ppv"] = accuracy.measures["ppv"].model_copy(update={"low": 47 / 50})
    assert shown_measures(accuracy)["ppv"] == "80 to 100†"


def test_accuracy_with_no_small_count_is_shown_as_it_is():
    assert shown_measures(fully_reviewed(39, 11, 20, 430))["ppv"] == "78.0 (78.0–78.0)"


def test_accuracy_of_a_rule_that_few_patients_meet_is_masked():
    assert set(shown_measures(fully_reviewed(6, 2, 20, 430)).values()) == {"masked"}
