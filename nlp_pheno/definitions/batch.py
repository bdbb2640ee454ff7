"""Lexicons whose tables are built by the same queries, since planning a query costs more than running a small one."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import pyarrow as pa

from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.sources import ON_DEMAND_TABLES
from nlp_pheno.sql import columns_of


class Batch:
    """A row's column `phenotype` is the place of its lexicon here. With one lexicon, no SQL asks for that column."""

    def __init__(self, lexicons: Iterable[Lexicon]) -> None:
        self.lexicons = list(lexicons)

    def __iter__(self) -> Iterator[Lexicon]:
        return iter(self.lexicons)

    def __len__(self) -> int:
        return len(self.lexicons)

    @property
    def places(self) -> str:
        """A FROM clause with a row for each phenotype."""
        return f"(SELECT range::INT AS phenotype FROM range({len(self)}))"

    @property
    def tables_on_demand(self) -> dict[str, str]:
        """The view of each that is needed, with SQL for whether a row's phenotype needs it."""
        wanted = [lexicon.tables_on_demand for lexicon in self]
        places = {table: [place for place, own in enumerate(wanted) if table in own] for table in ON_DEMAND_TABLES}
        return {f"all_{table}": self.among(own) for table, own in places.items() if own}

    def each(self, sql: Callable[[Lexicon], str]) -> str:
        """SQL that gives each row the value of its own lexicon's expression."""
        return by_phenotype(dict(enumerate(map(sql, self))))

    def among(self, places: Iterable[int]) -> str:
        """SQL for whether a row is of one of these phenotypes."""
        places = list(places)
        return "true" if len(places) == len(self) else _is_of(places)

    def where(self, holds: Callable[[Lexicon], object]) -> str:
        """SQL for whether this holds of a row's lexicon."""
        return self.among(place for place, lexicon in enumerate(self) if holds(lexicon))


def by_phenotype(expressions: Mapping[int, str]) -> str:
    """SQL for the expression of a row's phenotype, which must be one of these. Equal ones are written once."""
    *others, (commonest, _) = sorted(alike(expressions).items(), key=lambda group: len(group[1]))
    cases = "".join(f"WHEN {_is_of(places)} THEN {sql} " for sql, places in others)
    return f"(CASE {cases}ELSE {commonest} END)" if cases else f"({commonest})"


def alike(expressions: Mapping[int, str]) -> dict[str, list[int]]:
    """The phenotypes that have each piece of SQL."""
    groups: dict[str, list[int]] = {}
    for place, sql in expressions.items():
        groups.setdefault(sql, []).append(place)
    return groups


def own_columns(columns: Sequence[Iterable[str]]) -> str:
    """The end of a SELECT list, for numbers of which each phenotype has its own. They are named by their order."""
    listed = [list(own) for own in columns]
    nth = (
        by_phenotype({place: f"({own[n] if n < len(own) else 'NULL'})::DOUBLE" for place, own in enumerate(listed)})
        for n in range(max(map(len, listed)))
    )
    return "".join(f", {sql} AS own_{number}" for number, sql in enumerate(nth))


def subject_columns(schema: pa.Schema) -> str:
    """A SELECT list for a table whose `patient_id` is the number of a subject."""
    return f"patient_id, {columns_of(schema.remove(schema.get_field_index('patient_id')))}, phenotype"


def _is_of(places: list[int]) -> str:
    return f"phenotype IN ({', '.join(map(str, places))})" if places else "false"
