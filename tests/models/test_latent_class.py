from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats
from sklearn.metrics import f1_score

from nlp_pheno.models import LatentClass
from nlp_pheno.models.latent_class.counts import as_patients
from nlp_pheno.models.latent_class.fitting import Problem
from nlp_pheno.models.latent_class.likelihood import LASTING, CountTable, Indicator
from nlp_pheno.models.latent_class.scoring import log_odds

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


@pytest.mark.parametrize("seed", range(4))
def test_where_cases_are_coded_at_most_visits_a_single_code_makes_no_case(seed):
    random = np.random.default_rng(seed)
    kind, encounters = random.choice(3, 900, p=[0.76, 0.12, 0.12]), random.integers(6, 12, 900)
    codes = np.choose(kind, [0, 1, random.binomial(encounters, 0.55)])
    counts = pd.DataFrame({"codes": codes, "encounters": encounters})
    predicted = LatentClass({"codes": "code"}, "encounters").fit(counts).predict(counts)
    assert not predicted[codes == 1].any() and predicted[codes >= 3].all()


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


def test_the_chances_are_those_of_a_zero_inflated_beta_binomial():
    count, rates = np.arange(6.0), np.tile([np.log(0.3 / 0.7), 0, np.log(10), np.log(0.2 / 0.8), 0, 0], (5, 1))
    expected = 0.8 * stats.betabinom.pmf(count, 5, 3, 7) + 0.2 * (count == 0)
    table = CountTable([Indicator("code", count, np.full(6, 5.0))], np.full(6, 5.0))
    assert np.exp(table.log_chance(rates[None])[0][LASTING]) * [1, 5, 10, 10, 5, 1] == pytest.approx(expected)
    one_off = [0.2, *0.8 * stats.betabinom.pmf(range(5), 4, 3, 7)]
    assert np.exp(table.log_chance(rates[None])[0][-1]) * [1, 5, 10, 10, 5, 1] == pytest.approx(one_off)


@pytest.mark.parametrize(("specificity", "sensitivity"), [(0.95, 0.7), (0.5, 0.5), (0, 1)])
def test_a_language_models_error_rates_are_fitted_and_a_useless_one_does_no_harm(specificity, sensitivity):
    counts, cases = clinic(0.2, 1000)
    answers = 1.0 * (np.random.default_rng(1).random(1000) < np.where(cases, sensitivity, 1 - specificity))
    problem = Problem(as_counts(counts), np.full(1000, np.nan), answers=answers)
    fit = problem.fit()
    assert problem.answer_accuracy(fit.point) == pytest.approx([specificity, sensitivity], abs=0.07)
    alone = f1_score(cases, LatentClass(KINDS, "encounters").fit(counts).predict(counts))
    assert f1_score(cases, log_odds(fit.parameters, as_counts(counts)) >= 0) > alone - 0.01


@pytest.mark.parametrize(("fewest_codes", "answered"), [(0, 0), (1, 0), (0, 250)])
def test_the_gradient_is_that_of_the_loss(fewest_codes, answered):
    counts, cases = clinic(0.2, 300)
    kept = (counts.codes >= fewest_codes).to_numpy()
    labels = np.where(np.arange(300) < 100, cases, np.nan)[kept]
    answers = np.where(np.arange(300) >= 300 - answered, cases ^ (np.arange(300) % 7 == 0), np.nan)[kept]
    problem = Problem(as_counts(counts[kept]), labels, answers=answers)
    used = np.arange((~np.isnan(labels)).sum()) % 5 > 0
    point = np.random.default_rng(1).normal(size=len(problem.fit().point))
    numeric = optimize.approx_fprime(point, lambda at: problem._loss(at, used)[0], 1e-6)
    assert problem._loss(point, used)[1] == pytest.approx(numeric, abs=2e-3)


ALL_KINDS = KINDS | {"copies": "repeat", "together": "together"}
COLUMNS = ["encounters", "noted", "codes", "mentions", "copies", "denials"]


def as_records(rows):
    """A patient with codes and mentions has them at the same encounters."""
    records = pd.DataFrame(rows, columns=COLUMNS)
    return records.assign(together=np.minimum(records.codes, records.mentions))


def fit(records, course="chronic"):
    return LatentClass(ALL_KINDS, "encounters", "noted", course=course).fit(records)


