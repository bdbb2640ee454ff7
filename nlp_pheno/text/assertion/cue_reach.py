"""Whether a ConText cue really reaches a mention in its scope. Lists are the hard part."""

from typing import NamedTuple

from nlp_pheno.definitions.rules import Cue, Reach
from nlp_pheno.text.assertion import scope
from nlp_pheno.text.assertion.parsing import Parse
from nlp_pheno.text.neighbours import Phrases
from nlp_pheno.text.segmentation.layout import SENTENCE_REACH

# Short of the passage's edge, so that a cue cut by that edge can never count.
_FARTHEST = SENTENCE_REACH - 60
_DENIES_OR_DOUBTS = ("negated", "uncertain", "affirmed")
Range = tuple[int, int]


class Sentence(NamedTuple):
    """A sentence as the cues see it."""

    text: str
    lists_both: bool
    """It is in a section that lists what is there and what is not side by side."""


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
        self._cue = cue

    def reaches(self, parse: Parse, lists_both: bool, cue: Range, mention: Range, means: str | None, kind: str) -> bool:
        """Whether the cue at one range of words applies to the mention at another."""
        is_forward = cue[1] <= mention[0]
        side = self._forward if is_forward else self._backward
        first, last = (cue[1], mention[0]) if is_forward else (mention[1], cue[0])
        start, end = parse.ends[first - 1], parse.starts[last]
        if not side or first > last or end - start > _FARTHEST or kind not in (self._cue.only_for or [kind]):
            return False
        between = parse.outside_asides(first, last)
        words = sum(not parse.has(index, "punctuation", "compound", "genitive") for index in between)
        commas = [index for index in between if parse.has(index, "comma")]
        own_item = parse.starts[commas[-1]] if commas and is_forward and means == "negated" else start
        if (
            words > side.reach.words
            or (side.reach.opens_sentence and not _opens_sentence(parse, mention[0]))
            or not side.allows(parse.text, (parse.starts[cue[0]], parse.ends[cue[1] - 1]), (start, end), own_item, words > 0)
        ):
            return False
        if not is_forward:
            return self._reaches_back(parse, side.reach, cue, mention, means, between)
        if not self._reaches_on(parse, cue, mention[0], means, kind, between):
            return False
        if not commas or side.reach.lists == "never":
            return not commas
        if means in ("family", "historical"):
            return side.reach.lists == "always" or _is_closed(parse, between)
        return _is_in_list(parse, side.reach.lists == "always", lists_both, cue, mention, commas)

    def _reaches_on(self, parse: Parse, cue: Range, at: int, means: str | None, kind: str, between: list[int]) -> bool:
        words = [parse.words[index] for index in between]
        if ")" in words or _main_clause_resumes(parse, cue, at):
            return False
        if means in ("family", "historical"):
            return True
        if means in ("patient", "hypothetical") and not self._cue.frame:
            return not _starts_a_topic(parse, between) and not scope.is_taken_for_granted(parse, cue[1], at)
        if not scope.is_in_clause(parse, cue[1], at):
            return False
        if self._cue.only_for:
            is_plain = kind != "span" or scope.governs(parse, cue[1], at, is_definite_known=False)
            # In "back from her scheduled operation", the word before the noun phrase counts too.
            first = max(cue[0] - 2, 0) if parse.has(cue[0] - 1, "determiner", "possessive") else cue[1]
            return is_plain and scope.is_still_to_come(parse, first, at)
        # "With no ulcer and claudication" lists two things that the patient comes with.
        if parse.words[cue[0] - 1 : cue[1]] == ["with", "no"] and "and" in words and "," not in words:
            return bool(parse.find(cue[1], parse.size, "list_closer"))
        return means == "current" or scope.governs(parse, cue[1], at)

    def _reaches_back(
        self, parse: Parse, reach: Reach, cue: Range, mention: Range, means: str | None, between: list[int]
    ) -> bool:
        if self._cue.frame:
            return self._has_as_subject(parse, reach, cue, mention, between)
        if means not in ("family", "historical") and _starts_a_topic(parse, between):
            return False
        if between and parse.has(between[-1], "comma") and not parse.is_content(cue[1]):
            between = between[:-1]
        if not any(parse.has(index, "comma") for index in between):
            return True
        return reach.lists == "always" or (reach.lists == "closed" and _is_closed(parse, between))

    def _has_as_subject(self, parse: Parse, reach: Reach, cue: Range, mention: Range, between: list[int]) -> bool:
        """Whether the mention is the subject of a predicate, or one of a list that is."""
        first = parse.clause(mention[0])[0]
        first += not parse.is_content(first) and not parse.has(first, "determiner", "possessive")
        # A remark with no subject of its own, as in "Lupus - ruled out", is of the bare phrase before it.
        marks = [place for place, index in enumerate(between) if parse.has(index, "punctuation")]
        remark = between[marks[-1] :] if marks else []
        is_remark = bool(marks) and all(
            parse.has(index, "pronoun", "adverb", "subject") or parse.words[index] in ("of", "but", "and") for index in remark[1:]
        )
        is_of_all = is_remark and any(parse.has(index, "quantifier") for index in (*remark, cue[1]))
        item = scope.own_item(parse, first, mention[0])
        is_object = any(map(parse.is_finite, range(first, mention[0])))
        if is_remark:
            between = between[: marks[-1]]
            has_more = not parse.has(cue[1], "punctuation") and parse.words[cue[1]] not in ("by", "on", "with", "given")
            if is_object or (not is_of_all and (has_more or any(parse.has(index, "subject") for index in remark))):
                return False
        has_verb = parse.has(cue[0], "auxiliary", "verb")
        if is_object and not has_verb and not parse.has((item[0] if item else mention[0]) - 1, "comma"):
            return False
        if any(mention[1] <= start <= (between[-1] if between else 0) for start in parse.clause_starts):
            return False
        if any(parse.is_finite(index) or parse.has(index, "denial", "subject") for index in between if parse.words[index] != "nor"):
            return False
        own = next((between[:place] for place, index in enumerate(between) if parse.has(index, "coordinator")), between)
        if parse.has(mention[1], "aspect", "part") or any(parse.words[index] in ("with", "w/") for index in own):
            return False
        if self._cue.only_for and own and parse.is_content(own[0]) and not parse.has(own[0], "procedure_name", "verb_form", "circumstance"):
            return False
        if own != between:
            is_plural = parse.words[cue[0]] in ("are", "were", "have") or parse.has(cue[0] - 1, "quantifier")
            commas = sum(parse.has(index, "comma") for index in between)
            is_list = is_of_all or (is_plural and commas > 1) or _is_closed(parse, between) or not commas
            is_singular = parse.words[cue[0]] in ("is", "was", "has") and not any(parse.has(index, "list_closer") for index in between)
            is_done = own and parse.has(own[0], "past_form") and not self._cue.only_for
            if not is_list or is_singular or is_done or reach.lists == "never" or (is_remark and not is_of_all and commas):
                return False
        if not has_verb and not is_of_all and len(own) > 3:
            return False
        if len(item) > 1 and parse.has(item[0], "preposition") and parse.is_content(item[-1]):
            # An opening circumstance, as in "On biopsy lymphoma was excluded".
            first = item[1] + parse.has(item[1], "determiner")
        if self._cue.only_for:
            return scope.is_still_to_come(parse, first, mention[0]) and all(
                parse.has(index - 1, "links", "intent") for index in item if index >= first and parse.has(index, "preposition")
            )
        return scope.governs(parse, first, mention[0], is_definite_known=False)


