"""The feature matrix: one row for each patient, one column for each feature."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from nlp_pheno.codes import dotted, normalise
from nlp_pheno.definitions.batch import Batch, by_phenotype, own_columns
from nlp_pheno.definitions.features import VALUE_MEASURES, Feature
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.features.selecting import findings_of, summary_of
from nlp_pheno.sql import literal

_OF_PATIENT = {
    "age": "if(p.as_of IS NULL, p.age, p.index_age)",
    "female": "CASE WHEN p.sex IS NOT NULL THEN p.sex = 'female' END",
    "white": "CASE WHEN p.race IS NOT NULL THEN p.race = 'white' END",
    "encounters": "p.encounters",
}
_COUNTS = {
    "encounters": "count(DISTINCT coalesce(encounter_id, ''))",
    # Days cannot be counted for a patient with undated findings at more than one encounter.
    "days": "CASE WHEN count(DISTINCT encounter_id) = 1 THEN greatest(count(DISTINCT date), 1) "
    "WHEN count(date) = count(*) THEN count(DISTINCT date) END",
    "mentions": "count(*)",
}


class Seen(NamedTuple):
    """What decides a phenotype's columns. It is of the whole study, since all slices must have the same."""

    has_specialties: bool = False
    codes: frozenset[tuple[str, str, str]] = frozenset()
    """Each `flag_per_code` feature's name, with a system and a code that it has."""

    def __or__(self, other: "Seen") -> "Seen":
        return Seen(self.has_specialties or other.has_specialties, self.codes | other.codes)


def take_seen(db: DuckDBPyConnection, batch: Batch) -> list[Seen]:
    """One slice's part of it. It needs `counted_encounters`, and the tables of `features_query`."""
    specialised = db.sql("""
        SELECT DISTINCT phenotype FROM subjects
        SEMI JOIN (FROM counted_encounters WHERE specialty NOT NULL) USING (patient_id)
    """).fetchall()
    seen = []
    for place, lexicon in enumerate(batch):
        codes = frozenset(
            (name, system, code)
            for name, feature in lexicon.features.items()
            if feature.measure == "flag_per_code"
            for system, code in db.sql(f"""
                SELECT DISTINCT system, code FROM ({findings_of(feature, lexicon)})
                WHERE code IS NOT NULL AND {batch.among([place])}""").fetchall()
        )
        seen.append(Seen((place,) in specialised, codes))
    return seen


def features_query(batch: Batch, sources: Collection[str], seen: Sequence[Seen]) -> tuple[str, list[list[str]]]:
    """SQL for the feature matrices, and each one's column names.

    It needs the tables `findings`, `observations` and `summary` (`tables.PATIENTS`).
    """
    counts = _Counts(batch)
    columns = [_columns(counts, place, lexicon, sources, seen[place]) for place, lexicon in enumerate(batch)]
    query = f"""
        SELECT phenotype, patient_id{own_columns([own.values() for own in columns])} FROM summary p LEFT JOIN (
            SELECT patient_id, list(name) AS names, list(n) AS counts FROM ({counts.query()}) GROUP BY 1
        ) c USING (patient_id) ORDER BY patient_id
    """
    return query, [list(own) for own in columns]


