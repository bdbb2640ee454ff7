"""Cues that are predicates. What one means, and which way it points, follows from its verb group."""

import functools
from collections.abc import Iterator
from typing import NamedTuple, get_args

from nlp_pheno.definitions.rules import Cue, Meaning, Rules
from nlp_pheno.text.assertion.inflection import Form, forms
from nlp_pheno.text.assertion.parsing import Parse
from nlp_pheno.text.assertion.verb_groups import Group, Mood, is_denial, may_deny, verb_group

_LONGEST_OBJECT = 6
_DENYING = ("denied", "unable")
_AFTER_STRANDED = ("at", "with", "on", "by")


class _Entry(NamedTuple):
    cue: Cue
    form: Form | None
    """None for an adjective or a noun."""
    rest: tuple[str, ...]
    """Its particle or preposition."""


class Predicate(NamedTuple):
    """A framed cue in a sentence: words `first` to `last`, around its `head`."""

    cue: Cue
    means: Meaning
    """What it says of its argument."""
    head: int
    first: int
    last: int
    has_object: bool
    """It is said of its object, and not of its subject."""
    takes_subject: bool


def _meaning(cue: Cue, mood: Mood, is_progressive: bool) -> Meaning | None:
    if mood == "possible" and is_progressive and not cue.is_of_events:
        # What "may be developing" is in doubt now, and no risk.
        return "uncertain" if cue.frame and cue.frame.possible else cue.means
    if mood == "asserted":
        return cue.means
    own: Meaning | None = getattr(cue.frame, mood)
    return own if mood in _DENYING or cue.means == "affirmed" else own or cue.means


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
        self._heads = functools.cache(self._meaningful)

    def predicates(self, parse: Parse, kind: str) -> list[Predicate]:
        """Each predicate that says something of this kind of concept, once for each cue that lists it."""
        heads = self._heads(kind, may_deny(parse))
        if heads.isdisjoint(parse.words):
            return []
        return [
            found for head, word in enumerate(parse.words) if word in heads for found in self._at(parse, head, kind)
        ]

    def _meaningful(self, kind: str, can_be_denied: bool) -> set[str]:
        """The words that may say something. The commonest, such as "is" and "shows", do only when they are denied."""
        moods = [mood for mood in get_args(Mood) if can_be_denied or mood not in _DENYING]
        cues = {id(entry.cue): entry.cue for entries in self._entries.values() for entry in entries}
        ids = {key for key, cue in cues.items() if _is_for(cue, kind) and any(_meaning(cue, m, False) for m in moods)}
        return {word for word, entries in self._entries.items() if any(id(entry.cue) in ids for entry in entries)}

    def _at(self, parse: Parse, head: int, kind: str) -> Iterator[Predicate]:
        """Of a word's entries, those with the most words count."""
        if parse.has(head, "auxiliary") and _is_auxiliary(parse, head):
            return
        fitting = [(entry, last) for entry in self._entries[parse.words[head]] if (last := _end(parse, head, entry))]
        longest = max((len(entry.rest) for entry, _ in fitting), default=0)
        groups: dict[Form | None, Group] = {}
        for entry, last in fitting:
            if len(entry.rest) < longest or not _is_for(entry.cue, kind):
                continue
            group = groups.get(entry.form) or groups.setdefault(entry.form, verb_group(parse, head, entry.form))
            if self._is_disabled(parse.words[group.first : last]):
                continue
            # The denial of a copula follows it.
            if parse.has(head, "copula") and is_denial(parse, last):
                group, last = group._replace(mood="denied"), last + 1
            if means := _meaning(entry.cue, group.mood, entry.form == "ing"):
                has_object = _has_object(parse, head, last, entry)
                takes_subject = _takes_subject(entry, group, has_object)
                yield Predicate(entry.cue, means, head, group.first, last, has_object, takes_subject)

    def _is_disabled(self, words: list[str]) -> bool:
        return bool(self._disabled) and any(" ".join(words[cut:]) in self._disabled for cut in range(len(words)))


def _is_for(cue: Cue, kind: str) -> bool:
    return not cue.only_for or kind in cue.only_for


def _end(parse: Parse, head: int, entry: _Entry) -> int | None:
    """The word after an entry's own words, if they are all there. A particle may follow the object."""
    size = len(entry.rest)
    for start in (head + 1, parse.beside(head, 1), head + 1 + parse.has(head + 1, "object_pronoun")):
        if tuple(parse.words[start : start + size]) == entry.rest:
            return start + size
    # Only a circumstance may stand before the "for" of a plan: "consent signed today for".
    may_wait = entry.cue.is_of_events and entry.rest == ("for",) and parse.has(head + 1, "preposition", "past_form")
    for index in range(head + 2, head + _LONGEST_OBJECT + 1 if size == 1 else 0):
        if parse.words[index] == entry.rest[0] and may_wait:
            return index + 1
        if parse.words[index] == entry.rest[0] and parse.has(index, "particle"):
            return None if parse.is_content(index + 1) else head + 1
        if parse.has(index, "punctuation", "auxiliary"):
            break
    return None


def _takes_subject(entry: _Entry, group: Group, has_object: bool) -> bool:
    if entry.cue.frame and entry.cue.frame.of_subject and group.has_auxiliary:
        return True
    if has_object:
        # What is "booked for Friday" is the subject, and who is "booked for surgery" is no mention.
        return entry.cue.is_of_events and entry.form == "past" and (group.has_copula or bool(entry.rest))
    return entry.form in (None, "past") or group.has_auxiliary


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
    return parse.has(following, "past_form") and (
        parse.has(following, "predicate") or not parse.is_content(following + 1)
    )


def _has_object(parse: Parse, head: int, last: int, entry: _Entry) -> bool:
    following = parse.beside(last - 1, 1)
    if entry.rest and parse.has(last - 1, "preposition") and not parse.has(last - 1, "particle"):
        is_stranded = parse.has(following, "edge", "conjunction", "comma") or parse.words[following] in _AFTER_STRANDED
        return not is_stranded
    if parse.has(head, "result") and parse.is_content(head - 1) and not parse.has(head - 1, "verb_form"):
        # "ER negative tumour" denies the receptor.
        return False
    if parse.words[following] in ("if", "whether") or (parse.has(following, "colon") and following + 1 < parse.size):
        return True
    if parse.words[last] == "once":
        return False
    if parse.words[following] in ("the", "this"):
        return not parse.has(following + 1, "occasion")
    if parse.has(following, "causal") and not parse.has(following, "circumstance"):
        # "Is likely from" names a cause, and "is absent from" does not.
        return entry.cue.means == "uncertain" or parse.words[following] == "to" or parse.has(head, "copula")
    return not parse.has(following, "punctuation", "circumstance", "opens_clause", "conjunction", "relativiser")
