"""Whether intervals cover the truth, and probabilities match prevalence, on synthetic populations.

python benchmarks/coverage.py [--reviews 500] [--charts 60 100] [--measure ppv] [--models none right random yes]
"""

import argparse
from functools import partial
from itertools import product

import numpy as np

from nlp_pheno.models import CVLasso, LatentClass
from nlp_pheno.models.odds import expit, intercept_shifts
from nlp_pheno.validation.accuracy import estimate_accuracy
from nlp_pheno.validation.allocation import allocate_to_bands
from nlp_pheno.validation.design import post_stratify, probability_bands
from nlp_pheno.validation.first_phase import chances, parts_of, reading_order
from nlp_pheno.validation.review import Review
from nlp_pheno.validation.two_phase import CASE, NON_CASE, PARTS, VOID, FirstPhase, Wave
from nlp_pheno.validation.waves import Progress, plan_wave

# Prevalence, and the share of cases that leave no trace in the record.
CONDITIONS = {
    "rare": (0.01, 0.0),
    "rare, 5% silent": (0.01, 0.05),
    "common": (0.2, 0.0),
    "common, 5% silent": (0.2, 0.05),
}
# Who a simulated language model says is a case, given the truth.
MODELS = {
    "none": None,
    "right": lambda cases, random: cases == (random.random(len(cases)) < 0.95),
    "random": lambda cases, random: random.random(len(cases)) < 0.5,
    "yes": lambda cases, random: np.ones(len(cases), dtype=bool),
}
PATIENTS = 50_000
TRAINING_CHARTS = 200
WITH_EVIDENCE = "sensitivity with evidence"


def population(prevalence, silent, random):
    cases = random.random(PATIENTS) < prevalence
    encounters = 1 + random.poisson(5, PATIENTS)
    recorded = cases & (random.random(PATIENTS) >= silent)
    mistaken = ~cases & (random.random(PATIENTS) < prevalence * 0.7)
    mentions = recorded * (1 + random.binomial(encounters - 1, 0.35)) + mistaken * random.binomial(encounters, 0.12)
    codes = (recorded & (random.random(PATIENTS) < 0.45)) * random.binomial(encounters, 0.5)
    codes += mistaken * random.binomial(encounters, 0.08)
    age = random.normal(60 + 10 * cases, 12)
    features = np.column_stack(
        [age, encounters, np.log1p(codes), codes / encounters, np.log1p(mentions), mentions / encounters]
    )
    return features, cases, np.column_stack([codes, mentions, encounters, age])


def draw(stratum, counts, random):
    return np.concatenate(
        [random.choice(np.flatnonzero(stratum == each), n, replace=False) for each, n in enumerate(counts) if n]
    )


def train(features, cases, has_evidence, bands, charts, random):
    rows = draw(bands.index, allocate_to_bands(charts, bands.sizes), random)
    weights = post_stratify(np.ones(len(rows)), bands.index[rows], bands.sizes)
    features = np.column_stack([features, has_evidence])
    log_odds = CVLasso(resamples=0).fit(features[rows], cases[rows]).decision_function(features)
    without, with_evidence = intercept_shifts(log_odds[rows], cases[rows], weights, has_evidence[rows])
    return expit(log_odds + np.where(has_evidence, with_evidence, without))


class Study:
    """What `assist`, `sample` and faultless reviewers leave for `validate`."""

    def __init__(self, cohorts, cases, measure, random):
        self.cohorts, self.cases, self.measure, self.random = iter(cohorts), cases, measure, random
        self.numbers, self.chance = random.random(PATIENTS), np.zeros(PATIENTS)
        self.answer, self.said = np.full(PATIENTS, VOID), {}
        self.taken, self.waves = np.zeros(PATIENTS, dtype=bool), []
        self.retrain()

    def retrain(self):
        self.probability, self.predicted, self.bands = next(self.cohorts)

    def assist(self, model, charts, selection="bands"):
        if not MODELS[model]:
            return
        if model not in self.said:
            self.said[model] = np.where(MODELS[model](self.cases, self.random), CASE, NON_CASE)
        read = np.zeros(PATIENTS, dtype=bool)
        if selection == "uncertain":
            read[np.argsort(abs(self.probability - 0.5))[:charts]] = True
            chance = 1.0 * read
        else:
            read[reading_order(self.bands, self.predicted, self.numbers)[:charts]] = True
            chance = chances(self.bands.index, self.numbers, read)
        self.chance, self.answer = np.maximum(self.chance, chance), np.where(read, self.said[model], self.answer)

    def sample(self, charts, labelled=1.0):
        part = parts_of(self.bands, self.chance, self.numbers, self.answer)
        so_far = Progress(~self.taken, self.taken, self.taken, self.taken & self.cases)
        plan = plan_wave(charts, self.measure, self.bands, self.predicted, self.probability, part, so_far)
        stratum = np.where(self.taken, -1, self.bands.index * len(PARTS) + plan.part)
        rows = self.random.permutation(draw(stratum, plan.drawn.ravel(), self.random))[: round(labelled * charts)]
        self.taken[rows] = True
        self.waves.append(Wave(self.bands.index, plan.part, rows))

    def review(self):
        rows, phase = np.flatnonzero(self.taken), FirstPhase.of(self.waves)
        weights = phase.second_phase_weights(self.waves, rows)
        return Review(self.bands, rows, self.cases[rows], weights, phase if phase.chance.any() else None)


