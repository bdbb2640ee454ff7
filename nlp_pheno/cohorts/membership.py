"""Who is in a cohort: each patient's group, and the reason."""

from typing import Literal

from nlp_pheno.cohorts.decisions import UNDECIDED
from nlp_pheno.definitions.lexicon import Lexicon

CohortKind = Literal["predicted", "evidence", "rule", "controls"]

# On the columns of the scores. A model that only ranks predicts nothing, and there any evidence will do.
IS_LIKELY_CASE = "coalesce(predicted, score > 0, false)"

_MEMBERS: dict[CohortKind, str] = {
    "predicted": """ "group" = 'case' """,
    "evidence": "evidence_encounters > 0",
    "rule": "meets_rule",
    "controls": """ "group" = 'control' """,
}


def is_member(kind: CohortKind) -> str:
    """An SQL condition on the columns of patients.parquet, and `group` from the cohort."""
    return f"({_MEMBERS[kind]} AND ineligible IS NULL)"


def groups_query(lexicon: Lexicon, patients: str, scores: str) -> str:
    """Every patient's `group` and `reason`, beside the columns of `patients`.

    Both are FROM clauses. `scores` has `predicted`, `model` and `reason`, which decide where there are no `cases`.
    """
    if lexicon.cohort.cases:
        is_case, why, index_date = "meets_cases", "case_reason", "index_date"
    else:
        # A model that only ranks predicts nothing, but a patient with no evidence is no case under any.
        is_case = "coalesce(predicted, nullif(evidence_encounters > 0, true))"
        why = f"""CASE WHEN predicted THEN 'predicted by ' || model WHEN s.reason NOT NULL THEN s.reason
                       WHEN evidence_encounters = 0 THEN 'no evidence'
                       WHEN NOT predicted THEN 'not predicted by ' || model
                       ELSE '{UNDECIDED}patients are only ranked (needs a model or a rule)' END"""
        index_date = "coalesce(index_date, p.first_evidence)"
    not_control = (
        "'; not a control' || coalesce(' (' || control_reason || ')', '')" if lexicon.cohort.controls else "''"
    )
    return f"""
        FROM (
            SELECT p.*, {is_case} AS is_case, {why} AS why, {index_date} AS case_index_date,
                   CASE WHEN ineligible NOT NULL THEN NULL
                        WHEN is_case IS NULL THEN why
                        WHEN NOT is_case AND meets_controls IS NULL THEN control_reason
                        WHEN is_case OR meets_controls THEN undecided_exclusion END AS doubt,
                   CASE WHEN ineligible NOT NULL THEN 'excluded' WHEN doubt NOT NULL THEN 'neither'
                        WHEN is_case THEN 'case' WHEN meets_controls THEN 'control' ELSE 'neither' END AS "group"
            FROM {patients} p LEFT JOIN {scores} s USING (patient_id)
        )
        SELECT * REPLACE (CASE WHEN "group" = 'case' THEN case_index_date ELSE own_index_date END AS index_date,
                          CASE WHEN "group" = 'case' THEN incident END AS incident),
               doubt NOT NULL AS undecided,
               coalesce(ineligible, doubt, CASE "group" WHEN 'case' THEN why WHEN 'control' THEN control_reason END,
                        'not a case' || coalesce(' (' || why || ')', '') || {not_control}) AS reason
    """
