"""Each code, problem entry and mention that counts, at each encounter where it counts."""

from datetime import date

from duckdb import DuckDBPyConnection

from nlp_pheno.definitions.code_sets import has_code
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.evidence.mentions import counts_as_evidence, source_of_mention
from nlp_pheno.evidence.records import FORMED_PREFIX, PLACED_TABLES
from nlp_pheno.sources import SOURCES
from nlp_pheno.sql import columns_of, holds_any, literal, one_of
from nlp_pheno.tables import FINDINGS

EVIDENCE = """
    SELECT patient_id, encounter_id, any_value(e.date) AS date, source, concept, count(*) AS count
    FROM findings JOIN counted_encounters e USING (patient_id, encounter_id)
    GROUP BY patient_id, encounter_id, source, concept ORDER BY patient_id, date, encounter_id, source, concept
"""


def create_findings(db: DuckDBPyConnection, lexicon: Lexicon, window_start: date | None) -> None:
    """Make the tables `findings` and `counted_encounters` from the native views, `mentions` and `problem_readings`.

    The encounters that count for a lexicon are those of its specialties or of none, and those with evidence.
    """
    matched = {table: _matched_codes(lexicon, table) for table in PLACED_TABLES}
    matched["notes"] = f"""
        SELECT patient_id, encounter_id, date, concept, note_id, start, section, laterality, copied,
               {source_of_mention(lexicon)} AS mention_source FROM mentions WHERE counts
    """
    for table, query in matched.items():
        db.execute(f"CREATE OR REPLACE TEMP VIEW matched_{table} AS {query}")
    db.execute(f"CREATE OR REPLACE TEMP TABLE matched_problems AS {_matched_problems(lexicon)}")
    each = (f"SELECT *, '{name}' AS source FROM ({source.findings})" for name, source in SOURCES.items())
    db.execute(f"CREATE OR REPLACE TEMP TABLE findings AS {' UNION ALL BY NAME '.join(each)}")
    is_counted = (
        f"specialty IS NULL OR {holds_any('specialty', lexicon.specialties)}" if lexicon.specialties else "true"
    )
    db.execute(f"""
        CREATE OR REPLACE TEMP TABLE counted_encounters AS
        SELECT * FROM encounters e WHERE {is_counted}
           OR EXISTS (FROM findings f WHERE f.patient_id = e.patient_id AND f.encounter_id = e.encounter_id)
    """)
    _spread_standing_problems(db, window_start)
    db.execute(f"""
        CREATE OR REPLACE TEMP TABLE findings AS
        SELECT {columns_of(FINDINGS)} FROM (
            SELECT findings.*, specialty, {one_of("concept", lexicon.defining)} AS defining
            FROM findings LEFT JOIN counted_encounters USING (patient_id, encounter_id)
        )
        ORDER BY patient_id, date, encounter_id, source, concept, system, code, wording, note_id, start, laterality
    """)


def rejected_query(lexicon: Lexicon, rejected: str) -> str:
    """The lexicon's codes among the rows of that table, whose status says that they are no evidence."""
    source = " ".join(f"WHEN '{each.table}' THEN '{name}'" for name, each in SOURCES.items() if each.systems)
    return f"""
        SELECT patient_id, encounter_id, date, system, code, text AS wording, status AS not_counted_because,
            CASE "table" {source} END AS source, unnest({_concepts_of_code(lexicon)}) AS concept
        FROM {rejected} WHERE {_is_listed(lexicon)}
    """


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
        SELECT DISTINCT * FROM (
            SELECT patient_id, encounter_id, date, system, code, {_side_of_code(lexicon)} AS laterality,
                   unnest({_concepts_of_code(lexicon)}) AS concept
            FROM {table} WHERE {_is_listed(lexicon)}
        )
    """


def _matched_problems(lexicon: Lexicon) -> str:
    """An entry counts by its code or by its wording, but wording such as "family history of" overrules the code."""
    return f"""
        WITH worded AS (
            SELECT wording, concept, bool_or({counts_as_evidence(lexicon)}) AS counts,
                   bool_or(status NOT IN ('affirmed', 'excluded')) AS is_rejected,
                   min(laterality) FILTER (status = 'affirmed') AS side
            FROM problem_readings GROUP BY ALL
        ), entries AS (
            SELECT * EXCLUDE (text, known_from), text AS wording FROM problems
        ), candidates AS (
            SELECT *, unnest({_concepts_of_code(lexicon)}) AS concept FROM entries WHERE {_is_listed(lexicon)}
            UNION SELECT entries.*, concept FROM entries JOIN worded USING (wording) WHERE counts
        )
        SELECT candidates.*, coalesce({_side_of_code(lexicon)}, side) AS laterality
        FROM candidates LEFT JOIN worded USING (wording, concept)
        WHERE coalesce(counts OR NOT is_rejected, true)
    """


def _spread_standing_problems(db: DuckDBPyConnection, window_start: date | None) -> None:
    """A problem that names no encounter counts at each one until it is resolved, and forms one if it covers none."""
    covers = """
        v.patient_id = p.patient_id AND (p.date IS NULL OR v.date >= p.date)
        AND (p.resolved IS NULL OR v.date <= p.resolved)
    """
    day = (
        f"CASE WHEN date < {literal(window_start)} THEN {literal(window_start)} ELSE date END"
        if window_start
        else "date"
    )
    columns = "concept, system, code, wording, laterality, 'problem_list' AS source"
    db.execute(f"""
        CREATE OR REPLACE TEMP TABLE standing AS
        SELECT p.patient_id, v.encounter_id, v.date, {columns}, false AS is_formed
        FROM matched_problems p JOIN counted_encounters v ON {covers} WHERE p.encounter_id IS NULL
        UNION
        SELECT patient_id, '{FORMED_PREFIX}' || coalesce(({day})::VARCHAR, 'undated'), {day}, {columns}, true
        FROM matched_problems p
        WHERE encounter_id IS NULL AND NOT EXISTS (FROM counted_encounters v WHERE {covers});

        INSERT INTO counted_encounters BY NAME
        SELECT DISTINCT patient_id, encounter_id, date FROM standing
        ANTI JOIN counted_encounters USING (patient_id, encounter_id);
        INSERT INTO findings BY NAME SELECT DISTINCT * EXCLUDE (is_formed) FROM standing;
    """)
