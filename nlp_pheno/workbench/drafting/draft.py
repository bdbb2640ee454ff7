"""Putting a condition's terms, abbreviations and codes together."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from nlp_pheno.codes import dotted
from nlp_pheno.definitions.phrases import WORD, expand
from nlp_pheno.text.matching.spelling import english
from nlp_pheno.vocabulary.descriptions import descriptions, tabular_list
from nlp_pheno.vocabulary.names import key, table, word_groups
from nlp_pheno.vocabulary.omop import SiteVocabulary
from nlp_pheno.vocabulary.thesauri import drug_names, hpo, ingredients
from nlp_pheno.workbench.drafting import abbreviations, wordings
from nlp_pheno.workbench.drafting.abbreviations import Abbreviation
from nlp_pheno.workbench.drafting.codes import DraftCode, Names, Verdicts, choose_codes, is_taken, patterns
from nlp_pheno.workbench.drafting.icd_index import filed_under, plain_names
from nlp_pheno.workbench.drafting.meaning import Candidate, Meaning, candidates, is_named_kind, look_alikes, look_up

_MOST_TERMS = 80
_MOST_DOUBTFUL = 15
# A word that is commoner than this in ordinary English has everyday senses too.
_EVERYDAY = 4000


@dataclass(frozen=True)
class DraftTerm:
    """A drafted term. Its remark is its source, or the reason to doubt it."""

    phrase: str
    remark: str
    is_doubtful: bool = False


@dataclass
class Draft:
    """The terms, codes and abbreviations drafted for one concept."""

    terms: list[DraftTerm] = field(default_factory=list)
    codes: dict[str, list[DraftCode]] = field(default_factory=dict)
    abbreviations: list[Abbreviation] = field(default_factory=list)
    context: list[str] = field(default_factory=list)
    """Words near which an ambiguous abbreviation is accepted."""
    adjectives: list[str] = field(default_factory=list)
    other_conditions: list[str] = field(default_factory=list)
    kind: Literal["condition", "drug", "procedure"] = "condition"
    senses: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    """Further rules for `other_senses`: by id, the words before, after or near a term that exclude it."""
    real_words: list[str] = field(default_factory=list)


def draft_condition(name: str, site: SiteVocabulary | None = None) -> Draft:
    """Draft a condition's terms and codes from the thesauri, ICD and a site's OMOP tables."""
    meaning = look_up(name)
    found = [Candidate(name, "its name"), *candidates(meaning)]
    # Only a one-word name has an adjective that says as much as it does.
    nouns = [wordings.singular(title.lower()) for title in meaning.titles if " " not in title]
    adjectives = list(dict.fromkeys(each for noun in nouns for each in wordings.adjectives(noun)))
    others = look_alikes(meaning)
    trusted = [each.wording for each in found if not each.doubt and not abbreviations.is_abbreviation(each.wording)]
    names = _code_names(meaning, trusted, adjectives, others)
    verdicts = {system: each | meaning.other_conditions(system, each) for system, each in choose_codes(names).items()}
    found = [_confirmed(each, verdicts["icd10cm"], meaning) for each in found]
    found += _icd_names(verdicts["icd10cm"], meaning)

    listed = abbreviations.listed_abbreviations({key(each.wording) for each in found if not each.doubt})
    found += [Candidate(each.stands_for, f"what {each.letters} stands for") for each in listed]
    found += [Candidate(each, "adjective") for each in adjectives]
    found += _short_forms(name, found, {each.letters for each in listed})
    terms = _terms(found, name, {each.letters for each in listed})
    definition = " ".join(entry.definition for entry in meaning.entries.values())
    senses = [sense for each in listed for sense in each.other_senses]
    codes = {system: patterns(system, each) for system, each in verdicts.items()}
    codes["snomed"] = _snomed_codes(meaning, found, names, site)
    return Draft(terms, codes, listed, abbreviations.context_words(trusted, definition, senses), adjectives, others)


def draft_drug(name: str, site: SiteVocabulary | None = None) -> Draft:
    """Draft a drug's generic and brand names. A brand that is also an ordinary word is marked doubtful."""
    generic = ingredients(name)[0]
    terms = [
        DraftTerm(wordings.as_written(each) or name, "its name") for each in dict.fromkeys([name.lower(), generic])
    ]
    for brand in drug_names(generic):
        if brand.isascii() and brand.isalpha() and brand != name.lower() and not brand.startswith(generic[:-1]):
            is_word = len(brand) < 5 or brand in english()
            terms.append(DraftTerm(brand, "short, or also a word" if is_word else "a brand or other name", is_word))
    found = site.with_descendants(site.named([generic], "rxnorm"), "rxnorm") if site else []
    return Draft(terms, {"rxnorm": [DraftCode(each.code, each.name) for each in found]}, kind="drug")


def _snomed_codes(
    meaning: Meaning, found: list[Candidate], names: Names, site: SiteVocabulary | None
) -> list[DraftCode]:
    """The codes that HPO gives. A site's OMOP tables add those with the condition's names, and all descendants."""
    taken = {each.wording for each in found if not each.doubt}
    codes = {
        code: entry.title for entry in meaning.family.get(hpo(), ()) if entry.title in taken for code in entry.snomed
    }
    if site:
        longest = [max(sorted(name), key=len) for name in names.own]
        holding = site.search([[form] for word in longest for form in word_groups().get(word, [word])], "snomed")
        own = [each for each in holding if each.domain == "Condition" and names.affirms(each.name)]
        codes |= {each.code: each.name for each in site.with_descendants(own + site.coded(codes, "snomed"), "snomed")}
    return [DraftCode(code, title) for code, title in sorted(codes.items(), key=lambda item: item[::-1])]


