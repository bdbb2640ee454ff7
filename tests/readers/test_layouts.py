"""What is particular to OMOP, MIMIC, Epic and FHIR."""

import base64
import json

import pytest

from nlp_pheno.errors import UserError

OMOP = {
    "CONDITION_OCCURRENCE.csv": """\
PERSON_ID,CONDITION_START_DATE,CONDITION_END_DATE,CONDITION_TYPE_CONCEPT_ID,CONDITION_SOURCE_VALUE,CONDITION_SOURCE_CONCEPT_ID,CONDITION_CONCEPT_ID
1,2020-01-01,,32821,V175  ,11,0
2,2020-01-01,2021-01-01,32840,J45.20,0,0
3,2020-01-01,,32858,J45.20,0,0
4,2020-01-01,,38000175,local text,0,12
5,2020-01-01,,,H33,13,0
""",
    "CONCEPT.csv": """\
concept_id\tconcept_name\tvocabulary_id\tconcept_code
11\t"Family" history\tICD9CM\tV17.5
12\tAsthma\tSNOMED\t195967001
13\tAsthma\tRead\tH33..00
""",
    "observation.csv": "person_id,observation_source_value\n6,Z85.820\n6,8302-2\n",
    "person.csv": "person_id,gender_concept_id,year_of_birth,race_concept_id,ethnicity_concept_id\n1,8532,1950,8516,0\n"
    "2,8507,1960,8527,38003563\n",
    "visit_occurrence.csv": "visit_occurrence_id,person_id,visit_start_date,provider_id\n-5,1,2020-01-01,9\n",
    "provider.csv": "provider_id,specialty_source_value,year_of_birth\n9,Ophthalmology,1970\n",
}


def test_omop(stage):
    staged = stage(OMOP)
    assert staged.extract.layout == "OMOP"
    assert staged.rows("diagnoses", "patient_id", "system", "code") == [
        ("1", "icd9cm", "V175"),
        ("4", "snomed", "195967001"),
        ("6", "icd10cm", "Z85820"),
    ]
    assert staged.rows("problems", "patient_id", "code", "resolved") == [("2", "J4520", "2021-01-01")]
    assert staged.rows("patients", "birth_date", "sex", "race") == [
        ("1950-07-01", "female", "black"),
        ("1960-07-01", "male", "hispanic"),
    ]
    assert staged.rows("encounters", "encounter_id", "specialty") == [("-5", "Ophthalmology")]


def test_omop_type_concepts_are_a_setting(stage):
    staged = stage(OMOP, "omop: {problem_types: [32858], ignored_types: [32840]}")
    assert staged.rows("problems", "patient_id") == ["3"]


def test_mimic_iii(stage):
    staged = stage(
        {
            "PATIENTS.csv": "ROW_ID,SUBJECT_ID,GENDER,DOB\n1,1,F,1850-01-01 00:00:00\n",
            "ADMISSIONS.csv": "SUBJECT_ID,HADM_ID,ADMITTIME,ETHNICITY\n1,5,2150-01-01 10:00:00,ASIAN\n",
            "NOTEEVENTS.csv": "ROW_ID,SUBJECT_ID,HADM_ID,CHARTDATE,ISERROR,TEXT\n"
            "7,1,5,2150-01-02,,a\n8,1,,2150-01-02,1,b\n",
        }
    )
    assert staged.rows("patients", "birth_date", "race") == [("2058-08-07", "asian")]  # 91.4 years before.
    assert staged.rows("notes", "note_id", "encounter_id", "text") == [("7", "5", "a")]


def test_mimic_iv(stage):
    staged = stage(
        {
            "hosp/patients.csv": "subject_id,gender,anchor_age,anchor_year\n1,M,60,2150\n",
            "hosp/diagnoses_icd.csv": "subject_id,hadm_id,icd_code,icd_version\n1,5,E8889,9\n1,6,E8889,10\n",
            "note/discharge.csv": "note_id,subject_id,hadm_id,charttime,text\n1-DS-1,1,5,2150-01-02 00:00:00,a\n",
            "note/discharge_detail.csv": "note_id,subject_id,field_name\n1-DS-1,1,author\n",
        }
    )
    assert staged.rows("patients", "birth_date", "age") == [("2090-01-01", None)]
    assert staged.rows("diagnoses", "encounter_id", "system") == [("5", "icd9cm"), ("6", "icd10cm")]
    assert list(staged.extract.unused) == ["note/discharge_detail.csv"]


PIECES = "PAT_ID,NOTE_ID,NOTE_CSN_ID,LINE,NOTE_TEXT\n"


def test_epic_pieces_join_in_order_untrimmed_and_in_their_latest_version(stage):
    lines = [f"Z,n,100,{line},{text}\n" for line, text in enumerate(["no ", "exfol", "iation", *"......", "  NA"], 1)]
    staged = stage(
        {
            "notes_1.csv": PIECES + "".join(reversed(lines[1:])) + "Z,n,99,1,draft\n",
            "notes_2.csv": PIECES + lines[0] + lines[1],
            "notes_3.csv": PIECES + "Y,m,5,1,a\nY,m,5,3,c\n",
        }
    )
    assert staged.rows("notes", "note_id", "text") == [("m", "ac"), ("n", "no exfoliation......  NA")]
    assert staged.extract.duplicates == {"notes": 1}
    assert staged.extract.notices["notes"] == {
        "notes with a gap in their line numbers": 1,
        "rows of older versions of a note, left out": 1,
    }


