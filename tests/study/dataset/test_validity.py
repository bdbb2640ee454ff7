"""What an analysis relies on: no look into the future, and a known effect recovered."""

import numpy as np
import pytest
from statsmodels.duration.hazard_regression import PHReg

from tests.study.dataset.clinic import FALL, GOUT, ULCER, VISIT, Clinic, dataset, lexicon

CRITERIA = {
    "twice": "cases: {at_least: 2, days_apart: 30}",
    "latest": "cases: {latest: true, ended_by: {concept: fall}}",
    "more": "cases: {more_than: {concept: fall}}",
    "without": "cases: {all: [{at_least: 1}, {not: {concept: fall}}, {encounters: 4}]}",
    "near": "cases: {near: {days: [-60, 60], of: {concept: fall}}}",
    "unless": "cases: {at_least: 1}, exclude: {concept: fall, at_least: 2}",
}


def add_rows(clinic, rng, patient, first, last):
    for _ in range(rng.integers(0, 9)):
        when, kind = rng.integers(first, last + 1), rng.integers(6)
        if kind < 3:
            code = rng.choice([ULCER, ULCER, FALL, VISIT, "I50.9", "E11.9", "E11.22"])
            clinic.add("diagnoses", patient, when, code=code, system="icd10cm")
        elif kind == 3:
            clinic.add("problems", patient, when, code=rng.choice([ULCER, "N18.4"]), system="icd10cm")
        elif kind == 4:
            clinic.add("medications", patient, when, name=rng.choice(["simvastatin", "aspirin"]))
        else:
            clinic.add("labs", patient, when, code="4548-4", value=rng.integers(50, 120) / 10, unit="%")


@pytest.mark.parametrize("seed", [7])
def test_rows_after_the_index_date_change_no_covariate(tmp_path, seed):
    clinic, rng = Clinic(), np.random.default_rng(seed)
    index = {f"p{number}": rng.integers(-200, 200) for number in range(400)}
    for patient, when in index.items():
        clinic.patient(patient, [(GOUT, when)], seen=[])
        add_rows(clinic, rng, patient, when - 200, when)
    covariates = {
        "statin": {"use": "statins", "window": [-90, 0]},
        "a1c": {"use": "hba1c"},
        "cci": {"score": "charlson"},
    }
    for name, cohort in CRITERIA.items():
        more = f'code_groups: {{fall: {{codes: {{icd10cm: ["{FALL}"]}}}}}}\ncohort: {{{cohort}}}'
        covariates[name] = {"phenotype": lexicon(tmp_path, name, ULCER, more)}
    covariates["lately"] = covariates["twice"] | {"window": [-60, 0]}
    gout, plan = lexicon(tmp_path, "gout", GOUT), {"cohort": "gout", "covariates": covariates}
    before = dataset(clinic.study(tmp_path / "before", gout), plan)
    for row in clinic.rows["problems"][::2]:
        row["resolved"] = "2021-06-01"
    for patient, when in index.items():
        add_rows(clinic, rng, patient, when + 1, when + rng.choice([1, 300]))
    after = dataset(clinic.study(tmp_path / "after", gout), plan)
    assert all(before[name].nunique() > 1 for name in covariates)
    assert after.compare(before).empty


def test_a_cox_model_recovers_the_hazard_ratio(tmp_path):
    """Gout doubles the hazard of a fall from its onset. Men have more of both, and patients die or leave at random."""
    clinic, rng = Clinic(), np.random.default_rng(3)
    for number in range(12_000):
        is_man, leaves, dies = rng.random() < 0.5, rng.uniform(500, 3000), rng.exponential(12_000)
        gout, hazard = rng.exponential(4000 if is_man else 12_000), (3 if is_man else 1) / 6000
        fall = rng.exponential(1 / hazard)
        fall = fall if fall < gout else gout + (fall - gout) / 2
        codes = [(code, when) for code, when in ((GOUT, gout), (FALL, fall)) if when < min(leaves, dies)]
        ending = {"seen": [0], "died": dies} if dies < leaves else {"seen": [0, leaves]}
        clinic.patient(f"p{number}", codes, sex="M" if is_man else "F", **ending)
    gout, fall = lexicon(tmp_path, "gout", GOUT), lexicon(tmp_path, "fall", FALL)
    plan = {
        "cohort": "gout",
        "controls": {"per_case": 2, "match": ["sex"]},
        "outcomes": {"fall": {"phenotype": fall}, "gout": {"phenotype": "gout"}},
    }
    rows = dataset(clinic.study(tmp_path, gout), plan).query("fall_prior == 0")
    # A control who becomes a case is no longer unexposed.
    is_case = (rows["group"] == "case").to_numpy()
    days = np.where(is_case, rows["fall_days"], np.minimum(rows["fall_days"], rows["gout_days"])).astype(float)
    events = ((rows["fall_event"] == 1) & (rows["fall_days"] <= days)).to_numpy(int)
    fit = PHReg(days, is_case[:, None].astype(float), status=events, strata=rows["sex"].to_numpy(str)).fit()
    assert np.exp(fit.params[0]) == pytest.approx(2, rel=0.1)
