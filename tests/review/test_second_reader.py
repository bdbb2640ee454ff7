"""What the pages show of a language model's answers, and of the guidance for reviewers."""

import csv

import pytest
from playwright.sync_api import expect

from nlp_pheno.study.labelling.model_labels import ModelLabel, store_model_labels
from nlp_pheno.study.labelling.review_state import has_seen
from tests.review.browsers import open_chart
from tests.review.clinic import MARKUP, ODD_ID, Reviewer, attributes, draw, start, texts

QUOTES = ["her MOTHER had gout", "gout. Gave the gout leaflet", "M10.9"]


@pytest.fixture(autouse=True)
def answers(folder):
    said = [
        ModelLabel("rich", "no", QUOTES, "Only a relative.", "tiny"),
        ModelLabel("coded", "definite", ["Has gout"], "Stated.", "tiny"),
        ModelLabel("plain", "", [], "A quote is not in the chart.", "tiny"),
        ModelLabel(ODD_ID, "undetermined", [f"Has gout {MARKUP}"], MARKUP, "tiny"),
    ]
    store_model_labels(folder, said)


def test_the_cohort_lists_disagreements_and_that_counts_as_seeing_a_score(ann, folder):
    assert {"rich", "coded"} <= set(ann.cohort(group="case"))
    found = {choice: ann.cohort(assistant=choice) for choice in ("disagrees", "agrees", "void")}
    assert found == {"disagrees": ["rich"], "agrees": ["coded"], "void": ["plain"]}
    assert has_seen(folder.study, ["gout"], "Ann", "rich") == {"score"}
    page = ann.get("/gout/cohort")
    assert {"Only a relative.", MARKUP} <= set(texts(page, ".answer")) and not texts(page, "td img")
    download = ann.get("/gout/cohort.csv?assistant=disagrees").text
    [row] = csv.DictReader(download.splitlines())
    assert (row["assistant_label"], row["assistant_disagrees"]) == ("no", "true") and "relative" not in download


def test_the_cohort_gives_away_no_answer_on_a_chart_that_waits(ann, folder):
    draw(folder, ["rich"], "validation")
    pages = [ann.get("/gout/cohort", params={"assistant": each}) for each in ("", "disagrees", "agrees")]
    assert not any("Only a relative" in page.text for page in pages)
    assert texts(pages[1], "#withheld") == texts(pages[2], "#withheld") != []


def test_the_cohort_says_when_answers_are_out_of_date(ann, rerun):
    assert not texts(ann.get("/gout/cohort"), "#outdated")
    rerun()
    page = ann.get("/gout/cohort")
    assert texts(page, "#outdated") and not texts(page, ".answer")


def test_a_training_chart_has_the_quotes_and_not_the_answer(ann, folder):
    draw(folder, ["rich", ODD_ID])
    page = ann.chart("rich")
    first, second, code = attributes(page, "#quotes a")
    assert [first[f"data-{key}"] for key in ("note", "at", "until")] == ["0", "2", "21"]
    assert [second[f"data-{key}"] for key in ("note", "at", "until")] == ["2", "7", "35"]
    assert code["href"] == "#day-2020-01-01" and "Only a relative" not in page.text
    odd = ann.chart(ODD_ID)
    assert texts(odd, "#quotes a") == [f"“Has gout {MARKUP}”"] and not texts(odd, "img")


@pytest.mark.parametrize(("purpose", "hide_readings"), [("validation", False), ("training", True)])
def test_a_blind_chart_is_the_same_with_or_without_an_answer(folder, purpose, hide_readings):
    draw(folder, ["rich"], purpose)
    ann = Reviewer(start(folder, hide_readings), folder, "Ann")
    with_answer = ann.chart("rich").text
    (folder.home / "assistant.parquet").unlink()
    assert with_answer == ann.chart("rich").text


def test_q_steps_through_the_quotes(page, site, folder):
    draw(folder, ["rich"])
    open_chart(page, site, "rich")
    for words in ("Her mother had gout", "gout.  Gave the gout leaflet"):
        page.keyboard.press("q")
        expect(page.locator("#note mark.found.here")).to_contain_text(words[:3])
        assert "".join(page.locator("#note mark.found").all_text_contents()).split() == words.split()


@pytest.mark.parametrize("purpose", ["training", "validation"])
def test_every_chart_shows_the_guidance(ann, folder, purpose):
    draw(folder, ["plain"], purpose)
    assert texts(ann.chart("plain"), "#guidance") == ["Guidance One attack is enough, at any age <18 too."]
