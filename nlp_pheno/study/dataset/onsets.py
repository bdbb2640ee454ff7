"""When the cases of a phenotype came to have it."""

from duckdb import DuckDBPyConnection

from nlp_pheno.cohorts.membership import VERDICT
from nlp_pheno.definitions.code_sets import has_code
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.sql import one_of, parquet
from nlp_pheno.study.dataset.inputs import Phenotype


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


def _naming_concepts(lexicon: Lexicon) -> list[str]:
    """Those whose first finding shows the condition. Under criteria, no value or drug does, nor what they ignore."""
    if not (cases := lexicon.cohort.cases):
        return lexicon.defining
    sought = {name for each in cases.sought for name in each.concept or lexicon.defining}
    items = {name for name, concept in lexicon.concepts.items() if concept.measurement or concept.kind == "drug"}
    return sorted(sought.intersection(lexicon.defining) - items)


def create_onsets(db: DuckDBPyConnection, phenotype: Phenotype, table: str) -> None:
    """Make `table`, with a row for each patient of the phenotype's cohort.

    `is_case` is null where that is open. A case has it from `onset`: their first evidence or, if earlier, the day when
    they met the criteria. It `may_be_earlier` when the record tells of a past, and is so by `began_by` at the latest.
    `first_unjudged` is the first evidence from before the study's window.
    """
    folder, naming = phenotype.folder, one_of("concept", _naming_concepts(phenotype.lexicon))
    db.execute(f"""
        CREATE OR REPLACE TABLE {table} AS
        SELECT patient_id, {VERDICT} AS is_case, least(first, case_day) AS onset, least(onset, told) AS began_by,
               coalesce(undated, false) OR onset IS NULL AS has_undated,
               (began_earlier OR (first = onset AND first_present IS DISTINCT FROM first)) IS TRUE AS may_be_earlier,
               first_unjudged
        FROM {parquet(folder.cohort)}
        JOIN (SELECT patient_id, case_day, began_by AS told, began_earlier FROM {parquet(folder.patients)})
            USING (patient_id)
        LEFT JOIN (
            SELECT patient_id, min(date) AS first, min(date) FILTER (NOT is_past) AS first_present,
                   bool_or(date IS NULL) AS undated, min(date) FILTER (NOT in_window) AS first_unjudged
            FROM {evidence_of(phenotype)} WHERE NOT after_window AND {naming} GROUP BY 1
        ) USING (patient_id)
    """)
