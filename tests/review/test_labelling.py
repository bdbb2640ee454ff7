import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from nlp_pheno.errors import UserError
from nlp_pheno.study.labelling.label_files import import_labels
from nlp_pheno.study.labelling.labels import verdicts
from nlp_pheno.study.labelling.spans import read_spans
from tests.review.clinic import NOTES, Reviewer, attributes, draw, run_clinic, start, texts


def test_a_label_is_stored_and_the_next_chart_opens(ann, folder):
    draw(folder, ["rich", "plain"])
    page = ann.label("rich", "possible", " one\r\ntwo ")
    [entry] = verdicts(folder)["rich"].readings
    assert (entry.label, entry.reviewer, entry.comment, entry.purpose) == ("possible", "Ann", "one\ntwo", "training")
    assert texts(page, "h1, .progress") == ["1 of 2 labelled", "plain"]


@pytest.mark.parametrize(
    ("patient", "label", "comment", "status"),
    [("rich", "maybe", "", 400), ("rich", "no", "x" * 10_001, 400), ("plain", "no", "", 404)],
    ids=["unknown label", "long comment", "not drawn"],
)
def test_a_bad_label_is_refused(ann, folder, patient, label, comment, status):
    draw(folder, ["rich"])
    assert ann.label(patient, label, comment).status_code == status
    assert verdicts(folder) == {}


def test_a_page_opened_under_another_name_cannot_label(ann, folder):
    draw(folder, ["rich"])
    ann.post("/reviewer", data={"name": "Cy"})
    assert ann.label("rich", "no").status_code == 409


def test_a_name_in_another_case_is_the_same_reviewer(app, ann, folder):
    assert texts(Reviewer(app, folder, " ann ").get("/gout/queue"), ".who") == ["Ann"]


def test_undo_takes_back_ones_own_label_and_keeps_its_comment_at_hand(ann, bob, folder):
    draw(folder, ["rich", "plain"])
    ann.label("rich", "no", "hmm")
    bob.label("plain", "no")
    assert texts(ann.undo(), "h1, textarea") == ["rich", "hmm"]
    assert list(verdicts(folder)) == ["plain"]


def test_undo_sent_twice_takes_back_one_label(ann, folder):
    draw(folder, ["rich", "plain"])
    ann.label("rich", "no")
    entry = attributes(ann.label("plain", "no"), ".undo button")[0]["value"]
    assert [ann.post("/gout/undo", data={"entry": entry}).status_code for _ in range(2)] == [200, 409]
    assert list(verdicts(folder)) == ["rich"]


def test_two_reviewers_are_handed_different_charts(ann, bob, folder):
    draw(folder, ["rich", "plain"])
    assert {texts(reviewer.get("/gout/next"), "h1")[0] for reviewer in (ann, bob)} == {"rich", "plain"}


def test_two_reviewers_at_once_lose_nothing(ann, bob, folder):
    patients = [f"p{number}" for number in range(15)]
    draw(folder, patients)
    with ThreadPoolExecutor() as pool:
        for who in (ann, bob):
            pool.submit(lambda who=who: [who.label(each, "no", follow_redirects=False) for each in patients])
    assert {patient: len(found.readings) for patient, found in verdicts(folder).items()} == dict.fromkeys(patients, 2)


def test_a_disagreement_is_settled_and_both_readings_stay(ann, bob, folder):
    draw(folder, ["rich"], "validation", twice=True)
    ann.label("rich", "definite", "podagra twice")
    bob.label("rich", "no")
    assert texts(bob.get("/gout/next-disagreement"), ".opinions p") == ["Ann definite podagra twice", "Bob no"]
    assert bob.label("rich", "definite").status_code == bob.undo().status_code == 409
    bob.label("rich", "possible", page="settle")
    found = verdicts(folder)["rich"]
    assert (found.label, [entry.label for entry in found.readings]) == ("possible", ["definite", "no"])
    bob.undo()
    assert verdicts(folder)["rich"].label is None


def test_imported_labels_that_disagree_can_be_settled(ann, folder, tmp_path):
    (tmp_path / "labels.csv").write_text("patient_id,label,reviewer\nrich,no,Cy\nrich,definite,Di\nplain,no,Cy\n")
    import_labels(folder, tmp_path / "labels.csv")
    assert texts(ann.get("/gout/settle"), "tbody a") == ["rich"]
    ann.label("rich", "definite", page="settle")
    assert verdicts(folder)["rich"].label == "definite"


