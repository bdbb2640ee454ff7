import hashlib
import re
import tracemalloc
from collections import Counter
from string import Formatter

import pandas as pd
import pytest
from typer.testing import CliRunner

from nlp_pheno.cli.app import app
from nlp_pheno.codes import SYSTEMS, normalise
from nlp_pheno.errors import UserError
from nlp_pheno.simulate import MARKER, review, write_extract
from nlp_pheno.simulate.vocabulary import vocabulary

XFS_CODES = r"365\.52|366\.11|H40\.14"
PAD_CODES = r"440\.[234]|443\.(?:9|81)|250\.7|444\.(?:22|81)|445\.02|707\.1|785\.4|I70|I73\.9|I7[45]|I96|L97|E11\.5"


@pytest.fixture(scope="module")
def extract(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extract")
    write_extract(folder)
    return folder


@pytest.fixture(scope="module")
def tables(extract):
    return {path.stem: pd.read_csv(path, dtype=str) for path in extract.glob("*.csv")}


@pytest.fixture(scope="module")
def truth(tables):
    return tables["truth"].set_index("patient_id") == "1"


def contents(folder):
    return {path.name: path.read_bytes() for path in sorted(folder.iterdir())}


def having(tables, truth, table, column, pattern):
    rows = tables[table]
    return truth.index.isin(rows.patient_id[rows[column].str.contains(pattern)])


def test_bytes_are_the_same_on_every_python(tmp_path):
    # Any change to the simulator changes this digest. It must never differ between Python versions.
    write_extract(tmp_path, 200, seed=1)
    assert hashlib.sha256(b"".join(contents(tmp_path).values())).hexdigest()[:16] == "ff71bdd8ffd8a398"


def test_another_seed_gives_other_patients(tmp_path):
    write_extract(tmp_path / "a", 20, seed=1)
    write_extract(tmp_path / "b", 20, seed=-1)
    assert contents(tmp_path / "a")["patients.csv"] != contents(tmp_path / "b")["patients.csv"]


def test_memory_does_not_grow_with_patients(tmp_path):
    vocabulary()
    peaks = []
    for patients in (100, 1000):
        tracemalloc.start()
        write_extract(tmp_path / str(patients), patients)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.3 * peaks[0]


def test_an_earlier_extract_is_replaced(tmp_path):
    write_extract(tmp_path / "reused", 30, seed=5)
    write_extract(tmp_path / "reused", 10)
    write_extract(tmp_path / "new", 10)
    assert contents(tmp_path / "reused") == contents(tmp_path / "new")


@pytest.mark.parametrize("name", ["notes.csv", "notes.parquet", MARKER])
def test_a_folder_with_other_files_is_refused(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(UserError, match=name):
        write_extract(tmp_path, 5)
    assert contents(tmp_path) == {name: b"mine"}


def test_an_edited_table_is_not_overwritten(tmp_path):
    write_extract(tmp_path, 5)
    (tmp_path / "labels.csv").write_text("patient_id,label\nP000001,definite\n")
    before = contents(tmp_path)
    with pytest.raises(UserError, match=r"labels\.csv"):
        write_extract(tmp_path, 5)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("target", ["file", "file/below"])
def test_a_file_is_no_folder(tmp_path, target):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(UserError, match="folder"):
        write_extract(tmp_path / target, 5)


def test_an_interrupted_run_leaves_the_earlier_extract(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    write_extract(tmp_path, 5)
    before = contents(tmp_path)
    monkeypatch.setattr("nlp_pheno.simulate.extract.write_note", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_extract(tmp_path, 5, seed=1)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("table", ["notes", "diagnoses", "procedures"])
def test_rows_belong_to_an_encounter(tables, table):
    joined = tables[table].merge(tables["encounters"], on=["patient_id", "encounter_id", "date"], validate="m:1")
    assert len(joined) == len(tables[table]) > 0


def test_adults_from_2012_to_2019(tables):
    assert tables["encounters"].date.between("2012-01-01", "2019-12-31").all()
    assert tables["patients"].birth_date.max() <= "1994-01-01"


@pytest.mark.parametrize("table", ["diagnoses", "procedures", "problems"])
def test_codes_fit_the_system_of_their_day(tables, table):
    rows = tables[table]
    assert all(re.fullmatch(SYSTEMS[system].shape, normalise(code)) for system, code in rows[["system", "code"]].values)
    icd = rows[rows.system != "cpt"]
    assert (icd.system.str.startswith("icd9") == (icd.date < "2015-10-01")).all()


def test_every_blank_in_the_wording_can_be_filled():
    words = vocabulary()
    texts = [text for choices in words.phrases.values() for text in choices]
    blanks = {name for text in texts for _, name, _, _ in Formatter().parse(text) if name}
    from_callers = {"eye", "leg", "left", "right", "od", "os", "part", "reason", "specialty", "tumour"}
    assert blanks - set(words.terms) - set(words.phrases) == from_callers


def test_most_xfs_is_written_down_and_never_coded(tables, truth):
    coded = having(tables, truth, "diagnoses", "code", XFS_CODES)
    written = having(tables, truth, "notes", "text", "xfoliat|PXF|PEX|XFS")
    assert 0.02 < truth.xfs.mean() < 0.06
    assert 0.15 < coded[truth.xfs].mean() < 0.5
    assert 0.75 < written[truth.xfs].mean() < 1
    assert 0.5 < truth.xfs[coded].mean() < 0.95
    assert truth.xfs[written].mean() < 0.3


def test_a_third_of_the_pad_pool_has_it(tables, truth):
    pool = having(tables, truth, "diagnoses", "code", PAD_CODES)
    assert 430 < pool.sum() < 570
    assert 0.27 < truth.pad[pool].mean() < 0.4


@pytest.mark.parametrize(
    ("phenotype", "table", "codes"),
    [
        ("asthma", "diagnoses", r"^(?:477|J30)"),
        ("melanoma", "diagnoses", r"^(?:238\.2|D48\.5)"),
        ("pad", "procedures", r"^(?:3722|39\.|04)"),
    ],
)
def test_related_codes_are_commoner_among_cases(tables, truth, phenotype, table, codes):
    related = having(tables, truth, table, "code", codes)
    assert related[truth[phenotype]].mean() > 3 * related[~truth[phenotype]].mean() > 0


def test_xfs_labels_are_enriched_and_cover_charts_without_evidence(tables, truth):
    labels = tables["labels"].query("phenotype == 'xfs'").set_index("patient_id").label
    silent = ~having(tables, truth, "notes", "text", "xfoliat|PXF|PEX|XFS")
    assert 180 <= len(labels) <= 200
    assert set(labels) == {"definite", "possible", "no"}
    assert 0.25 < (labels == "definite").mean() < 0.55
    assert labels.index.isin(truth.index[silent]).sum() > 40


def test_pad_labels_come_from_the_pool(tables, truth):
    labels = tables["labels"].query("phenotype == 'pad'")
    assert labels.patient_id.nunique() == 300
    assert labels.patient_id.isin(truth.index[having(tables, truth, "diagnoses", "code", PAD_CODES)]).all()
    assert set(labels.label) == {"definite", "undetermined", "no"}


def test_the_reviewer_is_mostly_right(extract, truth):
    labels = review(extract, "asthma", truth.index, seed=3)
    counts = Counter((truth.asthma[patient], label) for patient, label in labels.items())
    assert 0.85 < counts[True, "definite"] / truth.asthma.sum() < 0.99
    assert 0 < counts[False, "definite"] < 0.01 * len(truth)


def test_the_reviewer_repeats_the_labels_of_the_extract(extract, tables):
    labels = tables["labels"].query("phenotype == 'pad'")[::-1]
    assert review(extract, "pad", labels.patient_id, 0) == dict(labels[["patient_id", "label"]].values)


@pytest.mark.parametrize(
    ("below", "phenotype", "patient", "message"),
    [("", "gout", "P000001", "gout"), ("", "xfs", "nobody", "nobody"), ("absent", "xfs", "P000001", "is missing")],
)
def test_review_names_the_mistake(extract, below, phenotype, patient, message):
    with pytest.raises(UserError, match=message):
        review(extract / below, phenotype, [patient], 0)


def test_command(tmp_path):
    result = CliRunner().invoke(app, ["simulate", str(tmp_path / "command"), "--patients", "12", "--seed", "4"])
    write_extract(tmp_path / "library", 12, seed=4)
    assert re.search(r"patients\.csv +12 rows", result.output)
    assert contents(tmp_path / "command") == contents(tmp_path / "library")
