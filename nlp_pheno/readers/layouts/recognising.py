"""Which tables a source holds, and which column is which, from its names and the mapping file."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import chain

from nlp_pheno.errors import UserError
from nlp_pheno.readers.layouts.mapping import Mapping, TableMapping
from nlp_pheno.readers.layouts.names import (
    KNOWN_COLUMNS,
    column_labels,
    column_names,
    listed_columns,
    marked_layout,
    split,
    table_named,
)
from nlp_pheno.readers.layouts.tables import TABLES
from nlp_pheno.readers.layouts.tables.labels import HISTORY_FIELDS
from nlp_pheno.readers.rows import Rows
from nlp_pheno.tables import NATIVE
from nlp_pheno.vocabulary.names import plain

_OTHER_DATES = "birth|death|update|modif|edit|extract|export|load|resol|end|delet"
_DATE_NAME = rf"(?!.*({_OTHER_DATES}))(date.*|.*(date|dt|dttm|datetime|timestamp))"
# Columns that hold more of a note, beside its text.
_MORE_TEXT = (
    r"addend(um|a)(text)?|impression|findings|conclusion|assessment(andplan)?|plan|hpi|subjective|objective"
    r"|(note|report)?text(part)?\d\d?"
)
_EVENTS = ("notes", "diagnoses", "procedures", "problems", "medications", "labs")


@dataclass
class Plan:
    """How to read one table from a source: the column numbers of each field, and the mapping's settings."""

    table: str
    columns: dict[str, list[int]]
    settings: TableMapping
    labels: list[str]
    """What messages call each of the source's columns."""

    def missing(self) -> list[str] | None:
        """The first choice of required fields that no column provides, if any."""
        required = TABLES[self.table].requirements()
        if self.table == "notes" and self.in_pieces() and "note_id" in self.columns:
            required = [["text"]]  # The patient may be in note_headers.
        # An id that a dictionary explains stands in for a code, and an encounter or an order for its patient.
        present = set(self.columns)
        if present & {"source_concept", "concept", "item"} and self.table in (*_EVENTS, "observations"):
            present.add("code")
        present |= {"patient_id"} if self.needs_linking() else set()
        return next((fields for fields in required if present.isdisjoint(fields)), None)

    def needs_linking(self) -> bool:
        """Whether the rows' patients must come from the table of encounters or orders."""
        is_linked = bool(self.columns.keys() & {"encounter_id", "order"}) and not self.in_pieces()
        return self.table in _EVENTS and "patient_id" not in self.columns and is_linked

    def names(self) -> dict[str, list[str]]:
        """For each field, what messages call its columns."""
        return {field: [self.labels[index] for index in found] for field, found in self.columns.items()}

    def in_pieces(self) -> bool:
        """Whether notes come in numbered lines or versions, which must be joined."""
        return "line" in self.columns or "version" in self.columns


def familiar(cells: Sequence[str], mapping: Mapping) -> int:
    """How many of these cells are column names that we know."""
    given = {plain(cell) for cell in cells if len(cell) < 100}
    known = given & (KNOWN_COLUMNS | {plain(name) for name in mapping.column_names()} | {"id"})
    return len(known) + len(_wide(list(given), "diagnoses"))


def _wide(columns: Sequence[str], table: str) -> list[int]:
    return [index for index, name in enumerate(columns) if re.fullmatch(TABLES[table].wide, plain(name))]


def table_of(rows: Rows, mapping: Mapping) -> tuple[str | None, bool]:
    """The table that the mapping or the source's name points to, and whether it is sure. "" is another table."""
    if entries := mapping.naming(rows.name):
        return entries[0][0], True
    table, sure = (rows.known_as, True) if rows.known_as else table_named(rows.titles, marked_layout(rows))
    # Epic's orders are procedures once their codes are joined to them.
    return ("procedures" if table == "orders" and _find(rows, "procedures", "code") else table), sure


def plans_by_name(rows: Rows, mapping: Mapping) -> list[Plan] | str | None:
    """Plans for a source by its name or the mapping; or why it is not used; or None if neither says."""
    if entries := mapping.naming(rows.name):
        plans = [_required(rows, _plan(rows, *entry, mapping), mapping) for entry in entries]
        return _with_extras(rows, mapping, _one_for_notes(rows, plans))
    table, sure = table_of(rows, mapping)
    if table is None:
        return None
    if not table:
        return "not a table that is needed"
    if not any(rows.columns):
        return "empty, or its first row does not name the columns"
    settings = mapping.general(table)
    if settings is None:
        return f"the mapping file takes {table} from elsewhere"
    plan = _plan(rows, table, settings, mapping)
    if table in ("patients", "encounters") and not sure:
        # patient_medications and visit_vitals are not lists of patients or encounters.
        useful = plan.missing() is None and len(plan.columns) > len(TABLES[table].requirements())
        return _with_extras(rows, mapping, [plan]) if useful else None
    is_needed = table in NATIVE and not TABLES[table].only_for_follow_up
    if plan.missing() and not (is_needed and (sure or plan.columns.keys() & {"patient_id", "text", "code"})):
        return f"it lacks the columns of {table.replace('_', ' ')}"
    return _with_extras(rows, mapping, [_required(rows, plan, mapping)])


