"""Expected descriptions are those of the CMS code lists and the WHO's tabular list."""

import bz2
import pickle
from pathlib import Path

import pytest

from nlp_pheno.errors import UserError
from nlp_pheno.vocabulary.descriptions import covered, describe, subdivisions
from nlp_pheno.vocabulary.packages import read_plain_pickle


@pytest.mark.parametrize(
    ("system", "code", "description"),
    [
        ("icd9cm", "42731", "Atrial fibrillation"),
        ("icd9cm", "386.00", "Ménière's disease, unspecified"),
        ("icd10cm", "i50.9", "Heart failure, unspecified"),
        ("icd10cm", "I48.1", "Persistent atrial fibrillation"),
        ("icd10cm", "M1A.9XX1", "Chronic gout, unspecified, with tophus (tophi)"),
        ("icd10who", "J46", "Status asthmaticus"),
        ("icd9proc", "99.61", "Atrial cardioversion"),
        ("icd10pcs", "5A2204Z", "Restoration of Cardiac Rhythm, Single"),
        ("icd10cm", "I50.7", None),
        ("icd10who", "XII", None),
        ("snomed", "195967001", None),
        (None, "I50", None),
        ("icd10cm", None, None),
    ],
)
def test_describe(system, code, description):
    assert describe(system, code) == description


def test_hierarchy():
    assert covered("icd9cm", "427.3") == ["42731", "42732"]
    assert covered("icd9cm", "404.?3") == ["40403", "40413", "40493"]
    assert subdivisions("icd10cm", "I482") == ["I4820", "I4821"]
    assert subdivisions("icd10cm", "I480") == ["I480"]
    assert subdivisions("icd10cm", "I507") == []


def test_a_pickle_of_more_than_plain_data_is_refused(tmp_path):
    (tmp_path / "data").write_bytes(bz2.compress(pickle.dumps({"a": Path("b")})))
    with pytest.raises(UserError, match="more than plain data"):
        read_plain_pickle(tmp_path / "data")
