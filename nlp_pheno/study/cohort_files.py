"""Reading cohort.parquet, as everything does that says who is a case."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from nlp_pheno.cohorts.coverage import Coverage
from nlp_pheno.cohorts.membership import IS_CASE, VERDICT
from nlp_pheno.sources import SOURCES, available_sources
from nlp_pheno.sql import identifier, parquet
from nlp_pheno.study.folder import PhenotypeFolder, StudyFolder


def coverage(study: StudyFolder) -> Coverage:
    """What the study's extract holds, and its limits."""
    record = study.record()
    extract = record.extract
    has_specialties = any(map(_has_specialties, extract.paths(study.extract).get("encounters", [])))
    return Coverage(available_sources(extract.tables), has_specialties, systems=extract.systems, **dict(record.limits))


def _has_specialties(encounters: Path) -> bool:
    with pq.ParquetFile(encounters) as file:
        batches = file.iter_batches(columns=["specialty"], use_threads=False)
        return any(rows["specialty"].null_count < len(rows) for rows in batches)


def cohort_details(folder: PhenotypeFolder, only: str = "true") -> str:
    """A FROM clause for the cohort's rows that meet `only`, with each patient's score and evidence.

    A column for each source counts the encounters with a finding that bears on being a case. `uncoded` is null where
    the extract has no billing codes.
    """
    sources = ", ".join(f"relevant_{source} AS {source}" for source in SOURCES)
    cohort, patients, scores = (
        f"(FROM {parquet(table)} WHERE {only})" for table in (folder.cohort, folder.patients, folder.score_table)
    )
    return f"""(
        SELECT c.*, score, probability, predicted, model, s.reason AS score_reason, {sources}, p.billing = 0 AS uncoded,
               has_evidence, meets_rule, ineligible, encounters, p.first_evidence, last_encounter, p.laterality
        FROM {cohort} c JOIN {patients} p USING (patient_id) JOIN {scores} s USING (patient_id))"""


def cases_by_phenotype(folders: list[PhenotypeFolder]) -> pa.Table:
    """A row for each patient and a column for each phenotype, null where it is open whether they are a case.

    For a patient whose index date the extract gives, it is as of that day.
    """
    is_case = f"CASE WHEN ({VERDICT}) NOT NULL THEN {IS_CASE} AND present_at_index END AS is_case"
    each = (f"SELECT patient_id, {n} AS place, {is_case} FROM {parquet(f.cohort)}" for n, f in enumerate(folders))
    columns = (f"any_value(is_case) FILTER (place = {n}) AS {identifier(f.name)}" for n, f in enumerate(folders))
    with folders[0].study.database() as db:
        query = f"SELECT patient_id, {', '.join(columns)} FROM ({' UNION ALL '.join(each)}) GROUP BY 1 ORDER BY 1"
        return db.sql(query).to_arrow_table()
