"""The data files of the vocabulary packages. None is imported, as several parse or unpickle everything on import."""

import bz2
import pickle
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NoReturn

from nlp_pheno.errors import UserError


def data_file(package: str, pattern: str) -> Path:
    """File names hold a release date, so they are found by a glob pattern."""
    spec = find_spec(package)
    folders = spec.submodule_search_locations if spec else None
    found = sorted(path for folder in folders or () for path in Path(folder).glob(pattern))
    if not found:
        raise UserError(f"The package {package} is missing, or has no {pattern}. Install nlp-pheno again.")
    return found[-1]


class _PlainData(pickle.Unpickler):
    """A pickle can run code only through a class or function that it names, and this refuses them all."""

    def find_class(self, module: str, name: str) -> NoReturn:
        raise UserError(f"A vocabulary file holds more than plain data ({module}.{name}), so it was not read.")


def read_plain_pickle(path: Path) -> Any:
    with bz2.open(path) as file:
        return _PlainData(file).load()
