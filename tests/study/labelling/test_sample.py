import shutil

import pandas as pd
import pytest

from nlp_pheno.errors import UserError
from nlp_pheno.study.labelling.samples import samples
from nlp_pheno.study.modelling.sampling import draw_sample
from tests.models.clinic import CHILD, PATIENTS, Clinic, copy_of_clinic

clinic = pytest.fixture(copy_of_clinic)


def ids(sample):
    return [chart.patient_id for chart in sample.charts]


def test_every_band_is_drawn_and_the_chances_add_up_to_the_study(clinic):
    clinic.command("sample", "-n", 60, "--two-reviewers", 0.2, "-o", clinic.root / "sheet.csv")
    (sample,) = samples(clinic.folder)
    assert all(band.drawn for band in sample.bands)
    assert sum(1 / chart.chance for chart in sample.charts) == pytest.approx(PATIENTS - 1)
    assert sum(chart.two_reviewers for chart in sample.charts) == 12
    sheet = pd.read_csv(clinic.root / "sheet.csv")
    assert (len(sheet), list(sheet)) == (72, ["patient_id", "label", "reviewer", "phenotype", "comment"])


@pytest.mark.parametrize(("seed", "same"), [(0, True), (1, False)])
def test_the_seed_decides_the_draw(clinic, tmp_path, seed, same):
    twin = Clinic(shutil.copytree(clinic.root, tmp_path / "twin"))
    assert (ids(draw_sample(clinic.folder, 40)) == ids(draw_sample(twin.folder, 40, seed=seed))) == same


def test_no_chart_is_drawn_twice_or_once_labelled(clinic):
    clinic.command("labels", "--import", clinic.labels(["0001"]))
    drawn = ids(draw_sample(clinic.folder, 300)) + ids(draw_sample(clinic.folder, 5000, "validation"))
    assert sorted(drawn) == sorted(set(clinic.truth.index) - {"0001", CHILD})
    with pytest.raises(UserError, match="No chart is left"):
        draw_sample(clinic.folder, 10)


def test_training_leaves_half_of_each_band_for_validation(clinic):
    assert all(band.drawn <= (band.patients + 1) / 2 for band in draw_sample(clinic.folder, 300).bands)


def test_training_on_a_sample_uses_its_design(clinic):
    labels = clinic.labels(ids(draw_sample(clinic.folder, 120)))
    assert "chance of being drawn" in clinic.command("train", "--model", "cv-lasso", "--labels", labels)
    assert clinic.scores().probability.mean() == pytest.approx(clinic.truth.mean(), rel=0.2)
    assert draw_sample(clinic.folder, 20).purpose == "validation"


def test_uncertain_charts_are_near_the_threshold(clinic):
    distance = clinic.scores().score.abs()
    assert distance[ids(draw_sample(clinic.folder, 10, design="uncertain"))].max() <= distance.nsmallest(45).max()


def test_the_pool_design_draws_coded_patients_with_equal_chances(clinic):
    sample = draw_sample(clinic.folder, 30, design="pool")
    assert set(ids(sample)) < set(clinic.coded)
    assert {chart.chance for chart in sample.charts} == {30 / len(clinic.coded)}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-n 1", "one from each band"),
        ("--two-reviewers 20", "from 0 to 1"),
        ("--from uncertain --for validation", "cannot validate"),
    ],
)
def test_a_request_that_cannot_be_met_draws_nothing(clinic, options, message):
    with pytest.raises(UserError, match=message):
        clinic.command("sample", *options.split())
    assert samples(clinic.folder) == []


def test_a_second_training_sample_goes_where_the_model_is_least_sure(clinic):
    clinic.command("train", "--labels", clinic.labels(ids(draw_sample(clinic.folder, 40))))
    second, probability = draw_sample(clinic.folder, 20, "training"), clinic.scores().probability
    assert second.design == "uncertain" and set(ids(second)) <= set(clinic.coded)
    assert abs(probability[ids(second)] - 0.5).mean() < abs(probability[clinic.coded] - 0.5).mean()


def test_training_leaves_half_of_a_small_band_for_validation(clinic):
    for band in draw_sample(clinic.folder, 5000, "training").bands:
        assert band.patients - band.drawn == min(band.patients // 2, 50)
    assert all(band.drawn for band in draw_sample(clinic.folder, 100, "validation").bands)


@pytest.mark.parametrize(("measure", "predicted"), [("ppv", range(55, 67)), ("npv", range(1, 35))])
def test_a_validation_sample_goes_to_the_wanted_measure(clinic, measure, predicted):
    drawn = ids(draw_sample(clinic.folder, 100, measure=measure))
    assert len(drawn) == 100 and clinic.scores().predicted[drawn].sum() in predicted
