"""The latent-class model as model.json holds it."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field

from nlp_pheno.models.latent_class.likelihood import CLASSES, Kind, Parameters
from nlp_pheno.models.stored import Stored

# Enough for any score, and few enough that a refit on another machine gives the same model id.
_DIGITS = 4
_FOR_EACH_CLASS = Field(min_length=len(CLASSES), max_length=len(CLASSES))
_Number = Annotated[float, Field(gt=-100, lt=100)]


class InputRates(Stored):
    kind: Kind
    share_of_encounters: list[float] = _FOR_EACH_CLASS
    """For the report: how often each class has it. For a yes-or-no input it is a share of patients."""
    rates: list[tuple[_Number, _Number, _Number, _Number, _Number]] = _FOR_EACH_CLASS


class LatentClassParameters(Stored):
    """See `likelihood.Parameters`. The classes are unaffected, ruled out, unconfirmed and case, in that order."""

    kind: Literal["latent classes"] = "latent classes"
    share_of_patients: list[float] = _FOR_EACH_CLASS
    shares: list[tuple[_Number, _Number, _Number]] = _FOR_EACH_CLASS
    mean_age: float
    selected_on: list[str]
    inputs: dict[str, InputRates] = Field(min_length=1)

    @classmethod
    def of(cls, fitted: Parameters, kinds: dict[str, Kind], sizes: list[float], seen: dict[str, list[float]]) -> Self:
        inputs = {
            name: InputRates(
                kind=kind, share_of_encounters=seen[name], rates=fitted.rates[name].round(_DIGITS).tolist()
            )
            for name, kind in kinds.items()
        }
        shares, own = fitted.shares.round(_DIGITS).tolist(), {"mean_age", "selected_on"}
        return cls(share_of_patients=sizes, shares=shares, inputs=inputs, **{key: getattr(fitted, key) for key in own})

    @property
    def kinds(self) -> dict[str, Kind]:
        return {name: each.kind for name, each in self.inputs.items()}

    def as_arrays(self) -> Parameters:
        rates = {name: np.array(each.rates) for name, each in self.inputs.items()}
        return Parameters(np.array(self.shares), rates, self.mean_age, self.selected_on)
