"""A phenotype's results as CSV, a workbook, Parquet or OMOP tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Literal

from duckdb import DuckDBPyConnection

from nlp_pheno.cohorts.membership import CohortKind, is_member
from nlp_pheno.errors import UserError, check_choice
from nlp_pheno.evidence.records import native_table
from nlp_pheno.reports.export.omop import Ids, cohort_query, integer_ids, note_nlp_query
from nlp_pheno.reports.export.workbook import write_workbook
from nlp_pheno.sql import parquet, write_scratch
from nlp_pheno.study import cohort_files
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.modelling.model_files import ModelFiles
from nlp_pheno.study.population import database_beside
from nlp_pheno.study.results.export_folder import ExportFolder, Origin
from nlp_pheno.study.spreadsheets import write_csv
from nlp_pheno.version import VERSION

Format = Literal["csv", "xlsx", "parquet", "omop"]
Table = Literal["cohort", "features", "evidence", "scores", "mentions", "groups", "sides"]
_FROM_SCORES = ("cohort", "scores", "groups")


@dataclass(frozen=True)
class OmopOptions:
    cohort_id: int = 1
    first_note_nlp_id: int = 1
    concept_ids: Mapping[str, int] = field(default_factory=dict)
    """OMOP's concept_id for each of the lexicon's concepts. The others get 0."""


@dataclass
class Exported:
    folder: Path
    rows: dict[str, int] = field(default_factory=dict)
    """For each file, or each sheet as FILE[SHEET]."""
    notes: list[str] = field(default_factory=list)


def export(
    folder: PhenotypeFolder,
    out: Path | None = None,
    format: Format = "csv",
    tables: Sequence[Table] = (),
    cohort: CohortKind = "predicted",
    omop: OmopOptions | None = None,
) -> Exported:
    """Write `tables` into `out`. By default these are cohort, features and evidence; for OMOP, cohort and mentions."""
    _check(format, tables, cohort)
    result = Exported(Path(out) if out else folder.path / "export")
    wanted = list(tables or (("cohort", "mentions") if format == "omop" else ("cohort", "features", "evidence")))
    wanted += ["groups"] if not tables and format != "omop" and folder.lexicon().cohort.controls else []
    with folder.study.writing(), database_beside(folder.patients) as db:
        queries: dict[str, str] = {
            table: f"FROM {parquet(folder.made(table))}" for table in wanted if table not in _FROM_SCORES
        }
        if "groups" in wanted:
            ModelFiles(folder).current()
            queries["groups"] = f"""
                SELECT c.*, f.* EXCLUDE (patient_id{", age" * ("age" in folder.lexicon().all_features)})
                FROM ({cohort_files.cohort_query(folder)}) c JOIN {parquet(folder.features)} f USING (patient_id)
                WHERE "group" IN ('case', 'control') ORDER BY patient_id"""
        meaning = None
        if "scores" in wanted:
            ModelFiles(folder).current()
            queries["scores"] = f"FROM {parquet(folder.score_table)} ORDER BY score DESC NULLS LAST, patient_id"
        if "cohort" in wanted:
            members, words = _cohort(db, folder, cohort)
            if members is None and (tables or cohort != "predicted"):
                raise UserError(words)
            result.notes.append(f"The cohort is {words}." if members else words)
            if members:
                queries, meaning = {"cohort": members, **queries}, words
        synthetic = folder.study.record().synthetic
        result.notes += filter(None, [folder.study.warning(), "These patients are synthetic." * synthetic])
        origin = Origin(
            phenotype=folder.name,
            version=VERSION,
            tables_hash=folder.record().tables_hash,
            scores_hash=ModelFiles(folder).current()[1].scores_hash,
            cohort=meaning,
            synthetic=synthetic,
        )
        files = _omop(db, folder, queries, omop or OmopOptions(), result) if format == "omop" else queries
        try:
            _write(db, files, ExportFolder(result.folder, origin), format, result)
        except OSError as error:
            raise UserError(f"Cannot write to {result.folder}: {error.strerror}.") from None
    return result


def _check(format: str, tables: Sequence[str], cohort: str) -> None:
    check_choice("format", format, Format)
    check_choice("cohort", cohort, CohortKind)
    for table in tables:
        check_choice("tables", table, Table)
    if format == "omop" and set(tables) - {"cohort", "mentions"}:
        raise UserError("OMOP has tables for cohort (COHORT) and mentions (NOTE_NLP) only.")


def _count(db: DuckDBPyConnection, query: str) -> int:
    return int(db.execute(f"SELECT count(*) FROM ({query})").fetchall()[0][0])


def _cohort(db: DuckDBPyConnection, folder: PhenotypeFolder, cohort: CohortKind) -> tuple[str | None, str]:
    """The members, and who they are in words; or None, and why there are none."""
    _, summary = ModelFiles(folder).current()
    patients, defined = cohort_files.groups_of(folder), folder.lexicon().cohort
    if cohort == "predicted" and defined.cases:
        words = "the cases of the lexicon's cohort definition"
    elif cohort == "controls":
        if not defined.controls:
            return None, f"{folder.name} defines no controls. Add `controls` under `cohort` in its lexicon."
        words = "the controls of the lexicon's cohort definition"
    elif cohort == "predicted":
        if summary.predicted is None:
            return None, (
                "There is no cohort yet, as the patients are only ranked. Train a model on labels, "
                'or give `cohort="evidence"` for everyone with evidence, which includes false positives.'
            )
        threshold = "" if summary.threshold is None else f" at a threshold of {summary.threshold:g}"
        words = f"the patients whom {summary.model} predicts to be cases{threshold}"
    elif cohort == "rule":
        if not _count(db, f"FROM {patients} WHERE meets_rule NOT NULL"):
            return None, f"{folder.name} has no rule that this extract can answer. Choose another `cohort=`."
        words = "the patients who meet the lexicon's rule"
    else:
        words = "every patient with evidence, unconfirmed"
    return (
        f"""SELECT patient_id, score, probability, model, p.first_evidence, last_encounter, p.laterality,
                age, sex, race, site, index_date, incident
            FROM {patients} p JOIN {parquet(folder.score_table)} USING (patient_id)
            WHERE {is_member(cohort)} ORDER BY patient_id""",
        words,
    )


def _omop(
    db: DuckDBPyConnection,
    folder: PhenotypeFolder,
    queries: Mapping[str, str],
    options: OmopOptions,
    result: Exported,
) -> dict[str, str]:
    files = {}

    def numbered(source: str, column: str, field: str, used: str) -> Ids:
        ids = integer_ids(db, source, column)
        if ids.renumbered:
            files[f"{column}s"] = f"""SELECT number AS {field}, id AS source_{column} FROM {ids.table}
                WHERE id IN (SELECT {column} FROM ({used})) ORDER BY id"""
            result.notes.append(f"OMOP's {field} is an integer and yours are not: {column}s.csv gives their numbers.")
        elif ids.need_64_bits:
            result.notes.append(f"Your ids need 64 bits, so {field} must be a bigint column.")
        return ids

    if members := queries.get("cohort"):
        people = numbered(parquet(folder.patients), "patient_id", "subject_id", members)
        files["COHORT"] = cohort_query(members, people, options.cohort_id)
        if undated := _count(db, members) - _count(db, files["COHORT"]):
            result.notes.append(
                f'COHORT needs dates, so it lacks {undated:,} of the patients. `format="csv"` has them all.'
            )
    if mentions := queries.get("mentions"):
        concepts = folder.lexicon().concepts
        for name in options.concept_ids.keys() - concepts.keys():
            raise UserError(f"{folder.name} has no concept {name}. It has: {', '.join(concepts)}.")
        # Numbering all notes gives each the same number for every phenotype.
        staged = folder.study.record().extract.paths(folder.study.extract).get("notes", folder.mentions)
        notes = numbered(parquet(staged), "note_id", "note_id", mentions)
        processed = date.fromtimestamp(folder.mentions.stat().st_mtime)
        index = native_table(folder.study.record().extract.paths(folder.study.extract), "notes")
        mentions = f"FROM ({mentions}) LEFT JOIN (SELECT note_id, converted FROM {index}) USING (note_id)"
        files["NOTE_NLP"] = note_nlp_query(
            f"({mentions})", notes, folder.name, processed, options.concept_ids, options.first_note_nlp_id
        )
    return files


def _write(
    db: DuckDBPyConnection, queries: Mapping[str, str], target: ExportFolder, format: Format, result: Exported
) -> None:
    workbook, suffix = f"{target.origin.phenotype}.xlsx", "parquet" if format == "parquet" else "csv"
    target.claim([workbook] if format == "xlsx" else [f"{stem}.{suffix}" for stem in queries])
    if edited := target.remove_outdated():
        result.notes.append(f"These are from an earlier export, and stay only as you edited them: {', '.join(edited)}.")
    if format == "xlsx":
        with target.writing(workbook, "cohort" in queries) as partial:
            write_workbook(db, queries, partial)
        result.rows = {f"{workbook}[{sheet}]": _count(db, query) for sheet, query in queries.items()}
        return
    for stem, query in queries.items():
        with target.writing(f"{stem}.{suffix}", stem.lower() in ("cohort", "patient_ids")) as partial:
            (write_scratch if format == "parquet" else write_csv)(db, query, partial)
        result.rows[f"{stem}.{suffix}"] = _count(db, query)
