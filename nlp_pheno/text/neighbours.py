"""Looking for phrases beside a place in a note, always within a bounded distance."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import regex

from nlp_pheno.definitions.phrases import as_regex
from nlp_pheno.errors import UserError
from nlp_pheno.text.triggers import Triggers

TOUCHING = 80
_SECONDS = 5


class Touching:
    """A regular expression for what stands right before or after a mention. A user's may be slow, so it is timed."""

    def __init__(self, pattern: str, is_before: bool, flags: int = 0, is_timed: bool = True) -> None:
        # Reading the clock takes longer than most matches.
        self._seconds = _SECONDS if is_timed else None
        self._pattern = regex.compile(pattern, flags | (regex.REVERSE if is_before else 0))

    def match(self, beside: str) -> str | None:
        """The text that the pattern matches at the mention's edge, or None."""
        try:
            found = self._pattern.match(beside, timeout=self._seconds)
        except TimeoutError:
            raise UserError(
                f"The pattern `{self._pattern.pattern}` is too slow. Remove repeats inside repeats, such as (a+)+."
            ) from None
        return found[0] if found else None

    def may_match(self, nearest: str) -> bool:
        """Whether the pattern could match a text that has these signs at the mention's edge."""
        return self._pattern.match(nearest, partial=True) is not None


def beside(text: str, start: int, end: int) -> tuple[str, str]:
    """The text before and after a span. The edges of the note read as line breaks, which spares patterns a case."""
    before = text[start - TOUCHING : start] if start >= TOUCHING else "\n" + text[:start]
    return before, text[end : end + TOUCHING] if end + TOUCHING < len(text) else text[end:] + "\n"


class Phrases:
    """Searches for any of a list of phrases near a position. Its patterns are compiled when they are first needed."""

    def __init__(self, phrases: Sequence[str]) -> None:
        self._phrases = phrases

    def __bool__(self) -> bool:
        return bool(self._phrases)

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """A regular expression for any of the phrases, in any case."""
        return re.compile(as_regex(self._phrases), re.IGNORECASE)

    @cached_property
    def may_be_in(self) -> Callable[[str], set[int]]:
        """A quick test of a text, which is false only if no phrase is in it."""
        return Triggers(self._phrases).lists_in

    @cached_property
    def _ending(self) -> regex.Pattern[str]:
        return regex.compile(rf"(?ri)({as_regex(self._phrases)})[\s-]{{0,8}}")

    @cached_property
    def _starting(self) -> re.Pattern[str]:
        return re.compile(rf"[\s-]{{0,8}}({as_regex(self._phrases)})", re.IGNORECASE)

    def before(self, text: str, position: int, limit: int = 0) -> str | None:
        """The phrase that ends at this position, if any, starting no earlier than `limit`."""
        start = max(limit, position - TOUCHING)
        found = self._phrases and self.may_be_in(text[start:position]) and self._ending.match(text, start, position)
        return found[1] if found else None

    def after(self, text: str, position: int, limit: int | None = None) -> str | None:
        """The phrase that starts at this position, if any, ending no later than `limit`."""
        end = position + TOUCHING if limit is None else min(limit, position + TOUCHING)
        found = self._phrases and self._starting.match(text, position, end)
        return found[1] if found else None

    def first(self, text: str, start: int, end: int) -> re.Match[str] | None:
        """The first match between two offsets, if any."""
        return self.pattern.search(text, start, end) if self._phrases and self.may_be_in(text[start:end]) else None

    def every(self, text: str, start: int, end: int) -> Iterable[re.Match[str]]:
        """The matches between two offsets."""
        return self.pattern.finditer(text, start, end) if self._phrases and self.may_be_in(text[start:end]) else ()

    def within(self, text: str, start: int, end: int) -> str | None:
        """The first phrase between two offsets, if any."""
        found = self._phrases and self.first(text, max(start, 0), end)
        return found[0] if found else None
