"""Which condition a name means, and what the thesauri call it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from rapidfuzz import process
from rapidfuzz.distance import OSA

from nlp_pheno.vocabulary.names import Key, key, sites, table
from nlp_pheno.vocabulary.thesauri import Entry, Thesaurus, hpo, mesh
from nlp_pheno.workbench.drafting.icd_index import filed_under, is_title, lines_with

_MOST_OTHER_MEANINGS = 8


@dataclass(frozen=True)
class Candidate:
    wording: str
    source: str
    doubt: str = ""
    """Why it is not taken on its source's word alone. It is still taken if ICD files it under the condition's codes."""
    is_kind: bool = False


@dataclass
class Meaning:
    name: str
    entries: dict[Thesaurus, Entry] = field(default_factory=dict)
    family: dict[Thesaurus, list[Entry]] = field(default_factory=dict)
    """The condition's own entry, and all below it."""

    def conflict(self, wording: str) -> str:
        """Says so if a thesaurus has this wording as a condition that is not this one, nor a kind of it."""
        for thesaurus, family in self.family.items():
            found = thesaurus.by_key.get(key(wording), [])
            if found and not any(entry in family for entry in found):
                return f"{thesaurus.title} has it as another condition"
        return ""

    def is_broader(self, wording: str) -> bool:
        return any(
            entry in other.descendants()
            for thesaurus, entry in self.entries.items()
            for other in thesaurus.by_key.get(key(wording), ())
        )


