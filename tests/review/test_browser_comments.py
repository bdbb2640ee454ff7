"""Nothing that is typed in a real browser is lost, and an outdated page takes no label."""

import csv
import random

import pytest
from playwright.sync_api import expect

from nlp_pheno import Study
from nlp_pheno.study.labelling.comments import read_comments
from nlp_pheno.study.labelling.labels import add_label
from tests.review.browsers import in_both, loaded, open_chart, press_and_load, ready, wait
from tests.review.clinic import MARKUP, draw


def exported(folder, history=False):
    path = folder.study.path.parent / "export.csv"
    Study(folder.study.path).export_labels(path, history=history)
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def labels(folder):
    return [(row["label"], row["comment"]) for row in exported(folder)]


def box(page):
    return page.get_by_label("Comment")


def saving(page):
    return page.expect_response(lambda response: response.url.endswith("/comment") and response.ok)


def save(page, text):
    page.bring_to_front()
    with saving(page):
        page.keyboard.type(f"c{text}")
        wait(page)
    page.keyboard.press("Escape")


def label_into_conflict(page, key):
    page.keyboard.press(key)
    wait(page)
    expect(page.locator("dialog")).to_be_visible()


@pytest.fixture
def two(tabs, site, folder):
    draw(folder, ["plain"])
    pages = tabs(), tabs()
    for page in pages:
        open_chart(page, site, "plain")
    return pages


@in_both
def test_a_reload_of_the_other_tab_shows_the_comment(two):
    first, second = two
    for text, whole in [("tophi", "tophi"), (" in 2014", "tophi in 2014")]:
        with saving(first):
            box(first).press_sequentially(text)
            wait(first)
        for _ in range(2):
            second.reload()
            expect(box(second)).to_have_value(whole)
    with saving(second):
        box(second).press_sequentially(" or 2015")
        wait(second)
    first.reload()
    expect(box(first)).to_have_value("tophi in 2014 or 2015")


@in_both
def test_comments_from_two_tabs_and_one_added_after_the_label_are_exported(two, site, folder):
    first, second = two
    save(first, "one")
    save(second, "two")
    press_and_load(first, "2")
    assert labels(folder) == [("possible", "one\ntwo")]
    # The same label raises no question.
    press_and_load(second, "2")
    open_chart(first, site, "plain")
    save(first, ", three")
    assert labels(folder) == [("possible", "one\ntwo, three")]


@in_both
@pytest.mark.parametrize(("choice", "stands"), [("Keep definite", "definite"), ("Replace it with no", "no")])
def test_either_answer_to_the_question_keeps_both_comments(two, folder, choice, stands):
    first, second = two
    save(first, MARKUP)
    press_and_load(first, "1")
    save(second, "two")
    label_into_conflict(second, "3")
    expect(second.locator("blockquote")).to_contain_text(MARKUP)
    place = second.locator("dialog").bounding_box()
    assert (place["x"] + place["width"] / 2, place["y"] + place["height"] / 2) == pytest.approx((400, 360), abs=2)
    with second.expect_event("load"):
        second.get_by_role("button", name=choice).click()
    assert labels(folder) == [(stands, f"{MARKUP}\ntwo")]


@in_both
def test_two_people_who_settle_at_once_keep_both_comments(tabs, site, folder):
    draw(folder, ["plain"], twice=True)
    add_label(folder, "plain", "no", "Cy")
    add_label(folder, "plain", "definite", "Di")
    ann, bob = tabs(), tabs(apart=True)
    site.admit(bob)
    bob.goto(f"{site.root}/reviewer")
    bob.get_by_label("Your name").fill("Bob")
    press_and_load(bob, "Enter")
    for page, text in [(ann, "one"), (bob, "two")]:
        open_chart(page, site, "plain", "settle")
        save(page, text)
    press_and_load(ann, "2")
    label_into_conflict(bob, "3")
    press_and_load(bob, "Enter")
    expect(bob.locator(".opinions p").last).to_have_text("Ann settled on possible one Bob: two")
    assert labels(folder)[-1] == ("possible", "one\nBob: two")


