"""Readings of notes, joined to their patients and encounters, with what counts as evidence."""

from nlp_pheno.definitions.batch import Batch
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.values import is_at_least, is_at_most
from nlp_pheno.evidence.templates import WORDING
from nlp_pheno.sql import columns_of, literal, one_of
from nlp_pheno.tables import MENTIONS, READING

NORMAL_VALUE = "a normal value"
TEMPLATE = "a template, which stands word for word in the notes of many patients"
NO_INPUT = "it cannot be calculated"
UNUSABLE = OTHER_UNIT, _NO_NUMBER, _IMPLAUSIBLE = (
    "a unit that cannot be converted",
    "no number",
    "an implausible value",
)


def why_not_counted(lexicon: Lexicon, of_note: bool = True) -> str:
    """SQL for why a reading is no evidence, in words, or null if it is evidence.

    Only the reading of a note has the columns `copied` and `template`.
    """
    ignores_history = one_of(
        "concept", (name for name, concept in lexicon.concepts.items() if concept.history == "ignored")
    )
    is_copied = "copied" if of_note and lexicon.copied_text == "ignored" else "false"
    unusable = normal = ""
    for name, measurement in lexicon.measurements.items():
        when, (lowest, highest) = f"WHEN concept = {literal(name)} AND", measurement.plausible
        if measurement.unit:
            unusable += f"{when} unit <> {literal(measurement.unit)} THEN '{OTHER_UNIT}' "
        unusable += f"{when} value IS NULL THEN '{_NO_NUMBER}' "
        unusable += f"{when} value NOT BETWEEN {literal(lowest)} AND {literal(highest)} THEN '{_IMPLAUSIBLE}' "
        ends = ((is_at_most, measurement.abnormal.at_most), (is_at_least, measurement.abnormal.at_least))
        normal += (
            f"{when} NOT ({' OR '.join(test(end) for test, end in ends if end is not None)}) THEN '{NORMAL_VALUE}' "
        )
    return f"""CASE WHEN status <> 'affirmed' THEN status
        WHEN {"template" if of_note else "false"} THEN '{TEMPLATE}'
        WHEN historical AND {ignores_history} THEN 'history, which this lexicon ignores'
        WHEN {is_copied} THEN 'copied text, which this lexicon ignores' {unusable}{normal}END"""


def upper_limit_of_normal(lexicon: Lexicon, own: str = "NULL") -> str:
    """SQL on `concept` and `sex` for the row's `own` limit, or else the measurement's."""
    cases = ""
    for name, measurement in lexicon.measurements.items():
        if limit := measurement.upper_limit_of_normal:
            by_sex = f"CASE sex WHEN 'female' THEN {limit.female} WHEN 'male' THEN {limit.male} END"
            cases += f"WHEN {literal(name)} THEN {limit.male if limit.female == limit.male else by_sex} "
    return f"coalesce({own}::DOUBLE, CASE concept {cases}END)" if cases else own


def counts_as_evidence(lexicon: Lexicon, of_note: bool = False) -> str:
    """SQL for whether a reading is evidence."""
    return f"({why_not_counted(lexicon, of_note)} IS NULL)"


def mentions_query(batch: Batch, readings: str, notes: str = "notes") -> str:
    """`readings` is a FROM clause with `phenotype`, `shard`, `row` and the columns of a reading. It needs `templates`.

    A sentence is copied when the patient has it, in the same section, in a note of an earlier day. Without a date
    that cannot be told, and `copied` is null.
    """
    return f"""
        SELECT {columns_of(MENTIONS)}, phenotype FROM (
            SELECT *, {batch.each(why_not_counted)} IS NULL AS counts FROM (
                SELECT *, date > min(date) OVER (PARTITION BY phenotype, patient_id, section, md5_number(wording))
                           AS copied,
                       status = 'affirmed'
                           AND (phenotype, concept, wording) IN (SELECT phenotype, concept, wording FROM templates)
                           AS template
                FROM (SELECT *, {WORDING} AS wording FROM {readings} JOIN {notes} USING (shard, "row"))
            )
        ) ORDER BY phenotype, patient_id, date, note_id, start, "end", concept, laterality
    """


def problem_mentions_query(batch: Batch) -> str:
    """How the wording of each problem entry was read, so that an audit can show the rejected ones."""
    return f"""
        SELECT phenotype, patient_id, encounter_id, date, system, code, wording, {columns_of(READING)},
               {batch.each(counts_as_evidence)} AS counts
        FROM (SELECT * EXCLUDE (text), text AS wording FROM problems) JOIN problem_readings USING (wording) ORDER BY ALL
    """


def source_of_mention(lexicon: Lexicon) -> str:
    """SQL for whether a mention is `exam` or `text`."""
    return f"CASE WHEN {one_of('section', lexicon.exam_sections)} THEN 'exam' ELSE 'text' END"
