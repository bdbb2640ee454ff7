"""Gathering patients' audits: their score, the rows behind it, and each criterion. A query serves a whole batch."""

import datetime
from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import Any

from duckdb import DuckDBPyConnection

from nlp_pheno.codes import dotted, normalise
from nlp_pheno.cohorts.criteria import Compiled
from nlp_pheno.cohorts.steps import CohortSteps
from nlp_pheno.cohorts.titles import title_of
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.evidence.mentions import source_of_mention, why_not_counted
from nlp_pheno.evidence.observations import rejected_query
from nlp_pheno.features.selecting import findings_of
from nlp_pheno.models.explanation import Contribution
from nlp_pheno.readers.cleaning.statuses import REASONS
from nlp_pheno.reports.audit.trail import Audit, Entry, Verdict
from nlp_pheno.sql import fetch, literal, one_database, one_of, parquet
from nlp_pheno.study.cohort_files import cohort_details, coverage
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.modelling.explaining import explain
from nlp_pheno.study.results.audited_records import AuditedRecords
from nlp_pheno.tables import EXCLUDED_CODE

Parts = dict[str, list[Contribution]]
"""The contributions to each patient's score."""
_BATCH = 250
# The same for a row of `findings` and of `observations`.
_ID = "hash(patient_id, encounter_id, source, concept, system, code, wording, note_id, start, value, laterality)"
_place = itemgetter("patient_id", "note_id", "start", "concept", "laterality")
_problem = itemgetter("patient_id", "concept", "system", "code", "wording")
_STATUSES = {REASONS["uncertain"]: "uncertain", REASONS["family"]: "family", REASONS["planned"]: "hypothetical"}
_MOST_ROWS = 8


def audit(folder: PhenotypeFolder, patient_id: str) -> Audit:
    """One patient's audit."""
    return next(audits(folder, [patient_id]))


def audits(folder: PhenotypeFolder, ids: Sequence[str]) -> Iterator[Audit]:
    """These patients' audits, in the order given."""
    for start in range(0, len(ids), _BATCH):
        with one_database(folder.study.work):
            found = list(_batch(folder, ids[start : start + _BATCH]))
        yield from found


def _batch(folder: PhenotypeFolder, ids: Sequence[str]) -> Iterator[Audit]:
    lexicon, own, synthetic = folder.lexicon(), one_of("patient_id", ids), folder.study.record().synthetic
    explanations = explain(folder, ids)
    parts = {patient: found.contributions for patient, found in explanations.items()}
    entries: dict[str, list[Entry]] = defaultdict(list)
    with folder.study.database() as db:
        patients = {row["patient_id"]: row for row in fetch(db, f"FROM {cohort_details(folder, own)}")}
        for patient_id, entry in _record_entries(db, folder, lexicon, parts):
            entries[patient_id].append(entry)
        criteria = _verdicts(db, folder, entries)
    with folder.study.connect(own) as db:
        for patient_id, entry in _other_codes(db, parts, entries):
            entries[patient_id].append(entry)
        record = AuditedRecords(db, folder, lexicon, own)
    for patient_id in ids:
        patient = patients[patient_id]
        record.complete(patient_id, entries[patient_id], criteria.get(patient_id, {}))
        yield Audit(
            **dict(explanations[patient_id]),
            **{name: patient[name] for name in ("patient_id", "age", "sex", "encounters", "first_evidence")},
            **{name: patient[name] for name in ("laterality", "group", "undecided", "index_date", "incident")},
            group_reason=patient["reason"],
            criteria=criteria.get(patient_id, {}),
            is_defined=lexicon.cohort.cases is not None,
            phenotype=folder.name,
            title=lexicon.title or lexicon.name,
            synthetic=synthetic,
            course=record.course(patient_id),
            not_available=[source for source in lexicon.sources if patient.get(source) is None],
            entries=sorted(
                entries[patient_id],
                key=lambda e: (e.date or datetime.date.max, e.encounter_id or "", e.note_id or "", e.start or 0),
            ),
        )


