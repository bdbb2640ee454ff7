"""Where shards are read: in this process, in worker processes, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from nlp_pheno.errors import UserError

_SCHEDULER_TIMEOUT = 15


@contextmanager
def local_workers(count: int) -> Iterator[Executor]:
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
        yield pool
    finally:
        pool.shutdown(wait=True, kill_workers=True)


def _follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it was killed outright."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def cluster_workers(address: str) -> Iterator[Executor]:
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
