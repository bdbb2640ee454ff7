import pyarrow as pa
import pytest

from nlp_pheno.reports.table1 import Column, Table1


def lines(kind, cases, controls, ids=None):
    groups = ["case"] * len(cases) + ["control"] * len(controls)
    ids = ids or [str(number) for number in range(len(groups))]
    table = pa.table({"patient_id": ids, "group": groups, "x": [*cases, *controls]})
    return Table1(table, [Column("x", kind, "")], has_controls=True).lines


def test_a_flag():
    sizes, flag = lines("flag", [1] * 30 + [0] * 30 + [None] * 15, [1] * 20 + [0] * 80)
    assert (sizes.cells, flag.cells, flag.missing) == (["75", "100"], ["30 (50.0%)", "20 (20.0%)"], ["15", "0"])
    assert flag.smd == pytest.approx(0.3 / ((0.25 + 0.16) / 2) ** 0.5, abs=0.001)


def test_a_number():
    _, mean, median = lines("number", list(range(21)), list(range(2, 23)))
    assert (mean.cells, median.cells) == (["10.0 (6.2)", "12.0 (6.2)"], ["10 (5 to 15)", "12 (7 to 17)"])
    assert mean.smd == pytest.approx(-2 / 38.5**0.5, abs=0.001)


@pytest.mark.parametrize("ones", [3, 97], ids=["few have it", "few lack it"])
def test_a_small_count_and_its_difference_are_masked(ones):
    _, flag = lines("flag", [1] * ones + [0] * (100 - ones), [1] * 40 + [0] * 60)
    assert (flag.cells, flag.smd) == (["masked", "40 (40.0%)"], None)


def test_a_percentage_gives_no_small_number_of_missing_back():
    _, flag = lines("flag", [1] * 47 + [0] * 50 + [None] * 3, [1] * 40 + [0] * 60)
    assert (flag.cells[0], flag.missing[0]) == ("47 (47.0%)", "masked")
    assert flag.smd == pytest.approx(0.07 / ((0.47 * 0.53 + 0.24) / 2) ** 0.5, abs=0.001)


def test_no_values_are_not_shown_as_none_having_it():
    _, flag = lines("flag", [None] * 20, [1] * 20 + [0] * 20)
    assert (flag.cells, flag.missing, flag.smd) == (["", "20 (50.0%)"], ["20", "0"], None)


def test_levels_do_not_add_up_to_a_small_one():
    _, *levels = lines("category", ["a"] * 60 + ["b"] * 37 + ["c"] * 3, ["a"] * 40 + ["b"] * 30 + ["c"] * 30)
    assert [level.cells[0] for level in levels] == ["60 (60.0%)", "masked", "masked"]


def test_a_rare_level_is_not_named():
    found = lines("category", ["a"] * 60 + ["rare"] * 2, ["a"] * 40 + ["other"] * 30)
    assert [line.statistic for line in found[1:]] == ["a, n (%)", "other, n (%)"]


@pytest.mark.parametrize("cases", [[5.0] * 10, [0] * 97 + [1] * 3], ids=["few values", "few that differ"])
def test_a_mean_gives_no_small_count_back(cases):
    _, mean, median = lines("number", cases, list(range(50)))
    assert (mean.cells[0], median.cells[0], mean.smd) == ("masked", "masked", None)


def test_one_control_in_many_matches_is_one_patient():
    ids = [*map(str, range(80)), *["often"] * 20]
    _, flag = lines("flag", [1] * 25 + [0] * 25, [0] * 30 + [1] * 20, ids)
    assert flag.cells == ["25 (50.0%)", "masked"]
