"""`sample`: drawing charts for review."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from nlp_pheno.arrays import Array
from nlp_pheno.errors import UserError
from nlp_pheno.models.stored import StoredModel
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.charts import trained_on
from nlp_pheno.study.labelling.label_database import Purpose, now
from nlp_pheno.study.labelling.labels import verdicts
from nlp_pheno.study.labelling.samples import OUTSIDE, Band, Chart, Design, Sample, samples, store_sample
from nlp_pheno.study.modelling.methods import method_of
from nlp_pheno.study.modelling.model_files import ModelFiles
from nlp_pheno.study.modelling.scores import ScoredPopulation, read_scored
from nlp_pheno.study.spreadsheets import write_table
from nlp_pheno.validation.design import LOWEST_BAND_SHARE, Strata, allocate, allocate_to_bands


def draw_sample(
    folder: PhenotypeFolder,
    charts: int = 200,
    purpose: Purpose | None = None,
    design: Design = "bands",
    seed: int = 0,
    two_reviewers: float = 0.0,
) -> Sample:
    """Draw charts that nobody has labelled or drawn, and store each one's chance.

    With no `purpose`, they are for validation once there is a model that was trained or imported, else for training.
    """
    if charts < 1 or seed < 0 or not 0 <= two_reviewers <= 1:
        raise UserError("Ask for at least 1 chart, a seed of 0 or more, and a share for two reviewers from 0 to 1.")
    with folder.study.writing():
        model, summary = ModelFiles(folder).current()
        purpose = _purpose(
            purpose, design, ready=not model.stale and (model.kept or bool(trained_on(folder, model.id)))
        )
        scored, earlier = read_scored(folder), samples(folder)
        ids = scored.population.ids
        taken = scored.population.rows(
            [*verdicts(folder), *(chart.patient_id for old in earlier for chart in old.charts)]
        )
        free = ~np.isin(np.arange(len(ids)), taken)
        if not free.any():
            raise UserError("No chart is left to draw: every eligible patient is labelled or in a sample.")
        if design in ("uncertain", "above-threshold") and summary.predicted is None:
            raise UserError(f'`design="{design}"` needs a model, and these patients are only ranked. Train one first.')
        bands = _bands(folder, model, scored, design, free, charts)
        room = np.bincount(bands.index[free], minlength=len(bands.names)) * (np.array(bands.names) != OUTSIDE)
        if not room.any():
            raise UserError(f'No chart is left to draw with `design="{design}"`.')
        spare_half = purpose == "training" and design == "bands" and all(old.purpose == "training" for old in earlier)
        counts = allocate_to_bands(charts, (room + 1) // 2 if spare_half else room, LOWEST_BAND_SHARE[purpose])
        counts += allocate(charts - counts.sum(), room - counts)
        if ((counts == 0) & (room > 0)).any():
            raise UserError(f"Ask for at least {np.count_nonzero(room)} charts, one from each band.")

        rng = np.random.default_rng([seed, len(earlier)])
        drawn = [
            rng.choice(np.flatnonzero(free & (bands.index == band)), count, replace=False)
            for band, count in enumerate(counts)
        ]
        rows = rng.permutation(np.concatenate(drawn))
        twice = rng.permutation(len(rows)) < math.ceil(round(two_reviewers * len(rows), 9))
        sample = Sample(
            purpose,
            design,
            seed,
            summary.model_id,
            now(),
            [
                Band(name, int(size), int(count))
                for name, size, count in zip(bands.names, bands.sizes, counts, strict=True)
            ],
            [
                Chart(ids[row], bands.names[band], float(counts[band] / room[band]), bool(both))
                for row, band, both in zip(rows, bands.index[rows], twice, strict=True)
            ],
        )
        listed = bands.index != bands.names.index(sample.largest_band)
        members = zip(ids[listed], (bands.names[band] for band in bands.index[listed]), strict=True)
        return replace(sample, id=store_sample(folder, sample, members))


def _purpose(asked: Purpose | None, design: Design, ready: bool) -> Purpose:
    if design == "uncertain" and asked == "validation":
        raise UserError('Charts where the model is least sure cannot validate it. Use `purpose="training"`.')
    if asked:
        return asked
    return "validation" if design == "above-threshold" or (design == "bands" and ready) else "training"


def _bands(
    folder: PhenotypeFolder, model: StoredModel, scored: ScoredPopulation, design: Design, free: Array, charts: int
) -> Strata:
    if design == "bands":
        return scored.bands
    if design == "uncertain":
        name, members = (
            "least sure",
            method_of(model).least_sure(folder, scored.population.ids, scored.score, free, charts),
        )
    elif design == "pool":
        name, members = "the coded pool", scored.population.in_pool
    else:
        name, members = "above the threshold", scored.predicted
    return Strata.first_that_fits({name: members, OUTSIDE: ~members})


def write_worksheet(folder: PhenotypeFolder, sample: Sample, path: Path) -> None:
    """A CSV to fill in and import. It shows neither score nor band, and has two rows for a chart with two reviewers."""
    ids = [chart.patient_id for chart in sample.charts for _ in range(1 + chart.two_reviewers)]
    blank = pa.nulls(len(ids), pa.string())
    table = pa.table({"patient_id": ids, "label": blank, "reviewer": blank, "phenotype": [folder.name] * len(ids)})
    write_table(table, path)
