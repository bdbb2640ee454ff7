"""Who is in a cohort, for each way to define one."""

from typing import Literal

CohortKind = Literal["predicted", "evidence", "rule"]

_MEMBERS: dict[CohortKind, str] = {
    "predicted": "predicted",
    "evidence": "evidence_encounters > 0",
    "rule": "meets_rule",
}


def is_member(kind: CohortKind) -> str:
    """An SQL condition on the columns of patients.parquet, and `predicted` from the scores."""
    return f"({_MEMBERS[kind]} AND ineligible IS NULL)"
