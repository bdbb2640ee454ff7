"""NumPy's array type, and Arrow arrays made and read through their buffers: `pa.array` would import pandas."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


def integers(values: Iterable[int]) -> pa.Array:
    array = np.arange(values.start, values.stop) if isinstance(values, range) else np.fromiter(values, np.int64)
    return pa.Array.from_buffers(pa.int64(), len(array), [None, pa.py_buffer(array.astype(np.int64))])


def floats(values: ArrayLike) -> pa.Array:
    array = np.ascontiguousarray(values, np.float64)
    return pa.Array.from_buffers(pa.float64(), len(array), [None, pa.py_buffer(array)])


def strings(values: Iterable[str]) -> pa.Array:
    # JSON can spell half a surrogate pair, which UTF-8 cannot.
    encoded = [value.encode(errors="replace") for value in values]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    return pa.StringArray.from_buffers(len(encoded), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded)))


def utf8_views(texts: pa.StringArray) -> list[memoryview]:
    """Each text's bytes, with no copy."""
    _, offsets, data = texts.buffers()
    ends, view = np.frombuffer(offsets, np.int32, len(texts) + 1, 4 * texts.offset).tolist(), memoryview(data or b"")
    return [view[start:end] for start, end in pairwise(ends)]


def flags(values: Array) -> pa.Array:
    return pa.Array.from_buffers(pa.bool_(), len(values), [None, pa.py_buffer(np.packbits(values, bitorder="little"))])
