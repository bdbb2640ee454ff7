"""A test for a disease. That it was ordered says nothing, and its result decides."""

import re

from nlp_pheno.definitions.rules import TEST_RESULT
from nlp_pheno.text.assertion import scope
from nlp_pheno.text.assertion.claims import Claim
from nlp_pheno.text.assertion.parsing import Parse, Range
from nlp_pheno.text.mention import Reason

_REACH = 20
# As in "HIV 1/2 antibody".
_TYPES = re.compile(r"1[/&+]2")


def tested(parse: Parse, mention: Range) -> Claim | None:
    """What a sentence says of a mention that a test was for. "Tests for A and B were negative" denies both."""
    if not (parse.holds("test", "assay", "specimen", "routine_test") or "work" in parse.words):
        return None
    test = _test_for(parse, mention[0])
    test = _test_of(parse, mention) if test is None else test
    listed = _listed_among_tests(parse, mention) if test is None else None
    test = listed if test is None else test
    if test is None or parse.has(mention[1], "aspect"):
        return None
    if test < mention[0] and (before := parse.find(max(test - 2, 0), test, "negative_result")):
        return _claim("negated", parse, before[0])
    if result := _result(parse, mention[1]):
        if not parse.has(result, "positive_result"):
            return _claim("negated", parse, result)
        # Of several, a positive result does not say which.
        joints = [i for i in range(min(test, mention[1]), result - 1) if parse.words[i] in (",", "or")]
        return None if any(parse.is_content(i + 1) for i in joints) else _claim("affirmed", parse, result)
    is_ordered = parse.find(max(mention[0] - _REACH, 0), min(mention[1] + _REACH, parse.size), "ordering")
    is_assay_for = test < mention[0] and parse.has(test, "assay")
    is_untold = is_ordered or is_assay_for or listed is not None or _is_only_named(parse, mention, test)
    return _claim("hypothetical", parse, test) if is_untold else None


def _ends_item(parse: Parse, index: int) -> bool:
    return index >= parse.size or parse.words[index] in (",", ".", ";", "and")


def _is_only_named(parse: Parse, mention: Range, test: int) -> bool:
    """Whether a test's name is a whole line or item, as in a list of orders, with no word on what it showed."""
    if test < mention[1] or not (mention[0] == 0 or parse.has(mention[0] - 1, "comma", "colon")):
        return False
    end = test
    while parse.has(end, "assay") or parse.words[end] == "/":
        end += 1
    is_told = parse.find(0, parse.size, "positive_result", "notable", "history", "auxiliary", "shows")
    return _ends_item(parse, end) and not is_told


def _listed_among_tests(parse: Parse, mention: Range) -> int | None:
    """The routine test in "will check HIV, RPR" or "Labs: CBC, HIV", where the mention is one more bare item."""
    first, last = max(mention[0] - _REACH, 0), min(mention[1] + _REACH, parse.size)
    if not (_ends_item(parse, mention[1]) and (tests := parse.find(first, last, "routine_test"))):
        return None
    leads = parse.find(first, mention[0], "ordering", "test")
    if not leads or parse.find(leads[-1], mention[0], "preposition", "semicolon", "dash", "bracket", "shows", "result"):
        return None

    def opens_item(index: int) -> bool:
        return index - 1 == leads[-1] or parse.words[index - 1] in (",", ":", "and")

    items = (test for test in tests if test > leads[0] and opens_item(test) and _ends_item(parse, test + 1))
    return next(items, None) if opens_item(mention[0]) else None


def _test_of(parse: Parse, mention: Range) -> int | None:
    """The word for the test in "HIV and syphilis serology"."""
    if _TYPES.fullmatch(parse.words[mention[1]]):
        mention = mention[0], mention[1] + 1
    first = mention[1] + (parse.words[mention[1]] == "and")
    for index in range(first, first + 2 + (first > mention[1])):
        if parse.has(index, "assay") and (index > first or first == mention[1]):
            return None if scope.is_taken_for_granted(parse, parse.clause(mention[0])[0], mention[0]) else index
        if not parse.is_content(index) or (first > mention[1] and parse.has(index, "specimen", "verb_form")):
            break
    return None


def _test_for(parse: Parse, at: int) -> int | None:
    """The word for the test or specimen in "stool was sent for A, B or C", if the mention is one of those."""
    first = max(parse.clause(at)[0] - 2, at - _REACH, 0)
    link = max((index for index in parse.find(first, at, "preposition") if parse.words[index] != "of"), default=-1)
    if parse.words[link] != "for" or parse.has(link - 1, "result", "links", "preposition"):
        return None
    if not scope.governs(parse, link + 1, at) or parse.find(link, at, "auxiliary", "denial", "presupposing", "grade"):
        return None
    if tests := parse.find(max(first, link - 2), link, "test", "assay"):
        return tests[-1]
    if parse.words[link - 2 : link] == ["work", "up"]:
        return link - 2
    specimens = parse.find(first, link, "specimen", "assay")
    return specimens[0] if specimens and parse.find(first, link, "ordering") else None


def _result(parse: Parse, after: int) -> int | None:
    """The first word of a result, unless something else has become the subject."""
    words = parse.outside_asides(after, min(after + _REACH, parse.size))
    result = next((index for index in words if parse.has(index, "result") or parse.words[index] == "detected"), None)
    if result is None or parse.words[result + 1] in ("for", "except", "apart"):
        return None
    if parse.has(result - 1, "negator") != (parse.words[result] == "detected"):
        return None
    if parse.is_content(result + 1) and not parse.has(result + 1, "circumstance", "assay", "value_link"):
        return None
    for index in reversed([index for index in words if index < result]):
        if parse.words[index] in ("if", "whether", "unless", "when"):
            return None
        if index in parse.clause_starts or (
            parse.has(index, "comma") and not parse.find(index, result, "coordinator")[1:]
        ):
            subject = [i for i in range(index, result) if parse.is_content(i)]
            return (
                result if all(parse.has(i, "pronoun", "value_verb", "value_link", "assay") for i in subject) else None
            )
    return result


def _claim(means: str, parse: Parse, index: int) -> Claim:
    return means, Reason(TEST_RESULT, parse.words[index], parse.starts[index], parse.ends[index])
