"""The library of measurements and drug classes, and how a lexicon's concepts take from it."""

import copy
import functools
import re
from collections.abc import Iterator
from importlib.resources import files

from nlp_pheno.definitions.mistakes import nearest
from nlp_pheno.definitions.phrases import wordings
from nlp_pheno.definitions.sources import Mistake, Sourced, read_yaml
from nlp_pheno.vocabulary.names import plain

MEASUREMENTS, DRUG_CLASSES = "measurements", "drug_classes"
# What is true of an analyte whoever defines it.
_FACTS = ("molar_mass", "charge", "look_alikes")
FLUIDS = "urine|urinary|csf|fluid|pleural|ascitic|stool|sweat|dialysate"


@functools.cache
def shared_concepts(kind: str) -> dict[str, Sourced]:
    """The measurements or the drug classes, by name."""
    entries: dict[str, Sourced] = read_yaml(
        files("nlp_pheno") / "library" / f"{kind}.yaml", f"library/{kind}.yaml", [], is_bundled=True
    ).value
    return entries


def shared_text(name: str) -> str | None:
    """An entry as its file has it."""
    texts = (
        (files("nlp_pheno") / "library" / f"{kind}.yaml").read_text("utf-8") for kind in (MEASUREMENTS, DRUG_CLASSES)
    )
    entry = re.search(rf"^{re.escape(name)}:\n(?: .*\n)*", "\n".join(texts), re.MULTILINE)
    return entry[0] if entry else None


def shared_name(kind: str, words: str) -> str | None:
    """The entry that these words name: by its name or title, a class's own names or a measurement's terms."""
    return _names(kind).get(_compared(words))


@functools.cache
def _names(kind: str) -> dict[str, str]:
    entries, listed = shared_concepts(kind).items(), "class_names" if kind == DRUG_CLASSES else "terms"
    written = [(wording, name) for name, entry in entries for wording in wordings(entry.texts(listed))]
    titles = [(words, name) for name, entry in entries for words in (*entry.texts("title"), name)]
    return {_compared(words): name for words, name in [*reversed(written), *titles]}


def _compared(words: str) -> str:
    return plain(words).removesuffix("s")


def _named_by_terms(kind: str, concept: Sourced) -> list[str]:
    written = wordings(concept.texts("terms"), skip_invalid=True)
    return [name for wording in written if (name := shared_name(kind, wording))]


@functools.cache
def known_ingredients() -> set[str]:
    """The RxNorm codes that the library knows to be those of ingredients."""
    return {code for entry in shared_concepts(DRUG_CLASSES).values() for code in entry.texts("codes", "rxnorm")}


def take_shared(lexicon: Sourced) -> Iterator[Mistake]:
    """Fill in each concept from the entries that it uses, so that a study does not depend on the library."""
    concepts = lexicon.mapping("concepts")
    for name, own in concepts.items():
        if not isinstance(own.value, dict):
            continue
        used = own.texts("use")
        if own.texts("kind") == ["drug"]:
            used += _named_by_terms(DRUG_CLASSES, own)
        if used:
            yield from _use(concepts, name, list(dict.fromkeys(used)))
        elif own.mapping("measurement"):
            _add_facts(own)
        taken, nothing = concepts[name].value, Sourced([], own.place)
        if class_names := taken.pop("class_names", None):
            taken["terms"] = nothing.extended_by(class_names).extended_by(taken.get("terms", nothing))


def _use(concepts: dict[str, Sourced], name: str, used: list[str]) -> Iterator[Mistake]:
    own, library = concepts[name], shared_concepts(MEASUREMENTS) | shared_concepts(DRUG_CLASSES)
    place = own.find(["use"])
    for unknown in (each for each in used if each not in library):
        yield Mistake(place, f"concepts.{name}.use: the library has no `{unknown}`; {nearest(unknown, library)}")
    found = [copy.deepcopy(library[each]) for each in used if each in library]
    if len(found) > 1 and any(entry.mapping("measurement") for entry in found):
        yield Mistake(place, f"concepts.{name}.use: only drug classes can share a concept; give a measurement its own")
    if not found:
        return
    routes = [set(entry.texts("ignore_routes")) for entry in found]
    merged = functools.reduce(Sourced.extended_by, found)
    # A class of eye drops beside a class of tablets must not rule out both.
    if any("systemic" in each for each in routes) or "ignore_routes" in own.value:
        common = [] if "ignore_routes" in own.value else sorted(set.intersection(*routes))
        merged.value["ignore_routes"] = Sourced([Sourced(route, place) for route in common], place)
    if len(found) > 1 or "use" not in own.value:
        del merged.value["title"]
    measurement = merged.mapping("measurement")
    if "abnormal" in own.mapping("measurement"):
        measurement.pop("abnormal", None)
    if own.texts("measurement", "unit") not in ([], merged.texts("measurement", "unit")):
        # Its limits are in the library's unit, so the lexicon must give its own.
        for limit in ("plausible", "abnormal", "convert", "upper_limit_of_normal"):
            measurement.pop(limit, None)
    concepts[name] = merged.extended_by(own)


def _add_facts(own: Sourced) -> None:
    """A lexicon's own measurement gains the facts of the analyte that its code or its terms name."""
    library, codes = shared_concepts(MEASUREMENTS), set(own.texts("codes", "loinc"))
    by_code = [name for name, entry in library.items() if codes.intersection(entry.texts("codes", "loinc"))]
    by_term = _named_by_terms(MEASUREMENTS, own)
    if len(names := set(by_code or by_term)) == 1:
        known = library[names.pop()].mapping("measurement")
        # Only blood is certain to be meant, and only if no term says otherwise.
        is_blood = known["specimen"].value == "blood" and not re.search(FLUIDS, " ".join(own.texts("terms")).lower())
        for fact in known.keys() & {*_FACTS, *["specimen"] * is_blood}:
            own.mapping("measurement").setdefault(fact, copy.deepcopy(known[fact]))
