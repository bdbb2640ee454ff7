"""The files of a dataset's folder."""

from collections.abc import Sequence
from itertools import groupby

import pyarrow as pa
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection

from nlp_pheno.definitions.plan import Plan
from nlp_pheno.reports import wording
from nlp_pheno.reports.masking.counts import MASKED
from nlp_pheno.reports.pages import render
from nlp_pheno.reports.table1 import Column, Table1
from nlp_pheno.study.dataset.attrition import Step
from nlp_pheno.study.dataset.inputs import Inputs
from nlp_pheno.study.dataset.methods import design_in_words, methods_text, table1_in_words
from nlp_pheno.study.results.export_folder import ExportFolder
from nlp_pheno.study.written import write_csv
from nlp_pheno.version import VERSION

FILES = (
    "dataset.parquet",
    "dataset.csv",
    "table1.csv",
    "table1.html",
    "dictionary.csv",
    "methods.txt",
    "attrition.csv",
)
_TYPES = {"id": "id", "date": "date", "category": "text", "flag": "0 or 1", "count": "whole number", "number": "number"}


def write_files(
    db: DuckDBPyConnection,
    target: ExportFolder,
    inputs: Inputs,
    plan: Plan,
    dataset: pa.Table,
    columns: Sequence[Column],
    attrition: list[Step],
) -> None:
    """All are made before any is written, so a failure leaves no mixture of two datasets."""
    table, groups = Table1(dataset, columns, bool(plan.controls)), ["cases", "controls"][: 1 + bool(plan.controls)]
    dictionary = [
        {"column": name, "type": _TYPES[kind], "unit": unit or None, "meaning": meaning, "empty_when": empty or None}
        for name, kind, meaning, empty, unit in columns
    ]
    texts = {
        "table1.html": _page(inputs, plan, columns, table, groups),
        "methods.txt": methods_text(inputs, plan, columns, table),
    }
    tables = {
        "dataset.csv": dataset,
        "table1.csv": _as_data(table, groups),
        "dictionary.csv": pa.Table.from_pylist(dictionary),
        "attrition.csv": pa.Table.from_pylist(attrition),
    }
    for name in FILES:
        with target.writing(name, holds_cohort=False) as path:
            if name in texts:
                path.write_text(texts[name], encoding="utf-8")
            elif name in tables:
                write_csv(db.register("listed", tables[name]), "FROM listed", path)
            else:
                pq.write_table(dataset, path)


def _as_data(table: Table1, groups: list[str]) -> pa.Table:
    def plain(cells: list[str]) -> list[str | None]:
        return [cell.replace(",", "") or None for cell in cells]

    return pa.Table.from_pylist(
        [
            {"variable": line.variable, "statistic": line.statistic}
            | dict(zip(groups, plain(line.cells), strict=True))
            | ({"smd": line.smd} if len(groups) > 1 else {})
            | dict(zip((f"missing_{group}" for group in groups), plain(line.missing), strict=True))
            for line in table.lines
        ]
    )


def _page(inputs: Inputs, plan: Plan, columns: Sequence[Column], table: Table1, groups: list[str]) -> str:
    cohort, shown = inputs.phenotypes[plan.cohort], {line.variable for line in table.lines}
    labels = {each.name: f"{each.name} ({each.unit})" for each in columns if each.unit and each.unit not in each.name}
    return render(
        "table1.html",
        title=cohort.title,
        synthetic=inputs.study.record().synthetic,
        design=design_in_words(plan, cohort),
        groups=groups,
        variables=[
            (labels.get(name, name), list(own)) for name, own in groupby(table.lines, lambda line: line.variable)
        ],
        columns=[each for each in columns if each.name in shown],
        footnote=table1_in_words(plan) + " An SMD beyond 0.1 is in bold." * bool(plan.controls),
        masked=MASKED,
        wording=wording,
        version=VERSION,
    )
