"""The whole record: every drug and test, in the chart, its search and timeline, and the audit."""

import datetime
import json
import re
import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

from nlp_pheno import Study
from nlp_pheno.reports.audit.text import audit_text
from nlp_pheno.study.records.chart import read_chart
from tests.review.clinic import MARKUP, Reviewer, attributes, draw, serving, start, texts

LEXICON = """
name: gout
concepts:
  gout: {terms: [gout]}
  sugar: {use: glucose, role: supporting, measurement: {abnormal: {at_least: 200}}}
  sight: {use: visual_acuity, role: supporting}
  sugar_drug: {use: biguanides, role: supporting}
codes: {icd10cm: ["M10.*"], snomed: ["90560007"]}
"""
DAYS = [str(datetime.date(2010, 1, 1) + datetime.timedelta(day)) for day in range(2600)]
PARTS = ("Lids", "Conjunctiva", "Cornea", "Iris", "Lens", "Vitreous", "Disc", "Macula", "Vessels", "Periphery")
CELL = "\t" + "Normal and quiet " * 4
EXAM = "Slit Lamp Exam\n\tRight\tLeft\n" + "".join(f"{part}{CELL}{CELL}\n" for part in PARTS)
TABLES = {
    "medications": [
        "patient_id date end_date code name route status".split(),  # noqa: SIM905
        ("a", "2020-01-01", "2020-07-01", "6809", None, "oral", "Discontinued"),
        ("a", "2020-01-01", "2020-07-01", "6809", None, "oral", "active"),
        ("a", "2020-03-01", "ongoing", None, "Aspart pump", None, "active"),
        ("a", "2020-04-01", None, None, "Allopurinol", None, "held"),
        ("a", "2020-04-01", None, None, MARKUP, MARKUP, MARKUP),
        ("ghost", "2020-04-01", None, None, "Allopurinol", None, "cancelled"),
        *(("long", "2020-01-01", None, None, f"Drug number {number}", None, None) for number in range(60)),
    ],
    "labs": [
        "patient_id date code name value unit flag status".split(),  # noqa: SIM905
        ("a", "2020-01-01", "2345-7", "Glucose", "5", "mmol/L", None, "final"),
        ("a", "2020-02-01", "2345-7", "Glucose", "HIGH", None, None, "final"),
        ("a", "2021-01-01", "2345-7", "Glucose", "250", "mg/dL", "H", "final"),
        ("a", "2020-01-01", None, "Urine glucose", "30", "mg/dL", None, None),
        ("a", "2020-01-01", None, "Potassium", "hemolyzed", "mmol/L", None, None),
        ("a", "2020-01-01", None, "C-peptide", "<0.10", "ng/mL", None, None),
        ("a", "2020-01-01", None, "LAB-4471", MARKUP, None, MARKUP, None),
        ("a", "2020-01-01", None, "Visual acuity OD", "20/200", None, None, None),
        *(
            ("long", day, None, "Sodium", f"odd {n}" if n % 2 else "140", None, None, None)
            for n, day in enumerate(DAYS)
        ),
    ],
    "diagnoses": [
        "patient_id encounter_id date system code description".split(),  # noqa: SIM905
        ("a", "e1", "2020-01-01", "snomed", "90560007", "Gout (disorder)"),
        ("a", "e1", "2020-01-01", "icd10cm", "E10.9", "the clerk's own words"),
        ("long", "e2", "2020-01-01", "snomed", "90560007", None),
        *(("long", None, day, "icd10cm", "I10", None) for day in DAYS[:40]),
    ],
    "notes": [
        ("patient_id", "date", "text"),
        ("a", "2020-06-01", "Has gout. Glucose 333 mg/dL. Near VA 20/30 OD."),
        ("eyes", "2020-06-01", EXAM),
    ],
}
FRAMES = {name: pd.DataFrame(rows, columns=head, dtype="string") for name, (head, *rows) in TABLES.items()}


def run(place, lexicon=LEXICON, data=FRAMES, **options):
    (place / "gout.yaml").write_text(lexicon)
    study = Study(place / "study")
    study.run(data, place / "gout.yaml", workers=1, return_scores=False, **options)
    return study


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return run(tmp_path_factory.mktemp("record"))


@pytest.fixture
def folder(study, tmp_path):
    shutil.copytree(study.folder.path, tmp_path / "copy")
    return Study(tmp_path / "copy").folder.phenotype()


