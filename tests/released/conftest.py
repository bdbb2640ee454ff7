import shutil
import tarfile
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("format_1")
    with tarfile.open(Path(__file__).parent / "format_1.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture
def released(unpacked, tmp_path, monkeypatch):
    """A copy of the released study, `study`, beside its `extract`, in the working folder."""
    monkeypatch.chdir(shutil.copytree(unpacked, tmp_path / "copy"))
    return tmp_path / "copy"
