"""What counts as an eye exam, and how its two-column tables are read however an export has shaped them."""

import pyarrow as pa
import pytest

from nlp_pheno.definitions.loading import load_lexicon
from nlp_pheno.review.chart.exam_tables import exam_tables
from nlp_pheno.text.batch import read_batch

ROWS = [
    ("Cornea", "Arcus", "Faint haze"),
    ("Anterior Chamber", "Deep and quiet", "Deep and quiet"),
    ("Iris", "Normal", "Patchy TIDs"),
    ("Lens", "2+ NS, PXF", "PCIOL"),
    ("Vitreous", "Syneresis", "Normal"),
]
AFTER = "Pseudoexfoliation of lens capsule"


def joined(between_cells, between_rows, rows=ROWS, header=("Right", "Left"), edge=""):
    indent = "" if between_cells.strip(" ") in ("", "\n", "\r\n") else between_cells
    lines = [edge + indent + between_cells.join(header) + edge]
    lines += [edge + between_cells.join(row) + edge for row in rows]
    return between_rows.join(["Slit Lamp Exam", *lines, AFTER])


def swapped(rows):
    return [(label, left, right) for label, right, left in rows]


SHAPES = {
    "tabs": joined("\t", "\n"),
    "tabs, CRLF": joined("\t", "\r\n"),
    "tabs, double spaced": joined("\t", "\n\n"),
    "tabs, lines flattened": joined("\t", "  "),
    "bars": joined(" | ", "\n", edge="|"),
    "bars and a rule": joined(" | ", "\n", edge="|").replace("Left|\n", "Left|\n|---|---|---|\n"),
    "one space, lines kept": joined(" ", "\n"),
    "lines as two spaces": joined(" ", "  "),
    "lines as three spaces": joined(" ", "   "),
    "lines as four spaces": joined(" ", "    "),
    "lines as no-break spaces": joined(" ", "  \xa0 "),
    "lines as one space": joined(" ", " ").replace(AFTER, f"Assessment: {AFTER}"),
    "lines as commas": joined(" ", ","),
    "a cell to a line": joined("\n", "\n"),
    "a cell to a line, flattened": joined("  ", "  "),
    "aligned": "\n".join(f"{a:20}{b:20}{c}" for a, b, c in [("", "Right", "Left"), *ROWS, (AFTER, "", "")]),
    "OD OS": joined(" ", "   ", header=("OD", "OS")),
    "both names": joined("\t", "\n", header=("Right eye (OD)", "Left eye (OS)")),
    "left first": joined(" ", "    ", swapped(ROWS), ("Left", "Right")),
    "left first, tabs": joined("\t", "\n", swapped(ROWS), ("OS", "OD")),
    "colons": joined("\t", "\n", [(f"{label}:", right, left) for label, right, left in ROWS]),
    "masked label": joined(" ", "   ").replace("Iris", "****"),
    "after a ligature": "\ufb01ne. " + joined(" ", "   "),
}


def drawn(text):
    return [
        (
            text[slice(*row.label)].rstrip(":"),
            *(" ".join(text[a:b] for a, b in row.cells.get(side, [])) for side in ("right", "left")),
        )
        for table in exam_tables(text, load_lexicon("xfs"))
        for row in table.rows
    ]


def placed(reader, text):
    """Each mention's words, part and side, which must be the same read whole and screened."""
    whole, [screened] = reader("xfs").read(text), read_batch(pa.array([text]), [reader("xfs")])
    assert [row | {"row": 0} for row in whole] == screened.rows
    return [(row["text"], row["section"], row["laterality"]) for row in whole if row["section"] in ("iris", "lens")]


@pytest.mark.parametrize("text", SHAPES.values(), ids=SHAPES)
def test_every_shape_of_a_table_is_read_and_drawn_alike(reader, text):
    assert drawn(text.replace("****", "Iris")) == ROWS
    assert placed(reader, text) == [("TIDs", "iris", "left"), ("PXF", "lens", "right")]


@pytest.mark.parametrize(("between_cells", "between_rows"), [("\t", "\n"), (" | ", "\n"), (" ", "   "), (" ", "    ")])
def test_an_empty_cell_gives_its_side_to_nothing(between_cells, between_rows):
    rows = [("Cornea", "", ""), ("Iris", "", "TIDs"), ("Lens", "PXF", ""), ("Vitreous", "Normal", "Normal")]
    assert drawn(joined(between_cells, between_rows, rows)) == rows


@pytest.mark.parametrize(
    ("right", "left"),
    [
        ("IOL", "IOL"),
        ("PCIOL, mild PCO", "PCIOL, folds in the capsule,"),
        ("PCIOL faint PCO", "PXF ring, 2+ NS"),
        ("toric PCIOL, capsule fibrosis", "3+ NS"),
        ("flecks 0.4 round", "flecks 0.6 round"),
        ("Stable.  ", "brown rim.  Stable"),
        ("hazy, brown ", "milky, swollen"),
    ],
)
def test_a_row_ends_where_the_next_starts(right, left):
    rows = [("Iris", "Flat", "Flat"), ("Lens", right, left), ("Vitreous", "PVD", "PVD")]
    assert drawn(joined(" ", "    ", rows)) == [tuple(cell.strip() for cell in row) for row in rows]


