"""What a user may say about how an extract is read."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias

from nlp_pheno.errors import UserError, check_choice

if TYPE_CHECKING:
    from pandas import DataFrame

Data: TypeAlias = "str | Path | DataFrame | Mapping[str, DataFrame]"
"""A folder, a file, a database URL, a DataFrame of notes, or DataFrames by table name."""
DateOrder = Literal["dmy", "mdy"]


@dataclass(frozen=True)
class ReadOptions:
    """The user's options for reading an extract."""

    mapping: Path | None = None
    """A YAML file that names the files, queries and columns which are not recognised."""
    date_order: DateOrder | None = None
    """How to read 01/02/2020, for files whose own dates do not tell."""
    encoding: str | None = None
    """Of text files. Without it, UTF-8, UTF-16 and Windows-1252 are told apart."""

    def __post_init__(self) -> None:
        check_choice("dates", self.date_order, DateOrder)
        try:
            "a".encode(self.encoding or "utf-8")
        except (LookupError, UnicodeError):
            raise UserError(f'`encoding="{self.encoding}"` is not known. Try utf-8, cp1252 or utf-16.') from None


DEFAULTS = ReadOptions()
