"""The auxiliaries, denials and governing verbs before a predicate, and the mood that they give it."""

from typing import Literal, NamedTuple

from nlp_pheno.text.assertion.inflection import Form
from nlp_pheno.text.assertion.parsing import Parse

Mood = Literal["asserted", "denied", "unable", "possible", "intended", "under_way"]
_GOVERNORS = frozenset(("fails_to", "succeeds_to", "hedges_to"))
_DENYING_WORDS = frozenset(("no", "none", "neither", "nothing", "nobody", "without", "from"))


class Group(NamedTuple):
    """A predicate's verb group, from word `first` on."""

    first: int
    mood: Mood
    has_auxiliary: bool
    has_copula: bool


def verb_group(parse: Parse, head: int, form: Form | None) -> Group:
    """Read leftwards from a predicate. `form` is None for an adjective or a noun."""
    first = index = _over_a_noun_phrase(parse, head) if form is None else head
    denials, signs = 0, set[str]()
    while True:
        index -= 1
        word = parse.words[index]
        if word == "to" and (form == "base" or "auxiliary" in signs):
            governor = _governor(parse, index)
            if parse.has(governor, "negator"):
                continue
            kinds = parse.tags[governor] & _GOVERNORS
            signs |= kinds or {"intention"}
            if not kinds and not parse.has(governor, "verb_form"):
                first = index
                break
            index = governor
        elif is_denial(parse, index) or (form == "ing" and word in ("without", "from")):
            denials += 1
        elif found := _signs(parse, index, form):
            signs |= found
        elif (start := _circumstance_before(parse, index + 1)) < index:
            index = start
        elif parse.has(index, "adverb", "floating", "negator") or (word == "and" and parse.has(index + 1, "adverb")):
            continue
        else:
            break
        first = index
    # The auxiliary comes first in "should gout develop".
    if form == "base" and not signs and "should" in parse.words[max(first - 4, 0) : first]:
        signs |= {"auxiliary", "intention"}
    denials += _is_denied_by_an_argument(parse, head, first)
    # What was "not found until May" was found.
    denials += denials and parse.words[head + 1] == "until" and parse.has(head, "shows")
    mood = _mood(denials % 2 == 1, signs) or _plain_mood(parse, head, first, form, signs)
    return Group(first, mood, "auxiliary" in signs, "copula" in signs)


def may_deny(parse: Parse) -> bool:
    """Whether a sentence has any word by which a verb group can be `denied` or `unable`."""
    return parse.holds("negator", "fails_to") or not _DENYING_WORDS.isdisjoint(parse.words)


def is_denial(parse: Parse, index: int) -> bool:
    """Whether a word denies its verb, which the "not" of "not only" does not."""
    following = parse.words[index + 1]
    if parse.words[index] == "no":
        return following == "longer"
    return parse.has(index, "negator") and following not in ("only", "just", "necessarily", "surprisingly")


def _signs(parse: Parse, index: int, form: Form | None) -> set[str]:
    """What one word of a verb group says of its mood and voice."""
    word, tags = parse.words[index], parse.tags[index]
    if "auxiliary" in tags:
        own = {"can": "can", "could": "can", "being": "progressive"}.get(word, "auxiliary")
        return {own, *tags & {"auxiliary", "copula", "possibility", "intention"}}
    if form is None and "past_form" in tags and tags & {"hedges_to", "judges"}:
        return {"auxiliary", "copula"}
    if form == "ing" and "intends" in tags:
        return {"auxiliary", "intention"}
    return {"not_yet"} if word == "yet" else set()


def _circumstance_before(parse: Parse, index: int) -> int:
    """Where a short phrase inside a verb group starts, as in "has never in his life had" and "may one day cause"."""
    for start in (index - 2, index - 3):
        opens = start > 0 and (parse.has(start, "circumstance") or parse.words[start] == "one")
        if opens and parse.has(start - 1, "negator", "possibility", "intention") and parse.has(index - 1, "occasion"):
            return start
    return index


def _governor(parse: Parse, to: int) -> int:
    """The word that an infinitive depends on: "failed to", "allowed us to", "went on to", "has yet to"."""
    if parse.words[to - 1] == "yet":
        return to - 1
    index = parse.beside(to, -1)
    is_between = parse.has(index, "object_pronoun") or (
        parse.words[index] in ("on", "out") and parse.has(index - 1, "verb_form")
    )
    return index - is_between


def _over_a_noun_phrase(parse: Parse, head: int) -> int:
    """A noun's group starts with the copula before its phrase: "remains a real possibility", "is in question"."""
    for index in range(head - 1, max(head - 6, -1), -1):
        if parse.has(index, "copula"):
            return max(parse.find(index + 1, head, "negator", "adverb"), default=index) + 1
        if parse.has(index, "punctuation", "coordinator", "past_form") or parse.words[index] == "no":
            break
    return head


def _is_denied_by_an_argument(parse: Parse, head: int, first: int) -> bool:
    """As in "no scan showed", "at no time did she show" and "she reports none"."""
    if parse.words[head + 1] == "none":
        return parse.has(head, "shows", "copula")
    is_attribute = parse.has(parse.beside(first, -1), "determiner", "possessive", "compound")
    if is_attribute or not parse.has(head, "shows", "seen"):
        return False
    start = parse.clause(head)[0]
    if any(parse.words[index] == "no" and parse.has(index + 1, "occasion") for index in parse.find(1, first, "denial")):
        return not parse.find(0, first, "opens_clause", "semicolon", "conjunction", "comma")
    start = max([start, *parse.find(start, first, "comma")])
    start += parse.has(start, "opens_clause", "conjunction", "punctuation")
    if start >= first or parse.words[start] not in ("no", "none", "neither", "nothing", "nobody"):
        return False
    # In "no fever has cough", the verb is the patient's.
    is_run_on = parse.words[start] == "no" and (parse.has(head, "perfect") or parse.find(start, first, "punctuation"))
    return not is_run_on and (first < head or not parse.has(head, "base") or parse.words[start] == "none")


def _mood(is_denied: bool, signs: set[str]) -> Mood | None:
    if "fails_to" in signs:
        return "asserted" if is_denied else "unable"
    if is_denied:
        return "unable" if signs & {"can", "not_yet"} else "denied"
    if "intention" in signs:
        return "intended"
    return "possible" if signs & {"possibility", "hedges_to"} else None


def _plain_mood(parse: Parse, head: int, first: int, form: Form | None, signs: set[str]) -> Mood:
    before = parse.beside(first, -1)
    if "progressive" in signs or (
        form == "ing" and ("copula" in signs or before < 0 or parse.words[before] in ("of", "the"))
    ):
        return "under_way"
    opens = parse.has(before, "punctuation", "conjunction") or parse.words[before] == "please"
    if form != "base" or signs or not opens or parse.words[before] == "?":
        return "asserted"
    # "Repeat biopsy" is an order, unless a verb follows it: "repeat biopsy showed".
    following = range(head + 2, min(head + 5, parse.clause(head)[1]))
    has_verb = any(parse.is_finite(i) or (parse.has(i, "past_form") and not parse.is_content(i + 1)) for i in following)
    return "asserted" if has_verb and not parse.has(head + 1, "particle") else "intended"
