import json
from math import log

import pandas as pd
import pytest

from nlp_pheno.errors import UserError
from nlp_pheno.study.modelling.explaining import explain
from nlp_pheno.study.modelling.scoring import score
from tests.models.clinic import FORMULA, LEXICON, Clinic, copy_of_clinic

clinic = pytest.fixture(copy_of_clinic)


@pytest.fixture
def trained(clinic):
    clinic.command("train", "--model", "bic-lasso", "--labels", clinic.labels(clinic.coded))
    return clinic


def test_with_no_labels_phenorm_predicts_nobody_without_evidence(clinic):
    scores = clinic.scores()
    assert set(scores.model) == {"phenorm"}
    assert set(scores.index[scores.predicted]) < set(clinic.coded)
    assert "unvalidated" in explain(clinic.folder, "0001").notes[0]


def test_with_little_evidence_patients_are_only_ranked(clinic):
    (clinic.data / "diagnoses.csv").write_text("patient_id,date,code\n0001,2014-01-01,274.9\n0001,2014-02-01,274.9\n")
    assert clinic.run().action == "ranked"
    top = pd.read_csv(clinic.folder.scores, dtype={"patient_id": str}).iloc[0]
    assert (top.patient_id, top.score, top.first_evidence) == ("0001", pytest.approx(log(3)), "2014-01-01")
    assert top[["probability", "predicted"]].isna().all()
    assert [part.contribution for part in explain(clinic.folder, "0001").contributions] == pytest.approx([log(3)])


def test_run_follows_the_extracts_labels_and_then_rests(clinic):
    clinic.labels(clinic.enriched, "data/labels.csv")
    assert clinic.run().model == "cv-lasso"
    assert clinic.run().action == "unchanged"
    (clinic.data / "labels.csv").unlink()
    assert clinic.run().model == "phenorm"


def test_new_scores_withdraw_the_report(clinic):
    clinic.folder.report.write_text("of the old scores")
    score(clinic.folder, threshold=0.8)
    assert not clinic.folder.report.exists()


def test_a_trained_model_is_kept_when_the_data_change(trained):
    model = trained.folder.model.read_text()
    trained.diagnoses.iloc[::2].to_csv(trained.data / "diagnoses.csv", index=False)
    assert trained.run().action == "rescored"
    assert trained.folder.model.read_text() == model


def test_a_model_is_stale_for_as_long_as_its_features_differ(trained):
    before = trained.scores()
    trained.lexicon.write_text(LEXICON.replace("274.*", "274.9"))
    assert "defined differently" in trained.run().stale
    assert trained.scores().probability.isna().all()
    with pytest.raises(UserError, match="cannot score this study"):
        trained.command("score")
    trained.lexicon.write_text(LEXICON)
    assert trained.run().action == "rescored"
    pd.testing.assert_frame_equal(trained.scores(), before)


def test_an_earlier_model_can_be_brought_back(trained):
    before = trained.scores()
    trained.command("train", "--model", "rule")
    trained.command("score", "--model-file", next(trained.folder.path.glob("models/bic-lasso-*/model.json")))
    pd.testing.assert_frame_equal(trained.scores(), before)


def test_the_users_threshold_is_stored_with_its_origin(trained):
    trained.command("score", "--threshold", 0.99)
    model, scores = json.loads(trained.folder.model.read_text()), trained.scores()
    assert (model["threshold"], model["threshold_origin"]) == (0.99, "set by the user")
    assert (scores.predicted == (scores.probability >= 0.99)).all()


@pytest.mark.parametrize("threshold", ["90", "0", "nan"])
def test_a_threshold_must_be_a_probability(clinic, threshold):
    with pytest.raises(UserError, match="above 0 and below 1"):
        clinic.command("score", "--threshold", threshold)


@pytest.mark.parametrize("model", ["bic-lasso", "fellegi-sunter", "phenorm"])
def test_a_model_scores_another_site_that_lacks_one_of_its_codes(clinic, tmp_path, model):
    clinic.command("labels", "--import", clinic.labels(clinic.coded))
    clinic.command("train", "--model", model)
    other = Clinic(tmp_path / "other", seed=1)
    other.diagnoses["code"] = other.diagnoses.code.replace("274.01", "274.9")
    other.write().run()
    assert "imported" in other.command("score", "--model-file", clinic.folder.model)
    scores = other.scores()
    assert (scores.predicted == other.truth[scores.index]).mean() > 0.87


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"synthetic": True}, "fitted on synthetic patients"),
        ({"phenotype": "asthma"}, "a model of asthma"),
        ({"definitions": {"tophi": "0"}}, "missing from this study's lexicon: tophi"),
        ({"format": 99}, "later nlp-pheno"),
        ({"threshold": "high"}, "at threshold"),
    ],
)
def test_a_model_that_does_not_fit_is_refused(clinic, tmp_path, change, message):
    before = clinic.folder.model.read_text()
    (tmp_path / "model.json").write_text(json.dumps(json.loads(before) | change))
    with pytest.raises(UserError, match=message):
        clinic.command("score", "--model-file", tmp_path / "model.json")
    assert clinic.folder.model.read_text() == before


def test_scores_from_an_interrupted_command_do_not_pass_as_current(clinic):
    (clinic.folder.path / "scores.json").unlink()
    with pytest.raises(UserError, match="out of date"):
        explain(clinic.folder, "0001")
    assert clinic.run().action == "fitted"


def test_ids_stay_text_in_the_csv(clinic):
    assert {"'" + FORMULA, "0001"} <= set(pd.read_csv(clinic.folder.scores, dtype=str).patient_id)
    assert FORMULA in clinic.scores().index


def test_scoring_without_labels_imports_no_statistics_library(clinic):
    clinic.folder.model.unlink()
    imported = clinic.imports_after(
        "from nlp_pheno.study.modelling.scoring import score_after_run; score_after_run(folder)"
    )
    assert not imported & {"sklearn", "scipy", "statsmodels"}


def test_explaining_imports_nothing_heavy(trained):
    imported = trained.imports_after(
        f"from nlp_pheno.study.modelling.explaining import explain; explain(folder, '{trained.coded[0]}')"
    )
    assert not imported & {"pandas", "sklearn", "scipy"}
