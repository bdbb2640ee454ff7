"""The tables of coded findings: problems, procedures and diagnoses."""

from nlp_pheno.readers.layouts.tables.fields import (
    CODED,
    ID,
    MODIFIED,
    VAGUE_TEXT,
    Field,
    InputTable,
    date_field,
    status_fields,
)


def _code(names: str) -> Field:
    general = "code icd_code icd icd_cd billing_code snomed_code snomed icd9_code icd10_code"
    return Field(f"{general} {names}", vague="dx diagnosis diag px procedure", several=True)


_DIAGNOSIS = "diagnosis_code dx_code diag_code dx_cd diag_cd icd9 icd10 icd9cm icd10cm icd9cm_code icd10cm_code"
_CERTAINTY = "verification_status clinical_status certainty qualifier"
_NOT_A_FINDING = "deleted cancelled planned refuted uncertain family"
_RESOLVED = "resolved resolved_date date_resolved resolution_date abatement_date end_date stop"
_CODE_NAME = "code_name code_description description display"
_WORDING = "problem_description description dx_name diagnosis_name"

PROBLEMS = InputTable(
    {
        **CODED,
        "date": date_field("onset_date noted_date problem_date date_noted recorded_date", several=True),
        "code": _code(f"{_DIAGNOSIS} problem_code"),
        "text": Field(f"text problem_text problem problem_name {_WORDING}", vague=VAGUE_TEXT),
        "resolved": Field(_RESOLVED, "date"),
        **status_fields(f"problem_status {_CERTAINTY}", unconfirmed=True),
    },
    required="patient_id code|text",
    feeds="problems rejected code_names",
    left_out=_NOT_A_FINDING,
    names="problems problem problem_list",
    words="problem problems problemlist",
)
PROCEDURES = InputTable(
    {
        **CODED,
        "date": date_field("procedure_date procedure_datetime proc_date px_date"),
        "code": _code("procedure_code proc_code px_code icd10pcs_code cpt_code cpt cpt4 hcpcs_code hcpcs"),
        "system": Field(f"{CODED['system'].names} px_type"),
        "code_name": Field(f"{_CODE_NAME} procedure_name procedure_description proc_name cpt_description"),
        "order": ID,
        **status_fields("procedure_status order_status"),
        **MODIFIED,
    },
    required="patient_id code",
    feeds="procedures diagnoses rejected code_names",
    left_out=_NOT_A_FINDING,
    names="procedures procedure",
    words="procedure procedures proc procs px cpt",
    wide=r"(i10|icd(9|10)?)?(pc|pr|px|proc|procedure|prcdr|cpt)(code|cd)?\d{1,2}",
)
DIAGNOSES = InputTable(
    {
        **CODED,
        "date": date_field("diagnosis_date dx_date", several=True),
        "code": _code(_DIAGNOSIS),
        "code_name": Field(f"{_CODE_NAME} diagnosis_name diagnosis_description dx_name dx_description"),
        "resolved": Field(kind="date"),
        "onset": Field("onset onset_date", "date"),
        **MODIFIED,
        **status_fields(f"diagnosis_status dx_status {_CERTAINTY}", unconfirmed=True),
    },
    required="patient_id code",
    feeds="diagnoses problems procedures patients rejected code_names",
    left_out=_NOT_A_FINDING,
    names="diagnoses diagnosis conditions",
    words="diagnosis diagnoses diag dx icd",
    wide=r"(i10|icd(9|10)?(cm)?)?(dx|diag|diagnosis|dgns)(code|cd)?\d{1,2}|icd(9|10)?(code|cd)\d{1,2}"
    r"|(primary|principal|secondary)(dx|diagnosis)(code)?",
)
OBSERVATIONS = InputTable(
    {
        **CODED,
        "date": Field(kind="date"),
        "code": Field(),
        "topic": ID,
        "given": Field(kind="answer"),
        **status_fields(""),
    },
    required="patient_id code",
    feeds="diagnoses procedures rejected code_names",
    left_out=_NOT_A_FINDING,
)
# The billing codes that OMOP files under measurements, drugs and devices.
BILLED_CODES = InputTable(
    {**CODED, "date": Field(kind="date"), "code": Field()}, "patient_id code", "diagnoses procedures"
)
