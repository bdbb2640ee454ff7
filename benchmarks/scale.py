"""Time and memory for many patients with codes and no notes: the run, an audit, the review, and a second model."""

import argparse
import tempfile
from pathlib import Path

import duckdb
from doors import pages
from speed import timed

from nlp_pheno import Study
from nlp_pheno.machine import usable_cores
from nlp_pheno.sql import literal


def write_codes(path: Path, patients: int, rows: int) -> None:
    """Ten dated visits a patient, and 5,000 codes of which a few are common. One patient in 20 gets asthma codes."""
    query = f"""
        SELECT 'p' || (i % {patients}) AS patient_id, patient_id || '-' || (i // {patients} % 10) AS encounter_id,
               DATE '2016-01-01' + (i // {patients} % 10 * 90)::INT AS date, 'icd10cm' AS system,
               CASE WHEN i % {patients} % 20 = 0 AND hash(i) % 8 = 0 THEN 'J45.909'
                    ELSE 'M' || (1000 + floor(5000 * pow(hash(i + 1) % 100000 / 100000, 3)))::INT END AS code
        FROM range({rows}) AS numbers(i)
    """
    duckdb.execute(f"SET enable_progress_bar = false; COPY ({query}) TO {literal(path)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patients", type=int, default=1_000_000)
    parser.add_argument("--rows", type=int, default=30_000_000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        codes, study = Path(folder, "diagnoses.csv"), str(Path(folder, "study"))
        write_codes(codes, args.patients, args.rows)
        labels = Path(folder, "labels.csv")

        def command(title: str, *arguments: str) -> None:
            seconds, peak = timed(list(arguments), usable_cores())
            print(f"{title:30} {seconds:7.2f} s {peak:5.2f} GB", flush=True)

        command("--help", "--help")
        command("run", "run", str(codes), "-p", "asthma", "-o", study)
        command("audit", "audit", study, "p20")
        for title, seconds in pages(Study(study), "/asthma/cohort", "/asthma/audit?patient=p20"):
            print(f"{title:30} {seconds:7.2f} s", flush=True)
        command("sample", "sample", study, "-n", "200", "--for", "validation")
        drawn = [chart.patient_id for chart in Study(study).samples()[0].charts]
        labels.write_text(
            "patient_id,label\n" + "".join(f"{p},{'no' if int(p[1:]) % 20 else 'definite'}\n" for p in drawn)
        )
        command("labels --import", "labels", study, "--import", str(labels))
        command("validate", "validate", study)
        command("train --model fellegi-sunter", "train", study, "--model", "fellegi-sunter")
        command("audit under that model", "audit", study, "p20")


if __name__ == "__main__":
    main()
