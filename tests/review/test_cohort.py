import csv
import io

import pytest

from nlp_pheno import Study
from tests.review.clinic import LEXICON, ODD_ID, Reviewer, attributes, draw, start, texts


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ({"sort": "patient_id", "order": "asc"}, [ODD_ID, "coded", "plain", "rich"]),
        ({"sort": "text", "page": 9}, ["rich", ODD_ID, "coded", "plain"]),
        ({"predicted": "yes", "evidence": "without billing"}, [ODD_ID]),
        ({"evidence": ["with billing", "", "with text"], "sort": "patient_id", "least": ""}, ["rich", "coded"]),
        ({"group": "neither", "most": 0.2}, ["plain"]),
        ({"label": "no"}, ["plain"]),
        ({"label": "unlabelled", "find": " RI"}, ["rich"]),
        ({"find": "' OR true --"}, []),
    ],
)
def test_filters_combine(ann, folder, choice, expected):
    draw(folder, ["plain"])
    ann.label("plain", "no")
    assert ann.cohort(**choice) == expected


def test_every_column_sorts(ann):
    page = ann.get("/gout/cohort")
    links = attributes(page, "thead tr:last-child th a")
    assert len(links) == len(texts(page, "tbody tr:first-child td:not(:has(.reason))"))
    assert {ann.get(f"/gout/cohort{link['href']}").status_code for link in links} == {200}


def test_one_click_gives_what_uncoded_lists_and_it_can_be_downloaded(ann, folder):
    page = ann.get("/gout/cohort" + attributes(ann.get("/gout/cohort"), "nav.filters a")[0]["href"])
    saved = csv.DictReader(io.StringIO(ann.get(attributes(page, "a[download]")[0]["href"]).text))
    expected = list(Study(folder.study.path).uncoded().patient_id)
    assert texts(page, "tbody a") == [row["patient_id"] for row in saved] == expected == [ODD_ID]


def test_a_count_of_the_withheld_gives_no_score_away(ann, folder):
    draw(folder, ["rich"])
    said = {answer: texts(ann.get(f"/gout/cohort?predicted={answer}"), "#withheld") for answer in ("", "yes", "no")}
    assert said[""] == ["Not shown: 1 more, waiting for review."]
    assert said["yes"] == said["no"] == ["Not shown: up to 1 more, waiting for review."]
    assert "rich" not in ann.get("/gout/cohort.csv").text


def test_only_a_queue_for_the_same_condition_withholds_a_patient(folder, tmp_path):
    (tmp_path / "twin.yaml").write_text(LEXICON.replace("name: gout", "name: twin\ntitle: gout"))
    study = Study(folder.study.path)
    study.run(tmp_path / "data", [tmp_path / "gout.yaml", tmp_path / "twin.yaml", "asthma"])
    draw(study.folder.phenotype("asthma"), ["coded"])
    draw(study.folder.phenotype("twin"), ["rich"])
    ann = Reviewer(start(folder), folder, "Ann")
    assert set(ann.cohort()) == {"coded", "plain", ODD_ID}
    assert texts(ann.get("/gout/queue"), ".condition") == ["Gout (gout)"]


def test_an_audit_names_its_patient_and_leads_back(ann):
    page = ann.audit(ODD_ID)
    assert texts(page, "head > title") == [f"Patient {ODD_ID}: gout audit"]
    assert attributes(page, ".on-screen a")[0]["href"] == "/gout/cohort"
    assert "@top-left" in page.text
    assert "<img" not in page.text


@pytest.mark.parametrize("link", ["tbody a", "nav a[href*=report]"])
def test_the_way_back_keeps_the_filters_the_order_and_the_page(ann, monkeypatch, link):
    monkeypatch.setattr("nlp_pheno.review.routes.cohort.PAGE_SIZE", 1)
    choice = {"evidence": ["with billing", "with text"], "sort": "patient_id", "order": "asc", "page": 2}
    away = ann.get(attributes(ann.get("/gout/cohort", params=choice), link)[0]["href"])
    back = ann.get(attributes(away, ".on-screen a")[0]["href"])
    assert texts(back, "tbody a, .pager span") == ["rich", "Page 2 of 2"]
