"""More rows of one of a chart's drugs or tests."""

from typing import Annotated

from fastapi import APIRouter, Form, Response
from pydantic import BaseModel, Field

from nlp_pheno.review.chart.items import PAGE_ROWS, rows_of
from nlp_pheno.review.chart.search import LONGEST_SEARCH, finder, highlighter
from nlp_pheno.review.session import CurrentContext, Refusal, render, unchanged_tables

router = APIRouter(prefix="/{phenotype}/chart/{key}")


class _Rows(BaseModel):
    version: str
    item: int = Field(ge=0)
    start: int = Field(ge=0)
    words: str = Field(default="", max_length=LONGEST_SEARCH)


@router.post("/rows")
def more_rows(context: CurrentContext, key: str, asked: Annotated[_Rows, Form()]) -> Response:
    """The next page of an item's rows, or of those that a search found."""
    with unchanged_tables(context.folder, asked.version):
        items = context.session.chart(context.folder, context.item(key), asked.version).items
    if asked.item >= len(items):
        raise Refusal(404, "This chart has no such drug or test.")
    rows = rows_of(items[asked.item], finder(asked.words) if asked.words else None)
    page = {"number": asked.item, "start": asked.start, "count": PAGE_ROWS}
    return render("item_rows.html", rows=rows, show=highlighter(asked.words), **page)
