"""A study from before deaths and observation periods were read still gives a dataset."""

import pytest

from nlp_pheno import Study


@pytest.mark.parametrize(("number", "cohort"), [(1, "asthma"), (2, "t2dm")])
def test_a_released_study_gives_a_dataset(unpack, number, cohort):
    unpack(number, opened=True)
    study, own = Study("study"), {"phenotype": cohort}
    plan = {"cohort": cohort, "controls": {"match": "sex"}, "covariates": {"own": own}, "outcomes": {"it": own}}
    with pytest.warns(UserWarning) as notes:
        rows = study.dataset(plan, out="dataset")
    assert any("run it again to take them in" in str(note.message) for note in notes)
    cases, controls = (rows[rows["group"] == group] for group in ("case", "control"))
    assert set(cases["patient_id"]) == set(study.cohort(cohort).query("group == 'case'")["patient_id"])
    assert (set(cases["own"].dropna()), set(controls["own"].dropna())) == ({1}, {0})
