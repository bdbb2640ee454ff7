"""The first pages: who is reviewing, which condition, and the queue."""

import shlex
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Form, Request, Response

from nlp_pheno.review.session import LONGEST_NAME, CurrentContext, Session, go, name_cookie, render
from nlp_pheno.review.worklist import Worklist
from nlp_pheno.study.labelling.comments import read_comments
from nlp_pheno.study.labelling.review_state import reviewer_names, take_chart

router = APIRouter()


@router.get("/")
def choose_phenotype(request: Request) -> Response:
    """List the phenotypes to review, or go to the only one's queue."""
    session: Session = request.app.state.session
    if not (reviewer := session.reviewer_of(request)):
        return go("/reviewer")
    folders = [session.folder(name) for name in session.phenotypes()]
    if len(folders) == 1:
        return go(f"/{folders[0].name}/queue")
    titles, worklists = session.titles(), {folder.name: Worklist(folder) for folder in folders}
    choices = [
        (name, titles[name], sum(item.waits_for(reviewer) for item in worklist.items), worklist.disputes)
        for name, worklist in worklists.items()
    ]
    return render("phenotypes.html", choices=choices, reviewer=reviewer)


@router.get("/reviewer")
def ask_name(request: Request) -> Response:
    """The form that asks who is reviewing."""
    return render("reviewer.html", known=reviewer_names(request.app.state.session.study), longest=LONGEST_NAME)


@router.post("/reviewer")
def take_name(request: Request, name: Annotated[str, Form()] = "") -> Response:
    """Keep the reviewer's name in a cookie."""
    session: Session = request.app.state.session
    response, value = go("/"), f"{session.start_id}.{quote(session.canonical_name(name), safe='')}"
    response.set_cookie(name_cookie(request), value, httponly=True, samesite="strict")
    return response


@router.get("/{phenotype}/queue")
def queue(context: CurrentContext) -> Response:
    """The reviewer's charts, with their labels so far."""
    items = context.worklist.items
    return context.page(
        "queue.html",
        items=context.worklist.of(context.reviewer),
        comments=read_comments(context.folder),
        drawn=len(items),
        read=sum(item.is_read for item in items),
        has_validation=any(item.for_validation for item in items),
        study=f"{shlex.quote(str(context.session.study.path))} -p {context.folder.name}",
    )


@router.get("/{phenotype}/next")
def next_chart(context: CurrentContext, after: str = "") -> Response:
    """Go to the next chart that waits for this reviewer, preferring one that nobody else has open."""
    waiting = [item.key for item in context.worklist.after(after) if item.waits_for(context.reviewer)]
    key = take_chart(context.session.study, context.reviewer, waiting)
    return go(f"{context.root}/chart/{key}" if key else f"{context.root}/queue")
