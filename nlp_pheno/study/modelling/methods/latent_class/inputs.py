"""What the latent-class model counts for each patient, and the words for it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from nlp_pheno.arrays import Array
from nlp_pheno.cohorts.coverage import Coverage
from nlp_pheno.cohorts.titles import finding_in_words
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.evidence.mentions import NORMAL_VALUE, why_not_counted
from nlp_pheno.models.latent_class.counts import as_patients
from nlp_pheno.models.latent_class.likelihood import Kind, Patients
from nlp_pheno.sources import SOURCES, available_sources
from nlp_pheno.sql import literal, one_of, parquet
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.modelling.model_inputs import ModelInputs, evidence_from, findings_of_concept
from nlp_pheno.study.population import Population

WRITTEN, TOGETHER, REPEATED = "written", "together", "repeated"
# What a model stored in format 2 has in their place.
TEXT, COPIED = "text", "copied"
COPIES_OF = {REPEATED: WRITTEN, COPIED: TEXT}
# Supporting findings go together, so many of them would outvote the defining evidence.
_MOST_SUPPORTING = 10
_IS_RULED_OUT = "rule IN ('negation.ruled_out', 'negation.ruled', 'test.result')"
# Neither "no residual pneumonia" nor "no prior stroke" takes a diagnosis back.
_NO_RETRACTION = r"(?i)\b(residual|recurr|further|longer|persist|resol|clear[ei]|repeat|remain|prior|previous|history)"
_NO_RETRACTION += r"|\b(new|more|other)\b"


@dataclass(frozen=True)
class Input:
    kind: Kind
    noun: str
    """As in "encounters with a billing code"."""
    reads: str
    """Its name among a model's definitions."""
    condition: str | None = None
    """An SQL aggregate of an encounter's findings and uncounted mentions. Without one, patients.parquet has it."""
    leads_to: dict[str, Any] = field(default_factory=dict)
    """The fields of a `Contribution` that name what is behind it."""


def all_inputs(lexicon: Lexicon) -> dict[str, Input]:
    """In the order in which an audit adds them up."""
    return dict(_inputs(lexicon))


def _inputs(lexicon: Lexicon) -> Iterator[tuple[str, Input]]:
    for name, source in SOURCES.items():
        if name == "exam":
            # `read_counts` takes the encounters with a new sentence from all those with a mention.
            is_written, notes = "defining AND source IN ('exam', 'text')", {"sources": ["exam", TEXT]}
            stands = f"bool_or({is_written}) AND NOT {_is_withdrawn(is_written)}"
            yield WRITTEN, Input("mention", SOURCES[TEXT].singular, evidence_from(TEXT), stands, notes)
            has_both = f"{stands} AND bool_or(defining AND source = 'billing')"
            both = {"sources": ["billing", "exam", TEXT]}
            yield (
                TOGETHER,
                Input("together", "a code and a mention at one encounter", evidence_from(TEXT), has_both, both),
            )
            is_new, copies = f"{stands} AND bool_or({is_written} AND copied IS NOT TRUE)", notes | {"copied": True}
            yield REPEATED, Input("repeat", "only a copy of an earlier mention", evidence_from(TEXT), is_new, copies)
        yield name, Input(source.repeats_as, source.singular, evidence_from(name), leads_to={"sources": [name]})
    is_new, leads_to = (
        "bool_or(defining AND source = 'text' AND copied IS NOT TRUE)",
        {"sources": [TEXT], "copied": True},
    )
    yield COPIED, Input("copied", "only a copied mention", evidence_from(TEXT), is_new, leads_to)
    doubts: dict[Kind, str] = {"negated": "a denial", "uncertain": "a doubt"}
    for status, noun in doubts.items():
        condition = f"bool_or(uncounted = '{status}' AND {one_of('concept', lexicon.defining)})"
        uncounted = [(concept, status) for concept in lexicon.defining]
        yield status, Input(status, f"{noun} in the notes", evidence_from(TEXT), condition, {"uncounted": uncounted})
    for name in dict.fromkeys([*lexicon.concepts, *lexicon.code_groups]):
        words, reads, own = lexicon.title_of(name), findings_of_concept(name), f"concept = {literal(name)}"
        is_measured = name in lexicon.concepts and lexicon.concepts[name].measurement
        if name not in lexicon.defining:
            found = {"concepts": [(source, name) for source in SOURCES]}
            noun = finding_in_words(name, lexicon)
            yield f"supporting:{name}", Input("supporting", noun, reads, f"bool_or({own} AND uncounted IS NULL)", found)
        if is_measured:
            condition, normal = (
                f"bool_or({own} AND uncounted = '{NORMAL_VALUE}')",
                {"uncounted": [(name, NORMAL_VALUE)]},
            )
            yield f"normal:{name}", Input("normal", f"a normal {words}", reads, condition, normal)


