"""All that a patient's whole record says of a lexicon's concepts: findings, denials and normal values."""

from collections.abc import Collection

from duckdb import DuckDBPyConnection

from nlp_pheno.definitions.batch import Batch, subject_columns
from nlp_pheno.definitions.categories import SEPARATOR, category_of_code
from nlp_pheno.definitions.code_sets import has_code
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.evidence.acuity import NOT_THE_BEST, is_not_the_best, with_acuities
from nlp_pheno.evidence.code_matching import concepts_of_code, side_of_code
from nlp_pheno.evidence.derived import add_derived
from nlp_pheno.evidence.mentions import (
    NORMAL_VALUE,
    OTHER_UNIT,
    UNUSABLE,
    counts_as_evidence,
    source_of_mention,
    upper_limit_of_normal,
    why_not_counted,
)
from nlp_pheno.evidence.names import UNIDENTIFIED, detail_of
from nlp_pheno.evidence.records import Window, placed
from nlp_pheno.evidence.subjects import of_subjects
from nlp_pheno.evidence.units import converted
from nlp_pheno.sources import SOURCES, Source
from nlp_pheno.sql import literal, one_of, select_nothing
from nlp_pheno.tables import EXCLUDED_CODE, OBSERVATIONS

# A number in a note that is implausible is more likely something else's than a result that was misread.
_IS_UNREAD = f"""coalesce(CASE WHEN note_id IS NULL THEN {one_of("not_counted_because", [*UNUSABLE, UNIDENTIFIED])}
                               ELSE not_counted_because = '{OTHER_UNIT}' END, false)"""


def create_observations(db: DuckDBPyConnection, batch: Batch, window: Window, available: Collection[str]) -> None:
    """Make the table `observations`, from the sources that are `available`.

    It needs the native views, `subjects`, `matched_codes`, `all_mentions`, `problem_readings`, `names` and
    `conversions`.
    """
    used = {name for lexicon in batch for name in lexicon.sources if name in available}
    sources = [source for name, source in SOURCES.items() if name in used]
    matched = {source.table: source for source in sources}
    tables = [f"matched_{table} AS ({_matched(db, batch, source, window)})" for table, source in matched.items()]
    each = [f"SELECT *, '{source.name}' AS source FROM ({source.findings})" for source in sources]
    excluded = [
        f"""SELECT patient_id, encounter_id, date, system, code, '{source.name}' AS source, true AS counts,
                   '{EXCLUDED_CODE}' AS concept, false AS in_window, {place} AS phenotype
            FROM all_{source.table} WHERE {has_code(lexicon.exclude_codes)}"""
        for place, lexicon in enumerate(batch)
        for source in sources
        if lexicon.exclude_codes.keys() & source.systems
    ]
    nothing = f"SELECT *, 0 AS phenotype FROM ({select_nothing(OBSERVATIONS)})"
    rows = f"({'WITH ' * bool(tables)}{', '.join(tables)} {' UNION ALL BY NAME '.join([nothing, *each, *excluded])})"
    upper_limit = batch.each(lambda lexicon: upper_limit_of_normal(lexicon, "upper_limit_of_normal"))
    judged = f"""(
        SELECT o.* REPLACE (
            e.specialty AS specialty, {batch.each(lambda lexicon: one_of("concept", lexicon.defining))} AS defining,
            {_IS_UNREAD} AS unread, {upper_limit} AS upper_limit_of_normal,
            coalesce(measured, false) AS measured, {window.is_over_by("o.date")} AS after_window,
            CASE WHEN encounter_id IS NULL THEN coalesce(resolved, DATE '9999-12-31') ELSE o.date END AS last_day)
        FROM (SELECT r.* REPLACE (p.sex AS sex) FROM {rows} r LEFT JOIN all_patients p USING (patient_id)) o
        LEFT JOIN named_encounters e USING (patient_id, encounter_id))"""
    db.execute(f"""
        CREATE OR REPLACE TEMP TABLE observations AS
        SELECT {subject_columns(OBSERVATIONS)} FROM {of_subjects(judged)} ORDER BY ALL
    """)
    add_derived(db, batch)


