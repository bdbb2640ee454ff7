"""The product's version. Stored results record it, and are redone when it or the code that made them changes."""

import functools
import hashlib
from collections.abc import Iterable, Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable

VERSION = "0.3.0"
# The reader, and what it takes its definitions and its columns from.
READER_PARTS = ("text", "definitions", "library", "vocabulary", "codes.py", "sources.py", "tables.py")


@functools.cache
def code_version() -> str:
    """The version and a hash of every module, so that no change to the code can leave a stale result in use."""
    return f"{VERSION}+{_hash(files('nlp_pheno').iterdir(), ('.py',))}"


@functools.cache
def reader_version() -> str:
    """A hash of the code and tables that read notes. It has no version in it, so that other upgrades reread nothing."""
    return _hash((files("nlp_pheno") / part for part in READER_PARTS), (".py", ".yaml"))


def _hash(entries: Iterable[Traversable], endings: tuple[str, ...]) -> str:
    digest = hashlib.sha256()
    for file in _files(entries):
        if file.name.endswith(endings):
            digest.update(file.read_text(encoding="utf-8").encode())
    return digest.hexdigest()[:12]


def _files(entries: Iterable[Traversable]) -> Iterator[Traversable]:
    for entry in sorted(entries, key=lambda entry: entry.name):
        if not entry.is_dir():
            yield entry
        # The data folders lie outside the package in an editable install. Their content is hashed where it is used.
        elif entry.name not in ("lexicons", "rules"):
            yield from _files(entry.iterdir())
