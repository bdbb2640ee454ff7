"""One row for each patient: who they are, their evidence by source, and whether they can be in the cohort."""

from collections.abc import Collection

from nlp_pheno.definitions.code_sets import has_code
from nlp_pheno.definitions.features import SOURCES, Source
from nlp_pheno.definitions.lexicon import Count, Lexicon
from nlp_pheno.sql import columns_of, literal, one_of
from nlp_pheno.tables import PATIENTS

_RULE_SOURCES: dict[Count, tuple[Source, ...]] = {
    "codes": ("billing",),
    "problems": ("problem_list",),
    "procedures": ("procedure",),
    "mentions": ("exam", "text"),
}


def patients_query(lexicon: Lexicon, sources: Collection[Source], minimum_age: float | None, has_window: bool) -> str:
    """Needs the tables `findings` and `visits`. Age is in whole years at the last visit."""
    by_source = ", ".join(
        f"count(DISTINCT encounter_id) FILTER (source = '{source}') AS {source}" for source in SOURCES
    )
    or_zero = ", ".join(f"{f'coalesce({s}, 0)' if s in sources else 'NULL'} AS {s}" for s in SOURCES)
    pool = one_of("concept", lexicon.pool or lexicon.defining)
    excluded = " UNION ".join(
        f"SELECT patient_id FROM {table} WHERE {has_code(lexicon.exclude_codes)}"
        for table in ("diagnoses", "procedures", "problems")
    )
    too_young = f"WHEN age < {minimum_age!r} THEN {literal(f'younger than {minimum_age:g}')}" if minimum_age else ""
    unseen = "WHEN last_seen IS NULL THEN 'no encounter inside the study window'" if has_window else ""
    return f"""
        WITH evidence AS (
            SELECT patient_id, {by_source}, count(DISTINCT encounter_id) AS evidence_encounters,
                   min(date) AS first_evidence, {_meets_rule(lexicon, sources)} AS meets_rule,
                   CASE WHEN count(DISTINCT laterality) > 1 THEN 'both' ELSE min(laterality) END AS laterality
            FROM findings WHERE defining GROUP BY patient_id
        ), seen AS (
            SELECT patient_id, count(*) AS encounters, max(date) AS last_visit FROM visits GROUP BY ALL
        ), seen_anywhere AS (
            SELECT patient_id, max(date) AS last_date FROM encounters WHERE {bool(lexicon.specialties)} GROUP BY ALL
        ), joined AS (
            SELECT patient_id, sex, race, site, coalesce(encounters, 0) AS encounters, {or_zero},
                   coalesce(evidence_encounters, 0) AS evidence_encounters, first_evidence, laterality,
                   coalesce(last_visit, last_date) AS last_seen,
                   coalesce(year(age(last_seen::TIMESTAMP, birth_date::TIMESTAMP)), patients.age) AS years,
                   CASE WHEN evidence_encounters IS NOT NULL THEN meets_rule
                        WHEN {_can_answer(lexicon, sources)} THEN false END AS meets_rule,
                   patient_id IN (SELECT patient_id FROM findings WHERE code IS NOT NULL AND {pool}
                                  AND source IN ('billing', 'problem_list')) AS in_pool,
                   patient_id IN ({excluded}) AS is_excluded
            FROM patients LEFT JOIN evidence USING (patient_id) LEFT JOIN seen USING (patient_id)
            LEFT JOIN seen_anywhere USING (patient_id)
        )
        SELECT {columns_of(PATIENTS)} FROM (
            SELECT *, years AS age, last_seen AS last_encounter,
                   CASE {unseen} {too_young} WHEN is_excluded THEN 'has an excluded code' END AS ineligible
            FROM joined
        ) ORDER BY patient_id
    """


def _answerable(lexicon: Lexicon, sources: Collection[Source]) -> list[dict[Count, int]]:
    return [entry for entry in lexicon.rule if all(_RULE_SOURCES[count][0] in sources for count in entry)]


def _can_answer(lexicon: Lexicon, sources: Collection[Source]) -> bool:
    return bool(_answerable(lexicon, sources))


def _meets_rule(lexicon: Lexicon, sources: Collection[Source]) -> str:
    """Null where it turns on evidence whose day is not known."""

    def at_least(count: Count, days: int) -> str:
        chosen = f"FILTER ({one_of('source', _RULE_SOURCES[count])})"
        if days == 1:
            return f"count(*) {chosen} > 0"
        could_be = f"count(DISTINCT coalesce(date::VARCHAR, encounter_id)) {chosen} >= {days}"
        return f"CASE WHEN count(DISTINCT date) {chosen} >= {days} THEN true WHEN NOT {could_be} THEN false END"

    entries = [
        " AND ".join(f"({at_least(*item)})" for item in entry.items()) for entry in _answerable(lexicon, sources)
    ]
    return " OR ".join(f"({entry})" for entry in entries) or "NULL::BOOLEAN"
