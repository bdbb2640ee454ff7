"""MIMIC-III and IV."""

from nlp_pheno.readers.layouts.layout import Layout

MIMIC = Layout(
    "MIMIC",
    marks="hadm_?id|stay_?id|anchor_?age|expire_?flag|itemid",
    tables={
        "notes": "noteevents discharge radiology",
        "diagnoses": "diagnoses_icd",
        "procedures": "procedures_icd cptevents hcpcsevents",
        "encounters": "edstays",
        "medications": "emar",
        "labs": "labevents",
        "lab_items": "d_labitems",
    },
    columns={
        "patient_id": "subject_id",
        "encounter_id": "hadm_id stay_id",
        # An emergency stay has an admission's id too, or none.
        "encounters.encounter_id": "stay_id",
        "date": "admittime intime",
        "note_id": "row_id",
        "age": "anchor_age",
        "age_year": "anchor_year",
        "death_date": "dod_hosp dod_ssn deathtime",
        "notes.date": "chartdate charttime",
        "notes.status": "iserror",
        "procedures.date": "chartdate",
        "procedures.code": "cpt_cd hcpcs_cd",
        "medications.date": "starttime startdate charttime",
        "medications.end_date": "stoptime",
        "medications.name": "drug_name_generic",
        "medications.status": "event_txt",
        "medications.route": "form_rx",
        "labs.date": "charttime",
        "labs.range_high": "ref_range_upper",
        "labs.item": "itemid",
        "labs.value": "valuenum",
        "labs.unit": "valueuom",
        "lab_items.item": "itemid",
        "lab_items.name": "label",
    },
    other_tables="dischargedetail|radiologydetail|procedureevents(mv)?|d(icd|cpt|hcpcs).*|drgcodes|emardetail",
    values={"iserror": {"1": "deleted", "true": "deleted"}},
)
