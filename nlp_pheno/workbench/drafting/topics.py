"""Which procedure, device or social fact a name means, and which condition an everyday name does."""

import functools
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from nlp_pheno.definitions.phrases import wordings
from nlp_pheno.vocabulary.glossary import Topic, glossary
from nlp_pheno.vocabulary.names import Key, american, british, key, sites, stem, table, word_groups
from nlp_pheno.workbench.drafting.procedure_codes import is_procedure_title, pcs_codes
from nlp_pheno.workbench.drafting.status_codes import kind_in_icd
from nlp_pheno.workbench.drafting.wordings import choice, singular

_WHOSE = "(|the|a|his|her) (|left|right|both)"


def listed_topic(name: str) -> Topic | None:
    """The glossary's entry for a name, or for what its letters usually stand for."""
    return _by_name().get(_spelled(name)) or _by_name().get(_spelled(_spelled_out(name)))


@functools.cache
def _by_name() -> dict[Key, Topic]:
    return {_spelled(name): each for each in glossary() for name in (each.title, *each.names, *wordings(each.terms))}


def _spelled(name: str) -> Key:
    """A name's key, but "in jail" is not "jail"."""
    return key(name) | {"in"} if name.lower().startswith("in ") else key(name)


def _spelled_out(name: str) -> str:
    """An abbreviation's usual meaning. In small letters, a short one is more likely a word."""
    is_abbreviation = name.isupper() or len(name) > 3
    return str(table("abbreviations").get(name.upper(), [name])[0]) if is_abbreviation else name


def procedure_by_form(name: str) -> Topic | None:
    """A procedure or device known by its name's form: an action on a site, a kind of another, or an ending."""
    operations, name = table("operations"), _spelled_out(name)
    words = [american(word) for word in name.lower().split()]
    if topic := _action_on_site(name) or _kind_of_another(name):
        return topic
    last = singular(words[-1])
    if last.endswith(tuple(operations["endings"])) or (len(words) > 1 and last in operations["last_words"]):
        return Topic(name, "procedure")
    return None


def _action_on_site(name: str) -> Topic | None:
    words = [american(word) for word in name.lower().split()]
    sited = ((action, _site_of(words, action)) for action in table("operations")["actions"])
    return next((_operation(name, action, site) for action, site in sited if site), None)


def _kind_of_another(name: str) -> Topic | None:
    """A narrower procedure or device, such as "total knee replacement". It takes none of the wider one's codes."""
    words = name.split()
    parents = [("", each) for each in glossary() if key(name) in map(key, wordings(each.kinds))]
    for start in range(1, len(words)):
        rest = " ".join(words[start:])
        if parent := listed_topic(rest) or _action_on_site(rest):
            parents.insert(0, (" ".join(words[:start]).lower(), parent))
    for modifier, parent in parents:
        if parent.kind in ("procedure", "device"):
            terms = [f"{modifier} {each}" for each in parent.terms[:1] if modifier]
            lacks = f'Notes and codes often say no more than "{parent.title}", which has a wider draft.'
            return replace(parent, title=name, terms=terms, kinds=[], coded_as=[], codes={}, others=[], lacks=lacks)
    return None


def topic_in_icd(name: str) -> Topic | None:
    """A device, social fact or procedure that is the whole title of an ICD code."""
    name = _spelled_out(name)
    kind = kind_in_icd(name) or ("procedure" if is_procedure_title(name) else None)
    return Topic(name, kind) if kind else None


def _site_of(words: list[str], action: dict[str, Any]) -> str | None:
    """The site in "nephrectomy", "kidney removal" or "removal of the kidney", if the name has this action."""
    operations, text = table("operations"), " ".join(words)
    for site, roots in operations["roots"].items():
        if "ending" in action and any(text == root + action["ending"] for root in roots):
            return str(site)
    nouns, verbs = "|".join(action["nouns"]), "|".join(action["verbs"])
    found = re.fullmatch(f"(.+?)(?: joint)? (?:{nouns}|{verbs})s?", text)
    found = found or re.fullmatch(f"(?:{nouns}) of (?:the |a )?(.+)", text)
    if not found:
        return None
    site = stem(found[1]) if " " not in found[1] else found[1]
    return site if "only_for" not in action or site in operations[action["only_for"]] else None


def _operation(name: str, action: dict[str, Any], site: str) -> Topic:
    operations = table("operations")
    forms = word_groups()[site] if site in sites() else [site]
    noun, any_form = _choice([site]), _choice(forms)
    nouns, verbs = _choice(action["nouns"]), _choice(action["verbs"])

    def filled(listed: str) -> Iterator[str]:
        return (each.replace("SITE", any_form).replace("NOUN", noun) for each in action.get(listed, ()))

    formal = [root + action["ending"] for root in operations["roots"].get(site, ()) if "ending" in action]
    terms = [
        f"{any_form} {nouns}",
        f"{nouns} of {_WHOSE} {noun}",
        f"{noun} (|was|were|has been) {verbs}",
    ]
    topic = Topic(
        name,
        "procedure",
        terms=[*([_choice(formal)] if formal else []), *terms, *filled("also")],
        coded_as=list(filled("coded_as")),
        codes={"icd10pcs": pcs_codes(action["icd10pcs"], site)} if "icd10pcs" in action else {},
        context=forms,
    )
    if action.get("only_for") != "roots":
        return topic
    # "Removal of the kidney stone" and "a cyst of the ovary was removed" leave the organ in place.
    lesion = f"{choice(operations['lesions'])}(|s)"
    senses = {"before": [f"(from|{lesion} (of|in|on)) {_WHOSE}", "wedge"], "after": [lesion]}
    return replace(topic, other_senses=senses)


def _choice(options: list[str]) -> str:
    return choice([form for each in options for form in (each, british(each))])
