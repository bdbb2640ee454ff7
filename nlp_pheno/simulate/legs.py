"""Leg care: peripheral artery disease, and the larger number who carry its codes without having it."""

from nlp_pheno.simulate.chart import Chart, Side, Visit

RISK_BY_DECADE = {4: 0.008, 5: 0.025, 6: 0.05, 7: 0.075, 8: 0.1}
STAGES = {"pad_silent": 0.3, "pad_claudication": 0.45, "pad_limb_threat": 0.25}
LOOK_ALIKES = {"rule_out": 0.52, "foot_care": 0.17, "neuropathic_ulcer": 0.12, "venous_ulcer": 0.15, "embolism": 0.04}
CLINICS = {
    "pad_silent": ("primary care", "cardiology", "podiatry"),
    "pad_claudication": ("vascular surgery", "cardiology", "primary care", "interventional radiology"),
    "pad_limb_threat": ("vascular surgery", "wound care", "podiatry"),
    "rule_out": ("primary care", "primary care", "cardiology", "vascular surgery"),
    "foot_care": ("podiatry", "primary care"),
    "neuropathic_ulcer": ("podiatry", "wound care", "primary care"),
    "venous_ulcer": ("wound care", "primary care", "vascular surgery"),
    "embolism": ("emergency medicine", "cardiology"),
}
LEGS: tuple[Side, Side] = ("right", "left")


def add_leg_care(chart: Chart, general: list[Visit]) -> None:
    dice = chart.dice
    risk = RISK_BY_DECADE.get(chart.age // 10, 0.001)
    risk *= (2.0 if "diabetes" in chart.chronic else 1.0) * (2.2 if "smoking" in chart.chronic else 1.0)
    chart.truth["pad"] = dice.chance(risk)
    if chart.truth["pad"]:
        chart.acquire("pad")
        _true_disease(chart, general)
    elif dice.chance(0.145 if chart.age >= 50 else 0.045):
        _look_alike(chart)
    elif dice.chance(0.08):
        dice.pick(general).history.append(chart.say("pad_not_present"))


def _true_disease(chart: Chart, general: list[Visit]) -> None:
    dice = chart.dice
    stage, side = dice.weighted(STAGES), dice.pick(LEGS)
    silent = stage == "pad_silent"
    if silent and dice.chance(0.15):
        return
    coded = dice.chance(0.8 if silent else 0.97)
    visits = chart.attend(dice.between(1, 2 if silent else 6), *CLINICS[stage])
    assessment = chart.say(stage, leg=side)
    for visit in visits:
        chart.perform(visit, "office_visit")
        visit.history.append(chart.say(f"{stage}_history", leg=side))
        visit.exam.append(chart.say("pulses_weak", leg=side))
        if dice.chance(0.5):
            assessment = chart.say(stage, leg=side)
        visit.plan.append(assessment if dice.chance(0.85) else chart.say("pad_doubt"))
        if coded and (visit is visits[0] or dice.chance(0.75)):
            _bill(chart, visit, stage if dice.chance(0.55 * chart.site.coding) else "pad_unspecified", side)
            if "diabetes" in chart.chronic and dice.chance(0.2):
                _bill(chart, visit, "foot_care", side)
        if dice.chance(0.65 if visit is visits[0] else 0.2):
            # Calcified arteries do not compress, so the index is high.
            index = dice.between(140, 175) if dice.chance(0.1) else dice.between(62 if silent else 32, 90)
            _measure(chart, visit, side, index, dice.between(70, 115))
    if not silent and dice.chance(0.4):
        _revascularise(chart, visits[dice.between(0, len(visits) - 1) :], side, coded)
    if stage == "pad_limb_threat" and dice.chance(0.15):
        chart.operate(visits[-1], "amputation", side)
        visits[-1].plan.append(chart.say("amputation", leg=side))
    if coded and dice.chance(0.55):
        chart.list_problem(visits[0], "pad_unspecified")
    for visit in general:
        if visit.day > visits[0].day and dice.chance(0.35):
            visit.history.append(chart.say("pad_past"))


def _revascularise(chart: Chart, visits: list[Visit], side: Side, coded: bool) -> None:
    operation, *later = visits
    operation.specialty = "vascular surgery"
    chart.perform(operation, "angiography")
    kind = "bypass" if chart.dice.chance(0.35) else "angioplasty"
    if kind == "bypass" or chart.dice.chance(0.3):
        chart.operate(operation, kind, side)
    else:
        chart.perform(operation, kind)
    operation.plan.append(chart.say(kind, leg=side))
    for visit in later:
        if coded and kind == "bypass" and chart.dice.chance(0.4):
            _bill(chart, visit, "pad_graft", side)


def _look_alike(chart: Chart) -> None:
    dice = chart.dice
    kind, side = dice.weighted(LOOK_ALIKES), dice.pick(LEGS)
    if kind in ("foot_care", "neuropathic_ulcer"):
        chart.chronic.setdefault("diabetes", chart.diagnosis("diabetes"))
    visits = chart.attend(dice.pick_early(range(1, 4 if kind == "rule_out" else 7)), *CLINICS[kind])
    for visit in visits:
        first = visit is visits[0]
        chart.perform(visit, {"rule_out": "office_visit", "embolism": "office_visit"}.get(kind, "foot_treatment"))
        visit.history.append(chart.say(f"{kind}_history", leg=side))
        visit.exam.append(chart.say("pulses_weak" if dice.chance(0.2) else "pulses_normal", leg=side))
        if first or dice.chance(0.3 if kind == "rule_out" else 0.7):
            _bill(chart, visit, kind, side)
        if kind == "rule_out":
            chart.bill(visit, "leg_pain")
        if first and dice.chance(0.6 if kind == "rule_out" else 0.2):
            _measure(chart, visit, side, dice.between(92, 130), dice.between(98, 130))
            visit.plan.append(chart.say("pad_excluded"))
        elif first and kind == "rule_out":
            visit.plan.append(chart.say("pad_doubt"))
        else:
            visit.plan.append(chart.say(kind, leg=side))
        # A label that was never checked gets repeated as fact.
        if dice.chance(0.25 if kind == "foot_care" else 0.04):
            visit.history.append(chart.say("pad_past"))
    if kind == "embolism" and dice.chance(0.5):
        chart.operate(visits[0], "embolectomy", side)
    if dice.chance(0.12):
        chart.list_problem(visits[0], kind, side, lasts=dice.between(30, 400) if dice.chance(0.5) else None)


def _bill(chart: Chart, visit: Visit, group: str, side: Side) -> None:
    chart.bill(visit, group, side)
    chart.pad_coded = True


def _measure(chart: Chart, visit: Visit, side: Side, index: int, other: int) -> None:
    """Record both ankle-brachial indices, given in hundredths."""
    right, left = (index, other) if side == "right" else (other, index)
    chart.perform(visit, "arterial_study")
    visit.exam.append(chart.say("abi", right=f"{right / 100:.2f}", left=f"{left / 100:.2f}"))
