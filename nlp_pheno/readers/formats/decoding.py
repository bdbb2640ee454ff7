"""Bytes in any usual encoding, gzipped or not, to UTF-8."""

import codecs
import gzip
import sys
import zlib
from collections.abc import Iterator
from itertools import chain

import numpy as np
import pyarrow as pa
from charset_normalizer import from_bytes

from nlp_pheno.errors import UserError
from nlp_pheno.readers.formats.listing import File
from nlp_pheno.readers.rows import BATCH_BYTES, ROW_LIMIT, TOO_LONG

_USUAL = ["utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be", "cp1252"]
# In these, a line feed is one byte that is part of no other character, and no byte depends on those before the line.
_READ_FROM_ANY_LINE = ("utf-8", "ascii", "cp125", "iso8859", "mac-roman")
_GZIP = b"\x1f\x8b"


def encoding_of(data: bytes, name: str) -> str:
    """Detect the encoding of some bytes. `name` says in a message what they are."""
    match = from_bytes(data, cp_isolation=_USUAL, threshold=100, preemptive_behaviour=False).best()
    if match is None:
        raise UserError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Name its encoding with `encoding=`.")
    return match.encoding


def _is_utf8(data: bytes) -> bool:
    """Arrow checks this ten times as fast as Python decodes."""
    ends = np.array([0, len(data)], np.int32)
    try:
        pa.StringArray.from_buffers(1, pa.py_buffer(ends), pa.py_buffer(data)).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


class TextFile:
    """A text file in any usual encoding, gzipped or not, read as UTF-8."""

    def __init__(self, file: File, encoding: str | None) -> None:
        self.path, self.name, self.titles, self.encoding = file.path, file.name, file.titles, encoding
        self.size = file.size

    def blocks(self, size: int = BATCH_BYTES, start: int = 0, end: int | None = None) -> Iterator[bytes]:
        """The file, or these bytes of it, as UTF-8 with no byte-order mark. A block may end in the middle of a line."""
        decoder = None
        for block in self.stored_blocks(size, start, end):
            place, start = start, start + len(block)
            # ASCII says nothing of the encoding, and the first accent may come late in a large file.
            if self.encoding or not block.isascii() or b"\0" in block[:2]:
                self.encoding = self.encoding or encoding_of(block, self.name)
                decoder = decoder or codecs.getincrementaldecoder(self.encoding)()
                if self.described() != "utf-8":
                    block = self._decoded(decoder, block, place, len(block) < size).encode()
                elif decoder.getstate()[0] or not _is_utf8(block):
                    self._decoded(decoder, block, place, len(block) < size)
            yield block if place else block.removeprefix(codecs.BOM_UTF8)

    def _decoded(self, decoder: codecs.IncrementalDecoder, block: bytes, place: int, is_last: bool) -> str:
        try:
            return decoder.decode(block, is_last)
        except UnicodeError as error:
            before = self.stored_blocks(BATCH_BYTES, 0, place + getattr(error, "start", 0))
            line = 1 + sum(earlier.count(b"\n") for earlier in before)
            raise UserError(
                f"{self.name}, line {line}: this is not {self.described()} text. "
                "Name the file's encoding with `encoding=`, or export it again as UTF-8."
            ) from None

    def can_start_at_any_line(self) -> bool:
        """Whether reading can start after any line feed, as far as the encoding has been detected."""
        with self.path.open("rb") as stored:
            return stored.read(2) != _GZIP and self.described().startswith(_READ_FROM_ANY_LINE)

    def lines(self) -> Iterator[tuple[int, bytes]]:
        """The file's lines, each with its number."""
        rest, number = b"", 0
        for block in chain(self.blocks(), [b"\n"]):
            *lines, rest = (rest + block).split(b"\n")
            yield from enumerate(lines, number + 1)
            number += len(lines)
            if len(rest) > ROW_LIMIT:
                raise UserError(f"{self.name}, line {number + 1}: the line {TOO_LONG}")

    def stored_blocks(self, size: int, start: int = 0, end: int | None = None) -> Iterator[bytes]:
        """The file's bytes from `start` to `end`, unzipped but not decoded."""
        left = sys.maxsize if end is None else end - start
        try:
            with self.path.open("rb") as stored:
                file = gzip.GzipFile(fileobj=stored) if stored.peek(2).startswith(_GZIP) else stored
                if start:
                    file.seek(start)
                while block := file.read(min(size, left)):
                    # End on a whole character, two bytes at a time for the sake of UTF-16.
                    most = min(size + 8192, left)
                    while block[-1] >= 0x80 and (more := file.read(min(2, most - len(block)))):
                        block += more
                    left -= len(block)
                    yield block
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise UserError(f"{self.name} is cut off or damaged: it does not unzip. Copy it again.") from None
        except OSError as error:
            raise UserError(f"{self.name} cannot be read: {error.strerror}.") from None

    def described(self) -> str:
        """The standard name of the encoding, as far as it has been detected."""
        return codecs.lookup(self.encoding or "utf-8").name
