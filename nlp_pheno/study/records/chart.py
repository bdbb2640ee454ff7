"""One patient's record inside the study's window, for a reviewer to read. It holds nothing of the score."""

import datetime
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from nlp_pheno.codes import dotted
from nlp_pheno.definitions.code_sets import has_code
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.evidence.mentions import counts_as_evidence, source_of_mention
from nlp_pheno.evidence.records import Window
from nlp_pheno.readers.shards import read_notes
from nlp_pheno.reports.timeline import Series
from nlp_pheno.sources import SOURCES
from nlp_pheno.sql import fetch, first_that_holds, literal, one_of, parquet
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.records.code_names import CodeNames
from nlp_pheno.study.records.item_query import read_items
from nlp_pheno.study.records.items import Item
from nlp_pheno.study.records.over_time import encounter_dates, measured_series


@dataclass(frozen=True, slots=True)
class Reading:
    """How the text pipeline read one mention."""

    concept: str
    status: str
    cue: str | None
    section: str | None
    laterality: str | None
    category: str | None
    historical: bool
    counts: bool
    """It is evidence, or would be if it were not copied."""
    defining: bool
    sentence: str
    sentence_start: int
    source: str
    copied: bool | None

    @property
    def is_only_related(self) -> bool:
        """A supporting finding, or something affirmed that is no evidence, such as a normal value."""
        if self.status == "affirmed" and not self.counts:
            return True
        return not self.defining and self.status != "excluded"


@dataclass(frozen=True, slots=True)
class ChartTerm:
    """An occurrence of a term of the lexicon, in any sense."""

    start: int
    end: int
    reading: Reading | None


@dataclass(frozen=True, slots=True)
class Note:
    """A note's metadata and terms. `place` is the shard and row that hold its text."""

    note_id: str
    date: datetime.date | None
    note_type: str | None
    place: tuple[str, int]
    terms: list[ChartTerm]


@dataclass(frozen=True, slots=True)
class Coded:
    """A billed code, procedure or problem entry. A repeated problem appears once."""

    source: str
    date: datetime.date | None
    system: str | None
    code: str | None
    description: str | None
    is_listed: bool
    """The lexicon lists the code."""
    concept: str | None
    wording: str | None
    resolved: datetime.date | None
    times: int
    left_out: str | None
    """Why its status in the extract makes it no evidence, such as "ruled out"."""
    terms: list[ChartTerm]


@dataclass(frozen=True)
class PatientChart:
    """One patient's record. Notes and codes are oldest first and undated ones last."""

    folder: PhenotypeFolder
    patient_id: str
    in_study: bool
    age: float | None
    sex: str | None
    has_readings: bool
    notes: list[Note]
    coded: list[Coded]
    encounters: list[datetime.date]
    items: list[Item]
    """Every drug and lab test, the lexicon's first."""
    measurements: list[Series]
    """The lexicon's measurements as they were read, in notes too. Empty without readings."""
    unread: list[str]
    """Which of medications and labs the extract has and could not be read."""

    def texts(self, notes: Sequence[Note]) -> list[str]:
        """Read the text of these notes from the study."""
        return read_notes(self.folder.study.extract, [note.place for note in notes])


def read_chart(folder: PhenotypeFolder, patient_id: str, readings: bool) -> PatientChart:
    """Read a patient's chart. Without `readings`, no status, cue, concept, section or sentence is even fetched."""
    return read_charts(folder, [patient_id], readings)[0]


