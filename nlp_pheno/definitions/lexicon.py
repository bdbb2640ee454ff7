"""A lexicon: the terms, codes and features of one condition."""

from collections.abc import Collection
from functools import cached_property
from typing import Annotated, Literal, cast

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from nlp_pheno.definitions.base import Definition, Name, OneOrMore
from nlp_pheno.definitions.categories import Categories, CategoryChoice, CategoryName, added_codes
from nlp_pheno.definitions.code_sets import Codes, by_system, has_code
from nlp_pheno.definitions.concepts import Concept, Measurement, Role
from nlp_pheno.definitions.criteria import Cohort, Criterion, ExamplePatient, RuleEntry, criterion_of
from nlp_pheno.definitions.features import Feature
from nlp_pheno.definitions.formulas import Derived
from nlp_pheno.definitions.phrases import expand
from nlp_pheno.definitions.rules import RuleChanges, Side, Status
from nlp_pheno.definitions.selections import MOST_DAYS, Selection
from nlp_pheno.files import fingerprint
from nlp_pheno.sources import SOURCES, Source

Course = Literal["chronic", "acute"]


class Templates(Definition):
    """Overrules what is taken for boilerplate. Each entry is some words of a sentence, in any case."""

    count: OneOrMore[Annotated[str, Field(min_length=3)]] = Field(default=[])
    """Sentences that are evidence, however many patients have them."""
    ignore: OneOrMore[Annotated[str, Field(min_length=3)]] = Field(default=[])
    """Sentences that are no evidence, however few have them."""


class CodeGroup(Definition):
    """Codes that count under a name of their own, such as a kind of procedure."""

    title: str | None = Field(default=None, min_length=1)
    """The group in words, for audits and reports."""
    role: Role = "supporting"
    codes: Codes


class Example(Definition):
    """A sentence with one span in [[double brackets]], and how it must be read."""

    text: str = Field(pattern=r"(?s)\[\[.+\]\]")
    status: Status | Literal["none"] = "affirmed"
    concept: str | None = None
    section: str | None = None
    laterality: Side | None = None
    category: OneOrMore[CategoryName] | None = None
    """All of its categories. An empty list says that it has none."""
    value: float | None = None


