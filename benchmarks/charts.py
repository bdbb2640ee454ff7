"""CPU seconds to open a chart in a study with drugs and labs, and what those tables cost the run."""

import argparse
import statistics
import tempfile
from pathlib import Path

import duckdb
from doors import pages, seconds

from nlp_pheno import Study
from nlp_pheno.review.worklist import chart_key
from nlp_pheno.simulate import write_extract
from nlp_pheno.sql import literal
from nlp_pheno.study.labelling.samples import Band, Chart, Sample, store_sample

# The lab rows of the first two patients. Everyone has 100 more, and 30 medication rows.
LONG = {"P000001": 400, "P000002": 49_900}


def write_items(data: Path, patients: int) -> None:
    """40 tests and 200 drugs, of which two each are the lexicon's. One row in 50 is cancelled."""

    def rows(each: int, more: dict[str, int]) -> str:
        everyone = f"SELECT printf('P%06d', i // {each} + 1) AS patient_id, i FROM range({patients * each}) r(i)"
        every = " UNION ALL ".join([everyone, *(f"SELECT '{id_}', range FROM range({n})" for id_, n in more.items())])
        return f"""(SELECT *, DATE '2014-01-01' + (hash(patient_id, i) % 3000)::INT AS date,
                           if(hash(i, 1) % 50 = 0, 'cancelled', 'completed') AS status FROM ({every}))"""

    queries = {
        "labs": f"""
            SELECT patient_id, date, status,
                   coalesce(['Hemoglobin A1c', 'Glucose'][i % 40 + 1], 'Test ' || i % 40) AS name,
                   4 + hash(i, 2) % 800 / 100 AS value, if(i % 40 = 0, '%', 'mmol/L') AS unit FROM {rows(100, LONG)}""",
        "medications": f"""
            SELECT patient_id, date, date + 90 AS end_date, status,
                   coalesce(['Metformin', 'Insulin glargine'][i % 200 + 1], 'Drug ' || i % 200) AS name
            FROM {rows(30, {})}""",
    }
    for table, query in queries.items():
        duckdb.execute(f"SET enable_progress_bar = false; COPY ({query}) TO {literal(data / f'{table}.csv')}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patients", type=int, default=30_000)
    patients = parser.parse_args().patients
    with tempfile.TemporaryDirectory() as place:
        data, study = Path(place, "data"), Study(Path(place, "study"))
        write_extract(data, patients=patients, seed=11)
        write_items(data, patients)
        print(
            f"run {seconds(lambda: study.run(data, 't2dm', workers=1, return_scores=False)):.0f} s",
            study.extract().rows,
        )
        print(f"study {sum(path.stat().st_size for path in study.folder.path.rglob('*')) / 1e6:.0f} MB")
        folder = study.folder.phenotype()
        ids = [*(f"P{number:06}" for number in range(3, patients, patients // 20)), *LONG]
        charts = [Chart(patient, "all", 1.0, False) for patient in ids]
        store_sample(folder, Sample("training", "bands", 0, "", "", [Band("all", patients, len(ids))], charts), [])
        addresses = [f"/t2dm/chart/{chart_key(folder, patient)}" for patient in ids]
        first, *usual, long, longest = (took for _, took in pages(study, *addresses))
        print(f"first chart {first:.2f} s; the next {len(usual)}: median {statistics.median(usual):.2f} s")
        print(f"slowest of them {max(usual):.2f} s; 500 lab rows {long:.2f} s; 50,000 lab rows {longest:.2f} s")


if __name__ == "__main__":
    main()
