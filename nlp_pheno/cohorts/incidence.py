"""When a condition began: whether a case is incident, and whether it was there on a given index date."""

from datetime import date

from nlp_pheno.definitions.batch import Batch
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.sql import literal
from nlp_pheno.tables import RECENT_DAYS


def onsets_query(batch: Batch) -> str:
    """A row for each patient of `people`, which has `case_day`, from `observations` and `onset_signs`.

    `first_seen` is when the record first shows the condition. A sign with no date of its own says nothing after that
    day, since it may speak of that very onset.
    """
    by_then = "s.date <= first_seen"
    # A stay's codes often bear its first day, and its notes later ones.
    at_first = f"({by_then} OR s.encounter_id = first_encounter)"
    # A new episode need not be the first, but a chronic condition is new only once.
    is_new = f"bool_or(sign = 'new' AND {at_first} AND {batch.where(lambda lexicon: lexicon.course == 'chronic')})"
    return f"""
        WITH firsts AS (
            SELECT patient_id, phenotype, earliest, has_undated, first_encounter,
                   least(at_encounter, first_evidence, case_day) AS first_seen
            FROM people LEFT JOIN (
                SELECT patient_id, min(date) AS earliest, bool_or(date IS NULL) AS has_undated,
                       min(date) FILTER (encounter_id NOT NULL) AS at_encounter,
                       first(encounter_id ORDER BY date, encounter_id) FILTER (encounter_id NOT NULL) AS first_encounter
                FROM observations WHERE defining AND counts AND NOT after_window GROUP BY 1
            ) USING (patient_id)
        ), current AS (
            SELECT patient_id, min(date) AS first_present FROM observations
            WHERE defining AND counts AND present AND NOT after_window GROUP BY 1
        ), told AS (
            SELECT patient_id, min(began_by) AS began_by, coalesce(
                   bool_or(began_by < first_seen - {RECENT_DAYS})
                OR bool_or(sign = 'code' AND {at_first})
                OR bool_or(sign = 'past' AND {by_then} AND (s.date < first_present) IS NOT FALSE)
                OR (bool_or((sign = 'earlier' AND {by_then}) OR (sign = 'listed' AND {at_first}))
                    AND {is_new} IS NOT TRUE)
                OR bool_or(sign IN ('earlier', 'listed') AND s.date < first_seen), false) AS began_earlier
            FROM onset_signs s JOIN firsts USING (patient_id) LEFT JOIN current USING (patient_id) GROUP BY 1
        )
        SELECT patient_id, earliest, has_undated, began_by, coalesce(began_earlier, false) AS began_earlier
        FROM firsts LEFT JOIN told USING (patient_id)"""


def is_incident(lexicon: Lexicon, window_start: date | None) -> str:
    """SQL on `people` and `onsets_query`. Undated evidence may be earlier than all the rest, so it leaves this open."""
    # A definition can be met by results alone, before any note or code names the condition.
    onset = "least(earliest, case_day)"
    tests = [
        f"{onset} - least(record_start, {onset}) >= {lexicon.cohort.washout_days}",
        f"{onset} >= {literal(window_start)}" if window_start else "true",
        f"(own_index_date IS NULL OR {onset} >= own_index_date - {RECENT_DAYS})",
        "NOT began_earlier",
        "CASE WHEN has_undated THEN NULL ELSE true END",
    ]
    return " AND ".join(tests)


def is_present_at_index(lexicon: Lexicon) -> str:
    """SQL on `people` and `onsets_query` for whether a case was one by the index date.

    It is open where the onset has no date, and where a definition was met only later by one who had evidence before.
    """
    cases = lexicon.cohort.cases
    if cases and any(selection.window for _, selection in cases.selections()):
        # Such a definition says for itself how it lies to the index date.
        return "true"
    first_sign = "least(earliest, began_by, case_day)"
    return f"""CASE WHEN own_index_date IS NULL OR {"case_day" if cases else first_sign} <= own_index_date THEN true
                    WHEN {first_sign} > own_index_date AND has_undated IS NOT TRUE AND NOT began_earlier
                    THEN false END"""
