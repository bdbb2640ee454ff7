"""Where shards are read: in this process, in worker processes, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager
from importlib import import_module

from nlp_pheno.errors import UserError
from nlp_pheno.machine import collect_garbage_seldom, usable_cores

_SCHEDULER_TIMEOUT = 15


class Workers:
    """The processes that read shards beside this one, or else a cluster. Nothing starts until it is needed.

    This process is one of `count`, so a count of 2 starts one more. By default there is one for each core.
    """

    def __init__(self, count: int | None = None, scheduler: str | None = None) -> None:
        if count is not None and count < 1:
            raise UserError("--workers must be 1 or more.")
        self.others = (count or usable_cores()) - 1
        self.is_cluster = scheduler is not None
        self.were_asked_for = bool(count or scheduler)
        self._scheduler = scheduler
        self._stack = ExitStack()
        self.pool: Executor | None = None

    def start(self) -> None:
        if self.pool is None and self._scheduler:
            self.pool = self._stack.enter_context(_cluster(self._scheduler))
        elif self.pool is None and self.others:
            self.pool = self._stack.enter_context(_processes(self.others))

    def close(self) -> None:
        self._stack.close()


@contextmanager
def _processes(count: int) -> Iterator[Executor]:
    """loky, unlike the standard pool, does not run the caller's script again in each worker."""
    from loky import ProcessPoolExecutor
    from loky.backend import get_context

    chosen = multiprocessing.get_start_method(allow_none=True)
    context = get_context(chosen if chosen in ("fork", "spawn") else "loky")
    one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
    pool = ProcessPoolExecutor(
        count, context=context, initializer=_follow_parent, initargs=(os.getpid(),), env=one_thread
    )
    try:
        # A worker's imports take seconds, so each begins them now.
        for _ in range(count):
            pool.submit(_import_the_reader)
        yield pool
    finally:
        pool.shutdown(wait=True, kill_workers=True)


def _import_the_reader() -> None:
    import_module("nlp_pheno.study.running.shard_work")
    import_module("nlp_pheno.text.pipeline")


def _follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it was killed outright."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_garbage_seldom()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise UserError('--scheduler needs Dask. In the project\'s folder, run: pip install ".[cluster]"') from None
    try:
        client = Client(address, timeout=_SCHEDULER_TIMEOUT, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError):
        raise UserError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, and give the address it prints."
        ) from None
    with client:
        yield client.get_executor(pure=False)  # type: ignore[no-untyped-call]
