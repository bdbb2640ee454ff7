"""Time and memory for a dataset of many patients with 20 covariates, once the study is run."""

import argparse
import json
import resource
import tempfile
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
from speed import timed

from nlp_pheno.machine import usable_cores
from nlp_pheno.sql import literal

# One code of each. Models decide all but the last two, which have criteria.
CONDITIONS = {
    "heart_failure": "I50.9",
    "hypertension": "I10",
    "asthma": "J45.909",
    "copd": "J44.9",
    "atrial_fibrillation": "I48.91",
    "depression": "F32.9",
    "hypothyroidism": "E03.9",
    "stroke": "I63.9",
    "myocardial_infarction": "I21.4",
    "current_smoker": "F17.210",
    "t2dm": "E11.9",
}
DRUGS = {
    "statins": "atorvastatin",
    "ace_inhibitors": "lisinopril",
    "beta_blockers": "metoprolol",
    "insulins": "insulin glargine",
}
# The LOINC code, unit and lowest value. The highest is a quarter more.
LABS = {
    "hba1c": ("4548-4", "%", 4.8),
    "ldl": ("13457-7", "mg/dL", 110),
    "creatinine": ("2160-0", "mg/dL", 0.9),
    "bmi": ("39156-5", "kg/m2", 25),
    "hemoglobin": ("718-7", "g/dL", 12),
}


def write_extract(folder: Path, patients: int) -> None:
    """Ten visits each, with a code, a drug and a result. Each condition is in a tenth, from a visit of their own."""
    visits = f"""(
        SELECT p, v, 'p' || p AS patient_id, patient_id || '-' || v AS encounter_id,
               DATE '2012-01-01' + (hash(p) % 1500 + v * 200)::INT AS date
        FROM range({patients}) a(p), range(10) b(v))"""
    loinc, units, lows = map(list, zip(*LABS.values(), strict=True))
    drugs = [*DRUGS.values(), "omeprazole", "aspirin", "sertraline"]
    tables = {
        "patients": f"""
            SELECT 'p' || p AS patient_id, DATE '1930-01-01' + (hash(p, 1) % 22000)::INT AS birth_date,
                   if(hash(p, 2) % 2 = 0, 'F', 'M') AS sex,
                   if(hash(p, 3) % 20 = 0, DATE '2021-06-01', NULL) AS death_date
            FROM range({patients}) a(p)""",
        "encounters": f"SELECT patient_id, encounter_id, date FROM {visits}",
        "diagnoses": f"""
            SELECT patient_id, encounter_id, date, 'icd10cm' AS system, 'M' || (1000 + hash(p, v) % 900) AS code
            FROM {visits}
            UNION ALL SELECT patient_id, encounter_id, date, 'icd10cm', code
            FROM {visits}, unnest({list(CONDITIONS.values())}) c(code)
            WHERE hash(code || p) % 10 = 0 AND v >= hash(p || code) % 9 AND hash(code || p, v) % 4 > 0""",
        "medications": f"""
            SELECT patient_id, encounter_id, date, {drugs}[1 + (hash(p, v, 4) % 7)::INT] AS name
            FROM {visits} WHERE p % 9 > 2 OR v < 2""",
        "labs": f"""
            SELECT patient_id, encounter_id, date, {loinc}[n] AS code, {units}[n] AS unit,
                   round({lows}[n] * (1 + hash(p, v, 5) % 100 / 450), 1) AS value
            FROM (SELECT *, 1 + (p + v) % {len(LABS)} AS n FROM {visits})""",
    }
    folder.mkdir()
    for name, query in tables.items():
        duckdb.execute(f"SET enable_progress_bar = false; COPY ({query}) TO {literal(folder / f'{name}.parquet')}")


def plan() -> dict:
    covariates = {name: {"phenotype": name} for name in CONDITIONS if name != "t2dm"}
    covariates |= {name: {"use": name, "window": [-365, 0]} for name in DRUGS} | {name: {"use": name} for name in LABS}
    return {
        "cohort": "t2dm",
        "controls": {"per_case": 9, "match": ["sex"], "age_within": 5},
        "covariates": covariates | {"charlson": {"score": "charlson"}},
        "outcomes": {"mi": {"phenotype": "myocardial_infarction"}, "death": {"event": "death"}},
    }


def measure(folder: Path, patients: int) -> None:
    def command(title: str, *arguments: object) -> None:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        seconds, peak = timed(list(map(str, arguments)), usable_cores())
        cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        print(f"{title:44} {seconds:6.1f} s {cpu:6.1f} CPU s {peak:5.2f} GB", flush=True)

    write_extract(folder / "extract", patients)
    (folder / "plan.yaml").write_text(json.dumps(plan()))
    command("run", "run", folder / "extract", "-o", folder / "study", *(f"-p{name}" for name in CONDITIONS))
    for title in ("dataset, reading 9 drugs and measurements", "dataset again"):
        command(title, "dataset", folder / "study", folder / "plan.yaml", "-o", folder / "dataset")
    written = pq.read_metadata(folder / "dataset" / "dataset.parquet")
    print(f"{written.num_rows:,} rows, {len(plan()['covariates'])} covariates, {written.num_columns} columns")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patients", type=int, default=200_000)
    parser.add_argument("--keep", type=Path, help="An empty folder to work in, in place of a temporary one.")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        measure(args.keep or Path(folder), args.patients)


if __name__ == "__main__":
    main()
