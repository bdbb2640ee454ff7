"""Which condition a name means, and what the thesauri call it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from rapidfuzz import process
from rapidfuzz.distance import OSA

from nlp_pheno.text.matching.spelling import english
from nlp_pheno.vocabulary.descriptions import descriptions
from nlp_pheno.vocabulary.names import Key, key, sites, table
from nlp_pheno.vocabulary.thesauri import Entry, Thesaurus, hpo, mesh
from nlp_pheno.workbench.drafting.icd_index import filed_under, is_title, lines_with
from nlp_pheno.workbench.drafting.wordings import adjectives

_MOST_OTHER_MEANINGS = 8
_RARE = 3000


@dataclass(frozen=True)
class Candidate:
    """A wording that may become a term: a synonym of the condition, or a subtype (`is_kind`)."""

    wording: str
    source: str
    doubt: str = ""
    """The reason to doubt it, if any. ICD overrules the doubt by listing it under the condition's codes."""
    is_kind: bool = False


@dataclass
class Meaning:
    """A condition's entries in the thesauri."""

    name: str
    entries: dict[Thesaurus, Entry] = field(default_factory=dict)
    family: dict[Thesaurus, list[Entry]] = field(default_factory=dict)
    """The condition's own entry, and all below it."""

    @property
    def titles(self) -> list[str]:
        """The name as given, then its title in each thesaurus."""
        return [self.name, *(entry.title for entry in self.entries.values())]

    def conflict(self, wording: str) -> str:
        """A reason for doubt if a thesaurus has the wording as a different condition; otherwise empty."""
        for thesaurus, family in self.family.items():
            found = thesaurus.by_key.get(key(wording), [])
            if found and not any(entry in family for entry in found):
                return f"{thesaurus.title} has it as another condition"
        return ""

    def other_conditions(self, system: str, verdicts: dict[str, str]) -> dict[str, str]:
        """Doubts about accepted codes whose title is an unrelated MeSH heading, as "Tropical sprue" is."""
        if mesh() not in self.family:
            return {}
        own = {key(name) for family in self.family.values() for entry in family for name in entry.names}
        titles = {code: key(descriptions(system)[code]) for code, doubt in verdicts.items() if not doubt}
        return {
            code: "MeSH has it as another condition"
            for code, title in titles.items()
            if title not in own
            and not any(key(name) <= title for name in self.titles)
            and any(key(entry.title) == title for entry in mesh().by_key.get(title, ()))
        }

    def is_broader(self, wording: str) -> bool:
        """Whether a thesaurus has the wording as an ancestor of this condition."""
        return any(
            entry in other.descendants()
            for thesaurus, entry in self.entries.items()
            for other in thesaurus.by_key.get(key(wording), ())
        )


