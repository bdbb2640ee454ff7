"""What a model must do to serve a study: fit, score, explain, store and describe itself."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import ClassVar, Generic, Self, TypeVar, cast

import numpy as np
import pyarrow as pa
from pydantic import ConfigDict

from nlp_pheno.arrays import Array
from nlp_pheno.errors import UserError
from nlp_pheno.models.explanation import Contribution, Unit
from nlp_pheno.models.stored import Stored, StoredModel
from nlp_pheno.reports.charts import Painter
from nlp_pheno.reports.document import Block
from nlp_pheno.reports.study_facts import ModelDescription
from nlp_pheno.reports.wording import minus
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.charts import Charts
from nlp_pheno.study.modelling.model_inputs import ModelInputs
from nlp_pheno.validation.results import Training

# Fewer cases or non-cases than this cannot be cross-validated to any purpose.
FEWEST_LABELS = 5


class CannotFit(UserError):
    """This study cannot support this model."""


class Options(Stored):
    """A model's own options. Each field is a flag of `train`, with its docstring as the help."""

    model_config = ConfigDict(use_attribute_docstrings=True, allow_inf_nan=True)


@dataclass(frozen=True)
class Fitted:
    """A new model, with what stays in the study: its training results, its patients, and tables by file name."""

    model: StoredModel
    training: Training
    patients: list[str] = field(default_factory=list)
    tables: dict[str, pa.Table] = field(default_factory=dict)
    held_out: Array | None = None
    """Each training chart's probability, from a fit that lacked its label."""

    def with_model(self, **changes: object) -> Self:
        return replace(self, model=self.model.model_copy(update=changes))


@dataclass(frozen=True)
class Scores:
    """In the population's order. A missing number is NaN and a missing reason is ""; `predicted` is 1, 0 or NaN."""

    score: Array
    probability: Array
    predicted: Array
    reason: Array
    terms: pa.RecordBatchReader | None = None
    """Each patient's terms, for a model that cannot work them out from one row. They go to score_terms.parquet."""

    def without(self, patients: Array, reason: str | Array) -> Self:
        """These patients get no score, are not predicted, and have this reason."""
        return replace(
            self,
            score=np.where(patients, np.nan, self.score),
            probability=np.where(patients, np.nan, self.probability),
            predicted=np.where(patients, 0, self.predicted),
            reason=np.where(patients, np.asarray(reason, dtype=object), self.reason),
        )


@dataclass(frozen=True)
class Breakdown:
    """One patient's score as a baseline plus contributions."""

    baseline: float
    contributions: list[Contribution]
    threshold: float | None


P = TypeVar("P", bound=Stored)
OptionsT = TypeVar("OptionsT", bound=Options)


class Method(ABC, Generic[P, OptionsT]):
    """The class fits a model. An instance wraps one stored model, whose parameters are a `P`."""

    name: ClassVar[str]
    title: ClassVar[str]
    parameters_type: ClassVar[type[Stored]]
    options_type: ClassVar[type[Options]] = Options
    unit: ClassVar[Unit] = "log-odds"
    """Log-odds give probabilities, and points have no threshold to set."""
    baseline_title: ClassVar[str] = "A patient with none of the evidence"
    is_additive: ClassVar[bool] = True
    """If not, each contribution depends on those before it, and they must be shown in their order."""
    uses_labels: ClassVar[bool] = False
    is_the_definition: ClassVar[bool] = False
    """It predicts just those who meet the lexicon's `cohort.cases`."""
    pool_only: ClassVar[bool] = False
    """It learns from, and scores, only the patients in the lexicon's pool."""

    def __init__(self, model: StoredModel) -> None:
        self.model, self.parameters = model, cast(P, model.parameters)
        if self.gives_probabilities and not 0 < (model.threshold or 0) < 1:
            raise ValueError("threshold must be a probability above 0 and below 1")

    @property
    def gives_probabilities(self) -> bool:
        return self.unit == "log-odds"

    @classmethod
    @abstractmethod
    def fit(cls, inputs: ModelInputs, charts: Charts, options: OptionsT) -> Fitted:
        """Raises `CannotFit`, with the reason, when the study does not support it."""

    @abstractmethod
    def score(self, inputs: ModelInputs) -> Scores:
        """Of every patient, eligible or not."""

    @abstractmethod
    def explain(self, folder: PhenotypeFolder, ids: list[str]) -> Iterator[Breakdown]:
        """Of patients who have a score, in order of id. It must be quick: read their rows, and import nothing heavy."""

    @abstractmethod
    def describe(self, folder: PhenotypeFolder, training: Training | None, painter: Painter) -> ModelDescription:
        """For the report, so with no small count. `training` is None for a model from another study."""

    def training_results(self, training: Training) -> Iterable[Block]:
        """What `train` prints. Figures are exact."""
        return []

    def margin(self, folder: PhenotypeFolder, ids: Array, score: Array) -> Array:
        """How far each of these patients' scores is above their threshold."""
        if self.model.threshold is None:
            raise UserError("A plain rule is never unsure. Draw from the score bands instead.")
        return score - math.log(self.model.threshold / (1 - self.model.threshold))

    def least_sure(self, folder: PhenotypeFolder, ids: Array, score: Array, free: Array, charts: int) -> Array:
        """The patients nearest the threshold: half as many again as are wanted from those who are `free`."""
        distance = np.abs(self.margin(folder, ids, score))
        candidates = np.sort(distance[free & np.isfinite(distance)])[: math.ceil(1.5 * charts)]
        return np.asarray(distance <= candidates.max(initial=-1))

    @classmethod
    def new_model(
        cls, inputs: ModelInputs, parameters: P, reads: list[str], calibration: str, calibrated: bool = False
    ) -> StoredModel:
        """A model as `run` would make it. `reads` names the features and other inputs that it needs."""
        own, has_threshold = inputs.lexicon.threshold, cls.unit == "log-odds"
        return StoredModel(
            name=cls.name,
            phenotype=inputs.folder.name,
            origin="automatic",
            kept=False,
            synthetic=inputs.study_record.synthetic and cls.unit != "points",
            threshold=(own or 0.5) if has_threshold else None,
            threshold_origin=("from the lexicon" if own else "the default") if has_threshold else None,
            calibrated=calibrated,
            calibration=calibration,
            definitions=inputs.definitions_of(reads),
            options={},
            parameters=parameters,
        )

    def description(
        self, method: str, blocks: Iterable[Block] = (), limit: str = "", library: str = ""
    ) -> ModelDescription:
        level = "A probability of {}" if self.gives_probabilities else f"A score of {{}} {self.unit}"
        threshold = self.model.threshold
        return ModelDescription(
            title=self.title,
            unit=self.unit,
            method=method,
            threshold=""
            if threshold is None
            else f"{level.format(minus(f'{threshold:g}'))} or more made a predicted case",
            blocks=list(blocks),
            limit=limit,
            library=library,
        )


def require_labels(charts: Charts, fewest: int = FEWEST_LABELS) -> None:
    cases, noncases = int(charts.cases.sum()), int((~charts.cases).sum())
    if min(cases, noncases) < fewest:
        fault = "The labels hold only one class" if charts.ids and not min(cases, noncases) else "Too few labels"
        counts = f"{cases:,} cases and {noncases:,} non-cases are usable, and at least {fewest} of each are needed."
        fix = "Draw charts with `sample`, and label them in `review` or import their labels."
        raise CannotFit(" ".join([f"{fault}:", counts, *charts.notes, fix]))
