"""The words that name someone other than the patient, and the noun phrases around them."""

from nlp_pheno.text.assertion.parsing import Parse

_LONGEST_PHRASE = 8


def is_relative(parse: Parse, index: int) -> bool:
    """Whether a word names someone else. "A 40-year-old mother" does not, and "child" does only as "her child"."""
    if parse.has(index, "other_person"):
        lead = index - 1 - parse.has(index - 1, "kin", "count")
        is_owned = parse.has(lead, "possessive", "genitive") and parse.words[lead] not in ("my", "your")
        is_counted = parse.words[index].startswith(("child", "kid")) and parse.has(index - 1, "count", "quantity")
        is_named = parse.has(index - 1, "another") or parse.words[index].endswith("est")
        return (is_owned and parse.words[index] != "patient") or is_counted or is_named
    if not parse.has(index, "relative"):
        return _is_born_to(parse, index)
    has_age = parse.words[index - 1] in ("old", "yo", "y/o")
    return not has_age or bool(parse.find(max(index - 7, 0), index, "possessive", "perfect", "preposition"))


def _is_born_to(parse: Parse, index: int) -> bool:
    """Whether a word ends the phrase in "born to a 29-year-old G2P2 with", whatever it is."""
    if parse.words[index + 1] not in ("with", "who", "whose") or "born" not in parse.words[:index]:
        return False
    starts = range(max(index - _LONGEST_PHRASE, 0), index)
    return any(parse.words[start] == "to" and parse.words[start + 1] in ("a", "an") for start in starts)


def sex_of(parse: Parse, index: int) -> str | None:
    """The sex that a noun or a pronoun shows, if any."""
    return "male" if parse.has(index, "male", "he") else "female" if parse.has(index, "female", "she") else None


def start_of_phrase(parse: Parse, index: int) -> int:
    """Where a relative's noun phrase starts, with any "two of" or "mother and"."""
    start = index
    while 0 < start > index - 10 and _extends_left(parse, start):
        start -= 1
    return start


def _extends_left(parse: Parse, start: int) -> bool:
    before, word = start - 1, parse.words[start - 1]
    if word == "of":
        return parse.has(before - 1, "count", "number", "pronoun", "quantifier", "quantity")
    if word == "and":
        return is_relative(parse, before - 1)
    if parse.has(before, "determiner", "possessive") or parse.has(start, "genitive"):
        return word != "that"
    is_modifier = parse.is_content(before) and not parse.has(before, "verb_form")
    return is_modifier and not parse.has(start, "determiner", "possessive")


def end_of_phrase(parse: Parse, index: int, limit: int) -> int:
    """The word after a relative's noun phrase, with any "and two uncles", "at school", "(62)" or "she cares for"."""
    after = index + 1
    while after < limit and (
        further := _extends_right(parse, after, range(after + 1, min(after + _LONGEST_PHRASE, limit)))
    ):
        after = further
    return after


def _extends_right(parse: Parse, after: int, ahead: range) -> int | None:
    word = parse.words[after]
    if (
        parse.has(after - 1, "compound")
        or parse.has(after, "quantifier", "relative")
        or word.endswith(("self", "selves", "else"))
    ):
        return after + 1
    if word == "and":
        return next((index + 1 for index in ahead[:3] if is_relative(parse, index)), None)
    if word in ("(", ",") and not parse.has(after + 1, "relativiser"):
        end = next((index for index in ahead if parse.words[index] in (")", ",")), None)
        return end + 1 if end and is_verb(parse, parse.beside(end, 1)) else None
    if word in ("he", "she") and parse.has(after - 2, "definite"):
        ahead = ahead[1:]
    elif word not in ("at", "in", "on", "of", "from"):
        return None
    verb = next((index for index in ahead if parse.has(index, "auxiliary", "past_form", "verb")), None)
    return verb if verb and not parse.find(after, verb, "punctuation", "addressed", "conjunction") else None


def is_verb(parse: Parse, index: int, is_plural: bool = False) -> bool:
    """Any word shaped like a verb after its subject, which the noun in "twin pregnancy" or "donor site" is not."""
    word = parse.words[index]
    if parse.has(index, "auxiliary", "verb_form", "negator", "addressed", "dies") or word.endswith("ing"):
        return True
    is_third_person = word.endswith("s") and not word.endswith(("is", "us", "ss"))
    return parse.is_content(index) and not parse.has(index, "number") and (is_plural or is_third_person)
