"""The flow of patients from the extract to the dataset."""

from duckdb import DuckDBPyConnection

from nlp_pheno.definitions.plan import Plan
from nlp_pheno.sql import fetch
from nlp_pheno.study.dataset.inputs import Phenotype
from nlp_pheno.study.modelling.cohort_stage import read_attrition

Step = dict[str, str | int | None]
TOO_FEW = "dataset.too-few-controls"


def attrition_of(db: DuckDBPyConnection, plan: Plan, cohort: Phenotype) -> list[Step]:
    """The cohort's own steps up to its cases, and then the dataset's. One with no `removed` counts a part."""
    own = read_attrition(cohort.folder, cohort.model.name)
    last = "cases.incident" if plan.incident_only else "cases"
    steps = own[: 1 + [step["id"] for step in own].index(last)]

    def add(name: str, title: str, branch: str, follows: str, count: int, removes: bool = False) -> None:
        before = next(step["patients"] for step in steps if step["id"] == follows)
        removed = int(before or 0) - count if removes else None
        steps.append(
            {"step": title, "patients": count, "removed": removed, "branch": branch, "id": name, "follows": follows}
        )

    per_case = plan.controls.per_case if plan.controls else 0
    (cases,) = fetch(
        db,
        f"""SELECT count(*) AS kept, count(*) FILTER (index_date IS NULL) AS undated,
                   count(*) FILTER (index_date NOT NULL AND observed_until IS NULL) AS unobserved,
                   count(*) FILTER (coalesce(found, 0) < {per_case}) AS too_few,
                   count(*) FILTER (found IS NULL) AS alone
            FROM members LEFT JOIN (SELECT match_id, count(*) AS found FROM drawn GROUP BY 1) USING (match_id)
            WHERE "group" = 'case'""",
    )
    title = "Cases in the dataset, after excluding: an index date after death"
    add("dataset.cases", title, "cases", last, cases["kept"], removes=True)
    for key, words in (("undated", "no index date"), ("unobserved", "an index date outside their observation")):
        if cases[key]:
            add(f"dataset.{key}", f"Cases with {words} (kept, with no follow-up)", "cases", "dataset.cases", cases[key])
    if not plan.controls:
        return steps
    add(
        TOO_FEW,
        f"Cases with too few controls, fewer than {per_case} (kept)",
        "cases",
        "dataset.cases",
        cases["too_few"],
    )
    add("dataset.no-controls", "Of those, cases with no control (kept)", "cases", TOO_FEW, cases["alone"])
    ((at_risk, drawn, later, rows),) = db.sql("""
        SELECT (SELECT count(DISTINCT patient_id) FROM at_risk), count(DISTINCT patient_id),
               count(DISTINCT patient_id) FILTER (is_case), count(*) FROM drawn JOIN own_onsets USING (patient_id)
    """).fetchall()
    add("dataset.at-risk", "Could be a control on some day", "controls", "extract", at_risk, removes=True)
    add("dataset.controls", "Patients drawn as controls", "controls", "dataset.at-risk", drawn, removes=True)
    add("dataset.later-cases", "Of those, cases later on", "controls", "dataset.controls", later)
    add("dataset.control-rows", "Controls in the dataset, once for each match", "controls", "dataset.controls", rows)
    return steps
