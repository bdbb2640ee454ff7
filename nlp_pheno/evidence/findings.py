"""The observations that count inside the study's window, at each encounter where they count."""

from datetime import date

from duckdb import DuckDBPyConnection

from nlp_pheno.definitions.batch import Batch, subject_columns
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.evidence.records import FORMED_PREFIX
from nlp_pheno.sql import holds_any, literal
from nlp_pheno.tables import FINDINGS

EVIDENCE = """
    SELECT patient_id, encounter_id, any_value(e.date) AS date, source, concept, count(*) AS count, phenotype
    FROM findings JOIN counted_encounters e USING (patient_id, encounter_id)
    GROUP BY phenotype, patient_id, encounter_id, source, concept
    ORDER BY patient_id, date, encounter_id, source, concept
"""


def create_findings(db: DuckDBPyConnection, batch: Batch, window_start: date | None) -> None:
    """Make the tables `findings` and `counted_encounters` from `observations`, `subjects` and the native views.

    The encounters that count for a lexicon are those of its specialties or of none, and those with evidence or with
    one of its lab results.
    """
    db.execute(
        "CREATE OR REPLACE TEMP TABLE findings AS "
        "FROM observations WHERE counts AND in_window AND encounter_id NOT NULL"
    )
    db.execute(f"""
        CREATE OR REPLACE TEMP TABLE counted_encounters AS
        WITH listed AS (
            SELECT s.patient_id, encounter_id, date, specialty, has_note, {batch.each(_is_of_specialties)} AS is_counted
            FROM (SELECT *, (patient_id, encounter_id) IN (SELECT patient_id, encounter_id FROM notes) AS has_note
                  FROM encounters) e
            JOIN subjects s ON e.patient_id = own_id
        )
        SELECT * EXCLUDE (is_counted) FROM listed e WHERE is_counted
           OR EXISTS (FROM findings f WHERE f.patient_id = e.patient_id AND f.encounter_id = e.encounter_id)
        UNION ALL
        SELECT patient_id, encounter_id, min(date), any_value(specialty), false
        FROM observations ANTI JOIN listed USING (patient_id, encounter_id)
        WHERE in_window AND encounter_id NOT NULL AND (counts OR measured) GROUP BY ALL
    """)
    _spread_standing_problems(db, window_start)
    db.execute(f"""
        CREATE OR REPLACE TEMP TABLE findings AS
        SELECT {subject_columns(FINDINGS)} FROM (
            SELECT findings.* REPLACE (e.specialty AS specialty)
            FROM findings LEFT JOIN counted_encounters e USING (patient_id, encounter_id)
        )
        ORDER BY patient_id, date, encounter_id, source, concept, system, code, wording, note_id, start, laterality,
                 category, value, unit, comparator
    """)


def _is_of_specialties(lexicon: Lexicon) -> str:
    return f"specialty IS NULL OR {holds_any('specialty', lexicon.specialties)}" if lexicon.specialties else "true"


def _spread_standing_problems(db: DuckDBPyConnection, window_start: date | None) -> None:
    """A problem that names no encounter counts at each one until it is resolved, and forms one if it covers none."""
    covers = """
        v.patient_id = p.patient_id AND (p.date IS NULL OR v.date >= p.date)
        AND (p.resolved IS NULL OR v.date <= p.resolved)
    """
    day = (
        f"CASE WHEN date < {literal(window_start)} THEN {literal(window_start)} ELSE date END"
        if window_start
        else "date"
    )
    columns = "phenotype, source, concept, defining, system, code, wording, laterality, category"
    db.execute(f"""
        CREATE OR REPLACE TEMP TABLE standing AS
        WITH p AS (FROM observations WHERE counts AND in_window AND encounter_id IS NULL)
        SELECT p.patient_id, v.encounter_id, v.date, {columns} FROM p JOIN counted_encounters v ON {covers}
        UNION
        SELECT patient_id, '{FORMED_PREFIX}' || coalesce(({day})::VARCHAR, 'undated'), {day}, {columns}
        FROM p WHERE NOT EXISTS (FROM counted_encounters v WHERE {covers});

        INSERT INTO counted_encounters BY NAME
        SELECT DISTINCT patient_id, encounter_id, date FROM standing
        ANTI JOIN counted_encounters USING (patient_id, encounter_id);
        INSERT INTO findings BY NAME FROM standing;
    """)
