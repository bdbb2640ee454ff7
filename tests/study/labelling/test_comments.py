from itertools import permutations

import pandas as pd
import pytest

from nlp_pheno import Study
from nlp_pheno.study.folder import PhenotypeFolder, StudyFolder
from nlp_pheno.study.labelling.comments import add_comment, read_comments
from nlp_pheno.study.labelling.labels import add_label, undo_label
from tests.models.clinic import copy_of_clinic

clinic = pytest.fixture(copy_of_clinic)


@pytest.fixture
def folder(tmp_path):
    return PhenotypeFolder(StudyFolder(tmp_path), "gout")


def save(folder, version, text, *over, patient="0001"):
    return add_comment(folder, patient, "ann", text, version=version, typed_over=over).text


def exported(clinic):
    return Study(clinic.study).labels().comment.fillna("").tolist()


def test_versions_may_arrive_in_any_order_and_twice(folder):
    versions = [("a", "t"), ("b", "tohpi", "a"), ("c", "tophi", "a", "b")]
    for patient, order in enumerate(permutations(versions)):
        found = [save(folder, *version, patient=str(patient)) for version in order * 2]
        assert found[2:] == ["tophi"] * 4
        assert len(read_comments(folder).stored_versions(str(patient), "ann", False)) == 3


@pytest.mark.parametrize(
    ("first", "second", "both"),
    [
        ("one", "two", "one\ntwo"),
        ("same", "same", "same"),
        ("", "two", "two"),
        ("one", "", "one"),
        ("not sure", "sure", "not sure\nsure"),
        ("start\none", "start\ntwo", "start\none\ntwo"),
        ("Left:\nnormal", "Right:\nnormal", "Left:\nnormal\nRight:\nnormal"),
    ],
)
def test_two_versions_typed_over_the_same_one_are_joined_until_both_are_typed_over(folder, first, second, both):
    save(folder, "base", "old")
    save(folder, "a", first, "base")
    assert save(folder, "b", second, "base") == both
    assert save(folder, "c", "", "a", "b") == ""


def test_a_label_does_not_bring_back_text_that_a_slower_tab_typed_over(folder):
    save(folder, "a", "tohpi")
    assert add_label(folder, "0001", "no", "ann").comment == "tohpi"
    assert save(folder, "b", "tophi", "a") == "tophi"
    undo_label(folder, "ann")
    assert read_comments(folder).typed("0001", "ann").text == "tophi"


def test_a_sheet_replaces_the_labels_comment_and_not_what_was_typed_since(clinic):
    def sheet(comment):
        clinic.command("labels", "--import", clinic.labels(["0001"], comment=comment, reviewer="ann"))

    sheet("first")
    sheet("second")
    assert exported(clinic) == ["second"]
    save(clinic.folder, "a", "typed", *read_comments(clinic.folder).typed("0001", "ann").versions)
    sheet("second")
    assert exported(clinic) == ["typed"]
    sheet("third")
    assert exported(clinic) == ["typed\nthird"]


@pytest.mark.parametrize("options", [[], ["--for", "validation"]])
def test_an_old_export_does_not_undo_later_typing(clinic, options):
    add_label(clinic.folder, "0001", "no", "ann")
    save(clinic.folder, "a", "=early")
    clinic.command("labels", "--export", clinic.root / "old.csv")
    assert pd.read_csv(clinic.root / "old.csv").comment.tolist() == ["'=early"]
    save(clinic.folder, "b", "late", "a")
    clinic.command("labels", "--import", clinic.root / "old.csv", *options)
    assert exported(clinic) == ["late"]


def test_a_comment_leaves_with_its_label_in_the_extract(clinic):
    clinic.labels(["0001"], "data/labels.csv", comment="from the sheet", reviewer="ann")
    clinic.run()
    assert exported(clinic) == ["from the sheet"]
    (clinic.data / "labels.csv").unlink()
    clinic.run()
    assert read_comments(clinic.folder).typed("0001", "ann").text == ""
