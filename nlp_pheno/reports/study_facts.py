"""What the report is told about a study. It has exact counts, and no id, note text, path or reviewer's name."""

from dataclasses import dataclass
from datetime import date

from nlp_pheno.definitions.code_sets import by_system
from nlp_pheno.definitions.features import SOURCES
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.models.odds import Array
from nlp_pheno.models.stored import StoredModel
from nlp_pheno.validation.results import Training, Validation


@dataclass(frozen=True)
class Census:
    """Patients, counted in every combination of the columns that occurs."""

    patients: Array
    texts: dict[str, Array]
    """sex, race, ineligible and unscored, the last two being reasons. "" stands for none."""
    flags: dict[str, Array]
    """predicted, and whether there is defining evidence from each source, and in icd9cm and icd10cm."""
    bin: Array
    """How many of `edges` the probability, or else the score, reaches."""
    edges: list[float]
    ages: list[tuple[bool, bool, int, int, int]]
    """Of the eligible: predicted, has evidence, bin, age in years, patients."""


@dataclass(frozen=True)
class TermCount:
    concept: str
    term: str
    status: str
    mentions: int


@dataclass(frozen=True)
class CodeWeight:
    title: str
    bits: float
    in_words: str


@dataclass(frozen=True)
class StudyFacts:
    lexicon: Lexicon
    lexicon_hash: str
    synthetic: bool
    versions: dict[str, str]
    start: date | None
    until: date | None
    rows: dict[str, int]
    """For each table of the extract."""
    rows_left_out: dict[str, int]
    sources: list[str]
    """Those that the extract has."""
    census: Census
    terms: list[TermCount]
    model: StoredModel
    """When it is stale, the scores are the ranking's."""
    training: Training | None
    training_modes: list[str]
    code_weights: list[CodeWeight]
    validation: Validation | None
    labels_changed: bool
    """Since that validation."""
    other_validations: list[Validation]

    @property
    def title(self) -> str:
        return self.lexicon.title or self.lexicon.name

    @property
    def sought(self) -> list[str]:
        """The sources in which the lexicon looks for anything."""
        systems = {system for group in self.lexicon.all_code_groups.values() for system in by_system(group.codes)}
        idle = {
            "procedure": not systems & {"icd9proc", "icd10pcs", "cpt", "snomed"},
            "exam": not self.lexicon.exam_sections,
        }
        return [source for source in SOURCES if not idle.get(source)]

    @property
    def scorer(self) -> str:
        return "ranking" if self.model.stale else self.model.name

    @property
    def predicts(self) -> bool:
        return self.scorer != "ranking"

    @property
    def has_probabilities(self) -> bool:
        return self.predicts and self.model.gives_probabilities

    @property
    def score_name(self) -> str:
        if self.has_probabilities:
            return "Probability"
        return "Score in bits" if self.scorer == "fellegi-sunter" else "Score"
