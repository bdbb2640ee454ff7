"""What a record says of when a condition began, beyond the dates of its evidence."""

from duckdb import DuckDBPyConnection

from nlp_pheno.definitions.code_sets import has_code
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.evidence.onset_words import with_onset_words
from nlp_pheno.evidence.records import Window
from nlp_pheno.sql import one_of

_READ = 'patient_id, encounter_id, date, sentence, sentence_start, start, "end", section, historical'


def create_onset_signs(db: DuckDBPyConnection, lexicon: Lexicon, window: Window) -> None:
    """Make the table `onset_signs`. It needs the native views, `all_mentions`, `problem_readings` and `observations`.

    `began_by` is the last day on which the condition can have begun, where a row tells. `sign` is one of:

    - `code`: a history code, which need not be evidence;
    - `listed`: an entry of the past medical history;
    - `earlier`: words such as "history of", "known" or "recurrent";
    - `past`: any other mention of the past, such as "resolved", which may be of the present illness;
    - `new`: words such as "newly diagnosed" or "since yesterday".
    """
    conditions = [name for name in lexicon.defining if name not in lexicon.measurements]
    is_told = f"status = 'affirmed' AND {one_of('concept', conditions)}"
    readings = f"""(
        FROM (
            SELECT {_READ} FROM all_mentions WHERE {is_told} AND NOT template
            UNION ALL SELECT {_READ}
            FROM (SELECT * EXCLUDE (text), text AS wording FROM placed_problems) JOIN problem_readings USING (wording)
            WHERE {is_told}
        ) LEFT JOIN (SELECT patient_id, birth_date FROM all_patients) USING (patient_id))"""
    codes = " UNION ALL ".join(
        f"SELECT patient_id, encounter_id, date, system, code FROM placed_{table}"
        for table in ("diagnoses", "problems", "procedures")
    )
    same = " AND ".join(f"p.{key} IS NOT DISTINCT FROM o.{key}" for key in ("patient_id", "system", "code"))
    db.execute(f"""
        CREATE OR REPLACE TEMP TABLE onset_signs AS
        FROM (
            SELECT patient_id, encounter_id, date, sign, began_by FROM ({with_onset_words(readings)})
            WHERE sign NOT NULL OR began_by NOT NULL
            UNION ALL SELECT patient_id, encounter_id, date, 'code', date
            FROM ({codes}) WHERE {has_code(lexicon.history_codes)}
            -- An entry that names an encounter bears that date in `observations`, and not its own.
            UNION ALL SELECT p.patient_id, o.encounter_id, o.date, NULL, least(p.date, p.resolved)
            FROM all_problems p JOIN observations o ON {same} AND p.text IS NOT DISTINCT FROM o.wording
            WHERE source = 'problem_list' AND defining AND counts
            UNION ALL SELECT p.patient_id, p.encounter_id, p.date, NULL, p.onset
            FROM (FROM placed_diagnoses WHERE onset NOT NULL) p
            SEMI JOIN (FROM observations WHERE source = 'billing' AND defining AND counts) o ON {same}
        ) WHERE NOT {window.is_over_by("date")}
    """)
