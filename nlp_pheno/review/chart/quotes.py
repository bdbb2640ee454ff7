"""Where a language model's quotes stand in a chart. Its label and its reason are never shown beside one."""

import re
from dataclasses import dataclass

from nlp_pheno.study.assisting.answers import entry_quoted
from nlp_pheno.study.assisting.entries import Entry
from nlp_pheno.study.assisting.prompts import ChartText
from nlp_pheno.study.labelling.model_labels import model_labels
from nlp_pheno.study.records.chart import PatientChart


@dataclass(frozen=True)
class Quote:
    """A quote with its span in a note, or else with the page's `anchor` for its code, drug or result."""

    words: str
    note: int | None = None
    span: tuple[int, int] = (0, 0)
    anchor: str = ""


def quotes_of(chart: PatientChart) -> list[Quote]:
    """The quotes of the model's answer. A chart without readings, as every validation chart is, has none."""
    answer = model_labels(chart.folder).get(chart.patient_id) if chart.has_readings else None
    if not (answer and answer.quotes):
        return []
    entries = ChartText(chart).entries
    return [_placed(chart, words, entry) for words in answer.quotes if (entry := entry_quoted(words, entries))]


def _placed(chart: PatientChart, words: str, entry: Entry) -> Quote:
    if entry.note is None:
        return Quote(words, anchor=f"day-{entry.date or 'none'}" if entry.item is None else f"item-{entry.item}")
    [text] = chart.texts([chart.notes[entry.note]])
    # A quote that takes in our own words, such as the date or "[id]", leads to its whole passage.
    found = re.compile(r"\W+".join(re.findall(r"\w+", words)), re.IGNORECASE).search(text, *entry.span)
    return Quote(words, entry.note, found.span() if found else entry.span)
