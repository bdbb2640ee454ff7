from contextlib import closing

import duckdb
import pandas as pd

from nlp_pheno.readers.staging import stage_extract
from nlp_pheno.study.dataset.dated_records import create_dated_records


def test_an_undated_row_takes_the_date_of_its_encounter(tmp_path):
    visits = {"patient_id": ["a", "b", "c"], "encounter_id": ["1", "2", "3"]}
    data = {
        "encounters": pd.DataFrame(visits | {"date": ["2020-01-01", "2020-02-02", "2020-03-03"]}),
        "diagnoses": pd.DataFrame(visits | {"date": [None, "2020-02-05", None], "code": "E11.9"}),
    }
    with closing(duckdb.connect()) as db:
        create_dated_records(db, stage_extract(data, tmp_path).paths(tmp_path), "SELECT unnest(['a', 'b'])")
        found = db.sql("SELECT patient_id, date::TEXT FROM placed_diagnoses ORDER BY 1").fetchall()
    assert found == [("a", "2020-01-01"), ("b", "2020-02-05")]
