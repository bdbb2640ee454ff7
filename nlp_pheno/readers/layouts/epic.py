"""Epic Clarity."""

from nlp_pheno.readers.layouts.layout import Layout

_CODES = "current_icd10_list current_icd9_list"
_NOTE_DATES = "date_of_servic_dttm contact_date hosp_admsn_time create_instant_dttm"

EPIC = Layout(
    "Epic Clarity",
    marks="pat_?enc_?csn_?id|note_?csn_?id|pat_id|dx_id|component_id",
    tables={
        "notes": "hno_note_text hno_plain_text",
        "note_headers": "hno_info note_enc_info",
        "diagnoses": "pat_enc_dx hsp_acct_dx_list",
        "encounters": "pat_enc pat_enc_hsp",
        "concepts": "clarity_edg edg_current_icd10",
        "medications": "order_med",
        "labs": "order_results",
        "drug_items": "clarity_medication",
        "lab_items": "clarity_component",
        "orders": "order_proc",
    },
    columns={
        "patient_id": "pat_id pat_mrn_id",
        "encounter_id": "pat_enc_csn_id enc_csn_id encounter_csn csn",
        "date": "contact_date hosp_admsn_time",
        "note_id": "note_csn_id",
        "note_type": "ip_note_type_c_name note_type_c_name",
        "version": "contact_num contact_date_real note_csn_id",
        "status": "note_status_c_name problem_status_c_name problem_status_c",
        "deleted": "delete_instant_dttm",
        "order": "order_proc_id",
        "encounters.status": "appt_status_c_name appt_status_c",
        "diagnoses.status": "dx_qualifier_c_name",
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
        "concepts.name": "dx_name",
        "medications.date": "ordering_date",
        "medications.item": "medication_id",
        "medications.name": "medication_id_medication_name display_name",
        "medications.status": "order_status_c_name mar_action_c_name",
        "labs.item": "component_id",
        "labs.name": "component_id_name",
        "labs.value": "ord_value ord_num_value",
        "labs.unit": "reference_unit",
        "labs.status": "result_status_c_name",
        "drug_items.item": "medication_id",
        "drug_items.name": "name generic_name",
        "lab_items.item": "component_id",
        "lab_items.name": "name",
    },
    other_tables="ordermedinfo|order(med|proc)[a-z]+",
    values={
        "problem_status_c": {"2": "resolved", "3": "deleted"},
        "appt_status_c": {"1": "scheduled", "3": "cancelled", "4": "no show", "5": "left without being seen"},
        # It stands for any value that is not a plain number.
        "ord_num_value": {"9999999": ""},
    },
)
