"""Putting together the terms, abbreviations and codes of a procedure, a device or a social fact."""

from collections.abc import Iterator

from rapidfuzz import process
from rapidfuzz.distance import OSA

from nlp_pheno.definitions.phrases import WORD, wordings
from nlp_pheno.text.matching.spelling import edit_budget
from nlp_pheno.vocabulary.descriptions import describe_pattern
from nlp_pheno.vocabulary.glossary import Topic
from nlp_pheno.vocabulary.names import key, table
from nlp_pheno.workbench.drafting.abbreviations import context_words, listed_abbreviations
from nlp_pheno.workbench.drafting.codes import DIAGNOSIS_SYSTEMS, DraftCode, patterns
from nlp_pheno.workbench.drafting.draft import Draft, DraftTerm
from nlp_pheno.workbench.drafting.procedure_codes import icd9_verdicts, procedure_words
from nlp_pheno.workbench.drafting.status_codes import status_verdicts
from nlp_pheno.workbench.drafting.wordings import as_written, choice, forms

# Beside these words, a procedure or device is only in view.
_NOT_YET = {
    "before": ["candidate for (|a|an)", "(evaluation|evaluated|work up|clearance|referred|referral) for (|a|an)"],
    "after": ["candida*", "evaluation", "work up", "consult*", "(|wait|waiting) list", "donor", "class", "seminar"],
}


def draft_topic(topic: Topic) -> Draft:
    """Draft a procedure, device or social fact from its wordings and ICD's titles."""
    terms = _terms(topic)
    written = wordings(term.phrase for term in terms)
    # A total knee arthroplasty is a knee arthroplasty.
    endings = tuple(f" {wording}" for wording in written)
    narrower = [sense for senses in table("abbreviations").values() for sense in senses if sense.endswith(endings)]
    abbreviations = listed_abbreviations(set(map(key, [*written, *narrower])))
    senses = [sense for each in abbreviations for sense in each.other_senses]
    draft = Draft(terms, _codes(topic, written), abbreviations)
    draft.context = list(dict.fromkeys([*topic.context, *context_words([topic.title], "", senses)]))
    draft.senses = {"another_meaning": topic.other_senses} if topic.other_senses else {}
    if topic.kind != "social fact":
        draft.kind, draft.real_words = "procedure", _look_alikes(written)
        draft.senses["not_yet"] = _NOT_YET
    return draft


def _terms(topic: Topic) -> list[DraftTerm]:
    name = as_written(topic.title) or topic.title
    found = [DraftTerm(phrase, "a wording of it") for phrase in topic.terms]
    if name not in wordings(topic.terms):
        found.insert(0, DraftTerm(next(forms(name)), "its name"))
    found += [DraftTerm(phrase, "a kind or a sign of it") for phrase in topic.kinds]
    written = wordings(term.phrase for term in found)
    for wording in dict.fromkeys([name, *(each for each in written if " " not in each)]):
        if new := [each for each in _derived(wording) if each not in written]:
            found.append(DraftTerm(choice(new), "derived forms"))
    return found


def _derived(wording: str) -> Iterator[str]:
    """The plural of an operation's name, its instrument, and the operations that are kinds of it."""
    if wording.endswith(("tomy", "scopy", "plasty")):
        yield f"{wording[:-1]}ies"
    if " " not in wording and wording.endswith("oscopy"):
        yield from (f"{wording[:-1]}e", f"{wording[:-1]}ic")
    if " " not in wording and wording.endswith("ectomy"):
        yield from (f"post{wording}", *_compounds(wording))
    if wording in table("operations")["halved"]:
        yield f"hemi{wording}"


def _compounds(word: str) -> list[str]:
    """Operations that take in this one, as nephroureterectomy takes in two. Parathyroidectomy takes in none."""
    roots = [each for listed in table("operations")["roots"].values() for each in listed]
    starts = {f"{each}o" for each in roots}
    first, known = word.removesuffix("ectomy") + "o", procedure_words()
    ending = {each for each in known if each.endswith(word) and each.removesuffix(word) in starts}
    return sorted(ending | {first + each for each in known if each.endswith("ectomy")} & known)


def _look_alikes(written: list[str]) -> list[str]:
    """Other procedures that would pass for a misspelling, as nephrostomy would for nephrectomy."""
    own = {word for wording in written for word in WORD.findall(wording.lower())}
    others = sorted(procedure_words() - own)
    near = (
        process.extract(word, others, scorer=OSA.distance, score_cutoff=edit_budget(word), limit=None) for word in own
    )
    return sorted({other for found in near for other, _, _ in found})


def _codes(topic: Topic, written: list[str]) -> dict[str, list[DraftCode]]:
    names, is_social = [*written, *wordings(topic.coded_as)], topic.kind == "social fact"
    verdicts = {system: status_verdicts(system, names, is_social) for system in DIAGNOSIS_SYSTEMS}
    if not is_social:
        verdicts["icd9proc"] = icd9_verdicts(names, topic.other_senses)
    codes = {system: patterns(system, each) for system, each in verdicts.items()}
    for system, listed in topic.codes.items():
        found = [each for each in codes.get(system, ()) if each.pattern not in listed]
        codes[system] = [*(DraftCode(each, describe_pattern(system, each) or "") for each in listed), *found]
    return codes
