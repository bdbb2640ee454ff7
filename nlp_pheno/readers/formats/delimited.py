"""Tables as plain text: CSV, TSV, other separators, and columns of fixed width.

pyarrow parses the cells, but it forgives a quote that is never closed, and then swallows the rows that follow. DuckDB
notices that, but refuses mixed line ends and a warehouse's footer. So the file is first cut into blocks of whole,
well-quoted rows, which also bounds the memory used.

A large file is read in portions. Where each starts is only a guess, which the portion before it proves by ending there
on a whole row. If it does not, it reads on through the next, whose own reading is then dropped.
"""

import codecs
import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from functools import partial
from math import ceil
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv

from nlp_pheno.errors import UserError
from nlp_pheno.readers.formats.decoding import TextFile
from nlp_pheno.readers.formats.quoting import RowEnds
from nlp_pheno.readers.rows import BATCH_BYTES, PORTION_BYTES, ROW_LIMIT, TOO_LONG, Bookmark, Record, Rows, from_records

SEPARATORS = {",": "comma", "\t": "tab", ";": "semicolon", "|": "pipe"}
HEADER_WITHIN_ROWS = 30
# What psql, sqlcmd and SQL*Plus print around a table, and rows of nothing.
NOT_A_ROW = re.compile(r'[\s,;|"+\x1a-]*|\W*\d+ rows?(\(s\))?( affected| selected)?\W*|Completion time: .*')

# The header, or the start of a row, is looked for in this many bytes.
_LOOK_AHEAD = 1 << 20
# pyarrow parses long cells twice as fast once it has seen a first block of them.
_PARSED_AT_ONCE = 128 << 10

Familiar = Callable[[Sequence[str]], int]
"""How many of these cells are column names that we know."""


class _Header(NamedTuple):
    separator: str
    columns: list[str]
    line: int
    end: int
    """Where the rows start, in bytes of UTF-8."""


def open_delimited(file: TextFile, familiar: Familiar, quoted: bool | None) -> Rows:
    """Open a delimited text file, detecting its separator and its header row."""
    header = _find_header(next(file.blocks(_LOOK_AHEAD), b""), familiar)
    if quoted is None:
        # OMOP vocabularies come tab-separated and unquoted, with names that start with a quote.
        quoted = not (header.separator == "\t" and "concept_name" in map(str.lower, header.columns))

    rows = _open(file, header, quoted, PORTION_BYTES, None)
    rows.skipped["above the header"] = header.line - 1
    if file.size > PORTION_BYTES and header.columns and file.can_start_at_any_line():
        rows.portions = ceil(file.size / PORTION_BYTES)
        rows.open_portion = partial(_open, file, header, quoted, PORTION_BYTES)
    return rows


def _open(file: TextFile, header: _Header, quoted: bool, size: int, at: Bookmark | None) -> Rows:
    """The whole file, or one portion of about `size` bytes."""
    file = copy(file)
    file.encoding = file.encoding or (at.encoding if at else None)

    def read(rows: Rows, wanted: list[int]) -> Iterator[pa.Table]:
        parser = _Parser(rows, header, quoted, wanted, at.rows if at else 0)
        cuts = _cuts(file, header, parser.ends, size, at.portion) if at else iter([(0, 0), (1, None)])
        portion, start = next(cuts)
        if at and portion != at.portion:
            return
        for portion, end in cuts:
            assert start is not None
            yield from parser.tables(file.blocks(BATCH_BYTES, start, end), 0 if start else header.end)
            if end is None:
                yield from parser.last_table()
            if not parser.rest:
                rows.end = Bookmark(portion, parser.next_row - header.line - 1, file.encoding)
                break
            start = end
        rows.format += f", {file.described()}"

    form = f"{SEPARATORS[header.separator]}-separated"
    return Rows(file.name, file.titles, form, header.columns, read, paths=[file.path])


def _cuts(file: TextFile, header: _Header, ends: RowEnds, size: int, first: int) -> Iterator[tuple[int, int | None]]:
    """The portions from `first` on that seem to have a row to start at, each with its byte. Last comes the end."""
    count = ceil(file.size / size)
    for portion in range(first, count):
        start = portion * size
        if not portion:
            yield 0, 0
        elif start > header.end + len(codecs.BOM_UTF8):
            found = ends.guess(next(file.stored_blocks(_LOOK_AHEAD, start), b""))
            if found and found <= size:
                yield portion, start + found
    yield count, None


def _find_header(head: bytes, familiar: Familiar) -> _Header:
    """The early line, and the separator, that give the most known column names."""
    best, best_score, end = _Header(",", [], 1, len(head)), (0, 0), 0
    for number, line in enumerate(head.splitlines(keepends=True)[:HEADER_WITHIN_ROWS], 1):
        end += len(line)
        text = line[:100_000].decode(errors="replace").strip("\r\n")
        for separator in sorted(SEPARATORS, key=text.count, reverse=True):
            cells = [cell.strip() for cell in next(csv.reader([text], delimiter=separator, skipinitialspace=True))]
            score = familiar(cells), sum(map(bool, cells)) > 1
            if score > best_score:
                best, best_score = _Header(separator, cells, number, end), score
        # A line inside a note must not outbid a plain header.
        if best_score[0] > 1 and all(best.columns[1:]):
            break
    return best


