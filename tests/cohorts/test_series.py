"""Changes, runs and drug eras on random patients, against a search of every pair of rows and every day."""

import random
from datetime import date, datetime, time, timedelta
from fractions import Fraction
from itertools import combinations, permutations

import pandas as pd
import pytest

from nlp_pheno import Study
from tests.extracts import write_lexicon

START = date(2020, 1, 1)
CONCEPTS = """
concepts:
  urate:
    terms: [urate]
    measurement: {plausible: [0.1, 20], unit: mg/dL, abnormal: {at_least: 7}}
  a: {kind: drug, terms: [allopurinol]}
  b: {kind: drug, terms: [colchicine]}
  c: {kind: drug, terms: [probenecid]}
"""
NAMES = {"a": "allopurinol", "b": "colchicine", "c": "probenecid"}
CASES = {
    "rise": "{concept: urate, rise: {by: 0.3, within_days: 2}}",
    "fall": "{concept: urate, fall: {to_times: 0.75, within_days: 3}}",
    "run": "{concept: urate, value: {below: 1.3}, at_least: 3, days_apart: 3,"
    " none_between: {concept: urate, value: {at_least: 1.3}}}",
    "together": "{taking: {concept: [a, b, c], at_once: 2, for_days: 5, gap_days: 0}}",
    "era": "{taking: {concept: a, for_days: 12, gap_days: 3}}",
    "treated": "{concept: urate, value: {}, while_taking: {concept: [a, b, c], at_once: 2, for_days: 2, gap_days: 0}}",
}


def day(number):
    return START + timedelta(number)


def patient(rng):
    labs = {
        (rng.randrange(9), rng.choice([None, 6, 7, 18]), rng.choice(["0.9", "1.0", "1.1", "1.2", "1.2", "1.3", "1.6"]))
        for _ in range(rng.randrange(1, 8))
    }
    starts = [(rng.choice("aabc"), rng.randrange(-4, 14)) for _ in range(rng.randrange(1, 7))]
    return sorted(labs, key=str), [(drug, first, first + rng.randrange(1, 9)) for drug, first in starts]


@pytest.fixture(scope="module")
def placed(tmp_path_factory):
    rng, folder = random.Random(5), tmp_path_factory.mktemp("series")
    patients = {f"P{n:03}": patient(rng) for n in range(400)}
    labs = [
        (name, "urate", value, str(datetime.combine(day(on), time(hour or 0))))
        for name, (own, _) in patients.items()
        for on, hour, value in own
    ]
    drugs = [(name, NAMES[each], day(a), day(b)) for name, (_, own) in patients.items() for each, a, b in own]
    tables = {
        "labs": pd.DataFrame(rng.sample(labs, len(labs)), columns=["patient_id", "name", "value", "date"]),
        "medications": pd.DataFrame(drugs, columns=["patient_id", "name", "date", "end_date"]),
        "diagnoses": pd.DataFrame({"patient_id": list(patients), "code": "I10", "date": START}),
    }
    texts = {name: f"name: {name}{CONCEPTS}cohort: {{cases: {cases}}}" for name, cases in CASES.items()}
    study = Study(folder / "study")
    study.run(tables, [write_lexicon(folder, text, f"{name}.yaml") for name, text in texts.items()], workers=1)

    def verdicts(name):
        rows = study.cohort(phenotype=name).itertuples()
        return {
            row.patient_id: pd.Timestamp(row.index_date).date()
            if row.group == "case"
            else None
            if row.undecided
            else False
            for row in rows
        }

    return patients, verdicts


def is_before(one, other):
    """None where the record does not tell."""
    if one[0] != other[0]:
        return one[0] < other[0]
    return one[1] < other[1] if one[1] and other[1] and one[1] != other[1] else None


def verdict(sure, possible):
    return day(min(sure)) if sure else None if possible else False


def changed(labs, days, is_far):
    def is_soon(one, other):
        return (other[0] - one[0]) * 24 + (other[1] - one[1] if one[1] and other[1] else 0) <= days * 24

    pairs = [(a, b) for a, b in permutations(labs, 2) if is_soon(a, b) and is_far(Fraction(a[2]), Fraction(b[2]))]
    return verdict([b[0] for a, b in pairs if is_before(a, b)], any(is_before(a, b) is None for a, b in pairs))


def run(labs):
    low, high = ([row for row in labs if (row[2] < "1.3") == is_low] for is_low in (True, False))
    spans = [(a, b) for a, b in permutations(low, 2) if b[0] - a[0] >= 3 and any(a[0] < c[0] < b[0] for c in low)]
    return verdict(
        [b[0] for a, b in spans if all(is_before(c, a) or is_before(b, c) for c in high)],
        any(not any(is_before(a, c) and is_before(c, b) for c in high) for a, b in spans),
    )


def era(drugs):
    days = sorted({on for drug, first, last in drugs if drug == "a" for on in range(first, last + 1)})
    start = None
    for before, on in zip([-99, *days], days, strict=False):
        start = on if on - before - 1 > 3 else start
        if on - start + 1 >= 12:
            return day(on)
    return False


def days_together(drugs, length):
    """Days that end so many on which the same two drugs were taken."""
    taken = {drug: {on for each, a, b in drugs if each == drug for on in range(a, b + 1)} for drug in "abc"}
    both = [taken[one] & taken[other] for one, other in combinations("abc", 2)]
    return {on for days in both for on in days if days >= set(range(on - length + 1, on + 1))}


EXPECTED = {
    "rise": lambda labs, _: changed(labs, 2, lambda a, b: b - a >= Fraction("0.3")),
    "fall": lambda labs, _: changed(labs, 3, lambda a, b: b <= a * Fraction("0.75")),
    "run": lambda labs, _: run(labs),
    "era": lambda _, drugs: era(drugs),
    "together": lambda _, drugs: verdict(days_together(drugs, 5), False),
    "treated": lambda labs, drugs: verdict(days_together(drugs, 2) & {row[0] for row in labs}, False),
}


@pytest.mark.parametrize("name", CASES)
def test_verdicts_and_their_days_are_those_of_a_full_search(placed, name):
    patients, verdicts = placed
    expected = {each: EXPECTED[name](*rows) for each, rows in patients.items()}
    assert 20 < sum(map(bool, expected.values())) < 380
    assert {each: (patients[each], found) for each, found in verdicts(name).items() if found != expected[each]} == {}
