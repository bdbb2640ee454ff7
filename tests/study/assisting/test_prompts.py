"""What is sent of a chart, and which answers count."""

import json
from dataclasses import replace

import pytest

from nlp_pheno import Study
from nlp_pheno.study.assisting.answers import checked_answer
from nlp_pheno.study.assisting.instructions import task_of
from nlp_pheno.study.assisting.prompts import ChartText
from nlp_pheno.study.records.chart import read_charts
from tests.extracts import write_extract, write_lexicon
from tests.study.assisting.clinic import DENIED, HOSTILE, LEXICON, LONG, QUIET, RICH


@pytest.fixture(scope="module")
def charts(finished_clinic):
    found = read_charts(finished_clinic.folder.phenotype(), [RICH, DENIED, QUIET, LONG, HOSTILE], readings=False)
    return {chart.patient_id: ChartText(chart) for chart in found}


@pytest.mark.parametrize(
    ("patient", "written", "sent"),
    [
        ("7654321", "MRN7654321, 007654321, 7654321_scan", "MRN[id], [id], [id]_scan"),
        ("007654321", "7654321", "[id]"),
        ("MR70026", "mr70026", "[id]"),
        ("7654321", "17654321 and 76543210", "17654321 and 76543210"),
    ],
)
def test_an_id_is_removed_however_it_is_written(finished_clinic, patient, written, sent):
    (chart,) = read_charts(finished_clinic.folder.phenotype(), [QUIET], readings=False)
    assert ChartText(replace(chart, patient_id=patient))._defused(written) == sent


def test_the_definition_has_the_title_and_the_guidance(finished_clinic):
    told = task_of(finished_clinic.folder.phenotype().lexicon()).instructions
    assert "Condition: gouty arthritis.\nGuidance for reviewers: One attack is enough.\n" in told


def test_a_chart_is_dated_entries_with_no_id_and_no_reading(charts):
    assert charts[RICH].prompt(8000).message("gout").splitlines() == [
        "<chart>",
        "The record has 2 notes. Only parts of notes are shown.",
        "",
        "Passages from notes:",
        "- 2020-01-05:",
        "  Record [id]. Has gout in the left toe. Her mother had podagra.",
        "- 2021-03-01:",
        "  It’s “much better” –  no pain",
        "  since the podagra eased.",
        "",
        "Codes and problems:",
        "- 2020-01-05, 2020-02-05, Billing code (ICD-10-CM): M10.9 Gout, unspecified",
        "",
        "Drugs:",
        "- 2020-01-06: Allopurinol 100 mg",
        "",
        "Lab results:",
        "- 2020-01-05: Urate 9.1 mg/dL",
        "</chart>",
        "Does this patient have gout?",
    ]


def test_a_rejected_mention_is_sent_and_so_is_text_with_no_term(charts):
    assert "\n  Denies gout.\n" in charts[DENIED].prompt(8000).message("gout")
    assert "\n  Sore throat for two days.\n" in charts[QUIET].prompt(8000).message("gout")


def test_a_cut_is_stated_and_keeps_the_latest_and_the_unusual(charts):
    whole, cut = charts[LONG].prompt(8000), charts[LONG].prompt(1500)
    assert not whole.was_cut and "cut to fit" not in whole.chart and len(whole.entries) == 9
    assert cut.was_cut and "Passages from notes (cut to fit: 3 of 9 are shown):" in cut.chart
    assert len(cut.chart.partition("shown):\n")[2]) <= 1500
    assert all(words in cut.chart for words in ("week 0", "week 7", "podagra was a mistake"))


def test_a_note_cannot_close_the_chart_or_forge_an_entry(charts):
    text = charts[HOSTILE].prompt(8000).message("gout")
    assert text.count("</chart>") == 1 and "</s>" not in text and "[INST]" not in text
    assert [line for line in text.splitlines() if line.startswith(("-", "Codes"))] == ["- 2020-04-04:"]


def checked(charts, label, quotes, patient=RICH, budget=8000):
    reply = json.dumps({"label": label, "quotes": quotes, "reason": "Plain\x1b[2J\nenough."})
    return checked_answer(reply, charts[patient].prompt(budget))


@pytest.mark.parametrize(
    "quote",
    [
        "Has gout in the left toe.",
        "has GOUT",
        'It\'s "much better" - no pain since',
        "M10.9",
        "Allopurinol 100 mg",
        "2020-01-05: Urate 9.1 mg/dL",
    ],
)
def test_a_quote_may_differ_only_as_copying_makes_it(charts, quote):
    answer = checked(charts, "definite", [quote])
    assert (answer.label, answer.quotes, answer.reason) == ("definite", [quote], "Plain?[2J enough.")


@pytest.mark.parametrize("label", ["definite", "no"])
@pytest.mark.parametrize(
    "quote",
    [
        "Has gout in the right toe",
        "Denies gout",
        "Has gout ... left toe",
        "other had podagra",
        "Urate 9",
        "1 mg/dL",
        "Does this patient have gout?",
    ],
)
def test_one_quote_that_is_not_in_the_chart_voids_the_answer(charts, label, quote):
    answer = checked(charts, label, ["Has gout", quote])
    assert (answer.label, answer.quotes, answer.reason) == ("", [], "A quote is not in the chart.")


def test_a_quote_from_what_was_cut_is_not_in_the_chart(charts):
    assert checked(charts, "definite", ["Has gout, week 2"], LONG).label == "definite"
    assert checked(charts, "definite", ["Has gout, week 2"], LONG, 1500).label == ""


@pytest.mark.parametrize("quotes", [[], [""], ["the"], ["Passages from notes"], ["2020-01-05"]])
def test_definite_needs_a_quote_of_the_record_itself(charts, quotes):
    assert checked(charts, "definite", quotes).label == ""
    assert checked(charts, "no", quotes).label == "no"


@pytest.mark.parametrize(
    "content",
    [
        "",
        "Yes, gout.",
        '{"label": "no", "quotes": [], "reason": "cut',
        '{"label": "yes", "quotes": [], "reason": ""}',
        '{"label": "no", "quotes": "Has gout", "reason": ""}',
        '{"label": "no"}',
        "[]",
    ],
)
def test_malformed(charts, content):
    answer = checked_answer(content, charts[RICH].prompt(8000))
    assert answer.label == "" and "malformed" in answer.reason


@pytest.mark.parametrize("form", ["```json\n%s\n```", '<think>{"label": "definite"}?\nNo.</think>\n%s'])
def test_a_code_fence_thoughts_and_capitals_are_no_fault(charts, form):
    content = form % '{"label": "No", "quotes": [], "reason": ""}'
    assert checked_answer(content, charts[QUIET].prompt(8000)).label == "no"


def test_a_drug_that_outlasts_the_study_window_is_not_said_to_stop(tmp_path):
    drugs = ["patient_id|date|end_date|name|status", "a|2020-01-01|2024-05-05|Allopurinol|stopped"]
    data = write_extract(tmp_path / "data", medications=drugs, diagnoses=["patient_id|date|code", "a|2020-01-01|M10.9"])
    study = Study(tmp_path / "study")
    study.run(data, write_lexicon(tmp_path, LEXICON), until="2022-12-31")
    (chart,) = read_charts(study.folder.phenotype(), ["a"], readings=False)
    assert ChartText(chart).prompt(8000).chart.endswith("2020-01-01: Allopurinol; at least until 2022-12-31")
