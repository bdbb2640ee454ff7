"""Where shards are read: in this process, in worker processes, or on a Dask cluster."""

import os
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager

from loky import ProcessPoolExecutor

from nlp_pheno import late
from nlp_pheno.errors import UserError
from nlp_pheno.machine import usable_cores
from nlp_pheno.study.running.worker_start import start_worker

_SCHEDULER_TIMEOUT = 15
# Each worker uses one core, and imports nothing from the working folder.
_WORKER_ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "PYTHONSAFEPATH": "1"}


class Workers:
    """The processes that read shards, or else a cluster. Nothing starts until it is needed.

    By default there is one for each core. A count of 1 starts none, and leaves the reading to this process.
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

    def close(self) -> None:
        self._stack.close()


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
