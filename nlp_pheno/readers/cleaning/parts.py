"""Copying one source to Parquet parts with our field names and cleaned values. This happens once for each source."""

from pydantic import BaseModel, Field

from nlp_pheno.readers.cleaning.cells import MACROS, Cells, date_order
from nlp_pheno.readers.cleaning.results import RESULT_MACROS, result_fields
from nlp_pheno.readers.cleaning.spooling import Columns, spool_table
from nlp_pheno.readers.cleaning.statuses import REASONS, STOPPED
from nlp_pheno.readers.cleaning.systems import named_by_column
from nlp_pheno.readers.cleaning.writing import PORTION, Cleaning, write_cleaned
from nlp_pheno.readers.extract import SourceReading, Use
from nlp_pheno.readers.layouts.mapping import Mapping
from nlp_pheno.readers.layouts.names import layout_of
from nlp_pheno.readers.layouts.recognising import Plan, missing_column
from nlp_pheno.readers.layouts.tables import TABLES
from nlp_pheno.readers.layouts.tables.labels import HISTORY_FIELDS
from nlp_pheno.readers.options import DateOrder
from nlp_pheno.readers.rows import Rows
from nlp_pheno.readers.workspace import StagingResult, Workspace
from nlp_pheno.sql import literal, one_of

IGNORED_TYPE = "of an ignored type, such as derived by NLP"


class Part(BaseModel):
    """Parquet files with `row`, the fields of `table`, and `skip`, the reason why a row is left out."""

    table: str
    files: list[str]
    source: str
    unit: str
    fields: dict[str, str]
    """The fields that the source has, each with what messages call its column."""
    numeric_codes: bool = False
    several_codes: bool = False
    """One record may have a row for each of its codes."""
    in_pieces: bool = False
    join: str = ""
    shards: list[str] = []
    short_birth_years: bool = False
    joins_texts: bool = False
    if_unlinked: str | None = None
    """For a source with no patient ids, the error to raise if no other table gives them."""

    def place(self, row: int, field: str = "") -> str:
        """The file and row for a message, and the field's column if the source has it."""
        column = f", column {self.fields[field]}" if self.fields.get(field) else ""
        return f"{self.source}, {self.unit} {row}{column}"


class Copied(StagingResult):
    """The result of copying sources: their Parquet parts, how each was read, and which were not."""

    readings: list[SourceReading] = Field(default=[])
    parts: list[Part] = Field(default=[])
    unused: dict[str, str] = Field(default={})
    unnamed: list[str] = Field(default=[])
    """Sources whose name does not say which table they are."""
    on_demand: dict[str, list[str]] = Field(default={})
    """Sources that are read only if a lexicon needs them, each with its tables."""
    columns: dict[str, str] = Field(default={})
    """For each unused source, a sentence that lists their columns."""

    def files(self) -> set[str]:
        """The names of all parts and their shards."""
        return {name for part in self.parts for name in (*part.files, *part.shards)}

    def add(self, other: "Copied") -> None:
        """Append the result of copying another source."""
        self.readings += other.readings
        self.parts += other.parts
        self.unused |= other.unused
        self.columns |= other.columns


def copy_rows(workspace: Workspace, rows: Rows, plans: list[Plan], mapping: Mapping, order: DateOrder | None) -> Copied:
    """Clean one source into a Parquet part for each plan, and say how it was read."""
    wanted = sorted({index for plan in plans for columns in plan.columns.values() for index in columns})
    notes = next((plan for plan in plans if plan.table == "notes"), None)
    texts, is_index = notes.columns["text"] if notes else [], notes is not None and not notes.in_pieces()
    fields = TABLES[plans[0].table].fields
    verbatim = texts + [at[0] for field, at in plans[0].columns.items() if fields[field].kind == "verbatim"]
    trimmed = [index for index in wanted if index not in verbatim]
    key = next((index for found in plans[0].columns.values() for index in found if index in trimmed), wanted[0])
    spooled = spool_table(workspace, rows, Columns(wanted, texts, trimmed, key, is_index))
    uses = [Use(table=plan.table, columns=plan.names()) for plan in plans]
    parts = []
    if spooled.files:
        macros = MACROS + RESULT_MACROS * any(plan.table == "labs" for plan in plans)
        workspace.define(macros)
        given = next((plan.settings.dates for plan in plans if plan.settings.dates), order)
        order = date_order(workspace, rows, plans, spooled.scan(workspace), given)
        for plan, use in zip(plans, uses, strict=True):
            query = _select(cells := Cells(workspace, rows, plan, spooled, order), mapping)
            files, skipped = write_cleaned(workspace, spooled, Cleaning(query, macros, cells.lookups, is_index))
            part = Part(
                table=plan.table,
                in_pieces=plan.in_pieces(),
                files=files,
                source=rows.name,
                unit=rows.unit,
                fields={field: "+".join(names) for field, names in use.columns.items()},
                numeric_codes=bool(rows.numeric & set(plan.columns.get("code", []))),
                several_codes=len(plan.columns.get("code", [])) > 1 or rows.records is not None,
                join=plan.settings.join,
                shards=spooled.shards if plan is notes else [],
                short_birth_years=cells.short_years,
                joins_texts=len(texts) > 1,
                if_unlinked=missing_column(rows, plan, ["patient_id"], mapping) if plan.needs_linking() else None,
            )
            if plan.table != "demographics":
                use.skipped = skipped
            parts.append(part)
        for file in spooled.files:
            file.unlink()
    # Workers take tasks in turn. Told sooner, they would read every note before they cleaned the first portion.
    for shard in spooled.shards if rows.portions > 1 else ():
        workspace.on_shard(shard)
    reading = SourceReading(
        name=rows.name,
        layout=layout_of(rows),
        format=rows.format,
        rows=spooled.rows if rows.records is None else rows.records,
        uses=uses,
        unused_columns=[plans[0].labels[n] for n, name in enumerate(rows.columns) if name and n not in wanted],
        skipped=+rows.skipped,
        notices=+rows.notices,
    )
    return Copied(readings=[reading], parts=parts)


