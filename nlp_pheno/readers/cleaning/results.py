"""SQL that reads a lab result as it is written: "7.2", "<5", "7,2 %", "1,250" or "GREATER THAN 500"."""

from nlp_pheno.readers.cleaning.words import COMPARATORS
from nlp_pheno.readers.rows import Rows
from nlp_pheno.readers.workspace import Workspace

_NUMBER = r"[-+]?\d*[.,]?\d+(?:[.,]\d+)*(?:[eE][-+]?\d+)?"
# Its groups are a comparator, a number, and a unit. A range, a titre or a word is no number.
_RESULT = rf"^((?i:{'|'.join(COMPARATORS.values())})|=)?\s*({_NUMBER})\s*([%a-zA-Zµμ][^\s]*)?\s*(?:\(?[HLA*]+\)?)?$"
_SIGNS = " ".join(f"WHEN regexp_full_match(x, '(?i){words}') THEN '{sign}'" for sign, words in COMPARATORS.items())
_GROUPED = r"[-+]?[1-9]\d?\d?({0}\d\d\d)+({1}\d+)?"
_BY_COMMAS, _BY_POINTS = _GROUPED.format(",", r"\."), _GROUPED.format(r"\.", ",")
# Numbers that are a thousand and more or have three decimals, depending on their column.
_OPEN = r"[-+]?[1-9]\d?\d?[.,]\d\d\d"
# The top of a reference range: "40", "10-40 U/L" or "<40". ">60" has none, and "1,000" is open to doubt.
_RANGE_HIGH = r"^(?:[\d.,]+ *(?:-|\x{2013}|to) *|<=? *|≤ *)?(\d*(?:\.\d+|,\d\d?)?)(?: *[%a-zA-Zµμ]\S*)?$"
# One decimal mark decides for a column when it is this many times as common as the other.
_OUTNUMBERS = 10

RESULT_MACROS = rf"""
    CREATE OR REPLACE TEMP MACRO result_part(x, n) AS nullif(regexp_extract(x, '{_RESULT}', n), '');
    CREATE OR REPLACE TEMP MACRO result_number(x) AS CASE
        WHEN isfinite(try_cast(x AS DOUBLE)) THEN x ELSE result_part(x, 2) END;
    CREATE OR REPLACE TEMP MACRO as_number(x, open_comma, open_point) AS try_cast(CASE
        WHEN regexp_full_match(x, '{_OPEN}') THEN if(
            contains(x, ','), replace(x, ',', open_comma), replace(x, '.', open_point))
        WHEN regexp_full_match(x, '{_BY_COMMAS}') THEN replace(x, ',', '')
        WHEN regexp_full_match(x, '{_BY_POINTS}') THEN replace(replace(x, '.', ''), ',', '.')
        ELSE replace(x, ',', '.') END AS DOUBLE);
    CREATE OR REPLACE TEMP MACRO as_sign(x) AS CASE {_SIGNS} END;
    CREATE OR REPLACE TEMP MACRO result_comparator(x) AS CASE
        WHEN regexp_matches(x, '^[^-+.\d]') THEN as_sign(result_part(x, 1)) END;
    CREATE OR REPLACE TEMP MACRO range_high(x) AS
        nullif(try_cast(replace(regexp_extract(x, '{_RANGE_HIGH}', 1), ',', '.') AS DOUBLE), 0);
    CREATE OR REPLACE TEMP MACRO result_unit(x) AS CASE
        WHEN try_cast(x AS DOUBLE) IS NULL AND result_part(x, 3) NOT IN ('H', 'L', 'A') THEN result_part(x, 3) END;
"""


def result_fields(
    workspace: Workspace, rows: Rows, source: str, values: list[str], unit: str, comparator: str
) -> dict[str, str]:
    """SQL for a result's value, unit, comparator and wording, from the columns that may hold it, the surest first."""

    def first(*choices: str) -> str:
        return f"coalesce({', '.join([*choices, 'NULL'])})"

    numbers = [f"as_number(result_number({value}), {_open_marks(workspace, rows, source, value)})" for value in values]
    wordings = (
        f"CASE WHEN NOT regexp_full_match({value}, '{_NUMBER}') OR {number} IS NULL THEN {value} END"
        for value, number in zip(values, numbers, strict=True)
    )
    return {
        "value": f"{first(*numbers)}::DOUBLE",
        "unit": first(unit, *(f"result_unit({value})" for value in values)),
        "comparator": first(comparator, *(f"result_comparator({value})" for value in values)),
        "result": f"{first(*wordings)}::VARCHAR",
    }


def _open_marks(workspace: Workspace, rows: Rows, source: str, value: str) -> str:
    """SQL for what replaces the comma of 1,250 and the point of 1.250, by the column's other numbers."""
    commas, points, open_commas = workspace.one(rf"""
        SELECT count(*) FILTER (NOT is_open AND regexp_full_match(x, '[-+]?\d*,\d+|{_BY_POINTS}')),
            count(*) FILTER (NOT is_open AND regexp_full_match(x, '[-+]?\d*\.\d+|{_BY_COMMAS}')),
            count(*) FILTER (is_open AND contains(x, ','))
        FROM (SELECT result_number({value}) AS x, regexp_full_match(x, '{_OPEN}') AS is_open FROM {source})
    """)
    if commas > _OUTNUMBERS * points:
        return "'.', '.'" if points else "'.', ''"
    if not commas and not points and "semicolon" in rows.format:
        # Semicolons separate the cells where the comma is the decimal mark.
        return "'.', '.'"
    if points >= _OUTNUMBERS * commas:
        return "'', '.'"
    rows.notices["results such as 1,250 left with no number, since the column has both decimal marks"] += open_commas
    return "NULL, '.'"
