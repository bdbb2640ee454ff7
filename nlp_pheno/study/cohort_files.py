"""A phenotype's cohort and its attrition table. They follow from patients.parquet and the scores."""

import pyarrow as pa
from duckdb import DuckDBPyConnection

from nlp_pheno.cohorts.attrition import AttritionRow, count_attrition
from nlp_pheno.cohorts.coverage import Coverage
from nlp_pheno.cohorts.membership import groups_query
from nlp_pheno.evidence.records import native_table
from nlp_pheno.sources import available_sources
from nlp_pheno.sql import identifier, literal, open_database, parquet, parquet_as, write_parquet
from nlp_pheno.study.folder import PhenotypeFolder, StudyFolder, StudyRecord
from nlp_pheno.study.report_files import RESULT
from nlp_pheno.study.spreadsheets import write_csv
from nlp_pheno.study.written import writing
from nlp_pheno.tables import PATIENTS


def coverage(study: StudyFolder, record: StudyRecord) -> Coverage:
    encounters = native_table(record.extract.paths(study.extract), "encounters")
    with open_database(study.work) as db:
        has_specialties = bool(db.sql(f"SELECT 1 FROM {encounters} WHERE specialty NOT NULL LIMIT 1").fetchall())
    return Coverage(available_sources(record.extract.tables), has_specialties, **dict(record.limits))


def groups_of(folder: PhenotypeFolder, only: str = "true", scores: str | None = None) -> str:
    """A FROM clause for `membership.groups_query`, with the study's own scores unless others are given."""
    patients, scores = parquet_as(folder.patients, PATIENTS), scores or parquet(folder.score_table)
    return f"({groups_query(folder.lexicon(), f'(FROM {patients} WHERE {only})', f'(FROM {scores} WHERE {only})')})"


def cohort_query(folder: PhenotypeFolder) -> str:
    return f"""SELECT patient_id, "group", index_date, incident, reason, undecided, age, sex, race, site
               FROM {groups_of(folder)} ORDER BY patient_id"""


def cases_by_phenotype(folders: list[PhenotypeFolder]) -> pa.Table:
    is_case = """CASE WHEN "group" <> 'excluded' AND NOT undecided THEN "group" = 'case' END"""
    each = (f"SELECT patient_id, {n} AS place, {is_case} AS is_case FROM {groups_of(f)}" for n, f in enumerate(folders))
    columns = (f"any_value(is_case) FILTER (place = {n}) AS {identifier(f.name)}" for n, f in enumerate(folders))
    with open_database(folders[0].study.work) as db:
        query = f"SELECT patient_id, {', '.join(columns)} FROM ({' UNION ALL '.join(each)}) GROUP BY 1 ORDER BY 1"
        return db.sql(query).to_arrow_table()


def attrition_of(db: DuckDBPyConnection, folder: PhenotypeFolder) -> list[AttritionRow]:
    limits = Coverage((), **dict(folder.study.record().limits))
    return count_attrition(db, f"FROM {groups_of(folder)}", folder.lexicon(), limits)


def write_cohort(folder: PhenotypeFolder) -> tuple[dict[str, int], dict[str, int]]:
    """Returns the patients in each group, and the undecided ones by reason."""
    with open_database(folder.study.work) as db:
        write_parquet(db, cohort_query(folder), folder.cohort)
        rows = ", ".join(
            f"({literal(step)}, {patients}, {'NULL::BIGINT' if removed is None else removed}, '{branch}')"
            for step, patients, removed, branch in attrition_of(db, folder)
        )
        with writing(folder, folder.attrition, RESULT) as partial:
            write_csv(db, f"FROM (VALUES {rows}) steps(step, patients, removed, branch)", partial)
        groups, undecided = (
            dict(
                db.sql(f"SELECT {key}, count(*) FROM {parquet(folder.cohort)} {only} GROUP BY 1 ORDER BY 1").fetchall()
            )
            for key, only in (('"group"', ""), ("reason", "WHERE undecided"))
        )
    return groups, undecided
