"""What a sentence implies of a procedure without a verb that says whether it was done."""

from nlp_pheno.definitions.rules import PLAN_CONDITION
from nlp_pheno.text.assertion.parsing import Parse, Range
from nlp_pheno.text.mention import Reason

_BREAKS = ("comma", "semicolon", "colon", "dash")
_LONGEST_PLAN = 6


def condition_of(parse: Parse, mention: Range) -> Reason | None:
    """The "if" on which a procedure depends, when its name is all of the main clause: "if pain persists, biopsy"."""
    # "If I recall" is a hedge.
    conditions = [index for index in parse.find(0, parse.size, "conditional") if parse.words[index + 1] != "i"]
    if not conditions:
        return None
    first = max(parse.find(0, mention[0], *_BREAKS), default=-1) + 1
    last = min(parse.find(mention[1], parse.size, *_BREAKS, "conditional"), default=parse.size)
    others = [*range(first, mention[0]), *range(mention[1], last)]
    if len(others) > _LONGEST_PLAN or parse.find(first, mention[0], "preposition", "possessive", "conditional"):
        return None
    if any(parse.has(i, "verb_form", "past_form", "auxiliary", "done", "record", "number", "recurs") for i in others):
        return None
    before = max(parse.find(0, first - 1, *_BREAKS), default=-1) + 1
    for index in conditions:
        if index == last or (index == before and parse.has(first - 1, "comma", "colon", "dash")):
            return Reason(PLAN_CONDITION, parse.words[index], parse.starts[index], parse.ends[index])
    return None


def is_lapse(parse: Parse, cue: Range, mention: Range) -> bool:
    """Whether a denial is only of a session of a treatment that is under way: "skipped dialysis"."""
    if not parse.find(mention[0], mention[1] + 1, "in_sessions"):
        return False
    said = range(cue[0], max(cue[1], mention[0]))
    verb = max(parse.find(said.start, said.stop, "lapses"), default=None)
    if verb is None or parse.find(verb, said.stop, "punctuation", "coordinator"):
        return False
    # What one chooses to skip, would not tolerate or never attended has not started.
    if parse.words[verb - 1] == "to" or parse.find(max(said.start - 1, 0), verb, "possibility", "intention"):
        return False
    is_never = parse.words[verb - 1] == "never" and parse.words[verb].startswith("attend")
    return not is_never and not parse.find(*parse.clause(mention[0]), "unstarted")
