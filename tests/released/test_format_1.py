"""A study that commit 3cc13e5 stored opens whole, and the commands of that commit's manual run on it."""

import json
import shlex
from pathlib import Path

import pandas as pd
import pytest

from nlp_pheno import Study
from nlp_pheno.study.labelling.spans import read_spans
from nlp_pheno.study.modelling.validations import current_validation
from nlp_pheno.study.results.auditing import audits
from tests.extracts import command
from tests.review.clinic import Reviewer, start, texts

# What that commit printed for it: each phenotype's model and predicted cases.
STORED = {
    "asthma": ("cv-lasso", 39),
    "melanoma": ("fellegi-sunter", 14),
    "my_asthma": ("phenorm", 35),
    "pad": ("bic-lasso", 16),
}
MANUAL = """
    audit study {patient} -p asthma
    audit study {patient} -p melanoma --format json
    audit study {patient} -p pad --format html -o audit.html
    overlap study -p asthma
    uncoded study -p asthma -o uncoded.csv
    labels study -p asthma --export labels.csv
    labels study -p asthma --export history.csv --history
    labels study -p asthma --import labels.csv --reviewer ann
    validate study -p asthma --ppv 0.9
    report study
    export study -p asthma
    export study -p asthma --format xlsx -o results
    export study -p asthma --format omop --cohort-id 12 --concept-id asthma=317009 -o omop
    export study -p asthma --table scores --table mentions -o more
    lexicon suggest study -p asthma --top 5
    lexicon check asthma --cases study
    lexicon diff study my_asthma.yaml
    sample study -p asthma -n 20 --for validation --two-reviewers 0.2 -o validation.csv
    sample study -p melanoma -n 20 --from uncertain
    sample study -p xfs -n 5 --from pool
    score study -p asthma --threshold 0.7
    train study -p pad --model bic-lasso
    train study -p asthma
"""


@pytest.fixture
def released(unpack):
    unpack(1, opened=True)


def likeliest():
    return pd.read_csv("study/asthma/scores.csv", dtype=str).patient_id[0]


@pytest.mark.parametrize("name", STORED)
def test_each_stored_model_gives_its_stored_scores_again(released, name):
    study = Study("study")
    stored, summary = pd.read_parquet(f"study/{name}/scores.parquet"), study.scoring(name)
    assert (summary.model, summary.predicted) == STORED[name]
    why = study.audit(stored.patient_id[stored.score.idxmax()], name)
    assert why.baseline + sum(part.contribution for part in why.contributions) == pytest.approx(stored.score.max())
    again = study.score(name).sort_values("patient_id")
    assert again.score.tolist() == pytest.approx(stored.score.tolist(), nan_ok=True)
    assert again.predicted.sum() == STORED[name][1] == (study.cohort(name).group == "case").sum()


def test_patients_who_were_only_ranked_get_a_cohort(released):
    study = Study("study")
    evidence = pd.read_parquet("before/xfs/patients.parquet").query("evidence_encounters > 0").patient_id
    cases = study.cohort("xfs").query("group == 'case'").patient_id
    assert len(cases) >= 10 and set(cases) <= set(evidence)
    assert set(study.sides("xfs").patient_id) <= set(evidence)


def test_a_stale_model_is_kept_and_scores_again(unpack):
    unpack(1)
    model, summary = Path("study/pad/model.json"), Path("study/pad/scores.json")
    model.write_text(json.dumps(json.loads(model.read_text()) | {"stale": "its codes changed"}))
    ranked = {"model": "ranking", "action": "stale", "predicted": None}
    summary.write_text(json.dumps(json.loads(summary.read_text()) | ranked))
    found = Study("study").scoring("pad")
    assert (found.model, found.cases) == STORED["pad"]


