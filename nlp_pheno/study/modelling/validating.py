"""`validate`: how right the cohort is, judged on charts that did not train the model."""

from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from nlp_pheno.arrays import Array
from nlp_pheno.errors import UserError
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.charts import Charts, labels_hash, trained_on, usable_charts, validation_patients
from nlp_pheno.study.labelling.label_files import read_label_file, store_entries
from nlp_pheno.study.labelling.labels import Verdict, settle, verdicts
from nlp_pheno.study.labelling.model_labels import outdated_notes
from nlp_pheno.study.labelling.samples import could_be_drawn, samples
from nlp_pheno.study.modelling.methods import method_of
from nlp_pheno.study.modelling.model_agreement import model_agreement
from nlp_pheno.study.modelling.model_files import ModelFiles
from nlp_pheno.study.modelling.picked_charts import allow_for_picked, without_picked_disagreements
from nlp_pheno.study.modelling.sampling import open_to_validation
from nlp_pheno.study.modelling.scores import ScoredPopulation, read_scored
from nlp_pheno.study.modelling.second_phase import in_two_phases
from nlp_pheno.study.modelling.validations import save_validation
from nlp_pheno.study.population import Population, read_columns
from nlp_pheno.study.written import forget_report
from nlp_pheno.validation.accuracy import estimate_accuracy
from nlp_pheno.validation.discrimination import band_yields, curves, population_scores, yield_by_probability
from nlp_pheno.validation.intervals import agreement
from nlp_pheno.validation.results import Accuracy, Estimate, Possible, Validation
from nlp_pheno.validation.review import Review
from nlp_pheno.validation.thresholds import ValidationTargets, plan_more_charts, threshold_estimates, wanted_thresholds

_DESIGNS = {
    "design": "Charts were drawn at random, and are weighted by their chance of being drawn.",
    "file": "Charts are weighted by the weights given with them, scaled to the size of each score band.",
    "nothing": "These charts were not drawn by `sample`. They are weighted to the size of each score band, "
    "which is right only if they were chosen at random within it.",
}
_TWO_PHASES = (
    "The sample had two phases: a language model read charts first, and people's were drawn within its answers, more "
    "often where it disagreed with the cohort. The weights allow for that, and only people's labels count."
)
_SOME_DRAWN = (
    "Most of these charts were not drawn by `sample`. Their weights are right only if they were chosen at random "
    "within each score band."
)
_UNDECIDED = "Undecided patients are not in the cohort, so a true case among them counts as missed."


