"""What the predicates of a sentence say of a mention: its own, and those that come back to it later."""

import functools
from collections.abc import Iterator

from nlp_pheno.definitions.rules import Rules
from nlp_pheno.text.assertion.cue_reach import CueReach
from nlp_pheno.text.assertion.frames import Frames, Predicate
from nlp_pheno.text.assertion.parsing import Parse, Parser, Range
from nlp_pheno.text.mention import Reason

Claim = tuple[str, Reason]


class Claims:
    """Applies the cues of one set of rules. Offsets in its reasons index the sentence."""

    def __init__(self, rules: Rules) -> None:
        self.parse = Parser(rules).parse
        self._predicates = functools.lru_cache(maxsize=256)(Frames(rules).predicates)
        self.framed = {cue.id for cue in rules.cues if cue.frame}
        """The ids of the cues that are predicates."""
        self.of_events = {cue.id for cue in rules.cues if cue.is_of_events}
        self._reach = {id(cue): CueReach(cue) for cue in rules.cues if cue.frame}

    def of(self, parse: Parse, lists_both: bool, mention: Range, kind: str) -> Iterator[tuple[int, Claim]]:
        """For each predicate that has the mention as its argument, the index of its head and what it says."""
        for found in self._predicates(parse, kind):
            if mention[0] <= found.head < mention[1]:
                continue
            if found.head < mention[0]:
                is_argument, cue = found.has_object, (found.first, min(found.last, mention[0]))
            else:
                is_argument, cue = found.takes_subject, (max(found.first, mention[1]), found.last)
            if is_argument and self._reach[id(found.cue)].reaches(parse, lists_both, cue, mention, found.means, kind):
                yield found.head, (found.means, _reason(parse, found))

    def outcome(self, parse: Parse, mention: Range, kind: str) -> Claim | None:
        """How a doubt or a plan ended: "suspected gout was confirmed", "offered dialysis, but declined it"."""
        outcome = next((claim for _, claim in self.of(parse, False, mention, kind) if claim[0] == "affirmed"), None)
        for found in (found for found in self._predicates(parse, kind) if found.head >= mention[1]):
            if _comes_back(parse, found, mention[1]):
                outcome = found.means, _reason(parse, found)
            elif found.has_object and parse.clause(found.head) != parse.clause(mention[0]):
                # Something else has been planned or doubted since, and a later "it" is that.
                break
        return outcome


def _comes_back(parse: Parse, found: Predicate, after: int) -> bool:
    """Whether a predicate in a later clause has no argument of its own, or only a pronoun."""
    first, last = parse.clause(found.head)
    first = max(
        [
            first,
            *parse.find(first, found.first, "comma"),
            *(i for i in range(first, found.first) if parse.words[i] == "and"),
        ]
    )
    if parse.words[found.last] == "none":
        return True
    if first < after or parse.words[first] in ("if", "unless", "when", "once", "until", "whether"):
        return False
    if found.has_object:
        end = next(
            (i for i in range(found.last, last) if parse.has(i, "punctuation", "circumstance", "coordinator")), last
        )
        if parse.has(found.last, "pronoun") and (
            parse.has(found.last + 1, "past_form") or parse.words[found.last] == "it"
        ):
            return True
        return all(
            parse.has(index, "pronoun", "sign", "particle", "done") or parse.words[index] in ("of", "the")
            for index in range(found.last, end)
        )
    return not any(
        parse.is_content(i) and not parse.has(i, "pronoun", "relative", "sign", "verb_form")
        for i in range(first, found.first)
    )


def _reason(parse: Parse, found: Predicate) -> Reason:
    start, end = parse.starts[found.first], parse.ends[found.last - 1]
    return Reason(found.cue.id, parse.text[start:end], start, end)
