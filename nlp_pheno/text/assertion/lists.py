"""The label over a list, which says of each item what it would say in a sentence: "Still to exclude:"."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, pairwise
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


class ListItem(NamedTuple):
    """All that a label's meaning depends on in one of its items."""

    kind: str
    is_bare: bool
    """The item is the mention itself, and not something about it."""
    is_cause: bool


def label_of(layout: Layout, mention: Mention, parse: Parse, at: int) -> ListLabel | None:
    """The label of the list that a mention is a bare item of, on its own line or over the lines before."""
    marks = parse.find(1, at, "colon", "dash")
    lead = range(marks[-1] + 1 if marks else 0, min(at + 5, parse.size))
    if (at > 1 and parse.words[at - 1] == "(") or any(map(parse.is_finite, lead)):
        return None
    return _on_its_line(parse, marks, mention.sentence[0]) if marks else _over_its_lines(layout, mention.sentence[0])


def _on_its_line(parse: Parse, marks: list[int], offset: int) -> ListLabel | None:
    """A dash also parts unrelated statements, so the label before one is short and opens the sentence."""
    mark = marks[-1]
    first = max(parse.find(0, mark, "colon", "semicolon"), default=-1) + 1
    if parse.has(mark, "colon"):
        most = 9
    else:
        most = 0 if len(marks) > 1 else 6 if parse.find(first, mark, "placeholder", "predicate") else 3
    start, end = parse.starts[first], parse.ends[mark - 1]
    return (
        ListLabel(offset + start, offset + end) if 0 < mark - first <= most and end - start <= _LONGEST_LABEL else None
    )


def _over_its_lines(layout: Layout, start: int) -> ListLabel | None:
    """Go up the lines that look like the mention's own, to one that announces them."""
    text, is_bulleted = layout.text, None
    breaks = layout.breaks_before(start, _MOST_ITEMS * _LONGEST_ITEM // 2)
    gaps = (gap for gap in breaks if not _is_numbering(text, gap))
    if not (nearest := next(gaps, None)) or nearest.kind == "sentence":
        return None
    for gap, earlier in islice(pairwise(chain([nearest], gaps)), _MOST_ITEMS):
        line = text[earlier.end : gap.start]
        is_item, is_after_item = _is_set_off(text, gap), _is_set_off(text, earlier)
        is_bulleted = is_item if is_bulleted is None else is_bulleted
        if gap.kind == "sentence" or len(line) > _LONGEST_ITEM or is_item != is_bulleted:
            return None
        if line.endswith(":") and (is_item or not gap.is_blank):
            return ListLabel(earlier.end, gap.start - 1)
        if gap.is_blank:
            return None
        # A line that ends in "for" runs on into the first item.
        if (opening := line.partition("\n")[0]) != line and opening.rstrip().endswith((" for", " of")):
            return ListLabel(earlier.end, earlier.end + len(opening.rstrip()))
        if ":" in line or (line.endswith(".") and not (is_bulleted and is_after_item)):
            return None
        words = line.lower().split() or [""]
        is_title = len(words) < 8 and words[0] != "no" and line[:1].isupper()
        if "following" in words or (is_bulleted and not is_after_item and (is_title or words[-1] in ("of", "for"))):
            return ListLabel(earlier.end, gap.start)
    return None


def _is_set_off(text: str, gap: Break) -> bool:
    """Whether the line after a gap has a bullet or is indented."""
    return gap.is_bullet or ("\n" in text[gap.start : gap.end] and text[gap.end - 1] in " \t")


def _is_numbering(text: str, gap: Break) -> bool:
    """The gap after an item's "2." is no end of a line."""
    if gap.kind == "line" or text[gap.start - 1] != ".":
        return False
    return text[max(gap.start - 4, 0) : gap.start].split()[-1][:-1].isdigit()


def list_item(parse: Parse, at: int, kind: str) -> ListItem:
    """The item whose mention is at word `at`."""
    is_bare = scope.is_still_to_come(parse, 0, at) if kind in ("procedure", "drug") else scope.governs(parse, 0, at)
    return ListItem(kind, is_bare, bool(parse.find(0, at, "causal")))


def said_by_label(
    label: Parse, item: ListItem, read: Callable[[str, int, int], Iterable[tuple[str, bool]]]
) -> Iterator[str]:
    """What a label means for the mention in an item.

    `read` gives the meanings of a span in a sentence, each with whether a predicate gave it.
    """
    kind, is_bare, is_cause = item
    opening = [
        index
        for index in label.find(0, label.size, "forewarns")
        if not label.is_content(index - 1) or label.words[index - 1] == "routine"
    ]
    if is_bare and opening and kind != "procedure" and not label.words[opening[0] + 1].startswith("factor"):
        yield "hypothetical"
    if is_bare and kind == "condition" and label.has(0, "wards_off") and not is_cause:
        yield "hypothetical"
    is_order = any(
        label.has(index, "verb_form", "predicate") for index in label.find(0, label.size, "ordering")
    ) and label.find(0, label.size, "assay", "test")
    if is_bare and is_order and kind != "procedure":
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
        if not label.has(word + 1, "subject", "relativiser"):
            return
    # A label that names something else is a topic, and no predicate: "Possible UTI:".
    if not label.is_content(label.size - 1) or (
        label.has(label.size - 1, "predicate", "history", "doubt", "suffers")
        and not label.has(label.size - 1, "notable")
    ):
        yield f"{label.text} ", ""
    yield "", f" {label.text}"
