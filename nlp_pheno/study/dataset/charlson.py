"""The Charlson comorbidity index, from the codes and weights in library/charlson.yaml."""

import functools
from collections.abc import Iterator
from importlib.resources import files

import pyarrow as pa
from duckdb import DuckDBPyConnection

from nlp_pheno.codes import normalise
from nlp_pheno.definitions.base import Definition
from nlp_pheno.definitions.sources import read_yaml
from nlp_pheno.sql import literal, one_of
from nlp_pheno.study.dataset.dated_records import create_dated_records
from nlp_pheno.study.folder import StudyFolder

SYSTEMS = {"icd9cm": "icd9", "icd10cm": "icd10", "icd10who": "icd10"}


class Comorbidity(Definition):
    """One condition of the index. Its codes and ranges of codes are parted by spaces."""

    weight: int
    yields_to: str | None = None
    icd9: str
    icd10: str


@functools.cache
def comorbidities() -> dict[str, Comorbidity]:
    listed = read_yaml(files("nlp_pheno") / "library" / "charlson.yaml", "library/charlson.yaml", [], is_bundled=True)
    return {name: Comorbidity(**entry) for name, entry in listed.plain().items()}


def _stems(codes: str) -> Iterator[str]:
    for entry in codes.split():
        first, last = (normalise(code) for code in (entry.split("-")[0], entry.split("-")[-1]))
        letter = first.rstrip("0123456789")
        numbers = range(int(first.removeprefix(letter)), int(last.removeprefix(letter)) + 1)
        yield from (f"{letter}{number:0{len(first) - len(letter)}}" for number in numbers)


def create_comorbidities(db: DuckDBPyConnection, study: StudyFolder) -> None:
    """Make `comorbidities`: the members' diagnoses and coded problems by day, each with a bit for its conditions."""
    stems = [
        {"system": system, "stem": stem, "bit": 1 << number}
        for number, each in enumerate(comorbidities().values())
        for system, revision in SYSTEMS.items()
        for stem in _stems(getattr(each, revision))
    ]
    with db.cursor() as whole:
        create_dated_records(whole, study.record().extract.paths(study.extract), "SELECT patient_id FROM members")
        whole.register("stems", pa.Table.from_pylist(stems))
        whole.execute(f"""
            CREATE TABLE IF NOT EXISTS comorbidities AS
            WITH coded AS (
                SELECT patient_id, date, date AS last_day, system, code FROM placed_diagnoses
                UNION ALL
                SELECT patient_id, date, if(encounter_id IS NULL, coalesce(resolved, DATE '9999-12-31'), date),
                       system, code
                FROM placed_problems WHERE code NOT NULL
            ), known AS (
                SELECT system, code, bit_or(bit) AS bits FROM (
                    SELECT DISTINCT system, code, unnest([code[:3], code[:4], code[:5]]) AS stem
                    FROM (FROM all_diagnoses UNION ALL BY NAME FROM all_problems)
                ) JOIN stems USING (system, stem) GROUP BY ALL
            )
            SELECT patient_id, date, last_day, coalesce(bit_or(bits), 0) AS bits,
                   bool_or({one_of("system", SYSTEMS)}) AS is_icd
            FROM coded LEFT JOIN known USING (system, code) GROUP BY ALL
        """)


def score_of(bits: str) -> str:
    """SQL for the index of a patient who has the conditions of these bits."""
    has = {name: f"({bits} & {1 << number} > 0)" for number, name in enumerate(comorbidities())}
    return " + ".join(
        f"({has[name]} AND NOT {has[each.yields_to] if each.yields_to else 'false'})::INT * {literal(each.weight)}"
        for name, each in comorbidities().items()
    )
