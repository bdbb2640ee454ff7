"""What the report is told about a study. It has exact counts, and no id, note text, path or reviewer's name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date
from itertools import combinations
from typing import TypeVar

from nlp_pheno.arrays import Array
from nlp_pheno.cohorts.attrition import AttritionStep
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.models.explanation import Unit
from nlp_pheno.models.stored import StoredModel
from nlp_pheno.reports.document import Block
from nlp_pheno.validation.results import Training, Validation

T = TypeVar("T")
ICD_AREAS = {"icd9cm": "ICD-9", "icd10cm": "ICD-10"}


def overlap_counts(areas: Mapping[str, Array], count: Callable[[Array], T]) -> dict[str, dict[str, T]]:
    """For each two areas of the record, the patients with evidence in both. An area with itself is its own count."""
    both = {name: {name: count(flag)} for name, flag in areas.items()}
    for one, other in combinations(areas, 2):
        both[one][other] = both[other][one] = count(areas[one] & areas[other])
    return both


@dataclass(frozen=True)
class Census:
    """Patients, counted in every combination of the columns that occurs."""

    patients: Array
    texts: dict[str, Array]
    """sex, race, ineligible and unscored, the last two being reasons. "" stands for none."""
    flags: dict[str, Array]
    """is_case, has_evidence, uncoded, and whether there is evidence in each source and code system."""
    bin: Array
    """How many of `edges` the probability, or else the score, reaches."""
    edges: list[float]
    steps: list[tuple[AttritionStep, Array]]
    """Each step of the attrition table, and who is left at it."""
    ages: list[tuple[bool, bool, int, int, int]]
    """Of the eligible: is a case, has evidence, bin, age in years, patients."""


@dataclass(frozen=True)
class TermCount:
    """How many mentions of one term have one status."""

    concept: str
    term: str
    status: str
    mentions: int


@dataclass(frozen=True)
class ModelDescription:
    """What the model behind the scores says of itself."""

    title: str
    unit: Unit
    method: str
    """How patients were scored, in whole sentences."""
    threshold: str
    """What made a predicted case, as a clause. Empty where there is no threshold."""
    blocks: list[Block]
    """Tables and charts of what it weighs."""
    limit: str
    library: str
    """One whose version the methods should give."""
    labels_use: str = "It was trained"


@dataclass(frozen=True)
class StudyFacts:
    """The unmasked facts of one phenotype, from which its report is written."""

    lexicon: Lexicon
    lexicon_hash: str
    synthetic: bool
    versions: dict[str, str]
    start: date | None
    until: date | None
    rows: dict[str, int]
    """For each table of the extract."""
    rows_left_out: dict[str, int]
    is_extract_in_doubt: bool
    sources: list[str]
    """Those that the extract has."""
    systems: list[str]
    """The code systems of its findings."""
    census: Census
    terms: list[TermCount]
    model: StoredModel
    scorer: ModelDescription
    training: Training | None
    training_modes: list[str]
    validation: Validation | None
    labels_changed: bool
    """Since that validation."""
    has_validated_scores: bool
    """That validation also judged the present scores. A definition's outlives the model beside it."""
    other_validations: list[Validation]
    language_models: list[tuple[str, str]]
    """The name and prompt hash of each that has answers in the study."""

    @property
    def title(self) -> str:
        """The condition in words."""
        return self.lexicon.title or self.lexicon.name

    @property
    def has_side_model(self) -> bool:
        """Whether a model gives scores beside the cohort definition, and so decides nothing."""
        return self.lexicon.cohort.cases is not None and self.scorer.unit != "points"

    @property
    def has_probabilities(self) -> bool:
        """Whether the scores can be read as probabilities."""
        return self.scorer.unit == "log-odds"

    @property
    def score_name(self) -> str:
        """What tables and axes call the score."""
        return {"log-odds": "Probability", "bits": "Score in bits", "points": "Score"}[self.scorer.unit]
