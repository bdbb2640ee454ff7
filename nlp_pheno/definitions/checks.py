"""Mistakes that show only in a whole lexicon: undefined names, selections that can find nothing, and unknown tables."""

import re
from collections.abc import Collection, Iterator

from nlp_pheno.definitions.criteria import Criterion
from nlp_pheno.definitions.features import HAS_EVIDENCE, VALUE_MEASURES
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.mistakes import nearest
from nlp_pheno.definitions.phrases import WORD, wordings
from nlp_pheno.definitions.rules import CODED_RULES, Rules
from nlp_pheno.definitions.selections import Selection, Taking
from nlp_pheno.definitions.site_rules import SiteSection
from nlp_pheno.definitions.sources import Location, Mistake, Sourced
from nlp_pheno.tables import NATIVE, SHOWN_TABLES

# Names that the study folder and its tables need for themselves.
_RESERVED_FEATURES = {"patient_id", HAS_EVIDENCE}


def _anywhere(source: Sourced, key: str) -> Iterator[Sourced]:
    """The values of a key, at any depth."""
    yield from source.at(key)
    for item in source.at("*"):
        yield from _anywhere(item, key)


def _unknown(items: Iterator[Sourced], valid: Collection[str], kind: str) -> Iterator[Mistake]:
    for item in items:
        if isinstance(item.value, str) and item.value not in valid:
            yield Mistake(item.place, f"`{item.value}` is no {kind}; {nearest(item.value, valid)}")


def check_references(source: Sourced, rules: Rules, site_names: set[str]) -> Iterator[Mistake]:
    """The undefined and reserved names in a lexicon. It reads raw data, so as to run beside validation."""
    concepts, groups = source.mapping("concepts"), source.mapping("code_groups")
    defining = [name for name, concept in concepts.items() if concept.texts("role") != ["supporting"]]
    has_codes = bool(source.mapping("codes"))
    if not (defining or has_codes or "defining" in source.texts("code_groups", "*", "role")):
        yield Mistake(source.place, "nothing defines the condition; add `codes`, or `concepts` with terms")
    main = (defining or source.texts("name"))[:1]
    if has_codes and main and main[0] in groups:
        yield Mistake(groups[main[0]].place, f"`{main[0]}` already has the top-level `codes`; move these there")
    for name in _RESERVED_FEATURES & source.mapping("features").keys():
        yield Mistake(source.find(["features", name]), f"`{name}` cannot name a feature; choose another name")

    names = {*concepts, *groups, *main}
    sections = {heading.section for heading in rules.headings} | set(source.texts("rules", "headings", "section"))
    sections |= {
        rule.value.category for rule in source.at("rules", "section_rules") if isinstance(rule.value, SiteSection)
    }
    for block in (*source.at("features", "*"), *source.at("cohort")):
        yield from _unknown(_anywhere(block, "concept"), names, "concept or code group")
        yield from _unknown(_anywhere(block, "section"), sections, "section")
    yield from _unknown(source.at("pool"), names, "concept or code group")
    yield from _unknown(source.at("examples", "concept"), concepts, "concept")
    yield from _unknown(source.at("exam_sections"), sections, "section")
    yield from _unknown(source.at("concepts", "*", "other_senses", "*", "sections"), sections, "section")

    for concept in concepts.values():
        terms = set(wordings(concept.texts("terms") + concept.texts("cased_terms"), skip_invalid=True))
        for item in (*concept.at("terms"), *concept.at("cased_terms")):
            if not item.place.is_quoted and "," in re.sub(r"\(.*\)", "", item.place.written):
                fix = "list terms in brackets, as in [one, two], or quote a term that holds a comma"
                yield Mistake(item.place, f"`{item.place.written}` is read as one term; {fix}")
        for item in concept.at("other_senses", "terms"):
            for wording in sorted(set(wordings(item.texts(), skip_invalid=True)) - terms):
                yield Mistake(item.place, f"`{wording}` is no term of this concept; {nearest(wording, terms)}")

    if "rules" in source.value:
        ids = {rule.id for group in (rules.headings, rules.cues, rules.marks) for rule in group}
        ids |= site_names
        ids |= set(source.texts("concepts", "*", "other_senses", "id")) | set(source.texts("rules", "*", "id"))
        listed = [phrase for group in (rules.headings, rules.cues) for rule in group for phrase in rule.phrases]
        phrases = set(wordings(listed, skip_invalid=True))
        # The rules also read by word class, so a phrase of their words is no mistake, though no cue lists it.
        known = set(WORD.findall(rules.model_dump_json().lower()))
        phrases |= {
            off for off in source.texts("rules", "disable") if "." not in off and known >= set(WORD.findall(off))
        }
        yield from _unknown(source.at("rules", "disable"), ids | phrases | set(CODED_RULES), "rule id or phrase")


def check_cohort(lexicon: Lexicon, source: Sourced) -> Iterator[Mistake]:
    """The mistakes in a valid lexicon's criteria, features, categories and example patients."""
    checks = (_criteria, _formulas, _features, _categories, _example_patients)
    for location, message in (found for check in checks for found in check(lexicon)):
        path = ".".join(step for step in location if isinstance(step, str))
        yield Mistake(source.find(location), f"{path}: {message}")


