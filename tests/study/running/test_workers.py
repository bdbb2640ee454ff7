"""The same tables whatever the shards, row order and workers, and after any process is killed."""

import csv
import os
import random
import signal
import subprocess
import sys
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import pandas as pd
import psutil
import pytest

from nlp_pheno.errors import RunError
from nlp_pheno.readers import shards
from nlp_pheno.readers.cleaning import words
from nlp_pheno.readers.staging import copying
from nlp_pheno.simulate import write_extract
from nlp_pheno.study.folder import StudyFolder
from nlp_pheno.study.running.run import run
from nlp_pheno.study.running.workers import Workers
from tests.extracts import command

TABLES = ["mentions", "evidence", "features", "patients"]
# The command, with shards of a given size. On a cluster or from Parquet, small files and tables are divided too.
SCRIPT = """
import sys
from nlp_pheno.cli.app import main
from nlp_pheno.readers import shards
from nlp_pheno.readers.formats import columnar, delimited
from nlp_pheno.readers.staging import copying
from nlp_pheno.study.running import building, slices

shards.SHARD_BYTES = shards._GROUP_BYTES = int(sys.argv.pop(1))
if "--scheduler" in sys.argv or "parquet" in sys.argv[2]:
    columnar.PORTION_BYTES = copying.DIVIDED_FROM = 20_000
    delimited.PORTION_BYTES = 200_000
    slices.SLICE_NOTES, building.threads = 1000, lambda: 1
main()
"""


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workers") / "data"
    write_extract(folder, patients=400, seed=3)
    (folder / "labels.csv").unlink()
    return folder


@pytest.fixture(scope="module")
def expected(data):
    assert command("run", data, "-p", "xfs", "-o", data.parent / "study", "--workers", 1).exit_code == 0
    return data.parent / "study"


def start(data, study, *options, size=20_000):
    arguments = [sys.executable, "-c", SCRIPT, size, "run", data, "-p", "xfs", "-o", study, *options]
    return subprocess.Popen(
        list(map(str, arguments)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, start_new_session=True
    )


def finish(process):
    errors = process.communicate(timeout=300)[1]
    assert process.returncode == 0, errors


def assert_same(study, expected):
    for table in TABLES:
        pd.testing.assert_frame_equal(*(pd.read_parquet(each / f"xfs/{table}.parquet") for each in (study, expected)))
    assert (study / "xfs/scores.csv").read_bytes() == (expected / "xfs/scores.csv").read_bytes()


def wait_for_first_readings(study, process):
    while not list((study / ".readings").glob("[!.]*")):
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.01)


def test_shuffled_rows_on_two_workers(data, expected, tmp_path):
    (tmp_path / "data").mkdir()
    for table in data.glob("*.csv"):
        with (
            table.open(newline="", encoding="utf-8") as source,
            (tmp_path / "data" / table.name).open("w", newline="", encoding="utf-8") as copy,
        ):
            header, *rows = csv.reader(source)
            random.Random(0).shuffle(rows)
            csv.writer(copy).writerows([header, *rows])
    finish(start(tmp_path / "data", tmp_path / "study", "--workers", 2, size=9_000))
    assert_same(tmp_path / "study", expected)


def test_parquet_is_staged_and_built_by_the_workers(data, expected, tmp_path):
    (tmp_path / "parquet").mkdir()
    for table in data.glob("*.csv"):
        cells = pd.read_csv(table, dtype=str, keep_default_na=False)
        cells.to_parquet(tmp_path / "parquet" / f"{table.stem}.parquet", row_group_size=500)
    finish(start(tmp_path / "parquet", tmp_path / "study", "--workers", 2))
    assert_same(tmp_path / "study", expected)


@pytest.fixture(scope="module")
def workers():
    with closing(Workers(2)) as workers:
        yield workers


def test_a_task_is_done_in_another_process(workers, tmp_path):
    (process,) = workers.divide([(os.getpid, [tmp_path])])
    assert process not in (None, os.getpid()) and workers.notes == []


def test_a_workers_fault_is_given_by_type_and_place(workers):
    note = "Zorbo has gout"
    with pytest.raises(RunError, match=r"(?s)A worker met a fault of its own \(ValueError\).*in number") as caught:
        list(workers.divide([(partial(words.number, note), [])]))
    assert "Zorbo" not in "".join(traceback.format_exception(caught.value))


