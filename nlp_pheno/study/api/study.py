"""`Study` itself: `run`, and the methods that it inherits."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from nlp_pheno import late
from nlp_pheno.errors import check_choice
from nlp_pheno.readers.options import DateOrder, ReadOptions
from nlp_pheno.study.api.chart_review import StudyChartReview
from nlp_pheno.study.api.models import StudyModels
from nlp_pheno.study.api.results import StudyResults
from nlp_pheno.study.api.tables import File, as_path
from nlp_pheno.study.folder import Limits
from nlp_pheno.study.running.note_reading import Progress
from nlp_pheno.study.running.run import run
from nlp_pheno.study.running.workers import Workers

if TYPE_CHECKING:
    from pandas import DataFrame


class Study(StudyModels, StudyChartReview, StudyResults):
    """A study folder. `phenotype` may be left out when the study holds only one. Mistakes raise `UserError`."""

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
        options = ReadOptions(as_path(mapping), dates, encoding)
        self.last_run = run(
            self.folder, data, names, limits, options, Workers(workers, scheduler), progress, reset=reset
        )
        self._frames = None if isinstance(data, str | Path) else data
        for warning in self.last_run.record.extract.warnings if return_scores else []:
            warnings.warn(warning, stacklevel=2)
        scores = [self.scores(name).assign(phenotype=name) for name in self.phenotypes if return_scores]
        return late.pandas.concat(scores or [late.pandas.DataFrame()], ignore_index=True)
