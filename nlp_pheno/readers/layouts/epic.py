"""Epic Clarity."""

from nlp_pheno.readers.layouts.tables import Layout

_CODES = "current_icd10_list current_icd9_list"
_NOTE_DATES = "date_of_servic_dttm contact_date hosp_admsn_time create_instant_dttm"

EPIC = Layout(
    "Epic Clarity",
    marks="patenccsnid|notecsnid|patid",
    tables={
        "notes": "hno_note_text hno_plain_text",
        "note_headers": "hno_info",
        "diagnoses": "pat_enc_dx hsp_acct_dx_list",
        "encounters": "pat_enc pat_enc_hsp",
        "concepts": "clarity_edg edg_current_icd10",
    },
    columns={
        "patient_id": "pat_id pat_mrn_id",
        "encounter_id": "pat_enc_csn_id enc_csn_id encounter_csn csn",
        "date": "contact_date hosp_admsn_time",
        "note_id": "note_csn_id",
        "note_type": "ip_note_type_c_name note_type_c_name",
        "version": "contact_num contact_date_real note_csn_id",
        "status": "note_status_c_name problem_status_c_name problem_status_c",
        "sex": "sex_c_name",
        "race": "patient_race_c_name",
        "ethnicity": "ethnic_group_c_name",
        "notes.date": _NOTE_DATES,
        "note_headers.date": _NOTE_DATES,
        "diagnoses.code": f"{_CODES} ref_bill_code",
        "diagnoses.source_concept": "dx_id",
        "problems.date": "date_of_entry",
        "problems.code": f"{_CODES} ref_bill_code",
        "problems.source_concept": "dx_id",
        "concepts.concept": "dx_id",
        "concepts.code": _CODES,
    },
    values=(("problem_status_c", {"2": "resolved", "3": "deleted"}),),
)
