"""Bytes in any usual encoding, gzipped or not, to UTF-8."""

import codecs
import gzip
import struct
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import pyarrow as pa
from charset_normalizer import from_bytes

from nlp_pheno.errors import UserError
from nlp_pheno.readers.rows import BATCH_BYTES

_USUAL = ["utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be", "cp1252"]


def encoding_of(data: bytes, name: str) -> str:
    match = from_bytes(data, cp_isolation=_USUAL, threshold=100, preemptive_behaviour=False).best()
    if match is None:
        raise UserError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Name its encoding with --encoding.")
    return match.encoding


def _is_utf8(data: bytes) -> bool:
    """Many times as fast as decoding it."""
    offsets = pa.py_buffer(struct.pack("=ii", 0, len(data)))
    try:
        pa.StringArray.from_buffers(1, offsets, pa.py_buffer(data)).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


class TextFile:
    def __init__(self, path: Path, name: str, encoding: str | None) -> None:
        self.path, self.name, self.encoding = path, name, encoding

    def blocks(self, size: int = BATCH_BYTES) -> Iterator[bytes]:
        """The file as UTF-8 with no byte-order mark. A block may end in the middle of a character or a line."""
        decoder = None
        for number, block in enumerate(self._stored_blocks(size)):
            # ASCII says nothing of the encoding, and the first accent may come late in a large file.
            if not self.encoding and (not block.isascii() or b"\0" in block[:2]):
                self.encoding = encoding_of(block, self.name)
            if self.encoding and (decoder or self.described() != "utf-8" or not _is_utf8(block)):
                decoder = decoder or codecs.getincrementaldecoder(self.encoding)()
                try:
                    block = decoder.decode(block, final=len(block) < size).encode()
                except UnicodeError as error:
                    line = 1 + sum(earlier.count(b"\n") for earlier in islice(self._stored_blocks(size), number))
                    line += block.count(b"\n", 0, getattr(error, "start", 0))
                    raise UserError(
                        f"{self.name}, line {line}: this is not {self.described()} text. "
                        "Name the file's encoding with --encoding, or export it again as UTF-8."
                    ) from None
            yield block if number else block.removeprefix(codecs.BOM_UTF8)

    def _stored_blocks(self, size: int) -> Iterator[bytes]:
        try:
            with self.path.open("rb") as stored:
                file = gzip.GzipFile(fileobj=stored) if stored.peek(2).startswith(b"\x1f\x8b") else stored
                while block := file.read(size):
                    # End on a whole character, two bytes at a time for the sake of UTF-16.
                    for _ in range(4096):
                        if block[-1] < 0x80 or not (more := file.read(2)):
                            break
                        block += more
                    yield block
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise UserError(f"{self.name} is cut off or damaged: it does not unzip. Copy it again.") from None
        except OSError as error:
            raise UserError(f"{self.name} cannot be read: {error.strerror}.") from None

    def described(self) -> str:
        return codecs.lookup(self.encoding or "utf-8").name
