"""Building phenotypes' tables: the slices of patients run in parallel, and all phenotypes share each one's records."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial, reduce
from operator import or_
from pathlib import Path
from typing import NamedTuple, TypeVar

from duckdb import DuckDBPyConnection

from nlp_pheno.definitions.batch import Batch
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.evidence.names import kinds_query
from nlp_pheno.evidence.records import create_records, native_table
from nlp_pheno.features.matrix import Seen
from nlp_pheno.files import write_text
from nlp_pheno.sources import SOURCES
from nlp_pheno.sql import open_database, threads, write_scratch
from nlp_pheno.study.cohort_files import coverage
from nlp_pheno.study.folder import Draft, Limits, PhenotypeFolder
from nlp_pheno.study.running.batch_tables import BatchTables
from nlp_pheno.study.running.note_reading import NoteReading
from nlp_pheno.study.running.slices import phenotypes_at_once, slices_of
from nlp_pheno.study.running.tally import count_dates, count_evidence, outside_window
from nlp_pheno.study.running.workers import Workers
from nlp_pheno.tables import NativeTable

T = TypeVar("T")


def build_tables(
    study: Draft,
    lexicons: Mapping[str, Lexicon],
    notes: NoteReading,
    workers: Workers,
    only_observations: Collection[str] = (),
) -> None:
    """Write each phenotype's tables, and complete its record. Those named in `only_observations` get no others."""
    record = study.record()
    native, limits = record.extract.paths(study.extract.absolute()), record.limits
    with study.scratch() as scratch, open_database(study.work) as whole:
        slices, covered = slices_of(whole, native, threads()), coverage(study)
        size, batches = phenotypes_at_once(record.extract.rows, len(slices)), []
        for is_partial in (False, True):
            names = [name for name in lexicons if (name in only_observations) == is_partial]
            for own in (names[start : start + size] for start in range(0, len(names), size)):
                batch, folders = Batch(lexicons[name] for name in own), [study.results_of(name) for name in own]
                batches.append(BatchTables(batch, folders, covered, scratch.absolute(), len(slices), is_partial))
        used = {SOURCES[name] for lexicon in lexicons.values() for name in lexicon.sources if name in covered.sources}
        kinds = {source.table: scratch / source.table for source in used if source.only_for}
        for source in used:
            if source.only_for:
                write_scratch(whole, kinds_query(source, native_table(native, source.table)), kinds[source.table])
        for name, lexicon in lexicons.items():
            (folder := PhenotypeFolder(study, name)).path.mkdir()
            write_text(folder.stored_lexicon, lexicon.model_dump_json(indent=2, exclude_defaults=True))
        for tables in batches:
            files = [notes.files(lexicon, record.extract.shards) for lexicon in tables.batch]
            tables.take_readings(whole, files, native, kinds)

        steps = [partial(_write_slice, native, limits, batches, *each) for each in enumerate(slices)]
        if workers.outnumber(threads()) and (workers.pool or len(steps) > threads()):
            shared = scratch.absolute()
            done = workers.divide([(partial(_in_worker, step, shared / "spill"), [shared]) for step in steps])
            results = [result or _in_parallel(whole, [step])[0] for step, result in zip(steps, done, strict=True)]
        else:
            results = _in_parallel(whole, steps)
        left_out = outside_window(sum((result.dates for result in results), Counter[tuple[str, str]]()))
        for place, tables in enumerate(batches):
            if not tables.only_observations:
                by_slice = (result.seen[place] for result in results)
                tables.plan_features([reduce(or_, own) for own in zip(*by_slice, strict=True)])
                _in_parallel(whole, [partial(tables.write_features, number=n) for n in range(len(slices))])
                for lexicon, tally in zip(tables.batch, count_evidence(whole, tables, record, left_out), strict=True):
                    record.phenotypes[lexicon.name].tally = tally
            with ThreadPoolExecutor(threads()) as pool:
                list(pool.map(tables.split, tables.tables))
        for name in lexicons:
            record.phenotypes[name].complete = True


class _Slice(NamedTuple):
    dates: Counter[tuple[str, str]]
    seen: list[list[Seen]]


def _write_slice(
    native: Mapping[NativeTable, list[Path]],
    limits: Limits,
    batches: list[BatchTables],
    number: int,
    only: str,
    db: DuckDBPyConnection,
) -> _Slice:
    create_records(db, native, limits.start, limits.until, only)
    seen = [tables.write_slice(db, number, only) for tables in batches]
    return _Slice(count_dates(db) if limits.start or limits.until else Counter(), seen)


def _in_worker(step: Callable[[DuckDBPyConnection], T], work: Path) -> T:
    with open_database(work) as db:
        db.execute("SET threads = 1")
        return step(db)


def _in_parallel(db: DuckDBPyConnection, steps: Iterable[Callable[[DuckDBPyConnection], T]]) -> list[T]:
    """Each step gets a connection of its own, whose temporary tables no other sees."""

    def call(step: Callable[[DuckDBPyConnection], T]) -> T:
        with db.cursor() as cursor:
            return step(cursor)

    with ThreadPoolExecutor(threads()) as pool:
        return list(pool.map(call, steps))
