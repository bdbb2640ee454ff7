"""Diagnoses, procedures and problems, from their parts."""

from collections import Counter
from collections.abc import Sequence

from nlp_pheno.errors import UserError
from nlp_pheno.readers.cleaning.cells import shown
from nlp_pheno.readers.cleaning.parts import Part
from nlp_pheno.readers.cleaning.systems import Read, Written, read_codes, system_named
from nlp_pheno.readers.merging.merged import Merged, counted, of, store, union
from nlp_pheno.readers.workspace import Workspace
from nlp_pheno.sql import one_of
from nlp_pheno.tables import NativeTable

_ONLY_AN_ID = "only an id, which no CONCEPT or CLARITY_EDG table explains"
_NOT_A_DIAGNOSIS = "observations that hold no ICD code"


def merge_codes(workspace: Workspace, parts: Sequence[Part], table: NativeTable, problem_types: list[str]) -> Merged:
    queries = []
    set_aside: Counter[str] = Counter()
    notices: Counter[str] = Counter()
    kept = 0
    concepts = _concepts(workspace, parts)
    for part in parts:
        rows = _rows_for(workspace, table, part, problem_types)
        if rows is None:
            continue
        cells = f"SELECT (written, declared, source_concept, concept), count(*) FROM {rows} GROUP BY 1 ORDER BY 1"
        counts: dict[Cell, int] = dict(workspace.all(cells))
        _check_readable(part, list(counts), bool(of(parts, "concepts")), table == "procedures")
        codes = []
        for cell, readings in _read(part, list(counts), concepts, table == "procedures").items():
            codes += [(*cell, read.code, read.system) for read in readings if read.code]
            kept += counts[cell] * sum(bool(read.code) for read in readings)
            for read in readings:
                if read.set_aside:
                    (notices if read.set_aside == _NOT_A_DIAGNOSIS else set_aside)[read.set_aside] += counts[cell]
        keys = ["written", "declared", "source_concept", "concept"]
        lookup = workspace.lookup([*keys, "code", "system"], codes)
        same = " AND ".join(f"r.{key} IS NOT DISTINCT FROM b.{key}" for key in keys)
        # A problem keeps its wording when its code is set aside.
        joined = f"{rows} r LEFT JOIN {lookup} b ON {same} WHERE b.code NOT NULL OR r.text NOT NULL"
        queries.append(f"SELECT r.*, b.code, b.system FROM {joined}")
        if table == "problems":
            wordings, undated = workspace.one(f"""
                SELECT count(*) FILTER (b.code IS NULL), count(*) FILTER (status = 'resolved' AND resolved IS NULL)
                FROM {joined}
            """)
            kept += wordings
            notices["resolved problems with no date for it, which count as never resolved"] += undated
    if not queries:
        return Merged()
    merged = store(workspace, table, " UNION ALL ".join(queries))
    merged.duplicates, merged.set_aside, merged.notices = kept - merged.rows, counted(set_aside), counted(notices)
    return merged


Cell = tuple[str | None, str | None, str | None, str | None]
"""The code and the system as written, and OMOP's source and standard concepts."""


def _rows_for(workspace: Workspace, table: NativeTable, part: Part, problem_types: list[str]) -> str | None:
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
        return f'"{field}"' if field in part.fields else f"NULL::{kind}"

    return f"""(
        SELECT patient_id, encounter_id, date, code AS written, {optional("text")} AS text,
            coalesce({optional("system")}, named_system) AS declared,
            {optional("source_concept")} AS source_concept, {optional("concept")} AS concept,
            {optional("resolved", "DATE")} AS resolved, {optional("status")} AS status
        FROM {union(workspace, [part])} WHERE {condition}
    )"""


def _concepts(workspace: Workspace, parts: Sequence[Part]) -> dict[str | None, Written]:
    """The code and vocabulary of each OMOP concept or Epic DX_ID that the parts use."""
    uses = [
        f"SELECT {field} FROM {union(workspace, [part])}"
        for part in parts
        for field in ("source_concept", "concept")
        if field in part.fields and part.table != "concepts"
    ]
    if not uses or not of(parts, "concepts"):
        return {}
    # Epic lists several codes for an id, in both revisions. ICD-10 sorts first, and is enough.
    found = workspace.all(f"""
        SELECT concept, string_agg(DISTINCT code, ';' ORDER BY code), coalesce(system, named_system) AS declared
        FROM {union(workspace, of(parts, "concepts"))}
        WHERE concept != '0' AND concept IN ({" UNION ".join(uses)}) GROUP BY ALL ORDER BY declared DESC NULLS FIRST
    """)
    return {concept: Written(code, system) for concept, code, system in found}


def _read(
    part: Part, cells: list[Cell], concepts: dict[str | None, Written], procedures: bool
) -> dict[Cell, list[Read]]:
    """A row's code is its source concept's, else the one written, else its standard concept's."""

    def usable(concept: str | None) -> Written | None:
        found = concepts.get(concept)
        return found if found and (found.system is None or system_named(found.system, procedures)) else None

    def as_written(code: str | None, system: str | None, source_concept: str | None) -> Written | None:
        # A source value in a vocabulary that is not ours must not be read by its shape.
        vocabulary = concepts[source_concept].system if source_concept in concepts else None
        return usable(source_concept) or (Written(code, system or vocabulary) if code else None)

    own = {cell: as_written(*cell[:3]) for cell in cells}
    standard = {cell: usable(cell[3]) for cell in cells}
    readings = read_codes({found for found in own.values() if found}, procedures, part.numeric_codes)
    fallbacks = read_codes({found for found in standard.values() if found}, procedures, stored_as_numbers=False)
    result = {}
    for cell in cells:
        written, fallback = own[cell], standard[cell]
        found = readings[written] if written else [Read(None, None, _ONLY_AN_ID)] if cell[2] or cell[3] else []
        if fallback and not any(read.code for read in found):
            found = fallbacks[fallback]
        if part.table == "observations":
            # Three to five digits are as likely a local item number as an ICD-9 code.
            sure = usable(cell[2]) or not (cell[0] or "").isdigit()
            found = [
                r if sure and r.system in ("icd9cm", "icd10cm") else Read(None, None, _NOT_A_DIAGNOSIS) for r in found
            ]
        result[cell] = found
    return result


def _check_readable(part: Part, cells: list[Cell], has_dictionary: bool, procedures: bool) -> None:
    """Refuses a source whose every code would be set aside for a reason that the user can fix."""
    if not has_dictionary and not {"code", "text"} & set(part.fields):
        raise UserError(
            f"{part.source} has no code column. An id such as Epic's DX_ID is not an ICD code: export the code too, "
            "or add the table that explains the ids (CLARITY_EDG, or OMOP's CONCEPT)."
        )
    declared = {cell[1] for cell in cells}
    # A URL is a system's proper name, even if it is not one of ours.
    if declared and not any(name is None or ":" in name or system_named(name, procedures) for name in declared):
        raise UserError(
            f"{part.source}: no value of its system column, such as {shown(min(map(str, declared)))}, is a code "
            "system. Use icd9cm, icd10cm, icd9proc, icd10pcs, cpt or snomed, or translate them under `values` in a "
            "mapping file."
        )
