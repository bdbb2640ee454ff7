"""Selecting findings by category, on patients worked out by hand."""

import json

import pandas as pd
import pytest

from nlp_pheno import Study
from nlp_pheno.definitions.loading import load_lexicon, rules_hash
from nlp_pheno.definitions.mistakes import DefinitionError
from nlp_pheno.features.definitions import definition_hashes
from tests.extracts import command, write_extract, write_lexicon

HEAD = """\
name: ckd
codes: {icd10cm: ["N18.*", "I12.9"]}
concepts:
  ckd:
    terms: [CKD, chronic kidney disease]
"""
PLAIN = HEAD + """    categories: {"3": [stage (3|III|3a|3b), G3], "4": [stage (4|IV), G4]}\n"""
CODED = f"""{HEAD}\
    categories:
      3: {{terms: [stage 3], codes: {{icd10cm: ["N18.3*"]}}}}
      4: {{terms: [stage 4], codes: {{icd10cm: ["N18.4"], icd9cm: ["585.4"]}}}}
      a3: {{terms: [A3], axis: albuminuria}}
"""
RECORD = {
    "notes": [
        "patient_id|text|date",
        "four|CKD stage 4, A3.|2020-01-01",
        "three|CKD stage 3. Discussed CKD.|2020-01-01",
        "bare|Has CKD.|2020-01-01",
        "range|CKD stage 3-4.|2020-01-01",
        "worse|Stage 3 CKD.|2019-01-01",
        "worse|Stage 4 CKD.|2020-01-01",
        "worse|Seen for CKD. No stage 3 CKD.|2021-01-01",
        "well|No CKD.|2020-01-01",
    ],
    "diagnoses": [
        "patient_id|code|date",
        "coded4|N18.4|2020-01-01",
        "old4|585.4|2012-01-01",
        "coded3|N18.31|2020-01-01",
        "coded3|I12.9|2020-01-01",
        "unspecified|N18.9|2020-01-01",
    ],
    "problems": ["patient_id|code|text|date", "listed|N18.9|CKD, stage IV|2020-01-01"],
}


def run(folder, lexicon):
    study = Study(folder / "study")
    study.run(write_extract(folder / "data", **RECORD), write_lexicon(folder, lexicon))
    return study


