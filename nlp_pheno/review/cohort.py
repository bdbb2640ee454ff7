"""One page of the scored patients. Those who wait for review are taken out before anything is counted or sorted."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import urlencode

import pyarrow as pa
from pydantic import BaseModel, Field

from nlp_pheno.sql import fetch, holds_any, literal, open_database, parquet
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.label_entries import Label, Verdict
from nlp_pheno.study.modelling.model_files import ModelFiles

PAGE_SIZE = 50

Group = Literal["all", "predicted", "uncoded", "evidence", "rejected", "ineligible"]
GROUPS: dict[Group, tuple[str, str]] = {
    "all": ("All patients", "true"),
    "predicted": ("Predicted cases", "predicted"),
    "uncoded": ("Evidence, but no billing code", "evidence_encounters > 0 AND billing = 0"),
    "evidence": ("Any evidence", "evidence_encounters > 0"),
    "rejected": ("Evidence, but not predicted", "evidence_encounters > 0 AND NOT predicted"),
    "ineligible": ("Not eligible", "ineligible IS NOT NULL"),
}


class Filters(BaseModel):
    group: Group = "all"
    label: Label | Literal["", "unlabelled"] = ""
    find: str = Field(default="", max_length=200)
    sort: Literal[
        "patient_id", "age", "sex", "score", "billing", "problem_list", "exam", "text", "first_evidence", "label"
    ] = "score"
    order: Literal["asc", "desc"] = "desc"
    page: int = Field(default=1, ge=1)

    def address(self, **changes: object) -> str:
        return "?" + urlencode(self.model_dump(exclude_defaults=True) | {"page": 1} | changes)


@dataclass(frozen=True)
class Listing:
    rows: list[dict[str, Any]]
    patients: int
    page: int
    pages: int


def list_cohort(
    folder: PhenotypeFolder, filters: Filters, verdicts: Mapping[str, Verdict], withheld: Collection[str]
) -> Listing:
    tests = [GROUPS[filters.group][1]]
    if filters.label:
        tests.append("label IS NULL" if filters.label == "unlabelled" else f"label = {literal(filters.label)}")
    if filters.find.strip():
        tests.append(holds_any("patient_id", [filters.find.strip()]))
    labels = {"patient_id": list(verdicts), "label": [found.label or "in dispute" for found in verdicts.values()]}
    with open_database(folder.study.work) as db:
        db.register("labels", pa.table(labels, pa.schema(dict.fromkeys(labels, pa.string()))))
        db.register("withheld", pa.table({"patient_id": pa.array(withheld, pa.string())}))
        chosen = f"""
            FROM (SELECT patient_id, score, probability, predicted, reason FROM {parquet(ModelFiles(folder).scores)})
            ANTI JOIN withheld USING (patient_id)
            JOIN {parquet(folder.patients)} USING (patient_id) LEFT JOIN labels USING (patient_id)
            WHERE {" AND ".join(tests)}
        """
        [(patients,)] = db.sql(f"SELECT count(*) {chosen}").fetchall()
        pages = max(1, -(-patients // PAGE_SIZE))
        page = min(filters.page, pages)
        order = f"ORDER BY {filters.sort} {filters.order} NULLS LAST, patient_id"
        rows = fetch(db, f"{chosen} {order} LIMIT {PAGE_SIZE} OFFSET {(page - 1) * PAGE_SIZE}")
    return Listing(rows, patients, page, pages)
