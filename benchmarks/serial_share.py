"""The share of a run's CPU time that stays in the process that started it, and so no worker can shorten."""

import argparse
import resource
import tempfile

from nlp_pheno import Study
from nlp_pheno.sql import threads


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="an extract, such as a Parquet file of notes")
    parser.add_argument("-p", "--phenotype", action="append", required=True)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as study:
        # As on a cluster, the workers outnumber this process's threads.
        Study(study).run(args.data, args.phenotype, workers=threads() + 1)
    own, workers = (sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    print(f"{own:.1f} s here and {workers:.1f} s in workers: {own / (own + workers):.1%} is serial")


if __name__ == "__main__":
    main()
