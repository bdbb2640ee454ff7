"""Medications and lab results, in each layout."""

import json

import pytest

BOTH = ["medications", "labs"]
RESULT = ["code", "value", "comparator", "unit"]


def ndjson(kind, *resources):
    subject = {"resourceType": kind, "subject": {"reference": "Patient/1"}}
    return {f"{kind}.ndjson": "\n".join(json.dumps(subject | resource) for resource in resources)}


def coded(system, code, text=None):
    return {"coding": [{"system": system, "code": code}], "text": text}


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("7.2", (7.2, None, None)),
        ("7,2 %", (7.2, None, "%")),
        ("<5", (5, "<", None)),
        ("≥ 1,250 mg/dL", (1250, ">=", "mg/dL")),
        ("6.9 H", (6.9, None, None)),
        ("-2", (-2, None, None)),
        ("5-10", (None, None, None)),
        ("1:320", (None, None, None)),
        ("Positive", (None, None, None)),
        ("inf", (None, None, None)),
    ],
)
def test_a_result_as_it_is_written(stage, written, read):
    staged = stage({"labs.csv": f'patient_id,name,value\n1,A1c,"{written}"\n'}, wanted=BOTH)
    assert staged.rows("labs", *RESULT[1:]) == [read]


def test_native_medications(stage):
    rows = ["1,6809,rxnorm,,active", "2,0087-6060-5,NDC,,", "3,,,Metformin ER,stopped", "4,6809,,,Cancelled"]
    staged = stage({"medications.csv": "\n".join(["patient_id,code,system,name,status", *rows])}, wanted=BOTH)
    assert staged.rows("medications", "patient_id", "system", "code", "name") == [
        ("1", "rxnorm", "6809", None),
        ("2", "ndc", "00087606005", None),
        ("3", None, None, "Metformin ER"),
    ]


def test_they_are_not_opened_unless_a_lexicon_needs_them(stage):
    staged = stage({"labs.csv": 'patient_id,name\n1,"never closed', "diagnoses.csv": "patient_id,code\n1,J45.909\n"})
    assert staged.extract.unused == {"labs.csv": "no lexicon here needs it"}


def test_omop(stage):
    concepts = ["1,Glucophage 500 MG,RxNorm,Branded Drug,861008", "2,metformin,RxNorm,Ingredient,6809"]
    concepts += ["3,Hemoglobin A1c,LOINC,Lab Test,4548-4", "4,percent,UCUM,Unit,%"]
    files = {
        "concept.csv": "\n".join(["concept_id,concept_name,vocabulary_id,concept_class_id,concept_code", *concepts]),
        "concept_ancestor.csv": "ancestor_concept_id,descendant_concept_id\n2,1\n1,1\n",
        "drug_exposure.csv": "person_id,drug_concept_id,drug_source_value\n7,1,99123\n",
        "measurement.csv": "person_id,measurement_concept_id,value_as_number,operator_concept_id,unit_concept_id\n"
        "7,3,14,4172704,4\n7,3,,0,0\n",
    }
    staged = stage(files, wanted=BOTH)
    assert staged.rows("medications", "code", "name") == [
        ("6809", "Glucophage 500 MG"),
        ("861008", "Glucophage 500 MG"),
    ]
    assert staged.rows("labs", *RESULT) == [("4548-4", 14, ">", "%"), ("4548-4", None, None, None)]


def test_fhir(stage):
    drug, loinc = coded("http://www.nlm.nih.gov/research/umls/rxnorm", "861007", "Metformin"), "http://loinc.org"
    requests = [
        {"status": "active", "intent": "plan", "authoredOn": "2020-01-01", "medicationCodeableConcept": drug},
        {"status": "stopped", "authoredOn": "2020-01-02", "medicationReference": {"reference": "Medication/m"}},
        {"status": "cancelled", "medicationCodeableConcept": drug},
        {"status": "active", "doNotPerform": True, "medicationCodeableConcept": drug},
    ]
    systolic = {"code": coded(loinc, "8480-6"), "valueQuantity": {"value": 150, "code": "mm[Hg]"}}
    observations = [
        {"status": "final", "code": coded(loinc, "85354-9"), "component": [systolic]},
        {"status": "final", "code": coded(loinc, "4548-4"), "valueQuantity": {"value": 4, "comparator": "<"}},
        {"status": "entered-in-error", "code": coded(loinc, "4548-4"), "valueQuantity": {"value": 9}},
    ]
    files = ndjson("MedicationRequest", *requests) | ndjson("Medication", {"id": "m", "code": drug})
    staged = stage(files | ndjson("Observation", *observations), wanted=BOTH)
    assert staged.rows("medications", "date", "code") == [("2020-01-01", "861007"), ("2020-01-02", "861007")]
    assert staged.rows("labs", *RESULT) == [("4548-4", 4, "<", None), ("8480-6", 150, None, "mm[Hg]")]


