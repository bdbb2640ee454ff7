"""Where lines, cells and sentences end. Each gap is judged by the text close to it, and by nothing else."""

import functools
import re
from dataclasses import dataclass
from typing import Literal

from nlp_pheno.definitions.phrases import wordings
from nlp_pheno.definitions.rules import Rules
from nlp_pheno.text.segmentation.labels import Label, Labels
from nlp_pheno.text.segmentation.side_words import SideWords

Kind = Literal["sentence", "spaces", "wide", "tab", "line"]

_BULLETS = "•·▪●◦‣►➢"
_SEPARATOR = rf"[\s,|{_BULLETS}]"
_LISTED = re.compile(r"[-–*#>](?![\d)])|\(?\d\d?[.)] {0,2}[A-Za-z]|[a-zA-Z][.)]\s|[☐☒☑□■✓✔]|\[[ xX]?\]")
_LAST_WORD = re.compile(r"[\w/.'’]+")
_FIRST_WORD = re.compile(r"[\w/]+")
_NO_GAP = re.compile("")
_QUESTION = re.compile(r"[A-Z](?:[\w/*'-]| (?! )){1,50}\?")
_CAPITALISED = re.compile(r"[A-Z][a-z]")
_ANSWER = re.compile(r"(?i:yes|no)\b")
_PROSE = re.compile(r"\b(?:[Hh]e|[Ss]he|[Tt]here|[Pp]atient) (?:is|was|has|had|did|does|denie[sd])\b[^.]*$")
_WIDE_GAP = re.compile(r"[^\s.]\s\s+(?=\S)")
_TO_LAST_WIDE_GAP = re.compile(rf".*{_WIDE_GAP.pattern}")
# A line at least this long that ends in mid-sentence was probably wrapped.
_WRAPPED_LINE = 50


@dataclass(slots=True)
class Break:
    """The gap from `start` to `end`. The next sentence, and any label, starts at `end`."""

    start: int
    end: int
    kind: Kind
    label: Label | None = None
    is_blank: bool = False
    is_bullet: bool = False