def _record_entries(
    db: DuckDBPyConnection, folder: PhenotypeFolder, lexicon: Lexicon, parts: Parts
) -> Iterator[tuple[str, Entry]]:
    """These patients' codes, problem entries and mentions, each with the contributions that it feeds."""
    own = one_of("patient_id", parts)
    tables = {"findings": folder.findings, "observations": folder.observations, "summary": folder.patients}
    for name, table in tables.items():
        db.execute(f"CREATE OR REPLACE TEMP TABLE {name} AS FROM {parquet(table)} WHERE {own}")
    feeds = _terms_by_finding(db, lexicon, parts)
    of_mention: dict[tuple[object, ...], list[str]] = {}
    problems: dict[tuple[object, ...], tuple[str, Entry]] = {}
    for row in fetch(db, f"SELECT *, {_ID} AS id FROM findings"):
        terms = feeds[row["id"]]
        if row["note_id"]:
            of_mention[_place(row)] = terms
        elif row["source"] != "problem_list":
            yield row["patient_id"], _entry(row, terms=terms)
        else:
            first = row["patient_id"], _entry(row, terms=terms, encounters=0)
            problems.setdefault((*_problem(row), row["laterality"]), first)[1].encounters += 1
    yield from problems.values()
    counted = {key[:-1] for key in problems}
    is_set_aside = "(source = 'lab' OR unread AND note_id IS NULL) AND in_window AND NOT counts"
    for row in fetch(db, f"SELECT *, {_ID} AS id FROM observations WHERE {is_set_aside}"):
        yield row["patient_id"], _entry(row, terms=feeds[row["id"]] or _uncounted_terms(parts, row))
    judged = f"{source_of_mention(lexicon)} AS source, {why_not_counted(lexicon)} AS not_counted_because"
    for row in fetch(db, f"SELECT *, {judged} FROM {parquet(folder.mentions)} WHERE {own}"):
        yield row["patient_id"], _entry(row, terms=of_mention.get(_place(row), _uncounted_terms(parts, row)))
    judged = f"'problem_list' AS source, {why_not_counted(lexicon, of_note=False)} AS not_counted_because"
    for row in fetch(db, f"SELECT *, {judged} FROM {parquet(folder.problem_mentions)} WHERE {own} AND NOT counts"):
        if _problem(row) not in counted:
            yield row["patient_id"], _entry(row)
    if staged := folder.study.record().extract.paths(folder.study.extract).get("rejected"):
        for row in fetch(db, rejected_query(lexicon, f"(FROM {parquet(staged)} WHERE {own})")):
            status = _STATUSES.get(row["not_counted_because"], "negated")
            yield row["patient_id"], _entry(row, counts=False, status=status)


def _uncounted_terms(parts: Parts, row: dict[str, Any]) -> list[str]:
    """The contributions that a row feeds though it is no evidence, such as a denial or a normal value."""
    kind = row["concept"], row["not_counted_because"]
    return [part.name for part in parts[row["patient_id"]] if kind in part.uncounted]


def _entry(row: dict[str, Any], **more: object) -> Entry:
    code = row.get("code") and dotted(row["code"], row["system"])
    return Entry.model_validate(row | {"code": code} | more)


def _terms_by_finding(db: DuckDBPyConnection, lexicon: Lexicon, parts: Parts) -> dict[int, list[str]]:
    """For the id of each finding, the contributions that it is part of."""
    ranks = {(patient, part.name): rank for patient, own in parts.items() for rank, part in enumerate(own)}
    findings = {(row["system"], row["code"]) for row in fetch(db, "SELECT DISTINCT system, code FROM findings")}
    fed = defaultdict(list)
    for part in {part.name: part for own in parts.values() for part in own}.values():
        if part.feature:
            feature = lexicon.all_features[part.feature]
            query = findings_of(feature, lexicon) if feature.reads_findings else "FROM findings WHERE false"
            query = f"FROM ({query}) WHERE fits" if feature.category else query
            if flagged := part.name.partition(":")[2]:
                query = f"FROM ({query}) WHERE {one_of('code', map(normalise, flagged.split('+')))}"
        elif part.sources or part.concepts or part.seed or findings.intersection(part.codes):
            query = f"FROM findings WHERE {_findings_condition(part, lexicon)}"
        else:
            continue
        for patient, number in db.sql(f"SELECT DISTINCT patient_id, {_ID} FROM ({query})").fetchall():
            if (patient, part.name) in ranks:
                fed[number].append((ranks[patient, part.name], part.name))
    return defaultdict(list, {number: [name for _, name in sorted(found)] for number, found in fed.items()})


def _findings_condition(part: Contribution, lexicon: Lexicon) -> str:
    tests = [f"source = {literal(source)} AND concept = {literal(name)}" for source, name in part.concepts]
    tests += [f"source = 'billing' AND system = {literal(s)} AND code = {literal(code)}" for s, code in part.codes]
    tests += [f"source = 'billing' AND {lexicon.is_seed_code()}"] * part.seed
    copied = "" if part.copied is None else f" AND coalesce(copied, false) = {part.copied}"
    return " OR ".join([f"defining AND {one_of('source', part.sources)}{copied}", *tests])


