"""Age, incidence and the newest word, each as of the right day."""

import pandas as pd
import pytest

from nlp_pheno import Study
from nlp_pheno.study.running.run import run as run_study
from tests.cohorts.conftest import LEXICON
from tests.extracts import write_extract, write_lexicon

FIRST, LATER = "2020-05-04", "2021-03-01"
ANY = 'cohort: {cases: {concept: gout}}\nhistory_codes: {icd10cm: ["M10.4*", "Z87.39"]}\n'


def study_of(folder, lexicons, **tables):
    study = Study(folder / "study")
    files = [
        write_lexicon(folder, LEXICON.replace("name: gout", f"name: {name}") + more, f"{name}.yaml")
        for name, more in lexicons.items()
    ]
    run_study(study.folder, write_extract(folder / "data", **tables), files, with_reports=False)
    return study


def column(study, name, key):
    values = study.cohort(name).set_index("patient_id")[key]
    return {patient: None if pd.isna(value) else value for patient, value in values.items()}


def members(study, name, group="case"):
    return {patient for patient, own in column(study, name, "group").items() if own == group}


# Each patient was born in 1960, has been seen since 2016, and has a first code on FIRST, the day of this note.
BESIDE_THE_FIRST_CODE = {
    "Gout of the right toe.": True,
    "No history of gout. Gout today.": True,
    "Family history of gout.": True,
    "Three-day history of gout.": True,
    "Presents with a 2 week history of acute gout.": True,
    "Gout since yesterday.": True,
    "Gout diagnosed 04/28/2020.": True,
    "Gout, resolved.": True,
    "Treat the gout for 6 months.": True,
    "Gout, 2000 mg sodium diet.": True,
    "Gout, in 2009 had an appendectomy.": True,
    "Appendectomy in 2009, now gout.": True,
    "Recheck gout in 3 months.": True,
    "History of asthma, presents with gout.": True,
    "History of asthma and eczema, now with gout.": True,
    "History of gout.": False,
    "H/o asthma, eczema and gout.": False,
    "Past medical history: gout.": False,
    "Known gout.": False,
    "Recurrent gout.": False,
    "Gout since 2011.": False,
    "Gout in 2009. New gout today.": False,
    "Gout diagnosed 6 months ago.": False,
    "Gout for the past 8 months.": False,
    "She has had gout for 6 months.": False,
}
IN_A_LATER_NOTE = {
    "History of gout.": True,
    "Past medical history: gout.": True,
    "Gout in 2020.": True,
    "Gout since May 2020.": True,
    "Gout diagnosed a year ago.": True,
    "Gout last year.": True,
    "Gout at age 60.": True,
    "Her father had gout in 1990.": True,
    "Gout in 2009.": False,
    "Gout (2004).": False,
    "Gout '09.": False,
    "Gout since the 1990s.": False,
    "Gout dating back to 2003.": False,
    "Gout for over a decade.": False,
    "Gout, diagnosed in January 2020.": False,
    "Gout dx 3/2015, on a diet.": False,
    "Gout since 2019-06-01.": False,
    "She had gout fifteen years ago.": False,
    "Gout many years ago.": False,
    "Gout x 10 yrs.": False,
    "Gout x10 years.": False,
    "Has had gout for years.": False,
    "A 12-year history of gout.": False,
    "In 2012 she was diagnosed with gout.": False,
    "Gout since childhood.": False,
    "Childhood gout.": False,
    "Juvenile-onset gout.": False,
    "Gout since age 40.": False,
    "Née Müller. Zoë has gout since 2001.": False,
}
ALONE = {
    "Gout, resolved.": False,
    "Gout in 2019.": False,
    "Long-standing gout.": False,
    "Had gout 3 days ago.": True,
    "Acute gout.": True,
    "Gout in May 2020.": True,
}
NEW = "Past medical history: gout.\n\nAssessment: newly diagnosed gout."
NOTES = [
    *((text, FIRST, True, want) for text, want in BESIDE_THE_FIRST_CODE.items()),
    *((text, LATER, True, want) for text, want in IN_A_LATER_NOTE.items()),
    *((text, FIRST, False, want) for text, want in ALONE.items()),
]
CODES = {
    "history_code": ([f"M10.40|{FIRST}"], False),
    "history_code_beside": ([f"M10.40|{FIRST}", f"M10.9|{FIRST}"], False),
    "history_code_later": ([f"M10.9|{FIRST}", f"M10.40|{LATER}"], True),
    "no_evidence_before": (["Z87.39|2020-04-20", f"M10.9|{FIRST}"], False),
    "no_evidence_later": ([f"M10.9|{FIRST}", f"Z87.39|{LATER}"], True),
}
PROBLEMS = {
    "old_onset": ("M10.9||2005-01-01|old_onset", False),
    "same_onset": ("M10.9||2020-05-01|same_onset", True),
    "standing": ("M10.9||2005-01-01|", False),
    "worded": (f"|History of gout|{FIRST}|", False),
    "worded_year": (f"|Gout since 2003|{LATER}|", False),
}


