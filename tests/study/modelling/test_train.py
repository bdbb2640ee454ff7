import json
from math import log, log2

import pytest

from nlp_pheno.errors import UserError
from nlp_pheno.study.labelling.labels import verdicts
from nlp_pheno.study.modelling.explaining import explain
from nlp_pheno.study.modelling.model_files import read_training
from tests.models.clinic import CHILD, FORMULA, copy_of_clinic

clinic = pytest.fixture(copy_of_clinic)


def stored(clinic):
    return json.loads(clinic.folder.model.read_text())


@pytest.mark.parametrize(
    "options",
    [
        "cv-lasso",
        "bic-lasso",
        "fellegi-sunter",
        "fellegi-sunter --disagreement --repeats --pairs --with-text --review-band",
        "phenorm",
        "phenorm --denoise",
        "rule",
    ],
)
def test_every_model_finds_the_cases_and_explains_them(clinic, options):
    clinic.command("labels", "--import", clinic.labels(clinic.enriched))
    clinic.command("train", "--model", *options.split())
    scores = clinic.scores()
    assert (scores.predicted == clinic.truth[scores.index]).mean() > 0.87
    assert scores.loc[CHILD, ["predicted", "reason"]].tolist() == [False, "younger than 18"]
    assert explain(clinic.folder, [CHILD])[CHILD].contributions == []
    for patient in (scores.score.idxmax(), scores.score.idxmin()):
        why = explain(clinic.folder, [patient])[patient]
        assert why.baseline + sum(part.contribution for part in why.contributions) == pytest.approx(
            scores.score[patient]
        )
    assert FORMULA not in clinic.folder.model.read_text()


def test_enriched_labels_are_weighted_to_the_study(clinic):
    printed = clinic.command("train", "--labels", clinic.labels(clinic.enriched))
    assert "weighted by kind of evidence" in printed
    assert clinic.truth[clinic.enriched].mean() > 2.5 * clinic.truth.mean()
    assert clinic.scores().probability.mean() == pytest.approx(clinic.truth.mean(), rel=0.2)


def test_weights_given_with_the_labels_are_used(clinic):
    weights = [2 if patient in clinic.coded else 17 for patient in clinic.enriched]
    assert "weights given" in clinic.command(
        "train", "--model", "bic-lasso", "--labels", clinic.labels(clinic.enriched, weight=weights)
    )


def test_labels_that_miss_a_stratum_are_uncalibrated(clinic):
    assert 'uncalibrated: no labelled patient is in the group "no evidence"' in clinic.command(
        "train", "--model", "cv-lasso", "--labels", clinic.labels(clinic.coded)
    )
    assert not clinic.scores().predicted.drop(clinic.coded).any()


def test_charts_chosen_by_outcome_shift_only_the_intercept(clinic):
    labels, share = clinic.labels(clinic.enriched), clinic.truth[clinic.enriched].mean()
    clinic.command("train", "--labels", labels, "--as-published")
    plain = clinic.scores().score
    clinic.command("train", "--chosen-by-outcome", "--prevalence", 0.1)
    assert (clinic.scores().score - plain).dropna().to_numpy() == pytest.approx(log(1 / 9) - log(share / (1 - share)))


def test_bic_lasso_scores_its_pool_and_tests_on_a_third(clinic):
    printed = clinic.command("train", "--model", "bic-lasso", "--labels", clinic.labels([*clinic.coded, "0899"]))
    assert "outside the pool 1" in printed
    assert sorted(clinic.scores().probability.dropna().index) == clinic.coded
    fitted, held_out, final = read_training(clinic.folder).parts
    assert fitted.charts + held_out.charts == final.charts == len(clinic.coded)
    assert held_out.charts == pytest.approx(final.charts / 3, abs=1)


def test_published_code_weights_come_from_the_counts(clinic):
    clinic.command("train", "--model", "fellegi-sunter", "--shrinkage", 0, "--pooled")
    stones = set(clinic.diagnoses.patient_id[clinic.diagnoses.code == "592.0"]) - {CHILD}
    seeds, others = set(clinic.coded), set(clinic.truth.index) - {*clinic.coded, CHILD}
    weight = log2(len(stones & seeds) / len(seeds) / (len(stones & others) / len(others)))
    assert stored(clinic)["parameters"]["pooled"]["weights"]["icd9cm:592.0"] == pytest.approx(weight)
    assert clinic.scores().score[min(stones & seeds)] == pytest.approx(weight + log2(len(others)))


def test_a_site_with_no_seed_patient_is_reported_and_not_scored(clinic):
    printed = clinic.command("train", "--model", "fellegi-sunter")
    assert "or everybody does: west" in printed
    assert "a rule on the seed code" in printed
    assert clinic.scores().score.isna().sum() == 50 + 1


def test_unknown_patients_and_undetermined_charts_are_counted(clinic):
    labels = clinic.labels([*clinic.enriched, "nobody"])
    labels.write_text(labels.read_text() + f"{clinic.coded[1]},undetermined\n")
    printed = clinic.command("train", "--model", "bic-lasso", "--labels", labels)
    assert "not in the study 1" in printed
    assert "undetermined 1" in printed


@pytest.mark.parametrize(
    ("ids", "label", "message"),
    [
        (["0801", "0802", "0803"], [1, 0, 0], "Too few labels: 1 cases and 2 non-cases"),
        ([f"08{number}" for number in range(10, 40)], 0, "only one class"),
        (["1", "2"], [1, 0], "leading zeros"),
    ],
)
def test_unusable_labels_change_nothing(clinic, ids, label, message):
    before = clinic.folder.scores.read_bytes()
    with pytest.raises(UserError, match=message):
        clinic.command("train", "--labels", clinic.labels(ids, label=label))
    assert clinic.folder.scores.read_bytes() == before
    assert not verdicts(clinic.folder)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--prevalence 0.1", "go together"),
        ("--model rule --shrinkage 0", "is for --model fellegi-sunter"),
        ("--model cv-lasso", "Too few labels"),
    ],
)
def test_options_that_do_not_fit_are_refused(clinic, options, message):
    with pytest.raises(UserError, match=message):
        clinic.command("train", *options.split())
