"""`report`: gathering its facts, and writing its page, figures and tables."""

import platform
import re
from collections import Counter
from decimal import Decimal
from functools import cache
from importlib.metadata import version
from pathlib import Path

import pyarrow as pa

from nlp_pheno.columns import read_table
from nlp_pheno.models.stored import StoredModel
from nlp_pheno.reports.charts import Painter
from nlp_pheno.reports.document import Table
from nlp_pheno.reports.study_facts import StudyFacts, TermCount
from nlp_pheno.reports.study_report import report_html, study_report
from nlp_pheno.sql import parquet
from nlp_pheno.study.folder import PhenotypeFolder, StudyRecord
from nlp_pheno.study.labelling.charts import labels_hash, trained_on
from nlp_pheno.study.labelling.labels import verdicts
from nlp_pheno.study.labelling.model_labels import model_labels
from nlp_pheno.study.modelling.methods import method_of
from nlp_pheno.study.modelling.model_files import ModelFiles, read_training
from nlp_pheno.study.modelling.validations import current_validation, stored_validations, validations_of
from nlp_pheno.study.results.census import take_census
from nlp_pheno.study.written import RESULT, forget_report, write_document, write_table

# A spreadsheet opens a CSV file in the machine's own encoding, which garbles these.
_PLAIN = str.maketrans({"−": "-", "–": "-", "“": "'", "”": "'", "†": " (range)"})
_version = cache(version)


def write_report(folder: PhenotypeFolder, files: bool = True) -> Path:
    """Write report.html and, with `files`, its parts into the folder `report` beside it."""
    with folder.study.writing_results():
        report, place = study_report(gather_facts(folder)), folder.report_files
        page = report_html(report)
        forget_report(folder)
        write_document(folder, page, folder.report, RESULT)
        if files:
            place.mkdir(exist_ok=True)
            for chart in report.charts:
                write_document(folder, chart.svg, place / f"figure-{chart.name}.svg", RESULT)
            for table in report.tables:
                write_table(folder, _as_data(table, report.synthetic), place / f"table-{table.name}.csv", RESULT)
            methods = "\n\n".join([*report.methods, "Limits. " + " ".join(report.limits)])
            write_document(folder, f"{methods}\n", place / "methods.txt", RESULT)
    return folder.report


def _as_data(table: Table, synthetic: bool) -> pa.Table:
    columns = {
        name.translate(_PLAIN): _values([row.cells[number].translate(_PLAIN) for row in table.rows])
        for number, name in enumerate(table.columns)
    }
    return pa.table(columns | ({"Data": ["synthetic"] * len(table.rows)} if synthetic else {}))


def _values(cells: list[str]) -> list[Decimal] | list[str | None]:
    """A column of decimals is written as numbers, or those with a sign would be guarded as formulas."""
    if all(re.fullmatch(r"[+-]?\d+\.\d+", cell) for cell in cells):
        return list(map(Decimal, cells))
    return [re.sub(r"^\d{1,3}(,\d{3})+$", lambda number: number[0].replace(",", ""), cell) or None for cell in cells]


def gather_facts(folder: PhenotypeFolder) -> StudyFacts:
    """Read all that the report says about one phenotype."""
    model, summary = ModelFiles(folder).current()
    study, validation, training = folder.study.record(), current_validation(folder), read_training(folder)
    record, method = study.phenotypes[folder.name], method_of(model)
    scorer = method.describe(folder, training, Painter(study.synthetic))
    applying = validations_of(folder, summary)
    return StudyFacts(
        lexicon=folder.lexicon(),
        lexicon_hash=record.lexicon_hash,
        synthetic=study.synthetic,
        versions=_versions(study, scorer.library),
        start=study.limits.start,
        until=study.limits.until,
        rows={str(table): rows for table, rows in study.extract.rows.items() if table in study.extract.tables},
        rows_left_out=_rows_left_out(study) | record.tally.left_out,
        is_extract_in_doubt=bool(study.extract.warnings),
        sources=[source for source, count in record.tally.by_source.items() if count is not None],
        systems=read_table(folder.findings, ["system"])["system"].unique().to_pylist(),
        census=take_census(folder, method),
        terms=_term_counts(folder) if record.tally.mentions else [],
        model=model,
        scorer=scorer,
        training=training,
        training_modes=_training_modes(folder, model) if training and training.cases else [],
        validation=validation,
        labels_changed=validation is not None and validation.labels_hash != labels_hash(folder),
        has_validated_scores=validation is not None
        and validation.scores_hash in (summary.scores_hash, *summary.same_as),
        other_validations=[other for other in stored_validations(folder) if other not in applying],
        language_models=sorted({(answer.model, answer.prompt_hash) for answer in model_labels(folder).values()}),
    )


def _term_counts(folder: PhenotypeFolder) -> list[TermCount]:
    terms = f"SELECT concept, coalesce(term, ''), status, count(*) FROM {parquet(folder.mentions)}"
    with folder.study.database() as db:
        return [TermCount(*row) for row in db.execute(f"{terms} GROUP BY ALL ORDER BY ALL").fetchall()]


def _versions(study: StudyRecord, model_library: str) -> dict[str, str]:
    libraries = ["DuckDB"]
    libraries += ["spaCy", "medspaCy"] if {"notes", "problems"} & set(study.extract.tables) else []
    libraries += [model_library] if model_library else []
    return {"nlp-pheno": study.version, "Python": platform.python_version()} | {n: _version(n) for n in libraries}


def _rows_left_out(study: StudyRecord) -> dict[str, int]:
    """Counts of unused rows by table and reason. Files go unnamed, since a name can be a patient's."""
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
