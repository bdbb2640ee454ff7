"""Table 1 of a dataset: cases beside controls. All its counts are masked together, as the report's are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nlp_pheno.arrays import Array
from nlp_pheno.reports.masking.counts import FEWEST, MASKED, Count, Ledger, is_small

_OLDEST = 90


class Column(NamedTuple):
    """A column of a dataset, as its dictionary describes it."""

    name: str
    kind: Literal["id", "date", "category", "flag", "count", "number"]
    meaning: str
    empty_when: str = ""
    unit: str = ""


@dataclass(frozen=True)
class Line:
    """A line of Table 1. `cells` and `missing` have an entry for each group."""

    variable: str
    statistic: str
    cells: list[str]
    missing: list[str]
    smd: float | None = None


class _Rows(Ledger):
    """A control counts once for each match, so many rows can be few patients. Such a count is small too."""

    def __init__(self, patients: Array) -> None:
        super().__init__(np.ones(len(patients), dtype=int))
        self._patients, self._most_rows = patients, np.bincount(patients).max(initial=0)

    def size(self, group: Array) -> int:
        rows = int(np.count_nonzero(group))
        if rows < FEWEST * self._most_rows and is_small(patients := len(np.unique(self._patients[group]))):
            return patients
        return rows


class _Variable(NamedTuple):
    column: Column
    values: Array
    known: list[Count]
    missing: list[Count]
    levels: dict[str, list[Count]]


class Table1:
    """`sizes` are the numbers of cases and, if `has_controls`, of controls."""

    def __init__(self, dataset: pa.Table, columns: Sequence[Column], has_controls: bool) -> None:
        self._ledger = ledger = _Rows(pc.dictionary_encode(dataset["patient_id"].combine_chunks()).indices.to_numpy())
        is_case = pc.equal(dataset["group"], "case").to_numpy()
        self._groups = [is_case, ~is_case] if has_controls else [is_case]
        self.sizes = [ledger.count(group) for group in self._groups]
        described = [each for each in columns if each.kind not in ("id", "date") and each.name != "group"]
        variables = [self._count(each, dataset[each.name]) for each in described]
        ledger.settle()
        self.lines = [Line("patients", "n", list(map(str, self.sizes)), [""] * len(self.sizes))]
        for each in variables:
            self.lines += self._shares(each) if each.levels else self._summaries(each)

    def _count(self, column: Column, given: pa.ChunkedArray) -> _Variable:
        ledger, is_known = self._ledger, given.is_valid().to_numpy()
        values = given.to_numpy() if column.kind == "category" else pc.cast(given, pa.float64()).to_numpy()
        levels: dict[str, Array] = {}
        if column.kind == "flag":
            levels = {"": values == 1}
        elif column.kind == "category":
            levels = {name: values == name for name in sorted(set(values[is_known]))}
            # That a rare value occurs at all is not shown.
            if rest := [name for name, rows in levels.items() if name == "other" or is_small(ledger.size(rows))]:
                merged = np.any([levels.pop(name) for name in rest], axis=0)
                levels["other" if levels else "any"] = merged
        split = []
        for group in self._groups:
            parts = [group & rows for rows in (*levels.values(), ~is_known)]
            # Those with a flag's 0, or with a number, are not shown but are what is left.
            ledger.guard([*parts, group & ~np.any(parts, axis=0)])
            split.append(ledger.split(parts))
        # A share of those with a value would give back how many lack one. If they are few, it is of the whole group.
        known = [
            whole if is_small(ledger.size(group & ~is_known)) else ledger.count(group & is_known)
            for group, whole in zip(self._groups, self.sizes, strict=True)
        ]
        counts = {name: [each[number] for each in split] for number, name in enumerate(levels)}
        return _Variable(column, values, known, [each[-1] for each in split], counts)

    def _shares(self, variable: _Variable) -> Iterator[Line]:
        """With one group's share, a standardised difference gives the other's back, so it needs both to be shown."""
        for level, counts in variable.levels.items():
            pairs = list(zip(counts, variable.known, strict=True))
            shares = [part.value / whole.value for part, whole in pairs if part.value is not None and whole.value]
            cells = ["" if whole.value == 0 else part.with_share(whole) for part, whole in pairs]
            smd = _smd(shares, [share * (1 - share) for share in shares])
            yield Line(
                variable.column.name, f"{level}, n (%)".lstrip(", "), cells, list(map(str, variable.missing)), smd
            )

    def _summaries(self, variable: _Variable) -> Iterator[Line]:
        name, missing = variable.column.name, list(map(str, variable.missing))
        means, variances, averages, medians = [], [], [], []
        for group in self._groups:
            rows = group & ~np.isnan(variable.values) if variable.column.kind != "category" else group & False
            values = variable.values[rows]
            if self._ledger.size(rows) < FEWEST:
                averages.append(MASKED * bool(len(values)))
                medians.append(MASKED * bool(len(values)))
                continue
            distinct, counts = np.unique(values, return_counts=True)
            unusual = rows & (variable.values != distinct[counts.argmax()])
            # Where nearly all have one value, the mean says how many do not.
            if is_small(self._ledger.size(unusual)):
                averages.append(MASKED)
                medians.append(MASKED)
                continue
            means.append(float(values.mean()))
            variances.append(float(values.var(ddof=1)))
            digits = 1 if variances[-1] >= 4 else 2
            averages.append(f"{means[-1]:.{digits}f} ({variances[-1] ** 0.5:.{digits}f})")
            quartiles = np.quantile(values, [0.5, 0.25, 0.75])
            written = (
                f"{_OLDEST}+" if name == "age" and each >= _OLDEST else f"{round(each, 2):g}" for each in quartiles
            )
            medians.append("{} ({} to {})".format(*written))
        if variable.column.kind == "category":
            yield Line(name, "n (%)", averages, missing)
            return
        yield Line(name, "mean (SD)", averages, missing, _smd(means, variances))
        yield Line(name, "median (IQR)", medians, missing)


def _smd(means: Sequence[float], variances: Sequence[float]) -> float | None:
    """(cases' mean - controls' mean) / sqrt((cases' variance + controls' variance) / 2), if both are given."""
    if len(means) < 2:
        return None
    if not (variance := sum(variances) / 2):
        return 0.0 if means[0] == means[1] else None
    return round((means[0] - means[1]) / float(np.sqrt(variance)), 3) + 0.0