def test_a_workers_file_error_keeps_its_kind_and_path(workers, tmp_path):
    with pytest.raises(FileNotFoundError, match="absent"):
        list(workers.divide([((tmp_path / "absent").read_text, [])]))


def test_a_mistake_in_the_extract_that_a_worker_meets(tmp_path):
    (tmp_path / "parquet").mkdir()
    notes = pd.DataFrame({"patient_id": range(9000), "text": "Seen."})
    notes.to_parquet(tmp_path / "parquet/notes.parquet")
    codes = pd.DataFrame({"patient_id": range(6000), "code": "J45", "date": ["2020-01-01"] * 5999 + ["Zorbo"]})
    codes.to_parquet(tmp_path / "parquet/diagnoses.parquet")
    process = start(tmp_path / "parquet", tmp_path / "study", "--workers", 2)
    errors = process.communicate(timeout=300)[1]
    assert process.returncode == 2 and "diagnoses.parquet, row 6000, column date: <1 word, 5 characters>" in errors
    # The smaller file went to a worker, and this process did not try it again.
    assert "Reading diagnoses.parquet" not in errors


def test_files_that_the_workers_cannot_see_are_staged_here_and_that_is_said(data, expected, tmp_path, monkeypatch):
    def hidden_from_workers(path, mode):
        is_worker = threading.current_thread().name.startswith("worker")
        return access(path, mode) and not (is_worker and Path(path).parent == data)

    access, workers = os.access, Workers(2)
    monkeypatch.setattr(os, "access", hidden_from_workers)
    monkeypatch.setattr(copying, "DIVIDED_FROM", 20_000)
    with ThreadPoolExecutor(1, "worker") as workers.pool:
        (note,) = run(StudyFolder(tmp_path), data, ["xfs"], workers=workers).notes
    assert note.startswith(f"A worker cannot see {data}") and "did that work itself" in note
    assert_same(tmp_path, expected)


def test_a_script_with_no_main_guard_runs_once(data, expected, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import sys, nlp_pheno\nprint('ran')\nnlp_pheno.Study(sys.argv[2]).run(sys.argv[1], 'xfs', workers=2)"
    )
    result = subprocess.run([sys.executable, script, data, tmp_path / "study"], capture_output=True, text=True)
    assert result.stdout == "ran\n", result.stderr
    assert_same(tmp_path / "study", expected)


@pytest.mark.parametrize(("victim", "status"), [("parent", -signal.SIGKILL), ("worker", 1), ("ctrl-c", 130)])
def test_a_killed_run_resumes(data, expected, tmp_path, monkeypatch, victim, status):
    process = start(data, tmp_path, "--workers", 2, size=4_000)
    wait_for_first_readings(tmp_path, process)
    # Held still, so that the run cannot end before its victim is found.
    os.killpg(process.pid, signal.SIGSTOP)
    descendants = psutil.Process(process.pid).children(recursive=True)
    readers = [each for each in descendants if each.nice() > psutil.Process().nice()]
    if victim == "parent":
        process.kill()
    elif victim == "worker":
        next(each for each in readers if not each.children()).kill()
    else:
        os.killpg(process.pid, signal.SIGINT)
    os.killpg(process.pid, signal.SIGCONT)
    # The pipe closes only when every worker has ended too.
    errors = process.communicate(timeout=60)[1]
    assert process.returncode == status and "Traceback" not in errors, errors
    assert command("audit", tmp_path, "P000001").exit_code == 2
    for name in ("SHARD_BYTES", "_GROUP_BYTES"):
        monkeypatch.setattr(shards, name, 4_000)
    assert command("run", data, "-p", "xfs", "-o", tmp_path, "--workers", 1).exit_code == 0
    assert_same(tmp_path, expected)


def test_a_dask_cluster_that_loses_a_worker(data, expected, tmp_path):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None, processes=True) as cluster:
        address = cluster.scheduler_address
        arguments = [
            sys.executable,
            "-m",
            "distributed.cli.dask_worker",
            address,
            "--host",
            "127.0.0.1",
            "--nthreads",
            "1",
            "--no-nanny",
            "--no-dashboard",
        ]
        workers = [subprocess.Popen(arguments, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            with distributed.Client(address) as client:
                client.wait_for_workers(2, timeout=120)
            process = start(data, tmp_path, "--scheduler", address)
            wait_for_first_readings(tmp_path, process)
            workers[0].kill()
            assert not (tmp_path / "xfs/mentions.parquet").exists()
            finish(process)
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert_same(tmp_path, expected)
