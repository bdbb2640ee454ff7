"""How the sources of evidence overlap, and which likely cases the codes would miss."""

import pyarrow as pa

from nlp_pheno.errors import UserError
from nlp_pheno.sql import parquet
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.modelling.model_files import ModelFiles
from nlp_pheno.study.population import database_beside
from nlp_pheno.validation.results import Overlap

_AREAS = {
    "icd9cm": "ICD-9",
    "icd10cm": "ICD-10",
    "billing": "other codes",
    "problem_list": "problem list",
    "procedure": "procedures",
    "exam": "exam",
    "text": "text",
}


def overlap(folder: PhenotypeFolder) -> list[Overlap]:
    """One row for each area of the record in which an eligible patient has defining evidence."""
    with database_beside(folder.patients) as db:
        pairs = db.sql(
            f"""
            WITH areas AS (
                SELECT DISTINCT patient_id,
                    CASE WHEN source = 'billing' AND system IN ('icd9cm', 'icd10cm') THEN system ELSE source END AS area
                FROM {parquet(folder.findings)}
                WHERE defining
                    AND patient_id IN (SELECT patient_id FROM {parquet(folder.patients)} WHERE ineligible IS NULL))
            SELECT one.area, other.area, count(*) FROM areas one JOIN areas other USING (patient_id) GROUP BY ALL
            """
        ).fetchall()
    both = {(one, other): count for one, other, count in pairs}
    found = [area for area in _AREAS if (area, area) in both]
    return [
        Overlap(
            area=_AREAS[area],
            patients=both[area, area],
            also={_AREAS[other]: both.get((area, other), 0) for other in found if other != area},
        )
        for area in found
    ]


def uncoded_cases(folder: PhenotypeFolder) -> pa.Table:
    """Predicted cases with no billing code for the condition, likeliest first. Under a ranking, all with evidence."""
    files = ModelFiles(folder)
    files.current()
    if "diagnoses" not in folder.study.record().extract.tables:
        raise UserError("This study's extract has no diagnoses table, so it cannot tell who has no code.")
    with database_beside(folder.patients) as db:
        return db.sql(
            f"""
            SELECT patient_id, score, probability, scores.first_evidence, scores.laterality, problem_list, exam, text
            FROM {parquet(files.scores)} scores JOIN {parquet(folder.patients)} USING (patient_id)
            WHERE billing = 0 AND coalesce(predicted, score > 0) ORDER BY score DESC, patient_id
            """
        ).to_arrow_table()
