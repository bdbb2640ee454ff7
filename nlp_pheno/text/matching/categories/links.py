"""What may stand between a mention and a category that follows it, and what may come after that category."""

from nlp_pheno.text.matching.categories.passage import Item, Passage
from nlp_pheno.text.matching.categories.wordings import Statement

FUNCTION_WORDS = ("preposition", "conjunction", "auxiliary", "determiner", "possessive", "subject", "verb")
_SIGN_AFTER = {(")", "other"), (">", "side"), ("&", "side")}
_HAVING = ("with", "w", "has", "have", "had")
_LONGEST_NAME, _LONGEST_ABBREVIATION = 4, 5
_CLOSING = (*FUNCTION_WORDS, "category_denial", "category_change", "category_withdrawal", "category_range")


def is_remark(passage: Passage, place: int, past: int) -> bool:
    """Whether the items in these brackets state no category."""
    return all(passage[inside].kind != "statement" for inside in range(place, past))


def is_link(passage: Passage, place: int, has_any: bool, is_in_clause: bool) -> bool:
    """Whether an item may stand between a mention and a category of its own."""
    item, earlier = passage[place], passage[place - 1]
    if item.kind == "sign":
        return item.word in (",;:-(/&)>" if has_any else ",;:-(/") or (item.word, earlier.kind) in _SIGN_AFTER
    if item.kind == "number":
        return len(item.word) == 4 and earlier.word == "in"
    if item.word == "and":
        return has_any or is_in_clause or earlier.kind == "side" == passage[place + 1].kind
    if item.word in ("to", "yet"):
        return is_in_clause
    is_letter = len(item.word) == 1 and earlier.is_a("category_scale")
    return item.kind in ("side", "other") or is_letter or item.is_a("category_link", "category_scale")


def ends_item(passage: Passage, place: int, beyond: int, found: Statement) -> bool:
    """Whether a statement after a mention is complete, and does not describe a noun that follows."""
    if passage[place].kind == "number":
        is_joined = passage[place - 1].kind == "mention" and passage.is_glued(place)
        return is_joined or _ends_number(passage[beyond], passage[beyond + 1])
    # A lone adjective such as "severe" can describe any noun, so it needs a clearer end than "severe stage" does.
    is_adjective = found.last - found.first == 1 and not found.is_number
    if is_adjective and (passage[beyond].word in ("to", "or", "if") or _lacks_its_noun(passage, place, beyond)):
        return False
    while past := _past_description(passage, beyond, found, is_adjective):
        is_adjective &= passage[beyond].kind != "side" and not passage[beyond].is_a("category_scale")
        beyond = past
    item, following = passage[beyond], passage[beyond + 1]
    if item.word == "of" or (item.word == "in" and is_adjective):
        is_value = following.kind == "number" and not is_adjective
        return is_value or any(
            each.kind == "side" or each.is_a("category_scale") for each in (following, passage[beyond + 2])
        )
    if item.kind != "word":
        return item.kind != "other" and not (item.kind == "number" and is_adjective)
    if is_adjective:
        is_closing = item.is_a(*FUNCTION_WORDS, "category_denial") and not item.is_a("determiner")
        return is_closing and not _is_abbreviation(passage, beyond)
    if not found.is_number and _is_abbreviation(passage, beyond):
        return False
    return len(item.word) <= 1 or item.is_a("category_ending", *_CLOSING)


def opens_next_item(passage: Passage, place: int, beyond: int, found: Statement) -> bool:
    """Whether a number that touches its mention is followed by another item of a list, as in "CKD stage 3 HTN DM".

    It is not where that item could have such a stage itself, and states none.
    """
    if not found.is_number or place != passage.own + 1 or passage[beyond].kind != "word":
        return False
    if passage[place].kind == "number":
        # A bare number may count the word that follows.
        is_whole = passage[beyond + 1].kind != "word" or passage.written(beyond + 1).isupper()
        is_short = 1 < len(passage[beyond].word) <= _LONGEST_ABBREVIATION and passage.written(beyond).isupper()
        if not (is_whole and is_short) or passage[beyond].is_a("category_unit"):
            return False
    is_low = any(token.word in ("1", "2") for token in passage.tokens[found.first : found.last])
    for ahead in range(beyond, beyond + _LONGEST_NAME):
        item = passage[ahead]
        if item.is_a("category_staged") or (is_low and item.is_a("category_two_stages")):
            return passage[ahead + 1].is_a("category_scale")
        if (
            item.kind in ("end", "other")
            or item.word in (",", ";")
            or item.is_a("category_two_stages", *FUNCTION_WORDS)
        ):
            return item.kind != "other" or ahead > beyond + 1
    return True


def _lacks_its_noun(passage: Passage, place: int, beyond: int) -> bool:
    """After "with", an adjective describes a noun to come, as in "with mild and rare symptoms"."""
    before = passage[place - 1 - (passage[place - 1].word in ("/", "very", "quite"))]
    return before.word in _HAVING and (passage[beyond].word in (",", "/", "(") or passage[beyond].is_a("conjunction"))


def _is_abbreviation(passage: Passage, place: int) -> bool:
    """Whether what is spelled like a function word is a noun, as in "severe AS": by its case, or as nothing follows."""
    if len(passage[place].word) != 2 or not passage[place].is_a(*FUNCTION_WORDS):
        return False
    is_last = passage[place + 1].kind == "end" or passage[place + 1].word in (",", ";", ".", ")", "(", "/")
    return is_last or (passage.written(place).isupper() and not passage.written(place - 1).isupper())


def _past_description(passage: Passage, place: int, found: Statement, is_adjective: bool) -> int | None:
    """The place after this item, if it leaves open whether a noun is still to come."""
    item = passage[place]
    if item.is_a("category_ending"):
        return place + 1 if is_adjective else None
    is_describing = (
        item.kind in ("side", "statement")
        or item.is_a("category_scale", "adverb")
        or (item.is_a("category_link") and not item.is_a(*FUNCTION_WORDS))
        or (found.is_number and item.is_a("category_modifier", "participle"))
        or (item.word == "-" and passage.is_glued(place) and passage.is_glued(place + 1))
        or (is_adjective and item.word in ("and", "or") and passage[place + 1].is_a("category_modifier"))
    )
    return place + 1 if is_describing else passage.past_aside(place, 1)


def _ends_number(item: Item, following: Item) -> bool:
    """Whether this item shows that the bare number before it counts nothing, as it does in "3 x weekly"."""
    if item.kind == "sign":
        return item.word in ",;.:()?-"
    if item.kind != "word":
        return item.kind in ("end", "statement") or (item.kind == "number" and following.word == "/")
    if len(item.word) == 1:
        return following.word == "/" and item.is_a("category_ending")
    return item.word == "not" or (
        item.word != "of" and item.is_a("category_ending", "category_change", *FUNCTION_WORDS)
    )


def is_withdrawn(passage: Passage, place: int, beyond: int) -> bool:
    """As in "CKD, stage 4 is unlikely". In "CKD stage 4 expected to progress" the verb is about the whole."""
    if passage[beyond].word == "?" or (passage[beyond].word == "or" and passage[beyond + 1].is_a("category_bound")):
        return True
    while passage[beyond].is_a("auxiliary") or passage[beyond].word in ("not", "yet"):
        beyond += 1
    return passage[beyond].is_a("category_withdrawal") and passage[place - 1].kind != "mention"
