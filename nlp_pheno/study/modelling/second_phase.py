"""A language model's answers as strata: for drawing validation charts, and for weighting them afterwards."""

from dataclasses import replace

import numpy as np

from nlp_pheno.arrays import Array
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.charts import Charts
from nlp_pheno.study.labelling.model_labels import model_labels
from nlp_pheno.study.labelling.samples import Band, Sample, band_members, samples
from nlp_pheno.study.modelling.first_phase import chance_of_reading
from nlp_pheno.study.modelling.scores import ScoredPopulation
from nlp_pheno.study.population import Population
from nlp_pheno.validation.design import Strata
from nlp_pheno.validation.first_phase import parts_of, permanent_numbers
from nlp_pheno.validation.review import Review
from nlp_pheno.validation.two_phase import CASE, NON_CASE, OUT_OF_FRAME, PARTS, UNREAD, VOID, FirstPhase, Wave
from nlp_pheno.validation.waves import Plan

_SEPARATOR = "; "


def present_parts(folder: PhenotypeFolder, scored: ScoredPopulation) -> Array:
    """Each patient's part of their band, by the answers that the study now has."""
    population, answers = scored.population, model_labels(folder)
    if not answers:
        return np.full(len(population.ids), OUT_OF_FRAME)
    said = np.full(len(population.ids), VOID)
    for part, is_case in ((CASE, True), (NON_CASE, False)):
        said[population.marks([patient for patient, answer in answers.items() if answer.says_case is is_case])] = part
    numbers = permanent_numbers(population.ids, folder.name)
    return parts_of(scored.bands, chance_of_reading(folder, population, numbers, answers), numbers, said)


def planned_strata(bands: Strata, plan: Plan) -> tuple[Strata, list[Band], Array]:
    """A plan's strata, each as a sample stores it, and the chance of a chart in each."""
    used, index, sizes = np.unique(bands.index * len(PARTS) + plan.part, return_inverse=True, return_counts=True)
    is_split, stored = bands.count(plan.part != OUT_OF_FRAME) > 0, []
    for band, part, size in zip(*np.divmod(used, len(PARTS)), sizes, strict=True):
        words = PARTS[part] if is_split[band] else ""
        name = _SEPARATOR.join(filter(None, [bands.names[band], words]))
        stored.append(Band(name, int(size), int(plan.drawn[band, part]), words))
    return Strata([band.name for band in stored], index), stored, plan.chances.ravel()[used]


def in_two_phases(folder: PhenotypeFolder, population: Population, charts: Charts, review: Review) -> Review:
    """The review with its first phase, if any of its charts was drawn by a model's answer.

    The answers are those stored with each sample, so no later answer changes an estimate.
    """
    usable = set(charts.ids)
    used = [sample for sample in samples(folder) if any(chart.patient_id in usable for chart in sample.charts)]
    if charts.weighted_by == "file" or not any(sample.is_two_phase for sample in used):
        return review
    waves, is_new = zip(*(_wave(folder, population, sample, usable) for sample in used), strict=True)
    if charts.weighted_by == "nothing":
        # Most charts came from elsewhere, and are taken to be random within their band.
        others = np.setdiff1d(review.rows, np.concatenate([wave.charts for wave in waves]))
        waves = (Wave(review.bands.index, np.full(len(population.ids), OUT_OF_FRAME), others), *waves)
    phase = FirstPhase.of(waves)
    weights = phase.second_phase_weights(waves, review.rows)
    # As in one phase, patients who joined after the last draw are taken to be like the rest of their band.
    phase = replace(phase, part=np.where(is_new[-1] & (phase.part == OUT_OF_FRAME), UNREAD, phase.part))
    return replace(review, weights=weights, first_phase=phase)


def _wave(folder: PhenotypeFolder, population: Population, sample: Sample, usable: set[str]) -> tuple[Wave, Array]:
    """A stored sample among the present patients, and which of them are known to have joined since."""
    whole = [band.name.removesuffix(_SEPARATOR + band.part) for band in sample.bands]
    band = np.array([*map(whole.index, whole), len(whole)])
    part = np.array([*(PARTS.index(each.part) if each.part else OUT_OF_FRAME for each in sample.bands), OUT_OF_FRAME])
    number, listed = {each.name: place for place, each in enumerate(sample.bands)}, band_members(folder, sample)
    stratum = np.array([number.get(listed.get(patient, sample.unlisted_band), -1) for patient in population.ids])
    rows = population.rows([chart.patient_id for chart in sample.charts if chart.patient_id in usable])
    return Wave(band[stratum], part[stratum], rows), stratum < 0
