import pandas as pd
import pytest

from nlp_pheno.errors import UserError
from nlp_pheno.study.labelling.labels import verdicts
from nlp_pheno.study.labelling.model_labels import ModelLabel, model_labels, model_labels_path, store_model_labels
from nlp_pheno.study.modelling.first_phase import choose_for_model
from nlp_pheno.study.modelling.scores import read_scored
from tests.models.clinic import CHILD, copy_of_clinic

clinic = pytest.fixture(copy_of_clinic)


def test_answers_replace_earlier_ones_outlive_a_run_and_change_nothing(clinic):
    before = clinic.scores()
    store_model_labels(clinic.folder, [ModelLabel("0002", "no", [], "", "a"), ModelLabel("0001", "no", [], "", "a")])
    store_model_labels(clinic.folder, [ModelLabel("0002", "", ["gout"], "The quote is not in the chart.", "b")])
    clinic.run()
    table = pd.read_parquet(clinic.folder.home / "assistant.parquet")
    assert table[["patient_id", "label", "model"]].to_numpy().tolist() == [["0001", "no", "a"], ["0002", "", "b"]]
    assert model_labels(clinic.folder)["0002"].quotes == ["gout"]
    assert clinic.scores().equals(before) and not verdicts(clinic.folder)
    model_labels_path(clinic.folder).write_text("?")
    with pytest.raises(UserError, match="is damaged"):
        model_labels(clinic.folder)


def test_a_choice_repeats_and_extends_and_a_dry_run_writes_nothing(clinic):
    files = set(clinic.folder.home.rglob("*"))
    clinic.command("labels", "--import", clinic.labels(clinic.coded))
    few = {each: choose_for_model(clinic.folder, 20, each, dry_run=True) for each in ("bands", "uncertain", "cases")}
    assert set(clinic.folder.home.rglob("*")) == files
    store_model_labels(clinic.folder, [ModelLabel(each, "no", [], "", "a") for each in few["bands"][:7]])
    assert all(choose_for_model(clinic.folder, 40, each)[:20] == ids for each, ids in few.items())
    scored, scores = read_scored(clinic.folder), clinic.scores()
    assert scored.bands.count(scored.population.marks(few["bands"])).all()
    assert scores.predicted[few["cases"]].all()
    assert scores.score[few["uncertain"]].abs().max() == scores.score.abs().nsmallest(20).max()
    assert set(choose_for_model(clinic.folder, 5000, "labelled")) == set(clinic.coded)
    assert sorted(choose_for_model(clinic.folder, 5000)) == sorted(clinic.truth.drop(CHILD).index)
