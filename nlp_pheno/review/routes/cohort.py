"""The cohort, its audits and its report: the only pages with scores, and closed to patients who wait for review."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any, Literal
from urllib.parse import urlencode

import pyarrow as pa
from duckdb import DuckDBPyConnection
from fastapi import APIRouter, Query, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, BeforeValidator, Field, FiniteFloat

from nlp_pheno.cohorts.membership import IS_CASE, VERDICT
from nlp_pheno.reports.audit.page import audit_html
from nlp_pheno.reports.study_report import report_html, study_report
from nlp_pheno.review.guard import REPORT_POLICY, standalone_policy
from nlp_pheno.review.session import Context, CurrentContext, Refusal, unchanged_tables
from nlp_pheno.review.worklist import withheld
from nlp_pheno.sources import SOURCES
from nlp_pheno.sql import fetch, holds_any, literal, parquet
from nlp_pheno.study.cohort_files import cohort_details
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.history import Label
from nlp_pheno.study.labelling.model_labels import ModelLabel, model_labels, outdated_model_labels
from nlp_pheno.study.labelling.review_state import record_seen
from nlp_pheno.study.modelling.model_files import ModelFiles
from nlp_pheno.study.modelling.validations import accuracy_note
from nlp_pheno.study.results.auditing import audit
from nlp_pheno.study.results.reporting import gather_facts
from nlp_pheno.study.written import write_csv

PAGE_SIZE = 50
# Among fewer, the number that a filter on the score withholds would give their scores away.
_FEWEST_TO_COUNT = 5

EVIDENCE = {"any": "has_evidence::INT"} | {source: source for source in SOURCES}
# What the filter on the group offers: its words and its SQL.
GROUPS = {
    "case": ("Cases", IS_CASE),
    "uncoded": ("Cases with no billing code", "uncoded"),
    "control": ("Controls", "\"group\" = 'control'"),
    "neither": ("Neither", "\"group\" = 'neither'"),
    "undecided": ("Undecided", "undecided"),
    "excluded": ("Excluded", "\"group\" = 'excluded'"),
}
# The same for the filter on a language model's answers.
ANSWERS = {
    "disagrees": ("Language model disagrees", "assistant_disagrees"),
    "agrees": ("Language model agrees", "NOT assistant_disagrees"),
    "void": ("Language model's answer is void", "assistant_label = 'void'"),
}
_ANSWER_SCHEMA = pa.schema({"patient_id": pa.string(), "assistant_label": pa.string(), "says_case": pa.bool_()})
_Bound = Annotated[FiniteFloat | None, BeforeValidator(lambda typed: None if typed == "" else typed)]
_SORTS = ("patient_id", "age", "sex", "site", "score", "threshold", "predicted", "group", "first_evidence", "label")
router = APIRouter(prefix="/{phenotype}")


class Filters(BaseModel):
    """The cohort page's query string: filters that must all hold, the order and the page."""

    group: str = Field(default="", pattern=f"^(|{'|'.join(GROUPS)})$")
    predicted: Literal["", "yes", "no"] = ""
    evidence: list[Annotated[str, Field(pattern=f"^(|with(out)? ({'|'.join(EVIDENCE)}))$")]] = []
    label: Label | Literal["", "unlabelled"] = ""
    assistant: str = Field(default="", pattern=f"^(|{'|'.join(ANSWERS)})$")
    site: str = ""
    least: _Bound = None
    most: _Bound = None
    """Bounds on the probability, or on the score where there is none."""
    find: str = Field(default="", max_length=200)
    sort: str = Field(default="score", pattern=f"^({'|'.join([*_SORTS, *SOURCES])})$")
    order: Literal["asc", "desc"] = "desc"
    page: int = Field(default=1, ge=1)

    def address(self, **changes: object) -> str:
        """The query string for these filters with some changes, on page 1 unless another is given."""
        return "?" + urlencode(self.model_dump(exclude_defaults=True) | {"page": 1} | changes, doseq=True)

    def query(self) -> str:
        """The query string of this very page, for a link that leads back to it. Empty if nothing is chosen."""
        chosen = self.model_dump(include=set(Filters.model_fields), exclude_defaults=True)
        return "?" + urlencode(chosen, doseq=True) if chosen else ""

    def record_condition(self) -> str:
        """In SQL, the filters on what a reviewer sees in the chart anyway."""
        tests = [f"site = {literal(self.site)}"] if self.site else []
        if self.label:
            tests.append("label IS NULL" if self.label == "unlabelled" else f"label = {literal(self.label)}")
        if self.find.strip():
            tests.append(holds_any("patient_id", [self.find.strip()]))
        return " AND ".join(tests) or "true"

    def results_condition(self) -> str:
        """In SQL, the filters on what the software made of the record."""
        tests = [GROUPS[self.group][1]] if self.group else []
        if self.assistant:
            tests.append(ANSWERS[self.assistant][1])
        if self.predicted:
            tests.append(f"coalesce(predicted, false) = {self.predicted == 'yes'}")
        for word, name in (choice.split() for choice in self.evidence if choice):
            tests.append(f"{EVIDENCE[name]} {'>' if word == 'with' else '='} 0")
        for sign, bound in ((">=", self.least), ("<=", self.most)):
            tests += [] if bound is None else [f"coalesce(probability, score) {sign} {bound!r}::DOUBLE"]
        return " AND ".join(tests) or "true"

    def selection(self) -> str:
        """A query for the patients who fit and do not wait for review, in order."""
        return f"""SELECT * EXCLUDE (waits) FROM scored
                   WHERE NOT waits AND {self.record_condition()} AND {self.results_condition()}
                   ORDER BY "{self.sort}" {self.order} NULLS LAST, patient_id"""


