"""Every native table from its parts, with the account of what was read."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from nlp_pheno.errors import UserError
from nlp_pheno.files import fingerprint
from nlp_pheno.readers.cleaning.parts import Copied, Part
from nlp_pheno.readers.extract import Extract, SourceReading
from nlp_pheno.readers.layouts.mapping import Mapping
from nlp_pheno.readers.layouts.tables import TABLES
from nlp_pheno.readers.merging.checks import check_encounters, check_ids, check_losses
from nlp_pheno.readers.merging.codes import merge_code_names, merge_codes, merge_rejected
from nlp_pheno.readers.merging.follow_up import merge_periods
from nlp_pheno.readers.merging.items import merge_items
from nlp_pheno.readers.merging.labels import merge_labels
from nlp_pheno.readers.merging.merged import Merged
from nlp_pheno.readers.merging.notes import merge_notes
from nlp_pheno.readers.merging.people import link_patients, merge_encounters, merge_patients
from nlp_pheno.readers.merging.qualifiers import qualify_rows
from nlp_pheno.readers.workspace import Workspace
from nlp_pheno.tables import NATIVE, SHOWN_TABLES, NativeTable
from nlp_pheno.version import code_version


def merge_extract(workspace: Workspace, copied: Copied, mapping: Mapping, origin: str) -> Extract:
    """Merge the copied parts into the native tables, check them across tables, and describe the result."""
    link_patients(workspace, copied)
    qualify_rows(workspace, copied, mapping)
    types = mapping.omop.problem_types
    merges: dict[NativeTable, Callable[[Workspace, Sequence[Part]], Merged]] = {
        "notes": merge_notes,
        "encounters": merge_encounters,
        "patients": merge_patients,
        "observation_periods": merge_periods,
        "labels": merge_labels,
        "medications": partial(merge_items, table="medications"),
        "labs": partial(merge_items, table="labs"),
        "rejected": partial(merge_rejected, problem_types=types),
        "rejected_medications": partial(merge_items, table="medications", into="rejected_medications"),
        "rejected_labs": partial(merge_items, table="labs", into="rejected_labs"),
        "code_names": partial(merge_code_names, problem_types=types),
    }
    merged: dict[NativeTable, Merged] = {}
    for table in NATIVE:
        parts = [part for part in copied.parts if table.removeprefix("rejected_") in TABLES[part.table].feeds.split()]
        merge = merges.get(table) or partial(merge_codes, table=table, problem_types=types)
        key = fingerprint(table, code_version(), types, [part.model_dump() for part in parts])
        merged[table] = workspace.once(key, Merged, partial(merge, workspace, parts))
    files = {table: result.file for table, result in merged.items() if result.file}
    if not files.keys() - {"labels", "observation_periods", *SHOWN_TABLES}:
        raise UserError(_nothing_read(origin, copied, merged))
    check_encounters(workspace, copied.parts)
    warnings = check_ids(workspace, copied.parts, mapping.accept_losses)
    layouts = {reading.layout for reading in copied.readings} - {"native"}
    extract = Extract(
        tables={table: [file] for table, file in files.items()},
        shards=merged["notes"].shards,
        rows={table: merged[table].rows for table in files if table not in ("rejected", *SHOWN_TABLES)},
        # These names come from the files' content, and the index of notes holds the names of the shards.
        fingerprint=fingerprint({table: file for table, file in files.items() if table != "labels"}),
        origin=origin,
        systems=sorted({system for result in merged.values() for system in result.systems}),
        layout=" and ".join(sorted(layouts)) or "native",
        sources=_with_groups_joined(copied.readings),
        unused=dict(sorted(copied.unused.items())),
        duplicates={table: result.duplicates for table, result in merged.items() if result.duplicates},
        set_aside={table: result.set_aside for table, result in merged.items() if result.set_aside},
        notices={table: result.notices for table, result in merged.items() if result.notices},
    )
    extract.warnings = [*warnings, *check_losses(extract, mapping.accept_losses)]
    return extract


def _with_groups_joined(readings: list[SourceReading]) -> list[SourceReading]:
    """Text files are read in groups, and shown as one source."""
    joined: dict[tuple[str, str], SourceReading] = {}
    for reading in readings:
        first = joined.setdefault((reading.name, reading.uses[0].table), reading)
        if first is not reading:
            first.rows += reading.rows
            first.notices = Counter(first.notices) + Counter(reading.notices)
            first.uses[0].skipped = Counter(first.uses[0].skipped) + Counter(reading.uses[0].skipped)
    return list(joined.values())


def _nothing_read(origin: str, copied: Copied, merged: dict[NativeTable, Merged]) -> str:
    lines = [f"{origin} gave no notes, codes, encounters or patients."]
    for reading in copied.readings[:10]:
        reasons = reading.skipped | reading.uses[0].skipped
        skipped = [f"{count:,} skipped ({why})" for why, count in reasons.items()]
        lines.append(f"  {reading.name}: {', '.join([f'{reading.rows:,} rows', *skipped])}")
    for table, result in merged.items():
        lines += [f"  {table}: {count:,} set aside ({why})" for why, count in result.set_aside.items()]
        lines += [f"  {table}: {count:,} {what}" for what, count in result.notices.items()]
    for name, why in list(copied.unused.items())[:10]:
        lines.append(f"  {name}: {why}. {copied.columns.get(name, '')}".rstrip())
    if copied.readings:
        return "\n".join(lines)
    lines.append(
        "Name the files notes, diagnoses, procedures, problems, encounters or patients (.csv, .parquet, .jsonl or "
        ".xlsx), or say which is which in a mapping file (`mapping=`), such as:"
    )
    example = json.dumps(next(iter(copied.columns), "FILE"))
    columns = "{patient_id: YOUR_COLUMN, code: YOUR_COLUMN}"
    return "\n".join([*lines, f"  tables:\n    diagnoses:\n      file: {example}\n      columns: {columns}"])
