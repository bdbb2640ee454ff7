"""When the cases of a phenotype came to have it."""

from duckdb import DuckDBPyConnection

from nlp_pheno.cohorts.membership import VERDICT
from nlp_pheno.definitions.code_sets import has_code
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.sql import one_of, parquet
from nlp_pheno.study.dataset.as_of import judge_as_of
from nlp_pheno.study.dataset.inputs import Phenotype
from nlp_pheno.study.folder import StudyFolder


def evidence_of(phenotype: Phenotype) -> str:
    """A FROM clause for its defining evidence in the whole record, up to each patient's death.

    `is_past` marks a mention of the past or a history code. `last_day` is later than `date` only for a problem that
    stands, and an acute condition does not.
    """
    lexicon = phenotype.lexicon
    last_day = "date" if lexicon.course == "acute" else "CASE WHEN encounter_id IS NULL THEN last_day ELSE date END"
    return f"""(
        SELECT patient_id, date, {last_day} AS last_day, concept, in_window, after_window,
               present IS NOT TRUE OR {has_code(lexicon.history_codes)} AS is_past
        FROM {parquet(phenotype.folder.observations)}
        LEFT JOIN (SELECT patient_id, death_date FROM persons) USING (patient_id)
        WHERE defining AND counts AND (date > death_date) IS NOT TRUE)"""


def naming_concepts(lexicon: Lexicon) -> list[str]:
    """The concepts whose first finding shows the condition. Under criteria, one value or one drug does not."""
    is_item = (name for name, concept in lexicon.concepts.items() if concept.measurement or concept.kind == "drug")
    return sorted(set(lexicon.defining) - set(is_item if lexicon.cohort.cases else ()))


def create_onsets(db: DuckDBPyConnection, study: StudyFolder, phenotype: Phenotype, table: str) -> None:
    """Make `table`, with a row for each patient of the phenotype's cohort.

    `is_case` is null where that is open. A case has it from `onset`: their first evidence or, if earlier, the day when
    they met the criteria. It `may_be_earlier` when that evidence tells of the past.
    """
    lexicon, cohort, patients = phenotype.lexicon, parquet(phenotype.folder.cohort), parquet(phenotype.folder.patients)
    met = "SELECT NULL::VARCHAR AS patient_id, NULL::DATE AS met WHERE false"
    if lexicon.cohort.cases:
        # An index date that the extract supplies takes the place of that day in the cohort.
        cases = f"""(FROM {cohort} JOIN (SELECT patient_id, own_index_date FROM {patients}) USING (patient_id)
                     WHERE "group" = 'case')"""
        supplied = f"SELECT patient_id, DATE '9999-01-01' AS cutoff FROM {cases} WHERE own_index_date NOT NULL"
        judge_as_of(db, study, supplied, {"supplied": phenotype})
        met = f"""SELECT patient_id, index_date AS met FROM {cases} WHERE own_index_date IS NULL
                  UNION ALL SELECT patient_id, case_day FROM supplied"""
    db.execute(f"""
        CREATE OR REPLACE TABLE {table} AS
        SELECT patient_id, {VERDICT} AS is_case, least(first, met) AS onset,
               coalesce(has_undated, false) OR onset IS NULL AS has_undated,
               coalesce(first = onset AND first_present IS DISTINCT FROM first, false) AS may_be_earlier,
               first_unjudged
        FROM {cohort} LEFT JOIN ({met}) USING (patient_id) LEFT JOIN (
            SELECT patient_id, min(date) AS first, min(date) FILTER (NOT is_past) AS first_present,
                   bool_or(date IS NULL) AS has_undated, min(date) FILTER (NOT in_window) AS first_unjudged
            FROM {evidence_of(phenotype)} WHERE NOT after_window AND {one_of("concept", naming_concepts(lexicon))} GROUP BY 1
        ) USING (patient_id)
    """)
