"""What bounds a denial or a doubt, whatever its words: its clause, and what a noun phrase takes for granted."""

from nlp_pheno.text.assertion.parsing import Parse

_ITEM_BREAKS = ("coordinator", "colon", "semicolon", "dash", "bracket")


def own_item(parse: Parse, first: int, at: int) -> list[int]:
    """The words that lead up to a mention in its own item of a list."""
    words = parse.outside_asides(first, at)
    breaks = [place for place, index in enumerate(words) if parse.has(index, *_ITEM_BREAKS)]
    return words[breaks[-1] + 1 :] if breaks else words


def is_closed(parse: Parse, words: list[int]) -> bool:
    """Whether "or", or "and" after the last comma, shows that these words are one list."""
    comma = max((index for index in words if parse.has(index, "comma")), default=0)
    return any(parse.has(index, "list_closer") or (parse.words[index] == "and" and index > comma) for index in words)


def is_in_clause(parse: Parse, first: int, at: int, is_doubt: bool) -> bool:
    """Whether a mention is in the clause of a cue that ends before word `first`, or in that cue's complement."""
    for start in (start for start in parse.clause_starts if first <= start <= at):
        word = parse.words[start]
        is_complement = start == first and not parse.has(start, "coordinator", "relativiser", "opens_clause")
        is_complement |= is_doubt and start == first and word in ("if", "whether")
        if word in ("that", "which") and not parse.has(start - 1, "comma"):
            verb = start + 1 + parse.has(start + 1, "auxiliary")
            is_complement |= parse.has(start - 1, "sign") or parse.has(verb, "indicates")
        is_complement |= start - first < 4 and parse.words[start - 1] == "told"
        if word == ":":
            is_complement |= opens_a_list(parse, start) or parse.has(start - 1, "sign")
        if word == ";":
            is_complement = parse.words[first] == ":" and start + 3 > at
        if not is_complement:
            return False
    return True


def opens_a_list(parse: Parse, colon: int) -> bool:
    """Whether the words before a colon lead on to its items, and name no new topic."""
    is_announced = "following" in parse.words[max(colon - 6, 0) : colon] or parse.words[colon - 1].startswith("includ")
    return is_announced or parse.has(colon - 1, "preposition", "placeholder")


def governs(parse: Parse, first: int, at: int, is_definite_known: bool = True, is_doubt: bool = False) -> bool:
    """Whether the noun phrase from word `first` on is the mention itself, or a sign of it.

    "Evidence of gout" is. "Treatment for gout", "the cause of gout" and "her gout" take the gout for granted.
    """
    item = own_item(parse, first, at)
    if item and item[0] > first and parse.words[item[0] - 1] in ("and", ",") and _is_predicate(parse, item[0]):
        return False
    is_reached, is_known, has_sign = True, False, parse.has(first - 1, "sign")
    has_subject = parse.has(first - 1, "opens_clause", "may_open_clause", "sign", "pronoun", "subject")
    for index in item:
        word = parse.words[index]
        if word == "?" or (parse.is_finite(index) and not has_subject and (index > first or parse.has(index, "verb"))):
            return False
        has_subject |= parse.has(index, "subject", "pronoun", "opens_clause") or (
            is_doubt and parse.has(index, "placeholder")
        )
        if word == "to" and index > first + 1 and parse.words[index - 1] in ("out", "proved", "proven", "found"):
            # What a doubted thing "turned out to be" is in no doubt.
            is_reached &= not is_doubt
        elif word == "to" and parse.has(index + 1, "shows", "indicates", "copula"):
            is_reached, is_known = is_reached or parse.has(index + 1, "indicates"), False
        elif parse.has(index, "indicates") and parse.has(index, "ing"):
            is_reached, is_known = is_reached or parse.words[first - 1] == "nothing", False
        elif parse.has(index, "preposition"):
            is_reached, is_known = _carries_on(parse, index, first, is_reached, has_sign, is_doubt), False
            has_sign &= is_reached or (word != "of" and not parse.has(index, "done"))
        elif parse.has(index, "possessive", "presupposing", "genitive"):
            is_known = True
        elif parse.has(index, "definite"):
            is_new = parse.has(index + 1, "auxiliary", "subject", "placeholder") or not is_definite_known
            is_known = not is_new or parse.words[index + 1] == "known"
        elif parse.has(index, "auxiliary", "indicates") or parse.is_finite(index):
            is_known = False
        elif word.endswith("ing") and word != "including" and not parse.has(index, "links"):
            is_reached &= not parse.has(index - 1, "links", "aspect") and not parse.has(
                index + 1, "determiner", "possessive"
            )
        has_sign |= is_reached and parse.has(index, "sign", "manifestation")
    return is_reached and not is_known


