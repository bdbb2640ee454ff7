"""The criteria of published definitions, on patients worked out from their rules."""

import json
import re
from datetime import date

import pandas as pd
import pytest

from nlp_pheno import Study
from nlp_pheno.cohorts.titles import title_of
from nlp_pheno.definitions.loading import load_lexicon
from nlp_pheno.errors import UserError
from nlp_pheno.reports.audit.text import audit_text
from nlp_pheno.workbench.checking import patient_faults
from tests.extracts import write_extract, write_lexicon

CONCEPTS = """
concepts:
  alt: {use: alt}
  ast: {use: ast, measurement: {upper_limit_of_normal: {female: 32, male: 40}}}
  platelets: {use: platelets}
  weight: {use: weight}
  height: {use: height}
  bmi: {use: bmi, measurement: {derived: {formula: weight / (height / 100) ^ 2, days_before: {height: 365}}}}
  fib4:
    measurement:
      plausible: [0, 100]
      abnormal: {at_least: 2.67}
      derived: {formula: age * ast / (platelets * sqrt(alt))}
  statin: {use: statins}
  fibrate: {use: fibrates}
"""
TIMES = "{at_least: 3, times: upper_limit_of_normal}"
CASES = {
    "alt": f"{{concept: alt, value: {TIMES}}}",
    "ast": f"{{concept: ast, value: {TIMES}}}",
    "platelets": f"{{concept: platelets, value: {TIMES}}}",
    "bmi": "{concept: bmi, value: {at_least: 30}}",
    "fib4": "{concept: fib4}",
    "fall": "{concept: weight, fall: {by: 5, within_days: 60}, window: [0, 30]}",
    "era": "{taking: {concept: statin, for_days: 60, window: [-10, 0]}}",
    "treated": "{concept: weight, fall: {by: 5, within_days: 60}, while_taking: {concept: statin}}",
    "run": "{concept: weight, value: {}, days_apart: 30, none_between: {concept: [statin, fibrate]}}",
    "both": "{taking: {concept: [statin, fibrate], at_once: 2}}",
}
NAMES = ["ann", "bob", "cy", "di"]
RECORD = {
    "patients": [
        "patient_id|sex|birth_date|index_date",
        "ann|F|1970-03-02|2020-03-01",
        "bob|M|1970-03-01|2020-05-01",
        "cy|||",
        "di|F|1970-01-01|2020-03-01",
    ],
    "diagnoses": ["patient_id|code|date", *(f"{name}|I10|2019-01-01" for name in NAMES)],
    "labs": [
        "patient_id|name|value|unit|reference_range|date",
        "ann|ALT|100|U/L|7-33|2020-03-01",
        "bob|ALT|100|U/L||2020-03-01",
        "bob|ALT|165|U/L||2020-04-01",
        "cy|ALT|3.3|ukat/L|<1,1|2020-03-01",
        "di|ALT|200|U/L|10 - 70 U/L|2020-03-01",
        *(f"{name}|AST|107|U/L||2020-03-01" for name in ("ann", "bob", "cy")),
        *(f"{name}|platelets|200|10^9/L||2020-03-01" for name in ("ann", "bob", "cy")),
        "ann|height|1.6|m||2019-03-02",
        "ann|weight|82|kg||2020-01-15",
        "ann|weight|76.8|kg||2020-03-01",
        "bob|height|160|cm||2019-01-14",
        "bob|weight|100|kg||2020-01-15",
        "bob|weight|90|kg||2020-03-01",
        "cy|weight|100|kg||2020-01-15",
        "cy|weight|90|kg||2020-02-01",
        "cy|height|160|cm||2020-02-01",
    ],
    "medications": [
        "patient_id|name|date|stop_date|days_supply|refills",
        "ann|simvastatin|2019-12-01||30|2",
        "bob|simvastatin|2019-12-01|2020-04-20||",
        "bob|fenofibrate|2020-04-20|2020-09-01||",
        "cy|simvastatin|2019-12-01|2020-06-01||",
        "cy|fenofibrate||||",
        "di|simvastatin|2020-01-01|ongoing||",
        "di|fenofibrate|2020-01-01|2020-01-01||",
    ],
}


def lexicon(folder, cases, concepts=CONCEPTS):
    return write_lexicon(folder, f"name: own{concepts}cohort: {{cases: {cases}}}")


def verdicts(folder, criteria, **limits):
    """For each criterion, the verdict on each patient."""
    study, cases = Study(folder / "study"), f"{{any: [{', '.join(criteria.values())}]}}"
    study.run(write_extract(folder / "data", **RECORD), lexicon(folder, cases), workers=1, **limits)
    audits = [study.audit(name) for name in NAMES]
    return {name: [(each, each.criteria["cases"][0].parts[n]) for each in audits] for n, name in enumerate(criteria)}


