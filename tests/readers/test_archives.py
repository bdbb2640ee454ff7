import zipfile

import pytest

from nlp_pheno.errors import UserError

CODES = "patient_id,code\n1,J45.909\n"


def pack(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)


def test_names_cannot_lead_out_of_the_study_and_nothing_unpacked_stays(stage, data, tmp_path):
    pack(data / "one.zip", {"../../diagnoses.csv": CODES, "__MACOSX/._x.csv": "\0"})
    staged = stage()
    assert staged.rows("diagnoses", "code") == ["J45909"]
    assert not list(tmp_path.rglob("diagnoses.csv"))
    assert not any(path.is_dir() for path in staged.folder.iterdir())


def test_two_archives_may_hold_the_same_names(stage, data):
    pack(data / "2019.zip", {"diagnoses.csv": CODES})
    pack(data / "2020.zip", {"diagnoses.csv": CODES.replace("1,", "2,")})
    assert stage().rows("diagnoses", "patient_id") == ["1", "2"]


def test_an_archive_past_the_limit_is_refused_unopened(stage, data):
    with zipfile.ZipFile(data / "big.zip", "w") as archive:
        archive.writestr("notes.csv", "x")
        archive.filelist[0].file_size = 2 * 10**9
    with pytest.raises(UserError, match=r"unpacks to 2\.0 GB"):
        stage()


def test_a_damaged_archive_is_named(stage, data):
    pack(data / "one.zip", {"diagnoses.csv": CODES})
    with pytest.raises(UserError, match=r"one\.zip is cut off"):
        stage({"one.zip": (data / "one.zip").read_bytes()[:40]})
