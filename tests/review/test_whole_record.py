"""Charts have the extract's drugs and labs even when no lexicon needs them."""

import pytest

from nlp_pheno import Study
from nlp_pheno.review.chart.search import finder
from nlp_pheno.study.running.whole_record import complete_charts
from tests.review.clinic import Reviewer, draw, start, texts

FILES = {
    "notes": "patient_id,date,text\na,2020-01-01,Has gout.\nb,2020-01-01,Well.\n",
    "medications": "patient_id,date,name,status\na,2020-01-01,Colchicine,active\na,2020-01-02,Febuxostat,cancelled\n",
    "labs": "patient_id,date,name,value\na,2020-01-01,Urate,9.1\n",
}
LEXICON = "name: gout\nconcepts: {gout: {terms: [gout]}}\ncohort: {cases: {concept: gout}}\n"


@pytest.fixture
def data(tmp_path):
    (tmp_path / "data").mkdir()
    for name, text in FILES.items():
        (tmp_path / "data" / f"{name}.csv").write_text(text)
    return tmp_path / "data"


@pytest.fixture
def study(tmp_path, data):
    (tmp_path / "gout.yaml").write_text(LEXICON)
    study = Study(tmp_path / "study")
    study.run(data, tmp_path / "gout.yaml", workers=1)
    return study


def reviewer(study):
    folder = study.folder.phenotype()
    return Reviewer(start(folder), folder, "Ann")


def test_a_sample_reads_them_and_no_result_changes(study, data):
    folder = study.folder.phenotype()
    before = folder.record(), folder.scores.read_bytes()
    assert not list(study.folder.extract.glob("labs-*"))
    study.sample(charts=2, purpose="validation")
    ann = reviewer(study)
    assert all(word in ann.chart("a").text for word in ("Colchicine", "Febuxostat", "Urate"))
    assert texts(ann.chart("a"), ".unread") == []

    (data / "labs.csv").write_text(FILES["labs"] + "a,2020-02-01,Ferritin,80\n")
    study.run(data, workers=1)
    assert all(word in ann.chart("a").text for word in ("Colchicine", "Ferritin"))
    assert (folder.record(), folder.scores.read_bytes()) == before


def test_a_moved_extract_is_named_and_a_run_on_it_completes_the_charts(study, data):
    moved = data.rename(data.with_name("moved"))
    with pytest.warns(UserWarning, match="lack the extract's labs and medications.*not at hand"):
        study.sample(charts=2, purpose="validation")
    ann = reviewer(study)
    assert texts(ann.chart("a"), ".unread")
    study.run(moved, workers=1)
    assert "Colchicine" in ann.chart("a").text


def test_the_drugs_of_a_changed_extract_are_not_mixed_in(study, data):
    draw(study.folder.phenotype(), ["a"])
    (data / "notes.csv").write_text(FILES["notes"].replace("a,", "c,"))
    [warning] = complete_charts(study.folder, None, print)
    assert "has changed" in warning
    assert "Colchicine" not in reviewer(study).chart("a").text


def test_a_faulty_table_that_no_lexicon_needs_stops_no_run(study, data):
    draw(study.folder.phenotype(), ["a"])
    (data / "labs.csv").write_text("patient_id,date,colour\na,2020-01-01,red\n")
    study.run(data, workers=1)
    assert any("The charts lack" in note and "labs.csv" in note for note in study.last_run.notes)


def test_ruled_out_codes_and_times_of_day_are_shown(study, data, tmp_path):
    (data / "diagnoses.csv").write_text(
        "patient_id,date,code,status\na,2020-01-03,M10.9,ruled out\na,2020-01-04,E10.9,provisional\n"
        "a,2021-01-01,I10,ruled out\n"
    )
    (data / "labs.csv").write_text(
        "patient_id,date,name,value,unit\na,2020-01-01 08:00,Glucose,300,mg/dL\na,2020-01-01 20:00,Glucose,90,mg/dL\n"
        "a,2020-01-01,Trace metal,0.00004,\n"
    )
    (tmp_path / "gout.yaml").write_text(
        "name: gout\nconcepts: {gout: {terms: [gout]}, sugar: {use: glucose, role: supporting, "
        "measurement: {abnormal: {at_least: 200}}}}\ncodes: {icd10cm: ['M10.*']}\n"
    )
    study.run(data, tmp_path / "gout.yaml", until="2020-12-31", workers=1)
    draw(study.folder.phenotype(), ["a"])
    chart = reviewer(study).chart("a")
    assert texts(chart, ".coded .tag") == ["ruled out", "not confirmed"]
    assert texts(chart, "#item-0 td:first-child") == ["2020-01-01 08:00", "2020-01-01 20:00"]
    [overview] = texts(chart, ".overview")
    assert "last 90" in overview
    assert "Billed" not in overview
    assert "0.00004" in texts(chart, ".results")


@pytest.mark.parametrize(
    ("words", "text", "is_found"),
    [("250,000", "250,000 /uL", True), ("250,000", "1000 mg", False), ("250.00,401.9", "401.9", True)],
)
def test_a_thousands_comma_separates_no_search_words(words, text, is_found):
    assert bool(finder(words)(text)) is is_found
