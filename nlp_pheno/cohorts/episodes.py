"""The episodes of an acute condition, and the days on which its criteria are met anew."""

from collections.abc import Iterator

from nlp_pheno.cohorts.coverage import Coverage
from nlp_pheno.cohorts.criteria import DATING, Compiler
from nlp_pheno.cohorts.membership import IS_CASE
from nlp_pheno.definitions.code_sets import has_code
from nlp_pheno.definitions.criteria import Criterion
from nlp_pheno.definitions.lexicon import Lexicon

_NO_DAYS = "SELECT NULL::TEXT AS patient_id, NULL::DATE AS date WHERE false"


def _met_by_one_value(criterion: Criterion, lexicon: Lexicon) -> Iterator[Criterion]:
    if criterion.any:
        for part in criterion.parts:
            yield from _met_by_one_value(part, lexicon)
    elif criterion.is_selection:
        own = criterion.selection
        needs_more = own.at_least > 1 or own.days_apart or own.none_between or own.more_than or own.latest
        if not needs_more and set(own.concept or lexicon.defining) <= lexicon.measurements.keys():
            yield criterion


def days_met_query(lexicon: Lexicon, coverage: Coverage) -> str:
    """Each patient's days with a value that meets `cohort.cases` by itself. It needs `people` and `observations`."""
    compiler, cases = Compiler(lexicon, coverage), lexicon.cohort.cases
    found = (compiler.compile(each, DATING) for each in (_met_by_one_value(cases, lexicon) if cases else ()))
    days = (f"SELECT patient_id, date FROM ({each.rows['findings']}) WHERE fits AND present NOT NULL" for each in found)
    return " UNION ALL ".join([_NO_DAYS, *days])


def _days_of_evidence(lexicon: Lexicon) -> str:
    """A day with a history code is a follow-up, whatever its note says, unless an acute code was billed too."""
    cases = lexicon.cohort.cases
    if cases and not any({*(each.concept or lexicon.defining)} & {*lexicon.defining} for each in cases.sought):
        # The condition's name and codes make nobody a case, so they make no episode.
        return "SELECT patient_id, case_day FROM people"
    is_past = f"coalesce({has_code(lexicon.history_codes)}, false)"
    return f"""
        SELECT patient_id, date FROM observations WHERE defining AND counts AND present AND in_window
        GROUP BY ALL HAVING bool_or(source = 'billing' AND NOT {is_past}) OR NOT bool_or({is_past})"""


def episodes_query(lexicon: Lexicon, coverage: Coverage, cohort: str) -> str:
    """Each case's episodes, from `people` and `observations`. Nothing told of the past starts or prolongs one."""
    return f"""
        SELECT patient_id, min(date) AS start, max(date) AS "end" FROM (
            SELECT *, count(*) FILTER (gap > {lexicon.episode_gap_days}) OVER by_date AS episode FROM (
                SELECT *, date - lag(date) OVER by_date AS gap
                FROM (({days_met_query(lexicon, coverage)}) UNION ({_days_of_evidence(lexicon)}))
                SEMI JOIN (FROM {cohort} WHERE {IS_CASE}) USING (patient_id) WHERE date NOT NULL
                WINDOW by_date AS (PARTITION BY patient_id ORDER BY date)
            ) WINDOW by_date AS (PARTITION BY patient_id ORDER BY date)
        ) GROUP BY patient_id, episode ORDER BY ALL"""