def met(found):
    """The day on which each patient met it, or else the verdict."""
    return [str(verdict.date or verdict.word) for _, verdict in found]


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    return verdicts(tmp_path_factory.mktemp("published"), CASES)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        # By the row's own limit, the library's 55, and the row's own in another unit.
        ("alt", ["2020-03-01", "2020-04-01", "2020-03-01", "not met"]),
        ("ast", ["2020-03-01", "not met", "undecided", "not met"]),
        ("platelets", ["undecided", "undecided", "undecided", "not met"]),
        # Bob's height is a day too old.
        ("bmi", ["2020-01-15", "not met", "2020-02-01", "not met"]),
        # 49 * 107 / (200 * 10) is 2.62, and at 50 it is 2.675.
        ("fib4", ["not met", "2020-03-01", "undecided", "not met"]),
        # The earlier weight may lie before the window.
        ("fall", ["2020-03-01", "not met", "undecided", "not met"]),
        ("era", ["2020-02-20", "not met", "undecided", "undecided"]),
        ("treated", ["not met", "2020-03-01", "2020-02-01", "not met"]),
        ("run", ["2020-03-01", "2020-03-01", "not met", "not met"]),
        ("both", ["not met", "not met", "undecided", "2020-01-01"]),
    ],
)
def test_each_criterion(found, name, expected):
    assert met(found[name]) == expected


@pytest.mark.parametrize(
    ("name", "patient", "words"),
    [
        ("fall", "ann", ["fallen by 5 kg or more within 60 days", "value 82 kg", "value 76.8 kg"]),
        ("alt", "cy", ["3 times the upper limit of normal", "value 198 U/L", "normal up to 66"]),
        ("bmi", "cy", ["value 35.1562 kg/m2", "calculated from body weight 90 kg, body height 160 cm"]),
        ("era", "ann", ["taking statin for 60 days or more", "until 2020-02-28"]),
    ],
)
def test_the_audit_shows_the_rows_that_met_it(found, name, patient, words):
    audit, verdict = found[name][NAMES.index(patient)]
    shown = audit_text(audit.model_copy(update={"criteria": {"cases": [verdict]}})).partition("\nEvidence (")[0]
    assert [each for each in words if each not in shown] == []


@pytest.mark.parametrize("name", ["aki", "ckd_egfr", "metabolic_syndrome", "resistant_hypertension"])
def test_a_bundled_definition_places_its_example_patients(name):
    bundled = load_lexicon(name)
    assert len(bundled.example_patients) >= 10 and list(patient_faults(bundled, name)) == []


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("aki", "risen to 1.5 times an earlier one or more within 7 days"),
        ("ckd_egfr", "with no eGFR of 60 mL/min/1.73m2 or more between (where not reported, eGFR = unknown if age"),
        ("metabolic_syndrome", "at least 3 of these 5 (waist circumference of 88 cm or more in women and of 102 cm"),
        ("resistant_hypertension", "a record with no end lasts 90 days"),
    ],
)
def test_the_methods_have_the_details(name, words):
    bundled = load_lexicon(name)
    assert words in title_of(bundled.cohort.cases, bundled, in_full=True)


def test_a_study_window_limits_the_later_row_and_not_the_earlier(tmp_path):
    criteria = {name: re.sub(r", window: \[.*]", "", CASES[name]) for name in ("fall", "era")}
    found = verdicts(tmp_path, criteria, start=date(2020, 3, 1))
    assert met(found["fall"]) == ["2020-03-01", "2020-03-01", "not met", "not met"]
    assert met(found["era"]) == ["not met", "2020-03-01", "2020-03-01", "undecided"]


def test_a_formula_takes_its_inputs_from_one_side(tmp_path):
    concepts = """
concepts:
  iop: {use: iop}
  cornea: {use: central_corneal_thickness}
  own: {measurement: {plausible: [0, 99], abnormal: {at_least: 22}, derived: {formula: iop + (550 - cornea) / 20}}}
"""
    notes = ["patient_id|text|date", "ann|IOP 20 OD, 24 OS. CCT 510 OD, 590 OS.|2020-01-01"]
    Study(tmp_path / "study").run(
        write_extract(tmp_path / "data", notes=notes), lexicon(tmp_path, "{}", concepts=concepts)
    )
    rows = pd.read_parquet(tmp_path / "study" / "own" / "observations.parquet").query("concept == 'own'")
    assert sorted(zip(rows.laterality, rows.value, strict=True)) == [("left", 22), ("right", 22)]


def test_with_no_table_of_drugs_nobody_is_shown_to_take_none(tmp_path):
    study, tables = Study(tmp_path / "study"), {name: rows for name, rows in RECORD.items() if name != "medications"}
    cases = "{any: [{taking: {concept: statin}}, {concept: alt, while_taking: {concept: statin}}]}"
    study.run(write_extract(tmp_path / "data", **tables), lexicon(tmp_path, cases), workers=1)
    assert [(part.met, part.needs) for part in study.audit("ann").criteria["cases"][0].parts] == [
        (None, ["the table medications"])
    ] * 2


