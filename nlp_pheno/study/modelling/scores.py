"""Applying a stored model to every patient, and writing and reading the scores."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from nlp_pheno.arrays import floats, strings
from nlp_pheno.errors import UserError
from nlp_pheno.models.addends import addends, feature_columns
from nlp_pheno.models.odds import Array, expit
from nlp_pheno.models.stored import CodeWeights, Linear, Rule, StoredModel, Votes
from nlp_pheno.sql import literal, parquet, write_parquet
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.modelling.model_files import ModelFiles
from nlp_pheno.study.modelling.model_inputs import ModelInputs, read_features
from nlp_pheno.study.population import Population, database_beside, read_columns
from nlp_pheno.study.spreadsheets import write_csv
from nlp_pheno.validation.design import Strata, probability_bands, ranking_bands, score_bands

if TYPE_CHECKING:
    from collections.abc import Iterable


@dataclass(frozen=True)
class Scores:
    """In the population's order. An empty number is NaN and an empty reason is ""; `predicted` is 1, 0 or NaN."""

    score: Array
    probability: Array
    predicted: Array
    reason: Array
    terms: "Iterable[pa.RecordBatch] | None" = None
    """For code weights, each patient's terms with their weights."""

    def without(self, patients: Array, reason: str | Array) -> "Scores":
        """These patients get no score, are not predicted, and have this reason."""
        return Scores(
            np.where(patients, np.nan, self.score),
            np.where(patients, np.nan, self.probability),
            np.where(patients, 0, self.predicted),
            np.where(patients, np.asarray(reason, dtype=object), self.reason),
            self.terms,
        )


def apply_model(model: StoredModel, inputs: ModelInputs) -> Scores:
    population, parameters = inputs.population, model.parameters
    if isinstance(parameters, CodeWeights):
        from nlp_pheno.study.modelling.code_scores import score_codes

        return score_codes(model, parameters, inputs).without(~population.eligible, population.columns["ineligible"])

    baseline, parts = addends(parameters, population.columns, read_features(inputs.folder, feature_columns(parameters)))
    score = np.full(len(population.ids), baseline, dtype=float)
    for part in parts:
        score += part.contributions
    probability = expit(score) if isinstance(parameters, Linear | Votes) else np.full(len(score), np.nan)
    if model.threshold is not None:
        predicted = (probability if model.gives_probabilities else score) >= model.threshold
    else:
        predicted = score > 0 if isinstance(parameters, Rule) else np.full(len(score), np.nan)
    reason = np.full(len(score), "", dtype=object)
    if isinstance(parameters, Votes):
        predicted &= population.has_evidence
    if isinstance(parameters, Linear) and parameters.needs_evidence:
        beyond = predicted & ~population.has_evidence & ~population.in_pool
        predicted, reason[beyond] = predicted & ~beyond, "has no evidence, and no such patient was labelled"
    scores = Scores(score, probability, predicted.astype(float), reason)
    if isinstance(parameters, Linear) and parameters.pool_only:
        scores = scores.without(~population.in_pool, "outside the model's pool: has none of its codes")
    if isinstance(parameters, Rule):
        scores = scores.without(np.isnan(population.columns["meets_rule"]), "the extract cannot answer the rule")
    return scores.without(~population.eligible, population.columns["ineligible"])


def write_scores(folder: PhenotypeFolder, ids: Array, scores: Scores, model_name: str) -> None:
    """scores.parquet in order of id, with ids exactly as they are, and scores.csv with the highest scores first."""
    files = ModelFiles(folder)
    if scores.terms is not None:
        from nlp_pheno.study.modelling.code_scores import write_terms

        write_terms(files.score_terms, scores.terms)
    numbers = {name: floats(getattr(scores, name)) for name in ("score", "probability", "predicted")}
    texts = {"patient_id": strings(ids), "reason": strings(scores.reason)}
    with database_beside(files.scores) as db:
        db.register("scores", pa.table(texts | numbers))
        query = f"""
            SELECT patient_id, nullif(score, 'NaN'::DOUBLE) AS score, nullif(probability, 'NaN'::DOUBLE) AS probability,
                nullif(predicted, 'NaN'::DOUBLE)::BOOLEAN AS predicted, {literal(model_name)} AS model,
                nullif(reason, '') AS reason, first_evidence, laterality
            FROM scores JOIN {parquet(folder.patients)} USING (patient_id) ORDER BY patient_id"""
        write_parquet(db, query, files.scores)
        write_csv(db, f"FROM {parquet(files.scores)} ORDER BY score DESC NULLS LAST, patient_id", folder.scores)


@dataclass(frozen=True)
class ScoredPopulation:
    """The eligible patients with their current scores. One whom the model passed over ranks below all others."""

    population: Population
    score: Array
    probability: Array
    predicted: Array
    bands: Strata


def read_scored(folder: PhenotypeFolder) -> ScoredPopulation:
    files = ModelFiles(folder)
    _, summary = files.current()
    everyone = Population.read(folder)
    if not everyone.eligible.any():
        raise UserError(f"No patient is eligible. The `reason` column of {folder.scores} says why.")
    population = everyone.subset(everyone.eligible)
    columns = read_columns(files.scores, ["score", "probability", "predicted"])
    score, probability = (columns[name][everyone.eligible] for name in ("score", "probability"))
    score, predicted = np.where(np.isnan(score), -np.inf, score), columns["predicted"][everyone.eligible] == 1
    any_evidence = population.has_evidence | population.in_pool
    if summary.predicted is None:
        bands = ranking_bands(score, population.strata())
    elif summary.mean_probability is not None and summary.threshold is not None:
        bands = probability_bands(probability, predicted, summary.threshold, any_evidence)
    else:
        bands = score_bands(score, predicted, any_evidence)
    return ScoredPopulation(population, score, probability, predicted, bands)
