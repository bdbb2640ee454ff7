"""Opening a study, which brings one from an earlier release up to the present format.

The new tables are made aside, and a failure there changes nothing. Once they are whole they are moved in, and whoever
next opens a study that was stopped while moving finishes the job. No note is read again, and no group changes.
"""

import json
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection

from nlp_pheno.cohorts.decisions import patients_query
from nlp_pheno.definitions.batch import Batch
from nlp_pheno.definitions.edits import files_hash, seems_unedited
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.loading import load_lexicon
from nlp_pheno.errors import UserError
from nlp_pheno.evidence.names import NAMES
from nlp_pheno.evidence.records import native_table
from nlp_pheno.evidence.templates import TEMPLATES
from nlp_pheno.evidence.units import CONVERSIONS, conversions_of
from nlp_pheno.features.patients import side_summaries, sides_query
from nlp_pheno.files import fingerprint, write_text
from nlp_pheno.readers.staging.copying import NOT_WANTED
from nlp_pheno.sources import ON_DEMAND_TABLES, SOURCES
from nlp_pheno.sql import open_database, parquet, select_nothing, write_parquet
from nlp_pheno.study.cohort_files import coverage
from nlp_pheno.study.folder import FORMAT, RECORD, Draft, PhenotypeFolder, StudyFolder, StudyRecord
from nlp_pheno.study.labelling.migration import migrate_labels
from nlp_pheno.study.modelling.cohort_stage import write_cohort
from nlp_pheno.study.modelling.model_files import ModelFiles
from nlp_pheno.study.modelling.scoring import score_after_run
from nlp_pheno.tables import EXCLUDED_CODE, FINDINGS, MENTIONS, NATIVE, OBSERVATIONS, PATIENTS, READING
from nlp_pheno.validation.results import Validation

_PLACE = ".migration"
# The columns of patients.parquet that the criteria read, and do not make.
_KEPT = [
    *("patient_id", "age", "sex", "race", "site", "encounters", "encounters_with_notes", "evidence_encounters"),
    *("in_pool", "has_record", "first_evidence", "last_encounter", "laterality", "own_index_date", "index_date"),
    *("incident", "code_systems", "birth_date", "index_age", "first_encounters", "as_of", "present_at_index", *SOURCES),
    *("case_day", "began_by", "began_earlier"),
]


def open_study(path: Path) -> StudyFolder:
    """The study folder at this path, which need not exist yet."""
    study = StudyFolder(path)
    place = path / _PLACE
    if _is_earlier(study) or place.exists():
        try:
            with study.writing_results():
                if _is_earlier(study) and not (place / RECORD).exists():
                    _prepare(study, place)
                if (place / RECORD).exists():
                    _move_in(study, place)
                shutil.rmtree(place, ignore_errors=True)
        except OSError as error:
            raise UserError(
                f"{path} is from an earlier nlp-pheno, and could not be brought up to date: {error.strerror}. "
                "Fix this, or open a copy in a folder that you can write to."
            ) from None
    migrate_labels(study)
    return study


def _is_earlier(study: StudyFolder) -> bool:
    """A missing or damaged record is left for the command to explain."""
    with suppress(UserError):
        return study.record().format < FORMAT
    return False


def _prepare(study: StudyFolder, place: Path) -> None:
    """Write the files that change under `place`, laid out as in the study. Its study.json comes last."""
    shutil.rmtree(place, ignore_errors=True)
    (place / study.extract.name).mkdir(parents=True)
    record = study.record().model_copy(update={"format": FORMAT})
    if NOT_WANTED in record.extract.unused.values():
        record.extract.unread = sorted(set(ON_DEMAND_TABLES) - set(record.extract.tables))
    try:
        with open_database(study.work) as db:
            for name, paths in record.extract.paths(study.extract).items():
                for path in paths:
                    _widen(db, path, NATIVE[name], place / study.extract.name / path.name)
            for phenotype, own in record.phenotypes.items():
                old = PhenotypeFolder(study, phenotype)
                if own.complete and old.patients.exists():
                    own.lexicon_hash = old.lexicon().digest
                    own.files_hash = _files_hash(own.lexicon_source, old)
                    _prepare_tables(db, old, PhenotypeFolder(Draft(study, record, [phenotype], place), phenotype))
        write_text(place / RECORD, record.model_dump_json(indent=2))
    except BaseException:
        shutil.rmtree(place, ignore_errors=True)
        raise


def _files_hash(source: str | None, old: PhenotypeFolder) -> str | None:
    """That of the lexicon's files, if they are still where they were and as they were."""
    with suppress(UserError, OSError):
        if (
            source
            and Path(source).is_file()
            and seems_unedited(source, old.lexicon(), old.stored_lexicon.stat().st_mtime)
        ):
            return files_hash(source, load_lexicon(source))
    return None


def _widen(db: DuckDBPyConnection, old: Path, schema: pa.Schema, new: Path) -> None:
    """Columns that the stored table lacks become null."""
    stored = pq.read_schema(old).names if old.exists() else schema.names
    if missing := [field for field in schema if field.name not in stored]:
        write_parquet(db, f"FROM {parquet(old)} POSITIONAL JOIN ({select_nothing(pa.schema(missing))})", new)


