"""`sample`: drawing charts for review."""

import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from nlp_pheno.arrays import Array
from nlp_pheno.errors import UserError
from nlp_pheno.models.stored import StoredModel
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.charts import trained_on, validation_patients
from nlp_pheno.study.labelling.label_database import Purpose, now
from nlp_pheno.study.labelling.labels import Verdict, verdicts
from nlp_pheno.study.labelling.model_training import kept_for_validation
from nlp_pheno.study.labelling.samples import OUTSIDE, Band, Chart, Design, Sample, samples, store_sample
from nlp_pheno.study.modelling.methods import method_of
from nlp_pheno.study.modelling.model_files import ModelFiles, read_training
from nlp_pheno.study.modelling.scores import ScoredPopulation, read_scored
from nlp_pheno.study.modelling.second_phase import planned_strata, present_parts
from nlp_pheno.study.written import write_table
from nlp_pheno.validation.allocation import allocate_to_bands, room_for_training
from nlp_pheno.validation.design import Strata
from nlp_pheno.validation.results import Measure
from nlp_pheno.validation.waves import Plan, Progress, plan_wave


def draw_sample(
    folder: PhenotypeFolder,
    charts: int = 200,
    purpose: Purpose | None = None,
    design: Design | None = None,
    seed: int = 0,
    two_reviewers: float = 0.0,
    measure: Measure | None = None,
) -> Sample:
    """Draw charts that nobody has labelled or drawn, and store each one's chance.

    With no `purpose`, they are for validation once there is a model that was trained or imported, else for training.
    """
    if charts < 1 or seed < 0 or not 0 <= two_reviewers <= 1:
        raise UserError("Ask for at least 1 chart, a seed of 0 or more, and a share for two reviewers from 0 to 1.")
    with folder.study.writing():
        model, summary = ModelFiles(folder).current()
        learnt = bool(trained_on(folder, model.id))
        purpose = _purpose(purpose, design, measure, ready=model.kept or learnt or summary.is_defined)
        # Once labels have shaped a model, the charts that teach it most are those that it is least sure of.
        design = design or ("uncertain" if purpose == "training" and learnt else "bands")
        scored, earlier, labelled = read_scored(folder), samples(folder), verdicts(folder)
        population, ids = scored.population, scored.population.ids
        free = ~population.marks([*labelled, *(chart.patient_id for old in earlier for chart in old.charts)])
        if not free.any():
            raise UserError("No chart is left to draw: every eligible patient is labelled or in a sample.")
        set_aside = population.marks(list(validation_patients(labelled, earlier)))
        if purpose == "training" and design == "uncertain":
            free &= _not_reserved(scored.bands, free, set_aside, seed)
        if purpose == "validation":
            free &= open_to_validation(folder, ids)
        bands = _bands(folder, model, scored, design, free, charts)
        room = open_to_draw = bands.count(free) * (np.array(bands.names) != OUTSIDE)
        if purpose == "training" and design == "bands":
            room = room_for_training(room, bands.sizes, bands.count(set_aside))
        if not room.any():
            kept = " Those that are left are kept for validation." * bool(open_to_draw.any())
            raise UserError(f'No chart is left to draw with `design="{design}"`.{kept}')
        if charts < np.count_nonzero(room) and not set_aside.any():
            raise UserError(f"Ask for at least {np.count_nonzero(room)} charts, one from each band.")
        if purpose == "validation" and design == "bands":
            plan = _plan(folder, scored, labelled, free, set_aside, charts, measure or "ppv")
            bands, band_counts, chances = planned_strata(bands, plan)
        else:
            counts = allocate_to_bands(charts, room)
            band_counts = list(map(Band, bands.names, map(int, bands.sizes), map(int, counts)))
            chances = counts / open_to_draw.clip(1)

        rng = np.random.default_rng([seed, len(earlier)])
        drawn = [
            rng.choice(np.flatnonzero(free & (bands.index == number)), band.drawn, replace=False)
            for number, band in enumerate(band_counts)
        ]
        rows = rng.permutation(np.concatenate(drawn))
        twice = rng.permutation(len(rows)) < math.ceil(round(two_reviewers * len(rows), 9))
        chosen = [
            Chart(ids[row], bands.names[band], float(chances[band]), bool(both))
            for row, band, both in zip(rows, bands.index[rows], twice, strict=True)
        ]
        sample = Sample(purpose, design, seed, summary.model_id, now(), band_counts, chosen)
        listed = (np.array(bands.names) != sample.unlisted_band)[bands.index]
        members = zip(ids[listed], (bands.names[band] for band in bands.index[listed]), strict=True)
        return replace(sample, id=store_sample(folder, sample, members))


