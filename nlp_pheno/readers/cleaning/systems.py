"""Which system each code of one column is in, or why it is set aside."""

import re
from collections.abc import Collection
from typing import NamedTuple

from nlp_pheno.codes import SYSTEMS, System, dotted, normalise, systems_of
from nlp_pheno.readers.cleaning.lost_zeros import in_doubt
from nlp_pheno.readers.rows import plain

AMBIGUOUS = "could be ICD-9 or ICD-10, and no column says which"
LOST_ZERO = "may have lost a leading zero in a spreadsheet"
MISSHAPEN = "not shaped like a code of its system"
OTHER_SYSTEM = "in a code system that is not read"
NOT_A_CODE = "not shaped like an ICD, CPT or SNOMED code"

_OID = "(urnoid)?21684011138836"
# "icd9" and "icd10" mean the diagnosis or the procedure system, by the table.
_SYSTEM_NAMES = {
    "icd9proc": rf"icd0?9(cm)?(proc|procedure|pcs|vol3|v3)|{_OID}104",
    "icd10pcs": rf"(icd10)?pcs|httpswwwcmsgovmedicarecodingicd10|httpwwwcmsgovmedicarecodingicd10|{_OID}4",
    "icd9": rf"(icd|i)?0?9(cm)?|httphl7orgfhirsidicd9cm|{_OID}(103|2)",
    "icd10cm": rf"icd10cm|httphl7orgfhirsidicd10(cm)?|{_OID}90",
    "icd10": r"(icd|i)?10",
    "cpt": rf"cpt4?|c4|ch|hcpcs|httpwwwamaassnorggocpt|.*hcpcsreleasecodesets|{_OID}(12|285)",
    "snomed": rf"snomed(ct)?|sct|sm|httpsnomedinfosct.*|{_OID}96",
}


class Written(NamedTuple):
    """A cell as the source has it."""

    code: str
    system: str | None


class Read(NamedTuple):
    code: str | None
    system: str | None
    set_aside: str | None = None


def system_named(name: str, procedures: bool) -> str | None:
    word = plain(name.removesuffix(".0"))
    system = next((system for system, pattern in _SYSTEM_NAMES.items() if re.fullmatch(pattern, word)), None)
    if system == "icd9":
        return "icd9proc" if procedures else "icd9cm"
    if system == "icd10":
        return "icd10pcs" if procedures else "icd10cm"
    return system


def named_by_column(column: str) -> str | None:
    """The system in a name such as ICD9_CODE."""
    match = re.search(r"icd(9|10)(?!.*(9|10)c)|cpt|hcpcs|snomed", plain(column))
    return match[0] if match else None


def read_codes(cells: Collection[Written], procedures: bool, stored_as_numbers: bool) -> dict[Written, list[Read]]:
    """Each distinct cell's codes: a cell may list several."""
    pieces = {cell: [Written(code, cell.system) for code in _split(cell.code)] for cell in cells}
    options = {piece: _options(piece, procedures) for found in pieces.values() for piece in found}
    shown = {found[0] for found in options.values() if isinstance(found, list) and len(found) == 1}
    readings = {}
    for piece, found in options.items():
        if isinstance(found, list) and len(found) > 1:
            found = [system for system in found if system in shown]
            found = found if len(found) == 1 else AMBIGUOUS
        readings[piece] = Read(None, None, found) if isinstance(found, str) else Read(normalise(piece.code), found[0])
    for system in ("icd9cm", "icd9proc"):
        # A short code was set aside above, and still shows what happened to the column.
        digits = [
            piece
            for piece, read in readings.items()
            if piece.code.isdigit() and (read.system == system or (read.set_aside == LOST_ZERO and not procedures))
        ]
        doubtful = in_doubt({piece.code for piece in digits}, system, stored_as_numbers)
        readings |= {piece: Read(None, None, LOST_ZERO) for piece in digits if piece.code in doubtful}
    return {
        cell: [readings[piece] for piece in found] or [Read(None, None, NOT_A_CODE)] for cell, found in pieces.items()
    }


def _split(cell: str) -> list[str]:
    cell = cell.upper()
    if re.fullmatch(r"\d{1,3},\d{1,2}", cell):
        return [cell.replace(",", ".")]  # A decimal comma.
    # Four digits or more with ".0" came from a float. A hyphen pads fixed-width codes, and sets off a CPT modifier.
    codes = (
        re.sub(r"^(\d{4,})\.0$|^(\d{4}\w)-\w\w$|-+$", r"\1\2", code.strip()) for code in re.split(r"[,;|\n]", cell)
    )
    return [code for code in codes if code]


def _options(cell: Written, procedures: bool) -> list[System] | str:
    """The systems that a code may be in, or the reason why there is none."""
    systems = list(systems_of("procedures" if procedures else "diagnoses"))
    if cell.system is not None:
        named = system_named(cell.system, procedures)
        if named is None:
            return OTHER_SYSTEM
        systems = [system for system in SYSTEMS if system == named]
    if "icd9cm" in systems and re.fullmatch(r"\d\d?(\.\d\d?)?", cell.code):
        return LOST_ZERO
    if "icd9proc" in systems and re.fullmatch(r"\d(\.\d\d?)?|0?\.\d\d?", cell.code):
        return LOST_ZERO
    fitting = [system for system in systems if _fits(cell.code, system)]
    if len(fitting) > 1 and "icd9cm" in fitting and cell.code.startswith("E"):
        # ICD-9 has E000 to E030 and E800 to E999, and ICD-10 stops at E89.
        code = normalise(cell.code)
        return ["icd9cm"] if code[1] == "9" else fitting if code[1] == "8" or code[1:4] <= "030" else ["icd10cm"]
    return fitting or (NOT_A_CODE if cell.system is None else MISSHAPEN)


def _fits(written: str, system: System) -> bool:
    code = normalise(written)
    dot_is_right = (
        "." not in written or normalise(written.partition(".")[0]) == dotted(f"{code}0", system).split(".")[0]
    )
    return dot_is_right and bool(re.fullmatch(SYSTEMS[system].shape, code, re.ASCII))
