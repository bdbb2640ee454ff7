"""Reading a study's notes shard by shard. What a shard gave is kept, so that no text work is done twice."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, as_completed
from contextlib import ExitStack
from pathlib import Path

from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.errors import RunError, UserError
from nlp_pheno.readers.extract import Extract
from nlp_pheno.sql import literal, open_database, parquet, usable_cores
from nlp_pheno.study.folder import StudyFolder
from nlp_pheno.study.shard_work import Job, read_shard
from nlp_pheno.study.workers import cluster_workers, local_workers
from nlp_pheno.text.batch import reading_hash, reading_part

Progress = Callable[[str], None]

# A worker takes seconds to start, which fewer shards than this do not repay.
_SHARDS_PER_WORKER = 3
_MOST_NAMED = 10


class NoteReading:
    """Shards may be offered while the extract is still being staged; `finish` does the rest."""

    def __init__(
        self, study: StudyFolder, lexicons: Sequence[Lexicon], workers: int | None, scheduler: str | None
    ) -> None:
        self._study, self._cache = study, study.readings.absolute()
        self._lexicons = {reading_hash(lexicon): reading_part(lexicon) for lexicon in lexicons if lexicon.concepts}
        self._workers, self._scheduler = workers, scheduler
        self._stack = ExitStack()
        self._pool: Executor | None = None
        self._offered: set[str] = set()
        self._waiting: dict[str, list[Job]] = {}
        self._running: dict[Future[dict[int, str]], str] = {}

    def close(self) -> None:
        for future in self._running:
            future.cancel()
        self._stack.close()

    def files(self, lexicon: Lexicon, shards: Iterable[str]) -> list[Path]:
        key = reading_hash(lexicon)
        return [self._cache / f"{key}-{shard}" for shard in shards if lexicon.concepts]

    def offer(self, shard: str) -> None:
        if shard not in self._offered:
            self._offered.add(shard)
            jobs = [Job(part, key, self._cache / f"{key}-{shard}") for key, part in self._lexicons.items()]
            if jobs := [job for job in jobs if not job.output.exists()]:
                self._cache.mkdir(exist_ok=True)
                self._waiting[shard] = jobs
        if self._pool is None:
            self._pool = self._start_pool()
        while self._pool and self._waiting:
            name = next(iter(self._waiting))
            try:
                self._running[self._pool.submit(read_shard, self._path(name), self._waiting.pop(name))] = name
            except BrokenExecutor:
                raise _worker_died() from None

    def finish(self, extract: Extract, progress: Progress) -> int:
        """Read what is left, and return how many shards were read in all."""
        for shard in extract.shards:
            self.offer(shard)
        total = len(self._running) + len(self._waiting)
        failures: dict[tuple[str, int], str] = {}
        if total:
            progress(f"Reading notes: 0 of {total:,} shards")
        for done, (shard, failed) in enumerate(self._results(), 1):
            failures |= {(shard, row): error for row, error in failed.items() if shard in extract.shards}
            progress(f"Reading notes: {done:,} of {total:,} shards")
        if failures:
            raise RunError(self._name_failures(extract, failures))
        return total

    def _path(self, shard: str) -> Path:
        return (self._study.extract / shard).absolute()

    def _start_pool(self) -> Executor | None:
        if self._scheduler and self._waiting:
            return self._stack.enter_context(cluster_workers(self._scheduler))
        count = self._workers or usable_cores()
        # Processes start as work arrives, so a large count costs a small job nothing.
        if count > 1 and len(self._waiting) >= (1 if self._workers else _SHARDS_PER_WORKER):
            return self._stack.enter_context(local_workers(count))
        return None

    def _results(self) -> Iterator[tuple[str, dict[int, str]]]:
        for shard, jobs in self._waiting.items():
            yield shard, read_shard(self._path(shard), jobs)
        for future in as_completed(self._running):
            error = future.exception()
            if isinstance(error, UserError | RunError | OSError):
                raise error from None
            if error:
                raise _worker_died(type(error).__name__) from None
            yield self._running[future], future.result()

    def _name_failures(self, extract: Extract, failures: dict[tuple[str, int], str]) -> str:
        places = ", ".join(f"({literal(shard)}, {row}, {literal(error)})" for (shard, row), error in failures.items())
        with open_database(self._study.work) as db:
            named = db.sql(f"""
                SELECT note_id, patient_id, error FROM {parquet(extract.paths(self._study.extract)["notes"])}
                JOIN (VALUES {places}) failed(shard, "row", error) USING (shard, "row") ORDER BY ALL LIMIT {_MOST_NAMED}
            """).fetchall()
        listed = "; ".join(f"note {note} of patient {patient} ({error})" for note, patient, error in named)
        return (
            f"{len(failures):,} notes could not be read, so the run is not complete: {listed}. "
            "Please report this. To go on meanwhile, take them out of the extract and run again."
        )


def _worker_died(kind: str = "it was killed") -> RunError:
    return RunError(
        f"A worker stopped ({kind}), perhaps for lack of memory. Run again to resume, with fewer --workers."
    )
