"""`nlp_pheno.Study`: what the commands do, from Python. The commands call it too."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nlp_pheno import late
from nlp_pheno.cohorts.membership import CohortKind
from nlp_pheno.errors import UserError, check_choice
from nlp_pheno.readers.extract import Extract
from nlp_pheno.readers.options import Data, DateOrder, ReadOptions
from nlp_pheno.readers.single_files import read_patient_list
from nlp_pheno.reports.audit.trail import Audit
from nlp_pheno.reports.document import Block
from nlp_pheno.study import assisting
from nlp_pheno.study.cohort_files import cases_by_phenotype
from nlp_pheno.study.dataset.making import make_dataset
from nlp_pheno.study.folder import Limits, PhenotypeFolder, Tally
from nlp_pheno.study.labelling import label_files
from nlp_pheno.study.labelling.label_database import Purpose
from nlp_pheno.study.labelling.label_export import label_table
from nlp_pheno.study.labelling.label_files import ImportSummary
from nlp_pheno.study.labelling.labels import verdicts
from nlp_pheno.study.labelling.model_labels import Selection
from nlp_pheno.study.labelling.samples import Design, Sample, samples
from nlp_pheno.study.migration import open_study
from nlp_pheno.study.modelling import sampling, scoring, training, validating
from nlp_pheno.study.modelling.changes import CHANGES
from nlp_pheno.study.modelling.cohort_stage import read_attrition
from nlp_pheno.study.modelling.model_files import ModelFiles, ScoringSummary
from nlp_pheno.study.modelling.scores import highest_first
from nlp_pheno.study.results import audit_files, auditing, census, exporting, reporting
from nlp_pheno.study.running.note_reading import Progress
from nlp_pheno.study.running.run import RunSummary, run
from nlp_pheno.study.running.whole_record import complete_charts
from nlp_pheno.study.running.workers import Workers
from nlp_pheno.study.written import check_writable, unguarded, write_table
from nlp_pheno.validation.results import Measure, Possible, Validation
from nlp_pheno.validation.thresholds import ValidationTargets

if TYPE_CHECKING:
    from pandas import DataFrame

Phenotype = str | Path | None
File = str | Path | None


class Study:
    """A study folder. `phenotype` may be left out when the study holds only one. Mistakes raise `UserError`."""

    def __init__(self, path: str | Path) -> None:
        self.folder = open_study(Path(path))
        self.last_run: RunSummary | None = None
        """What this object's last `run` did, as the command prints it."""
        self.last_import: ImportSummary | None = None
        """What this object's last `import_labels` added and passed over."""
        self.last_assist: assisting.AssistSummary | None = None
        """What this object's last `assist` did or, in a dry run, would do."""
        self._frames: Data | None = None

    @property
    def phenotypes(self) -> list[str]:
        """The names of the study's phenotypes."""
        return list(self.folder.record().phenotypes)

    def run(
        self,
        data: str | Path | DataFrame | Mapping[str, DataFrame],
        phenotypes: str | Path | Sequence[str | Path] = (),
        *,
        start: date | str | None = None,
        until: date | str | None = None,
        minimum_age: float | None = None,
        mapping: File = None,
        dates: DateOrder | None = None,
        encoding: str | None = None,
        reset: bool = False,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: Progress = lambda _: None,
        return_scores: bool = True,
    ) -> DataFrame:
        """From an extract to a cohort. Returns each `phenotype`'s scores, highest first, if `return_scores`.

        `data` is a folder, a notes file, a database URL, a DataFrame of notes, or DataFrames by table name.
        `phenotypes` are names or lexicon files; the study's others are rerun too. `start`, `until` and `minimum_age`
        limit the study. `mapping`, `dates` and `encoding` say how to read what is not recognised. A rerun keeps
        those six, unless `reset` is true. Notes are read by `workers` processes, or on the Dask cluster at
        `scheduler`. `progress` is called with a line of text at each step.
        """
        check_choice("dates", dates, DateOrder)
        names = [phenotypes] if isinstance(phenotypes, str | Path) else phenotypes
        limits = Limits.parse(start, until, minimum_age)
        options = ReadOptions(_path(mapping), dates, encoding)
        self.last_run = run(
            self.folder, data, names, limits, options, Workers(workers, scheduler), progress, reset=reset
        )
        self._frames = None if isinstance(data, str | Path) else data
        for warning in self.last_run.record.extract.warnings if return_scores else []:
            warnings.warn(warning, stacklevel=2)
        scores = [self.scores(name).assign(phenotype=name) for name in self.phenotypes if return_scores]
        return late.pandas.concat(scores or [late.pandas.DataFrame()], ignore_index=True)

    def extract(self) -> Extract:
        """How each file was read, with the rows that were left out and why."""
        return self.folder.record().extract

    def counts(self, phenotype: Phenotype = None) -> Tally:
        """Patients with evidence by source, mentions by status, and what the study's limits left out."""
        return self.folder.phenotype(phenotype).record().tally

    def scoring(self, phenotype: Phenotype = None) -> ScoringSummary:
        """Which model made the scores, its threshold and count of cases, and any warnings in `notes`."""
        summary = ModelFiles(self.folder.phenotype(phenotype)).current()[1]
        return summary.model_copy(update={"notes": list(filter(None, [self.folder.warning(), *summary.notes]))})

    def mentions(self, phenotype: Phenotype = None) -> DataFrame:
        """One row for each mention in the notes, rejected ones too."""
        return late.pandas.read_parquet(self.folder.phenotype(phenotype).mentions)

    def evidence(self, phenotype: Phenotype = None) -> DataFrame:
        """One row for each encounter, source and concept with evidence."""
        return late.pandas.read_parquet(self.folder.phenotype(phenotype).evidence)

    def features(self, phenotype: Phenotype = None) -> DataFrame:
        """The feature matrix: one row for each patient."""
        return late.pandas.read_parquet(self.folder.phenotype(phenotype).features)

    def patients(self, phenotype: Phenotype = None) -> DataFrame:
        """Each patient's demographics, eligibility, and encounters with evidence by source."""
        return late.pandas.read_parquet(self.folder.phenotype(phenotype).patients)

    def scores(self, phenotype: Phenotype = None) -> DataFrame:
        """Each patient's score, probability and prediction, highest first. `cohort` says who is a case."""
        folder = self._scored(phenotype)
        if warning := self.folder.warning():
            warnings.warn(warning, stacklevel=2)
        with self.folder.database() as db:
            frame: DataFrame = db.sql(highest_first(folder)).to_arrow_table().to_pandas()
        return frame.astype({"predicted": "boolean"})

    def cohort(self, phenotype: Phenotype = None) -> DataFrame:
        """Each patient's group (case, control, neither or excluded), index date, incidence and reason."""
        return late.pandas.read_parquet(self._scored(phenotype).cohort).astype({"incident": "boolean"})

    def conditions(self, *, out: File = None) -> DataFrame:
        """One row for each patient, and for each phenotype whether they are a case. `out` is a CSV file to write.

        It is as of any index date in the extract, and empty where the patient is excluded or the extract cannot decide.
        """
        folders = list(map(self._scored, self.phenotypes))
        table = cases_by_phenotype(folders)
        if out:
            write_table(folders[0], table, Path(out), "table of conditions")
        frame: DataFrame = table.to_pandas()
        return frame.astype(dict.fromkeys(self.phenotypes, "boolean"))

    def dataset(self, plan: str | Path | Mapping[str, Any], *, out: File = None, data: Data | None = None) -> DataFrame:
        """One row for each patient and match, as `plan` says: a YAML file or a dictionary (see docs/dataset.md).

        `out` is a folder for it, with Table 1, a dictionary, the methods and the attrition. `data` is the study's
        extract, for when the plan needs more of it and it is no longer where it was.
        """
        made = make_dataset(self.folder, plan, _path(out), self._frames if data is None else data)
        for note in made.notes:
            warnings.warn(note, stacklevel=2)
        return made.frame()

    def attrition(self, phenotype: Phenotype = None) -> DataFrame:
        """How many patients are left after each step from the extract to cases and controls."""
        rows = read_attrition(self.folder.phenotype(phenotype), self.scoring(phenotype).model)
        return late.pandas.DataFrame(rows).astype({"removed": "Int64"})

    def episodes(self, phenotype: Phenotype = None) -> DataFrame:
        """One row for each episode of each case, with its start and end. The lexicon needs `course: acute`."""
        folder = self._scored(phenotype)
        if not folder.episodes.exists():
            raise UserError(f"{folder.name} has no episodes. Add `course: acute` to its lexicon, and rerun.")
        return late.pandas.read_parquet(folder.episodes)

    def changes(self, phenotype: Phenotype = None) -> DataFrame:
        """The patients who changed group when the scores were last made, each with the cause."""
        path = self._scored(phenotype).changes
        frame = late.pandas.read_csv(path if path.exists() else StringIO(",".join(CHANGES)), dtype=str, na_filter=False)
        return frame.assign(patient_id=list(map(unguarded, frame["patient_id"])))

    def sides(self, phenotype: Phenotype = None) -> DataFrame:
        """One row for each patient and side, with its first evidence and the summary of each measurement."""
        return late.pandas.read_parquet(self.folder.phenotype(phenotype).sides)

    def audit(self, patient_id: str, phenotype: Phenotype = None) -> Audit:
        """One patient's score, with every code, problem entry and sentence behind it."""
        return auditing.audit(self.folder.phenotype(phenotype), str(patient_id))

    def write_audit(
        self, patient_id: str, out: str | Path, phenotype: Phenotype = None, *, format: audit_files.Format | None = None
    ) -> Path:
        """Write that audit to the file `out`, as `format` or else as the file's name ends."""
        return audit_files.write_audit(self.folder.phenotype(phenotype), str(patient_id), Path(out), format)

    def write_audits(
        self,
        patients: Iterable[str] | str | Path,
        out: str | Path,
        phenotype: Phenotype = None,
        *,
        format: audit_files.Format = "html",
    ) -> Path:
        """Write the audits of these ids, or of those in this file, to the private folder `out`. Returns its index."""
        ids = read_patient_list(Path(patients)) if isinstance(patients, str | Path) else map(str, patients)
        return audit_files.write_audits(self.folder.phenotype(phenotype), ids, Path(out), format)

    def train(
        self,
        phenotype: Phenotype = None,
        *,
        model: str | None = None,
        labels: File = None,
        threshold: float | None = None,
        as_published: bool = False,
        with_text: bool = False,
        chosen_by_outcome: bool = False,
        prevalence: float | None = None,
        shrinkage: float | None = None,
        pooled: bool = False,
        disagreement: bool = False,
        repeats: bool = False,
        pairs: bool = False,
        review_band: bool = False,
        denoise: bool = False,
        with_model_labels: bool = False,
    ) -> DataFrame:
        """Fit `model` on the study's labels or on those in the file `labels`, and return the scores.

        With no `model`, cross-validation chooses one. The options after `threshold` each belong to some
        models only: see docs/methods.md.
        """
        options: dict[str, bool | float | None] = {
            "as_published": as_published,
            "with_text": with_text,
            "chosen_by_outcome": chosen_by_outcome,
            "prevalence": prevalence,
            "shrinkage": shrinkage,
            "pooled": pooled,
            "disagreement": disagreement,
            "repeats": repeats,
            "pairs": pairs,
            "review_band": review_band,
            "denoise": denoise,
            "with_model_labels": with_model_labels,
        }
        training.train(self.folder.phenotype(phenotype), model, _path(labels), threshold, options)
        return self.scores(phenotype)

    def training_results(self, phenotype: Phenotype = None) -> list[Block]:
        """What fitting the model found, as sentences and tables."""
        return list(training.training_results(self.folder.phenotype(phenotype)))

    def score(
        self, phenotype: Phenotype = None, *, model_file: File = None, threshold: float | None = None
    ) -> DataFrame:
        """Apply the study's model or the one in `model_file`, perhaps at another `threshold`, and return the scores."""
        scoring.score(self.folder.phenotype(phenotype), _path(model_file), threshold)
        return self.scores(phenotype)

    def sample(
        self,
        phenotype: Phenotype = None,
        *,
        charts: int = 200,
        purpose: Purpose | None = None,
        design: Design | None = None,
        measure: Measure | None = None,
        seed: int = 0,
        two_reviewers: float = 0.0,
        out: File = None,
        progress: Progress = lambda _: None,
    ) -> DataFrame:
        """Draw charts for review, and return each with its band and its chance of being drawn.

        `measure` is what a validation sample should pin down, by default the PPV.
        `two_reviewers` is the share to be read twice. `out` is a new CSV file, to fill in and import.
        Medications and labs that the run did not need are read now, for the charts, with a warning if that fails.
        """
        check_choice("purpose", purpose, Purpose)
        check_choice("design", design, Design)
        check_choice("measure", measure, Measure)
        folder, sheet = self.folder.phenotype(phenotype), _path(out)
        if sheet:
            check_writable(folder, sheet, "sheet of this sample")
        drawn = sampling.draw_sample(folder, charts, purpose, design, seed, two_reviewers, measure)
        if sheet:
            sampling.write_worksheet(folder, drawn, sheet)
        for note in complete_charts(self.folder, self._frames, progress):
            warnings.warn(note, stacklevel=2)
        return late.pandas.DataFrame(drawn.charts)

    def assist(
        self,
        phenotype: Phenotype = None,
        *,
        endpoint: str,
        model: str,
        charts: int = 200,
        design: Selection = "bands",
        allow_host: str | None = None,
        max_chars: int = 8000,
        max_tokens: int = 512,
        concurrency: int = 4,
        timeout: float = 300,
        dry_run: bool = False,
        progress: Progress = lambda _: None,
    ) -> DataFrame:
        """Have the language `model` at `endpoint` read charts, and return its answers (see docs/assist.md).

        Charts go only to the loopback address or to `allow_host`. A `dry_run` sends nothing, and fills `last_assist`.
        """
        check_choice("design", design, Selection)
        address = assisting.checked_endpoint(endpoint, allow_host)
        settings = assisting.Settings(address, model, max_chars, max_tokens, concurrency, timeout)
        asked = self._scored(phenotype), charts, design, settings
        self.last_assist = assisting.preview(*asked) if dry_run else assisting.assist(*asked, self._frames, progress)
        for warning in self.last_assist.warnings:
            warnings.warn(warning, stacklevel=2)
        return self.last_assist.frame()

    def samples(self, phenotype: Phenotype = None) -> list[Sample]:
        """Every sample drawn so far, oldest first, with its purpose and bands."""
        return samples(self.folder.phenotype(phenotype))

    def labels(self, phenotype: Phenotype = None, *, history: bool = False) -> DataFrame:
        """The current labels or, with `history`, replaced and retracted ones too, and every saved comment."""
        frame: DataFrame = label_table(self.folder.phenotype(phenotype), history).to_pandas()
        return frame

    def label_counts(self, phenotype: Phenotype = None) -> Counter[str]:
        """How many charts have each label, or are in dispute."""
        return Counter(found.label or "in dispute" for found in verdicts(self.folder.phenotype(phenotype)).values())

    def import_labels(
        self,
        path: str | Path,
        phenotype: Phenotype = None,
        *,
        purpose: Purpose | None = None,
        reviewer: str | None = None,
        adjudication: bool = False,
    ) -> DataFrame:
        """Add a file's labels, and return all. `reviewer` fills empty names, and `adjudication` settles disputes."""
        check_choice("purpose", purpose, Purpose)
        folder = self.folder.phenotype(phenotype)
        self.last_import = label_files.import_labels(folder, Path(path), purpose, reviewer, adjudication)
        return self.labels(phenotype)

    def export_labels(self, path: str | Path, phenotype: Phenotype = None, *, history: bool = False) -> int:
        """Write the labels to a CSV file, and return how many rows it has."""
        folder = self.folder.phenotype(phenotype)
        table = label_table(folder, history)
        write_table(folder, table, Path(path), "export of labels")
        return len(table)

    def validate(
        self,
        phenotype: Phenotype = None,
        *,
        labels: File = None,
        possible: Possible = "non-case",
        ppv: float | None = None,
        sensitivity: float | None = None,
        precision: float = 0.05,
    ) -> Validation:
        """Measure the cohort against the validation charts, or against those in the file `labels`.

        `possible` says how that label counts. `ppv` and `sensitivity` ask for the threshold that reaches them, and
        `precision` for the number of charts that an interval of plus or minus so much needs.
        """
        check_choice("possible", possible, Possible)
        targets = ValidationTargets(ppv, sensitivity, precision)
        return validating.validate(self.folder.phenotype(phenotype), _path(labels), possible, targets)

    def overlap(self, phenotype: Phenotype = None) -> DataFrame:
        """Patients with evidence in both the row's area of the record and the column's. The diagonal has totals."""
        both = census.overlap(self.folder.phenotype(phenotype))
        return late.pandas.DataFrame(both, index=list(both))

    def uncoded(self, phenotype: Phenotype = None, *, out: File = None) -> DataFrame:
        """The cases with no billing code for the condition, highest score first. `out` is a CSV file to write."""
        folder = self.folder.phenotype(phenotype)
        cases = census.uncoded_cases(folder)
        if out:
            write_table(folder, cases, Path(out), "list of uncoded cases")
        frame: DataFrame = cases.to_pandas()
        return frame

    def report(self, phenotype: Phenotype = None) -> Path:
        """Write report.html, which can be shared, with its figures and tables in `report/`. Returns the page's path."""
        return reporting.write_report(self.folder.phenotype(phenotype))

    def export(
        self,
        phenotype: Phenotype = None,
        *,
        out: File = None,
        format: exporting.Format = "csv",
        tables: Sequence[exporting.Table] = (),
        cohort: CohortKind = "predicted",
        cohort_id: int = 1,
        first_id: int = 1,
        concept_ids: Mapping[str, int] | None = None,
    ) -> exporting.Exported:
        """Write `tables` into the folder `out`, and return their row counts and any warnings.

        `cohort` says who is in the cohort. The last three are OMOP's cohort_definition_id, its first note_nlp_id, and
        its concept id for each of the lexicon's concepts.
        """
        omop = exporting.OmopOptions(cohort_id, first_id, concept_ids or {})
        return exporting.export(self.folder.phenotype(phenotype), _path(out), format, tables, cohort, omop)

    def _scored(self, phenotype: Phenotype) -> PhenotypeFolder:
        """The phenotype's folder, if its scores and cohort are current."""
        folder = self.folder.phenotype(phenotype)
        ModelFiles(folder).current()
        return folder


def _path(path: File) -> Path | None:
    return None if path is None else Path(path)