def usual_meaning(name: str) -> tuple[str | None, list[str]]:
    """The full name of what is usually meant, or None for an unknown name; and the other things that it could mean."""
    senses = table("abbreviations").get(name.upper(), [])
    if senses and (name.isupper() or not _is_known(name)):
        return senses[0], senses[1:]
    if _is_known(name):
        entry = mesh().find(name)
        kinds = [child.title for child in entry.children] if entry and len(entry.descendants()) > 10 else []
        return name, kinds[:_MOST_OTHER_MEANINGS]
    wanted = key(name)
    if not wanted <= sites() and (entry := mesh().find(f"{name} disease")):
        return entry.title, []
    # A part of a name, as "lupus" is. The usual meaning is the one that clinicians abbreviate, or has most kinds.
    abbreviated = {key(senses[0]) for senses in table("abbreviations").values()}
    longer = [entry for entry in mesh().entries if wanted and wanted < key(entry.title)]
    longer.sort(key=lambda entry: (key(entry.title) not in abbreviated, -len(entry.descendants()), len(entry.title)))
    titles = [entry.title for entry in longer]
    if titles and (len(titles) == 1 or key(titles[0]) in abbreviated) and not _is_body_part_or_modifier(name, titles):
        return titles[0], titles[1 : _MOST_OTHER_MEANINGS + 1]
    known = [wording.lower() for each in (hpo(), mesh()) for entry in each.entries for wording in entry.names]
    close = process.extract(name.lower(), known, scorer=OSA.distance, score_cutoff=len(name) // 5, limit=3)
    return None, list(dict.fromkeys([wording for wording, _, _ in close] + titles))[:_MOST_OTHER_MEANINGS]


def _is_known(name: str) -> bool:
    abbreviated = (key(senses[0]) for senses in table("abbreviations").values())
    return bool(hpo().find(name) or mesh().find(name) or filed_under(name) or key(name) in abbreviated)


def _is_body_part_or_modifier(name: str, titles: list[str]) -> bool:
    """ "Kidney" and "acute" are in the names of many unrelated conditions, and name none."""
    return len(titles) > 8 or key(name) <= sites()


def look_up(name: str) -> Meaning:
    meaning, wanted = Meaning(name), key(name)
    # HPO gives "urinary tract infection" as a synonym of the recurrent kind.
    if (entry := hpo().find(name)) and not (wanted < key(entry.title) and _is_heading(wanted)):
        meaning.entries[hpo()] = entry
    heading = mesh().find(name) or (mesh().find(entry.title) if entry else None)
    if heading and not _is_wider(heading, name, entry):
        meaning.entries[mesh()] = heading
    meaning.family = {thesaurus: [own, *own.descendants()] for thesaurus, own in meaning.entries.items()}
    return meaning


def _is_heading(wanted: Key) -> bool:
    return any(key(entry.title) == wanted for entry in mesh().by_key.get(wanted, ()))


def _is_wider(heading: Entry, name: str, in_hpo: Entry | None) -> bool:
    """MeSH files "breast cancer" under Breast Neoplasms, and "severe sepsis" under Sepsis."""
    wanted, title, other = key(name), key(heading.title), hpo().find(heading.title)
    if title == wanted:
        return False
    if "neoplasm" in title and "neoplasm" not in wanted:
        return True
    if other and in_hpo:
        return other is not in_hpo
    return title < wanted and bool(other or is_title(heading.title))


def candidates(meaning: Meaning) -> Iterator[Candidate]:
    """Synonyms, then kinds of the condition. Each thesaurus is checked against the other."""
    wanted = key(meaning.name)
    for thesaurus, entry in meaning.entries.items():
        is_wider = key(entry.title) < wanted and is_title(entry.title)
        if not is_wider:
            yield Candidate(entry.title, thesaurus.title)
        for wording in sorted(entry.synonyms, key=lambda each: (len(each), each)):
            doubt = "broader" if key(wording) < wanted else meaning.conflict(wording)
            yield Candidate(wording, thesaurus.title, doubt)
        yield from (Candidate(wording, thesaurus.title, "only related, says HPO") for wording in entry.related)
    for thesaurus, family in meaning.family.items():
        others = {
            key(name)
            for each in meaning.family
            if each is not thesaurus
            for kind in meaning.family[each]
            for name in kind.names
        }
        for kind in family[1:]:
            if any(key(name) in others for name in kind.names):
                doubt = ""
            elif thesaurus is hpo() and _shares_a_word(kind.title, meaning):
                doubt = meaning.conflict(kind.title)
            else:
                doubt = f"only {thesaurus.title} has it as a kind of {meaning.name}"
            yield Candidate(kind.title, thesaurus.title, doubt, is_kind=True)
            for wording in kind.synonyms if not doubt and thesaurus is hpo() else ():
                if _shares_a_word(wording, meaning) or mesh().find(wording):
                    yield Candidate(wording, thesaurus.title, meaning.conflict(wording), is_kind=True)


def is_named_kind(kind: Entry, meaning: Meaning) -> bool:
    """Whether ICD has a heading for it, in the same chapter and with the same last word."""
    chapters = {code[0] for code in filed_under(meaning.name)}
    is_alike = " " in meaning.name and key(kind.title.split()[-1]) == key(meaning.name.split()[-1]) != frozenset()
    return is_alike and any(len(code) == 3 and code[0] in chapters for code in filed_under(kind.title))


def _shares_a_word(wording: str, meaning: Meaning) -> bool:
    """As "staghorn calculus" does with "kidney stone", and "microhematuria" with "hematuria"."""
    titles = [meaning.name, *(entry.title for entry in meaning.entries.values())]
    own = tuple(word for title in titles for word in key(title) - sites())
    return any(word.endswith(own) for word in key(wording))


def other_conditions(meaning: Meaning) -> list[str]:
    """Names that hold this one's with one word more and mean something else, as "portal hypertension" does."""
    if mesh() not in meaning.family:
        return []
    own = {key(name) for family in meaning.family.values() for entry in family for name in entry.names}
    wanted, chapters = key(meaning.name), {code[0] for code in filed_under(meaning.name)}
    nearby = [line for line in lines_with("icd10cm", wanted) if wanted < line.words]

    def is_filed_elsewhere(longer: Key) -> bool:
        found = {line.code[0] for line in nearby if longer <= line.words}
        return bool(found and chapters) and chapters.isdisjoint(found)

    return [
        entry.title
        for entry in mesh().entries
        if entry.title.endswith(f" {meaning.name.lower()}")
        and wanted < (longer := key(entry.title))
        and len(longer) == len(wanted) + 1
        and longer not in own
        and is_filed_elsewhere(longer)
    ]