def read_charts(folder: PhenotypeFolder, patients: Sequence[str], readings: bool) -> list[PatientChart]:
    """These patients' charts, in that order. A few dozen take hardly longer than one."""
    lexicon, own, record = folder.lexicon(), one_of("patient_id", patients), folder.study.record()
    notes, coded = defaultdict(list), defaultdict(list)
    with folder.study.connect(own) as db:
        found = db.sql(f"SELECT patient_id, age, sex FROM {parquet(folder.patients)} WHERE {own}").fetchall()
        people = {patient: (age, sex) for patient, age, sex in found}
        more = f", {_reading_columns(lexicon, True)}, {source_of_mention(lexicon)}, copied" if readings else ""
        in_notes = _terms(db, "note_id", more, f"{parquet(folder.mentions)} WHERE {own}")
        more = f", {_reading_columns(lexicon, False)}, 'problem_list', false" if readings else ""
        in_problems = _terms(db, "wording", more, f"{parquet(folder.problem_mentions)} WHERE {own}")
        for patient, name, day, kind, shard, row in db.sql(f"""
            SELECT patient_id, note_id, date, note_type, shard, "row" FROM notes WHERE {own}
            ORDER BY date NULLS LAST, note_id
        """).fetchall():
            notes[patient].append(Note(name, day, kind, (shard, row), in_notes[patient, name]))
        rows = fetch(db, _coded_query(lexicon, own, Window(record.limits.start, record.limits.until)))
        names, encounters = CodeNames(db, folder.study, own), encounter_dates(db)
        items = read_items(db, folder, lexicon, own, readings)
        series = measured_series(db, folder, lexicon, own) if readings else {}
    for row in rows:
        patient = row.pop("patient_id")
        row["code"] = row["code"] and dotted(row["code"], row["system"])
        row["description"] = names.of(patient, row["system"], row["code"])
        row["is_listed"] = row["concept"] is not None
        row["concept"] = row["concept"] if readings else None
        coded[patient].append(Coded(**row, terms=[] if row["left_out"] else in_problems[patient, row["wording"]]))
    return [
        PatientChart(
            folder,
            patient,
            patient in people,
            *people.get(patient, (None, None)),
            readings,
            notes[patient],
            coded[patient],
            encounters[patient],
            items[patient],
            series.get(patient, []),
            record.extract.lacking_in_charts,
        )
        for patient in patients
    ]


def _reading_columns(lexicon: Lexicon, of_note: bool) -> str:
    counts, defining = counts_as_evidence(lexicon, of_note), one_of("concept", lexicon.defining)
    read = "concept, status, cue, section, laterality, category, historical"
    return f"{read}, {counts}, {defining}, sentence, sentence_start"


def _terms(db: DuckDBPyConnection, key: str, more: str, source: str) -> dict[tuple[str, str], list[ChartTerm]]:
    terms = defaultdict(list)
    query = f'SELECT DISTINCT patient_id, {key}, start, "end"{more} FROM {source} ORDER BY ALL'
    for patient, name, start, end, *reading in db.sql(query).fetchall():
        terms[patient, name].append(ChartTerm(start, end, Reading(*reading) if reading else None))
    return terms


def _coded_query(lexicon: Lexicon, own: str, window: Window) -> str:
    sources = " ".join(f"WHEN '{each.table}' THEN '{name}'" for name, each in SOURCES.items() if each.systems)
    groups = [(has_code(group.codes), literal(name)) for name, group in lexicon.all_code_groups.items()]
    return f"""
        SELECT *, {first_that_holds([(has_code(lexicon.ignore_codes), "NULL::VARCHAR"), *groups])} AS concept FROM (
            SELECT patient_id, 'problem_list' AS source, min(date) AS date, system, code, text AS wording, resolved,
                   count(*) AS times, NULL::VARCHAR AS left_out
            FROM problems WHERE {own} GROUP BY patient_id, system, code, text, resolved
            UNION SELECT patient_id, 'billing', date, system, code, NULL, NULL, 1, NULL FROM diagnoses WHERE {own}
            UNION SELECT patient_id, 'procedure', date, system, code, NULL, NULL, 1, NULL FROM procedures WHERE {own}
            UNION SELECT patient_id, CASE "table" {sources} END, date, system, code,
                         if("table" = 'problems', text, NULL), NULL, 1, status
            FROM (
                SELECT r.* REPLACE (coalesce(r.date, e.date) AS date)
                FROM all_rejected r LEFT JOIN named_encounters e USING (patient_id, encounter_id)
            ) WHERE {window.holds()}
        ) ORDER BY date NULLS LAST, source, system, code, wording, resolved, left_out
    """
