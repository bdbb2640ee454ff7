"""Mentions and the cohort as OMOP CDM 5.4's NOTE_NLP and COHORT, within that model's types and lengths."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from duckdb import DuckDBPyConnection

from nlp_pheno.sql import literal
from nlp_pheno.version import VERSION

# varchar(250), less one for the apostrophe that keeps a spreadsheet from running a cell.
_LENGTH = 249


@dataclass(frozen=True)
class Ids:
    """Our ids as the integers that the CDM needs. `table` is SQL for each `id` with its `number`."""

    table: str
    renumbered: bool
    need_64_bits: bool


def integer_ids(db: DuckDBPyConnection, source: str, column: str) -> Ids:
    """Ids as integers: unchanged if all are, or else numbered from -1 down, to match no one else's row."""
    ((integers, wide),) = db.execute(f"""
        SELECT coalesce(bool_and(number::VARCHAR IS NOT DISTINCT FROM id), true),
            coalesce(bool_or(try_cast(id AS INTEGER) IS NULL), false)
        FROM (SELECT {column} AS id, try_cast({column} AS BIGINT) AS number FROM {source})
    """).fetchall()
    number = f"{column}::BIGINT" if integers else f"-row_number() OVER (ORDER BY {column})"
    return Ids(f"(SELECT {column} AS id, {number} AS number FROM {source})", not integers, integers and wide)


def cohort_query(members: str, people: Ids, cohort_id: int) -> str:
    """SQL for COHORT, from the index date to the last encounter. A patient with no date is left out."""
    return f"""
        SELECT {cohort_id:d} AS cohort_definition_id, number AS subject_id,
            coalesce(index_date, first_evidence, last_encounter) AS cohort_start_date,
            greatest(cohort_start_date, last_encounter) AS cohort_end_date
        FROM ({members}) JOIN {people.table} ON id = patient_id
        WHERE cohort_start_date NOT NULL ORDER BY subject_id
    """


def note_nlp_query(
    mentions: str, notes: Ids, phenotype: str, processed: date, concept_ids: Mapping[str, int], first_id: int
) -> str:
    """SQL for NOTE_NLP. `term_exists` is N for a mention that is negated, doubtful, conditional or someone else's.

    The offset is empty where the note was `converted`, since ours does not index the note as it was supplied.
    """
    concepts = " ".join(f"WHEN concept = {literal(name)} THEN {number:d}" for name, number in concept_ids.items())
    modifiers = ", ".join(
        f"'{key}=' || replace({key}::VARCHAR, ';', ',')"
        for key in ("concept", "status", "section", "laterality", "category", "value", "copied")
    )
    lead = f'greatest(({_LENGTH} - ("end" - start)) // 2, 0)'
    snippet_start = f"greatest(least(start - sentence_start - {lead}, length(sentence) - {_LENGTH}), 0) + 1"
    return f"""
        SELECT row_number() OVER (ORDER BY number, start, "end", concept, status) + {first_id - 1:d} AS note_nlp_id,
            number AS note_id, 0 AS section_concept_id,
            ltrim({_one_line(f"substring(sentence, {snippet_start}, {_LENGTH})")}, '=+-@ ') AS snippet,
            if(converted, NULL, start::VARCHAR) AS "offset",
            {_one_line(f"left(text, {_LENGTH})")} AS lexical_variant,
            {f"CASE {concepts} ELSE 0 END" if concepts else "0"} AS note_nlp_concept_id,
            0 AS note_nlp_source_concept_id, {literal(f"nlp-pheno {VERSION} ({phenotype})")} AS nlp_system,
            {literal(processed)} AS nlp_date, NULL::TIMESTAMP AS nlp_datetime,
            if(status = 'affirmed', 'Y', 'N') AS term_exists, if(historical, 'past', NULL) AS term_temporal,
            left(concat_ws(';', {modifiers}), 2000) AS term_modifiers
        FROM {mentions} JOIN {notes.table} ON id = note_id ORDER BY note_nlp_id
    """


def _one_line(text: str) -> str:
    """PostgreSQL takes no NUL, and some loaders take no line break."""
    return rf"regexp_replace({text}, '[\x00-\x1f]', ' ', 'g')"
