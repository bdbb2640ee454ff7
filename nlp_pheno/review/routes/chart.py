"""One chart, and the pieces that its page fetches: a whole note, a search, and the mark on a misread mention."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Form, Response
from pydantic import BaseModel, Field

from nlp_pheno.files import fingerprint
from nlp_pheno.review.chart.exam_tables import exam_tables
from nlp_pheno.review.chart.highlighting import Mark, term_marks
from nlp_pheno.review.chart.items import item_views
from nlp_pheno.review.chart.note import whole_note
from nlp_pheno.review.chart.overview import overview_of
from nlp_pheno.review.chart.quotes import quotes_of
from nlp_pheno.review.chart.search import LONGEST_SEARCH, highlighter, matches, search
from nlp_pheno.review.chart.timeline import days_of
from nlp_pheno.review.session import Context, CurrentContext, Refusal, render, unchanged_tables
from nlp_pheno.review.worklist import Item
from nlp_pheno.study.labelling.comments import read_comments
from nlp_pheno.study.labelling.review_state import record_seen, take_chart
from nlp_pheno.study.labelling.spans import (
    RIGHT_STATUSES,
    RightStatus,
    Span,
    SpanMark,
    mark_span,
    marks_by,
    unmark_span,
)
from nlp_pheno.study.records.chart import Note, PatientChart, Reading

LONGEST_COMMENT = 10_000

router = APIRouter(prefix="/{phenotype}/chart/{key}")


class _Search(BaseModel):
    version: str
    """Of the tables that the chart's page was made from. Notes are numbered anew by a run."""
    words: str = Field(default="", max_length=LONGEST_SEARCH)


class _Place(_Search):
    note: int
    at: int = -1
    until: int = -1
    """Where a quote that starts `at` ends."""


class _Correction(_Place):
    term: int
    status: RightStatus


def chart_page(context: Context, item: Item, settling: bool) -> Response:
    """Render a chart for labelling or for settling, and record that any readings were seen."""
    folder, reviewer = context.folder, context.reviewer
    with unchanged_tables(folder) as version:
        chart = context.session.chart(folder, item, version)
        days, quotes = days_of(chart), quotes_of(chart)
        marks, outdated_marks = _marks(context, chart)
    if chart.has_readings:
        record_seen(folder, reviewer, "readings", [item.patient_id])
    readings = [term.reading for note in chart.notes for term in note.terms if term.reading]
    own = item.verdict.adjudication if settling else item.reading_by(reviewer)
    return context.page(
        "chart.html",
        item=item,
        settling=settling,
        own=own,
        comments=read_comments(folder, item.patient_id),
        comment_key=fingerprint(str(folder.path.resolve()), item.key, reviewer, settling),
        chart=chart,
        version=version,
        days=days,
        quotes=quotes,
        guidance=folder.lexicon().guidance,
        marks=marks,
        outdated_marks=outdated_marks,
        overview=overview_of(chart),
        items=item_views(chart.items),
        unmarked=str,
        statuses=Counter("related" if each.is_only_related else each.status for each in readings),
        limits=context.session.study.record().limits,
        longest_search=LONGEST_SEARCH,
        longest_comment=LONGEST_COMMENT,
    )


def _marks(context: Context, chart: PatientChart) -> tuple[list[dict[str, object]], list[SpanMark]]:
    """The reviewer's marks for the page's script, and those whose mention a run has taken away.

    Those made since the reviewer's last label are what undo takes first.
    """
    numbers = {note.note_id: number for number, note in enumerate(chart.notes)}
    last = context.worklist.last_label(context.reviewer)
    found = []
    own = marks_by(context.folder, context.reviewer, chart.patient_id) if chart.has_readings else []
    outdated = list(own)
    for mark in own:
        if (number := numbers.get(mark.span.note_id)) is None:
            continue
        note = chart.notes[number]
        [text] = chart.texts([note])
        for index, reading, span in _mentions(chart, note, text):
            if span == mark.span:
                outdated = [other for other in outdated if other is not mark]
                place = {"note": number, "at": span.start, "term": index, "words": text[span.start : span.end]}
                is_recent = not last or mark.time > datetime.fromisoformat(last.time)
                found.append(place | {"status": mark.status, "readAs": _as_right_status(reading), "recent": is_recent})
    return found, outdated