def _criteria(lexicon: Lexicon) -> Iterator[tuple[Location, str]]:
    for location, selection in lexicon.cohort.selections():
        possible = lexicon.sources_of(Selection(concept=selection.concept))
        if selection.source and not possible & set(selection.source):
            names = " or ".join(selection.concept or lexicon.defining)
            yield (*location, "source"), f"{names} cannot come from there; choose from {', '.join(sorted(possible))}"
        if selection.value:
            is_change = isinstance(selection, Criterion) and selection.change
            yield from _not_measured(lexicon, selection, location, "a rise or a fall" if is_change else "`value`")
        if isinstance(selection, Taking):
            drugs = [name for name, concept in lexicon.concepts.items() if concept.kind == "drug"]
            for name in sorted(set(selection.concept) - set(drugs)):
                yield location, f"needs a concept with `kind: drug`, which `{name}` is not; {nearest(name, drugs)}"


def _formulas(lexicon: Lexicon) -> Iterator[tuple[Location, str]]:
    for name, derived in lexicon.derived.items():
        at = ("concepts", name, "measurement", "derived", "formula")
        for each in derived.inputs:
            if each in lexicon.derived:
                yield at, f"`{each}` has a formula itself; write that out in its place"
            elif each not in lexicon.measurements:
                yield (
                    at,
                    f"`{each}` is no measurement; {nearest(each, [*lexicon.measurements, 'age', 'female', 'male'])}",
                )


def _features(lexicon: Lexicon) -> Iterator[tuple[Location, str]]:
    for name, feature in lexicon.features.items():
        if feature.measure in VALUE_MEASURES or feature.value:
            key = "`value`" if feature.value else f"`measure: {feature.measure}`"
            yield from _not_measured(lexicon, feature, ("features", name), key)


def _categories(lexicon: Lexicon) -> Iterator[tuple[Location, str]]:
    for concept, categories in lexicon.categories.items():
        if concept in lexicon.measurements:
            yield ("concepts", concept, "categories"), "a measurement takes none; select its values with `value`"
        for name, category in categories.items():
            if not (category.terms or category.codes):
                yield ("concepts", concept, "categories", name), "has no terms or codes"
    for at, concepts, wanted in _named_categories(lexicon):
        valid = {name for concept in concepts for name in lexicon.categories.get(concept, ())}
        for number, name in enumerate(wanted):
            if name not in valid:
                advice = f"choose from {', '.join(sorted(valid))}" if valid else "list some under `categories`"
                yield (*at, "category", number), f"`{name}` is no category of {' or '.join(concepts)}; {advice}"


def _named_categories(lexicon: Lexicon) -> Iterator[tuple[Location, list[str], list[str]]]:
    """Each place that names categories, with the concepts that they must belong to."""
    selections = list(lexicon.cohort.selections())
    for name, feature in lexicon.features.items():
        selections.append((("features", name), feature))
        if feature.same_encounter_as:
            selections.append((("features", name, "same_encounter_as"), feature.same_encounter_as))
    for at, selection in selections:
        yield at, selection.concept or lexicon.defining, selection.category
    for number, entry in enumerate(lexicon.rule):
        yield ("rule", number), lexicon.defining, entry.get("category", [])
    for number, example in enumerate(lexicon.examples):
        concepts = [example.concept] if example.concept else list(lexicon.concepts)
        yield ("examples", number), concepts, example.category or []


def _not_measured(lexicon: Lexicon, selection: Selection, at: Location, key: str) -> Iterator[tuple[Location, str]]:
    for name in selection.concept or lexicon.defining:
        if name not in lexicon.measurements:
            yield at, f"{key} needs a measurement, which `{name}` is not; {nearest(name, lexicon.measurements)}"


def _example_patients(lexicon: Lexicon) -> Iterator[tuple[Location, str]]:
    if lexicon.example_patients and not lexicon.case_criterion:
        yield ("example_patients",), "no model can be fitted on these; add `cases` under `cohort`"
    columns: dict[str, set[str]] = {
        name: set(schema.names) - {"patient_id", "shard", "row"}
        for name, schema in NATIVE.items()
        if name not in ("labels", *SHOWN_TABLES)
    }
    columns["notes"].add("text")
    columns["medications"] = columns["medications"] - {"stopped"} | {"days_supply", "refills"}
    for number, patient in enumerate(lexicon.example_patients):
        for table, rows in patient.rows.items():
            at = ("example_patients", number, "rows", table)
            if table not in columns:
                yield at, f"unknown table; {nearest(table, columns)}"
                continue
            for index, row in enumerate(rows):
                for column in row.keys() - columns[table]:
                    yield (*at, index, column), f"unknown column; {nearest(column, columns[table])}"
                if isinstance(row.get("code"), float):
                    yield (*at, index, "code"), "YAML reads this as a number; write it in quotes"