def _is_predicate(parse: Parse, index: int) -> bool:
    """Whether an item opens with a predicate of its own, as in "excluded A and confirmed B"."""
    index = parse.beside(index - 1, 1)
    is_verb = parse.has(index, "shows") and parse.has(index, "past_form", "ing") and parse.words[index] != "including"
    return (
        is_verb
        or parse.has(index, "positive_result")
        or (parse.has(index, "notable") and parse.words[index + 1] == "for")
    )


def _carries_on(parse: Parse, index: int, first: int, is_reached: bool, has_sign: bool, is_doubt: bool) -> bool:
    """Whether what follows a preposition is still the thing denied or doubted. A doubt also covers a named cause."""
    word, before = parse.words[index], _noun_before(parse, index)
    if word == "of":
        is_sign = has_sign or parse.has(before, "sign")
        return (is_reached or is_sign) and not parse.has(before, "aspect", "attribute")
    if all(parse.has(each, "causal", "adverb", "auxiliary") for each in range(first, index + 1)):
        return True
    if (
        word in ("like", "between")
        or (word == "regarding" and parse.has(before, "links", "sign", "record"))
        or (is_doubt and (parse.has(index, "causal") or word == "as"))
    ):
        return is_reached
    if index == first:
        return word in ("for", "with", "about") or parse.words[index + 1] == "any"
    if parse.has(before, "compares"):
        return is_reached and (has_sign or is_doubt or before == first)
    is_linked = parse.has(before, "links", "notable", "sign") and word not in ("in", "at", "on")
    return (is_reached and is_linked) or (has_sign and word == "for")


def _noun_before(parse: Parse, preposition: int) -> int:
    return preposition - 1 - (parse.words[preposition - 1] in ("up", "ups"))


def is_taken_for_granted(parse: Parse, first: int, at: int) -> bool:
    """Whether a mention is "her gout" or "a complication of gout", which stands even inside a warning."""
    has_preposition = False
    for index in reversed(own_item(parse, first, at)):
        if parse.has(index, "auxiliary", "verb"):
            break
        if parse.has(index, "aspect", "flare") if has_preposition else parse.has(index, "possessive"):
            return True
        has_preposition |= parse.has(index, "preposition")
    return False


def is_still_to_come(parse: Parse, first: int, at: int) -> bool:
    """Whether a plan or a refusal is of this procedure or drug, and not of what follows one that was given."""
    for index in reversed(own_item(parse, first, at)):
        if parse.words[index] == "for" and not parse.has(index - 1, "done"):
            break
        if parse.has(index, "done") or (parse.has(index, "genitive") and parse.words[index - 1] == "yesterday"):
            return False
    return True


def is_presupposed(parse: Parse, at: int, after: int) -> bool:
    """Whether a disease stands though the noun beside it is denied or doubted.

    A complication implies a disease. An attack, a flare or a change does only beside a word such as "since".
    """
    after += parse.words[after] == "related"
    nouns = [_noun_before(parse, index) for index in range(max(at - 3, 1), at) if parse.words[index] == "of"]
    # What comes in "episodes of" is itself the event.
    is_dated = "since" in parse.words[after : after + 3] and "further" in parse.words[max(at - 5, 0) : at]
    is_of = any(parse.has(i, "manifestation") and (is_dated or not parse.words[i].startswith("episode")) for i in nouns)
    if not (is_of or parse.has(after, "manifestation")):
        return parse.has(after, "aspect")
    first, last = parse.clause(at)
    last = parse.clause(last)[1] if parse.has(last, "presupposes") else last
    last = min((index for index in range(after, last) if parse.words[index : index + 2] == [",", "and"]), default=last)
    words = parse.words[first:last]
    is_ever = "never" in words or "ever" in words or words[-3:-1] == ["the", "past"]
    return not is_ever and bool(parse.find(first, last, "presupposes"))
