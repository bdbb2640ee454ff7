"""What fills the template of a new lexicon, and what its author is told about the draft."""

import json
from collections.abc import Iterator

from nlp_pheno.vocabulary.glossary import Topic
from nlp_pheno.vocabulary.omop import SiteVocabulary
from nlp_pheno.vocabulary.thesauri import ingredients
from nlp_pheno.workbench.drafting.course import course_of
from nlp_pheno.workbench.drafting.draft import Draft, draft_drug
from nlp_pheno.workbench.drafting.naming import Named, draft_of
from nlp_pheno.workbench.drafting.writing import code_lines, indented, quoted, sense_lines, status_lines, term_lines

_BARE_SENSES = [
    "# Rule out other meanings of a term by its neighbours:",
    "# other_senses:",
    "#   - id: another_meaning",
    "#     when: {before: [some word], after: [another], near: [a third]}",
]
_READ_IT = "This is a draft from the vocabulary. Read it: doubtful entries are commented out, with the reason."
_RULE = ["{codes: 2}", "{codes: 1, mentions: 1}"]
# These are seldom coded twice, and often not at all.
_RULES = {
    "procedure": ["{procedures: 1}", "{codes: 1}", "{mentions: 2}"],
    "device": ["{procedures: 1}", "{codes: 1}", "{mentions: 2}"],
    "social fact": ["{codes: 1}", "{mentions: 1}"],
}
_EXAMPLES = {"affirmed": "She has %.", "negated": "There is no evidence of %.", "family": "Her father has %."}
_OTHER_EXAMPLES = {
    "drug": _EXAMPLES | {"affirmed": "She takes %.", "family": "Her father takes %."},
    "procedure": {
        "affirmed": "Status post %.",
        "hypothetical": "She is scheduled for %.",
        "negated": "She declined %.",
    },
    "device": {"affirmed": "She has a %.", "hypothetical": "We recommended a %.", "negated": "She declined a %."},
    "social fact": {"affirmed": "Social history: %.", "negated": "She denies %."},
}


def drafted_file(title: str, named: Named, site: SiteVocabulary | None) -> tuple[dict[str, str], list[str]]:
    """The template's slots and the remarks, for a name that the library does not have."""
    topic = named.topic if named.topic and named.topic.kind != "ambiguous" else None
    if topic:
        draft = draft_of(topic, site)
        remarks, concept = list(_remarks(title, topic, named.others, draft)), [*term_lines(draft), *sense_lines(draft)]
    elif ingredients(title) and not named.topic:
        draft = draft_drug(title, site)
        remarks, concept = [f"{title} was taken to be a drug.", _READ_IT], list(term_lines(draft))
    else:
        draft, concept = Draft(), ["terms:", f"  - {quoted(title)}", *_BARE_SENSES]
        problem = "has several meanings" if named.topic else "is not in the vocabulary"
        remarks = [f'"{title}" {problem}, so the file has only that name. Add its terms and codes.']
        remarks += [f"Did you mean: {'; '.join(named.others)}?"] * bool(named.others)
    meaning, kind = (topic.title, topic.kind) if topic else (title, draft.kind)
    is_event = bool(topic and kind == "procedure" and not topic.is_ongoing)
    more = list(status_lines(draft)) if is_event else []
    if draft.real_words:
        more += ["# Other procedures, which are no misspellings.", f"real_words: [{', '.join(draft.real_words)}]"]
    examples = (
        f"- {{text: {json.dumps(text.replace('%', f'[[{meaning}]]'), ensure_ascii=False)}, status: {status}}}"
        for status, text in _OTHER_EXAMPLES.get(kind, _EXAMPLES).items()
    )
    slots = {
        "title": quoted(meaning),
        "course": course_of(meaning, draft) if kind not in _RULES else "acute" if is_event else "chronic",
        "concept": indented(concept, 2),
        "codes": indented([*code_lines(draft.codes), *["icd9cm: []", "icd10cm: []"] * (not _coded(draft))], 1),
        "more": "".join(f"{line}\n" for line in more),
        "rule": indented((f"- {entry}" for entry in _RULES.get(kind, _RULE)), 1),
        "examples": indented(examples, 1),
    }
    return slots, remarks


def other_meanings(others: list[str]) -> list[str]:
    """A remark on what else a name may mean, if anything."""
    return [f"For another or a narrower meaning, use its name: {'; '.join(others)}."] if others else []


def _coded(draft: Draft) -> list[str]:
    return [system for system, listed in draft.codes.items() if any(not each.doubt for each in listed)]


def _remarks(title: str, topic: Topic, others: list[str], draft: Draft) -> Iterator[str]:
    if topic.title != title:
        yield f'"{title}" was taken to mean {topic.title}.'
    if topic.kind != "condition":
        yield f"It is drafted as a {topic.kind}" + (
            ", which counts only when it was done or is in use." if draft.kind == "procedure" else "."
        )
    yield from other_meanings(others)
    if topic.lacks:
        yield topic.lacks
    yield _READ_IT
    if topic.kind != "condition" and not (topic.terms or topic.kinds or draft.abbreviations):
        yield "No other wording of it is known. Add your clinicians' own, which `lexicon suggest` helps to find."
    systems = ["icd9cm", "icd10cm", *["icd9proc", "icd10pcs"] * (draft.kind == "procedure")]
    if empty := [system for system in systems if system not in _coded(draft)]:
        yield f"No {' or '.join(empty)} code names it outright. Look for some with `nlp-pheno codes WORDS`."
    if draft.kind == "procedure":
        yield "Procedure codes whose titles put it in other words are missing."
        yield "CPT is licensed, so the draft has none of it. Add your codes under `cpt` to find outpatient procedures."
