"""The study folder: where each file lives, and the record of what made it."""

from __future__ import annotations

import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import date
from functools import lru_cache
from pathlib import Path

from duckdb import DuckDBPyConnection
from filelock import FileLock, Timeout
from pydantic import BaseModel

from nlp_pheno.definitions.edits import files_hash, seems_unedited
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.loading import load_lexicon
from nlp_pheno.errors import UserError
from nlp_pheno.evidence.records import connect
from nlp_pheno.files import write_text
from nlp_pheno.readers.extract import Extract
from nlp_pheno.readers.options import DEFAULTS, ReadOptions
from nlp_pheno.sql import explaining_limits, one_database, open_database
from nlp_pheno.storage import read_stored

FORMAT = 3
RECORD = "study.json"
_LOCK = ".lock"
UNFINISHED = "A later run did not finish, so these are the results of the last whole run. Run it again to resume."


class Limits(BaseModel):
    """Which dates and ages a study covers. Both ends of the window are inside it."""

    start: date | None = None
    until: date | None = None
    minimum_age: float | None = None

    @classmethod
    def parse(cls, start: date | str | None, until: date | str | None, minimum_age: float | None) -> Limits:
        """Limits from the user's arguments, checked. Dates may be written as YYYY-MM-DD."""
        first, last = _day(start, "start"), _day(until, "until")
        if first and last and first > last:
            raise UserError(f'`start="{first}"` is after `until="{last}"`. Swap them.')
        if minimum_age is not None and not 0 <= minimum_age < 150:
            raise UserError(f"`minimum_age=` {minimum_age} is no age. Give it in years.")
        return cls(start=first, until=last, minimum_age=minimum_age)


def _day(day: date | str | None, option: str) -> date | None:
    try:
        return date.fromisoformat(day) if isinstance(day, str) else day
    except ValueError:
        raise UserError(f"`{option}=` {day} is no date. Write it as YYYY-MM-DD, such as 2015-10-01.") from None


class Tally(BaseModel):
    """A run's counts of patients and mentions for one phenotype."""

    patients: int = 0
    with_evidence: int = 0
    by_source: dict[str, int | None] = {}
    """Of the patients with evidence, those with a relevant finding in each source. None if the extract lacks it."""
    without_code: int | None = None
    """Of those with evidence, how many have no billing code for the condition."""
    mentions: dict[str, int] = {}
    names: dict[str, dict[str, int]] = {}
    """For each concept, as in "creatinine: taken", the commonest lab and drug names with their rows."""
    templates: dict[str, int] = {}
    """The commonest sentences that were taken for boilerplate, with their patients."""
    ineligible: dict[str, int] = {}
    left_out: dict[str, int] = {}


class PhenotypeRecord(BaseModel):
    """A phenotype's entry in study.json. `tables_hash` covers the extract, limits, lexicon, rules and product."""

    lexicon_hash: str
    rules_hash: str
    tables_hash: str
    complete: bool
    definitions: dict[str, str] = {}
    """For each feature, a hash of how it is defined. It is the same at any site with the same lexicon."""
    tally: Tally = Tally()
    lexicon_source: str | None = None
    """The file or bundled name that its lexicon came from."""
    files_hash: str | None = None
    """A hash of the user's own part of that lexicon, which no upgrade changes."""


class StudyRecord(BaseModel):
    """study.json: the extract, settings and phenotypes of the last run."""

    format: int = FORMAT
    version: str
    extract: Extract
    limits: Limits
    options: ReadOptions = DEFAULTS
    synthetic: bool = False
    phenotypes: dict[str, PhenotypeRecord] = {}


