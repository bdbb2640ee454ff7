"""Bringing measured values to the unit that the lexicon states."""

import functools
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

import pyarrow as pa

from nlp_pheno import late
from nlp_pheno.definitions.concepts import Conversion, Measurement
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.loading import rules_with
from nlp_pheno.definitions.phrases import as_regex
from nlp_pheno.definitions.unit_spellings import Unit, is_count, parse, spelled
from nlp_pheno.errors import UserError

# conversions.parquet: a value in `unit`, `times` one number and `plus` another, is in the unit `wanted`.
CONVERSIONS = pa.schema(
    dict.fromkeys(("concept", "unit", "wanted"), pa.string()) | dict.fromkeys(("times", "plus"), pa.float64())
)
_DEFINITIONS = (
    "u = [enzyme_activity]",
    "kat = 6e7 * u",
    "eq = [equivalents]",
    "osm = [osmoles]",
    "cmwater = cmH2O",
    "a = year",
    "mo = month",
    "wk = week",
)
_TEMPERATURES = {"degC": "degC", "degF": "degF", "k": "kelvin"}
_VOLUME = {"[length]": 3}


class _Size(NamedTuple):
    """A unit in base units, with the dimensions above and below the stroke."""

    factor: float
    above: dict[str, int]
    below: dict[str, int]


@functools.cache
def _registry() -> Any:
    registry: Any = late.pint.UnitRegistry(on_redefinition="ignore")
    for definition in _DEFINITIONS:
        registry.define(definition)
    return registry


@functools.lru_cache(maxsize=1000)
def _named(name: str) -> tuple[float, dict[str, int]]:
    """A named unit's size and dimensions. One that Pint does not know, such as copies, is a dimension of its own."""
    if name == "%":
        return 0.01, {}
    try:
        base = _registry().Quantity(1.0, _registry().get_name(name)).to_base_units()
    except (late.pint.PintError, ValueError):
        return 1.0, {name.removesuffix("s"): 1}
    # An angle has no dimension, but is no percentage.
    return float(base.magnitude), dict(base.dimensionality) or {str(base.units): 1}


def _size(unit: Unit, measurement: Measurement) -> _Size:
    """Equivalents become moles, and moles mass, only above the stroke: mg/mmol is per mole of something else."""
    factor, above, below = unit.factor, Counter[str](), Counter[str]()
    for name, power in unit.powers:
        size, dimensions = _named(name)
        if power == 1 and measurement.charge and dimensions == {"[equivalents]": 1}:
            size, dimensions = size / measurement.charge, {"[substance]": 1}
        if power == 1 and measurement.molar_mass and dimensions == {"[substance]": 1}:
            size, dimensions = size * measurement.molar_mass * _named("g")[0], {"[mass]": 1}
        factor *= size**power
        (above if power > 0 else below).update({each: n * abs(power) for each, n in dimensions.items()})
    # A share by volume, such as a hematocrit in L/L, is a plain number. 48 mmol/mol of HbA1c is not 4.8%.
    return _Size(factor, {}, {}) if above == below == _VOLUME else _Size(factor, above, below)


def _scale(unit: Unit) -> str | None:
    """Pint's name for the unit, if it is one of temperature."""
    return _TEMPERATURES.get(unit.powers[0][0]) if len(unit.powers) == 1 else None


def _between(unit: str, wanted: str, measurement: Measurement) -> Conversion | None:
    given, target = (parse(each, is_count(wanted)) for each in (unit, wanted))
    if not (given and target):
        return None
    if given.powers == target.powers:
        return Conversion(times=given.factor / target.factor)
    # An annotation alone, such as {INR}, does not say that the number is a share of one.
    if not (spelled(unit) and spelled(wanted)):
        return None
    if _scale(given) and _scale(target):
        plus, one = (_registry().Quantity(number, _scale(given)).m_as(_scale(target)) for number in (0.0, 1.0))
        return Conversion(times=one - plus, plus=plus)
    one, other = _size(given, measurement), _size(target, measurement)
    return Conversion(times=one.factor / other.factor) if one[1:] == other[1:] else None


