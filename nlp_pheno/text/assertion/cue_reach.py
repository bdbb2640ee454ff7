"""Whether a ConText cue really reaches a mention in its scope. Lists are the hard part."""

from typing import get_args

from nlp_pheno.definitions.rules import Cue, Kind, Reach
from nlp_pheno.text.assertion import scope
from nlp_pheno.text.assertion.parsing import Parse, Range
from nlp_pheno.text.assertion.procedures import is_lapse
from nlp_pheno.text.assertion.subjects import is_subject
from nlp_pheno.text.neighbours import Phrases
from nlp_pheno.text.segmentation.layout import SENTENCE_REACH

# Short of the passage's edge, so that a cue cut by that edge can never count.
_FARTHEST = SENTENCE_REACH - 60


class _Side:
    def __init__(self, reach: Reach) -> None:
        self.reach = reach
        self.preceded_by, self.not_preceded_by = Phrases(reach.preceded_by), Phrases(reach.not_preceded_by)
        self.not_followed_by, self.not_in_sentence = Phrases(reach.not_followed_by), Phrases(reach.not_in_sentence)
        self.in_sentence = Phrases(reach.in_sentence)
        self.between, self.not_between = Phrases(reach.between), Phrases(reach.not_between)

    def allows(self, text: str, cue: Range, between: Range, own_item: int, has_words: bool) -> bool:
        """Whether the words that the rule names stand where it wants them. Offsets are in characters."""
        return not (
            (self.preceded_by and not self.preceded_by.before(text, cue[0]))
            or self.not_preceded_by.before(text, cue[0])
            or (self.in_sentence and not self.in_sentence.within(text, 0, len(text)))
            or self.not_in_sentence.within(text, 0, len(text))
            or self.not_followed_by.after(text, cue[1], between[1] if between[1] >= cue[1] else None)
            or (self.between and has_words and not self.between.within(text, *between))
            or self.not_between.within(text, own_item, between[1])
        )


class CueReach:
    """The conditions under which one ConText cue applies to a mention in its scope."""

    def __init__(self, cue: Cue) -> None:
        self._forward = _Side(cue.forward) if cue.forward else None
        self._backward = _Side(cue.backward) if cue.backward else None
        self._cue, self._kinds = cue, set[str](cue.only_for or get_args(Kind))

    def reaches(self, parse: Parse, lists_both: bool, cue: Range, mention: Range, means: str | None, kind: str) -> bool:
        """Whether the cue at one range of words applies to the mention at another."""
        is_forward = cue[1] <= mention[0]
        side = self._forward if is_forward else self._backward
        first, last = (cue[1], mention[0]) if is_forward else (mention[1], cue[0])
        start, end = parse.ends[first - 1], parse.starts[last]
        if not side or first > last or end - start > _FARTHEST or kind not in self._kinds:
            return False
        between = parse.outside_asides(first, last)
        words = sum(not parse.has(index, "punctuation", "compound", "genitive") for index in between)
        commas = [index for index in between if parse.has(index, "comma")]
        is_doubted_list = bool(commas and is_forward and means == "uncertain" and self._cue.frame)
        is_object = is_doubted_list and _is_a_verbs_list(parse, cue, mention, commas)
        limit = side.reach.words * (len(commas) + 1 if is_object else 1)
        if words > limit or (side.reach.opens_sentence and not _opens_sentence(parse, mention[0])):
            return False
        own_item = parse.starts[commas[-1]] if commas and is_forward and means == "negated" else start
        written = parse.starts[cue[0]], parse.ends[cue[1] - 1]
        if not side.allows(parse.text, written, (start, end), own_item, words > 0):
            return False
        if self._cue.is_of_events and parse.has(mention[1], "record"):
            return False
        if means == "negated" and is_lapse(parse, cue, mention):
            return False
        if not is_forward:
            return self._reaches_back(parse, side.reach, cue, mention, means, between)
        if not self._reaches_on(parse, cue, mention[0], means, kind, between):
            return False
        if not commas or side.reach.lists == "never":
            return not commas
        if means in ("family", "historical"):
            return side.reach.lists == "always" or scope.is_closed(parse, between)
        if is_object:
            return True
        # In "cough not typical of asthma, gout and acne", the denial is part of one item.
        is_in_item = parse.has(cue[0], "negator") and parse.is_content(cue[0] - 1)
        is_open = side.reach.lists == "always" and not is_in_item
        return _is_in_list(parse, is_open, lists_both or is_in_item, cue, mention, commas)

    def _reaches_on(self, parse: Parse, cue: Range, at: int, means: str | None, kind: str, between: list[int]) -> bool:
        words = [parse.words[index] for index in between]
        if ")" in words or _main_clause_resumes(parse, cue, at):
            return False
        if means in ("family", "historical"):
            return True
        is_doubt = means == "uncertain"
        is_inventory = is_doubt and self._forward is not None and self._forward.reach.lists == "always"
        if (means in ("patient", "hypothetical") or is_inventory) and not (self._cue.frame or self._cue.is_of_events):
            return not _starts_a_topic(parse, between) and not scope.is_taken_for_granted(parse, cue[1], at)
        if not scope.is_in_clause(parse, cue[1], at, is_doubt):
            return False
        if self._cue.is_of_events:
            is_plain = kind != "span" or (
                "to" not in words and scope.governs(parse, cue[1], at, is_definite_known=False)
            )
            return is_plain and scope.is_still_to_come(parse, cue[1], at) and not _describes_the_past(parse, cue)
        # "With no ulcer and claudication" lists two things that the patient comes with.
        if parse.words[cue[0] - 1 : cue[1]] == ["with", "no"] and "and" in words and "," not in words:
            return bool(parse.find(cue[1], parse.size, "list_closer"))
        return means == "current" or scope.governs(parse, cue[1], at, is_doubt=is_doubt)

    def _reaches_back(
        self, parse: Parse, reach: Reach, cue: Range, mention: Range, means: str | None, between: list[int]
    ) -> bool:
        if self._cue.frame:
            return is_subject(parse, cue, mention, self._cue.is_of_events, reach.lists != "never")
        if self._cue.is_of_events and means == "hypothetical" and _has_taken_place(parse, mention, cue):
            return False
        if means not in ("family", "historical") and _starts_a_topic(parse, between):
            return False
        if between and parse.has(between[-1], "comma") and not parse.is_content(cue[1]):
            between = between[:-1]
        if not any(parse.has(index, "comma") for index in between):
            return True
        return reach.lists == "always" or (reach.lists == "closed" and scope.is_closed(parse, between))


