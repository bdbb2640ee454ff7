"""The mapping file: what a user says about an extract whose names are not the usual ones."""

from difflib import get_close_matches
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, ValidationError, model_validator
from ruamel.yaml import YAML, YAMLError

from nlp_pheno.codes import System
from nlp_pheno.definitions.base import Definition, OneOrMore
from nlp_pheno.errors import UserError
from nlp_pheno.readers.decoding import TextFile
from nlp_pheno.readers.names import COLUMNS
from nlp_pheno.readers.options import DateOrder

MappedTable = Literal[
    "notes", "note_headers", "diagnoses", "procedures", "problems", "encounters", "patients", "labels"
]


class TableMapping(Definition):
    file: OneOrMore[str] = Field(default=[])
    """Files, sheets or database tables; `*` is any text. Without it, this applies to the ones found by name."""
    query: str | None = None
    columns: dict[str, OneOrMore[str]] = Field(default={})
    """For each of our fields, the source's columns. An empty list leaves the field out."""
    values: dict[str, dict[str, str]] = Field(default={})
    """For each of our fields, the source's values and what they stand for."""
    system: System | None = None
    dates: DateOrder | None = None
    join: str = ""
    """What stands between the pieces of a note."""
    quoted: bool | None = None


class OmopMapping(Definition):
    problem_types: list[str] = Field(default=["32840", "38000245"])
    """The condition_type_concept_id of problem-list entries."""
    ignored_types: list[str] = Field(default=["32858"])
    """Types to leave out. Conditions that NLP derived from the notes would count the notes twice."""


class Mapping(Definition):
    columns: dict[str, OneOrMore[str]] = Field(default={})
    """For every table that has these columns."""
    tables: dict[MappedTable, OneOrMore[TableMapping]] = Field(default={})
    ignore: OneOrMore[str] = Field(default=[])
    omop: OmopMapping = OmopMapping()

    @model_validator(mode="after")
    def _fields_exist(self) -> Self:
        _check_fields("columns", self.columns, {field for fields in COLUMNS.values() for field in fields})
        for table, entry in self.entries():
            _check_fields(f"tables.{table}", {**entry.columns, **entry.values}, set(COLUMNS[table]))
        return self

    def entries(self) -> list[tuple[str, TableMapping]]:
        return [(table, entry) for table, entries in self.tables.items() for entry in entries]

    def naming(self, name: str) -> list[tuple[str, TableMapping]]:
        """The entries that name this file, sheet, database table or query."""
        return [
            (table, entry)
            for table, entry in self.entries()
            if matches(name, entry.file) or (entry.query and name == self.query_name(table, entry))
        ]

    def query_name(self, table: str, entry: TableMapping) -> str:
        queries = [other for name, other in self.entries() if name == table and other.query]
        return f"the query for {table}" if len(queries) == 1 else f"query {queries.index(entry) + 1} for {table}"

    def general(self, table: str) -> TableMapping | None:
        """The entry for sources found by name. None when the mapping says where all of that table is."""
        entries = [entry for name, entry in self.entries() if name == table] or [TableMapping()]
        return next((entry for entry in entries if not entry.file and not entry.query), None)

    def column_names(self) -> set[str]:
        chosen = [self.columns, *(entry.columns for _, entry in self.entries())]
        return {name for columns in chosen for names in columns.values() for name in names}


def matches(name: str, patterns: list[str]) -> bool:
    """A pattern may name a file, a folder above it, or a sheet as book.xlsx[sheet]."""
    name = name.lower()
    for pattern in (pattern.lower().removeprefix("./").rstrip("/").replace("[", "[[]") for pattern in patterns):
        if any(fnmatchcase(name, form) for form in (pattern, f"*/{pattern}", f"{pattern}/*", f"{pattern}[[]*]")):
            return True
    return False


def _check_fields(place: str, given: dict[str, Any], known: set[str]) -> None:
    for field in given.keys() - known:
        raise ValueError(
            f"{place}: {field} is not one of our fields. Write `field: your column`; {_choices(field, known)}"
        )


def _choices(word: str, known: set[str]) -> str:
    close = get_close_matches(word, known, 1)
    return f"did you mean {close[0]}?" if close else f"the choices are {', '.join(sorted(known))}."


def load_mapping(path: Path | None) -> Mapping:
    if path is None:
        return Mapping()
    text = b"".join(TextFile(Path(path), str(path), None).blocks()).decode()
    try:
        # The base loader reads every value as text, so that 01 and no stay as they are written.
        return Mapping.model_validate(YAML(typ="base").load(text) or {})
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f", line {mark.line + 1}" if mark else ""
        raise UserError(f"{path}{place}: {getattr(error, 'problem', 'this is not YAML')}.") from None
    except ValidationError as error:
        raise UserError("\n".join(f"{path}: {_explained(mistake)}" for mistake in error.errors())) from None


def _explained(mistake: Any) -> str:
    keys = [key for key in mistake["loc"] if isinstance(key, str) and key != "[key]"]
    if mistake["type"] == "extra_forbidden":
        model = Mapping if len(keys) == 1 else OmopMapping if keys[0] == "omop" else TableMapping
        mend = "Put it under `tables:`." if keys[-1] in COLUMNS else _choices(keys[-1], set(model.model_fields))
        return f"{'.'.join(keys)} is not a setting. {mend[0].upper()}{mend[1:]}"
    if mistake["type"] == "value_error":
        return str(mistake["ctx"]["error"])
    message = "It should be a list of `key: value` lines" if mistake["type"].endswith("model_type") else mistake["msg"]
    return f"{'.'.join(keys) or 'the file'}: {message}."
