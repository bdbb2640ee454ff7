"""One cohort, written in each layout. A cohort is the native tables as lists of dicts, with "" for no value."""

import base64
import csv
import gzip
import html
import json
import sqlite3
from contextlib import closing
from datetime import date

import duckdb
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

from nlp_pheno.codes import dotted, normalise

TABLES = ("patients", "encounters", "notes", "diagnoses", "procedures", "problems")


def write_csv(path, rows, opener=open, encoding="utf-8", **dialect):
    path.parent.mkdir(parents=True, exist_ok=True)
    with opener(path, "wt", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, list({key: None for row in rows for key in row}), **dialect)
        writer.writeheader()
        writer.writerows(rows)


def renamed(rows, **names):
    """Only these columns, as new=old or new=function."""
    return [{new: old(row) if callable(old) else row[old] for new, old in names.items()} for row in rows]


def native(cohort, folder):
    for table, rows in cohort.items():
        write_csv(folder / f"{table}.csv", rows)


def saved_in_europe(cohort, folder):
    def day_first(key, value):
        return f"{date.fromisoformat(value):%d.%m.%Y}" if value and key in ("date", "birth_date", "resolved") else value

    for table, rows in cohort.items():
        saved = [{key.upper(): day_first(key, value) for key, value in row.items()} for row in rows]
        write_csv(folder / f"{table.title()}.csv", saved, encoding="utf-16", delimiter=";")


def parquet_parts(cohort, folder):
    for table, rows in cohort.items():
        (folder / table).mkdir()
        for part in (0, 1):
            pq.write_table(pa.Table.from_pylist(rows[part::2]), folder / table / f"part-{part}.parquet")


def json_lines(cohort, folder):
    for table, rows in cohort.items():
        lines = (json.dumps({key: value for key, value in row.items() if value}) for row in rows)
        (folder / f"{table}.jsonl.gz").write_bytes(gzip.compress("\n".join(lines).encode()))


def workbook(cohort, folder):
    book = openpyxl.Workbook(write_only=True)
    for table, rows in cohort.items():
        sheet = book.create_sheet(table)
        for row in [rows[0].keys(), *(row.values() for row in rows)]:
            sheet.append(list(row))
    book.save(folder / "extract.xlsx")


def _fill(connection, cohort):
    for table, rows in cohort.items():
        values = ", ".join(
            "(" + ", ".join("'" + v.replace("'", "''") + "'" for v in row.values()) + ")" for row in rows
        )
        connection.execute(f"CREATE TABLE {table} ({', '.join(f'{column} TEXT' for column in rows[0])})")
        connection.execute(f"INSERT INTO {table} VALUES {values}")


def sqlite(cohort, folder):
    with closing(sqlite3.connect(folder / "ehr.db", isolation_level=None)) as connection:
        _fill(connection, cohort)
    return f"sqlite:///{folder}/ehr.db"


def duck(cohort, folder):
    native(cohort, folder)
    with duckdb.connect(folder / "ehr.duckdb") as connection:
        for table in cohort:
            options = "all_varchar = true, delim = ',', quote = '\"', escape = '\"'"
            connection.execute(f"CREATE TABLE {table} AS FROM read_csv('{folder}/{table}.csv', {options})").fetchall()
    return f"duckdb:///{folder}/ehr.duckdb"


def postgres(cohort, connection):
    _fill(connection, cohort)


def wide(cohort, folder):
    native({table: rows for table, rows in cohort.items() if table != "diagnoses"}, folder)
    claims = {}
    for row in cohort["diagnoses"]:
        shared = {key: row[key] for key in ("patient_id", "encounter_id", "date", "system")}
        claim = claims.setdefault(tuple(shared.values()), shared)
        claim[f"dx{len(claim) - 3:02}"] = normalise(row["code"])
    write_csv(folder / "claims.csv", list(claims.values()))


def text_files(cohort, folder):
    native({table: rows for table, rows in cohort.items() if table != "notes"}, folder)
    for row in cohort["notes"]:
        path = folder / "notes" / row["patient_id"] / f"{row['date']} {row['note_id']}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(row["text"].encode())


def html_notes(cohort, folder):
    notes = [row | {"text": f"<html><pre>{html.escape(row['text'])}</pre></html>"} for row in cohort["notes"]]
    native(cohort | {"notes": notes}, folder)


_VOCABULARIES = {
    "icd9cm": "ICD9CM",
    "icd10cm": "ICD10CM",
    "icd9proc": "ICD9Proc",
    "icd10pcs": "ICD10PCS",
    "cpt": "CPT4",
}
_PERSON_CONCEPTS = {"female": 8532, "male": 8507, "white": 8527, "black": 8516, "asian": 8515}


