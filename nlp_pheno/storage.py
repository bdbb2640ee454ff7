"""Reading what a study stores. Each kind of file has a format number, and every earlier format must still open."""

import json
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from nlp_pheno.errors import UserError

T = TypeVar("T", bound=BaseModel)


def check_format(path: Path, stored: int, latest: int) -> None:
    if stored > latest:
        raise UserError(f"{path} was written by a later nlp-pheno (format {stored}). Upgrade.")


def read_stored(path: Path, kind: type[T], latest: int) -> T:
    """A JSON file with a `format` number. A damaged one raises ValueError, whose message may quote the file."""
    stored = json.loads(path.read_bytes())
    if not isinstance(stored, dict) or not isinstance(stored.get("format"), int):
        raise ValueError("no format number")
    check_format(path, stored["format"], latest)
    return kind.model_validate(stored)
