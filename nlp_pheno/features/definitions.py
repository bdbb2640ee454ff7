"""A hash of how each feature is defined, so that a model knows when it no longer fits."""

from typing import Any

from nlp_pheno.definitions.criteria import Criterion
from nlp_pheno.definitions.features import Feature
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.selections import Selection
from nlp_pheno.files import fingerprint
from nlp_pheno.sources import SOURCES

_FACTS = {"molar_mass", "charge", "look_alikes", "specimen"}
_NOT_ITS_MEANING: dict[str, Any] = {"use": True, "title": True, "categories": True, "measurement": _FACTS}


def definition_hashes(lexicon: Lexicon, rules_hash: str) -> dict[str, str]:
    """For each feature, a hash of only what can change it, so a code-only model outlives an edit of the terms."""
    return {name: fingerprint(_parts(lexicon, feature, rules_hash)) for name, feature in lexicon.all_features.items()}


def cohort_hash(lexicon: Lexicon, rules_hash: str) -> str:
    """A hash of all that decides who meets `cohort.cases`."""
    criteria = filter(None, (lexicon.cohort.cases, lexicon.cohort.exclude))
    return fingerprint([_criterion_parts(lexicon, criterion, rules_hash) for criterion in criteria])


def _criterion_parts(lexicon: Lexicon, criterion: Criterion, rules_hash: str) -> list[object]:
    selected = [_findings_parts(lexicon, selection, rules_hash) for _, selection in criterion.selections()]
    return [criterion.model_dump(exclude_defaults=True), *selected]


def _parts(lexicon: Lexicon, feature: Feature, rules_hash: str) -> list[object]:
    parts: list[object] = [feature.model_dump(exclude={"title"}, exclude_defaults=True)]
    if feature.has_window:
        # The index date is when `cases` was met, or else the first evidence.
        parts += _criterion_parts(lexicon, lexicon.cohort.cases or Criterion(), rules_hash)
    if feature.measure in ("share", "encounters"):
        parts.append(sorted(lexicon.specialties))
    if feature.reads_findings:
        for selection in filter(None, (feature, feature.same_encounter_as)):
            parts += _findings_parts(lexicon, selection, rules_hash)
    return parts


def _findings_parts(lexicon: Lexicon, selection: Selection, rules_hash: str) -> list[object]:
    sources = [SOURCES[name] for name in lexicon.sources_of(selection)]
    parts: list[object] = []
    for name in sorted(lexicon.with_inputs(selection.concept or lexicon.defining)):
        if (group := lexicon.all_code_groups.get(name)) and any(source.systems for source in sources):
            parts += [group.codes, lexicon.ignore_codes]
        if (concept := lexicon.concepts.get(name)) and any(source.has_wording for source in sources):
            parts += [
                concept.model_dump(exclude=_NOT_ITS_MEANING, exclude_defaults=True),
                lexicon.real_words,
                rules_hash,
            ]
            parts += [lexicon.exam_sections, lexicon.copied_text]
        if concept and selection.category:
            # As a list, since their order decides what lies inside a range.
            parts.append([(own, each.model_dump(exclude_defaults=True)) for own, each in concept.categories.items()])
    return parts