def test_labels_samples_spans_and_the_validation_are_whole(released):
    study, folder = Study("study"), Study("study").folder.phenotype("asthma")
    history = study.labels("asthma", history=True)
    assert history.label.fillna("retraction").value_counts().to_dict() == {
        "no": 97,
        "definite": 37,
        "possible": 8,
        "undetermined": 1,
        "retraction": 1,
    }
    assert history.comment.dropna().tolist() == ["wheeze in childhood only"]
    assert (history.adjudication.sum(), study.label_counts("asthma").total()) == (1, 140)
    assert study.label_counts("pad") == {"definite": 24, "no": 376}
    drawn = [(sample.purpose, len(sample.charts)) for sample in study.samples("asthma")]
    assert drawn == [("training", 80), ("validation", 60), ("training", 5)]
    assert [(span["status"], span["reviewers"]) for span in read_spans(folder)] == [("negated", ["ann"])]
    stored = json.loads(next(Path("study/asthma/validations").iterdir()).read_text())
    assert current_validation(folder).accuracy.measures["ppv"].value == stored["accuracy"]["measures"]["ppv"]["value"]


def test_the_commands_of_its_manual_run(unpack):
    unpack(1)
    for line in MANUAL.format(patient=likeliest()).strip().splitlines():
        result = command(*shlex.split(line))
        assert result.exit_code == 0, f"{line}\n{result.output}"
    assert len(pd.read_csv("study/asthma/export/cohort.csv")) == 39


def test_a_rerun_keeps_the_labels_and_the_users_models(released):
    study = Study("study")
    labels = study.labels("asthma", history=True)
    assert command("run", "extract", "-p", "my_asthma.yaml", "-o", "study", "--min-age", 18).exit_code == 0
    pd.testing.assert_frame_equal(study.labels("asthma", history=True), labels)
    for name in ("asthma", "melanoma", "my_asthma", "pad"):
        assert study.scoring(name).model == STORED[name][0]
        assert study.scoring(name).predicted == pytest.approx(STORED[name][1], abs=4)
    assert study.scoring("asthma").threshold == 0.6


def test_the_seed_bar_lists_only_seed_codes(released):
    cases = pd.read_parquet("study/melanoma/scores.parquet").query("predicted").patient_id
    folder = Study("study").folder.phenotype("melanoma")
    entries = [entry for found in audits(folder, list(cases)) for entry in found.entries]
    history = [entry for entry in entries if entry.code in ("V10.82", "Z85.820")]
    assert history
    assert not any("seed" in entry.terms for entry in history)
    assert any("seed" in entry.terms for entry in entries)


@pytest.mark.parametrize("listed", ["{0}\r\n\r\n{1}\r\n", "Patient ID\n{0}\n{1}", "site;MRN\na;{0}\nb;{1}\nc;{0}\n"])
def test_a_folder_of_audits_holds_what_each_patient_gets_alone(released, listed):
    ids = list(pd.read_csv("study/pad/scores.csv", dtype=str).patient_id[:2])
    Path("ids.csv").write_text(listed.format(*ids))
    assert not command(
        "audit", "study", "-p", "pad", "--patients", "ids.csv", "--format", "json", "-o", "audits"
    ).exit_code
    files = sorted(Path("audits").glob("*.json"))
    assert [json.loads(file.read_text()) for file in files] == [
        Study("study").audit(patient, "pad").model_dump(mode="json") for patient in sorted(ids)
    ]
    assert all(file.name in Path("audits/index.html").read_text() for file in files)
    assert Path("audits").stat().st_mode & 0o077 == 0


def test_a_second_batch_of_audits_lists_the_first(released):
    study, ids = Study("study"), list(pd.read_csv("study/asthma/scores.csv", dtype=str).patient_id)
    study.write_audits(ids[:2], "audits", "asthma")
    study.score("asthma", threshold=0.9)
    index = study.write_audits(ids[1:3], "audits", "asthma").read_text()
    assert [index.count(f"patient-{patient}.html") for patient in ids[:4]] == [1, 1, 1, 0]
    assert index.count("from earlier results") == 1


def test_the_cohort_page_shows_sites_and_their_thresholds_where_they_differ(released):
    folder = Study("study").folder.phenotype("melanoma")
    ann, site = Reviewer(start(folder), folder, "Ann"), Study("study").patients("melanoma").site[0]
    page = ann.get("/melanoma/cohort", params={"site": site})
    assert set(texts(page, "tbody td:nth-child(4)")) == {site}
    assert "Threshold" not in texts(page, "th")
    terms = pd.read_parquet(folder.score_terms)
    terms.assign(threshold=terms.index % 2 + 7.0).to_parquet(folder.score_terms)
    assert set(texts(ann.get("/melanoma/cohort"), "tbody td:nth-child(6)")) == {"7.000", "8.000"}
