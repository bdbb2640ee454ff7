"""The base of `Study`: an open study, and its tables as DataFrames."""

from __future__ import annotations

import warnings
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING

from nlp_pheno import late
from nlp_pheno.errors import UserError
from nlp_pheno.readers.extract import Extract
from nlp_pheno.readers.options import Data
from nlp_pheno.study import assisting
from nlp_pheno.study.folder import PhenotypeFolder, Tally
from nlp_pheno.study.labelling.label_files import ImportSummary
from nlp_pheno.study.migration import open_study
from nlp_pheno.study.modelling.changes import CHANGES
from nlp_pheno.study.modelling.cohort_stage import read_attrition
from nlp_pheno.study.modelling.model_files import ModelFiles, ScoringSummary
from nlp_pheno.study.modelling.scores import highest_first
from nlp_pheno.study.running.run import RunSummary
from nlp_pheno.study.written import unguarded

if TYPE_CHECKING:
    from pandas import DataFrame

Phenotype = str | Path | None
File = str | Path | None


class StudyTables:
    """What a run left in the study."""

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

    def _scored(self, phenotype: Phenotype) -> PhenotypeFolder:
        """The phenotype's folder, if its scores and cohort are current."""
        folder = self.folder.phenotype(phenotype)
        ModelFiles(folder).current()
        return folder


def as_path(path: File) -> Path | None:
    return None if path is None else Path(path)
