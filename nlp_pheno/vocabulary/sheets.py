"""The cells of a small CSV file, workbook or zip file, and the tables of codes among them."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes
from python_calamine import CalamineError, CalamineWorkbook

from nlp_pheno.errors import UserError
from nlp_pheno.vocabulary.names import plain

SYSTEM_IN_NAME = (
    r"icd(?:9|10)(?:cm|who|pcs)?(?:proc(?:edures?)?)?|snomed(?:ct)?|cpt4?|hcpcs|rxnorm|rxcui|loinc|ndc|\batc"
)
_CODE_COLUMN = re.compile(
    rf"(?:dx|diagnosis)?(?P<system>{SYSTEM_IN_NAME})(?:dx|diag|diagnosis|diagnoses|concept)?(?:codes?|id)?\d?"
    r"|(?:concept|icd|dx|diagnosis|procedure)?codes?\d?|icd|id"
)
_SYSTEM_COLUMNS = (
    *("codesystem", "codesystemname", "codingsystem", "vocabularyid", "vocabulary", "system"),
    *("flag", "icdversion", "codetype"),
)
_STARTS_AS_CODE = re.compile(r"[A-Za-z]{0,2}\d")
_ICD_CODE = re.compile(r"[A-Z]\d\d\.?\d{0,4}|\d{3}\.\d\d?")
ATLAS_INCLUDED, ATLAS_MAPPED = "includedConcepts", "mappedConcepts"

Cells = Sequence[Sequence[str]]


class Number(str):
    """A cell that a spreadsheet holds as a number, and so without leading or trailing zeros."""

    __slots__ = ()


@dataclass
class CodeTable:
    """The rows under a header that names a column of codes."""

    sheet: str
    header: list[str]
    facts: dict[str, str]
    """What the rows above the header say of the whole table."""
    rows: list[Sequence[str]] = field(default_factory=list)

    def __post_init__(self) -> None:
        found = {index: match for index, name in enumerate(self.header) if (match := _CODE_COLUMN.fullmatch(name))}
        chosen = [index for index in found if self.header[index] != "id"] or list(found)
        self.code_columns = {index: found[index]["system"] or "" for index in chosen}
        system = next((name for name in _SYSTEM_COLUMNS if name in self.header), None)
        self.system_columns = [index for index, name in enumerate(self.header) if name == system]

    def has_code(self, row: Sequence[str]) -> bool:
        """Whether a row has something like a code in a column of codes."""
        return any(_STARTS_AS_CODE.match(row[index]) for index in self.code_columns if index < len(row))

    def column(self, *names: str) -> list[str]:
        """The cells under the first of these names that the header has; else what is said above it, or blanks."""
        for name in names:
            if name in self.header:
                return self.cells(self.header.index(name))
        return [next((self.facts[name] for name in names if name in self.facts), "")] * len(self.rows)

    def cells(self, index: int) -> list[str]:
        """The cells of one column."""
        return [row[index] if index < len(row) else "" for row in self.rows]


def decoded(content: bytes) -> str:
    """The text of a small file in UTF-8, UTF-16 or Windows-1252."""
    valid = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1)
    # Text is seldom valid UTF-8 by accident, whereas by its looks a short file with one Greek letter is Windows-1252.
    return str(min(valid, key=lambda each: "utf_8" not in each.could_be_from_charset, default=None))


def code_tables(path: Path) -> tuple[list[CodeTable], list[str]]:
    """Every table of codes in a file, and the sheets that have ICD codes under no header that we know."""
    tables, unread = [], []
    for sheet, cells in _sheets(path).items():
        found = [table for table in _tables(sheet, cells) if any(map(table.has_code, table.rows))]
        tables += found
        if not found and any(_ICD_CODE.fullmatch(cell) for row in cells for cell in row):
            unread.append(sheet)
    return tables, unread


def _tables(sheet: str, cells: Cells) -> list[CodeTable]:
    tables = [CodeTable(sheet, [], {})]
    facts: dict[str, str] = {}
    for row in filter(any, cells):
        if tables[-1].has_code(row):
            tables[-1].rows.append(row)
            continue
        names, filled = list(map(plain, row)), list(filter(None, row))
        # A system's name in the column of systems is a value, though it could head a column.
        heads = [name for index, name in enumerate(names) if index not in tables[-1].system_columns]
        if len(filled) == 2 and _is_fact(*map(plain, filled)):
            facts = facts | {plain(filled[0]): filled[1]}
            tables.append(CodeTable(sheet, [], {}))
        elif any(map(_CODE_COLUMN.fullmatch, heads)):
            tables.append(CodeTable(sheet, names, facts))
        else:
            tables[-1].rows.append(row)
    return tables


def _is_fact(label: str, value: str) -> bool:
    """Whether two cells describe a set, as VSAC's do above its codes, and are no header."""
    if label == "codesystem":
        return "code" not in value
    return label in ("valuesetname", "oid") and not _CODE_COLUMN.fullmatch(value)


def _sheets(path: Path) -> dict[str, Cells]:
    try:
        if path.suffix.lower() in (".xlsx", ".xlsm", ".xls", ".ods"):
            book = CalamineWorkbook.from_path(path)
            # VSAC's other sheets hold the set's definition, of which this is the result.
            names = [name for name in book.sheet_names if name.startswith("Expansion List")] or book.sheet_names
            return {name: [list(map(_text, row)) for row in book.get_sheet_by_name(name).to_python()] for name in names}
        if path.suffix.lower() == ".zip":
            with zipfile.ZipFile(path) as archive:
                names = [name for name in archive.namelist() if re.search(r"(^|/)[^./][^/]*\.(csv|tsv|txt)$", name)]
                resolved = [name for name in names if Path(name).stem in (ATLAS_INCLUDED, ATLAS_MAPPED)]
                return {name.rpartition(".")[0]: _delimited(archive.read(name)) for name in resolved or names}
        return {"": _delimited(path.read_bytes())}
    except (CalamineError, zipfile.BadZipFile, csv.Error):
        raise UserError(f"{path} cannot be read as a CSV file, an Excel workbook or a zip file of CSV files.") from None


def _text(cell: Any) -> str:
    # A spreadsheet keeps 15 digits of a number. A longer one stays in a form that is then refused as no code.
    return Number(f"{cell:.15g}") if type(cell) in (int, float) else unicodedata.normalize("NFKC", str(cell)).strip()


def _delimited(content: bytes) -> Cells:
    text = decoded(content)

    def rows(separator: str) -> Iterator[list[str]]:
        return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)

    def header_width(separator: str) -> int:
        headers = (row for row in islice(rows(separator), 50) if any(_CODE_COLUMN.fullmatch(plain(c)) for c in row))
        return max(map(len, headers), default=0)

    return [list(map(_text, row)) for row in rows(max(",\t;|", key=header_width))]
