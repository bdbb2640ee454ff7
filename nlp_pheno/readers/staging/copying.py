"""Deciding what each source holds and copying it, unless an earlier run has."""

from collections.abc import Callable, Sequence
from functools import partial

from nlp_pheno.errors import UserError
from nlp_pheno.files import fingerprint
from nlp_pheno.readers.cleaning.parts import Copied, copy_rows
from nlp_pheno.readers.layouts.mapping import Mapping, matches
from nlp_pheno.readers.layouts.recognising import Plan, plans_by_columns, plans_by_name
from nlp_pheno.readers.options import DateOrder
from nlp_pheno.readers.rows import Rows, Source, plain
from nlp_pheno.readers.workspace import Workspace


def copy_sources(
    workspace: Workspace,
    sources: Sequence[Source],
    mapping: Mapping,
    order: DateOrder | None,
    settings: str,
    progress: Callable[[str], None],
) -> Copied:
    """Sources named as tables come first. The others are then tried, by their columns, for the tables still lacking."""

    def copy(source: Source, recognise: Callable[[Rows], list[Plan] | str | None]) -> Copied:
        copied = Copied()
        for rows in source.open():
            plans = "ignored by the mapping file" if matches(rows.name, mapping.ignore) else recognise(rows)
            if plans is None:
                copied.unnamed.append(rows.name)
            elif isinstance(plans, str):
                copied.unused[rows.name] = plans
            else:
                progress(f"Reading {rows.name}")
                reading, parts = copy_rows(workspace, rows, plans, mapping, order)
                copied.readings.append(reading)
                copied.parts += parts
        return copied

    def once(source: Source, recognise: Callable[[Rows], list[Plan] | str | None], *more: object) -> Copied:
        key = fingerprint(settings, source.name, source.stamp, *more)
        return workspace.once(key, Copied, partial(copy, source, recognise))

    result = Copied()
    unnamed = []
    for source in sources:
        copied = once(source, partial(plans_by_name, mapping=mapping))
        result.add(copied)
        if copied.unnamed:
            unnamed.append((source, copied.unnamed))
    present = {use.table for reading in result.readings for use in reading.uses}
    lacking = [table for table in ("notes", "diagnoses", "procedures") if table not in present]
    alone = not present and sum(len(names) for _, names in unnamed) == 1

    def by_columns(names: list[str], rows: Rows) -> list[Plan] | str | None:
        return plans_by_columns(rows, mapping, lacking, alone) if rows.name in names else None

    for source, names in unnamed:
        result.add(once(source, partial(by_columns, names), lacking, alone))
    _check_mapping_was_used(mapping, result)
    return result


def _check_mapping_was_used(mapping: Mapping, copied: Copied) -> None:
    read = [reading.name for reading in copied.readings]
    for table, entry in mapping.entries():
        for pattern in entry.file:
            if not any(matches(name, [pattern]) for name in read) and not (table == "notes" and "text files" in read):
                raise UserError(f"The mapping file takes {table} from {pattern}, but the extract has nothing so named.")
        if entry.query and mapping.query_name(table, entry) not in read:
            raise UserError(f"The mapping file has a query for {table}, but DATA is not a database.")
    uses = (use for reading in copied.readings for use in reading.uses)
    columns = {name.lower() for use in uses for names in use.columns.values() for name in names}
    for field, names in mapping.columns.items():
        for name in names:
            if not any(matches(column, [name]) or plain(column) == plain(name) for column in columns):
                raise UserError(f"The mapping file takes {field} from {name}, but no table that was read has it.")