def _opens_sentence(parse: Parse, at: int) -> bool:
    """With at most a label and two plain words before it."""
    first = max(parse.find(0, min(at, 2), "colon"), default=-1) + 1
    lead = [index for index in range(first, at) if not parse.has(index, "punctuation", "compound")]
    return len(lead) <= 2 and not any(parse.has(i, "possessive", "definite", "perfect") or parse.words[i] == "with" for i in lead)


def _starts_a_topic(parse: Parse, between: list[int]) -> bool:
    """Whether a dash, a number or a label among these words opens something else."""
    for index in between[1:]:
        if parse.has(index, "dash") or (parse.has(index, "number") and parse.words[index + 1] in (".", ")")):
            return True
        is_label = parse.has(index, "colon") and not parse.has(index - 1, "preposition", "placeholder")
        if is_label and "includ" not in parse.words[index - 1]:
            return True
    return False


def _main_clause_resumes(parse: Parse, cue: Range, at: int) -> bool:
    """As in "A man with a family history of gout was admitted with ...": the cue belongs to an aside that has ended."""
    for index in range(cue[1] + 1, at if cue[0] >= 3 else 0):
        if parse.is_finite(index) and not parse.has(index - 1, "relativiser", "relative"):
            verb = parse.beside(index, 1) if parse.has(index, "auxiliary") else index
            if parse.has(index - 1, "comma") or parse.has(verb, "visit"):
                return True
    return False


def _is_closed(parse: Parse, words: list[int]) -> bool:
    last_comma = max((index for index in words if parse.has(index, "comma")), default=0)
    return any(parse.has(index, "list_closer") or (parse.words[index] == "and" and index > last_comma) for index in words)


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
    has_more_items = len(rest) > len(tail) + 1 or len(commas) > 1 or (cue[0] == 0 and parse.words[parse.size - 1] == ".")
    return not lists_both and is_bare and has_more_items and repeat is None and cue_word not in parse.words[: cue[0]]
