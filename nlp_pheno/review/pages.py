"""What all pages share: the templates, and who is asking about which phenotype."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated
from urllib.parse import unquote

from fastapi import Depends, HTTPException, Request
from fastapi.responses import HTMLResponse, RedirectResponse

from nlp_pheno.codes import system_title
from nlp_pheno.reports.pages import templates_of
from nlp_pheno.reports.wording import plural
from nlp_pheno.review.session import Refusal, Session
from nlp_pheno.review.worklist import Item, Worklist
from nlp_pheno.sources import SOURCES
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.label_entries import LABELS

_TEMPLATES = templates_of("nlp_pheno.review")
_TEMPLATES.globals.update(LABELS=LABELS, SOURCES=SOURCES, system_title=system_title, zip=zip)
_TEMPLATES.filters["counted"] = plural
_TEMPLATES.filters["grouped"] = "{:,}".format


def render(template: str, status: int = 200, /, **values: object) -> HTMLResponse:
    return HTMLResponse(_TEMPLATES.get_template(template).render(values), status)


def go(address: str) -> RedirectResponse:
    return RedirectResponse(address, 303)


def session_of(request: Request) -> Session:
    session: Session = request.app.state.session
    return session


def name_cookie(request: Request) -> str:
    return f"nlp_pheno_reviewer_{request.url.port}"


def reviewer_of(request: Request) -> str | None:
    """A name given to an earlier server on this port does not count: somebody else may be at the keyboard now."""
    start, _, name = request.cookies.get(name_cookie(request), "").partition(".")
    return unquote(name) if start == request.app.state.start and name else session_of(request).default_reviewer


@dataclass
class Context:
    session: Session
    folder: PhenotypeFolder
    reviewer: str

    @cached_property
    def worklist(self) -> Worklist:
        return Worklist(self.folder)

    @property
    def root(self) -> str:
        return f"/{self.folder.name}"

    def item(self, key: str) -> Item:
        if item := self.worklist.find(key):
            return item
        raise Refusal(404, "No such chart has been drawn for review.")

    def page(self, template: str, **values: object) -> HTMLResponse:
        own = self.worklist.of(self.reviewer)
        return render(
            template,
            200,
            root=self.root,
            reviewer=self.reviewer,
            condition=self.session.titles()[self.folder.name],
            has_choice=len(self.session.phenotypes()) > 1,
            synthetic=self.session.study.record().synthetic,
            done=sum(not item.waits_for(self.reviewer) for item in own),
            total=len(own),
            last=self.worklist.last_label(self.reviewer),
            taken_back=self.worklist.taken_back(self.reviewer),
            disputes=self.worklist.disputes,
            **values,
        )


def _context(request: Request, phenotype: str) -> Context:
    session, reviewer = session_of(request), reviewer_of(request)
    folder = session.folder(phenotype)
    if reviewer:
        return Context(session, folder, reviewer)
    # The page's script takes a redirect after a POST to mean "saved".
    if request.method != "GET":
        raise Refusal(403, "Give your name on the first page, then try again.")
    raise HTTPException(303, headers={"Location": "/reviewer"})


CurrentContext = Annotated[Context, Depends(_context)]
