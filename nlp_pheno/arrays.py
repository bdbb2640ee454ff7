"""Arrow arrays made without `pa.array`. It imports pandas, which takes longer than reading most extracts."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike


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
