"""CPU seconds of the released commit over those of this checkout, in one run and on one core. Linux only.

GENERAL and EYE are CSV files of notes, with patient_id and text columns.
"""

import argparse
import compileall
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import yaml

from nlp_pheno.definitions.loading import bundled_lexicons, load_lexicon

RELEASE = "3cc13e5"
ROOT = Path(__file__).resolve().parents[1]
FOUR = ["xfs", "pad", "asthma", "melanoma"]
ROWS = ["general", "four", "eye", "simulated", "forty", "edit"]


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


def write_lexicon(folder: Path, name: str, terms: list[str]) -> Path:
    (folder / f"{name}.yaml").write_text(yaml.safe_dump({"name": name, "concepts": {name: {"terms": terms}}}))
    return folder / f"{name}.yaml"


def simple_lexicons(folder: Path) -> list[Path]:
    """Forty conditions of the library, each with no more than its first three terms."""
    lexicons = [load_lexicon(name) for name in bundled_lexicons() if name not in FOUR]
    first = {each.name: next(iter(each.concepts.values())) for each in lexicons if not each.cohort.cases}
    return [write_lexicon(folder, f"my_{name}", concept.terms[:3]) for name, concept in first.items()][:40]


def commands(row: str, args: argparse.Namespace, release: Path, place: Path) -> Iterator[tuple[str, list[object]]]:
    """Each with its title. One with none only prepares the next."""

    def run(data: Path, *lexicons: object) -> list[object]:
        named = [part for each in lexicons for part in ("-p", each)]
        return ["run", data, *named, "-o", place / "study", "--workers", 1]

    if row == "general":
        yield "general notes, xfs", run(args.general, "xfs")
    elif row == "four":
        yield "general notes, four lexicons", run(args.general, *FOUR)
    elif row == "eye":
        yield "eye notes, xfs", run(args.eye, "xfs")
    elif row == "simulated":
        if not (release / "simulated").exists():
            cost(release, "simulate", "--patients", 30_000, release / "simulated")
        yield "30,000 simulated patients, xfs", run(release / "simulated", "xfs")
    elif row == "forty":
        yield "forty simple lexicons", run(args.forty or args.general, *simple_lexicons(place))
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
    parser.add_argument("--forty", type=lambda path: Path(path).resolve(), help="fewer notes for the forty lexicons")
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