def _select(cells: Cells, mapping: Mapping) -> str:
    plan, table = cells.plan, TABLES[cells.plan.table]
    selected = {field: cells.field(field) for field in table.fields if (plan.table, field) != ("notes", "text")}
    if plan.table == "notes":
        selected["text"] = f"c{plan.columns['text'][0]}"
    if plan.table == "labs":
        values = [cells.cell("value", index) for index in plan.columns.get("value", [])]
        selected |= result_fields(
            cells.workspace, cells.rows, cells.source, values, selected["unit"], selected["comparator"]
        )
        selected |= {"time": cells.time_of_day(), "range_high": f"range_high({selected['range_high']})"}
    if plan.table == "medications":
        said = ", ".join(["''", *(f"c{index}" for index in plan.columns.get("status", []))])
        selected["stopped"] = f"regexp_matches(concat_ws(' ', {said}), {literal(STOPPED)})"
    if "status" in selected:
        if table.on_demand:
            selected["status_words"] = cells.as_supplied("status", "stop_reason")
        unconfirmed = f"if({selected.pop('unconfirmed', 'NULL')} IS NULL, NULL, 'uncertain')"
        denied = f"if({selected.pop('given', 'NULL')} IS NULL, NULL, 'cancelled')"
        implied = f"{selected.pop('stop_reason')}, {denied}, {unconfirmed}"
        status = f"coalesce(nullif({selected['status']}, 'resolved'), {implied}, {selected['status']})"
        selected["status"] = f"if({selected.pop('deleted')} IS NULL, {status}, 'deleted')"
    # What shows that a row has each field.
    present = {field: f'"{field}"' for field in table.fields}
    if plan.table == "notes" and not plan.in_pieces():
        del selected["text"]
        selected |= {name: name for name in ("shard", "shard_row", "digest", "converted")}
        present["text"] = "digest"
    if "code" in table.fields:
        selected |= _codes(cells)
        ids: list[str] = [field for field in ("source_concept", "concept", "item", "topic") if field in plan.columns]
        # A drug or a result that has no concept is still a record of something.
        ids = [*ids, "result", "value::VARCHAR"] if plan.table == "labs" else ids
        ids = ids if table.on_demand else [f"nullif({field}, '0')" for field in ids]
        present["code"] = f"coalesce({', '.join(['code', *ids])})" if "patient_id" in table.fields else "code"
    reasons = {
        " AND ".join(f"{present[field]} IS NULL" for field in choices): "no "
        + " or ".join(field.replace("_", " ") for field in choices if field not in HISTORY_FIELDS)
        for choices in table.requirements()
        if not (choices == ["patient_id"] and plan.needs_linking())
    }
    reasons |= {f"status = '{status}'": REASONS[status] for status in table.left_out.split()}
    if "type_concept" in plan.columns:
        reasons[one_of("type_concept", mapping.omop.ignored_types)] = IGNORED_TYPE
    # A piece of a note is judged with the rest of it.
    tests = " ".join(f"WHEN {test} THEN {literal(reason)}" for test, reason in reasons.items())
    skip = "NULL::VARCHAR" if plan.in_pieces() else f"CASE {tests} END"
    columns = ", ".join(f'{value} AS "{field}"' for field, value in selected.items())
    rows = f"SELECT row, {columns} FROM {PORTION} {' '.join(cells.joins)}"
    filled = "WHERE code NOT NULL OR is_empty" if "is_empty" in selected else ""
    return f"SELECT *, {skip} AS skip FROM ({rows}) {filled}"


def _codes(cells: Cells) -> dict[str, str]:
    """A row for each filled code column, or one row if none is. A column's name may say the system."""
    columns, given = cells.plan.columns.get("code", []), cells.plan.settings.system
    names = [given or named_by_column(cells.rows.columns[index]) for index in columns] or [given]
    named = [literal(name) if name else "NULL::VARCHAR" for name in names]
    if len(columns) < 2:
        return {"named_system": named[0]}
    codes = ", ".join(cells.cell("code", index) for index in columns)
    is_empty = f"coalesce({codes}) IS NULL AND unnest(range({len(columns)})) = 0"
    return {"code": f"unnest([{codes}])", "named_system": f"unnest([{', '.join(named)}])", "is_empty": is_empty}
