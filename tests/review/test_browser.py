"""The pages in real browsers, worked at a person's pace."""

import json
import shutil
import time
from contextlib import nullcontext, suppress

import pytest
from playwright.sync_api import Error, expect, sync_playwright
from typer.testing import CliRunner

from nlp_pheno.cli.app import app as command
from nlp_pheno.study.folder import StudyFolder
from nlp_pheno.study.labelling.labels import verdicts
from nlp_pheno.study.labelling.spans import read_spans
from tests.review.clinic import LEXICON, MARKUP, ODD_ID, draw, serving

expect.set_options(timeout=30_000)
# Longer than the pages wait for the keyboard to be still.
PAUSE = 1.1
in_both = pytest.mark.parametrize("browser", ["chromium", "firefox-esr"], indirect=True)


@pytest.fixture(scope="module")
def browser(request):
    name = getattr(request, "param", "chromium")
    path = shutil.which(name) or pytest.skip(f"needs {name} on the PATH")
    with sync_playwright() as playwright:
        if name == "chromium":
            yield playwright.chromium.launch(executable_path=path)
        else:
            yield playwright.firefox.launch(executable_path=path, channel="moz-firefox")


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(viewport={"width": 800, "height": 720}), []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
    yield page
    page.close()
    assert errors == []


def nlp_pheno(*arguments):
    result = CliRunner().invoke(command, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return result.stdout


def press_and_load(page, key):
    before = page.url
    page.keyboard.press(key)
    page.wait_for_url(lambda url: url != before)


def wait_until_ready(page):
    expect(page.locator(".verdict").first).to_have_attribute("aria-disabled", "false")


def first_chart(page, address):
    page.goto(address)
    page.get_by_role("link", name="Start reviewing").click()
    wait_until_ready(page)


def labels(folder):
    return {patient: found.label for patient, found in verdicts(folder).items()}


def label_the_queue(page):
    page.get_by_role("link", name="reviewing").focus()
    press_and_load(page, "Enter")
    given = {}
    while "/chart/" in page.url:
        patient = page.inner_text("h1")
        key, given[patient] = ("1", "definite") if patient.startswith("case") else ("3", "no")
        wait_until_ready(page)
        press_and_load(page, key)
    return given


def test_sample_label_restart_and_validate(page, tmp_path):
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

    with serving(study, "--reviewer", "Zoë") as address:
        page.goto(address)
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


def test_a_chart_by_keyboard_alone(page, folder):
    draw(folder, ["rich"])
    draw(folder, [ODD_ID], "validation")
    keys, here = page.keyboard, page.locator("#note .here")
    with serving(folder.study.path, "--reviewer", "Ann") as address:
        # A link on another site's page, as in a notebook.
        page.set_content(f'<a href="{address}">open</a>')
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
        wait_until_ready(page)

        press_and_load(page, "1")
        expect(page.locator(".note-text")).to_contain_text(MARKUP)
        assert page.locator("img").count() == 0
        press_and_load(page, "u")
        expect(page.locator("h1")).to_have_text("rich")
        wait_until_ready(page)
        press_and_load(page, "2")
        wait_until_ready(page)
    keys.type("clast words")
    keys.press("Escape")
    keys.press("3")
    expect(page.locator("#error")).to_contain_text("The label was not saved")
    expect(page.get_by_label("Comment")).to_have_value("last words")
    [(patient, found)] = verdicts(folder).items()
    assert (patient, found.label, found.readings[0].comment) == ("rich", "possible", "2 visits,\n2+ NS")
    assert [(span["start"], span["status"]) for span in read_spans(folder)] == [(7, "uncertain")]


@in_both
def test_a_repeated_key_or_click_labels_and_undoes_one_chart(page, folder):
    draw(folder, ["rich", "plain", "coded", ODD_ID])
    with serving(folder.study.path, "--reviewer", "Ann") as address:
        first_chart(page, address)
        meant = {}
        for gap, act in [(0.3, "key"), (0.7, "key"), (0.3, "click")]:
            meant[page.inner_text("h1")] = "no"
            box = page.locator(".verdict").nth(2).bounding_box()
            for pause in (gap, PAUSE):
                # Firefox's driver fails on a second click that falls between two pages.
                with suppress(Error) if pause == PAUSE else nullcontext():
                    page.keyboard.press("3") if act == "key" else page.mouse.click(box["x"] + 9, box["y"] + 9)
                time.sleep(pause)
            expect(page.locator("form.undo")).to_contain_text(f"Saved no for {list(meant)[-1]}")
            wait_until_ready(page)
            assert labels(folder) == meant
        for pause in (0.5, PAUSE):
            page.keyboard.press("u")
            time.sleep(pause)
        expect(page.locator(".taken")).to_contain_text(meant.popitem()[0])
        assert labels(folder) == meant


@in_both
def test_keys_meant_for_something_else_label_nothing(page, folder):
    draw(folder, ["rich"])
    draw(folder, ["coded"], "validation")

    def typed(*bursts):
        for keys in bursts:
            page.keyboard.type(keys, delay=60)
            time.sleep(0.6)
            page.keyboard.press("Escape")

    with serving(folder.study.path, "--reviewer", "Ann") as address:
        first_chart(page, address)
        typed("m22", "mm2", "2+ NS", "unsure", "/toe\nm2", "/toe\n2 more")
        assert labels(folder) == {}
        press_and_load(page, "1")
        wait_until_ready(page)
        typed("m2")
        assert labels(folder) == {"rich": "definite"}


@in_both
def test_undo_takes_the_mark_back_and_a_comment_outlives_the_page(page, folder):
    draw(folder, ["plain"])
    draw(folder, ["rich"])
    with serving(folder.study.path, "--reviewer", "Ann") as address:
        page.goto(address)
        page.get_by_role("link", name="plain").click()
        wait_until_ready(page)
        press_and_load(page, "3")
        expect(page.locator("#note .here")).to_have_text("podagra")
        page.keyboard.type("m3")
        expect(page.locator("#note [data-marked]")).to_have_text("podagra")
        time.sleep(PAUSE)
        page.keyboard.press("u")
        expect(page.locator("#hint")).to_contain_text("Took back the mark")
        page.keyboard.type("cnot sure")
        page.reload()
        expect(page.get_by_label("Comment")).to_have_value("not sure")
        assert page.locator("#note").bounding_box()["height"] > 250
        expect(page.locator(".who")).to_be_in_viewport()
    assert (labels(folder), read_spans(folder)) == ({"plain": "no"}, [])
