"""Copying one source to Parquet parts with our field names and cleaned values. This happens once for each source."""

from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import BaseModel

from nlp_pheno.readers.cells import Cells, date_order, define_macros
from nlp_pheno.readers.extract import SourceReading, Use
from nlp_pheno.readers.mapping import Mapping
from nlp_pheno.readers.names import COLUMNS, REQUIRED
from nlp_pheno.readers.options import DateOrder
from nlp_pheno.readers.recognising import Plan, layout_of
from nlp_pheno.readers.rows import BATCH_BYTES, Rows
from nlp_pheno.readers.shards import ShardWriter
from nlp_pheno.readers.systems import named_by_column
from nlp_pheno.readers.workspace import Workspace, literal


class Part(BaseModel):
    """A Parquet file with `row`, the fields of `table`, and `skip`, the reason why a row is left out."""

    table: str
    file: str
    source: str
    unit: str
    fields: list[str]
    """Those that the source has."""
    numeric_codes: bool = False
    join: str = ""
    shards: list[str] = []

    def place(self, row: int) -> str:
        return f"{self.source}, {self.unit} {row}"


def copy_rows(
    workspace: Workspace, rows: Rows, plans: list[Plan], mapping: Mapping, order: DateOrder | None
) -> tuple[SourceReading, list[Part]]:
    wanted = sorted({index for plan in plans for columns in plan.columns.values() for index in columns})
    notes = next((plan for plan in plans if plan.table == "notes"), None)
    text = notes.columns["text"][0] if notes else None
    shards = ShardWriter(workspace, rows.notices, lambda one: f"{rows.name}, {rows.unit} {one['row'][0].as_py()}")
    tables: Iterable[pa.Table] = rows.batches(wanted)
    is_index = notes is not None and not notes.in_pieces()
    if is_index:
        tables = shards.divert(tables, f"c{text}")
    raw = spool(workspace, tables)
    uses, parts, count = [Use(table=plan.table, columns=_taken(rows, plan)) for plan in plans], [], 0
    if raw:
        source, count = _tidy(workspace, rows, raw, [index for index in wanted if index != text], plans[0], is_index)
        given = next((plan.settings.dates for plan in plans if plan.settings.dates), order)
        order = date_order(workspace, rows, plans, workspace.scan(source), given)
        for plan, use in zip(plans, uses, strict=True):
            query = _select(Cells(workspace, rows, plan, workspace.scan(source), order), mapping)
            part = Part(
                table="note_pieces" if plan is notes and plan.in_pieces() else plan.table,
                file=workspace.write(query, _group_rows(source, is_index), frugal=is_index),
                source=rows.name,
                unit=rows.unit,
                fields=list(plan.columns),
                numeric_codes=bool(rows.numeric & set(plan.columns.get("code", []))),
                join=plan.settings.join,
                shards=shards.names if plan is notes else [],
            )
            reasons = (
                f"SELECT skip, count(DISTINCT row) FROM {workspace.scan(part.file)} WHERE skip NOT NULL GROUP BY 1"
            )
            use.skipped = dict(sorted(workspace.all(reasons))) if plan.table != "demographics" else {}
            parts.append(part)
        source.unlink()
    reading = SourceReading(
        name=rows.name,
        layout=layout_of(rows),
        format=rows.format,
        rows=count if rows.records is None else rows.records,
        uses=uses,
        unused_columns=[name for index, name in enumerate(rows.columns) if name and index not in wanted],
        skipped=+rows.skipped,
        notices=+rows.notices,
    )
    return reading, parts


def spool(workspace: Workspace, tables: Iterable[pa.Table]) -> Path | None:
    """Write batches to a scratch file. None if there are none."""
    batches = iter(tables)
    first = next(batches, None)
    if first is None:
        return None
    path = workspace.scratch()
    with pq.ParquetWriter(path, first.schema, compression="lz4", use_dictionary=False, write_statistics=False) as file:
        file.write_table(first)
        for table in batches:
            file.write_table(table)
    return path


def _taken(rows: Rows, plan: Plan) -> dict[str, list[str]]:
    return {field: [rows.columns[index] for index in columns] for field, columns in plan.columns.items()}