class _Parser:
    def __init__(self, rows: Rows, header: _Header, quoted: bool, wanted: list[int], rows_before: int) -> None:
        self.rows, self.header, self.quoted = rows, header, quoted
        self.wanted = [f"c{index}" for index in wanted]
        self.next_row = header.line + 1 + rows_before
        self.ends = RowEnds(header.separator, len(header.columns), quoted)
        self.rest = b""
        """The start of a row that is not yet whole."""

    def tables(self, blocks: Iterable[bytes], skip: int = 0) -> Iterator[pa.Table]:
        for block in blocks:
            data, skip = self.rest + block[skip:], 0
            if end := self.ends.last(data):
                yield self._table(data, end)
            self.rest = data[end:]
            if not self.ends.starts_row(self.rest):
                raise self._error(
                    self.next_row,
                    "a quoted cell has a stray quote in it, or its closing quote is missing. Write a quote inside a "
                    'cell twice (""). If this file does not quote its cells, say `quoted: false` in a mapping file.',
                )
            if len(self.rest) > ROW_LIMIT:
                raise self._error(self.next_row, f"a quote is never closed, or the row {TOO_LONG}")

    def last_table(self) -> Iterator[pa.Table]:
        if self.rest:
            yield from self.tables([b"\n"])
        if self.rest:
            raise self._error(self.next_row, "the file ends inside a quoted cell, so it is cut off. Export it again.")

    def _table(self, data: bytes, end: int) -> pa.Table:
        size = _PARSED_AT_ONCE
        # pyarrow would drop the line feed of a CRLF that it cuts in two, even inside a cell.
        while b"\r" in data[size - 1 :: size]:
            size += 1
        # It refuses a row that is longer than its block.
        with suppress(UserError):
            return self._parse(memoryview(data)[:end], size)
        return self._parse(memoryview(data)[:end], end + 1)

    def _parse(self, data: memoryview, block_size: int) -> pa.Table:
        width = len(self.header.columns)
        passed_over: set[int] = set()
        ragged: list[tuple[int, int]] = []

        def on_ragged(row: pyarrow.csv.InvalidRow) -> str:
            if NOT_A_ROW.fullmatch(row.text):
                passed_over.add(self.next_row + row.number - 1)
                return "skip"
            ragged.append((self.next_row + row.number - 1, row.actual_columns))
            return "error"

        names = [f"c{index}" for index in range(width)]
        read = pyarrow.csv.ReadOptions(column_names=names, block_size=block_size, use_threads=False)
        parse = pyarrow.csv.ParseOptions(newlines_in_values=True, ignore_empty_lines=False)
        parse.delimiter, parse.quote_char = self.header.separator, self.quoted and '"'
        parse.invalid_row_handler = on_ragged
        types = dict.fromkeys(self.wanted, pa.string())
        convert = pyarrow.csv.ConvertOptions(column_types=types, include_columns=self.wanted, check_utf8=False)
        try:
            table = pyarrow.csv.read_csv(pa.py_buffer(data), read, parse, convert)
        except pa.ArrowInvalid:
            if not ragged:
                raise self._error(self.next_row, "the rows from here on are malformed. Export it again.") from None
            number, cells = ragged[0]
            culprit = SEPARATORS[self.header.separator] if cells > width else "line break"
            cause = f"A cell that holds a {culprit} must be in double quotes, or else the file is cut off."
            raise self._error(number, f"it has {cells} cells, but the header has {width}. {cause}") from None
        numbers = np.arange(self.next_row, self.next_row + len(table) + len(passed_over))
        self.next_row += len(numbers)
        self.rows.skipped["empty"] += len(passed_over)
        return table.add_column(0, "row", pa.array(numbers[~np.isin(numbers, list(passed_over))]))

    def _error(self, row: int, message: str) -> UserError:
        return UserError(f"{self.rows.name}, row {row}: {message}")


def open_fixed_width(file: TextFile) -> Rows | None:
    """Open columns of fixed width under a rule of dashes, as sqlcmd and SQL*Plus print them. None if there are none."""
    head = next(file.blocks(_LOOK_AHEAD), b"").decode(errors="replace").splitlines()[:HEADER_WITHIN_ROWS]
    rule = next((number for number, line in enumerate(head) if re.fullmatch(r"-+( +-+)+ *", line)), 0)
    if not rule or re.search(r"[,;|\t]", head[rule - 1]) or any('"' in line for line in head[:rule]):
        return None
    starts = [dashes.start() for dashes in re.finditer("-+", head[rule])]
    spans = [slice(start, end) for start, end in zip(starts, [*starts[1:], None], strict=True)]

    def records() -> Iterator[Record]:
        for number, raw in file.lines():
            line = raw.decode().rstrip("\r")
            if number <= rule + 1 or NOT_A_ROW.fullmatch(line):
                continue
            if any(line[start - 1 : start].strip() for start in starts[1:]):
                raise UserError(
                    f"{file.name}, row {number}: it does not line up with the header, "
                    "as when a cell holds a line break. Export the table as CSV."
                )
            yield number, [line[span].strip() for span in spans]

    columns = [head[rule - 1][span].strip() for span in spans]
    return Rows(file.name, file.titles, "fixed width", columns, partial(from_records, records()))
