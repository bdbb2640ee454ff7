"""CSV, TSV and their kin.

pyarrow parses the cells, but it forgives a quote that is never closed, and then swallows the rows that follow. So the
file is first cut into blocks of whole, well-quoted rows, which also bounds the memory used.
"""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import pyarrow as pa
import pyarrow.csv
import regex

from nlp_pheno.arrays import integers
from nlp_pheno.errors import UserError
from nlp_pheno.readers.decoding import TextFile
from nlp_pheno.readers.rows import ROW_LIMIT, TOO_LONG, Rows

SEPARATORS = {",": "comma", "\t": "tab", ";": "semicolon", "|": "pipe"}
HEADER_WITHIN = 30
"""Rows."""
_HEAD_BYTES = 1 << 20
# What psql, sqlcmd and SQL*Plus print around a table, and rows of nothing.
_NOT_A_ROW = re.compile(r'[\s,;|"+\x1a-]*|\W*\d+ rows?(\(s\))?( affected| selected)?\W*|Completion time: .*')

Familiar = Callable[[Sequence[str]], int]
"""How many of these cells are column names that we know."""


@dataclass(frozen=True)
class _Header:
    separator: str
    columns: list[str]
    line: int
    end: int
    """Where the rows start, in bytes of UTF-8."""


def open_delimited(file: TextFile, titles: list[str], familiar: Familiar, quoted: bool | None) -> Rows:
    head = next(file.blocks(_HEAD_BYTES), b"")
    header = _find_header(head, familiar)
    if quoted is None:
        # OMOP vocabularies come tab-separated and unquoted, with names that start with a quote.
        quoted = not (header.separator == "\t" and "concept_name" in map(str.lower, header.columns))

    def batches(wanted: list[int]) -> Iterator[pa.Table]:
        yield from _Parser(rows, header, quoted, wanted).tables(file.blocks())
        rows.format += f", {file.described()}"

    rows = Rows(file.name, titles, f"{SEPARATORS[header.separator]}-separated", header.columns, batches)
    if header.line > 1:
        rows.skipped["above the header"] = header.line - 1
    return rows


def _find_header(head: bytes, familiar: Familiar) -> _Header:
    """The early line, and the separator, that give the most known column names."""
    best_score: tuple[int, bool]
    best, best_score, end = _Header(",", [], 1, len(head)), (0, False), 0
    for number, line in enumerate(head.splitlines(keepends=True)[:HEADER_WITHIN], 1):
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
    def __init__(self, rows: Rows, header: _Header, quoted: bool, wanted: list[int]) -> None:
        self.rows, self.header, self.quoted = rows, header, quoted
        self.wanted = [f"c{index}" for index in wanted]
        self.next_row = header.line + 1
        separator = regex.escape(header.separator).encode()
        cell = rb'(?:"[^"]*+(?:""[^"]*+)*+" *+|(?!")[^%b\r\n]*+)' % separator
        row = rb"%b(?:%b%b)*+" % (cell, separator, cell)
        self.whole_rows = regex.compile(rb"(?:%b(?:\r?\n|\r(?!\Z)))*+" % row)
        self.start_of_row = regex.compile(rb'(?:%b%b)*+(?:"[^"]*+(?:""[^"]*+)*+|%b\r?)\Z' % (cell, separator, cell))

    def tables(self, blocks: Iterator[bytes]) -> Iterator[pa.Table]:
        rest = b""
        first = next(blocks, b"")[self.header.end :]
        for block in chain([first], blocks, [None]):
            if block is None and not rest:
                return
            data = rest + (b"\n" if block is None else block)
            end = self._end_of_rows(data)
            if end:
                yield self._parse(memoryview(data)[:end])
            rest = data[end:]
            if self.quoted and not self.start_of_row.match(rest):
                raise self._error(
                    self.next_row,
                    "a quoted cell has a stray quote in it, or its closing quote is missing. Write a quote inside a "
                    'cell twice (""). If this file does not quote its cells, say `quoted: false` in a mapping file.',
                )
            if len(rest) > ROW_LIMIT:
                raise self._error(self.next_row, f"a quote is never closed, or the row {TOO_LONG}")
        if rest:
            raise self._error(self.next_row, "the file ends inside a quoted cell, so it is cut off. Export it again.")

    def _end_of_rows(self, data: bytes) -> int:
        if self.quoted and b'"' in data:
            match = self.whole_rows.match(data)
            return match.end() if match else 0
        return data.rfind(b"\n") + 1 or data.rfind(b"\r", 0, -1) + 1

    def _parse(self, data: memoryview) -> pa.Table:
        width = len(self.header.columns)
        passed_over: set[int] = set()
        misfits: list[tuple[int, int]] = []

        def misfit(row: pyarrow.csv.InvalidRow) -> str:
            if _NOT_A_ROW.fullmatch(row.text):
                passed_over.add(self.next_row + row.number - 1)
                return "skip"
            misfits.append((self.next_row + row.number - 1, row.actual_columns))
            return "error"

        try:
            table = pyarrow.csv.read_csv(
                pa.py_buffer(data),
                pyarrow.csv.ReadOptions(
                    column_names=[f"c{index}" for index in range(width)], block_size=len(data) + 1, use_threads=False
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=self.header.separator,
                    quote_char='"' if self.quoted else False,
                    newlines_in_values=True,
                    ignore_empty_lines=False,
                    invalid_row_handler=misfit,
                ),
                pyarrow.csv.ConvertOptions(
                    column_types=dict.fromkeys(self.wanted, pa.string()), include_columns=self.wanted, check_utf8=False
                ),
            )
        except pa.ArrowInvalid:
            if not misfits:
                raise self._error(self.next_row, "the rows from here on are malformed. Export it again.") from None
            number, cells = misfits[0]
            cause = (
                f"A cell that holds a {SEPARATORS[self.header.separator]} must be in double quotes."
                if cells > width
                else "The file is cut off, or a cell that holds a line break is not in double quotes."
            )
            raise self._error(number, f"it has {cells} cells, but the header has {width}. {cause}") from None
        numbers = range(self.next_row, self.next_row + len(table) + len(passed_over))
        self.next_row = numbers.stop
        if passed_over:
            self.rows.skipped["empty"] += len(passed_over)
            return table.add_column(0, "row", integers(n for n in numbers if n not in passed_over))
        return table.add_column(0, "row", integers(numbers))

    def _error(self, row: int, message: str) -> UserError:
        return UserError(f"{self.rows.name}, row {row}: {message}")
