"""How a lexicon declares its features."""

from typing import Literal, Self

from pydantic import Field, model_validator

from nlp_pheno import sources
from nlp_pheno.definitions.selections import EncounterSelection

# What a model may read beside the lexicon's features: whether the patient has any defining evidence.
HAS_EVIDENCE = "has_evidence"
VALUE_MEASURES = ("min", "max", "mean", "first", "last")


class Feature(EncounterSelection):
    """One column of the feature matrix, or with `flag_per_code` one column for each code."""

    measure: Literal[
        "count", "log", "share", "flag", "flag_per_code", "min", "max", "mean", "first", "last",
        "age", "female", "white", "encounters",
    ]  # fmt: skip
    """log is ln(1 + count), share is the count over the patient's encounters, flag is count >= at_least.

    min, max, mean, first and last are of all measured values, normal ones too.
    """
    of: Literal["encounters", "days", "mentions"] = "encounters"
    """What is counted."""
    at_least: int = Field(default=1, ge=1)
    merge: list[list[str]] = Field(default=[])
    """For flag_per_code: sets of codes that share one flag."""
    title: str | None = None
    """The feature in words, for audits and reports."""

    @model_validator(mode="after")
    def _keys_fit_the_measure(self) -> Self:
        if self.at_least != 1 and self.measure != "flag":
            raise ValueError("at_least needs `measure: flag`")
        if self.merge and self.measure != "flag_per_code":
            raise ValueError("merge needs `measure: flag_per_code`")
        if self.of != "encounters" and self.measure not in ("count", "log", "flag"):
            raise ValueError(f"`of: {self.of}` needs the measure count, log or flag")
        if self.window and self.measure == "share":
            raise ValueError("a share is of all encounters, so `window` needs another measure, such as count")
        if not self.reads_findings and (self.window or self.laterality or self.category or self.value):
            raise ValueError(f"`measure: {self.measure}` takes no window, laterality, category or value")
        return self

    @property
    def reads_findings(self) -> bool:
        """Whether the feature comes from findings, and not from demographics or the count of encounters."""
        return self.measure not in ("age", "female", "white", "encounters")

    @property
    def has_window(self) -> bool:
        """Whether the feature depends on the index date."""
        return bool(self.window or (self.same_encounter_as and self.same_encounter_as.window))

    @property
    def reads_notes(self) -> bool:
        """Whether the feature comes from the notes alone, so that a model on codes can leave it out."""
        return bool(self.source) and set(self.source) <= set(sources.WRITTEN)
