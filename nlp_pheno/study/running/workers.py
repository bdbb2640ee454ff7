"""Where work is done: in this process, in worker processes, or on a Dask cluster."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from loky import ProcessPoolExecutor

from nlp_pheno import late
from nlp_pheno.errors import RunError, UserError, fault_report
from nlp_pheno.machine import ONE_THREAD, usable_cores
from nlp_pheno.sql import explaining_limits
from nlp_pheno.study.running.worker_start import start_worker
from nlp_pheno.version import code_version

T = TypeVar("T")

_SCHEDULER_TIMEOUT = 15
# Each worker uses one core, and imports nothing from the working folder.
_WORKER_ENVIRONMENT = ONE_THREAD | {"PYTHONSAFEPATH": "1"}


class UnfitWorker(RunError):
    """A worker cannot do a task, since it does not see the task's files or runs other code."""


class Workers:
    """The processes that share a run's work, or else a cluster. Nothing starts until it is needed.

    By default there is one for each core. A count of 1 starts none, and leaves all to this process.
    """

    def __init__(self, count: int | None = None, scheduler: str | None = None) -> None:
        if count is not None and count < 1:
            raise UserError("`workers=` must be 1 or more.")
        self.count = count or usable_cores()
        self.were_asked_for = bool(count or scheduler)
        self._scheduler = scheduler
        self._stack = ExitStack()
        self.pool: Executor | None = None
        self.notes: list[str] = []
        """For the run's summary: why this process did work that was meant for the workers."""

    def start(self) -> None:
        """Start the processes or connect to the cluster, unless that is done."""
        if self.pool is None and self._scheduler:
            self.pool = self._stack.enter_context(_cluster(self._scheduler))
        elif self.pool is None and self.count > 1:
            # Unlike multiprocessing, loky does not run the caller's script again in each worker.
            pool = ProcessPoolExecutor(
                self.count, initializer=start_worker, initargs=(os.getpid(),), env=_WORKER_ENVIRONMENT
            )
            self._stack.callback(pool.shutdown, wait=True, kill_workers=True)
            self.pool = pool

    def outnumber(self, threads: int) -> bool:
        """Whether the workers can do more at once than this many threads."""
        return bool(self._scheduler) or self.count > threads

    def submit(self, task: Callable[[], object], needs: Sequence[Path]) -> Future[Any]:
        """Give a started worker a task, for which it must see the paths in `needs`. `result_of` reads the outcome."""
        assert self.pool
        try:
            return self.pool.submit(_attempt, task, code_version(), {path: _appearance(path) for path in needs})
        except BrokenExecutor:
            raise _worker_died("it was killed") from None

    def divide(self, tasks: Sequence[tuple[Callable[[], T], Sequence[Path]]]) -> Iterator[T | None]:
        """Start tasks, each with the paths that it needs, and yield their results in order.

        None is for a task that the caller must do itself: there are no workers, or its worker was unfit.
        """
        if tasks:
            self.start()
        if not self.pool:
            return iter([None] * len(tasks))
        return map(self._result_or_none, [self.submit(*task) for task in tasks])

    def _result_or_none(self, future: Future[Any]) -> Any:
        try:
            return result_of(future)
        except UnfitWorker as error:
            self.notes = self.notes or [f"{error} This process did that work itself, which is slower."]
            return None

    def close(self) -> None:
        """Stop the processes, or leave the cluster."""
        self._stack.close()


def result_of(future: Future[Any]) -> Any:
    """A submitted task's result. If the task failed, its error is raised here."""
    if error := CancelledError() if future.cancelled() else future.exception():
        raise _worker_died(type(error).__name__) from None
    if isinstance(result := future.result(), Exception):
        raise result
    return result


def _attempt(task: Callable[[], T], version: str, needs: dict[Path, object]) -> T | Exception:
    """An error is returned as a new one with no cause. A cluster would log the original, which may quote a note."""
    if version != code_version():
        return UnfitWorker("A worker has another version of nlp-pheno. Install the same everywhere.")
    for path, appearance in needs.items():
        if _appearance(path) != appearance:
            return UnfitWorker(f"A worker cannot see {path}. Give every worker the same files at the same paths.")
    try:
        with explaining_limits():
            return task()
    except UserError as error:
        return UserError(str(error))
    except RunError as error:
        return RunError(str(error))
    except MemoryError:
        return _worker_died("MemoryError")
    except Exception as error:
        if isinstance(error, OSError) and error.errno:
            return OSError(error.errno, os.strerror(error.errno), error.filename)
        return RunError(fault_report(error, "A worker"))


def _appearance(path: Path) -> object:
    """What tells a path from one that is missing on another machine, or is an older copy there."""
    if not os.access(path, os.R_OK):
        return None
    return "folder" if path.is_dir() else (path.stat().st_size, int(path.stat().st_mtime))


def _worker_died(kind: str) -> RunError:
    return RunError(
        f"A worker stopped ({kind}), perhaps for lack of memory. Run again to resume, with a lower `workers=`."
    )


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    try:
        client = late.Client(address, timeout=_SCHEDULER_TIMEOUT, set_as_default=False)  # type: ignore[no-untyped-call]
    except ImportError:
        raise UserError('`scheduler=` needs Dask. In the project\'s folder, run: pip install ".[cluster]"') from None
    except (OSError, ValueError):
        raise UserError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, and give the address it prints."
        ) from None
    with client:
        yield client.get_executor(pure=False)  # type: ignore[no-untyped-call]
