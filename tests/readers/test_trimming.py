"""Cells lose their padding, and tables their rows that hold no record."""

from collections import Counter

import pyarrow as pa
import pytest

from nlp_pheno.readers.cleaning.trimming import drop_noise, trim_cells


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("a b", "a b"),
        ("\t7 ", "7"),
        ("7\u00a0", "7"),
        ("\ufeff\u200b7\u2003", "7"),
        ("école à", "école à"),
        (' ="007"', "007"),
        ("'007", "007"),
        ("'tis so", "'tis so"),
        (" NULL ", None),
        ("  ", None),
        ("", None),
        (None, None),
    ],
)
def test_a_cell_is_trimmed_wherever_it_stands(written, value):
    table = pa.table({"c0": pa.array([" cut off ", written, "", "x", written, written], pa.string())})
    assert trim_cells(table.slice(1), ["c0"])["c0"].to_pylist() == [value, None, "x", value, value]
    assert trim_cells(table.slice(1, 1), ["c0"])["c0"].to_pylist() == [value]


def test_each_dropped_row_is_counted_once():
    keys, texts = ["p1", None, None, "---", "--1", "Total", "MRN"], [None, "", "text", "x", "", "9", "text"]
    skipped = Counter()
    kept = drop_noise(pa.table({"row": range(7), "c0": keys, "c1": texts}), "c0", "MRN", skipped)
    assert kept["row"].to_pylist() == [0, 2, 4]
    assert skipped == {"empty": 2, "a total": 1, "the header again": 1}
