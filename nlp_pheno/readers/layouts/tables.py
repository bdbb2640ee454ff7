"""The tables that an extract may hold, with the usual names of each and of its columns.

Names are separated by spaces, the likeliest first. A layout's own names take the place of `...`, or else come last.
"""

from typing import NamedTuple


class Field(NamedTuple):
    """A field of an input table: the usual names of its column, and how its cells are read."""

    names: str = ""
    kind: str = "text"
    """How its cells are read: text, verbatim, id, date, end_date, flag, names, or a key of `cells.READERS`."""
    vague: str = ""
    """Tried only when no column has a surer name."""
    several: bool = False
    """Every such column is used: all the codes, or the first value that is known."""


class InputTable(NamedTuple):
    """A table that an extract may hold: its fields, its usual names, and what is made from it."""

    fields: dict[str, Field]
    required: str
    """Fields that a source and each row must have. `a|b` is either."""
    feeds: str
    """The native tables that are made from it."""
    names: str = ""
    """Whole names of files, apart from part numbers and dates: NOTE.csv, notes_003.csv."""
    words: str = ""
    """A word of a longer name. The first table to match wins, so procedure_notes holds notes."""
    wide: str = r"(?!)"
    """The names of its code columns in a wide table: dx01, DX_2, icd9_dgns_cd_3."""

    left_out: str = ""
    """The statuses whose rows are left out."""
    on_demand: bool = False
    """It is read only for a study whose lexicons need what it feeds."""
    only_for_follow_up: bool = False
    """No cohort rests on it, so a source of this name that lacks its columns is listed as unused and stops no run."""

    def requirements(self) -> list[list[str]]:
        """The required fields, as lists of alternatives."""
        return [choices.split("|") for choices in self.required.split()]


_STOP_REASON = (
    "stop_reason status_reason discontinue_reason discontinued_reason discontinuation_reason discon_reason dc_reason "
    "reason_for_discontinuation reason_discontinued reason_stopped"
)


def _date(names: str = "", several: bool = False) -> Field:
    general = "encounter_date enc_date visit_date service_date date_of_service dos admit_date admission_date"
    return Field(f"date {names} ... {general} start_date start", "date", several=several)


def _status(names: str, unconfirmed: bool = False) -> dict[str, Field]:
    fields = {
        "status": Field(f"status {names}", "status", several=True),
        "deleted": Field(
            "deleted is_deleted deleted_yn deleted_flag delete_flag voided ... deleted_date", "flag", several=True
        ),
        "stop_reason": Field(_STOP_REASON, "stop_reason", several=True),
    }
    flags = "unconfirmed rule_out rule_out_flag rule_out_yn is_rule_out provisional suspected"
    return fields | ({"unconfirmed": Field(flags, "flag", several=True)} if unconfirmed else {})


def _code(names: str) -> Field:
    general = "code icd_code icd icd_cd billing_code snomed_code snomed icd9_code icd10_code"
    return Field(f"{general} {names}", vague="dx diagnosis diag px procedure", several=True)


