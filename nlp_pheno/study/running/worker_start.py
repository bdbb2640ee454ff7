"""Importing this makes the process a worker, with all loaded that any lexicon needs. Nothing else may import it.

It acts on import because that is all that a fork server can be asked to do. Its workers then share the seconds and the
memory that spaCy takes.
"""

import gc
import os
import signal
from importlib import import_module

from nlp_pheno.machine import collect_garbage_seldom

# Ctrl-C is left to the parent.
signal.signal(signal.SIGINT, signal.SIG_IGN)
# Workers wait for the shards that the parent stages, so it goes first.
if hasattr(os, "nice"):
    os.nice(5)
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
collect_garbage_seldom()
import_module("nlp_pheno.study.running.shard_work")
import_module("nlp_pheno.text.batch").warm_up()
# loky collects garbage between tasks, which would walk all of this again and again.
gc.freeze()