class _AuditQuery(Filters):
    patient: str


@dataclass(frozen=True)
class _Listing:
    rows: list[dict[str, Any]]
    patients: int
    page: int
    pages: int
    withheld: int
    is_withheld_exact: bool
    sites: list[str]
    thresholds_differ: bool


@contextmanager
def _scored_patients(context: Context, answers: dict[str, ModelLabel]) -> Iterator[DuckDBPyConnection]:
    """A database with the view `scored`, of tables that no run changes meanwhile."""
    folder, verdicts = context.folder, context.worklist.verdicts
    labels = {"patient_id": list(verdicts), "label": [found.label or "in dispute" for found in verdicts.values()]}
    thresholds = f"SELECT patient_id, threshold FROM {parquet(folder.score_terms)}"
    with unchanged_tables(folder), folder.study.database() as db:
        if not folder.score_terms.exists():
            thresholds = "SELECT '' AS patient_id, NULL::DOUBLE AS threshold WHERE false"
        db.register("labels", pa.table(labels, pa.schema(dict.fromkeys(labels, pa.string()))))
        said = [[each.label or "void" for each in answers.values()], [each.says_case for each in answers.values()]]
        db.register("answers", pa.table([list(answers), *said], schema=_ANSWER_SCHEMA))
        db.register("withheld", pa.table({"patient_id": pa.array(withheld(folder), pa.string())}))
        db.execute(f"""
            CREATE TEMP VIEW scored AS
            SELECT patient_id, age, sex, site, score, probability, threshold, predicted, "group", reason, undecided,
                {", ".join(SOURCES)}, has_evidence, uncoded AND {IS_CASE} AS uncoded,
                first_evidence, index_date, label, assistant_label, says_case <> {VERDICT} AS assistant_disagrees,
                patient_id IN (FROM withheld) AS waits
            FROM {cohort_details(folder)}
            LEFT JOIN ({thresholds}) USING (patient_id) LEFT JOIN labels USING (patient_id)
            LEFT JOIN answers USING (patient_id)
        """)
        yield db


