"""The pages in real browsers, worked at a person's pace."""

import json

import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from nlp_pheno.cli.app import app as command
from nlp_pheno.study.folder import StudyFolder
from nlp_pheno.study.labelling.labels import verdicts
from nlp_pheno.study.labelling.spans import read_spans
from tests.review.browsers import in_both, loaded, open_chart, press_and_load, ready, wait
from tests.review.clinic import LEXICON, MARKUP, ODD_ID, draw, serving


def nlp_pheno(*arguments):
    result = CliRunner().invoke(command, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return result.stdout


def first_chart(page, site):
    page.goto(site.address)
    with page.expect_event("load"):
        page.get_by_role("link", name="Start reviewing").click()
    ready(page)


def labels(folder):
    return {patient: found.label for patient, found in verdicts(folder).items()}


def label_the_queue(page):
    page.get_by_role("link", name="reviewing").focus()
    press_and_load(page, "Enter")
    given = {}
    while "/chart/" in page.url:
        patient = page.inner_text("h1")
        key, given[patient] = ("1", "definite") if patient.startswith("case") else ("3", "no")
        ready(page)
        press_and_load(page, key)
    return given


def test_sample_label_restart_and_validate(page, server, tmp_path):
    study, notes, lexicon = tmp_path / "study", tmp_path / "notes.csv", tmp_path / "gout.yaml"
    lexicon.write_text(LEXICON)
    rows = [f"case{n},2020-01-0{day},Has gout." for n in range(40) for day in range(1, 3 + n % 3)]
    rows += [f"well{n},2020-01-0{day},No gout." for n in range(40) for day in range(1, 3 + n % 3)]
    notes.write_text("\n".join(["patient_id,date,text", *rows]))
    nlp_pheno("run", notes, "-p", lexicon, "-o", study, "--workers", 1)
    nlp_pheno("sample", study, "-n", 12)
    with serving(study) as address:
        page.goto(address)
        assert address.startswith("http://127.0.0.1:")
        assert "token" not in page.url
        page.get_by_label("Your name").fill("Zoë")
        press_and_load(page, "Enter")
        given = label_the_queue(page)
    assert len(given) == 12
    assert {patient: found.label for patient, found in verdicts(StudyFolder(study).phenotype()).items()} == given

    server.start(StudyFolder(study).phenotype(), "Zoë")
    page.goto(server.address)
    listed = zip(*(page.locator(cell).all_inner_texts() for cell in ("tbody a", "tbody .tag")), strict=True)
    assert dict(listed) == given
    nlp_pheno("train", study)
    nlp_pheno("sample", study, "-n", 6)
    page.reload()
    assert len(label_the_queue(page)) == 6
    page.get_by_role("link", name="Cohort").click()
    page.locator("tbody a").first.click()
    expect(page.locator("h1")).to_contain_text("case")
    validation = json.loads(nlp_pheno("validate", study, "--format", "json"))
    page.goto(page.url.split("/audit")[0] + "/queue")
    press_and_load(page, "u")
    page.get_by_role("link", name="Report").click()
    expect(page.locator("header")).to_contain_text("Labels have changed")
    assert validation["review_modes"] == {"readings hidden": 6}
    assert validation["accuracy"]["measures"]["ppv"]["value"] == 1


def test_a_chart_by_keyboard_alone(page, site, folder):
    draw(folder, ["rich"])
    draw(folder, [ODD_ID], "validation")
    keys, here = page.keyboard, page.locator("#note .here")
    # A link on another site's page, as in a notebook.
    page.set_content(f'<a href="{site.address}">open</a>')
    page.click("a")
    page.get_by_role("link", name="Start reviewing").click()
    expect(here).to_have_text("podagra")
    keys.press("j")
    expect(page.locator("#note h2")).to_have_text("letter")
    keys.type("m3")
    expect(page.locator("summary b")).to_have_text("You marked it uncertain.")
    keys.type("/big toe\n")
    expect(here).to_have_text("big toe")
    keys.press("Escape")
    expect(here).to_have_text("gout")
    keys.type("c2 visits,\n2+ NS")
    keys.press("Escape")
    assert verdicts(folder) == {}
    ready(page)

    press_and_load(page, "1")
    expect(page.locator(".note-text")).to_contain_text(MARKUP)
    assert page.locator("img").count() == 0
    ready(page)
    press_and_load(page, "u")
    expect(page.locator("h1")).to_have_text("rich")
    ready(page)
    press_and_load(page, "2")
    ready(page)
    site.stop()
    keys.type("clast words")
    keys.press("Escape")
    keys.press("3")
    wait(page)
    expect(page.locator("#error")).to_contain_text("The label was not saved")
    expect(page.get_by_label("Comment")).to_have_value("last words")
    [(patient, found)] = verdicts(folder).items()
    assert (patient, found.label, found.readings[0].comment) == ("rich", "possible", "2 visits,\n2+ NS")
    assert [(span["start"], span["status"]) for span in read_spans(folder)] == [(7, "uncertain")]


@in_both
def test_a_repeated_key_or_click_labels_and_undoes_one_chart(page, site, folder):
    draw(folder, ["rich", "plain", "coded", ODD_ID])
    first_chart(page, site)
    box, meant = page.locator(".verdict").nth(2).bounding_box(), {}
    acts = {"key": lambda: page.keyboard.press("3"), "click": lambda: page.mouse.click(box["x"] + 9, box["y"] + 9)}
    # The second comes while the first is pending, or once the next chart has opened.
    for act, is_pending in [("key", True), ("key", False), ("click", False)]:
        meant[page.inner_text("h1")] = "no"
        with page.expect_event("load"):
            acts[act]()
            if is_pending:
                wait(page, 300)
                acts[act]()
            if act == "key":
                wait(page, 400)
        loaded(page)
        if not is_pending:
            wait(page, 300)
            acts[act]()
            expect(page.locator("#hint")).to_contain_text("this chart has only just opened")
        wait(page)
        expect(page.locator("form.undo")).to_contain_text(f"Saved no for {list(meant)[-1]}")
        assert labels(folder) == meant
    press_and_load(page, "u")
    page.keyboard.press("u")
    wait(page)
    expect(page.locator("#hint")).to_contain_text("Nothing more was undone")
    expect(page.locator(".taken")).to_contain_text(meant.popitem()[0])
    assert labels(folder) == meant


@in_both
def test_keys_meant_for_something_else_label_nothing(page, site, folder):
    draw(folder, ["rich"])
    draw(folder, ["coded"], "validation")

    def typed(*bursts):
        for keys in bursts:
            for key in keys:
                page.keyboard.type(key)
                wait(page, 150)
            wait(page, 600)
            # The form is busy from the moment that a label is sent.
            assert page.locator("#label").get_attribute("aria-busy") is None, keys
            page.keyboard.press("Escape")

    first_chart(page, site)
    typed("m22", "mm2", "2+ NS", "unsure", "/toe\nm2", "/toe\n2 more", "a1", "j2", "k3", " 4", "as")
    assert (labels(folder), page.inner_text("h1")) == ({}, "rich")
    press_and_load(page, "1")
    ready(page)
    typed("m2")
    assert labels(folder) == {"rich": "definite"}


@in_both
def test_undo_takes_the_mark_back_and_a_comment_outlives_the_page(page, site, folder):
    draw(folder, ["plain", "rich"])
    open_chart(page, site, "plain")
    press_and_load(page, "3")
    expect(page.locator("#note .here")).to_have_text("podagra")
    page.keyboard.type("m3")
    expect(page.locator("#note [data-marked]")).to_have_text("podagra")
    wait(page)
    page.keyboard.press("u")
    wait(page)
    expect(page.locator("#hint")).to_contain_text("Took back the mark")
    page.keyboard.type("cnot sure")
    page.reload()
    expect(page.get_by_label("Comment")).to_have_value("not sure")
    assert page.locator("#note").bounding_box()["height"] > 250
    expect(page.locator(".who")).to_be_in_viewport()
    assert (labels(folder), read_spans(folder)) == ({"plain": "no"}, [])


def test_a_mark_can_be_taken_back_after_its_term_has_left_the_lexicon(page, site, folder, rerun):
    draw(folder, ["rich"])
    open_chart(page, site, "rich")
    page.keyboard.type("m3")
    expect(page.locator("#note [data-marked]")).to_have_text("podagra")
    rerun()
    page.reload()
    expect(page.locator("#outdated")).to_contain_text("You marked “podagra” as uncertain")
    page.get_by_role("button", name="Take back").click()
    expect(page.locator("#outdated")).to_be_hidden()
    assert read_spans(folder) == []


@pytest.mark.parametrize("path", ["cohort", "queue"])
def test_a_list_fits_a_small_screen(page, site, folder, path):
    draw(folder, [ODD_ID] if path == "queue" else ["plain"])
    page.set_viewport_size({"width": 360, "height": 720})
    page.goto(site.address)
    page.goto(f"{site.root}/gout/{path}")
    assert page.locator("html").evaluate("page => page.scrollWidth") == 360
