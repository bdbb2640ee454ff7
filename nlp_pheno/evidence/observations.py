"""All that a patient's whole record says of a lexicon's concepts: findings, denials and normal values."""

from duckdb import DuckDBPyConnection

from nlp_pheno.definitions.categories import SEPARATOR, category_of_code
from nlp_pheno.definitions.code_sets import has_code
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.evidence.acuity import NOT_THE_BEST, is_not_the_best, with_acuities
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
from nlp_pheno.evidence.records import PLACED_TABLES, Window, placed
from nlp_pheno.evidence.units import Conversions
from nlp_pheno.sources import SOURCES, Source
from nlp_pheno.sql import columns_of, literal, one_of, select_nothing
from nlp_pheno.tables import EXCLUDED_CODE, OBSERVATIONS

# A number in a note that is implausible is more likely something else's than a result that was misread.
_IS_UNREAD = f"""coalesce(CASE WHEN note_id IS NULL THEN {one_of("not_counted_because", [*UNUSABLE, UNIDENTIFIED])}
                               ELSE not_counted_because = '{OTHER_UNIT}' END, false)"""


def create_observations(db: DuckDBPyConnection, lexicon: Lexicon, window: Window, conversions: Conversions) -> None:
    """Make the table `observations`.

    It needs the native views, `all_mentions`, `problem_readings`, and `names`.
    """
    matched = {table: _matched_codes(lexicon, table) for table in PLACED_TABLES}
    matched["notes"] = _judged(
        lexicon,
        f"""(SELECT patient_id, encounter_id, date, concept, note_id, start, section, laterality, copied, status,
                    category, template, historical, value, value_high, unit, comparator,
                    {source_of_mention(lexicon)} AS mention_source, {window.holds()} AS in_window
             FROM all_mentions)""",
    )
    matched["problems"] = _matched_problems(lexicon)
    sources = [SOURCES[name] for name in lexicon.sources]
    each, excluded = [], []
    for source in sources:
        query = _matched_by_name(db, lexicon, source, window, conversions) if source.only_for else matched[source.table]
        db.execute(f"CREATE OR REPLACE TEMP VIEW matched_{source.table} AS {query}")
        each.append(f"SELECT *, '{source.name}' AS source FROM ({source.findings})")
        if lexicon.exclude_codes.keys() & source.systems:
            excluded.append(f"""
                SELECT patient_id, encounter_id, date, system, code, '{source.name}' AS source, true AS counts,
                       '{EXCLUDED_CODE}' AS concept, false AS in_window
                FROM all_{source.table} WHERE {has_code(lexicon.exclude_codes)}""")
    rows = " UNION ALL BY NAME ".join([select_nothing(OBSERVATIONS), *each, *excluded])
    db.execute(f"""
        CREATE OR REPLACE TEMP TABLE observations AS
        SELECT {columns_of(OBSERVATIONS)} FROM (
            SELECT o.* REPLACE (
                e.specialty AS specialty, {one_of("concept", lexicon.defining)} AS defining,
                {_IS_UNREAD} AS unread,
                {upper_limit_of_normal(lexicon, "upper_limit_of_normal")} AS upper_limit_of_normal,
                coalesce(measured, false) AS measured, {window.is_over_by("o.date")} AS after_window,
                CASE WHEN encounter_id IS NULL THEN coalesce(resolved, DATE '9999-12-31') ELSE o.date END AS last_day)
            FROM (SELECT r.* REPLACE (p.sex AS sex) FROM ({rows}) r LEFT JOIN all_patients p USING (patient_id)) o
            LEFT JOIN named_encounters e USING (patient_id, encounter_id)
        ) ORDER BY ALL
    """)
    add_derived(db, lexicon)


