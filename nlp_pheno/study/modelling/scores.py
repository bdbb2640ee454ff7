"""Applying a stored model to every patient, and writing and reading the scores."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from nlp_pheno.arrays import Array
from nlp_pheno.columns import read_by_patient, store_table
from nlp_pheno.errors import UserError
from nlp_pheno.files import replacing
from nlp_pheno.models.stored import StoredModel
from nlp_pheno.sql import parquet
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.modelling.methods import method_of
from nlp_pheno.study.modelling.methods.base import Scores
from nlp_pheno.study.modelling.model_files import ModelFiles, ScoringSummary
from nlp_pheno.study.modelling.model_inputs import ModelInputs
from nlp_pheno.study.population import Population, read_columns
from nlp_pheno.study.written import RESULT, write_csv, writing
from nlp_pheno.validation.design import Strata, probability_bands, score_bands

PLACE = """CASE WHEN undecided THEN 'undecided' ELSE "group" END"""


def apply_model(model: StoredModel, inputs: ModelInputs) -> Scores:
    """Every patient's score. One who is not eligible has none."""
    population, scores = inputs.population, method_of(model).score(inputs)
    return scores.without(~population.eligible, population.columns["ineligible"])


@dataclass(frozen=True)
class EarlierScores:
    """Those that a study has on disk, for new ones to be compared with."""

    ids: Array
    score: Array
    predicted: Array
    eligible_ids: Array
    cohort: pa.Table
    """Each patient's `place`, which is their group or else "undecided"."""
    model: StoredModel | None
    summary: ScoringSummary

    @classmethod
    def read(cls, folder: PhenotypeFolder) -> "EarlierScores | None":
        summary = ModelFiles(folder).stored_summary()
        if not (summary and folder.patients.exists() and folder.cohort.exists()):
            return None
        columns = read_columns(folder.score_table, ["score", "predicted"])
        patients = read_columns(folder.patients, texts=["ineligible"])
        eligible = patients["patient_id"][patients["ineligible"] == ""]
        with folder.study.database() as db:
            cohort = db.sql(f"SELECT patient_id, {PLACE} AS place FROM {parquet(folder.cohort)}").to_arrow_table()
        model = None
        with suppress(UserError):
            model = ModelFiles(folder).model()
        return cls(columns["patient_id"], columns["score"], columns["predicted"], eligible, cohort, model, summary)

    def equal(self, ids: Array, scores: Scores) -> bool:
        same = np.array_equal(ids, self.ids) and np.array_equal(scores.predicted, self.predicted, equal_nan=True)
        return same and np.allclose(scores.score, self.score, rtol=0, atol=1e-9, equal_nan=True)


def highest_first(folder: PhenotypeFolder) -> str:
    """A query for the scores in the order in which users get them."""
    return f"FROM {parquet(folder.score_table)} ORDER BY score DESC NULLS LAST, patient_id"


def write_scores(folder: PhenotypeFolder, scores: Scores, model_name: str) -> None:
    """scores.parquet in order of id, with ids exactly as they are, and scores.csv with the highest scores first."""
    if scores.terms is not None:
        with replacing(folder.score_terms) as partial, pq.ParquetWriter(partial, scores.terms.schema) as writer:
            for batch in scores.terms:
                writer.write_batch(batch)
    patients = read_by_patient(folder.patients, ["first_evidence", "laterality"])
    numbers = {name: pa.array(getattr(scores, name), from_pandas=True) for name in ("score", "probability")}
    columns = {
        "patient_id": patients["patient_id"],
        **numbers,
        "predicted": pa.array(scores.predicted == 1, mask=np.isnan(scores.predicted)),
        "model": pa.repeat(model_name, len(patients)),
        "reason": pa.array(scores.reason, pa.string(), mask=scores.reason == ""),
        "first_evidence": patients["first_evidence"],
        "laterality": patients["laterality"],
    }
    store_table(pa.table(columns), folder.score_table)
    with writing(folder, folder.scores, RESULT) as partial, folder.study.database() as db:
        write_csv(db, highest_first(folder), partial)


@dataclass(frozen=True)
class ScoredPopulation:
    """The eligible patients with their scores and groups. One whom the model passed over ranks below all others."""

    population: Population
    score: Array
    probability: Array
    predicted: Array
    """By the model, which may not be what decides the cohort."""
    group: Array
    bands: Strata

    @property
    def cases(self) -> Array:
        """Who is a case in the cohort."""
        return np.asarray(self.group == "case")


def read_scored(folder: PhenotypeFolder) -> ScoredPopulation:
    """The current results, in bands of which none holds both cases and others."""
    _, summary = ModelFiles(folder).current()
    everyone = Population.read(folder)
    if not everyone.eligible.any():
        raise UserError(f"No patient is eligible. The `reason` column of {folder.scores} says why.")
    population = everyone.subset(everyone.eligible)
    columns = read_columns(folder.score_table, ["score", "probability", "predicted"])
    columns |= read_columns(folder.cohort, ["undecided"], ["group", "control_step"])
    score, probability, predicted, group = (
        columns[name][everyone.eligible] for name in ("score", "probability", "predicted", "group")
    )
    score, any_evidence = np.where(np.isnan(score), -np.inf, score), population.has_evidence | population.in_pool
    if summary.mean_probability is not None and summary.threshold is not None and not summary.is_defined:
        bands = probability_bands(probability, group == "case", summary.threshold, any_evidence)
    else:
        # A model beside a definition must not move the estimates of the definition's accuracy.
        bands = score_bands(np.zeros(len(score)) if summary.is_defined else score, group == "case", any_evidence)
    bands = bands.with_last(
        "undecided", ((columns["undecided"] == 1) & (columns["control_step"] == ""))[everyone.eligible]
    )
    return ScoredPopulation(population, score, probability, predicted == 1, group, bands)
