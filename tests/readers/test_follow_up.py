import json

import pytest

DEATHS = {
    "native": {"patients.csv": "patient_id,death_date\n1,2020-03-04\n2,\n"},
    "a table of its own": {"patients.csv": "patient_id\n1\n2\n", "deaths.csv": "patient_id,date\n1,2020-03-04\n"},
    "OMOP": {
        "PERSON.csv": "person_id,gender_concept_id\n1,8507\n2,8532\n",
        "DEATH.csv": "person_id,death_date,death_datetime,cause_concept_id\n1,2020-03-04,2020-03-04 10:00:00,0\n",
    },
    "MIMIC": {"PATIENTS.csv": "subject_id,dod,dod_hosp,expire_flag\n1,2020-03-04 00:00:00,,1\n2,,,0\n"},
    "MIMIC's admissions": {
        "patients.csv": "subject_id,anchor_age,anchor_year,dod\n1,70,2019,\n2,60,2019,\n",
        "admissions.csv": "subject_id,hadm_id,admittime,deathtime\n1,9,2020-03-01 10:00:00,2020-03-04 02:00:00\n",
    },
    "PCORnet": {
        "DEMOGRAPHIC.csv": "PATID,SEX\n1,F\n2,M\n",
        "DEATH.csv": "PATID,DEATH_DATE,DEATH_SOURCE\n1,2020-03-04,L\n",
        "DEATH_CAUSE.csv": "PATID,DEATH_CAUSE\n1,I21\n",
    },
    "i2b2": {"patient_dimension.csv": "patient_num,sex_cd,death_date\n1,F,2020-03-04\n2,M,\n"},
    "Epic": {"PATIENT.csv": "PAT_ID,DEATH_DATE\n1,2020-03-04 12:00:00 AM\n2,\n"},
    "FHIR": {
        "Patient.ndjson": "\n".join(
            json.dumps({"resourceType": "Patient", **own})
            for own in (
                {"id": "1", "deceasedDateTime": "2020-03-04T23:00:00-05:00"},
                {"id": "2", "deceasedBoolean": False},
            )
        )
    },
}
PERIODS = {
    "observation_periods.csv": "patient_id,start_date,end_date",
    "OBSERVATION_PERIOD.csv": "person_id,observation_period_start_date,observation_period_end_date",
    "ENROLLMENT.csv": "PATID,ENR_START_DATE,ENR_END_DATE",
}
CODES = {"diagnoses.csv": "patient_id,code,date\n1,E11.9,2020-06-01\n2,E11.9,2020-06-01\n"}


@pytest.mark.parametrize("layout", DEATHS)
def test_deaths(stage, layout):
    assert stage(DEATHS[layout]).rows("patients", "patient_id", "death_date") == [("1", "2020-03-04"), ("2", None)]


def test_odd_deaths_are_counted(stage):
    files = {
        "patients.csv": "patient_id,birth_date\n1,1950-01-01\n2,1950-01-01\n",
        "death.csv": "patient_id,death_date\n1,2020-03-09\n1,2020-03-04\n2,1949-01-01\n",
    }
    staged = stage(files | CODES)
    assert staged.rows("patients", "patient_id", "death_date") == [("1", "2020-03-04"), ("2", None)]
    assert list(staged.extract.notices["patients"].values()) == [1, 1, 1]


def test_deaths_with_no_table_of_patients(stage):
    staged = stage(CODES | {"deaths.csv": "patient_id,death_date\n1,2021-03-04\n"})
    assert staged.rows("patients", "patient_id", "death_date") == [("1", "2021-03-04")]


@pytest.mark.parametrize("name", PERIODS)
def test_periods(stage, name):
    staged = stage(
        CODES | {name: f"{PERIODS[name]}\n1,2019-01-01,2020-12-31\n2,2019-01-01,\n2,2018-05-05,2018-01-01\n"}
    )
    rows = staged.rows("observation_periods", "patient_id", "start_date", "end_date")
    assert rows == [("1", "2019-01-01", "2020-12-31"), ("2", "2019-01-01", None)]
    assert staged.extract.notices["observation_periods"] == {"periods that end before they start, left out": 1}


def test_tables_that_lack_their_columns_stop_no_run(stage):
    staged = stage(CODES | {"deaths.csv": "patient_id,cause\n1,x\n", "observation_period.csv": "patient_id,arm\n1,a\n"})
    assert set(staged.extract.unused) == {"deaths.csv", "observation_period.csv"}
