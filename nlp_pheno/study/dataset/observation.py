"""When each patient was under observation."""

from duckdb import DuckDBPyConnection

from nlp_pheno.evidence.records import native_table
from nlp_pheno.sources import EVIDENCE_TABLES, ON_DEMAND_TABLES
from nlp_pheno.sql import literal
from nlp_pheno.study.folder import StudyFolder


def age_on(day: str) -> str:
    """SQL on `persons` for the age in whole years. Without a birth date it is the age that the extract gives."""
    return f"coalesce(({as_number(day)} - {as_number('birth_date')}) // 10000, floor(given_age)::BIGINT)"


def as_number(day: str) -> str:
    """SQL for a date as the number YYYYMMDD. Two of these differ by 10,000 for each whole year."""
    return f"(year({day}) * 10000 + month({day}) * 100 + day({day}))"


def create_observation(db: DuckDBPyConnection, study: StudyFolder) -> None:
    """Make `persons`, with a row for each patient, and `periods`, whose rows of one patient never touch.

    A patient with no observation period of the extract's has one from their first record to their last. A death is
    their last record, and ends any period, as the end of the study's window does.
    """
    record = study.record()
    tables = record.extract.paths(study.extract)
    patients, given = native_table(tables, "patients"), native_table(tables, "observation_periods")
    # A problem's date may be that of an onset long before the record starts.
    dated = [
        f"SELECT patient_id, date, {table == 'problems'} AS is_onset FROM {native_table(tables, table)}"
        for table in ("encounters", *EVIDENCE_TABLES, *ON_DEMAND_TABLES)
    ]
    dated.append(f"SELECT patient_id, index_date, false FROM {patients}")
    until = literal(record.limits.until) if record.limits.until else "NULL::DATE"
    db.execute(f"""
        CREATE TABLE persons AS
        SELECT patient_id, sex, race, site, death_date, birth_date, age AS given_age,
               coalesce(first_seen, first_record) AS first_seen, coalesce(death_date, last_record) AS last_seen,
               least(first_record, first_start) AS first_record
        FROM (
            SELECT patient_id, min(date) FILTER (NOT is_onset) AS first_seen, min(date) AS first_record,
                   max(date) AS last_record
            FROM ({" UNION ALL ".join(dated)}) GROUP BY 1
        ) LEFT JOIN {patients} USING (patient_id)
        LEFT JOIN (SELECT patient_id, min(start_date) AS first_start FROM {given} GROUP BY 1) USING (patient_id);

        CREATE TABLE periods AS
        WITH given AS (
            SELECT patient_id, coalesce(start_date, first_seen) AS first,
                   least(coalesce(end_date, greatest(last_seen, first)), death_date, {until}) AS last
            FROM persons LEFT JOIN {given} USING (patient_id)
        ), marked AS (
            SELECT *, first > max(last) OVER (by_start ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) + 1 AS is_new
            FROM (SELECT DISTINCT * FROM given WHERE first <= last)
            WINDOW by_start AS (PARTITION BY patient_id ORDER BY first, last)
        )
        SELECT patient_id, min(first) AS first, max(last) AS last FROM (
            SELECT *, count(*) FILTER (is_new) OVER (PARTITION BY patient_id ORDER BY first, last) AS run FROM marked
        ) GROUP BY patient_id, run
    """)
