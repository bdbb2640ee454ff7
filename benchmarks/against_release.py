"""CPU seconds of the released commit over those of this checkout, in one run and on one core. Linux only.

It also checks that speed has cost nothing: the results equal those of an earlier commit, screening finds the mentions
of whole notes, and reading stays within its memory. It exits with 1 if one of those fails.

GENERAL and EYE are CSV files of notes, with patient_id and text columns. CODES is an extract with no notes.
"""

import argparse
import compileall
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from notes import read_texts
from screening import compare_with_whole_notes

RELEASE = "1673a96"
# The last commit that was meant to change a result.
SAME_RESULTS = "fa2d80b"
ROOT = Path(__file__).resolve().parents[1]
ROWS = ["library", "codes", "eye", "simulated", "large"]
MOST_GIGABYTES = 0.6


class Job(NamedTuple):
    title: str
    data: Path
    lexicons: list[str]


class Cost(NamedTuple):
    seconds: float
    reading_gigabytes: float
    gigabytes: float


def cost(source: Path, *arguments: object) -> Cost:
    core, reading = {min(os.sched_getaffinity(0))}, 0.0
    process = subprocess.Popen(
        [sys.executable, "-m", "nlp_pheno", *map(str, arguments)],
        cwd=source,
        preexec_fn=lambda: os.sched_setaffinity(0, core),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )
    for line in process.stderr:
        if line.startswith("Building the features"):
            reading = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"nlp-pheno {' '.join(map(str, arguments))} failed in {source}")
    return Cost(usage.ru_utime + usage.ru_stime, reading * 1024 / 1e9, usage.ru_maxrss * 1024 / 1e9)


def run(source: Path, job: Job, study: Path) -> Cost:
    named = [part for name in job.lexicons for part in ("-p", name)]
    return cost(source, "run", job.data, *named, "-o", study, "--workers", 1)


def check_out(commit: str, folder: Path) -> Path:
    folder.mkdir()
    for part, place in (("nlp_pheno", ""), ("lexicons", "nlp_pheno/"), ("rules", "nlp_pheno/")):
        archive = subprocess.check_output(["git", "archive", f"--prefix={place}", commit, part], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    compileall.compile_dir(folder / "nlp_pheno", quiet=1)
    return folder


def jobs(args: argparse.Namespace, release: Path) -> Iterator[Job]:
    library = sorted(path.stem for path in (release / "nlp_pheno/lexicons").glob("*.yaml"))
    for row in args.rows:
        if row == "simulated":
            cost(release, "simulate", "--patients", 30_000, release / "simulated")
        yield {
            "library": Job(f"general notes, {len(library)} lexicons", args.general, library),
            "codes": Job(f"no notes, {len(library)} lexicons", args.codes, library),
            "eye": Job("eye notes, xfs and glaucoma", args.eye, ["xfs", "glaucoma"]),
            "simulated": Job("30,000 simulated patients, xfs", release / "simulated", ["xfs"]),
            "large": Job("many general notes, xfs", args.large or args.general, ["xfs"]),
        }[row]


def differing_tables(job: Job, one: Path, other: Path) -> list[Path]:
    """Of the Parquet and CSV files that either study has for the job's phenotypes."""
    folders = [study / name for study in (one, other) for name in job.lexicons]
    found = {path.relative_to(folder.parent) for folder in folders for path in folder.iterdir()}
    readers = {".parquet": pd.read_parquet, ".csv": pd.read_csv}
    return [
        path
        for path in sorted(found)
        if (read := readers.get(path.suffix))
        and not ((one / path).exists() and (other / path).exists() and read(one / path).equals(read(other / path)))
    ]


def is_screening_exact(job: Job, notes: int) -> bool | None:
    path = job.data / "notes.csv" if job.data.is_dir() else job.data
    if not path.exists():
        return None
    texts = list(islice(read_texts(path), notes // len(job.lexicons)))
    return all(compare_with_whole_notes(texts, name)[1] for name in job.lexicons)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("general", type=lambda path: Path(path).resolve())
    parser.add_argument("eye", type=lambda path: Path(path).resolve())
    parser.add_argument("codes", type=lambda path: Path(path).resolve())
    parser.add_argument("--large", type=lambda path: Path(path).resolve(), help="more general notes, for one lexicon")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    parser.add_argument("--equal-to", default=SAME_RESULTS, metavar="COMMIT", help="whose results must be equalled")
    parser.add_argument("--whole-notes", type=int, default=3000, help="notes to read whole, shared among the lexicons")
    args, has_failed = parser.parse_args(), False
    compileall.compile_dir(ROOT / "nlp_pheno", quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        release, earlier = (
            check_out(RELEASE, Path(folder, "release")),
            check_out(args.equal_to, Path(folder, "earlier")),
        )
        for job in jobs(args, release):
            with tempfile.TemporaryDirectory() as place:
                studies = [Path(place, name) for name in ("release", "now", "earlier")]
                before, now, _ = map(run, (release, ROOT, earlier), [job] * 3, studies)
                differing = differing_tables(job, *studies[1:])
            screening = is_screening_exact(job, args.whole_notes)
            has_failed |= bool(differing) or screening is False or now.reading_gigabytes > MOST_GIGABYTES
            print(
                f"{job.title:31}{before.seconds:6.1f} s{now.seconds:6.1f} s{before.seconds / now.seconds:5.1f} times;",
                f"{now.reading_gigabytes:.2f} GB while reading, {now.gigabytes:.2f} in all;",
                f"results DIFFER in {', '.join(map(str, differing[:3]))}" if differing else "results equal",
                {True: "and screening exact", False: "and screening DIFFERS", None: ""}[screening],
                flush=True,
            )
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
