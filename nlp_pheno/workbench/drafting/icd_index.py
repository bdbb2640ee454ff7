"""ICD's titles and inclusion terms, by the words that they hold."""

import functools
import re
from typing import NamedTuple

from nlp_pheno.vocabulary.descriptions import descriptions
from nlp_pheno.vocabulary.icd import tabular_list
from nlp_pheno.vocabulary.names import Key, key, key_of, stems_of

# In ICD, words in round brackets may be left out, and square ones hold a synonym.
BRACKETS = re.compile(r"\s*(?:\([^()]*\)|\[[^\[\]]*\])")
_SYNONYM = re.compile(r"\[([^\[\]]*)\]")
_HAS_ASIDE = re.compile(r"[(\[]| not |unspecified \w+$")
_REST = re.compile(r",? not (?:elsewhere classified|specified|otherwise specified).*|,? unspecified \w+$")


class Line(NamedTuple):
    code: str
    text: str
    words: Key
    is_title: bool


@functools.cache
def lines(system: str) -> list[Line]:
    """Less the external causes, and the seventh characters, which name no other condition than their parent."""
    first_letters = "E" if system == "icd9cm" else "VWXY"
    titles = {
        code: text for code, text in descriptions(system).items() if len(code) < 7 and code[0] not in first_letters
    }
    found = [Line(code, text, frozenset(stems_of(text)), True) for code, text in titles.items()]
    if system != "icd9cm":
        modified = descriptions("icd10cm")
        found += [
            Line(code, term, frozenset(stems_of(term)), False)
            for code, terms in tabular_list().inclusion_terms.items()
            if code in titles and (system == "icd10cm" or key(titles[code]) == key(modified[code]))
            for term in terms
        ]
    return found


def plain_names(text: str) -> list[str]:
    """A title or inclusion term as clinicians would write it, and then the synonyms in its square brackets."""
    plain = _REST.sub("", BRACKETS.sub("", text))
    return [re.sub(r",? (NOS|unspecified)$|^Unspecified ", "", plain), *_SYNONYM.findall(text)]


@functools.cache
def _by_name() -> dict[Key, list[Line]]:
    index: dict[Key, list[Line]] = {}
    for line in lines("icd10cm"):
        index.setdefault(key_of(line.words), []).append(line)
        if len(line.words) < 12 and _HAS_ASIDE.search(line.text):
            for name in plain_names(line.text):
                index.setdefault(key(name), []).append(line)
    return index


def filed_under(name: str) -> list[str]:
    """The ICD-10-CM codes that have this very name as their title or as an inclusion term."""
    return [line.code for line in _by_name().get(key(name), ())] if key(name) else []


def is_title(name: str) -> bool:
    return any(line.is_title for line in _by_name().get(key(name), ()))
