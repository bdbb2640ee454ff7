"""This process and its machine."""

import gc
import os

# For processes of our own. Our matrices are small, and on those the libraries' other threads only spin.
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def collect_garbage_seldom() -> None:
    """For processes of our own. At Python's default, the collector walks the libraries' objects again and again."""
    gc.set_threshold(100_000, 20, 100)
