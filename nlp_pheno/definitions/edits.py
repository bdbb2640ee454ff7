"""Whether a user edited a lexicon's files, as against an upgrade changing the bundled entries that they build on."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.loading import layers_of, load_lexicon
from nlp_pheno.files import fingerprint

Entry = tuple[tuple[str, ...], str]
# They hold the content of further files of the user's.
_SITE_RULES = {"target_rules", "context_rules", "section_rules"}
# The library adds these to a measurement that leaves them out.
_FILLED_IN = {"molar_mass", "charge", "look_alikes", "specimen"}


def files_hash(path: str | Path, lexicon: Lexicon) -> str:
    """A hash of all that the user's own files put into `lexicon`, which was loaded from `path`."""
    layers = layers_of(path) if Path(path).is_file() else {}
    own = [layer for name, layer in layers.items() if isinstance(name, Path)]
    site_rules = [entry for entry in _entries_of(lexicon) if _SITE_RULES.intersection(entry[0])]
    return fingerprint([list(_entries(layer)) for layer in own], sorted(site_rules))


def seems_unedited(path: str | Path, stored: Lexicon, stored_at: float | None = None) -> bool:
    """Whether the files gave `stored`, where no hash of them was kept: all that they now add to it is bundled.

    An entry that is gone may have been removed by the user or by an upgrade. It is taken for the upgrade's only if no
    file was written after the time `stored_at`.
    """
    layers, old, new = layers_of(path), _entries_of(stored), _entries_of(load_lexicon(path))
    bundled = [_entries_of(load_lexicon(name)) for name in layers if isinstance(name, str)]
    own = {name: layer for name, layer in layers.items() if isinstance(name, Path)}
    written = {keys for layer in own.values() for keys, _ in _entries(layer)}
    if any(keys[-1] not in _FILLED_IN or keys in written for keys, _ in new.difference(old, *bundled)):
        return False
    return old <= new or (stored_at is not None and all(file.stat().st_mtime <= stored_at for file in own))


def _entries_of(lexicon: Lexicon) -> set[Entry]:
    return set(_entries(lexicon.model_dump(mode="json", exclude_defaults=True)))


def _entries(value: Any, keys: tuple[str, ...] = ()) -> Iterator[Entry]:
    """Each value, and each item of a list, with the keys that lead to it."""
    if isinstance(value, dict) and value:
        for key, item in value.items():
            yield from _entries(item, (*keys, str(key)))
    else:
        for item in value if isinstance(value, list) and value else [value]:
            yield keys, json.dumps(item, sort_keys=True, default=str)
