"""One patient's score as a sum of parts. It reads a single row of each table, and imports nothing heavy."""

import math

from nlp_pheno.codes import normalise
from nlp_pheno.errors import UserError
from nlp_pheno.models.addends import SOURCE_TITLES, addends, feature_columns
from nlp_pheno.models.explanation import Contribution, Explanation, Unit
from nlp_pheno.models.stored import CodeWeights, Linear, Ranking, Rule, Votes
from nlp_pheno.sql import literal, parquet
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.modelling.feature_titles import feature_title
from nlp_pheno.study.modelling.model_files import ModelFiles
from nlp_pheno.study.modelling.model_inputs import feature_of, read_features
from nlp_pheno.study.modelling.term_names import PAIRED, REPEATED, SEED_TERM, term_title, weight_in_words
from nlp_pheno.study.modelling.validations import is_validated
from nlp_pheno.study.population import Population, database_beside


def explain(folder: PhenotypeFolder, patient_id: str) -> Explanation:
    files = ModelFiles(folder)
    model, summary = files.current()
    parameters = Ranking() if model.stale else model.parameters
    unit: Unit = (
        "bits"
        if isinstance(parameters, CodeWeights)
        else "log-odds"
        if isinstance(parameters, Linear | Votes)
        else "points"
    )
    baseline, threshold, contributions = 0.0, summary.threshold, []
    with database_beside(files.scores) as db:
        this_patient = f"WHERE patient_id = {literal(patient_id)}"
        query = f"SELECT score, probability, predicted, reason FROM {parquet(files.scores)} {this_patient}"
        if not (rows := db.sql(query).fetchall()):
            raise UserError(
                f"{folder.study.path} has no patient {patient_id}. Ids must match exactly, leading zeros too."
            )
        score, probability, predicted, reason = rows[0]
        if score is not None and isinstance(parameters, CodeWeights):
            query = f"SELECT baseline, threshold, terms, weights FROM {parquet(files.score_terms)} {this_patient}"
            baseline, threshold, terms, weights = db.sql(query).fetchall()[0]
            contributions = list(map(_term_contribution, terms, weights))
    if score is not None and not isinstance(parameters, CodeWeights):
        baseline, contributions = _feature_contributions(folder, parameters, patient_id)
    notes = [note for note in (summary.stale, summary.calibration) if note]
    if summary.predicted is not None and not is_validated(folder, summary.model_id):
        notes.append("This model has not been validated by chart review in this study.")
    return Explanation(
        model=summary.model,
        score=score,
        probability=probability,
        predicted=predicted,
        reason=reason,
        threshold=threshold,
        unit=unit,
        baseline=baseline,
        contributions=sorted(contributions, key=lambda part: -abs(part.contribution)),
        notes=notes,
    )


def _feature_contributions(
    folder: PhenotypeFolder, parameters: Linear | Votes | Rule | Ranking, patient_id: str
) -> tuple[float, list[Contribution]]:
    patient = Population.read(folder, only=[patient_id])
    baseline, parts = addends(
        parameters, patient.columns, read_features(folder, feature_columns(parameters), [patient_id])
    )
    lexicon = folder.lexicon()
    return baseline, [
        Contribution(
            name=part.name,
            title=feature_title(lexicon, part.column) if part.column else part.title,
            value=None if math.isnan(part.values[0]) else part.values[0],
            weight=part.weight,
            contribution=part.contributions[0] + 0.0,
            feature=part.column and feature_of(part.column),
            sources=part.sources,
        )
        for part in parts
        if part.column or part.sources or part.contributions[0]
    ]


def _term_contribution(term: str, weight: float) -> Contribution:
    single = term.removesuffix(REPEATED)
    origin, _, code = ("", "", "") if PAIRED in term else single.partition(":")
    source = "billing" if single == SEED_TERM else origin
    is_code = bool(code) and origin not in SOURCE_TITLES
    return Contribution(
        name=term,
        title=f"{term_title(term)}: {weight_in_words(term, weight)}",
        value=1,
        weight=weight,
        contribution=weight,
        sources=[source] if source in SOURCE_TITLES else [],
        system=origin if is_code else None,
        code=normalise(code) if is_code else None,
    )
