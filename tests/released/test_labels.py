"""The labels.sqlite of each release keeps every row and every comment."""

import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from nlp_pheno import Study, UserError
from nlp_pheno.study.labelling import migration
from nlp_pheno.study.labelling.comments import add_comment, read_comments


def tables():
    with closing(sqlite3.connect("study/labels.sqlite")) as db:
        names = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {name: db.execute(f"SELECT * FROM {name} ORDER BY rowid").fetchall() for name in names}


def restore_the_review():
    with tarfile.open(Path(__file__).parent / "comments_2.tar.xz") as archive:
        archive.extractall(filter="data")


@pytest.mark.parametrize("number", [1, 2])
def test_every_row_stays_and_a_labels_comment_can_be_typed_over(unpack, number):
    unpack(number)
    if number == 2:
        restore_the_review()
    before, study = tables(), Study("study")
    labels, after = before.pop("labels"), tables()
    before.pop("drafts", None)
    assert after["labels"][: len(labels)] == [(*row, None, None) for row in labels]
    assert {name: after[name] for name in before} == before
    name, reviewer, text = ("asthma", "bo", "wheeze in childhood only") if number == 1 else ("gout", "bo", "his")
    folder, [patient] = study.folder.phenotype(name), study.labels(name).query(f"comment == '{text}'").patient_id
    over = read_comments(folder).typed(patient, reviewer).versions
    assert add_comment(folder, patient, reviewer, "edited", version="v", typed_over=over).text == "edited"


def test_unsaved_comments_join_the_labels_and_the_releases_exports_add_nothing(unpack):
    unpack(2)
    restore_the_review()
    study = Study("study")
    comments = read_comments(study.folder.phenotype("gout"))
    assert [comments.typed(f"P00000{number}", "ann").text for number in (1, 5)] == ["=no label yet\nZoë", "undone"]
    for file in ("labels.csv", "history.csv"):
        assert study.import_labels(file, "gout").comment.fillna("").tolist() == [
            *("tophi in 2014", "one tab\nanother tab", "erased by a reload", "second thought", ""),
            *("hers", "his", "settled\nbo: still settling"),
        ]
        assert study.last_import.added == 0


def test_a_restored_backup_is_migrated_whole_or_not_at_all(unpack, monkeypatch):
    def fail(*_):
        raise sqlite3.OperationalError("database or disk is full")

    unpack(2)
    study = Study("study")
    restore_the_review()
    before = tables()
    with pytest.raises(UserError, match="Open the study again"):
        study.labels("gout")
    with monkeypatch.context() as patch, pytest.raises(UserError, match="disk is full"):
        patch.setattr(migration, "append", fail)
        Study("study")
    assert tables() == before
    assert len(Study("study").labels("gout")) == 8
