"""A user's file is still the one that was run when an upgrade changes the bundled lexicon that it extends."""

import os

import pytest

from nlp_pheno import Study, UserError
from nlp_pheno.definitions import loading
from nlp_pheno.definitions.edits import seems_unedited
from tests.extracts import write_extract, write_lexicon

BUNDLED = 'name: base\nconcepts: {gout: {terms: [gout]}}\ncodes: {icd10cm: ["M10.*", "M11.*"]}\n'
GROWN = BUNDLED + 'history_codes: {icd10cm: ["Z87.39"]}\n'
SHRUNK = GROWN.replace(', "M11.*"', "")
OWN = "name: mine\nextends: base\nconcepts: {gout: {terms: [podagra, tophi]}}\ncohort: {cases: {at_least: 2}}\n"
EDITS = [("tophi", "tophi, tophus"), ("podagra, ", ""), ("least: 2", "least: 3"), ("cohort", "# cohort")]


@pytest.fixture
def bundle(tmp_path, monkeypatch):
    monkeypatch.setattr(loading, "bundled_lexicons", lambda: {"base": tmp_path / "base.yaml"})
    (tmp_path / "base.yaml").write_text(BUNDLED)
    return (tmp_path / "base.yaml").write_text


def test_only_the_users_own_edits_are_refused(tmp_path, bundle):
    study, path = Study(tmp_path / "study"), write_lexicon(tmp_path, OWN)
    data = write_extract(
        tmp_path / "data", diagnoses=["patient_id|code|date", "a|M11.9|2020-01-01", "a|M11.9|2020-02-01"]
    )
    study.run(data, path)
    bundle(SHRUNK)
    study.run(data, "mine")
    write_lexicon(tmp_path, f"# A comment is no edit.\n{OWN}")
    assert study.cohort(path).group.tolist() == ["case"]
    assert study.dataset({"cohort": str(path)}).patient_id.tolist() == ["a"]
    for edit in EDITS:
        with pytest.raises(UserError, match="has changed since"):
            study.cohort(write_lexicon(tmp_path, OWN.replace(*edit)))


def test_where_no_hash_of_the_files_was_kept(tmp_path, bundle):
    stored = loading.load_lexicon(path := write_lexicon(tmp_path, OWN))
    os.utime(path, (100, 100))
    bundle(SHRUNK)
    assert [seems_unedited(path, stored, at) for at in (200, 50, None)] == [True, False, False]
    bundle(GROWN)
    assert seems_unedited(path, stored)
    for edit in EDITS:
        assert not seems_unedited(write_lexicon(tmp_path, OWN.replace(*edit)), stored, 200)
