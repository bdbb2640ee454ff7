"""A site's rule as the patterns that medspaCy is given for it."""

import itertools
import math
import re
from collections.abc import Iterator
from typing import Any

from spacy.language import Language
from spacy.matcher import Matcher
from spacy.schemas import validate_token_pattern

from nlp_pheno.definitions.site_rules import SiteRule
from nlp_pheno.errors import UserError

TokenPattern = list[dict[str, Any]]
_MOST_PATTERNS = 256


def patterns_of(rule: SiteRule, nlp: Language) -> list[TokenPattern | str | None]:
    """The rule's own pattern, and one for each way in which the tokenizer splits a token that it names, such as r/o."""
    if not isinstance(rule.pattern, list):
        return [rule.pattern]
    try:
        if faults := validate_token_pattern(rule.pattern):
            raise ValueError(f"is no valid token pattern ({'; '.join(faults)[:300]})")
        # What the schema lets through, the Matcher finds as it takes the pattern.
        Matcher(nlp.vocab).add(rule.id, [rule.pattern])
        choices = [[[token], *_split(token, nlp)] for token in rule.pattern]
        if math.prod(map(len, choices)) > _MOST_PATTERNS:
            raise ValueError("names too many words that are several tokens; write one token to each {}")
    except re.error as error:
        raise UserError(f"{rule.id}: pattern: has a broken regular expression: {error}") from None
    except ValueError as error:
        raise UserError(f"{rule.id}: pattern: {error}") from None
    return [list(itertools.chain(*chosen)) for chosen in itertools.product(*choices)]


def words_named(token: dict[str, Any]) -> tuple[str, list[str]]:
    """The attribute by which a token lists its words, and those words. There are none if it is described otherwise."""
    for key in ("LOWER", "TEXT", "ORTH"):
        value = token.get(key)
        listed = {name.upper(): item for name, item in value.items()}.get("IN") if isinstance(value, dict) else None
        if isinstance(value, str) or listed:
            return key, listed or [str(value)]
    return "", []


def _split(token: dict[str, Any], nlp: Language) -> Iterator[TokenPattern]:
    key, words = words_named(token)
    if key == "LOWER" and all(word != word.lower() for word in words):
        raise ValueError(f"`{words[0]}` can never match under LOWER; write it in small letters")
    for word in words if token.get("OP") != "!" else ():
        # The tokenizer keeps w/o whole, and splits W/O.
        cases = (word, word.upper(), word.title()) if key == "LOWER" else (word,)
        ways = [tuple(part.lower_ if key == "LOWER" else part.text for part in nlp.make_doc(case)) for case in cases]
        if token.keys() <= {key, "OP"} and token.get("OP", "?") == "?":
            yield from ([{key: part} for part in way] for way in dict.fromkeys(ways) if way not in ((), (word,)))
        elif all(len(way) > 1 for way in ways) and not word.startswith(("'", "’", "n't", "n’t")):
            raise ValueError(f"`{word}` is the tokens {' '.join(ways[0])} to medspaCy; write one token to each {{}}")
