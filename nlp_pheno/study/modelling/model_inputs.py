"""What a model reads from a study, its name in words, and whether this study still defines it the same way."""

import re
from functools import cached_property

import numpy as np

from nlp_pheno.arrays import Array
from nlp_pheno.codes import normalise, pattern_regex
from nlp_pheno.cohorts.titles import category_in_words, finding_in_words
from nlp_pheno.definitions.code_sets import by_system
from nlp_pheno.definitions.features import HAS_EVIDENCE, VALUE_MEASURES, Feature
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.selections import Selection
from nlp_pheno.features.definitions import cohort_hash, definition_hashes
from nlp_pheno.files import fingerprint
from nlp_pheno.models.stored import StoredModel
from nlp_pheno.sources import SOURCES
from nlp_pheno.sql import parquet
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.population import Population, column_names, read_columns
from nlp_pheno.vocabulary.descriptions import named

POOL, RULE, SEED, ENCOUNTERS = "the pool", "the plain rule", "the seed codes", "the count of encounters"
FINDINGS = "the evidence other than billing codes"
_DEMOGRAPHICS = {"age": "age in years", "female": "female", "white": "white", "encounters": "number of encounters"}


def evidence_from(source: str) -> str:
    """The name under which a model records that it reads this source."""
    return f"the {source.replace('_', ' ')} evidence"


def findings_of_concept(concept: str) -> str:
    """The name under which a model records that it reads this concept."""
    return f"the findings of {concept}"


def feature_of(column: str) -> str:
    """The feature that a column belongs to: `code:I70.213` is one of the flags of `code`."""
    return column.partition(":")[0]


class ModelInputs:
    """What a study offers a model: its patients, its features, and hashes of their definitions."""

    def __init__(self, folder: PhenotypeFolder) -> None:
        self.folder = folder
        self.study_record = folder.study.record()
        self.lexicon = folder.lexicon()
        self.counts: dict[tuple[str, ...], dict[str, Array]] = {}
        """What a model has counted for every patient, by the names of its inputs."""

    @cached_property
    def population(self) -> Population:
        """All of the study's patients, eligible or not."""
        return Population.read(self.folder)

    @cached_property
    def columns(self) -> list[str]:
        """The columns of features.parquet whose source is in the extract."""
        with self.folder.study.database() as db:
            counts = db.sql(f"SELECT count(COLUMNS(*)) FROM {parquet(self.folder.features)}")
            filled = zip(counts.columns, counts.fetchall()[0], strict=True)
            return [name for name, count in filled if count and name != "patient_id"]

    @cached_property
    def definitions(self) -> dict[str, str]:
        """A hash of the definition of each feature, and of each other thing that a model can read."""
        record, lexicon = self.study_record.phenotypes[self.folder.name], self.lexicon
        everything = [*lexicon.concepts, *lexicon.code_groups]
        as_features = {
            **{evidence_from(source): Feature(measure="count", source=[source]) for source in SOURCES},
            **{findings_of_concept(name): Feature(measure="flag", concept=[name]) for name in everything},
            ENCOUNTERS: Feature(measure="encounters"),
            FINDINGS: Feature(
                measure="flag", concept=everything, source=[n for n, s in SOURCES.items() if not s.only_for]
            ),
            POOL: Feature(measure="flag", concept=lexicon.pool, source=["billing"]),
            RULE: Feature(
                measure="flag", category=[name for entry in lexicon.rule for name in entry.get("category", [])]
            ),
            HAS_EVIDENCE: Feature(measure="flag"),
        }
        hashes = definition_hashes(lexicon.model_copy(update={"features": as_features}), record.rules_hash)
        hashes[RULE] = fingerprint(hashes[RULE], lexicon.rule)
        if lexicon.cohort.cases:
            hashes[RULE] = cohort_hash(lexicon, record.rules_hash)
        hashes[SEED] = fingerprint(lexicon.seed_codes or lexicon.codes, lexicon.ignore_codes)
        return record.definitions | hashes

    def definitions_of(self, names: list[str]) -> dict[str, str]:
        """The definition hashes of these inputs, for a model to store."""
        return {feature_of(name): self.definitions[feature_of(name)] for name in sorted(names)}

    def is_available(self, name: str) -> bool:
        """Whether the extract has the tables that this input needs."""
        if name in self.lexicon.all_features:
            # Flags for codes have no column of the feature's own name, unless it is null for want of a source.
            return name in self.columns or name not in column_names(self.folder.features)
        if name == RULE:
            return not np.isnan(self.population.columns["meets_rule"]).all()
        if name == SEED:
            return "diagnoses" in self.study_record.extract.tables
        if name == POOL:
            return bool(self.population.available(["billing", "problem_list"]))
        for concept in (*self.lexicon.concepts, *self.lexicon.code_groups):
            if name == findings_of_concept(concept):
                return bool(self.population.available(self.lexicon.sources_of(Selection(concept=[concept]))))
        return all(self.population.available([source]) for source in SOURCES if name == evidence_from(source))

    def lacking(self, model: StoredModel) -> str | None:
        """Why the model cannot score this study at all, if it cannot."""
        if model.synthetic and not self.study_record.synthetic:
            return "it was fitted on synthetic patients, and this study's are real"
        missing = [name for name in model.definitions if name not in self.definitions]
        absent = [name for name in model.definitions if name not in missing and not self.is_available(name)]
        faults = {"missing from this study's lexicon": missing, "not available in this study's extract": absent}
        return "; ".join(f"{fault}: {', '.join(names)}" for fault, names in faults.items() if names) or None

    def redefined(self, model: StoredModel) -> list[str]:
        """The model's inputs that this study has, but defines in another way."""
        return [
            name
            for name, own in model.definitions.items()
            if self.definitions.get(name, own) not in (own, *model.also_defined.get(name, []))
        ]


