"""Where shards are read: in this process, in worker processes, or on a Dask cluster."""

import multiprocessing
import os
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from importlib import import_module

from nlp_pheno.errors import UserError
from nlp_pheno.machine import usable_cores

_SCHEDULER_TIMEOUT = 15
_WORKER_START = "nlp_pheno.study.running.worker_start"


class Workers:
    """The processes that read shards, or else a cluster. Nothing starts until it is needed.

    By default there is one for each core. A count of 1 starts none, and leaves the reading to this process.
    `in_command`: this process is the command's own, so its script can be imported again without harm.
    """

    def __init__(self, count: int | None = None, scheduler: str | None = None, in_command: bool = False) -> None:
        if count is not None and count < 1:
            raise UserError("--workers must be 1 or more.")
        self.count = count or usable_cores()
        self.were_asked_for = bool(count or scheduler)
        self._scheduler, self._in_command = scheduler, in_command
        # Chosen once: starting a fork server fixes Python's default, which would then pass for the caller's choice.
        self._method: str | None = None
        self._stack = ExitStack()
        self.pool: Future[Executor] | None = None
        """Once started, what will take the shards as soon as it is ready."""

    def prepare(self) -> None:
        """Have the imports of workers that were asked for done while this process does its own."""
        if self.were_asked_for and self.count > 1 and not self._scheduler:
            self._method = _choose_start(self._in_command)

    def start(self) -> None:
        if self.pool is None and self._scheduler:
            self.pool = self._open(_cluster(self._scheduler), wait=True)
        elif self.pool is None and self.count > 1:
            method = self._method or _choose_start(self._in_command)
            # A fork server answers only after its imports, and this process has work to do meanwhile.
            self.pool = self._open(_processes(self.count, method), wait=method != "forkserver")

    def _open(self, pool: AbstractContextManager[Executor], wait: bool) -> Future[Executor]:
        opened = self._stack.enter_context(ExitStack())
        opening = self._stack.enter_context(ThreadPoolExecutor(1)).submit(opened.enter_context, pool)
        if wait:
            opening.result()
        return opening

    def close(self) -> None:
        self._stack.close()


def _choose_start(in_command: bool) -> str:
    """A fork server, set going, where that is safe. Else loky's way, which does not run the caller's script again."""
    chosen = multiprocessing.get_start_method(allow_none=True)
    if chosen in ("fork", "spawn"):
        return chosen
    if in_command and sys.platform == "linux":
        from multiprocessing import forkserver

        # The server must import what this process does, and would look in the working folder first.
        os.environ.update(PYTHONSAFEPATH="1", PYTHONPATH=os.pathsep.join(sys.path))
        forkserver.set_forkserver_preload([_WORKER_START, __name__, "loky"])
        # It needs a socket in the temporary folder, whose path may be too long for one.
        with suppress(OSError):
            forkserver.ensure_running()
            return "forkserver"
    return "loky"


@contextmanager
def _processes(count: int, method: str) -> Iterator[Executor]:
    from loky import ProcessPoolExecutor

    parent = None if method == "forkserver" else os.getpid()
    context = multiprocessing.get_context(method)
    pool = ProcessPoolExecutor(count, context=context, initializer=_become_worker, initargs=(parent,))
    try:
        # The first task starts every worker.
        pool.submit(int)
        yield pool
    finally:
        pool.shutdown(wait=True, kill_workers=True)


def _become_worker(parent: int | None) -> None:
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    import_module(_WORKER_START)


def _end_with(parent: int | None) -> None:
    """End when the run does, even if it was killed outright. A fork server's worker is not the run's own child."""
    if parent is None and (run := multiprocessing.parent_process()):
        run.join()
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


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