def test_mimic(stage):
    files = {
        "d_labitems.csv": "itemid,label,fluid,loinc_code\n50852,% Hemoglobin A1c,Blood,4548-4\n",
        "labevents.csv": "subject_id,itemid,charttime,value,valuenum,valueuom\n1,50852,2150-01-01,___,7.5,%\n",
        "prescriptions.csv": "subject_id,hadm_id,starttime,drug,ndc\n1,2,2150-01-01,Lopressor,51079080120\n",
        "emar.csv": "subject_id,hadm_id,charttime,medication,event_txt\n1,2,2150-01-02,Insulin,Not Given\n",
    }
    staged = stage(files, wanted=BOTH)
    assert staged.rows("labs", "name", *RESULT) == [("% Hemoglobin A1c; Blood", "4548-4", 7.5, None, "%")]
    assert staged.rows("medications", "name", "code") == [("Lopressor", "51079080120")]


def test_pcornet(stage):
    files = {
        "LAB_RESULT_CM.csv": "PATID,LAB_LOINC,SPECIMEN_DATE,RESULT_DATE,RESULT_NUM,RESULT_MODIFIER,RESULT_UNIT\n"
        "1,4548-4,,2020-01-02,14,GE,NI\n",
        "PRESCRIBING.csv": "PATID,RX_ORDER_DATE,RXNORM_CUI,RAW_RX_MED_NAME\n1,2020-01-01,861007,metformin\n",
        "DISPENSING.csv": "PATID,DISPENSE_DATE,NDC\n1,2020-01-05,87606005\n",
    }
    staged = stage(files, wanted=BOTH)
    assert staged.rows("labs", "date", *RESULT) == [("2020-01-02", "4548-4", 14, ">=", None)]
    assert staged.rows("medications", "system", "code") == [("ndc", "00087606005"), ("rxnorm", "861007")]


def test_epic(stage):
    files = {
        "ORDER_PROC.csv": "ORDER_PROC_ID,PAT_ID,PAT_ENC_CSN_ID\n5,Z1,9\n",
        "ORDER_RESULTS.csv": "ORDER_PROC_ID,COMPONENT_ID,ORD_VALUE,ORD_NUM_VALUE,RESULT_DATE\n"
        "5,3,<5,9999999,2020-01-01\n5,3,see note,9999999,2020-01-02\n6,3,7,7,2020-01-03\n",
        "CLARITY_COMPONENT.csv": "COMPONENT_ID,NAME\n3,HEMOGLOBIN A1C\n",
        "ORDER_MED.csv": "PAT_ID,MEDICATION_ID,ORDERING_DATE,ORDER_STATUS_C_NAME\n"
        "Z1,8,2020-01-01,Sent\nZ1,8,,Canceled\n",
        "CLARITY_MEDICATION.csv": "MEDICATION_ID,NAME,GENERIC_NAME\n8,GLUCOPHAGE,metformin\n",
    }
    staged = stage(files, wanted=BOTH)
    assert staged.rows("labs", "patient_id", "name", "value", "comparator") == [
        ("Z1", "HEMOGLOBIN A1C", 5, "<"),
        ("Z1", "HEMOGLOBIN A1C", None, None),
    ]
    assert staged.rows("medications", "name") == ["GLUCOPHAGE; metformin"]