class StudyFolder:
    """A study's paths, record and lock."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.extract = path / ".extract"
        self.readings = path / ".readings"
        self.work = path / ".work"
        self.for_datasets = path / ".dataset"
        self.unfinished = path / "UNFINISHED.txt"
        self._lock = FileLock(path / _LOCK, timeout=0)

    def create(self) -> bool:
        """Make the folder, private to its owner, unless it is a study already. Returns whether it was not there."""
        is_new = not self.path.exists()
        if not is_new and not self.path.is_dir():
            raise UserError(f"{self.path} is a file. Name a new folder.")
        if not is_new and not self.exists() and not self.readings.exists() and any(self.path.iterdir()):
            raise UserError(f"{self.path} holds other files and is not a study. Name a new or empty folder.")
        if not self.exists():
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.path.chmod(0o700)
            self.readings.mkdir(exist_ok=True)
            # A study inside a git work tree must not be committed by accident.
            (self.path / ".gitignore").write_text("*\n")
        return is_new

    def exists(self) -> bool:
        """Whether the folder has a study.json."""
        return (self.path / RECORD).is_file()

    def warning(self) -> str | None:
        """A warning for readers of the results, if a later run did not finish."""
        return UNFINISHED if self.exists() and self.unfinished.exists() else None

    def results_of(self, phenotype: str) -> Path:
        """The folder that holds a phenotype's results."""
        return self.path / phenotype

    def record(self) -> StudyRecord:
        """Read study.json."""
        if not self.exists() and self.unfinished.exists():
            raise UserError(f"The first run in {self.path} did not finish. Run it again; it will resume.")
        if not self.exists():
            raise UserError(f"{self.path} is not a study. Make one with `run`.")
        try:
            return read_stored(self.path / RECORD, StudyRecord, FORMAT)
        except ValueError:
            raise UserError(
                f"{self.path / RECORD} is damaged. Delete it and run again: labels and models are kept."
            ) from None

    def save(self, record: StudyRecord) -> None:
        """Replace study.json."""
        write_text(self.path / RECORD, record.model_dump_json(indent=2))

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the study against other writers. The lock may be nested, and dies with its process."""
        try:
            self._lock.acquire()
        except Timeout:
            raise UserError(f"Another nlp-pheno command is working on {self.path}. Wait for it to end.") from None
        try:
            with explaining_limits():
                yield
        finally:
            self._lock.release()

    @contextmanager
    def writing_results(self) -> Iterator[None]:
        """As `writing`, for a step of many small queries, which share `one_database`."""
        with self.writing(), one_database(self.work):
            yield

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A temporary folder for patient data: inside the private study, and deleted by the next run if left."""
        with tempfile.TemporaryDirectory(prefix=f"{self.work.name}-", dir=self.path) as path:
            yield Path(path)

    def phenotype(self, name: str | Path | None = None) -> PhenotypeFolder:
        """A phenotype whose run is complete, by name or lexicon path. A study's only one needs no name."""
        known = self.record().phenotypes
        if name is None:
            if len(known) != 1:
                raise UserError(f"{self.path} holds {', '.join(known)}. Choose one with `phenotype=`.")
            name = next(iter(known))
        elif str(name) not in known and Path(name).is_file():
            path, lexicon = name, load_lexicon(name)
            name = lexicon.name
            if name in known and not PhenotypeFolder(self, name).is_from(path, lexicon):
                raise UserError(
                    f"{path} has changed since {self.path} was run. Run it again, or name {name} for the old one."
                )
        key = str(name).lower()
        if key not in known:
            raise UserError(f"{self.path} has no phenotype {name}. It holds: {', '.join(known)}.")
        if not known[key].complete:
            raise UserError(f"The last run of {key} in {self.path} did not finish. Run it again; it will resume.")
        return PhenotypeFolder(self, key)

    def database(self) -> DuckDBPyConnection:
        """An empty DuckDB database that spills inside the private study."""
        return open_database(self.work)

    def connect(self, only: str | None = None) -> DuckDBPyConnection:
        """DuckDB with the native tables as views: inside the study's window, and each row with its encounter.

        `only` is a condition on patient_id, for when a few patients are wanted.
        """
        record = self.record()
        return connect(record.extract.paths(self.extract), self.work, record.limits.start, record.limits.until, only)


class Draft(StudyFolder):
    """The study as it would be with a new record. The results of the `changed` phenotypes go to `place`."""

    def __init__(self, study: StudyFolder, record: StudyRecord, changed: Collection[str], place: Path) -> None:
        super().__init__(study.path)
        self.extract, self.readings = study.extract, study.readings
        self._lock, self._record, self._changed, self._place = study._lock, record, changed, place

    def results_of(self, phenotype: str) -> Path:
        return (self._place if phenotype in self._changed else self.path) / phenotype

    def record(self) -> StudyRecord:
        return self._record


class PhenotypeFolder:
    """The paths of one phenotype's files in a study."""

    def __init__(self, study: StudyFolder, name: str) -> None:
        self.study = study
        self.name = name
        self.path = study.results_of(name)
        self.home = study.path / name
        """Where its models and validations are. Only in a draft does it differ from `path`."""
        self.mentions = self.path / "mentions.parquet"
        self.problem_mentions = self.path / "problem_mentions.parquet"
        self.findings = self.path / "findings.parquet"
        self.observations = self.path / "observations.parquet"
        self.sides = self.path / "sides.parquet"
        self.names = self.path / "names.parquet"
        self.conversions = self.path / "conversions.parquet"
        self.templates = self.path / "templates.parquet"
        self.episodes = self.path / "episodes.parquet"
        self.changes = self.path / "changes.csv"
        self.cohort = self.path / "cohort.parquet"
        self.attrition = self.path / "attrition.csv"
        self.evidence = self.path / "evidence.parquet"
        self.features = self.path / "features.parquet"
        self.patients = self.path / "patients.parquet"
        self.scores = self.path / "scores.csv"
        self.score_table = self.path / "scores.parquet"
        self.score_terms = self.path / "score_terms.parquet"
        self.model = self.path / "model.json"
        self.report = self.path / "report.html"
        self.report_files = self.path / "report"
        self.stored_lexicon = self.path / "lexicon.json"

    def model_folder(self, model_id: str) -> Path:
        """The folder of one model's training results."""
        return self.home / "models" / model_id

    @property
    def settled(self) -> PhenotypeFolder:
        """This phenotype's folder as the last whole run left it, outside any draft."""
        return self if self.path == self.home else PhenotypeFolder(StudyFolder(self.study.path), self.name)

    def tables(self) -> list[Path]:
        """The Parquet tables that a run builds before scoring."""
        return [
            self.mentions,
            self.problem_mentions,
            self.findings,
            self.evidence,
            self.features,
            self.patients,
            self.observations,
            self.sides,
            self.templates,
            self.names,
            self.conversions,
        ]

    def record(self) -> PhenotypeRecord:
        """This phenotype's entry in study.json."""
        return self.study.record().phenotypes[self.name]

    def is_from(self, path: str | Path, lexicon: Lexicon) -> bool:
        """Whether the file, which now gives `lexicon`, is the one that was run. What it extends may be newer."""
        record = self.record()
        if record.lexicon_hash == lexicon.digest:
            return True
        if record.files_hash:
            return record.files_hash == files_hash(path, lexicon)
        return self.stored_lexicon.exists() and seems_unedited(path, self.lexicon())

    def lexicon(self) -> Lexicon:
        """The lexicon as it was when the tables were made."""
        return _parsed(self.stored_lexicon.read_bytes())


@lru_cache(256)
def _parsed(lexicon: bytes) -> Lexicon:
    return Lexicon.model_validate_json(lexicon)
