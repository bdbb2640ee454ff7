"""Giving a label, taking it back, and settling disagreements. Each write is on disk before the answer goes out."""

from typing import Annotated

from fastapi import APIRouter, Form, Response
from pydantic import BaseModel, field_validator

from nlp_pheno.review.chart_routes import LONGEST_COMMENT, chart_page
from nlp_pheno.review.desk import Refusal
from nlp_pheno.review.pages import Visit, Visiting, go
from nlp_pheno.review.worklist import Item
from nlp_pheno.study.labelling.label_entries import Label
from nlp_pheno.study.labelling.labels import add_label, undo_label

router = APIRouter(prefix="/{phenotype}")


class Judgement(BaseModel):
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
def give_label(visit: Visiting, key: str, given: Annotated[Judgement, Form()]) -> Response:
    item = visit.item(key)
    _require_independence(visit, item)
    _store(visit, item, given, adjudication=False)
    return go(f"{visit.root}/next?after={key}")


@router.post("/undo")
def undo(visit: Visiting, entry: Annotated[int, Form()]) -> Response:
    """`entry` is the label that the page offered to undo, so a repeated request takes back no second one."""
    last = visit.worklist.last_label(visit.reviewer)
    if not last or last.id != entry:
        raise Refusal(409, "That is no longer your last label, so nothing was undone.")
    item = next(item for item in visit.worklist.items if item.patient_id == last.patient_id)
    if not last.adjudication:
        _require_independence(visit, item)
    undo_label(visit.folder, visit.reviewer, item.patient_id)
    visit.desk.undone[visit.reviewer] = last
    return go(f"{visit.root}/{'settle' if last.adjudication else 'chart'}/{item.key}")


@router.get("/settle")
def disagreements(visit: Visiting) -> Response:
    items = [item for item in visit.worklist.items if item.was_disputed]
    visit.desk.saw_labels.update((visit.reviewer, item.key) for item in items)
    return visit.page("disagreements.html", items=sorted(items, key=lambda item: not item.in_dispute))


@router.get("/next-disagreement")
def next_disagreement(visit: Visiting, after: str = "") -> Response:
    item = next((item for item in visit.worklist.after(after) if item.in_dispute), None)
    return go(f"{visit.root}/settle/{item.key}" if item else f"{visit.root}/settle")


@router.get("/settle/{key}")
def open_disagreement(visit: Visiting, key: str) -> Response:
    item = _disputed(visit, key)
    visit.desk.saw_labels.add((visit.reviewer, key))
    return chart_page(visit, item, settling=True)


@router.post("/settle/{key}")
def settle(visit: Visiting, key: str, given: Annotated[Judgement, Form()]) -> Response:
    _store(visit, _disputed(visit, key), given, adjudication=True)
    return go(f"{visit.root}/next-disagreement?after={key}")


def _store(visit: Visit, item: Item, given: Judgement, adjudication: bool) -> None:
    if given.reviewer != visit.reviewer:
        raise Refusal(409, f"This page was opened by {given.reviewer}, but {visit.reviewer} is reviewing. Reload it.")
    mode = visit.desk.mode(item, visit.reviewer)
    add_label(
        visit.folder,
        item.patient_id,
        given.label,
        visit.reviewer,
        comment=given.comment,
        mode=mode,
        adjudication=adjudication,
    )
    visit.desk.undone.pop(visit.reviewer, None)


def _disputed(visit: Visit, key: str) -> Item:
    item = visit.item(key)
    if not item.was_disputed:
        raise Refusal(404, "This chart has no disagreement to settle.")
    return item


def _require_independence(visit: Visit, item: Item) -> None:
    """A reading that is changed to match another would overstate how well reviewers agree."""
    if item.verdict.adjudication and item.reading_by(visit.reviewer):
        raise Refusal(409, "This chart has been settled, so your own label on it stays as it is.")
    if (visit.reviewer, item.key) in visit.desk.saw_labels:
        raise Refusal(409, "You have seen the other labels on this chart. Settle it under Disagreements instead.")
