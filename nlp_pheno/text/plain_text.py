"""A note as the rules see it: with plain spaces, quotes and letters. Offsets lead back to the note as stored."""

import functools
import re
import string
import unicodedata
from bisect import bisect_right

from nlp_pheno import late

# All that a pattern which ignores case takes for an ASCII letter, and is none: dotted I, dotless i, long s, Kelvin.
AS_ASCII = str.maketrans("\u0130\u0131\u017f\u212a", "iisk")
# In UTF-8, the starts of what can hide a term from the scan: ligatures, invisible signs, garbled accents, and the
# capitals whose small letter starts with an ASCII one.
HIDING: tuple[bytes, ...] = (b"\xef\xac", b"\xef\xbb\xbf", b"\xc2\xad", b"\xe2\x80\x8b", b"\xe2\x81\xa0", b"\xc3\x83")
HIDING += (b"\xc4\xb0", b"\xe2\x84\xaa")
# Small letters stay, capitals become small, and every other byte becomes a space.
FOLD = bytes(ord(chr(byte).lower() if chr(byte) in string.ascii_letters else " ") for byte in range(256))
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\xad\u200b\u2060"))
# A pattern that opens with a plain class is searched for several times faster.
_ODD = re.compile(r"[^\x00-\x7f][^\x00-\x7f]{0,23}")


class PlainText:
    """A note as `stored`, and as `text` with plain spaces, quotes and letters."""

    def __init__(self, stored: str) -> None:
        self.stored = self.text = stored
        # Where each stretch whose length changed ends, in either text.
        self._stored_ends, self._plain_ends = [0], [0]
        if not stored.isascii():
            self.text = stored.replace("\xa0", " ")
            if not self.text.isascii():
                self.text = _ODD.sub(self._replace, stored)

    @property
    def keeps_offsets(self) -> bool:
        """Whether every offset is the same in both texts."""
        return len(self._stored_ends) == 1

    def in_stored(self, position: int) -> int:
        """Convert an offset in the plain text to one in the stored note."""
        return _moved(position, self._plain_ends, self._stored_ends)

    def in_plain(self, position: int) -> int:
        """Convert an offset in the stored note to one in the plain text."""
        return _moved(position, self._stored_ends, self._plain_ends)

    def _replace(self, odd: re.Match[str]) -> str:
        plain = _plain(odd[0])
        if len(plain) != len(odd[0]):
            self._plain_ends.append(self._plain_ends[-1] + odd.start() - self._stored_ends[-1] + len(plain))
            self._stored_ends.append(odd.end())
        return plain


def _moved(position: int, ends: list[int], other_ends: list[int]) -> int:
    index = bisect_right(ends, position) - 1
    moved = other_ends[index] + position - ends[index]
    return min(moved, other_ends[index + 1]) if index + 1 < len(ends) else moved


@functools.lru_cache(maxsize=10_000)
def _plain(odd: str) -> str:
    # ftfy tells garbled text by the letters beside it.
    fixed: str = late.ftfy.fix_text(f"a{odd}a", fix_character_width=False, normalization=None)[1:-1]
    return "".join(" " if unicodedata.category(sign) == "Zs" else sign for sign in fixed.translate(_INVISIBLE))
