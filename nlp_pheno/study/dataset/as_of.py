"""A phenotype's criteria, judged on each record as it stood on some day.

Each patient and day becomes a patient of its own, with only the rows up to that day, and goes through the very steps
that make the study's cohort. So there is one rule engine, and no later row can reach a verdict.
"""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from duckdb import DuckDBPyConnection

from nlp_pheno.cohorts.decisions import create_people, patients_query
from nlp_pheno.cohorts.episodes import days_met_query
from nlp_pheno.cohorts.grouping import FROM_PATIENTS, cohort_table
from nlp_pheno.cohorts.membership import VERDICT, paths_of
from nlp_pheno.definitions.batch import Batch
from nlp_pheno.evidence.findings import create_findings
from nlp_pheno.evidence.records import create_records, native_table
from nlp_pheno.features.patients import summary_query
from nlp_pheno.sources import EVIDENCE_TABLES
from nlp_pheno.sql import parquet, write_scratch
from nlp_pheno.study.cohort_files import coverage
from nlp_pheno.study.dataset.dated_records import create_dated_records
from nlp_pheno.study.dataset.inputs import Phenotype
from nlp_pheno.study.folder import StudyFolder
from nlp_pheno.study.running.slices import slices_of
from nlp_pheno.tables import EXCLUDED_CODE, NativeTable

_SUBJECTS = "SELECT patient_id, 0 AS phenotype, patient_id AS own_id FROM patients"
_RESOLVED = "CASE WHEN resolved <= cutoff THEN resolved END"


def judge_as_of(db: DuckDBPyConnection, study: StudyFolder, days: str, phenotypes: Mapping[str, Phenotype]) -> None:
    """Make a table of each name in `phenotypes`, with the verdicts for the patient_id and cutoff of the query `days`.

    Its other columns are `is_case`, which is null where that is open, `is_control`, `case_day`, and `last_met`, the
    last day on which a value met the criteria. An undated row may be later than the cutoff, so it is left out.
    """
    db.execute(f"""
        CREATE OR REPLACE TABLE cutoffs AS
        SELECT patient_id AS own_id, cutoff, printf('%010d', row_number() OVER (ORDER BY patient_id, cutoff)) AS key
        FROM (SELECT DISTINCT patient_id, cutoff FROM ({days}) WHERE cutoff NOT NULL)
    """)
    for name in phenotypes:
        columns = "patient_id VARCHAR, cutoff DATE, is_case BOOLEAN, is_control BOOLEAN, case_day DATE, last_met DATE"
        db.execute(f"CREATE OR REPLACE TABLE {name} ({columns})")
    if not db.sql("FROM cutoffs LIMIT 1").fetchall():
        return
    with study.scratch() as scratch:
        tables = _cut_tables(db, study, scratch)
        for only in slices_of(db, tables, 1):
            with db.cursor() as part:
                create_records(part, tables, None, None, only)
                part.execute(f"CREATE TEMP TABLE subjects AS {_SUBJECTS}")
                for name, phenotype in phenotypes.items():
                    _judge(part, phenotype, only, name)


def _cut_tables(db: DuckDBPyConnection, study: StudyFolder, scratch: Path) -> dict[NativeTable, list[Path]]:
    """The native tables that give a patient's encounters, code systems and age. Their ids are the cutoffs' keys."""
    native = study.record().extract.paths(study.extract)
    cut = {name: [scratch / name] for name in native if name in ("encounters", *EVIDENCE_TABLES)}
    with db.cursor() as whole:
        create_dated_records(whole, native, "SELECT own_id FROM cutoffs")
        for name, (path,) in cut.items():
            is_problem = name == "problems"
            day = "greatest(r.date, v.date)" if is_problem else "coalesce(r.date, v.date)"
            query = f"""
                SELECT r.* REPLACE (key AS patient_id, {day} AS date{f", {_RESOLVED} AS resolved" * is_problem})
                FROM all_{name} r LEFT JOIN named_encounters v USING (patient_id, encounter_id)
                JOIN cutoffs ON r.patient_id = own_id WHERE {day} <= cutoff ORDER BY key"""
            write_scratch(whole, query, path)
    people = f"cutoffs LEFT JOIN {native_table(native, 'patients')} p ON patient_id = own_id"
    write_scratch(db, f"SELECT p.* REPLACE (key AS patient_id) FROM {people} ORDER BY key", scratch / "patients")
    return cut | {"patients": [scratch / "patients"]}


def _judge(db: DuckDBPyConnection, phenotype: Phenotype, only: str, table: str) -> None:
    lexicon, study, model = phenotype.lexicon, phenotype.folder.study, phenotype.model.name
    # A study's window says who can be in its cohort. It hides nothing of what came before an index date.
    covered = replace(coverage(study), start=None, until=None)
    db.execute(f"""
        CREATE OR REPLACE TEMP TABLE observations AS
        SELECT o.* REPLACE (
            c.patient_id AS patient_id, concept <> '{EXCLUDED_CODE}' AS in_window, false AS after_window,
            {_RESOLVED} AS resolved, CASE WHEN resolved > cutoff THEN DATE '9999-12-31' ELSE last_day END AS last_day),
            0 AS phenotype
        FROM {parquet(phenotype.folder.observations)} o
        JOIN (FROM (SELECT key AS patient_id, own_id, cutoff FROM cutoffs) WHERE {only}) c ON o.patient_id = own_id
        WHERE date <= cutoff
    """)
    batch = Batch([lexicon])
    create_findings(db, batch, None)
    # The signs of an earlier onset decide no group.
    signs = "patient_id TEXT, encounter_id TEXT, date DATE, sign TEXT, began_by DATE"
    db.execute(f"CREATE OR REPLACE TEMP TABLE onset_signs ({signs})")
    # The cutoff takes the place of the extract's own index date, except in criteria that count days from that.
    own = "own_index_date" if any(each.window for _, each in lexicon.cohort.selections()) else "NULL::DATE"
    # Whether the patient was in the record by then is the caller's to say: an observation period shows it too.
    summary = f"""SELECT * REPLACE (true AS has_record, NULL::DATE AS as_of, {own} AS own_index_date)
                  FROM ({summary_query(batch, covered.sources)})"""
    create_people(db, summary, batch, covered)
    db.execute(f"CREATE OR REPLACE TEMP TABLE judged AS {patients_query(batch, covered)}")
    # No model can be run on part of a record. Under one, only those who are no case yet are judged.
    predicted = "meets_default_rule" if model == "default-rule" else "false"
    scores = f"{predicted} AS predicted, predicted::INT AS score, NULL::TEXT AS reason"
    scored = db.sql(f"SELECT patient_id, {', '.join(FROM_PATIENTS)}, {scores} FROM judged").to_arrow_table()
    db.register("grouped", cohort_table(paths_of(lexicon, covered, model, pool_only=False), scored, scored))
    # A drug's supply runs on past the cutoff, so criteria can be met on a day that has not come yet.
    db.execute(f"""
        INSERT INTO {table}
        SELECT own_id, cutoff, {VERDICT} AND (case_day > cutoff) IS NOT TRUE, "group" = 'control', case_day,
               last_met
        FROM grouped JOIN (SELECT patient_id, case_day FROM judged) USING (patient_id) JOIN cutoffs ON patient_id = key
        LEFT JOIN (SELECT patient_id, max(date) AS last_met FROM ({days_met_query(lexicon, covered)}) GROUP BY 1)
            USING (patient_id)
    """)
