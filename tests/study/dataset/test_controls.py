from collections import Counter
from datetime import date

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chisquare

from nlp_pheno.study.dataset.sampling import Candidates, Cases, draw
from tests.study.dataset.clinic import GOUT, ULCER, Clinic, dataset, day, lexicon

EVERYONE = {"per_case": 100}


def controls_of(frame, case):
    (match,) = frame[(frame["patient_id"] == case) & (frame["group"] == "case")]["match_id"]
    return set(frame[(frame["match_id"] == match) & (frame["group"] == "control")]["patient_id"])


def test_the_risk_set(tmp_path):
    clinic = Clinic()
    clinic.patient("case", [(GOUT, 0)])
    clinic.patient("well")
    clinic.patient("a case tomorrow", [(GOUT, 1)])
    clinic.patient("first seen today", seen=[0, 9])
    clinic.patient("last seen today", seen=[-9, 0])
    clinic.patient("alive, though not seen again", seen=[-9], died=5)
    clinic.patient("18 today", birth_date=date(2002, 1, 1))
    clinic.patient("enrolled", seen=[-500])
    clinic.period("enrolled", -500, 500)
    at_risk = {row["patient_id"] for row in clinic.rows["patients"]} - {"case"}
    clinic.patient("a case today", [(GOUT, 0)])
    clinic.patient("a case before", [(GOUT, -1)])
    clinic.patient("a case since who knows when", [(GOUT, None), (GOUT, 500)])
    clinic.patient("not seen yet", seen=[1, 9])
    clinic.patient("gone", seen=[-9, -1])
    clinic.patient("dead", died=-1)
    clinic.patient("excluded", [(ULCER, 900)])
    clinic.patient("18 tomorrow", birth_date=date(2002, 1, 2))
    clinic.patient("no record", seen=[])
    clinic.patient("between two periods")
    clinic.period("between two periods", -1000, -1)
    clinic.period("between two periods", 1, 1000)
    more = f'minimum_age: 18\nexclude_codes: {{icd10cm: ["{ULCER}"]}}\ncohort: {{cases: {{at_least: 1}}}}'
    study = clinic.study(tmp_path, lexicon(tmp_path, "gout", GOUT, more))
    found = dataset(study, {"cohort": "gout", "controls": EVERYONE})
    assert controls_of(found, "case") == at_risk
    assert (found.groupby("match_id")["index_date"].nunique() == 1).all()


def test_the_phenotypes_own_controls(tmp_path):
    clinic = Clinic()
    clinic.patient("case", [(GOUT, 0)])
    clinic.patient("control")
    clinic.patient("ulcer", [(ULCER, 500)])
    clinic.patient("later case", [(GOUT, 500), (ULCER, 600)])
    clinic.patient("later case, after an ulcer", [(GOUT, 500), (ULCER, -5)])
    more = f"""code_groups: {{ulcer: {{codes: {{icd10cm: ["{ULCER}"]}}}}}}
cohort: {{cases: {{at_least: 1}}, controls: {{not: {{concept: [gout, ulcer]}}}}}}"""
    study = clinic.study(tmp_path, lexicon(tmp_path, "gout", GOUT, more))
    assert controls_of(dataset(study, {"cohort": "gout", "controls": EVERYONE}), "case") == {"control", "later case"}


def test_matching_and_cases_with_too_few(tmp_path):
    clinic = Clinic()
    clinic.patient("case of 60", [(GOUT, 0)])
    clinic.patient("case of unknown sex", [(GOUT, -5)], sex=None)
    clinic.patient("prevalent", [(GOUT, -900)], sex="M")
    for name, born in [
        ("54", date(1965, 1, 2)),
        ("55", date(1965, 1, 1)),
        ("65", date(1954, 1, 2)),
        ("66", date(1954, 1, 1)),
    ]:
        clinic.patient(name, birth_date=born)
    clinic.patient("said to be 62", birth_date=None, age=62)
    clinic.patient("no age", birth_date=None)
    clinic.patient("man", sex="M")
    clinic.patient("unknown sex", sex=None)
    plan = {"cohort": "gout", "incident_only": True, "controls": {"per_case": 4, "match": ["sex"], "age_within": 5}}
    with pytest.warns(UserWarning, match=r"too few controls, fewer than 4 \(kept\): 2"):
        found = clinic.study(tmp_path, lexicon(tmp_path, "gout", GOUT)).dataset(plan, out=tmp_path / "out")
    assert controls_of(found, "case of 60") == {"55", "65", "said to be 62"}
    assert controls_of(found, "case of unknown sex") == set()
    steps = pd.read_csv(tmp_path / "out" / "attrition.csv").set_index("id")["patients"]
    wanted = [
        "extract",
        "cases",
        "dataset.cases",
        "dataset.too-few-controls",
        "dataset.no-controls",
        "dataset.controls",
    ]
    assert list(steps[wanted]) == [11, 3, 2, 2, 1, 3]


def test_the_draw_follows_the_seed_and_nothing_else(tmp_path):
    clinic, rng = Clinic(), np.random.default_rng(1)
    for number in range(300):
        clinic.patient(f"p{number}", [(GOUT, rng.integers(-500, 500))] * (number < 40))
    gout, plan = lexicon(tmp_path, "gout", GOUT), {"cohort": "gout", "controls": {"per_case": 2}}
    study = clinic.study(tmp_path / "first", gout)
    first = dataset(study, plan)
    assert len(first) == 120
    assert not first.equals(dataset(study, plan | {"controls": {"per_case": 2, "seed": 1}}))
    for rows in clinic.rows.values():
        rng.shuffle(rows)
    assert first.equals(dataset(clinic.study(tmp_path / "shuffled", gout), plan))
    clinic.patient("new")
    grown = dataset(clinic.study(tmp_path / "grown", gout), plan)
    for case in (f"p{number}" for number in range(40)):
        assert controls_of(grown, case) - {"new"} <= controls_of(first, case)
    assert first["index_date"].between(day(-500), day(500)).all()


def test_each_candidate_at_risk_is_equally_likely():
    rng, count, sets = np.random.default_rng(0), 20_000, 5000
    # One in 200 is at risk, so that the bar must be raised.
    last, none = np.where(np.arange(count) % 200 == 0, 9, 0), np.zeros(count, dtype=int)
    candidates = Candidates(none, none, last, none, none, rng.integers(0, 2**64, count, dtype=np.uint64))
    cases = Cases(none[:sets], none[:sets] + 5, none[:sets], rng.integers(0, 2**64, sets, dtype=np.uint64))
    case, control = draw(cases, candidates, 3, None)
    assert len(set(zip(case, control, strict=True))) == 3 * sets
    times = Counter(control)
    assert set(times) == set(range(0, count, 200))
    assert chisquare(list(times.values())).pvalue > 0.01
