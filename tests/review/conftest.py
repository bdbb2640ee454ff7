import shutil

import pytest

from nlp_pheno.study.folder import StudyFolder
from tests.review.clinic import LEXICON, Reviewer, run_clinic, start

pytest.register_assert_rewrite("tests.review.browsers")
from tests.review.browsers import browser, browsers, page, server, site, tabs  # noqa: E402, F401


@pytest.fixture(scope="session")
def finished_run(tmp_path_factory):
    place = tmp_path_factory.mktemp("review")
    run_clinic(place)
    return place


@pytest.fixture
def folder(finished_run, tmp_path):
    shutil.copytree(finished_run, tmp_path, dirs_exist_ok=True)
    return StudyFolder(tmp_path / "study").phenotype("gout")


@pytest.fixture(scope="session")
def edited_run(finished_run, tmp_path_factory):
    place = tmp_path_factory.mktemp("edited")
    shutil.copytree(finished_run, place, dirs_exist_ok=True)
    run_clinic(place, lexicon=LEXICON.replace(", podagra", ""))
    return place


@pytest.fixture
def rerun(edited_run, folder):
    """Gives the study the tables of a run whose lexicon lacks "podagra". Labels and marks stay."""
    ignore = shutil.ignore_patterns("labels.sqlite")
    return lambda: shutil.copytree(edited_run / "study", folder.study.path, dirs_exist_ok=True, ignore=ignore)


@pytest.fixture
def app(folder):
    return start(folder)


@pytest.fixture
def ann(app, folder):
    return Reviewer(app, folder, "Ann")


@pytest.fixture
def bob(app, folder):
    return Reviewer(app, folder, "Bob")