def _matched(db: DuckDBPyConnection, batch: Batch, source: Source, window: Window) -> str:
    """The rows of a source's table that belong to each phenotype, with their concepts."""
    if source.only_for:
        return _matched_by_name(db, batch, source, window)
    if source.table == "problems":
        return _matched_problems(batch)
    if source.table != "notes":
        return _matched_codes(batch, source.table)
    return _judged(
        batch,
        f"""(SELECT phenotype, patient_id, encounter_id, date, concept, note_id, start, section, laterality, copied,
                    status, category, template, historical, value, value_high, unit, comparator,
                    {batch.each(source_of_mention)} AS mention_source, {window.holds()} AS in_window
             FROM all_mentions)""",
    )


def _judged(batch: Batch, readings: str) -> str:
    """Readings with whether each counts, and what it says of the present. Those that say nothing are left out.

    A value from the past, or one that was set aside, says nothing of the present.
    """
    is_measurement = batch.each(lambda lexicon: one_of("concept", lexicon.measurements))
    is_repeated = f"(template OR ({batch.where(lambda lexicon: lexicon.copied_text == 'ignored')} AND copied IS TRUE))"
    return f"""
        FROM (
            SELECT *, {batch.each(why_not_counted)} AS not_counted_because, not_counted_because IS NULL AS counts,
                   {is_measurement} AND coalesce(not_counted_because = '{NORMAL_VALUE}', true) AS measured,
                   CASE WHEN {is_measurement} THEN CASE WHEN measured AND NOT historical THEN counts END
                        WHEN status IN ('affirmed', 'negated') AND NOT {is_repeated} THEN counts AND NOT historical
                   END AS present
            FROM {readings}
        ) WHERE status IN ('affirmed', '{UNIDENTIFIED}', '{NOT_THE_BEST}') OR present NOT NULL"""


def _category(batch: Batch, with_wording: bool = False) -> str:
    return batch.each(lambda lexicon: category_of_code(lexicon.categories, with_wording))


def _matched_codes(batch: Batch, table: str) -> str:
    return f"""
        SELECT DISTINCT *, true AS counts, true AS present, {_category(batch)} AS category FROM (
            SELECT phenotype, patient_id, encounter_id, date, system, code, in_window,
                   {batch.each(side_of_code)} AS laterality, unnest(concepts) AS concept
            FROM placed_{table} JOIN matched_codes USING (system, code)
        )
    """


def rejected_query(lexicon: Lexicon, rejected: str) -> str:
    """The lexicon's codes among the rows of that table, whose status says that they are no evidence."""
    source = " ".join(f"WHEN '{each.table}' THEN '{name}'" for name, each in SOURCES.items() if each.systems)
    return f"""
        SELECT patient_id, encounter_id, date, system, code, text AS wording, status AS not_counted_because,
            CASE "table" {source} END AS source, unnest({concepts_of_code(lexicon)}) AS concept
        FROM {rejected}
    """


def _matched_problems(batch: Batch) -> str:
    """An entry counts by its code or by its wording, but wording such as "family history of" overrules the code.

    Wording that gives each side a category of its own counts once for each.
    """
    entry = "OVER (PARTITION BY phenotype, wording, concept)"
    of_one_side = f"""CASE WHEN bool_or(laterality = 'right') {entry} AND bool_or(laterality = 'left') {entry}
                                AND count(category) {entry} > 0 THEN laterality END"""
    return f"""
        WITH worded AS (
            SELECT phenotype, wording, concept, own_side, bool_or({batch.each(counts_as_evidence)}) AS is_counted,
                   bool_or(status NOT IN ('affirmed', 'excluded')) AS is_rejected,
                   bool_and(status = 'negated' OR (status = 'affirmed' AND historical)) AS is_over,
                   min(laterality) FILTER (status = 'affirmed') AS side,
                   coalesce(string_agg(category, '{SEPARATOR}') FILTER (status = 'affirmed'),
                            string_agg(category, '{SEPARATOR}') FILTER (status = 'negated')) AS category
            FROM (SELECT *, {of_one_side} AS own_side FROM problem_readings)
            GROUP BY phenotype, wording, concept, own_side
        ), entries AS (
            SELECT * EXCLUDE (text, known_from), text AS wording FROM placed_problems
        ), by_code AS (
            SELECT entries.*, phenotype, unnest(concepts) AS concept
            FROM entries JOIN matched_codes USING (system, code)
        ), candidates AS (
            SELECT * EXCLUDE (is_coded), bool_or(is_coded) AS is_coded FROM (
                SELECT *, true AS is_coded FROM by_code
                UNION ALL SELECT entries.*, phenotype, concept, false FROM entries JOIN worded USING (wording)
            ) GROUP BY ALL
        )
        SELECT candidates.*, coalesce(own_side, {batch.each(side_of_code)}, side) AS laterality,
               {_category(batch, with_wording=True)} AS category,
               coalesce(is_counted OR (is_coded AND NOT is_rejected), true) AS counts,
               is_over IS NOT TRUE AS present
        FROM candidates LEFT JOIN worded USING (phenotype, wording, concept) WHERE counts OR is_over
    """


