"""Why one patient has the score that they have."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Unit = Literal["log-odds", "bits", "points"]


class Contribution(BaseModel):
    """`feature`, `sources`, or `system` and `code` lead to the findings behind it. An adjustment has none of them."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    name: str
    title: str
    value: float | None
    """None when the patient has none, and the training mean stood in."""
    weight: float
    contribution: float
    feature: str | None = None
    """The lexicon's feature."""
    sources: list[str] = []
    """Defining evidence from these sources."""
    system: str | None = None
    code: str | None = None
    """As stored, with no dot."""


class Explanation(BaseModel):
    """`baseline` plus the contributions is the score. A patient whom the model does not score has only a reason."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    model: str
    score: float | None
    probability: float | None
    predicted: bool | None
    reason: str | None
    threshold: float | None
    """A probability if the model gives those, and otherwise a score."""
    unit: Unit
    baseline: float
    contributions: list[Contribution]
    notes: list[str]
