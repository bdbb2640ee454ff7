"""From the native tables and the readings of notes to one phenotype's tables, a slice of patients at a time."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection

from nlp_pheno.cohorts.coverage import Coverage
from nlp_pheno.cohorts.decisions import create_people, patients_query
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.evidence.findings import EVIDENCE, create_findings
from nlp_pheno.evidence.mentions import mentions_query, problem_mentions_query
from nlp_pheno.evidence.names import NAMES, match_names, wording_of
from nlp_pheno.evidence.observations import create_observations
from nlp_pheno.evidence.onset import create_onset_signs
from nlp_pheno.evidence.records import Window, native_table
from nlp_pheno.evidence.templates import find_templates
from nlp_pheno.evidence.units import Conversions
from nlp_pheno.features.matrix import features_query
from nlp_pheno.features.patients import sides_query, summary_query
from nlp_pheno.files import replacing
from nlp_pheno.sources import SOURCES
from nlp_pheno.sql import parquet, select_nothing, with_low_memory, write_parquet, write_scratch
from nlp_pheno.study.running.wordings import for_names, write_readings
from nlp_pheno.tables import NativeTable
from nlp_pheno.text.batch import ROW_READINGS

_NO_READINGS = f"({select_nothing(ROW_READINGS.append(pa.field('shard', pa.string())))})"
# Up to this many slices, it is quicker for each to go through all readings than to sort them first.
_FEW_SLICES = 3
_CODED = ("diagnoses", "problems", "procedures")


class PhenotypeTables:
    """The steps, in the order of the methods. Each slice writes a part of each table into `scratch`."""

    def __init__(
        self, lexicon: Lexicon, coverage: Coverage, scratch: Path, slices: int, only_observations: bool = False
    ) -> None:
        self.lexicon, self.only_observations = lexicon, only_observations
        self._coverage, self._scratch, self._slices = coverage, scratch, slices
        self._readings, self._are_sorted = _NO_READINGS, False
        self._views: dict[str, str] = {}
        """What every slice needs, as FROM clauses by name."""
        self._conversions = Conversions(lexicon, [])

    def take_readings(
        self,
        db: DuckDBPyConnection,
        files: Sequence[Path],
        native: Mapping[NativeTable, list[Path]],
        kinds: Mapping[str, Path],
    ) -> None:
        """`files` are what this lexicon's shards gave, and `kinds` the distinct rows of each table on demand."""
        if files:
            self._readings = parquet(files)
        problems = self._read(db, "problems", f"SELECT text FROM {native_table(native, 'problems')}", self.lexicon)
        with_units = [f"SELECT concept, unit FROM {each}" for each in (self._readings, problems)]
        names = [NAMES.empty_table()]
        for source in (SOURCES[name] for name in self.lexicon.sources if SOURCES[name].only_for):
            rows = parquet(kinds[source.table])
            named = self._read(db, source.table, f"SELECT {wording_of(source)} FROM {rows}", for_names(self.lexicon))
            names.append(match_names(db, self.lexicon, source, rows, named))
        self._keep("names", pa.concat_tables(names))
        taken = f"{self._views['names']} WHERE refused IS NULL"
        with_units.append(f"SELECT concept, unnest(list_append(units, named_unit)) AS unit FROM {taken}")
        if self.lexicon.measurements:
            units = db.sql(f"FROM ({' UNION '.join(with_units)}) WHERE unit NOT NULL ORDER BY ALL").fetchall()
            self._conversions = Conversions(self.lexicon, units)
        self._keep("conversions", self._conversions.table())
        self._views["problem_readings"] = self._conversions.applied_to(problems)
        codes = " UNION ALL ".join(f"SELECT patient_id, system, code FROM {native_table(native, t)}" for t in _CODED)
        found = find_templates(db, self.lexicon, self._readings, native_table(native, "notes"), f"({codes})")
        self._keep("templates", found)
        if files and self._slices > _FEW_SLICES:
            query = f"""
                SELECT patient_id, readings.* FROM {self._readings} readings
                JOIN {native_table(native, "notes")} USING (shard, "row") ORDER BY patient_id
            """
            with_low_memory(db, lambda: write_scratch(db, query, self._path("readings")))
            self._readings, self._are_sorted = parquet(self._path("readings")), True

    def _keep(self, name: str, table: pa.Table) -> None:
        """A table of the whole study, which every slice can see."""
        pq.write_table(table, self._part(name, 0))
        self._views[name] = parquet(self._part(name, 0))

    def _read(self, db: DuckDBPyConnection, table: str, wordings: str, lexicon: Lexicon) -> str:
        """A FROM clause for how the wordings were read."""
        distinct = db.sql(f"SELECT DISTINCT wording FROM ({wordings}) w(wording) WHERE wording NOT NULL")
        write_readings(distinct.to_arrow_table()["wording"], lexicon, self._path(f"{table}_readings"))
        return parquet(self._path(f"{table}_readings"))

    def write_observations(self, db: DuckDBPyConnection, number: int, only: str) -> None:
        """The mentions and the observations, from the records in `db`."""
        lexicon, coverage = self.lexicon, self._coverage

        def write(query: str, table: str) -> None:
            write_scratch(db, query, self._part(table, number))

        for name, rows in self._views.items():
            _view(db, name, rows)
        readings = self._conversions.applied_to(
            f"(SELECT * EXCLUDE (patient_id) FROM {self._readings} WHERE {only})"
            if self._are_sorted
            else self._readings
        )
        write(mentions_query(lexicon, readings), "mentions")
        write(problem_mentions_query(lexicon), "problem_mentions")
        mentions = parquet(self._part("mentions", number))
        if coverage.start or coverage.until:
            outside = mentions_query(lexicon, readings, "(FROM placed_notes WHERE NOT in_window)")
            mentions = f"(FROM {mentions} UNION ALL ({outside}))"
        _view(db, "all_mentions", mentions)
        create_observations(db, lexicon, Window(coverage.start, coverage.until), self._conversions)
        write("FROM observations", "observations")

    def write_slice(self, db: DuckDBPyConnection, number: int, only: str) -> bool:
        """All tables but the features, from the records in `db`. Returns whether any encounter has a specialty."""
        self.write_observations(db, number, only)
        if self.only_observations:
            return False
        lexicon, coverage = self.lexicon, self._coverage

        def write(query: str, table: str) -> None:
            write_scratch(db, query, self._part(table, number))

        create_findings(db, lexicon, coverage.start)
        write("FROM findings", "findings")
        write(EVIDENCE, "evidence")
        create_onset_signs(db, lexicon, Window(coverage.start, coverage.until))
        create_people(db, summary_query(lexicon, coverage.sources), lexicon, coverage)
        write(sides_query(lexicon), "sides")
        write(patients_query(lexicon, coverage), "patients")
        return bool(db.sql("SELECT 1 FROM counted_encounters WHERE specialty IS NOT NULL LIMIT 1").fetchall())

    def plan_features(self, db: DuckDBPyConnection, has_specialties: bool) -> str:
        """The query that makes them. It waits for every slice, since all must have the same columns."""
        self._view_parts(db, range(self._slices))
        return features_query(db, self.lexicon, self._coverage.sources, has_specialties)

    def write_features(self, db: DuckDBPyConnection, number: int, query: str) -> None:
        self._view_parts(db, [number])
        write_scratch(db, query, self._part("features", number))

    def join_parts(self, db: DuckDBPyConnection, table: Path) -> None:
        """Slices come in order of patient, so the whole is sorted as its parts are."""
        if self._part(table.stem, 1).exists():
            write_parquet(
                db, f"FROM {parquet(self._part(table.stem, number) for number in range(self._slices))}", table
            )
        else:
            with replacing(table) as partial:
                self._part(table.stem, 0).replace(partial)

    def _view_parts(self, db: DuckDBPyConnection, numbers: Sequence[int]) -> None:
        tables = {"findings": "findings", "observations": "observations", "summary": "patients"}
        for name, table in tables.items():
            _view(db, name, parquet(self._part(table, number) for number in numbers))

    def _path(self, name: str) -> Path:
        return self._scratch / f"{self.lexicon.name}.{name}"

    def _part(self, table: str, number: int) -> Path:
        return self._path(f"{table}.{number}")


def _view(db: DuckDBPyConnection, name: str, rows: str) -> None:
    db.execute(f"CREATE OR REPLACE TEMP VIEW {name} AS FROM {rows}")
