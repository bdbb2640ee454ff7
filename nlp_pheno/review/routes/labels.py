"""Giving a label, taking it back, and settling disagreements. Each write is on disk before the answer goes out."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response
from pydantic import BaseModel, Field, field_validator

from nlp_pheno.reports.review_modes import review_mode
from nlp_pheno.review.routes.chart import LONGEST_COMMENT, chart_page
from nlp_pheno.review.session import Context, CurrentContext, Refusal, go, render, require_current_chart
from nlp_pheno.review.worklist import Item, seen_by
from nlp_pheno.study.labelling.comments import Comment, add_comment, read_comments
from nlp_pheno.study.labelling.history import Label
from nlp_pheno.study.labelling.labels import LabelChanged, add_label, undo_label
from nlp_pheno.study.labelling.review_state import record_seen

router = APIRouter(prefix="/{phenotype}")


class _PageForm(BaseModel):
    reviewer: str
    """Whom the page was made for."""


class _CommentForm(_PageForm):
    comment: str = ""
    version: str = Field(pattern=r"^[a-z0-9][a-z0-9-]{0,63}$")
    typed_over: str = ""

    @field_validator("comment")
    @classmethod
    def _as_typed(cls, sent: str) -> str:
        comment = sent.replace("\r\n", "\n").strip()
        if len(comment) > LONGEST_COMMENT:
            raise Refusal(400, f"Shorten the comment to {LONGEST_COMMENT:,} characters.")
        return comment


class _LabelForm(_PageForm):
    label: Label
    version: str
    """Of the tables that the page was made from."""
    replaces: int = 0
    """The id of the label that the page showed as given."""


@router.post("/chart/{key}")
def give_label(context: CurrentContext, key: str, given: Annotated[_LabelForm, Form()]) -> Response:
    """Store the reviewer's label and go to the next chart."""
    item = context.item(key)
    _require_independence(context, item)
    return _store(context, item, given, settling=False) or go(f"{context.root}/next?after={key}")


@router.post("/{page}/{key}/comment")
def keep_comment(
    context: CurrentContext, page: Literal["chart", "settle"], key: str, typed: Annotated[_CommentForm, Form()]
) -> Comment:
    """Store a version of the reviewer's comment, and answer with the comment as it now stands."""
    _require_same_reviewer(context, typed)
    return add_comment(
        context.folder,
        context.item(key).patient_id,
        context.reviewer,
        typed.comment,
        version=typed.version,
        typed_over=typed.typed_over.split(),
        adjudication=page == "settle",
    )


@router.post("/undo")
def undo(context: CurrentContext, entry: Annotated[int, Form()]) -> Response:
    """Retract the reviewer's last label. `entry` names it, so a repeated request retracts no second one."""
    folder, reviewer = context.folder, context.reviewer
    last = context.worklist.last_label(reviewer)
    if not last or last.id != entry:
        raise Refusal(409, "That is no longer your last label, so nothing was undone.")
    item = next(item for item in context.worklist.items if item.patient_id == last.patient_id)
    if not last.adjudication:
        _require_independence(context, item)
    undo_label(folder, reviewer, entry)
    return go(f"{context.root}/{'settle' if last.adjudication else 'chart'}/{item.key}")


@router.get("/settle")
def disagreements(context: CurrentContext) -> Response:
    """List the charts on which reviewers disagreed, unsettled ones first."""
    items = [item for item in context.worklist.items if item.was_disputed]
    record_seen(context.folder, context.reviewer, "labels", [item.patient_id for item in items])
    items.sort(key=lambda item: not item.in_dispute)
    return context.page("disagreements.html", items=items, comments=read_comments(context.folder))


@router.get("/next-disagreement")
def next_disagreement(context: CurrentContext, after: str = "") -> Response:
    """Go to the next unsettled chart, or to the list if there is none."""
    item = next((item for item in context.worklist.after(after) if item.in_dispute), None)
    return go(f"{context.root}/settle/{item.key}" if item else f"{context.root}/settle")


@router.get("/settle/{key}")
def open_disagreement(context: CurrentContext, key: str) -> Response:
    """Show a disputed chart with each reviewer's label."""
    item = _disputed(context, key)
    record_seen(context.folder, context.reviewer, "labels", [item.patient_id])
    return chart_page(context, item, settling=True)


@router.post("/settle/{key}")
def settle(context: CurrentContext, key: str, given: Annotated[_LabelForm, Form()]) -> Response:
    """Store the label that settles a disagreement, and go to the next."""
    question = _store(context, _disputed(context, key), given, settling=True)
    return question or go(f"{context.root}/next-disagreement?after={key}")


def _store(context: Context, item: Item, given: _LabelForm, settling: bool) -> Response | None:
    """Store the label or, if it differs from one that the page did not show, return the question to ask."""
    _require_same_reviewer(context, given)
    require_current_chart(context.folder, given.version)
    folder, reviewer = context.folder, context.reviewer
    seen = seen_by(folder, reviewer, item)
    mode = review_mode(
        saw_readings=context.session.shows_readings(item) or "readings" in seen,
        saw_score="score" in seen,
        settles_own=settling and item.reading_by(reviewer) is not None,
    )
    try:
        add_label(
            folder, item.patient_id, given.label, reviewer, mode=mode, adjudication=settling, replaces=given.replaces
        )
    except LabelChanged as changed:
        (current,) = changed.args
        if current.label != given.label:
            comments = read_comments(folder, item.patient_id)
            return render("conflict.html", 412, current=current, given=given, comment=comments.beside(current))
    return None


def _require_same_reviewer(context: Context, form: _PageForm) -> None:
    if form.reviewer != context.reviewer:
        raise Refusal(409, f"This page was opened by {form.reviewer}, but {context.reviewer} is reviewing. Reload it.")


def _disputed(context: Context, key: str) -> Item:
    item = context.item(key)
    if not item.was_disputed:
        raise Refusal(404, "This chart has no disagreement to settle.")
    return item


def _require_independence(context: Context, item: Item) -> None:
    """A label that is changed to match another would overstate how well reviewers agree."""
    if item.verdict.adjudication and item.reading_by(context.reviewer):
        raise Refusal(409, "This chart has been settled, so your own label on it stays as it is.")
    if "labels" in seen_by(context.folder, context.reviewer, item):
        raise Refusal(409, "You have seen the other labels on this chart. Settle it under Disagreements instead.")