def _list_cohort(db: DuckDBPyConnection, folder: PhenotypeFolder, filters: Filters) -> _Listing:
    fits = filters.results_condition()
    [(patients, withheld, waiting, thresholds_differ)] = db.sql(f"""
        SELECT count(*) FILTER (NOT waits AND {fits}), count(*) FILTER (waits AND {fits}), count(*) FILTER (waits),
            coalesce(min(threshold) < max(threshold) FILTER (NOT isnan(threshold)), false)
        FROM scored WHERE {filters.record_condition()}
    """).fetchall()
    is_exact = fits == "true" or not 0 < waiting < _FEWEST_TO_COUNT
    pages = max(1, -(-patients // PAGE_SIZE))
    page = min(filters.page, pages)
    rows = fetch(db, f"{filters.selection()} LIMIT {PAGE_SIZE} OFFSET {(page - 1) * PAGE_SIZE}")
    named = f"SELECT DISTINCT site FROM {parquet(folder.cohort)} WHERE site NOT NULL ORDER BY 1"
    sites = [site for (site,) in db.sql(named).fetchall()]
    return _Listing(rows, patients, page, pages, withheld if is_exact else waiting, is_exact, sites, thresholds_differ)


@router.get("/cohort")
def cohort(context: CurrentContext, filters: Annotated[Filters, Query()]) -> Response:
    """One page of the patients who fit the filters. Those who wait for review are counted, and never listed."""
    folder, answers = context.folder, model_labels(context.folder)
    with _scored_patients(context, answers) as db:
        _, summary = ModelFiles(folder).current()
        listing, accuracy = _list_cohort(db, folder, filters), accuracy_note(folder)
    record_seen(folder, context.reviewer, "score", [row["patient_id"] for row in listing.rows])
    counts = folder.record().tally.by_source
    # Every group of codes could be billed as a procedure, but few are.
    available = {source for source, count in counts.items() if count is not None and (count or source != "procedure")}
    sources = [source for source in folder.lexicon().sought_sources if source in available]
    return context.page(
        "cohort.html",
        listing=listing,
        filters=filters,
        summary=summary,
        sources=sources,
        groups=GROUPS,
        answers=answers,
        answer_filters=ANSWERS,
        has_outdated_answers=bool(outdated_model_labels(folder)),
        accuracy=accuracy,
    )


@router.get("/cohort.csv")
def download(context: CurrentContext, filters: Annotated[Filters, Query()]) -> Response:
    """All the patients who fit the filters, as CSV."""
    folder, answers = context.folder, model_labels(context.folder)
    unused = "" if answers else "EXCLUDE (assistant_label, assistant_disagrees)"
    with _scored_patients(context, answers) as db, folder.study.scratch() as scratch:
        db.execute(f"CREATE TEMP TABLE chosen AS {filters.selection()}")
        write_csv(db, f"SELECT * {unused} FROM chosen", scratch / "cohort.csv")
        patients = db.sql("SELECT patient_id FROM chosen").to_arrow_table()["patient_id"].to_pylist()
        record_seen(folder, context.reviewer, "score", patients)
        headers = {"Content-Disposition": f'attachment; filename="{folder.name}-selection.csv"'}
        return Response((scratch / "cohort.csv").read_bytes(), media_type="text/csv", headers=headers)


@router.get("/audit")
def open_audit(context: CurrentContext, asked: Annotated[_AuditQuery, Query()]) -> Response:
    """One patient's audit, unless their chart waits for review."""
    patient = asked.patient
    if patient in withheld(context.folder):
        raise Refusal(403, "This patient is waiting for review. The audit opens once the chart has its label.")
    with unchanged_tables(context.folder):
        found = audit(context.folder, patient)
    record_seen(context.folder, context.reviewer, "score", [patient])
    page = audit_html(found, back=f"{context.root}/cohort{asked.query()}")
    return HTMLResponse(page, headers={"Content-Security-Policy": standalone_policy(page)})


@router.get("/report")
def open_report(context: CurrentContext, filters: Annotated[Filters, Query()]) -> Response:
    """The report, made afresh so that it says whether labels have changed since the validation."""
    with unchanged_tables(context.folder):
        report = study_report(gather_facts(context.folder))
    page = report_html(report, back=f"{context.root}/cohort{filters.query()}")
    return HTMLResponse(page, headers={"Content-Security-Policy": REPORT_POLICY})
