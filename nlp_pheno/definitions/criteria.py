"""How a lexicon defines its cohort, and the example patients that test the definition."""

import datetime
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    PositiveInt,
    SerializerFunctionWrapHandler,
    TypeAdapter,
    field_validator,
    model_serializer,
    model_validator,
)

from nlp_pheno.definitions.base import Definition
from nlp_pheno.definitions.selections import MOST_DAYS, Days, EncounterSelection, Selection, Taking
from nlp_pheno.definitions.sources import Location
from nlp_pheno.definitions.values import Change, ValueRange
from nlp_pheno.sources import SOURCES, RuleName

Group = Literal["case", "control", "neither", "excluded"]

_KINDS = ("all", "any", "among", "not_", "taking", "encounters", "notes", "younger_than")


class Near(Definition):
    days: Days
    """How long after the other finding this one lies, at least and at most. Days before it are negative."""
    of: Selection


class Criterion(EncounterSelection):
    """One of `all`, `any`, `among`, `not`, `taking`, `encounters`, `notes` and `younger_than`, or else a selection."""

    model_config = ConfigDict(serialize_by_alias=True)

    all: list["Criterion"] | None = Field(default=None, min_length=1)
    any: list["Criterion"] | None = Field(default=None, min_length=1)
    among: list["Criterion"] | None = Field(default=None, min_length=2)
    """`at_least` of these are met."""
    taking: Taking | None = None
    """Takes a drug for so long, or several at once."""
    not_: "Criterion | None" = Field(default=None, alias="not")
    encounters: int | None = Field(default=None, ge=1, strict=True)
    """Has at least this many encounters."""
    notes: int | None = Field(default=None, ge=1, strict=True)
    """Has a note at this many encounters or more."""
    younger_than: float | None = Field(default=None, gt=0, lt=150)
    """In years, on the index date. For a patient who has none, at the last encounter."""
    at_least: int = Field(default=1, ge=1, strict=True)
    """On this many distinct days. A standing problem entry is one day. With `among`, this many of its parts."""
    of: Literal["days", "encounters"] = "days"
    """What `at_least` counts."""
    days_apart: int = Field(default=0, ge=0, le=MOST_DAYS, strict=True)
    """The first and the last of those days are at least this far apart."""
    near: Near | None = None
    """Only findings that lie so near one of the others."""
    none_between: Selection | None = None
    """None of these lies between the first and the last of those days."""
    rise: Change | None = None
    """Only values that have risen so from an earlier one."""
    fall: Change | None = None
    """Only values that have fallen so from an earlier one."""
    while_taking: Taking | None = None
    """Only findings on a day when these drugs are taken."""
    more_than: Selection | None = None
    """On more days than this other selection."""
    latest: bool = False
    """The newest word on it, up to any index date that the extract gives, is that it is present."""
    ended_by: Selection | None = None
    """With `latest`: findings which say that it is over, such as a code for a former smoker."""
    title: str | None = Field(default=None, min_length=1)
    """Its words in the audit and the attrition table."""

    @model_validator(mode="before")
    @classmethod
    def _is_one_criterion(cls, given: Any) -> Any:
        if isinstance(given, list):
            raise ValueError("is a list; put it under `all` or `any`")
        if not isinstance(given, dict | Criterion):
            raise ValueError("is no criterion; write one as in {concept: NAME}")
        return given

    # Left empty, a key would fall away, and the criterion would quietly mean any defining finding.
    @field_validator("*", mode="before")
    @classmethod
    def _is_given(cls, given: Any) -> Any:
        if given is None or given == []:
            raise ValueError("has no value; give it one or remove it")
        return given

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        beside = {"title", "at_least"} if self.among else {"title"}
        keys = sorted(self.model_fields_set - beside, key=lambda key: (key not in _KINDS, key))
        if len(keys) > 1 and keys[0] in _KINDS:
            first, second = (key.rstrip("_") for key in keys[:2])
            raise ValueError(f"`{first}` cannot stand beside `{second}`; list the two under `all` or `any`")
        if self.days_apart and self.of != "days":
            raise ValueError("days_apart needs `of: days`")
        if self.ended_by and not self.latest:
            raise ValueError("ended_by needs `latest: true`")
        if self.among and ("at_least" not in self.model_fields_set or self.at_least > len(self.among)):
            raise ValueError(f"among needs `at_least`, from 1 to {len(self.among)}")
        return self

    @model_serializer(mode="wrap")
    def _keeps_its_count(self, usual: SerializerFunctionWrapHandler) -> Any:
        """Stored without its defaults, `among` would lose an `at_least` of 1."""
        return usual(self) | ({"at_least": self.at_least} if self.among else {})

    @model_validator(mode="after")
    def _has_an_order(self) -> Self:
        if self.none_between and (self.of != "days" or (self.at_least < 2 and not self.days_apart)):
            raise ValueError("none_between needs two days or more; give `at_least` or `days_apart`, and no `of`")
        for pair in (("rise", "fall"), ("rise", "latest"), ("fall", "latest"), ("while_taking", "latest")):
            if all(getattr(self, key) for key in pair):
                raise ValueError(f"`{pair[0]}` cannot stand beside `{pair[1]}`; list the two under `all` or `any`")
        if self.rise and self.rise.to_times and self.rise.to_times <= 1:
            raise ValueError("a rise needs `to_times` above 1, as 1.5 is for a rise by half")
        if self.fall and self.fall.to_times and self.fall.to_times >= 1:
            raise ValueError("a fall needs `to_times` below 1, as 0.75 is for a fall by a quarter")
        if self.while_taking and self.while_taking.window:
            raise ValueError("while_taking takes no `window`; put it beside while_taking")
        return self

    @property
    def change(self) -> Change | None:
        return self.rise or self.fall

    @property
    def selection(self) -> "Criterion":
        """Itself as a selection. Any value can be a change, a normal one too."""
        return self.model_copy(update={"value": ValueRange()}) if self.change and not self.value else self

    @property
    def parts(self) -> list["Criterion"]:
        return [self.not_] if self.not_ else self.all or self.any or self.among or []

    @property
    def is_selection(self) -> bool:
        return not (self.parts or self.taking or self.encounters or self.notes or self.younger_than)

    @property
    def asks_age(self) -> bool:
        return bool(self.younger_than) or any(part.asks_age for part in self.parts)

    @property
    def most_encounters(self) -> int:
        """The highest number of `encounters` that any part asks for."""
        return max([self.encounters or 0, *(part.most_encounters for part in self.parts)])

    @property
    def sought(self) -> list[Selection]:
        """The selections whose findings help to meet it."""
        against = {"not", "more_than", "ended_by", "none_between"}
        return [each for at, each in self.selections() if not against & set(at)]

    def selections(self, at: Location = ()) -> Iterator[tuple[Location, Selection]]:
        """Every selection inside it, with the keys that lead there."""
        if self.not_:
            yield from self.not_.selections((*at, "not"))
        for key, parts in (("all", self.all), ("any", self.any), ("among", self.among)):
            for number, part in enumerate(parts or []):
                yield from part.selections((*at, key, number))
        if self.is_selection:
            yield at, self.selection
        if self.near:
            yield (*at, "near", "of"), self.near.of
        for key in ("same_encounter_as", "more_than", "ended_by", "none_between", "taking", "while_taking"):
            if other := getattr(self, key):
                yield (*at, key), other


