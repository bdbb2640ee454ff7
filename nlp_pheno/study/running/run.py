"""The main job, from extract to scores. Each step is skipped when what it is made from has not changed."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.loading import rules_hash
from nlp_pheno.features.definitions import definition_hashes
from nlp_pheno.files import fingerprint
from nlp_pheno.readers.extract import Extract
from nlp_pheno.readers.options import DEFAULTS, Data, ReadOptions
from nlp_pheno.readers.staging import stage_extract
from nlp_pheno.simulate import MARKER
from nlp_pheno.sql import one_database
from nlp_pheno.study.folder import Draft, Limits, PhenotypeFolder, PhenotypeRecord, StudyFolder, StudyRecord
from nlp_pheno.study.labelling.label_files import ImportSummary, check_labels, import_extract_labels
from nlp_pheno.study.labelling.samples import samples
from nlp_pheno.study.modelling.model_files import ScoringSummary
from nlp_pheno.study.modelling.scoring import score_after_run
from nlp_pheno.study.results.reporting import write_report
from nlp_pheno.study.running.building import build_tables
from nlp_pheno.study.running.housekeeping import marked_unfinished, put_in_place, remove_leftovers, remove_unused
from nlp_pheno.study.running.note_reading import NoteReading, Progress
from nlp_pheno.study.running.settings import (
    check_value_sets,
    choose_lexicons,
    code_system_notes,
    keep_limits,
    keep_options,
)
from nlp_pheno.study.running.whole_record import complete_charts_in_run
from nlp_pheno.study.running.workers import Workers
from nlp_pheno.tables import NATIVE
from nlp_pheno.text.batch import reading_hash
from nlp_pheno.version import VERSION, code_version


@dataclass(frozen=True)
class RunSummary:
    record: StudyRecord
    earlier_limits: Limits | None
    """The limits that the study had, if this run changed them."""
    shards_read: int
    labels: ImportSummary
    scoring: dict[str, ScoringSummary]
    notes: list[str]


def run(
    study: StudyFolder,
    data: Data,
    phenotypes: Sequence[str | Path],
    limits: Limits | None = None,
    options: ReadOptions = DEFAULTS,
    workers: Workers | None = None,
    progress: Progress = lambda _: None,
    with_reports: bool = True,
    reset: bool = False,
) -> RunSummary:
    """The study's other phenotypes are brought up to date too, so that none is left resting on an older extract.

    New results are made aside, and replace the old ones only once all are whole.
    """
    workers, is_new = workers or Workers(), study.create()
    with study.writing(), ExitStack() as until_the_end:
        earlier = study.record() if study.exists() else None
        remove_leftovers(study)
        with marked_unfinished(study, earlier, is_new), study.scratch() as scratch, closing(workers):
            chosen = choose_lexicons(study, earlier, phenotypes)
            lexicons, kept = chosen.by_name, None if reset else earlier
            limits, options = keep_limits(limits or Limits(), kept), keep_options(options, kept, data)
            notes = NoteReading(study, list(lexicons.values()), workers)
            wanted = {table for lexicon in lexicons.values() for table in lexicon.tables_on_demand}
            extract = stage_extract(data, study.extract, options, progress, notes.offer, wanted, workers.divide)
            check_value_sets(lexicons, extract, study.extract)
            labels = _labels_of(study, extract)
            check_labels(labels, list(lexicons))
            shards_read = notes.finish(extract, progress)
            record = StudyRecord(
                version=VERSION, extract=extract, limits=limits, options=options, synthetic=_is_synthetic(data)
            )
            is_reviewed = _is_reviewed(study, earlier)
            lacking = complete_charts_in_run(study, record, data, workers.divide, progress) if is_reviewed else []
            for name in sorted(lexicons):
                record.phenotypes[name] = plan_phenotype(study, earlier, record, lexicons[name])
                record.phenotypes[name].lexicon_source = chosen.sources[name]
                record.phenotypes[name].files_hash = chosen.files_hashes[name]
            changed = [name for name, phenotype in record.phenotypes.items() if not phenotype.complete]
            draft = Draft(study, record, changed, scratch)
            if changed:
                progress("Building the features")
                build_tables(draft, {name: lexicons[name] for name in changed}, notes, workers)
            workers.close()
            imported = import_extract_labels(draft, labels, list(lexicons))
            progress("Scoring")
            until_the_end.enter_context(one_database(study.work))
            scoring = {name: score_after_run(draft.phenotype(name)) for name in lexicons}
            put_in_place(study, draft, changed)
        remove_unused(
            study, extract, [path for each in lexicons.values() for path in notes.files(each, extract.shards)]
        )
        for folder in map(Draft(study, record, [], study.path).phenotype, lexicons):
            if with_reports and not folder.report.exists():
                progress("Writing the report")
                write_report(folder, files=False)
    old_limits = earlier.limits if earlier and earlier.limits != limits else None
    remarks = [*chosen.notes, *code_system_notes(lexicons, extract), *workers.notes, *lacking]
    return RunSummary(record, old_limits, shards_read, imported, scoring, remarks)


def _is_reviewed(study: StudyFolder, earlier: StudyRecord | None) -> bool:
    """Whether the study has charts, which must be whole as soon as this run's results are in place."""
    return earlier is not None and (
        earlier.extract.for_charts is not None
        or any(samples(PhenotypeFolder(study, name)) for name in earlier.phenotypes)
    )


def _is_synthetic(data: Data) -> bool:
    if not isinstance(data, str | Path):
        return False
    return ((Path(data) if Path(data).is_dir() else Path(data).parent) / MARKER).is_file()


def _labels_of(study: StudyFolder, extract: Extract) -> pa.Table:
    paths = extract.paths(study.extract).get("labels", [])
    return pa.concat_tables(
        [pq.ParquetFile(path).read() for path in paths] or [pa.Table.from_batches([], NATIVE["labels"])]
    )


def plan_phenotype(
    study: StudyFolder, earlier: StudyRecord | None, record: StudyRecord, lexicon: Lexicon
) -> PhenotypeRecord:
    """Its part of the study's new record. It is not complete if its tables must be made again."""
    own, rules = lexicon.digest, rules_hash(lexicon.rules)
    made_from = record.extract.fingerprint, record.limits.model_dump(), own, reading_hash(lexicon), record.synthetic
    tables_hash = fingerprint(*made_from, code_version())
    old, tables = (
        earlier.phenotypes.get(lexicon.name) if earlier else None,
        PhenotypeFolder(study, lexicon.name).tables(),
    )
    if old and old.tables_hash == tables_hash and all(path.exists() for path in tables):
        return old
    definitions = definition_hashes(lexicon, rules)
    return PhenotypeRecord(
        lexicon_hash=own, rules_hash=rules, tables_hash=tables_hash, complete=False, definitions=definitions
    )
