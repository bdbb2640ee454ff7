"""The steps from a plan to a dataset."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
from duckdb import DuckDBPyConnection

from nlp_pheno import late
from nlp_pheno.definitions.plan import Plan, load_plan
from nlp_pheno.errors import UserError
from nlp_pheno.readers.options import Data
from nlp_pheno.reports.table1 import Column
from nlp_pheno.sql import identifier
from nlp_pheno.study.dataset.attrition import TOO_FEW, Step, attrition_of
from nlp_pheno.study.dataset.covariates import covariate_queries
from nlp_pheno.study.dataset.files import FILES, write_files
from nlp_pheno.study.dataset.inputs import Inputs, choose_lexicons, read_inputs
from nlp_pheno.study.dataset.members import create_members
from nlp_pheno.study.dataset.observation import create_observation
from nlp_pheno.study.dataset.outcomes import outcome_queries
from nlp_pheno.study.folder import StudyFolder
from nlp_pheno.study.modelling.model_files import ModelFiles
from nlp_pheno.study.results.export_folder import ExportFolder, Origin
from nlp_pheno.study.running.note_reading import Progress
from nlp_pheno.version import VERSION

if TYPE_CHECKING:
    from pandas import DataFrame

_NOT_GIVEN = "the extract does not give it"
_FIRST = [
    Column("patient_id", "id", "The extract's id, as text. A patient has a row for each match that they are in"),
    Column("group", "category", "case or control"),
    Column("match_id", "id", "A number that a case shares with their controls"),
    Column("index_date", "date", "The case's index date, which their controls take", "the case's evidence is undated"),
    Column(
        "age",
        "count",
        "Age on the index date or, with no birth date, as the extract gives it",
        "it is not known",
        "years",
    ),
    Column("sex", "category", "As the extract records it: female, male or other", _NOT_GIVEN),
    Column("race", "category", "As the extract records it: white, black, asian, hispanic or other", _NOT_GIVEN),
]


@dataclass(frozen=True)
class Dataset:
    """A dataset, the flow of patients into it, and what its user should know."""

    table: pa.Table
    attrition: list[Step]
    notes: list[str]

    def frame(self) -> DataFrame:
        """Whole numbers stay whole where some are missing."""
        frame: DataFrame = self.table.to_pandas(types_mapper={pa.int64(): late.pandas.Int64Dtype()}.get)
        return frame


def make_dataset(
    study: StudyFolder,
    given: str | Path | Mapping[str, Any],
    out: Path | None = None,
    data: Data | None = None,
    progress: Progress = lambda _: None,
) -> Dataset:
    """Make the dataset that a plan describes, and write its files into the folder `out`."""
    sourced, mistakes = load_plan(given)
    plan, lexicons = sourced.plan, choose_lexicons(study, sourced, mistakes)
    with study.writing(), study.database() as db:
        inputs = read_inputs(
            study, lexicons, {tuple(each.use) for each in plan.covariates.values() if each.use}, data, progress
        )
        cohort = inputs.phenotypes[plan.cohort]
        target = _claim(out, inputs, plan) if out else None
        progress("Matching" if plan.controls else "Finding the cases")
        create_observation(db, inputs.study)
        create_members(db, inputs.study, plan, cohort)
        progress("Adding covariates and outcomes")
        table, columns = _table(db, inputs, plan)
        attrition = attrition_of(db, plan, cohort)
        notes = [*filter(None, [study.warning()]), *inputs.notes, *_notes(inputs, table, columns, attrition)]
        if target:
            write_files(db, target, inputs, plan, table, columns, attrition)
            if target.moved:
                notes.append(f"An earlier dataset differs, and is now in {target.archive}: {', '.join(target.moved)}.")
    return Dataset(table, attrition, notes)


def _claim(out: Path, inputs: Inputs, plan: Plan) -> ExportFolder:
    """A dataset's folder is kept as an export's is."""
    folder = inputs.phenotypes[plan.cohort].folder
    origin = Origin(
        phenotype=folder.name,
        version=VERSION,
        tables_hash=folder.record().tables_hash,
        scores_hash=ModelFiles(folder).current()[1].scores_hash,
        cohort=None,
        synthetic=inputs.study.record().synthetic,
    )
    try:
        target = ExportFolder(out, origin)
        target.claim(FILES)
    except OSError as error:
        raise UserError(f"Cannot write to {out}: {error.strerror}.") from None
    return target


def _table(db: DuckDBPyConnection, inputs: Inputs, plan: Plan) -> tuple[pa.Table, list[Column]]:
    """One column at a time, so that memory does not grow with the plan."""

    def values(query: str, own: list[Column]) -> list[pa.ChunkedArray]:
        names = [f"value_{number}" for number in range(len(own))]
        types = ("DOUBLE" if each.kind == "number" else "BIGINT" for each in own)
        selected = ", ".join(f"{name}::{kind}" for name, kind in zip(names, types, strict=True))
        rows = f"(SELECT member FROM members) LEFT JOIN ({query}) found(member, {', '.join(names)}) USING (member)"
        return list(db.sql(f"SELECT {selected} FROM {rows} ORDER BY member").to_arrow_table().columns)

    columns = list(_FIRST)
    first = ", ".join(identifier(each.name) for each in columns)
    arrays = db.sql(f"SELECT {first} FROM members ORDER BY member").to_arrow_table().columns
    for column, query in covariate_queries(db, inputs, plan):
        columns.append(column)
        arrays += values(query, [column])
    for parts, query in outcome_queries(db, inputs, plan):
        columns += parts
        arrays += values(query, parts)
    return pa.table(arrays, names=[each.name for each in columns]), columns


def _notes(inputs: Inputs, table: pa.Table, columns: list[Column], attrition: list[Step]) -> Iterator[str]:
    record = inputs.study.record()
    if record.version != VERSION:
        yield (
            f"The study was run by nlp-pheno {record.version}. If its extract has deaths or observation periods, run "
            "it again to take them in."
        )
    if not len(table):
        yield "The dataset has no rows: see its attrition."
    for step in attrition:
        if step["id"] in (TOO_FEW, "dataset.undated", "dataset.unobserved") and step["patients"]:
            yield f"{step['step']}: {step['patients']:,}."
    for each in columns[len(_FIRST) :]:
        if len(table) and table[each.name].null_count == len(table) and not each.name.endswith("_days"):
            yield f"{each.name} is empty in every row. It is empty where {each.empty_when}."
