"""An input counts as changed by what it holds, whatever its size and time stamp."""

import json
import os
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import duckdb
import pandas as pd
import pytest

from nlp_pheno.readers.formats import hashing
from nlp_pheno.readers.staging import prune

STAMP = (1_700_000_000, 1_700_000_000)


def table(text):
    return pd.DataFrame({"patient_id": ["1"], "text": [text]})


def in_place(path, content):
    with path.open("r+" if path.exists() else "w") as file:
        file.write(content)


def large_csv(path, text):
    padding = ("2," + "x" * 1000 + "\n") * 2000
    in_place(path, f"patient_id,text\n{padding}1,{text}\n{padding}")


def archive(path, text):
    with zipfile.ZipFile(path, "w") as file:
        file.writestr(zipfile.ZipInfo("notes.csv"), table(text).to_csv(index=False))


def bundle(path, text):
    report = {"resourceType": "DiagnosticReport", "id": "r", "subject": {"reference": "Patient/1"}, "conclusion": text}
    in_place(path, json.dumps({"resourceType": "Bundle", "entry": [{"resource": report}]}))


def database(path, text):
    with closing(sqlite3.connect(path, isolation_level=None) if path.suffix == ".db" else duckdb.connect(path)) as db:
        db.execute("CREATE TABLE IF NOT EXISTS notes AS SELECT '1' AS patient_id, '' AS text")
        db.execute("UPDATE notes SET text = ?", [text])


def view_of_a_file(path, text):
    in_place(outside := path.with_suffix(".csv"), table(text).to_csv(index=False))
    if not path.exists():
        with duckdb.connect(path) as db:
            db.execute(f"CREATE VIEW notes AS FROM '{outside}'")


WRITERS = {
    "notes.csv": lambda path, text: in_place(path, table(text).to_csv(index=False)),
    "notes_large.csv": large_csv,
    "notes.parquet": lambda path, text: table(text).to_parquet(path, compression=None),
    "notes.jsonl": lambda path, text: table(text).to_json(path, orient="records", lines=True),
    "1/note.txt": in_place,
    "export.zip": archive,
    "bundle.json": bundle,
    "ehr.db": database,
    "ehr.duckdb": database,
    "view.duckdb": view_of_a_file,
}


@pytest.fixture
def settled(monkeypatch):
    """Files count as old enough for their hashes to be kept."""
    monkeypatch.setattr(hashing, "_SETTLED_SECONDS", -1)


@pytest.fixture
def hashed(monkeypatch):
    names, file_hash = [], hashing.file_hash
    monkeypatch.setattr(hashing, "file_hash", lambda path: names.append(path.name) or file_hash(path))
    return names


@pytest.mark.parametrize("name", WRITERS)
def test_an_edit_with_the_stamp_restored_is_read(stage, data, settled, name):
    path = data / name
    path.parent.mkdir(exist_ok=True)

    def read_after_writing(text):
        WRITERS[name](path, text)
        os.utime(path, STAMP)
        return stage(source=path if name.endswith("db") else data).rows("notes", "patient_id", "text")[0]

    assert [read_after_writing("cough"), read_after_writing("fever")] == [("1", "cough"), ("1", "fever")]


def test_an_edited_mapping_file_is_followed(stage):
    stage({"notes.csv": "mrn,a,b\n1,cough,fever\n"}, mapping="columns: {text: a}")
    assert stage(mapping="columns: {text: b}").rows("notes", "text") == ["fever"]


def test_a_rerun_hashes_only_what_was_written_to_and_reads_only_what_differs(stage, settled, hashed):
    files, steps = {"notes.csv": "mrn,text\n1,a\n", "diagnoses.csv": "mrn,code\n1,J45\n", "scan.pdf": "%PDF"}, []
    first = stage(files)
    prune(first.folder, first.extract)
    stage({"notes.csv": files["notes.csv"]}, progress=steps.append)
    assert (hashed, steps) == (["diagnoses.csv", "notes.csv", "notes.csv"], [])


def test_a_large_file_is_not_hashed_and_a_write_to_it_is_seen(stage, settled, hashed, monkeypatch):
    monkeypatch.setattr(hashing, "_UNHASHED_FROM", 10)
    stage({"notes.csv": "patient_id,text\n1,a\n"})
    steps = []
    stage(progress=steps.append)
    assert steps == []
    assert stage({"notes.csv": "patient_id,text\n1,b\n"}).rows("notes", "text") == ["b"]
    assert hashed == []


def test_the_hash_of_a_file_just_written_is_not_kept(stage, hashed, monkeypatch):
    monkeypatch.setattr(hashing, "_SETTLED_SECONDS", 3600)
    stage({"notes.csv": "mrn,text\n1,a\n"})
    stage()
    assert hashed == ["notes.csv"] * 2


def test_a_file_system_with_no_change_time(stage, settled, monkeypatch):
    stat = Path.stat

    def without_change_time(path, **options):
        status = stat(path, **options)
        times = {"st_ctime": STAMP[0], "st_ctime_ns": STAMP[0] * 10**9, "st_mtime_ns": STAMP[0] * 10**9}
        own = SimpleNamespace(st_mode=status.st_mode, st_ino=1, st_size=status.st_size, **times)
        return own if path.name == "notes.csv" else status

    monkeypatch.setattr(Path, "stat", without_change_time)
    stage({"notes.csv": "mrn,text\n1,a\n"})
    assert stage({"notes.csv": "mrn,text\n1,b\n"}).rows("notes", "text") == ["b"]
