"""Cues that are predicates. What one means, and which way it points, follows from its verb group."""

from collections.abc import Iterator
from typing import NamedTuple

from nlp_pheno.definitions.rules import Cue, Meaning, Rules
from nlp_pheno.text.assertion.inflection import Form, forms
from nlp_pheno.text.assertion.parsing import Parse
from nlp_pheno.text.assertion.verb_groups import Mood, verb_group

_LONGEST_OBJECT = 6


class _Entry(NamedTuple):
    cue: Cue
    form: Form | None
    """None for an adjective or a noun."""
    rest: tuple[str, ...]
    """Its particle or preposition."""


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
        if self.mood in ("denied", "unable") or (
            own is None and self.cue.means == "affirmed" and self.mood != "asserted"
        ):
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
        return [
            found for head, word in enumerate(parse.words) if word in self._entries for found in self._at(parse, head)
        ]

    def _at(self, parse: Parse, head: int) -> Iterator[Predicate]:
        fitting = [(entry, last) for entry in self._entries[parse.words[head]] if (last := _end(parse, head, entry))]
        longest = max((len(entry.rest) for entry, _ in fitting), default=0)
        for entry, last in fitting:
            is_auxiliary = parse.has(head, "auxiliary") and _is_auxiliary(parse, head)
            if len(entry.rest) < longest or is_auxiliary:
                continue
            group = verb_group(parse, head, entry.form)
            if entry.form == "ing" and group.has_auxiliary and parse.has(parse.beside(head, -1), "perfect"):
                # In "may have worsening gout" it is an adjective.
                continue
            if (
                parse.has(head, "copula")
                and parse.has(last, "negator")
                and parse.words[last + 1] not in ("only", "just")
            ):
                group, last = group._replace(mood="denied"), last + 1
            if self._disabled and any(
                " ".join(parse.words[i:last]) in self._disabled for i in range(group.first, head + 1)
            ):
                continue
            has_object = _has_object(parse, head, last, entry)
            is_passive = entry.form == "past" and (group.has_copula or not group.has_auxiliary)
            takes_subject = not has_object and (is_passive or entry.form is None or group.has_auxiliary)
            # What is "booked for Friday" is its subject, and who is "booked for surgery" is no mention.
            takes_subject |= bool(entry.cue.is_of_events and entry.form == "past" and (group.has_copula or entry.rest))
            takes_subject |= bool(entry.cue.frame and entry.cue.frame.of_subject and group.has_auxiliary)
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
        is_stranded = parse.has(following, "edge", "conjunction", "comma") or parse.words[following] in (
            "at",
            "with",
            "on",
            "by",
        )
        return not is_stranded
    if parse.has(head, "result") and parse.is_content(head - 1) and not parse.has(head - 1, "verb_form"):
        # "ER negative tumour" denies the receptor.
        return False
    if parse.words[following] in ("if", "whether") or (parse.has(following, "colon") and following + 1 < parse.size):
        return True
    if parse.words[following] in ("the", "this"):
        return not parse.has(following + 1, "occasion")
    if parse.has(following, "causal") and not parse.has(following, "circumstance"):
        # "Is likely from" names a cause, and "is absent from" does not.
        return entry.cue.means == "uncertain" or parse.words[following] == "to" or parse.has(head, "copula")
    return not parse.has(following, "punctuation", "circumstance", "opens_clause", "conjunction", "relativiser")
