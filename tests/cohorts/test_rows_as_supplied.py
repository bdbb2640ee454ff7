"""Onsets, pressures and drug names in the forms that extracts give them."""

import json

from nlp_pheno import Study
from tests.cohorts.test_time import column, members
from tests.extracts import write_extract, write_lexicon

SNOMED, ASTHMA, HISTORY_OF_ASTHMA = "http://snomed.info/sct", "195967001", "161527007"


def test_a_fhir_diagnosis_keeps_its_onset(tmp_path):
    # Each has asthma coded at a visit on 2020-05-04, and this at that visit too.
    more = {
        "old": (ASTHMA, {"onsetDateTime": "2009-03-01"}, False),
        "recorded": (ASTHMA, {"onsetPeriod": {"start": "2009"}, "recordedDate": "2020-05-04"}, False),
        "recent": (ASTHMA, {"onsetDateTime": "2020-04-20"}, True),
        "other": ("38341003", {"onsetDateTime": "2009-03-01"}, True),
        "history": (HISTORY_OF_ASTHMA, {}, False),
    }
    rows = {"Patient": [], "Encounter": [], "Condition": []}
    for name, (code, dates, _) in more.items():
        subject = {"subject": {"reference": f"Patient/{name}"}}
        rows["Patient"].append({"id": name})
        for visit, day in ((f"{name}-0", "2016-01-10"), (name, "2020-05-04")):
            rows["Encounter"].append({"id": visit, "period": {"start": day}, **subject})
        for number, (each, own) in enumerate([(ASTHMA, {}), (code, dates)]):
            coded = {"code": {"coding": [{"system": SNOMED, "code": each}]}, "id": f"{name}{number}"}
            coded["category"] = [{"coding": [{"code": "encounter-diagnosis"}]}]
            rows["Condition"].append({"encounter": {"reference": f"Encounter/{name}"}, **coded, **subject, **own})
    (data := tmp_path / "data").mkdir()
    for kind, resources in rows.items():
        (data / f"{kind}.ndjson").write_text("\n".join(json.dumps({"resourceType": kind, **r}) for r in resources))
    study = Study(tmp_path / "study")
    study.run(data, write_lexicon(tmp_path, "name: coded\nextends: asthma\ncohort: {cases: {at_least: 1}}"))
    assert column(study, "coded", "incident") == {name: own[2] for name, own in more.items()}
    assert {str(day) for day in column(study, "coded", "index_date").values()} == {"2020-05-04"}


def test_a_pressure_in_one_cell_and_a_drug_for_the_scalp(tmp_path):
    pressures = {"systolic": "140/80", "diastolic": "132 / 90 mmHg", "controlled": "139/89"}
    fourth = {"tablet": "minoxidil 2.5 mg", "foam": "minoxidil foam", "solution": "minoxidil 5% solution"}
    orders = [(name, drug) for name in pressures | fourth for drug in ("lisinopril", "amlodipine", "chlorthalidone")]
    data = write_extract(
        tmp_path / "data",
        medications=[
            "patient_id|name|date|end_date",
            *(f"{name}|{drug}|2020-01-01|2020-06-01" for name, drug in [*orders, *fourth.items()]),
        ],
        labs=["patient_id|name|value|date", *(f"{name}|BP|{value}|2020-02-01" for name, value in pressures.items())],
    )
    study = Study(tmp_path / "study")
    study.run(data, "resistant_hypertension")
    assert members(study, "resistant_hypertension") == {"systolic", "diastolic", "tablet"}
    assert not any(column(study, "resistant_hypertension", "undecided").values())