def test_a_misread_span_keeps_its_note_through_a_rerun(ann, folder, tmp_path):
    draw(folder, ["rich"])
    note = ann.ask("rich", "misread", note=0, at=17, term=0, status="affirmed")
    assert texts(note, "summary b") == ["You marked it affirmed."]
    run_clinic(tmp_path, NOTES[1:])
    [span] = read_spans(folder)
    assert (span["text"], span["text"][span["start"] : span["end"]]) == (NOTES[0][3], "gout")
    assert [span[key] for key in ("phenotype", "concept", "status", "read_as")] == [
        "gout",
        "gout",
        "affirmed",
        "family",
    ]


def test_each_reviewers_mark_is_kept_until_they_take_it_back(ann, bob, folder):
    draw(folder, ["rich"])
    ann.ask("rich", "misread", note=0, term=0, status="none")
    bob.ask("rich", "misread", note=0, term=0, status="negated")
    assert [(span["status"], span["also"]) for span in read_spans(folder)] == [("negated", ["none"])]
    bob.ask("rich", "misread", note=0, term=0, status="family")
    assert [(span["status"], span["also"]) for span in read_spans(folder)] == [("none", [])]


@pytest.mark.parametrize(("stored", "message"), [({"format": 2}, "later nlp-pheno"), ({"format": 1}, "damaged")])
def test_a_span_that_cannot_be_read_is_named(folder, stored, message):
    (folder.path / "misread").mkdir()
    (folder.path / "misread" / "span.json").write_text(json.dumps(stored))
    with pytest.raises(UserError, match=message):
        read_spans(folder)


def test_a_label_from_another_tab_is_not_replaced_unasked(ann, folder):
    draw(folder, ["rich"])
    ann.label("rich", "no", "first tab")
    question = ann.label("rich", "definite")
    assert (question.status_code, texts(question, "blockquote")) == (412, ["first tab"])
    assert verdicts(folder)["rich"].label == "no"


def test_two_people_settling_one_chart_are_told(ann, bob, folder):
    draw(folder, ["rich"], twice=True)
    ann.label("rich", "definite")
    bob.label("rich", "no")
    tries = [(ann, "possible", "one"), (bob, "no", "two"), (bob, "possible", "")]
    assert [who.label("rich", *given, page="settle").status_code for who, *given in tries] == [200, 412, 200]
    assert texts(ann.chart("rich", "settle"), ".opinions p")[-1] == "Ann settled on possible one Bob: two"


def test_a_page_from_before_a_run_can_neither_label_nor_settle(ann, bob, folder, rerun):
    draw(folder, ["rich", "plain"], twice=True)
    ann.label("rich", "definite")
    bob.label("rich", "no")
    old = attributes(ann.chart("plain"), "[name=version]")[0]["value"]
    rerun()
    assert ann.label("plain", "no", version=old).status_code == 409
    assert ann.label("rich", "no", page="settle", version=old).status_code == 409
    assert {patient: found.label for patient, found in verdicts(folder).items()} == {"rich": None}


def test_a_label_and_its_comment_are_saved_during_a_run(ann, folder):
    draw(folder, ["rich"])
    record = folder.study.record()
    old, record.phenotypes["gout"].complete = record.phenotypes["gout"].tables_hash, False
    record.phenotypes["gout"].tables_hash = "next"
    folder.study.save(record)
    ann.label("rich", "no", "meanwhile", version=old)
    assert verdicts(folder)["rich"].readings[0].comment == "meanwhile"


def test_a_mark_on_a_lost_mention_is_its_reviewers_alone_and_hidden_with_the_readings(ann, bob, folder, rerun):
    draw(folder, ["rich"])
    ann.ask("rich", "misread", note=0, term=1, status="negated")
    assert texts(ann.chart("rich"), "#outdated") == []
    rerun()
    span = attributes(ann.chart("rich"), "#outdated button")[0]["value"]
    for other in (bob, Reviewer(start(folder, hide_readings=True), folder, "Ann")):
        assert texts(other.chart("rich"), "#outdated") == []
    bob.ask("rich", "unmark", span=span)
    assert len(read_spans(folder)) == 1


def test_undoing_two_labels_keeps_both_comments_through_a_restart(ann, folder):
    draw(folder, ["rich", "plain"])
    for patient in ("rich", "plain"):
        ann.label(patient, "no", f"about {patient}")
    ann.undo()
    ann.undo()
    again = Reviewer(start(folder), folder, "Ann")
    assert [texts(again.chart(patient), "textarea") for patient in ("rich", "plain")] == [
        ["about rich"],
        ["about plain"],
    ]
