"""What another lexicon would change in a study. The study itself is left as it was."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from nlp_pheno.cohorts.membership import CohortKind, is_member
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.sql import fetch, one_of, parquet
from nlp_pheno.study.cohort_files import cohort_details
from nlp_pheno.study.folder import Draft, PhenotypeFolder
from nlp_pheno.study.labelling.labels import verdicts
from nlp_pheno.study.modelling.cohort_stage import write_cohort
from nlp_pheno.study.modelling.model_files import ModelFiles
from nlp_pheno.study.modelling.model_inputs import ModelInputs
from nlp_pheno.study.modelling.scores import EarlierScores, apply_model, write_scores
from nlp_pheno.study.modelling.updating import choose_model
from nlp_pheno.study.running.building import build_tables
from nlp_pheno.study.running.note_reading import NoteReading, Progress
from nlp_pheno.study.running.run import plan_phenotype
from nlp_pheno.study.running.workers import Workers
from nlp_pheno.vocabulary.descriptions import named
from nlp_pheno.workbench.suggesting import QUOTE


@dataclass(frozen=True)
class MentionChange:
    """Mentions of a concept whose reading changes. `before` and `after` are statuses, or "no mention"."""

    concept: str
    before: str
    after: str
    count: int
    examples: list[str]


@dataclass(frozen=True)
class Move:
    """A patient who enters or leaves a cohort, with any label, and the finding `through` which they move."""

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
    """One kind of cohort before and after an edit."""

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
class GroupChange:
    """How many patients go from one group to another."""

    before: str
    after: str
    patients: int
    reason: str | None
    """The commonest for their new group."""


@dataclass(frozen=True)
class Difference:
    """All that an edited lexicon would change in a study."""

    mentions: list[MentionChange]
    cohorts: list[CohortChange]
    groups: list[GroupChange]
    reviewed: Agreement
    validation_charts_moved: int
    notes: list[str]


def diff(folder: PhenotypeFolder, lexicon: Lexicon, most: int = 30, progress: Progress = lambda _: None) -> Difference:
    """How a phenotype's mentions and cohorts would change under another lexicon, with `most` examples of each."""
    study = folder.study
    with study.writing(), study.scratch() as scratch:
        trial = _build_trial(folder, lexicon, scratch, progress)
        kinds, settled = _score_trial(folder, trial), verdicts(folder)
        labels = {p: found.label for p, found in settled.items() if found.label not in (None, "undetermined")}
        held_out = {p for p, found in settled.items() if any(entry.purpose == "validation" for entry in found.entries)}
        read = {*folder.lexicon().tables_on_demand, *study.record().extract.tables}
        unread = " or ".join(sorted(set(lexicon.tables_on_demand) - read))
        notes = [f"The study has not read any {unread}, so they are not in this. `run` reads them."] if unread else []
        with study.connect() as db:
            both = _Comparison(db, folder, trial, labels, most)
            cohorts = [both.cohort_change(title, kind) for title, kind in kinds.items()]
            reviewed, moved = both.agreement(set(labels)), len(held_out & both.moved)
            return Difference(both.mention_changes(), cohorts, both.group_changes(), reviewed, moved, notes)


def _build_trial(folder: PhenotypeFolder, lexicon: Lexicon, scratch: Path, progress: Progress) -> PhenotypeFolder:
    """The tables that the lexicon gives, in a draft of the study. What it reads of the notes is kept for the rerun."""
    study, record = folder.study, folder.study.record()
    record.phenotypes[folder.name] = plan_phenotype(study, None, record, lexicon)
    draft = Draft(study, record, [folder.name], scratch)
    with closing(Workers()) as workers:
        notes = NoteReading(study, [lexicon], workers)
        notes.finish(record.extract, progress)
        build_tables(draft, {folder.name: lexicon}, notes, workers)
    return PhenotypeFolder(draft, folder.name)


def _score_trial(folder: PhenotypeFolder, trial: PhenotypeFolder) -> dict[str, CohortKind]:
    """Write the trial's scores and cohort, and return the kinds of cohort that it has, by their titles."""
    new, earlier = ModelInputs(trial), EarlierScores.read(folder)
    choice = choose_model(new, ModelFiles(folder).model(), earlier)
    if choice.fitted:
        ModelFiles(trial).save_training(choice.fitted)
    write_scores(trial, apply_model(choice.model, new), choice.model.name)
    write_cohort(trial, choice.model.name)
    ModelFiles(folder).remove_unused_models()
    cases = f"Predicted cases, as a rerun would give them ({choice.model.name}, {choice.action})"
    kinds: dict[str, CohortKind] = {"Patients with evidence": "evidence"}
    kinds |= {"Patients who meet the rule": "rule"} if new.lexicon.rule and not new.lexicon.cohort.cases else {}
    kinds["Cases" if new.lexicon.cohort.cases else cases] = "predicted"
    kinds |= {"Controls": "controls"} if new.lexicon.cohort.controls else {}
    return kinds


