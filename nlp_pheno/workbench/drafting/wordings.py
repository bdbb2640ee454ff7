"""From one name to the ways in which notes write it: word order, spelling, plurals and adjectives."""

import re
from collections.abc import Iterator

from nlp_pheno.text.matching.spelling import english, is_dictionary_word
from nlp_pheno.vocabulary.names import FILLER_WORDS, american, british, sites, stem, table, unaccented, word_groups

_PLURALS = {"osis": "oses", "y": "ies", "x": "xes", "ss": "sses", "sh": "shes", "ch": "ches"}
_ONLY_PLURAL = {"shingles", "hives", "measles", "mumps", "rickets", "piles", "chills", "bends", "shakes", "fits"}
_PARTICIPLE = re.compile(r"(?:(?<!ble)ed|torn|metastatic|aneurysmal)$")
_GENERIC_ENDING = re.compile(r" (?:disease|syndrome|disorder)$")


def as_written(name: str) -> str | None:
    """A vocabulary's name as a lexicon's term, or None if no note would hold it."""
    words = [word if word.isupper() and len(word) > 1 else word.lower() for word in name.split()]
    wording = " ".join(words)
    is_plain = re.fullmatch(r"[^\W_]+(?:['/ -][^\W_]+)*", wording) and len(words) <= 6
    is_category = re.search(r"\b(other|unspecified|specified|abnormality|NEC|or|any|not|without)\b|itides", wording)
    return wording if is_plain and not is_category and re.search(r"[^\W\d_]{2}", wording) else None


def singular(wording: str) -> str:
    """A wording with its last word in the singular, since a singular term also matches its plural."""
    head, _, last = wording.rpartition(" ")
    for ending, replacement in (("ies", "y"), ("oses", "osis"), ("sses", "ss"), ("s", "")):
        single = last.removesuffix(ending) + replacement
        if last.endswith(ending) and not last.endswith(("ss", "us", "is", "'s")) and len(single) > 3:
            is_same = stem(single) == stem(last) and is_dictionary_word(single)
            if is_same and last not in _ONLY_PLURAL:
                return f"{head} {single}".strip()
    return wording


def forms(wording: str) -> Iterator[str]:
    """Terms, with choices in brackets, that cover a wording and its variants."""
    words = singular(wording).split()
    if len(words) == 1:
        yield choice(_spellings(words[0], is_last=True))
        return
    # "Calculus of kidney" is written as "kidney stone" too.
    if len(words) > 2 and (turned := re.fullmatch(r"(.*) (?:of|in)(?: the)? (\w+)", " ".join(words))):
        words = [turned[2], *turned[1].split()] if stem(turned[2]) in sites() else words
    if len(words) == 2 and stem(words[1]) in sites() and _PARTICIPLE.search(words[0]) and words[0] in word_groups():
        words = [words[1], stem(words[0])] if stem(words[0]) != "metastasis" else words
    last = len(words) - 1
    yield " ".join(choice(_alternatives(word, place == last)) for place, word in enumerate(words))
    if len(words) == 2 and stem(words[0]) in sites() and stem(words[1]) not in sites() | FILLER_WORDS:
        noun = choice(_spellings(stem(words[0]), is_last=False))
        side = "(|left|right) " * (stem(words[0]) in table("word_forms")["paired"])
        yield f"{choice(_alternatives(words[1], is_last=True))} (of|in) (|the) {side}{noun}"
        participles = [word for word in word_groups().get(stem(words[1]), ()) if re.search("((?<!ble)ed|torn)$", word)]
        if participles:
            yield f"{choice(participles)} {side}{noun}"


def _alternatives(word: str, is_last: bool) -> list[str]:
    group = word_groups().get(stem(word), [])
    if stem(word) in sites():
        group = [word] if is_last else group
    else:
        is_participle = bool(_PARTICIPLE.search(word))
        group = [each for each in group if bool(_PARTICIPLE.search(each)) == is_participle]
        group += table("word_forms")["kinds"].get(stem(word), []) if is_last else []
    return [form for each in dict.fromkeys([word, *group]) for form in _spellings(each, is_last)]


def _spellings(word: str, is_last: bool) -> list[str]:
    found = [word, unaccented(word), british(word), american(word)]
    plurals = [word.removesuffix(ending) + plural for ending, plural in _PLURALS.items() if word.endswith(ending)]
    return found + [plural for plural in plurals if is_last and plural in english()]


def choice(options: list[str]) -> str:
    """A phrase for any one of the options."""
    options = list(dict.fromkeys(options))
    return options[0] if len(options) == 1 else f"({'|'.join(options)})"


def adjectives(noun: str) -> list[str]:
    """The adjectives of a condition's noun, such as "anemic" for anemia."""
    known = table("word_forms")
    if noun in known["irregular_adjectives"]:
        return [known["irregular_adjectives"][noun]]
    made = [noun.removesuffix(old) + new for old, new in known["adjectives"].items() if noun.endswith(old)]
    return [word for word in dict.fromkeys(made) if " " not in word and len(word) > 4 and is_dictionary_word(word)]


def short_form(wording: str) -> str | None:
    """A name without its final "disease", "syndrome" or "disorder"; None if it has no such ending."""
    short = _GENERIC_ENDING.sub("", wording)
    return short if short != wording else None
