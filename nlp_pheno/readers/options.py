"""What a user may say about how an extract is read."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

DateOrder = Literal["dmy", "mdy"]


@dataclass(frozen=True)
class ReadOptions:
    mapping: Path | None = None
    """A YAML file that names the files, queries and columns which are not recognised."""
    date_order: DateOrder | None = None
    """How to read 01/02/2020, for files whose own dates do not tell."""
    encoding: str | None = None
    """Of text files. Without it, UTF-8, UTF-16 and Windows-1252 are told apart."""


DEFAULTS = ReadOptions()
