"""Bringing measured values to the unit that the lexicon states."""

import functools
import re
from collections.abc import Iterable
from tokenize import TokenError
from typing import Any

from nlp_pheno import late
from nlp_pheno.definitions.concepts import Conversion, Measurement
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.sql import literal

# UCUM's and laboratories' spellings, in small letters, as Pint writes them.
_SPELLINGS = {
    r"percent|pct|per cent": "%",
    r"[\[\]{}_()^²\s]|(?<=[a-z])\*\*": lambda sign: "2" if sign[0] == "²" else "",
    r"µ|μ|mc(?=g|l|mol)": "u",
    r"per": "/",
    r"\bgms?\b": "g",
    r"\b([mku]?)(?:iu|units?)\b": r"\1u",
    r"\bx?10[*e]?(3|6|9|12)(?=/)": lambda power: f"e{power[1]}",
    r"\b(?:k|thou)(?=/)": "e3",
    r"\bcells(?=/)|^(?=/)": "e0",
    r"\bmmhg\b": "mmHg",
    r"\bkpa\b": "kPa",
    r"\b(?:cel|degc|°c)$|^°?c$": "degC",
    r"\b(?:degf|°f)$|^°?f$": "degF",
    r"\blbav\b|\blbs\b": "lb",
    r"\bin(?:i|us)\b": "in",
}
_DEFINITIONS = (
    "u = [enzyme_activity]",
    "eq = [equivalents]",
    "e0 = [count]",
    *(f"e{power} = 1e{power} * e0" for power in (3, 6, 9, 12)),
)
_LONGEST_UNIT = 30


@functools.cache
def _registry() -> Any:
    registry: Any = late.pint.UnitRegistry(on_redefinition="ignore")
    for definition in _DEFINITIONS:
        registry.define(definition)
    return registry


def _spelled(unit: str) -> str:
    unit = unit.lower()
    for pattern, replacement in _SPELLINGS.items():
        unit = re.sub(pattern, replacement, unit)  # type: ignore[call-overload]
    return unit


def _by_library(unit: str, wanted: str) -> Conversion | None:
    """Each side of a ratio must convert by itself: 48 mmol/mol of HbA1c is not 4.8%."""
    if unit == wanted:
        return Conversion()
    if unit.count("/") != wanted.count("/") or len(unit) > _LONGEST_UNIT:
        return None
    times, plus = 1.0, 0.0
    for place, pair in enumerate(zip(unit.split("/"), wanted.split("/"), strict=True)):
        if pair[0] == pair[1]:
            continue
        # Pint evaluates what it is given, so it gets nothing but a name and a power.
        if not all(re.fullmatch(r"[a-zA-Z]+[23]?|e\d+", part) for part in pair):
            return None
        given, target = (re.sub(r"(?<=m)([23])$", r"**\1", part) for part in pair)
        try:
            plus, one = (float(_registry().Quantity(number, given).to(target).magnitude) for number in (0.0, 1.0))
        except (late.pint.PintError, ValueError, TokenError):
            return None
        times *= (one - plus) ** (-1 if place else 1)
    return Conversion(times=times, plus=plus)


def conversion(unit: str, measurement: Measurement) -> Conversion | None:
    """How a value in `unit` becomes one in the measurement's own, by its `convert` or else by the library."""
    known = {measurement.unit or unit: Conversion()} | measurement.convert
    spelled = _spelled(unit)
    for other, then in sorted(known.items(), key=lambda item: _spelled(item[0]) != spelled):
        if first := _by_library(spelled, _spelled(other)):
            return Conversion(times=first.times * then.times, plus=first.plus * then.times + then.plus)
    return None


class Conversions:
    """For a lexicon's measurements, how to convert each unit that the study has."""

    def __init__(self, lexicon: Lexicon, units: Iterable[tuple[str, str]]) -> None:
        """`units` are pairs of concept and unit as written."""
        self._rows: list[tuple[str | float, ...]] = []
        for name, unit in units:
            measurement = lexicon.measurements.get(name)
            if measurement and measurement.unit and (found := conversion(unit, measurement)):
                self._rows.append((name, unit, measurement.unit, found.times, found.plus))

    def applied_to(self, rows: str) -> str:
        """The FROM clause `rows` with `value` and `unit` converted. A unit that cannot be converted stays."""
        if not self._rows:
            return rows
        listed = ", ".join(f"({', '.join(map(literal, row))})" for row in self._rows)
        # Rounded, so that a value on a threshold does not fall just short of it.
        numbers = ", ".join(
            f"coalesce(round(r.{name} * c.times::DOUBLE + c.plus::DOUBLE, 9), r.{name}) AS {name}"
            for name in ("value", "value_high")
        )
        return f"""(
            SELECT r.* REPLACE ({numbers}, coalesce(c.wanted, r.unit) AS unit)
            FROM {rows} r LEFT JOIN (VALUES {listed}) c(concept, unit, wanted, times, plus)
            ON r.concept = c.concept AND r.unit = c.unit)"""
