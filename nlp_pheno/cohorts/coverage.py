"""What an extract can answer. A criterion that needs more is undecided, never false."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

from nlp_pheno.codes import system_title, systems_of
from nlp_pheno.definitions.code_sets import by_system, with_who_codes
from nlp_pheno.definitions.criteria import Criterion
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.selections import Selection
from nlp_pheno.sources import SOURCES
from nlp_pheno.tables import EXCLUDED_CODE


@dataclass(frozen=True)
class Coverage:
    """What a study's extract holds, and the study's limits."""

    sources: Collection[str]
    has_specialties: bool = True
    start: date | None = None
    until: date | None = None
    minimum_age: float | None = None
    """In place of the lexicon's own."""
    systems: Collection[str] = ()
    """Those of its diagnosis and procedure codes. Empty where they are not known."""

    def could_show(
        self, lexicon: Lexicon, names: Collection[str], among: Collection[str] = SOURCES
    ) -> tuple[list[str], str]:
        """The extract's sources in which these concepts could be found, and in words what any source would need."""
        names = lexicon.with_inputs(names)
        systems, found, needs = code_systems(lexicon, names), [], []
        for name, source in ((name, source) for name, source in SOURCES.items() if name in among):
            own = [system for system in source.systems if system in systems]
            is_worded = not set(lexicon.found_by_terms(source)).isdisjoint(names)
            is_coded = own and (source.only_for or not self.systems or set(own) & set(self.systems))
            if name in self.sources and (is_worded or is_coded):
                found.append(name)
            elif name in self.sources:
                needs += [f"{system_title(system)} codes" for system in own if system != "icd10who" or len(own) == 1]
            elif own or is_worded:
                needs.append(f"the table {source.table}")
        return found, " or ".join(dict.fromkeys(needs)) or "terms or codes in the lexicon"

    def lacks(self, lexicon: Lexicon, selection: Selection) -> list[str]:
        """What the extract would need to show that a patient has no such finding, in words."""
        missing = []
        for name in selection.concept or lexicon.defining:
            telling = _telling_sources(lexicon, name, selection)
            found, needs = self.could_show(lexicon, [name], telling)
            missing.append(None if found or not telling else needs)
        if not any(_telling_sources(lexicon, name, selection) for name in selection.concept or lexicon.defining):
            tables = dict.fromkeys(SOURCES[name].table for name in selection.source)
            missing += (
                [f"the table {' or '.join(tables)}"]
                if tables and set(selection.source).isdisjoint(self.sources)
                else []
            )
        if selection.specialty and not self.has_specialties:
            missing.append("the specialty of encounters")
        return list(dict.fromkeys(filter(None, missing)))

    def is_unreadable(self, lexicon: Lexicon, selection: Selection) -> str:
        """SQL on `people` for a patient whose codes are all in other systems, with no note to show it instead."""
        tests = []
        for name in selection.concept or lexicon.defining:
            found = set(self.could_show(lexicon, [name], _telling_sources(lexicon, name, selection))[0])
            systems = sorted(code_systems(lexicon, [name]).intersection(systems_of("diagnoses")))
            if systems and found & {"billing", "problem_list"}:
                has_no_note = "encounters_with_notes = 0" if "text" in found else "true"
                tests.append(f"(NOT list_has_any(code_systems, {systems}) AND {has_no_note})")
        return f"coalesce({' OR '.join(tests)}, false)" if tests else "false"

    def can_meet(self, lexicon: Lexicon, criterion: Criterion) -> bool:
        """False where the extract lacks so much that no patient could be shown to meet it."""
        if criterion.all or criterion.any:
            return (all if criterion.all else any)(self.can_meet(lexicon, part) for part in criterion.parts)
        if criterion.among:
            return sum(self.can_meet(lexicon, part) for part in criterion.among) >= criterion.at_least
        selection = criterion if criterion.is_selection else criterion.taking
        return not selection or not lexicon.sources_of(selection).isdisjoint(self.sources)


def code_systems(lexicon: Lexicon, names: Collection[str]) -> set[str]:
    """The systems in which these concepts have codes."""
    lists = {EXCLUDED_CODE: lexicon.exclude_codes} | {name: g.codes for name, g in lexicon.all_code_groups.items()}
    return {system for name in lists.keys() & names for system, codes in with_who_codes(lists[name]).items() if codes}


def _telling_sources(lexicon: Lexicon, name: str, selection: Selection) -> set[str]:
    """The sources of which any one is enough to tell that a concept is absent.

    Notes list only some of a patient's drugs and lab results, so these need their own tables unless `source` is given.
    """
    if name == EXCLUDED_CODE:
        return {source for source in SOURCES if code_systems(lexicon, [name]) & set(SOURCES[source].systems)}
    possible = lexicon.sources_of(Selection(concept=[name]))
    if selection.source:
        return possible & set(selection.source)
    if selection.section:
        return {source for source in possible if SOURCES[source].is_written}
    if derived := lexicon.derived.get(name):
        return {source for each in derived.inputs for source in _telling_sources(lexicon, each, selection)}
    concept, group = lexicon.concepts.get(name), lexicon.all_code_groups.get(name)
    systems: set[str] = set(selection.system) or (set(by_system(group.codes)) if group else set())
    by_code = {source for source in possible if systems.intersection(SOURCES[source].systems)}
    if selection.system:
        return by_code
    if concept and concept.kind == "drug":
        return {source for source in possible if SOURCES[source].only_for}
    # An ejection fraction or an eye pressure is no lab test, and notes are where it is recorded.
    if concept and concept.measurement and concept.measurement.specimen == "other":
        return possible
    return {source for source in by_code if SOURCES[source].only_for} or possible
