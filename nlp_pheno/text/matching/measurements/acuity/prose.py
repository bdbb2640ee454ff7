"""The eye and the test of each acuity in prose or in lines, as in "OD 20/40 PH 20/25" and "20/30 at near OS"."""

from collections.abc import Iterator
from itertools import pairwise

from nlp_pheno.text.matching.measurements.acuity.tokens import Reading, Token

_GAPS = ("comma", "break")
# Between two values, these say that the second is the same eye's.
_SAME_EYE = ("from", "to", "->", "-->", "→", "(")
_AFTER_A_VALUE = ("with", "w", "at", "on", "for", "in", "under", "by")


def read_prose(tokens: list[Token]) -> list[Reading]:
    """A reading for each value and each blank."""
    places = [index for index, token in enumerate(tokens) if token.is_cell]
    gaps = [tokens[start + 1 : end] for start, end in pairwise([-1, *places, len(tokens)])]
    readings = [Reading(tokens[place]) for place in places]
    if readings:
        eyes = _eyes(tokens, [reading.token for reading in readings], gaps)
        for reading, eye in zip(readings, eyes, strict=True):
            reading.side = eye.side if eye else None
        _take_tests(readings, eyes, gaps)
    return readings


def _clauses(tokens: list[Token]) -> Iterator[list[Token]]:
    """Each with the gap that ends it."""
    start = 0
    for index, token in enumerate(tokens):
        if token.kind in _GAPS or index == len(tokens) - 1:
            yield tokens[start : index + 1]
            start = index + 1


def _has(tokens: list[Token], *kinds: str) -> bool:
    return any(token.kind in kinds for token in tokens)


def _eyes(tokens: list[Token], cells: list[Token], gaps: list[list[Token]]) -> list[Token | None]:
    """For each cell, the word that names its eye."""
    sides = [token for token in tokens if token.kind == "side"]
    are_apart = len(sides) == len(cells) == 2 and not _has(gaps[1], "side")
    # As in "20/30 and 20/60 in the right and left eyes".
    is_in_order = are_apart and (sides[1].start < cells[0].start or sides[0].start > cells[1].start)
    if is_in_order and {side.side for side in sides} == {"right", "left"} and not _is_linked(gaps[1]):
        return list(sides)
    found: dict[int, Token | None] = {}
    waiting: Token | None = None
    open_cells: list[Token] = []
    for clause in _clauses(tokens):
        own, named = [it for it in clause if it.is_cell], [it for it in clause if it.kind == "side"]
        if own:
            # In "OD  20/40 OS  20/30" the gaps part each side from its value.
            is_led = waiting and named and own[0].start < named[0].start and not any(map(_is_name, clause))
            is_led = is_led and tokens[tokens.index(clause[0]) - 1].kind == "break"
            if waiting and (is_led or not named):
                clause.insert(0, waiting)
            found |= _in_clause(clause)
            waiting = named[-1] if is_led and named[-1].start > own[-1].start else None
            open_cells = [cell for cell in own if not found.get(cell.start)]
        elif named:
            is_plain = not _has(clause, "word") and len({side.side for side in named}) == 1
            if is_plain and open_cells and not any(token.is_name and token.kind != "test" for token in clause):
                found |= {cell.start: named[0] for cell in open_cells}
                open_cells = []
            else:
                is_subject = len(named) == 1 and any(token.is_name for token in clause)
                waiting = named[0] if is_plain or is_subject else None
        if clause[-1].kind == "break":
            open_cells = []
    eyes = [found.get(cell.start) for cell in cells]
    for index in range(1, len(cells)):
        # In "PH 20/25, 20/30" the two are a pair, not more of the last eye.
        is_pair = index + 1 < len(cells) and not eyes[index + 1] and not _is_linked(gaps[index + 1])
        if not eyes[index] and _is_linked(gaps[index]) and not is_pair:
            has_new_name = _has(gaps[index], "break") and any(_is_name(token) for token in gaps[index])
            eyes[index] = None if has_new_name else eyes[index - 1]
    for index in range(len(cells) - 1, 0, -1):
        eye = eyes[index]
        if eye and eye.start > cells[index].start and _is_linked(gaps[index]) and not _has(gaps[index], "break"):
            eyes[index - 1] = eyes[index - 1] or eye
    return eyes


