"""The texts of a notes file, for the benchmarks."""

import csv
from collections.abc import Iterator
from pathlib import Path


def read_texts(path: Path) -> Iterator[str]:
    csv.field_size_limit(2**30)
    with path.open(encoding="utf-8", newline="") as file:
        yield from (row["text"] for row in csv.DictReader(file))