def _describes_the_past(parse: Parse, cue: Range) -> bool:
    """Whether a participle only describes something that took place: "was admitted for her planned operation"."""
    if not (parse.has(cue[0], "past_form") and parse.has(cue[0] - 1, "determiner", "possessive", "preposition")):
        return False
    others = [index for index in range(parse.size) if index != cue[0] and (index == 0 or parse.is_finite(index))]
    is_told = any(parse.has(index, "past_form") or parse.has(parse.beside(index, 1), "past_form") for index in others)
    return is_told or not scope.is_still_to_come(parse, max(cue[0] - 2, 0), cue[0])


def _has_taken_place(parse: Parse, mention: Range, cue: Range) -> bool:
    """As in "underwent dialysis in the morning" and "post transplant evaluation"."""
    first, last = parse.clause(mention[0])
    is_told = parse.words[cue[0]] == "in" and parse.find(first, last, "past_form")
    return bool(is_told) or not scope.is_still_to_come(parse, first, mention[0])


def _opens_sentence(parse: Parse, at: int) -> bool:
    """With at most a label and two plain words before it."""
    first = max(parse.find(0, min(at, 2), "colon"), default=-1) + 1
    lead = [index for index in range(first, at) if not parse.has(index, "punctuation", "compound")]
    return len(lead) <= 2 and not any(
        parse.has(i, "possessive", "definite", "perfect") or parse.words[i] == "with" for i in lead
    )


def _starts_a_topic(parse: Parse, between: list[int]) -> bool:
    """Whether a dash, a number or a label among these words opens something else."""
    for index in between[1:]:
        if parse.has(index, "dash") or (parse.has(index, "number") and parse.words[index + 1] in (".", ")")):
            return True
        if parse.has(index, "colon") and not scope.opens_a_list(parse, index):
            return True
    return False


def _main_clause_resumes(parse: Parse, cue: Range, at: int) -> bool:
    """As in "A man with a family history of gout was admitted with ...": the cue belongs to an aside that has ended."""
    for index in range(cue[1] + 1, at if cue[0] >= 3 else 0):
        if parse.is_finite(index) and not parse.has(index - 1 - parse.has(index - 1, "relativiser"), "relative"):
            verb = parse.beside(index, 1) if parse.has(index, "auxiliary") else index
            if parse.has(index - 1, "comma") or parse.has(verb, "visit"):
                return True
    return False


def _is_a_verbs_list(parse: Parse, cue: Range, mention: Range, commas: list[int]) -> bool:
    """Whether bare items that "and" closes are all the object of a verb: "we considered gout, sepsis and lupus"."""
    is_verb = parse.has(cue[1] - 1, "past_form", "ing") and (
        parse.has(parse.beside(cue[0], -1), "subject")
        or parse.has(cue[0], "auxiliary")
        or parse.has(cue[1] - 1, "judges")
    )
    end = min(parse.find(mention[1], parse.size, "semicolon"), default=parse.clause(mention[0])[1])
    items = parse.outside_asides(commas[0], end)
    return is_verb and scope.is_closed(parse, items) and not any(parse.has(i, "own_statement") for i in items)


def _is_in_list(parse: Parse, is_open: bool, lists_both: bool, cue: Range, mention: Range, commas: list[int]) -> bool:
    """Whether the mention is one more item of the cue's list, and not a finding that merely follows it."""
    lead = range(commas[-1] + 1, mention[0])
    if any(parse.has(index, "list_closer") for index in lead):
        return True
    rest = parse.outside_asides(mention[1], min(parse.find(mention[1], parse.size, "semicolon"), default=parse.size))
    tail = next((rest[:place] for place, index in enumerate(rest) if parse.has(index, "comma")), rest)
    verb = parse.beside(mention[1], 1)
    is_of_the_list = parse.has(mention[1], "copula") and parse.has(verb, "informs", "shows", "addressed")
    if any(parse.has(index, "own_statement") for index in (*lead, *tail[: not is_of_the_list])):
        return False
    if "+" in parse.words[commas[0] : mention[0]]:
        return False
    if is_open:
        return True
    cue_word = parse.words[cue[0]]
    repeat = next((place for place, index in enumerate(rest) if parse.words[index] == cue_word), None)
    if any(parse.has(index, "list_closer") for index in rest[:repeat]):
        return True
    # With nothing to close the list, its items must be bare, and the writer must not be negating each in turn.
    is_bare = len(lead) <= 1 and all(parse.has(index, "punctuation") for index in tail)
    has_more_items = (
        len(rest) > len(tail) + 1 or len(commas) > 1 or (cue[0] == 0 and parse.words[parse.size - 1] == ".")
    )
    return not lists_both and is_bare and has_more_items and repeat is None and cue_word not in parse.words[: cue[0]]