@pytest.fixture(scope="module")
def incident(tmp_path_factory):
    notes = {f"n{number}": each for number, each in enumerate(NOTES)} | {"new": (NEW, FIRST, True, None)}
    everyone = [*notes, *CODES, *PROBLEMS, "only_history", "stay"]
    codes = [f"{patient}|Z00.00|2016-02-10|" for patient in everyone]
    codes += [f"{patient}|M10.9|{FIRST}|" for patient, (_, _, is_coded, _) in notes.items() if is_coded]
    codes += [f"{patient}|{row}|" for patient, (rows, _) in CODES.items() for row in rows]
    codes += [f"{patient}|M10.9|{FIRST}|{patient}" for patient in [*PROBLEMS, "stay"]] + [
        f"only_history|Z87.39|{FIRST}|"
    ]
    study = study_of(
        tmp_path_factory.mktemp("incident"),
        {"chronic": ANY, "acute": ANY + "course: acute\n"},
        patients=["patient_id|birth_date", *(f"{patient}|1960-01-15" for patient in everyone)],
        diagnoses=["patient_id|code|date|encounter_id", *codes],
        problems=["patient_id|code|text|date|encounter_id", *(f"{p}|{row}" for p, (row, _) in PROBLEMS.items())],
        notes=[
            "patient_id|date|encounter_id|text",
            "stay|2020-05-08|stay|Past medical history: gout.",
            *(f"{patient}|{day}||{text}" for patient, (text, day, _, _) in notes.items()),
        ],
    )
    return {name: column(study, name, "incident") for name in ("chronic", "acute")}


@pytest.mark.parametrize("number", range(len(NOTES)), ids=[f"{day} {text}" for text, day, _, _ in NOTES])
def test_what_a_note_says_of_the_onset(incident, number):
    assert [own[f"n{number}"] for own in incident.values()] == [NOTES[number][-1]] * 2


@pytest.mark.parametrize("patient", [*CODES, *PROBLEMS])
def test_what_codes_and_problems_say_of_the_onset(incident, patient):
    assert [own[patient] for own in incident.values()] == [(CODES | PROBLEMS)[patient][1]] * 2


def test_a_chronic_condition_is_new_only_once(incident):
    assert (incident["chronic"]["new"], incident["acute"]["new"]) == (True, False)


def test_the_past_history_of_the_first_stay_counts(incident):
    assert [own["stay"] for own in incident.values()] == [False, False]


def test_a_history_code_outside_codes_makes_no_case(incident):
    assert incident["chronic"]["only_history"] is None


def test_age_is_judged_and_given_on_the_index_date(tmp_path):
    adult, gout = "{not: {younger_than: 18}}", "{concept: gout}"
    by_age = f"[{{all: [{{younger_than: 18}}, {{concept: pseudogout}}]}}, {{all: [{adult}, {gout}]}}]"
    study = study_of(
        tmp_path,
        {
            "minimum": f"minimum_age: 18\ncohort: {{cases: {gout}, controls: {{encounters: 1}}}}",
            "inside": f"cohort: {{cases: {{all: [{adult}, {gout}]}}, controls: {{younger_than: 18}}}}",
            "visits": f"cohort: {{cases: {{all: [{adult}, {gout}, {{encounters: 2}}]}}}}",
            "ways": f"cohort: {{cases: {{any: {by_age}}}}}",
            "modelled": "minimum_age: 18",
        },
        patients=[
            "patient_id|birth_date|index_date",
            *(f"{patient}|2000-06-01|" for patient in ("eve", "birthday", "well")),
            "given|2000-06-01|2020-06-01",
            "well_child|2000-06-01|2010-06-01",
        ],
        diagnoses=[
            "patient_id|code|date",
            "eve|M10.9|2018-05-31",
            "eve|M11.20|2019-01-01",
            "birthday|M10.9|2018-06-01",
            "given|M10.9|2012-01-01",
            *(f"{patient}|Z00.00|2024-07-01" for patient in ("eve", "birthday", "well", "given", "well_child")),
        ],
    )
    assert column(study, "minimum", "age") == {"eve": 17, "birthday": 18, "given": 20, "well": 24, "well_child": 10}
    assert members(study, "minimum", "excluded") == members(study, "modelled", "excluded") == {"eve", "well_child"}
    for name in ("minimum", "inside", "ways"):
        assert members(study, name) == {"birthday", "given"}
    assert members(study, "inside", "control") == {"well_child"}
    assert members(study, "visits") == {"eve", "birthday", "given"}
    assert column(study, "visits", "age")["eve"] == 18
    assert study.features("modelled").set_index("patient_id").age[["given", "birthday"]].tolist() == [20, 24]
    assert [part.met for part in study.audit("eve", "inside").criteria["cases"][0].parts] == [False, True]


