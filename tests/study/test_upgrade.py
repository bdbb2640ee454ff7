"""What an upgrade makes a study do again."""

import shutil

import grimp
import pytest

import nlp_pheno
from nlp_pheno import version


@pytest.fixture
def versions_after(tmp_path, monkeypatch):
    shutil.copytree(nlp_pheno.__path__[0], tmp_path / "copy", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(version, "files", lambda _: tmp_path / "copy")

    def after(*edited):
        for name in edited:
            with (tmp_path / "copy" / name).open("a", encoding="utf-8") as file:
                file.write("# edited\n")
        return version.code_version.__wrapped__(), version.reader_version.__wrapped__()

    return after


def test_readings_outlive_an_upgrade_that_leaves_the_reader_alone(versions_after, monkeypatch):
    code, reader = versions_after()
    monkeypatch.setattr(version, "VERSION", "9.9.9")
    new_code, new_reader = versions_after("version.py", "cohorts/criteria.py", "cli/app.py")
    assert new_code != code and new_reader == reader


@pytest.mark.parametrize("name", ["text/assertion/scope.py", "definitions/phrases.py", "library/measurements.yaml"])
def test_a_change_to_the_reader_discards_readings(versions_after, name):
    assert versions_after()[1] != versions_after(name)[1]


def test_the_readers_version_covers_all_that_it_imports():
    graph = grimp.build_graph("nlp_pheno", cache_dir=None)
    imported = {module.split(".")[1] for module in graph.find_upstream_modules("nlp_pheno.text", as_package=True)}
    # These raise errors, name files and open databases, and so decide no reading.
    plumbing = {"errors", "files", "late", "machine", "sql", "storage", "version"}
    assert imported - plumbing <= {part.removesuffix(".py") for part in version.READER_PARTS}