def _code_names(meaning: Meaning, trusted: list[str], adjectives: list[str], others: list[str]) -> Names:
    titles = [entry.title for family in meaning.family.values() for entry in family if entry.title in trusted]
    # A kind that shares the name's own word, as "duodenal ulcer" does with "peptic ulcer", has the condition's codes.
    titles += [
        kind.title for entry in meaning.entries.values() for kind in entry.children if is_named_kind(kind, meaning)
    ]
    formal = [wording for wording in trusted if " " not in wording or filed_under(wording) or _is_technical(wording)]
    own = {key(each) for each in (meaning.name, *titles, *formal, *adjectives)} - {frozenset()}
    is_symptom = any(code.startswith("R") for code in filed_under(meaning.name))
    return Names(
        own, set(map(key, trusted)) - {frozenset()}, set(map(key, others)), is_symptom, set(map(key, meaning.titles))
    )


def _is_technical(wording: str) -> bool:
    return any(word not in english() for word in WORD.findall(wording.lower()))


def _icd_names(verdicts: Verdicts, meaning: Meaning) -> Iterator[Candidate]:
    """What ICD-10-CM files under the condition's own headings."""
    homes = tuple(code for title in meaning.titles for code in filed_under(title))
    own_words = frozenset().union(*map(key, meaning.titles))
    for code in verdicts:
        if len(code) < 6 and code.startswith(homes) and is_taken("icd10cm", code, verdicts):
            for text in (descriptions("icd10cm")[code], *tabular_list().inclusion_terms.get(code, ())):
                wording = plain_names(text)[0]
                if len(wording.split()) <= 4 and " and " not in wording and not key(wording) < key(meaning.name):
                    # A term may lean on its heading, as "Cortical necrosis" does under "Acute kidney failure".
                    stands_alone = " " not in wording or key(wording) & own_words
                    is_only_here = set(filed_under(wording)) <= verdicts.keys()
                    filed = f"ICD files it under {dotted(code, 'icd10cm')}"
                    doubt = meaning.conflict(wording) if stands_alone and is_only_here else filed
                    yield Candidate(wording, "ICD-10-CM", doubt, is_kind=True)


def _confirmed(candidate: Candidate, verdicts: Verdicts, meaning: Meaning) -> Candidate:
    """Clear a candidate's doubt if ICD lists it only under accepted codes."""
    codes = filed_under(candidate.wording) if candidate.doubt and candidate.doubt != "broader" else []
    if codes and all(is_taken("icd10cm", code, verdicts) for code in codes):
        return replace(candidate, doubt="broader" if meaning.is_broader(candidate.wording) else "")
    return candidate


def _short_forms(name: str, found: list[Candidate], listed: set[str]) -> list[Candidate]:
    shorter = []
    taken = [each.wording.lower() for each in found if not each.doubt and not each.is_kind]
    for wording in taken:
        if short := wordings.short_form(wording):
            if short.endswith("'s") or f"{short.removesuffix('s')}'s" in " ".join(taken):
                # A surname alone could be anyone's.
                eponym = short.removesuffix("'s").removesuffix("s") if not short.endswith("s's") else short[:-2]
                shorter.append(Candidate(f"{eponym}'s", "short form", "also a name" * (eponym in english())))
            elif " " in short and wording == name.lower():
                shorter.append(Candidate(short, "short form", "may not always mean the condition"))
    letters = abbreviations.initials(name.lower())
    if len(letters) > 2 and not listed:
        shorter.append(Candidate(letters, "initials", "its initials, which may mean other things"))
    return shorter


def _terms(found: list[Candidate], name: str, listed: set[str]) -> list[DraftTerm]:
    """One term for each wording that those before it would not already find."""
    terms: list[DraftTerm] = []
    covered: set[tuple[str, ...]] = set()
    ordered = sorted(found[1:], key=lambda each: (bool(each.doubt), each.is_kind, len(each.wording.split())))
    for candidate in [found[0], *ordered]:
        wording, doubt = wordings.as_written(candidate.wording), candidate.doubt
        if candidate is found[0]:
            wording = wording or name
        elif not wording or wording.upper() in listed:
            continue
        elif abbreviations.is_abbreviation(wording):
            senses = table("abbreviations").get(wording.upper())
            wording = wording.upper()
            doubt = doubt or (f"also {senses[0]}" if senses else "a short abbreviation" * (len(wording) < 4))
        elif _is_everyday(wording) and candidate.source != "adjective" and not wording.startswith(name.lower()):
            doubt = doubt or "an everyday word"
        if sum(term.is_doubtful == bool(doubt) for term in terms) >= (_MOST_DOUBTFUL if doubt else _MOST_TERMS):
            continue
        for phrase in wordings.forms(wording) if not _holds_one(_words(wording), covered) else ():
            new = {_words(each) for each in expand(phrase)}
            if not all(_holds_one(words, covered) for words in new):
                terms.append(DraftTerm(phrase, doubt or candidate.source, bool(doubt)))
                covered |= new
    return terms


def _is_everyday(wording: str) -> bool:
    return len(wording) < 5 or english().get(wordings.singular(wording).lower(), 0) > _EVERYDAY


def _words(wording: str) -> tuple[str, ...]:
    return tuple(word.removesuffix("s") for word in WORD.findall(wording.lower()) if word != "s")


def _holds_one(words: tuple[str, ...], covered: set[tuple[str, ...]]) -> bool:
    return any(words[start:end] in covered for start in range(len(words)) for end in range(start + 1, len(words) + 1))
