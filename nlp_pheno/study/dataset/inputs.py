"""All that a plan names. What the study lacks is read into a hidden study inside it, which the next run deletes."""

from __future__ import annotations

import json
import shutil
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa
import pyarrow.parquet as pq

from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.loading import BUNDLED, bundled_lexicons, load_lexicon
from nlp_pheno.definitions.mistakes import DefinitionError, nearest
from nlp_pheno.definitions.plan import SourcedPlan
from nlp_pheno.definitions.sources import Mistake
from nlp_pheno.errors import UserError
from nlp_pheno.files import fingerprint
from nlp_pheno.models.stored import StoredModel
from nlp_pheno.readers.options import Data
from nlp_pheno.study.dataset.whole_extract import whole_extract
from nlp_pheno.study.folder import Draft, PhenotypeFolder, StudyFolder, StudyRecord
from nlp_pheno.study.labelling.label_files import import_extract_labels
from nlp_pheno.study.modelling.model_files import ModelFiles
from nlp_pheno.study.modelling.scoring import score_after_run
from nlp_pheno.study.running.building import build_tables
from nlp_pheno.study.running.note_reading import NoteReading, Progress
from nlp_pheno.study.running.run import plan_phenotype
from nlp_pheno.study.running.settings import check_value_sets, code_system_notes
from nlp_pheno.study.running.workers import Workers
from nlp_pheno.tables import NATIVE

Use = tuple[str, ...]


@dataclass(frozen=True)
class Phenotype:
    """A lexicon and the folder of its tables."""

    lexicon: Lexicon
    folder: PhenotypeFolder

    @cached_property
    def model(self) -> StoredModel:
        return ModelFiles(self.folder).current()[0]

    @property
    def title(self) -> str:
        return self.lexicon.title or self.lexicon.name

    @property
    def is_by_criteria(self) -> bool:
        """Whether criteria decide its cases, so that they can be judged on part of a record."""
        return self.lexicon.cohort.cases is not None or self.model.name in ("rule", "default-rule")


@dataclass(frozen=True)
class Inputs:
    """What a dataset is made from."""

    study: StudyFolder
    """The study, with every table of its extract."""
    phenotypes: dict[str, Phenotype]
    """By the plan's words for each."""
    uses: dict[Use, Phenotype]
    """Each has one concept, and no table but its observations."""
    notes: list[str]


def choose_lexicons(study: StudyFolder, plan: SourcedPlan, mistakes: list[Mistake]) -> dict[str, Lexicon]:
    """The lexicon of each phenotype, by the plan's words for it. Raises these `mistakes` with any that it finds."""
    known, chosen = study.record().phenotypes, dict[str, Lexicon]()
    for at, written in plan.phenotypes():
        bare = written.removeprefix(BUNDLED).lower()
        if written.lower() in known:
            lexicon = study.phenotype(written).lexicon()
        elif bare in bundled_lexicons() or (plan.folder / written).is_file():
            try:
                lexicon = load_lexicon(bare if bare in bundled_lexicons() else plan.folder / written)
            except UserError as error:
                mistakes.append(plan.mistake(at, f"`{written}` cannot be used:\n{error}"))
                continue
            is_own = bare not in bundled_lexicons() and lexicon.name in known
            if is_own and study.phenotype(lexicon.name).is_from(plan.folder / written, lexicon):
                lexicon = study.phenotype(lexicon.name).lexicon()
        else:
            advice = nearest(written, {*known, *bundled_lexicons()})
            mistakes.append(plan.mistake(at, f"`{written}` is not in the study, nor bundled, nor a file; {advice}"))
            continue
        if any(other.name == lexicon.name and other.digest != lexicon.digest for other in chosen.values()):
            mistakes.append(plan.mistake(at, f"the plan has two lexicons called {lexicon.name}; rename one"))
        elif lexicon.name in known and study.phenotype(lexicon.name).lexicon().digest != lexicon.digest:
            advice = f"write `{lexicon.name}` for the study's, or `run` with this one first"
            mistakes.append(plan.mistake(at, f"`{written}` differs from the study's {lexicon.name}; {advice}"))
        chosen[written] = lexicon
    if mistakes:
        raise DefinitionError(mistakes)
    return chosen


