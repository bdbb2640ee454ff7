"""Choosing a condition's ICD codes, from their titles, inclusion terms, hierarchy and the map from ICD-9-CM."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from nlp_pheno.codes import dotted
from nlp_pheno.vocabulary.descriptions import (
    covered,
    describe_pattern,
    descriptions,
    icd9_to_icd10,
    subdivisions,
    tabular_list,
)
from nlp_pheno.vocabulary.names import FILLER_WORDS, Key, key, sites, stems_of
from nlp_pheno.workbench.drafting.icd_index import BRACKETS, Line, lines_with, plain_names

Verdicts = dict[str, str]
"""For each candidate code, the reason to doubt it, or an empty string if it is accepted."""

DIAGNOSIS_SYSTEMS = ("icd9cm", "icd10cm", "icd10who")

_DENIED = re.compile(
    r"\b(?:(?:with (?:or|and) )?without|w/o|except|excluding|other than|unrelated to|not|no)\b.*?(?=,| with\b|\)|$)",
    re.IGNORECASE,
)
_NEXT_CLAUSE = re.compile(r"\b(?:with|due to|complicating|following|secondary to|during)\b")
_CONJUNCTION = re.compile(r"\b(?:and|or)\b")
_PAIR = re.compile(r"\w+ (?:and|or) \w+")
_NOT_THE_PATIENTS = re.compile(
    r"family history|screening|exposure to|contact with|susceptibility|carrier|trait\b|vaccin|immuniz|need for"
    r"|suspected|observation|fear of|affected by|affecting fetus|counseling|\brisk\b",
    re.IGNORECASE,
)
# Chapters whose codes are taken only for a condition that they name outright, such as pre-eclampsia.
_SIDE_CHAPTERS = {
    "a history or a status, not a diagnosis": re.compile(r"Z|V"),
    "in pregnancy or the newborn only": re.compile(r"O|P|6[3-7]|7[67]"),
}
_SYMPTOMS = re.compile(r"R|7[89]")
_MOST_WORDS_BETWEEN = 3
_SIBLING = "filed beside it, but names something else"


@dataclass(frozen=True)
class DraftCode:
    """A drafted code pattern, with its description and any reason to doubt it."""

    pattern: str
    description: str
    doubt: str = ""


@dataclass(frozen=True)
class Names:
    """The names by which a condition is recognised in ICD titles."""

    own: set[Key]
    """A title that holds one of these names the condition."""
    exact: set[Key]
    """Everyday wordings, such as "skin infection". A title must be one of them, not only hold it."""
    other: set[Key]
    """Longer names that mean another condition."""
    is_symptom: bool
    titles: set[Key]
    """The condition's main names, without its synonyms."""

    def clause(self, text: str) -> str | None:
        """The clause of an ICD title that affirms the condition, or None."""
        if self.is_name(text):
            return text
        affirmed = _DENIED.sub("", text)
        for part in [*_NEXT_CLAUSE.split(affirmed), affirmed]:
            words, needed = set(stems_of(part)), key(re.sub(r"\(.*?\)", "", part))
            fitting = (name for name in self.own if name <= words and name & needed and _are_close(name, part))
            # Only a name such as "migraine with aura" may reach across clauses.
            if any(not _NEXT_CLAUSE.search(part) or name & {"with", "due"} for name in fitting):
                return part
        return None

    def affirms(self, title: str) -> bool:
        """Whether a title on its own says that the patient has the condition."""
        return _judge(Line("", title, key(title), True), title, self) == "" and not _is_ruled_out(title, self)

    def is_name(self, text: str) -> bool:
        """Whether the whole text is one of the condition's names."""
        return any(key(name) in self.own or key(name) in self.exact for name in plain_names(text))


def _are_close(name: Key, text: str) -> bool:
    """Hodgkin's "nodular sclerosis, lymph nodes of multiple sites" is not multiple sclerosis."""
    needed = re.sub(r"\(.*?\)", lambda aside: aside[0] if name & key(aside[0]) else "", text)
    words = [word for word in stems_of(needed) if word in name or word not in FILLER_WORDS]
    width = len(name) + (0 if "disease" in name else _MOST_WORDS_BETWEEN)
    return any(name <= set(words[start : start + width]) for start in range(len(words)))


def choose_codes(names: Names) -> dict[str, Verdicts]:
    """For each ICD diagnosis system, the condition's accepted and doubtful codes."""
    modified = _by_text("icd10cm", names)
    return {
        "icd9cm": _with_map(_by_text("icd9cm", names), modified, names),
        "icd10cm": modified,
        "icd10who": _by_text("icd10who", names),
    }


def _by_text(system: str, names: Names) -> Verdicts:
    """The verdicts that a system's titles and inclusion terms give."""
    titles, verdicts = descriptions(system), Verdicts()
    if system != "icd9cm":
        for title, first, last in tabular_list().blocks:
            if key(title) in names.own:
                verdicts |= {code: "" for code in titles if first <= code[:3] <= last}
    wanted = sorted(names.own | names.exact, key=sorted)
    found = dict.fromkeys(line for name in wanted for line in lines_with(system, name))
    for line in sorted(found, key=lambda line: (line.code, not line.is_title)):
        if verdicts.get(line.code) != "" and (doubt := _judge(line, titles[line.code], names)) is not None:
            for code, verdict in _inherit(system, line.code, doubt, names):
                if not verdict or code not in verdicts:
                    verdicts[code] = verdict
    verdicts = {code: doubt for code, doubt in verdicts.items() if not _is_ruled_out(titles[code], names)}
    for reason, chapter in _SIDE_CHAPTERS.items():
        is_elsewhere = any(not doubt and not chapter.match(code) for code, doubt in verdicts.items())
        own = (line for line in found if chapter.match(line.code) and (line.is_title or not is_elsewhere))
        if not any(names.is_name(line.text) for line in own):
            verdicts |= {code: reason for code in verdicts if chapter.match(code)}
    return verdicts


