"""What a record says of when a condition began, beyond the dates of its evidence."""

from duckdb import DuckDBPyConnection

from nlp_pheno.definitions.batch import Batch
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.evidence.code_matching import CODED_TABLES
from nlp_pheno.evidence.onset_words import with_onset_words
from nlp_pheno.evidence.records import Window
from nlp_pheno.evidence.subjects import of_subjects
from nlp_pheno.sql import one_of

_READ = 'phenotype, patient_id, encounter_id, date, sentence, sentence_start, start, "end", section, historical'


def create_onset_signs(db: DuckDBPyConnection, batch: Batch, window: Window) -> None:
    """Make the table `onset_signs`. It needs `observations`, and what that was made from.

    `began_by` is the last day on which the condition can have begun, where a row tells. `sign` is one of:

    - `code`: a history code, which need not be evidence;
    - `listed`: an entry of the past medical history;
    - `earlier`: words such as "history of", "known" or "recurrent";
    - `past`: any other mention of the past, such as "resolved", which may be of the present illness;
    - `new`: words such as "newly diagnosed" or "since yesterday".
    """
    is_told = f"status = 'affirmed' AND {batch.each(_is_the_condition)}"
    db.execute(f"""
        CREATE OR REPLACE TEMP TABLE told AS FROM (
            SELECT {_READ} FROM all_mentions WHERE {is_told} AND NOT template
            UNION ALL SELECT {_READ}
            FROM (SELECT * EXCLUDE (text), text AS wording FROM placed_problems) JOIN problem_readings USING (wording)
            WHERE {is_told}
        ) LEFT JOIN (SELECT patient_id, birth_date FROM all_patients) USING (patient_id)
    """)
    codes = " UNION ALL ".join(
        f"SELECT patient_id, encounter_id, date, system, code FROM placed_{table}" for table in CODED_TABLES
    )
    signs = f"""
        SELECT phenotype, patient_id, encounter_id, date, 'code' AS sign, date AS began_by
        FROM ({codes}) JOIN matched_codes USING (system, code) WHERE is_history"""
    # Compiling the patterns takes longer than all the rest of a small extract.
    if db.sql("SELECT 1 FROM told LIMIT 1").fetchall():
        signs += f"""
            UNION ALL SELECT phenotype, patient_id, encounter_id, date, sign, began_by
            FROM ({with_onset_words("told")}) WHERE sign NOT NULL OR began_by NOT NULL"""
    same = "p.patient_id = own_id AND " + " AND ".join(
        f"p.{key} IS NOT DISTINCT FROM o.{key}" for key in ("system", "code")
    )
    counted = "FROM observations JOIN subjects USING (patient_id) WHERE defining AND counts"
    db.execute(f"""
        CREATE OR REPLACE TEMP TABLE onset_signs AS
        FROM (
            SELECT patient_id, encounter_id, date, sign, began_by FROM {of_subjects(f"({signs})")}
            -- An entry that names an encounter bears that date in `observations`, and not its own.
            UNION ALL SELECT o.patient_id, o.encounter_id, o.date, NULL, least(p.date, p.resolved)
            FROM all_problems p JOIN ({counted} AND source = 'problem_list') o
                ON {same} AND p.text IS NOT DISTINCT FROM o.wording
            UNION ALL SELECT o.patient_id, p.encounter_id, p.date, NULL, p.onset
            FROM (FROM placed_diagnoses WHERE onset NOT NULL) p
            JOIN (SELECT DISTINCT patient_id, own_id, system, code {counted} AND source = 'billing') o ON {same}
        ) WHERE NOT {window.is_over_by("date")}
    """)


def _is_the_condition(lexicon: Lexicon) -> str:
    return one_of("concept", (name for name in lexicon.defining if name not in lexicon.measurements))