def open_to_validation(folder: PhenotypeFolder, ids: Array) -> Array:
    """Everyone, unless a language model's answers trained the study's model."""
    training = read_training(folder)
    return kept_for_validation(folder, ids) if training and training.model_labels else np.ones(len(ids), dtype=bool)


def _purpose(asked: Purpose | None, design: Design | None, measure: Measure | None, ready: bool) -> Purpose:
    if design == "uncertain" and asked == "validation":
        raise UserError('Charts where the model is least sure cannot validate it. Use `purpose="training"`.')
    if measure and (asked == "training" or design not in (None, "bands")):
        raise UserError("`measure=` is for a validation sample from every band.")
    if asked:
        return asked
    is_ready = design in (None, "bands") and (ready or measure)
    return "validation" if design in ("above-threshold", "controls") or is_ready else "training"


def _not_reserved(bands: Strata, free: Array, set_aside: Array, seed: int) -> Array:
    """The patients that are left once a random part of each band is kept back for validation."""
    spare, rng = np.zeros(len(free), dtype=bool), np.random.default_rng(seed)
    for band, room in enumerate(room_for_training(bands.count(free), bands.sizes, bands.count(set_aside))):
        spare[rng.choice(np.flatnonzero(free & (bands.index == band)), room, replace=False)] = True
    return spare


def _plan(
    folder: PhenotypeFolder,
    scored: ScoredPopulation,
    labelled: Mapping[str, Verdict],
    free: Array,
    set_aside: Array,
    charts: int,
    measure: Measure,
) -> Plan:
    """Allocate validation charts, from the scores, any model's answers, and the labels of earlier samples."""
    population = scored.population
    read = set_aside & population.marks([patient for patient, found in labelled.items() if found.label])
    cases = read & population.marks([patient for patient, found in labelled.items() if found.label == "definite"])
    guess = np.where(scored.cases, 0.8, 0.2 * population.has_evidence)
    probability = np.where(np.isnan(scored.probability), guess, scored.probability)
    so_far = Progress(free, set_aside, read, cases)
    return plan_wave(charts, measure, scored.bands, scored.cases, probability, present_parts(folder, scored), so_far)


def _bands(
    folder: PhenotypeFolder, model: StoredModel, scored: ScoredPopulation, design: Design, free: Array, charts: int
) -> Strata:
    if design == "bands":
        return scored.bands
    if design == "uncertain":
        name = "least sure"
        members = method_of(model).least_sure(folder, scored.population.ids, scored.score, free, charts)
    elif design == "pool":
        name, members = "the coded pool", scored.population.in_pool
    elif design == "controls":
        name, members = "controls", scored.group == "control"
    else:
        name, members = "cases", scored.cases
    return Strata.first_that_fits({name: members, OUTSIDE: ~members})


def write_worksheet(folder: PhenotypeFolder, sample: Sample, path: Path) -> None:
    """Write a CSV to fill in and import. It shows no score or band, and has a row for each reviewer of a chart."""
    ids = [chart.patient_id for chart in sample.charts for _ in range(1 + chart.two_reviewers)]
    blank = pa.nulls(len(ids), pa.string())
    table = pa.table(
        {"patient_id": ids, "label": blank, "reviewer": blank, "phenotype": [folder.name] * len(ids), "comment": blank}
    )
    write_table(folder, table, path, f"sheet of sample {sample.id}")
