"""Whether a mention is the subject of a predicate after it, or an item of a list that is."""

from nlp_pheno.text.assertion import scope
from nlp_pheno.text.assertion.parsing import Parse, Range

# After a remark such as ", ruled out", only its grounds may follow.
_GROUNDS = ("by", "on", "with", "given")


def is_subject(parse: Parse, predicate: Range, mention: Range, is_event: bool, takes_lists: bool) -> bool:
    """`is_event`: the predicate is said of procedures and drugs, which a possessive does not take for granted."""
    first = parse.clause(mention[0])[0]
    first += not parse.is_content(first) and not parse.has(first, "determiner", "possessive")
    # The auxiliary comes first in "should gout develop".
    first = max([first, *(index + 1 for index in range(first, mention[0]) if parse.words[index] == "should")])
    lead = scope.own_item(parse, first, mention[0])
    between, remark = _split_off_remark(parse, parse.outside_asides(mention[1], predicate[0]))
    is_of_all = bool(remark) and any(parse.has(index, "quantifier") for index in (*remark, predicate[1]))
    has_verb = parse.has(predicate[0], "auxiliary", "verb")
    is_object = any(map(parse.is_finite, range(first, mention[0])))
    if remark and not is_of_all:
        goes_on = not parse.has(predicate[1], "punctuation") and parse.words[predicate[1]] not in _GROUNDS
        if goes_on or any(parse.has(index, "subject") for index in remark):
            return False
    if is_object and (remark or not (has_verb or parse.has((lead[0] if lead else mention[0]) - 1, "comma"))):
        return False
    if any(_breaks_the_phrase(parse, index) for index in between):
        return False
    own = next((between[:place] for place, index in enumerate(between) if parse.has(index, "coordinator")), between)
    if not _is_head(parse, mention, own, is_event) or (len(own) > 3 and not (has_verb or is_of_all)):
        return False
    if own != between and not (
        takes_lists and (is_of_all or _is_one_list(parse, predicate[0], between, own, is_event))
    ):
        return False
    first = _past_a_circumstance(parse, lead, first, has_verb)
    if not is_event:
        return scope.governs(parse, first, mention[0], is_definite_known=False)
    links = (index - 1 for index in lead if index >= first and parse.has(index, "preposition") and has_verb)
    return scope.is_still_to_come(parse, first, mention[0]) and all(parse.has(i, "links", "intent") for i in links)


def _split_off_remark(parse: Parse, between: list[int]) -> tuple[list[int], list[int]]:
    """A remark has no subject but a pronoun, as in "Lupus - ruled out" and "A, B and C, none of which was seen"."""
    between = between[1:] if between and parse.words[between[0]] == ")" else between
    cut = max((place for place, index in enumerate(between) if parse.has(index, "punctuation")), default=len(between))
    is_remark = all(
        parse.has(index, "pronoun", "adverb", "subject") or parse.words[index] in ("of", "but", "and")
        for index in between[cut + 1 :]
    )
    return (between[:cut], between[cut:]) if is_remark else (between, [])


def _breaks_the_phrase(parse: Parse, index: int) -> bool:
    is_new = index in parse.clause_starts or parse.is_finite(index) or parse.has(index, "denial", "subject")
    return is_new and parse.words[index] != "nor"


def _is_head(parse: Parse, mention: Range, own: list[int], is_event: bool) -> bool:
    """Not if the predicate is of something that follows it: "melanoma margins", "gout with tophi"."""
    if parse.has(mention[1], "aspect", "part") or any(parse.words[index] in ("with", "w/") for index in own):
        return False
    is_modifier = bool(own) and parse.is_content(own[0])
    return not (is_event and is_modifier) or parse.has(own[0], "procedure_name", "past_form", "circumstance")


def _is_one_list(parse: Parse, verb: int, between: list[int], own: list[int], is_event: bool) -> bool:
    """A singular verb, or an item with a participle of its own, shows that the items are separate statements."""
    has_closer = any(parse.has(index, "list_closer") for index in between)
    if (parse.words[verb] in ("is", "was", "has") and not has_closer) or parse.has(between[-1], "conjunction"):
        return False
    if own and parse.has(own[0], "past_form") and not is_event:
        return False
    commas = sum(parse.has(index, "comma") for index in between)
    is_plural = parse.words[verb] in ("are", "were", "have") or parse.has(verb - 1, "quantifier")
    return not commas or scope.is_closed(parse, between) or (is_plural and commas > 1)


def _past_a_circumstance(parse: Parse, lead: list[int], first: int, has_verb: bool) -> int:
    """Where the subject starts in "On biopsy lymphoma was excluded" and "chest pain with MI ruled out"."""
    if not has_verb and (withs := [index for index in lead if parse.words[index] == "with"]):
        return withs[-1] + 1
    if len(lead) > 1 and parse.has(lead[0], "preposition") and parse.is_content(lead[-1]):
        return lead[1] + parse.has(lead[1], "determiner")
    return first
