"""Medications and lab results, from their parts. Their distinct items are few, so Python reads each of them once."""

import re
from collections.abc import Sequence

from nlp_pheno.codes import SYSTEMS, stored, systems_of
from nlp_pheno.readers.cleaning.parts import Part
from nlp_pheno.readers.cleaning.statuses import REASONS
from nlp_pheno.readers.cleaning.systems import Written, system_named, without_prefix
from nlp_pheno.readers.layouts.omop import UNITS
from nlp_pheno.readers.merging.concepts import Concepts, concepts_used, name_of
from nlp_pheno.readers.merging.drugs import DrugVocabulary
from nlp_pheno.readers.merging.merged import Merged, counted, of, store, union
from nlp_pheno.readers.workspace import Workspace
from nlp_pheno.sql import one_of
from nlp_pheno.tables import NativeTable

_KEYS = ("code", "declared", "source_concept", "concept", "item", "coded_name")
# OMOP's source value is read as a name, and may plainly be an NDC, an ATC code or a code with its system's prefix.
_PLAIN_CODE = r"\d{11}|\d{4,5}-\d{3,4}-\d\d?|[A-Z]\d\d[A-Z]{2}\d\d|(?i:rxnorm|rxcui|ndc|atc): ?\S+"
# Such as MED00123 or LAB-4471. CA125 is a test's name.
_LOCAL_CODE = r"(?i)[a-z]{0,6}[-_:.]?\d{4,}|[a-z]{3,6}[-_:.]?\d{3}"
_LONGEST_SUPPLY = 3660
Code = tuple[str, str]


def merge_items(
    workspace: Workspace, parts: Sequence[Part], table: NativeTable, into: NativeTable | None = None
) -> Merged:
    """Store the native table of medications or labs, with a row for each code that finds a record.

    The rows of one record differ only in system and code. One that cannot be identified has neither, and no name.
    With `into`, the rows that their status leaves out are stored in that table instead.
    """
    own, which = of(parts, table), one_of("skip", REASONS.values()) if into else "skip IS NULL"
    if not own or (into and not workspace.one(f"FROM {union(workspace, own, which)} LIMIT 1")):
        return Merged()
    rows = f"""(
        SELECT *, coalesce(system, named_system) AS declared,
            if(regexp_full_match(name, '{_PLAIN_CODE}'), name, NULL) AS coded_name
        FROM {union(workspace, own, which)}
    )"""
    lookup, concepts = _read_items(workspace, parts, rows, table)
    same = " AND ".join(f"r.{key} IS NOT DISTINCT FROM i.{key}" for key in _KEYS)
    details, joins = _lab_details(workspace, parts, concepts) if table == "labs" else _drug_details(workspace, concepts)
    is_name = f"regexp_matches(r.name, '[a-zA-Z]') AND NOT regexp_full_match(r.name, '{_LOCAL_CODE}|{_PLAIN_CODE}')"
    query = f"""
        SELECT place, patient_id, encounter_id, date, read_system AS system, read_code AS code,
            r.name AS own_name, {details}, status_words AS status, skip,
            if(coalesce(read_code, read_name) IS NULL AND ({is_name}) IS NOT TRUE,
               coalesce(r.code, r.name, r.item, nullif(r.concept, '0')), NULL) AS local_id,
            if({is_name} AND r.name IS DISTINCT FROM read_name, concat_ws('; ', r.name, read_name), read_name) AS name
        FROM {rows} r JOIN {lookup} i ON {same} {joins}
    """
    value = "value" if table == "labs" else "1"
    if any(part.several_codes for part in own):
        # A record's local code adds nothing to its standard one. A FHIR record's components share their place.
        query = f"""
            SELECT * REPLACE (max(name) OVER record AS name) FROM ({query})
            WINDOW record AS (PARTITION BY place, own_name, {value}::DOUBLE)
            QUALIFY code NOT NULL OR count(code) OVER record = 0
        """
    merged = store(workspace, into or table, query)
    if into:
        return merged
    # An acuity such as 20/40, or a titre, is no plain number, and is still a result.
    is_empty = r"value IS NULL AND regexp_matches(result, '\d\s*[/:]\s*\d') IS NOT TRUE" if table == "labs" else "false"
    unknown, empty = workspace.one(f"""
        SELECT count(DISTINCT place) FILTER (coalesce(code, name) IS NULL),
            count(DISTINCT place) FILTER ({is_empty})
        FROM ({query})
    """)
    merged.set_aside = counted({"only an id or a local code, which no dictionary table explains": unknown})
    merged.notices = counted({"results with no number": empty})
    return merged