@router.get("")
def open_chart(context: CurrentContext, key: str) -> Response:
    """Show a chart, and note that this reviewer has it open."""
    item = context.item(key)
    take_chart(context.session.study, context.reviewer, [key])
    return chart_page(context, item, settling=False)


@router.post("/search")
def search_notes(context: CurrentContext, key: str, asked: Annotated[_Search, Form()]) -> Response:
    """The passages, codes, drugs and tests that match a search."""
    with unchanged_tables(context.folder, asked.version):
        found = search(context.session.chart(context.folder, context.item(key), asked.version), asked.words)
    return render("found.html", found=found, show=highlighter(asked.words))


@router.post("/note")
def open_note(context: CurrentContext, key: str, place: Annotated[_Place, Form()]) -> Response:
    """One whole note, with the mentions of the chosen sentence offered for correction."""
    chart, note, text = _note_at(context, key, place)
    here = next((term.reading for term in note.terms if term.start <= place.at < term.end), None)
    marked = {mark.span.id: mark.status for mark in marks_by(context.folder, context.reviewer, chart.patient_id)}
    mentions = [
        {
            "number": number,
            "at": span.start,
            "words": text[span.start : span.end],
            "read_as": _as_right_status(reading),
            "marked": marked.get(span.id),
        }
        for number, reading, span in _mentions(chart, note, text)
        if here and reading.sentence_start == here.sentence_start
    ]
    tables = exam_tables(text, context.folder.lexicon())
    quoted = Mark(place.at, place.until, "found")
    html = whole_note(text, [*term_marks(note.terms), *matches(text, place.words), quoted], tables)
    return render(
        "note.html", note=note, place=place, notes=len(chart.notes), html=html, mentions=mentions, rights=RIGHT_STATUSES
    )


@router.post("/misread")
def mark_misread(context: CurrentContext, key: str, correction: Annotated[_Correction, Form()]) -> Response:
    """Store a mention's right status. Choosing the status that it already has removes the mark."""
    mentions = {number: (reading, span) for number, reading, span in _mentions(*_note_at(context, key, correction))}
    if correction.term not in mentions:
        raise Refusal(404, "This chart shows no reading there.")
    reading, span = mentions[correction.term]
    if correction.status == _as_right_status(reading):
        unmark_span(context.folder, span, context.reviewer)
    else:
        mark_span(context.folder, span, correction.status, reading.status, context.reviewer)
    return open_note(context, key, correction)


@router.post("/unmark")
def take_back_mark(context: CurrentContext, key: str, span: Annotated[str, Form()]) -> Response:
    """Remove the reviewer's mark on the span with this id, which the chart need no longer show."""
    for mark in marks_by(context.folder, context.reviewer, context.item(key).patient_id):
        if mark.span.id == span:
            unmark_span(context.folder, mark.span, context.reviewer)
    return Response(status_code=204)


def _note_at(context: Context, key: str, place: _Place) -> tuple[PatientChart, Note, str]:
    with unchanged_tables(context.folder, place.version):
        chart = context.session.chart(context.folder, context.item(key), place.version)
        if not 0 <= place.note < len(chart.notes):
            raise Refusal(404, "This chart has no such note.")
        note = chart.notes[place.note]
        return chart, note, chart.texts([note])[0]


def _mentions(chart: PatientChart, note: Note, text: str) -> Iterator[tuple[int, Reading, Span]]:
    """Each term of the note that shows a reading, with its number and the span by which a mark is stored."""
    own = {"patient_id": chart.patient_id, "note_id": note.note_id, "text": text}
    for number, term in enumerate(note.terms):
        if term.reading:
            yield number, term.reading, Span(**own, start=term.start, end=term.end, concept=term.reading.concept)


def _as_right_status(reading: Reading) -> str:
    return "none" if reading.status == "excluded" else reading.status
