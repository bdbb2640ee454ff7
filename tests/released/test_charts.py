"""The charts of studies that earlier releases stored."""

import pandas as pd
import pytest

from nlp_pheno import Study
from nlp_pheno.review.worklist import chart_key
from tests.review.clinic import Reviewer, draw, start, texts


@pytest.mark.parametrize(("number", "name"), [(1, "asthma"), (2, "t2dm")])
def test_a_chart_opens_with_all_its_drugs_and_labs(unpack, number, name):
    unpack(number, opened=True)
    folder, patient = Study("study").folder.phenotype(name), "P000007"
    rows, taken = 0, set()
    if number == 2:
        found = pd.read_parquet("before/t2dm/findings.parquet").query("source in ('medication', 'lab')")
        patient = found.patient_id.mode()[0]
        taken = set(found[found.patient_id == patient].wording)
        tables = (pd.read_csv(f"extract/{table}.csv").drop_duplicates() for table in ("medications", "labs"))
        rows = sum((table.patient_id == patient).sum() for table in tables)
    draw(folder, [patient])
    chart = Reviewer(start(folder), folder, "Zoe").get(f"/{name}/chart/{chart_key(folder, patient)}")
    assert (texts(chart, "h1"), len(texts(chart, ".item tr"))) == ([patient], rows)
    assert taken <= set(texts(chart, ".item mark.term"))
