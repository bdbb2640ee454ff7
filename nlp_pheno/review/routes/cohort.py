"""The cohort and its audits: the only pages with scores, and closed to patients who wait for review."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import HTMLResponse

from nlp_pheno.reports.audit.page import audit_html
from nlp_pheno.review.cohort import GROUPS, Filters, list_cohort
from nlp_pheno.review.guard import standalone_policy
from nlp_pheno.review.pages import CurrentContext
from nlp_pheno.review.session import Refusal, unchanged_tables
from nlp_pheno.review.worklist import chart_key
from nlp_pheno.study.modelling.model_files import ModelFiles
from nlp_pheno.study.results.auditing import audit

router = APIRouter(prefix="/{phenotype}")


@router.get("/cohort")
def cohort(context: CurrentContext, filters: Annotated[Filters, Query()]) -> Response:
    withheld = context.session.withheld()
    with unchanged_tables(context.folder):
        _, summary = ModelFiles(context.folder).current()
        listing = list_cohort(context.folder, filters, context.worklist.verdicts, withheld)
    context.session.saw_score.update(
        (context.reviewer, chart_key(context.folder, row["patient_id"])) for row in listing.rows
    )
    return context.page(
        "cohort.html",
        listing=listing,
        filters=filters,
        groups=GROUPS,
        summary=summary,
        has_exam=bool(context.folder.lexicon().exam_sections),
        has_billing=context.folder.record().tally.by_source.get("billing") is not None,
        withheld=len(withheld),
    )


@router.get("/audit")
def open_audit(context: CurrentContext, patient: str) -> Response:
    if patient in context.session.withheld():
        raise Refusal(403, "This patient is waiting for review. The audit opens once the chart has its label.")
    with unchanged_tables(context.folder):
        found = audit(context.folder, patient)
    context.session.saw_score.add((context.reviewer, chart_key(context.folder, patient)))
    page = audit_html(found)
    return HTMLResponse(page, headers={"Content-Security-Policy": standalone_policy(page)})
