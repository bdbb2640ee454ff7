"""Each outcome as a query with the columns `member`, `prior`, `event` and `days`."""

from collections.abc import Iterator

from duckdb import DuckDBPyConnection

from nlp_pheno.definitions.plan import Plan
from nlp_pheno.reports.table1 import Column
from nlp_pheno.sql import parquet
from nlp_pheno.study.dataset.inputs import Inputs, Phenotype
from nlp_pheno.study.dataset.onsets import create_onsets

_UNFOLLOWED = "the patient was not under observation on the index date"
_OPEN = "the phenotype excludes the patient or cannot be decided, or its evidence does not show when it began"


def outcome_queries(db: DuckDBPyConnection, inputs: Inputs, plan: Plan) -> Iterator[tuple[list[Column], str]]:
    """Each query must be run before the next is asked for."""
    for name, outcome in plan.outcomes.items():
        if outcome.phenotype:
            create_onsets(db, phenotype := inputs.phenotypes[outcome.phenotype], "onsets")
            yield _columns(name, phenotype), _followed(_of_phenotype(phenotype))
        else:
            yield _death_columns(name), _followed(_DEATH)


def _followed(query: str) -> str:
    """`query` gives `prior`, the `day` of the first event after the index date, and whether that `is_known`."""
    return f"""
        SELECT member, prior::INT AS prior,
               CASE WHEN is_known AND observed_until NOT NULL
                    THEN coalesce(day <= observed_until, false)::INT END AS event,
               CASE WHEN event NOT NULL THEN least(day, observed_until) - index_date END AS days
        FROM ({query}) WHERE index_date NOT NULL"""


# Unlike a diagnosis, a death on the index date cannot have come before it.
_DEATH = """
    SELECT *, CASE WHEN is_known THEN false END AS prior, death_date AS day
    FROM members, (SELECT count(death_date) > 0 AS is_known FROM persons)"""


def _of_phenotype(phenotype: Phenotype) -> str:
    rows = "members LEFT JOIN onsets USING (patient_id)"
    # A study with a window of its own has not judged the evidence from before that.
    if_no_case = "CASE WHEN (first_unjudged <= index_date) IS NOT TRUE THEN false END"
    prior = f"""CASE WHEN NOT is_case THEN {if_no_case} WHEN is_case AND began_by <= index_date THEN true
                     WHEN is_case AND NOT has_undated AND NOT may_be_earlier THEN false END"""
    if phenotype.lexicon.course == "chronic":
        return f"""SELECT *, {prior} AS prior, CASE WHEN is_case AND NOT prior THEN onset END AS day,
                          prior NOT NULL OR NOT is_case AS is_known FROM {rows}"""
    return f"""
        SELECT *, {prior} AS prior,
               is_case NOT NULL AND (NOT is_case OR NOT has_undated OR day <= observed_until) AS is_known
        FROM {rows} LEFT JOIN (
            SELECT member, min(start) AS day FROM members JOIN {parquet(phenotype.folder.episodes)} USING (patient_id)
            WHERE start > index_date GROUP BY 1
        ) USING (member)"""


def _columns(name: str, phenotype: Phenotype) -> list[Column]:
    title, lexicon = phenotype.title, phenotype.lexicon
    event = (
        f"an episode of {title} starts after the index date and under observation, more than "
        f"{lexicon.episode_gap_days} days after any earlier episode's last evidence"
        if lexicon.course == "acute"
        else f"a case's first evidence of {title} is after the index date and under observation. "
        f"Where {name}_prior is 1 the patient was not at risk, and this is 0"
    )
    prior = f"1 if the patient is a case of {title}, with evidence on or before the index date"
    return [
        Column(f"{name}_prior", "flag", prior, _OPEN),
        Column(f"{name}_event", "flag", f"1 if {event}", f"{_OPEN}, or {_UNFOLLOWED}"),
        _days(name),
    ]


def _death_columns(name: str) -> list[Column]:
    empty = "the extract has no death dates"
    return [
        Column(f"{name}_prior", "flag", "Always 0, since only the living have an index date", empty),
        Column(f"{name}_event", "flag", "1 if the patient died under observation", f"{empty}, or {_UNFOLLOWED}"),
        _days(name),
    ]


def _days(name: str) -> Column:
    meaning = "Days from the index date to the event, or else to the end of observation"
    return Column(f"{name}_days", "count", meaning, f"{name}_event is empty", "days")
