"""A study's patients as arrays, in order of id."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from nlp_pheno.arrays import Array
from nlp_pheno.cohorts.plain_rules import BASELINES
from nlp_pheno.columns import read_by_patient
from nlp_pheno.sources import CODED, SOURCES, WRITTEN
from nlp_pheno.sql import identifier, open_database, parquet
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.validation.design import Strata, evidence_strata


def column_names(path: Path) -> list[str]:
    return list(pq.read_schema(path).names)


def read_columns(
    path: Path, numbers: Sequence[str] = (), texts: Sequence[str] = (), only: Sequence[str] | None = None
) -> dict[str, Array]:
    """patient_id and these columns, for all patients or `only` some. Null is NaN in numbers and "" in texts."""
    if only is not None:
        return _read_some(path, numbers, texts, only)
    rows = read_by_patient(path, [*numbers, *texts])
    return {
        "patient_id": np.asarray(rows["patient_id"]),
        **{name: np.array(rows[name].cast(pa.float64())) for name in numbers},
        **{name: np.asarray(rows[name].fill_null("")) for name in texts},
    }


def _read_some(path: Path, numbers: Sequence[str], texts: Sequence[str], ids: Sequence[str]) -> dict[str, Array]:
    """With DuckDB, which passes over the rest of a sorted table. Arrow would also load pandas, for one audit."""
    selected = [f"coalesce({identifier(name)}::DOUBLE, 'NaN') AS {identifier(name)}" for name in numbers]
    selected += [f"coalesce({identifier(name)}::VARCHAR, '') AS {identifier(name)}" for name in texts]
    query = f"""SELECT {", ".join(["patient_id", *selected])} FROM {parquet(path)}
        WHERE patient_id BETWEEN ? AND ? AND patient_id IN (SELECT unnest(?::VARCHAR[])) ORDER BY patient_id"""
    # What it spills stays in the private study, where the next run clears up after a kill.
    with open_database(path.parent.with_name(".work")) as db:
        found = db.execute(query, [min(ids, default=""), max(ids, default=""), list(ids)]).fetchnumpy()
    return {name: np.asarray(values) for name, values in found.items()}


def known_patients(folder: PhenotypeFolder, ids: Sequence[str]) -> set[str]:
    return set(read_columns(folder.patients, only=ids)["patient_id"])


@dataclass(frozen=True)
class Population:
    """The columns of patients.parquet."""

    columns: dict[str, Array]

    @classmethod
    def read(cls, folder: PhenotypeFolder, only: Sequence[str] | None = None) -> "Population":
        numbers = [*SOURCES, "encounters", "encounters_with_notes", "evidence_encounters", "age", "in_pool"]
        numbers += [*BASELINES, "meets_rule", "meets_default_rule"]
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

    def plain_rules(self, with_own: bool = True) -> dict[str, Array]:
        """Whom each simple rule that the extract can answer would take. `with_own` adds the lexicon's."""
        names = BASELINES | ({"meets_rule": "lexicon's rule"} if with_own else {})
        return {names[column]: self.columns[column] == 1 for column in self.available(names)}

    def available(self, names: Iterable[str]) -> list[str]:
        """Those of these columns that the extract could fill."""
        return [name for name in names if not np.isnan(self.columns[name]).all()]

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
