"""What bounds a denial or a doubt, whatever its words: its clause, and what a noun phrase takes for granted."""

from nlp_pheno.text.assertion.parsing import Parse

_ITEM_BREAKS = ("coordinator", "colon", "semicolon", "dash", "bracket")


def own_item(parse: Parse, first: int, at: int) -> list[int]:
    """The words that lead up to a mention in its own item of a list."""
    words = parse.outside_asides(first, at)
    breaks = [place for place, index in enumerate(words) if parse.has(index, *_ITEM_BREAKS)]
    return words[breaks[-1] + 1 :] if breaks else words


def is_in_clause(parse: Parse, first: int, at: int) -> bool:
    """Whether a mention is in the clause of a cue that ends before word `first`, or in that cue's complement."""
    for start in (start for start in parse.clause_starts if first <= start <= at):
        is_complement = start == first and not parse.has(start, "coordinator", "semicolon", "relativiser")
        if parse.words[start] in ("that", "which") and not parse.has(start - 1, "comma"):
            verb = start + 1 + parse.has(start + 1, "auxiliary")
            is_complement |= parse.has(start - 1, "sign") or parse.has(verb, "shows", "indicates")
        if parse.has(start, "colon"):
            is_complement |= parse.has(start - 1, "placeholder", "preposition", "sign") or "includ" in parse.words[start - 1]
        if parse.has(start, "semicolon"):
            is_complement = parse.has(first, "colon") and start + 3 > at
        if not is_complement:
            return False
    return True


def governs(parse: Parse, first: int, at: int, is_definite_known: bool = True) -> bool:
    """Whether the noun phrase from word `first` on is the mention itself, or a sign of it.

    "Evidence of gout" is. "Treatment for gout", "a flare of gout" and "her gout" take the gout for granted.
    """
    item = own_item(parse, first, at)
    if item and item[0] > first and parse.words[item[0] - 1] in ("and", ",") and _is_predicate(parse, item[0]):
        return False
    is_reached, has_sign, is_known = True, parse.has(first - 1, "sign"), False
    has_subject = parse.has(first - 1, "opens_clause", "may_open_clause")
    for index in item:
        word, before = parse.words[index], index - 1 - (parse.words[index - 1] in ("up", "ups"))
        has_subject |= parse.has(index, "subject", "pronoun", "opens_clause")
        if word == "?" or (parse.is_finite(index) and not has_subject and index > first):
            return False
        if word == "to" and parse.has(index + 1, "shows", "indicates", "copula"):
            is_reached, is_known = is_reached or parse.has(index + 1, "indicates"), False
        elif parse.has(index, "preposition"):
            is_known = False
            is_reached = _carries_on(parse, index, before, first, is_reached, has_sign)
            has_sign &= is_reached or word != "of"
        elif parse.has(index, "possessive", "presupposing", "genitive") or (word == "known" and "the" in parse.words[first:index]):
            is_known = True
        elif parse.has(index, "definite") and is_definite_known:
            is_known = not parse.has(index + 1, "auxiliary", "subject", "placeholder")
        elif parse.has(index, "auxiliary", "shows", "indicates"):
            is_known = False
        elif word.endswith("ing"):
            is_reached &= not parse.has(before, "links", "aspect") and not parse.has(index + 1, "determiner", "possessive")
        has_sign |= is_reached and parse.has(index, "sign", "manifestation")
    return is_reached and not is_known


def _is_predicate(parse: Parse, index: int) -> bool:
    """Whether an item opens with a verb of its own, as in "excluded A and confirmed B"."""
    index = parse.beside(index - 1, 1)
    is_verb = parse.has(index, "shows") and parse.has(index, "past_form", "ing")
    return is_verb or parse.has(index, "positive_result") or parse.words[index + 1] == "for" and parse.has(index, "links") and not parse.has(index, "sign")


def _carries_on(parse: Parse, index: int, before: int, first: int, is_reached: bool, has_sign: bool) -> bool:
    """Whether what follows a preposition is still the thing denied or doubted."""
    word = parse.words[index]
    if word == "of":
        return (is_reached or has_sign or parse.has(before, "sign")) and not parse.has(before, "aspect")
    if all(parse.has(each, "causal", "adverb", "auxiliary") for each in range(first, index + 1)):
        return True
    if index == first or word == "between":
        return word in ("for", "with", "between", "like") or parse.words[index + 1] == "any"
    if parse.has(before, "compares"):
        return is_reached and (has_sign or before == first)
    return (is_reached and parse.has(before, "links", "sign") and word != "in") or (has_sign and word == "for")


def is_taken_for_granted(parse: Parse, first: int, at: int) -> bool:
    """Whether a mention is "her gout" or "a flare of gout", which stands even inside a warning."""
    has_preposition = False
    for index in reversed(own_item(parse, first, at)):
        if parse.has(index, "auxiliary", "verb"):
            break
        if parse.has(index, "aspect") if has_preposition else parse.has(index, "possessive"):
            return True
        has_preposition |= parse.has(index, "preposition")
    return False


def is_still_to_come(parse: Parse, first: int, at: int) -> bool:
    """Whether a plan or a refusal is of this procedure or drug, and not of what follows one that was given."""
    return not any(parse.has(index, "done", "genitive") for index in own_item(parse, first, at))


def is_presupposed(parse: Parse, at: int, after: int) -> bool:
    """Whether a disease stands though the noun beside it is denied or doubted.

    A complication implies a disease. An attack or a change does only beside a word such as "further" or "since".
    """
    after += parse.words[after] == "related"
    of = max((index for index in range(max(at - 3, 1), at) if parse.words[index] == "of"), default=0)
    is_of = of and parse.has(of - 1, "manifestation") and not parse.words[of - 1].startswith("episode")
    if not (is_of or parse.has(after, "manifestation")):
        return parse.has(after, "aspect")
    first, last = parse.clause(at)
    last = min((index for index in range(after, last) if parse.words[index : index + 2] == [",", "and"]), default=last)
    last = parse.clause(last)[1] if parse.has(last, "presupposes") else last
    words = parse.words[first:last]
    is_ever = "never" in words or "ever" in words or words[-3:-1] == ["the", "past"]
    return not is_ever and bool(parse.find(first, last, "presupposes"))
