import pytest
from selectolax.lexbor import LexborHTMLParser

from nlp_pheno.review.chart.highlighting import Mark, excerpts
from nlp_pheno.review.chart.note import whole_note
from nlp_pheno.study.labelling.labels import verdicts
from tests.review.clinic import NOTES, attributes, draw, run_clinic, texts


@pytest.fixture(autouse=True)
def drawn(folder):
    draw(folder, ["rich", "plain"])


@pytest.mark.parametrize(
    ("selector", "expected"),
    [
        (".day time", ["2019-06-01", "2020-01-01", "2020-02-01", "2020-03-01", "2020-04-01"]),
        (".day.quiet time", ["2020-02-01", "2020-04-01"]),
        (".passage mark.affirmed:not(.related)", ["podagra"]),
        (".passage mark.related", ["tophus"]),
        (".passage:has(mark.family) .cue", ["mother"]),
        (".passage:has(mark.negated) .cue", ["Denies"]),
        (".coded mark.family", ["gout"]),
        ("mark.code", ["M10.9"]),
        (".coded.quiet", ["Other codes: I10 Essential (primary) hypertension"]),
        (".copies a", ["2020-02-01"]),
        (".legend > mark", ["2 affirmed", "1 negated", "1 family", "1 other sense"]),
    ],
)
def test_the_timeline(ann, selector, expected):
    assert texts(ann.chart("rich"), selector) == expected


def test_a_passage_opens_its_whole_note_at_that_place(ann):
    [link] = attributes(ann.chart("rich"), ".passage:has(mark.affirmed:not(.related))")
    note = ann.ask("rich", "note", note=link["data-note"], at=link["data-at"])
    assert texts(note, ".note-text") == [NOTES[0][3]]
    assert texts(note, f'mark[data-at="{link["data-at"]}"]') == ["podagra"]


@pytest.mark.parametrize(
    ("words", "expected"),
    [("BIG toe", ["big toe"]), ("(urate", ["(urate"]), ("uric, seen,", ["Seen", "Uric"]), (".*", []), ("throat", [])],
)
def test_search_finds_the_typed_words_in_this_patient_alone(ann, words, expected):
    assert texts(ann.ask("rich", "search", words=words), "mark") == expected


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("HPI: well  Eyes: dry   Plan: drops     Return", "HPI: well\nEyes: dry\nPlan: drops\n\nReturn"),
        ("Iris    Lens    Disc        Plan", "Iris\nLens\nDisc\n\nPlan"),
        ("Iris   flat\nLens   clear", "Iris   flat\nLens   clear"),
    ],
    ids=["two spaces", "four spaces", "real lines"],
)
def test_flattened_notes_get_their_lines_back(text, shown):
    assert LexborHTMLParser(whole_note(text, [])).body.text() == shown


def test_overlapping_marks_repeat_no_text():
    page = LexborHTMLParser(whole_note("a <b> c&d", [Mark(0, 5, "term"), Mark(3, 8, "found")]))
    assert [mark.text() for mark in page.css("mark")] == ["a <", "b>", " c&"]
    assert page.body.text() == "a <b> c&d"


def test_excerpts_show_every_mark_once():
    text = "word " * 400
    marks = [Mark(start, start + 4, "term") for start in range(0, 2000, 35)]
    pages = [LexborHTMLParser(html) for _, html in excerpts(text, marks)]
    assert [int(mark.attributes["data-at"]) for page in pages for mark in page.css("mark")] == [*range(0, 2000, 35)]


def test_after_a_rerun_an_old_page_is_refused_and_a_new_one_is_current(ann, tmp_path):
    old = attributes(ann.chart("rich"), "#chart")[0]["data-version"]
    run_clinic(tmp_path, [("rich", "2018-01-01", "clinic", "Possible gout."), *NOTES[:4]])
    assert ann.ask("rich", "note", note=0, version=old).status_code == 409
    assert texts(ann.chart("rich"), ".passage mark.uncertain") == ["gout"]
    assert texts(ann.chart("plain"), "#timeline") == ["This patient is no longer in the extract."]


def test_during_a_rerun_pages_wait_and_a_label_is_still_saved(ann, folder):
    ann.chart("rich")
    record = folder.study.record()
    record.phenotypes["gout"].complete = False
    folder.study.save(record)
    folder.mentions.unlink()
    assert [ann.chart("rich").status_code, ann.get("/gout/cohort").status_code] == [503, 503]
    ann.label("rich", "definite")
    assert verdicts(folder)["rich"].label == "definite"