@in_both
def test_a_chart_from_before_a_run_asks_for_a_reload_and_keeps_its_comment(page, site, folder, rerun):
    draw(folder, ["rich"])
    open_chart(page, site, "rich")
    rerun()
    save(page, "podagra twice")
    page.keyboard.press("1")
    wait(page)
    expect(page.locator("#error")).to_contain_text("The label was not saved. The study has been run again")
    assert labels(folder) == []
    page.reload()
    ready(page)
    press_and_load(page, "1")
    assert labels(folder) == [("definite", "podagra twice")]


def test_leaving_the_box_or_the_page_saves_at_once(page, site, folder):
    draw(folder, ["plain"])
    open_chart(page, site, "plain")
    page.keyboard.type("cone")
    page.keyboard.press("Escape")
    until_stored(page, folder, "one")
    page.keyboard.press("c")
    # The longest comment, in characters of three bytes.
    page.keyboard.insert_text("痛" * 9997)
    page.goto(f"{site.root}/gout/queue")
    until_stored(page, folder, "one" + "痛" * 9997)


def test_text_typed_while_the_server_is_down_is_saved_after_the_restart(page, site, folder):
    draw(folder, ["plain"])
    open_chart(page, site, "plain")
    site.stop()
    page.keyboard.type("cunsent")
    wait(page)
    expect(page.locator("#error")).to_contain_text("The comment was not saved")
    with page.expect_event("dialog") as asked:
        page.on("dialog", lambda dialog: dialog.accept())
        page.reload()
    assert asked.value.type == "beforeunload"
    site.start(folder)
    with saving(page):
        open_chart(page, site, "plain")
    assert [row["comment"] for row in exported(folder, history=True)] == ["unsent"]


@pytest.mark.parametrize(("browser", "seed"), [("chromium", 0), ("firefox-esr", 1)], indirect=["browser"])
def test_two_tabs_worked_at_random_lose_nothing(two, site, folder, seed):
    rng, words, saved, label = random.Random(seed), [], [], ""
    actions = ["save", "type", "type", "reload", "reload", "label", "restart"] * 3
    rng.shuffle(actions)
    for action in [*actions, "label"]:
        page = rng.choice(two)
        if action in ("save", "type"):
            words.append(f"w{len(words)}.")
            box(page).focus()
            page.keyboard.press("Control+End")
            page.keyboard.insert_text(rng.choice(" \n") + words[-1])
            if action == "save":
                saved.append(box(page).input_value().strip())
                wait(page)
                until_stored(page, folder, words[-1])
        elif action == "reload":
            page.reload()
            loaded(page)
        elif action == "restart":
            site.start(folder)
            site.admit(page)
        else:
            label = give_label(page, site, rng, label)
    for page in two:
        give_label(page, site, rng, label, same=True)
    [(found, comment)] = labels(folder)
    assert (found, set(comment.split())) == (label, set(words))
    assert set(saved) <= {row["comment"] for row in exported(folder, history=True)}


def until_stored(page, folder, word):
    for _ in range(600):
        if word in read_comments(folder).typed("plain", "Ann").text:
            return
        page.wait_for_timeout(50)
    pytest.fail(f"{word} was not saved")


def give_label(page, site, rng, standing, same=False):
    """Label the chart, answer any question at random, and open the chart again. Returns the label that stands."""
    label = standing if same else rng.choice(["definite", "possible", "no"])
    wait(page)
    page.locator(f".verdict[value={label}]").click()
    page.locator("dialog[open], .sheet").wait_for()
    if page.locator("dialog[open]").count():
        label = rng.choice([standing, label])
        with page.expect_event("load"):
            page.get_by_role("button", name=f"Keep {label}" if label == standing else f"with {label}").click()
    page.goto(site.chart("plain"))
    loaded(page)
    return label


def test_an_unsaved_comment_is_saved_with_no_further_action_once_the_server_is_back(page, site, folder):
    draw(folder, ["plain"])
    open_chart(page, site, "plain")
    site.stop()
    page.keyboard.type("cunsent")
    wait(page)
    expect(page.locator("#error")).to_contain_text("The comment was not saved")
    site.start(folder)
    site.admit(page)
    with saving(page):
        wait(page)
        wait(page)
    assert [row["comment"] for row in exported(folder, history=True)] == ["unsent"]
