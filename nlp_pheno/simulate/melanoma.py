"""Skin care: melanoma, and the moles and other skin cancers that are biopsied for it."""

from nlp_pheno.simulate.chart import Chart, Visit


def add_skin_care(chart: Chart, general: list[Visit]) -> None:
    dice = chart.dice
    risk = (0.035 if chart.age >= 55 else 0.012) * (1.0 if chart.race == "white" else 0.15)
    chart.truth["melanoma"] = dice.chance(risk)
    if chart.truth["melanoma"]:
        chart.acquire("melanoma")
        _true_disease(chart, general)
    elif chart.site.has_dermatology and dice.chance(0.14):
        _skin_checks(chart)
    if dice.chance(0.03):
        dice.pick(general).family.append(chart.say("melanoma_family"))


def _true_disease(chart: Chart, general: list[Visit]) -> None:
    dice = chart.dice
    # Those treated long ago or elsewhere have only a history code, if any.
    treated_here = chart.site.has_dermatology and dice.chance(0.8)
    diagnosis = chart.diagnosis("melanoma")
    tumour = diagnosis.name[0].lower() + diagnosis.name[1:]
    visits = chart.attend(dice.between(2, 7), "dermatology") if chart.site.has_dermatology else []
    for number, visit in enumerate(visits):
        _examine(chart, visit)
        if treated_here and number == 0:
            _biopsy(chart, visit)
        elif treated_here and number == 1:
            visit.plan.append(chart.say("melanoma_excision", tumour=tumour))
            chart.perform(visit, "excision")
            if dice.chance(0.95):
                chart.bill(visit, diagnosis)
            if dice.chance(0.6):
                chart.list_problem(visit, diagnosis)
            if "in situ" not in tumour and dice.chance(0.4):
                visit.specialty = "surgical oncology"
                chart.perform(visit, "node_biopsy")
                chart.bill(visit, "melanoma_staging")
        else:
            visit.plan.append(chart.say("melanoma_follow_up", tumour=tumour))
            chart.bill(visit, diagnosis if treated_here and dice.chance(0.4) else "past_melanoma")
    for visit in general:
        if (not treated_here or visit.day > visits[1].day) and dice.chance(0.3):
            visit.history.append(chart.say("melanoma_past"))
            if dice.chance(0.4):
                chart.bill(visit, "past_melanoma")


def _skin_checks(chart: Chart) -> None:
    dice, biopsied = chart.dice, False
    for visit in chart.attend(dice.between(1, 3), "dermatology"):
        _examine(chart, visit)
        if biopsied:
            visit.plan.append(chart.say("biopsy_benign"))
        biopsied = dice.chance(0.25)
        if biopsied:
            _biopsy(chart, visit)
            # The suspicion is billed as the disease.
            if dice.chance(0.06):
                chart.bill(visit, "melanoma")
        else:
            visit.plan.append(chart.say("skin_plan"))


def _examine(chart: Chart, visit: Visit) -> None:
    chart.perform(visit, "office_visit")
    chart.bill(visit, "skin_finding")
    visit.history.append(chart.say("skin_history"))
    visit.exam.append(chart.say("skin_exam"))
    if chart.dice.chance(0.15):
        visit.family.append(chart.say("melanoma_family"))


def _biopsy(chart: Chart, visit: Visit) -> None:
    chart.bill(visit, "uncertain_lesion")
    chart.perform(visit, "skin_pathology")
    visit.plan.append(chart.say("melanoma_doubt"))
