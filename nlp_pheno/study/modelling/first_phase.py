"""Which patients a language model reads, and each one's chance of that."""

from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from nlp_pheno.arrays import Array
from nlp_pheno.errors import UserError
from nlp_pheno.files import fingerprint, replacing
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.labels import verdicts
from nlp_pheno.study.labelling.model_labels import Selection
from nlp_pheno.study.modelling.methods import method_of
from nlp_pheno.study.modelling.model_files import ModelFiles
from nlp_pheno.study.modelling.scores import ScoredPopulation, read_scored
from nlp_pheno.study.population import Population
from nlp_pheno.validation.first_phase import chances, permanent_numbers, reading_order

# Each file holds one choice: the band of every patient who could be chosen, and the position of those who were.
_PLANS = ".assistant_plans"


def choose_for_model(
    folder: PhenotypeFolder, charts: int, selection: Selection = "bands", *, dry_run: bool = False
) -> list[str]:
    """The ids of up to `charts` patients, to be read in this order. More `charts` extend the same list.

    The choice is stored for `sample`, unless it is a `dry_run`. It does not depend on the answers so far.
    """
    if charts < 1:
        raise UserError("Ask for at least 1 chart.")
    scored = read_scored(folder)
    ids = scored.population.ids
    order = _order(folder, scored, selection)
    if not len(order):
        whom = {"cases": "a case", "labelled": "labelled by people"}.get(selection, "scored")
        raise UserError(f"No eligible patient is {whom}, so there is no chart to read.")
    chosen = order[:charts]
    # Who was labelled can depend on earlier answers, so those patients are no first phase.
    if not dry_run and selection != "labelled":
        # The uncertain are taken with certainty: each is a band of one.
        band = np.arange(len(ids)) if selection == "uncertain" else scored.bands.index
        listed = chosen if selection == "uncertain" else order
        position = np.where(np.arange(len(listed)) < charts, np.arange(len(listed)), -1)
        plan = pa.table({"patient_id": pa.array(ids[listed], pa.string()), "band": band[listed], "position": position})
        name = fingerprint(ids[chosen].tolist(), np.bincount(band[listed]).tolist())
        (folder.home / _PLANS).mkdir(exist_ok=True)
        with replacing(folder.home / _PLANS / f"{name}.parquet") as partial:
            pq.write_table(plan, partial)
    return list(ids[chosen])


def _order(folder: PhenotypeFolder, scored: ScoredPopulation, selection: Selection) -> Array:
    ids = scored.population.ids
    if selection == "uncertain":
        margin = np.abs(method_of(ModelFiles(folder).current()[0]).margin(folder, ids, scored.score))
        return np.asarray(np.lexsort((permanent_numbers(ids, "ties"), margin))[: np.isfinite(margin).sum()])
    numbers = permanent_numbers(ids, folder.name)
    if selection == "labelled":
        rows = np.argsort(numbers, kind="stable")
        return np.asarray(rows[scored.population.marks(list(verdicts(folder)))[rows]])
    order = reading_order(scored.bands, scored.cases, numbers)
    return order[scored.cases[order]] if selection == "cases" else order


def chance_of_reading(
    folder: PhenotypeFolder, population: Population, numbers: Array, answered: Collection[str]
) -> Array:
    """Each patient's chance under any stored choice. Those whose permanent number is below it were asked about.

    A choice that was not read to its end counts as far as its last answer.
    """
    chance = np.zeros(len(numbers))
    for path in (folder.home / _PLANS).glob("*.parquet"):
        plan = pq.read_table(path)
        ids, band, position = (plan[name].to_numpy() for name in ("patient_id", "band", "position"))
        last = max((place for place, patient in enumerate(ids[position >= 0]) if patient in answered), default=-1)
        rows = population.rows(ids)
        here, read = rows >= 0, (position >= 0) & (position <= last)
        if here.any():
            np.maximum.at(chance, rows[here], chances(band[here], numbers[rows[here]], read[here]))
    return chance
