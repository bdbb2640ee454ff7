"""The SQL agrees with a plain reading of the definition, on random patients."""

import json
import random
from datetime import date, timedelta

from nlp_pheno import Study
from nlp_pheno.study.running.run import run
from tests.extracts import write_extract, write_lexicon

CODES = {"a": "M10.9", "b": "M11.20", "c": "I10"}
FIRST = date(2020, 1, 1)


def random_criterion(rng, depth=0):
    kind = rng.choice(["all", "any", "not", "encounters", "selection"] if depth < 2 else ["selection"])
    if kind in ("all", "any"):
        return {kind: [random_criterion(rng, depth + 1) for _ in range(2)]}
    if kind == "not":
        return {"not": random_criterion(rng, depth + 1)}
    if kind == "encounters":
        return {"encounters": rng.randint(2, 5)}
    own, other = rng.sample(list(CODES), 2)
    keys = {
        "at_least": 2,
        "days_apart": rng.choice([5, 20]),
        "near": {"days": sorted([rng.randint(-15, 15), rng.randint(-15, 15)]), "of": {"concept": other}},
        "more_than": {"concept": other},
    }
    return {"concept": own} | {key: value for key, value in keys.items() if rng.random() < 0.35}


def meets(criterion, rows):
    if "all" in criterion:
        return all(meets(part, rows) for part in criterion["all"])
    if "any" in criterion:
        return any(meets(part, rows) for part in criterion["any"])
    if "not" in criterion:
        return not meets(criterion["not"], rows)
    if "encounters" in criterion:
        return len({day for _, day in rows}) >= criterion["encounters"]

    def days_of(selection):
        return {day for concept, day in rows if concept == selection["concept"]}

    days = days_of(criterion)
    if near := criterion.get("near"):
        days = {
            day for day in days if any(near["days"][0] <= day - at <= near["days"][1] for at in days_of(near["of"]))
        }
    if len(days) < criterion.get("at_least", 1) or max(days) - min(days) < criterion.get("days_apart", 0):
        return False
    return "more_than" not in criterion or len(days) > len(days_of(criterion["more_than"]))


def group_of(cohort, rows):
    names = {"exclude": "excluded", "cases": "case", "controls": "control"}
    return next((group for key, group in names.items() if key in cohort and meets(cohort[key], rows)), "neither")


def test_random_definitions(tmp_path):
    rng = random.Random(16)
    patients = {
        f"p{number:03}": [(rng.choice(list(CODES)), rng.randrange(40)) for _ in range(rng.randint(1, 8))]
        for number in range(150)
    }
    rows = [f"{p}|{CODES[concept]}|{FIRST + timedelta(day)}" for p, own in patients.items() for concept, day in own]
    cohorts = {
        f"d{number}": {key: random_criterion(rng) for key in ("cases", "controls", "exclude")[: 2 + number % 2]}
        for number in range(12)
    }
    groups = {name: {"role": "defining", "codes": {"icd10cm": [code]}} for name, code in CODES.items()}
    lexicons = [
        write_lexicon(tmp_path, json.dumps({"name": name, "code_groups": groups, "cohort": cohort}), f"{name}.yaml")
        for name, cohort in cohorts.items()
    ]
    study = Study(tmp_path / "study")
    data = write_extract(tmp_path / "data", diagnoses=["patient_id|code|date", *rows])
    run(study.folder, data, lexicons, with_reports=False)
    seen = set()
    for name, cohort in cohorts.items():
        expected = [group_of(cohort, own) for own in patients.values()]
        assert study.cohort(name)["group"].tolist() == expected, cohort
        seen.update(expected)
    assert len(seen) == 4
