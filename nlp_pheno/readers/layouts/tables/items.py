"""The tables of drugs and lab results, and the dictionaries and orders that they refer to."""

from nlp_pheno.readers.layouts.tables.fields import (
    CODED,
    EVENT,
    ID,
    MODIFIED,
    Field,
    InputTable,
    date_field,
    status_fields,
)

_ITEM = {**CODED, "item": ID, "order": ID}
_ROUTE = Field(
    "route route_name med_route medication_route admin_route route_of_administration ... dose_form dosage_form form",
    several=True,
)
_SPECIMEN = Field("specimen specimen_type specimen_source specimen_name sample_type fluid", several=True)
_DICTIONARY = {"item": ID, "code": Field("loinc_code"), "name": Field(kind="names", several=True)}

MEDICATIONS = InputTable(
    {
        **_ITEM,
        "date": date_field(
            "order_date medication_date prescription_date rx_date fill_date dispense_date", several=True
        ),
        "code": Field(
            "code rxnorm rxnorm_code rxcui rxnorm_cui ndc ndc_code atc atc_code drug_code medication_code",
            several=True,
        ),
        "name": Field(
            "name medication medication_name med_name drug drug_name generic_name brand_name description",
            "names",
            several=True,
        ),
        "end_date": Field(
            "end_date stop_date stop end ... discontinued_date discontinue_date", "end_date", several=True
        ),
        "route": _ROUTE,
        "route_concept": ID,
        "days_supply": Field("days_supply day_supply supply_days ... duration_days"),
        "refills": Field("refills"),
        "given": Field("given given_yn was_given administered taken taken_yn taking taking_yn", "answer"),
        **status_fields(
            "order_status medication_status med_status rx_status admin_status administration_status mar_status "
            "mar_action action admin_action administration_action"
        ),
        **MODIFIED,
    },
    required="patient_id code|name",
    feeds="medications",
    names="medications prescriptions",
    words="medication medications meds drug drugs prescription prescriptions rx",
    left_out="deleted cancelled planned",
    on_demand=True,
)
LABS = InputTable(
    {
        **_ITEM,
        "date": date_field("specimen_date collection_date collected_date lab_date test_date result_date", several=True),
        "code": Field("code loinc loinc_code test_code lab_code", several=True),
        "name": Field(
            "name test test_name lab lab_name component component_name analyte description", "names", several=True
        ),
        "value": Field(
            "value result result_value lab_value ... numeric_value value_num result_num "
            "result_text text_value value_text",
            several=True,
        ),
        "value_concept": ID,
        "flag": Field("flag abnormal_flag result_flag interpretation"),
        "specimen": _SPECIMEN,
        "unit": Field("unit units result_unit result_units uom"),
        "unit_concept": ID,
        "comparator": Field("comparator operator", "comparator"),
        "time": Field("time specimen_time collection_time collected_time"),
        "range_high": Field(
            "range_high upper_limit_of_normal uln ... reference_high ref_high normal_high reference_range "
            "ref_range normal_range"
        ),
        **status_fields("result_status lab_status order_status"),
        **MODIFIED,
    },
    required="patient_id code|name",
    feeds="labs",
    names="labs lab_results measurements observations",
    words="lab labs laboratory vitals",
    left_out="deleted cancelled planned",
    on_demand=True,
)
DRUG_ITEMS = InputTable({**_DICTIONARY, "route": _ROUTE}, "item code|name", "medications", on_demand=True)
LAB_ITEMS = InputTable({**_DICTIONARY, "specimen": _SPECIMEN}, "item code|name", "labs", on_demand=True)
# Whose each order is, for results that name only that.
ORDERS = InputTable({**EVENT, "order": ID, "specimen": _SPECIMEN}, "patient_id order", "labs", on_demand=True)