def _prepare_tables(db: DuckDBPyConnection, old: PhenotypeFolder, new: PhenotypeFolder) -> None:
    """Apply the criteria again, for the ids of the steps. What a format did not record is taken as it took it."""

    def view(name: str, schema: pa.Schema, rows: str, columns: str = "*") -> None:
        rows = f"{select_nothing(schema)} UNION ALL BY NAME {rows}"
        db.execute(f"CREATE OR REPLACE TEMP VIEW {name} AS SELECT {columns}, 0 AS phenotype FROM ({rows})")

    new.path.mkdir()
    lexicon, patients = old.lexicon(), parquet(old.patients)
    for table, schema in (
        ("mentions", MENTIONS),
        ("problem_mentions", READING),
        ("findings", FINDINGS),
        ("observations", OBSERVATIONS),
    ):
        _widen(db, getattr(old, table), schema, getattr(new, table))
    pq.write_table(TEMPLATES.empty_table(), new.templates)
    view("findings", FINDINGS, f"FROM {parquet(old.findings)}")
    if has_criteria := "meets_cases" in pq.read_schema(old.patients).names:
        view("observations", OBSERVATIONS, f"FROM {parquet(old.observations)}")
        added = "(encounters > 0 OR last_encounter NOT NULL OR meets_cases OR meets_controls) IS TRUE AS has_record"
        added += ", CASE WHEN own_index_date IS NULL THEN index_date END AS case_day"
    else:
        observations = f"""
            SELECT *, date AS last_day, true AS counts, false AS measured, true AS present, true AS in_window,
                   false AS after_window FROM findings
            UNION ALL BY NAME SELECT patient_id, '{EXCLUDED_CODE}' AS concept, true AS counts, false AS in_window
            FROM {patients} WHERE ineligible = 'has an excluded code'"""
        view("observations", OBSERVATIONS, observations)
        write_parquet(db, "SELECT * EXCLUDE (phenotype) FROM observations ORDER BY ALL", new.observations)
        added = """encounters > 0 OR last_encounter NOT NULL AS has_record, encounters AS encounters_with_notes,
                   first_evidence AS index_date"""
    added += ", age AS index_age, true AS present_at_index"
    _write_names(db, old, new, lexicon)
    batch = Batch([lexicon])
    view("people", PATIENTS, f"SELECT *, {added} FROM {patients}", ", ".join(_KEPT))
    if not has_criteria:
        sides = db.sql(sides_query(batch)).to_arrow_table().drop_columns("phenotype")
        own = list(side_summaries(lexicon))
        pq.write_table(sides.rename_columns(sides.column_names[: sides.num_columns - len(own)] + own), new.sides)
    covered = replace(coverage(old.study), systems=())
    # Earlier releases kept a patient whose `exclude_codes` could not be checked.
    verdicts = "list_filter(verdicts, lambda id: NOT ends_with(id, 'excluded-code.undecided')) AS verdicts"
    judged = f"SELECT * EXCLUDE (phenotype) REPLACE ({verdicts}) FROM ({patients_query(batch, covered)})"
    write_parquet(db, judged, new.patients)


def _write_names(db: DuckDBPyConnection, old: PhenotypeFolder, new: PhenotypeFolder, lexicon: Lexicon) -> None:
    """For charts, the drugs and tests that the view `observations` took, and how to convert their units."""
    taken = f"""SELECT DISTINCT concept, source, system, code, wording AS name FROM observations
                WHERE source IN ('medication', 'lab') AND concept != '{EXCLUDED_CODE}'"""
    write_parquet(db, f"{select_nothing(NAMES)} UNION ALL BY NAME {taken} ORDER BY ALL", new.names)
    labs = native_table(old.study.record().extract.paths(old.study.extract), "labs")
    same = " AND ".join(f"r.{key} IS NOT DISTINCT FROM c.{key}" for key in ("system", "code", "name"))
    units = f"SELECT DISTINCT concept, unit FROM {labs} r JOIN ({taken}) c ON {same} WHERE unit NOT NULL ORDER BY ALL"
    tables = [CONVERSIONS.empty_table()]
    for pair in db.sql(units).fetchall():
        # Earlier releases did not ask for an ion's charge.
        with suppress(UserError):
            tables.append(conversions_of(lexicon, [pair]))
    pq.write_table(pa.concat_tables(tables), new.conversions)


def _move_in(study: StudyFolder, place: Path) -> None:
    """Every step can be taken again. The labels come first, since scoring reads them."""
    migrate_labels(study)
    for path in list(place.glob("*/*.parquet")):
        path.replace(study.path / path.relative_to(place))
    study.save(StudyRecord.model_validate_json((place / RECORD).read_bytes()))
    for name in study.record().phenotypes:
        # A command on that phenotype will say what is wrong with it, and the others must open.
        with suppress(UserError):
            _add_cohort(ModelFiles(study.phenotype(name)))
    (place / RECORD).unlink()


def _add_cohort(files: ModelFiles) -> None:
    """Scores stay as they are. Where patients were only ranked, they get a model, as `run` would give them."""
    folder = files.folder
    with suppress(OSError, ValueError, KeyError):
        if json.loads(folder.model.read_bytes())["name"] == "ranking":
            folder.model.unlink()
    model, summary = files.model(), files.stored_summary()
    if summary and summary.cohort_hash:
        return
    if not (model and summary) or summary.scores_hash != fingerprint(
        folder.record().tables_hash, model.id, model.threshold, None
    ):
        files.summary.unlink(missing_ok=True)
        score_after_run(folder)
        return
    hashes = {"scores_hash": files.scores_hash(model), "same_as": [summary.scores_hash, *summary.same_as]}
    summary = summary.model_copy(update=write_cohort(folder, model.name) | hashes)
    # With a model beside a definition, a validation judged the model and not the cohort.
    for path in [] if summary.has_side_model else folder.home.glob("validations/*.json"):
        found = Validation.model_validate_json(path.read_bytes())
        if found.scores_hash in summary.same_as and found.accuracy.predicted == summary.cases:
            found = found.model_copy(update={"cohort_hash": summary.cohort_hash, "is_defined": summary.is_defined})
            write_text(path, found.model_dump_json(indent=1))
    files.save_summary(summary)
