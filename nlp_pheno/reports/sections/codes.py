"""The report's list of the codes that the lexicon looks for."""

from nlp_pheno.codes import system_title
from nlp_pheno.definitions.code_sets import by_system
from nlp_pheno.reports.document import Row, Section, Table
from nlp_pheno.reports.study_facts import StudyFacts
from nlp_pheno.vocabulary.descriptions import DESCRIBED, describe_pattern


def codes_section(facts: StudyFacts) -> list[Section]:
    """Only in the systems that the extract has."""
    rows = []
    for name, group in facts.lexicon.all_code_groups.items():
        own = []
        for system, patterns in by_system(group.codes).items():
            if system in facts.systems and system in DESCRIBED:
                own += [Row([each, system_title(system), describe_pattern(system, each) or ""]) for each in patterns]
            elif system in facts.systems and patterns:
                own.append(Row([", ".join(patterns), system_title(system), ""]))
        rows += [Row([f"{name.replace('_', ' ')} ({group.role})", "", ""], "heading"), *own] if own else []
    table = Table("codes", "Codes that count", ["Code", "System", "Description"], rows, words=(0, 1, 2))
    return [Section("Codes", [table])] if rows else []
