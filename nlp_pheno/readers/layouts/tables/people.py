"""The tables of patients, their encounters and providers, and their follow-up."""

from nlp_pheno.readers.layouts.tables.fields import EVENT, ID, PATIENT, Field, InputTable, date_field, status_fields

_DEATH = "death_date date_of_death dod ... death_dt deceased_date date_died"
_PERSON = {
    "patient_id": PATIENT,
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

ENCOUNTERS = InputTable(
    {
        **EVENT,
        "date": date_field(),
        "specialty": Field(
            "specialty speciality department_specialty provider_specialty dept_specialty", "specialty", several=True
        ),
        "provider": Field("provider_id", "id"),
        **status_fields("encounter_status visit_status appointment_status appt_status"),
    },
    required="patient_id encounter_id",
    feeds="encounters patients",
    left_out="deleted cancelled planned",
    names="encounters encounter visits admissions",
    words="encounter encounters visit visits admissions",
)
PATIENTS = InputTable(
    {**_PERSON, "site": Field("site site_id hospital facility"), "index_date": Field("index_date", "date")},
    required="patient_id",
    feeds="patients",
    names="patients patient person demographics",
    words="patient patients demographic demographics cohort",
)
# What another table says of its patients. It fills what `patients` leaves empty.
DEMOGRAPHICS = InputTable(_PERSON, "patient_id birth_date|birth_year|age|sex|race|ethnicity|death_date", "patients")
DEATHS = InputTable(
    {"patient_id": PATIENT, "death_date": Field(_DEATH, "date", vague="date", several=True)},
    required="patient_id death_date",
    feeds="patients",
    names="deaths death",
    only_for_follow_up=True,
)
OBSERVATION_PERIODS = InputTable(
    {
        "patient_id": PATIENT,
        "start_date": Field("start_date ... start observation_start period_start enrollment_start", "date"),
        "end_date": Field("end_date ... end observation_end period_end enrollment_end", "date"),
    },
    required="patient_id start_date|end_date",
    feeds="observation_periods",
    names="observation_periods observation_period",
    only_for_follow_up=True,
)
PROVIDERS = InputTable(
    {
        "provider": Field("provider_id", "id"),
        "specialty": Field("... specialty", "specialty", several=True),
        "concept": ID,
    },
    required="provider specialty|concept",
    feeds="encounters",
    names="provider providers",
)
