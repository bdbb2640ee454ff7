"""Recognising a heading or label where a line starts."""

import functools
import re
from dataclasses import dataclass

from nlp_pheno.definitions.phrases import wordings
from nlp_pheno.definitions.rules import Heading, Rules, Side
from nlp_pheno.text.segmentation.side_words import SideWords
from nlp_pheno.text.segmentation.titles import Titles

_WORD = r"[\w/&'’.]+(?:-\w+)*"
_LEAD = r"(?:[#*=_\[]{1,3} ?|\d\d?[.)] ?|[-+] ?)?"
_LABEL = re.compile(
    rf"{_LEAD}(?P<name>[A-Za-z][\w/&'’.]*(?:-\w+)*(?:,? (?:{_WORD}|\({_WORD}\))){{0,6}})"
    r"[*=_\]]{0,3}(?:(?P<colon> ?:)|(?P<dash> ?[-–—=](?=\s))|(?P<alone>(?=[ ]?(?:[\t\n\r]|$)|\s\s|,\S)))?"
)
_KEY = re.compile(r"[a-z]+")
_LONGEST = 90


@functools.lru_cache(maxsize=20_000)
def key(label: str) -> str:
    """A heading in the form in which headings are compared: its words, in lower case."""
    return " ".join(_KEY.findall(label.lower().replace("&", " and ")))


@dataclass(slots=True)
class Label:
    """A heading or label at the start of a line. `heading` is None if no rule knows it."""

    heading: Heading | None
    end: int
    has_colon: bool
    side: Side | None = None
    needs_table: bool = False
    """A bare word such as Lens, which heads a row only among other rows."""
    is_masked: bool = False


class Labels:
    """Recognises headings, side labels and the names of exam rows."""

    def __init__(self, rules: Rules, sides: SideWords) -> None:
        self._sides = sides
        headings = {key(phrase): rule for rule in reversed(rules.headings) for phrase in rule.phrases}
        self._heading = Titles(headings).heading
        rows = {name: rule for name, rule in headings.items() if rule.extent == "row"}
        self.row_starts = {name.split()[0] for name, rule in rows.items() if not rule.needs_colon}
        self._side_headings = {"", *map(key, wordings(rules.wording.side_headings))}
        self._no_heading_after = set(wordings(rules.wording.no_heading_after))
        masked = rules.wording.masked_row
        self._opening = re.compile(rf"(?P<mask>{masked.pattern})|{_LEAD}(?P<word>[A-Za-z]+)")
        titles = (*headings, *self._side_headings, *map(key, sides.wordings))
        self._first_words = {title.partition(" ")[0] for title in titles}
        self._masked_heading = next((rule for rule in rules.headings if rule.section == masked.section), None)
        self._first_word = re.compile(r"[A-Za-z]+")
        self._row_name = re.compile(r"[A-Za-z]+(?:(?: ?/ ?| )[A-Za-z]+){0,2}")
        self._named = functools.lru_cache(maxsize=50_000)(self._name)
        self._row = functools.lru_cache(maxsize=50_000)(self._longest_row)

    def may_title(self, text: str, start: int) -> bool:
        """Whether the word at this offset can open a heading or a side's label. Few can."""
        if not (opening := self._opening.match(text, start, start + _LONGEST)):
            return False
        return word.lower() in self._first_words if (word := opening["word"]) else True

    def at(self, text: str, start: int) -> Label | None:
        """The label that starts at this offset, if any."""
        if not (opening := self._opening.match(text, start, start + _LONGEST)):
            return None
        if mask := opening["mask"]:
            return Label(self._masked_heading, opening.end(), ":" in mask, needs_table=True, is_masked=True)
        word = opening["word"].lower()
        is_known = word in self._first_words
        found = (
            _LABEL.match(text, start, start + _LONGEST) if is_known or ":" in text[start : start + _LONGEST] else None
        )
        if not found:
            return None
        if is_known and found.lastgroup != "name" and (label := self._whole(text, found)):
            return label
        if word in self.row_starts and (label := self._bare_row(text, start)):
            return label
        return Label(None, found.end(), True) if found["colon"] else None

    def inside_line(self, text: str, start: int, word_before: str) -> Label | None:
        """A known heading after a single space, as when line breaks were flattened."""
        if word_before.lower() in self._no_heading_after or not self.may_title(text, start):
            return None
        label = self.at(text, start)
        if not (label and label.heading) or self._heading(key(f"{word_before} {text[start : label.end]}")):
            return None
        if label.heading.extent == "row":
            return label
        continues_a_title = word_before.istitle() and word_before.isalpha() and text[start : label.end].istitle()
        return label if label.has_colon and not (continues_a_title and label.heading.means == "historical") else None

    def _whole(self, text: str, found: re.Match[str]) -> Label | None:
        name, has_colon = found["name"], bool(found["colon"])
        if not (has_colon or found["dash"] or name[0].isupper()):
            return None
        heading, side = self._named(name)
        if side and not heading:
            return Label(None, found.end(), has_colon, side)
        if not heading or (heading.needs_colon and not has_colon):
            return None
        # A listed item such as "- Lens" or "2. Family history" needs its colon.
        if not has_colon and found.start("name") > found.start() and text[found.start()] not in "#*=_[":
            return None
        return Label(heading, found.end(), has_colon or bool(found["dash"]), side)

    def _name(self, name: str) -> tuple[Heading | None, Side | None]:
        heading = self._heading(key(name))
        if heading or len(name) >= 32 or len(sides := self._sides.within(name, 0, len(name))) != 1:
            return heading, None
        [(side, start, end)] = sides
        heading = self._heading(rest := key(name[:start] + name[end:]))
        return heading, side if heading or rest in self._side_headings else None

    def _bare_row(self, text: str, start: int) -> Label | None:
        words = self._row_name.match(text, start, start + _LONGEST)
        row = self._row(words[0]) if words else None
        return Label(row[0], start + row[1], False, needs_table=True) if row else None

    def _longest_row(self, words: str) -> tuple[Heading, int] | None:
        """The row whose name these words open with, and that name's length."""
        for word in reversed(list(self._first_word.finditer(words))):
            heading = self._heading(key(words[: word.end()]))
            if heading and heading.extent == "row" and not heading.needs_colon:
                return heading, word.end()
        return None
