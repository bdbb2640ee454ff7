"""The tests' process is set up as the command sets up its own."""

import gc
import os

from nlp_pheno.machine import ONE_THREAD, collect_garbage_seldom

os.environ.update(ONE_THREAD)
collect_garbage_seldom()


def pytest_collection_finish():
    gc.freeze()
