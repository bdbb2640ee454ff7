"""Airway care: asthma, and coughs and COPD that are billed as asthma."""

from nlp_pheno.simulate.chart import Chart, Visit


def add_airway_care(chart: Chart, general: list[Visit]) -> None:
    dice = chart.dice
    chart.truth["asthma"] = dice.chance(0.11 if chart.sex == "female" else 0.075)
    if chart.truth["asthma"]:
        chart.acquire("asthma")
        _true_disease(chart, general)
    elif dice.chance(0.25 if "copd" in chart.chronic else 0.035):
        _look_alike(chart)
    elif dice.chance(0.12):
        dice.pick(general).history.append(chart.say("asthma_not_present"))
    if dice.chance(0.2 if chart.truth["asthma"] else 0.05):
        visit = dice.pick(general)
        visit.family.append(chart.say("asthma_family"))
        if dice.chance(0.25):
            chart.bill(visit, "family_asthma")


def _true_disease(chart: Chart, general: list[Visit]) -> None:
    dice = chart.dice
    coded = dice.chance(0.65 + 0.25 * chart.site.coding)
    visits = chart.attend(dice.between(0, 5), "primary care", "pulmonology", "allergy", "emergency medicine")
    for visit in visits:
        chart.perform(visit, "office_visit")
        visit.history.append(chart.say("asthma_history"))
        visit.exam.append(chart.say("chest_exam"))
        visit.plan.append(chart.say("asthma" if dice.chance(0.85) else "asthma_doubt"))
        chart.bill(visit, "asthma" if coded and dice.chance(0.85) else "airway_symptom")
        if dice.chance(0.45):
            chart.bill(visit, "airway_symptom")
        if dice.chance(0.5):
            chart.perform(visit, "airway_procedure")
    for visit in general:
        if dice.chance(0.35):
            visit.history.append(chart.say("asthma_past"))
        if coded and dice.chance(0.25):
            chart.bill(visit, "asthma")
    if coded and dice.chance(0.65):
        chart.list_problem((visits or general)[0], "asthma")


def _look_alike(chart: Chart) -> None:
    first, *later = chart.attend(chart.dice.between(1, 2), "primary care", "emergency medicine", "pulmonology")
    for visit in (first, *later):
        chart.perform(visit, "office_visit")
        chart.bill(visit, "airway_symptom")
        visit.history.append(chart.say("cough_history"))
        visit.exam.append(chart.say("chest_exam"))
        visit.plan.append(chart.say("asthma_doubt" if visit is first else "asthma_excluded"))
        if chart.dice.chance(0.5 if visit is first else 0.15):
            chart.bill(visit, "asthma")
        if chart.dice.chance(0.3):
            chart.perform(visit, "airway_procedure")