def plans_by_columns(rows: Rows, mapping: Mapping, wanted: Sequence[str], alone: bool) -> list[Plan] | str:
    """Plans for a source whose name says nothing, by its columns; or why it is not used.

    Unless the source is `alone`, a bare `code` column is not enough, since drugs have codes too.
    """
    columns = {plain(column) for column in rows.columns}
    telling = {
        "notes": columns & set(column_names("notes", "text")),
        "diagnoses": any(re.match(r"icd|dx|diag", name) for name in columns),
        "procedures": any(re.match(r"cpt|hcpcs|px|proc", name) for name in columns),
    }
    for table in sorted((table for table in telling if table in wanted), key=lambda table: not telling[table]):
        settings = mapping.general(table)
        if settings is not None and (telling[table] or alone):
            plan = _plan(rows, table, settings, mapping)
            if plan.missing() is None:
                return _with_extras(rows, mapping, [plan])
    if alone:
        table = next((table for table in telling if telling[table]), "notes")
        _required(rows, _plan(rows, table, mapping.general(table) or TableMapping(), mapping), mapping)
    return "its name is not that of a table"


def _one_for_notes(rows: Rows, plans: list[Plan]) -> list[Plan]:
    """Entries that take different text columns from one source give one note with all of them."""
    first, *others = [plan for plan in plans if plan.table == "notes"] or plans[:1]
    for other in others:
        if {**other.columns, "text": []} != {**first.columns, "text": []}:
            raise UserError(
                f"The mapping file takes notes from {rows.name} twice, with different columns. "
                "Use one entry, with the text columns as a list: `text: [FIRST, SECOND]`."
            )
        first.columns["text"] = list(dict.fromkeys(first.columns["text"] + other.columns["text"]))
    return [plan for plan in plans if not any(plan is other for other in others)]


def plan_for(rows: Rows, table: str, mapping: Mapping) -> Plan:
    """The plan for a source that the user gave as this table. A missing column is an error."""
    entries = [entry for name, entry in mapping.naming(rows.name) if name == table]
    settings = entries[0] if entries else mapping.general(table) or TableMapping()
    return _required(rows, _plan(rows, table, settings, mapping), mapping)


def _with_extras(rows: Rows, mapping: Mapping, plans: list[Plan]) -> list[Plan]:
    """Adds what the source holds on the side: wide code columns, and its patients' age, sex and race."""
    first, tables = plans[0], {plan.table for plan in plans}
    if first.table not in NATIVE or first.table in ("labels", "observation_periods") or TABLES[first.table].on_demand:
        return plans
    shared = {field: columns for field, columns in first.columns.items() if field in ("patient_id", "encounter_id")}
    for table in ("diagnoses", "procedures"):
        wide, settings = _wide(rows.columns, table), mapping.general(table)
        if table not in tables and settings and len(wide) > 1 and first.table != "notes":
            when = {"date": first.columns["date"]} if "date" in first.columns else {}
            plans.append(Plan(table, {**shared, **when, "code": wide}, settings, first.labels))
    if "patients" not in tables and "patient_id" in shared:
        others = [field for field in TABLES["demographics"].fields if field != "patient_id"]
        found = {field: at for field in others if (at := _find(rows, "demographics", field))}
        columns = {"patient_id": shared["patient_id"], **found}
        settings = mapping.general("patients")
        if settings is not None and (plan := Plan("demographics", columns, settings, first.labels)).missing() is None:
            plans.append(plan)
    return plans


