"""Some patients' records, for a query that needs each row's date and not its encounter."""

from collections.abc import Mapping
from pathlib import Path

from duckdb import DuckDBPyConnection

from nlp_pheno.evidence.records import create_records, native_table
from nlp_pheno.sources import EVIDENCE_TABLES
from nlp_pheno.tables import NativeTable


def create_dated_records(db: DuckDBPyConnection, native: Mapping[NativeTable, list[Path]], patients: str) -> None:
    """The views of `create_records`, for the ids of the query `patients`.

    Listing encounters takes most of the time, so `named_encounters` has only those of patients with a row whose date
    depends on one.
    """

    def limit_to(ids: str) -> None:
        for name in ("encounters", *EVIDENCE_TABLES):
            rows = f"FROM {native_table(native, name)} WHERE patient_id IN ({ids})"
            db.execute(f"CREATE OR REPLACE TEMP VIEW all_{name} AS {rows}")

    create_records(db, native, None, None)
    limit_to(patients)
    dependent = " UNION ".join(
        f"SELECT patient_id FROM all_{name} WHERE encounter_id NOT NULL AND ({name == 'problems'} OR date IS NULL)"
        for name in ("encounters", *EVIDENCE_TABLES)
    )
    db.execute(f"CREATE TEMP TABLE dated_by_encounter AS {dependent}")
    limit_to("FROM dated_by_encounter")
    db.execute("CREATE TEMP TABLE visits AS FROM named_encounters")
    db.execute("CREATE OR REPLACE TEMP VIEW named_encounters AS FROM visits")
    limit_to(patients)