def _judged(lexicon: Lexicon, readings: str) -> str:
    """Readings with whether each counts, and what it says of the present. Those that say nothing are left out.

    A value from the past, or one that was set aside, says nothing of the present.
    """
    is_measurement = one_of("concept", lexicon.measurements)
    is_repeated = "coalesce(template OR copied, false)" if lexicon.copied_text == "ignored" else "template"
    return f"""
        FROM (
            SELECT *, {why_not_counted(lexicon)} AS not_counted_because, not_counted_because IS NULL AS counts,
                   {is_measurement} AND coalesce(not_counted_because = '{NORMAL_VALUE}', true) AS measured,
                   CASE WHEN {is_measurement} THEN CASE WHEN measured AND NOT historical THEN counts END
                        WHEN status IN ('affirmed', 'negated') AND NOT {is_repeated} THEN counts AND NOT historical
                   END AS present
            FROM {readings}
        ) WHERE status IN ('affirmed', '{UNIDENTIFIED}', '{NOT_THE_BEST}') OR present NOT NULL"""


def _side_of_code(lexicon: Lexicon) -> str:
    cases = "".join(f"WHEN {has_code(codes)} THEN '{side}' " for side, codes in lexicon.code_sides.items())
    return f"CASE {cases}END" if cases else "NULL::VARCHAR"


def _concepts_of_code(lexicon: Lexicon) -> str:
    """A list of the code groups that a row's code is in."""
    cases = [
        f"CASE WHEN {has_code(group.codes)} THEN {literal(name)} END" for name, group in lexicon.all_code_groups.items()
    ]
    found = f"list_distinct([{', '.join(cases)}]::VARCHAR[])"
    return f"CASE WHEN {has_code(lexicon.ignore_codes)} THEN []::VARCHAR[] ELSE {found} END"


def _is_listed(lexicon: Lexicon) -> str:
    return " OR ".join([has_code(group.codes) for group in lexicon.all_code_groups.values()] or ["false"])


def _matched_codes(lexicon: Lexicon, table: str) -> str:
    return f"""
        SELECT DISTINCT *, true AS counts, true AS present, {category_of_code(lexicon.categories)} AS category FROM (
            SELECT patient_id, encounter_id, date, system, code, in_window, {_side_of_code(lexicon)} AS laterality,
                   unnest({_concepts_of_code(lexicon)}) AS concept
            FROM placed_{table} WHERE {_is_listed(lexicon)}
        )
    """


def rejected_query(lexicon: Lexicon, rejected: str) -> str:
    """The lexicon's codes among the rows of that table, whose status says that they are no evidence."""
    source = " ".join(f"WHEN '{each.table}' THEN '{name}'" for name, each in SOURCES.items() if each.systems)
    return f"""
        SELECT patient_id, encounter_id, date, system, code, text AS wording, status AS not_counted_because,
            CASE "table" {source} END AS source, unnest({_concepts_of_code(lexicon)}) AS concept
        FROM {rejected} WHERE {_is_listed(lexicon)}
    """


def _matched_problems(lexicon: Lexicon) -> str:
    """An entry counts by its code or by its wording, but wording such as "family history of" overrules the code.

    Wording that gives each side a category of its own counts once for each.
    """
    entry = "OVER (PARTITION BY wording, concept)"
    of_one_side = f"""CASE WHEN bool_or(laterality = 'right') {entry} AND bool_or(laterality = 'left') {entry}
                                AND count(category) {entry} > 0 THEN laterality END"""
    return f"""
        WITH worded AS (
            SELECT wording, concept, own_side, bool_or({counts_as_evidence(lexicon)}) AS is_counted,
                   bool_or(status NOT IN ('affirmed', 'excluded')) AS is_rejected,
                   bool_and(status = 'negated' OR (status = 'affirmed' AND historical)) AS is_over,
                   min(laterality) FILTER (status = 'affirmed') AS side,
                   coalesce(string_agg(category, '{SEPARATOR}') FILTER (status = 'affirmed'),
                            string_agg(category, '{SEPARATOR}') FILTER (status = 'negated')) AS category
            FROM (SELECT *, {of_one_side} AS own_side FROM problem_readings) GROUP BY wording, concept, own_side
        ), entries AS (
            SELECT * EXCLUDE (text, known_from), text AS wording FROM placed_problems
        ), by_code AS (
            SELECT *, unnest({_concepts_of_code(lexicon)}) AS concept FROM entries WHERE {_is_listed(lexicon)}
        ), candidates AS (
            SELECT * EXCLUDE (is_coded), bool_or(is_coded) AS is_coded FROM (
                SELECT *, true AS is_coded FROM by_code
                UNION ALL SELECT entries.*, concept, false FROM entries JOIN worded USING (wording)
            ) GROUP BY ALL
        )
        SELECT candidates.*, coalesce(own_side, {_side_of_code(lexicon)}, side) AS laterality,
               {category_of_code(lexicon.categories, with_wording=True)} AS category,
               coalesce(is_counted OR (is_coded AND NOT is_rejected), true) AS counts,
               is_over IS NOT TRUE AS present
        FROM candidates LEFT JOIN worded USING (wording, concept) WHERE counts OR is_over
    """


