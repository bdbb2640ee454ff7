"""Each feature against a value worked out on paper from the charts below."""

from math import log

import pandas as pd
import pytest

from nlp_pheno import Study
from tests.extracts import GOUT, write_extract, write_lexicon

# Ann has four eye visits (a1 to a4) and a cardiology visit with no evidence, which does not count.
XFS_CHARTS = {
    "patients": ["patient_id|birth_date|sex|race", "ann|1940-07-01|F|White", "bob|1950-01-01|M|Black", "cy|||"],
    "encounters": [
        "patient_id|encounter_id|date|specialty",
        "ann|a1|2014-01-10|Ophthalmology",
        "ann|a2|2015-01-10|Ophthalmology",
        "ann|a3|2016-01-10|Optometry",
        "ann|a4|2017-06-30|",
        "ann|a5|2018-01-10|Cardiology",
        "bob|b1|2016-01-10|Ophthalmology",
    ],
    "diagnoses": [
        "patient_id|encounter_id|code|system",
        "ann|a1|365.52|icd9cm",
        "ann|a1|366.11|icd9cm",
        "ann|a2|36552|icd9cm",
        "ann|a3|H40.1411|icd10cm",
        "bob|b1|H40.11X1|icd10cm",
    ],
    "problems": [
        "patient_id|text|date",
        "ann|Pseudoexfoliation glaucoma|2015-01-01",
        "bob|Family history of PXF|2015-01-01",
    ],
    "notes": [
        "patient_id|encounter_id|note_id|text",
        "ann|a1|n1|Iris: PXF at the margin, TIDs\nLens: PXF OD, PXF OS\nPlan: XFS is stable. Explained her XFS.",
        "ann|a2|n2|Iris: no PXF, TIDs\nLens: PXF, phacodonesis",
        "ann|a3|n3|Iris: TIDs\nLens: PXF\nAssessment: XFG. Subluxed lens OS.",
        "ann|a4|n4|Assessment: TIDs in the past. Timolol TID.",
        "bob|b1|n5|Iris: no TIDs\nLens: no PXF, no phacodonesis\nHis mother had XFS.",
    ],
}
ANN = {
    "age": 76,  # At a4, the day before she turns 77.
    "female": 1,
    "white": 1,
    "encounters": 4,
    "icd9_log": log(3),  # a1, whose two codes count once, and a2.
    "icd9_share": 2 / 4,
    "icd10_log": log(2),
    "icd10_share": 1 / 4,
    "iris_log": log(2),
    "iris_share": 1 / 4,
    "lens_log": log(4),
    "lens_share": 3 / 4,
    "tid_log": log(4),  # The defects of a4 are outside the iris section.
    "tid_share": 3 / 4,
    "dislocation": 1,
    "phacodonesis": 1,
    "problem_log": log(4),  # a2, a3 and a4.
    "problem_share": 3 / 4,
    "text_log": log(4),  # Three mentions, at two visits.
    "text_share": 2 / 4,
}


def features_of(folder, lexicon, **tables):
    study = Study(folder / "study")
    study.run(write_extract(folder / "data", **tables), lexicon)
    return study.features().set_index("patient_id")


@pytest.fixture(scope="module")
def xfs(tmp_path_factory):
    return features_of(tmp_path_factory.mktemp("xfs"), "xfs", **XFS_CHARTS)


def test_the_columns_are_the_papers_twenty(xfs):
    assert list(xfs.columns) == list(ANN)


@pytest.mark.parametrize("name", ANN)
def test_xfs_feature(xfs, name):
    assert xfs.loc["ann", name] == pytest.approx(ANN[name])


def test_rejected_mentions_and_other_codes_give_zeros(xfs):
    assert xfs.loc["bob"].to_dict() == dict.fromkeys(ANN, 0) | {"age": 66, "encounters": 1}


def test_unknown_demographics_are_missing_not_zero(xfs):
    assert xfs.loc["cy"].isna()[lambda missing: missing].index.tolist() == ["age", "female", "white"]


def test_an_absent_source_is_not_available(tmp_path):
    ann = features_of(tmp_path, "xfs", notes=XFS_CHARTS["notes"]).loc["ann"]
    assert ann[["icd9_log", "icd10_share", "problem_log"]].isna().all()
    assert ann["lens_share"] == 3 / 4


@pytest.fixture(scope="module")
def pad(tmp_path_factory):
    return features_of(
        tmp_path_factory.mktemp("pad"),
        "pad",
        encounters=[
            "patient_id|encounter_id|specialty",
            "a|1|Vascular Surgery",
            "a|2|Family Medicine",
            "b|3|Urology",
            "b|4|Cardiology",
        ],
        diagnoses=[
            "patient_id|encounter_id|code|system",
            "a|1|443.9|icd9cm",
            "a|2|I70.211|icd10cm",
            "b|3|I73.9|icd10cm",
            "c|5|I70.218|icd10cm",
        ],
        procedures=["patient_id|encounter_id|code|system", "a|1|93922|cpt", "b|4|93922|cpt", "b|4|047K3ZZ|icd10pcs"],
        notes=[
            "patient_id|text",
            "a|ABI 0.90 on the right.",
            "b|ABI 0.91 right, 1.39 left (abnormal below 0.9).",
            "c|ABI 1.40",
        ],
    )


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("code:443.9+I73.9", [1, 1, 0]),
        ("code:I70.211", [1, 0, 0]),
        ("revascularisation", [0, 1, 0]),
        ("imaging", [1, 0, 0]),
        ("two_encounters", [1, 0, 0]),
        ("specialist", [1, 0, 0]),
        ("abnormal_abi", [1, 0, 1]),
    ],
)
def test_pad_flag(pad, name, expected):
    assert pad[name].tolist() == expected


def test_a_code_for_another_limb_has_no_flag(pad):
    assert "code:I70.218" not in pad.columns


def test_the_smallest_lexicon_gets_counts_and_shares(tmp_path):
    features = features_of(
        tmp_path,
        write_lexicon(tmp_path, GOUT),
        diagnoses=["patient_id|date|code", "a|2020-01-01|M10.9", "a|2020-02-01|I10"],
        notes=["patient_id|date|text", "a|2020-02-01|Podagra again.", "a|2020-03-01|Gout is better."],
    ).loc["a"]
    assert features[["billing_log", "billing_share", "text_log", "text_share"]].tolist() == pytest.approx(
        [log(2), 1 / 3, log(3), 2 / 3]
    )
    assert pd.isna(features["procedure_log"])
