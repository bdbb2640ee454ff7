"""The label over a list, which says of each item what it would say in a sentence: "Still to exclude:"."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from nlp_pheno.text.assertion import scope
from nlp_pheno.text.assertion.parsing import Parse
from nlp_pheno.text.mention import Mention
from nlp_pheno.text.segmentation.breaks import Break
from nlp_pheno.text.segmentation.layout import Layout

_LONGEST_LABEL, _LONGEST_ITEM, _MOST_ITEMS = 70, 70, 15
_ITEM = "it"
_OF_A_LIST = ("negated", "uncertain", "hypothetical")


class ListLabel(NamedTuple):
    """A label's place in the note."""

    start: int
    end: int


def label_of(layout: Layout, mention: Mention, parse: Parse, at: int) -> ListLabel | None:
    """The label of the list that a mention is a bare item of, on its own line or over the lines before."""
    text, first = layout.text, mention.sentence[0]
    marks = [
        i
        for i in parse.find(1, at, "colon", "dash")
        if parse.is_content(i - 1) or parse.has(i - 1, "adverb", "auxiliary", "preposition", "determiner")
    ]
    lead = range(marks[-1] + 1 if marks else 0, at)
    is_aside = parse.words[at - 1] == "(" and at > 1
    if is_aside or any(parse.is_finite(index) for index in range(lead.start, min(at + 5, parse.size))):
        return None
    if marks:
        opening = max(parse.find(0, marks[-1], "colon", "semicolon"), default=-1) + 1
        start, end = first + parse.starts[opening], first + parse.ends[marks[-1] - 1]
        is_label = marks[-1] - opening <= (
            9 if parse.has(marks[-1], "colon") else 6 if parse.find(opening, marks[-1], "placeholder") else 3
        )
        return (
            ListLabel(start, end)
            if is_label and 0 < end - start <= _LONGEST_LABEL and (parse.has(marks[-1], "colon") or len(marks) == 1)
            else None
        )
    gaps = (
        gap for gap in layout.breaks_before(first, _MOST_ITEMS * _LONGEST_ITEM // 2) if not _is_numbering(text, gap)
    )
    is_bulleted = None
    for gap, earlier in islice(pairwise(gaps), _MOST_ITEMS):
        line = text[earlier.end : gap.start]
        is_bulleted = gap.is_bullet if is_bulleted is None else is_bulleted
        if gap.is_blank or gap.kind == "sentence" or len(line) > _LONGEST_ITEM or gap.is_bullet != is_bulleted:
            return None
        is_over = (
            is_bulleted and not earlier.is_bullet and len(line.split()) < 6 and not line.lower().startswith("no ")
        ) or "following" in line
        if line.endswith(":") or (is_over and ":" not in line and not line.endswith(".")):
            return ListLabel(earlier.end, gap.start - line.endswith(":"))
        if ":" in line or (not is_bulleted and line.endswith(".")):
            return None
    return None


def _is_numbering(text: str, gap: Break) -> bool:
    """The gap after an item's "2." is no end of a line."""
    number = text[max(gap.start - 4, 0) : gap.start].split()
    return gap.kind != "line" and bool(number) and number[-1].endswith(".") and number[-1][:-1].isdigit()


def said_by_label(
    label: Parse, item: Parse, at: int, kind: str, read: Callable[[str, int, int], Iterable[tuple[str, bool]]]
) -> Iterator[str]:
    """What a label means for the mention at word `at` of an item.

    `read` gives the meanings of a span in a sentence, each with whether a predicate gave it.
    """
    is_bare = scope.is_still_to_come(item, 0, at) if kind in ("procedure", "drug") else scope.governs(item, 0, at)
    opening = [index for index in label.find(0, label.size, "forewarns") if not label.is_content(index - 1) or label.words[index - 1] == "routine"]
    if is_bare and opening and kind != "procedure" and not label.words[opening[0] + 1].startswith("factor"):
        yield "hypothetical"
    for before, after in _around_an_item(label):
        for means, is_predicate in read(f"{before}{_ITEM}{after}", len(before), len(before) + len(_ITEM)):
            # "Risk factors" after a name says that it is only a risk, and over a list it does not.
            if means == "family" or (is_bare and means in _OF_A_LIST and (before or is_predicate)):
                yield means


def _around_an_item(label: Parse) -> Iterator[tuple[str, str]]:
    """The label as a sentence about one item, which takes the place of a word such as "causes", or stands at an end."""
    if found := label.find(0, label.size, "placeholder"):
        word = found[-1] if label.words[found[-1]] in ("following", "these") else found[0]
        yield label.text[: label.starts[word - (label.words[word - 1] == "the")]], label.text[label.ends[word] :]
        return
    # A label that names something else is a topic, and no predicate: "Possible UTI:".
    if not label.is_content(label.size - 1) or label.has(label.size - 1, "predicate", "history", "doubt", "suffers"):
        yield f"{label.text} ", ""
    yield "", f" {label.text}"
