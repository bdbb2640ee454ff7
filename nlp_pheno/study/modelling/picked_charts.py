"""Allowing, in a validation, for the labelled charts that no random sample drew."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from nlp_pheno.arrays import Array
from nlp_pheno.errors import UserError
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.charts import Charts, usable_charts
from nlp_pheno.study.labelling.labels import Verdict, verdicts
from nlp_pheno.study.labelling.model_labels import model_labels, outdated_model_labels
from nlp_pheno.study.labelling.samples import samples
from nlp_pheno.study.modelling.scores import ScoredPopulation
from nlp_pheno.validation.picked import compare_picked, with_picked
from nlp_pheno.validation.review import Review

_SURELY = 0.001
_FAVOURED = (
    "The labelled charts favour those on which the language model and the cohort disagree, so they cannot stand for "
    "the rest."
)
_WORSE = (
    "The cohort is wrong more often in {:,} charts that were picked beforehand, and so could not be drawn. "
    "Their labels count too, each for its own patient."
)
_WHOLE = "{:,} picked charts are all that a band has with their model-labelled answer, so their labels count too."
_BETTER = (
    "The cohort is right more often in {:,} charts that were picked beforehand, and so could not be drawn. "
    "Training never raises a figure, so these are for the other patients, and understate the whole cohort's."
)


def without_picked_disagreements(
    folder: PhenotypeFolder, scored: ScoredPopulation, charts: Charts, labelled: Mapping[str, Verdict]
) -> Charts:
    """Charts are taken to be labelled at random, unless a language model's answers show otherwise.

    Then only those that `sample` drew may judge, and only if those were not chosen among in the same way.
    """
    answers = outdated_model_labels(folder) | model_labels(folder)
    if charts.weighted_by == "file" or not answers:
        return charts
    population, validating = scored.population, [each for each in samples(folder) if each.purpose == "validation"]
    yes, no = (population.marks([p for p, each in answers.items() if each.says_case is said]) for said in (True, False))
    drawn = {chart.patient_id for sample in validating for chart in sample.charts}

    def favours_disagreements(chosen: Collection[str], among: Array) -> bool:
        is_chosen = population.marks(list(chosen))
        rows, rest = (np.flatnonzero((yes | no) & among & side) for side in (is_chosen, ~is_chosen))
        others = Review(scored.bands, rest, yes[rest], np.ones(len(rest)))
        return bool(compare_picked(others, scored.cases, rows, yes[rows], _SURELY).is_worse.any())

    if charts.weighted_by == "nothing" and favours_disagreements(charts.ids, yes | no):
        usable = {patient: labelled[patient] for patient in charts.ids}
        fair = usable_charts(folder, population, usable, {"picked, and not drawn": usable.keys() - drawn})
        charts = replace(fair, left_out=charts.left_out | fair.left_out, notes=[*charts.notes, *fair.notes])
        if not charts.ids:
            raise UserError(f'{_FAVOURED} Draw charts with `sample`, giving `purpose="validation"`, and label them.')
    # A sample with two phases is weighted within the answers, so no choice by those can tilt it.
    is_one_phase = not any(sample.is_two_phase for sample in validating)
    if is_one_phase and favours_disagreements(charts.ids, population.marks(list(drawn))):
        raise UserError(f"{_FAVOURED} Label the rest of the sample.")
    return charts


def allow_for_picked(
    folder: PhenotypeFolder, scored: ScoredPopulation, charts: Charts, review: Review
) -> tuple[Review, Array, list[str]]:
    """The review, the label of each of its charts, and notes for the user."""
    if charts.weighted_by != "design":
        return review, charts.labels, []
    at_random = {chart.patient_id for each in samples(folder) if each.design != "uncertain" for chart in each.charts}
    picked = usable_charts(folder, scored.population, verdicts(folder), {"fair": at_random | set(charts.ids)})
    is_worse, is_better = compare_picked(review, scored.cases, picked.rows, picked.cases)
    review, is_added = with_picked(review, picked.rows, picked.cases, is_worse)
    found = {_WORSE: is_added & is_worse, _WHOLE: is_added & ~is_worse, _BETTER: is_better & ~is_added}
    notes = [words.format(which.sum()) for words, which in found.items() if which.any()]
    return review, np.append(charts.labels, picked.labels[is_added]), notes
