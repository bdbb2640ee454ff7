"""One patient's score as a sum of parts. It reads a single row of each table, and imports nothing heavy."""

from nlp_pheno.errors import UserError
from nlp_pheno.models.explanation import Explanation
from nlp_pheno.sql import fetch, literal, parquet
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.modelling.methods import scorer_of
from nlp_pheno.study.modelling.methods.base import Breakdown
from nlp_pheno.study.modelling.model_files import ModelFiles
from nlp_pheno.study.modelling.validations import validations_of
from nlp_pheno.study.population import database_beside


def explain(folder: PhenotypeFolder, patient_id: str) -> Explanation:
    model, summary = ModelFiles(folder).current()
    with database_beside(folder.score_table) as db:
        own = f"{parquet(folder.score_table)} WHERE patient_id = {literal(patient_id)}"
        rows = fetch(db, f"SELECT score, probability, predicted, reason FROM {own}")
    if not rows:
        raise UserError(
            f"{folder.study.path} has no patient {patient_id!r}. Ids are text: mind leading zeros and case."
        )
    method = scorer_of(model)
    parts = Breakdown(0, [], summary.threshold) if rows[0]["score"] is None else method.explain(folder, patient_id)
    notes = [note for note in (folder.study.warning(), summary.stale, summary.calibration) if note]
    if method.predicts and not validations_of(folder, summary):
        notes.append("These scores have not been validated by chart review in this study.")
    return Explanation(
        **rows[0],
        model=method.name,
        model_title=method.title,
        threshold=parts.threshold,
        unit=method.unit,
        baseline=parts.baseline,
        baseline_title=method.baseline_title,
        contributions=sorted(parts.contributions, key=lambda part: -abs(part.contribution)),
        notes=notes,
    )
