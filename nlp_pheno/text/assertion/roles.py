"""The part that a relative plays in a clause: its subject, an informant or carer, or neither."""

from typing import NamedTuple

from nlp_pheno.text.assertion.parsing import Parse
from nlp_pheno.text.assertion.relatives import end_of_phrase, is_relative, is_verb, sex_of, start_of_phrase


class Role(NamedTuple):
    """A relative who is the subject of the verb, label or "with" at word `verb`."""

    noun: int
    verb: int
    sex: str | None
    is_plural: bool
    helps: bool = False
    """They only inform, accompany or care."""
    is_aside: bool = True
    """They are described inside another's clause, as in "has a son with gout"."""
    patient_sex: str | None = None
    """As "her" in "her son" shows it."""
    has_died: bool = False


def role_of(parse: Parse, noun: int, mention: int) -> Role | None:
    """A relative's role, if something is said of them before the word `mention`."""
    start, after = start_of_phrase(parse, noun), end_of_phrase(parse, noun, mention)
    owners = parse.find(start, noun, "possessive", "genitive")
    if parse.has(noun + 1, "genitive") or _includes_the_patient(parse, start, noun, bool(owners)):
        return None
    is_plural = parse.words[noun].endswith(("s", "ren"))
    is_plural |= any(
        is_relative(parse, index)
        for index in range(start, after)
        if index != noun and not parse.has(index + 1, "genitive")
    )
    is_object = parse.has(start - 1, "preposition") and not parse.has(start - 1, "may_open_clause")
    is_companion = is_object and parse.words[start - 1] not in ("of", "for")
    is_aside = is_object or parse.has(start - 1, "auxiliary", "verb_form")
    first = parse.beside(after - 1, 1)
    if parse.has(relativiser := first + parse.has(first, "comma"), "relativiser"):
        first = parse.beside(relativiser, 1)
    elif parse.words[first] in ("with", "w/"):
        # "Lives with a son with gout" is about the son, and "came with her son with gout" is not.
        if is_companion and (owners or not parse.has(start, "determiner", "count")):
            return None
    elif not is_companion and is_verb(parse, first, is_plural or parse.words[noun] == "family"):
        is_aside &= not parse.is_finite(first)
    elif is_companion or (is_aside and not is_object) or not _is_shorthand(parse, noun, first, mention):
        return None
    verb = _main_verb(parse, first, mention)
    if (
        parse.has(noun, "indefinite")
        and after == noun + 1
        and not parse.has(verb, "perfect", "suffers", "dies", "colon")
    ):
        # In "nobody doubts that", it is no relative.
        return None
    return Role(
        noun,
        verb,
        None if is_plural else sex_of(parse, noun),
        is_plural,
        _helps(parse, first, verb, mention),
        is_aside or parse.words[start - 1] == "whose",
        sex_of(parse, owners[0]) if owners else None,
        bool(parse.find(noun, parse.size, "dies")),
    )


def bystander(parse: Parse, noun: int) -> Role | None:
    """A relative of whom nothing is said yet, and whom a pronoun in the next sentence may mean."""
    is_named = parse.words[start_of_phrase(parse, noun) - 1] in ("about", "has", "discussed")
    return Role(noun, noun, sex_of(parse, noun), parse.words[noun].endswith(("s", "ren"))) if is_named else None


def _includes_the_patient(parse: Parse, start: int, noun: int, is_owned: bool) -> bool:
    """As in "mother of three", "is a single father" and "she and her twin"."""
    if parse.words[noun + 1] == "of" and parse.has(noun + 2, "count", "number"):
        return True
    if parse.words[start - 1] == "and":
        return parse.has(start - 2, "subject")
    return parse.has(start - 1, "copula") and parse.words[start - 2] != "there" and not is_owned


def _is_shorthand(parse: Parse, noun: int, first: int, mention: int) -> bool:
    """A statement with no verb: "Mother: gout", "Father gout", "Brother on dialysis"."""
    if parse.has(noun, "other_person"):
        return False
    if parse.has(first, "colon", "dash", "bracket"):
        return True
    if parse.has(noun, "also_modifier"):
        return False
    if parse.words[first] in ("on", "s/p", "post"):
        return not parse.find(first + 1, first + 3, "addressed", "informs")
    is_kin = parse.has(noun, "male", "female")
    return first == mention or (is_kin and parse.has(first, "punctuation", "denial", "history", "number", "result"))


def _main_verb(parse: Parse, verb: int, mention: int) -> int:
    while parse.has(verb, "auxiliary", "negator") and (later := parse.beside(verb, 1)) < mention:
        if not parse.has(later, "auxiliary", "verb_form", "negator", "addressed", "dies") and not parse.words[
            later
        ].endswith("ing"):
            break
        verb = later
    return verb


def _helps(parse: Parse, first: int, verb: int, mention: int) -> bool:
    following = parse.words[verb + 1]
    if following == "to" and parse.words[verb + 2] in ("have", "be"):
        return False
    if parse.has(verb, "addressed"):
        # "Was shown" is addressed to them, and "has shown" is their own.
        return not (parse.has(verb, "past_form") and parse.has(parse.beside(verb, -1), "perfect"))
    if parse.has(verb, "copula"):
        return bool(parse.find(verb + 1, verb + 4, "addressed"))
    if parse.words[verb] in ("see", "seen"):
        return bool(parse.find(first, verb, "negator"))
    if parse.has(verb, "past_form") and (parse.find(first, verb, "copula") or following in ("with", "by", "on")):
        return False
    # What a carer handles is "the" or "her" disease. A bare object is their own: "brought lice home".
    return parse.has(verb, "informs") or (parse.has(verb, "cares") and verb + 1 != mention)