def _plan(rows: Rows, table: str, settings: TableMapping, mapping: Mapping) -> Plan:
    columns: dict[str, list[int]] = {}
    for field in TABLES[table].fields:
        general = [_matching(rows, name) for name in mapping.columns.get(field, [])]
        if field in settings.columns:
            named = (_required_column(rows, name, mapping) for name in settings.columns[field])
            columns[field] = list(chain(*named))
        elif general and all(general):
            columns[field] = list(chain(*general))
    for field in TABLES[table].fields:
        if field not in columns:
            columns[field] = _find(rows, table, field, columns.values())
    if table == "notes" and "text" not in settings.columns | mapping.columns and not rows.known_as:
        free = _free(rows, columns.values())
        columns["text"] += [index for index, name in free.items() if re.fullmatch(_MORE_TEXT, name)]
    if "date" in columns and not columns["date"] and "date" not in settings.columns:
        # A table's one date column is its date, whatever else it is called.
        dates = [index for index, name in _free(rows, columns.values()).items() if re.fullmatch(_DATE_NAME, name)]
        columns["date"] = dates if len(dates) == 1 else []
    return Plan(table, {field: at for field, at in columns.items() if at}, settings, column_labels(rows, mapping))


def _free(rows: Rows, taken: Iterable[list[int]]) -> dict[int, str]:
    """The plain names of the columns that no field has taken, by their numbers."""
    used = set(chain(*taken))
    return {index: plain(name) for index, name in enumerate(rows.columns) if index not in used}


def _find(rows: Rows, table: str, field: str, taken: Iterable[list[int]] = ()) -> list[int]:
    free = _free(rows, taken)
    known = [field.replace("_", "")] if rows.known_as else column_names(table, field)
    found = [index for name in known for index in free if free[index] == name]
    if field == "code":
        found += [index for index in _wide(rows.columns, table) if index in free]
    if not found:
        found = [index for name in split(TABLES[table].fields[field].vague) for index in free if free[index] == name]
    if not found and _bare_id_means(rows, table) == field:
        found = [index for index, name in free.items() if name == "id"]
    if field == "patient_id" and [free[index] for index in found] == ["patid", "patmrnid"]:
        # Epic's tables join on PAT_ID, and only PATIENT has the record number beside it.
        return found[:1]
    if len(found) > 1 and (field == "patient_id" or (table, field) in [("notes", "text"), ("labels", "label")]):
        choices = [rows.columns[index] for index in found]
        both = f"\nor take them all, as [{', '.join(choices)}]." if field == "text" else ""
        raise UserError(
            f"{rows.name}: {' and '.join(choices)} could each be the {field.replace('_', ' ')}. "
            f"Choose one in a mapping file (`mapping=`):\n  columns:\n    {field}: {choices[0]}{both}"
        )
    return found if TABLES[table].fields[field].several else found[:1]


def _bare_id_means(rows: Rows, table: str) -> str | None:
    if table in ("notes", "encounters"):
        return "note_id" if table == "notes" else "encounter_id"
    others = [name for name in map(plain, rows.columns) if re.fullmatch(r".+(id|no|num|number|key|mrn)", name)]
    is_by_patient = table in ("patients", "labels") or _wide(rows.columns, "diagnoses")
    return "patient_id" if is_by_patient and not others else None


def _matching(rows: Rows, name: str) -> list[int]:
    if "*" in name or "?" in name:
        return [index for index, column in enumerate(rows.columns) if fnmatchcase(column.lower(), name.lower())]
    exact = [index for index, column in enumerate(rows.columns) if column.lower() == name.lower()]
    return (exact or [index for index, column in enumerate(rows.columns) if plain(column) == plain(name) != ""])[:1]


def _required_column(rows: Rows, name: str, mapping: Mapping) -> list[int]:
    if found := _matching(rows, name):
        return found
    raise UserError(f"{rows.name} has no column {name}, which the mapping file names. {listed_columns(rows, mapping)}")


def _required(rows: Rows, plan: Plan, mapping: Mapping) -> Plan:
    if fields := plan.missing():
        raise UserError(missing_column(rows, plan, fields, mapping))
    return plan


def missing_column(rows: Rows, plan: Plan, fields: list[str], mapping: Mapping) -> str:
    """The message for a missing column, with a mapping that is ready to edit."""
    found = {field: names[0] for field, names in plan.names().items() if names[0] in rows.columns}
    wanted = {each[0]: "YOUR_COLUMN" for each in TABLES[plan.table].requirements() if found.keys().isdisjoint(each)}
    lines = "".join(
        f"\n        {field}: {json.dumps(name) if field in found else name}" for field, name in (wanted | found).items()
    )
    fields = [field for field in fields if field not in HISTORY_FIELDS]
    return (
        f"{rows.name} has no {' or '.join(fields)} column. {listed_columns(rows, mapping)} "
        "Rename the column, or save this as a mapping file (`mapping=`) and fill it in:\n"
        f"  tables:\n    {plan.table}:\n      file: {json.dumps(rows.name)}\n      columns:{lines}\n"
        "To leave the file out, list it there under `ignore:`."
    )
