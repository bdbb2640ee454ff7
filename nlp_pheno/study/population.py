"""A study's patients as arrays, in order of id."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import duckdb
import numpy as np

from nlp_pheno.arrays import Array
from nlp_pheno.sources import CODED, SOURCES, WRITTEN
from nlp_pheno.sql import identifier, literal, open_database, parquet, parquet_as
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.tables import PATIENTS
from nlp_pheno.validation.design import Strata, evidence_strata


def database_beside(table: Path) -> duckdb.DuckDBPyConnection:
    """What it spills to disk stays in the same private folder as the table."""
    return open_database(table.with_name(".work"))


def column_names(path: Path) -> list[str]:
    with database_beside(path) as db:
        return db.sql(f"FROM {parquet(path)}").columns


def read_columns(
    path: Path, numbers: Iterable[str] = (), texts: Iterable[str] = (), only: Sequence[str] | None = None
) -> dict[str, Array]:
    """patient_id and these columns, for all patients or `only` some. Null is NaN in numbers and "" in texts."""
    selected = [f"coalesce({identifier(name)}::DOUBLE, 'NaN') AS {identifier(name)}" for name in numbers]
    selected += [f"coalesce({identifier(name)}::VARCHAR, '') AS {identifier(name)}" for name in texts]
    if only is None:
        wanted = "true"
    elif len(only) == 1:
        wanted = f"patient_id = {literal(only[0])}"
    else:
        wanted = f"""patient_id IN (SELECT unnest(from_json({literal(json.dumps(only))}, '["VARCHAR"]')))"""
    # A study from an earlier release lacks the columns of later sources.
    table = parquet_as(path, PATIENTS) if path.stem == "patients" else parquet(path)
    with database_beside(path) as db:
        query = f"SELECT {', '.join(['patient_id', *selected])} FROM {table} WHERE {wanted} ORDER BY patient_id"
        return {name: np.asarray(values) for name, values in db.sql(query).fetchnumpy().items()}


def known_patients(folder: PhenotypeFolder, ids: Sequence[str]) -> set[str]:
    return set(read_columns(folder.patients, only=ids)["patient_id"])


@dataclass(frozen=True)
class Population:
    """The columns of patients.parquet."""

    columns: dict[str, Array]

    @classmethod
    def read(cls, folder: PhenotypeFolder, only: Sequence[str] | None = None) -> "Population":
        numbers = [
            *SOURCES,
            "encounters",
            "encounters_with_notes",
            "evidence_encounters",
            "age",
            "in_pool",
            "meets_rule",
        ]
        return cls(read_columns(folder.patients, numbers, ["ineligible"], only))

    def subset(self, rows: Array) -> "Population":
        return Population({name: values[rows] for name, values in self.columns.items()})

    @property
    def ids(self) -> Array:
        return self.columns["patient_id"]

    @cached_property
    def eligible(self) -> Array:
        return np.asarray(self.columns["ineligible"] == "")

    @property
    def in_pool(self) -> Array:
        return np.asarray(self.columns["in_pool"] == 1)

    @cached_property
    def has_evidence(self) -> Array:
        """Defining evidence from any source."""
        return self.count(SOURCES) > 0

    @property
    def encounters_with_notes(self) -> Array:
        """A study of format 1 did not count them, and there every encounter is taken to have one."""
        noted = self.columns["encounters_with_notes"]
        return np.where(np.isnan(noted), self.columns["encounters"], noted)

    def plain_rules(self) -> dict[str, Array]:
        """Whom each simple rule would take, for a model to be compared with."""
        rules: dict[str, Array] = {}
        if self.available(["billing"]):
            rules |= {"one code": self.count(["billing"]) >= 1, "two codes": self.count(["billing"]) >= 2}
        if self.available(WRITTEN):
            rules["text alone"] = self.count(WRITTEN) >= 1
        if not np.isnan(self.columns["meets_rule"]).all():
            rules["lexicon's rule"] = self.columns["meets_rule"] == 1
        return rules

    def available(self, sources: Iterable[str]) -> list[str]:
        return [source for source in sources if not np.isnan(self.columns[source]).all()]

    def count(self, sources: Iterable[str]) -> Array:
        return np.asarray(np.nansum([self.columns[source] for source in sources], axis=0))

    def strata(self) -> Strata:
        return evidence_strata(self.count(CODED) > 0, self.count(WRITTEN) > 0, self.in_pool)

    def marks(self, ids: Sequence[str]) -> Array:
        """Whether each patient is one of these."""
        return np.isin(np.arange(len(self.ids)), self.rows(ids))

    def rows(self, ids: Sequence[str]) -> Array:
        """The position of each id, or -1 for one that is not here."""
        if not len(self.ids):
            return np.full(len(ids), -1)
        wanted = np.array(ids, dtype=object)
        found = np.minimum(np.searchsorted(self.ids, wanted), len(self.ids) - 1)
        return np.where(self.ids[found] == wanted, found, -1)
