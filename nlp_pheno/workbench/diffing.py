"""What another lexicon would change in a study. The study itself is left as it was."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from nlp_pheno.codes import dotted
from nlp_pheno.cohorts.membership import CohortKind, is_member
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.sql import fetch, one_of, open_database, parquet
from nlp_pheno.study.folder import Draft, PhenotypeFolder
from nlp_pheno.study.labelling.labels import verdicts
from nlp_pheno.study.modelling.model_files import ModelFiles
from nlp_pheno.study.modelling.model_inputs import ModelInputs
from nlp_pheno.study.modelling.scores import EarlierScores, apply_model
from nlp_pheno.study.modelling.updating import choose_model
from nlp_pheno.study.running.building import build_tables
from nlp_pheno.study.running.note_reading import NoteReading, Progress
from nlp_pheno.study.running.run import plan_phenotype
from nlp_pheno.study.running.workers import Workers
from nlp_pheno.workbench.suggesting import QUOTE


@dataclass(frozen=True)
class MentionChange:
    """`before` and `after` are statuses, or "no mention"."""

    concept: str
    before: str
    after: str
    count: int
    examples: list[str]


@dataclass(frozen=True)
class Move:
    patient_id: str
    enters: bool
    label: str | None
    through: str


@dataclass(frozen=True)
class Agreement:
    """How many reviewed cases and non-cases are in the cohort. "Possible" counts as a non-case."""

    cases: int
    non_cases: int


@dataclass(frozen=True)
class CohortChange:
    definition: str
    before: int
    after: int
    entering: int
    leaving: int
    moves: list[Move]
    """The first of those who enter or leave, reviewed patients first."""
    reviewed_before: Agreement
    reviewed_after: Agreement


@dataclass(frozen=True)
class Difference:
    mentions: list[MentionChange]
    cohorts: list[CohortChange]
    reviewed: Agreement
    validation_charts_moved: int
    notes: list[str]


def diff(folder: PhenotypeFolder, lexicon: Lexicon, most: int = 30, progress: Progress = lambda _: None) -> Difference:
    study = folder.study
    with study.writing(), study.scratch() as scratch:
        trial = _try(folder, lexicon, scratch, progress)
        cohorts, notes = _cohorts(folder, trial)
        settled = verdicts(folder)
        labels = {
            patient: found.label for patient, found in settled.items() if found.label not in (None, "undetermined")
        }
        held_out = {p for p, found in settled.items() if any(entry.purpose == "validation" for entry in found.entries)}
        with study.connect() as db:
            changes = [
                _compare(db, folder, trial, name, old, new, labels, most) for name, (old, new) in cohorts.items()
            ]
            moved = held_out & {patient for old, new in cohorts.values() for patient in old ^ new}
            return Difference(
                _mention_changes(db, folder, trial, most), changes, _agreement(set(labels), labels), len(moved), notes
            )


def _try(folder: PhenotypeFolder, lexicon: Lexicon, scratch: Path, progress: Progress) -> PhenotypeFolder:
    """The tables that the lexicon gives, in a draft of the study. What it reads of the notes is kept for the rerun."""
    study, record = folder.study, folder.study.record()
    record.phenotypes[folder.name] = plan_phenotype(study, None, record, lexicon)
    draft = Draft(study, record, [folder.name], scratch)
    with closing(Workers()) as workers:
        notes = NoteReading(study, [lexicon], workers)
        notes.finish(record.extract, progress)
    build_tables(draft, {folder.name: lexicon}, notes)
    return PhenotypeFolder(draft, folder.name)


def _cohorts(folder: PhenotypeFolder, trial: PhenotypeFolder) -> tuple[dict[str, tuple[set[str], set[str]]], list[str]]:
    """For each way to define the cohort, its patients before and after."""
    new = ModelInputs(trial)

    def members(side: PhenotypeFolder, kind: CohortKind) -> set[str]:
        with open_database(folder.study.work) as db:
            rows = db.sql(f"SELECT patient_id FROM {parquet(side.patients)} WHERE {is_member(kind)}").fetchall()
        return {patient for (patient,) in rows}

    cohorts = {"Patients with evidence": (members(folder, "evidence"), members(trial, "evidence"))}
    if new.lexicon.rule:
        cohorts["Patients who meet the rule"] = members(folder, "rule"), members(trial, "rule")
    if not (earlier := EarlierScores.read(folder)) or earlier.summary.predicted is None:
        return cohorts, []
    choice = choose_model(new, ModelFiles(folder).model(), earlier)
    if choice.fitted:
        ModelFiles(trial).save_training(choice.fitted)
    after = new.population.ids[apply_model(choice.model, new).predicted == 1]
    ModelFiles(folder).remove_unused_models()
    title = f"Predicted cases, as a rerun would give them ({choice.model.name}, {choice.action})"
    cohorts[title] = set(earlier.ids[earlier.predicted == 1]), set(after)
    return cohorts, []


def _agreement(cohort: set[str], labels: dict[str, Any]) -> Agreement:
    cases = sum(labels[patient] == "definite" for patient in cohort & labels.keys())
    return Agreement(cases, len(cohort & labels.keys()) - cases)


def _compare(
    db: DuckDBPyConnection,
    folder: PhenotypeFolder,
    trial: PhenotypeFolder,
    definition: str,
    old: set[str],
    new: set[str],
    labels: dict[str, Any],
    most: int,
) -> CohortChange:
    shown = [p for moved in (new - old, old - new) for p in sorted(moved, key=lambda p: (p not in labels, p))[:most]]
    gained, lost = _first_findings(db, trial, folder, shown), _first_findings(db, folder, trial, shown)
    moves = []
    for patient in shown:
        ordered = [("", gained), ("loses ", lost)] if patient in new else [("", lost), ("gains ", gained)]
        reasons = [verb + found[patient] for verb, found in ordered if patient in found]
        moves.append(
            Move(
                patient,
                patient in new,
                labels.get(patient),
                (reasons or ["a change of age limit, rule or features"])[0],
            )
        )
    return CohortChange(
        definition,
        len(old),
        len(new),
        len(new - old),
        len(old - new),
        moves,
        _agreement(old, labels),
        _agreement(new, labels),
    )


def _first_findings(
    db: DuckDBPyConnection, having: PhenotypeFolder, lacking: PhenotypeFolder, patients: list[str]
) -> dict[str, str]:
    """For each patient, the first sentence, code or problem entry that one folder counts and the other does not."""
    columns = "patient_id, NOT defining AS supporting, date, note_id, start, concept, system, code, wording"
    own = one_of("patient_id", patients)
    rows = fetch(
        db,
        f"""
        SELECT f.*, {QUOTE} AS sentence FROM (
            SELECT {columns} FROM {parquet(having.findings)} WHERE {own}
            EXCEPT SELECT {columns} FROM {parquet(lacking.findings)} WHERE {own}
        ) f LEFT JOIN (FROM {parquet(having.mentions)} WHERE {own}) USING (patient_id, note_id, start, concept)
        ORDER BY ALL
    """,
    )
    return {row["patient_id"]: _finding_in_words(row) for row in reversed(rows)}


def _finding_in_words(row: dict[str, Any]) -> str:
    words = row["sentence"] or row["wording"]
    return f'"{" ".join(words.split())}"' if words else f"code {dotted(row['code'], row['system'])}"


def _mention_changes(
    db: DuckDBPyConnection, folder: PhenotypeFolder, trial: PhenotypeFolder, most: int
) -> list[MentionChange]:
    """A mention that only grows or shrinks is the same mention."""

    def readings(of: PhenotypeFolder) -> str:
        reading = "CASE WHEN status = 'affirmed' AND NOT counts THEN 'affirmed, not counted' ELSE status END"
        quote = f"""'note ' || note_id || ': "' || {QUOTE} || '"'"""
        return f"(SELECT *, {quote} AS quote, {reading} AS reading FROM {parquet(of.mentions)})"

    rows = db.sql(f"""
        SELECT coalesce(a.concept, b.concept), coalesce(a.reading, 'no mention'), coalesce(b.reading, 'no mention'),
               count(*) AS n, min(coalesce(b.quote, a.quote), {most})
        FROM {readings(folder)} a FULL JOIN {readings(trial)} b
          ON a.patient_id = b.patient_id AND a.note_id = b.note_id AND a.concept = b.concept
         AND a.start < b."end" AND b.start < a."end"
        WHERE a.reading IS DISTINCT FROM b.reading GROUP BY 1, 2, 3 ORDER BY n DESC, 1, 2, 3
    """).fetchall()
    return [MentionChange(*row) for row in rows]