class BreakFinder:
    """Finds the gaps at which lines, cells and sentences end."""

    def __init__(self, rules: Rules, sides: SideWords) -> None:
        self.labels = Labels(rules, sides)
        wording = rules.wording
        self._abbreviations, self._titles = set(wordings(wording.abbreviations)), set(wordings(wording.titles))
        self._run_on_after = set(wordings(wording.run_on_after))
        self._run_on_before = set(wordings(wording.run_on_before))
        rows = "|".join(sorted(word.title() for word in self.labels.row_starts if len(word) > 3))
        label = rf"[A-Z][A-Za-z/&]*+(?: [A-Za-z/&]++){{0,3}}+:|(?:{rows})\b"
        # Every run of separators, but for a plain space or comma and space inside a sentence.
        # The first test is only for speed.
        self._gap = re.compile(
            rf"{_SEPARATOR}(?![a-z](?<=[^.!?] .))(?!(?<=[^.!?] )(?!{_SEPARATOR}|{label}))"
            rf"(?<!{_SEPARATOR}.)(?!(?<=[^.!?:],) (?!{_SEPARATOR}|{label})){_SEPARATOR}*",
            re.DOTALL,
        )

    def gaps(self, text: str, start: int, end: int) -> list[re.Match[str]]:
        """The gaps that start in this range and may be breaks. One at the start of the note carries its first label."""
        gaps = [opening] if start == 0 and not self._gap.match(text) and (opening := _NO_GAP.match(text)) else []
        for gap in self._gap.finditer(text, start, end + 120):
            if gap.start() >= end:
                break
            gaps.append(gap)
        return gaps

    def judge(self, candidate: re.Match[str]) -> Break | None:
        """The break at one of the `gaps`, if it is one."""
        text, gap, (start, end) = candidate.string, candidate[0], candidate.span()
        last = text[start - 1] if start else "\n"
        if gap in (" ", ", ") and start and last not in ".!?" and not (last == ":" and gap == ", "):
            label = self.labels.inside_line(text, end, _word_before(text, start))
            return Break(start, end, "spaces", label) if label and (last != ":" or label.has_colon) else None

        kind, is_blank, is_bullet = _traits(gap, last)
        kind = kind if start else "line"
        is_bullet = is_bullet or (kind != "sentence" and _LISTED.match(text, end) is not None)
        found = Break(start, end, kind, self.labels.at(text, end), is_blank and not is_bullet, is_bullet)
        if is_bullet or not start or gap.count("\n") > 1:
            return found
        word = _word_before(text, start)
        runs_on = word.lower() in self._run_on_after and word != "A" and not self._is_answer(text, start, word)
        if found.label and (found.label.heading or found.label.side):
            if _is_heading(text, found, found.label, runs_on):
                return found
            found.label = None
        return found if self._ends_here(text, found, gap, word, runs_on) else None

    def _ends_here(self, text: str, found: Break, gap: str, word: str, runs_on: bool) -> bool:
        """For a gap with no bullet or heading after it. `runs_on`: the word before it cannot end a sentence."""
        last = text[found.start - 1]
        if last in ".!?":
            return self._ends_sentence(text, found, word)
        if last == ":":
            return found.kind == "line" and "," not in gap and bool(found.label or len(word) < 3 or not runs_on)
        if gap == ",":
            # A line break that became a comma, unlike a list typed without spaces, comes before a capitalised word.
            return bool(_CAPITALISED.match(text, found.end) and (found.label or word.islower()))
        if found.kind == "tab":
            return True
        if runs_on:
            return False
        if text[found.end : found.end + 1].isupper() and (found.label or _QUESTION.match(text, found.end)):
            return True
        return "," not in gap[:2] and not self._is_wrap(text, found)

    def _ends_sentence(self, text: str, gap: Break, word: str) -> bool:
        if text[gap.start - 1] == "?":
            is_prefix = gap.start < 2 or text[gap.start - 2] in " (\n?"
            return not ((is_prefix and gap.end - gap.start == 1) or _ANSWER.match(text, gap.end))
        short = word.lower().rstrip(".")
        # An initial, as in "C. diff", and not a list's "A." or the end of "hepatitis C."
        if len(short) == 1 and short.isalpha() and gap.kind == "sentence" and text[gap.end : gap.end + 1].islower():
            return False
        if short in self._titles or (short in self._abbreviations and not _CAPITALISED.match(text, gap.end)):
            return gap.kind != "sentence" and not text[gap.end : gap.end + 1].islower()
        return not (text[gap.start] == "," and text[gap.end : gap.end + 1].islower() and gap.end - gap.start == 2)

    @staticmethod
    def _is_answer(text: str, start: int, word: str) -> bool:
        """A "no" that ends a line answers a question, unless it opens a sentence or one leads up to it."""
        if word.lower() != "no":
            return False
        before = text[max(start - 60, 0) : start - 2]
        if start == 2 or before.rstrip(" ").endswith("."):
            return False
        return word == "No" or len(re.split(r"[\n\t:?-]|  ", before)[-1].split()) < 2

    def _is_wrap(self, text: str, gap: Break) -> bool:
        if not (first := _FIRST_WORD.match(text, gap.end, gap.end + 30)):
            return False
        if (following := first[0]) in self._run_on_before:
            return True
        if following.istitle():
            return False
        before = text[max(gap.start - 100, 0) : gap.start]
        line = before.rpartition("\n")[2]
        if gap.kind != "line" and (earlier := _TO_LAST_WIDE_GAP.match(line)):
            line = line[earlier.end() :]
        if following.islower() and following not in ("no", "not"):
            return len(line) >= _WRAPPED_LINE - 10 or bool(_PROSE.search(line))
        return len(line) >= _WRAPPED_LINE + 5 and not _LISTED.match(line.lstrip()) and not _WIDE_GAP.search(line)


def _word_before(text: str, end: int) -> str:
    backwards = _LAST_WORD.match(text[end - 50 if end > 50 else 0 : end][::-1])
    return backwards[0][::-1] if backwards else ""


def _is_heading(text: str, gap: Break, label: Label, runs_on: bool) -> bool:
    """A heading's word may only be the next word of a sentence, as in "on the / lens capsule"."""
    is_small = text[gap.end].islower()
    if runs_on and (is_small or (label.needs_table and not label.is_masked)):
        return False
    return gap.kind == "line" or not (label.needs_table and (runs_on or is_small or text[gap.start] == ","))


@functools.lru_cache(maxsize=4096)
def _traits(gap: str, last: str) -> tuple[Kind, bool, bool]:
    """A gap's kind after the sign `last`, whether it holds a blank line, and whether a bullet."""
    is_blank = gap.count("\n") > 1 or gap.count("\r") > 1 or ("\n" not in gap and len(gap) > 3 and gap.isspace())
    return _kind(gap, last), is_blank, bool(gap.strip(" ,|\t\r\n"))


def _kind(gap: str, last: str) -> Kind:
    if "\n" in gap or "\r" in gap or gap == "," or ("," in gap and last in ".:?!"):
        return "line"
    if "\t" in gap or "|" in gap:
        return "tab"
    if len(gap) > 2:
        return "wide"
    return "sentence" if last in ".!?" else "spaces"