def _with_pairs(lexicon: Lexicon, rows: str) -> str:
    """The FROM clause `rows` of lab rows, where a result such as 140/90 gives each measurement its own `part`."""
    pair = r"'^\s*(\d+(?:\.\d+)?)\s*/\s*(\d+(?:\.\d+)?)\s*(?i:mm ?hg)?\s*$'"
    numbers = "".join(
        f"WHEN {literal(name)} THEN regexp_extract(result, {pair}, {1 if own.part == 'first' else 2}) "
        for name, own in lexicon.measurements.items()
        if own.part in ("first", "second")
    )
    value = f"coalesce(value, try_cast(CASE concept {numbers}END AS DOUBLE))"
    return f"(SELECT * REPLACE ({value} AS value) FROM {rows})" if numbers else rows


def _matched_by_name(
    db: DuckDBPyConnection, lexicon: Lexicon, source: Source, window: Window, conversions: Conversions
) -> str:
    """The table is too large to hold, so its rows are matched first and given their encounters afterwards."""
    same = " AND ".join(f"r.{key} IS NOT DISTINCT FROM c.{key}" for key in ("system", "code", "name", "detail"))
    more = "NULL::DOUBLE AS value, NULL::VARCHAR AS unit, NULL::VARCHAR AS comparator"
    more += ", end_date, stopped, NULL::DOUBLE AS upper_limit_of_normal"
    # A row with several codes is stored once under each.
    row, has_result = "patient_id, encounter_id, date, concept, r.name, r.detail", "true"
    matched = f"""(
        SELECT r.*, concept, refused, named_unit
        FROM (SELECT *, {detail_of(source)} AS detail FROM all_{source.table}) r JOIN names c ON {same}
        WHERE source = '{source.name}' AND coalesce(refused = '{UNIDENTIFIED}', true))"""
    side, is_outdone = _side_of_code(lexicon), "false"
    if source.only_for == "measurement":
        matched, side = with_acuities(db, lexicon, _with_pairs(lexicon, matched)), f"coalesce({side}, side)"
        is_outdone = is_not_the_best(lexicon)
        more, row = "value, coalesce(unit, named_unit) AS unit, comparator", f"{row}, value, unit, side"
        more += ", time, range_high AS upper_limit_of_normal"
        # The order or the charge for a test may stand beside its result.
        has_result = "coalesce(result, value::TEXT) NOT NULL OR count(value) OVER day = 0"
        has_result = f"({has_result}) AND regexp_matches(result, '(?i)cancel|not (done|performed)') IS NOT TRUE"
    rows = f"""(
        SELECT *, {is_outdone} AS is_outdone FROM {matched} r
        WINDOW day AS (PARTITION BY patient_id, date, concept)
        QUALIFY rank() OVER (PARTITION BY {row} ORDER BY refused NULLS FIRST, r.system, r.code) = 1 AND ({has_result})
    )"""
    # Rows that differ only in what charts show, such as a status, count once.
    readings = f"""(
        SELECT DISTINCT patient_id, encounter_id, date, system, code, name AS wording, concept,
               {window.holds()} AS in_window,
               {side} AS laterality, coalesce(refused, if(is_outdone, '{NOT_THE_BEST}', 'affirmed')) AS status,
               {category_of_code(lexicon.categories)} AS category,
               NULL::BOOLEAN AS copied, false AS template, NULL::DOUBLE AS value_high, false AS historical, {more}
        FROM ({placed(rows)}))"""
    return _judged(lexicon, conversions.applied_to(readings, "upper_limit_of_normal"))
