"""Diagnosis codes that record a past procedure, a device or a social fact, such as "Kidney transplant status"."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from nlp_pheno.vocabulary.descriptions import covered, descriptions, tabular_list
from nlp_pheno.vocabulary.glossary import Kind
from nlp_pheno.vocabulary.names import Key, key, root
from nlp_pheno.workbench.drafting.codes import Verdicts
from nlp_pheno.workbench.drafting.icd_index import BRACKETS

_SOCIAL = {"icd9cm": "V6[0-2]", "icd10cm": "Z5[5-9]|Z6[0-5]"}
# Status, aftercare, and the complications of a transplant or a stoma.
_STATUS = {"icd9cm": "V4[2-6]|V5[356]|V88|9968|5696", "icd10cm": "Z4[3-9]|Z89|Z9[03-9]|T86|K94"}
_FRAME = re.compile(
    r"^(?:encounter for )?(?:(?:fitting|adjustment) and (?:adjustment|management) of|attention to|aftercare following)"
    r"|^(?:presence of|dependence on|status post|complications? of|problems related to|person|acquired)\b"
    r"|\b(?:status|in situ|complications?)\b| with remaining .*"
)
_DEVICE = re.compile(r"presence of|dependence on|fitting|adjustment|in situ", re.IGNORECASE)
# Both organs are meant here. Elsewhere in ICD "and" means "and/or".
_BOTH = re.compile(r"\s*(absence of )(?:\w+ )?(\w+) and (\w+)()\s*|()(\w+) and (\w+)( transplant)\s*")
MODIFIERS = frozenset(
    map(
        root,
        ("right", "left", "bilateral", "unilateral", "both", "total", "partial", "joint", "gland", "lobe", "external"),
    )
)
"""Words that narrow an operation without making it another."""


class _Reading(NamedTuple):
    code: str
    text: str
    is_title: bool
    is_one_of_two: bool


def root_key(name: str) -> Key:
    """A name's key that is equal for its derived forms too, as for "lives alone" and "living alone"."""
    return frozenset(map(root, key(name)))


@functools.cache
def _readings(system: str, is_social: bool) -> dict[Key, list[_Reading]]:
    """The lines of the status or social chapters, by what is left of them without "presence of" and the like."""
    chapters = re.compile((_SOCIAL if is_social else _STATUS)["icd9cm" if system == "icd9cm" else "icd10cm"])
    included = tabular_list().inclusion_terms if system == "icd10cm" else {}
    found = defaultdict(list)
    for code, title in descriptions(system).items():
        for text in (title, *included.get(code, ())) if chapters.match(code) else ():
            plain = _FRAME.sub("", BRACKETS.sub("", text).lower())
            found[root_key(plain)].append(_Reading(code, text, text is title, False))
            if pair := _BOTH.fullmatch(plain):
                start, first, second, end = (part for part in pair.groups() if part is not None)
                for organ in (first, second):
                    found[root_key(start + organ + end)].append(_Reading(code, text, text is title, True))
    return dict(found)


def _lines_with(system: str, names: set[Key], is_social: bool) -> Iterator[tuple[_Reading, bool]]:
    """Each line that holds one of the names, and whether it says no more than that."""
    for words, readings in _readings(system, is_social).items():
        if rests := [words - name for name in names if name <= words]:
            yield from ((reading, any(rest <= MODIFIERS for rest in rests)) for reading in readings)


def kind_in_icd(name: str) -> Kind | None:
    """Whether ICD has this very name as a social fact, a device or a past procedure."""
    for is_social in (True, False):
        lines = [line for system in _STATUS for line in _readings(system, is_social).get(root_key(name), ())]
        # A complication is a condition, and one word under a heading, such as "Arrest", leans on that heading.
        lines = [line for line in lines if line.code[0] in "VZ" and (line.is_title or " " in line.text)]
        if lines and root_key(name):
            is_device = any(_DEVICE.search(line.text) for line in lines)
            return "social fact" if is_social else "device" if is_device else "procedure"
    return None


def status_verdicts(system: str, names: Iterable[str], is_social: bool) -> Verdicts:
    """A code is taken when its title is one of the names. One that only holds a name, or lists it, is doubtful."""
    verdicts = Verdicts()
    for line, is_exact in _lines_with(system, set(map(root_key, names)) - {frozenset()}, is_social):
        below = covered(system, f"{line.code}*")
        if is_exact and line.is_title:
            # Below a heading for two organs are the codes for each alone.
            verdicts |= dict.fromkeys(below if not line.is_one_of_two or len(below) == 1 else (), "")
        else:
            doubt = "may be of something else" if line.is_title else f"holds {line.text} among other things"
            verdicts = dict.fromkeys(below, doubt) | verdicts
    return verdicts
