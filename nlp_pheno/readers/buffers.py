"""The bytes of Arrow's strings, to search or hash them with no copy."""

import numpy as np
import pyarrow as pa

from nlp_pheno.arrays import Array


def string_bytes(texts: pa.Array) -> tuple[memoryview, Array]:
    """The bytes of an array of strings, and the offsets at which its texts start and end."""
    _, offsets, data = texts.buffers()
    return memoryview(data).cast("B"), np.frombuffer(offsets, np.int32, len(texts) + 1, 4 * texts.offset)


def may_hold(texts: pa.Array, character: str) -> bool:
    """Whether an ASCII character is among the bytes of these strings. Those of a null may be any."""
    data, offsets = string_bytes(texts)
    return ord(character) in np.frombuffer(data[offsets[0] : offsets[-1]], np.uint8)