def _is_withdrawn(is_written: str) -> str:
    """SQL for a stay that last denied what it had affirmed, on as many days. If coded, it must be ruled out."""
    on = "denied_term AND (ruled_out OR bare_denial AND NOT is_coded)"
    return f"""coalesce(max(date) FILTER ({on}) > max(date) FILTER ({is_written})
        AND count(DISTINCT date) FILTER ({on}) >= count(DISTINCT date) FILTER ({is_written}), false)"""


def _with_denials(lexicon: Lexicon, mentions: str) -> str:
    """The mentions, with what shows that a denial is of the diagnosis itself, and not of a subtype or another site."""
    return f"""(
        SELECT *, {one_of("concept", lexicon.defining)} AS is_defining,
            is_defining AND status = 'negated' AND laterality IS NULL
                AND NOT regexp_matches(sentence, '{_NO_RETRACTION}') AS is_denial,
            is_denial AND bool_or(counts) OVER (PARTITION BY patient_id, encounter_id, concept, term) AS denied_term,
            {_IS_RULED_OUT} AS ruled_out, contains(lower(sentence), lower(cue || ' ' || text)) AS bare_denial
        FROM {mentions})"""


def _withdrawn_notes(lexicon: Lexicon) -> str:
    """SQL for the notes that name the condition and then rule it out, as a scan does with its indication."""
    return f"""
        SELECT note_id FROM read WHERE is_defining GROUP BY patient_id, note_id
        HAVING NOT bool_or(counts AND historical) AND max(start) FILTER (counts) < greatest(
            max(start) FILTER (denied_term AND ruled_out),
            CASE WHEN {lexicon.course == "acute"} AND bool_and(section IS NOT DISTINCT FROM 'history') FILTER (counts)
                 THEN max(start) FILTER (is_denial AND section = 'assessment') END)"""


def read_counts(
    folder: PhenotypeFolder,
    lexicon: Lexicon,
    population: Population,
    inputs: Mapping[str, Input],
    are_few: bool = False,
) -> dict[str, Array]:
    """Each patient's encounters with each input. `population` is everyone, unless they `are_few`."""
    counts = {name: np.nan_to_num(population.columns[name]) for name in inputs if name in SOURCES}
    own = one_of("patient_id", population.ids) if are_few else "true"
    counts |= _count(folder, lexicon, own, {n: each.condition for n, each in inputs.items() if each.condition})
    for copies, mentions in COPIES_OF.items():
        if copies in counts:
            counts[copies] = counts[mentions] - np.maximum(counts[copies], counts[mentions] > 0)
    for name in counts:
        # A normal result tells only while there is no abnormal one.
        if name.startswith("normal:") and (abnormal := name.replace("normal:", "supporting:")) in counts:
            counts[name] = counts[name] * (counts[abnormal] == 0)
    return {name: counts[name] for name in inputs}


def everyones_counts(study: ModelInputs, inputs: Mapping[str, Input]) -> dict[str, Array]:
    """A fit and the scoring after it read them once."""
    if (names := tuple(inputs)) not in study.counts:
        study.counts[names] = read_counts(study.folder, study.lexicon, study.population, inputs)
    return study.counts[names]