def test_the_newest_word_is_as_of_a_given_index_date(tmp_path):
    dated = ["resolved_later", "resolved_before", "ended_later", "began_later", "on_the_day", "undated"]
    latest = "concept: gout, latest: true, ended_by: {concept: pseudogout}"
    study = study_of(
        tmp_path,
        {
            "now": f"cohort: {{cases: {{{latest}}}}}",
            "excluding": f"cohort: {{cases: {{encounters: 1}}, exclude: {{{latest}}}}}",
            "month": f"cohort: {{cases: {{{latest}, window: [-999, 30]}}}}",
            "high": "cohort: {cases: {concept: urate, latest: true}}\nfeatures: {u: {measure: last, concept: urate}}",
        },
        patients=["patient_id|index_date", *(f"{patient}|2018-06-01" for patient in dated), "no_index|"],
        problems=[
            "patient_id|code|date|resolved",
            "resolved_later|M10.9|2017-01-01|2019-01-01",
            "resolved_before|M10.9|2017-01-01|2018-06-01",
        ],
        diagnoses=[
            "patient_id|code|date",
            *(f"{p}|{row}" for p in ("ended_later", "no_index") for row in ("M10.9|2018-01-01", "M11.20|2022-01-01")),
            "began_later|M10.9|2018-06-02",
            "on_the_day|M10.9|2018-06-01",
            "undated|M10.9|",
        ],
        labs=[
            "patient_id|code|date|value|unit",
            *(
                f"{p}|3084-1|{row}|mg/dL"
                for p in ("ended_later", "no_index")
                for row in ("2018-01-01|9", "2022-01-01|5")
            ),
        ],
    )
    then = {"resolved_later", "ended_later", "on_the_day"}
    assert members(study, "now") == members(study, "excluding", "excluded") == then
    assert column(study, "now", "undecided")["undated"]
    assert members(study, "month") == then | {"began_later"}
    assert members(study, "high") == {"ended_later"}
    assert study.features("high").set_index("patient_id").u[["ended_later", "no_index"]].tolist() == [9, 5]


def test_conditions_and_incidence_are_as_of_a_given_index_date(tmp_path):
    days = {
        "before": ["2017-01-01", "2017-06-01"],
        "after": ["2022-01-01", "2022-06-01"],
        "astride": ["2018-06-01", "2022-06-01"],
        "no_index": ["2022-01-01", "2022-06-01"],
        "told": ["2022-01-01", "2022-06-01"],
    }
    study = study_of(
        tmp_path,
        {"twice": "cohort: {cases: {concept: gout, at_least: 2}}", "modelled": ""},
        patients=["patient_id|index_date", *(f"{p}|{'' if p == 'no_index' else '2018-06-01'}" for p in days)],
        diagnoses=[
            "patient_id|code|date",
            *(f"{patient}|Z00.00|2014-01-01" for patient in days),
            *(f"{patient}|M10.9|{day}" for patient, own in days.items() for day in own),
        ],
        notes=["patient_id|date|text", "told|2022-01-01|Gout since 2010."],
    )
    table = study.conditions().set_index("patient_id").loc[list(days)]
    assert table.twice.tolist() == [True, False, pd.NA, True, pd.NA]
    assert table.modelled.tolist() == [True, False, True, True, True]
    assert [column(study, "twice", "incident")[patient] for patient in days] == [False, True, True, True, False]
