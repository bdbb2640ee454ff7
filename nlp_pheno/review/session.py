"""What all pages share: the server's study and options, the templates, and who is asking about which phenotype."""

import functools
import secrets
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated
from urllib.parse import unquote

from fastapi import Depends, HTTPException, Request
from fastapi.responses import HTMLResponse, RedirectResponse

from nlp_pheno.codes import system_title
from nlp_pheno.errors import UserError
from nlp_pheno.files import fingerprint
from nlp_pheno.reports.pages import templates_of
from nlp_pheno.reports.wording import plural, sentence_case
from nlp_pheno.review.worklist import Item, Worklist
from nlp_pheno.sources import SOURCES
from nlp_pheno.study.folder import PhenotypeFolder, StudyFolder
from nlp_pheno.study.labelling.history import LABELS
from nlp_pheno.study.labelling.review_state import add_reviewer, reviewer_names
from nlp_pheno.study.records.chart import PatientChart, read_chart

LONGEST_NAME = 80
_STALE = "The study has been run again since this chart was opened. Reload the page."
_TEMPLATES = templates_of("nlp_pheno.review")
_TEMPLATES.globals.update(LABELS=LABELS, SOURCES=SOURCES, system_title=system_title, zip=zip)
_TEMPLATES.filters["counted"] = plural
_TEMPLATES.filters["grouped"] = "{:,}".format


class Refusal(HTTPException):
    """A request that cannot be met, with its status and the message that the page shows."""


class Session:
    """One running server's study and options. Whatever must outlast it is stored in the study."""

    def __init__(self, study: StudyFolder, only: str | None, reviewer: str | None, hide_readings: bool) -> None:
        self.study = study
        self.start_id = secrets.token_hex(4)
        self._only = only
        self._hide_readings = hide_readings
        self._charts = functools.lru_cache(maxsize=4)(self._read_chart)
        self.default_reviewer = None if reviewer is None else self.canonical_name(reviewer)

    def phenotypes(self) -> list[str]:
        """The names of the phenotypes that this server offers."""
        return [name for name in self.study.record().phenotypes if self._only in (None, name)]

    def folder(self, name: str) -> PhenotypeFolder:
        """An offered phenotype's folder, even during a run, when labels can be saved but no table can be read."""
        if name not in self.phenotypes():
            raise Refusal(404, "This review has no such page.")
        return PhenotypeFolder(self.study, name)

    def titles(self) -> dict[str, str]:
        """The title of each phenotype of the study. Lexicons that share a title get their names too."""
        names = self.study.record().phenotypes
        titles = {name: sentence_case(PhenotypeFolder(self.study, name).lexicon().title or name) for name in names}
        uses = Counter(title.casefold() for title in titles.values())
        return {name: f"{title} ({name})" if uses[title.casefold()] > 1 else title for name, title in titles.items()}

    def canonical_name(self, typed: str) -> str:
        """The name as it was first spelled, so that "ann" is no second reviewer beside "Ann"."""
        name = " ".join(typed.split())
        if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
            raise UserError(f"Give the reviewer a name of 1 to {LONGEST_NAME} printable characters.")
        known = reviewer_names(self.study)
        if name not in known:
            name = next((other for other in known if other.casefold() == name.casefold()), name)
        add_reviewer(self.study, name)
        return name

    def reviewer_of(self, request: Request) -> str | None:
        """Who is asking. A name given to an earlier server does not count: somebody else may be at the keyboard."""
        start, _, name = request.cookies.get(name_cookie(request), "").partition(".")
        return unquote(name) if start == self.start_id and name else self.default_reviewer

    def shows_readings(self, item: Item) -> bool:
        """Whether this chart shows how the software read it. A validation chart never does."""
        return not (item.for_validation or self._hide_readings)

    def chart(self, folder: PhenotypeFolder, item: Item, version: str) -> PatientChart:
        """The patient's chart from this version of the tables. The last few are cached."""
        return self._charts(folder.name, item.patient_id, self.shows_readings(item), version)

    def _read_chart(self, name: str, patient_id: str, readings: bool, version: str) -> PatientChart:
        folder = PhenotypeFolder(self.study, name)
        with unchanged_tables(folder, version):
            return read_chart(folder, patient_id, readings)


@contextmanager
def unchanged_tables(folder: PhenotypeFolder, expected: str | None = None) -> Iterator[str]:
    """Yield the version of the study's tables, and refuse the request if a run changes them meanwhile."""
    version = _tables_version(folder)
    if expected not in (None, version):
        raise Refusal(409, _STALE)
    try:
        yield version
    finally:
        if _tables_version(folder) != version:
            raise Refusal(503, "The study has just been run again. Reload the page.") from None


def require_current_chart(folder: PhenotypeFolder, version: str) -> None:
    """Refuse a label from a page that a finished run has outdated. During a run there is no newer page to ask for."""
    if _version_if_complete(folder) not in (None, version):
        raise Refusal(409, f"{_STALE} Your comment is kept.")


def _tables_version(folder: PhenotypeFolder) -> str:
    if not (version := _version_if_complete(folder)):
        raise Refusal(503, "The study is being run again. If that run has stopped, start it again. Labels are safe.")
    return version


def _version_if_complete(folder: PhenotypeFolder) -> str | None:
    """Changes with all that a chart shows, the tables that only charts use too."""
    study = folder.study.record()
    record, shown = study.phenotypes[folder.name], study.extract.for_charts
    if not record.complete:
        return None
    return fingerprint(record.tables_hash, shown) if shown else record.tables_hash


def render(template: str, status: int = 200, /, **values: object) -> HTMLResponse:
    """A template as an HTML response."""
    return HTMLResponse(_TEMPLATES.get_template(template).render(values), status)


def go(address: str) -> RedirectResponse:
    """A redirect that the browser follows with GET."""
    return RedirectResponse(address, 303)


def name_cookie(request: Request) -> str:
    """The name of the cookie that says who is reviewing. Cookies are shared across ports, so it has the port."""
    return f"nlp_pheno_reviewer_{request.url.port}"


class Context:
    """One request's reviewer, phenotype and worklist. A request with no reviewer is sent to give a name."""

    def __init__(self, request: Request, phenotype: str) -> None:
        self.session: Session = request.app.state.session
        self.folder = self.session.folder(phenotype)
        if not (reviewer := self.session.reviewer_of(request)):
            # The page's script takes a redirect after a POST to mean "saved".
            if request.method != "GET":
                raise Refusal(403, "Give your name on the first page, then try again.")
            raise HTTPException(303, headers={"Location": "/reviewer"})
        self.reviewer, self.root = reviewer, f"/{phenotype}"
        self.worklist = Worklist(self.folder)

    def item(self, key: str) -> Item:
        """The sampled chart with this key, or else a 404 refusal."""
        for item in self.worklist.items:
            if item.key == key:
                return item
        raise Refusal(404, "No such chart has been drawn for review.")

    def page(self, template: str, **values: object) -> HTMLResponse:
        """Render a page with the values that its navigation bar and undo button need."""
        own = self.worklist.of(self.reviewer)
        return render(
            template,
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


CurrentContext = Annotated[Context, Depends()]
