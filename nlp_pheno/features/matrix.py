"""The feature matrix: one row for each patient, one column for each feature."""

from collections.abc import Collection

from duckdb import DuckDBPyConnection

from nlp_pheno.codes import dotted, normalise
from nlp_pheno.definitions.features import VALUE_MEASURES, Feature
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.selections import BY_INDEX_DATE, Selection
from nlp_pheno.sql import identifier, literal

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
_MAY_FIT = "fits IS NOT FALSE"
# A range such as 55-60% stands for its middle, and "<5" for its limit.
_NUMBER = "(value + coalesce(value_high, value)) / 2"


def features_query(db: DuckDBPyConnection, lexicon: Lexicon, sources: Collection[str], has_specialties: bool) -> str:
    """SQL for the feature matrix, from the tables `findings`, `observations` and `summary` (`tables.PATIENTS`).

    `db` holds the whole study's, which decide the columns. The query may be run on any of its patients.
    """
    columns: dict[str, str] = {}
    counted = ["SELECT NULL::VARCHAR AS patient_id, NULL::VARCHAR AS name, NULL::DOUBLE AS n WHERE false"]
    for name, feature in lexicon.all_features.items():
        is_known = "p.index_date NOT NULL" if feature.has_window else "true"
        if not feature.reads_findings:
            columns[name] = _OF_PATIENT[feature.measure]
        elif not _is_available(lexicon, feature, sources, has_specialties):
            columns[name] = "NULL"
        elif feature.measure == "flag_per_code":
            flags = _code_flags(db, name, feature, lexicon)
            columns |= {
                flag: f"CASE WHEN {is_known} THEN coalesce(list_contains(c.names, {literal(flag)}), false) END"
                for flag in sorted(set(flags.values()))
            }
            if flags:
                rows = ", ".join(
                    f"({literal(system)}, {literal(code)}, {literal(flag)})" for (system, code), flag in flags.items()
                )
                counted.append(
                    f"SELECT DISTINCT patient_id, flag, 1 FROM ({findings_of(feature, lexicon)}) "
                    f"JOIN (VALUES {rows}) flags(system, code, flag) USING (system, code) WHERE fits"
                )
        else:
            rows, is_value = findings_of(feature, lexicon), feature.measure in VALUE_MEASURES
            number = summary_of(feature.measure) if is_value else _COUNTS[feature.of]
            counted.append(f"SELECT patient_id, {literal(name)}, {number} FROM ({rows}) WHERE fits GROUP BY 1")
            if feature.window or feature.category:
                # With only undated rows, or only ones that state no category, it is not known, which is not zero.
                counted.append(
                    f"SELECT patient_id, {literal(name)}, NULL FROM ({rows}) GROUP BY 1 HAVING count(fits) = 0"
                )
            place = f"list_position(c.names, {literal(name)})"
            count = f"(CASE WHEN {place} NOT NULL THEN c.counts[{place}] WHEN {is_known} AND {not is_value} THEN 0 END)"
            columns[name] = count if is_value else _measure(feature, count)
    selected = "".join(f", ({value})::DOUBLE AS {identifier(name)}" for name, value in columns.items())
    return f"""
        SELECT patient_id{selected} FROM summary p LEFT JOIN (
            SELECT patient_id, list(name) AS names, list(n) AS counts FROM ({" UNION ALL ".join(counted)}) GROUP BY 1
        ) c USING (patient_id) ORDER BY patient_id
    """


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


def _code_flags(db: DuckDBPyConnection, name: str, feature: Feature, lexicon: Lexicon) -> dict[tuple[str, str], str]:
    """The column of each code that the study has."""
    merged = {normalise(code): "+".join(codes) for codes in feature.merge for code in codes}
    rows = findings_of(feature, lexicon)
    seen = db.sql(f"SELECT DISTINCT system, code FROM ({rows}) WHERE code IS NOT NULL ORDER BY ALL")
    return {(system, code): f"{name}:{merged.get(code) or dotted(code, system)}" for system, code in seen.fetchall()}


def findings_of(feature: Feature, lexicon: Lexicon) -> str:
    """A query for the rows behind a feature. Needs the tables `findings`, `observations` and `summary`.

    `fits` is null for a row that may or may not lie in the feature's `window`, or be of its `category`.
    """
    query = _rows(feature, lexicon, is_of_values=feature.measure in VALUE_MEASURES)
    if other := feature.same_encounter_as:
        query = f"FROM ({query}) SEMI JOIN ({_rows(other, lexicon)} AND fits) USING (patient_id, encounter_id)"
    return query


def _rows(selection: Selection, lexicon: Lexicon, is_of_values: bool = False) -> str:
    of_category = lexicon.category_choice(selection).fits(counts="true")
    if not (selection.window or selection.value or is_of_values):
        return f"FROM (SELECT *, {of_category} AS fits FROM findings WHERE {selection.condition()}) WHERE {_MAY_FIT}"
    is_taken = "measured" if is_of_values and not selection.value else selection.counts()
    # A window around the index date looks back past the start of the study's window.
    scope = "NOT after_window" if selection.window else "in_window"
    is_last = isinstance(selection, Feature) and selection.measure == "last" and not selection.window
    return f"""FROM (
        SELECT observations.*, {BY_INDEX_DATE if is_last else selection.in_window()} AND {of_category} AS fits
        FROM observations JOIN (SELECT patient_id, index_date, as_of FROM summary) USING (patient_id)
        WHERE {selection.condition()} AND {is_taken} AND {scope}) WHERE {_MAY_FIT}"""


def summary_of(measure: str, among: str = "true") -> str:
    """SQL for a summary of measured values. One day's have no order, so `first` and `last` are their mean."""
    if measure in ("min", "max"):
        return f"{measure}({_NUMBER}) FILTER ({among})"
    if measure == "mean":
        return f"round(avg({_NUMBER}) FILTER ({among}), 9)"
    end = f"{'min' if measure == 'first' else 'max'}(date) FILTER ({among})"
    of_day = f"list_filter(list((date, {_NUMBER})) FILTER ({among}), lambda pair: pair[1] IS NOT DISTINCT FROM {end})"
    is_ordered = f"count(*) FILTER ({among} AND date IS NULL) = 0 OR count(DISTINCT encounter_id) FILTER ({among}) = 1"
    return f"CASE WHEN {is_ordered} THEN round(list_avg(list_transform({of_day}, lambda pair: pair[2])), 9) END"