class Lexicon(Definition):
    name: Name
    title: str | None = None
    """The condition in words, for reports."""
    guidance: str | None = None
    """How to label a chart, for reviewers and for the language model of `assist`. It changes no result."""
    extends: str | None = None
    """A bundled lexicon's name, or a path from this file. Lists here add to its lists; other values replace."""
    words: dict[Name, list[str]] = Field(default={})
    """Named lists of wordings. Elsewhere in the file, <name> stands for any one of them."""
    concepts: dict[Name, Concept] = Field(default={})
    codes: Codes = Field(default=Codes())
    """The condition's own codes. They count for the first defining concept."""
    code_groups: dict[Name, CodeGroup] = Field(default={})
    ignore_codes: Codes = Field(default=Codes())
    """Codes that never count, though a pattern covers them."""
    exclude_codes: Codes = Field(default=Codes())
    """A patient with one of these is kept out of the cohort."""
    history_codes: Codes = Field(default=Codes())
    """Codes which say that the condition began earlier. They start no episode, and are evidence only if in `codes`."""
    code_sides: dict[Side, Codes] = Field(default={})
    """Codes that name the right side, the left or both."""
    seed_codes: Codes = Field(default=Codes())
    """The seed of Fellegi-Sunter weights. Left out, it is `codes`."""
    from_value_sets: SkipJsonSchema[list[str]] = Field(default=[])
    """Set by loading: the lists of codes that a value set filled, such as `concepts.gout.codes`."""
    pool: OneOrMore[str] = Field(default=[])
    """Concepts or code groups whose codes put a patient in the bic-lasso pool. Left out, the defining ones."""
    real_words: list[str] = Field(default=[])
    """Words that are never misspellings of a term, beyond ordinary English."""
    exam_sections: list[str] = Field(default=[])
    """Sections whose mentions have the source `exam`. All others have the source `text`."""
    copied_text: Literal["counts", "ignored"] = "counts"
    """Whether a sentence that stands in an earlier note of the patient counts again."""
    templates: Templates = Field(default_factory=Templates)
    course: Course = "chronic"
    """An acute condition comes in episodes, so its evidence need not recur at later visits."""
    episode_gap_days: int = Field(default=30, ge=0, le=MOST_DAYS, strict=True)
    """Evidence more than this long after the last starts a new episode."""
    specialties: list[str] = Field(default=[])
    """Only encounters whose specialty holds one of these words count, with those that have evidence or no specialty."""
    minimum_age: float | None = Field(default=None, ge=0)
    threshold: float | None = Field(default=None, gt=0, lt=1)
    """The probability from which a patient is predicted a case. Left out, 0.5."""
    rule: list[RuleEntry] = Field(default=[])
    """A plain cohort rule: any one entry, each giving the least number of distinct days with that evidence."""
    cohort: Cohort = Field(default_factory=Cohort)
    features: dict[Name, Feature] = Field(default={})
    rules: RuleChanges = Field(default_factory=RuleChanges)
    examples: list[Example] = Field(default=[])
    example_patients: list[ExamplePatient] = Field(default=[])

    @property
    def main_concept(self) -> str:
        return next((name for name, concept in self.concepts.items() if concept.role == "defining"), self.name)

    @property
    def digest(self) -> str:
        """A hash of the whole lexicon. A key that is added to the schema changes it only where it is used."""
        return fingerprint(self.model_dump(exclude_defaults=True))

    @property
    def has_site_rules(self) -> bool:
        """Whether it holds rules from medspaCy's files."""
        has_targets = any(concept.target_rules for concept in self.concepts.values())
        return has_targets or bool(self.rules.context_rules or self.rules.section_rules)

    def title_of(self, name: str) -> str:
        """A concept or code group in words: its `title`, or else its name in the letter case of its terms."""
        concept, group, words = self.concepts.get(name), self.code_groups.get(name), name.replace("_", " ")
        if title := (concept and concept.title) or (group and group.title):
            return title
        if name == self.name and self.title and name not in self.measurements:
            return self.title
        terms = [*concept.terms, *concept.cased_terms] if concept else []
        wordings = (wording for term in terms for wording in expand(term))
        return next((wording for wording in wordings if wording.lower() == words), words)

    @cached_property
    def all_code_groups(self) -> dict[str, CodeGroup]:
        """The codes under each name: a concept's own, the top-level `codes`, and the code groups."""
        groups: dict[str, CodeGroup] = {}
        for name, role, codes in (
            (self.main_concept, "defining", self.codes),
            *((name, concept.role, concept.codes) for name, concept in self.concepts.items()),
            *((name, group.role, group.codes) for name, group in self.code_groups.items()),
        ):
            merged = dict(by_system(groups[name].codes)) if name in groups else {}
            merged |= {system: merged.get(system, []) + listed for system, listed in by_system(codes).items()}
            if merged or name in self.code_groups:
                groups[name] = CodeGroup.model_construct(role=role, codes=cast(Codes, merged))
        for name, categories in self.categories.items():
            known = by_system(groups[name].codes) if name in groups else {}
            if added := added_codes(categories, known):
                merged = known | {system: known.get(system, []) + listed for system, listed in added.items()}
                groups[name] = CodeGroup.model_construct(role=self.concepts[name].role, codes=cast(Codes, merged))
        return groups

    @property
    def categories(self) -> dict[str, Categories]:
        """The categories of each concept that has any."""
        return {name: concept.categories for name, concept in self.concepts.items() if concept.categories}

    def category_choice(self, selection: Selection) -> CategoryChoice:
        return CategoryChoice(self.categories, selection.category)

    @property
    def measurements(self) -> dict[str, Measurement]:
        return {name: concept.measurement for name, concept in self.concepts.items() if concept.measurement}

    @property
    def derived(self) -> dict[str, Derived]:
        """The measurements that have a formula."""
        return {name: measurement.derived for name, measurement in self.measurements.items() if measurement.derived}

    def with_inputs(self, names: Collection[str]) -> list[str]:
        """These concepts, and those that any of them is calculated from."""
        inputs = (each for name, derived in self.derived.items() if name in names for each in derived.inputs)
        return list(dict.fromkeys([*names, *inputs]))

    @property
    def case_criterion(self) -> Criterion | None:
        """`cohort.cases`, or else `rule`, which is a short way to write one."""
        if self.cohort.cases or not self.rule:
            return self.cohort.cases

        return Criterion(any=[criterion_of(entry) for entry in self.rule])

    @property
    def defining(self) -> list[str]:
        """The concepts and code groups that mean the patient has the condition."""
        roles = {name: part.role for name, part in self.all_code_groups.items()}
        roles |= {name: concept.role for name, concept in self.concepts.items()}
        return [name for name, role in roles.items() if role == "defining"]

    @property
    def sources(self) -> list[str]:
        """The sources that its tallies and audits report on."""
        used = self.sources_of(Selection(concept=[*self.concepts, *self.all_code_groups]))
        excluding = by_system(self.exclude_codes).keys()
        return [name for name, s in SOURCES.items() if not s.only_for or name in used or excluding & s.systems]

    @property
    def tables_on_demand(self) -> list[str]:
        """Which of medications and labs it needs read."""
        return [SOURCES[name].table for name in self.sources if SOURCES[name].only_for]

    @property
    def sought_sources(self) -> list[str]:
        """The sources in which the lexicon looks for anything."""
        found = self.sources_of(Selection(concept=[*self.concepts, *self.all_code_groups]))
        return [source for source in self.sources if source in found and (source != "exam" or self.exam_sections)]

    @property
    def has_codes(self) -> bool:
        return any(any(group.codes.values()) for group in self.all_code_groups.values())

    def is_seed_code(self) -> str:
        """An SQL condition on the columns `system` and `code`."""
        return f"({has_code(self.seed_codes or self.codes)} AND NOT {has_code(self.ignore_codes)})"

    def sources_of(self, selection: Selection) -> set[str]:
        """The sources from which a selection's findings could come."""
        names = self.with_inputs(selection.concept or self.defining)
        groups = [group for name, group in self.all_code_groups.items() if name in names]
        systems = {system for group in groups for system in by_system(group.codes)}
        return set(selection.source) or {
            name
            for name, source in SOURCES.items()
            if systems & set(source.systems) or set(self.found_by_terms(source)) & set(names)
        }

    def found_by_terms(self, source: Source) -> list[str]:
        """The concepts whose terms are looked for in a source."""
        return [
            name
            for name, concept in self.concepts.items()
            if source.has_wording
            and concept.has_wordings
            and source.only_for in (None, "measurement" if concept.measurement else concept.kind)
        ]

    @property
    def all_features(self) -> dict[str, Feature]:
        """The declared features, or else counts and shares for each source and a count for each supporting concept."""
        if self.features:
            return self.features
        features = {name: Feature(measure=name) for name in ("age", "female", "encounters")}
        defining = self.sources_of(Selection())
        for source in SOURCES:
            if (source != "exam" or self.exam_sections) and (source in defining or not SOURCES[source].only_for):
                features[f"{source}_log"] = Feature(measure="log", source=[source])
                features[f"{source}_share"] = Feature(measure="share", source=[source])
        for name in (*self.concepts, *self.code_groups):
            if name not in self.defining:
                features[f"{name}_log"] = Feature(measure="log", concept=[name])
        return features
