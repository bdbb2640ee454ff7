"""CPU seconds of the released commit over those of this checkout, in one run and on one core. Linux only.

GENERAL and EYE are CSV files of notes, with patient_id and text columns. CODES is an extract with no notes.
"""

import argparse
import compileall
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

RELEASE = "1673a96"
ROOT = Path(__file__).resolve().parents[1]
ROWS = ["library", "codes", "eye", "simulated", "large", "edit"]


def cost(source: Path, *arguments: object) -> tuple[float, float]:
    """CPU seconds and peak gigabytes."""
    core = {min(os.sched_getaffinity(0))}
    process = subprocess.Popen(
        [sys.executable, "-m", "nlp_pheno", *map(str, arguments)],
        cwd=source,
        preexec_fn=lambda: os.sched_setaffinity(0, core),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"nlp-pheno {' '.join(map(str, arguments))} failed in {source}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e9


def commands(row: str, args: argparse.Namespace, release: Path, place: Path) -> Iterator[tuple[str, list[object]]]:
    """Each with its title. One with none only prepares the next."""

    def run(data: Path, *lexicons: object) -> list[object]:
        named = [part for each in lexicons for part in ("-p", each)]
        return ["run", data, *named, "-o", place / "study", "--workers", 1]

    library = sorted(path.stem for path in (release / "nlp_pheno/lexicons").glob("*.yaml"))
    if row == "library":
        yield f"general notes, {len(library)} lexicons", run(args.general, *library)
    elif row == "codes":
        yield f"no notes, {len(library)} lexicons", run(args.codes, *library)
    elif row == "eye":
        yield "eye notes, xfs and glaucoma", run(args.eye, "xfs", "glaucoma")
    elif row == "simulated":
        if not (release / "simulated").exists():
            cost(release, "simulate", "--patients", 30_000, release / "simulated")
        yield "30,000 simulated patients, xfs", run(release / "simulated", "xfs")
    elif row == "large":
        yield "many general notes, xfs", run(args.large or args.general, "xfs")
    else:
        lexicon = place / "mine.yaml"
        lexicon.write_text("name: mine\nextends: asthma\n")
        yield "", run(args.general, lexicon)
        lexicon.write_text("name: mine\nextends: asthma\nconcepts: {asthma: {terms: [bronchial hyperreactivity]}}\n")
        yield "diff of one added term", ["lexicon", "diff", place / "study", lexicon]
        yield "the rerun after it", run(args.general, lexicon)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("general", type=lambda path: Path(path).resolve())
    parser.add_argument("eye", type=lambda path: Path(path).resolve())
    parser.add_argument("codes", type=lambda path: Path(path).resolve())
    parser.add_argument("--large", type=lambda path: Path(path).resolve(), help="more general notes, for one lexicon")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        release = Path(folder)
        for part, place in (("nlp_pheno", ""), ("lexicons", "nlp_pheno/"), ("rules", "nlp_pheno/")):
            archive = subprocess.check_output(["git", "archive", f"--prefix={place}", RELEASE, part], cwd=ROOT)
            subprocess.run(["tar", "-x", "-C", release], input=archive, check=True)
        for source in (release, ROOT):
            compileall.compile_dir(source / "nlp_pheno", quiet=1)
        for row in args.rows:
            costs: dict[str, list[tuple[float, float]]] = {}
            for source in (release, ROOT):
                with tempfile.TemporaryDirectory() as place:
                    for title, arguments in commands(row, args, release, Path(place)):
                        costs.setdefault(title, []).append(cost(source, *arguments))
            for title, ((before, _), (now, peak)) in costs.items():
                if title:
                    print(
                        f"{title:32} {before:7.1f} s {now:7.1f} s {before / now:5.1f} times {peak:5.2f} GB", flush=True
                    )


if __name__ == "__main__":
    main()
