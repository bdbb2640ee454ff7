import inspect

import pandas as pd
import pytest

from nlp_pheno import Study, UserError
from nlp_pheno.study.modelling import methods
from tests.extracts import command
from tests.models.clinic import CHILD, PATIENTS, copy_of_clinic

clinic = pytest.fixture(copy_of_clinic)
METHODS = {name: method for name, method in inspect.getmembers(Study, inspect.isfunction) if name[0] != "_"}
NOTES = pd.DataFrame({"patient_id": ["007", "b", None], "text": ["Has asthma.", "Denies asthma.", "Asthma."]})


@pytest.mark.parametrize("name", METHODS)
def test_each_method_is_documented_and_names_its_options(name):
    assert METHODS[name].__doc__
    for option in list(inspect.signature(METHODS[name]).parameters.values())[1:]:
        assert option.kind != option.VAR_KEYWORD and option.annotation != option.empty


def test_train_takes_every_option_that_a_model_declares():
    declared = {name for method in methods.METHODS.values() for name in method.options_type.model_fields}
    assert declared <= inspect.signature(Study.train).parameters.keys()
    printed = command("train", "--help").stdout
    assert [name for name in declared if f"--{name.replace('_', '-')}" not in printed] == []


def test_run_takes_a_frame_of_notes_and_reports_what_it_left_out(tmp_path):
    study = Study(tmp_path / "study")
    scores = study.run(NOTES, "asthma")
    assert (scores.patient_id.tolist(), set(scores.phenotype), study.phenotypes) == (
        ["007", "b"],
        {"asthma"},
        ["asthma"],
    )
    assert study.mentions().status.tolist() == ["affirmed", "negated"]
    assert study.evidence()[["patient_id", "source", "count"]].to_numpy().tolist() == [["007", "text", 1]]
    assert study.extract().sources[0].uses[0].skipped == {"no patient id": 1}
    assert (study.counts().with_evidence, study.last_run.shards_read) == (1, 1)


def test_run_takes_tables_by_name(tmp_path):
    study, codes = Study(tmp_path / "study"), pd.DataFrame({"patient_id": ["b"], "code": ["J45.909"]})
    assert study.run({"notes": NOTES, "diagnoses": codes}, "asthma", return_scores=False).empty
    assert study.patients()[["billing", "text"]].to_numpy().tolist() == [[0, 1], [1, 0]]
    assert study.features().patient_id.tolist() == ["007", "b"]
    assert study.overlap().to_dict() == {"ICD-10": {"ICD-10": 1, "text": 0}, "text": {"ICD-10": 0, "text": 1}}
    study.train(model="default-rule")
    assert study.uncoded(out=tmp_path / "uncoded.csv").patient_id.tolist() == ["007"]
    assert "007" in (tmp_path / "uncoded.csv").read_text()


def test_from_labels_to_an_export(clinic, tmp_path):
    study = Study(clinic.study)
    charts = study.sample(charts=PATIENTS, purpose="validation", out=tmp_path / "sheet.csv")
    assert len(charts) == len(study.samples()[0].charts) == len(pd.read_csv(tmp_path / "sheet.csv")) == PATIENTS - 1
    labels = study.import_labels(clinic.labels(charts.patient_id), reviewer="ann")
    assert len(labels) == study.last_import.added == study.export_labels(tmp_path / "out.csv") == PATIENTS - 1
    assert study.label_counts()["definite"] == clinic.truth.drop(CHILD).sum()

    scores = study.train(model="fellegi-sunter", pooled=True).set_index("patient_id")
    assert sorted(scores.index[scores.predicted]) == clinic.coded
    assert "Highest weights" in study.training_results()[0].title
    found = study.validate(ppv=0.9)
    assert found.accuracy.measures["ppv"].value == pytest.approx(clinic.truth[clinic.coded].mean())
    assert found.wanted[0].wanted == 0.9

    assert not study.score(threshold=1000).predicted.any()
    assert study.scoring().threshold == study.audit("0001").threshold == 1000
    assert study.write_audit("0001", tmp_path / "audit.html").read_text().startswith("<!")
    assert study.report().name == "report.html"
    assert study.export(tables=["scores"], format="parquet").rows == {"scores.parquet": PATIENTS}


@pytest.mark.parametrize(
    ("method", "options", "in_python", "words", "in_command"),
    [
        (
            "train",
            {"model": "rule", "shrinkage": 0},
            "`shrinkage=` is for",
            "--model rule --shrinkage 0",
            "--shrinkage is",
        ),
        ("export", {"format": "sas"}, "`format=` is one of csv", "--format sas", "--format is one of csv"),
        (
            "sample",
            {"design": "uncertain", "purpose": "validation"},
            '`purpose="training"`',
            "--from uncertain --for validation",
            "--for training",
        ),
    ],
)
def test_errors_name_arguments_in_python_and_flags_in_commands(clinic, method, options, in_python, words, in_command):
    with pytest.raises(UserError, match=in_python):
        getattr(Study(clinic.study), method)(**options)
    assert in_command in command(method, clinic.study, *words.split()).stderr


def test_a_misspelt_choice_is_refused(clinic):
    with pytest.raises(UserError, match="`possible=` is one of non-case, case"):
        Study(clinic.study).validate(possible="noncase")
