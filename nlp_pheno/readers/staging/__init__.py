"""From an extract to the native tables, in a staging folder that only `prune` deletes from."""

import shutil
from collections.abc import Callable, Collection
from contextlib import closing
from pathlib import Path

from nlp_pheno.files import fingerprint
from nlp_pheno.readers.extract import Extract
from nlp_pheno.readers.formats.hashing import KNOWN_HASHES
from nlp_pheno.readers.layouts.mapping import load_mapping
from nlp_pheno.readers.merging.extract import merge_extract
from nlp_pheno.readers.options import DEFAULTS, Data, ReadOptions
from nlp_pheno.readers.staging.copying import Copier, copy_sources
from nlp_pheno.readers.staging.finding import find_origin
from nlp_pheno.readers.workspace import Divide, Workspace, hiding_cells, undivided
from nlp_pheno.version import code_version


def stage_extract(
    data: Data,
    folder: Path,
    options: ReadOptions = DEFAULTS,
    progress: Callable[[str], None] = lambda _: None,
    on_shard: Callable[[str], None] = lambda _: None,
    wanted: Collection[str] = (),
    divide: Divide = undivided,
) -> Extract:
    """Read an extract. Work that an earlier call finished in `folder` is not done again.

    `wanted` names which of medications and labs to read.
    `on_shard` is told of each shard as it is written. It may hear of one twice, or of one that the extract leaves out.
    """
    mapping = load_mapping(options.mapping)
    settings = fingerprint(code_version(), mapping.model_dump(), options.date_order, options.encoding)
    origin = find_origin(data, folder, mapping, options)
    key = fingerprint(settings, origin.name, origin.stamp, sorted(wanted))

    def stage() -> Extract:
        with origin.sources as sources:
            copied = copy_sources(workspace, sources, Copier(mapping, options.date_order, settings, wanted, progress))
        copied.unused |= origin.unused
        progress("Joining the tables")
        extract = merge_extract(workspace, copied, mapping, origin.name)
        extract.unread = sorted({table for tables in copied.on_demand.values() for table in tables} - set(wanted))
        extract.kept = sorted({f"step-{key}.json", *workspace.used} - extract.files())
        return extract

    with closing(Workspace(folder, on_shard, divide)) as workspace, hiding_cells(origin.name):
        return workspace.once(key, Extract, stage)


def prune(folder: Path, keep: Extract | None) -> None:
    """Delete every file in a staging folder that the extract `keep` does not need."""
    needed = {*keep.files(), KNOWN_HASHES} if keep else set()
    for path in folder.iterdir() if folder.is_dir() else ():
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        elif path.name not in needed:
            path.unlink(missing_ok=True)