def test_i2b2(stage):
    rows = ["1,LOINC:4548-4,@,G,14,%", "1,LOINC:4548-4,FASTING,E,8,@", "1,RXNORM:6809,@,,,", "1,DEM|SEX:f,@,,,"]
    header = "PATIENT_NUM,CONCEPT_CD,MODIFIER_CD,TVAL_CHAR,NVAL_NUM,UNITS_CD"
    staged = stage({"observation_fact.csv": "\n".join([header, *rows])}, wanted=BOTH)
    assert staged.rows("labs", *RESULT) == [("4548-4", 14, ">", "%")]
    assert staged.rows("medications", "system", "code") == [("rxnorm", "6809")]


def test_results_in_words_and_the_decimal_mark_of_each_column(stage):
    columns = {
        "comma": ["0,82", "1,125", "250.000"],
        "point": ["0.82", "1,125", "1.125"],
        "mixed": ["0,82", "0.9", "1,125"],
        "words": ["GREATER THAN 500", "less than or equal to 2", "> OR = 60", "hemolyzed"],
    }
    files = {
        f"labs_{n}.tsv": "patient_id\tname\tvalue\n" + "".join(f"1\t{name}\t{cell}\n" for cell in cells)
        for n, (name, cells) in enumerate(columns.items())
    }
    assert set(stage(files, wanted=BOTH).rows("labs", "name", "value", "comparator", "result")) == {
        *(("comma", value, None, None) for value in (0.82, 1.125, 250_000)),
        *(("point", value, None, None) for value in (0.82, 1125, 1.125)),
        *(("mixed", value, None, None) for value in (0.82, 0.9)),
        ("mixed", None, None, "1,125"),
        ("words", 500, ">", "GREATER THAN 500"),
        ("words", 2, "<=", "less than or equal to 2"),
        ("words", 60, ">=", "> OR = 60"),
        ("words", None, None, "hemolyzed"),
    }


def test_drug_codes_as_they_are_written(stage):
    rows = "patient_id,drug_code,rxnorm,ndc,atc\n"
    rows += "1,MED00123,6809.0,,\n2,,,1234567890,\n3,,,,a10ba02\n4,MED00123,,,\n5,,,,\n"
    staged = stage({"medications.csv": rows}, wanted=BOTH)
    assert staged.rows("medications", "patient_id", "system", "code", "name") == [
        ("1", "rxnorm", "6809", None),
        *(("2", "ndc", code, None) for code in ("01234567890", "12345067890", "12345678900")),
        ("3", "atc", "A10BA02", None),
        ("4", None, None, None),
    ]
    assert sum(staged.extract.set_aside["medications"].values()) == 1


def test_a_drug_that_was_not_taken_is_left_out(stage):
    columns = {
        "mar_action": ("New Bag", ["Held by provider", "MAR Hold", "Patient not taking", "never started", "withheld"]),
        "order_status_c": ("9", ["4", "7"]),
        "rsn_for_discon_c_name": ("Duplicate therapy", ["Entered in Error"]),
        "given": ("Y", ["N"]),
    }
    rows = [f"patient_id,name,{','.join(columns)}"]
    for number, (column, (kept, left_out)) in enumerate(columns.items()):
        for patient, cell in [(column, kept), *(("never", cell) for cell in left_out)]:
            rows.append(f"{patient},lithium,{',' * number}{cell}{',' * (len(columns) - number - 1)}")
    assert stage({"medications.csv": "\n".join(rows)}, wanted=BOTH).rows("medications", "patient_id") == sorted(columns)


def test_a_drug_on_hold_is_left_out_but_a_diagnosis_is_not(stage):
    held = ["on hold", "On-Hold", "HOLD", "Hold for surgery", "Temporarily on hold", "Suspended", "paused"]
    drugs = ["patient_id,name,status", "resumed,lithium,MAR Unhold", *(f"held,lithium,{cell}" for cell in held)]
    files = {"medications.csv": "\n".join(drugs), "diagnoses.csv": "patient_id,code,status\nbilled,F31.9,on hold"}
    staged = stage(files, wanted=BOTH)
    assert staged.rows("medications", "patient_id") == ["resumed"]
    assert staged.rows("diagnoses", "patient_id") == ["billed"]


def test_a_fhir_order_on_hold_is_left_out(stage):
    orders = [
        {"status": status, "medicationCodeableConcept": {"text": name}}
        for name, status in [("lithium", "on-hold"), ("valproate", "active")]
    ]
    assert stage(ndjson("MedicationRequest", *orders), wanted=BOTH).rows("medications", "name") == ["valproate"]