def _other_codes(db: DuckDBPyConnection, parts: Parts, listed: dict[str, list[Entry]]) -> Iterator[tuple[str, Entry]]:
    """The billing codes that the model weighs and the lexicon does not list."""
    terms = defaultdict(list)
    for patient, own in parts.items():
        known = {(e.system, normalise(e.code)) for e in listed[patient] if e.code and e.source == "billing"}
        for part in own:
            for system, code in set(part.codes) - known:
                terms[patient, system, code].append(part.name)
    if not terms:
        return
    for row in fetch(db, "SELECT DISTINCT patient_id, date, encounter_id, system, code FROM diagnoses ORDER BY ALL"):
        if names := terms.get((row["patient_id"], row["system"], row["code"])):
            yield row["patient_id"], _entry(row, source="billing", concept=None, terms=names)


def _verdicts(
    db: DuckDBPyConnection, folder: PhenotypeFolder, entries: dict[str, list[Entry]]
) -> dict[str, dict[str, list[Verdict]]]:
    """Each criterion's verdict, by patient and role. `db` holds these patients' `summary` and `observations`."""
    lexicon = folder.lexicon()
    cohort = lexicon.cohort
    if not (cohort.cases or cohort.controls or cohort.exclude or lexicon.exclude_codes):
        return {}
    steps = CohortSteps(lexicon, coverage(folder.study))
    db.execute("CREATE TEMP VIEW people AS FROM summary")
    compiled = {
        "exclude": list(steps.exclusions.values()),
        "cases": [steps.cases] if steps.cases and cohort.cases else [],
        "controls": [steps.controls] if steps.controls else [],
    }
    every = [each for parts in compiled.values() for part in parts for each in _with_parts(part)]
    pairs = ", ".join(
        f"{each.met}, CASE WHEN {each.met} AND isfinite({each.day}) THEN {each.day} END" for each in every
    )
    results = {row[0]: row[1:] for row in db.sql(f"SELECT patient_id, {pairs} FROM {steps.compiler.source}").fetchall()}
    places = {id(each): 2 * number for number, each in enumerate(every)}
    rows_of: dict[tuple[int, str], list[dict[str, Any]]] = defaultdict(list)
    for each in every:
        # For the latest word, the newest rows are the ones that decide.
        order = "date DESC" if each.criterion.latest else "fits IS NULL, date, time"
        for key, query in each.rows.items():
            if key != "findings" or not each.criterion.latest:
                for row in fetch(db, f"FROM ({query}) ORDER BY {order}, source, note_id, start, code, value"):
                    rows_of[id(each), row["patient_id"]].append(row)
    quoted = {
        (id_, e.note_id, e.start, e.concept, e.laterality): e
        for id_, found in entries.items()
        for e in found
        if e.note_id
    }

    def verdict(each: Compiled, patient: str) -> Verdict:
        (met, day, *_), rows = results[patient][places[id(each)] :], rows_of[id(each), patient]
        # The parts of `all`, `any` and `not` follow it, and say what it means.
        is_titled = each.criterion.title and not each.parts and EXCLUDED_CODE not in each.criterion.concept
        return Verdict(
            title=title_of(each.criterion, lexicon),
            meaning=title_of(each.criterion, lexicon, in_full=True) if is_titled else None,
            met=met,
            date=day,
            needs=each.lacks if met is None else [],
            entries=[_as_taken(quoted.get(_place(row)) or _entry(row), row) for row in rows[:_MOST_ROWS]],
            more=max(len(rows) - _MOST_ROWS, 0),
            parts=[verdict(part, patient) for part in each.parts],
        )

    return {
        patient: {role: [verdict(part, patient) for part in parts] for role, parts in compiled.items() if parts}
        for patient in results
    }


def _as_taken(entry: Entry, row: dict[str, Any]) -> Entry:
    """A normal value counts for a criterion that takes it, as the baseline of a rise does."""
    is_taken = row["measured"] and row["fits"] and "says" not in row
    return entry.model_copy(update={"counts": True, "not_counted_because": None}) if is_taken else entry


def _with_parts(compiled: Compiled) -> list[Compiled]:
    return [compiled, *(each for part in compiled.parts for each in _with_parts(part))]
