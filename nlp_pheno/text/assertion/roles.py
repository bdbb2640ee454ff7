"""The part that a relative plays in a clause: its subject, an informant or carer, or neither."""

from typing import NamedTuple

from nlp_pheno.text.assertion.parsing import Parse


class Role(NamedTuple):
    """A relative who is the subject of the verb, label or "with" at word `verb`."""

    noun: int
    verb: int
    helps: bool
    """They only inform, accompany or care."""
    is_aside: bool
    """They are described inside another's clause, as in "has a son with gout"."""
    whose: str
    sex: str | None
    is_plural: bool
    has_died: bool


def is_relative(parse: Parse, index: int) -> bool:
    """Whether a word names someone other than the patient. "Child" or "patient" does only as "her child"."""
    if index >= parse.size:
        return False
    if _is_born_to(parse, index):
        return True
    if not parse.has(index, "other_person"):
        return (parse.has(index, "relative") and parse.words[index - 1] not in ("old", "yo", "y/o")) or (
            parse.has(index, "relative")
            and bool(parse.find(max(index - 7, 0), index, "possessive", "perfect", "preposition"))
        )
    lead = index - 1 - (parse.has(index - 1, "kin", "count"))
    is_owned = (
        parse.has(lead, "possessive", "genitive")
        and parse.words[lead] not in ("my", "your")
        and parse.words[index] != "patient"
    )
    is_counted = (
        parse.words[index].startswith(("child", "kid"))
        and parse.has(index - 1, "count", "their")
        and not parse.has(index - 1, "determiner")
    )
    return is_owned or is_counted or parse.has(index - 1, "another") or parse.words[index].endswith("est")


def _is_born_to(parse: Parse, index: int) -> bool:
    """Whether a word ends the phrase in "born to a 29-year-old G2P2 with", whatever it is."""
    if parse.words[index + 1] not in ("with", "who", "whose") or "born" not in parse.words[:index]:
        return False
    return any(parse.words[start : start + 2] in (["to", "a"], ["to", "an"]) for start in range(max(index - 7, 0), index))


def role_of(parse: Parse, index: int, mention: int) -> Role | None:
    """A relative's role, if something is said of them."""
    start, whose = _start_of_phrase(parse, index)
    after = _end_of_phrase(parse, index, mention)
    before = start - 1
    is_patient = parse.words[index + 1] == "of" and parse.has(index + 2, "count", "number")
    is_patient |= parse.words[before] == "and" and parse.has(before - 1, "subject")
    if (
        is_patient
        or (parse.has(before, "copula") and parse.words[before - 1] != "there" and not whose)
        or parse.has(index + 1, "genitive")
    ):
        return None
    is_object = parse.has(before, "preposition") and not parse.has(before, "may_open_clause")
    is_companion = is_object and parse.words[before] not in ("of", "for")
    is_aside = is_object or parse.has(before, "auxiliary", "verb_form") or parse.words[before] == "whose"
    following = parse.beside(after - 1, 1)
    if parse.has(following + parse.has(following, "comma"), "relativiser"):
        following = parse.beside(following + parse.has(following, "comma"), 1)
    elif parse.words[following] in ("with", "w/"):
        if is_companion and (whose or not parse.has(start, "determiner", "count")):
            return None
    elif is_companion:
        return None
    elif _is_verb(
        parse, following, parse.words[index] + "s" * any(is_relative(parse, i) for i in range(index + 1, after))
    ):
        is_aside = parse.words[before] == "whose" or (is_aside and not parse.is_finite(following))
    elif parse.words[following] in ("on", "s/p", "post") and not is_aside and parse.has(index, "male", "female"):
        if parse.find(following + 1, following + 3, "addressed", "informs"):
            return None
    elif (
        (is_aside and not is_object)
        or not (parse.has(following, "punctuation", "denial", "history", "number", "result") or following == mention)
        or parse.has(index, "other_person")
        or (not parse.has(following, "colon", "dash", "bracket") and not parse.has(index, "male", "female"))
    ):
        return None
    verb = following
    while (
        parse.has(verb, "auxiliary", "negator")
        and _is_verb(parse, later := parse.beside(verb, 1), "", is_strict=True)
        and later < mention
    ):
        verb = later
    is_plural = parse.words[index].endswith(("s", "ren")) or any(is_relative(parse, i) for i in range(index + 1, after))
    is_plural |= parse.words[before] == "and" and is_relative(parse, before - 1)
    has_died = bool(parse.find(index, parse.size, "dies"))
    helps = _helps(parse, following, verb, mention)
    return Role(index, verb, helps, is_aside, whose, None if is_plural else _sex(parse, index), is_plural, has_died)


