"""Cues that are predicates. What one means, and which way it points, follows from its verb group."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from nlp_pheno.definitions.rules import Cue, Meaning, Rules
from nlp_pheno.text.assertion.inflection import Form, forms
from nlp_pheno.text.assertion.parsing import Parse

Mood = Literal["asserted", "denied", "unable", "possible", "intended", "under_way"]
_LONGEST_OBJECT = 6


class _Entry(NamedTuple):
    cue: Cue
    form: Form | None
    """None for an adjective or a noun."""
    rest: tuple[str, ...]
    """Its particle or preposition."""


class Group(NamedTuple):
    """The auxiliaries and denials before a predicate, from word `first` on."""

    first: int
    mood: Mood
    has_auxiliary: bool
    has_copula: bool


class Predicate(NamedTuple):
    """A framed cue in a sentence: words `first` to `last`, around its `head`."""

    cue: Cue
    mood: Mood
    head: int
    first: int
    last: int
    has_object: bool
    """It is said of its object, and not of its subject."""
    takes_subject: bool

    @property
    def means(self) -> Meaning | None:
        """What it says of its argument."""
        own: Meaning | None = getattr(self.cue.frame, self.mood, None)
        if self.mood in ("denied", "unable") or (own is None and self.cue.means == "affirmed" and self.mood != "asserted"):
            return own
        return own or self.cue.means


class Frames:
    """Finds the framed cues of a sentence."""

    def __init__(self, rules: Rules) -> None:
        self._entries: dict[str, list[_Entry]] = {}
        self._disabled = {phrase.lower() for phrase in rules.disabled}
        for cue in (cue for cue in rules.cues if cue.frame):
            for phrase, is_verb in (*((each, False) for each in cue.phrases), *((each, True) for each in cue.verbs)):
                head, *rest = phrase.split()
                for word, form in (forms(head) if is_verb else {head: None}).items():
                    self._entries.setdefault(word, []).append(_Entry(cue, form, tuple(rest)))

    def predicates(self, parse: Parse) -> list[Predicate]:
        """Each predicate, once for each cue that lists it. Of a word's entries, those with the most words count."""
        return [found for head, word in enumerate(parse.words) if word in self._entries for found in self._at(parse, head)]

    def _at(self, parse: Parse, head: int) -> Iterator[Predicate]:
        fitting = [(entry, last) for entry in self._entries[parse.words[head]] if (last := _end(parse, head, entry))]
        longest = max((len(entry.rest) for entry, _ in fitting), default=0)
        for entry, last in fitting:
            is_auxiliary = parse.has(head, "auxiliary") and _is_auxiliary(parse, head)
            if len(entry.rest) < longest or is_auxiliary:
                continue
            group = verb_group(parse, head, entry.form)
            if parse.has(head, "copula") and parse.has(last, "negator") and parse.words[last + 1] not in ("only", "just"):
                group, last = group._replace(mood="denied"), last + 1
            if self._disabled and any(" ".join(parse.words[i:last]) in self._disabled for i in range(group.first, head + 1)):
                continue
            has_object = _has_object(parse, head, last, entry)
            is_passive = entry.form == "past" and (group.has_copula or not group.has_auxiliary)
            takes_subject = not has_object and (is_passive or entry.form is None or group.has_auxiliary)
            # What is "booked for Friday" is its subject, and who is "booked for surgery" is no mention.
            takes_subject |= bool(entry.cue.only_for and entry.form == "past" and (group.has_copula or entry.rest))
            takes_subject |= bool(entry.cue.frame and entry.cue.frame.of_subject)
            yield Predicate(entry.cue, group.mood, head, group.first, last, has_object, takes_subject)


def _end(parse: Parse, head: int, entry: _Entry) -> int | None:
    """The word after an entry's own words, if they are all there."""
    size = len(entry.rest)
    for start in (head + 1, parse.beside(head, 1), head + 1 + parse.has(head + 1, "object_pronoun")):
        if tuple(parse.words[start : start + size]) == entry.rest:
            return start + size
    for index in range(head + 2, head + _LONGEST_OBJECT if size == 1 else 0):
        if parse.words[index] == entry.rest[0] and parse.has(index, "particle"):
            return head + 1 if not parse.is_content(index + 1) else None
        if parse.has(index, "punctuation", "auxiliary"):
            break
    return None


def _is_auxiliary(parse: Parse, head: int) -> bool:
    following = parse.beside(head, 1)
    if parse.has(head, "copula") and parse.has(following, "negator"):
        following = parse.beside(following, 1)
    if parse.has(following, "negator", "auxiliary") or parse.words[following] == "to":
        return True
    if parse.has(head, "do_support"):
        return parse.has(following, "base")
    if parse.has(head, "copula") and parse.words[following].endswith("ing"):
        return True
    return parse.has(following, "past_form") and not parse.is_content(following + 1)


