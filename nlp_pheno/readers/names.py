"""The usual names of tables and columns. Names are compared in lower case, with only their letters and digits."""

import re


def plain(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())


def _names(text: str) -> list[str]:
    return [plain(name) for name in text.split()]


# Whole names, apart from part numbers and dates: NOTE.csv, notes_003.csv.
TABLES = {
    "notes": _names("notes note noteevents discharge radiology hno_note_text hno_plain_text clinical_notes"),
    "note_headers": _names("hno_info note_info note_headers note_metadata"),
    "diagnoses": _names(
        "diagnoses diagnosis diagnoses_icd condition_occurrence conditions pat_enc_dx hsp_acct_dx_list"
    ),
    "observations": _names("observation"),
    "procedures": _names("procedures procedure procedures_icd procedure_occurrence cptevents hcpcsevents"),
    "problems": _names("problems problem problem_list"),
    "encounters": _names("encounters encounter visits visit_occurrence admissions pat_enc pat_enc_hsp"),
    "patients": _names("patients patient person demographics"),
    "labels": _names("labels label"),
    "providers": _names("provider providers"),
    "concepts": _names("concept clarity_edg edg_current_icd10"),
}
# A word of a longer name. The first table to match wins, so procedure_notes holds notes and visit_dx diagnoses.
TABLE_WORDS = {
    "problems": _names("problem problems problemlist"),
    "labels": _names("label labels"),
    "notes": _names("note notes reports documents letters"),
    "procedures": _names("procedure procedures proc procs px cpt"),
    "diagnoses": _names("diagnosis diagnoses diag dx icd"),
    "encounters": _names("encounter encounters visit visits admissions"),
    "patients": _names("patient patients demographic demographics cohort"),
}
# Tables of OMOP and MIMIC that look like ours and are not, and histories that are someone else's.
OTHER_TABLES = re.compile(
    r"notenlp|visitdetail|dischargedetail|radiologydetail|procedureevents(mv)?|procedurecost|visitcost|cohort"
    r"|d(icd|cpt|hcpcs).*|drgcodes|.*(family|famhx).*"
)

_PATIENT = _names(
    "patient_id pat_id person_id subject_id mrn pat_mrn_id pat_mrn patient_mrn medical_record_number patient_num "
    "patient_number patient_no patient_key patient_durable_key patient_identifier pt_id member_id empi"
)
_ENCOUNTER = _names(
    "encounter_id visit_occurrence_id hadm_id pat_enc_csn_id enc_csn_id encounter_csn csn visit_id enc_id "
    "encounter_num encounter_number encounter_key visit_number admission_id encounter"
)
_VISIT_DATE = _names(
    "encounter_date enc_date visit_date visit_start_date visit_start_datetime service_date date_of_service dos "
    "contact_date admit_date admission_date admittime hosp_admsn_time start_date start"
)
_CODE = _names("code icd_code icd icd_cd billing_code snomed_code snomed")
_DIAGNOSIS = _names(
    "diagnosis_code dx_code diag_code dx_cd diag_cd condition_source_value icd9_code icd10_code icd9 icd10 icd9cm "
    "icd10cm icd9cm_code icd10cm_code current_icd10_list current_icd9_list ref_bill_code"
)
_SYSTEM = _names(
    "system code_system coding_system icd_version code_type code_set vocabulary vocabulary_id icd_type dx_code_type "
    "terminology"
)
_NOTE_ID = _names("note_id document_id doc_id report_id note_key note_number note_csn_id row_id")
_NOTE_FIELDS = {
    "patient_id": _PATIENT,
    "note_id": _NOTE_ID,
    "encounter_id": _ENCOUNTER,
    "date": _names("date note_date note_datetime note_dt document_date report_date chartdate charttime")
    + _names("date_of_servic_dttm")
    + _VISIT_DATE
    + _names("create_instant_dttm"),
    "note_type": _names(
        "note_type category document_type doc_type note_title ip_note_type_c_name note_type_c_name type"
    ),
    "status": _names("iserror note_status note_status_c_name status"),
}
_PERSON = {
    "birth_date": _names("birth_date dob date_of_birth birth_datetime birthday birth_dt"),
    "birth_year": _names("birth_year year_of_birth yob"),
    "birth_month": _names("birth_month month_of_birth"),
    "birth_day": _names("day_of_birth"),
    "age": _names("age age_years age_in_years age_yrs patient_age anchor_age"),
    "age_unit": _names("age_unit age_units"),
    "age_year": _names("anchor_year"),
    "sex": _names("sex gender gender_concept_id gender_source_value sex_c_name patient_sex sex_at_birth"),
    "race": _names("race race_concept_id race_source_value patient_race patient_race_c_name race_ethnicity"),
    "ethnicity": _names("ethnicity ethnicity_concept_id ethnic_group ethnic_group_c_name"),
}

