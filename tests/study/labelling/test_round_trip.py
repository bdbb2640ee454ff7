"""Export, then import, keeps any history of labels."""

import random

import pandas as pd
import pytest

from nlp_pheno import Study, UserError
from nlp_pheno.study.labelling.comments import add_comment, read_comments
from nlp_pheno.study.labelling.labels import add_label, undo_label
from tests.models.clinic import FORMULA, copy_of_clinic

clinic = pytest.fixture(copy_of_clinic)
COMMENTS = [None, None, "NA", ' two\nlines, "quoted" ', "=SUM(A1)", "'=kept", "-", "2+ NS"]


@pytest.fixture
def other(tmp_path_factory):
    return copy_of_clinic(tmp_path_factory.mktemp("other"), tmp_path_factory)


def review_at_random(folder, seed):
    rng = random.Random(seed)
    for step in range(90):
        reviewer = rng.choice(["ann", "None", "@bo"])
        if rng.random() < 0.25:
            undo_label(folder, reviewer)
            continue
        patient, settling = rng.choice([FORMULA, "0001", "0002", "0003", "0004"]), rng.random() < 0.15
        if rng.random() < 0.4:
            shown = read_comments(folder).typed(patient, reviewer, settling).versions
            over, text = rng.choice([shown, shown, []]), rng.choice(COMMENTS) or ""
            add_comment(folder, patient, reviewer, text, version=f"v{step}", typed_over=over, adjudication=settling)
            continue
        add_label(
            folder,
            patient,
            rng.choice(["definite", "possible", "no", "undetermined"]),
            reviewer,
            comment=rng.choice(COMMENTS),
            purpose=rng.choice(["training", "validation"]),
            mode=rng.choice(["readings hidden", "readings shown"]),
            adjudication=settling,
        )


@pytest.mark.parametrize("history", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_a_round_trip_keeps_everything(clinic, other, seed, history):
    review_at_random(clinic.folder, seed)
    source, target, file = Study(clinic.study), Study(other.study), clinic.root / "export.csv"
    before = source.labels(history=True)
    source.export_labels(file, history=history)
    for study in (source, target, target):
        study.import_labels(file)
    pd.testing.assert_frame_equal(source.labels(history=True), before)
    pd.testing.assert_frame_equal(target.labels(history=history), source.labels(history=history))
    pd.testing.assert_frame_equal(target.labels(), source.labels())
    assert target.label_counts() == source.label_counts()


def test_labels_stay_tied_to_the_extract_after_their_own_export_is_imported(clinic):
    clinic.labels(["0001", "0002"], "data/labels.csv")
    clinic.run()
    clinic.command("labels", "--export", clinic.root / "export.csv")
    assert "2 already stored" in clinic.command("labels", "--import", clinic.root / "export.csv")
    (clinic.data / "labels.csv").unlink()
    clinic.run()
    assert Study(clinic.study).labels().empty


def test_a_sheets_comments_are_kept(clinic):
    clinic.command("labels", "--import", clinic.labels(["0001"], comment="tophi in 2014"))
    assert Study(clinic.study).labels().comment.tolist() == ["tophi in 2014"]


def test_an_imported_model_is_not_judged_on_the_charts_that_trained_it(clinic, other):
    clinic.command("train", "--labels", clinic.labels(clinic.enriched))
    clinic.command("labels", "--export", clinic.root / "export.csv")
    other.command("labels", "--import", clinic.root / "export.csv")
    other.command("score", "--model-file", clinic.folder.model)
    with pytest.raises(UserError, match="used to train this model"):
        other.command("validate")