def histories(study, model, read, charts):
    """The orders in which a user may do things. The model reads `read` charts in all, and people `charts`."""
    assist, half = partial(study.assist, model), partial(study.sample, charts // 2)
    whole, few = partial(study.sample, charts), partial(assist, read // 4)
    return {
        "plain": [partial(assist, read), whole],
        "sample-first": [half, partial(assist, read), half],
        "more": [few, half, partial(assist, read), half],
        "other-model": [partial(study.assist, "random", read // 4), half, partial(assist, read), half],
        "uncertain": [partial(assist, read // 4, "uncertain"), whole],
        "retrain": [partial(assist, read), half, study.retrain, half],
        "unfinished": [partial(assist, read), partial(study.sample, 2 * charts, 0.5)],
    }


def measure(name, options):
    random = np.random.default_rng(1)
    features, cases, counts = population(*CONDITIONS[name], random)
    has_evidence = counts[:, :2].any(axis=1)
    first = LatentClass({0: "code", 1: "mention"}, 2, age=3).fit(counts).predict_proba(counts)[:, 1]
    ranked = probability_bands(first, first >= 0.5, 0.5, has_evidence)
    fits = [train(features, cases, has_evidence, ranked, TRAINING_CHARTS, random) for _ in range(options.trainings)]
    ratios = np.array([probability.mean() / cases.mean() for probability in fits])
    within = f"{(abs(ratios - 1) <= 0.2).sum()}/{options.trainings}"
    print(f"{name}: mean probability / prevalence, median {np.median(ratios):.2f}; within a fifth in {within}")

    cohorts = [(fits[0], fits[0] >= 0.5, probability_bands(fits[0], fits[0] >= 0.5, 0.5, has_evidence))]
    if options.history == "retrain":
        cohorts.insert(0, (first, first >= 0.5, ranked))
    predicted = cohorts[-1][1]
    truths = true_measures(predicted, cases) | {WITH_EVIDENCE: predicted[cases & has_evidence].mean()}
    print("  truth:", ", ".join(f"{key} {truth:.3f}" for key, truth in truths.items()))
    for model, size in product(options.models, options.charts):
        random, found = np.random.default_rng(2), []
        for _ in range(options.reviews):
            study = Study(cohorts, cases, options.measure, random)
            for step in histories(study, model, options.model_charts, size)[options.history]:
                step()
            charts = study.review()
            among = estimate_accuracy(charts, predicted, "", has_evidence).measures["sensitivity"]
            found.append(estimate_accuracy(charts, predicted, "").measures | {WITH_EVIDENCE: among})
        errors = 100 * (np.array([each["ppv"].value for each in found], dtype=float) - truths["ppv"])
        print(
            f"  model {model}, {size} charts:", ", ".join(summary(key, truth, found) for key, truth in truths.items())
        )
        print(f"    PPV's bias {np.nanmean(errors):.2f}, RMSE {np.nanmean(errors**2) ** 0.5:.2f} points", flush=True)


def summary(key, truth, found):
    """The share of intervals that cover the truth, their median width in points, and how many were withheld."""
    limits = np.array([(each[key].low, each[key].high) for each in found if each[key].value is not None])
    if not len(limits):
        return f"{key} withheld"
    covered = np.mean((limits[:, 0] - 1e-9 <= truth) & (truth <= limits[:, 1] + 1e-9))
    withheld = f" ({len(found) - len(limits)} withheld)" * (len(limits) < len(found))
    return f"{key} {covered:.1%} {100 * np.median(np.diff(limits)):.1f}{withheld}"


def true_measures(predicted, cases):
    return {
        "ppv": cases[predicted].mean(),
        "sensitivity": predicted[cases].mean(),
        "specificity": 1 - predicted[~cases].mean(),
        "npv": 1 - cases[~predicted].mean(),
        "f1": 2 * (predicted & cases).sum() / (predicted.sum() + cases.sum()),
        "prevalence": cases.mean(),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reviews", type=int, default=500)
    parser.add_argument("--trainings", type=int, default=20)
    parser.add_argument("--charts", type=int, nargs="+", default=[60, 100], help="read by people")
    parser.add_argument("--model-charts", type=int, default=1000, help="read by the language model")
    parser.add_argument("--measure", default="ppv")
    parser.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS))
    parser.add_argument("--history", default="plain", help="see `histories`")
    parser.add_argument("--conditions", nargs="+", choices=CONDITIONS, default=list(CONDITIONS))
    options = parser.parse_args()
    for condition in options.conditions:
        measure(condition, options)
