"""Gathering one patient's audit from the study's tables."""

import datetime
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from duckdb import DuckDBPyConnection

from nlp_pheno.codes import dotted, normalise
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.errors import check_choice
from nlp_pheno.evidence.mentions import source_of_mention, why_not_counted
from nlp_pheno.evidence.observations import rejected_query
from nlp_pheno.features.selection import findings_of
from nlp_pheno.models.explanation import Contribution
from nlp_pheno.readers.cleaning.statuses import REASONS
from nlp_pheno.reports.audit.page import audit_html
from nlp_pheno.reports.audit.text import audit_text
from nlp_pheno.reports.audit.trail import Audit, Entry
from nlp_pheno.sql import fetch, literal, one_of, open_database, parquet, parquet_as, select_nothing
from nlp_pheno.study.cohort_files import groups_of
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.modelling.explaining import explain
from nlp_pheno.study.results.verdicts import verdicts_of
from nlp_pheno.study.written import writing
from nlp_pheno.tables import FINDINGS, MENTIONS, OBSERVATIONS, PATIENTS
from nlp_pheno.vocabulary.descriptions import describe

Format = Literal["text", "json", "html"]
# The same for a row of `findings` and of `observations`.
_ID = "hash(encounter_id, source, concept, system, code, wording, note_id, start, value)"
_STATUSES = {REASONS["uncertain"]: "uncertain", REASONS["family"]: "family", REASONS["planned"]: "hypothetical"}


def audit(folder: PhenotypeFolder, patient_id: str) -> Audit:
    lexicon, own = folder.lexicon(), f"patient_id = {literal(patient_id)}"
    explanation = explain(folder, patient_id)
    with open_database(folder.study.work) as db:
        [patient] = fetch(db, f"FROM {groups_of(folder, own)}")
        entries = [*record_entries(db, folder, lexicon, patient_id, explanation.contributions)]
        quoted = {(entry.note_id, entry.start, entry.concept): entry for entry in entries if entry.note_id}

        def as_entry(row: dict[str, Any]) -> Entry:
            return quoted.get((row["note_id"], row["start"], row["concept"])) or _entry(row)

        criteria = verdicts_of(db, folder, as_entry) if folder.observations.exists() else {}
    entries += _other_codes(folder, own, explanation.contributions, entries)
    return Audit(
        **dict(explanation),
        **{name: patient[name] for name in ("patient_id", "age", "sex", "encounters", "first_evidence", "laterality")},
        **{name: patient[name] for name in ("group", "index_date", "incident")},
        group_reason=patient["reason"],
        criteria=criteria,
        phenotype=folder.name,
        title=lexicon.title or lexicon.name,
        synthetic=folder.study.record().synthetic,
        not_available=[source for source in lexicon.sources if patient.get(source) is None],
        entries=sorted(
            entries, key=lambda e: (e.date or datetime.date.max, e.encounter_id or "", e.note_id or "", e.start or 0)
        ),
    )


def format_audit(found: Audit, format: Format) -> str:
    check_choice("format", format, Format)
    return (
        found.model_dump_json(indent=2) if format == "json" else {"text": audit_text, "html": audit_html}[format](found)
    )


def write_audit(folder: PhenotypeFolder, patient_id: str, path: Path, format: Format | None) -> Path:
    by_suffix: dict[str, Format] = {".json": "json", ".html": "html", ".htm": "html"}
    text = format_audit(audit(folder, patient_id), format or by_suffix.get(path.suffix.lower(), "text"))
    with writing(folder, path, "audit") as partial:
        partial.write_text(f"{text}\n", encoding="utf-8")
    return path


