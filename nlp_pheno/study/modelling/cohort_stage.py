"""The stage after scoring: cohort.parquet and its attrition table."""

import pyarrow as pa
from duckdb import DuckDBPyConnection

from nlp_pheno.cohorts.attrition import count_attrition
from nlp_pheno.cohorts.episodes import episodes_query
from nlp_pheno.cohorts.membership import IS_CASE, Paths, cohort_query, paths_of
from nlp_pheno.sql import open_database, parquet, write_parquet
from nlp_pheno.study.cohort_files import coverage
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.modelling.methods import METHODS
from nlp_pheno.study.written import RESULT, withdraw, write_table


def cohort_paths(db: DuckDBPyConnection, folder: PhenotypeFolder, model: str) -> Paths:
    """The steps that decide a phenotype's cohort when the model of this name scores it."""
    return paths_of(
        folder.lexicon(), coverage(db, folder.study, folder.study.record()), model, METHODS[model].pool_only
    )


def write_cohort(folder: PhenotypeFolder, model: str) -> dict[str, object]:
    """Write the cohort, its attrition and any episodes. Returns the fields of a `ScoringSummary` that describe it."""
    lexicon, cohort = folder.lexicon(), parquet(folder.cohort)
    with open_database(folder.study.work) as db:
        paths = cohort_paths(db, folder, model)
        write_parquet(db, cohort_query(paths, parquet(folder.patients), parquet(folder.score_table)), folder.cohort)
        if lexicon.course == "acute":
            for name, path in (("people", folder.patients), ("observations", folder.observations)):
                db.execute(f"CREATE TEMP VIEW {name} AS FROM {parquet(path)}")
            covered = coverage(db, folder.study, folder.study.record())
            write_parquet(db, episodes_query(lexicon, covered, cohort), folder.episodes)
        withdraw(folder, folder.attrition)
        write_table(folder, pa.Table.from_pylist(count_attrition(db, cohort, paths)), folder.attrition, RESULT)
        groups, undecided = (
            dict(db.sql(f"SELECT {key}, count(*) FROM {cohort} WHERE {only} GROUP BY 1 ORDER BY 1").fetchall())
            for key, only in (('"group"', "true"), ("reason", "undecided"))
        )
        ((digest,),) = db.sql(f"""
            SELECT bit_xor(md5_number(patient_id || ({IS_CASE}))) FROM {cohort} WHERE "group" <> 'excluded'
        """).fetchall()
    is_defined = lexicon.cohort.cases is not None
    return {"groups": groups, "undecided": undecided, "cohort_hash": f"{digest or 0:x}", "is_defined": is_defined}