def read_inputs(
    study: StudyFolder, lexicons: Mapping[str, Lexicon], used: set[Use], data: Data | None, progress: Progress
) -> Inputs:
    """The study's own phenotypes are taken as they are. The others are read as `run` would, once."""
    record, hidden = study.record(), StudyFolder(study.for_datasets)
    hidden.extract, hidden.readings = study.extract, study.readings
    uses = {names: _lexicon_of(study, names) for names in sorted(used)}
    lacking = {each.name: each for each in lexicons.values() if each.name not in record.phenotypes}
    wanted = lacking | {each.name: each for each in uses.values()}
    earlier = hidden.record() if hidden.exists() else None
    with closing(Workers()) as workers:
        needed = {table for lexicon in wanted.values() for table in lexicon.tables_on_demand}
        extract, notes = whole_extract(study, earlier.extract if earlier else None, data, needed, workers, progress)
        check_value_sets(lacking, extract, study.extract)
        record = record.model_copy(update={"extract": extract, "phenotypes": {}})
        planned = {name: plan_phenotype(hidden, earlier, record, lexicon) for name, lexicon in wanted.items()}
        for name in (wanted.keys() - lacking.keys()) & (earlier.phenotypes if earlier else {}).keys():
            # These have no table but their observations.
            is_same = earlier and earlier.phenotypes[name].tables_hash == planned[name].tables_hash
            planned[name].complete = bool(is_same) and PhenotypeFolder(hidden, name).observations.exists()
        changed = {name: wanted[name] for name, own in planned.items() if not own.complete}
        kept = {name: own for name, own in (earlier.phenotypes if earlier else {}).items() if name not in changed}
        hidden.path.mkdir(exist_ok=True)
        # Until its tables are whole, a phenotype is not in the stored record.
        hidden.save(record.model_copy(update={"phenotypes": kept}))
        record.phenotypes = kept | planned
        if changed:
            _build(
                Draft(hidden, record, changed, hidden.path), changed, wanted.keys() - lacking.keys(), workers, progress
            )
            hidden.save(record)
    import_extract_labels(hidden, _labels_of(record, study, list(lacking)), list(lacking))
    for name in lacking:
        progress(f"Scoring: {name}")
        score_after_run(hidden.phenotype(name))
    return Inputs(
        hidden,
        {
            key: Phenotype(own, (hidden if own.name in lacking else study).phenotype(own.name))
            for key, own in lexicons.items()
        },
        {names: Phenotype(own, hidden.phenotype(own.name)) for names, own in uses.items()},
        [*notes, *code_system_notes(lacking, extract)],
    )


def _lexicon_of(study: StudyFolder, names: Use) -> Lexicon:
    """Each has a lexicon of its own, so that no column depends on which others the plan has."""
    with study.scratch() as scratch:
        (path := scratch / "use.yaml").write_text(
            json.dumps({"name": f"use_{fingerprint(names)}", "concepts": {names[0]: {"use": names}}}), encoding="utf-8"
        )
        return load_lexicon(path)


def _build(draft: Draft, lexicons: Mapping[str, Lexicon], uses: set[str], workers: Workers, progress: Progress) -> None:
    for name in lexicons:
        shutil.rmtree(draft.results_of(name), ignore_errors=True)
    notes = NoteReading(draft, list(lexicons.values()), workers)
    notes.finish(draft.record().extract, progress)
    progress("Building the features")
    build_tables(draft, lexicons, notes, workers, only_observations=uses)


def _labels_of(record: StudyRecord, study: StudyFolder, names: list[str]) -> pa.Table:
    """The extract's labels of these phenotypes. One that names none is of the study's own."""
    files = record.extract.paths(study.extract).get("labels", [])
    rows = (row for path in files for row in pq.ParquetFile(path).read().to_pylist())
    return pa.Table.from_pylist([row for row in rows if (row["phenotype"] or "").lower() in names], NATIVE["labels"])
