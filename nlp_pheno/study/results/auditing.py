"""Gathering one patient's audit from the study's tables."""

import datetime
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from duckdb import DuckDBPyConnection

from nlp_pheno.codes import dotted, normalise
from nlp_pheno.definitions.features import SOURCES
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.errors import UserError
from nlp_pheno.features.selection import findings_of
from nlp_pheno.models.explanation import Contribution
from nlp_pheno.reports.audit.trail import Audit, Entry
from nlp_pheno.sql import fetch, literal, one_of, open_database, parquet
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.modelling.explaining import explain
from nlp_pheno.study.modelling.term_names import PAIRED, REPEATED


def audit(folder: PhenotypeFolder, patient_id: str) -> Audit:
    lexicon, own = folder.lexicon(), f"patient_id = {literal(patient_id)}"
    with open_database(folder.study.work) as db:
        patients = fetch(db, f"FROM {parquet(folder.patients)} WHERE {own}")
        if not patients:
            raise UserError(
                f"{folder.study.path} has no patient {patient_id!r}. Ids are text: mind leading zeros and case."
            )
        explanation = explain(folder, patient_id)
        entries = [*record_entries(db, folder, lexicon, patient_id, explanation.contributions)]
    entries += _other_codes(folder, own, explanation.contributions, entries)
    patient = patients[0]
    return Audit(
        **dict(explanation),
        **{name: patient[name] for name in ("patient_id", "age", "sex", "encounters", "first_evidence", "laterality")},
        phenotype=folder.name,
        title=lexicon.title or lexicon.name,
        synthetic=folder.study.record().synthetic,
        not_available=[source for source in SOURCES if patient[source] is None],
        entries=sorted(
            entries, key=lambda e: (e.date or datetime.date.max, e.encounter_id or "", e.note_id or "", e.start or 0)
        ),
    )


def record_entries(
    db: DuckDBPyConnection,
    folder: PhenotypeFolder,
    lexicon: Lexicon,
    patient_id: str,
    contributions: list[Contribution],
) -> Iterator[Entry]:
    """The patient's codes, problem entries and mentions, each with the contributions that it feeds."""
    own = f"patient_id = {literal(patient_id)}"
    numbered = f"SELECT *, row_number() OVER () AS id FROM {parquet(folder.findings)} WHERE {own}"
    db.execute(f"CREATE OR REPLACE TEMP TABLE findings AS {numbered}")
    feeds = _feeds(db, lexicon, contributions)
    of_mention: dict[tuple[object, ...], list[str]] = {}
    problems: dict[tuple[object, ...], Entry] = {}
    for row in fetch(db, "FROM findings ORDER BY id"):
        terms = feeds[row["id"]]
        if row["note_id"]:
            of_mention[row["note_id"], row["start"], row["concept"]] = terms
        elif row["source"] != "problem_list":
            yield _entry(row, terms=terms)
        else:
            key = (row["concept"], row["system"], row["code"], row["wording"])
            problems.setdefault(key, _entry(row, terms=terms, visits=0)).visits += 1
    yield from problems.values()
    for row in fetch(db, f"FROM {parquet(folder.mentions)} WHERE {own}"):
        source = "exam" if row["section"] in lexicon.exam_sections else "text"
        terms = of_mention.get((row["note_id"], row["start"], row["concept"]), [])
        yield _entry(row, source=source, terms=terms, not_counted_because=_why_not(lexicon, row))
    for row in fetch(db, f"FROM {parquet(folder.problem_mentions)} WHERE {own} AND NOT counts"):
        if (row["concept"], row["system"], row["code"], row["wording"]) not in problems:
            yield _entry(row, source="problem_list", not_counted_because=_why_not(lexicon, row))


def _entry(row: dict[str, Any], **more: object) -> Entry:
    code = row.get("code") and dotted(row["code"], row["system"])
    return Entry.model_validate(row | {"code": code} | more)


def _why_not(lexicon: Lexicon, row: dict[str, Any]) -> str | None:
    if row["counts"]:
        return None
    if row["status"] != "affirmed":
        return str(row["status"])
    if row["historical"] and lexicon.concepts[row["concept"]].history == "ignored":
        return "history, which this lexicon ignores"
    if row.get("copied") and lexicon.copied_text == "ignored":
        return "copied text, which this lexicon ignores"
    return "a normal value"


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
            query = f"FROM findings WHERE {_named_by(part) or 'defining AND ' + one_of('source', part.sources)}"
        for (number,) in db.sql(f"SELECT id FROM ({query})").fetchall():
            feeds[number].append(part.name)
    return feeds


def _halves(part: Contribution) -> list[tuple[str, str]]:
    """A Fellegi-Sunter term is one or two of `system:code` and `source:concept`."""
    halves = [half.removesuffix(REPEATED).partition(":") for half in part.name.split(PAIRED)]
    return [(origin, name) for origin, _, name in halves if name and not part.feature]


def _named_by(part: Contribution) -> str:
    return " OR ".join(
        f"(source = {literal(origin)} AND concept = {literal(name)})"
        if origin in SOURCES
        else f"(source = 'billing' AND system = {literal(origin)} AND code = {literal(normalise(name))})"
        for origin, name in _halves(part)
    )


def _other_codes(
    folder: PhenotypeFolder, own: str, contributions: list[Contribution], listed: list[Entry]
) -> list[Entry]:
    """The billing codes that a Fellegi-Sunter model weighs and the lexicon does not list."""
    known = {(entry.system, normalise(entry.code)) for entry in listed if entry.code and entry.source == "billing"}
    terms = defaultdict(list)
    for part in contributions:
        for origin, name in _halves(part):
            if origin not in SOURCES and (origin, normalise(name)) not in known:
                terms[origin, normalise(name)].append(part.name)
    if not terms:
        return []
    with folder.study.connect() as db:
        rows = fetch(db, f"SELECT DISTINCT date, encounter_id, system, code FROM diagnoses WHERE {own} ORDER BY ALL")
    weighed = [row for row in rows if (row["system"], row["code"]) in terms]
    return [_entry(row, source="billing", concept=None, terms=terms[row["system"], row["code"]]) for row in weighed]
