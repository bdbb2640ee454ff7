"""A lexicon's criteria applied to each patient: eligibility, cases, controls, index date and incidence."""

from typing import NamedTuple

from duckdb import DuckDBPyConnection

from nlp_pheno.cohorts.coverage import Coverage
from nlp_pheno.cohorts.criteria import ALWAYS, EXCLUDING, QUALIFYING, UNKNOWN_DAY, Compiled, Compiler
from nlp_pheno.cohorts.titles import title_of
from nlp_pheno.definitions.criteria import Criterion
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.sql import columns_of, literal
from nlp_pheno.tables import EXCLUDED_CODE, PATIENTS

OUTSIDE_WINDOW = "no encounter inside the study window"
MEETS, FAILS, UNDECIDED = "meets: ", "does not meet: ", "undecided: "


class Exclusion(NamedTuple):
    criterion: Criterion
    keeps_undecided: bool
    """`minimum_age` and `exclude_codes` keep a patient of whom they cannot tell."""


def exclusions(lexicon: Lexicon, coverage: Coverage) -> list[Exclusion]:
    """In the order in which they are applied."""
    age = lexicon.minimum_age if coverage.minimum_age is None else coverage.minimum_age
    found = [Exclusion(Criterion.model_construct(younger_than=age), True)] if age else []
    if lexicon.exclude_codes:
        found.append(Exclusion(Criterion(concept=[EXCLUDED_CODE], title="has an excluded code"), True))
    if exclude := lexicon.cohort.exclude:
        found += [Exclusion(part, False) for part in (exclude.any if exclude.any and not exclude.title else [exclude])]
    return found


def steps_of(criterion: Criterion) -> list[str]:
    """The titles by which a patient's reason and the attrition table go."""
    return list(dict.fromkeys(map(title_of, criterion.all or criterion.any or [criterion])))


def patients_query(db: DuckDBPyConnection, summary: str, lexicon: Lexicon, coverage: Coverage) -> str:
    """The rows of `summary`, completed to `tables.PATIENTS`. Needs `observations` and `counted_encounters`.

    The cases come first, since a `window` in the other criteria counts from the index date that they give.
    """
    db.execute(f"CREATE OR REPLACE TEMP TABLE people AS SELECT *, own_index_date AS index_date FROM ({summary})")
    compiler, columns = Compiler(lexicon, coverage), "NULL::BOOLEAN AS met, NULL AS case_reason, first_evidence AS day"
    if criterion := lexicon.case_criterion:
        cases = compiler.compile(criterion, QUALIFYING)
        columns = f"{cases.met} AS met, NULL AS case_reason, first_evidence AS day"
        if lexicon.cohort.cases:
            day = f"CASE {cases.day} WHEN {ALWAYS} THEN first_evidence ELSE nullif({cases.day}, {UNKNOWN_DAY}) END"
            columns = (
                f"{cases.met} AS met, {_reason(cases)} AS case_reason, CASE WHEN {cases.met} THEN {day} END AS day"
            )
    db.execute(f"""
        CREATE OR REPLACE TEMP TABLE people AS
        SELECT * EXCLUDE (met, day) REPLACE (coalesce(index_date, day) AS index_date),
               met AS meets_cases, day AS case_day
        FROM (SELECT people.*, {columns} FROM {compiler.source})
    """)

    compiler = Compiler(lexicon, coverage)
    excluding = [(compiler.compile(each, EXCLUDING), is_kept) for each, is_kept in exclusions(lexicon, coverage)]
    has_window = bool(coverage.start or coverage.until)
    ineligible = _first(
        (f"{has_window} AND last_encounter IS NULL", OUTSIDE_WINDOW), *((e.met, e.title) for e, _ in excluding)
    )
    in_doubt = _first(*((f"{e.met} IS NULL", _undecided(e)) for e, is_kept in excluding if not is_kept))
    controls = compiler.compile(lexicon.cohort.controls, QUALIFYING) if lexicon.cohort.controls else None
    can_meet = bool(criterion and coverage.can_meet(lexicon, criterion))
    not_in_doubt = "nullif(undecided_exclusion IS NULL, false)" if lexicon.cohort.cases else "true"
    return f"""
        SELECT {columns_of(PATIENTS)} FROM (
            SELECT people.*, {ineligible} AS ineligible, {in_doubt} AS undecided_exclusion,
                   CASE WHEN {can_meet} THEN meets_cases AND {not_in_doubt} END AS meets_rule,
                   {controls.met if controls else "false"} AS meets_controls,
                   {_reason(controls) if controls else "NULL"} AS control_reason,
                   {_incident(lexicon, coverage)} AS incident
            FROM {compiler.source} LEFT JOIN (
                SELECT patient_id, min(date) AS onset, bool_or(date IS NULL) AS has_undated
                FROM observations WHERE defining AND counts AND NOT after_window GROUP BY 1
            ) USING (patient_id)
        ) ORDER BY patient_id
    """


def _first(*choices: tuple[str, str]) -> str:
    """SQL for the words of the first condition that holds."""
    cases = "".join(f"WHEN {condition} THEN {literal(words)} " for condition, words in choices)
    return f"CASE {cases}END" if cases else "NULL::VARCHAR"


def _undecided(compiled: Compiled) -> str:
    needs = " and ".join(compiled.lacks) or "a date or an age that the record lacks"
    return f"{UNDECIDED}{compiled.title} (needs {needs})"


def _reason(compiled: Compiled) -> str:
    """The step that decides it. It is null where none of several ways is met."""
    steps = [compiled] if compiled.criterion.not_ else compiled.parts or [compiled]
    if compiled.criterion.any:
        deciding = [(step.met, MEETS + step.title) for step in steps]
    else:
        deciding = [(compiled.met, MEETS + compiled.title), *((f"NOT {s.met}", FAILS + s.title) for s in steps)]
    return _first(*deciding, *((f"{step.met} IS NULL", _undecided(step)) for step in steps))


def _incident(lexicon: Lexicon, coverage: Coverage) -> str:
    """Evidence from before the study window makes a case prevalent, and undated evidence may be earlier still."""
    onset = "coalesce(onset, case_day)"
    began_inside = f" AND {onset} >= {literal(coverage.start)}" if coverage.start else ""
    is_washed_out = f"{onset} - least(record_start, {onset}) >= {lexicon.cohort.washout_days}"
    return f"({is_washed_out}{began_inside} AND CASE WHEN has_undated THEN NULL ELSE true END)"
