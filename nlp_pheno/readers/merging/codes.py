"""Diagnoses, procedures and problems, from their parts, and those of them that their status rejects."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from nlp_pheno.codes import stored
from nlp_pheno.errors import UserError, shown
from nlp_pheno.readers.cleaning.parts import Part
from nlp_pheno.readers.cleaning.statuses import REASONS
from nlp_pheno.readers.cleaning.systems import Read, Written, read_codes, system_named
from nlp_pheno.readers.merging.concepts import Concepts, concepts_used, name_of
from nlp_pheno.readers.merging.domains import codes_filed_elsewhere, finding_observed, is_own_diagnosis
from nlp_pheno.readers.merging.merged import Merged, counted, first_place, of, store, union
from nlp_pheno.readers.workspace import Workspace
from nlp_pheno.sql import columns_of, one_of
from nlp_pheno.tables import NATIVE, NativeTable

_ONLY_AN_ID = "only an id, which no CONCEPT or CLARITY_EDG table explains"
_NOT_A_DIAGNOSIS = "observations that hold no diagnosis of the patient's own"
_REJECTED = one_of("skip", REASONS.values())
_CODED: tuple[NativeTable, ...] = ("diagnoses", "problems", "procedures")
_UNDESCRIBED = ("snomed", "cpt")
# The share of a column's distinct values that must be ICD codes, for its bare digits to be taken as such.
_AN_ICD_COLUMN = 0.9


class Cell(NamedTuple):
    """The code and the system as written, and the ids of OMOP's concepts or of Epic's diagnosis."""

    written: str | None
    declared: str | None
    source_concept: str | None
    concept: str | None
    topic: str | None
    """What an observation is about, such as family history."""


def merge_codes(workspace: Workspace, parts: Sequence[Part], table: NativeTable, problem_types: list[str]) -> Merged:
    """Store the native table of diagnoses, procedures or problems, with normalised codes."""
    queries, kept, has_rejected, has_standard = [], 0, False, False
    set_aside: Counter[str] = Counter()
    notices: Counter[str] = Counter()
    systems: set[str] = set()
    concepts = concepts_used(workspace, parts)
    for part in parts:
        if (rows := _rows_for(workspace, table, part, problem_types, "skip IS NULL")) is None:
            continue
        joined, counts, readings = _with_codes(workspace, part, rows, concepts, table)
        _check_readable(workspace, part, list(counts), bool(of(parts, "concepts")), table == "procedures")
        for cell, found in readings.items():
            systems |= {read.system for read in found if read.system}
            kept += counts[cell] * sum(bool(read.code) and not read.is_second for read in found)
            has_standard |= any(read.is_second for read in found)
            for reason in filter(None, (read.set_aside for read in found)):
                (notices if reason == _NOT_A_DIAGNOSIS else set_aside)[reason] += counts[cell]
        # A problem that is over, with no date for that, is known to hold only on its own day.
        queries.append(
            f"SELECT * REPLACE (if(status = 'resolved', coalesce(resolved, date), resolved) AS resolved) FROM {joined}"
        )
        rejected = _rows_for(workspace, table, part, problem_types, _REJECTED)
        has_rejected |= bool(workspace.one(f"FROM {rejected} LIMIT 1"))
        if table == "problems":
            wordings, undated = workspace.one(f"""
                SELECT count(*) FILTER (code IS NULL), count(*) FILTER (status = 'resolved' AND resolved IS NULL)
                FROM {joined}
            """)
            kept += wordings
            notices["resolved problems with no date for it, which count only on the day they were noted"] += undated
    if not queries:
        return Merged()
    for query, count, system in codes_filed_elsewhere(workspace, parts, table, concepts):
        queries.append(query)
        kept += count
        systems.add(system)
    every = " UNION ALL BY NAME ".join(queries)
    merged = store(workspace, table, every, if_empty=has_rejected)
    if has_standard:
        own = f"SELECT DISTINCT {columns_of(NATIVE[table])} FROM ({every}) WHERE is_second IS NULL"
        (merged.rows,) = workspace.one(f"SELECT count(*) FROM ({own})")
    merged.duplicates, merged.set_aside, merged.notices = kept - merged.rows, counted(set_aside), counted(notices)
    merged.systems = sorted(systems)
    return merged


def merge_rejected(workspace: Workspace, parts: Sequence[Part], problem_types: list[str]) -> Merged:
    """Store the coded rows that were left out for their status, so that audits can show them."""
    concepts, queries = concepts_used(workspace, parts), []
    for table in _CODED:
        for part in (
            part for part in parts if {"status", "deleted", "unconfirmed", "stop_reason", "modifier"} & set(part.fields)
        ):
            if rows := _rows_for(workspace, table, part, problem_types, _REJECTED):
                joined = _with_codes(workspace, part, rows, concepts, table)[0]
                queries.append(
                    f"""SELECT * REPLACE (skip AS status), '{table}' AS "table" FROM {joined} WHERE is_second IS NULL"""
                )
    return store(workspace, "rejected", " UNION ALL ".join(queries)) if queries else Merged()


def merge_code_names(workspace: Workspace, parts: Sequence[Part], problem_types: list[str]) -> Merged:
    """Store the extract's own names for the codes that have no official description here."""
    concepts = concepts_used(workspace, parts)
    known = [
        (system, stored(each.code, system), each.name)
        for each in concepts.values()
        if each.code
        and each.name
        and each.system
        and (system := system_named(each.system, procedures=True)) in _UNDESCRIBED
    ]
    queries = [f"SELECT NULL AS patient_id, * FROM {workspace.lookup(['system', 'code', 'name'], known)}"]
    for part in parts:
        # Beside several code columns, a name may be that of any one.
        if "code_name" in part.fields and "+" not in part.fields.get("code", ""):
            table: NativeTable = "procedures" if part.table == "procedures" else "diagnoses"
            rows = _rows_for(workspace, table, part, problem_types, "code_name NOT NULL")
            joined, _, readings = _with_codes(workspace, part, str(rows), concepts, table)
            if any(read.system in _UNDESCRIBED for found in readings.values() for read in found):
                wanted = one_of("system", _UNDESCRIBED)
                queries.append(f"SELECT DISTINCT patient_id, system, code, code_name FROM {joined} WHERE {wanted}")
    return store(workspace, "code_names", " UNION ALL ".join(queries))