@pytest.mark.parametrize("header", ["", "Right Left   "])
def test_footnotes_titles_and_diagnoses_are_no_part_of_a_row(reader, header):
    text = (
        "Right Left   Cornea* Clear Clear   Lens PXF Clear   *Cornea as seen without stain.    "
        f"Fundus exam after drops    {header}Disc pale 0.8 pink 0.4   Periphery         H40.1410 {AFTER}"
    )
    rows = [
        ("Cornea*", "Clear", "Clear"),
        ("Lens", "PXF", "Clear"),
        ("Disc", "pale 0.8", "pink 0.4"),
        ("Periphery", "", ""),
    ]
    assert drawn(text) == rows
    assert [row["section"] for row in reader("xfs").read(text) if row["start"] > text.index("H40")] == [None]


def test_a_row_with_an_unknown_label_is_not_the_row_before(reader):
    rows = [("Lens", "Clear", "Clear"), ("Zonules", "PXF", "PXF"), ("Vitreous", "PVD", "PVD")]
    assert placed(reader, joined(" ", "   ", rows)) == []


@pytest.mark.parametrize("between_rows", ["\n", "    "])
def test_a_table_of_one_eye(reader, between_rows):
    text = between_rows.join(["Slit Lamp Exam", "Left", "Cornea Clear", "Iris TIDs", "Lens 2+ NS, PXF", "", AFTER])
    assert placed(reader, text) == [("TIDs", "iris", "left"), ("PXF", "lens", "left")]


def test_short_labels_and_a_line_break_inside_a_cell(reader):
    text = "\tOD\tOS\nK\tclear\tclear\nI\tflat\tTIDs\nL\t1+ NS,\nPXF\tclear"
    assert placed(reader, text) == [("TIDs", "iris", "left"), ("PXF", "lens", "right")]


@pytest.mark.parametrize(
    "after", ["\n\nLens shows PXF", "\nPXF glaucoma\nRetina consult", "         Iris nevus with PXF"]
)
def test_a_part_named_after_the_table_does_not_prolong_it(after):
    between_rows = "\n" if "\n" in after else "   "
    text = between_rows.join(["Right Left", "Cornea Clear Clear", "Vitreous Normal Normal"]) + after
    assert [label for label, _, _ in drawn(text)] == ["Cornea", "Vitreous"]


def test_a_blank_first_cell_in_the_last_row():
    rows = [("Iris", "flat ", "flat "), ("Lens", " ", "PXF")]
    assert drawn(joined(" ", "   ", rows)) == [("Iris", "flat", "flat"), ("Lens", "", "PXF")]


def test_a_history_in_two_columns_is_no_exam(reader):
    text = "Operations:  OD OS   Lens exchange for PXF 2011 None     Allergies: none"
    assert (drawn(text), placed(reader, text)) == ([], [])


@pytest.mark.parametrize(
    "text",
    [
        "Pupils: equal, brisk        Running notes  PXF glaucoma",
        "Exam: not done    Pupils: equal  Running notes  PXF  Lens implant 2012",
        "Phaco/IOL - 2014, PXF",
        "PCIOL - stable, PXF",
        "Exam:\nVA 20/20\nPseudoexfoliation of lens capsule",
        "Elements of the Eye Exam: pupils and pressure.  PXF with a small pupil",
        "Elements of the Eye Exam: pupils, PXF.",
        "Tube rubs the iris - from a thick lens with PXF - watch",
        "At her last exam there was PXF on the lens.",
        "The lens has PXF, so we will book a longer slot.",
        "A paracentesis was made. The anterior capsule showed PXF.",
        "Procedure: cataract extraction\nIOL: one-piece, chosen for PXF",
        "Assessment:\nLens: PXF, observe",
        "Problem list\nCornea guttata\nIris nevus\nLens pseudoexfoliation",
        "Exam: PXF suspect, contact lens wearer",
    ],
)
def test_outside_an_exam_a_part_of_the_eye_makes_no_finding(reader, text):
    assert reader("xfs").read(text)
    assert placed(reader, text) == []


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("She had surgery two years ago. The right iris shows PXF.", "iris"),
        ("On examination there is PXF on the lens, so we will watch the pressure.", "lens"),
        ("Exam:\nVA 20/20\nPXF on anterior capsule", "lens"),
        ("Exam: 2+ NS, PXF anterior capsule", "lens"),
        ("The corneas are clear. PXF at pupil margin.", "iris"),
        ("Plan: return in a year\nIris: flat\nLens: PXF", "lens"),
        ("PMH: gout\nConj quiet\nCornea clear\nIris flat\nLens PXF", "lens"),
    ],
)
def test_inside_an_exam_it_does(reader, text, part):
    assert [section for _, section, _ in placed(reader, text)] == [part]
