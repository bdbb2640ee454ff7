"""Where the rows of delimited text end, given that a quoted cell may hold line breaks."""

import numpy as np
import regex

_QUOTE = ord('"')
_QUOTED = rb'"[^"]*+(?:""[^"]*+)*+'
# So many lines inside a note seldom look like rows.
_ROWS_TO_TRUST = 8
# The comparison's result then stays in the processor's cache.
_SEARCHED_AT_ONCE = 128 << 10


class RowEnds:
    """Finds whole, well-quoted rows in UTF-8, or in any encoding that has ASCII's bytes."""

    def __init__(self, separator: str, width: int, quoted: bool) -> None:
        self._quoted = quoted
        between = regex.escape(separator).encode()
        cell = rb'(?:%b" *+|(?!")[^%b\r\n]*+)' % (_QUOTED, between) if quoted else rb"[^%b\r\n]*+" % between
        self._whole_rows = rb"(?:%b(?:%b%b)*+(?:\r?\n|\r(?!\Z)))*+" % (cell, between, cell)
        self._start_of_row = rb"(?:%b%b)*+(?:%b|%b\r?)\Z" % (cell, between, _QUOTED, cell)
        self._full_rows = rb"\n(?=(?:(?:%b%b){%d}%b[\r\n]++){%d})" % (cell, between, width - 1, cell, _ROWS_TO_TRUST)
        self._may_touch_quote = np.isin(np.arange(256), list(f'{separator}"\r\n'.encode()))

    def last(self, data: bytes) -> int:
        """Where the well-quoted rows end, in data that starts with a row."""
        if not self._quoted or b'"' not in data:
            return data.rfind(b"\n") + 1 or data.rfind(b"\r", 0, -1) + 1
        match = regex.compile(self._whole_rows).match(data, self._plainly_quoted(data))
        return match.end() if match else 0

    def _plainly_quoted(self, data: bytes) -> int:
        """The end of a row up to which each quote opens a cell, closes one or is doubled. The pattern is slower."""
        values = np.frombuffer(data, np.uint8)
        starts = range(0, len(data), _SEARCHED_AT_ONCE)
        quotes = np.concatenate([np.flatnonzero(values[at : at + _SEARCHED_AT_ONCE] == _QUOTE) + at for at in starts])
        outside = quotes + 1
        outside[::2] -= 2
        is_odd = ~self._may_touch_quote[values.take(outside, mode="clip")]
        end = int(quotes[is_odd.argmax()]) if is_odd.any() else len(data)
        while (end := data.rfind(b"\n", 0, end)) >= 0 and (before := int(quotes.searchsorted(end))) % 2:
            end = int(quotes[before - 1])
        return end + 1

    def starts_row(self, data: bytes) -> bool:
        """Whether more data could make a well-quoted row of this."""
        return not self._quoted or bool(regex.compile(self._start_of_row).match(data))

    def guess(self, data: bytes) -> int | None:
        """The first place, in data from anywhere in a file, that looks like the start of a row. It may be in a cell."""
        match = regex.compile(self._full_rows).search(data)
        return match.end() if match else None
