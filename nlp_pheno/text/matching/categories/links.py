"""What may stand between a mention and a category that follows it, and what may come after that category."""

from nlp_pheno.text.matching.categories.passage import Item, Passage
from nlp_pheno.text.matching.categories.wordings import Statement

FUNCTION_WORDS = ("preposition", "conjunction", "auxiliary", "determiner", "possessive", "subject", "verb")
_CLOSING = (*FUNCTION_WORDS, "category_denial", "category_change", "category_withdrawal", "category_range")


def is_remark(passage: Passage, place: int, past: int) -> bool:
    """Whether the items in these brackets state no category."""
    return all(passage[inside].kind != "statement" for inside in range(place, past))


def is_link(passage: Passage, place: int, has_any: bool, is_in_clause: bool) -> bool:
    """Whether an item may stand between a mention and a category of its own."""
    item, earlier = passage[place], passage[place - 1]
    if item.kind == "sign":
        return item.word in ",;:-(/>&" or (item.word == ")" and (has_any or earlier.kind == "other"))
    if item.kind == "number":
        return len(item.word) == 4 and earlier.word == "in"
    if item.word == "and":
        return has_any or earlier.kind == "side" == passage[place + 1].kind
    if item.word in ("to", "yet"):
        return is_in_clause
    is_letter = len(item.word) == 1 and earlier.is_a("category_scale")
    return item.kind in ("side", "other") or is_letter or item.is_a("category_link", "category_scale")


def ends_item(passage: Passage, place: int, beyond: int, found: Statement) -> bool:
    """Whether a statement after a mention is complete, and does not describe a noun that follows."""
    if passage[place].kind == "number":
        is_joined = passage[place - 1].kind == "mention" and passage.is_glued(place)
        return is_joined or _ends_number(passage[beyond], passage[beyond + 1])
    is_one_word = found.last - found.first == 1 and not found.is_number
    while True:
        item, following = passage[beyond], passage[beyond + 1]
        if item.word == "of" or (item.word == "in" and is_one_word):
            return any(each.kind == "side" or each.is_a("category_scale") for each in (following, passage[beyond + 2]))
        if item.kind == "number":
            return not is_one_word
        if item.kind == "side" and len(item.word) <= 2:
            return True
        if past := passage.past_aside(beyond, 1):
            beyond = past
            continue
        # "Severe" can describe any noun, and "bleeding" or "pressure" may be one.
        is_describing = item.kind in ("side", "statement") or item.is_a("category_scale", "adverb")
        is_describing |= found.is_number and item.is_a("category_modifier", "participle")
        is_describing |= item.is_a("category_link") and not item.is_a(*FUNCTION_WORDS)
        is_joining = (item.word == "-" and passage.is_glued(beyond) and passage.is_glued(beyond + 1)) or (
            item.word == "and" and not found.is_number and following.is_a("category_modifier")
        )
        if item.is_a("category_ending") or not (is_describing or is_joining):
            is_letter = len(item.word) == 1 or item.word == ""
            is_open = item.kind == "word" and not (is_letter or item.is_a("category_ending", *_CLOSING))
            return not is_open and item.kind != "other"
        is_one_word = is_one_word and item.kind != "side" and not item.is_a("category_scale")
        beyond += 1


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
    if passage[beyond].word == "?":
        return True
    while passage[beyond].is_a("auxiliary") or passage[beyond].word in ("not", "yet"):
        beyond += 1
    return passage[beyond].is_a("category_withdrawal") and passage[place - 1].kind != "mention"
