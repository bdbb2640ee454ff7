"""Giving a label, taking it back, and settling disagreements. Each write is on disk before the answer goes out."""

from typing import Annotated

from fastapi import APIRouter, Form, Response
from pydantic import BaseModel, field_validator

from nlp_pheno.review.pages import Context, CurrentContext, go
from nlp_pheno.review.routes.chart import LONGEST_COMMENT, chart_page
from nlp_pheno.review.session import Refusal
from nlp_pheno.review.worklist import Item
from nlp_pheno.study.labelling.label_entries import Label
from nlp_pheno.study.labelling.labels import add_label, undo_label

router = APIRouter(prefix="/{phenotype}")


class LabelForm(BaseModel):
    label: Label
    reviewer: str
    """Whom the page was made for."""
    comment: str = ""

    @field_validator("comment")
    @classmethod
    def _as_typed(cls, sent: str) -> str:
        comment = sent.replace("\r\n", "\n").strip()
        if len(comment) > LONGEST_COMMENT:
            raise Refusal(400, f"Shorten the comment to {LONGEST_COMMENT:,} characters.")
        return comment


@router.post("/chart/{key}")
def give_label(context: CurrentContext, key: str, given: Annotated[LabelForm, Form()]) -> Response:
    item = context.item(key)
    _require_independence(context, item)
    _store(context, item, given, adjudication=False)
    return go(f"{context.root}/next?after={key}")


@router.post("/undo")
def undo(context: CurrentContext, entry: Annotated[int, Form()]) -> Response:
    """`entry` is the label that the page offered to undo, so a repeated request takes back no second one."""
    last = context.worklist.last_label(context.reviewer)
    if not last or last.id != entry:
        raise Refusal(409, "That is no longer your last label, so nothing was undone.")
    item = next(item for item in context.worklist.items if item.patient_id == last.patient_id)
    if not last.adjudication:
        _require_independence(context, item)
    undo_label(context.folder, context.reviewer, item.patient_id)
    context.session.undone[context.reviewer] = last
    return go(f"{context.root}/{'settle' if last.adjudication else 'chart'}/{item.key}")


@router.get("/settle")
def disagreements(context: CurrentContext) -> Response:
    items = [item for item in context.worklist.items if item.was_disputed]
    context.session.saw_labels.update((context.reviewer, item.key) for item in items)
    return context.page("disagreements.html", items=sorted(items, key=lambda item: not item.in_dispute))


@router.get("/next-disagreement")
def next_disagreement(context: CurrentContext, after: str = "") -> Response:
    item = next((item for item in context.worklist.after(after) if item.in_dispute), None)
    return go(f"{context.root}/settle/{item.key}" if item else f"{context.root}/settle")


@router.get("/settle/{key}")
def open_disagreement(context: CurrentContext, key: str) -> Response:
    item = _disputed(context, key)
    context.session.saw_labels.add((context.reviewer, key))
    return chart_page(context, item, settling=True)


@router.post("/settle/{key}")
def settle(context: CurrentContext, key: str, given: Annotated[LabelForm, Form()]) -> Response:
    _store(context, _disputed(context, key), given, adjudication=True)
    return go(f"{context.root}/next-disagreement?after={key}")


def _store(context: Context, item: Item, given: LabelForm, adjudication: bool) -> None:
    if given.reviewer != context.reviewer:
        raise Refusal(409, f"This page was opened by {given.reviewer}, but {context.reviewer} is reviewing. Reload it.")
    mode = context.session.mode(item, context.reviewer)
    add_label(
        context.folder,
        item.patient_id,
        given.label,
        context.reviewer,
        comment=given.comment,
        mode=mode,
        adjudication=adjudication,
    )
    context.session.undone.pop(context.reviewer, None)


def _disputed(context: Context, key: str) -> Item:
    item = context.item(key)
    if not item.was_disputed:
        raise Refusal(404, "This chart has no disagreement to settle.")
    return item


def _require_independence(context: Context, item: Item) -> None:
    """A reading that is changed to match another would overstate how well reviewers agree."""
    if item.verdict.adjudication and item.reading_by(context.reviewer):
        raise Refusal(409, "This chart has been settled, so your own label on it stays as it is.")
    if (context.reviewer, item.key) in context.session.saw_labels:
        raise Refusal(409, "You have seen the other labels on this chart. Settle it under Disagreements instead.")
