"""A draft as YAML for a person to read: each entry with its meaning or source, and doubtful ones commented out."""

import json
import re
from collections.abc import Iterable, Iterator

from nlp_pheno.definitions.phrases import expand
from nlp_pheno.workbench.drafting.abbreviations import Abbreviation
from nlp_pheno.workbench.drafting.codes import DIAGNOSIS_SYSTEMS, DraftCode
from nlp_pheno.workbench.drafting.draft import Draft

_MOST_DOUBTFUL_CODES = 25
_LONGEST_DESCRIPTION = 130
_THINGS = ("agent*", "drug*", "medication*", "diet", "work up", "evaluation", "precaution*", "appearing", "range")


def quoted(text: str) -> str:
    """A string as a YAML value, in quotes only where it needs them."""
    is_plain = re.fullmatch(r"[(a-z][^\W_(|)]*[\w (|)'/*-]*", text) and text not in ("null", "true", "false")
    return text if is_plain else json.dumps(text, ensure_ascii=False)


def _entry(value: str, remark: str, is_doubtful: bool = False) -> str:
    return f"{'# ' * is_doubtful}- {value}  # {' '.join(remark.split())}"


def indented(lines: Iterable[str], depth: int) -> str:
    """The lines joined, each indented by two spaces for each level of depth."""
    return "\n".join("  " * depth + line for line in lines)


def _listed(values: Iterable[str]) -> str:
    return f"[{', '.join(map(quoted, values))}]"


def term_lines(draft: Draft) -> Iterator[str]:
    """The YAML lines of a draft's `terms` and `cased_terms`, after its `kind`."""
    if draft.kind != "condition":
        yield f"kind: {draft.kind}"
    yield "terms:"
    for term in sorted(draft.terms, key=lambda term: term.is_doubtful):
        yield "  " + _entry(quoted(term.phrase), term.remark, term.is_doubtful)
    for each in draft.abbreviations:
        if not each.is_ambiguous:
            yield f"  {_entry(quoted(each.letters), each.stands_for)}"
    if ambiguous := [each for each in draft.abbreviations if each.is_ambiguous]:
        yield "cased_terms:"
        for each in ambiguous:
            also = f"; also {', '.join(each.other_senses)}" * bool(each.other_senses)
            yield f"  {_entry(quoted(each.letters), each.stands_for + also)}"


def sense_lines(draft: Draft) -> Iterator[str]:
    """The YAML lines of a draft's `other_senses`."""
    yield "# Other meanings of a term are ruled out by the words around it."
    yield "other_senses:"
    yield "  - id: not_quite"
    yield "    when: {before: [near, pre, pseudo, non, anti]}"
    for name, places in draft.senses.items():
        yield from (f"  - id: {name}", "    when:")
        yield from (f"      {place}: {_listed(words)}" for place, words in places.items())
    if draft.other_conditions:
        yield "  - id: another_condition"
        yield f"    when: {{before: {_listed(title.split()[0] for title in draft.other_conditions)}}}"
    written = {wording for term in draft.terms if not term.is_doubtful for wording in expand(term.phrase)}
    if adjectives := [adjective for adjective in draft.adjectives if adjective in written]:
        yield "  - id: adjective_of_a_thing"
        yield f"    terms: {_listed(adjectives)}"
        yield f"    when: {{after: {_listed(_THINGS)}}}"
    for each in draft.abbreviations:
        if each.is_ambiguous:
            yield from _abbreviation_lines(each, draft)


def _abbreviation_lines(abbreviation: Abbreviation, draft: Draft) -> Iterator[str]:
    name, terms = abbreviation.letters.lower(), f"    terms: [{quoted(abbreviation.letters)}]"
    yield from (f"  - id: {name}.other_sense", terms, "    when:")
    if abbreviation.other_senses:
        yield f"      near: {_listed(abbreviation.other_senses)}"
    yield r"      before_pattern: '\d ?'  # a unit or a grade"
    yield from (f"  - id: {name}.needs_context", terms, "    unless:")
    yield f"      around: {_listed([abbreviation.stands_for, *draft.context])}"
    if not abbreviation.may_be_another_diagnosis:
        leads = "s/p, status post, underwent" if draft.kind == "procedure" else "diagnosed with, diagnosis of"
        yield f"      before: [<history> (|of), {leads}]"
        yield "      sections: [past_history, problems]"


def status_lines(draft: Draft) -> Iterator[str]:
    """The YAML lines of a procedure's `history_codes`, which are all its diagnosis codes."""
    taken = {system: [each.pattern for each in draft.codes[system] if not each.doubt] for system in DIAGNOSIS_SYSTEMS}
    if any(taken.values()):
        yield from ("# These say that it was once done, and not when.", "history_codes:")
        yield from (f"  {system}: {json.dumps(listed)}" for system, listed in taken.items() if listed)


def code_lines(codes: dict[str, list[DraftCode]]) -> Iterator[str]:
    """The YAML lines of a draft's `codes`, with doubtful ones commented out."""
    for system, listed in codes.items():
        taken, doubtful = [each for each in listed if not each.doubt], [each for each in listed if each.doubt]
        if listed:
            yield f"{'' if taken else '# '}{system}:"
        for each in taken + doubtful[:_MOST_DOUBTFUL_CODES]:
            remark = each.description[:_LONGEST_DESCRIPTION] + "..." * (len(each.description) > _LONGEST_DESCRIPTION)
            remark += f" ({each.doubt})" * bool(each.doubt)
            line = _entry(f'"{each.pattern}"', remark, bool(each.doubt and taken))
            yield f"  {line}" if taken else f"#   {line}"
        if len(doubtful) > _MOST_DOUBTFUL_CODES:
            yield f"  # and {len(doubtful) - _MOST_DOUBTFUL_CODES} more doubtful ones, which `nlp-pheno codes` finds"
