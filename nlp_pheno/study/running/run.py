"""The main job, from extract to scores. Each step is skipped when what it is made from has not changed."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from nlp_pheno.definitions.hashing import lexicon_hash
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.loading import load_lexicon, rules_hash
from nlp_pheno.errors import UserError
from nlp_pheno.features.definitions import definition_hashes
from nlp_pheno.files import fingerprint
from nlp_pheno.readers.extract import Extract
from nlp_pheno.readers.options import DEFAULTS, Data, ReadOptions
from nlp_pheno.readers.staging import stage_extract
from nlp_pheno.simulate import MARKER
from nlp_pheno.study.folder import Limits, PhenotypeFolder, PhenotypeRecord, StudyFolder, StudyRecord
from nlp_pheno.study.labelling.labels import ImportSummary, check_labels, import_extract_labels
from nlp_pheno.study.modelling.model_files import ScoringSummary
from nlp_pheno.study.modelling.scoring import score_after_run
from nlp_pheno.study.results.reporting import write_report
from nlp_pheno.study.running.building import build_tables
from nlp_pheno.study.running.housekeeping import remove_leftovers, remove_unused, rolled_back_on_user_error, withdraw
from nlp_pheno.study.running.note_reading import NoteReading, Progress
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


def run(
    study: StudyFolder,
    data: Data,
    phenotypes: Sequence[str | Path],
    limits: Limits | None = None,
    options: ReadOptions = DEFAULTS,
    workers: Workers | None = None,
    progress: Progress = lambda _: None,
    with_reports: bool = True,
) -> RunSummary:
    """The study's other phenotypes are brought up to date too, so that none is left resting on an older extract."""
    limits, workers = limits or Limits(), workers or Workers()
    named = _load_all(phenotypes)
    is_new = study.create()
    with study.writing():
        earlier = study.record() if study.exists() else None
        others = [name for name in earlier.phenotypes if name not in named] if earlier else []
        stored = [PhenotypeFolder(study, name) for name in others]
        lexicons = named | {folder.name: folder.lexicon() for folder in stored if folder.stored_lexicon.exists()}
        remove_leftovers(study)
        notes = NoteReading(study, list(lexicons.values()), workers)
        with rolled_back_on_user_error(study, earlier, is_new), closing(workers):
            extract = stage_extract(data, study.extract, options, progress, notes.offer)
            labels = _labels_of(study, extract)
            check_labels(labels, list(lexicons))
            record = _plan(study, earlier, extract, limits, lexicons, _is_synthetic(data))
            changed = [lexicons[name] for name, phenotype in record.phenotypes.items() if not phenotype.complete]
            withdraw(study, record, changed)
            shards_read = notes.finish(extract, progress)
        if changed:
            progress("Building the features")
            for name, tally in build_tables(study, record, changed, notes).items():
                record.phenotypes[name].tally, record.phenotypes[name].complete = tally, True
            study.save(record)
        imported = import_extract_labels(study, labels, list(lexicons))
        progress("Scoring")
        scoring = {name: score_after_run(study.phenotype(name)) for name in lexicons}
        for folder in map(study.phenotype, lexicons):
            if with_reports and not folder.report.exists():
                progress("Writing the report")
                write_report(folder, files=False)
        remove_unused(
            study, extract, [path for each in lexicons.values() for path in notes.files(each, extract.shards)]
        )
    old_limits = earlier.limits if earlier and earlier.limits != limits else None
    return RunSummary(record, old_limits, shards_read, imported, scoring)


def _load_all(phenotypes: Sequence[str | Path]) -> dict[str, Lexicon]:
    if not phenotypes:
        raise UserError("Say which condition with `phenotypes=`: a bundled name, such as xfs, or a YAML file.")
    lexicons: dict[str, Lexicon] = {}
    for lexicon in map(load_lexicon, phenotypes):
        if lexicons.setdefault(lexicon.name, lexicon) != lexicon:
            raise UserError(f"Two different lexicons have the name {lexicon.name}. Change `name` in one of them.")
    return lexicons


def _is_synthetic(data: Data) -> bool:
    if not isinstance(data, str | Path):
        return False
    return ((Path(data) if Path(data).is_dir() else Path(data).parent) / MARKER).is_file()


def _labels_of(study: StudyFolder, extract: Extract) -> pa.Table:
    paths = extract.paths(study.extract).get("labels", [])
    return pa.concat_tables(
        [pq.ParquetFile(path).read() for path in paths] or [pa.Table.from_batches([], NATIVE["labels"])]
    )


def _plan(
    study: StudyFolder,
    earlier: StudyRecord | None,
    extract: Extract,
    limits: Limits,
    lexicons: dict[str, Lexicon],
    is_synthetic: bool,
) -> StudyRecord:
    """The study's new record, in which each phenotype whose tables must be made again is not complete."""
    record = StudyRecord(version=VERSION, extract=extract, limits=limits, synthetic=is_synthetic)
    code = code_version()
    for name, lexicon in sorted(lexicons.items()):
        own, rules = lexicon_hash(lexicon), rules_hash(lexicon.rules)
        tables_hash = fingerprint(
            extract.fingerprint, limits.model_dump(), own, reading_hash(lexicon), is_synthetic, code
        )
        old = earlier.phenotypes.get(name) if earlier else None
        record.phenotypes[name] = (
            old
            if old
            and old.tables_hash == tables_hash
            and all(path.exists() for path in PhenotypeFolder(study, name).tables())
            else PhenotypeRecord(
                lexicon_hash=own,
                rules_hash=rules,
                tables_hash=tables_hash,
                complete=False,
                definitions=definition_hashes(lexicon, rules),
            )
        )
    return record
