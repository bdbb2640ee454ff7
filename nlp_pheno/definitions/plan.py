"""The plan of a dataset for analysis: its cohort, controls, covariates and outcomes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, ValidationError, field_validator, model_validator

from nlp_pheno.definitions.base import Definition, Name, OneOrMore
from nlp_pheno.definitions.mistakes import DefinitionError, explain, nearest
from nlp_pheno.definitions.selections import Days
from nlp_pheno.definitions.shared import DRUG_CLASSES, MEASUREMENTS, shared_concepts
from nlp_pheno.definitions.sources import Location, Mistake, Place, Sourced, read_yaml
from nlp_pheno.errors import UserError

FIRST_COLUMNS = ("patient_id", "group", "match_id", "index_date", "age", "sex", "race")
OUTCOME_PARTS = ("prior", "event", "days")


def _is_not_age(given: Any) -> Any:
    if given == "age":
        raise ValueError("is matched by `age_within`, as in `age_within: 5`")
    return given


class _Part(Definition):
    # Left empty, `window` or `controls` would quietly fall away.
    @field_validator("*", mode="before")
    @classmethod
    def _is_given(cls, given: Any) -> Any:
        if given is None:
            raise ValueError("has no value; give it one or remove it")
        return given


class Controls(_Part):
    """How controls are drawn from each case's risk set."""

    per_case: int = Field(default=1, ge=1, le=100, strict=True)
    match: OneOrMore[Annotated[Literal["sex", "race", "site"], BeforeValidator(_is_not_age)]] = Field(default=[])
    """What a control must share with the case."""
    age_within: int | None = Field(default=None, ge=0, le=150, strict=True)
    """The most by which their ages on the index date may differ, in whole years."""
    seed: int = Field(default=0, strict=True)


class Covariate(_Part):
    """One of `phenotype`, `use` and `score`, as of the index date."""

    phenotype: str | None = None
    """One of the study, a bundled name, or a lexicon file."""
    use: OneOrMore[str] = Field(default=[])
    """A measurement or drug classes of the library."""
    score: Literal["charlson"] | None = None
    take: Literal["last", "first", "min", "max", "mean"] = "last"
    """Which of a measurement's values."""
    window: Days | None = None
    """The first and last day, counted from the index date. Left out, every day up to and including it."""

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if sum(map(bool, (self.phenotype, self.use, self.score))) != 1:
            raise ValueError("needs exactly one of `phenotype`, `use` and `score`")
        return self

    @property
    def is_measurement(self) -> bool:
        return any(name in shared_concepts(MEASUREMENTS) for name in self.use)

    @property
    def last_day(self) -> int:
        return self.window[1] if self.window else 0


class Outcome(_Part):
    """What patients are followed for, from the day after the index date."""

    phenotype: str | None = None
    event: Literal["death"] | None = None

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if bool(self.phenotype) == bool(self.event):
            raise ValueError("needs either `phenotype: NAME` or `event: death`")
        return self


class Plan(_Part):
    """A dataset's plan, checked."""

    cohort: str = Field(min_length=1)
    """The phenotype whose cases the dataset holds."""
    incident_only: bool = Field(default=False, strict=True)
    controls: Controls | None = None
    covariates: dict[Name, Covariate] = Field(default={})
    outcomes: dict[Name, Outcome] = Field(default={})


@dataclass(frozen=True)
class SourcedPlan:
    """A plan, its lines, and the folder from which its paths start."""

    plan: Plan
    source: Sourced
    folder: Path

    def phenotypes(self) -> Iterator[tuple[Location, str]]:
        """Each phenotype as it is written, with the keys that lead there."""
        yield ("cohort",), self.plan.cohort
        for key, parts in (("covariates", self.plan.covariates), ("outcomes", self.plan.outcomes)):
            yield from (((key, name, "phenotype"), part.phenotype) for name, part in parts.items() if part.phenotype)

    def mistake(self, at: Location, message: str) -> Mistake:
        return Mistake(self.source.find(at), f"{'.'.join(map(str, at))}: {message}")

    def mistakes(self) -> Iterator[Mistake]:
        """Those that need no study to be seen."""
        library = shared_concepts(MEASUREMENTS) | shared_concepts(DRUG_CLASSES)
        taken = {*FIRST_COLUMNS, *(f"{name}_{part}" for name in self.plan.outcomes for part in OUTCOME_PARTS)}
        for name, covariate in self.plan.covariates.items():
            at = ("covariates", name)
            if name in taken:
                yield self.mistake(at, f"the dataset already has a column `{name}`; choose another name")
            unknown = [each for each in covariate.use if each not in library]
            for each in unknown:
                yield self.mistake((*at, "use"), f"the library has no `{each}`; {nearest(each, library)}")
            if covariate.is_measurement and len(covariate.use) > 1:
                yield self.mistake((*at, "use"), "only drug classes can share a column; give a measurement its own")
            if "take" in covariate.model_fields_set and not covariate.is_measurement and not unknown:
                yield self.mistake((*at, "take"), "only a measurement has values to take; remove it")


def load_plan(given: str | Path | Mapping[str, Any]) -> tuple[SourcedPlan, list[Mistake]]:
    """A plan from a YAML file or a dictionary, with those of its mistakes that leave it readable. Others are raised."""
    mistakes: list[Mistake] = []
    if isinstance(given, Mapping):
        source, folder = _sourced(given), Path()
    else:
        try:
            source, folder = read_yaml(Path(given), str(given), mistakes), Path(given).parent
        except OSError as error:
            raise UserError(f"The plan {given} cannot be read: {error.strerror}.") from None
    try:
        found = SourcedPlan(Plan.model_validate(source.plain()), source, folder)
    except ValidationError as error:
        raise DefinitionError([*mistakes, *explain(error, Plan, source)]) from None
    return found, [*mistakes, *found.mistakes()]


def _sourced(value: object) -> Sourced:
    if isinstance(value, Mapping):
        return Sourced({str(key): _sourced(item) for key, item in value.items()}, Place("The plan", 0))
    if isinstance(value, list | tuple):
        return Sourced(list(map(_sourced, value)), Place("The plan", 0))
    return Sourced(str(value) if isinstance(value, Path) else value, Place("The plan", 0, str(value)))