def _rows_for(workspace: Workspace, table: NativeTable, part: Part, problem_types: list[str], which: str) -> str | None:
    """SQL for the rows of a part that belong in this table. OMOP keeps problems among the diagnoses."""
    typed = part.table == "diagnoses" and "type_concept" in part.fields
    is_problem = f"coalesce({one_of('type_concept', problem_types)}, false)"
    if typed and table != "procedures":
        condition = is_problem if table == "problems" else f"NOT {is_problem}"
    elif part.table == table or (part.table, table) == ("observations", "diagnoses"):
        condition = "true"
    else:
        return None

    def optional(field: str, kind: str = "VARCHAR") -> str:
        return f'"{field}"' if field in part.fields else f"NULL::{kind} AS {field}"

    return f"""(
        SELECT patient_id, encounter_id, date, code AS written, coalesce(system, named_system) AS declared,
            status, skip, source_concept, concept,
            {optional("text")}, {optional("topic")}, {optional("resolved", "DATE")}, {optional("code_name")},
            {optional("onset", "DATE")}
        FROM {union(workspace, [part], which)} WHERE {condition}
    )"""


def _with_codes(
    workspace: Workspace, part: Part, rows: str, concepts: Concepts, table: NativeTable
) -> tuple[str, dict[Cell, int], dict[Cell, list[Read]]]:
    """SQL for the rows with their codes; and each distinct cell's count and readings."""
    distinct = workspace.run(f"SELECT {', '.join(Cell._fields)}, count(*) FROM {rows} GROUP BY ALL ORDER BY ALL")
    counts = {Cell(*cell): count for *cell, count in distinct}
    readings = _read(part, list(counts), concepts, table == "procedures")
    codes: list[tuple[str | None, ...]] = []
    for cell, found in readings.items():
        # A problem keeps its wording when its code is set aside. With none of its own it takes the dictionary's.
        name = name_of(concepts, cell.source_concept) if part.table == "problems" else None
        coded = [read for read in found if read.code] or [Read(None, None)]
        codes += [(*cell, read.code, read.system, name, "y" if read.is_second else None) for read in coded]
    lookup = workspace.lookup([*Cell._fields, "code", "system", "name", "is_second"], codes)
    same = " AND ".join(f"r.{key} IS NOT DISTINCT FROM b.{key}" for key in Cell._fields)
    joined = f"""(
        SELECT r.* REPLACE (coalesce(r.text, b.name) AS text), b.code, b.system, b.is_second
        FROM {rows} r JOIN {lookup} b ON {same}
        WHERE coalesce(b.code, r.text, b.name) NOT NULL
    )"""
    return joined, counts, readings


