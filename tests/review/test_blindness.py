import re

import pytest

from nlp_pheno.study.labelling.labels import verdicts
from nlp_pheno.study.labelling.spans import read_spans
from tests.review.clinic import Reviewer, attributes, draw, start, texts

READINGS = re.compile(
    r"affirmed|negated|\bfamily|excluded|other sense|related|\bcue|[Cc]opie[sd]|[Mm]isread|band|score"
)
PAGES = {
    "chart": lambda reviewer: reviewer.chart("rich"),
    "note": lambda reviewer: reviewer.ask("rich", "note", note=2, at=7),
    "search": lambda reviewer: reviewer.ask("rich", "search", words="gout"),
}


@pytest.mark.parametrize("page", PAGES)
def test_a_validation_chart_holds_no_reading(ann, folder, page):
    draw(folder, ["rich"], "validation")
    response = PAGES[page](ann)
    assert "gout" in texts(response, "mark")
    assert READINGS.findall(response.text) == []


def test_a_validation_chart_has_every_note_and_marks_every_term_alike(ann, folder):
    draw(folder, ["rich"], "validation")
    chart = ann.chart("rich")
    assert {link["data-note"] for link in attributes(chart, ".stop")} == {"0", "1", "2", "3"}
    assert texts(chart, '.passage mark[class="term"]') == ["gout", "podagra", "podagra", "gout", "gout", "tophus"]
    assert "checked" in attributes(chart, "#everything")[0]


def test_marking_a_validation_chart_tells_nothing_of_its_readings(ann, folder):
    draw(folder, ["rich"], "validation")
    assert ann.ask("rich", "misread", note=0, term=0, status="family").status_code == 404
    assert read_spans(folder) == []


@pytest.mark.parametrize(
    ("purpose", "hide", "mode"),
    [
        ("training", False, "readings shown"),
        ("training", True, "readings hidden"),
        ("validation", False, "readings hidden"),
    ],
)
def test_the_mode_is_stored_with_the_label(folder, purpose, hide, mode):
    draw(folder, ["rich"], purpose)
    Reviewer(start(folder, hide), folder, "Ann").label("rich", "no")
    assert verdicts(folder)["rich"].readings[0].mode == mode


def test_a_score_seen_before_a_restart_is_on_record_for_that_reviewer_alone(ann, folder):
    ann.audit("rich")
    draw(folder, ["rich"], "validation", twice=True)
    for name in ("Ann", "Bob"):
        Reviewer(start(folder), folder, name).label("rich", "no")
    modes = [entry.mode for entry in verdicts(folder)["rich"].readings]
    assert modes == ["readings hidden, score seen earlier", "readings hidden"]


def test_a_dispute_seen_before_a_restart_still_fixes_the_label(ann, bob, folder):
    draw(folder, ["rich"], twice=True)
    ann.label("rich", "no")
    bob.label("rich", "definite")
    assert texts(ann.get("/gout/queue"), ".count") == ["1"]
    ann.get("/gout/settle")
    again = Reviewer(start(folder), folder, "Ann")
    assert again.label("rich", "definite", replaces=1).status_code == 409
    again.label("rich", "definite", page="settle")
    assert verdicts(folder)["rich"].adjudication.mode == "readings shown, settled own disagreement"


@pytest.mark.parametrize("page", ["queue", "chart", "settle", "cohort"])
def test_a_second_reviewer_sees_no_trace_of_the_first(ann, bob, folder, page):
    draw(folder, ["rich"], twice=True)
    address = bob.address("rich") if page == "chart" else f"/gout/{page}"
    before = bob.get(address).text
    ann.label("rich", "definite", "plainly gout")
    ann.comment("rich", "plainly gout, and tophi")
    assert bob.get(address).text == before
    assert bob.chart("rich", "settle").status_code == 404


def test_saving_a_comment_and_a_conflict_show_none_of_another_reviewers(ann, bob, folder):
    draw(folder, ["rich"], twice=True)
    ann.label("rich", "no", "hers")
    ann.comment("rich", "hers too", page="settle")
    assert bob.comment("rich", "his", version="v1").json() == {"text": "his", "versions": ["v1"]}
    assert bob.comment("rich", "mine", page="settle").json()["text"] == "mine"
    bob.label("rich", "no")
    assert texts(bob.label("rich", "possible"), "blockquote") == ["his"]


@pytest.mark.parametrize(
    ("labels", "is_open"), [([], False), (["no"], False), (["no", "definite"], False), (["no", "no"], True)]
)
def test_the_cohort_and_the_audit_open_only_when_the_review_is_over(ann, bob, folder, labels, is_open):
    draw(folder, ["rich"], twice=True)
    for reviewer, label in zip((ann, bob), labels, strict=False):
        reviewer.label("rich", label)
    assert ("rich" in ann.cohort()) == is_open
    assert texts(ann.get("/gout/cohort?find=rich&evidence=with+any"), "h1") == [
        "1 patient" if is_open else "0 patients"
    ]
    assert ann.audit("rich").status_code == (200 if is_open else 403)


def test_the_queue_mixes_samples_and_bands(ann, folder):
    draw(folder, [f"high{number}" for number in range(20)], band="high")
    draw(folder, [f"low{number}" for number in range(20)], band="low")
    first_half = texts(ann.get("/gout/queue"), "tbody a")[:20]
    assert 5 <= sum(patient.startswith("high") for patient in first_half) <= 15
