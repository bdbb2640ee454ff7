"""Visual acuity in lab rows, and its limits in a lexicon."""

import pandas as pd
import pytest

from nlp_pheno import Study
from nlp_pheno.cohorts.titles import finding_in_words
from nlp_pheno.definitions.loading import load_lexicon
from nlp_pheno.errors import UserError
from nlp_pheno.workbench.starting import new_lexicon
from tests.extracts import write_lexicon

LEXICON = """\
name: sight
concepts: {{va: {{use: visual_acuity}}}}
cohort:
  cases: {{concept: va, value: {}}}
  controls: {{not: {{concept: va}}}}
"""
# Each patient's rows, as code, name, result and unit; then their group, and the values that are kept, with their eyes.
PATIENTS = [
    ([("79880-1", None, "20/200", None), ("79881-9", None, "20/200", None)], "case", {("right", 1), ("left", 1)}),
    ([("79881-9", None, "20/25-2", None)], "control", {("left", 0.14)}),
    ([("79881-9", None, "20:400", None)], "case", {("left", 1.3)}),
    ([(None, "VA OS", "cf at 3 ft", None)], "case", {("left", 1.9)}),
    ([(None, "Visual acuity right eye", "6/60", None)], "case", {("right", 1)}),
    ([("79882-7", None, "20/400", None), ("79880-1", None, "20/20", None)], "control", {("right", 0)}),
    ([("79882-7", None, "20/400", None), ("79881-9", None, "20/20", None)], "case", {("right", 1.3), ("left", 0)}),
    ([(None, "Near visual acuity OD", "20/400", None), (None, "Glare VA OS", "20/400", None)], "control", set()),
    ([(None, "Refraction sphere OD", "2.5", None), (None, "Patient acuity", "3", None)], "control", set()),
    ([("6617-5", "Visual acuity log MAR Eye - left", "1.2", None)], "case", {("left", 1.2)}),
    ([("65897-1", None, "30", "letters")], "case", {("left", 1.1)}),
    ([(None, "Visual acuity OD (decimal)", "1.0", None)], "control", {("right", 0)}),
    ([("79880-1", None, "1.0", None)], "neither", set()),
    ([("79880-1", None, "20/100", None)], "neither", {("right", 0.7)}),
]


def test_lab_rows_and_notes_give_the_same_acuities(tmp_path):
    ids = [f"P{number:02}" for number in range(len(PATIENTS))]
    rows = [(id_, *row) for id_, (own, _, _) in zip(ids, PATIENTS, strict=True) for row in own]
    labs = pd.DataFrame(rows, columns=["patient_id", "code", "name", "value", "unit"])
    notes = pd.DataFrame({"patient_id": ["Q1", "Q2"], "text": ["VA 20/200 OD", "VA 20/200 OD, pinhole 20/30"]})
    visits = pd.DataFrame({"patient_id": [*ids, "Q1", "Q2"], "code": "I10"})
    tables = {"labs": labs, "notes": notes, "diagnoses": visits}
    study = Study(tmp_path / "study")
    lexicon = write_lexicon(tmp_path, LEXICON.format("20/200 or worse"))
    study.run({name: table.assign(date="2020-01-05") for name, table in tables.items()}, [lexicon])
    assert list(study.cohort().sort_values("patient_id").group) == [*(each[1] for each in PATIENTS), "case", "control"]
    kept = pd.read_parquet(tmp_path / "study" / "sight" / "observations.parquet").query("measured")
    found = [set(kept[kept.patient_id == id_][["laterality", "value"]].itertuples(index=False)) for id_ in ids]
    assert found == [each[2] for each in PATIENTS]


@pytest.mark.parametrize(
    ("words", "ends", "title"),
    [
        ("20/200 or worse", (1, None), "of 20/200 or worse (1 logMAR)"),
        ("6/12 or better", (None, 0.3), "of 20/40 or better (0.3 logMAR)"),
        ("worse than 20/40", (0.31, None), "worse than 20/40 (0.31 logMAR)"),
        ("better than counting fingers", (None, 1.89), "better than counting fingers (1.89 logMAR)"),
        ("20/160 to 20/70", (0.54, 0.9), "from 0.54 to 0.9 logMAR"),
        ("{at_least: 0.75}", (0.75, None), "of 0.75 logMAR or worse"),
    ],
)
def test_a_limit_may_be_in_words(tmp_path, words, ends, title):
    lexicon = load_lexicon(write_lexicon(tmp_path, LEXICON.format(words)))
    limits = lexicon.cohort.cases.value
    assert (limits.at_least, limits.at_most) == ends
    assert finding_in_words("va", lexicon, limits) == f"visual acuity {title}"


@pytest.mark.parametrize("words", ["20/200", "{at_least: 20/200}", "at least 20/200", "20/201 or worse"])
def test_a_limit_that_could_be_misread_is_refused(tmp_path, words):
    with pytest.raises(UserError, match="20/200 or worse"):
        load_lexicon(write_lexicon(tmp_path, LEXICON.format(words)))


def test_a_new_lexicon_states_the_limit(tmp_path):
    path = new_lexicon("visual acuity", tmp_path / "new.yaml").path
    assert "abnormal: worse than 20/40" in path.read_text()
    assert load_lexicon(path).measurements["visual_acuity"].abnormal.at_least == 0.31