_DAYS: TypeAdapter[dict[str, int]] = TypeAdapter(Annotated[dict[RuleName, PositiveInt], Field(min_length=1)])


def _check_rule_entry(entry: Any) -> Any:
    if not isinstance(entry, dict) or "category" not in entry:
        return _DAYS.validate_python(entry)
    days = _DAYS.validate_python({key: value for key, value in entry.items() if key != "category"})
    return days | {"category": Criterion(category=entry["category"]).category}


# The least days with evidence by source, and optionally the `category` that the evidence must have.
RuleEntry = Annotated[
    dict[str, Any],
    BeforeValidator(
        _check_rule_entry, json_schema_input_type=dict[RuleName | Literal["category"], int | str | list[str]]
    ),
]


def criterion_of(entry: RuleEntry) -> Criterion:
    """An entry of `rule`, written out."""
    category = {key: names for key, names in entry.items() if key == "category"}
    return Criterion(
        all=[
            Criterion(source=[name for name, s in SOURCES.items() if s.rule_name == key], at_least=days, **category)
            for key, days in entry.items()
            if key != "category"
        ]
    )


class Cohort(Definition):
    """`exclude` wins over `cases`, and `cases` over `controls`."""

    exclude: Criterion | None = None
    cases: Criterion | None = None
    """Left out, the model's predictions are the cases."""
    controls: Criterion | None = None
    """Left out, nobody is a control."""
    washout_days: int = Field(default=365, ge=0, le=MOST_DAYS, strict=True)
    """A case is incident when the record starts at least this long before the first defining evidence, and
    nothing shows an earlier onset."""

    @field_validator("exclude", "cases", "controls", mode="before")
    @classmethod
    def _is_given(cls, given: Any) -> Any:
        if given is None:
            raise ValueError("has no value; give it one or remove it")
        return given

    def selections(self) -> Iterator[tuple[Location, Selection]]:
        for key in ("exclude", "cases", "controls"):
            if criterion := getattr(self, key):
                yield from criterion.selections(("cohort", key))


class ExamplePatient(Definition):
    """A few rows of an invented patient, and how the cohort must place them."""

    title: str
    rows: dict[str, list[dict[str, str | float]]] = Field(default={})
    """For each native table, rows without patient_id."""
    group: Group
    index_date: datetime.date | None = None
    incident: bool | None = None
    undecided: bool | None = None
