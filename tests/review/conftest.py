import shutil

import pytest

from nlp_pheno.study.folder import StudyFolder
from tests.review.clinic import Reviewer, run_clinic, start


@pytest.fixture(scope="session")
def finished_run(tmp_path_factory):
    place = tmp_path_factory.mktemp("review")
    run_clinic(place)
    return place


@pytest.fixture
def folder(finished_run, tmp_path):
    shutil.copytree(finished_run, tmp_path, dirs_exist_ok=True)
    return StudyFolder(tmp_path / "study").phenotype("gout")


@pytest.fixture
def app(folder):
    return start(folder)


@pytest.fixture
def ann(app, folder):
    return Reviewer(app, folder, "Ann")


@pytest.fixture
def bob(app, folder):
    return Reviewer(app, folder, "Bob")