class _Counts:
    """The numbers behind features. Those of several lexicons that differ only in their selection share a query."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._names: dict[int, dict[tuple[str, str], str]] = defaultdict(dict)
        self._alike: dict[tuple[str, str], dict[int, Feature]] = defaultdict(dict)
        self._flags: list[str] = []

    def name_of(self, place: int, feature: Feature) -> str:
        """SQL for the name under which the feature's number is found."""
        own, shape = self._names[place], _counted(feature, self._batch.lexicons[place], "''", "true")
        name = own.setdefault((shape, feature.condition()), f"'{len(own)}'")
        self._alike[name, shape][place] = feature
        return name

    def add_flags(self, place: int, feature: Feature, flags: dict[tuple[str, str], str]) -> None:
        listed = ", ".join(f"({', '.join(map(literal, (*code, flag)))})" for code, flag in flags.items())
        self._flags.append(f"""
            SELECT DISTINCT patient_id, flag, 1 FROM ({findings_of(feature, self._batch.lexicons[place])})
            JOIN (VALUES {listed}) flags(system, code, flag) USING (system, code)
            WHERE fits AND {self._batch.among([place])}""")

    def query(self) -> str:
        queries = ["SELECT NULL::BIGINT AS patient_id, NULL::VARCHAR AS name, NULL::DOUBLE AS n WHERE false"]
        for (name, _), features in self._alike.items():
            selected = by_phenotype({place: feature.condition() for place, feature in features.items()})
            place, feature = next(iter(features.items()))
            selected = f"{self._batch.among(features)} AND {selected}"
            queries.append(_counted(feature, self._batch.lexicons[place], name, selected))
        return " UNION ALL ".join([*queries, *self._flags])


def _counted(feature: Feature, lexicon: Lexicon, name: str, selected: str) -> str:
    rows = findings_of(feature, lexicon, selected)
    number = summary_of(feature.measure) if feature.measure in VALUE_MEASURES else _COUNTS[feature.of]
    query = f"SELECT patient_id, {name}, {number} FROM ({rows}) WHERE fits GROUP BY 1"
    if feature.window or feature.category:
        # With only undated rows, or only ones that state no category, it is not known, which is not zero.
        query += f" UNION ALL SELECT patient_id, {name}, NULL FROM ({rows}) GROUP BY 1 HAVING count(fits) = 0"
    return query


def _columns(counts: _Counts, place: int, lexicon: Lexicon, sources: Collection[str], seen: Seen) -> dict[str, str]:
    columns: dict[str, str] = {}
    for name, feature in lexicon.all_features.items():
        is_known = "p.index_date NOT NULL" if feature.has_window else "true"
        if not feature.reads_findings:
            columns[name] = _OF_PATIENT[feature.measure]
        elif not _is_available(lexicon, feature, sources, seen.has_specialties):
            columns[name] = "NULL"
        elif feature.measure == "flag_per_code":
            flags = _code_flags(name, feature, seen)
            columns |= {
                flag: f"CASE WHEN {is_known} THEN coalesce(list_contains(c.names, {literal(flag)}), false) END"
                for flag in sorted(set(flags.values()))
            }
            if flags:
                counts.add_flags(place, feature, flags)
        else:
            at, is_value = (
                f"list_position(c.names, {counts.name_of(place, feature)})",
                feature.measure in VALUE_MEASURES,
            )
            count = f"(CASE WHEN {at} NOT NULL THEN c.counts[{at}] WHEN {is_known} AND {not is_value} THEN 0 END)"
            columns[name] = count if is_value else _measure(feature, count)
    return columns


def _is_available(lexicon: Lexicon, feature: Feature, sources: Collection[str], has_specialties: bool) -> bool:
    return all(
        lexicon.sources_of(selection) & set(sources) and (has_specialties or not selection.specialty)
        for selection in (feature, feature.same_encounter_as)
        if selection
    )


def _measure(feature: Feature, count: str) -> str:
    return {
        "count": count,
        "log": f"ln(1 + {count})",
        "share": f"{count} / greatest(p.encounters, 1)",
        "flag": f"{count} >= {feature.at_least}",
    }[feature.measure]


def _code_flags(name: str, feature: Feature, seen: Seen) -> dict[tuple[str, str], str]:
    """The column of each code that the study has."""
    merged = {normalise(code): "+".join(codes) for codes in feature.merge for code in codes}
    own = sorted((system, code) for of, system, code in seen.codes if of == name)
    return {(system, code): f"{name}:{merged.get(code) or dotted(code, system)}" for system, code in own}
