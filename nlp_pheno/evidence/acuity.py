"""Lab and observation rows of visual acuity: which are at distance, their eye, and their results in logMAR."""

import re
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection

from nlp_pheno.definitions import acuity
from nlp_pheno.definitions.acuity_testing import NOT_DISTANCE, TEST_WORDS, how_tested
from nlp_pheno.definitions.batch import Batch
from nlp_pheno.definitions.code_sets import has_code
from nlp_pheno.definitions.concepts import Measurement
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.sql import fetch, literal, one_of

NOT_THE_BEST = "the same eye has a better acuity on that day"
_NAME = re.compile(r"(?i)acuit|snellen|log ?mar|etdrs|\b[a-z]{0,4}va(?:cc|sc)?\b|\bdist \w\w\b|\bvision\b|pinhole")
_NOT_AN_EYE = re.compile(r"(?i)patient acuity|acuity level|triage|\besi\b|^\W*acuity\W*$")
_SIDES = {
    "right": r"\b(?:(?i:right|rt|od)|RE?)\b",
    "left": r"\b(?:(?i:left|lt|os)|LE?)\b",
    "both": r"(?i)\b(?:both|bilateral|ou)\b",
}
_KEYS = ("is_acuity", "concept", "name", "result", "value", "unit", "comparator")
_RESULTS = pa.schema(
    dict.fromkeys((*_KEYS, "bound", "side"), pa.string())
    | dict.fromkeys(("value", "logmar"), pa.float64())
    | {"is_acuity": pa.bool_()}
)


def why_no_acuity(measurement: Measurement, name: str) -> str | None:
    """Why a row that has one of the terms in its name is no distance acuity, if it is not."""
    name = name.replace("_", " ")
    if not _NAME.search(name) or _NOT_AN_EYE.search(name):
        return "its name is not that of a visual acuity"
    tests = [words for words in re.findall(TEST_WORDS, name) if how_tested(words)[0] in NOT_DISTANCE]
    tests += [word for word in measurement.look_alikes if re.search(rf"(?i)\b{re.escape(word)}s?\b", name)]
    return f"its name has “{tests[0].strip().lower()}”" if tests else None


def with_acuities(db: DuckDBPyConnection, batch: Batch, rows: str) -> str:
    """The FROM clause `rows` of matched lab rows, with acuities in logMAR, and the column `side` for their eye."""
    if not any(map(_acuities, batch)):
        return f"(SELECT *, NULL::VARCHAR AS side FROM {rows})"
    rows = f"(SELECT *, {batch.each(lambda lexicon: one_of('concept', _acuities(lexicon)))} AS is_acuity FROM {rows})"
    kinds = fetch(db, f"SELECT DISTINCT {', '.join(_KEYS)} FROM {rows} WHERE is_acuity")
    db.register("acuity_results", pa.Table.from_pylist([kind | _read(kind) for kind in kinds], _RESULTS))
    return f"""(
        SELECT r.* EXCLUDE (is_acuity)
                   REPLACE (if(a.concept NOT NULL, logmar, r.value) AS value,
                            if(a.concept NOT NULL, '{acuity.UNIT}', r.unit) AS unit,
                            if(a.concept NOT NULL, bound, r.comparator) AS comparator),
               {batch.each(_side)} AS side
        FROM {rows} r LEFT JOIN acuity_results a
        ON {" AND ".join(f"r.{key} IS NOT DISTINCT FROM a.{key}" for key in _KEYS)})"""


def _acuities(lexicon: Lexicon) -> dict[str, Measurement]:
    return {name: own for name, own in lexicon.measurements.items() if own.notation}


def _side(lexicon: Lexicon) -> str:
    by_code = "".join(
        f"WHEN a.concept = {literal(name)} AND {has_code(codes)} THEN '{side}' "
        for name, measurement in _acuities(lexicon).items()
        for side, codes in measurement.code_sides.items()
    )
    return f"CASE {by_code} ELSE a.side END" if by_code else "a.side"


def is_not_the_best(lexicon: Lexicon) -> str:
    """SQL for whether a row of `with_acuities` has a better one beside it. Rows of no known eye may be of either."""
    if not (names := _acuities(lexicon)):
        return "false"
    best = "min(value) FILTER (refused IS NULL AND coalesce(comparator, '') NOT LIKE '>%')"
    return f"""({one_of("concept", names)} AND side NOT NULL AND date NOT NULL
                AND value > {best} OVER (PARTITION BY phenotype, patient_id, date, concept, side))"""


def _read(row: dict[str, Any]) -> dict[str, Any]:
    """A plain number has a value only when its unit or its name gives the scale: 0.5 may be 20/40 or 20/63."""
    name = (row["name"] or "").replace("_", " ")
    sides = [side for side, pattern in _SIDES.items() if re.search(pattern, name)]
    scale = acuity.scale_in(row["unit"] or "") or acuity.scale_in(name)
    value, bound = acuity.read_result(row["result"] or "") or (None, None)
    if value is None and row["value"] is not None and scale and "/" not in (row["result"] or ""):
        # A whole number under 4 on an ETDRS chart may be in logMAR.
        is_open = scale == "letters" and row["value"] < 4 and not re.search("(?i)letter", f"{row['unit']} {name}")
        value = None if is_open else acuity.logmar_on(scale, row["value"])
    bound = bound or acuity.comparator_of(row["comparator"], is_logmar=scale == "logmar")
    return {"logmar": value, "bound": bound, "side": sides[0] if len(sides) == 1 else None}
