"""What training and validation found, as it is stored. Nothing here names a patient."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict

FORMAT = 1

Measure = Literal["sensitivity", "specificity", "ppv", "npv", "f1", "prevalence"]
Possible = Literal["non-case", "case"]


class Result(BaseModel):
    """The base of the stored results, which are frozen."""

    model_config = ConfigDict(frozen=True, defer_build=True, protected_namespaces=())


class Estimate(Result):
    """A value with its 95% interval, or else why there is none."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    why_not: str | None = None


class Accuracy(Result):
    """The accuracy of one way of predicting, in one group of patients."""

    name: str
    patients: int
    predicted: int
    charts: int
    measures: dict[Measure, Estimate]
    threshold: float | None = None


class Curves(Result):
    """The points of the ROC and precision-recall curves."""

    roc: list[tuple[float, float]] = []
    """False positive rate, sensitivity."""
    precision_recall: list[tuple[float, float]] = []
    """Sensitivity, PPV."""


class Yield(Result):
    """The share of cases among the charts of one score band, or one range of probability."""

    name: str
    charts: int
    cases: int
    observed: Estimate
    patients: int | None = None
    mean_probability: float | None = None


class Agreement(Result):
    """How far two reviewers agreed on the charts that both read."""

    charts: int
    agreed: int
    kappa: Estimate


class ModelAgreement(Result):
    """How far one language model, with one prompt, agreed with people on who is a case. No chart is weighted."""

    model: str
    prompt_hash: str
    answers: int
    """On any chart, whether or not people read it."""
    without_label: int
    """Charts that people decided, on which its answer was void or undetermined. They are left out of the rest."""
    missed: int
    """People's cases that it called non-cases."""
    added: int
    """People's non-cases that it called cases."""
    agreement: Agreement | None
    on_validation_charts: Agreement | None
    """On these, no reviewer was shown its quotes."""


class ModelLabelsUsed(Result):
    """A language model's answers that were used in training, and how often the fit took them to be right."""

    readers: list[tuple[str, str]]
    """Each model's name and prompt hash."""
    answers: int
    sensitivity: float
    specificity: float


class MoreCharts(Result):
    """How many more charts would narrow a measure's interval to `half_width`."""

    measure: Measure
    half_width: float
    charts: int
    """Further charts, drawn for this measure."""
    best_half_width: float | None = None
    """What they give, where even all that are left cannot give `half_width`."""


class WantedThreshold(Result):
    """The threshold that reaches a wanted PPV or sensitivity, if any does."""

    measure: Measure
    wanted: float
    found: Accuracy | None


class Validation(Result):
    """The stored result of judging a cohort and its scores against reviewed charts."""

    format: int = FORMAT
    time: datetime
    phenotype: str
    model: str
    model_id: str
    threshold: float | None
    scores_hash: str
    cohort_hash: str = ""
    is_defined: bool = False
    """A definition decided the cohort. The AUC, calibration and thresholds are always those of the model's scores."""
    labels_hash: str
    synthetic: bool
    design: str
    is_two_phase: bool = False
    """A language model's answers were among the sample's strata."""
    charts: int
    left_out: dict[str, int]
    review_modes: dict[str, int]
    possible: Possible
    """How "possible" counts in everything but `possible_reversed`."""
    accuracy: Accuracy
    """Of the cohort's cases."""
    possible_reversed: Accuracy
    with_evidence: Accuracy
    """Among patients with any evidence, where no large band of negatives blurs sensitivity."""
    auc: Estimate
    brier: Estimate
    calibration_ratio: Estimate
    """Cases observed over cases that the probabilities expect."""
    calibration: list[Yield]
    bands: list[Yield]
    curves: Curves | None
    thresholds: list[Accuracy]
    wanted: list[WantedThreshold]
    baselines: list[Accuracy]
    subgroups: dict[str, list[Accuracy]]
    agreement: Agreement | None
    model_agreement: list[ModelAgreement] = []
    more_charts: list[MoreCharts]
    notes: list[str]

    @property
    def judged(self) -> str:
        """What decided the cohort, in words."""
        threshold = "" if self.threshold is None else f" at the threshold {self.threshold:g}"
        return "the cohort definition" if self.is_defined else f"the model {self.model_id}{threshold}"


class PathStep(Result):
    """The coefficients at one penalty of a LASSO path."""

    penalty: float
    criterion: float
    """Held-out deviance for cv-lasso, BIC for bic-lasso."""
    coefficients: dict[str, float]


class Discrimination(Result):
    """How well a model fits one part of its training charts."""

    name: str
    charts: int
    auc: Estimate
    curves: Curves
    calibration: list[Yield]


class Counted(Result):
    """Weighted accuracy on training charts or against a rule. It is no validation, so it has no intervals."""

    name: str
    threshold: float | None = None
    sensitivity: float | None
    specificity: float | None
    ppv: float | None
    npv: float | None
    f1: float | None


class Sweep(Result):
    """Accuracy against a reference at each threshold, and the one with the best F1."""

    site: str | None
    reference: str
    steps: list[Counted]
    best: Counted


class Training(Result):
    """The stored account of fitting a model: its charts, its selection of variables and its fit."""

    format: int = FORMAT
    model: str
    model_id: str = ""
    cases: int = 0
    noncases: int = 0
    left_out: dict[str, int] = {}
    dropped_features: dict[str, list[str]] = {}
    penalty: float | None = None
    path: list[PathStep] = []
    variance_inflation: dict[str, float | None] = {}
    """None where the other features determine this one."""
    parts: list[Discrimination] = []
    thresholds: list[Counted] = []
    sweeps: list[Sweep] = []
    comparisons: list[Counted] = []
    model_labels: ModelLabelsUsed | None = None
    notes: list[str] = []
