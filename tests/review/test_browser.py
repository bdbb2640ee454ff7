import json
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright
from typer.testing import CliRunner

from nlp_pheno.cli.app import app as command
from nlp_pheno.study.folder import StudyFolder
from nlp_pheno.study.labelling.labels import verdicts
from nlp_pheno.study.labelling.spans import read_spans
from tests.review.clinic import LEXICON, MARKUP, ODD_ID, draw

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on the PATH")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(viewport={"width": 1280, "height": 800}), []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
    yield page
    page.close()
    assert errors == []


@contextmanager
def serving(study, *options):
    """Yield the address. The server is killed without warning, and must have logged nothing."""
    arguments = [sys.executable, "-m", "nlp_pheno", "review", study, *options]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        try:
            address = server.stdout.readline().split()[1]
            server.stdout.readline()
            yield address
        finally:
            server.kill()
        assert server.stdout.read() == ""


def nlp_pheno(*arguments):
    result = CliRunner().invoke(command, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return result.stdout


def press_and_load(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def label_the_queue(page):
    page.get_by_role("link", name="reviewing").focus()
    press_and_load(page, "Enter")
    given = {}
    while "/chart/" in page.url:
        patient = page.inner_text("h1")
        key, given[patient] = ("1", "definite") if patient.startswith("case") else ("3", "no")
        press_and_load(page, key)
    return given


def test_sample_label_restart_train_and_validate(page, tmp_path):
    study, notes, lexicon = tmp_path / "study", tmp_path / "notes.csv", tmp_path / "gout.yaml"
    lexicon.write_text(LEXICON)
    rows = [f"case{n},2020-01-0{day},Has gout." for n in range(40) for day in range(1, 3 + n % 3)]
    rows += [f"well{n},2020-01-0{day},No gout." for n in range(40) for day in range(1, 3 + n % 3)]
    notes.write_text("\n".join(["patient_id,date,text", *rows]))
    nlp_pheno("run", notes, "-p", lexicon, "-o", study, "--workers", 1)
    nlp_pheno("sample", study, "-n", 24)
    with serving(study) as address:
        page.goto(address)
        assert address.startswith("http://127.0.0.1:")
        assert "token" not in page.url
        page.get_by_label("Your name").fill("Zoë")
        press_and_load(page, "Enter")
        given = label_the_queue(page)
    assert len(given) == 24
    assert {patient: found.label for patient, found in verdicts(StudyFolder(study).phenotype()).items()} == given

    with serving(study, "--reviewer", "Zoë") as address:
        page.goto(address)
        listed = zip(*(page.locator(cell).all_inner_texts() for cell in ("tbody a", "tbody .tag")), strict=True)
        assert dict(listed) == given
        nlp_pheno("train", study)
        nlp_pheno("sample", study, "-n", 8)
        page.reload()
        assert len(label_the_queue(page)) == 8
        page.get_by_role("link", name="Cohort").click()
        page.locator("tbody a").first.click()
        expect(page.locator("h1")).to_contain_text("case")
    validation = json.loads(nlp_pheno("validate", study, "--format", "json"))
    assert validation["review_modes"] == {"readings hidden": 8}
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
        keys.type("c2 visits, sure\n")
        assert verdicts(folder) == {}

        press_and_load(page, "1")
        expect(page.locator(".note-text")).to_contain_text(MARKUP)
        assert page.locator("img").count() == 0
        press_and_load(page, "u")
        expect(page.locator("h1")).to_have_text("rich")
        press_and_load(page, "2")
    keys.type("clast words\n3")
    expect(page.locator("#error")).to_contain_text("The label was not saved")
    expect(page.get_by_label("Comment")).to_have_value("last words")
    [(patient, found)] = verdicts(folder).items()
    assert (patient, found.label, found.readings[0].comment) == ("rich", "possible", "2 visits, sure")
    assert [(span["start"], span["status"]) for span in read_spans(folder)] == [(7, "uncertain")]