def test_epic_text_takes_its_patient_from_hno_info(stage):
    files = {
        "HNO_NOTE_TEXT.csv": "NOTE_ID,LINE,NOTE_TEXT\nn,1,a\nn,2,\nn,3,b\nlost,1,c\n",
        "HNO_INFO.csv": "NOTE_ID,PAT_ID,PAT_ENC_CSN_ID\nn,Z,5\n",
    }
    staged = stage(files, 'tables: {notes: {join: "\\n"}}')
    assert staged.rows("notes", "patient_id", "encounter_id", "text") == [("Z", "5", "a\n\nb")]
    assert staged.extract.notices["notes"] == {"notes left out for having no patient id": 1}


def test_epic_diagnoses_take_their_codes_from_the_dictionary(stage):
    staged = stage(
        {
            "PAT_ENC_DX.csv": "PAT_ID,PAT_ENC_CSN_ID,LINE,DX_ID\nZ,5,1,49390\nZ,5,2,7\n",
            "PROBLEM_LIST.csv": "PAT_ID,DX_ID,NOTED_DATE,PROBLEM_STATUS_C\n"
            "Z,49390,2020-01-01,1\nY,49390,2020-01-01,3\n",
            "CLARITY_EDG.csv": 'DX_ID,CURRENT_ICD10_LIST\n49390,"E11.51, I73.9"\n',
        }
    )
    assert staged.rows("diagnoses", "system", "code") == [("icd10cm", "E1151"), ("icd10cm", "I739")]
    assert staged.rows("problems", "patient_id", "code") == [("Z", "E1151"), ("Z", "I739")]
    assert sum(staged.extract.set_aside["diagnoses"].values()) == 1


def test_two_texts_for_one_line(stage):
    with pytest.raises(UserError, match=r"Note n has two different texts for one line: notes.csv, row 2 and .*row 3"):
        stage({"notes.csv": PIECES + "Z,n,1,1,a\nZ,n,1,1,b\n"})


def ndjson(kind, *resources):
    lines = (json.dumps({"resourceType": kind, "subject": {"reference": "Patient/p"}, **item}) for item in resources)
    return {f"{kind}.000.ndjson": "\n".join(lines)}


def concept(*codes, system=None):
    return {"coding": [{"code": code, "system": system} for code in codes]}


def document(name, *attachments, **more):
    content = [
        {"attachment": {"contentType": kind, "data": base64.b64encode(data).decode()}} for kind, data in attachments
    ]
    return {"id": name, "content": content, **more}


def test_fhir_conditions(stage):
    code = concept("J45.20", system="urn:oid:2.16.840.1.113883.6.90")
    staged = stage(
        ndjson(
            "Condition",
            {"code": code, "recordedDate": "2020-01-01"},
            {
                "code": code,
                "recordedDate": "2020-01-02",
                "category": [concept("problem-list-item", "encounter-diagnosis")],
            },
            {"code": code, "recordedDate": "2020-01-03", "verificationStatus": concept("refuted")},
            {"code": {"text": "Asthma"}, "onsetDateTime": "2019", "abatementDateTime": "2021-05-06T01:00:00Z"},
        )
    )
    assert staged.rows("diagnoses", "date", "system") == [("2020-01-01", "icd10cm"), ("2020-01-02", "icd10cm")]
    assert staged.rows("problems", "date", "code", "text", "resolved") == [
        ("2019-07-01", None, "Asthma", "2021-05-06"),
        ("2020-01-02", "J4520", None, None),
    ]
    assert staged.extract.sources[0].uses[0].skipped == {"ruled out": 1}


def test_fhir_notes(stage):
    replaces = [{"code": "replaces", "target": {"reference": "DocumentReference/old"}}]
    staged = stage(
        ndjson(
            "DocumentReference",
            document("old", ("text/plain", b"draft"), status="superseded"),
            document(
                "new", ("text/html", b"<p>rich</p>"), ("text/plain; charset=iso-8859-1", b"caf\xe9"), relatesTo=replaces
            ),
            document("kept", ("text/html", b"a<br>b"), status="superseded"),
            document("scan", ("application/pdf", b"%PDF")),
        )
    )
    assert staged.rows("notes", "note_id", "text") == [("kept", "a\nb"), ("new", "café")]
    assert staged.extract.sources[0].skipped == {"unread: only a link, a PDF or an image": 1}


MRN = [{"system": "urn:mrn", "value": "007"}]


@pytest.mark.parametrize(
    "subject",
    [
        {"reference": "https://example.org/fhir/Patient/p/_history/2"},
        {"reference": "urn:uuid:p"},
        {"reference": "Patient?identifier=urn:mrn|007"},
        {"reference": "#inner"},
        {"identifier": MRN[0]},
    ],
)
def test_fhir_references(stage, subject):
    contained = [{"resourceType": "Patient", "id": "inner", "identifier": MRN}]
    files = ndjson("Encounter", {"id": "e", "subject": subject, "contained": contained})
    assert stage(files | ndjson("Patient", {"id": "p", "identifier": MRN})).rows("encounters", "patient_id") == ["p"]
