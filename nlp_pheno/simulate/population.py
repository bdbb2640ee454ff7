"""Who the patients are, and the care that has nothing to do with the four conditions."""

from datetime import date, timedelta

from nlp_pheno.simulate.asthma import add_airway_care
from nlp_pheno.simulate.chart import FIRST_DAY, LAST_DAY, Chart, Encounter, Site
from nlp_pheno.simulate.eyes import add_eye_care
from nlp_pheno.simulate.legs import add_leg_care
from nlp_pheno.simulate.melanoma import add_skin_care
from nlp_pheno.simulate.rng import Rng

SITES = {
    Site("university", "flattened", coding=1.0): 0.42,
    Site("lakeside", "lines", coding=0.85): 0.33,
    Site("valley", "prose", coding=0.7): 0.22,
    Site("island", "lines", coding=0.7, has_dermatology=False): 0.03,
}
RACES = {"white": 0.72, "black": 0.13, "asian": 0.06, "hispanic": 0.05, "other": 0.02, "": 0.02}
# Everyone is an adult by the first day.
BIRTH_YEARS = {(1926, 1935): 0.11, (1936, 1945): 0.22, (1946, 1955): 0.25, (1956, 1965): 0.18, (1966, 1993): 0.24}
GENERAL_SPECIALTIES = ("primary care", "primary care", "primary care", "emergency medicine", "orthopedics")
# Clinics that bill only what they treat.
NARROW_SPECIALTIES = ("ophthalmology", "optometry", "dermatology", "orthopedics")


def make_chart(seed: int, number: int) -> Chart:
    """Patient `number` of an extract. It is the same however many patients the extract has."""
    chart = _person(f"P{number:06}", Rng(seed, number))
    chart.acquire("everyone")
    chart.acquire(chart.sex)
    if chart.age >= 55:
        chart.acquire("older")
    general = chart.attend(chart.rng.pick_early(range(1, 11)), *GENERAL_SPECIALTIES)
    add_eye_care(chart)
    add_leg_care(chart, general)
    add_airway_care(chart, general)
    add_skin_care(chart, general)
    for encounter in general:
        _general_encounter(chart, encounter)
    chart.encounters.sort(key=lambda encounter: encounter.day)
    _record_chronic_conditions(chart)
    return chart


def _person(patient_id: str, rng: Rng) -> Chart:
    born = date(rng.between(*rng.weighted(BIRTH_YEARS)), 1, 1) + timedelta(rng.between(0, 364))
    period = (LAST_DAY - FIRST_DAY).days
    first = 0 if rng.chance(0.5) else rng.between(0, period - 180)
    last = period if rng.chance(0.6) else rng.between(first + 180, period)
    return Chart(
        patient_id,
        rng,
        birth_date=born,
        sex="female" if rng.chance(0.55) else "male",
        race=rng.weighted(RACES),
        site=rng.weighted(SITES),
        first_day=FIRST_DAY + timedelta(first),
        last_day=FIRST_DAY + timedelta(last),
    )


def _general_encounter(chart: Chart, encounter: Encounter) -> None:
    rng = chart.rng
    reason = chart.diagnosis("musculoskeletal" if encounter.specialty == "orthopedics" else "acute")
    chart.bill(encounter, reason)
    chart.perform(encounter, "emergency_visit" if encounter.specialty == "emergency medicine" else "office_visit")
    encounter.history.insert(0, chart.say("visit_reason", reason=reason.name.lower()))
    encounter.exam.append(chart.say("general_exam"))
    encounter.plan.append(chart.say("general_plan"))
    if encounter.specialty == "primary care" and rng.chance(0.4):
        chart.bill(encounter, "preventive")
        chart.perform(encounter, "laboratory")
    if rng.chance(0.15):
        encounter.history.append(chart.say("general_other_sense"))
    if rng.chance(0.15):
        encounter.family.append(chart.say("general_family"))


def _record_chronic_conditions(chart: Chart) -> None:
    medical = [encounter for encounter in chart.encounters if encounter.specialty not in NARROW_SPECIALTIES]
    if not medical:
        return
    for diagnosis in chart.chronic.values():
        for encounter in medical:
            if chart.rng.chance(0.4 if encounter.specialty == "primary care" else 0.15):
                chart.bill(encounter, diagnosis)
        if chart.rng.chance(0.45):
            chart.list_problem(chart.rng.pick_early(medical), diagnosis)