def _part_of_pair(lexicon: Lexicon) -> str:
    """SQL for a lab row's value, where a result such as 140/90 gives each measurement its own `part`."""
    pair = r"'^\s*(\d+(?:\.\d+)?)\s*/\s*(\d+(?:\.\d+)?)\s*(?i:mm ?hg)?\s*$'"
    numbers = "".join(
        f"WHEN {literal(name)} THEN regexp_extract(result, {pair}, {1 if own.part == 'first' else 2}) "
        for name, own in lexicon.measurements.items()
        if own.part in ("first", "second")
    )
    return f"coalesce(value, try_cast(CASE concept {numbers}END AS DOUBLE))" if numbers else "value"


def _matched_by_name(db: DuckDBPyConnection, batch: Batch, source: Source, window: Window) -> str:
    """The table is too large to hold, so its rows are matched first and given their encounters afterwards."""
    same = " AND ".join(f"r.{key} IS NOT DISTINCT FROM c.{key}" for key in ("system", "code", "name", "detail"))
    more = "NULL::DOUBLE AS value, NULL::VARCHAR AS unit, NULL::VARCHAR AS comparator"
    more += ", end_date, stopped, NULL::DOUBLE AS upper_limit_of_normal"
    # A row with several codes is stored once under each.
    row, has_result = "phenotype, patient_id, encounter_id, date, concept, r.name, r.detail", "true"
    matched = f"""(
        SELECT r.*, phenotype, concept, refused, named_unit
        FROM (SELECT *, {detail_of(source)} AS detail FROM all_{source.table}) r JOIN names c ON {same}
        WHERE source = '{source.name}' AND coalesce(refused = '{UNIDENTIFIED}', true))"""
    side, is_outdone = batch.each(side_of_code), "false"
    if source.only_for == "measurement":
        matched = f"(SELECT * REPLACE ({batch.each(_part_of_pair)} AS value) FROM {matched})"
        matched, side = with_acuities(db, batch, matched), f"coalesce({side}, side)"
        is_outdone = batch.each(is_not_the_best)
        more, row = "value, coalesce(unit, named_unit) AS unit, comparator", f"{row}, value, unit, side"
        more += ", time, range_high AS upper_limit_of_normal"
        # The order or the charge for a test may stand beside its result.
        has_result = "coalesce(result, value::TEXT) NOT NULL OR count(value) OVER day = 0"
        has_result = f"({has_result}) AND regexp_matches(result, '(?i)cancel|not (done|performed)') IS NOT TRUE"
    rows = f"""(
        SELECT *, {is_outdone} AS is_outdone FROM {matched} r
        WINDOW day AS (PARTITION BY phenotype, patient_id, date, concept)
        QUALIFY rank() OVER (PARTITION BY {row} ORDER BY refused NULLS FIRST, r.system, r.code) = 1 AND ({has_result})
    )"""
    # Rows that differ only in what charts show, such as a status, count once.
    readings = f"""(
        SELECT DISTINCT phenotype, patient_id, encounter_id, date, system, code, name AS wording, concept,
               {window.holds()} AS in_window,
               {side} AS laterality, coalesce(refused, if(is_outdone, '{NOT_THE_BEST}', 'affirmed')) AS status,
               {_category(batch)} AS category,
               NULL::BOOLEAN AS copied, false AS template, NULL::DOUBLE AS value_high, false AS historical, {more}
        FROM (WITH kept AS MATERIALIZED {rows} {placed("kept")}))"""
    return _judged(batch, converted(readings, "conversions", "upper_limit_of_normal", by_phenotype=True))
