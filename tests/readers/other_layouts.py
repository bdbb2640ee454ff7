"""The cohort of `layouts`, in research networks' data models, statistical packages' files, and archives."""

import json
import shutil
from datetime import date

import pandas as pd
import pyreadstat

from nlp_pheno.codes import dotted, normalise
from tests.readers import layouts
from tests.readers.layouts import renamed, write_csv


def zipped(cohort, folder):
    layouts.native(cohort, folder.parent / "extract")
    return shutil.make_archive(folder / "extract", "zip", folder.parent, "extract")


def _frames(cohort):
    for table, rows in cohort.items():
        frame = pd.DataFrame(rows)
        for name in {"date", "birth_date", "resolved"} & set(frame):
            frame[name] = [date.fromisoformat(day) if day else None for day in frame[name]]
        yield table, frame


def stata(cohort, folder):
    for table, frame in _frames(cohort):
        pyreadstat.write_dta(frame, str(folder / f"{table}.dta"))


def sas(cohort, folder):
    for table, frame in _frames(cohort):
        pyreadstat.write_xport(frame, str(folder / f"{table}.xpt"))


def fhir_bundles(cohort, folder):
    """One for each patient, whose references are full URLs."""
    (folder.parent / "bulk").mkdir()
    layouts.fhir(cohort, folder.parent / "bulk")
    bundles = {}
    for line in (line for path in (folder.parent / "bulk").iterdir() for line in path.read_text().splitlines()):
        resource = json.loads(line.replace('"Patient/', '"urn:uuid:of-').replace('"Encounter/', '"urn:uuid:of-'))
        patient = resource.get("subject", {}).get("reference") or f"urn:uuid:of-{resource['id']}"
        entry = {"fullUrl": f"urn:uuid:of-{resource['id']}"} if "id" in resource else {}
        bundles.setdefault(patient, []).append(entry | {"resource": resource})
    for number, entries in enumerate(bundles.values()):
        (folder / f"{number}.json").write_text(json.dumps({"resourceType": "Bundle", "entry": entries}, indent=1))


_TYPES = {"icd9cm": "09", "icd9proc": "09", "icd10cm": "10", "icd10pcs": "10", "cpt": "CH", "snomed": "SM"}
_RACES = {"asian": "02", "black": "03", "white": "05", "other": "OT", "hispanic": "NI", "": "UN"}


def pcornet(cohort, folder):
    def kind(row):
        return _TYPES[row["system"]]

    event = {"PATID": "patient_id", "ENCOUNTERID": "encounter_id", "ADMIT_DATE": "date"}
    person = {"SEX": lambda row: row["sex"][0].upper(), "RACE": lambda row: _RACES[row["race"]]}
    person["HISPANIC"] = lambda row: "Y" if row["race"] == "hispanic" else "N"
    days = {"REPORT_DATE": "date", "RESOLVE_DATE": "resolved", "ONSET_DATE": lambda _: ""}
    tables = {
        "DEMOGRAPHIC": renamed(cohort["patients"], PATID="patient_id", BIRTH_DATE="birth_date", **person),
        "ENCOUNTER": renamed(cohort["encounters"], **event, PROVIDERID="specialty"),
        "PROVIDER": renamed(cohort["encounters"], PROVIDERID="specialty", PROVIDER_SPECIALTY_PRIMARY="specialty"),
        "DIAGNOSIS": renamed(cohort["diagnoses"], **event, DX="code", DX_TYPE=kind, DX_DATE=lambda _: ""),
        "PROCEDURES": renamed(cohort["procedures"], **event, PX="code", PX_TYPE=kind, PX_DATE="date"),
        "CONDITION": renamed(cohort["problems"], PATID="patient_id", CONDITION="code", CONDITION_TYPE=kind, **days),
    }
    for name, rows in tables.items():
        write_csv(folder / f"{name}.csv", rows)


_PREFIXES = {"icd9cm": "ICD9", "icd9proc": "ICD9", "icd10cm": "ICD10CM", "icd10pcs": "ICD10PCS", "cpt": "CPT4"}


def i2b2(cohort, folder):
    def concept(row):
        return f"{_PREFIXES[row['system']]}:{dotted(normalise(row['code']), row['system'])}"

    event = {"ENCOUNTER_NUM": "encounter_id", "PATIENT_NUM": "patient_id", "START_DATE": "date"}
    facts = renamed(cohort["diagnoses"] + cohort["procedures"], **event, CONCEPT_CD=concept)
    facts += renamed(
        cohort["notes"], **event, CONCEPT_CD="note_type", VALTYPE_CD=lambda _: "B", OBSERVATION_BLOB="text"
    )
    people = renamed(
        cohort["patients"], PATIENT_NUM="patient_id", BIRTH_DATE="birth_date", SEX_CD="sex", RACE_CD="race"
    )
    write_csv(folder / "observation_fact.csv", facts)
    write_csv(folder / "patient_dimension.csv", people)
    write_csv(folder / "visit_dimension.csv", renamed(cohort["encounters"], **event))