def _is_ruled_out(title: str, names: Names) -> bool:
    """Whether a title says "without" the condition, or is not about the patient's own."""
    denied = " ".join(part for part in _DENIED.findall(title) if not part.lower().startswith("with "))
    is_denied = denied and any(name <= set(stems_of(denied)) for name in names.own) and not names.clause(title)
    return bool(is_denied or _NOT_THE_PATIENTS.search(title))


def _judge(line: Line, title: str, names: Names) -> str | None:
    """The reason to doubt a line's code: empty to accept it, and None if the line does not name the condition."""
    if (clause := names.clause(line.text)) is None:
        return None
    words = frozenset(stems_of(clause))
    if any(name <= words for name in names.other):
        return "another condition, with a like name"
    own_sites = sites() & frozenset().union(*(name for name in names.own if name <= words))
    if own_sites and (words & sites()) - own_sites - {"artery", "vein", "urine"} and not _CONJUNCTION.search(clause):
        return "may be of another site"
    is_its_code = names.is_name(line.text)
    # Most titles with "fever" in them are diseases of their own.
    if names.is_symptom and not names.is_name(clause) and not _SYMPTOMS.match(line.code):
        return "may be a disease with a like name"
    if not line.is_title and not (is_its_code and not title.startswith("Other")):
        return f"holds {BRACKETS.sub('', line.text)} among other conditions"
    return ""


def _inherit(system: str, code: str, doubt: str, names: Names) -> Iterator[tuple[str, str]]:
    """A heading's verdict holds for all below it, unless it names two conditions and they are told apart there."""
    titles, below = descriptions(system), covered(system, f"{code}*")
    clause = names.clause(titles[code]) or "" if len(below) > 1 and _PAIR.search(titles[code]) else ""
    pair = _PAIR.search(clause) if any(names.clause(titles[each]) for each in below[1:] if clause) else None
    other_words = key(clause).difference(*(name for name in names.own if name <= key(clause)))
    yield code, doubt
    last = "~"
    for child in below[1:]:
        if not child.startswith(last):
            last, title = child, titles[child]
            may_be_other = other_words & key(title) or title.endswith(", unspecified")
            is_other = pair and pair[0].lower() not in title.lower() and may_be_other and not names.clause(title)
            yield from _inherit(system, child, _SIBLING if is_other else doubt, names)


def _with_map(verdicts: Verdicts, modified: Verdicts, names: Names) -> Verdicts:
    """ICD-9-CM's titles are terse, so a code is also taken when all that it maps to is taken."""
    taken, titles = {code for code in modified if is_taken("icd10cm", code, modified)}, descriptions("icd9cm")
    for code, choices in icd9_to_icd10().items():
        if code not in titles:
            continue
        if all(modified.keys().isdisjoint(each) for each in choices):
            # Only a synonym finds "ulcerative ileocolitis" for regional enteritis, and the map disagrees.
            if taken and verdicts.get(code) == "" and not names.is_name(titles[code]):
                is_named = any(name <= key(titles[code]) for name in names.titles)
                verdicts[code] = "" if is_named else "maps to another condition in ICD-10-CM"
            continue
        if _is_ruled_out(titles[code], names):
            continue
        if any(each <= taken for each in choices):
            verdicts[code] = ""
        elif any(2 * len(each & taken) >= len(each) for each in choices):
            verdicts.setdefault(code, "maps in part to the ICD-10-CM codes")
        elif verdicts.get(code) == "" and taken and all(taken.isdisjoint(each) for each in choices):
            doubt = next(modified[target] for each in choices for target in sorted(each) if target in modified)
            # That ICD-10-CM lumps it with other conditions is no fault of the ICD-9-CM code that names it.
            verdicts[code] = "" if doubt.startswith(("holds ", _SIBLING)) else doubt
    return verdicts


def is_taken(system: str, code: str, verdicts: Verdicts) -> bool:
    """Whether all the lowest-level codes under a code are accepted."""
    below = subdivisions(system, code)
    return bool(below) and all(verdicts.get(each) == "" for each in below)


def patterns(system: str, verdicts: Verdicts) -> list[DraftCode]:
    """The fewest code patterns that express the verdicts, using a heading where all its codes agree."""
    found = []
    last = "~"
    for code in sorted(verdicts):
        for length in range(3, len(code) + 1) if not code.startswith(last) else ():
            stem, below = code[:length], subdivisions(system, code[:length])
            is_heading = stem in descriptions(system) or (system == "icd9cm" and len(below) > 1)
            if is_heading and len(doubts := {verdicts.get(each) for each in below}) == 1 and None not in doubts:
                last, text = stem, dotted(stem, system)
                ending = "" if below == [stem] else "*" if "." in text else ".*"
                found.append(DraftCode(text + ending, describe_pattern(system, stem) or "", doubts.pop() or ""))
                break
    return found
