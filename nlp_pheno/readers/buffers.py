"""The bytes of Arrow's strings, to search or hash them with no copy."""

import numpy as np
import pyarrow as pa

from nlp_pheno.arrays import Array


def string_bytes(texts: pa.Array) -> tuple[memoryview, Array]:
    """The bytes of an array of strings, and the offsets at which its texts start and end."""
    _, offsets, data = texts.buffers()
    return memoryview(data).cast("B"), np.frombuffer(offsets, np.int32, len(texts) + 1, 4 * texts.offset)
