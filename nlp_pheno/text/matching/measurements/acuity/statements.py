"""How far the values of one name reach, and which fractions among them are dates."""

import re
from collections.abc import Iterator
from itertools import pairwise

from nlp_pheno.definitions.acuity import scale_in
from nlp_pheno.text.matching.measurements.acuity.tokens import Token, is_power

_MOST_WORDS = 10
_BEFORE_A_DATE = frozenset(("on", "in", "since", "for", "by", "until", "x"))
_ABBREVIATED = re.compile(r"[A-Z]{2,3}\b")


def statement(tokens: Iterator[Token], is_named: bool) -> list[Token]:
    """The tokens to the end of a name's sentence, and of the lines after it that hold only sides, tests and values.

    Words on another subject may stand only in the line of a name or a value. With no name, none may come first.
    """
    taken: list[Token] = []
    words, allowed = 0, _MOST_WORDS if is_named else 0
    for token in tokens:
        if token.kind == "other":
            break
        if token.kind == "value" or (token.is_name and is_named):
            words, allowed = 0, _MOST_WORDS
        elif token.kind == "break":
            if words and not any(each.kind == "value" or each.is_name for each in _last_line(taken)):
                break
            words, allowed = 0, 0
        elif token.kind == "word" and (words := words + 1) > allowed:
            break
        taken.append(token)
    _drop_look_alikes(taken)
    _mark_lenses(taken)
    return taken


def _last_line(tokens: list[Token]) -> list[Token]:
    return tokens[max((n for n, token in enumerate(tokens) if token.kind == "break"), default=0) :]


def is_in_feet(token: Token) -> bool:
    return token.kind == "value" and re.match(r"20 ?/", token.text) is not None


def could_be_date(token: Token) -> bool:
    """As 6/12 could, and 3/60."""
    return token.kind == "value" and re.match(r"(?:\d|1[0-2]) ?/ ?\d\d?(?![\d.])$", token.text) is not None


def _drop_look_alikes(tokens: list[Token]) -> None:
    """A value that could be something else must follow a name, a side or another value with no other word between."""
    has_feet = any(map(is_in_feet, tokens))
    is_tied = False
    for index, token in enumerate(tokens):
        before, after = tokens[max(index - 2, 0) : index], tokens[index + 1 : index + 3]
        if token.kind == "value":
            last = before[-1] if before else token
            if could_be_date(token):
                labels_value = bool(after) and could_be_date(after[0]) and after[0].start - token.end > 1
                is_dropped = has_feet or not is_tied or last.text.lower() in _BEFORE_A_DATE
                is_dropped |= labels_value and last.is_name
            elif "/" in token.text:
                # As in "vision stable, Goldmann 20/20".
                is_dropped = [each.kind for each in before] == ["comma", "word"] and before[1].text[0].isupper()
            elif token.text[0].isalpha():
                is_loose = not (is_tied or any(each.side or each.is_name for each in after[:1]))
                # After the acuities, "CF full" and "LP showed" open a sentence on another subject.
                if last.kind == "break" and last.text.strip(" \t|") and [each.kind for each in after[:1]] == ["word"]:
                    is_loose |= "." in last.text or any(each.kind == "value" for each in tokens[:index])
                is_dropped = (is_loose or last.text in _BEFORE_A_DATE) and _ABBREVIATED.match(token.text) is not None
            else:
                is_dropped = last.kind == "word" and not any(scale_in(each.text) for each in after[:1])
            # A second notation in brackets, as in "6/12 (0.3 logMAR)", is the same value.
            is_aside = last.text == "(" and before[0].kind == "value" and before[0].text[:2] != token.text[:2]
            if is_aside and abs((before[0].value or 0) - (token.value or 0)) < 0.05:
                token.kind = "blank"
            elif is_dropped:
                token.kind = "number"
        if token.kind in ("value", "side", "test") or token.is_name:
            is_tied = True
        elif token.kind == "word":
            is_tied = False


def _mark_lenses(tokens: list[Token]) -> None:
    """A value after lens powers is a refraction's. After the reading add, which follows the axis, it is at near."""
    has_lens = False
    tokens = [token for token in tokens if token.kind != "break" or "\n" in token.text]
    for index, (token, following) in enumerate(pairwise(tokens)):
        last = tokens[index - 1]
        if is_power(token) and following.is_cell and index and token.text[0] == "+":
            is_axis = last.kind == "number" and last.text.isdigit()
            if last.text.lower() == "add" or (has_lens and (is_axis or last.is_cell or last.correction == "best")):
                token.kind, token.condition = "test", "near"
                continue
        if token.kind == "side":
            has_lens = False
        elif is_power(token):
            has_lens, token.correction = True, "best"
