"""Deciding what each source holds and copying it, unless an earlier run has."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path

from nlp_pheno.errors import UserError
from nlp_pheno.files import fingerprint
from nlp_pheno.readers.cleaning.parts import Copied, copy_rows
from nlp_pheno.readers.layouts.i2b2 import fact_tables, facts_of
from nlp_pheno.readers.layouts.mapping import Mapping, matches
from nlp_pheno.readers.layouts.names import listed_columns
from nlp_pheno.readers.layouts.omop import rows_for, second_table
from nlp_pheno.readers.layouts.recognising import Plan, plans_by_columns, plans_by_name, table_of
from nlp_pheno.readers.layouts.tables import TABLES
from nlp_pheno.readers.options import DateOrder
from nlp_pheno.readers.rows import Rows, Source
from nlp_pheno.readers.workspace import Workspace
from nlp_pheno.vocabulary.names import plain

Recognise = Callable[[Rows], list[Plan] | str | None]
NOT_WANTED = "no lexicon here needs it"
# A smaller file is not worth a worker's start.
DIVIDED_FROM = 16 << 20


@dataclass(frozen=True)
class Copier:
    """Copies one source at a time. `settings` is a hash of the options, and `wanted` the tables on demand."""

    mapping: Mapping
    order: DateOrder | None
    settings: str
    wanted: Collection[str]
    progress: Callable[[str], None] | None

    def key(self, source: Source, asked: str | None, *more: object) -> str:
        """The name under which the workspace records one copy of a source."""
        return fingerprint(self.settings, source.name, source.stamp, asked, *more)

    def once(
        self, workspace: Workspace, source: Source, recognise: Recognise, asked: str | None, *more: object
    ) -> Copied:
        """Copy the tables that feed `asked`, or else those that are always read. `more` joins the step's key."""
        copy = partial(self._copy, workspace, source, recognise, asked)
        return workspace.once(self.key(source, asked, *more), Copied, copy)

    def _copy(self, workspace: Workspace, source: Source, recognise: Recognise, asked: str | None) -> Copied:
        copied, mapping = Copied(), self.mapping
        for rows in _tables_in(source, mapping):
            table = table_of(rows, mapping)[0]
            on_demand = TABLES[table].feeds if table and TABLES[table].on_demand else None
            is_ignored = matches(rows.name, mapping.ignore)
            if on_demand != asked and (asked or not is_ignored):
                copied.on_demand.setdefault(rows.name, []).extend(filter(None, [on_demand]))
                continue
            plans = "ignored by the mapping file" if is_ignored else recognise(rows)
            if plans is None:
                copied.unnamed.append(rows.name)
            elif isinstance(plans, str):
                copied.unused[rows.name], copied.columns[rows.name] = plans, listed_columns(rows, mapping)
            else:
                if self.progress:
                    self.progress(f"Reading {rows.name}")
                copied.add(copy_rows(workspace, rows, plans, mapping, self.order))
        return copied

    def by_name(self, workspace: Workspace, source: Source) -> list[Copied]:
        """Copy a source's tables by their names: those that are always read, and then each that is wanted."""
        once = partial(self.once, workspace, source, partial(plans_by_name, mapping=self.mapping))
        first = once(None)
        asked = {table for tables in first.on_demand.values() for table in tables} & set(self.wanted)
        return [first, *map(once, sorted(asked))]

    def in_worker(self, folder: Path, source: Source) -> list[str]:
        """Copy a source in another process, and return its shards. The folder records the rest of the result."""
        with closing(Workspace(folder)) as workspace:
            copies = self.by_name(workspace, source)
        return [shard for copied in copies for part in copied.parts for shard in part.shards]


def copy_sources(workspace: Workspace, sources: Sequence[Source], copier: Copier) -> Copied:
    """Copy each source that holds one of our tables to Parquet parts.

    Sources are recognised by name first, and then by their columns for the tables still lacking.
    Medications and labs, and their dictionaries, are read only if they are `wanted`.
    """
    large = [s for s in sources if s.size >= DIVIDED_FROM and not workspace.finished(copier.key(s, None), Copied)]
    if len(large) > 1:
        # The largest stays here, where its portions can be divided in turn.
        largest, *others = sorted(large, key=lambda source: -source.size)
        elsewhere = partial(replace(copier, progress=None).in_worker, workspace.folder)
        done = workspace.divide([(partial(elsewhere, each), [workspace.folder, *each.paths]) for each in others])
        copier.by_name(workspace, largest)
        for shard in chain.from_iterable(filter(None, done)):
            workspace.on_shard(shard)
    result, unnamed = Copied(), []
    for source in sources:
        copied, *asked = copier.by_name(workspace, source)
        for each in (copied, *asked):
            result.add(each)
        result.on_demand |= copied.on_demand
        read = {reading.name for reading in result.readings} | result.unused.keys()
        result.unused |= {name: NOT_WANTED for name in copied.on_demand if name not in read}
        if copied.unnamed:
            unnamed.append((source, copied.unnamed))
    present = {use.table for reading in result.readings for use in reading.uses}
    lacking = [table for table in ("notes", "diagnoses", "procedures") if table not in present]
    alone = not present and sum(len(names) for _, names in unnamed) == 1

    def by_columns(names: list[str], rows: Rows) -> list[Plan] | str | None:
        return plans_by_columns(rows, copier.mapping, lacking, alone) if rows.name in names else None

    for source, names in unnamed:
        result.add(copier.once(workspace, source, partial(by_columns, names), None, lacking, alone))
    _check_mapping_was_used(copier.mapping, result)
    return result


def _tables_in(source: Source, mapping: Mapping) -> Iterator[Rows]:
    """A source that holds rows of several tables is opened again for each."""

    def again(rows: Rows) -> Rows:
        return next(each for each in source.open() if each.name == rows.name)

    for rows in source.open():
        for table in (held := fact_tables(rows)):
            yield facts_of(again(rows), table)
        if not held:
            yield rows
        if table_of(rows, mapping)[0] and not mapping.naming(rows.name) and (title := second_table(rows)):
            # Columns that the mapping names for the labs are those of their own file.
            settings = mapping.general("labs" if title == "measurement" else "diagnoses")
            if settings and not (title == "measurement" and settings.columns):
                yield rows_for(again(rows), title)


def _check_mapping_was_used(mapping: Mapping, copied: Copied) -> None:
    unwanted = [name for name, why in copied.unused.items() if why == NOT_WANTED]
    unwanted += [reading.name for reading in copied.readings if reading.uses[0].table == "billed_codes"]
    read = [*(reading.name for reading in copied.readings), *unwanted]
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
            if not unwanted and not any(matches(column, [name]) or plain(column) == plain(name) for column in columns):
                raise UserError(f"The mapping file takes {field} from {name}, but no table that was read has it.")
