"""The latent-class model, fitted on a study's counts and on any labels that it has."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from nlp_pheno.arrays import Array
from nlp_pheno.models.explanation import Contribution
from nlp_pheno.models.latent_class import likelihood
from nlp_pheno.models.latent_class.counts import YES_OR_NO
from nlp_pheno.models.latent_class.fitting import FEW_PATIENTS, Problem
from nlp_pheno.models.latent_class.scoring import log_odds
from nlp_pheno.models.odds import expit
from nlp_pheno.models.stored import StoredModel
from nlp_pheno.reports.charts import Painter
from nlp_pheno.reports.document import Block
from nlp_pheno.reports.study_facts import ModelDescription
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.charts import Charts, weigh_to_population
from nlp_pheno.study.modelling.methods.base import Breakdown, CannotFit, Fitted, Method, Options, Scores
from nlp_pheno.study.modelling.methods.latent_class import words
from nlp_pheno.study.modelling.methods.latent_class.answers import (
    answers_to_fit,
    answers_used,
    check_error_rates,
    not_picked_by_answer,
)
from nlp_pheno.study.modelling.methods.latent_class.inputs import (
    COPIES_OF,
    Input,
    all_inputs,
    everyones_counts,
    inputs_to_weigh,
    patients_of,
    read_counts,
)
from nlp_pheno.study.modelling.methods.latent_class.parameters import LatentClassParameters
from nlp_pheno.study.modelling.model_inputs import ENCOUNTERS, ModelInputs
from nlp_pheno.study.population import Population
from nlp_pheno.validation.discrimination import discrimination
from nlp_pheno.validation.results import Training
from nlp_pheno.validation.thresholds import threshold_table

_FEWEST_LABELS = 10


class LatentClassOptions(Options):
    """The options of `train --model latent-class`."""

    with_model_labels: bool = False
    """Also learn from the answers of `assist`, as labels with an error rate of their own."""


class LatentClass(Method[LatentClassParameters, LatentClassOptions]):
    name, title = "latent-class", "latent-class model"
    parameters_type, options_type, uses_labels = LatentClassParameters, LatentClassOptions, True
    is_additive = False
    baseline_title = "A patient of this age, seen this often, with none of the evidence"

    def __init__(self, model: StoredModel) -> None:
        super().__init__(model)
        for copies, mentions in COPIES_OF.items():
            if copies in self.parameters.inputs and mentions not in self.parameters.inputs:
                raise ValueError(f"the input {copies} needs the input {mentions}")

    @classmethod
    def fit(cls, inputs: ModelInputs, charts: Charts, options: LatentClassOptions) -> Fitted:
        everyone, offered = inputs.population, inputs_to_weigh(inputs)
        population = everyone.subset(everyone.eligible)
        counts = everyones_counts(inputs, offered)
        counts = {name: count[everyone.eligible] for name, count in counts.items()}
        kinds = {name: each.kind for name, each in offered.items()}
        patients, labels = patients_of(population, counts, kinds), np.full(len(population.ids), np.nan)
        # Charts of one class that no sample drew are a list of known cases, which says nothing of the others.
        is_labelled = len(charts.ids) >= _FEWEST_LABELS and (np.ptp(1 * charts.cases) or charts.weighted_by == "design")
        if is_labelled:
            labels[population.rows(charts.ids)] = charts.cases
        labelled = charts.ids if is_labelled else []
        answers = answers_to_fit(inputs, population, labelled, charts) if options.with_model_labels else []
        answered, said = [answer.patient_id for answer in answers], np.full(len(labels), np.nan)
        said[population.rows(answered)] = [answer.says_case for answer in answers]
        problem = Problem(patients, labels, inputs.lexicon.course, said)
        fit = problem.fit()
        accuracy = problem.answer_accuracy(fit.point)
        used, trained = answers_used(answers, accuracy), sorted({*labelled, *answered})
        posteriors = likelihood.class_posteriors(fit.parameters, patients)
        notes = [f"The fit failed ({fit.failure}), so the priors alone decide."] if fit.failure else []
        fair = population.rows(not_picked_by_answer(inputs.folder, answers))
        notes += check_error_rates(labels[fair], said[fair], accuracy)
        parameters = LatentClassParameters.of(fit.parameters, kinds, *words.what_was_seen(patients, posteriors))
        reads = [ENCOUNTERS, *{offered[name].reads for name in kinds}]
        if not is_labelled:
            basis = "model-labelled charts alone" if answers else "no labels"
            calibration = f"The model was fitted with {basis}, so its probabilities are unvalidated and uncalibrated."
            if population.has_evidence.sum() < FEW_PATIENTS:
                calibration += " With so few patients with evidence, its priors decide most of the cohort."
            notes += [f"Labels were not used: it takes {_FEWEST_LABELS}, with cases and non-cases."] * bool(charts.ids)
            training = Training(model=cls.name, model_labels=used, notes=notes)
            return Fitted(cls.new_model(inputs, parameters, reads, calibration), training, trained)
        held_out = expit(problem.held_out(fit))
        weights = weigh_to_population(charts, everyone, everyone.eligible, "").weights
        training = Training(
            model=cls.name,
            parts=[discrimination("cross-validation", held_out, charts.cases, weights)]
            if np.ptp(1 * charts.cases)
            else [],
            thresholds=threshold_table(held_out, charts.cases, weights),
            model_labels=used,
            notes=notes,
            **charts.counts,
        )
        calibration = "Labels guided the fit, but only a validation can show how well its probabilities are calibrated."
        return Fitted(cls.new_model(inputs, parameters, reads, calibration), training, trained, held_out=held_out)

    def score(self, inputs: ModelInputs) -> Scores:
        population = inputs.population
        counts = everyones_counts(inputs, self._inputs(inputs.folder))
        score = log_odds(self.parameters.as_arrays(), patients_of(population, counts, self.parameters.kinds))
        predicted = expit(score) >= (self.model.threshold or 0)
        return Scores(score, expit(score), predicted.astype(float), np.full(len(score), "", dtype=object))

    def explain(self, folder: PhenotypeFolder, ids: list[str]) -> Iterator[Breakdown]:
        """Log-odds do not add up under several classes, so each bar is the change as its input joins those before."""
        population, inputs = Population.read(folder, only=ids), self._inputs(folder)
        counts = read_counts(folder, folder.lexicon(), population, inputs, are_few=True)
        for row in range(len(ids)):
            levels = _levels(self.parameters, population, counts, row)
            contributions = [
                Contribution(
                    name=name,
                    title=words.bar_title(each),
                    value=(count := min(counts[name][row], 1) if each.kind in YES_OR_NO else counts[name][row]),
                    weight=change / count if count else 1,
                    contribution=change,
                    **each.leads_to,
                )
                for (name, each), change in zip(inputs.items(), np.diff(levels), strict=True)
            ]
            yield Breakdown(levels[0], contributions, self.model.threshold)

    def describe(self, folder: PhenotypeFolder, training: Training | None, painter: Painter) -> ModelDescription:
        found = self.description(
            words.METHOD,
            words.what_it_learnt(self.parameters, self._inputs(folder)),
            "The model takes a work-up to be short, so it can take years of miscoding for the condition.",
            "SciPy",
        )
        return replace(found, labels_use="The fit was guided by the labels")

    def training_results(self, training: Training) -> Iterator[Block]:
        yield words.rates_table(self.parameters, {name: name.replace("_", " ") for name in self.parameters.inputs})

    def _inputs(self, folder: PhenotypeFolder) -> dict[str, Input]:
        offered = all_inputs(folder.lexicon())
        if unknown := self.parameters.inputs.keys() - offered.keys():
            raise CannotFit(f"The model weighs {min(unknown)}, which this study's lexicon does not have.")
        return {name: offered[name] for name in self.parameters.inputs}


def _levels(parameters: LatentClassParameters, population: Population, counts: dict[str, Array], row: int) -> Array:
    """One patient's log-odds with every count at zero, and then with each in turn as it is."""
    steps = np.arange(len(counts) + 1)
    so_far = {name: count[row] * (steps > number) for number, (name, count) in enumerate(counts.items())}
    return log_odds(parameters.as_arrays(), patients_of(population.subset(row + 0 * steps), so_far, parameters.kinds))
