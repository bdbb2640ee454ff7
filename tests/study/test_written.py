"""Nothing of the user's is overwritten or deleted."""

import pytest

from nlp_pheno.errors import UserError
from tests.models.clinic import copy_of_clinic

clinic = pytest.fixture(copy_of_clinic)
WRITERS = [("audit", "0001", "-o"), ("uncoded", "-o"), ("labels", "--export"), ("sample", "-n", 10, "-o")]


@pytest.mark.parametrize("writer", WRITERS, ids=lambda writer: writer[0])
def test_no_command_replaces_a_file_that_it_did_not_write(clinic, writer):
    sheet = clinic.root / "sheet.csv"
    sheet.write_text("patient_id,label,phenotype,reviewer,time\n0001,no,gout,ann,\n")
    for path in (sheet, clinic.lexicon, clinic.folder.report):
        before = path.read_bytes()
        with pytest.raises(UserError, match="is not replaced"):
            clinic.command(*writer, path)
        assert path.read_bytes() == before


@pytest.mark.parametrize("writer", WRITERS[:3], ids=lambda writer: writer[0])
def test_a_command_replaces_its_own_file_until_it_is_edited(clinic, writer):
    path = clinic.root / "out.csv"
    clinic.command(*writer, path)
    clinic.command(*writer, path)
    path.write_text(path.read_text() + "my note")
    with pytest.raises(UserError, match="is not replaced"):
        clinic.command(*writer, path)


def test_an_edited_result_is_put_aside_when_it_goes_out_of_date(clinic):
    clinic.command("report")
    (clinic.folder.path / "report/methods.txt").write_text("my methods")
    clinic.command("score", "--threshold", 0.8)
    assert [path.read_text() for path in (clinic.folder.path / "edited").iterdir()] == ["my methods"]
    assert not (clinic.folder.path / "report").exists()
