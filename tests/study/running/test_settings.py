"""What a rerun keeps."""

import pytest

from nlp_pheno import Study, UserError
from tests.extracts import command, write_extract, write_lexicon

MINE = "name: asthma\nconcepts: {asthma: {terms: [twitchy airways]}}\n"
NOTES = ["who|date|text", "a|2010-01-01|Twitchy airways.", "b|2020-01-01|Twitchy airways.", "c|2020-01-01|Asthma."]


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_extract(tmp_path / "data", notes=NOTES)
    write_lexicon(tmp_path, "columns: {patient_id: who}", "mapping.yaml")
    study = Study("study")
    study.run("data", write_lexicon(tmp_path, MINE), start="2015-01-01", mapping="mapping.yaml")
    return study


def cases(study):
    return study.scores().query("predicted").patient_id.tolist()


@pytest.mark.parametrize("named", [["-p", "asthma"], ["-p", "ASTHMA"], []])
def test_a_rerun_keeps_the_lexicon_window_and_mapping(study, named):
    result = command("run", "data", "-o", "study", *named)
    assert (result.exit_code, cases(study)) == (0, ["b"])


def test_the_bundled_lexicon_can_be_asked_for(study):
    study.run("data", "bundled:asthma")
    assert cases(study) == ["c"]


def test_an_edit_that_was_not_run_is_pointed_out(study, tmp_path):
    write_lexicon(tmp_path, MINE.replace("twitchy", "touchy"))
    study.run("data", "asthma")
    assert "lexicon.yaml" in study.last_run.notes[0] and cases(study) == ["b"]


def test_reset_forgets_the_options(study):
    with pytest.raises(UserError, match="no patient_id column"):
        study.run("data", reset=True)
    study.run("data", reset=True, mapping="mapping.yaml")
    assert cases(study) == ["a", "b"]
