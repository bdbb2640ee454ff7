"""Each key of a cohort definition, on patients worked out by hand."""

from datetime import date

import pandas as pd
import pytest

from tests.cohorts.conftest import LEXICON
from tests.extracts import command, write_lexicon

CODES = "patient_id|code|date"
RECORD = {
    "diagnoses": [
        CODES,
        "once|M10.9|2020-01-01",
        "once|M10.0|2020-01-01",
        "close|M10.9|2020-01-01",
        "close|M10.9|2020-01-20",
        "apart|I10|2018-06-01",
        "apart|M10.9|2020-01-01",
        "apart|M10.9|2020-01-31",
        "apart|M11.20|2020-06-01",
        "other|M11.20|2020-01-01",
        "well|I10|2020-01-01",
        "well|I10|2021-01-01",
    ],
    "labs": [
        "patient_id|code|value|unit|date",
        "once|3084-1|500|umol/L|2020-03-31",
        "close|3084-1|84|mg/L|2020-06-01",
        "apart|3084-1|<9|mg/dL|2019-12-01",
        "other|3084-1|9|furlongs|2020-01-01",
        "well|3084-1|5|mg/dL|2020-01-01",
    ],
    "medications": [
        "patient_id|name|status|date",
        "close|Allopurinol 100 MG Oral Tablet|active|2020-02-01",
        "once|allopurinol|cancelled|2020-02-01",
    ],
    "notes": [
        "patient_id|text|date",
        "once|No gout now.|2021-01-01",
        "well|Allergic to allopurinol.|2021-01-01",
        "apart|Takes allopurinol.|2020-06-01",
    ],
}


def cases(study):
    cohort = study.cohort()
    return {row.patient_id: str(row.index_date) for row in cohort[cohort["group"] == "case"].itertuples()}


@pytest.mark.parametrize(
    ("criterion", "expected"),
    [
        ("{concept: gout, at_least: 2}", {"close": "2020-01-20", "apart": "2020-01-31"}),
        ("{concept: gout, at_least: 2, days_apart: 30}", {"apart": "2020-01-31"}),
        ("{concept: urate}", {"once": "2020-03-31", "close": "2020-06-01"}),
        ("{concept: urate, value: {at_most: 6}}", {"well": "2020-01-01"}),
        ("{concept: allopurinol}", {"close": "2020-02-01", "apart": "2020-06-01"}),
        ("{concept: allopurinol, source: medication}", {"close": "2020-02-01"}),
        ("{concept: urate, near: {days: [0, 90], of: {concept: gout}}}", {"once": "2020-03-31"}),
        ("{concept: pseudogout, more_than: {concept: gout}}", {"other": "2020-01-01"}),
        ("{concept: gout, latest: true}", {"close": "2020-01-01", "apart": "2020-01-01"}),
        # A urate of "<9" may or may not be high.
        ("{all: [{concept: gout}, {not: {concept: urate}}]}", {}),
        (
            "{all: [{concept: gout, at_least: 2}, {not: {concept: allopurinol, source: medication}}]}",
            {"apart": "2020-01-31"},
        ),
        ("{all: [{concept: gout}, {encounters: 4}]}", {"apart": "2020-01-31", "close": "2020-06-01"}),
        (
            "{any: [{concept: pseudogout}, {concept: gout, at_least: 2}]}",
            {"other": "2020-01-01", "close": "2020-01-20", "apart": "2020-01-31"},
        ),
    ],
)
def test_who_meets_it_and_when(run, criterion, expected):
    assert cases(run(f"cohort: {{cases: {criterion}}}", **RECORD)) == expected


WHOLE = """\
features:
  highest: {measure: max, concept: urate}
  before: {measure: last, concept: urate, window: [-365, 0]}
cohort:
  exclude: {title: only pseudogout, concept: pseudogout, more_than: {concept: gout}}
  cases: {title: two days of gout, concept: gout, at_least: 2}
  controls: {all: [{encounters: 2}, {not: {concept: gout}}]}
"""


def test_every_door_gives_one_cohort(run, tmp_path):
    study = run(WHOLE, **RECORD)
    groups = {"apart": "case", "close": "case", "once": "neither", "other": "excluded", "well": "control"}
    stored = pd.read_parquet(tmp_path / "study/gout/cohort.parquet")
    for table in (study.cohort(), stored):
        assert dict(zip(table["patient_id"], table["group"], strict=True)) == groups
    assert stored["incident"].tolist()[:2] == [True, False]
    assert study.scores().query("predicted")["patient_id"].tolist() == ["apart", "close"]
    out = study.export(out=tmp_path / "out").folder
    assert pd.read_csv(out / "cohort.csv")["patient_id"].tolist() == ["apart", "close"]
    analysis = pd.read_csv(out / "groups.csv").set_index("patient_id")
    assert analysis["highest"].to_dict() == {"apart": 9, "close": 8.4, "well": 5}
    assert analysis["before"].dropna().to_dict() == {"apart": 9}
    omop = pd.read_csv(study.export(out=tmp_path / "omop", format="omop").folder / "COHORT.csv")
    assert sorted(omop["cohort_start_date"]) == ["2020-01-20", "2020-01-31"]
    steps = dict(pd.read_csv(tmp_path / "study/gout/attrition.csv")[["step", "patients"]].to_numpy())
    assert (steps["In the extract"], steps["After excluding: only pseudogout"], steps["Controls"]) == (5, 4, 1)
    assert study.counts().left_out == {"values of urate with a unit that cannot be converted": 1}
    assert study.sample(design="controls", charts=1)["patient_id"].tolist() == ["well"]


