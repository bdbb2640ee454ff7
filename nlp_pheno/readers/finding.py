"""The sources in a folder or a file."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial

from nlp_pheno.errors import UserError
from nlp_pheno.readers.decoding import TextFile
from nlp_pheno.readers.delimited import open_delimited
from nlp_pheno.readers.fhir import Export, resource_type
from nlp_pheno.readers.formats import open_json_lines, open_parquet, open_workbook
from nlp_pheno.readers.listing import File
from nlp_pheno.readers.mapping import Mapping, matches
from nlp_pheno.readers.names import COLUMNS, plain
from nlp_pheno.readers.recognising import familiar, table_named
from nlp_pheno.readers.rows import Rows, Source
from nlp_pheno.readers.text_files import NOTE_SUFFIXES, text_sources

_DELIMITED = ("csv", "tsv", "psv", "tab", "dat", "txt", "rpt")
_JSON_LINES = ("jsonl", "ndjson")
_PARQUET = ("parquet", "pq")
_WORKBOOKS = ("xlsx", "xlsm", "xls", "ods")


@dataclass
class Found:
    sources: list[Source] = field(default_factory=list)
    unused: dict[str, str] = field(default_factory=dict)


def find_sources(files: list[File], mapping: Mapping, encoding: str | None) -> Found:
    found = Found()
    tables, texts, resources = [], [], {}
    for file in files:
        if matches(file.name, mapping.ignore):
            found.unused[file.name] = "ignored by the mapping file"
        elif file.suffix in NOTE_SUFFIXES and not _is_table(file, mapping, encoding):
            texts.append(file)
        elif file.suffix in _JSON_LINES and (kind := resource_type(file, encoding)):
            resources[file] = kind
        elif file.suffix in _DELIMITED + _JSON_LINES + _PARQUET + _WORKBOOKS or mapping.naming(file.name):
            tables.append(file)
        else:
            found.unused[file.name] = "not in a format that is read"
    found.sources = [Source(file.name, file.stamp, partial(open_file, file, mapping, encoding)) for file in tables]
    export = Export(resources, encoding)
    found.sources += export.sources()
    found.unused |= export.unused()
    named = {table_named(file.titles)[0] for file in tables} | ({"notes"} if resources else set())
    notes = _note_files(texts, named, mapping)
    found.sources += text_sources(notes, encoding)
    found.unused |= {file.name: "not a table, nor in a folder of notes" for file in set(texts) - set(notes)}
    return found


def open_file(file: File, mapping: Mapping, encoding: str | None) -> Iterable[Rows]:
    known = partial(familiar, mapping=mapping)
    if not os.access(file.path, os.R_OK):
        raise UserError(f"{file.name} cannot be read: permission denied.")
    if file.suffix in _PARQUET:
        return [open_parquet(file.path, file.name, file.titles)]
    if file.suffix in _WORKBOOKS:
        return open_workbook(file.path, file.name, file.titles, known)
    text = TextFile(file.path, file.name, encoding)
    if file.suffix in _JSON_LINES:
        return [open_json_lines(text, file.titles)]
    general = mapping.general(table_named(file.titles)[0] or "notes")
    settings = next((entry for _, entry in mapping.naming(file.name)), general)
    return [open_delimited(text, file.titles, known, settings.quoted if settings else None)]


def _is_table(file: File, mapping: Mapping, encoding: str | None) -> bool:
    """A .txt file is a table when it has a table's name, or a header with an id in it."""
    if file.suffix != "txt":
        return False
    table, sure = table_named(file.titles)
    if "/" not in file.name and sure:
        return True
    if "/" in file.name and not table and not mapping.naming(file.name):
        return False
    # A note's own heading may name fields too, as in "MRN: | Date:".
    ids = {*COLUMNS["notes"]["patient_id"], "noteid", *map(plain, mapping.column_names())}
    start = plain(next(TextFile(file.path, file.name, encoding).blocks(2048), b"").decode(errors="replace"))
    if not any(name in start for name in ids):
        return False
    (rows,) = open_file(file, mapping, encoding)
    known = familiar(rows.columns, mapping)
    return known >= 2 and not ids.isdisjoint(map(plain, rows.columns)) and not any(":" in c for c in rows.columns)


def _note_files(texts: list[File], tables: set[str | None], mapping: Mapping) -> list[File]:
    """The text files that are notes, and not a letter from the warehouse that came with the tables."""
    if mapping.general("notes") is None:
        return [file for file in texts if mapping.naming(file.name)]
    texts = [
        file for file in texts if not file.titles[0].lower().startswith(("readme", "license", "licence", "sha256"))
    ]
    if in_notes := [
        file for file in texts if "/" in file.name and table_named([file.name.partition("/")[0]])[0] == "notes"
    ]:
        return in_notes
    if tables <= {"labels", "patients", None}:
        return texts
    by_patient = [file for file in texts if "/" in file.name]
    several = len({file.name.partition("/")[0] for file in by_patient}) > 1
    return by_patient if several and "notes" not in tables else []
