"""Taking padding and marks for "no value" out of cells, and rows that hold no record out of a table."""

from collections import Counter
from collections.abc import Collection
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nlp_pheno.readers.buffers import string_bytes

MISSING = r",NULL,null,Null,(null),NA,N/A,n/a,#N/A,<NA>,NaN,nan,NaT,None,\N,-,.".split(",")  # noqa: SIM905
_TOTALS = ["Total", "TOTAL", "Totals", "Grand Total", "Grand total"]
_PADDING = r"^[\s\pZ\x{feff}\x{200b}]+|[\s\pZ\x{200b}]+$"
# The ="007" or '007 with which people keep a spreadsheet from eating zeros.
_GUARDED = r"""^=?"(.*)"$|^'(\w+|[=+@-].*)$"""
# The bytes with which padding can start or end, and those with which a guard starts.
_MAY_PAD = (np.arange(256) <= ord(" ")) | (np.arange(256) >= 0x80)
_MAY_START = _MAY_PAD | np.isin(np.arange(256), list(b"=\"'"))


def trim_cells(table: pa.Table, columns: Collection[str]) -> pa.Table:
    """The table with these columns trimmed, and null where they have no value."""
    missing = pa.array(MISSING)
    for name in columns:
        cells = _trimmed(table[name].cast(pa.string()).combine_chunks())
        if (is_missing := pc.is_in(cells, missing)).true_count:
            cells = pc.if_else(is_missing, None, cells)
        table = table.set_column(table.column_names.index(name), name, cells)
    return table


def _trimmed(cells: pa.Array) -> pa.Array:
    """Few cells need it, and their first and last bytes tell which may."""
    data, offsets = string_bytes(cells)
    if offsets[0] == offsets[-1]:
        return cells
    first, last = (np.frombuffer(data, np.uint8).take(at, mode="clip") for at in (offsets[:-1], offsets[1:] - 1))
    mask = pa.array(_MAY_START[first] | _MAY_PAD[last])
    if not mask.true_count:
        return cells
    bare = pc.replace_substring_regex(cells.filter(mask), _PADDING, "")
    return pc.replace_with_mask(cells, mask, pc.replace_substring_regex(bare, _GUARDED, r"\1\2"))


def drop_noise(table: pa.Table, key: str, header: str, skipped: Counter[str]) -> pa.Table:
    """Trimmed rows without the empty ones, totals and repeats of the `header` of column `key`. Those are counted."""
    cells = [table[name] for name in table.column_names if name[1:].isdigit() or name == "digest"]
    is_empty = reduce(pc.and_, (pc.equal(pc.binary_length(each).fill_null(0), 0) for each in cells))
    keys = table[key].cast(pa.string())
    if pc.any(pc.starts_with(keys, "--")).as_py():
        is_empty = pc.or_(is_empty, pc.match_substring_regex(keys, "^--+$").fill_null(False))
    noise = {
        "empty": is_empty,
        "a total": pc.is_in(keys, pa.array(_TOTALS)),
        "the header again": pc.equal(keys, header).fill_null(False),
    }
    is_dropped = np.zeros(len(table), dtype=bool)
    for reason, mask in noise.items():
        if pc.any(mask).as_py():
            skipped[reason] += int((mask.to_numpy() & ~is_dropped).sum())
            is_dropped |= mask.to_numpy()
    return table.filter(~is_dropped) if is_dropped.any() else table
