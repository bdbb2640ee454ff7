"""What keeps memory flat changes no result: slices of patients, batches of phenotypes, and sorting in little memory."""

import csv

import duckdb
import pandas as pd
import pytest

from nlp_pheno import Study, sql
from nlp_pheno.simulate import write_extract as simulate
from nlp_pheno.study.folder import StudyFolder
from nlp_pheno.study.running import building, slices
from tests.extracts import GOUT, write_extract, write_lexicon

PHENOTYPES = ["xfs", "pad"]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slices") / "data"
    simulate(folder, patients=300, seed=5)
    (folder / "labels.csv").unlink()
    return folder


@pytest.fixture
def cut(monkeypatch):
    """Makes slices of about this many notes, and returns the list that the run's slices are put in."""

    def cut(notes, samples):
        made = []
        monkeypatch.setattr(slices, "SLICE_NOTES", notes)
        monkeypatch.setattr(slices, "_SAMPLES_IN_SLICE", samples)
        monkeypatch.setattr(building, "slices_of", lambda *given: made.extend(slices.slices_of(*given)) or made)
        return made

    return cut


@pytest.mark.parametrize(
    ("notes", "counts", "window"),
    [(2500, range(2, 4), {}), (700, range(4, 20), {"start": "2015-01-01", "until": "2018-06-30"})],
    ids=["few", "many, with a window"],
)
def test_slices_give_the_tables_and_counts_of_the_whole(data, tmp_path, cut, notes, counts, window):
    whole, sliced = StudyFolder(tmp_path / "whole"), StudyFolder(tmp_path / "sliced")
    Study(whole.path).run(data, PHENOTYPES, workers=1, **window)
    made = cut(notes, 50)
    Study(sliced.path).run(data, PHENOTYPES, workers=1, **window)
    assert len(made) in counts
    assert sliced.record().phenotypes == whole.record().phenotypes
    for name in PHENOTYPES:
        for pair in zip(whole.phenotype(name).tables(), sliced.phenotype(name).tables(), strict=True):
            pd.testing.assert_frame_equal(*map(pd.read_parquet, pair))


def test_phenotypes_built_together_have_the_tables_that_each_has_alone(tmp_path, monkeypatch):
    simulate(data := tmp_path / "data", patients=80, seed=5)
    (data / "labels.csv").unlink()
    # Between them: drugs, labs, derived values, sides, specialties, an acute course, criteria and models.
    names = ["t2dm", "chronic_kidney_disease", "glaucoma", "aki", "xfs", "hypertension"]
    together, alone = StudyFolder(tmp_path / "together"), StudyFolder(tmp_path / "alone")
    Study(together.path).run(data, names, workers=1)
    monkeypatch.setattr(building, "phenotypes_at_once", lambda *_: 1)
    Study(alone.path).run(data, names, workers=1)
    assert together.record().phenotypes == alone.record().phenotypes
    assert {"lab", "medication", "text"} <= set(pd.read_parquet(alone.phenotype("t2dm").observations).source)
    for name in names:
        for pair in zip(together.phenotype(name).tables(), alone.phenotype(name).tables(), strict=True):
            pd.testing.assert_frame_equal(*map(pd.read_parquet, pair))


def test_a_code_or_specialty_in_one_slice_gives_every_patient_its_column(tmp_path, cut):
    ids = ["O'Neil", "a", "b", "z", "é"]
    data = write_extract(
        tmp_path / "data",
        patients=["patient_id", *ids],
        diagnoses=["patient_id|encounter_id|code", "a|e1|M10.9", "é|e2|M10.0"],
        encounters=["patient_id|encounter_id|specialty", "é|e2|rheumatology"],
    )
    features = "features:\n  code: {measure: flag_per_code}\n  specialist: {measure: count, specialty: [rheum]}\n"
    made = cut(1, 1)
    study = Study(tmp_path / "study")
    study.run(data, write_lexicon(tmp_path, GOUT + features))
    assert len(made) >= len(ids)
    assert study.features().to_dict("list") == {
        "patient_id": ids,
        "code:M10.0": [0, 0, 0, 0, 1],
        "code:M10.9": [0, 1, 0, 0, 0],
        "specialist": [0, 0, 0, 0, 1],
    }


@pytest.mark.parametrize("limit", ["2MB", "24MB", "60MB"])
def test_notes_too_wide_for_little_memory_are_still_read(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(sql, "_LOW_MEMORY_LIMIT", limit)
    rows = [(f"p{number % 7}", f"{number:0>900}", "Gout." if number == 3 else "Well.") for number in range(20_000)]
    with (tmp_path / "notes.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("patient_id", "note_id", "text"), *rows, rows[3]])
    study = Study(tmp_path / "study")
    study.run(tmp_path / "notes.csv", write_lexicon(tmp_path, GOUT), workers=1)
    extract = study.folder.record().extract
    assert (extract.rows["notes"], extract.duplicates) == (20_000, {"notes": 1})
    assert study.mentions()["patient_id"].tolist() == ["p3"]


def test_the_usual_limit_is_back_after_a_low_memory_step_fails(tmp_path):
    db = sql.open_database(tmp_path / "work")
    settings = "SELECT current_setting('memory_limit'), current_setting('threads')"
    before = db.sql(settings).fetchall()
    with pytest.raises(duckdb.CatalogException):
        sql.with_low_memory(db, lambda: db.execute("FROM nowhere"))
    assert db.sql(settings).fetchall() == before