def _read(part: Part, cells: list[Cell], concepts: Concepts, procedures: bool) -> dict[Cell, list[Read]]:
    """A row's code is its source concept's, else the one written, else its standard concept's.

    What is written may be a local id, so the standard concept comes before it unless it is plainly a billing code.
    Either way the standard concept's code finds the row too.
    """

    def usable(concept: str | None) -> Written | None:
        found = concepts.get(concept)
        is_ours = found and (found.system is None or system_named(found.system, procedures))
        return Written(found.code, found.system) if found and found.code and is_ours else None

    def as_written(cell: Cell) -> Written | None:
        # A source value in a vocabulary that is not ours must not be read by its shape.
        vocabulary = concepts[cell.source_concept].system if cell.source_concept in concepts else None
        written = Written(cell.written, cell.declared or vocabulary) if cell.written else None
        return usable(cell.source_concept) or written

    own = {cell: as_written(cell) for cell in cells}
    standard = {cell: usable(cell.concept) for cell in cells}
    readings = read_codes({found for found in own.values() if found}, procedures, part.numeric_codes)
    fallbacks = read_codes({found for found in standard.values() if found}, procedures, stored_as_numbers=False)
    billing = {found for found, reads in readings.items() if any(r.code and r.system != "snomed" for r in reads)}
    is_billing_column = len(billing) >= _AN_ICD_COLUMN * len(readings)
    result = {}
    for cell in cells:
        written, fallback = own[cell], standard[cell]
        unexplained = [Read(None, None, _ONLY_AN_ID)] if cell.source_concept or cell.concept else []
        found = readings[written] if written else unexplained
        is_plain = written in billing and (is_billing_column or bool(re.search("[.:]", cell.written or "")))
        if fallback and not (any(read.code for read in found) and (usable(cell.source_concept) or is_plain)):
            found = fallbacks[fallback]
        also = fallbacks[fallback] if fallback else []
        if part.table == "observations":
            about = (cell.written, cell.source_concept, cell.topic, cell.concept)
            also = finding_observed(concepts, cell.topic, cell.concept)
            found = [read for read in found if is_own_diagnosis(concepts, read, *about)] or also
            found = found or [Read(None, None, _NOT_A_DIAGNOSIS)]
        result[cell] = found + [read._replace(is_second=True) for read in also if read.code and read not in found]
    return result


def _check_readable(
    workspace: Workspace, part: Part, cells: list[Cell], has_dictionary: bool, procedures: bool
) -> None:
    """Refuses a source whose every code would be set aside for a reason that the user can fix."""
    if not has_dictionary and not {"code", "text"} & set(part.fields):
        raise UserError(
            f"{part.source} has no code column. An id such as Epic's DX_ID is not an ICD code: export the code too, "
            "or add the table that explains the ids (CLARITY_EDG, or OMOP's CONCEPT)."
        )
    declared = {cell.declared for cell in cells}
    # A URL is a system's proper name, even if it is not one of ours.
    if declared and not any(name is None or ":" in name or system_named(name, procedures) for name in declared):
        example = min(map(str, declared))
        where = first_place(workspace, [part], "system", example) if "system" in part.fields else part.source
        raise UserError(
            f"{where}: {shown(example)} is not a code system, nor is any other value there. Use icd9cm, icd10cm, "
            "icd10who, icd9proc, icd10pcs, cpt or snomed, or translate them under `values` in a mapping file."
        )
