"""The first pages: who is reviewing, which condition, and the queue."""

import shlex
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Form, Request, Response

from nlp_pheno.review.desk import LONGEST_NAME
from nlp_pheno.review.pages import Visiting, desk_of, go, name_cookie, render, reviewer_of
from nlp_pheno.review.worklist import Worklist

router = APIRouter()


@router.get("/")
def choose_phenotype(request: Request) -> Response:
    desk, reviewer = desk_of(request), reviewer_of(request)
    if not reviewer:
        return go("/reviewer")
    folders = [desk.folder(name) for name in desk.phenotypes()]
    if len(folders) == 1:
        return go(f"/{folders[0].name}/queue")
    choices = [
        (
            folder.name,
            folder.lexicon().title or folder.name,
            sum(item.waits_for(reviewer) for item in Worklist(folder).items),
        )
        for folder in folders
    ]
    return render("phenotypes.html", choices=choices, reviewer=reviewer)


@router.get("/reviewer")
def ask_name(request: Request) -> Response:
    return render("reviewer.html", known=desk_of(request).reviewers(), longest=LONGEST_NAME)


@router.post("/reviewer")
def take_name(request: Request, name: Annotated[str, Form()] = "") -> Response:
    response = go("/")
    value = f"{request.app.state.start}.{quote(desk_of(request).known_as(name), safe='')}"
    response.set_cookie(name_cookie(request), value, httponly=True, samesite="strict")
    return response


@router.get("/{phenotype}/queue")
def queue(visit: Visiting) -> Response:
    items = visit.worklist.items
    return visit.page(
        "queue.html",
        items=visit.worklist.of(visit.reviewer),
        drawn=len(items),
        read=sum(item.is_read for item in items),
        has_validation=any(item.for_validation for item in items),
        study=f"{shlex.quote(str(visit.desk.study.path))} -p {visit.folder.name}",
    )


@router.get("/{phenotype}/next")
def next_chart(visit: Visiting, after: str = "") -> Response:
    item = visit.desk.take_next(visit.worklist.after(after), visit.reviewer)
    return go(f"{visit.root}/chart/{item.key}" if item else f"{visit.root}/queue")
