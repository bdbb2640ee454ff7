"""Who each patient is, and their evidence by source and by side."""

from collections.abc import Collection
from itertools import product

from nlp_pheno.definitions.batch import Batch, by_phenotype, own_columns
from nlp_pheno.definitions.features import VALUE_MEASURES
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.selections import BY_INDEX_DATE
from nlp_pheno.features.selecting import summary_of
from nlp_pheno.sources import EVIDENCE_TABLES, SOURCES
from nlp_pheno.sql import literal, one_of


def summary_query(batch: Batch, sources: Collection[str]) -> str:
    """SQL for one row per subject, from `findings` and `counted_encounters`. Age is at the last encounter."""
    sought = [set(sources) & set(lexicon.sources) for lexicon in batch]
    among = {name: batch.among(place for place, own in enumerate(sought) if name in own) for name in SOURCES}
    by_source = ", ".join(f"count(DISTINCT encounter_id) FILTER (source = '{name}') AS {name}" for name in SOURCES)
    or_zero = ", ".join(f"CASE WHEN {among[name]} THEN coalesce({name}, 0) END AS {name}" for name in SOURCES)
    on_demand = batch.tables_on_demand
    items = "".join(
        f" LEFT JOIN (SELECT patient_id AS own_id, min(date) AS first_day FROM {rows} GROUP BY 1) {rows} USING (own_id)"
        for rows in on_demand
    )
    starts = ", ".join(["first_seen.day", *(f"if({of}, {rows}.first_day, NULL)" for rows, of in on_demand.items())])
    has_items = "".join(f" OR ({of} AND {rows}.own_id NOT NULL)" for rows, of in on_demand.items())
    # A problem's date may be that of an onset long before the record starts.
    dated = ["named_encounters", *(f"all_{table}" for table in EVIDENCE_TABLES if table != "problems")]
    dates = " UNION ALL ".join(f"SELECT patient_id, date FROM {name}" for name in dated)
    recorded = " UNION ".join(f"SELECT patient_id FROM {name}" for name in ("encounters", "problems", "all_rejected"))
    pool = batch.each(lambda lexicon: one_of("concept", lexicon.pool or lexicon.defining))
    asked = [lexicon.cohort.cases.most_encounters if lexicon.cohort.cases else 0 for lexicon in batch]
    first_days = by_phenotype({place: f"days[:{n}]" if n else "NULL::DATE[]" for place, n in enumerate(asked)})
    has_specialties = batch.where(lambda lexicon: lexicon.specialties)
    return f"""
        WITH evidence AS (
            SELECT patient_id, {by_source}, count(DISTINCT encounter_id) AS evidence_encounters,
                   min(date) AS first_evidence,
                   CASE WHEN count(DISTINCT laterality) > 1 THEN 'both' ELSE min(laterality) END AS laterality
            FROM findings WHERE defining GROUP BY patient_id
        ), seen AS (
            SELECT patient_id, count(*) AS encounters, max(date) AS last_counted, count(*) FILTER (has_note) AS noted,
                   {"list_sort(list(date))" if any(asked) else "NULL::DATE[]"} AS days
            FROM counted_encounters GROUP BY patient_id
        ), seen_anywhere AS (
            SELECT patient_id AS own_id, max(date) AS last_date FROM encounters GROUP BY ALL
        ), coded AS (
            SELECT patient_id AS own_id, list_sort(list(DISTINCT system)) AS code_systems
            FROM (FROM diagnoses UNION ALL BY NAME FROM problems) WHERE system NOT NULL GROUP BY ALL
        ), first_seen AS (
            SELECT patient_id AS own_id, min(date) AS day FROM ({dates}) GROUP BY ALL
        )
        SELECT patient_id, phenotype, sex, race, site, coalesce(encounters, 0) AS encounters, {or_zero},
               coalesce(noted, 0) AS encounters_with_notes,
               coalesce(evidence_encounters, 0) AS evidence_encounters, first_evidence, laterality,
               coalesce(last_counted, if({has_specialties}, last_date, NULL)) AS last_encounter,
               least({starts}) AS record_start, index_date AS own_index_date,
               index_date AS as_of, birth_date, {first_days} AS first_encounters,
               coalesce(year(age(last_encounter::TIMESTAMP, birth_date::TIMESTAMP)), patients.age) AS age,
               own_id IN ({recorded}){has_items} AS has_record,
               code_systems,
               patient_id IN (SELECT patient_id FROM findings WHERE code IS NOT NULL AND {pool}
                              AND source IN ('billing', 'problem_list')) AS in_pool
        FROM subjects LEFT JOIN (SELECT * RENAME (patient_id AS own_id) FROM all_patients) patients USING (own_id)
        LEFT JOIN evidence USING (patient_id) LEFT JOIN seen USING (patient_id) LEFT JOIN coded USING (own_id)
        LEFT JOIN seen_anywhere USING (own_id) LEFT JOIN first_seen USING (own_id){items}
    """


def side_summaries(lexicon: Lexicon) -> dict[str, str]:
    """The columns that sides.parquet has for a lexicon's measurements, each with its SQL."""
    sided = [name for name in lexicon.measurements if lexicon.concepts[name].sided]
    return {
        f"{name}_{measure}": summary_of(
            measure, f"is_value AND concept = {literal(name)} AND {BY_INDEX_DATE if measure == 'last' else 'true'}"
        )
        for name, measure in product(sided, VALUE_MEASURES)
    }


def sides_query(batch: Batch) -> str:
    """SQL for one row per subject and side with evidence or a value, from `findings`, `observations` and `people`."""
    summaries = own_columns([side_summaries(lexicon).values() for lexicon in batch])
    columns = "patient_id, encounter_id, date, concept, laterality"
    return f"""
        SELECT phenotype, patient_id, side AS laterality, bool_or(NOT is_value) AS has_evidence,
               min(date) FILTER (NOT is_value) AS first_evidence,
               count(DISTINCT encounter_id) FILTER (NOT is_value) AS encounters{summaries}
        FROM (
            SELECT {columns}, NULL AS value, NULL AS value_high, false AS is_value FROM findings WHERE defining
            UNION ALL SELECT {columns}, value, value_high, true FROM observations WHERE measured AND in_window
        ) JOIN (VALUES ('right'), ('left')) sides(side) ON laterality IN (side, 'both')
        JOIN (SELECT phenotype, patient_id, as_of FROM people) USING (patient_id)
        GROUP BY phenotype, patient_id, side ORDER BY patient_id, side DESC
    """