def _read_items(workspace: Workspace, parts: Sequence[Part], rows: str, table: NativeTable) -> tuple[str, Concepts]:
    """A table of each distinct item's codes, its name and its route or specimen; and the concepts that were used."""
    dictionary = {}
    if catalogues := of(parts, "drug_items", "lab_items"):
        # MIMIC tells tests of one name apart by their fluid.
        about = "min(concat_ws('; ', name, specimen)), min(specimen)" if table == "labs" else "min(name), min(route)"
        entries = workspace.run(f"SELECT item, min(code), {about} FROM {union(workspace, catalogues)} GROUP BY 1")
        dictionary = {item: rest for item, *rest in entries}
    cells = workspace.run(f"SELECT DISTINCT {', '.join(_KEYS)} FROM {rows}")
    ids: dict[tuple[str | None, ...], list[str]] = {}
    codes: dict[tuple[str | None, ...], list[Code]] = {}
    for cell in cells:
        code, declared, source_concept, concept, item, coded_name = cell
        ids[cell] = [each for each in (concept, source_concept) if each not in (None, "0")]
        written = [(code, declared), (dictionary.get(item, [None])[0], None), (coded_name, None)]
        codes[cell] = [found for each in written if each[0] for found in _read(Written(*each), table)]
    if table == "medications":
        vocabulary = DrugVocabulary(workspace, parts, set().union(*ids.values()), set().union(*codes.values()))
        ids = {cell: vocabulary.concepts_of(ids[cell], codes[cell]) for cell in cells}
    listed = workspace.lookup(["concept"], [(each,) for each in set().union(*ids.values())])
    concepts = concepts_used(workspace, parts, [f"FROM {listed}"])
    items: list[tuple[str | None, ...]] = []
    for cell in cells:
        code, *_, item, _ = cell
        _, item_name, detail = dictionary.get(item, (None, None, None))
        known = [Written(each.code, each.system) for each in map(concepts.get, ids[cell]) if each and each.code]
        found = dict.fromkeys([*(each for written in known for each in _read(written, table)), *codes[cell]])
        # What stands in a code column and is no code is the test's or the drug's name.
        is_name = re.search("[a-zA-Z]{2}|^A1", code or "") and not found and not re.fullmatch(_LOCAL_CODE, code)
        name = name_of(concepts, *ids[cell]) or item_name or (code if is_name else None)
        items += [(*cell, *each, name, detail) for each in found] or [(*cell, None, None, name, detail)]
    return workspace.lookup([*_KEYS, "read_system", "read_code", "read_name", "detail"], items), concepts


def _names(workspace: Workspace, concepts: Concepts, field: str) -> str:
    """SQL that joins the name of the concept in a field, as `concept_name`."""
    names = workspace.lookup([field, "concept_name"], [(key, each.name) for key, each in concepts.items()])
    return f"LEFT JOIN {names} USING ({field})"


def _drug_details(workspace: Workspace, concepts: Concepts) -> tuple[str, str]:
    """SQL for a drug's route and last day, and their joins. A bare number says less than its concept's name."""
    worded = "if(regexp_matches(route, '[a-zA-Z]'), route, NULL)"
    days = "try_cast(days_supply AS DOUBLE) * (1 + coalesce(try_cast(refills AS UTINYINT), 0))"
    supplied = f"CASE WHEN {days} BETWEEN 1 AND {_LONGEST_SUPPLY} THEN date + ({days})::INT - 1 END"
    route = f"coalesce({worded}, concept_name, detail, route, route_concept) AS route"
    ends = f"r.stopped AND r.end_date IS NULL AS stopped, coalesce(r.end_date, {supplied}) AS end_date"
    return f"{route}, {ends}", _names(workspace, concepts, "route_concept")


def _lab_details(workspace: Workspace, parts: Sequence[Part], concepts: Concepts) -> tuple[str, str]:
    """SQL for a result's own columns, and the joins that they need."""
    units = {key: each.code for key, each in concepts.items() if each.system == "UCUM"} | UNITS
    joins = f"LEFT JOIN {workspace.lookup(['unit_concept', 'ucum'], units.items())} USING (unit_concept) "
    joins += _names(workspace, concepts, "value_concept")
    ordered = "NULL"
    if orders := [part for part in of(parts, "orders") if "specimen" in part.fields]:
        specimens = f'SELECT "order", min(specimen) AS ordered FROM {union(workspace, orders)} GROUP BY 1'
        joins, ordered = f'{joins} LEFT JOIN ({specimens}) USING ("order")', "ordered"
    # With no unit at all, a result would be taken to be in the lexicon's.
    unit = "coalesce(ucum, unit, 'unit_concept_id ' || nullif(unit_concept, '0'))"
    result, specimen = "coalesce(result, concept_name)", f"coalesce(specimen, {ordered}, detail)"
    return (
        f"value, {unit} AS unit, comparator, {result} AS result, {specimen} AS specimen, flag, time, range_high",
        joins,
    )


def _read(written: Written, table: NativeTable) -> list[Code]:
    """The system and the stored code; none if it is no code of ours, and several if its form is ambiguous."""
    code, declared = without_prefix(written)
    code = re.sub(r"^(\d+)\.0+$", r"\1", code)
    for system in systems_of(table):
        if declared is None or system_named(declared, procedures=False) == system:
            forms = _ndc_forms(code) if system == "ndc" else [stored(code, system)]
            if found := [(str(system), form) for form in forms if re.fullmatch(SYSTEMS[system].shape, form)]:
                return found
    return []


def _ndc_forms(code: str) -> list[str]:
    """Ten bare digits are 4-4-2, 5-3-2 or 5-4-1, so any one part may lack its zero. Fewer have lost those in front."""
    if not code.strip("0"):
        return []
    if re.fullmatch(r"\d{10}", code):
        return [f"{code[:at]}0{code[at:]}" for at in (0, 5, 9)]
    return [code.zfill(11) if re.fullmatch(r"\d{7,9}", code) else stored(code, "ndc")]
