"""The cohort and its audits: the only pages with scores, and closed to patients who wait for review."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import HTMLResponse

from nlp_pheno.reports.audit.page import audit_html
from nlp_pheno.review.cohort import GROUPS, Choice, list_cohort
from nlp_pheno.review.desk import Refusal, steady
from nlp_pheno.review.guard import standalone_policy
from nlp_pheno.review.pages import Visiting
from nlp_pheno.review.worklist import chart_key
from nlp_pheno.study.modelling.model_files import ModelFiles
from nlp_pheno.study.results.auditing import audit

router = APIRouter(prefix="/{phenotype}")


@router.get("/cohort")
def cohort(visit: Visiting, choice: Annotated[Choice, Query()]) -> Response:
    withheld = visit.desk.withheld()
    with steady(visit.folder):
        _, summary = ModelFiles(visit.folder).current()
        listing = list_cohort(visit.folder, choice, visit.worklist.verdicts, withheld)
    visit.desk.saw_score.update((visit.reviewer, chart_key(visit.folder, row["patient_id"])) for row in listing.rows)
    return visit.page(
        "cohort.html",
        listing=listing,
        choice=choice,
        groups=GROUPS,
        summary=summary,
        has_exam=bool(visit.folder.lexicon().exam_sections),
        has_billing=visit.folder.record().tally.by_source.get("billing") is not None,
        withheld=len(withheld),
    )


@router.get("/audit")
def open_audit(visit: Visiting, patient: str) -> Response:
    if patient in visit.desk.withheld():
        raise Refusal(403, "This patient is waiting for review. The audit opens once the chart has its label.")
    with steady(visit.folder):
        found = audit(visit.folder, patient)
    visit.desk.saw_score.add((visit.reviewer, chart_key(visit.folder, patient)))
    page = audit_html(found)
    return HTMLResponse(page, headers={"Content-Security-Policy": standalone_policy(page)})
