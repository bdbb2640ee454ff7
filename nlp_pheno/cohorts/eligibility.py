"""Who can be in the cohort, and who meets the lexicon's rule."""

from collections.abc import Collection

from nlp_pheno.definitions.code_sets import has_code
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.sources import SOURCES
from nlp_pheno.sql import columns_of, literal, one_of
from nlp_pheno.tables import PATIENTS


def patients_query(
    summary: str, lexicon: Lexicon, sources: Collection[str], minimum_age: float | None, has_window: bool
) -> str:
    """The rows of `summary` with `meets_rule` and `ineligible`. Needs the native views and `findings`."""
    excluded = " UNION ".join(
        f"SELECT patient_id FROM {source.table} WHERE {has_code(lexicon.exclude_codes)}"
        for source in SOURCES.values()
        if source.systems
    )
    too_young = f"WHEN age < {minimum_age!r} THEN {literal(f'younger than {minimum_age:g}')}" if minimum_age else ""
    unseen = "WHEN last_encounter IS NULL THEN 'no encounter inside the study window'" if has_window else ""
    answerable = {SOURCES[source].rule_name for source in sources}
    entries = [
        " AND ".join(_at_least(*item) for item in entry.items()) for entry in lexicon.rule if entry.keys() <= answerable
    ]
    return f"""
        SELECT {columns_of(PATIENTS)} FROM (
            SELECT *, CASE {unseen} {too_young} WHEN patient_id IN ({excluded}) THEN 'has an excluded code' END
                   AS ineligible, CASE WHEN evidence_encounters > 0 THEN met WHEN {bool(entries)} THEN false END
                   AS meets_rule
            FROM ({summary}) LEFT JOIN (
                SELECT patient_id, {" OR ".join(entries) or "NULL"} AS met FROM findings WHERE defining GROUP BY 1
            ) USING (patient_id)
        ) ORDER BY patient_id
    """


def _at_least(rule_name: str, days: int) -> str:
    """Null where it turns on evidence whose day is not known."""
    chosen = f"FILTER ({one_of('source', (name for name, s in SOURCES.items() if s.rule_name == rule_name))})"
    if days == 1:
        return f"count(*) {chosen} > 0"
    could_be = f"count(DISTINCT coalesce(date::VARCHAR, encounter_id)) {chosen} >= {days}"
    return f"CASE WHEN count(DISTINCT date) {chosen} >= {days} THEN true WHEN NOT {could_be} THEN false END"