def omop(cohort, folder):
    concepts, providers = {}, {}

    def concept(row):
        return concepts.setdefault((row["system"], row["code"]), len(concepts) + 1) if row["code"] else 0

    def conditions(rows, kind):
        return renamed(
            rows,
            person_id="patient_id",
            visit_occurrence_id=lambda row: row.get("encounter_id"),
            condition_start_date="date",
            condition_end_date=lambda row: row.get("resolved"),
            condition_type_concept_id=lambda _: kind,
            condition_source_value=lambda row: normalise(row["code"]).ljust(7),
            condition_source_concept_id=concept,
        )

    visit = {"person_id": "patient_id", "visit_occurrence_id": "encounter_id"}
    tables = {
        "PERSON": renamed(
            cohort["patients"],
            person_id="patient_id",
            gender_concept_id=lambda row: _PERSON_CONCEPTS.get(row["sex"], 0),
            year_of_birth=lambda row: row["birth_date"][:4],
            month_of_birth=lambda row: row["birth_date"][5:7],
            day_of_birth=lambda row: row["birth_date"][8:],
            race_concept_id=lambda row: _PERSON_CONCEPTS.get(row["race"], 0),
            race_source_value="race",
        ),
        "VISIT_OCCURRENCE": renamed(
            cohort["encounters"],
            **visit,
            visit_start_date="date",
            provider_id=lambda row: providers.setdefault(row["specialty"], len(providers) + 1),
        ),
        "NOTE": renamed(cohort["notes"], **visit, note_id="note_id", note_date="date", note_text="text"),
        "CONDITION_OCCURRENCE": conditions(cohort["diagnoses"], 32821) + conditions(cohort["problems"], 32840),
        "PROCEDURE_OCCURRENCE": renamed(
            cohort["procedures"],
            **visit,
            procedure_date="date",
            procedure_source_value="code",
            procedure_source_concept_id=concept,
        ),
        "PROVIDER": [{"provider_id": number, "specialty_source_value": name} for name, number in providers.items()],
        "CONCEPT": [
            {"concept_id": number, "vocabulary_id": _VOCABULARIES.get(system, "SNOMED"), "concept_code": code}
            for (system, code), number in concepts.items()
        ],
    }
    native(tables, folder)


def _mimic(cohort, folder, tables):
    stay = {"subject_id": "patient_id", "hadm_id": "encounter_id"}
    for name, (table, keep, columns) in tables.items():
        rows = renamed(
            filter(keep, cohort[table]), **({"subject_id": "patient_id"} if table == "patients" else stay), **columns
        )
        if rows:
            write_csv(folder / f"{name}.csv.gz", rows, gzip.open)


def _undotted(row):
    return normalise(row["code"])


def _is_cpt(row):
    return row["system"] == "cpt"


def mimic3(cohort, folder):
    races = {row["patient_id"]: row["race"].upper() for row in cohort["patients"]}
    admitted = {"admittime": lambda row: row["date"] + " 08:30:00", "ethnicity": lambda row: races[row["patient_id"]]}
    tables = {
        "PATIENTS": ("patients", None, {"gender": lambda row: row["sex"][:1].upper(), "dob": "birth_date"}),
        "ADMISSIONS": ("encounters", None, admitted),
        "DIAGNOSES_ICD": ("diagnoses", None, {"icd9_code": _undotted}),
        "PROCEDURES_ICD": ("procedures", lambda row: not _is_cpt(row), {"icd9_code": _undotted}),
        "CPTEVENTS": ("procedures", _is_cpt, {"cpt_cd": "code"}),
        "NOTEEVENTS": ("notes", None, {"row_id": "note_id", "chartdate": "date", "text": "text"}),
    }
    _mimic(cohort, folder, tables)


def mimic4(cohort, folder):
    races = {row["patient_id"]: row["race"].upper() for row in cohort["patients"]}
    admitted = {"admittime": lambda row: row["date"] + " 08:30:00", "race": lambda row: races[row["patient_id"]]}
    anchored = {"anchor_age": lambda row: 2020 - int(row["birth_date"][:4]), "anchor_year": lambda _: 2020}
    icd = {"icd_code": _undotted, "icd_version": lambda row: 9 if "9" in row["system"] else 10}
    tables = {
        "hosp/patients": ("patients", None, {"gender": lambda row: row["sex"][:1].upper(), **anchored}),
        "hosp/admissions": ("encounters", None, admitted),
        "hosp/diagnoses_icd": ("diagnoses", None, icd),
        "hosp/procedures_icd": ("procedures", lambda row: not _is_cpt(row), icd),
        "hosp/hcpcsevents": ("procedures", _is_cpt, {"hcpcs_cd": "code", "chartdate": "date"}),
        "note/discharge": ("notes", None, {"note_id": "note_id", "charttime": "date", "text": "text"}),
    }
    _mimic(cohort, folder, tables)


