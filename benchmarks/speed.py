"""Time the whole `run` process on a notes file, beside medspaCy and beside only reading the file.

Each is a process of its own, pinned to one core unless it has more workers. medspaCy gets the same terms, reads the
first megabytes only, and is not charged for its start-up. Linux only.
"""

import argparse
import compileall
import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil

import nlp_pheno

PEER = Path(__file__).with_name("speed_peers.py")


def launch(command: list[str], cores: int) -> psutil.Popen:
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    pin = lambda: os.sched_setaffinity(0, allowed)  # noqa: E731
    return psutil.Popen(command, preexec_fn=pin, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)


def peer(name: str, notes: Path, megabytes: float, phenotypes: list[str]) -> tuple[float, float]:
    """Megabytes of text, and the seconds that they took."""
    output, _ = launch([sys.executable, str(PEER), name, str(notes), str(megabytes), *phenotypes], 1).communicate()
    read, seconds = map(float, output.split()[-2:])
    return read, seconds


def timed(arguments: list[str], cores: int) -> tuple[float, float]:
    """Seconds, and the peak resident gigabytes of the command's largest process."""
    start = time.perf_counter()
    process = launch([sys.executable, "-m", "nlp_pheno", *arguments], cores)
    peaks, ended = [0], threading.Event()

    def watch() -> None:
        """A fork server's workers are missing from the command's own account of its children."""
        while not ended.wait(1):
            with suppress(psutil.Error):
                peaks.extend(child.memory_info().rss for child in process.children(recursive=True))

    threading.Thread(target=watch, daemon=True).start()
    _, status, usage = os.wait4(process.pid, 0)
    ended.set()
    if status:
        sys.exit(f"nlp-pheno {' '.join(arguments)} failed")
    return time.perf_counter() - start, max(usage.ru_maxrss * 1024, *peaks) / 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notes", type=Path, help="a CSV file with patient_id and text columns")
    parser.add_argument("-p", "--phenotype", action="append", required=True)
    parser.add_argument("--workers", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--repeats", type=int, default=3, help="the median run is shown")
    parser.add_argument("--peer-megabytes", type=float, default=1)
    args = parser.parse_args()

    # As pip does for an installed package.
    compileall.compile_dir(Path(nlp_pheno.__file__).parent, quiet=1)
    size, floor = peer("read", args.notes, float("inf"), [])
    rates = {"only reading the file": size / floor}
    for name, title in (("stock", "stock medspaCy"), ("sentencizer", "medspaCy with a sentencizer")):
        read, seconds = peer(name, args.notes, args.peer_megabytes, args.phenotype)
        rates[title] = read / seconds
    stock = rates["stock medspaCy"]
    print(f"{size:,.0f} MB of text, {' '.join(args.phenotype)}")
    for title, rate in rates.items():
        print(f"{title:30} {rate:8.3f} MB/s {rate / stock:7,.0f} times stock")

    options = [part for name in args.phenotype for part in ("-p", name)]
    runs = {workers: [] for workers in args.workers}
    # Alternating keeps a slow spell of the machine from falling on one count of workers.
    for workers in args.workers * args.repeats:
        with tempfile.TemporaryDirectory() as study:
            command = ["run", str(args.notes), *options, "-o", study, "--workers", str(workers)]
            runs[workers].append((*timed(command, workers), timed(command, workers)[0]))
    for workers, timings in runs.items():
        seconds, peak, again = sorted(timings)[len(timings) // 2]
        print(
            f"{f'run --workers {workers}':30} {size / seconds:8.3f} MB/s {size / seconds / stock:7,.0f} times stock"
            f"   {seconds:.1f} s ({min(timings)[0]:.1f} to {max(timings)[0]:.1f}), {peak:.2f} GB;"
            f" run again {again:.1f} s"
        )
    fewest, *others = args.workers
    for workers in others:
        gains = [few[0] / many[0] for few, many in zip(runs[fewest], runs[workers], strict=True)]
        print(f"gain from {workers} workers: {median(gains):.2f} (by pair: {', '.join(f'{g:.2f}' for g in gains)})")


if __name__ == "__main__":
    main()