@pytest.mark.parametrize(
    ("cases", "message"),
    [
        ("{among: [{concept: alt}, {concept: ast}]}", "among needs `at_least`, from 1 to 2"),
        ("{at_least: 3, among: [{concept: alt}, {concept: ast}]}", "from 1 to 2"),
        ("{concept: statin, rise: {by: 1, within_days: 2}}", "a rise or a fall needs a measurement"),
        ("{concept: alt, rise: {by: 1, to_times: 2, within_days: 2}}", "either `by` or `to_times`"),
        ("{concept: alt, fall: {to_times: 2, within_days: 2}}", "below 1"),
        ("{concept: alt, rise: {by: 1, within: 2}}", "did you mean `within_days`"),
        ("{concept: alt, value: {female: {above: 1}}}", "both `female` and `male`"),
        ("{concept: alt, value: {above: 2, below: 2}}", "no value would fit"),
        ("{concept: alt, none_between: {concept: ast}}", "two days or more"),
        ("{taking: {concept: alt}}", "`kind: drug`"),
        ("{taking: {concept: [statin, statin], at_once: 2}}", "2 or more drugs"),
    ],
)
def test_a_mistake_in_a_criterion_is_named(tmp_path, cases, message):
    with pytest.raises(UserError, match=message):
        load_lexicon(lexicon(tmp_path, cases))


@pytest.mark.parametrize(
    ("measurement", "message"),
    [
        ("derived: {formula: 'wieght * 2'}", "did you mean `weight`"),
        ("derived: {formula: 'bmi * 2'}", "has a formula itself"),
        ("derived: {formula: 'age * 2'}", "names no measurement"),
        ("derived: {formula: '(weight'}", "check its brackets"),
        ("derived: {formula: 'log(weight)'}", "cannot have"),
        ("derived: {formula: 'weight.real'}", "cannot have"),
        ("derived: {formula: 'weight + \"1\"'}", "cannot have"),
        ("derived: {formula: '1 if weight else 2'}", "cannot test"),
        (f"derived: {{formula: '{'-' * 500}weight'}}", "operations deep"),
        ("derived: {formula: weight, days_before: {height: 3}}", "no measurement in the formula"),
        ("upper_limit_of_normal: {female: 3, mael: 4}", "did you mean `male`"),
    ],
    ids=lambda value: value[:40],
)
def test_a_mistake_in_a_formula_is_named(tmp_path, measurement, message):
    with pytest.raises(UserError, match=message):
        load_lexicon(
            lexicon(
                tmp_path, "{concept: own}", concepts=f"{CONCEPTS}  own: {{use: ldh, measurement: {{{measurement}}}}}\n"
            )
        )


def staged(folder, data):
    study = Study(folder / "study")
    study.run(data, lexicon(folder, "{concept: alt}"), workers=1)
    return pd.read_parquet(folder / "study" / "own" / "observations.parquet")


def test_times_of_day_are_read_as_people_write_them(tmp_path):
    written = {
        "2020-03-01T07:05:09.250-05:00": "07:05:09",
        "3/21/2020 7:05 pm": "19:05:00",
        "3/21/2020 12:10:00 AM": "00:10:00",
        "21MAR2020:13:45:00": "13:45:00",
        "2020-03-01 00:00:00": "None",
        "2020-03-01": "None",
    }
    labs = ["patient_id|name|value|date", *(f"ann|ALT|{n}|{each}" for n, each in enumerate(written, 1))]
    rows = staged(tmp_path, write_extract(tmp_path / "data", labs=labs, diagnoses=RECORD["diagnoses"]))
    assert list(map(str, rows.sort_values("value").time)) == list(written.values())


def test_fhir_gives_ranges_ends_and_supplies(tmp_path):
    drug = {"medicationCodeableConcept": {"text": "simvastatin"}, "status": "active"}
    supply = {"expectedSupplyDuration": {"value": 2, "code": "wk"}, "numberOfRepeatsAllowed": 1}
    resources = {
        "Condition": {"code": {"coding": [{"code": "I10"}]}, "recordedDate": "2020-01-01"},
        "MedicationRequest": drug | {"authoredOn": "2020-01-01", "dispenseRequest": supply},
        "MedicationStatement": drug | {"effectivePeriod": {"start": "2020-02-01", "end": "2020-02-20"}},
        "MedicationAdministration": drug | {"effectiveDateTime": "2020-03-01T10:00:00Z"},
        "Observation": {
            "code": {"text": "ALT"},
            "effectiveDateTime": "2020-04-01T10:00:00Z",
            "valueQuantity": {"value": 50, "unit": "U/L"},
            "referenceRange": [{"high": {"value": 33, "unit": "U/L"}}],
        },
    }
    (tmp_path / "data").mkdir()
    for kind, fields in resources.items():
        resource = {"resourceType": kind, "id": "1", "subject": {"reference": "Patient/ann"}} | fields
        (tmp_path / "data" / f"{kind}.ndjson").write_text(json.dumps(resource))
    *drugs, result = staged(tmp_path, tmp_path / "data").sort_values("date").itertuples()
    assert [str(row.end_date) for row in drugs] == ["2020-01-28", "2020-02-20", "2020-03-01"]
    assert (result.upper_limit_of_normal, str(result.time)) == (33, "10:00:00")
