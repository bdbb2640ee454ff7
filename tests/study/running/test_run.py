"""The main job: its summary, what a rerun redoes, and what a failure leaves."""

import errno
import json
import shutil
import stat
import subprocess
import sys
from importlib.resources import files

import pandas as pd
import pytest

from nlp_pheno import RunError, Study, UserError
from nlp_pheno.study.folder import StudyFolder
from nlp_pheno.study.running import batch_tables, run
from nlp_pheno.text.reader import Reader
from tests.extracts import CORPORA, GOUT, SAMPLE, command, contents, write_extract, write_lexicon

NOTES = ["patient_id|note_id|text", "a|n1|Gout in the left toe.", "b|n2|No gout. Tophi on the ear."]


@pytest.fixture
def job(tmp_path):
    class Job:
        data = write_extract(tmp_path / "data", notes=NOTES, diagnoses=["patient_id|code", "b|M11.20"])
        path = tmp_path / "study"
        study = Study(path)

        def run(self, lexicon=GOUT):
            return run.run(StudyFolder(self.path), self.data, [write_lexicon(tmp_path, lexicon)], with_reports=False)

        def command(self, *more, lexicon=GOUT):
            return command("run", self.data, "-p", write_lexicon(tmp_path, lexicon), "-o", self.path, *more)

        def with_evidence(self):
            return self.study.patients().query("evidence_encounters > 0")["patient_id"].tolist()

    return Job()


def test_the_sample_extract_from_end_to_end(tmp_path):
    result = command("run", SAMPLE, "-p", "xfs", "-o", tmp_path / "study")
    scores = pd.read_csv(tmp_path / "study/xfs/scores.csv")
    # The sample's README says who has what.
    assert sorted(scores.query("predicted")["patient_id"]) == ["S01", "S02", "S03"]
    assert len(scores) == 12 and scores.probability.between(0, 1).all() and set(scores.model) == {"latent-class"}
    assert "its priors decide most of the cohort" in " ".join(result.stdout.split())
    assert "4 of 12 patients have evidence" in result.stdout and "would have missed 2 of them" in result.stdout
    assert (tmp_path / "study/xfs/report.html").exists()
    assert stat.S_IMODE((tmp_path / "study").stat().st_mode) == 0o700


def test_offsets_index_the_note_as_stored(job):
    text = "  Café 😀\r\n\xa0gout"
    write_extract(job.data, notes=["patient_id|text", f"a|{text}"])
    job.run()
    assert job.study.mentions()[["start", "end"]].to_numpy().tolist() == [[text.index("gout"), len(text)]]


def test_the_record_names_its_format_inputs_and_hashes(job):
    job.run()
    record = json.loads((job.path / "study.json").read_text())
    assert record["format"] == 3
    assert [source["name"] for source in record["extract"]["sources"]] == ["diagnoses.csv", "notes.csv"]
    assert record["phenotypes"]["gout"].keys() >= {"lexicon_hash", "rules_hash"}


def test_a_rerun_with_nothing_changed_does_nothing(job):
    assert job.run().shards_read == 1
    before = contents(job.path)
    assert job.run().shards_read == 0
    assert contents(job.path) == before


def test_a_new_notes_file_costs_only_its_own_notes(job):
    job.run()
    write_extract(job.data, notes_2=["patient_id|note_id|text", "c|n3|Podagra."])
    assert job.run().shards_read == 1
    assert job.with_evidence() == ["a", "c"]


def test_a_change_of_codes_does_not_redo_the_text(job):
    job.run()
    assert job.run(GOUT.replace('"M10.*"', '"M11.*"')).shards_read == 0
    assert job.with_evidence() == ["a", "b"]


def test_a_change_of_terms_does_not_read_the_source_files_again(job, monkeypatch):
    job.run()
    monkeypatch.setattr("nlp_pheno.readers.staging.copy_sources", lambda *_: pytest.fail("read again"))
    assert job.run(GOUT.replace("podagra", "tophi")).shards_read == 1
    assert job.with_evidence() == ["a", "b"]


@pytest.mark.parametrize(("module", "rereads"), [("features/matrix.py", False), ("text/reader.py", True)])
def test_a_change_of_the_code_redoes_the_tables_and_only_the_readers_rereads(job, tmp_path, module, rereads):
    job.run()
    copy = shutil.copytree(files("nlp_pheno"), tmp_path / "nlp_pheno")
    for data in ("lexicons", "rules"):
        shutil.copytree(CORPORA.parent / data, copy / data, dirs_exist_ok=True)
    with (copy / module).open("a") as source:
        source.write("# edited")
    arguments = [sys.executable, "-m", "nlp_pheno", "run", job.data, "-p", "lexicon.yaml", "-o", job.path]
    progress = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    assert "notes.csv" in progress and "Building" in progress
    assert ("Reading notes:" in progress) == rereads


def test_removed_input_leaves_nothing_behind(job):
    job.run()
    (job.data / "notes.csv").unlink()
    job.run()
    assert job.with_evidence() == [] and job.study.mentions().empty
    assert not any(b"left toe" in content for content in contents(job.path).values())


