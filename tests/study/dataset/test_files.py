import shutil

import pandas as pd
import pytest

from nlp_pheno import Study, UserError
from nlp_pheno.definitions.loading import load_lexicon
from tests.extracts import command, contents
from tests.study.dataset.clinic import GOUT, ULCER, Clinic, cells, dataset, lexicon

IDS = ["007", "-12", "=1+1", "9007199254740993"]
PLAN = """\
cohort: gout
controls: {per_case: 1}
covariates:
  ulcer: {phenotype: ulcer.yaml}
  charlson: {score: charlson}
outcomes:
  sore: {phenotype: ulcer.yaml}
"""


def small_clinic():
    clinic = Clinic()
    for name in IDS:
        clinic.patient(name, [(GOUT, 0), (ULCER, 30)])
        clinic.patient(f"control {name}")
    clinic.add("medications", "007", -5, name="simvastatin")
    return clinic


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    small_clinic().study(folder, lexicon(folder, "gout", GOUT))
    lexicon(folder, "ulcer", ULCER, "cohort: {cases: {at_least: 1, title: short words}}")
    (folder / "plan.yaml").write_text(PLAN)
    return folder


def write(home, out, plan="plan.yaml"):
    return command("dataset", home / "study", home / plan, "-o", out)


def test_the_files(home, tmp_path):
    before = contents(home / "study" / "gout"), (home / "study" / "study.json").read_bytes()
    result = write(home, tmp_path)
    assert "Wrote 8 rows and 12 columns" in result.output
    assert before == (contents(home / "study" / "gout"), (home / "study" / "study.json").read_bytes())
    table, text = pd.read_parquet(tmp_path / "dataset.parquet"), pd.read_csv(tmp_path / "dataset.csv", dtype=str)
    first = ["patient_id", "group", "match_id", "index_date", "age", "sex", "race"]
    assert list(table) == list(text) == [*first, "ulcer", "charlson", "sore_prior", "sore_event", "sore_days"]
    assert list(table["patient_id"][::2]) == sorted(IDS)
    assert list(text["patient_id"][::2]) == ["-12", "007", "9007199254740993", "'=1+1"]
    assert list(pd.read_csv(tmp_path / "dictionary.csv")["column"]) == list(table)
    assert (tmp_path / "dataset.csv").stat().st_mode & 0o077 == 0
    methods = (tmp_path / "methods.txt").read_text()
    assert all(words in methods for words in (GOUT, ULCER, "A case had the following: ulcer", "I25.2", "seed 0"))
    assert "a masked number of cases" in methods
    for name in ("methods.txt", "table1.html", "table1.csv"):
        assert not any(secret in (tmp_path / name).read_text() for secret in ("9007199254740993", str(home)))


def test_the_methods_hold_a_lexicon_that_stands_alone(home, tmp_path):
    dataset(Study(home / "study"), {"cohort": "t2dm"}, out=tmp_path)
    methods = (tmp_path / "methods.txt").read_text()
    (tmp_path / "copy.yaml").write_text(methods[methods.index("name: t2dm") :])
    copy, original = load_lexicon(tmp_path / "copy.yaml"), load_lexicon("t2dm")
    assert (copy.cohort, copy.codes) == (original.cohort, original.codes)
    assert all(set(copy.concepts[name].terms) >= set(own.terms) for name, own in original.concepts.items())


def test_nothing_is_overwritten(home, tmp_path):
    write(home, tmp_path)
    first = contents(tmp_path)
    write(home, tmp_path)
    assert contents(tmp_path) == first
    (home / "other.yaml").write_text("cohort: gout")
    assert "An earlier dataset differs" in write(home, tmp_path, "other.yaml").output
    assert (tmp_path / "earlier" / "1" / "dataset.csv").read_bytes() == first["dataset.csv"]
    (tmp_path / "methods.txt").write_text("my own words")
    edited, result = contents(tmp_path), write(home, tmp_path)
    assert (result.exit_code, contents(tmp_path)) == (2, edited)
    assert "methods.txt exists" in result.output


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("covariate: {}", "covariate: unknown key; did you mean `covariates`?"),
        ("controls:", "controls: has no value"),
        ("controls: {match: [age]}", "`age` is matched by `age_within`"),
        ("controls: {per_case: 0}", "controls.per_case: `0` input should be greater"),
        ("covariates: {x: {use: statin}}", "the library has no `statin`; did you mean `statins`?"),
        ("covariates: {x: {phenotype: hart_failure}}", "did you mean `heart_failure`?"),
        ("covariates: {x: {use: statins, take: max}}", "only a measurement has values"),
        ("covariates: {x: {use: [ldl, hdl]}}", "give a measurement its own"),
        ("covariates: {x: {use: ldl, window: [0, -90]}}", "needs the first day and then the last"),
        ("covariates: {x: {use: ldl, score: charlson}}", "needs exactly one of"),
        ("covariates: {x: {score: elixhauser}}", "`elixhauser` is not allowed"),
        ("covariates: {age: {use: ldl}}", "already has a column `age`"),
        ("outcomes: {x: {use: ldl}}", "outcomes.x.use: unknown key"),
        ("cohort: gout", "`cohort` is also on line 1"),
    ],
)
def test_a_mistake_has_its_line(home, tmp_path, line, message):
    (tmp_path / "plan.yaml").write_text(f"cohort: gout\n\n{line}\n")
    with pytest.raises(UserError) as error:
        Study(home / "study").dataset(tmp_path / "plan.yaml", out=tmp_path / "out")
    assert "plan.yaml, line 3: " in str(error.value) and message in str(error.value)
    assert not (tmp_path / "out").exists()


STATIN = {"cohort": "gout", "covariates": {"statin": {"use": "statins"}}}


def test_an_extract_that_moved_or_changed(tmp_path):
    clinic = small_clinic()
    study = clinic.study(tmp_path, lexicon(tmp_path, "gout", GOUT))
    shutil.move(tmp_path / "extract", tmp_path / "moved")
    with pytest.raises(UserError, match=r"needs medications.*not at hand"):
        study.dataset(STATIN)
    with pytest.warns(UserWarning, match="Observation leaves out"):
        assert len(study.dataset({"cohort": "gout"})) == 4
    clinic.patient("new")
    clinic.write(tmp_path / "extract")
    with pytest.raises(UserError, match="has changed since the study was run"):
        study.dataset(STATIN)
    assert cells(study.dataset(STATIN, data=tmp_path / "moved"), "007", "statin") == (1,)
    assert cells(study.dataset(STATIN), "-12", "statin") == (0,)
    study.run(tmp_path / "extract", return_scores=False)
    assert not study.folder.for_datasets.exists()


def test_a_study_of_dataframes(tmp_path):
    study, frames = Study(tmp_path / "study"), {name: pd.DataFrame(rows) for name, rows in small_clinic().rows.items()}
    study.run(frames, lexicon(tmp_path, "gout", GOUT))
    assert cells(study.dataset(STATIN), "007", "statin") == (1,)
    assert study.phenotypes == ["gout"]
