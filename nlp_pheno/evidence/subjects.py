"""Subjects: each patient, once for each phenotype of a batch.

From `observations` on, a table's `patient_id` is the number of a subject, and `own_id` is the patient's. So the SQL of
criteria and features knows nothing of phenotypes, and runs on one phenotype's files too.
"""

from duckdb import DuckDBPyConnection

from nlp_pheno.definitions.batch import Batch


def create_subjects(db: DuckDBPyConnection, batch: Batch) -> None:
    """Make the table `subjects` from the native views. They are numbered from 0, by phenotype and then by patient."""
    everyone = " UNION ".join(
        f"SELECT phenotype, patient_id FROM (SELECT DISTINCT patient_id FROM {rows}), {batch.places} WHERE {among}"
        for rows, among in {"patients": "true", **batch.tables_on_demand}.items()
    )
    db.execute(f"""
        CREATE OR REPLACE TEMP TABLE subjects AS
        SELECT row_number() OVER (ORDER BY phenotype, own_id) - 1 AS patient_id, phenotype, own_id
        FROM ({everyone}) everyone(phenotype, own_id) ORDER BY 1
    """)


def of_subjects(rows: str) -> str:
    """The FROM clause `rows`, which has `phenotype` and patients' own ids, by subject."""
    return f"""(SELECT r.* REPLACE (s.patient_id AS patient_id), own_id
                FROM {rows} r JOIN subjects s ON r.phenotype = s.phenotype AND r.patient_id = own_id)"""
