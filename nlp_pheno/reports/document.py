"""What a report is made of. What goes into a `Report` is masked already."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Row:
    cells: list[str]
    style: Literal["", "strong", "inner", "heading"] = ""


@dataclass(frozen=True)
class Table:
    name: str
    """Names its file."""
    title: str
    columns: list[str]
    rows: list[Row]
    note: str = ""
    words: tuple[int, ...] = (0,)
    """The columns that hold words. The others hold figures."""


@dataclass(frozen=True)
class Chart:
    name: str
    title: str
    svg: str
    note: str = ""


Block = str | Table | Chart


def plain_table(title: str, columns: list[str], rows: Iterable[list[str]]) -> Table:
    """For the terminal, which is not masked."""
    return Table("", title, columns, list(map(Row, rows)))


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[Block] = field(default_factory=list)


@dataclass(frozen=True)
class Report:
    title: str
    synthetic: bool
    model: str
    headlines: list[tuple[str, str]]
    """A figure, and what it is."""
    cautions: list[str]
    sections: list[Section]
    methods: list[str]
    limits: list[str]

    @property
    def tables(self) -> list[Table]:
        return [block for section in self.sections for block in section.blocks if isinstance(block, Table)]

    @property
    def charts(self) -> list[Chart]:
        return [block for section in self.sections for block in section.blocks if isinstance(block, Chart)]