def _has_object(parse: Parse, head: int, last: int, entry: _Entry) -> bool:
    following = parse.beside(last - 1, 1)
    if entry.rest and parse.has(last - 1, "preposition") and not parse.has(last - 1, "particle"):
        is_stranded = parse.has(following, "edge", "conjunction", "comma") or parse.words[following] in ("at", "with", "on", "by")
        return not is_stranded
    if parse.has(head, "result") and parse.is_content(head - 1) and not parse.has(head - 1, "verb_form"):
        # "ER negative tumour" denies the receptor.
        return False
    if parse.words[following] in ("if", "whether") or (parse.has(following, "colon") and following + 1 < parse.size):
        return True
    if parse.words[following] == "the" and parse.words[following + 1] in ("same", "next", "day"):
        return False
    if parse.words[following] == "this":
        return parse.has(following + 1, "auxiliary", "verb_form")
    return not parse.has(following, "punctuation", "circumstance", "opens_clause", "conjunction", "relativiser")


def verb_group(parse: Parse, head: int, form: Form | None) -> Group:
    """Read leftwards from a predicate, through auxiliaries, denials and the verbs that govern an infinitive."""
    first = index = _over_a_noun_phrase(parse, head) if form is None else head
    denials, moods, has_auxiliary, has_copula = 0, set[str](), False, False
    while True:
        index -= 1
        word, tags = parse.words[index], parse.tags[index]
        if word == "to" and (form == "base" or has_auxiliary):
            governor = parse.beside(index, -1)
            governor = index - 1 if parse.words[index - 1] == "yet" else governor - parse.has(governor, "object_pronoun")
            governor -= parse.words[governor] in ("on", "out") and parse.has(governor - 1, "verb_form")
            kinds = parse.tags[governor] & {"fails_to", "succeeds_to", "hedges_to"}
            moods |= kinds or {"intention"}
            if not kinds and not parse.has(governor, "verb_form"):
                first = index
                break
            index = governor
        elif "negator" in tags or (word == "no" and parse.words[index + 1] == "longer"):
            denials += parse.words[index + 1] not in ("only", "just", "necessarily", "surprisingly")
        elif "auxiliary" in tags:
            has_copula |= "copula" in tags and "intention" not in moods
            has_auxiliary = True
            moods |= tags & {"possibility", "intention"} | ({"can"} if word in ("can", "ca", "could") else set())
        elif "hedges_to" in tags and form is None and "past_form" in tags:
            has_copula = has_auxiliary = True
        elif word == "yet":
            moods.add("not_yet")
        elif form == "ing" and (word in ("without", "from") or word.startswith(("need", "requir"))):
            denials += word in ("without", "from")
            moods |= set() if word in ("without", "from") else {"intention"}
            has_auxiliary = True
        elif "adverb" in tags or word in ("all", "both", "each", "longer") or (word == "and" and parse.has(index + 1, "adverb")):
            continue
        else:
            break
        first = index
    start = parse.clause(head)[0]
    start += not parse.is_content(start) and not parse.has(start, "denial", "negator")
    if start < first and parse.words[start] in ("no", "none", "neither", "nothing") and parse.has(head, "shows"):
        is_run_on = parse.words[start] == "no" and (parse.has(head, "perfect") or parse.find(start, first, "punctuation"))
        denials += not is_run_on and (form != "base" or has_auxiliary)
    is_bare = not (has_auxiliary or moods or denials) and not parse.has(parse.beside(first, -1), "subject")
    is_imperative = is_bare and form == "base" and not (parse.is_content(first - 1) and parse.words[first - 1][-1] == "s")
    is_under_way = form == "ing" and (has_copula or parse.beside(first, -1) < 0)
    plain: Mood = "intended" if is_imperative else "under_way" if is_under_way else "asserted"
    denials += parse.words[head + 1] == "none" and parse.has(head, "shows")
    return Group(first, _mood(denials % 2 == 1, moods) or plain, has_auxiliary, has_copula)


def _over_a_noun_phrase(parse: Parse, head: int) -> int:
    """A noun's group starts with the copula before its phrase: "remains a real possibility", "is under review"."""
    for index in range(head - 1, max(head - 6, -1), -1):
        if parse.has(index, "copula"):
            between = parse.find(index + 1, head, "negator", "adverb")
            return max(between, default=index) + 1
        if parse.has(index, "punctuation", "coordinator", "verb_form") and not parse.has(index, "ing"):
            break
    return head


def _mood(is_denied: bool, moods: set[str]) -> Mood | None:
    if "fails_to" in moods:
        return "asserted" if is_denied else "unable"
    if is_denied:
        return "unable" if moods & {"can", "not_yet"} else "denied"
    if "intention" in moods:
        return "intended"
    return "possible" if moods & {"possibility", "hedges_to"} else None
