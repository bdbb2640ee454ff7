"""Readings of notes, joined to their patients and encounters, with what counts as evidence."""

from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.sql import columns_of, literal, one_of
from nlp_pheno.tables import MENTIONS, READING


def counts_as_evidence(lexicon: Lexicon) -> str:
    """A condition on a reading: affirmed, abnormal if it is a measurement, and not history that is ignored."""
    tests = ["status = 'affirmed'"]
    for name, concept in lexicon.concepts.items():
        is_other = f"concept <> {literal(name)}"
        if concept.history == "ignored":
            tests.append(f"({is_other} OR NOT historical)")
        if concept.measurement:
            ends = (("<=", concept.measurement.abnormal.at_most), (">=", concept.measurement.abnormal.at_least))
            abnormal = [f"value {sign} {end!r}" for sign, end in ends if end is not None]
            tests.append(f"({' OR '.join([is_other, *abnormal])})")
    return " AND ".join(tests)


def mentions_query(lexicon: Lexicon, readings: str) -> str:
    """`readings` is a FROM clause with `shard`, `row` and the columns of a reading.

    A sentence is copied when the patient has it, in the same section, in a note of an earlier day. Without a date
    that cannot be told, and `copied` is null.
    """
    is_new = "NOT coalesce(copied, false)" if lexicon.copied_text == "ignored" else "true"
    wording = r"md5_number(regexp_replace(lower(sentence), '[\s\xa0]+', ' ', 'g'))"
    return f"""
        SELECT {columns_of(MENTIONS)} FROM (
            SELECT *, {counts_as_evidence(lexicon)} AND {is_new} AS counts FROM (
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
    return f"CASE WHEN {one_of('section', lexicon.exam_sections)} THEN 'exam' ELSE 'text' END"
