"""Where work is done: in this process, in worker processes, or on a Dask cluster."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from contextlib import ExitStack, contextmanager, suppress
from typing import TypeVar

from loky import ProcessPoolExecutor

from nlp_pheno import late
from nlp_pheno.errors import RunError, UserError
from nlp_pheno.machine import usable_cores
from nlp_pheno.study.running.worker_start import start_worker
from nlp_pheno.version import code_version

T = TypeVar("T")

_SCHEDULER_TIMEOUT = 15
# Each worker uses one core, and imports nothing from the working folder.
_WORKER_ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "PYTHONSAFEPATH": "1"}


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

    def start(self) -> None:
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
        return bool(self._scheduler) or self.count > threads

    def divide(self, tasks: Sequence[Callable[[], T]]) -> Iterator[T | None]:
        """Start the tasks now, and yield their results in order. None is for a task that the caller must do itself.

        That is so when there are no workers, and when the task fails. A worker may lack sight of a file, and a true
        fault is then met again in this process, which knows how to word it.
        """
        if tasks:
            self.start()
        if not self.pool:
            return iter([None] * len(tasks))
        try:
            return map(_result, [self.pool.submit(_attempt, task, code_version()) for task in tasks])
        except BrokenExecutor:
            raise worker_died() from None

    def close(self) -> None:
        self._stack.close()


def _attempt(task: Callable[[], T], version: str) -> T | None:
    # A cluster would log the error, and its message could quote a note.
    with suppress(Exception):
        return task() if version == code_version() else None
    return None


def _result(future: Future[T]) -> T:
    if error := CancelledError() if future.cancelled() else future.exception():
        raise worker_died(type(error).__name__) from None
    return future.result()


def worker_died(kind: str = "it was killed") -> RunError:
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
