"""The share of a run's CPU time that stays in the process that started it, and so no worker can shorten.

Starting that process and the workers costs the same for any extract, so the time for a small one is taken off both.
"""

import argparse
import resource
import tempfile

import numpy as np

from nlp_pheno import Study
from nlp_pheno.sql import threads


def used() -> np.ndarray:
    return np.array([sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)])


def cost(data: str, phenotypes: list[str]) -> np.ndarray:
    """CPU seconds here and in workers."""
    before = used()
    with tempfile.TemporaryDirectory() as study:
        # As on a cluster, the workers outnumber this process's threads.
        Study(study).run(data, phenotypes, workers=threads() + 1)
    return used() - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("small", help="about 20 MB of the same notes")
    parser.add_argument("large", help="an extract, such as a CSV file of notes")
    parser.add_argument("-p", "--phenotype", action="append", required=True)
    args = parser.parse_args()
    # The first run also imports libraries.
    _, small, large = (cost(data, args.phenotype) for data in (args.small, args.small, args.large))
    for title, (own, workers) in {"large": large, "less the small": large - small}.items():
        print(f"{title}: {own:.1f} s here and {workers:.1f} s in workers: {own / (own + workers):.1%} is serial")


if __name__ == "__main__":
    main()