def bystander(parse: Parse, index: int) -> Role | None:
    """A relative of whom nothing is said yet, and whom a pronoun in the next sentence may mean."""
    is_named = parse.words[_start_of_phrase(parse, index)[0] - 1] in ("about", "has", "discussed")
    is_plural = parse.words[index].endswith(("s", "ren"))
    return Role(index, index, False, True, "", _sex(parse, index), is_plural, False) if is_named else None


def _sex(parse: Parse, index: int) -> str | None:
    return next((sex for sex in ("male", "female") if parse.has(index, sex)), None)


def _start_of_phrase(parse: Parse, index: int) -> tuple[int, str]:
    """Where the relative's noun phrase starts, with any "two of" or "mother and", and its possessive."""
    start, whose = index, ""
    while index - start < 10:
        before = start - 1
        is_part = parse.words[before] == "of" and parse.has(
            before - 1, "count", "number", "pronoun", "quantifier", "their"
        )
        is_modifier = (
            parse.is_content(before)
            and not parse.has(before, "verb_form")
            and not parse.has(start, "determiner", "possessive")
        )
        is_joined = parse.words[before] == "and" and is_relative(parse, before - 1)
        if parse.words[before] in ("patient", "pt") and parse.has(start, "genitive"):
            is_modifier = True
        if before < 0 or not (
            is_part
            or is_modifier
            or is_joined
            or (parse.has(before, "determiner", "possessive") and parse.words[before] != "that")
        ):
            break
        whose = whose or (parse.words[before] if parse.has(before, "possessive", "genitive") else "")
        start = before
    return start, whose


def _end_of_phrase(parse: Parse, index: int, mention: int) -> int:
    """The word after the relative's noun phrase, with any "and two uncles", "at school", "(62)" or ", aged nine,"."""
    after = index + 1
    while after < mention:
        ahead = range(after + 1, min(after + 8, mention))
        if (
            parse.has(after - 1, "compound")
            or parse.has(after, "quantifier", "relative")
            or parse.words[after] == "else"
            or parse.words[after].endswith(("self", "selves"))
        ):
            after += 1
        elif parse.words[after] == "and" and (more := [i for i in ahead[:3] if is_relative(parse, i)]):
            after = more[0] + 1
        elif (
            parse.words[after] in ("(", ",")
            and not parse.has(after + 1, "relativiser")
            and (ends := [i for i in ahead if parse.words[i] in (")", ",")])
            and _is_verb(parse, parse.beside(ends[0], 1), "")
        ):
            after = ends[0] + 1
        elif (
            parse.words[after] in ("at", "in", "on", "of", "from")
            and (verbs := [i for i in ahead if parse.has(i, "auxiliary", "past_form", "verb")])
            and not parse.find(after, verbs[0], "punctuation", "addressed", "conjunction")
        ):
            after = verbs[0]
        else:
            break
    return after


def _is_verb(parse: Parse, index: int, subject: str, is_strict: bool = False) -> bool:
    """Any word shaped like a verb, which the noun in "twin pregnancy" or "donor site" is not."""
    word = parse.words[index]
    if parse.has(index, "auxiliary", "past_form", "negator", "addressed", "dies") or word.endswith("ing"):
        return True
    if is_strict or not parse.is_content(index) or parse.has(index, "number"):
        return parse.has(index, "verb_form")
    is_plural = subject.endswith(("s", "ren", "family"))
    return is_plural or parse.has(index, "verb_form") or (word.endswith("s") and not word.endswith(("is", "us", "ss")))


def _helps(parse: Parse, first: int, verb: int, mention: int) -> bool:
    if parse.words[verb + 1 : verb + 3] in (["to", "have"], ["to", "be"]):
        return False
    if (parse.has(verb, "addressed") and not parse.has(parse.beside(verb, -1), "perfect")) or (
        parse.has(verb, "copula") and parse.find(verb + 1, verb + 4, "addressed")
    ):
        return True
    if parse.has(verb, "perfect") and parse.has(verb + 1, "addressed"):
        return True
    if parse.words[verb] in ("see", "seen") and parse.find(first, verb, "negator"):
        return True
    is_passive = parse.has(verb, "past_form") and (
        parse.find(first, verb, "copula") or parse.words[verb + 1] in ("with", "by", "on")
    )
    if is_passive:
        return False
    # What a carer handles is "the" or "her" disease. A bare object is their own: "brought lice home".
    return parse.has(verb, "informs") or (parse.has(verb, "cares") and verb + 1 != mention)