_ID = Field(kind="id")
_PATIENT = Field(
    "patient_id ... mrn pat_mrn patient_mrn medical_record_number patient_num patient_number patient_no patient_key "
    "patient_durable_key patient_identifier pt_id member_id empi",
    "id",
    vague="patient subject pid study_id record_id participant_id",
)
_ENCOUNTER = "encounter_id ... visit_id enc_id encounter_num encounter_number encounter_key visit_number admission_id"
_EVENT = {"patient_id": _PATIENT, "encounter_id": Field(f"{_ENCOUNTER} encounter", "id")}
_DIAGNOSIS = "diagnosis_code dx_code diag_code dx_cd diag_cd icd9 icd10 icd9cm icd10cm icd9cm_code icd10cm_code"
_SYSTEM = "system code_system coding_system icd_version code_type code_set vocabulary vocabulary_id icd_type"
_CODED = {
    **_EVENT,
    "system": Field(f"{_SYSTEM} dx_code_type terminology"),
    **dict.fromkeys(("source_concept", "concept", "type_concept"), _ID),
}
# i2b2 qualifies a fact by more rows with the same instance number.
_MODIFIED = {"modifier": Field(), "instance": _ID, "modifier_value": Field()}
_CERTAINTY = "verification_status clinical_status certainty qualifier"
_NOT_A_FINDING = "deleted cancelled planned refuted uncertain family"
_ITEM = {**_CODED, "item": _ID, "order": _ID}
_ROUTE = Field(
    "route route_name med_route medication_route admin_route route_of_administration ... dose_form dosage_form form",
    several=True,
)
_SPECIMEN = Field("specimen specimen_type specimen_source specimen_name sample_type fluid", several=True)
_RESOLVED = "resolved resolved_date date_resolved resolution_date abatement_date end_date stop"
_CODE_NAME = "code_name code_description description display"
_WORDING = "problem_description description dx_name diagnosis_name"
_TEXT = "text note_text note_txt report_text document_text note_body note_content clinical_note"
_VAGUE_TEXT = "note notes body content report narrative"
_NOTE = {
    **_EVENT,
    "note_id": Field("note_id document_id doc_id report_id note_key note_number", "id"),
    "date": _date("note_date note_datetime note_dt document_date report_date", several=True),
    "note_type": Field("note_type category document_type doc_type note_title ... type"),
    **_status("note_status document_status doc_status"),
}
_DEATH = "death_date date_of_death dod ... death_dt deceased_date date_died"
_PERSON = {
    "patient_id": _PATIENT,
    "birth_date": Field("birth_date dob date_of_birth birth_datetime birthday birth_dt", "date"),
    "death_date": Field(_DEATH, "date", several=True),
    "birth_year": Field("birth_year year_of_birth yob", "number"),
    "birth_month": Field("birth_month month_of_birth", "number"),
    "birth_day": Field("day_of_birth", "number"),
    "age": Field("age age_years age_in_years age_yrs patient_age", "age"),
    "age_unit": Field("age_unit age_units", "age_unit"),
    "age_year": Field(kind="number"),
    "sex": Field("sex gender ... patient_sex sex_at_birth", "sex", several=True),
    "race": Field("race ... patient_race race_ethnicity", "race", several=True),
    "ethnicity": Field("ethnicity ... ethnic_group hispanic", "ethnicity", several=True),
}
_DICTIONARY = {"item": _ID, "code": Field("loinc_code"), "name": Field(kind="names", several=True)}

