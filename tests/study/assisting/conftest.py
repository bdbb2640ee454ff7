import shutil

import pytest

from nlp_pheno import Study
from nlp_pheno.study.assisting.endpoint import KEY_VARIABLE
from tests.study.assisting.clinic import run_clinic
from tests.study.assisting.stand_in import serving


@pytest.fixture(scope="session")
def finished_clinic(tmp_path_factory):
    place = tmp_path_factory.mktemp("assist")
    return run_clinic(place)


@pytest.fixture
def study(finished_clinic, tmp_path):
    return Study(shutil.copytree(finished_clinic.folder.path, tmp_path / "study"))


@pytest.fixture
def server(monkeypatch):
    monkeypatch.delenv(KEY_VARIABLE, raising=False)
    with serving() as running:
        yield running


@pytest.fixture
def ask(study, server):
    def assist(**options):
        return study.assist(**{"endpoint": server.url, "model": "tiny"} | options).set_index("patient_id")

    return assist