def random_study(seed):
    """A mixture of kinds of record, in shares and a size that differ with the seed."""
    random = np.random.default_rng(seed)
    size = random.choice([3, 6, 12, 25, 60, 200])
    encounters = 1 + random.poisson(random.choice([0, 2, 8, 25]) * random.gamma(2, 0.5, size))
    noted = random.binomial(encounters, random.choice([0, 0.5, 1, 1]))
    kind = random.choice(5, size, p=random.dirichlet(np.ones(5)))
    codes = np.choose(kind, [0, 1, 1, 0, random.binomial(encounters, 0.4)])
    mentions = np.minimum(np.choose(kind, [0, 0, 1, 1, random.binomial(noted, 0.4)]), noted)
    copies, denials = random.binomial((mentions - 1).clip(0), random.random()), random.binomial(noted, 0.03)
    records = as_records(np.column_stack([encounters, noted, codes, mentions, copies, denials]))
    return records, random.choice(["chronic", "acute"]), random


@pytest.mark.parametrize("course", ["chronic", "acute"])
@pytest.mark.parametrize("others", [0, 5, 500])
@pytest.mark.parametrize(
    ("record", "is_case"),
    [
        pytest.param((1, 1, 0, 1, 0, 0), True, id="a mention in a one-note record"),
        pytest.param((1, 0, 1, 0, 0, 0), True, id="a discharge code and no notes"),
        pytest.param((30, 30, 1, 1, 0, 0), True, id="one coded and documented episode"),
        pytest.param((9, 9, 0, 3, 2, 0), True, id="the same sentence at three visits"),
        pytest.param((15, 15, 1, 0, 0, 0), False, id="a stray code among silent notes"),
    ],
)
def test_the_priors_alone_are_sensible(record, is_case, others, course):
    records = as_records([record, *[(*record[:2], 0, 0, 0, 0)] * others])
    assert fit(records, course).predict(records).tolist() == [is_case] + [False] * others


def test_one_off_cases_are_learnt_though_the_course_is_not_stated():
    kinds = [
        ((30, 30, 1, 1, 0, 0), 60),
        ((5, 5, 3, 3, 0, 0), 300),
        ((10, 10, 0, 0, 0, 1), 20),
        ((9, 9, 0, 0, 0, 0), 900),
    ]
    records = as_records([record for record, count in kinds for _ in range(count)])
    assert fit(records).predict(records).tolist() == [1] * 360 + [0] * 920


@pytest.mark.parametrize("cases", [5, 19, 60, 400])
@pytest.mark.parametrize("visits", [2, 4, 8])
def test_an_acute_illness_that_is_always_written_down_just_once_is_found(cases, visits):
    records = pd.DataFrame({"mentions": [1] * cases + [0] * 60, "encounters": visits})
    assert (
        LatentClass({"mentions": "mention"}, "encounters", course="acute").fit(records).predict(records).sum() == cases
    )


@pytest.mark.parametrize("seed", range(40))
def test_one_patient_more_or_fewer_moves_hardly_anyone(seed):
    records, course, random = random_study(seed)
    before = fit(records, course).predict_proba(records)[:, 1]
    added = pd.concat([records, random_study(seed + 1000)[0][:1]])
    for other in (added, records.drop(random.integers(len(records)))):
        after = fit(other, course).predict_proba(records)[:, 1]
        moved = ((before >= 0.5) != (after >= 0.5)) & (np.abs(before - 0.5) > 0.05)
        assert moved.sum() <= max(1, 0.02 * len(records))


@pytest.mark.parametrize("seed", range(12))
def test_a_further_affirmed_mention_never_lowers_a_probability(seed):
    study, course, random = random_study(seed)
    # Labels at random push the fit where no prior would take it.
    labels = random.integers(0, 2, len(study)) if seed % 2 else None
    model = LatentClass(ALL_KINDS, "encounters", "noted", course=course).fit(study, labels)
    grid = product([1, 3, 10, 60, 300], [0, 1, 6], range(7), range(4), [0, 2])
    records = as_records([(n, n, *rest) for n, *rest in grid])
    records = records.query("codes <= noted >= mentions and denials <= noted and (copies < mentions or copies == 0)")
    records = pd.concat([records, records.assign(together=0)])
    further = [
        ("mentions < noted and codes > 0", ["mentions", "together"]),
        ("mentions < noted", ["mentions"]),
        ("0 < mentions < noted", ["mentions", "copies"]),
        ("noted > 0", ["mentions", "noted", "encounters"]),
        ("mentions > 0", ["mentions", "copies", "noted", "encounters"]),
    ]
    for possible, raised in further:
        before = records.query(possible)
        after = before.assign(**{name: before[name] + 1 for name in raised})
        assert (model.decision_function(after) >= model.decision_function(before) - 1e-9).all(), raised


def test_a_failed_fit_falls_back_on_the_priors(monkeypatch):
    records = as_records([(1, 1, 0, 1, 0, 0), (15, 15, 1, 0, 0, 0)])
    monkeypatch.setattr(Problem, "_loss", lambda self, point, used: (np.nan, np.nan * point))
    model = fit(records)
    assert model.unsound_ and model.predict(records).tolist() == [1, 0]
