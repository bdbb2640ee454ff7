"""Comparing the names of conditions, whatever their word order, spelling, number or choice of noun and adjective."""

import functools
import re
import unicodedata
from collections.abc import Iterator
from importlib.resources import files
from typing import Any

from ruamel.yaml import YAML

Key = frozenset[str]

# Words that can go without changing which condition is meant.
FILLER_WORDS = frozenset({"s", "of", "the", "in", "on", "to", "an", "nos", "unspecified", "site", "type", "disease"})
_WORDS_APART = bytes(byte if chr(byte).isalnum() and byte < 128 else ord(" ") for byte in range(256))
_MAY_BE_BRITISH = re.compile("ae|oe|our|tre|ised")
_ADJECTIVE_ENDINGS = ("al", "ic", "ac", "ar", "ary", "ory", "ous", "ive")
_DERIVED = re.compile(r"(?:(?<=.{4})(?:ness|ment|ation|ated|ate|ion)|(?<=...)(?:ing|ed|e))$")
_SAME = {"i": "1", "ii": "2", "iii": "3", "iv": "4", "disorder": "disease", "syndrome": "disease"}
_PHRASES = {
    "secondary malignant neoplasm": "metastasis",
    "malignant neoplasm": "cancer",
    "malignant tumor": "cancer",
    "malignant tumour": "cancer",
    "carcinoma in situ": "insitu",
    "non-": "non",
}
_PHRASE = re.compile("|".join(_PHRASES))


@functools.cache
def table(name: str) -> Any:
    """The contents of one of this package's YAML files, by its name."""
    return YAML(typ="safe").load(files("nlp_pheno.vocabulary").joinpath(f"{name}.yaml").read_text(encoding="utf-8"))


def plain(name: str) -> str:
    """The name of a column or a code system as it is compared: lower case, letters and digits only."""
    return re.sub(r"[^a-z0-9]", "", name.lower())


def unaccented(text: str) -> str:
    """The text in ASCII, with accents removed."""
    return unicodedata.normalize("NFKD", text.replace("’", "'")).encode("ascii", "ignore").decode()


@functools.lru_cache(maxsize=200_000)
def key(name: str) -> Key:
    """A name's set of stems, which is equal for "renal calculi" and "Calculus of kidney, unspecified"."""
    return key_of(frozenset(stems_of(name)))


def key_of(stems: Key) -> Key:
    """A set of stems without its filler words."""
    kept = stems - FILLER_WORDS
    # "Kidney disease" is not "kidney", nor "celiac disease" just "celiac".
    if len(kept) == 1 and "disease" in stems and (kept <= sites() or min(kept).endswith(_ADJECTIVE_ENDINGS)):
        return kept | {"disease"}
    return kept


def stems_of(name: str) -> Iterator[str]:
    """The stem of each word of a name, in order."""
    text = (name if name.isascii() else unaccented(name)).lower()
    if "malignant" in text or "situ" in text or "non-" in text:
        text = _PHRASE.sub(lambda found: _PHRASES[found[0]], text)
    return map(stem, text.encode().translate(_WORDS_APART).decode().split())


def starts_of(word: str) -> set[str]:
    """Substrings for a quick search: any text with this stem contains one of them."""
    forms = [form for each in word_groups().get(word, [word]) for form in (each, british(each))]
    forms += [phrase.split()[-1] for phrase, same in _PHRASES.items() if stem(same) == word]
    return {form.removeprefix("non")[: max(len(form.removeprefix("non")) - 2, 3)] for form in forms}


@functools.cache
def stem(word: str) -> str:
    """A lower-case word's standard form: singular, in American spelling, and the first of its synonyms."""
    word = american(word) if _MAY_BE_BRITISH.search(word) else word
    groups = word_groups()
    if word not in groups and len(word) > 3:
        for plural, single in (("ies", "y"), ("oses", "osis"), ("itides", "itis"), ("s", "")):
            if word.endswith(plural) and not word.endswith(("ss", "is", "us")):
                word = word.removesuffix(plural) + single
    return groups[word][0] if word in groups else _SAME.get(word, word)


def root(word: str) -> str:
    """A stem without its derivational ending, which is equal for "unemployed" and "unemployment"."""
    return _DERIVED.sub("", word)


@functools.cache
def word_groups() -> dict[str, list[str]]:
    """For each word that has synonyms, its group of interchangeable words."""
    forms = table("word_forms")
    return {word: group for group in forms["sites"] + forms["findings"] for word in group}


@functools.cache
def sites() -> frozenset[str]:
    """The stems of body sites, such as "kidney"."""
    return frozenset(group[0] for group in table("word_forms")["sites"])


def british(word: str) -> str:
    """A word in British spelling."""
    forms = table("word_forms")
    for american, spelling in forms["british"].items():
        if spelling not in word and not any(part in word for part in forms["same_in_britain"]):
            word = word.replace(american, spelling)
    return word


def american(word: str) -> str:
    """A word in American spelling."""
    for spelling, other in table("word_forms")["british"].items():
        word = word if word in table("word_forms")["same_in_britain"] else word.replace(other, spelling)
    return word
