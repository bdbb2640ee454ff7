"""How tables of figures look in the terminal."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from nlp_pheno.cli.scores import say
from nlp_pheno.reports.masking import estimates
from nlp_pheno.validation.results import Estimate


def print_table(console: Console, title: str, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """The first column is words and the rest are figures. No cell is read as markup, or cut short."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for number, column in enumerate(columns):
        table.add_column(Text(column), justify="right" if number else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row))
    if table.row_count:
        say(console, title, "bold")
        console.print(table)
        console.print()


def percent_interval(estimate: Estimate) -> str:
    """With a hyphen, which every terminal's encoding has."""
    return estimates.percent_interval(estimate).replace("–", "-")


def decimal_interval(estimate: Estimate) -> str:
    if estimate.value is None:
        return f"cannot be estimated: {estimate.why_not}"
    return f"{estimate.value:.3f} ({estimate.low:.3f}-{estimate.high:.3f})"
