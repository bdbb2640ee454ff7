"""What may stand between a mention and a category that follows it, and what may come after that category."""

from nlp_pheno.text.matching.categories.passage import Item, Passage
from nlp_pheno.text.matching.categories.wordings import Statement

FUNCTION_WORDS = ("preposition", "conjunction", "auxiliary", "determiner", "possessive", "subject", "verb")
_SIGN_AFTER = {(")", "other"), (">", "side"), ("&", "side")}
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
    if is_adjective and passage[beyond].word == "to":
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
        return item.is_a(*FUNCTION_WORDS, "category_denial") and not item.is_a("determiner")
    return len(item.word) <= 1 or item.is_a("category_ending", *_CLOSING)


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
