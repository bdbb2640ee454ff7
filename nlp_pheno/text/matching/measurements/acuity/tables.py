"""Acuities in tables, with their line breaks kept or flattened: a column for each eye, or a row for each."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from nlp_pheno.definitions.rules import Side
from nlp_pheno.text.matching.measurements.acuity.tokens import Reading, Token

_LONGEST_TITLE = 14
_OTHER_EYE: dict[Side | None, Side] = {"right": "left", "left": "right"}
_UNKNOWN_COLUMN = Token("test", 0, 0, "an unknown column", condition="unknown")


def read_columns(text: str, tokens: Iterator[Token]) -> list[Reading]:
    """The values under a header such as "Right Left", in rows such as "Dist ph cc"."""
    rest = (token for token in tokens if token.kind not in ("break", "comma"))
    words = list(islice(rest, _LONGEST_TITLE))
    first = next((n for n, it in enumerate(words) if it.side or it.kind in ("value", "other")), None)
    if first is None or not words[first].side:
        return []
    words += rest
    header, end = [], first
    while end < len(words) and (words[end].side or words[end].text.lower() == "eye"):
        header += [words[end]] if words[end].side else []
        end += 1
    if len(header) < 2 or {it.side for it in header[:2]} != {"right", "left"}:
        return []
    readings = []
    between = text[header[0].end : header[1].start]
    for label, cells, row_end in _rows(text, words[end:], len(header), between):
        for cell, side in zip(cells, _columns(text, header, label, cells, row_end), strict=True):
            reading = Reading(cell, side, in_table=True)
            reading.take(words[:first])
            reading.take(label)
            readings.append(reading)
    return readings


def _rows(text: str, words: list[Token], width: int, between: str) -> Iterator[tuple[list[Token], list[Token], int]]:
    """Each row's label and cells, and where its text ends. `between` is what parts the header's cells."""
    # Where one space parts the cells, a longer run of them is a flattened line break.
    line_break = re.compile(r"\n\s*\n\s*\n" if "\n" in between else r"\n|\s{3}" if between == " " else r"\n")
    index = 0
    while index < len(words):
        start = index
        while index < len(words) and (words[index].kind == "test" or words[index].is_name):
            if index > start and re.search(r"\n|\s{3}", text[words[index - 1].end : words[index].start]):
                start = index
            index += 1
        label, cells = words[start:index], list[Token]()
        if not label:
            return
        while index < len(words) and words[index].kind not in ("test", "other") and not words[index].is_name:
            token, gap = words[index], text[words[index - 1].end : words[index].start]
            is_remark = (
                token.kind in ("link", "word", "number") and token.start - cells[-1].end < 15 if cells else False
            )
            if line_break.search(gap) or (len(cells) == width and not is_remark):
                break
            is_unread = token.kind == "mask" or (token.kind == "number" and "/" in token.text)
            if token.is_cell or (is_unread and gap[-1:].isspace() and len(cells) < width):
                cells.append(token)
            index += 1
        yield label, cells, words[index - 1].end


def _columns(text: str, header: list[Token], label: list[Token], cells: list[Token], end: int) -> list[Side | None]:
    """The side of each cell. In a row with an empty cell, only the separators can tell it."""
    if len(cells) == len(header) or (len(cells) == 2 and header[-1].side == "both"):
        return [column.side for column in header[: len(cells)]]
    if len(cells) != 1:
        return [None] * len(cells)
    between, lead = text[header[0].end : header[1].start], text[label[-1].end : cells[0].start].lstrip(":")
    column = None
    if mark := next((mark for mark in "|\t" if mark in between), None):
        column = lead.count(mark) // between.count(mark) - 1
    elif "\n" in text[header[-1].end : label[0].start] and "  " in between and "\n" not in between:
        apart = [abs(_indent(text, it.start) - _indent(text, cells[0].start)) for it in header]
        column = apart.index(min(apart)) if 2 * min(apart) < header[1].start - header[0].start else None
    elif between == " " and lead == "  ":
        column = 1
    elif between == " " and lead == " ":
        # The empty second cell leaves one space more than a line break does.
        before = text[max(label[0].start - 20, 0) : label[0].start]
        gap, after = len(before) - len(before.rstrip()), text[end : end + 20].lstrip("+-)")
        is_longer = gap > 1 and after.startswith(" " * (gap + 1))
        column = 0 if is_longer or re.match(r" +\r?\n", after) else None
    return [header[column].side if column is not None and 0 <= column < len(header) else None]


def _indent(text: str, position: int) -> int:
    return position - text.rfind("\n", max(position - 200, 0), position)


def read_rows(text: str, tokens: list[Token]) -> list[Reading]:
    """The values in rows that open with an eye, under two or more headings such as "Dist VA" and "Near VA"."""
    first = next((n for n, token in enumerate(tokens) if token.kind in ("side", "value", "word", "comma")), None)
    if first is None or not tokens[first].side or len(headings := _headings(tokens[:first])) < 2:
        return []
    rows: list[tuple[Token, Side | None, list[Token]]] = []
    for before, token in pairwise(tokens[first - 1 :]):
        # De-identifiers mask OS. The row after one eye's is the other's.
        is_masked_eye = token.text == "**" and before.kind == "break" and len(rows) == 1 and len(before.text) > 2
        if token.kind == "side" or is_masked_eye:
            rows.append((token, _OTHER_EYE.get(rows[0][1]) if is_masked_eye else token.side, []))
        elif token.is_name and token.correction != "best":
            break
        elif token.is_cell or token.text == "**" or token.condition:
            rows[-1][2].append(token)
    refraction = [token for token in tokens[:first] if token.correction == "best" and not token.is_name]
    readings = []
    for eye, side, row in rows:
        cells = [token for token in row if token.kind != "test"]
        for index, cell in enumerate(cells):
            reading = Reading(cell, side, in_table=True)
            reading.take(refraction)
            if "\t" in text[eye.end : cell.start] and not refraction:
                reading.take(headings[min(text.count("\t", eye.end, cell.start), len(headings)) - 1])
            elif index < len(headings) and (index == 0 or len(cells) == len(headings)):
                reading.take(headings[index])
            else:
                later = [token for heading in headings[index:] for token in heading]
                is_known = later and all(it.condition in (None, "distance", "unknown") for it in later)
                reading.take(later if is_known else [_UNKNOWN_COLUMN])
            reading.take([token for token in row[: row.index(cell)][-1:] if token.condition])
            readings.append(reading)
    return readings


def _headings(tokens: list[Token]) -> list[list[Token]]:
    """The words of each column that holds acuities. A title has no test, and a lens's columns have no name."""
    headings: list[list[Token]] = [[]]
    for token in tokens:
        last = headings[-1]
        is_part = (token.kind == "test" or token.is_name) and (token.correction != "best" or "va" in token.text.lower())
        repeats = token.condition and any(it.condition or it.is_name for it in last)
        repeats = repeats or (token.correction and any(it.correction and it.correction != "pinhole" for it in last))
        if not is_part or repeats:
            headings.append([])
        if is_part:
            headings[-1].append(token)
    headings = [heading for heading in headings if any(token.kind == "test" for token in heading)]
    # Under "Near vision", the headings "sc" and "cc" are at near too.
    for before, heading in pairwise(headings):
        if not any(token.condition or token.is_name for token in heading):
            heading += [token for token in before if token.condition]
    return headings
