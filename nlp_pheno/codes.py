"""Billing and terminology codes. They are stored in capitals with no dot or padding."""

import re
from typing import Literal

System = Literal["icd9cm", "icd10cm", "icd9proc", "icd10pcs", "cpt", "snomed"]

# The shape of a stored code, whole categories included. Valid in Python's re and in RE2.
SHAPES: dict[System, str] = {
    "icd9cm": r"\d{3,5}|V\d{2,4}|E\d{3,4}",
    "icd10cm": r"[A-Z]\d[0-9A-Z]{1,5}",
    "icd9proc": r"\d{2,4}",
    "icd10pcs": r"[0-9A-HJ-NP-Z]{7}",
    "cpt": r"\d{4}[0-9A-Z]|[A-Z]\d{4}",
    "snomed": r"[1-9]\d{5,17}",
}


def normalise(code: str) -> str:
    return re.sub(r"[.\s]", "", code).upper()


def dotted(code: str, system: str | None) -> str:
    """A stored code as people write it."""
    if system == "icd9cm":
        category = 4 if code.startswith("E") else 3
    elif system == "icd10cm":
        category = 3
    elif system == "icd9proc":
        category = 2
    else:
        return code
    return f"{code[:category]}.{code[category:]}".rstrip(".")


def pattern_regex(pattern: str, system: str) -> str:
    """A lexicon's code as a regular expression for stored codes: `*` is any ending, `?` any one character.

    An ICD code takes in its subdivisions even with no `*`. Only those are billed, and each year adds some.
    """
    stem = normalise(pattern).replace("?", ".").removesuffix("*")
    return f"{stem}.*" if pattern.strip().endswith("*") or system.startswith("icd") else stem
