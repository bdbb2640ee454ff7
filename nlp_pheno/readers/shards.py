"""Writing note text to shards, so that no later join carries it, and reading it back."""

import hashlib
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from ahocorasick_rs import BytesAhoCorasick, MatchKind

from nlp_pheno.arrays import Array
from nlp_pheno.errors import UserError
from nlp_pheno.readers.buffers import string_bytes
from nlp_pheno.readers.formats.markup import MARKED_UP, SIGNS_OF_DAMAGE, to_text
from nlp_pheno.readers.rows import NOTE_LIMIT, TOO_LONG, valid_utf8
from nlp_pheno.readers.workspace import UNINDEXED, Workspace

SHARD_BYTES = 8 << 20
_GROUP_BYTES = 1 << 20
# What a note's other columns weigh, so that a shard of very short notes is not endless.
_ROW_BYTES = 100
_DIGEST_BYTES = 16
_QUICKEST, _SAMPLE_BYTES, _WORTH_COMPRESSING = -50, 64 << 10, 0.8
# Only a leftmost search uses the processor's vector instructions.
_DAMAGE = BytesAhoCorasick([sign.encode() for sign in SIGNS_OF_DAMAGE], MatchKind.LeftmostFirst)


class ShardWriter:
    """Converts notes to plain text, and writes them to shards that are named by their content."""

    def __init__(self, workspace: Workspace, notices: Counter[str], place: Callable[[pa.Table], str]) -> None:
        """`place` says where the one row of a table came from."""
        self.workspace, self.notices, self.place = workspace, notices, place
        self.names: list[str] = []

    def store(self, tables: Iterable[pa.Table], column: str) -> Iterator[pa.Table]:
        """Write a column's notes to shards, and yield the rows with `shard`, `shard_row` and `digest` instead."""
        held: list[pa.Table] = []
        size = 0
        for table in tables:
            texts, converted = self._as_plain_text(table, column)
            table = table.append_column("note", texts).append_column("converted", converted).drop_columns(column)
            for group in _slices(table):
                weight = int(_weights(group).sum())
                if held and size + weight > SHARD_BYTES:
                    yield self._write(held)
                    held, size = [], 0
                held.append(group)
                size += weight
        if held:
            yield self._write(held)

    def _as_plain_text(self, table: pa.Table, column: str) -> tuple[pa.Array, pa.Array]:
        """The texts, and whether each was changed."""
        texts = table[column].combine_chunks().fill_null("")
        for row in np.flatnonzero(pc.binary_length(texts).to_numpy() > NOTE_LIMIT):
            if pc.utf8_length(texts[int(row)]).as_py() > NOTE_LIMIT:
                raise UserError(f"{self.place(table.slice(row, 1))}: the note {TOO_LONG}")
        is_marked_up = pc.match_substring_regex(texts, MARKED_UP).to_numpy(zero_copy_only=False)
        is_damaged = _damaged(texts)
        changed, repaired = np.zeros(len(texts), dtype=bool), []
        for row in np.flatnonzero(is_marked_up | is_damaged):
            if (plain := to_text(text := texts[row].as_py())) != text:
                changed[row] = True
                repaired.append(plain)
        self.notices["HTML or RTF notes, turned into text"] += int(is_marked_up.sum())
        self.notices["notes with escaped or garbled characters, repaired"] += int((changed & ~is_marked_up).sum())
        mask = pa.array(changed)
        return pc.replace_with_mask(texts, mask, valid_utf8(repaired)) if repaired else texts, mask

    def _write(self, groups: list[pa.Table]) -> pa.Table:
        table = pa.concat_tables(groups)
        # hashlib uses the processor's SHA instructions, which makes this loop faster than DuckDB's md5.
        digests = [hashlib.sha256(text).digest()[:_DIGEST_BYTES] for text in _views(table["note"].chunks)]
        name = f"text-{hashlib.sha256(b''.join(digests)).hexdigest()[:24]}.parquet"
        written = pc.match_substring_regex(table["note"], r"[^\s\pZ]")
        if not (self.workspace.folder / name).exists():
            path = self.workspace.scratch()
            schema = pa.schema({"text": pa.string()})
            with pq.ParquetWriter(path, schema, **_compression(table["note"].chunks), **UNINDEXED) as file:
                for group in groups:
                    file.write_table(pa.table({"text": group["note"]}))
            self.workspace.keep(path, name)
        self.names.append(name)
        self.workspace.on_shard(name)
        return (
            table.drop_columns("note")
            .append_column("shard", pa.repeat(name, len(table)))
            .append_column("shard_row", pa.array(np.arange(len(table))))
            .append_column("digest", pc.if_else(written, pa.array(digests, pa.binary(_DIGEST_BYTES)), None))
        )


def _compression(chunks: Iterable[pa.Array]) -> dict[str, Any]:
    """Templates and padding are folded up. Plain prose barely shrinks, and is written twice as fast as it is."""
    sample = b"".join(data[at[0] : at[-1]][:_SAMPLE_BYTES] for data, at in map(string_bytes, chunks))
    shrinks = len(pa.Codec("zstd", _QUICKEST).compress(sample)) < _WORTH_COMPRESSING * len(sample)
    return {"compression": "zstd", "compression_level": _QUICKEST} if shrinks else {"compression": "none"}


def _views(chunks: Iterable[pa.Array]) -> Iterator[memoryview]:
    for data, offsets in map(string_bytes, chunks):
        yield from (data[start:end] for start, end in pairwise(offsets.tolist()))


def _damaged(texts: pa.Array) -> Array:
    """Which texts hold a sign of damage. All are searched at once, so a match may run from one into the next."""
    data, offsets = string_bytes(texts)
    matches = np.array(_DAMAGE.find_matches_as_indexes(data[offsets[0] : offsets[-1]]), np.int64).reshape(-1, 3)
    first, last = (offsets.searchsorted(offsets[0] + byte, "right") - 1 for byte in (matches[:, 1], matches[:, 2] - 1))
    found = np.zeros(len(texts), dtype=bool)
    found[first[first == last]] = True
    for row in {row for ends in zip(first[first < last], last[first < last] + 1, strict=True) for row in range(*ends)}:
        found[row] = bool(_DAMAGE.find_matches_as_indexes(data[offsets[row] : offsets[row + 1]]))
    return found


def _weights(table: pa.Table) -> Array:
    return np.asarray(pc.binary_length(table["note"]), np.int64) + _ROW_BYTES


def _slices(table: pa.Table) -> Iterator[pa.Table]:
    """Runs of about a row group each."""
    if len(table):
        starts = np.unique(np.cumsum(_weights(table)) // _GROUP_BYTES, return_index=True)[1].tolist()
        for start, end in zip(starts, [*starts[1:], len(table)], strict=True):
            yield table.slice(start, end - start)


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
