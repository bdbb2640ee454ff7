"""A study that commit 1673a96 stored opens whole, and a migration that fails or is stopped loses nothing."""

import json
import shlex
from pathlib import Path

import pandas as pd
import pytest

from nlp_pheno import Study, UserError
from nlp_pheno.study import migration
from nlp_pheno.study.labelling.spans import read_spans
from nlp_pheno.study.modelling.validations import current_validation
from tests.extracts import command, contents

# What that commit printed for it: each phenotype's model and cases.
STORED = {
    "asthma": ("latent-class", 38),
    "coded_asthma": ("cv-lasso", 27),
    "gout": ("default-rule", 11),
    "hfref": ("definition", 0),
    "melanoma": ("fellegi-sunter", 4),
    "pad": ("latent-class", 19),
    "t2dm": ("definition", 48),
    "xfs": ("latent-class", 22),
}
MANUAL = """
    audit study P000007 -p t2dm --format html -o audit.html
    conditions study --out conditions.csv
    export study -p t2dm --out results
    export study -p asthma --cohort rule
    export study -p coded_asthma --cohort controls --format omop
    sample study -p t2dm -n 5 --from controls
    validate study -p coded_asthma
    report study -p coded_asthma
    train study -p gout --model default-rule
    score study -p asthma --model-file before/asthma/model.json
"""


def assert_whole(study, number=2):
    for name in study.phenotypes if number == 2 else ["asthma"]:
        for table in ("scores", "features", "evidence"):
            assert (
                Path(f"study/{name}/{table}.parquet").read_bytes()
                == Path(f"before/{name}/{table}.parquet").read_bytes()
            )
    for name in STORED if number == 2 else []:
        columns = ["patient_id", "group", "index_date", "incident"]
        stored, found = (pd.read_parquet(f"{place}/{name}/cohort.parquet")[columns] for place in ("before", "study"))
        pd.testing.assert_frame_equal(found, stored)
        assert (study.scoring(name).model, study.scoring(name).cases) == STORED[name]
    stored = json.loads(next(Path("before/asthma/validations").iterdir()).read_text())
    assert current_validation(study.folder.phenotype("asthma")).accuracy.model_dump() == stored["accuracy"]
    assert not Path("study/.migration").exists()


def test_it_opens_whole_and_is_migrated_once(unpack):
    unpack(2)
    study = Study("study")
    assert_whole(study)
    folder = study.folder.phenotype("asthma")
    assert study.label_counts("asthma").total() == study.label_counts("coded_asthma").total() == 130
    assert study.labels("asthma", history=True).comment.dropna().tolist() == ["half a thought"]
    assert [span["status"] for span in read_spans(folder)] == ["negated"]
    assert study.folder.phenotype("coded_asthma.yaml").name == "coded_asthma"
    # That release judged the model beside the definition, which says nothing of the cohort.
    assert current_validation(study.folder.phenotype("coded_asthma")) is None
    migrated = contents(Path("study"))
    Study("study")
    assert contents(Path("study")) == migrated


def test_the_commands_of_its_manual_run(unpack):
    unpack(2)
    for line in MANUAL.strip().splitlines():
        result = command(*shlex.split(line))
        assert result.exit_code == 0, f"{line}\n{result.output}"
    assert len(pd.read_csv("results/cohort.csv")) == 48
    earlier = [path.name for path in Path("audits").glob("patient-*")]
    # The study knows its own files by their paths, which have changed.
    Path("audits/index.html").unlink()
    index = Study("study").write_audits(["P000007"], "audits", "asthma").read_text()
    assert len(earlier) == 2 and all(name in index for name in earlier)


@pytest.mark.parametrize("name", ["asthma", "pad", "xfs", "gout"])
def test_each_stored_model_gives_its_stored_scores_again(unpack, name):
    unpack(2, opened=True)
    stored, study = pd.read_parquet(f"before/{name}/scores.parquet"), Study("study")
    again = study.score(name).sort_values("patient_id")
    assert again.score.tolist() == pytest.approx(stored.score.tolist(), nan_ok=True)
    why = study.audit(stored.patient_id[stored.score.idxmax()], name)
    assert why.baseline + sum(part.contribution for part in why.contributions) == pytest.approx(stored.score.max())


def fail_at(monkeypatch, name, call):
    real, calls = getattr(migration, name), iter(range(call, 0, -1))

    def failing(*arguments):
        if next(calls, None) == 1:
            raise OSError(28, "No space left on device")
        return real(*arguments)

    monkeypatch.setattr(migration, name, failing)


@pytest.mark.parametrize("number", [1, 2])
def test_a_failure_while_preparing_changes_nothing_and_one_while_moving_is_finished(unpack, monkeypatch, number):
    unpack(number)
    fail_at(monkeypatch, "_prepare_tables", 3)
    with pytest.raises(UserError, match="No space left"):
        Study("study")
    assert contents(Path("study")) | {".lock": b""} == contents(Path("before")) | {".lock": b""}
    fail_at(monkeypatch, "write_cohort", 2)
    with pytest.raises(UserError, match="No space left"):
        Study("study")
    assert_whole(Study("study"), number)
