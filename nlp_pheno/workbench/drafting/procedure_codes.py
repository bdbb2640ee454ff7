"""A procedure's codes in ICD-9-CM, by their titles, and in ICD-10-PCS, by root operation and body part."""

import functools
import re
from collections.abc import Iterable, Mapping

from nlp_pheno.definitions.phrases import as_regex
from nlp_pheno.vocabulary.descriptions import descriptions
from nlp_pheno.vocabulary.names import FILLER_WORDS, Key, root, sites, stem, stems_of, table
from nlp_pheno.workbench.drafting.codes import Verdicts
from nlp_pheno.workbench.drafting.status_codes import MODIFIERS, root_key

_DENIED = re.compile(r"\b(?:without|except|other than)\b.*?(?=,| with\b|$)")
_UPKEEP = re.compile(r"\b(?:revision|removal|closure|repair|reopening|irrigation|dilation|check|through|for)\b")
# Between the words of a name, these show that it is about something else.
_APART = frozenset(map(root, ("from", "with", "for", "by", "above", "below", "into", "mechanical", "artificial")))
_MOST_WORDS_BETWEEN = 3
_BODY_PART = re.compile(r"\w+ of (.*?)(?: with |,|$)")


def is_procedure_title(name: str) -> bool:
    """Whether a name is the title of an ICD-9-CM procedure."""
    wanted = root_key(name)
    return bool(wanted) and any(wanted == set(words) - {"other"} for _, words in _titles().values())


@functools.cache
def _titles() -> dict[str, tuple[str, list[str]]]:
    """Each ICD-9-CM procedure's title without what it denies, and the roots of its words in order."""
    plain = {code: _DENIED.sub("", title.lower()) for code, title in descriptions("icd9proc").items()}
    plain = {code: title.replace(", not otherwise specified", "") for code, title in plain.items()}
    return {
        code: (title, [root(word) for word in stems_of(title) if word not in FILLER_WORDS])
        for code, title in plain.items()
    }


@functools.cache
def procedure_words() -> frozenset[str]:
    """The names of procedures that are one word: ICD-9-CM's, and each known root with each ending."""
    operations = table("operations")
    endings = tuple(operations["endings"])
    written = {word for title, _ in _titles().values() for word in re.findall("[a-z]+", title)}
    made = {each + ending for roots in operations["roots"].values() for each in roots for ending in endings}
    return frozenset(word for word in written | made if word.endswith(endings))


def icd9_verdicts(names: Iterable[str], other_senses: Mapping[str, list[str]]) -> Verdicts:
    """A code is taken when its title holds a name, and is doubtful if it may only prepare, mend or undo the thing."""
    # In a note "total hip" is a replacement, but in a title it is only a site.
    wanted = {name for name in map(root_key, names) if len(name - MODIFIERS) > (1 if name & MODIFIERS else 0)}
    ruled_out = re.compile(as_regex(other_senses.get("before", ())))
    verdicts = Verdicts()
    for code, (title, words) in _titles().items():
        held = set(words)
        doubts = [_doubt(name, title, words) for name in wanted if name <= held]
        if (found := [doubt for doubt in doubts if doubt is not None]) and not ruled_out.search(title):
            verdicts[code] = min(found)
    return verdicts


def _doubt(name: Key, title: str, words: list[str]) -> str | None:
    """Empty if the title names the procedure, None if it only has its words, and otherwise the reason for doubt."""
    start, end = min(
        (
            (start, end)
            for start in range(len(words))
            for end in range(start + 1, len(words) + 1)
            if name <= set(words[start:end])
        ),
        key=lambda span: span[1] - span[0],
    )
    between = set(words[start:end]) - name - MODIFIERS
    lesions = set(map(root, table("operations")["lesions"])) - name
    if len(between) > _MOST_WORDS_BETWEEN or between & (lesions | _APART) or lesions & set(words[end : end + 1]):
        return None
    if end < len(words) and words[end - 1] in _adjectives_of_sites(title):
        return None
    if "or" in words[max(start - 1, 0) : end + 1]:
        return "may be another procedure"
    earlier = {*words[:start], *words[end:][-1:]}
    is_combined = "with" in words[:start]
    if not is_combined and any(root(word) in earlier - name for word in _UPKEEP.findall(title)):
        return "may only prepare, mend or undo it"
    return ""


def _adjectives_of_sites(title: str) -> set[str]:
    """The roots of the sites that a title has as adjectives. "Removal of gastric balloon" leaves the stomach."""
    return {root(stem(word)) for word in title.split() if stem(word) in sites() and word.endswith(("al", "ic", "ar"))}


def pcs_codes(operation: str, site: str) -> list[str]:
    """Patterns for the ICD-10-PCS codes of a root operation, such as Resection, on a body part."""
    parts = {
        code[:4]: title
        for code, title in descriptions("icd10pcs").items()
        if code[0] == "0" and title.startswith(f"{operation} of ")
    }
    wanted = root_key(site)
    named = {start: root_key(found[1]) for start, title in parts.items() if (found := _BODY_PART.match(title))}
    return [f"{start}*" for start, words in named.items() if wanted <= words and words - wanted <= MODIFIERS]
