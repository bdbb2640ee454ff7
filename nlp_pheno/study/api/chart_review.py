"""`Study`'s methods for chart review."""

from __future__ import annotations

import warnings
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from nlp_pheno import late
from nlp_pheno.errors import check_choice
from nlp_pheno.study import assisting
from nlp_pheno.study.api.tables import File, Phenotype, StudyTables, as_path
from nlp_pheno.study.labelling import label_files
from nlp_pheno.study.labelling.label_database import Purpose
from nlp_pheno.study.labelling.label_export import label_table
from nlp_pheno.study.labelling.labels import verdicts
from nlp_pheno.study.labelling.model_labels import Selection, outdated_notes
from nlp_pheno.study.labelling.samples import Design, Sample, samples
from nlp_pheno.study.modelling import sampling, validating
from nlp_pheno.study.running.note_reading import Progress
from nlp_pheno.study.running.whole_record import complete_charts
from nlp_pheno.study.written import check_writable, write_table
from nlp_pheno.validation.results import Measure, Possible, Validation
from nlp_pheno.validation.thresholds import ValidationTargets

if TYPE_CHECKING:
    from pandas import DataFrame


class StudyChartReview(StudyTables):
    """`sample`, `assist`, `labels` and `validate`."""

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
        folder, sheet = self.folder.phenotype(phenotype), as_path(out)
        if sheet:
            check_writable(folder, sheet, "sheet of this sample")
        drawn = sampling.draw_sample(folder, charts, purpose, design, seed, two_reviewers, measure)
        if sheet:
            sampling.write_worksheet(folder, drawn, sheet)
        unused = outdated_notes(folder) if drawn.purpose == "validation" else []
        for note in [*unused, *complete_charts(self.folder, self._frames, progress)]:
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
        return validating.validate(self.folder.phenotype(phenotype), as_path(labels), possible, targets)
