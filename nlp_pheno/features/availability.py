"""What an extract can answer. The rest is "not available", never zero."""

from collections.abc import Collection

from nlp_pheno.definitions.code_sets import by_system
from nlp_pheno.definitions.features import SOURCES, Selection, Source
from nlp_pheno.definitions.lexicon import Lexicon

_TABLES: dict[Source, str] = {
    "billing": "diagnoses",
    "problem_list": "problems",
    "procedure": "procedures",
    "exam": "notes",
    "text": "notes",
}


def available_sources(tables: Collection[str]) -> list[Source]:
    return [source for source in SOURCES if _TABLES[source] in tables]


def possible_sources(lexicon: Lexicon, selection: Selection) -> set[Source]:
    """The sources from which a selection's findings could come."""
    if selection.source:
        return set(selection.source)
    sources: set[Source] = set()
    for name in selection.concept or lexicon.defining:
        if name in lexicon.concepts:
            sources |= {"problem_list", "exam", "text"}
        if group := lexicon.all_code_groups.get(name):
            for system in by_system(group.codes):
                sources |= {"problem_list", "billing"} if system in ("icd9cm", "icd10cm", "snomed") else set()
                sources |= {"procedure"} if system not in ("icd9cm", "icd10cm") else set()
    return sources