def test_every_row_is_plain_data_with_the_lexicons_first(folder):
    items = read_chart(folder, "a", readings=True).items
    assert [(item.title, item.concepts, [row.supplied or row.status for row in item.rows]) for item in items] == [
        ("biguanide (RxNorm 6809)", ["sugar_drug"], ["Discontinued", "active"]),
        ("Glucose", ["sugar"], ["5 mmol/L", "HIGH", "250 mg/dL"]),
        ("Visual acuity OD", ["sight"], ["20/200"]),
        (MARKUP, [], [MARKUP]),
        ("Allopurinol", [], ["held"]),
        ("Aspart pump", [], ["active"]),
        ("C-peptide", [], ["<0.10 ng/mL"]),
        ("Potassium", [], ["hemolyzed"]),
        ("Unidentified LAB-4471", [], [MARKUP]),
        ("Urine glucose", [], ["30 mg/dL"]),
    ]
    assert items[-1].refused == "its specimen is urine"


def test_what_only_charts_show_is_no_evidence_and_no_patient(study):
    assert sorted(study.patients().patient_id) == ["a", "eyes", "long"]
    assert [
        entry.description for entry in study.audit("a").entries if entry.concept == "sugar_drug" and entry.counts
    ] == ["biguanide"]
    assert study.extract().notices["labs"] == {"results with no number": 3 + len(DAYS) // 2}


@pytest.mark.parametrize(
    ("selector", "expected"),
    [
        ("#item-0 td:first-child", ["2020-01-01 to 2020-07-01"] * 2),
        # 5 mmol/L at 180.2 g/mol; and 20/200 is a visual angle of ten minutes.
        ("#item-1 td + td", ["5 mmol/L = 90.1 mg/dL final", "HIGH final", "250 mg/dL H final"]),
        ("#item-2 td + td", ["20/200 = 1 logMAR"]),
        ("#left-out td + td", ["held cancelled or not done"]),
        (".coded:has(mark.code)", ["Billed 90560007 Gout (disorder) SNOMED CT · gout"]),
        (".other", ["E10.9 Type 1 diabetes mellitus without complications"]),
        (".lane .span title", ["2020-01-01 to 2020-07-01"]),
        (".plotted .abnormal title", ["2020-01-01: 1 logMAR", "2020-06-01: 333 mg/dL", "2021-01-01: 250 mg/dL"]),
        ("img", []),
    ],
)
def test_the_chart(ann, folder, selector, expected):
    draw(folder, ["a"])
    assert texts(ann.chart("a"), selector) == expected


def test_one_patients_words_for_a_code_are_not_shown_for_another(folder):
    assert [coded.description for coded in read_chart(folder, "long", True).coded if coded.is_listed] == [None]


def test_a_validation_chart_plots_lab_rows_alone_and_judges_none(ann, folder):
    draw(folder, ["a"], "validation")
    chart = ann.chart("a")
    assert texts(chart, ".plotted title") == [
        "2020-01-01: 90.1 mg/dL",
        "2021-01-01: 250 mg/dL",
        "2020-01-01: 1 logMAR",
    ]
    for response in (chart, ann.ask("a", "search", words="glucose, 6809"), ann.ask("a", "rows", item=1, start=0)):
        assert re.findall("sugar|sight|normal|limit|specimen|affirmed|counted", response.text) == []


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("PUMP", {"pump"}),
        ("hemol, held", {"hemol", "held"}),
        ("2345-7", {"2345-7"}),
        ("disorder, e10.9", {"disorder", "E10.9"}),
        ("<img", {"<img"}),
        ("sodium", set()),
        (",", set()),
    ],
)
def test_search_covers_drugs_tests_and_codes(ann, folder, words, expected):
    draw(folder, ["a"])
    found = ann.ask("a", "search", words=words)
    assert (set(texts(found, "mark")), texts(found, "img")) == (expected, [])


@pytest.mark.parametrize(("words", "expected"), [("", DAYS), ("odd", DAYS[1::2])])
def test_a_long_test_gives_every_row_once_page_by_page(ann, folder, words, expected):
    draw(folder, ["long"])
    first = ann.ask("long", "search", words=words) if words else ann.chart("long")
    table = next(each for each in LexborHTMLParser(first.text).css("table") if each.css(".more"))
    days = [cell.text() for cell in table.css("td:first-child:not([colspan])")]
    assert table.css_first(".more").text() == f"Show more: {len(expected) - len(days):,} rows left"
    while more := table.css_first(".more"):
        asked = {name: more.attributes[f"data-{name}"] for name in ("item", "start")}
        table = LexborHTMLParser(f"<table>{ann.ask('long', 'rows', words=words, **asked).text}</table>")
        days += [cell.text() for cell in table.css("td:first-child:not([colspan])")]
    assert days == expected
    assert ann.ask("long", "rows", item=999, start=0).status_code == 404