def usual_meaning(name: str) -> tuple[str | None, list[str]]:
    """The condition that a name usually means (None if unknown), and its other possible meanings."""
    senses = table("abbreviations").get(name.upper(), [])
    wanted, abbreviated = key(name), {key(each[0]) for each in table("abbreviations").values()}
    # What is only listed under a Z code, as "Arrest" is under legal problems, is no condition.
    is_filed = is_title(name) or any(code[0] != "Z" for code in filed_under(name))
    is_known = hpo().find(name) or mesh().find(name) or is_filed or wanted in abbreviated
    if senses and (name.isupper() or not is_known):
        return senses[0], senses[1:]
    if is_known:
        entry = mesh().find(name)
        if entry and entry.title == f"{name.lower()} diseases":
            return None, [entry.title]
        kinds = [child.title for child in entry.children] if entry and len(entry.descendants()) > 10 else []
        return name, kinds[:_MOST_OTHER_MEANINGS]
    if not wanted <= sites() and (noun := _noun_of(name.lower())):
        return noun, []
    if not wanted <= sites() and (entry := mesh().find(f"{name} disease")):
        return entry.title, []
    # A part of a name, as "lupus" is. The usual meaning is the one that clinicians abbreviate, or has most kinds.
    longer = [entry for entry in mesh().entries if wanted and wanted < key(entry.title)]
    longer.sort(key=lambda entry: (key(entry.title) not in abbreviated, -len(entry.descendants()), len(entry.title)))
    titles = [entry.title for entry in longer]
    # "Kidney" and "acute" are in the names of many unrelated conditions, and name none.
    is_site_or_modifier = len(titles) > 8 or wanted <= sites()
    # An everyday word, such as "surgery", does not stand for the one disease that has it in its name.
    is_telling = len(titles) == 1 and any(english().get(word, 0) < _RARE for word in name.lower().split())
    if titles and (is_telling or key(titles[0]) in abbreviated) and not is_site_or_modifier:
        return titles[0], titles[1 : _MOST_OTHER_MEANINGS + 1]
    known = [wording.lower() for each in (hpo(), mesh()) for entry in each.entries for wording in entry.names]
    close = process.extract(name.lower(), known, scorer=OSA.distance, score_cutoff=len(name) // 5, limit=3)
    return None, list(dict.fromkeys([wording for wording, _, _ in close] + titles))[:_MOST_OTHER_MEANINGS]


def _noun_of(adjective: str) -> str | None:
    """The one condition that an adjective is derived from, as "sarcoid" is from sarcoidosis."""
    endings = table("word_forms")["adjectives"].items()
    nouns = {adjective.removesuffix(new) + old for old, new in endings if adjective.endswith(new)}
    known = [noun for noun in nouns if any(noun == each.title.lower() for each in mesh().by_key.get(key(noun), ()))]
    return known[0] if len(known) == 1 and adjective in adjectives(known[0]) else None


def look_up(name: str) -> Meaning:
    """Find a condition in HPO and MeSH, ignoring an entry that is broader or narrower than the name."""
    meaning, wanted = Meaning(name), key(name)
    is_heading = any(key(entry.title) == wanted for entry in mesh().by_key.get(wanted, ()))
    # HPO gives "urinary tract infection" as a synonym of the recurrent kind.
    if (entry := hpo().find(name)) and not (wanted < key(entry.title) and is_heading):
        meaning.entries[hpo()] = entry
    heading = mesh().find(name) or (mesh().find(entry.title) if entry else None)
    if heading and not _is_wider(heading, name, entry):
        meaning.entries[mesh()] = heading
    meaning.family = {thesaurus: [own, *own.descendants()] for thesaurus, own in meaning.entries.items()}
    return meaning


def _is_wider(heading: Entry, name: str, in_hpo: Entry | None) -> bool:
    """Whether a MeSH heading is broader than the name, as Breast Neoplasms is than "breast cancer"."""
    wanted, title, other = key(name), key(heading.title), hpo().find(heading.title)
    if title == wanted:
        return False
    if "neoplasm" in title and "neoplasm" not in wanted:
        return True
    if other and in_hpo:
        return other is not in_hpo
    return title < wanted and bool(other or is_title(heading.title))


def candidates(meaning: Meaning) -> Iterator[Candidate]:
    """A condition's synonyms and then its subtypes, with each thesaurus checked against the other."""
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
        elsewhere = [kind for each, kinds in meaning.family.items() if each is not thesaurus for kind in kinds]
        others = {key(name) for kind in elsewhere for name in kind.names}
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
    """Whether a subtype ends in the condition's last word, and has an ICD category in the same chapter."""
    chapters = {code[0] for code in filed_under(meaning.name)}
    is_alike = " " in meaning.name and key(kind.title.split()[-1]) == key(meaning.name.split()[-1]) != frozenset()
    return is_alike and any(len(code) == 3 and code[0] in chapters for code in filed_under(kind.title))


def _shares_a_word(wording: str, meaning: Meaning) -> bool:
    """Whether a wording shares a word with the condition, as "microhematuria" does with "hematuria"."""
    own = tuple(word for title in meaning.titles for word in key(title) - sites())
    return any(word.endswith(own) for word in key(wording))


def look_alikes(meaning: Meaning) -> list[str]:
    """Different conditions whose names add one word to this one's, as "portal hypertension" does."""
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
