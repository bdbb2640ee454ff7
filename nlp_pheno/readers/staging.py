"""From an extract to the native tables, in a staging folder that only `prune` deletes from."""

import codecs
import shutil
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

import duckdb

from nlp_pheno.errors import RunError, UserError
from nlp_pheno.files import fingerprint
from nlp_pheno.readers.checks import check_encounters, check_patient_ids
from nlp_pheno.readers.copying import Copied, copy_sources
from nlp_pheno.readers.database import database_at
from nlp_pheno.readers.extract import Extract, SourceReading
from nlp_pheno.readers.finding import find_sources
from nlp_pheno.readers.listing import list_files
from nlp_pheno.readers.mapping import Mapping, load_mapping
from nlp_pheno.readers.merge_codes import merge_codes
from nlp_pheno.readers.merge_notes import merge_notes
from nlp_pheno.readers.merge_people import merge_encounters, merge_labels, merge_patients
from nlp_pheno.readers.merged import Merged, of
from nlp_pheno.readers.options import DEFAULTS, ReadOptions
from nlp_pheno.readers.parts import Part
from nlp_pheno.readers.workspace import Step, Workspace
from nlp_pheno.sql import explaining_limits
from nlp_pheno.tables import NativeTable
from nlp_pheno.version import code_version

_MADE_FROM: dict[NativeTable, tuple[str, ...]] = {
    "notes": ("notes", "note_pieces", "note_headers"),
    "diagnoses": ("diagnoses", "observations", "concepts"),
    "procedures": ("procedures", "concepts"),
    "problems": ("problems", "diagnoses", "concepts"),
    "encounters": ("encounters", "providers"),
    "patients": ("patients", "demographics", "encounters", "diagnoses", "notes"),
    "labels": ("labels",),
}


class _Staged(Step):
    extract: Extract

    def files(self) -> set[str]:
        return self.extract.files()


def stage_extract(
    data: str | Path,
    folder: Path,
    options: ReadOptions = DEFAULTS,
    progress: Callable[[str], None] = lambda _: None,
    on_shard: Callable[[str], None] = lambda _: None,
) -> Extract:
    """Read a folder, a file or a database. Work that an earlier call finished in `folder` is not done again.

    `on_shard` is told of each shard as it is written. It may hear of one twice, or of one that the extract leaves out.
    """
    _check(options)
    mapping = load_mapping(options.mapping)
    settings = fingerprint(code_version(), mapping.model_dump(), options.date_order, options.encoding)
    database = database_at(data)
    files = [] if database else list_files(Path(data), folder)
    if options.mapping:
        files = [file for file in files if file.name != Path(options.mapping).name]
    origin = database.name if database else str(Path(data).absolute())
    key = fingerprint(settings, origin, database.stamp if database else [file.stamp for file in files])

    def stage() -> _Staged:
        with ExitStack() as stack:
            found = find_sources(files, mapping, options.encoding)
            sources = stack.enter_context(database.sources(mapping)) if database else found.sources
            copied = copy_sources(workspace, sources, mapping, options.date_order, settings, progress)
        copied.unused |= found.unused
        extract = _merge(workspace, copied, mapping, origin, progress)
        extract.kept = sorted({f"step-{key}.json", *workspace.used} - extract.files())
        return _Staged(extract=extract)

    with closing(Workspace(folder, on_shard)) as workspace:
        try:
            with explaining_limits():
                return workspace.once(key, _Staged, stage).extract
        except duckdb.Error as error:
            # DuckDB's message may quote a row.
            raise RunError(f"Reading {origin} stopped: {type(error).__name__}") from None


def prune(folder: Path, keep: Extract | None) -> None:
    """Delete all that `keep` does not need."""
    needed = keep.files() if keep else set()
    for path in folder.iterdir() if folder.is_dir() else ():
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        elif path.name not in needed:
            path.unlink(missing_ok=True)


def _check(options: ReadOptions) -> None:
    if options.date_order not in (None, "dmy", "mdy"):
        raise UserError(f"--dates is dmy or mdy, not {options.date_order}.")
    try:
        codecs.getincrementaldecoder(options.encoding or "utf-8")
        "".encode(options.encoding or "utf-8")
    except LookupError:
        raise UserError(f"--encoding {options.encoding} is not known. Try utf-8, cp1252 or utf-16.") from None


def _merge_table(workspace: Workspace, table: NativeTable, parts: list[Part], mapping: Mapping) -> Merged:
    if table == "diagnoses" or table == "procedures" or table == "problems":
        return merge_codes(workspace, table, parts, mapping.omop.problem_types)
    merge = {"notes": merge_notes, "encounters": merge_encounters, "patients": merge_patients, "labels": merge_labels}
    return merge[table](workspace, parts)


def _merge(
    workspace: Workspace, copied: Copied, mapping: Mapping, origin: str, progress: Callable[[str], None]
) -> Extract:
    progress("Joining the tables")
    merged: dict[NativeTable, Merged] = {}
    for table, kinds in _MADE_FROM.items():
        parts = of(copied.parts, *kinds)
        key = fingerprint(table, code_version(), mapping.omop.problem_types, [part.model_dump() for part in parts])
        merged[table] = workspace.once(key, Merged, partial(_merge_table, workspace, table, parts, mapping))
    files = {table: result.file for table, result in merged.items() if result.file}
    if not files.keys() - {"labels"}:
        raise UserError(_nothing_read(origin, copied, merged))
    check_encounters(workspace, copied.parts)
    uses = (use for reading in copied.readings for use in reading.uses)
    strangers = check_patient_ids(
        workspace, files, {name for use in uses for name in use.columns.get("patient_id", [])}
    )
    notices = {table: result.notices | strangers.get(table, {}) for table, result in merged.items()}
    layouts = Counter(reading.layout for reading in copied.readings if reading.layout != "native")
    return Extract(
        tables={table: [file] for table, file in files.items()},
        shards=merged["notes"].shards,
        rows={table: merged[table].rows for table in files},
        # These names come from the files' content, and the index of notes holds the names of the shards.
        fingerprint=fingerprint({table: file for table, file in files.items() if table != "labels"}),
        origin=origin,
        layout=" and ".join(sorted(layouts)) or "native",
        sources=_with_groups_joined(copied.readings),
        unused=dict(sorted(copied.unused.items())),
        duplicates={table: result.duplicates for table, result in merged.items() if result.duplicates},
        set_aside={table: result.set_aside for table, result in merged.items() if result.set_aside},
        notices={table: found for table, found in notices.items() if found},
    )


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
    lines += [f"  {name}: {why}" for name, why in list(copied.unused.items())[:10]]
    if copied.readings:
        return "\n".join(lines)
    lines.append(
        "Name the files notes, diagnoses, procedures, problems, encounters or patients (.csv, .parquet, .jsonl or "
        ".xlsx), or say which is which in a mapping file (--mapping)."
    )
    return "\n".join(lines)
