"""`nlp_pheno.Study`: what the commands do, from Python."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Any

import pandas as pd

from nlp_pheno.readers.options import DateOrder, ReadOptions
from nlp_pheno.reports.audit.trail import Audit
from nlp_pheno.study.folder import Limits, StudyFolder
from nlp_pheno.study.labelling import label_files
from nlp_pheno.study.modelling import sampling, scoring, training, validating
from nlp_pheno.study.modelling.model_files import ModelFiles
from nlp_pheno.study.modelling.training_options import Trainable, TrainingOptions
from nlp_pheno.study.results import auditing, exporting, reporting, sources
from nlp_pheno.study.running.run import run
from nlp_pheno.study.running.workers import Workers
from nlp_pheno.validation.results import Validation

Phenotype = str | Path | None


class Study:
    """A study folder. `phenotype` may be left out when the study holds only one. Mistakes raise `UserError`."""

    def __init__(self, path: str | Path) -> None:
        self.folder = StudyFolder(Path(path))

    @property
    def phenotypes(self) -> list[str]:
        return list(self.folder.record().phenotypes)

    def run(
        self,
        data: str | Path,
        phenotypes: str | Path | Sequence[str | Path],
        *,
        start: date | str | None = None,
        until: date | str | None = None,
        minimum_age: float | None = None,
        mapping: str | Path | None = None,
        dates: DateOrder | None = None,
        encoding: str | None = None,
        workers: int | None = None,
        scheduler: str | None = None,
    ) -> pd.DataFrame:
        """Do the main job, and return the scores of the study's phenotypes, with a `phenotype` column."""
        names = [phenotypes] if isinstance(phenotypes, str | Path) else phenotypes
        options = ReadOptions(_path(mapping), dates, encoding)
        run(self.folder, data, names, Limits.parse(start, until, minimum_age), options, Workers(workers, scheduler))
        return pd.concat([self.scores(name).assign(phenotype=name) for name in self.phenotypes], ignore_index=True)

    def mentions(self, phenotype: Phenotype = None) -> pd.DataFrame:
        return pd.read_parquet(self.folder.phenotype(phenotype).mentions)

    def evidence(self, phenotype: Phenotype = None) -> pd.DataFrame:
        return pd.read_parquet(self.folder.phenotype(phenotype).evidence)

    def features(self, phenotype: Phenotype = None) -> pd.DataFrame:
        return pd.read_parquet(self.folder.phenotype(phenotype).features)

    def patients(self, phenotype: Phenotype = None) -> pd.DataFrame:
        return pd.read_parquet(self.folder.phenotype(phenotype).patients)

    def scores(self, phenotype: Phenotype = None) -> pd.DataFrame:
        files = ModelFiles(self.folder.phenotype(phenotype))
        files.current()
        return pd.read_parquet(files.scores).astype({"predicted": "boolean"})

    def audit(self, patient_id: str, phenotype: Phenotype = None) -> Audit:
        return auditing.audit(self.folder.phenotype(phenotype), str(patient_id))

    def train(
        self,
        phenotype: Phenotype = None,
        *,
        model: Trainable = "cv-lasso",
        labels: str | Path | None = None,
        threshold: float | None = None,
        **options: Any,
    ) -> pd.DataFrame:
        """Fit a model and return the scores. `options` are those of the command, such as `with_text=True`."""
        training.train(self.folder.phenotype(phenotype), model, _path(labels), threshold, TrainingOptions(**options))
        return self.scores(phenotype)

    def score(
        self, phenotype: Phenotype = None, *, model_file: str | Path | None = None, threshold: float | None = None
    ) -> pd.DataFrame:
        scoring.score(self.folder.phenotype(phenotype), _path(model_file), threshold)
        return self.scores(phenotype)

    def sample(self, phenotype: Phenotype = None, **options: Any) -> pd.DataFrame:
        """Draw charts for review. `options` are `charts`, `purpose`, `design`, `seed` and `two_reviewers`."""
        return pd.DataFrame(sampling.draw_sample(self.folder.phenotype(phenotype), **options).charts)

    def import_labels(self, path: str | Path, phenotype: Phenotype = None, **options: Any) -> pd.DataFrame:
        """Add a file's labels, and return all. `options` are `purpose`, `reviewer` and `adjudication`."""
        label_files.import_labels(self.folder.phenotype(phenotype), Path(path), **options)
        return self.labels(phenotype)

    def labels(self, phenotype: Phenotype = None, *, history: bool = False) -> pd.DataFrame:
        return _frame(label_files.label_table(self.folder.phenotype(phenotype), history))

    def validate(self, phenotype: Phenotype = None, *, labels: str | Path | None = None, **options: Any) -> Validation:
        return validating.validate(self.folder.phenotype(phenotype), _path(labels), **options)

    def overlap(self, phenotype: Phenotype = None) -> pd.DataFrame:
        return pd.json_normalize([row.model_dump() for row in sources.overlap(self.folder.phenotype(phenotype))])

    def uncoded(self, phenotype: Phenotype = None) -> pd.DataFrame:
        return _frame(sources.uncoded_cases(self.folder.phenotype(phenotype)))

    def report(self, phenotype: Phenotype = None) -> Path:
        return reporting.write_report(self.folder.phenotype(phenotype))

    def export(
        self, phenotype: Phenotype = None, *, out: str | Path | None = None, **options: Any
    ) -> exporting.Exported:
        """`options` are `format`, `tables`, `cohort` and `omop`."""
        return exporting.export(self.folder.phenotype(phenotype), _path(out), **options)


def _path(path: str | Path | None) -> Path | None:
    return None if path is None else Path(path)


def _frame(table: Any) -> pd.DataFrame:
    frame: pd.DataFrame = table.to_pandas()
    return frame
