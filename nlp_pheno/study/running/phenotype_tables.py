"""From the native tables and the readings of notes to one phenotype's tables, a slice of patients at a time."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
from duckdb import DuckDBPyConnection

from nlp_pheno.cohorts.eligibility import patients_query
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.evidence.findings import EVIDENCE, create_findings
from nlp_pheno.evidence.mentions import mentions_query, problem_mentions_query
from nlp_pheno.features.matrix import features_query
from nlp_pheno.features.patients import summary_query
from nlp_pheno.files import replacing
from nlp_pheno.sources import available_sources
from nlp_pheno.sql import parquet, select_nothing, with_low_memory, write_parquet, write_scratch
from nlp_pheno.study.folder import PhenotypeFolder, StudyRecord
from nlp_pheno.study.running.problem_wordings import write_problem_readings
from nlp_pheno.text.batch import ROW_READINGS

_NO_READINGS = f"({select_nothing(ROW_READINGS.append(pa.field('shard', pa.string())))})"
# Up to this many slices, it is quicker for each to go through all readings than to sort them first.
_FEW_SLICES = 3


class PhenotypeTables:
    """The steps, in the order of the methods. Each slice writes a part of each table into `scratch`."""

    def __init__(
        self, folder: PhenotypeFolder, lexicon: Lexicon, record: StudyRecord, scratch: Path, slices: int
    ) -> None:
        self.folder, self.lexicon = folder, lexicon
        self._limits, self._sources = record.limits, available_sources(record.extract.tables)
        self._scratch, self._slices = scratch, slices
        self._problem_readings = scratch / f"{folder.name}.problem_readings"
        self._readings, self._are_sorted = _NO_READINGS, False
        self._has_specialties = False

    def take_readings(
        self, db: DuckDBPyConnection, files: Sequence[Path], notes: str, wordings: pa.ChunkedArray
    ) -> None:
        """`files` are what this lexicon's shards gave, and `notes` is a FROM clause for the index of all notes."""
        write_problem_readings(wordings, self.lexicon, self._problem_readings)
        if files:
            self._readings = parquet(files)
        if files and self._slices > _FEW_SLICES:
            query = f"""
                SELECT patient_id, readings.* FROM {self._readings} readings JOIN {notes} USING (shard, "row")
                ORDER BY patient_id
            """
            path = self._scratch / f"{self.folder.name}.readings"
            with_low_memory(db, lambda: write_scratch(db, query, path))
            self._readings, self._are_sorted = parquet(path), True

    def write_slice(self, db: DuckDBPyConnection, number: int, only: str) -> None:
        """All tables but the features. `db` holds the records of the patients who meet `only`."""
        folder, lexicon, limits = self.folder, self.lexicon, self._limits
        readings = (
            f"(SELECT * EXCLUDE (patient_id) FROM {self._readings} WHERE {only})"
            if self._are_sorted
            else self._readings
        )
        write_scratch(db, mentions_query(lexicon, readings), self._part(folder.mentions, number))
        _view(db, "mentions", self._part(folder.mentions, number))
        _view(db, "problem_readings", self._problem_readings)
        write_scratch(db, problem_mentions_query(lexicon), self._part(folder.problem_mentions, number))
        create_findings(db, lexicon, limits.start)
        write_scratch(db, "FROM findings", self._part(folder.findings, number))
        write_scratch(db, EVIDENCE, self._part(folder.evidence, number))
        minimum_age = lexicon.minimum_age if limits.minimum_age is None else limits.minimum_age
        summary = summary_query(lexicon, self._sources)
        patients = patients_query(summary, lexicon, self._sources, minimum_age, bool(limits.start or limits.until))
        write_scratch(db, patients, self._part(folder.patients, number))
        if db.sql("SELECT 1 FROM counted_encounters WHERE specialty IS NOT NULL LIMIT 1").fetchall():
            self._has_specialties = True

    def plan_features(self, db: DuckDBPyConnection) -> str:
        """The query that makes them. It waits for every slice, since all must have the same columns."""
        _view(db, "findings", self._parts(self.folder.findings))
        return features_query(db, self.lexicon, self._sources, self._has_specialties)

    def write_features(self, db: DuckDBPyConnection, number: int, query: str) -> None:
        _view(db, "findings", self._part(self.folder.findings, number))
        _view(db, "summary", self._part(self.folder.patients, number))
        write_scratch(db, query, self._part(self.folder.features, number))

    def join_parts(self, db: DuckDBPyConnection, table: Path) -> None:
        """Slices come in order of patient, so the whole is sorted as its parts are."""
        if self._slices > 1:
            write_parquet(db, f"FROM {parquet(self._parts(table))}", table)
        else:
            with replacing(table) as partial:
                self._part(table, 0).replace(partial)

    def _part(self, table: Path, number: int) -> Path:
        return self._scratch / f"{self.folder.name}.{table.stem}.{number}"

    def _parts(self, table: Path) -> list[Path]:
        return [self._part(table, number) for number in range(self._slices)]


def _view(db: DuckDBPyConnection, name: str, files: Path | list[Path]) -> None:
    db.execute(f"CREATE OR REPLACE TEMP VIEW {name} AS FROM {parquet(files)}")