def record_entries(
    db: DuckDBPyConnection,
    folder: PhenotypeFolder,
    lexicon: Lexicon,
    patient_id: str,
    contributions: list[Contribution],
) -> Iterator[Entry]:
    """The patient's codes, problem entries and mentions, each with the contributions that it feeds."""
    own = f"patient_id = {literal(patient_id)}"
    observations = parquet(folder.observations) if folder.observations.exists() else f"({select_nothing(OBSERVATIONS)})"
    tables = {
        "findings": parquet_as(folder.findings, FINDINGS),
        "observations": observations,
        "summary": parquet_as(folder.patients, PATIENTS),
    }
    for name, table in tables.items():
        db.execute(f"CREATE OR REPLACE TEMP TABLE {name} AS FROM {table} WHERE {own}")
    feeds = _feeds(db, lexicon, contributions)
    of_mention: dict[tuple[object, ...], list[str]] = {}
    problems: dict[tuple[object, ...], Entry] = {}
    for row in fetch(db, f"SELECT *, {_ID} AS id FROM findings"):
        terms = feeds[row["id"]]
        if row["note_id"]:
            of_mention[row["note_id"], row["start"], row["concept"]] = terms
        elif row["source"] != "problem_list":
            yield _entry(row, terms=terms)
        else:
            key = (row["concept"], row["system"], row["code"], row["wording"])
            problems.setdefault(key, _entry(row, terms=terms, encounters=0)).encounters += 1
    yield from problems.values()
    for row in fetch(db, f"SELECT *, {_ID} AS id FROM observations WHERE source = 'lab' AND in_window AND NOT counts"):
        yield _entry(row, terms=feeds[row["id"]] or _weighing(contributions, row))
    judged = f"{source_of_mention(lexicon)} AS source, {why_not_counted(lexicon)} AS not_counted_because"
    for row in fetch(db, f"SELECT *, {judged} FROM {parquet_as(folder.mentions, MENTIONS)} WHERE {own}"):
        place = row["note_id"], row["start"], row["concept"]
        yield _entry(row, terms=of_mention.get(place, _weighing(contributions, row)))
    judged = f"'problem_list' AS source, {why_not_counted(lexicon, 'false')} AS not_counted_because"
    for row in fetch(
        db, f"SELECT *, {judged} FROM {parquet_as(folder.problem_mentions, MENTIONS)} WHERE {own} AND NOT counts"
    ):
        if (row["concept"], row["system"], row["code"], row["wording"]) not in problems:
            yield _entry(row)
    if staged := folder.study.record().extract.paths(folder.study.extract).get("rejected"):
        for row in fetch(db, rejected_query(lexicon, f"(FROM {parquet(staged)} WHERE {own})")):
            yield _entry(row, counts=False, status=_STATUSES.get(row["not_counted_because"], "negated"))


def _weighing(contributions: list[Contribution], row: dict[str, Any]) -> list[str]:
    """The contributions that a row feeds though it is no evidence, such as a denial or a normal value."""
    return [part.name for part in contributions if (row["concept"], row["not_counted_because"]) in part.uncounted]


def _entry(row: dict[str, Any], **more: object) -> Entry:
    code = row.get("code") and dotted(row["code"], row["system"])
    return Entry.model_validate(row | {"code": code, "description": describe(row.get("system"), code)} | more)


def _feeds(db: DuckDBPyConnection, lexicon: Lexicon, contributions: list[Contribution]) -> dict[int, list[str]]:
    """For the id of each finding, the contributions that it is part of."""
    feeds = defaultdict(list)
    for part in contributions:
        if part.feature:
            feature = lexicon.all_features[part.feature]
            query = findings_of(feature) if feature.reads_findings else "FROM findings WHERE false"
            if flagged := part.name.partition(":")[2]:
                query = f"FROM ({query}) WHERE {one_of('code', map(normalise, flagged.split('+')))}"
        else:
            query = f"FROM findings WHERE {_named_by(part)}"
        for (number,) in db.sql(f"SELECT DISTINCT {_ID} FROM ({query})").fetchall():
            feeds[number].append(part.name)
    return feeds


def _named_by(part: Contribution) -> str:
    tests = [f"source = {literal(source)} AND concept = {literal(name)}" for source, name in part.concepts]
    tests += [f"source = 'billing' AND system = {literal(s)} AND code = {literal(code)}" for s, code in part.codes]
    copied = "" if part.copied is None else f" AND coalesce(copied, false) = {part.copied}"
    return " OR ".join([f"defining AND {one_of('source', part.sources)}{copied}", *tests])


def _other_codes(
    folder: PhenotypeFolder, own: str, contributions: list[Contribution], listed: list[Entry]
) -> list[Entry]:
    """The billing codes that the model weighs and the lexicon does not list."""
    known = {(entry.system, normalise(entry.code)) for entry in listed if entry.code and entry.source == "billing"}
    terms = defaultdict(list)
    for part in contributions:
        for code in set(part.codes) - known:
            terms[code].append(part.name)
    if not terms:
        return []
    with folder.study.connect() as db:
        rows = fetch(db, f"SELECT DISTINCT date, encounter_id, system, code FROM diagnoses WHERE {own} ORDER BY ALL")
    weighed = [row for row in rows if (row["system"], row["code"]) in terms]
    return [_entry(row, source="billing", concept=None, terms=terms[row["system"], row["code"]]) for row in weighed]
