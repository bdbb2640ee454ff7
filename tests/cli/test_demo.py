import json

import pandas as pd
from sklearn.metrics import roc_auc_score

from tests.extracts import SAMPLE, command


def test_each_method_finds_its_synthetic_cases(tmp_path):
    result = command("demo", tmp_path / "demo")
    assert result.exit_code == 0 and "synthetic" in result.stdout
    assert len(result.output.splitlines()) <= 45 and "missed by codes" in result.stdout
    truth = pd.read_csv(tmp_path / "demo/synthetic-extract/truth.csv", index_col="patient_id")
    methods = {"xfs": "cv-lasso", "pad": "bic-lasso", "asthma": "fellegi-sunter", "melanoma": "fellegi-sunter"}
    for name, model in methods.items():
        scores = pd.read_csv(tmp_path / "demo" / name / "scores.csv", index_col="patient_id").dropna(subset="score")
        assert json.loads((tmp_path / "demo" / name / "model.json").read_text())["name"] == model
        assert roc_auc_score(truth.loc[scores.index, name], scores["score"]) > 0.8
        assert (tmp_path / "demo" / name / "report.html").exists()


def test_the_demo_does_not_overwrite_a_real_study(tmp_path):
    command("run", SAMPLE, "-p", "asthma", "-o", tmp_path)
    result = command("demo", tmp_path)
    assert result.exit_code == 2 and "did not make" in result.stderr