def groups(study):
    cohort = study.cohort()
    return [set(cohort.patient_id[chosen]) for chosen in (cohort.group == "case", cohort.undecided)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("categories")


@pytest.fixture(scope="module")
def study(folder):
    more = """\
features:
  four: {measure: count, category: 4}
  late: {measure: flag, category: [3, 4]}
  lately: {measure: count, category: 4, window: [-30, 30]}
  heavy: {measure: flag, category: a3}
cohort:
  cases: {category: 4}
  controls: {not: {category: 4}}
"""
    return run(folder, CODED + more)


def test_no_stated_category_is_undecided(study):
    cohort = study.cohort()
    assert groups(study) == [{"four", "worse", "coded4", "old4", "listed"}, {"bare", "range", "unspecified"}]
    assert set(cohort.patient_id[cohort.group == "control"]) == {"three", "coded3", "well"}


def test_a_code_is_unknown_where_no_category_lists_it(tmp_path):
    cases, undecided = groups(run(tmp_path, PLAIN + 'cohort: {cases: {category: "4"}}'))
    assert cases == {"four", "worse", "listed"}
    assert undecided >= {"coded4", "coded3", "unspecified"}


@pytest.mark.parametrize(
    ("stage", "cases"), [(3, {"three", "coded3"}), (4, {"four", "worse", "coded4", "old4", "listed"})]
)
def test_the_latest_stated_category_decides(tmp_path, stage, cases):
    found = groups(run(tmp_path, CODED + f"cohort: {{cases: {{category: {stage}, latest: true}}}}"))
    assert found == [cases, {"bare", "range", "unspecified"}]


def test_a_rule_takes_a_category(tmp_path):
    study = run(tmp_path, CODED + "rule: [{codes: 1, category: 4}]")
    study.train(model="rule")
    assert groups(study)[0] == {"coded4", "old4"}


def test_features(study):
    features = study.features().set_index("patient_id").fillna(-1)
    patients = ["four", "three", "bare", "range", "worse", "well"]
    assert features.loc[patients, ["four", "late", "heavy"]].values.tolist() == [
        [1, 1, 1], [0, 1, -1], [-1, -1, -1], [-1, 1, -1], [1, 1, -1], [0, 0, 0],
    ]  # fmt: skip
    assert features.lately["worse"] == 1


def test_outputs_show_it(study, folder):
    mentions = pd.read_parquet(folder / "study" / "ckd" / "mentions.parquet").set_index("patient_id")
    assert mentions.category[["four", "range", "bare"]].fillna("").tolist() == ["4, a3", "3, 4", ""]
    audit = command("audit", folder / "study", "coded4").output
    assert "(category 4)" in audit
    assert "(severe), category 4" in audit


def test_annotate(tmp_path):
    answer = command("annotate", "-p", write_lexicon(tmp_path, PLAIN), "--jsonl", "-", stdin='{"text": "CKD G4"}')
    assert json.loads(answer.output)["mentions"][0]["category"] == "4"


@pytest.mark.parametrize(
    "line",
    [
        "cohort: {cases: {not: {category: [4, 5]}}}",
        "features: {late: {measure: flag, same_encounter_as: {category: 5}}}",
        "rule: [{codes: 1, category: 5}]",
        'examples: [{text: "[[CKD]] 5", category: 5}]',
    ],
)
def test_an_unknown_name_is_reported_with_its_line(tmp_path, line):
    with pytest.raises(DefinitionError, match=r"line 7: .*`5` is no category of ckd; choose from 3, 4"):
        load_lexicon(write_lexicon(tmp_path, PLAIN + line))


def test_an_example_asserts_a_category(tmp_path):
    checked = command(
        "lexicon", "check", write_lexicon(tmp_path, PLAIN + 'examples: [{text: "[[CKD]] 3", category: 4}]')
    )
    assert checked.exit_code
    assert "the category is 3, not 4" in " ".join(checked.output.split())


def test_a_plain_list_extends_a_category_with_codes(tmp_path):
    own = "extends: glaucoma\nconcepts: {glaucoma: {categories: {severe: [absolute]}}}"
    severe = load_lexicon(write_lexicon(tmp_path, own)).categories["glaucoma"]["severe"]
    assert {"severe", "absolute"} <= set(severe.terms)
    assert severe.codes["icd9cm"] == ["365.73"]


def test_categories_redefine_only_the_features_that_select_by_them(tmp_path):
    def hashes(text):
        lexicon = load_lexicon(write_lexicon(tmp_path, text))
        return definition_hashes(lexicon, rules_hash(lexicon.rules))

    assert hashes(HEAD) == hashes(PLAIN) == hashes(CODED.replace(', icd9cm: ["585.4"]', ""))
    feature = "features: {four: {measure: flag, category: 4}}"
    assert hashes(PLAIN + feature) != hashes(PLAIN.replace("G4", "G 4, grade 4") + feature)


def test_a_side_is_selected_with_its_own_category(tmp_path):
    lexicon = """\
name: eyes
concepts: {poag: {terms: [POAG], categories: {mild: [mild], severe: [severe]}}}
cohort: {cases: {concept: poag, laterality: right, category: severe}}
"""
    said = {"left": "POAG, mild OD, severe OS", "right": "POAG, severe OD, mild OS", "open": "POAG OU, severe OS"}
    data = write_extract(
        tmp_path / "data",
        notes=["patient_id|date|text", *(f"note_{name}|2020-01-01|{text}" for name, text in said.items())],
        problems=["patient_id|date|text", *(f"listed_{name}|2020-01-01|{text}" for name, text in said.items())],
    )
    study = Study(tmp_path / "study")
    study.run(data, write_lexicon(tmp_path, lexicon))
    cohort = study.cohort()
    assert cohort.patient_id[cohort.group == "case"].tolist() == ["listed_right", "note_right"]
    assert cohort.patient_id[cohort.undecided].tolist() == ["listed_open", "note_open"]
    (entry,) = study.audit("note_right").criteria["cases"][0].entries
    assert (entry.laterality, entry.category) == ("right", "severe")
