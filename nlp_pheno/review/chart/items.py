"""The chart's drugs and tests: what each one's heading says, and which of its rows are on the page."""

import datetime
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from nlp_pheno.study.records.items import Amount, Item, ItemRow

PAGE_ROWS = 500
# About how many rows a chart opens with. The rest are fetched when asked for.
_FIRST_ROWS = 2000
_FEW = 3
_MOST_WORDS = 6


@dataclass(frozen=True)
class ItemView:
    """An item with its position in the chart. `rows` are all of its own, or those that a search found."""

    number: int
    item: Item
    rows: list[ItemRow]
    shown: int
    """How many of them the page holds at first."""

    @property
    def dates(self) -> list[datetime.date]:
        """The first and the last day, once if they are the same."""
        days = [day for row in self.rows for day in (row.date, row.end_date) if day]
        return sorted({min(days), max(days)}) if days else []

    @property
    def latest(self) -> list[ItemRow]:
        """All results if there are few, or else the last that has a date."""
        done = [row for row in self.rows if (row.result or row.value is not None) and not row.left_out]
        return done if len(done) <= _FEW else [row for row in done if row.date][-1:]

    @property
    def extremes(self) -> list[Amount]:
        """The lowest and the highest result, if there are more than a few and all numbers have one unit."""
        amounts = [amount for row in self.rows if not row.left_out and (amount := row.amount)]
        if len(amounts) <= _FEW or len({amount.unit for amount in amounts}) > 1:
            return []
        return [choose(amounts, key=lambda amount: amount.value) for choose in (min, max)]

    @property
    def remarks(self) -> list[tuple[str, int]]:
        """The commonest routes and statuses, and flags and results in words beyond `latest`, each with its rows."""
        words = Counter(word for row in self.rows for word in (row.route, row.status or row.left_out) if word)
        if len(self.rows) > len(self.latest):
            words.update(row.flag for row in self.rows if row.flag)
            words.update(row.result for row in self.rows if row.result and row.value is None and not row.converted)
        common = words.most_common(_MOST_WORDS)
        rest = words.total() - sum(count for _, count in common)
        return common + [("others", rest)] * bool(rest)

    @property
    def is_left_out(self) -> bool:
        """No row of it is of a drug that was taken or a test that was done."""
        return all(row.left_out for row in self.rows)

    @property
    def section(self) -> str:
        """The part of the pane that lists it. The lexicon was never tried on a name that only left-out rows have."""
        if self.item.is_listed:
            return f"listed-{self.item.source}"
        if self.is_left_out:
            return "left-out"
        # A test that was ordered for a reason must not drown among the routine ones.
        is_routine = self.item.source == "lab" and len(self.rows) > _FEW
        return "routine-lab" if is_routine else f"other-{self.item.source}"


def item_views(items: Sequence[Item], is_found: Callable[[str], object] | None = None) -> list[ItemView]:
    """Every item, or those with a row in whose text something `is_found`."""
    found = [(number, item, rows_of(item, is_found)) for number, item in enumerate(items)]
    sizes = [len(rows) for *_, rows in found]
    shown = next((n for n in (PAGE_ROWS, 100, 25, 5) if sum(min(size, n) for size in sizes) <= _FIRST_ROWS), 0)
    return [ItemView(number, item, rows, shown) for number, item, rows in found if rows]


def rows_of(item: Item, is_found: Callable[[str], object] | None) -> list[ItemRow]:
    """An item's rows that a search finds: all of them, if it finds the item's name or code."""
    if not is_found or any(map(is_found, [item.title, item.specimen or "", *item.written_codes])):
        return item.rows
    return [
        row
        for row in item.rows
        if is_found("\0".join(filter(None, (row.supplied, row.flag, row.route, row.status, row.left_out))))
    ]
