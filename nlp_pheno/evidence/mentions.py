"""Readings of notes, joined to their patients and encounters, with what counts as evidence."""

from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.sql import columns_of, literal, one_of
from nlp_pheno.tables import MENTIONS, READING

NORMAL_VALUE = "a normal value"


def why_not_counted(lexicon: Lexicon, copied: str = "copied") -> str:
    """SQL for why a reading is no evidence, in words, or null if it is evidence.

    `copied` is its column of that name. The wording of a problem entry has none, so it passes "false".
    """
    concepts = lexicon.concepts.items()
    ignores_history = one_of("concept", (name for name, concept in concepts if concept.history == "ignored"))
    is_copied = copied if lexicon.copied_text == "ignored" else "false"
    normal = ""
    for name, concept in concepts:
        if concept.measurement:
            ends = (("<=", concept.measurement.abnormal.at_most), (">=", concept.measurement.abnormal.at_least))
            abnormal = " OR ".join(f"value {sign} {end!r}" for sign, end in ends if end is not None)
            normal += f"WHEN concept = {literal(name)} AND ({abnormal}) IS NOT TRUE THEN '{NORMAL_VALUE}' "
    return f"""CASE WHEN status <> 'affirmed' THEN status
        WHEN historical AND {ignores_history} THEN 'history, which this lexicon ignores'
        WHEN {is_copied} THEN 'copied text, which this lexicon ignores' {normal}END"""


def counts_as_evidence(lexicon: Lexicon, copied: str = "false") -> str:
    return f"({why_not_counted(lexicon, copied)} IS NULL)"


def mentions_query(lexicon: Lexicon, readings: str) -> str:
    """`readings` is a FROM clause with `shard`, `row` and the columns of a reading.

    A sentence is copied when the patient has it, in the same section, in a note of an earlier day. Without a date
    that cannot be told, and `copied` is null.
    """
    wording = r"md5_number(regexp_replace(lower(sentence), '[\s\xa0]+', ' ', 'g'))"
    return f"""
        SELECT {columns_of(MENTIONS)} FROM (
            SELECT *, {counts_as_evidence(lexicon, "copied")} AS counts FROM (
                SELECT *, date > min(date) OVER (PARTITION BY patient_id, section, {wording}) AS copied
                FROM {readings} JOIN notes USING (shard, "row")
            )
        ) ORDER BY patient_id, date, note_id, start, "end", concept
    """


def problem_mentions_query(lexicon: Lexicon) -> str:
    """How the wording of each problem entry was read, so that an audit can show the rejected ones."""
    return f"""
        SELECT patient_id, encounter_id, date, system, code, wording, {columns_of(READING)},
               {counts_as_evidence(lexicon)} AS counts
        FROM (SELECT * EXCLUDE (text), text AS wording FROM problems) JOIN problem_readings USING (wording) ORDER BY ALL
    """


def source_of_mention(lexicon: Lexicon) -> str:
    """SQL for whether a mention is `exam` or `text`."""
    return f"CASE WHEN {one_of('section', lexicon.exam_sections)} THEN 'exam' ELSE 'text' END"