def _in_clause(clause: list[Token]) -> dict[int, Token | None]:
    """Sides stand either all before their values or all after them."""
    items = [token for token in clause if token.is_cell or token.kind == "side"]
    leads = items[0].kind == "side"
    # In "ERM OS - VA 20/20 OU" the first side is something else's.
    if leads and items[-1].kind == "side" and any(it.is_name and items[0].start < it.start for it in clause):
        leads = any(it.is_name and it.start < items[0].start for it in clause) or _has_word_before(clause, items[-1])
    # In "VA poor OD 20/25 OS" it is that of a value that could not be read.
    first = clause.index(items[0])
    if leads and items[-1].kind == "side" and _has(clause[:first][-1:], "word", "number", "mask"):
        leads = not any(token.is_name for token in clause[:first]) and _has_word_before(clause, items[-1])
    found: dict[int, Token | None] = {}
    eye: Token | None = None
    is_first = True
    for token in clause if leads else reversed(clause):
        if token.kind == "side":
            eye, is_first = token, True
        elif token.is_cell:
            # A further value is this eye's only if it is linked to the one that is.
            found[token.start], is_first = eye if is_first else None, False
        elif token.kind == "word" and not leads:
            eye = None
    return found


def _has_word_before(clause: list[Token], side: Token) -> bool:
    last = max(index for index, token in enumerate(clause) if token.is_cell)
    return _has(clause[last : clause.index(side)], "word")


def _is_linked(gap: list[Token]) -> bool:
    return any(token.condition or token.correction or token.text.lower() in _SAME_EYE for token in gap)


def _is_name(token: Token) -> bool:
    """Of acuity itself, such as VAcc, and not only of a test, such as pinhole."""
    return token.is_name and (token.kind != "test" or "va" in token.text.lower())


def _take_tests(readings: list[Reading], eyes: list[Token | None], gaps: list[list[Token]]) -> None:
    """A value with no test of its own has that of the value before it, or of that eye's first value."""
    # In "20/200 sc 20/40 cc" each test follows its value.
    tests_follow = not _has(gaps[0], "test") and _has(next(_clauses(gaps[-1]), []), "test")
    parts = [_parted(gap, tests_follow, index == len(gaps) - 2) for index, gap in enumerate(gaps[1:])]
    first = readings[0]
    for index, reading in enumerate(readings):
        leading, trailing = _label(parts[index - 1][1] if index else gaps[0]), parts[index][0]
        is_same_eye = index > 0 and eyes[index] is eyes[index - 1] and _is_linked(gaps[index])
        if index and not any(map(_is_name, leading)):
            source = readings[index - 1] if is_same_eye else first
            reading.condition, reading.correction = source.condition, source.correction
        reading.take([*leading, *trailing])
        if not is_same_eye or any(map(_is_name, leading)):
            # In "20/40 OD and 20/60 OS at near" the test is of both.
            is_pair = index and {reading.side, first.side} == {"right", "left"} and not _has(gaps[index], "break")
            if is_pair and not (first.condition or first.correction or _has(leading, "test")):
                first.take(trailing)
            first = reading


def _parted(gap: list[Token], tests_follow: bool, is_last: bool) -> tuple[list[Token], list[Token]]:
    """What the tokens after a value say of that value, and what they say of the next."""
    clause = next(_clauses(gap), [])
    is_closed = is_last or (bool(clause) and clause[-1].kind in _GAPS)
    end = 0
    for index, token in enumerate(clause):
        is_foreign = token.kind == "word" and token.text.lower() not in _AFTER_A_VALUE
        if is_foreign or token.condition == "reference" or token.text.lower() in _SAME_EYE:
            break
        if token.kind == "test":
            is_phrase = token.text.lower().startswith(("with", "w/", "un"))
            is_phrase |= index > 0 and clause[index - 1].text.lower() in _AFTER_A_VALUE
            leads_on = token.correction != "uncorrected" and any(it.text == "to" for it in clause[index + 1 :][:1])
            is_next = not is_last and (_is_name(token) or (token is gap[-1] and not tests_follow))
            if leads_on or is_next or not (is_closed or is_phrase or tests_follow or end == index > 0):
                break
            end = index + 1
    return [token for token in gap[:end] if token.kind == "test"], gap[end:]


def _label(gap: list[Token]) -> list[Token]:
    """The tokens that describe the next value: not a form's empty field, nor a complaint before the name."""
    label: list[Token] = []
    clauses = list(_clauses(gap))
    for clause in clauses:
        if any(map(_is_name, clause)) and (_has(label, "word") or any(map(_is_name, label))):
            label = [token for token in label if token.condition and not _has(label, "word", "mask")]
        label += clause
        is_field = _has(clause, "side", "mask") and _has(clause, "test") and clause[-1].kind == "break"
        if is_field and clause is not clauses[-1] and _has(clauses[-1], "test"):
            label = []
    return label
