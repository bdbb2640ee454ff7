"""Building phenotypes' tables: the slices of patients run in parallel, and all phenotypes share each one's records."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from typing import TypeVar

from duckdb import DuckDBPyConnection

from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.evidence.observations import kinds_query
from nlp_pheno.evidence.records import create_records, native_table
from nlp_pheno.files import write_text
from nlp_pheno.sources import SOURCES
from nlp_pheno.sql import open_database, threads, write_scratch
from nlp_pheno.study.cohort_files import coverage
from nlp_pheno.study.folder import Draft, PhenotypeFolder
from nlp_pheno.study.running.note_reading import NoteReading
from nlp_pheno.study.running.phenotype_tables import PhenotypeTables
from nlp_pheno.study.running.slices import slices_of
from nlp_pheno.study.running.tally import count_dates, count_evidence, outside_window

T = TypeVar("T")


def build_tables(study: Draft, lexicons: Mapping[str, Lexicon], notes: NoteReading) -> None:
    """Write each phenotype's tables, and complete its record."""
    record = study.record()
    native, limits = record.extract.paths(study.extract), record.limits
    with study.scratch() as scratch, open_database(study.work) as whole:
        slices, covered = slices_of(whole, native, threads()), coverage(study, record)
        phenotypes = [
            PhenotypeTables(PhenotypeFolder(study, name), lexicon, covered, scratch, len(slices))
            for name, lexicon in lexicons.items()
        ]
        used = {SOURCES[name] for lexicon in lexicons.values() for name in lexicon.sources}
        kinds = {source.table: scratch / source.table for source in used if source.only_for}
        for source in used:
            if source.only_for:
                write_scratch(whole, kinds_query(source, native_table(native, source.table)), kinds[source.table])
        for tables in phenotypes:
            tables.folder.path.mkdir()
            write_text(tables.folder.stored_lexicon, tables.lexicon.model_dump_json(indent=2, exclude_defaults=True))
            tables.take_readings(whole, notes.files(tables.lexicon, record.extract.shards), native, kinds)

        def write_slice(db: DuckDBPyConnection, number: int, only: str) -> Counter[tuple[str, str]]:
            create_records(db, native, limits.start, limits.until, only)
            for tables in phenotypes:
                tables.write_slice(db, number, only)
            return count_dates(db) if limits.start or limits.until else Counter()

        dates = sum(_in_parallel(whole, write_slice, enumerate(slices)), Counter[tuple[str, str]]())
        for tables in phenotypes:
            with whole.cursor() as db:
                query = tables.plan_features(db)
            _in_parallel(whole, tables.write_features, product(range(len(slices)), [query]))
            _in_parallel(whole, tables.join_parts, product(tables.folder.tables()))
        for tables in phenotypes:
            own = record.phenotypes[tables.folder.name]
            own.tally = count_evidence(whole, tables.folder, record, tables.lexicon, outside_window(dates))
            own.complete = True


def _in_parallel(db: DuckDBPyConnection, step: Callable[..., T], arguments: Iterable[tuple[object, ...]]) -> list[T]:
    """Each call gets a connection of its own, whose temporary tables no other sees."""

    def call(own: tuple[object, ...]) -> T:
        with db.cursor() as cursor:
            return step(cursor, *own)

    with ThreadPoolExecutor(threads()) as pool:
        return list(pool.map(call, arguments))
