"""The steps from the extract to cases and controls. They give each patient's group and reason, and the attrition."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from nlp_pheno.cohorts.coverage import Coverage
from nlp_pheno.cohorts.criteria import DATING, EXCLUDING, QUALIFYING, Compiled, Compiler
from nlp_pheno.cohorts.titles import details_needed, title_of
from nlp_pheno.definitions.criteria import Criterion
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.selections import Selection
from nlp_pheno.sources import WRITTEN
from nlp_pheno.tables import EXCLUDED_CODE

_IN_THE_RECORD = "a date, an age, or a code, drug or result that can be read"
Role = Literal["cases", "controls"]


class CohortStep(NamedTuple):
    """A patient stops at the first step of a path whose condition holds."""

    id: str
    kind: Literal["excludes", "fails", "undecided", "meets"]
    words: str
    holds: str
    """The condition, as SQL on the compiler's source."""


class CohortSteps:
    """A lexicon's criteria, compiled and laid out as steps. `cases` is None where only a model can decide."""

    def __init__(self, lexicon: Lexicon, coverage: Coverage) -> None:
        self.compiler = compiler = Compiler(lexicon, coverage)
        self._lexicon, self._coverage = lexicon, coverage
        cases, controls = lexicon.case_criterion, lexicon.cohort.controls
        self.exclusions = {name: compiler.compile(each, EXCLUDING) for name, each in self._exclusions()}
        self.cases = compiler.compile(cases, DATING) if cases else None
        self.controls = compiler.compile(controls, QUALIFYING) if controls else None

    def _exclusions(self) -> Iterator[tuple[str, Criterion]]:
        lexicon, exclude = self._lexicon, self._lexicon.cohort.exclude
        if age := lexicon.minimum_age if self._coverage.minimum_age is None else self._coverage.minimum_age:
            yield "age", Criterion.model_construct(younger_than=age)
        if lexicon.exclude_codes:
            yield "excluded-code", Criterion(concept=[EXCLUDED_CODE], title="has an excluded code")
        parts = [] if not exclude else exclude.any if exclude.any and not exclude.title else [exclude]
        yield from ((f"exclude.{number}", part) for number, part in enumerate(parts, 1))

    def eligibility(self) -> Iterator[CohortStep]:
        """The exclusions, in the order in which they are applied."""
        if self._coverage.start or self._coverage.until:
            yield CohortStep("window", "excludes", "no encounter inside the study window", "last_encounter IS NULL")
        for name, each in self.exclusions.items():
            yield CohortStep(name, "excludes", self._title(each), each.met)

    def unobserved(self) -> Iterator[CohortStep]:
        """Patients in whose record the condition could not show, whatever decides the cohort."""
        yield CohortStep("cases.no-record", "undecided", "no visit, code or note is in the extract", "NOT has_record")
        lexicon, defined = self._lexicon, self.cases if self._lexicon.cohort.cases else None
        selections = [each for _, each in defined.criterion.selections()] if defined else []
        if defined and (defined.lacks or not selections):
            return
        names = {name for each in selections for name in each.concept or lexicon.defining} or lexicon.defining
        sources, needs = self._coverage.could_show(lexicon, names)
        is_unmet = f"{defined.met} IS NOT TRUE" if defined else "true"
        if not defined:
            is_unread = "patient_id IN (SELECT patient_id FROM observations WHERE unread AND defining AND in_window)"
            words = "a drug or result of theirs could not be read"
            yield CohortStep("cases.unread", "undecided", words, f"evidence_encounters = 0 AND {is_unread}")
        if not sources:
            yield CohortStep(
                "cases.no-source", "undecided", f"nothing could show the condition (needs {needs})", is_unmet
            )
        elif not set(sources) <= set(WRITTEN) and not defined:
            words = "the patient's codes are in a system that the lexicon lacks, and no note shows it"
            is_unreadable = self._coverage.is_unreadable(lexicon, Selection())
            yield CohortStep("cases.no-system", "undecided", words, f"evidence_encounters = 0 AND {is_unreadable}")
        elif set(sources) <= set(WRITTEN):
            words = "only a note could show the condition, and the patient has none"
            yield CohortStep("cases.no-notes", "undecided", words, f"{is_unmet} AND encounters_with_notes = 0")

    def requirements(self, role: Role) -> Iterator[CohortStep]:
        """Those who fail the criterion, a part at a time under `all`, and then those for whom it is undecided."""
        if whole := self.cases if role == "cases" else self.controls:
            for number, part in enumerate(whole.parts if whole.criterion.all else [whole], 1):
                yield CohortStep(f"{role}.{number}", "fails", self._title(part), f"NOT {part.met}")
            for number, part in enumerate([whole] if whole.criterion.not_ else whole.parts or [whole], 1):
                yield self._undecided(f"{role}.{number}", part, f"{whole.met} IS NULL")

    def open_exclusions(self, role: Role) -> Iterator[CohortStep]:
        """An undecided exclusion keeps a patient out of both groups. `minimum_age` keeps one of unknown age."""
        for name, each in self.exclusions.items():
            if name != "age":
                yield self._undecided(f"{role}.{name}", each, "true")

    def ways(self, role: Role) -> Iterator[CohortStep]:
        """Each way to meet the criterion. Only `any` has several."""
        if whole := self.cases if role == "cases" else self.controls:
            for number, part in enumerate(whole.parts if whole.criterion.any else [whole], 1):
                yield CohortStep(f"{role}.by.{number}", "meets", self._title(part), part.met)

    def all(self) -> Iterator[CohortStep]:
        """Every step whose condition is worked out before scoring."""
        yield from (*self.eligibility(), *self.unobserved())
        for role in ("cases", "controls"):
            yield from (*self.requirements(role), *self.open_exclusions(role), *self.ways(role))

    def _title(self, compiled: Compiled) -> str:
        return title_of(compiled.criterion, self._lexicon)

    def _undecided(self, name: str, part: Compiled, among: str) -> CohortStep:
        needs = _IN_THE_RECORD
        if any(each.category for _, each in part.criterion.selections()):
            needs = f"a stated category, {needs}"
        if details := dict.fromkeys(details_needed(part.criterion, self._lexicon)):
            needs = f"{', '.join(details)}, {needs}"
        words = f"{self._title(part)} (needs {' and '.join(part.lacks) or needs})"
        return CohortStep(f"{name}.undecided", "undecided", words, f"{among} AND {part.met} IS NULL")