def conversion(unit: str, measurement: Measurement) -> Conversion | None:
    """How a value in `unit` becomes one in the measurement's own: by `convert`, the units, molar mass and charge."""
    known = {measurement.unit or unit: Conversion()} | measurement.convert
    if unit in known:
        return known[unit]
    # What the lexicon says of a unit holds for its other spellings and multiples, before any molar mass.
    nearest = sorted(known, key=lambda other: (other.lower() != unit.lower(), parse(other) != parse(unit)))
    for chemistry in (measurement.model_copy(update={"molar_mass": None}), measurement):
        for other in nearest:
            if first := _between(unit, other, chemistry):
                then = known[other]
                return Conversion(times=first.times * then.times, plus=first.plus * then.times + then.plus)
    return None


def _with_charge(lexicon: Lexicon, name: str) -> Measurement:
    """The measurement, with the charge of the ion that its terms name if it states none."""
    concept, measurement = lexicon.concepts[name], lexicon.measurements[name]
    names, words = " ".join([name.replace("_", " "), *concept.terms]), rules_with(lexicon.rules).words
    charges = [n for n in (1, 2) if re.search(as_regex(words[f"ion_of_charge_{n}"]), names, re.IGNORECASE)]
    is_known = len(charges) == 1 and not measurement.charge
    return measurement.model_copy(update={"charge": charges[0]}) if is_known else measurement


def _needs_charge(unit: str, measurement: Measurement) -> bool:
    """Whether only a charge is missing, as between mEq/L and mmol/L. What has a molar mass and no charge is no ion."""
    charged = measurement.model_copy(update={"charge": 1, "convert": {}})
    return not measurement.molar_mass and conversion(unit, charged) is not None


def conversions_of(lexicon: Lexicon, units: Iterable[tuple[str, str]]) -> pa.Table:
    """The rows of `CONVERSIONS` for a lexicon's measurements. `units` are pairs of concept and unit as written."""
    rows: list[tuple[str | float, ...]] = []
    measurements: dict[str, Measurement] = {}
    for name, unit in units:
        if name not in lexicon.measurements or not (wanted := lexicon.measurements[name].unit):
            continue
        if name not in measurements:
            measurements[name] = _with_charge(lexicon, name)
        if found := conversion(unit, measurements[name]):
            rows.append((name, unit, wanted, found.times, found.plus))
        elif _needs_charge(unit, measurements[name]):
            raise UserError(
                f"{lexicon.name}: {name} is in {wanted}, and some results are in {unit}. To convert them, give its "
                "measurement the ion's charge, as in charge: 1, or a factor, "
                f"as in convert: {{{unit}: {{times: 1}}}}."
            )
    return pa.Table.from_pylist([dict(zip(CONVERSIONS.names, row, strict=True)) for row in rows], CONVERSIONS)


def converted(rows: str, conversions: str, *more: str, by_phenotype: bool = False) -> str:
    """The FROM clause `rows`, with `value`, `unit` and `more` converted. An unconvertible unit stays.

    `conversions` is a FROM clause with the columns of `CONVERSIONS`.
    """
    same = " AND ".join(f"r.{key} = c.{key}" for key in ("concept", "unit", *["phenotype"] * by_phenotype))
    # Rounded, so that a value on a threshold does not fall just short of it.
    numbers = ", ".join(
        f"coalesce(round(r.{name} * c.times::DOUBLE + c.plus::DOUBLE, 9), r.{name}) AS {name}"
        for name in ("value", "value_high", *more)
    )
    return f"""(
        SELECT r.* REPLACE ({numbers}, coalesce(c.wanted, r.unit) AS unit)
        FROM {rows} r LEFT JOIN {conversions} c ON {same})"""