def test_phenotypes_that_a_run_does_not_name_follow_the_extract(job):
    job.run()
    write_extract(job.data, notes=["patient_id|text", "z|Gout and asthma."])
    job.study.run(job.data, "asthma")
    assert job.study.mentions("gout")["patient_id"].tolist() == ["z"]


def test_a_deleted_table_is_made_again(job):
    job.run()
    (job.path / "gout/features.parquet").unlink()
    job.run()
    assert len(job.study.features()) == 2


def test_a_study_can_be_moved_to_an_awkward_path(job, tmp_path):
    job.run()
    job.path = shutil.move(job.path, tmp_path / "it's [a]=b *")
    assert job.run().shards_read == 0
    assert Study(job.path).audit("a").score > 0


@pytest.mark.parametrize(
    ("tables", "lexicon", "options", "message"),
    [
        ({"notes": ["patient_id|colour", "a|red"]}, GOUT, [], "notes.csv"),
        ({"labels": ["patient_id|label", "a|perhaps not"]}, GOUT, [], "labels.csv"),
        ({}, GOUT.replace("terms", "trems"), [], "line 4"),
        ({}, GOUT.replace('"274.*"', "274.00"), [], 'write "274.00"'),
        ({}, GOUT, ["--until", "last year"], "YYYY-MM-DD"),
        ({}, GOUT, ["--from", "2021-01-01", "--until", "2020-01-01"], "Swap"),
        (
            {"notes": ["patient_id|text", f"a|{'a' * 60}"]},
            GOUT.replace("    terms", "    patterns: ['(a|aa)+\\1b']\n    terms"),
            [],
            "too slow",
        ),
    ],
    ids=["column", "label", "key", "code", "date", "window", "slow pattern"],
)
def test_a_mistake_is_named_and_leaves_the_study_as_it_was(job, tables, lexicon, options, message):
    job.run()
    before = contents(job.path)
    write_extract(job.data, **tables)
    result = job.command(*options, lexicon=lexicon)
    assert result.exit_code == 2 and message in result.stderr
    assert contents(job.path) == before


def test_a_mistake_in_a_first_run_leaves_no_folder(job):
    assert command("run", job.data / "nowhere", "-p", "xfs", "-o", job.path).exit_code == 2
    assert not job.path.exists()


def test_a_folder_of_other_files_is_not_taken_for_a_study(job):
    result = command("run", job.data, "-p", "xfs", "-o", job.data)
    assert result.exit_code == 2 and "not a study" in result.stderr


def test_a_second_run_is_refused(job):
    job.run()
    with StudyFolder(job.path).writing(), pytest.raises(UserError, match="Another nlp-pheno command"):
        job.run()


def test_a_note_that_breaks_the_pipeline_is_named_and_not_quoted(job, monkeypatch):
    job.run()
    read_at = Reader.read_at

    def fragile(self, note, *rest):
        return {}[note.text] if "Tophi" in note.text else read_at(self, note, *rest)

    monkeypatch.setattr(Reader, "read_at", fragile)
    result = job.command(lexicon=GOUT.replace("podagra", "tophus"))
    assert result.exit_code == 1 and "note n2 of patient b (KeyError)" in result.stderr and "Tophi" not in result.output
    with pytest.warns(UserWarning, match="results of the last whole run"):
        assert job.study.scores().predicted.tolist() == [True, False]
    audit = command("audit", job.path, "a")
    assert "Gout" in audit.stdout and "did not finish" in audit.stdout
    monkeypatch.undo()
    job.run()
    assert not job.study.scoring().notes and not (job.path / "UNFINISHED.txt").exists()


@pytest.mark.parametrize(
    "failure", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt(), RunError("x")], ids=repr
)
def test_a_run_that_stopped_resumes_without_redoing_the_text(job, monkeypatch, failure):
    def fail(*_):
        raise failure

    with monkeypatch.context() as patch:
        patch.setattr(batch_tables, "features_query", fail)
        assert job.command().exit_code in (1, 130)
    assert job.run().shards_read == 0
    assert job.with_evidence() == ["a"]


def test_an_edited_lexicon_does_not_pass_for_the_one_that_was_run(job, tmp_path):
    job.run()
    assert command("audit", job.path, "a", "-p", tmp_path / "lexicon.yaml").exit_code == 0
    result = command("audit", job.path, "a", "-p", write_lexicon(tmp_path, GOUT.replace("podagra", "tophi")))
    assert result.exit_code == 2 and "has changed since" in result.stderr


def test_a_run_takes_data_frames(tmp_path):
    notes = pd.DataFrame({"patient_id": ["a", "b"], "text": ["Gout.", "No gout."]})
    codes = pd.DataFrame({"patient_id": ["c"], "code": ["M10.9"]})
    study, lexicon = StudyFolder(tmp_path / "study"), write_lexicon(tmp_path, GOUT)
    for data, with_evidence in ((notes, 1), ({"notes": notes, "diagnoses": codes}, 2)):
        summary = run.run(study, data, [lexicon], with_reports=False)
        assert summary.record.phenotypes["gout"].tally.with_evidence == with_evidence