def test_the_audit_says_why_not(run):
    audit = run(WHOLE, **RECORD).audit("once")
    (needed,), (control,) = audit.criteria["cases"], audit.criteria["controls"]
    assert (audit.group, needed.title, needed.met) == ("neither", "two days of gout", False)
    assert [(entry.code, entry.date) for entry in needed.entries] == [(c, date(2020, 1, 1)) for c in ("M10.0", "M10.9")]
    assert [part.met for part in control.parts] == [True, False]
    assert [entry.amount for entry in audit.entries if entry.source == "lab"] == ["8.4 mg/dL"]


def test_a_missing_table_is_undecided(run):
    study = run(
        "cohort: {cases: {all: [{concept: gout}, {not: {concept: allopurinol}}]}}", diagnoses=RECORD["diagnoses"]
    )
    cohort = study.cohort().set_index("patient_id")
    assert not cases(study) and "needs the table medications" in cohort["reason"]["once"]
    assert cohort["undecided"].to_dict() == {"apart": True, "close": True, "once": True, "other": False, "well": False}


def test_a_window_hides_no_exclusion_and_no_earlier_evidence(run):
    rows = ["a|M11.20|2010-01-01", "a|M10.9|2020-01-01", "b|I10|2001-01-01", "b|M10.9|2010-01-01", "b|M10.9|2020-02-02"]
    definition = "cohort: {exclude: {concept: pseudogout}, cases: {concept: gout}}"
    cohort = run(definition, {"start": "2019-01-01"}, diagnoses=[CODES, *rows]).cohort()
    assert cohort["group"].tolist() == ["excluded", "case"]
    assert (cohort["index_date"][1], cohort["incident"][1]) == (date(2020, 2, 2), False)


def test_the_users_own_index_date_wins(run):
    patients = ["patient_id|index_date", "close|2022-02-02"]
    assert cases(run(WHOLE, patients=patients, **RECORD)) == {"apart": "2020-01-31", "close": "2022-02-02"}


def test_sides(run):
    notes = ["patient_id|text|date", "a|Gout, left foot.|2020-01-01", "a|Bilateral gout.|2021-01-01"]
    sides = run("", notes=notes).sides()
    assert sides[["laterality", "first_evidence", "encounters"]].to_numpy().tolist() == [
        ["right", date(2021, 1, 1), 1],
        ["left", date(2020, 1, 1), 2],
    ]


def test_an_edit_of_the_cohort_reads_no_note_and_diff_shows_who_moves(run, tmp_path):
    study = run(WHOLE, **RECORD)
    edited = write_lexicon(tmp_path, LEXICON + WHOLE.replace("at_least: 2", "at_least: 1"), "edited.yaml")
    assert "1 neither -> case" in command("lexicon", "diff", tmp_path / "study", edited).stdout
    study.run(tmp_path / "data", edited)
    assert study.last_run.shards_read == 0 and len(cases(study)) == 3


@pytest.mark.parametrize(
    ("block", "message"),
    [
        ("cohort: {cases: {concept: goute}}", "did you mean `gout`?"),
        ("cohort: {cases: {concept: gout, at_lest: 2}}", "did you mean `at_least`?"),
        ("cohort: {cases: {concept: gout, source: lab}}", "gout cannot come from there"),
        (
            "cohort: {cases: {concept: gout}}\n"
            "example_patients: [{title: x, rows: {notes: [{text: No gout}]}, group: case}]",
            'patient "x": the group is neither, not case',
        ),
    ],
)
def test_check_names_the_mistake_and_its_line(tmp_path, block, message):
    result = command("lexicon", "check", write_lexicon(tmp_path, LEXICON + block))
    line = (LEXICON + block).count("\n") + 1
    assert result.exit_code == 2 and message in result.output and f"line {line}" in result.output


@pytest.mark.parametrize("name", ["t2dm", "hfref", "poag", "current_smoker"])
def test_bundled_example_patients(name):
    assert "Example patients placed as stated" in command("lexicon", "check", name).stdout


def test_one_among_several_survives_being_stored(run):
    codes = ["patient_id|date|code", "a|2020-01-01|M10.9", "b|2020-01-01|M11.2", "c|2020-01-01|I10"]
    study = run("cohort: {cases: {at_least: 1, among: [{concept: gout}, {concept: pseudogout}]}}", diagnoses=codes)
    assert study.cohort().group.tolist() == ["case", "case", "neither"]