def read_features(folder: PhenotypeFolder, names: list[str], only: list[str] | None = None) -> dict[str, Array]:
    """Read columns of features.parquet. The flag of a code that nobody in this study has is zero."""
    if not names:
        return {}
    present = set(column_names(folder.features))
    found = read_columns(folder.features, [name for name in names if name in present], only=only)
    if HAS_EVIDENCE in names:
        counts = read_columns(folder.patients, ["evidence_encounters"], only=only)["evidence_encounters"]
        found[HAS_EVIDENCE] = (counts > 0).astype(float)
        present.add(HAS_EVIDENCE)
    return {name: found[name] if name in present else np.zeros(len(found["patient_id"])) for name in names}


def feature_title(lexicon: Lexicon, column: str) -> str:
    """A column of features.parquet in words."""
    if column == HAS_EVIDENCE:
        return "any evidence of the condition"
    name, _, codes = column.partition(":")
    feature = lexicon.all_features[name]
    if codes:
        return f"has the code {' or '.join(_named(lexicon, code) for code in codes.split('+'))}"
    if feature.title or not feature.reads_findings:
        return feature.title or _DEMOGRAPHICS[feature.measure]
    what = (
        " or ".join(
            lexicon.title_of(each)
            if feature.measure in VALUE_MEASURES
            else finding_in_words(each, lexicon, feature.value)
            for each in feature.concept
        )
        or lexicon.title
        or lexicon.name
    )
    what += category_in_words(feature)
    places = [*feature.source, *feature.system, *feature.section, *feature.specialty]
    if feature.measure in VALUE_MEASURES:
        return f"{feature.measure} value of {what}"
    counted = f"{feature.of} {'of' if feature.of == 'mentions' else 'with'} {what}"
    counted += f" ({', '.join(places)})" if places else ""
    words = {"log": "ln(1 + {})", "share": "share of {}", "count": "number of {}"}
    return words.get(feature.measure, f"{feature.at_least} or more {{}}").format(counted).replace("_", " ")


def _named(lexicon: Lexicon, code: str) -> str:
    """A flag's name lacks the system, so it is that of the lexicon's pattern which takes the code."""
    for group in lexicon.all_code_groups.values():
        for system, patterns in by_system(group.codes).items():
            if any(re.fullmatch(pattern_regex(pattern, system), normalise(code)) for pattern in patterns):
                return named(system, code)
    return code
