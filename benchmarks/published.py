"""The bundled definitions by creatinine against pandas on an OMOP extract, and their cost for one long record.

python benchmarks/published.py OMOP_FOLDER
"""

import random
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

from nlp_pheno import Study

CREATININE, EGFR = ["2160-0", "38483-4"], ["33914-3"]
DRUGS = ["lisinopril", "amlodipine", "atenolol", "furosemide", "hydralazine"]


def results(folder: Path, codes: list[str], lowest: float, highest: float) -> pd.DataFrame:
    """The plausible results of these tests, with each patient's sex and age."""
    rows = pd.read_csv(folder / "MEASUREMENT.csv", parse_dates=["measurement_date"], low_memory=False)
    rows = rows[rows.measurement_source_value.isin(codes) & rows.value_as_number.between(lowest, highest)]
    rows = rows.merge(pd.read_csv(folder / "PERSON.csv", parse_dates=["birth_datetime"]), on="person_id")
    day, born = rows.measurement_date.dt, rows.birth_datetime.dt
    age = day.year - born.year - (day.month * 100 + day.day < born.month * 100 + born.day)
    columns = {"id": rows.person_id.astype(str), "day": rows.measurement_date, "value": rows.value_as_number}
    return pd.DataFrame(columns | {"age": age, "female": rows.gender_concept_id == 8532})


def aki(folder: Path) -> dict[str, pd.Timestamp]:
    """Each case's index date, from every pair of results."""
    rows = results(folder, CREATININE, 0.1, 30)
    pairs = rows.merge(rows, on="id", suffixes=("_before", ""))
    days, rise = (pairs.day - pairs.day_before).dt.days, (pairs.value - pairs.value_before).round(6)
    ratio = (pairs.value / pairs.value_before).round(6)
    return dict(pairs[days.between(1, 2) & (rise >= 0.3) | days.between(1, 7) & (ratio >= 1.5)].groupby("id").day.min())


def ckd_egfr(folder: Path) -> dict[str, pd.Timestamp]:
    """Each case's index date, by walking through their days."""
    reported, rows = results(folder, EGFR, 1, 200), results(folder, CREATININE, 0.1, 30).query("age >= 18")
    ratio = rows.value / rows.female.map({True: 0.7, False: 0.9})
    power = rows.female.map({True: -0.241, False: -0.302}).where(ratio < 1, -1.2)
    rows = rows.assign(value=142 * ratio**power * 0.9938**rows.age * (1 + 0.012 * rows.female))
    highest = reported.groupby(["id", "day"]).value.max().combine_first(rows.groupby(["id", "day"]).value.max())
    found: dict[str, pd.Timestamp] = {}
    starts: dict[str, pd.Timestamp] = {}
    for (patient, day), value in highest.sort_index().items():
        if value >= 60:
            starts.pop(patient, None)
        elif (day - starts.setdefault(patient, day)).days >= 90:
            found.setdefault(patient, day)
    return found


def compare(folder: Path, place: Path) -> None:
    """Print how many cases each finds, and how many have the same index date."""
    study = Study(place / "omop")
    study.run(folder, ["aki", "ckd_egfr"], workers=1)
    for expected in (aki, ckd_egfr):
        cases = study.cohort(phenotype=expected.__name__).query("group == 'case'")
        ours, theirs = dict(zip(cases.patient_id, pd.to_datetime(cases.index_date), strict=True)), expected(folder)
        same = len(ours.items() & theirs.items())
        print(f"{expected.__name__}: {len(ours)} cases, {len(theirs)} by pandas, {same} with the same index date")


def one_long_record(count: int, place: Path) -> None:
    """Print the CPU seconds for a patient with so many creatinines, pressures and orders in 200 days."""
    rng = random.Random(1)
    times = pd.date_range("2020-01-01", "2020-07-19", periods=count).floor("s")
    labs = [("creatinine", round(rng.uniform(1, 4), 2), each) for each in times]
    labs += [("systolic BP", rng.randrange(90, 190), each) for each in times]
    orders = [(rng.choice(DRUGS), each, each + pd.Timedelta(days=rng.randrange(9)), n) for n, each in enumerate(times)]
    tables = {
        "patients": pd.DataFrame({"sex": ["F"], "birth_date": "1950-01-01"}),
        "diagnoses": pd.DataFrame({"code": ["I10"], "date": "2020-01-01"}),
        "labs": pd.DataFrame(labs, columns=["name", "value", "date"]),
        "medications": pd.DataFrame(orders, columns=["name", "date", "end_date", "encounter_id"]),
    }
    started = time.process_time()
    extract = {name: rows.assign(patient_id="1") for name, rows in tables.items()}
    Study(place / str(count)).run(extract, ["aki", "ckd_egfr", "resistant_hypertension"], workers=1)
    print(f"{count:,} rows of each kind: {time.process_time() - started:.1f} CPU s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        compare(Path(sys.argv[1]), Path(scratch))
        for size in (1_000, 10_000, 100_000):
            one_long_record(size, Path(scratch))