def _tidy(
    workspace: Workspace, rows: Rows, raw: Path, columns: list[int], plan: Plan, is_index: bool
) -> tuple[Path, int]:
    """Trims the cells, and marks as `noise` empty rows, rules of dashes, totals and repeats of the header."""
    define_macros(workspace)
    stored = pq.read_schema(raw).names
    trimmed = ", ".join(f"trimmed(c{index}) AS c{index}" for index in columns)
    nulled = ", ".join(f"present(c{index}) AS c{index}" for index in columns)
    cells = [f"c{index}" for index in columns]
    cells += [
        "hex(digest)" if name == "digest" else f"nullif({name}, '')"
        for name in stored
        if name not in cells and name[0] in "cd"
    ]
    key = next(index for found in plan.columns.values() for index in found if index in columns)
    query = f"""
        SELECT *, CASE
            WHEN coalesce({", ".join(cells)}) IS NULL THEN 'empty'
            WHEN starts_with(c{key}, '--') AND trim(c{key}, '-') = '' THEN 'empty'
            WHEN c{key} IN ('Total', 'TOTAL', 'Totals', 'Grand Total', 'Grand total') THEN 'a total'
            WHEN c{key} = {literal(rows.columns[key])} THEN 'the header again'
        END AS noise
        FROM (SELECT * REPLACE ({nulled}) FROM (SELECT * REPLACE ({trimmed}) FROM {workspace.scan(raw)}))
    """
    tidy = workspace.copy(query, _group_rows(raw, is_index), frugal=is_index)
    raw.unlink()
    counts = dict(workspace.all(f"SELECT noise, count(*) FROM {workspace.scan(tidy)} GROUP BY 1"))
    count = counts.pop(None, 0)
    rows.skipped.update(dict(sorted(counts.items())))
    return tidy, count


def _group_rows(path: Path, is_index: bool) -> int:
    """Few rows to a group when they carry the text of note pieces, or index notes, which is done in little memory."""
    metadata = pq.read_metadata(path)
    size = sum(metadata.row_group(number).total_byte_size for number in range(metadata.num_row_groups))
    return int(max(2048, min(30_720 if is_index else 122_880, 8 * BATCH_BYTES * metadata.num_rows // (size + 1))))


def _select(cells: Cells, mapping: Mapping) -> str:
    plan = cells.plan
    is_note = plan.table == "notes"
    fields = [field for field in COLUMNS[plan.table] if field != "code" and not (is_note and field == "text")]
    selected = [f'{cells.field(field)} AS "{field}"' for field in fields]
    required = [choices for choices in REQUIRED[plan.table] if not (is_note and plan.in_pieces())]
    present = {field: f'"{field}"' for field in fields}
    codes = ""
    if is_note:
        selected.append(f"c{plan.columns['text'][0]} AS text" if plan.in_pieces() else "shard, shard_row, digest")
        present["text"] = "digest"
    elif "code" in COLUMNS[plan.table]:
        columns = plan.columns.get("code", [])
        written = [cells.cell("code", index) for index in columns] or ["NULL::VARCHAR"]
        named = [literal(plan.settings.system or named_by_column(cells.rows.columns[i])) for i in columns] or ["NULL"]
        selected.append(f"coalesce({', '.join(written)}) AS any_code")
        present["code"] = "any_code"
        if len(written) == 1:
            selected.append(f"{written[0]} AS code, {named[0]}::VARCHAR AS named_system")
        else:
            selected.append(
                f"unnest([{', '.join(written)}]) AS code, unnest([{', '.join(named)}]::VARCHAR[]) AS named_system"
            )
            selected.append(f"unnest(range({len(written)})) AS position")
            codes = "WHERE code NOT NULL OR (any_code IS NULL AND position = 0)"
        if "concept" in plan.columns or "source_concept" in plan.columns:
            concepts = (f"nullif({field}, '0')" for field in ("source_concept", "concept") if field in fields)
            present["code"] = f"coalesce(any_code, {', '.join(concepts)})" if plan.table != "concepts" else "any_code"
        if plan.settings.system and "system" not in plan.columns:
            selected[fields.index("system")] = f"{literal(plan.settings.system)} AS system"
    reasons = [
        (" AND ".join(f"{present[field]} IS NULL" for field in choices), f"no {' or '.join(choices).replace('_', ' ')}")
        for choices in required
    ]
    if "status" in plan.columns and not (is_note and plan.in_pieces()) and plan.table != "note_headers":
        reasons.append(("status = 'deleted'", "deleted or entered in error"))
    if "type_concept" in plan.columns and mapping.omop.ignored_types:
        ignored = ", ".join(map(literal, mapping.omop.ignored_types))
        reasons.append((f"type_concept IN ({ignored})", "of an ignored type, such as derived by NLP"))
    skip = " ".join(f"WHEN {test} THEN {literal(reason)}" for test, reason in reasons)
    inner = f"SELECT row, {', '.join(selected)} FROM {cells.source} {' '.join(cells.joins)} WHERE noise IS NULL"
    spare = "EXCLUDE (any_code)" if "code" in present else ""
    return f"SELECT * {spare}, {f'CASE {skip} END' if skip else 'NULL::VARCHAR'} AS skip FROM ({inner}) {codes}"
