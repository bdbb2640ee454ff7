"""From the native tables and the readings of notes to the tables of a batch of phenotypes, a slice at a time."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection

from nlp_pheno.cohorts.coverage import Coverage
from nlp_pheno.cohorts.decisions import create_people, patients_query
from nlp_pheno.definitions.batch import Batch
from nlp_pheno.evidence.code_matching import create_matched_codes
from nlp_pheno.evidence.findings import EVIDENCE, create_findings
from nlp_pheno.evidence.mentions import mentions_query, problem_mentions_query
from nlp_pheno.evidence.observations import create_observations
from nlp_pheno.evidence.onset import create_onset_signs
from nlp_pheno.evidence.records import Window, native_table
from nlp_pheno.evidence.subjects import create_subjects
from nlp_pheno.evidence.units import converted
from nlp_pheno.features.matrix import Seen, features_query, take_seen
from nlp_pheno.features.patients import side_summaries, sides_query, summary_query
from nlp_pheno.files import replacing
from nlp_pheno.sql import parquet, select_nothing, with_low_memory, write_scratch
from nlp_pheno.study.running.lookups import conversions_in, names_in, templates_in
from nlp_pheno.study.running.splitting import split
from nlp_pheno.study.running.wordings import read_wordings
from nlp_pheno.tables import NativeTable
from nlp_pheno.text.batch import ROW_READINGS

_NO_READINGS = f"(SELECT *, '' AS shard, 0 AS phenotype FROM ({select_nothing(ROW_READINGS)}))"
# Up to this many slices, it is quicker for each to go through all readings than to sort them first.
_FEW_SLICES = 3
_SLICED = ("mentions", "problem_mentions", "observations", "findings", "evidence", "sides", "patients", "features")


class BatchTables:
    """The steps, in the order of the methods. Each slice writes a part of each table into `scratch`.

    `folders` are where each phenotype's files go. With `only_observations`, the later tables are left out.
    """

    def __init__(
        self, batch: Batch, folders: list[Path], coverage: Coverage, scratch: Path, slices: int, only_observations: bool
    ) -> None:
        self.batch, self.only_observations = batch, only_observations
        self.tables = ["observations"] if only_observations else _SLICED
        self._folders, self._coverage, self._scratch, self._slices = folders, coverage, scratch, slices
        self._readings, self._are_sorted = _NO_READINGS, False
        self._views: dict[str, str] = {}
        """What every slice needs, as FROM clauses by name."""
        self._features = ""
        self._own_names = {"sides": [list(side_summaries(lexicon)) for lexicon in batch]}

    def take_readings(
        self,
        db: DuckDBPyConnection,
        files: Sequence[Sequence[Path]],
        native: Mapping[NativeTable, list[Path]],
        kinds: Mapping[str, Path],
    ) -> None:
        """`files` are what each lexicon's shards gave, and `kinds` the distinct rows of each table on demand."""
        batch = self.batch
        if readers := [place for place, own in enumerate(files) if own]:
            listed, shards = parquet(path for own in files for path in own), len(files[readers[0]])
            self._readings = f"(SELECT *, {readers}[file_index::INT // {shards} + 1] AS phenotype FROM {listed})"
        entries = f"SELECT text FROM {native_table(native, 'problems')}"
        problems = read_wordings(db, entries, dict(enumerate(batch)), self._path("problem_readings"))
        self._keep("names", names_in(db, batch, kinds, self._path("name_readings")))
        self._keep("conversions", conversions_in(db, batch, self._views["names"], [self._readings, problems]))
        self._views["problem_readings"] = converted(problems, "conversions", by_phenotype=True)
        self._keep("templates", templates_in(db, batch, self._readings, native))
        if readers and self._slices > _FEW_SLICES:
            query = f"""
                SELECT patient_id, readings.* FROM {self._readings} readings
                JOIN {native_table(native, "notes")} USING (shard, "row") ORDER BY patient_id
            """
            with_low_memory(db, lambda: write_scratch(db, query, self._path("readings")))
            self._readings, self._are_sorted = parquet(self._path("readings")), True

    def _keep(self, name: str, tables: list[pa.Table]) -> None:
        """A table of the whole study for each phenotype. Every slice can see them all."""
        for folder, table in zip(self._folders, tables, strict=True):
            with replacing(folder / f"{name}.parquet") as partial:
                pq.write_table(table, partial)
        places = pa.array([place for place, own in enumerate(tables) for _ in range(len(own))], pa.int32())
        pq.write_table(pa.concat_tables(tables).combine_chunks().append_column("phenotype", [places]), self._path(name))
        self._views[name] = parquet(self._path(name))

    def write_slice(self, db: DuckDBPyConnection, number: int, only: str) -> list[Seen]:
        """All tables but the features, from the records in `db`."""
        batch, coverage = self.batch, self._coverage
        window = Window(coverage.start, coverage.until)

        def write(query: str, table: str) -> None:
            write_scratch(db, query, self._part(table, number))

        for name, rows in self._views.items():
            _view(db, name, rows)
        readings = self._readings
        if self._are_sorted:
            readings = f"(SELECT * EXCLUDE (patient_id) FROM {readings} WHERE {only})"
        readings = converted(readings, "conversions", by_phenotype=True)
        write(mentions_query(batch, readings), "mentions")
        write(problem_mentions_query(batch), "problem_mentions")
        mentions = parquet(self._part("mentions", number))
        if coverage.start or coverage.until:
            outside = mentions_query(batch, readings, "(FROM placed_notes WHERE NOT in_window)")
            mentions = f"(FROM {mentions} UNION ALL ({outside}))"
        _view(db, "all_mentions", mentions)
        create_subjects(db, batch)
        write("SELECT own_id FROM subjects", "subjects")
        create_matched_codes(db, batch)
        create_observations(db, batch, window, coverage.sources)
        write("FROM observations", "observations")
        if self.only_observations:
            return []
        create_findings(db, batch, coverage.start)
        write("FROM findings", "findings")
        write(EVIDENCE, "evidence")
        create_onset_signs(db, batch, window)
        create_people(db, summary_query(batch, coverage.sources), batch, coverage)
        write(sides_query(batch), "sides")
        write(patients_query(batch, coverage), "patients")
        _view(db, "summary", "people")
        return take_seen(db, batch)

    def plan_features(self, seen: Sequence[Seen]) -> None:
        """It waits for every slice, since all must have the same columns."""
        self._features, self._own_names["features"] = features_query(self.batch, self._coverage.sources, seen)

    def write_features(self, db: DuckDBPyConnection, number: int) -> None:
        db.execute(f"CREATE TEMP TABLE findings AS FROM {parquet(self._part('findings', number))}")
        _view(db, "observations", parquet(self._part("observations", number)))
        _view(db, "summary", parquet(self._part("patients", number)))
        write_scratch(db, self._features, self._part("features", number))

    def split(self, table: str) -> None:
        """Write each phenotype's file of this table."""
        parts = [(self._part(table, number), self._part("subjects", number)) for number in range(self._slices)]
        split(parts, [folder / f"{table}.parquet" for folder in self._folders], self._own_names.get(table, ()))

    def rows(self, table: str) -> str:
        """A FROM clause for all phenotypes' rows of a table. Subjects' numbers start anew in each slice."""
        return self._views.get(table) or parquet(self._part(table, number) for number in range(self._slices))

    def _path(self, name: str) -> Path:
        return self._scratch / f"{self.batch.lexicons[0].name}.{name}"

    def _part(self, table: str, number: int) -> Path:
        return self._path(f"{table}.{number}")


def _view(db: DuckDBPyConnection, name: str, rows: str) -> None:
    db.execute(f"CREATE OR REPLACE TEMP VIEW {name} AS FROM {rows}")