def validate(
    folder: PhenotypeFolder,
    labels: Path | None = None,
    possible: Possible = "non-case",
    targets: ValidationTargets | None = None,
) -> Validation:
    """Judge the cohort by the study's validation charts, or by the labels in a file, and store the result."""
    targets = targets or ValidationTargets()
    with folder.study.writing_results():
        files = ModelFiles(folder)
        model, summary = files.current()
        entries, trained = read_label_file(folder, labels)[0] if labels else [], trained_on(folder, model.id)
        labelled, notes = (settle(entries), []) if labels else _validation_labels(folder)
        if model.origin == "imported":
            # Its own study knows which charts trained it. Here only their purpose does.
            trained |= {patient for patient, found in labelled.items() if found.entries[-1].purpose == "training"}
        charts = usable_charts(folder, Population.read(folder), labelled, {"used to train this model": trained})
        if not charts.ids:
            fix = 'Draw some with `sample`, giving `purpose="validation"`, and label them.'
            raise UserError(" ".join(["No labelled chart can judge this cohort.", *charts.notes, fix]))
        scored = read_scored(folder)
        charts = without_picked_disagreements(folder, scored, charts, labelled)
        held_out = [replace(entry, purpose="validation") for entry in entries if entry.patient_id not in trained]
        store_entries(folder, held_out, is_repurposed=True)

        name = "definition" if summary.is_defined else model.name
        strict, read_as, on_picked = allow_for_picked(folder, scored, charts, _review(folder, scored, charts))
        notes += [*charts.notes, *on_picked, *outdated_notes(folder)]
        judging = scored.population.ids[strict.rows].tolist()
        lenient = replace(strict, cases=read_as != "no")
        review, reverse = (strict, lenient) if possible == "non-case" else (lenient, strict)

        def judge(charts: Review, name: str, among: Array | None = None) -> Accuracy:
            return estimate_accuracy(charts, scored.cases, name, among)

        others = {f"{model.name} model": scored.predicted} if summary.has_side_model else {}
        others |= scored.population.plain_rules(with_own=not summary.is_defined)

        accuracy = judge(review, name)
        auc, brier, ratio = population_scores(review, scored.score, scored.probability)
        partial = accuracy.measures["prevalence"].why_not if review.unreviewed.any() else None
        if partial:
            auc, brier, ratio = (Estimate(why_not=found.why_not or partial) for found in (auc, brier, ratio))
        is_rule = method_of(model).unit == "points"
        thresholds = [] if is_rule else threshold_estimates(review, scored.score, scored.probability)
        twice = [
            (found.readings[0].label, found.readings[1].label) for found in labelled.values() if found.readings[1:]
        ]
        free = ~scored.population.marks([*trained, *verdicts(folder), *labelled])
        free &= open_to_validation(folder, scored.population.ids)
        validation = Validation(
            time=datetime.now(UTC),
            phenotype=folder.name,
            model=model.name,
            model_id=model.id,
            threshold=model.threshold,
            scores_hash=summary.scores_hash,
            cohort_hash=summary.cohort_hash,
            is_defined=summary.is_defined,
            labels_hash=labels_hash(folder),
            synthetic=folder.study.record().synthetic,
            design=_design(charts, review),
            is_two_phase=bool(review.first_phase),
            charts=len(charts.ids),
            left_out=charts.left_out,
            review_modes=Counter(labelled[patient].entries[-1].mode or "imported" for patient in charts.ids),
            possible=possible,
            accuracy=accuracy,
            possible_reversed=judge(reverse, name),
            with_evidence=judge(review, name, scored.population.has_evidence | scored.population.in_pool),
            auc=auc,
            brier=brier,
            calibration_ratio=ratio,
            calibration=yield_by_probability(review, scored.probability),
            bands=band_yields(review),
            curves=None if partial else curves(scored.score[review.rows], review.cases, review.stands_for),
            thresholds=thresholds,
            wanted=wanted_thresholds(thresholds, targets),
            baselines=[estimate_accuracy(review, rule, other) for other, rule in others.items()],
            subgroups={
                column: [judge(review, group or "unknown", groups == group) for group in sorted(set(groups))]
                for column, groups in _subgroups(folder, scored).items()
            },
            agreement=agreement([(str(first), str(second)) for first, second in twice]) if twice else None,
            model_agreement=list(model_agreement(folder, verdicts(folder) | labelled, judging, possible)),
            more_charts=list(plan_more_charts(review, scored.cases, free, accuracy, targets)),
            notes=[*notes, *[_UNDECIDED] * ("undecided" in scored.bands.names)],
        )
        forget_report(folder)
        files.save_model(model.model_copy(update={"kept": True}))
        save_validation(folder, validation)
        return validation


def _validation_labels(folder: PhenotypeFolder) -> tuple[dict[str, Verdict], list[str]]:
    """The labels set aside for validation or, when there is none yet, all labels; and notes for the user."""
    labelled = verdicts(folder)
    set_aside = validation_patients(labelled, samples(folder))
    waiting = len(set_aside - labelled.keys())
    notes = [f"{waiting:,} validation charts have no label yet."] if waiting else []
    labelled = {patient: found for patient, found in labelled.items() if patient in set_aside} or labelled
    if any(found.label is None for found in labelled.values()):
        notes.append("Settle the charts on which reviewers disagree: leaving out hard charts flatters the model.")
    return labelled, notes


def _review(folder: PhenotypeFolder, scored: ScoredPopulation, charts: Charts) -> Review:
    bands = scored.bands
    if charts.weighted_by == "design":
        is_open = np.array(could_be_drawn(folder, set(charts.ids), scored.population.ids.tolist()))
        bands = bands.split_off(~is_open, ", not open to the sample")
    review = Review(bands, scored.population.rows(charts.ids), charts.cases, charts.weights)
    return in_two_phases(folder, scored.population, charts, review)


def _design(charts: Charts, review: Review) -> str:
    if not review.first_phase:
        return _DESIGNS[charts.weighted_by]
    return f"{_DESIGNS['design'] if charts.weighted_by == 'design' else _SOME_DRAWN} {_TWO_PHASES}"


def _subgroups(folder: PhenotypeFolder, scored: ScoredPopulation) -> dict[str, Array]:
    columns = read_columns(folder.patients, texts=["site", "sex", "race"])
    rows = np.searchsorted(columns.pop("patient_id"), scored.population.ids)
    subgroups = {name: values[rows] for name, values in columns.items()}
    if folder.lexicon().cohort.controls:
        subgroups["group"] = scored.group
    return {name: values for name, values in subgroups.items() if len(set(values)) > 1}
