"""model.json: all that is needed to score patients, here or at another site, and nothing about any one of them."""

import json
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from nlp_pheno.definitions.features import Source
from nlp_pheno.errors import UserError
from nlp_pheno.files import fingerprint
from nlp_pheno.version import VERSION

FORMAT = 1

ModelName = Literal["cv-lasso", "bic-lasso", "fellegi-sunter", "phenorm", "rule", "ranking"]


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Coefficient(Stored):
    name: str
    """A column of features.parquet."""
    title: str
    weight: float
    missing_as: float = 0
    """The training mean, which stands in where a patient has no value."""
    stability: float | None = None
    """The share of bootstrap samples that select it."""
    odds_ratio: tuple[float, float, float] | None = None
    """Estimate, lower and upper 95% limit."""


class Linear(Stored):
    """log-odds = intercept + sum of weight * value."""

    kind: Literal["linear"] = "linear"
    intercept: float
    coefficients: list[Coefficient]
    pool_only: bool = False
    needs_evidence: bool = False
    """No patient without evidence was labelled, so none may be predicted."""


class Vote(Stored):
    alpha: float
    intercept: float
    weights: list[float]
    """For ln(1 + count) of each surrogate and of their sum, each feature, then ln(1 + encounters)."""


class Votes(Stored):
    """PheNorm: the probability is the mean of the votes' probabilities."""

    kind: Literal["votes"] = "votes"
    surrogates: dict[Literal["codes", "mentions"], list[Source]] = Field(min_length=1)
    features: list[str] = []
    votes: list[Vote] = Field(min_length=1)

    @model_validator(mode="after")
    def _one_weight_for_each_column(self) -> Self:
        columns = len(self.surrogates) + (len(self.surrogates) > 1) + len(self.features) + 1
        if any(len(vote.weights) != columns for vote in self.votes):
            raise ValueError(f"each vote needs {columns} weights")
        return self


class TermKinds(Stored):
    """What is weighed beside single diagnosis codes."""

    repeats: bool = False
    pairs: list[tuple[str, str]] = []
    findings: bool = False


class SiteWeights(Stored):
    baseline: float
    """The sum of the disagreement weights. Each term's weight is net of its own."""
    threshold: float
    review_band: tuple[float, float]
    weights: dict[str, float]
    """Bits, highest first. Terms that few patients have stay in the study, and are not listed."""


class CodeWeights(Stored):
    """Fellegi-Sunter: score = baseline + the weights of the patient's terms."""

    kind: Literal["code weights"] = "code weights"
    shrinkage: float
    disagreement: bool
    terms: TermKinds
    marks_review_band: bool
    fingerprint: str
    """Of all the weights, listed or not."""
    pooled: SiteWeights
    sites: dict[str, SiteWeights | None] = {}
    """Empty when one fit serves all. None for a site that could not be fitted."""


class Rule(Stored):
    kind: Literal["rule"] = "rule"
    words: str


class Ranking(Stored):
    """score = the sum over sources of ln(1 + encounters with defining evidence)."""

    kind: Literal["ranking"] = "ranking"


Parameters = Linear | Votes | CodeWeights | Rule | Ranking


class StoredModel(Stored):
    format: int = FORMAT
    version: str = VERSION
    name: ModelName
    phenotype: str
    origin: Literal["automatic", "trained", "imported"]
    kept: bool
    """The user trained, imported, validated or tuned it, so no run may replace it."""
    stale: str | None = None
    """Why it cannot score the study as it now is."""
    synthetic: bool
    threshold: float | None = None
    threshold_origin: str | None = None
    calibrated: bool = False
    calibration: str
    """To whom the probabilities are calibrated, in words."""
    definitions: dict[str, str] = {}
    """A hash of how each of its inputs is defined."""
    parameters: Annotated[Parameters, Field(discriminator="kind")]

    @property
    def id(self) -> str:
        """Names the scores that it gives. The threshold is no part of it."""
        return f"{self.name}-{fingerprint(self.parameters.model_dump(), self.definitions)[:10]}"

    @property
    def gives_probabilities(self) -> bool:
        return isinstance(self.parameters, Linear | Votes)

    @model_validator(mode="after")
    def _probabilities_have_a_threshold(self) -> Self:
        if self.gives_probabilities and not 0 < (self.threshold or 0) < 1:
            raise ValueError("threshold must be a probability above 0 and below 1")
        return self

    @model_validator(mode="after")
    def _features_are_defined(self) -> Self:
        for coefficient in self.parameters.coefficients if isinstance(self.parameters, Linear) else []:
            if coefficient.name.partition(":")[0] not in self.definitions:
                raise ValueError(f"{coefficient.name} has no entry under definitions")
        return self


def read_model(path: Path) -> StoredModel:
    mend = "Put a model.json that nlp-pheno wrote in its place, or train a new model."
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise UserError(f"{path} was written by a later nlp-pheno (format {stored['format']}). Upgrade.")
        return StoredModel.model_validate(stored)
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}.") from None
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "the top level"
        raise UserError(f"{path} is not a sound model: at {place}, {first['msg']}. {mend}") from None
    except (ValueError, KeyError, TypeError):
        raise UserError(f"{path} is not a model. {mend}") from None
