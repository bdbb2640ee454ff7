"""Gathering what the report says about one phenotype of a study."""

import platform
from collections import Counter
from importlib.metadata import version

from duckdb import DuckDBPyConnection

from nlp_pheno.definitions.features import SOURCES
from nlp_pheno.models.stored import CodeWeights, StoredModel
from nlp_pheno.reports.masking.counts import FEWEST
from nlp_pheno.reports.study_facts import CodeWeight, StudyFacts
from nlp_pheno.sql import open_database, parquet
from nlp_pheno.study.folder import PhenotypeFolder, StudyRecord
from nlp_pheno.study.labelling.charts import labels_hash, trained_on
from nlp_pheno.study.labelling.labels import verdicts
from nlp_pheno.study.modelling.model_files import ModelFiles, read_training
from nlp_pheno.study.modelling.term_names import SEED_TERM, term_title, weight_in_words
from nlp_pheno.study.modelling.validations import current_validation
from nlp_pheno.study.results.report_census import count_terms, take_census
from nlp_pheno.validation.results import Validation

_CODES_SHOWN = 15


def gather_facts(folder: PhenotypeFolder) -> StudyFacts:
    model, summary = ModelFiles(folder).current()
    study, validation, training = folder.study.record(), current_validation(folder), read_training(folder)
    record = study.phenotypes[folder.name]
    stored = [Validation.model_validate_json(path.read_bytes()) for path in folder.path.glob("validations/*.json")]
    with open_database(folder.study.work) as db:
        return StudyFacts(
            lexicon=folder.lexicon(),
            lexicon_hash=record.lexicon_hash,
            synthetic=study.synthetic,
            versions=_versions(study, model),
            start=study.limits.start,
            until=study.limits.until,
            rows={str(table): rows for table, rows in study.extract.rows.items() if table in study.extract.tables},
            rows_left_out=_rows_left_out(study) | record.tally.left_out,
            sources=[source for source in SOURCES if record.tally.by_source[source] is not None],
            census=take_census(db, folder, model),
            terms=count_terms(db, folder),
            model=model,
            training=training,
            training_modes=_training_modes(folder, model) if training and training.cases else [],
            code_weights=_code_weights(db, folder, model),
            validation=validation,
            labels_changed=validation is not None and validation.labels_hash != labels_hash(folder),
            other_validations=[other for other in stored if other.scores_hash != summary.scores_hash],
        )


def _versions(study: StudyRecord, model: StoredModel) -> dict[str, str]:
    libraries = ["DuckDB"]
    libraries += ["spaCy", "medspaCy"] if {"notes", "problems"} & set(study.extract.tables) else []
    libraries += ["scikit-learn"] if model.name.endswith("lasso") else []
    return {"nlp-pheno": study.version, "Python": platform.python_version()} | {n: version(n) for n in libraries}


def _rows_left_out(study: StudyRecord) -> dict[str, int]:
    """By table and reason. Files go unnamed, since a name can be a patient's."""
    extract = study.extract
    counts: Counter[tuple[str, str]] = Counter()
    for source in extract.sources:
        counts.update({("rows that reached no table", why): rows for why, rows in source.skipped.items()})
        for use in source.uses:
            counts.update({(use.table, why): rows for why, rows in use.skipped.items()})
    counts.update({(table, "duplicates"): rows for table, rows in extract.duplicates.items()})
    for table, reasons in extract.set_aside.items():
        counts.update({(table, why): rows for why, rows in reasons.items()})
    return {f"{table}: {why}": rows for (table, why), rows in sorted(counts.items()) if rows}


def _training_modes(folder: PhenotypeFolder, model: StoredModel) -> list[str]:
    labelled = verdicts(folder)
    patients = trained_on(folder, model.id) & labelled.keys()
    return sorted({entry.mode or "imported" for patient in patients for entry in labelled[patient].entries})


def _code_weights(db: DuckDBPyConnection, folder: PhenotypeFolder, model: StoredModel) -> list[CodeWeight]:
    """The highest weights that rest on no small count."""
    if not isinstance(model.parameters, CodeWeights):
        return []
    weights = {term: bits for term, bits in model.parameters.pooled.weights.items() if term != SEED_TERM and bits > 0}
    if (counted := ModelFiles(folder).code_weights(model.id)).exists():
        common = db.sql(f"""
            SELECT term FROM {parquet(counted)}
            WHERE site = '' AND seed_patients >= {FEWEST} AND (other_patients = 0 OR other_patients >= {FEWEST})
        """).fetchall()
        weights = {term: weights[term] for (term,) in common if term in weights}
    highest = sorted(weights, key=lambda term: (-weights[term], term))[:_CODES_SHOWN]
    return [CodeWeight(term_title(term), weights[term], weight_in_words(term, weights[term])) for term in highest]
