"""Allowing, in a validation, for the labelled charts that no random sample drew."""

import numpy as np

from nlp_pheno.arrays import Array
from nlp_pheno.errors import UserError
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.charts import Charts, usable_charts
from nlp_pheno.study.labelling.labels import verdicts
from nlp_pheno.study.labelling.model_labels import model_labels
from nlp_pheno.study.labelling.samples import samples
from nlp_pheno.study.modelling.scores import ScoredPopulation
from nlp_pheno.validation.picked import compare_picked, with_picked
from nlp_pheno.validation.review import Review

_SURELY = 0.001
_WORSE = (
    "The cohort is wrong more often in {:,} charts that were picked beforehand, and so could not be drawn. "
    "Their labels count too, each for its own patient."
)
_BETTER = (
    "The cohort is right more often in {:,} charts that were picked beforehand, and so could not be drawn. "
    "Training never raises a figure, so these are for the other patients, and understate the whole cohort's."
)


def refuse_picked_disagreements(folder: PhenotypeFolder, scored: ScoredPopulation, charts: Charts) -> None:
    """Charts that `sample` did not draw are taken to be random, unless a language model's answers show otherwise."""
    if charts.weighted_by != "nothing" or not (answers := model_labels(folder)):
        return
    population = scored.population
    yes, no = (population.marks([p for p, each in answers.items() if each.says_case is said]) for said in (True, False))
    is_read, is_labelled = yes | no, population.marks(charts.ids)
    unlabelled, labelled = np.flatnonzero(is_read & ~is_labelled), np.flatnonzero(is_read & is_labelled)
    others = Review(scored.bands, unlabelled, yes[unlabelled], np.ones(len(unlabelled)))
    if compare_picked(others, scored.cases, labelled, yes[labelled], _SURELY).is_worse.any():
        raise UserError(
            "The labelled charts favour those on which the language model and the cohort disagree, so they cannot "
            'stand for the rest. Draw charts with `sample`, giving `purpose="validation"`, and label those too.'
        )


def allow_for_picked(
    folder: PhenotypeFolder, scored: ScoredPopulation, charts: Charts, review: Review
) -> tuple[Review, Array, list[str]]:
    """The review, the label of each of its charts, and notes for the user."""
    if charts.weighted_by != "design":
        return review, charts.labels, []
    at_random = {chart.patient_id for each in samples(folder) if each.design != "uncertain" for chart in each.charts}
    picked = usable_charts(folder, scored.population, verdicts(folder), {"fair": at_random | set(charts.ids)})
    is_worse, is_better = compare_picked(review, scored.cases, picked.rows, picked.cases)
    review, is_added = with_picked(review, picked.rows[is_worse], picked.cases[is_worse])
    notes = [words.format(found.sum()) for words, found in ((_WORSE, is_added), (_BETTER, is_better)) if found.any()]
    return review, np.append(charts.labels, picked.labels[is_worse][is_added]), notes