def _count(folder: PhenotypeFolder, lexicon: Lexicon, own: str, conditions: Mapping[str, str]) -> dict[str, Array]:
    if not conditions:
        return {}
    flags = ", ".join(f"({condition})::INT AS c{number}" for number, condition in enumerate(conditions.values()))
    mentions, normal_results = f"{parquet(folder.mentions)} WHERE {own}", ""
    is_withdrawn = "false"
    if WRITTEN in conditions:
        is_withdrawn = f"coalesce(defining AND note_id IN ({_withdrawn_notes(lexicon)}), false)"
    if "labs" in lexicon.tables_on_demand:
        normal_results = f"""UNION ALL BY NAME
            SELECT patient_id, encounter_id, concept, not_counted_because AS uncounted
            FROM {parquet(folder.observations)} WHERE {own} AND source = 'lab' AND in_window AND NOT counts"""
    with folder.study.database() as db:
        columns = db.sql(f"""
            WITH read AS {_with_denials(lexicon, mentions)}, found AS (
                SELECT patient_id, encounter_id, date, concept, source, defining, copied FROM {parquet(folder.findings)}
                WHERE {own} AND (source IN ('billing', 'exam', 'text') OR NOT defining) AND NOT {is_withdrawn}
                UNION ALL BY NAME
                SELECT patient_id, encounter_id, date, concept, {why_not_counted(lexicon)} AS uncounted,
                       denied_term, ruled_out, bare_denial
                FROM read WHERE NOT counts {normal_results}
            ), counted AS (
                SELECT patient_id, sum(COLUMNS('^c[0-9]')) FROM (
                    SELECT patient_id, {flags} FROM (
                        SELECT *, bool_or(defining IS TRUE AND source = 'billing') OVER stay AS is_coded FROM found
                        WINDOW stay AS (PARTITION BY patient_id, encounter_id)
                    ) GROUP BY patient_id, encounter_id
                ) GROUP BY patient_id
            )
            SELECT coalesce(COLUMNS('^c[0-9]'), 0)::INT
            FROM (SELECT patient_id FROM {parquet(folder.patients)} WHERE {own}) LEFT JOIN counted USING (patient_id)
            ORDER BY patient_id
        """).fetchnumpy()
    return dict(zip(conditions, map(np.asarray, columns.values()), strict=True))


def inputs_to_weigh(study: ModelInputs) -> dict[str, Input]:
    """Those that the extract could show. No count of patients decides it, so one more patient never adds an input."""
    lexicon, extract = study.lexicon, study.study_record.extract
    coverage = Coverage(available_sources(extract.tables), systems=extract.systems)
    defining = set(coverage.could_show(lexicon, lexicon.defining)[0]) & set(lexicon.sought_sources)
    names = defining - {TEXT} | ({WRITTEN, REPEATED, "negated", "uncertain"} if TEXT in defining else set())
    names |= {TOGETHER} if {"billing", TEXT} <= defining else set()
    shown = [name for name in (*lexicon.concepts, *lexicon.code_groups) if coverage.could_show(lexicon, [name])[0]]
    supporting = list(dict.fromkeys(name for name in shown if name not in lexicon.defining))[:_MOST_SUPPORTING]
    names |= {f"supporting:{name}" for name in supporting}
    names |= {f"normal:{name}" for name in shown if name in supporting or name in lexicon.defining}
    return {name: each for name, each in all_inputs(lexicon).items() if name in names}


def patients_of(population: Population, counts: Mapping[str, Array], kinds: Mapping[str, Kind]) -> Patients:
    if COPIED in kinds:
        counts = {**counts, TEXT: counts[TEXT] - counts[COPIED]}
    columns = population.columns
    return as_patients(counts, kinds, columns["encounters"], columns["encounters_with_notes"], columns["age"])
