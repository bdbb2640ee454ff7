import pytest
from selectolax.lexbor import LexborHTMLParser

from nlp_pheno.definitions.loading import load_lexicon
from nlp_pheno.review.chart.exam_tables import exam_tables
from nlp_pheno.review.chart.note import whole_note
from nlp_pheno.text.reader import Reader

TABLES = {
    "spaces": "            Right            Left\nIris                         PXF\nLens        2+ NS            PCIOL",
    "tabs": "\tRight\tLeft\nIris\t\tPXF\nLens\t2+ NS\tPCIOL",
    "bars": "| | OD | OS |\n| Iris | | PXF |\n| Lens | 2+ NS | PCIOL |",
}


def shown(text):
    return LexborHTMLParser(whole_note(text, [], exam_tables(text, load_lexicon("xfs"))))


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_each_eye_has_its_column(table):
    page = shown(f"HPI: stable.\nSlit lamp exam\n{table}\nPlan: return.")
    rows = [[cell.text().strip(" |") for cell in row.css("th, td")] for row in page.css("tbody tr")]
    assert rows == [["Iris", "", "PXF"], ["Lens", "2+ NS", "PCIOL"]]
    assert not page.css(".guess")


def test_a_cut_at_a_single_space_is_marked_as_a_guess():
    page = shown("Slit Lamp Exam  Right Left  Cornea Clear Clear  Lens 2+ NS PCIOL  Vitreous Normal Normal")
    assert [cell.text() for cell in page.css(".guess")] == ["PCIOL"]


@pytest.mark.parametrize("line_break", ["\n", "  ", "    "])
def test_a_diagnosis_after_the_table_takes_no_side_from_it(line_break):
    lines = [
        "Slit Lamp Exam",
        "Right Left",
        "Cornea Clear Clear",
        "Lens 2+ NS PCIOL",
        "Pseudoexfoliation",
        "Plan: return",
    ]
    [found] = Reader(load_lexicon("xfs")).read(line_break.join(lines))
    assert (found["laterality"], found["section"]) == (None, None)
