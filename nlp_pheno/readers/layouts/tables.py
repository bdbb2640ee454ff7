"""The tables that an extract may hold, with the usual names of each and of its columns.

Names are separated by spaces, the likeliest first. A layout's own names take the place of `...`, or else come last.
"""

from typing import NamedTuple


class Field(NamedTuple):
    names: str = ""
    kind: str = "text"
    """How its cells are read: text, id, date, or a key of `cleaning.cells.READERS`."""
    vague: str = ""
    """Tried only when no column has a surer name."""
    several: bool = False
    """Every such column is used: all the codes, or the first value that is known."""


class InputTable(NamedTuple):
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

    def requirements(self) -> list[list[str]]:
        return [choices.split("|") for choices in self.required.split()]


def _date(names: str = "") -> Field:
    general = "encounter_date enc_date visit_date service_date date_of_service dos admit_date admission_date"
    return Field(f"date {names} ... {general} start_date start", "date")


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
_CODED = {**_EVENT, "system": Field(f"{_SYSTEM} dx_code_type terminology"), "source_concept": _ID, "concept": _ID}
_RESOLVED = "resolved resolved_date date_resolved resolution_date abatement_date end_date stop"
_WORDING = "problem_description description dx_name diagnosis_name"
_TEXT = "text note_text note_txt report_text document_text note_body note_content clinical_note"
_VAGUE_TEXT = "note notes body content report narrative"
_NOTE = {
    **_EVENT,
    "note_id": Field("note_id document_id doc_id report_id note_key note_number", "id"),
    "date": _date("note_date note_datetime note_dt document_date report_date"),
    "note_type": Field("note_type category document_type doc_type note_title ... type"),
    "status": Field("... note_status status", "status"),
}
_PERSON = {
    "patient_id": _PATIENT,
    "birth_date": Field("birth_date dob date_of_birth birth_datetime birthday birth_dt", "date"),
    "birth_year": Field("birth_year year_of_birth yob", "number"),
    "birth_month": Field("birth_month month_of_birth", "number"),
    "birth_day": Field("day_of_birth", "number"),
    "age": Field("age age_years age_in_years age_yrs patient_age", "age"),
    "age_unit": Field("age_unit age_units", "age_unit"),
    "age_year": Field(kind="number"),
    "sex": Field("sex gender ... patient_sex sex_at_birth", "sex", several=True),
    "race": Field("race ... patient_race race_ethnicity", "race", several=True),
    "ethnicity": Field("ethnicity ... ethnic_group", "ethnicity", several=True),
}

TABLES = {
    "problems": InputTable(
        {
            **_CODED,
            "date": _date("noted_date onset_date problem_date date_noted recorded_date"),
            "code": _code(f"{_DIAGNOSIS} problem_code"),
            "text": Field(f"text problem_text problem problem_name {_WORDING}", vague=_VAGUE_TEXT),
            "resolved": Field(_RESOLVED, "date"),
            "status": Field("status problem_status", "status"),
        },
        required="patient_id code|text",
        feeds="problems",
        names="problems problem problem_list",
        words="problem problems problemlist",
    ),
    "labels": InputTable(
        {
            "patient_id": _PATIENT,
            "label": Field("label gold_label chart_review review_result case_status", "label"),
            "phenotype": Field("phenotype"),
            "reviewer": Field("reviewer annotator rater"),
            "weight": Field("weight sample_weight sampling_weight", "weight"),
        },
        required="patient_id label",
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
        names="notes note clinical_notes",
        words="note notes reports documents letters",
    ),
    "procedures": InputTable(
        {
            **_CODED,
            "date": _date("procedure_date procedure_datetime proc_date px_date"),
            "code": _code("procedure_code proc_code px_code icd10pcs_code cpt_code cpt cpt4 hcpcs_code hcpcs"),
            "system": Field(f"{_CODED['system'].names} px_type"),
        },
        required="patient_id code",
        feeds="procedures",
        names="procedures procedure",
        words="procedure procedures proc procs px cpt",
        wide=r"(i10|icd(9|10)?)?(pc|pr|px|proc|procedure|prcdr|cpt)(code|cd)?\d{1,2}",
    ),
    "diagnoses": InputTable(
        {
            **_CODED,
            "date": _date("diagnosis_date dx_date"),
            "code": _code(_DIAGNOSIS),
            "type_concept": _ID,
            "resolved": Field(kind="date"),
        },
        required="patient_id code",
        feeds="diagnoses problems patients",
        names="diagnoses diagnosis conditions",
        words="diagnosis diagnoses diag dx icd",
        wide=r"(i10|icd(9|10)?(cm)?)?(dx|diag|diagnosis|dgns)(code|cd)?\d{1,2}|icd(9|10)?(code|cd)\d{1,2}"
        r"|(primary|principal|secondary)(dx|diagnosis)(code)?",
    ),
    "encounters": InputTable(
        {
            **_EVENT,
            "date": _date(),
            "specialty": Field("specialty speciality department_specialty provider_specialty dept_specialty"),
            "provider": Field("provider_id", "id"),
        },
        required="patient_id encounter_id",
        feeds="encounters patients",
        names="encounters encounter visits admissions",
        words="encounter encounters visit visits admissions",
    ),
    "patients": InputTable(
        {**_PERSON, "site": Field("site site_id hospital facility")},
        required="patient_id",
        feeds="patients",
        names="patients patient person demographics",
        words="patient patients demographic demographics cohort",
    ),
    # What another table says of its patients. It fills what `patients` leaves empty.
    "demographics": InputTable(_PERSON, "patient_id birth_date|birth_year|age|sex|race|ethnicity", "patients"),
    "note_headers": InputTable(_NOTE, "patient_id note_id", "notes", "note_info note_headers note_metadata"),
    "observations": InputTable(
        {**_EVENT, "date": Field(kind="date"), "code": Field(), "source_concept": _ID, "type_concept": _ID},
        required="patient_id code",
        feeds="diagnoses",
    ),
    "providers": InputTable(
        {"provider": Field("provider_id", "id"), "specialty": Field("... specialty")},
        required="provider specialty",
        feeds="encounters",
        names="provider providers",
    ),
    # The codes behind ids, such as OMOP's vocabulary and Epic's dictionary of diagnoses.
    "concepts": InputTable(
        {"concept": _ID, "system": Field(), "code": Field("code", several=True)},
        required="concept code",
        feeds="diagnoses procedures problems",
    ),
}


class Layout(NamedTuple):
    """An outside standard's names. They are known in every extract, since warehouses mix them with their own."""

    name: str
    marks: str
    """A regular expression for the columns that only this layout has."""
    tables: dict[str, str]
    columns: dict[str, str]
    """By `table.field`, or by `field` for every table."""
    other_tables: str = r"(?!)"
    """Names that look like those of our tables, and are not."""
    values: tuple[tuple[str, dict[str, str]], ...] = ()
    """Columns, each with what its codes stand for."""
