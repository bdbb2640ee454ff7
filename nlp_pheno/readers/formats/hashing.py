"""Hashes of what an extract's files hold, which decide whether a file is read again."""

import json
import os
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from nlp_pheno.files import file_hash, fingerprint, write_text
from nlp_pheno.machine import usable_cores
from nlp_pheno.readers.formats.listing import File

KNOWN_HASHES = "file-hashes.json"
# Two writes within one tick of a file system's clock leave the same change time.
_SETTLED_SECONDS = 2
# Hashing takes a quarter as long as staging, and no worker shares it. A copy of such a file is staged again, but gives
# the same shards, so no note is read again.
_UNHASHED_FROM = 64 << 20


def with_hashes(files: Sequence[File], staging: Path) -> list[File]:
    """The files with a hash of their content, reused from the last run where no write can have happened.

    A large file is known by its state alone, where every write changes that.
    """
    store = staging / KNOWN_HASHES
    try:
        known = json.loads(store.read_bytes())
    except (OSError, ValueError):
        known = {}
    states = {file: _state(file.path) for file in files if os.access(file.path, os.R_OK) and file.path.is_file()}
    digests = {file: known[state] for file, state in states.items() if state in known}
    digests |= {file: state for file, state in states.items() if state and file.size >= _UNHASHED_FROM}
    new = [file for file in states if file not in digests]
    # Threads repay their cost only on large files.
    large = [file for file in new if file.size > 1 << 20]
    with ThreadPoolExecutor(usable_cores()) as pool:
        digests.update(zip(large, pool.map(file_hash, [file.path for file in large]), strict=True))
    digests |= {file: file_hash(file.path) for file in new if file not in digests}
    if (current := {state: digests[file] for file, state in states.items() if state}) != known:
        staging.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_text(store, json.dumps(current))
    return [replace(file, digest=digests.get(file, "")) for file in files]


def _state(path: Path) -> str | None:
    """A key that any write changes, since no program can set a change time back. None if there is no such key."""
    status = path.stat()
    # Windows gives the time of creation, and FAT and some network mounts the modification time in whole seconds.
    is_emulated = os.name == "nt" or (status.st_ctime_ns == status.st_mtime_ns and not status.st_ctime_ns % 10**9)
    if is_emulated or time.time() - status.st_ctime < _SETTLED_SECONDS:
        return None
    return fingerprint(path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
