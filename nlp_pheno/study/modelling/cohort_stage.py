"""The stage after scoring: cohort.parquet and its attrition table."""

import pyarrow as pa

from nlp_pheno.cohorts.attrition import OUTCOME, count_attrition
from nlp_pheno.cohorts.episodes import episodes_query
from nlp_pheno.cohorts.grouping import FROM_PATIENTS, FROM_SCORES, cohort_table
from nlp_pheno.cohorts.membership import IS_CASE, Paths, paths_of
from nlp_pheno.columns import read_by_patient, read_table, store_table
from nlp_pheno.sql import parquet, write_parquet
from nlp_pheno.study.cohort_files import coverage
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.modelling.methods import METHODS
from nlp_pheno.study.written import RESULT, withdraw, write_table


def cohort_paths(folder: PhenotypeFolder, model: str) -> Paths:
    """The steps that decide a phenotype's cohort when the model of this name scores it."""
    return paths_of(folder.lexicon(), coverage(folder.study), model, METHODS[model].pool_only)


def read_attrition(folder: PhenotypeFolder, model: str) -> list[dict[str, str | int | None]]:
    """The rows of attrition.csv, counted anew, since users may edit that file."""
    return count_attrition(read_table(folder.cohort, OUTCOME), cohort_paths(folder, model))


def write_cohort(folder: PhenotypeFolder, model: str) -> dict[str, object]:
    """Write the cohort, its attrition and any episodes. Returns the fields of a `ScoringSummary` that describe it."""
    lexicon, paths, stored = folder.lexicon(), cohort_paths(folder, model), parquet(folder.cohort)
    cohort = cohort_table(
        paths, read_by_patient(folder.patients, FROM_PATIENTS), read_by_patient(folder.score_table, FROM_SCORES)
    )
    store_table(cohort, folder.cohort)
    with folder.study.database() as db:
        if lexicon.course == "acute":
            for name, path in (("people", folder.patients), ("observations", folder.observations)):
                db.execute(f"CREATE TEMP VIEW {name} AS FROM {parquet(path)}")
            write_parquet(db, episodes_query(lexicon, coverage(folder.study), stored), folder.episodes)
        ((digest,),) = db.execute(f"""
            SELECT bit_xor(md5_number(patient_id || ({IS_CASE}))) FROM {stored} WHERE "group" <> 'excluded'
        """).fetchall()
    withdraw(folder, folder.attrition)
    write_table(folder, pa.Table.from_pylist(count_attrition(cohort, paths)), folder.attrition, RESULT)
    return {
        "groups": _counted(cohort["group"]),
        "undecided": _counted(cohort["reason"].filter(cohort["undecided"])),
        "cohort_hash": f"{digest or 0:x}",
        "is_defined": lexicon.cohort.cases is not None,
    }


def _counted(texts: pa.ChunkedArray) -> dict[str, int]:
    return dict(sorted((row["values"], row["counts"]) for row in texts.value_counts().to_pylist()))