def test_the_audit_has_the_timeline_the_names_and_the_results_as_supplied(ann, study):
    html, text = ann.audit("a"), audit_text(study.audit("a"))
    assert texts(html, ".lane .span title") == ["2020-01-01 to 2020-07-01"]
    assert texts(html, ".plotted .normal title") == ["2020-01-01: 90.1 mg/dL"]
    assert attributes(html, ".lane a")[0]["href"].startswith("#encounter-")
    for words in ("Gout (disorder)", "supplied as 5 mmol/L", "supplied as HIGH", "Values set aside (1)"):
        assert words in text
    assert "Other senses" not in text


def test_a_chart_says_what_was_not_read_and_keeps_to_the_window(tmp_path):
    plain = "name: gout\nconcepts: {gout: {terms: [gout]}}\n"
    folder = run(tmp_path, plain, until="2020-03-15").folder.phenotype()
    draw(folder, ["a"])
    ann = Reviewer(start(folder), folder, "Ann")
    assert "lacks the extract’s labs and medications" in texts(ann.chart("a"), ".unread")[0]
    run(tmp_path, plain, until="2020-03-15")
    chart = ann.chart("a")
    assert texts(chart, ".unread") == []
    assert texts(chart, "#other-medication .when") == ["2020-03-01", "2020-01-01 to 2020-03-15"]


def test_fhir_gives_names_flags_and_spans(tmp_path):
    def concept(system, code, display):
        return {"coding": [{"system": system, "code": code, "display": display}]}

    drug = concept("http://www.nlm.nih.gov/research/umls/rxnorm", "6809", "Metformin")
    drug["coding"] += concept("http://www.whocc.no/atc", "A10BA02", "Metformin")["coding"]
    resources = {
        "Condition": {"code": concept("http://snomed.info/sct", "90560007", "Gouty arthritis")},
        "Procedure": {"code": concept("http://snomed.info/sct", "90131007", "Joint aspiration")},
        "MedicationStatement": {
            "status": "stopped",
            "medicationCodeableConcept": drug,
            "effectivePeriod": {"start": "2020-01-01", "end": "2020-02-01T10:00:00Z"},
        },
        "Observation": {
            "code": {"text": "Urate"},
            "valueQuantity": {"value": 9.5, "unit": "mg/dL"},
            "interpretation": [{"coding": [{"code": "H"}]}],
        },
    }
    (tmp_path / "data").mkdir()
    for kind, own in resources.items():
        shared = {"resourceType": kind, "id": "1", "subject": {"reference": "Patient/a"}}
        (tmp_path / "data" / f"{kind}.ndjson").write_text(json.dumps(shared | own))
    chart = read_chart(run(tmp_path, data=tmp_path / "data").folder.phenotype(), "a", True)
    assert [coded.description for coded in chart.coded] == ["Gouty arthritis", "Joint aspiration"]
    [taken], [result] = (item.rows for item in chart.items)
    assert chart.items[0].written_codes == ["ATC A10BA02", "RxNorm 6809"]
    assert (taken.status, taken.end_date) == ("stopped", datetime.date(2020, 2, 1))
    assert (result.supplied, result.flag) == ("9.5 mg/dL", "H")


def test_keys_reach_a_chart_with_no_notes_and_the_sides_stay_in_view(folder, ann, page):
    def scrolled():
        return page.eval_on_selector_all("#timeline, #items .scroll", "all => all.map((each) => each.scrollTop > 0)")

    draw(folder, ["long", "eyes"])
    with serving(folder.study.path, "--reviewer", "Ann") as address:
        page.goto(address)
        page.goto(address.partition("/?")[0] + ann.address("long"))
        page.keyboard.press("j")
        assert scrolled() == [True, False]
        for _ in range(30):
            page.keyboard.press("Space")
        assert scrolled() == [True, True]
        for key in ("d", *"j" * 61, "Enter"):
            page.keyboard.press(key)
        page.get_by_role("button", name="Show more").click()
        expect(page.locator(".item[open] tr")).to_have_count(1001)
        page.goto(address.partition("/?")[0] + ann.address("eyes"))
        page.locator(".exam tbody tr").last.scroll_into_view_if_needed()
        expect(page.locator(".exam tbody tr").first).not_to_be_in_viewport()
        expect(page.locator(".exam thead th").last).to_be_in_viewport()
