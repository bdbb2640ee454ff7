"""A simulated cohort gives the same features in every layout, as far as the layout can carry them."""

import csv
import random

import pyarrow.parquet as pq
import pytest

from nlp_pheno.simulate import write_extract
from nlp_pheno.study.folder import StudyFolder
from nlp_pheno.study.running.run import run
from tests.readers import layouts, other_layouts
from tests.readers.postgres import scratch_database

LAYOUTS = vars(layouts) | vars(other_layouts)
SEED = 5
PHENOTYPES = ["xfs", "pad"]


@pytest.fixture(scope="module")
def cohort(tmp_path_factory):
    """The cases of a simulated extract and a few others, in a shuffled order."""
    folder = tmp_path_factory.mktemp("simulated")
    write_extract(folder, patients=150, seed=SEED)

    def read(table):
        with (folder / f"{table}.csv").open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    truth = read("truth")
    chosen = {
        row["patient_id"] for name in PHENOTYPES for row in [row for row in truth if row[name] == "1"][:6] + truth[:6]
    }
    tables = {table: [row for row in read(table) if row["patient_id"] in chosen] for table in layouts.TABLES}
    for rows in tables.values():
        random.Random(SEED).shuffle(rows)
    return tables


def features(data, study):
    run(StudyFolder(study), data, PHENOTYPES)
    return {name: pq.ParquetFile(study / name / "features.parquet").read().to_pylist() for name in PHENOTYPES}


def features_as(layout, cohort, folder, study):
    (folder / "data").mkdir(parents=True)
    return features(layout(cohort, folder / "data") or folder / "data", study)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """One study takes every layout in turn, which spares work when the staged tables come out byte for byte alike."""
    return tmp_path_factory.mktemp("shared") / "study"


@pytest.fixture(scope="module")
def expected(cohort, study, tmp_path_factory):
    return features_as(layouts.native, cohort, tmp_path_factory.mktemp("native"), study)


@pytest.mark.parametrize("phenotype", PHENOTYPES)
def test_the_cohort_has_features_to_lose(expected, phenotype):
    rows = expected[phenotype]
    varied = [name for name in rows[0] if len({row[name] for row in rows}) > 1]
    assert len(varied) > len(rows[0]) / 2


WHOLE = [
    "saved_in_europe",
    "parquet_parts",
    "json_lines",
    "workbook",
    "sqlite",
    "duck",
    "wide",
    "html_notes",
    "epic",
    "fhir",
    "fhir_bundles",
    "zipped",
    "stata",
    "sas",
]


@pytest.mark.parametrize("layout", WHOLE)
def test_a_layout_that_carries_everything(cohort, expected, study, tmp_path, layout):
    assert features_as(LAYOUTS[layout], cohort, tmp_path, study) == expected


def test_postgresql(cohort, expected, study, tmp_path):
    with scratch_database() as (url, connection):
        layouts.postgres(cohort, connection)
        assert features(url, study) == expected


def without_wordings(cohort):
    return cohort | {"problems": [row | {"text": ""} for row in cohort["problems"] if row["code"]]}


def without_note_encounters(cohort):
    return cohort | {"notes": [row | {"encounter_id": ""} for row in cohort["notes"]]}


def as_admissions(cohort, systems):
    """MIMIC has no problem list and no specialties."""
    coded = {table: [row for row in cohort[table] if row["system"] in systems] for table in ("diagnoses", "procedures")}
    encounters = [row | {"specialty": ""} for row in cohort["encounters"]]
    return {"patients": cohort["patients"], "notes": cohort["notes"], "encounters": encounters, **coded}


def with_birth_years(cohort):
    patients = [row | {"birth_date": row["birth_date"][:4] + "-01-01"} for row in cohort["patients"]]
    return as_admissions(cohort | {"patients": patients}, ["icd9cm", "icd10cm", "icd9proc", "icd10pcs", "cpt"])


CARRIES = {
    "omop": without_wordings,
    "text_files": without_note_encounters,
    "mimic3": lambda cohort: as_admissions(cohort, ["icd9cm", "icd9proc", "cpt"]),
    "mimic4": with_birth_years,
    "i2b2": lambda cohort: as_admissions(cohort, ["icd9cm", "icd10cm", "icd9proc", "icd10pcs", "cpt"]),
    "pcornet": lambda cohort: {name: rows for name, rows in without_wordings(cohort).items() if name != "notes"},
}


@pytest.mark.parametrize("layout", CARRIES)
def test_a_layout_that_carries_less(cohort, study, tmp_path, layout):
    carried = CARRIES[layout](cohort)
    as_native = features_as(layouts.native, carried, tmp_path / "native", study)
    assert features_as(LAYOUTS[layout], carried, tmp_path / layout, study) == as_native
