"""What an outside standard calls its tables and columns."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Layout:
    """Its names are known in every extract, since warehouses mix them with their own."""

    name: str
    marks: str
    """A regular expression for the columns that only this layout has, in lower case."""
    tables: dict[str, str]
    columns: dict[str, str]
    """By `table.field`, or by `field` for every table."""
    other_tables: str = r"(?!)"
    """Names that look like those of our tables, and are not."""
    values: dict[str, dict[str, str]] = field(default_factory=dict)
    """Columns, each with what its codes stand for."""
    own_tables: dict[str, str] = field(default_factory=dict)
    own_values: dict[str, dict[str, str]] = field(default_factory=dict)
    """These two hold only for a source with the layout's marks, as elsewhere the same names mean other things."""