def epic(cohort, folder):
    def american(key):
        return lambda row: row[key] and f"{date.fromisoformat(row[key]):%m/%d/%Y} 12:00:00 AM"

    visit = {"PAT_ID": "patient_id", "PAT_ENC_CSN_ID": "encounter_id", "CONTACT_DATE": american("date")}
    coded = {"CODE": lambda row: dotted(normalise(row["code"]), row["system"]), "CODE_SET": "system"}
    pieces = [
        {
            "NOTE_ID": row["note_id"],
            "NOTE_CSN_ID": version,
            "LINE": start // 37 + 1,
            "NOTE_TEXT": text[start : start + 37],
        }
        for row in cohort["notes"]
        for version, text in ((9, "Asthma, melanoma, PAD and pseudoexfoliation."), (10, row["text"]))
        for start in range(0, len(text), 37)
    ]
    tables = {
        "PATIENT": renamed(
            cohort["patients"], PAT_ID="patient_id", BIRTH_DATE=american("birth_date"), SEX_C_NAME="sex", RACE="race"
        ),
        "PAT_ENC": renamed(cohort["encounters"], **visit, SPECIALTY="specialty"),
        "HNO_INFO": renamed(cohort["notes"], **visit, NOTE_ID="note_id"),
        "HNO_NOTE_TEXT_1": pieces[::2],
        "HNO_NOTE_TEXT_2": pieces[1::2][::-1],
        "PAT_ENC_DX": renamed(cohort["diagnoses"], **visit, **coded),
        "ORDER_PROC": renamed(cohort["procedures"], **visit, **coded),
        "PROBLEM_LIST": renamed(
            cohort["problems"],
            PAT_ID="patient_id",
            NOTED_DATE=american("date"),
            RESOLVED_DATE=american("resolved"),
            DESCRIPTION="text",
            **coded,
        ),
    }
    for name, rows in tables.items():
        write_csv(folder / f"{name}.txt", rows, delimiter="|")


_URLS = {
    "icd9cm": "http://hl7.org/fhir/sid/icd-9-cm",
    "icd9proc": "http://hl7.org/fhir/sid/icd-9-cm",
    "icd10cm": "http://hl7.org/fhir/sid/icd-10-cm",
    "icd10pcs": "http://www.cms.gov/Medicare/Coding/ICD10",
    "cpt": "http://www.ama-assn.org/go/cpt",
    "snomed": "http://snomed.info/sct",
}


def fhir(cohort, folder):
    def about(row):
        return {"subject": {"reference": f"Patient/{row['patient_id']}"}}

    def visit(row):
        return {"reference": f"Encounter/{row['encounter_id']}"}

    def code(row):
        codings = [{"system": _URLS[row["system"]], "code": row["code"]}] if row["code"] else []
        return {"coding": codings, "text": row.get("text", "")}

    def condition(row, category, **more):
        categories = [{"coding": [{"code": category}]}]
        return about(row) | {"category": categories, "code": code(row), "recordedDate": row["date"], **more}

    def patient(row):
        race = {"url": "http://hl7.org/fhir/us/core/StructureDefinition/us-core-race"}
        race["extension"] = [{"url": "text", "valueString": row["race"]}]
        return {"id": row["patient_id"], "gender": row["sex"], "birthDate": row["birth_date"], "extension": [race]}

    def encounter(row):
        period = {"start": row["date"] + "T23:10:00-08:00"}
        return about(row) | {"id": row["encounter_id"], "period": period, "serviceType": {"text": row["specialty"]}}

    def document(row):
        attachment = {
            "contentType": "text/plain; charset=utf-8",
            "data": base64.b64encode(row["text"].encode()).decode(),
        }
        more = {"date": row["date"], "content": [{"attachment": attachment}], "context": {"encounter": [visit(row)]}}
        return about(row) | {"id": row["note_id"], "status": "superseded", **more}

    resources = {
        "Patient": map(patient, cohort["patients"]),
        "Encounter": map(encounter, cohort["encounters"]),
        "DocumentReference": map(document, cohort["notes"]),
        "Condition": [condition(row, "encounter-diagnosis", encounter=visit(row)) for row in cohort["diagnoses"]]
        + [condition(row, "problem-list-item", abatementDateTime=row["resolved"]) for row in cohort["problems"]],
        "Procedure": [
            about(row) | {"encounter": visit(row), "code": code(row), "performedDateTime": row["date"]}
            for row in cohort["procedures"]
        ],
    }
    for kind, items in resources.items():
        lines = (json.dumps({"resourceType": kind, **item}) + "\n" for item in items)
        (folder / f"{kind}.000.ndjson").write_text("".join(lines))
