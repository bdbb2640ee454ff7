"""The labelled charts that may train or judge a model, and how many patients each stands for."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from nlp_pheno.arrays import Array
from nlp_pheno.files import fingerprint
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.label_database import change, select
from nlp_pheno.study.labelling.labels import Verdict, verdicts
from nlp_pheno.study.labelling.samples import Sample, rounds, samples
from nlp_pheno.study.population import Population
from nlp_pheno.validation.design import design_weights, post_stratify

# Samples that stand for less of the study than this, such as a round of uncertain charts alone, are no design for it.
_COVERED = 0.8


@dataclass(frozen=True)
class Charts:
    """Charts labelled definite, possible or no, in order of id. `rows` are their positions in the population."""

    ids: list[str]
    rows: Array
    labels: Array
    weights: Array
    weighted_by: Literal["design", "file", "nothing"]
    left_out: dict[str, int]
    notes: list[str]
    set_aside: frozenset[str] = frozenset()
    """For training charts: the patients who are kept for validation, labelled or not."""

    @property
    def cases(self) -> Array:
        """Whether each chart is labelled definite."""
        return np.asarray(self.labels == "definite")

    @property
    def counts(self) -> dict[str, Any]:
        """The counts of cases, non-cases and unused labels, as fields of `Training`."""
        return {"cases": int(self.cases.sum()), "noncases": int((~self.cases).sum()), "left_out": self.left_out}


@dataclass(frozen=True)
class Weighting:
    """Training weights, whether they calibrate the probabilities, and a sentence that says so."""

    weights: Array
    calibrated: bool
    words: str


def labels_hash(folder: PhenotypeFolder) -> str:
    """A hash that changes whenever a verdict, its weight or its purpose does."""
    labelled = verdicts(folder)
    held_back = validation_patients(labelled, samples(folder))
    return fingerprint(
        [(patient, found.label, found.weight, patient in held_back) for patient, found in labelled.items()]
    )


def validation_patients(labelled: Mapping[str, Verdict], drawn: list[Sample]) -> set[str]:
    """The patients who were sampled or labelled for validation."""
    marked = {patient for patient, found in labelled.items() if "validation" in (e.purpose for e in found.entries)}
    return marked | {chart.patient_id for sample in drawn if sample.purpose == "validation" for chart in sample.charts}


def training_charts(
    folder: PhenotypeFolder, population: Population, given: Mapping[str, Verdict] | None = None, pool_only: bool = False
) -> Charts:
    """The study's labels, or those `given`, less every chart that is set aside for validation."""
    stored = verdicts(folder)
    set_aside = validation_patients(stored, samples(folder)) | validation_patients(given or {}, [])
    barred = {"set aside for validation": set_aside}
    if pool_only:
        barred["outside the pool"] = set(population.ids[~population.in_pool])
    charts = usable_charts(folder, population, stored if given is None else given, barred)
    return replace(charts, set_aside=frozenset(set_aside))


def usable_charts(
    folder: PhenotypeFolder,
    population: Population,
    labelled: Mapping[str, Verdict],
    barred: Mapping[str, Collection[str]],
) -> Charts:
    """Count out the labels that cannot be used, and weight the rest by the samples that drew them."""
    left_out: Counter[str] = Counter()
    ids = []
    for (patient, verdict), row in zip(labelled.items(), population.rows(list(labelled)), strict=True):
        reasons = {
            "not in the study": row < 0,
            "not eligible": row >= 0 and not population.eligible[row],
            **{reason: patient in patients for reason, patients in barred.items()},
            "reviewers disagree": verdict.label is None,
            "undetermined": verdict.label == "undetermined",
        }
        if reason := next((reason for reason, holds in reasons.items() if holds), None):
            left_out[reason] += 1
        else:
            ids.append(patient)
    found = ids, population.rows(ids), np.array([labelled[patient].label for patient in ids], dtype=object)

    given = [labelled[patient].weight for patient in ids]
    counts = ", ".join(f"{reason} {count:,}" for reason, count in left_out.items())
    notes = [f"Labels left out: {counts}."] if counts else []
    if None in given and any(given):
        notes.append(f"The weights given with the labels were not used, since {given.count(None):,} labels have none.")
    if ids and None not in given:
        return Charts(*found, np.array(given), "file", dict(left_out), notes)
    drawn = samples(folder)
    sampled = {chart.patient_id for sample in drawn for chart in sample.charts}
    if ids and 2 * len(sampled.intersection(ids)) >= len(ids):
        return Charts(*found, design_weights(ids, rounds(folder, drawn, ids)), "design", dict(left_out), notes)
    return Charts(*found, np.ones(len(ids)), "nothing", dict(left_out), notes)


def weigh_to_population(charts: Charts, population: Population, among: Array, whom: str) -> Weighting:
    """Training weights that make probabilities right for the patients `among`, and whether they can."""
    strata = population.subset(among).strata()
    chart_strata = strata.index[np.searchsorted(np.flatnonzero(among), charts.rows)]
    stood_for = np.bincount(chart_strata, charts.weights, len(strata.names))
    missed = stood_for == 0
    if charts.weighted_by == "file":
        weights, how = charts.weights, "by the weights given with them"
    elif charts.weighted_by == "design" and charts.weights.sum() >= _COVERED * among.sum():
        weights, how = charts.weights, "by each chart's chance of being drawn"
    else:
        weights = post_stratify(charts.weights, chart_strata, strata.sizes)
        how = "by kind of evidence, which assumes that within each kind the charts were chosen at random"
    if charts.weighted_by != "nothing":
        # A fair draw can pass over a small stratum by chance, and is none the worse for it.
        missed &= strata.sizes > 3 * among.sum() / len(charts.ids)
    if missed.any():
        names = ", ".join(f'"{strata.names[stratum]}"' for stratum in np.flatnonzero(missed))
        words = f"Probabilities are uncalibrated: no labelled patient is in the group {names}."
        return Weighting(weights, False, words)
    return Weighting(weights, True, f"Probabilities are calibrated to {whom}: the labels were weighted {how}.")


def record_training(folder: PhenotypeFolder, model_id: str, patients: list[str]) -> None:
    """Record the charts that trained a model, so that they never validate it."""
    if patients:
        change(folder.study, "INSERT OR IGNORE INTO trained VALUES (?, ?)", [(model_id, each) for each in patients])


def trained_on(folder: PhenotypeFolder, model_id: str) -> set[str]:
    """The patients whose charts trained this model."""
    return {row[0] for row in select(folder.study, "SELECT patient_id FROM trained WHERE model_id = ?", model_id)}
