import shutil
import tarfile
from contextlib import chdir
from functools import cache
from pathlib import Path

import pytest

from nlp_pheno import Study


@pytest.fixture(scope="session")
def prepared(tmp_path_factory):
    @cache
    def prepare(number, is_opened):
        folder = tmp_path_factory.mktemp("released")
        with tarfile.open(Path(__file__).parent / f"format_{number}.tar.xz") as archive:
            archive.extractall(folder, filter="data")
        shutil.copytree(folder / "study", folder / "before")
        if is_opened:
            with chdir(folder):
                Study("study")
        return folder

    return prepare


@pytest.fixture
def unpack(prepared, tmp_path, monkeypatch):
    """Puts a released `study` and its `extract` in the working folder, and a copy of the study in `before`.

    Tests share the migration of a study that is `opened`.
    """

    def unpack(number, opened=False):
        shutil.copytree(prepared(number, opened), tmp_path, dirs_exist_ok=True)
        monkeypatch.chdir(tmp_path)

    return unpack
