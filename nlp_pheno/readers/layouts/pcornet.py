"""The PCORnet Common Data Model."""

from nlp_pheno.readers.layouts.layout import Layout

# No information, and unknown.
_NOT_KNOWN = {"ni": "", "un": ""}
_RACES = {"01": "other", "02": "asian", "03": "black", "04": "other", "05": "white", "06": "other", "07": ""}
_ROUTES = ("rx_route", "medadmin_route", "dispense_route", "raw_rx_route", "raw_medadmin_route", "rx_dose_form")

PCORNET = Layout(
    "PCORnet",
    marks="patid|provider_specialty_primary",
    tables={"medications": "prescribing dispensing med_admin", "labs": "lab_result_cm"},
    own_tables={"problems": "condition", "observation_periods": "enrollment"},
    columns={
        "patient_id": "patid",
        "start_date": "enr_start_date",
        "end_date": "enr_end_date",
        "diagnoses.system": "dx_type",
        "problems.code": "condition",
        "problems.system": "condition_type",
        "problems.date": "report_date",
        "problems.resolved": "resolve_date",
        "problems.status": "condition_status",
        "providers.specialty": "provider_specialty_primary",
        "medications.date": "rx_order_date rx_start_date medadmin_start_date",
        "medications.end_date": "rx_end_date medadmin_stop_date",
        "medications.days_supply": "rx_days_supply dispense_sup",
        "medications.refills": "rx_refills",
        "medications.code": "medadmin_code",
        "medications.system": "medadmin_type",
        "medications.name": "raw_rx_med_name raw_medadmin_med_name",
        "medications.route": " ".join(_ROUTES),
        "labs.date": "lab_order_date",
        "labs.flag": "abn_ind",
        "labs.range_high": "norm_range_high",
        "labs.code": "lab_loinc",
        "labs.name": "raw_lab_name",
        "labs.value": "result_num raw_result result_qual",
        "labs.comparator": "result_modifier",
    },
    other_tables="labhistory",
    own_values={
        # A spreadsheet drops their zeros.
        "race": _RACES | {code[1]: race for code, race in _RACES.items()} | _NOT_KNOWN,
        "sex": {"a": "other", "ot": "other"},
        "condition_status": {"ac": "active", "rs": "resolved", "in": "inactive", "ot": "", **_NOT_KNOWN},
        "medadmin_type": {"rx": "rxnorm", "nd": "ndc", **_NOT_KNOWN},
        **{
            name: {"ot": "", **_NOT_KNOWN}
            for name in ("result_unit", "result_qual", "specimen_source", "abn_ind", *_ROUTES)
        },
        **dict.fromkeys(("dx_type", "px_type", "condition_type"), _NOT_KNOWN),
    },
)
