"""The choices that `train` offers, and which model each belongs to."""

from dataclasses import dataclass, fields
from typing import Literal

from nlp_pheno.errors import UserError

Trainable = Literal["cv-lasso", "bic-lasso", "fellegi-sunter", "phenorm", "rule"]

_FOR_MODEL: dict[Trainable, set[str]] = {
    "cv-lasso": {"as_published", "chosen_by_outcome", "prevalence"},
    "bic-lasso": {"as_published", "with_text"},
    "fellegi-sunter": {
        "as_published",
        "with_text",
        "shrinkage",
        "pooled",
        "disagreement",
        "repeats",
        "pairs",
        "review_band",
    },
    "phenorm": {"denoise"},
    "rule": set(),
}


@dataclass(frozen=True)
class TrainingOptions:
    as_published: bool = False
    chosen_by_outcome: bool = False
    prevalence: float | None = None
    with_text: bool = False
    shrinkage: float | None = None
    pooled: bool = False
    disagreement: bool = False
    repeats: bool = False
    pairs: bool = False
    review_band: bool = False
    denoise: bool = False

    def check(self, model: Trainable) -> None:
        if model not in _FOR_MODEL:
            raise UserError(f"There is no model {model}. Choose from: {', '.join(_FOR_MODEL)}.")
        for option in fields(self):
            if getattr(self, option.name) is not option.default and option.name not in _FOR_MODEL[model]:
                suits = " or ".join(name for name, options in _FOR_MODEL.items() if option.name in options)
                raise UserError(f"--{option.name.replace('_', '-')} is for --model {suits}, not for {model}.")
        if self.chosen_by_outcome != (self.prevalence is not None):
            raise UserError(
                "--prevalence and --chosen-by-outcome go together. Shifting the intercept is right only for charts "
                "chosen because they were known cases or non-cases. For any others give neither, and they are weighted."
            )