# In an exported history, a row with one of these needs no label. Messages do not ask for them.
HISTORY_FIELDS = ("retracts", "comment_version")
TABLES = {
    "problems": InputTable(
        {
            **_CODED,
            "date": _date("onset_date noted_date problem_date date_noted recorded_date", several=True),
            "code": _code(f"{_DIAGNOSIS} problem_code"),
            "text": Field(f"text problem_text problem problem_name {_WORDING}", vague=_VAGUE_TEXT),
            "resolved": Field(_RESOLVED, "date"),
            **_status(f"problem_status {_CERTAINTY}", unconfirmed=True),
        },
        required="patient_id code|text",
        feeds="problems rejected code_names",
        left_out=_NOT_A_FINDING,
        names="problems problem problem_list",
        words="problem problems problemlist",
    ),
    "labels": InputTable(
        {
            "patient_id": _PATIENT,
            "label": Field("label gold_label chart_review review_result case_status", "label"),
            "phenotype": Field("phenotype"),
            "reviewer": Field("reviewer annotator rater", "verbatim"),
            "comment": Field("comment comments remarks", "verbatim"),
            **{
                name: Field(name)
                for name in ("purpose", "mode", "time", "source", "id", "comment_version", "typed_over")
            },
            "adjudication": Field("adjudication", "flag"),
            "retracts": Field("retracts", "id"),
            "weight": Field("weight sample_weight sampling_weight", "weight"),
        },
        required="patient_id label|retracts|comment_version",
        feeds="labels",
        names="labels label",
        words="label labels",
    ),
    "notes": InputTable(
        {
            **_NOTE,
            "text": Field(_TEXT, vague=_VAGUE_TEXT),
            "line": Field("line line_number line_num line_no note_line", "number"),
            "version": Field("version note_version"),
            "replaces": _ID,
        },
        required="patient_id text",
        feeds="notes patients",
        left_out="deleted cancelled",
        names="notes note clinical_notes",
        words="note notes reports documents letters",
    ),
    "procedures": InputTable(
        {
            **_CODED,
            "date": _date("procedure_date procedure_datetime proc_date px_date"),
            "code": _code("procedure_code proc_code px_code icd10pcs_code cpt_code cpt cpt4 hcpcs_code hcpcs"),
            "system": Field(f"{_CODED['system'].names} px_type"),
            "code_name": Field(f"{_CODE_NAME} procedure_name procedure_description proc_name cpt_description"),
            "order": _ID,
            **_status("procedure_status order_status"),
            **_MODIFIED,
        },
        required="patient_id code",
        feeds="procedures diagnoses rejected code_names",
        left_out=_NOT_A_FINDING,
        names="procedures procedure",
        words="procedure procedures proc procs px cpt",
        wide=r"(i10|icd(9|10)?)?(pc|pr|px|proc|procedure|prcdr|cpt)(code|cd)?\d{1,2}",
    ),
    "diagnoses": InputTable(
        {
            **_CODED,
            "date": _date("diagnosis_date dx_date", several=True),
            "code": _code(_DIAGNOSIS),
            "code_name": Field(f"{_CODE_NAME} diagnosis_name diagnosis_description dx_name dx_description"),
            "resolved": Field(kind="date"),
            "onset": Field("onset onset_date", "date"),
            **_MODIFIED,
            **_status(f"diagnosis_status dx_status {_CERTAINTY}", unconfirmed=True),
        },
        required="patient_id code",
        feeds="diagnoses problems procedures patients rejected code_names",
        left_out=_NOT_A_FINDING,
        names="diagnoses diagnosis conditions",
        words="diagnosis diagnoses diag dx icd",
        wide=r"(i10|icd(9|10)?(cm)?)?(dx|diag|diagnosis|dgns)(code|cd)?\d{1,2}|icd(9|10)?(code|cd)\d{1,2}"
        r"|(primary|principal|secondary)(dx|diagnosis)(code)?",
    ),
    "medications": InputTable(
        {
            **_ITEM,
            "date": _date("order_date medication_date prescription_date rx_date fill_date dispense_date", several=True),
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
            "route_concept": _ID,
            "days_supply": Field("days_supply day_supply supply_days ... duration_days"),
            "refills": Field("refills"),
            "given": Field("given given_yn was_given administered taken taken_yn taking taking_yn", "answer"),
            **_status(
                "order_status medication_status med_status rx_status admin_status administration_status mar_status "
                "mar_action action admin_action administration_action"
            ),
            **_MODIFIED,
        },
        required="patient_id code|name",
        feeds="medications",
        names="medications prescriptions",
        words="medication medications meds drug drugs prescription prescriptions rx",
        left_out="deleted cancelled planned",
        on_demand=True,
    ),
    "labs": InputTable(
        {
            **_ITEM,
            "date": _date("specimen_date collection_date collected_date lab_date test_date result_date", several=True),
            "code": Field("code loinc loinc_code test_code lab_code", several=True),
            "name": Field(
                "name test test_name lab lab_name component component_name analyte description", "names", several=True
            ),
            "value": Field(
                "value result result_value lab_value ... numeric_value value_num result_num "
                "result_text text_value value_text",
                several=True,
            ),
            "value_concept": _ID,
            "flag": Field("flag abnormal_flag result_flag interpretation"),
            "specimen": _SPECIMEN,
            "unit": Field("unit units result_unit result_units uom"),
            "unit_concept": _ID,
            "comparator": Field("comparator operator", "comparator"),
            "time": Field("time specimen_time collection_time collected_time"),
            "range_high": Field(
                "range_high upper_limit_of_normal uln ... reference_high ref_high normal_high reference_range "
                "ref_range normal_range"
            ),
            **_status("result_status lab_status order_status"),
            **_MODIFIED,
        },
        required="patient_id code|name",
        feeds="labs",
        names="labs lab_results measurements observations",
        words="lab labs laboratory vitals",
        left_out="deleted cancelled planned",
        on_demand=True,
    ),
    "encounters": InputTable(
        {
            **_EVENT,
            "date": _date(),
            "specialty": Field(
                "specialty speciality department_specialty provider_specialty dept_specialty", "specialty", several=True
            ),
            "provider": Field("provider_id", "id"),
            **_status("encounter_status visit_status appointment_status appt_status"),
        },
        required="patient_id encounter_id",
        feeds="encounters patients",
        left_out="deleted cancelled planned",
        names="encounters encounter visits admissions",
        words="encounter encounters visit visits admissions",
    ),
    "patients": InputTable(
        {**_PERSON, "site": Field("site site_id hospital facility"), "index_date": Field("index_date", "date")},
        required="patient_id",
        feeds="patients",
        names="patients patient person demographics",
        words="patient patients demographic demographics cohort",
    ),
    # What another table says of its patients. It fills what `patients` leaves empty.
    "demographics": InputTable(
        _PERSON, "patient_id birth_date|birth_year|age|sex|race|ethnicity|death_date", "patients"
    ),
    "deaths": InputTable(
        {"patient_id": _PATIENT, "death_date": Field(_DEATH, "date", vague="date", several=True)},
        required="patient_id death_date",
        feeds="patients",
        names="deaths death",
        only_for_follow_up=True,
    ),
    "observation_periods": InputTable(
        {
            "patient_id": _PATIENT,
            "start_date": Field("start_date ... start observation_start period_start enrollment_start", "date"),
            "end_date": Field("end_date ... end observation_end period_end enrollment_end", "date"),
        },
        required="patient_id start_date|end_date",
        feeds="observation_periods",
        names="observation_periods observation_period",
        only_for_follow_up=True,
    ),
    "note_headers": InputTable(_NOTE, "note_id", "notes", "note_info note_headers note_metadata"),
    "observations": InputTable(
        {
            **_CODED,
            "date": Field(kind="date"),
            "code": Field(),
            "topic": _ID,
            "given": Field(kind="answer"),
            **_status(""),
        },
        required="patient_id code",
        feeds="diagnoses procedures rejected code_names",
        left_out=_NOT_A_FINDING,
    ),
    # The billing codes that OMOP files under measurements, drugs and devices.
    "billed_codes": InputTable(
        {**_CODED, "date": Field(kind="date"), "code": Field()}, "patient_id code", "diagnoses procedures"
    ),
    "modifiers": InputTable({"modifier": Field(), "name": Field(), "path": Field()}, "modifier name|path", ""),
    "providers": InputTable(
        {
            "provider": Field("provider_id", "id"),
            "specialty": Field("... specialty", "specialty", several=True),
            "concept": _ID,
        },
        required="provider specialty|concept",
        feeds="encounters",
        names="provider providers",
    ),
    # The codes and names behind ids, such as OMOP's vocabulary and Epic's dictionary of diagnoses.
    "concepts": InputTable(
        {"concept": _ID, "system": Field(), "code": Field("code", several=True), "name": Field(), "class": Field()},
        required="concept code|name",
        feeds="diagnoses procedures problems rejected encounters medications labs code_names",
    ),
    "ancestors": InputTable({"ancestor": _ID, "descendant": _ID}, "ancestor descendant", "medications", on_demand=True),
    "relationships": InputTable(
        {"concept": _ID, "target": _ID, "relationship": Field(), "invalid": Field()},
        required="concept target relationship",
        feeds="medications",
        on_demand=True,
    ),
    "drug_items": InputTable({**_DICTIONARY, "route": _ROUTE}, "item code|name", "medications", on_demand=True),
    "lab_items": InputTable({**_DICTIONARY, "specimen": _SPECIMEN}, "item code|name", "labs", on_demand=True),
    # Whose each order is, for results that name only that.
    "orders": InputTable({**_EVENT, "order": _ID, "specimen": _SPECIMEN}, "patient_id order", "labs", on_demand=True),
}
