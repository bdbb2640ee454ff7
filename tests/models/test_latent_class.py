import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats
from sklearn.metrics import f1_score

from nlp_pheno.models import LatentClass
from nlp_pheno.models.latent_class.counts import as_patients
from nlp_pheno.models.latent_class.fitting import Fit, Problem, why_unsound
from nlp_pheno.models.latent_class.likelihood import CASE, CountTable, Indicator

KINDS = {"codes": "code", "mentions": "mention", "denials": "negated"}


def clinic(prevalence, patients=4000):
    """Cases are coded at 30% of encounters and written up at 45%. Half as many get one rule-out code and a denial."""
    random = np.random.default_rng(0)
    kind = random.choice(3, patients, p=[1 - 1.5 * prevalence, prevalence / 2, prevalence])
    encounters, cases = 2 + random.poisson(6, patients), kind == 2
    counts = {
        "codes": random.binomial(encounters, np.where(cases, 0.3, 0.001)) + (kind == 1),
        "mentions": random.binomial(encounters, np.where(cases, 0.45, 0.002)),
        "denials": random.binomial(encounters, 0.01) + (kind == 1) * (random.random(patients) < 0.6),
    }
    return pd.DataFrame(counts | {"encounters": encounters}), cases


def as_counts(counts):
    columns = {name: values.to_numpy(float) for name, values in counts.items()}
    return as_patients(columns, KINDS, columns["encounters"], columns["encounters"], np.nan * columns["encounters"])


@pytest.mark.parametrize("prevalence", [0.01, 0.4])
def test_it_beats_the_best_plain_rule(prevalence):
    counts, cases = clinic(prevalence, 10_000)
    model = LatentClass(KINDS, "encounters").fit(counts)
    best = max(f1_score(cases, counts[name] >= least) for name in ("codes", "mentions") for least in (1, 2))
    assert f1_score(cases, model.predict(counts)) > best
    assert model.unsound_ is None and model.prevalence_ == pytest.approx(prevalence, rel=0.35)


@pytest.mark.parametrize("prevalence", [0.01, 0.4])
@pytest.mark.parametrize("sources", [["codes"], ["mentions", "denials"]], ids=" ".join)
def test_with_one_source_it_is_as_good_as_taking_everyone_with_evidence(prevalence, sources):
    counts, cases = clinic(prevalence, 10_000)
    model = LatentClass({name: KINDS[name] for name in sources}, "encounters").fit(counts)
    assert f1_score(cases, model.predict(counts)) > f1_score(cases, counts[sources[0]] >= 1) - 0.01


def test_an_extract_that_was_pulled_by_code_still_has_non_cases():
    counts, cases = clinic(0.2)
    coded = counts.codes > 0
    assert f1_score(cases[coded], LatentClass(KINDS, "encounters").fit(counts[coded]).predict(counts[coded])) > 0.97


def test_nobody_is_a_case_with_no_defining_evidence():
    counts, cases = clinic(0.4)
    model = LatentClass(KINDS | {"drug": "supporting"}, "encounters").fit(counts.assign(drug=1 * cases))
    patient = pd.DataFrame({"codes": [0], "mentions": 0, "denials": 0, "encounters": 1, "drug": 1})
    assert model.predict_proba(patient)[0, 1] == pytest.approx(0.2)


def test_labels_move_the_fit():
    counts, cases = clinic(0.2)
    thin = (counts.codes + counts.mentions).between(2, 3).to_numpy()
    labels = np.where(thin, 0, np.where(cases & (np.arange(len(cases)) < 300), 1, -1))
    before, after = (LatentClass(KINDS, "encounters").fit(counts, y).predict(counts)[thin] for y in (None, labels))
    assert before.mean() > 0.8 > 0.5 > after.mean()


@pytest.mark.parametrize("is_truncated", [False, True])
def test_the_chances_are_those_of_a_zero_inflated_beta_binomial(is_truncated):
    count, rates = np.arange(6.0), np.tile([np.log(0.3 / 0.7), 0, np.log(10), np.log(0.2 / 0.8), 0], (4, 1))
    expected = 0.8 * stats.betabinom.pmf(count, 5, 3, 7) + 0.2 * (count == 0)
    if is_truncated:
        expected = np.where(count > 0, expected / (1 - expected[0]), 1)
    table = CountTable(Indicator("code", count, np.full(6, 5.0)), np.full(6, 5.0), is_truncated)
    assert np.exp(table.log_chance(rates)[0][CASE]) * [1, 5, 10, 10, 5, 1] == pytest.approx(expected)


@pytest.mark.parametrize("fewest_codes", [0, 1])
def test_the_gradient_is_that_of_the_loss(fewest_codes):
    counts, cases = clinic(0.2, 300)
    kept = (counts.codes >= fewest_codes).to_numpy()
    labels = np.where(np.arange(300) < 100, cases, np.nan)[kept]
    problem, used = Problem(as_counts(counts[kept]), labels), np.ones((~np.isnan(labels)).sum(), dtype=bool)
    point = np.random.default_rng(1).normal(size=len(problem.fit().point))
    numeric = optimize.approx_fprime(point, lambda at: problem._loss(at, used)[0], 1e-6)
    assert problem._loss(point, used)[1] == pytest.approx(numeric, abs=2e-3)


def test_a_fit_whose_cases_are_not_the_ones_with_evidence_is_unsound():
    patients, fit = as_counts(clinic(0.2)[0]), Fit(None, None, 0, converged=True)
    assert "less evidence" in why_unsound(fit, patients, patients.defining == 1)
    assert "almost nobody" in why_unsound(fit, patients, patients.defining > 50)