# For each table, each field's names, the likeliest first.
COLUMNS: dict[str, dict[str, list[str]]] = {
    "notes": {
        **_NOTE_FIELDS,
        "text": _names("text note_text note_txt report_text document_text note_body note_content clinical_note"),
        "line": _names("line line_number line_num line_no note_line"),
        "version": _names("version note_version contact_num contact_date_real note_csn_id"),
        "replaces": [],
    },
    "note_headers": _NOTE_FIELDS,
    "diagnoses": {
        "patient_id": _PATIENT,
        "encounter_id": _ENCOUNTER,
        "date": _names("date diagnosis_date dx_date condition_start_date condition_start_datetime") + _VISIT_DATE,
        "code": _CODE + _DIAGNOSIS,
        "system": _SYSTEM,
        "source_concept": _names("condition_source_concept_id dx_id"),
        "concept": _names("condition_concept_id"),
        "type_concept": _names("condition_type_concept_id"),
        "resolved": _names("condition_end_date"),
    },
    "observations": {
        "patient_id": _PATIENT,
        "encounter_id": _ENCOUNTER,
        "date": _names("observation_date observation_datetime"),
        "code": _names("observation_source_value"),
        "source_concept": _names("observation_source_concept_id"),
        "type_concept": _names("observation_type_concept_id"),
    },
    "procedures": {
        "patient_id": _PATIENT,
        "encounter_id": _ENCOUNTER,
        "date": _names("date procedure_date procedure_datetime proc_date px_date chartdate") + _VISIT_DATE,
        "code": _CODE
        + _names("procedure_code proc_code px_code procedure_source_value icd9_code icd10_code icd10pcs_code")
        + _names("cpt_code cpt cpt_cd cpt4 hcpcs_cd hcpcs_code hcpcs"),
        "system": _SYSTEM + _names("px_type"),
        "source_concept": _names("procedure_source_concept_id"),
        "concept": _names("procedure_concept_id"),
    },
    "problems": {
        "patient_id": _PATIENT,
        "encounter_id": _ENCOUNTER,
        "date": _names("date noted_date onset_date problem_date date_noted recorded_date date_of_entry") + _VISIT_DATE,
        "code": _CODE + _DIAGNOSIS + _names("problem_code"),
        "source_concept": _names("dx_id"),
        "system": _SYSTEM,
        "text": _names("text problem_text problem problem_name problem_description description dx_name diagnosis_name"),
        "resolved": _names("resolved resolved_date date_resolved resolution_date abatement_date end_date stop"),
        "status": _names("status problem_status problem_status_c_name problem_status_c"),
    },
    "encounters": {
        "patient_id": _PATIENT,
        "encounter_id": _ENCOUNTER,
        "date": _names("date") + _VISIT_DATE,
        "specialty": _names("specialty speciality department_specialty provider_specialty dept_specialty"),
        "provider": _names("provider_id"),
    },
    "patients": {"patient_id": _PATIENT, **_PERSON, "site": _names("site site_id hospital facility care_site_id")},
    # What another table says of its patients. It fills what `patients` leaves empty.
    "demographics": {"patient_id": _PATIENT, **_PERSON},
    "labels": {
        "patient_id": _PATIENT,
        "label": _names("label gold_label chart_review review_result case_status"),
        "phenotype": _names("phenotype"),
        "reviewer": _names("reviewer annotator rater"),
        "weight": _names("weight sample_weight sampling_weight"),
    },
    "providers": {"provider": _names("provider_id"), "specialty": _names("specialty_source_value specialty")},
    # OMOP's vocabulary, and Epic's dictionary of diagnoses.
    "concepts": {
        "concept": _names("concept_id dx_id"),
        "system": _names("vocabulary_id"),
        "code": _names("concept_code code current_icd10_list current_icd9_list"),
    },
}

# Tried only when a field has no column by a surer name.
VAGUE_COLUMNS = {
    "patient_id": _names("patient subject pid study_id record_id participant_id"),
    "text": _names("note notes body content report narrative"),
    "code": _names("dx diagnosis diag px procedure"),
}

# dx01, DX_2, icd9_dgns_cd_3, diagnosis code 4.
WIDE = {
    "diagnoses": re.compile(
        r"(i10|icd(9|10)?(cm)?)?(dx|diag|diagnosis|dgns)(code|cd)?\d{1,2}|icd(9|10)?(code|cd)\d{1,2}"
        r"|(primary|principal|secondary)(dx|diagnosis)(code)?"
    ),
    "procedures": re.compile(r"(i10|icd(9|10)?)?(pc|pr|px|proc|procedure|prcdr|cpt)(code|cd)?\d{1,2}"),
}

REQUIRED: dict[str, list[tuple[str, ...]]] = {
    "notes": [("patient_id",), ("text",)],
    "note_headers": [("patient_id",), ("note_id",)],
    "diagnoses": [("patient_id",), ("code",)],
    "observations": [("patient_id",), ("code",)],
    "procedures": [("patient_id",), ("code",)],
    "problems": [("patient_id",), ("code", "text")],
    "encounters": [("patient_id",), ("encounter_id",)],
    "patients": [("patient_id",)],
    "demographics": [("patient_id",), ("birth_date", "birth_year", "age", "sex", "race", "ethnicity")],
    "labels": [("patient_id",), ("label",)],
    "providers": [("provider",), ("specialty",)],
    "concepts": [("concept",), ("code",)],
}

KNOWN_COLUMNS = {name for table in [*COLUMNS.values(), VAGUE_COLUMNS] for names in table.values() for name in names}
