"""Where lines, cells and sentences end. Each gap is judged by the text close to it, and by nothing else."""

import re
from dataclasses import dataclass
from typing import Literal

from nlp_pheno.definitions.phrases import expand
from nlp_pheno.definitions.rules import Rules
from nlp_pheno.text.labels import Label, Labels
from nlp_pheno.text.side_words import SideWords

Kind = Literal["sentence", "spaces", "wide", "tab", "line"]

_BULLETS = "•·▪●◦‣►➢"
_SEPARATOR = rf"[\s,{_BULLETS}]"
_LISTED = re.compile(r"[-–*#>](?![\d)])|\(?\d\d?[.)] {0,2}[A-Za-z]|[a-zA-Z][.)]\s|[☐☒☑□■✓✔]|\[[ xX]?\]")
_LAST_WORD = re.compile(r"[\w/.'’]*")
_FIRST_WORD = re.compile(r"[\w/]*")
_QUESTION = re.compile(r"[A-Z](?:[\w/*'-]| (?! )){1,50}\?")
_CAPITALISED = re.compile(r"[A-Z][a-z]")
_ANSWER = re.compile(r"(?i:yes|no)\b")
_PROSE = re.compile(r"\b(?:[Hh]e|[Ss]he|[Tt]here|[Pp]atient) (?:is|was|has|had|did|does|denie[sd])\b[^.]*$")
_WIDE_GAP = re.compile(r"[^\s.]\s\s+(?=\S)")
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
    def __init__(self, rules: Rules, sides: SideWords) -> None:
        self._labels = Labels(rules, sides)
        self._abbreviations, self._run_on_after, self._run_on_before = (
            {wording for phrase in phrases for wording in expand(phrase)}
            for phrases in (rules.wording.abbreviations, rules.wording.run_on_after, rules.wording.run_on_before)
        )
        self._titles = {wording for phrase in rules.wording.titles for wording in expand(phrase)}
        rows = "|".join(sorted(word.title() for word in self._labels.row_starts if len(word) > 3))
        label = rf"(?=[A-Z*])(?:[A-Z][A-Za-z/&]*(?: [A-Za-z/&]+){{0,3}}:|(?:{rows})\b)"
        # Every run of separators, but for a plain space or comma and space inside a sentence.
        self._gap = re.compile(
            rf"{_SEPARATOR}(?<!{_SEPARATOR}.)"
            rf"(?!(?<=[^.!?][ \xa0])(?!{_SEPARATOR}|{label}))(?!(?<=[^.!?:],) (?!{_SEPARATOR}|{label})){_SEPARATOR}*",
            re.DOTALL,
        )

    def between(self, text: str, start: int, end: int) -> list[Break]:
        """The breaks that start in this range. One at the start of the note carries its first label."""
        breaks = []
        if start == 0 and not self._gap.match(text):
            breaks.append(Break(0, 0, "line", self._labels.at(text, 0), is_bullet=bool(_LISTED.match(text))))
        for gap in self._gap.finditer(text, start, end + 120):
            if gap.start() >= end:
                break
            if found := self._judge(text, gap[0], *gap.span()):
                breaks.append(found)
        return breaks

    def _judge(self, text: str, gap: str, start: int, end: int) -> Break | None:
        last = text[start - 1] if start else "\n"
        word = _LAST_WORD.match(text[max(start - 20, 0) : start][::-1])[0][::-1]  # type: ignore[index]
        if gap in (" ", ", ", "\xa0") and start and last not in ".!?" and not (last == ":" and gap == ", "):
            label = self._labels.inside_line(text, end, word)
            return Break(start, end, "spaces", label) if label and (last != ":" or label.has_colon) else None

        kind = _kind(gap, last) if start else "line"
        is_blank = gap.count("\n") > 1 or gap.count("\r") > 1 or ("\n" not in gap and len(gap) > 3 and "," not in gap)
        is_bullet = bool(gap.strip(" ,\t\r\n\xa0")) or (kind != "sentence" and bool(_LISTED.match(text, end)))
        label = self._labels.at(text, end)
        found = Break(start, end, kind, label, is_blank and not is_bullet, is_bullet)
        if is_bullet or not start or gap.count("\n") > 1:
            return found
        runs_on = word.lower() in self._run_on_after and word != "A" and not self._is_answer(text, start, word)
        if label and (label.heading or label.side) and not (runs_on and text[end].islower()):
            is_doubtful = label.needs_table and (runs_on or gap[0] == "," or text[end].islower()) and kind != "line"
            if not is_doubtful and not (runs_on and label.needs_table and not label.is_masked):
                return found
            found.label = None
        if last in ".!?":
            return found if self._ends_sentence(text, found, word) else None
        if last == ":":
            return found if kind == "line" and "," not in gap and (label or len(word) < 3 or not runs_on) else None
        if gap == ",":
            return (
                found
                if text[end : end + 2].istitle() and (label or word.islower()) and text[end + 1 : end + 2].islower()
                else None
            )
        if kind == "tab":
            return found
        if runs_on:
            return None
        if text[end : end + 1].isupper() and (label or _QUESTION.match(text, end)):
            return found
        return None if "," in gap[:2] or self._is_wrap(text, found) else found

    def _ends_sentence(self, text: str, gap: Break, word: str) -> bool:
        if text[gap.start - 1] == "?":
            is_prefix = gap.start < 2 or text[gap.start - 2] in " (\n?"
            return not ((is_prefix and gap.end - gap.start == 1) or _ANSWER.match(text, gap.end))
        short = word.lower().rstrip(".")
        if short in self._titles or (short in self._abbreviations and not _CAPITALISED.match(text, gap.end)):
            return gap.kind != "sentence" and not text[gap.end : gap.end + 1].islower()
        return not (text[gap.start] == "," and text[gap.end : gap.end + 1].islower() and gap.end - gap.start == 2)

    @staticmethod
    def _is_answer(text: str, start: int, word: str) -> bool:
        """A "no" that ends a line answers a question, unless it opens a sentence or one leads up to it."""
        if word.lower() != "no":
            return False
        before = text[max(start - 60, 0) : start - 2]
        if word == "No":
            return not (start == 2 or before.rstrip(" ").endswith("."))
        return len(re.split(r"[\n\t:?-]|  ", before)[-1].split()) < 2

    def _is_wrap(self, text: str, gap: Break) -> bool:
        following = _FIRST_WORD.match(text, gap.end, gap.end + 30)[0]  # type: ignore[index]
        if following in self._run_on_before:
            return True
        if not following or following.istitle():
            return False
        before = text[max(gap.start - 100, 0) : gap.start]
        line = before.rpartition("\n")[2]
        if gap.kind != "line":
            line = _WIDE_GAP.split(line)[-1]
        if following.islower() and following not in ("no", "not"):
            return len(line) >= _WRAPPED_LINE - 10 or bool(_PROSE.search(line))
        return len(line) >= _WRAPPED_LINE + 5 and not _LISTED.match(line.lstrip()) and not _WIDE_GAP.search(line)


def _kind(gap: str, last: str) -> Kind:
    if "\n" in gap or "\r" in gap or gap == "," or ("," in gap and last in ".:?!"):
        return "line"
    if "\t" in gap:
        return "tab"
    if len(gap) > 2:
        return "wide"
    return "sentence" if last in ".!?" else "spaces"