class _Comparison:
    """A phenotype beside its trial under another lexicon. `moved` collects the patients who change cohort."""

    def __init__(
        self, db: DuckDBPyConnection, old: PhenotypeFolder, new: PhenotypeFolder, labels: dict[str, Any], most: int
    ) -> None:
        self.db, self.old, self.new, self.labels, self.most = db, old, new, labels, most
        self.moved: set[str] = set()
        for name, side in (("old", old), ("new", new)):
            db.execute(f"CREATE TEMP TABLE {name} AS FROM {cohort_details(side)}")

    def agreement(self, cohort: set[str]) -> Agreement:
        reviewed = [self.labels[patient] for patient in cohort & self.labels.keys()]
        return Agreement(reviewed.count("definite"), len(reviewed) - reviewed.count("definite"))

    def group_changes(self) -> list[GroupChange]:
        rows = self.db.sql("""
            SELECT coalesce(old."group", 'absent'), coalesce(new."group", 'absent'), count(*) AS n, mode(new.reason)
            FROM old FULL JOIN new USING (patient_id) WHERE old."group" IS DISTINCT FROM new."group"
            GROUP BY 1, 2 ORDER BY n DESC, 1, 2
        """).fetchall()
        return [GroupChange(*row) for row in rows]

    def cohort_change(self, title: str, kind: CohortKind) -> CohortChange:
        queries = (f"SELECT patient_id FROM {side} WHERE {is_member(kind)}" for side in ("old", "new"))
        old, new = ({patient for (patient,) in self.db.sql(query).fetchall()} for query in queries)
        entering, leaving = (sorted(each, key=lambda p: (p not in self.labels, p)) for each in (new - old, old - new))
        self.moved |= old ^ new
        shown = entering[: self.most] + leaving[: self.most]
        gained, lost = self._first_findings(self.new, self.old, shown), self._first_findings(self.old, self.new, shown)
        moves = []
        for patient in shown:
            ordered = [("", gained), ("loses ", lost)] if patient in new else [("", lost), ("gains ", gained)]
            reasons = (verb + found[patient] for verb, found in ordered if patient in found)
            through = next(reasons, "a change of criteria or features")
            moves.append(Move(patient, patient in new, self.labels.get(patient), through))
        before, after = self.agreement(old), self.agreement(new)
        return CohortChange(title, len(old), len(new), len(entering), len(leaving), moves, before, after)

    def _first_findings(self, having: PhenotypeFolder, lacking: PhenotypeFolder, patients: list[str]) -> dict[str, str]:
        """For each patient, the first sentence, code or problem entry that one folder counts and the other does not."""
        columns = "patient_id, NOT defining AS supporting, date, note_id, start, concept, system, code, wording"
        own = one_of("patient_id", patients)
        query = f"""
            SELECT f.*, {QUOTE} AS sentence FROM (
                SELECT {columns} FROM {parquet(having.findings)} WHERE {own}
                EXCEPT SELECT {columns} FROM {parquet(lacking.findings)} WHERE {own}
            ) f LEFT JOIN (FROM {parquet(having.mentions)} WHERE {own}) USING (patient_id, note_id, start, concept)
            ORDER BY ALL
        """
        return {row["patient_id"]: _finding_in_words(row) for row in reversed(fetch(self.db, query))}

    def mention_changes(self) -> list[MentionChange]:
        """The mentions whose reading changes. One that only grows or shrinks is the same mention."""
        reading = "CASE WHEN status = 'affirmed' AND NOT counts THEN 'affirmed, not counted' ELSE status END"
        quote = f"""'note ' || note_id || ': "' || {QUOTE} || '"'"""
        read = f"SELECT *, {quote} AS quote, {reading} AS reading FROM"
        rows = self.db.sql(f"""
            SELECT coalesce(a.concept, b.concept), coalesce(a.reading, 'no mention'), coalesce(b.reading, 'no mention'),
                   count(*) AS n, min(coalesce(b.quote, a.quote), {self.most})
            FROM ({read} {parquet(self.old.mentions)}) a FULL JOIN ({read} {parquet(self.new.mentions)}) b
              ON a.patient_id = b.patient_id AND a.note_id = b.note_id AND a.concept = b.concept
             AND a.start < b."end" AND b.start < a."end"
            WHERE a.reading IS DISTINCT FROM b.reading GROUP BY 1, 2, 3 ORDER BY n DESC, 1, 2, 3
        """).fetchall()
        return [MentionChange(*row) for row in rows]


def _finding_in_words(row: dict[str, Any]) -> str:
    words = row["sentence"] or row["wording"]
    return f'"{" ".join(words.split())}"' if words else f"code {named(row['system'], row['code'])}"
