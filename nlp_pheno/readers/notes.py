"""Fetching the text of staged notes."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

import pyarrow.parquet as pq


def read_notes(folder: Path, places: Sequence[tuple[str, int]]) -> list[str]:
    """The text at each (shard, row), in the order asked. Only the row groups that hold them are read."""
    wanted: dict[str, set[int]] = defaultdict(set)
    for shard, row in places:
        wanted[shard].add(row)
    texts = {}
    for shard, rows in wanted.items():
        with pq.ParquetFile(folder / shard) as file:
            starts = [0, *accumulate(file.metadata.row_group(n).num_rows for n in range(file.num_row_groups))]
            group = -1
            for row in sorted(rows):
                if row >= starts[group + 1]:
                    group = bisect_right(starts, row) - 1
                    column = file.read_row_group(group, columns=["text"], use_threads=False).column(0)
                texts[shard, row] = column[row - starts[group]].as_py()
    return [texts[shard, row] for shard, row in places]
