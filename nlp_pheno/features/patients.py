"""Who each patient is, and their evidence by source and by side."""

from collections.abc import Collection
from itertools import product

from nlp_pheno.definitions.features import VALUE_MEASURES
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.selections import BY_INDEX_DATE
from nlp_pheno.features.matrix import summary_of
from nlp_pheno.sources import EVIDENCE_TABLES, SOURCES
from nlp_pheno.sql import identifier, literal, one_of


def summary_query(lexicon: Lexicon, sources: Collection[str]) -> str:
    """SQL for one row per patient, from `findings` and `counted_encounters`. Age is at the last encounter."""
    by_source = ", ".join(f"count(DISTINCT encounter_id) FILTER (source = '{name}') AS {name}" for name in SOURCES)
    sources = set(sources) & set(lexicon.sources)
    or_zero = ", ".join(f"{f'coalesce({s}, 0)' if s in sources else 'NULL'} AS {s}" for s in SOURCES)
    on_demand = lexicon.tables_on_demand
    everyone = " UNION ".join(
        f"SELECT patient_id FROM {name}" for name in ["patients", *(f"all_{t}" for t in on_demand)]
    )
    # A problem's date may be that of an onset long before the record starts.
    dated = [f"all_{table}" for table in (*EVIDENCE_TABLES, *on_demand) if table != "problems"]
    dates = " UNION ALL ".join(f"SELECT patient_id, date FROM {name}" for name in ["named_encounters", *dated])
    recorded = ["encounters", "problems", "all_rejected", *(f"all_{table}" for table in on_demand)]
    pool = one_of("concept", lexicon.pool or lexicon.defining)
    asked = lexicon.cohort.cases.most_encounters if lexicon.cohort.cases else 0
    first_days = f"list_sort(list(date))[:{asked}]" if asked else "NULL::DATE[]"
    return f"""
        WITH evidence AS (
            SELECT patient_id, {by_source}, count(DISTINCT encounter_id) AS evidence_encounters,
                   min(date) AS first_evidence,
                   CASE WHEN count(DISTINCT laterality) > 1 THEN 'both' ELSE min(laterality) END AS laterality
            FROM findings WHERE defining GROUP BY patient_id
        ), seen AS (
            SELECT patient_id, count(*) AS encounters, max(date) AS last_counted, {first_days} AS first_encounters
            FROM counted_encounters GROUP BY ALL
        ), noted AS (
            SELECT patient_id, count(*) AS noted
            FROM counted_encounters SEMI JOIN notes USING (patient_id, encounter_id) GROUP BY ALL
        ), seen_anywhere AS (
            SELECT patient_id, max(date) AS last_date FROM encounters WHERE {bool(lexicon.specialties)} GROUP BY ALL
        ), coded AS (
            SELECT patient_id, list_sort(list(DISTINCT system)) AS code_systems
            FROM (FROM diagnoses UNION ALL BY NAME FROM problems) WHERE system NOT NULL GROUP BY ALL
        ), first_seen AS (
            SELECT patient_id, min(date) AS record_start FROM ({dates}) GROUP BY ALL
        )
        SELECT patient_id, sex, race, site, coalesce(encounters, 0) AS encounters, {or_zero},
               coalesce(noted, 0) AS encounters_with_notes,
               coalesce(evidence_encounters, 0) AS evidence_encounters, first_evidence, laterality,
               coalesce(last_counted, last_date) AS last_encounter, record_start, index_date AS own_index_date,
               index_date AS as_of, birth_date, first_encounters,
               coalesce(year(age(last_encounter::TIMESTAMP, birth_date::TIMESTAMP)), patients.age) AS age,
               patient_id IN ({" UNION ".join(f"SELECT patient_id FROM {name}" for name in recorded)}) AS has_record,
               code_systems,
               patient_id IN (SELECT patient_id FROM findings WHERE code IS NOT NULL AND {pool}
                              AND source IN ('billing', 'problem_list')) AS in_pool
        FROM ({everyone}) LEFT JOIN all_patients patients USING (patient_id) LEFT JOIN evidence USING (patient_id)
        LEFT JOIN seen USING (patient_id) LEFT JOIN noted USING (patient_id) LEFT JOIN coded USING (patient_id)
        LEFT JOIN seen_anywhere USING (patient_id) LEFT JOIN first_seen USING (patient_id)
    """


def sides_query(lexicon: Lexicon) -> str:
    """SQL for one row per patient and side with evidence or a value, from `findings`, `observations` and `people`."""
    sided = [name for name in lexicon.measurements if lexicon.concepts[name].sided]
    summaries = ""
    for name, measure in product(sided, VALUE_MEASURES):
        among = f"is_value AND concept = {literal(name)} AND {BY_INDEX_DATE if measure == 'last' else 'true'}"
        summaries += f", {summary_of(measure, among)} AS {identifier(f'{name}_{measure}')}"
    columns = "patient_id, encounter_id, date, concept, laterality"
    return f"""
        SELECT patient_id, side AS laterality, bool_or(NOT is_value) AS has_evidence,
               min(date) FILTER (NOT is_value) AS first_evidence,
               count(DISTINCT encounter_id) FILTER (NOT is_value) AS encounters{summaries}
        FROM (
            SELECT {columns}, NULL AS value, NULL AS value_high, false AS is_value FROM findings WHERE defining
            UNION ALL SELECT {columns}, value, value_high, true FROM observations WHERE measured AND in_window
        ) JOIN (VALUES ('right'), ('left')) sides(side) ON laterality IN (side, 'both')
        JOIN (SELECT patient_id, as_of FROM people) USING (patient_id)
        GROUP BY patient_id, side ORDER BY patient_id, side DESC
    """
