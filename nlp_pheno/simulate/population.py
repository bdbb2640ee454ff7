"""Who the patients are, and the care that has nothing to do with the four conditions."""

from datetime import date, timedelta

from nlp_pheno.simulate.asthma import add_airway_care
from nlp_pheno.simulate.chart import FIRST_DAY, LAST_DAY, Chart, Site, Visit
from nlp_pheno.simulate.dice import Dice
from nlp_pheno.simulate.eyes import add_eye_care
from nlp_pheno.simulate.legs import add_leg_care
from nlp_pheno.simulate.melanoma import add_skin_care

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
    chart = _person(f"P{number:06}", Dice(seed, number))
    chart.acquire("everyone")
    chart.acquire(chart.sex)
    if chart.age >= 55:
        chart.acquire("older")
    general = chart.attend(chart.dice.pick_early(range(1, 11)), *GENERAL_SPECIALTIES)
    add_eye_care(chart)
    add_leg_care(chart, general)
    add_airway_care(chart, general)
    add_skin_care(chart, general)
    for visit in general:
        _general_visit(chart, visit)
    chart.visits.sort(key=lambda visit: visit.day)
    _record_chronic_conditions(chart)
    return chart


def _person(patient_id: str, dice: Dice) -> Chart:
    born = date(dice.between(*dice.weighted(BIRTH_YEARS)), 1, 1) + timedelta(dice.between(0, 364))
    period = (LAST_DAY - FIRST_DAY).days
    first = 0 if dice.chance(0.5) else dice.between(0, period - 180)
    last = period if dice.chance(0.6) else dice.between(first + 180, period)
    return Chart(
        patient_id,
        dice,
        birth_date=born,
        sex="female" if dice.chance(0.55) else "male",
        race=dice.weighted(RACES),
        site=dice.weighted(SITES),
        first_day=FIRST_DAY + timedelta(first),
        last_day=FIRST_DAY + timedelta(last),
    )


def _general_visit(chart: Chart, visit: Visit) -> None:
    dice = chart.dice
    reason = chart.diagnosis("musculoskeletal" if visit.specialty == "orthopedics" else "acute")
    chart.bill(visit, reason)
    chart.perform(visit, "emergency_visit" if visit.specialty == "emergency medicine" else "office_visit")
    visit.history.insert(0, chart.say("visit_reason", reason=reason.name.lower()))
    visit.exam.append(chart.say("general_exam"))
    visit.plan.append(chart.say("general_plan"))
    if visit.specialty == "primary care" and dice.chance(0.4):
        chart.bill(visit, "preventive")
        chart.perform(visit, "laboratory")
    if dice.chance(0.15):
        visit.history.append(chart.say("general_other_sense"))
    if dice.chance(0.15):
        visit.family.append(chart.say("general_family"))


def _record_chronic_conditions(chart: Chart) -> None:
    medical = [visit for visit in chart.visits if visit.specialty not in NARROW_SPECIALTIES]
    if not medical:
        return
    for diagnosis in chart.chronic.values():
        for visit in medical:
            if chart.dice.chance(0.4 if visit.specialty == "primary care" else 0.15):
                chart.bill(visit, diagnosis)
        if chart.dice.chance(0.45):
            chart.list_problem(chart.dice.pick_early(medical), diagnosis)
