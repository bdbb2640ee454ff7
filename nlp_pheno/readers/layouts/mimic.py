"""MIMIC-III and IV."""

from nlp_pheno.readers.layouts.tables import Layout

MIMIC = Layout(
    "MIMIC",
    marks="hadmid|anchorage|expireflag",
    tables={
        "notes": "noteevents discharge radiology",
        "diagnoses": "diagnoses_icd",
        "procedures": "procedures_icd cptevents hcpcsevents",
    },
    columns={
        "patient_id": "subject_id",
        "encounter_id": "hadm_id",
        "date": "admittime",
        "note_id": "row_id",
        "age": "anchor_age",
        "age_year": "anchor_year",
        "notes.date": "chartdate charttime",
        "notes.status": "iserror",
        "procedures.date": "chartdate",
        "procedures.code": "cpt_cd hcpcs_cd",
    },
    other_tables="dischargedetail|radiologydetail|procedureevents(mv)?|d(icd|cpt|hcpcs).*|drgcodes",
    values=(("iserror", {"1": "deleted", "true": "deleted"}),),
)
