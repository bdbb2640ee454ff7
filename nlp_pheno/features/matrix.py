"""The feature matrix: one row for each patient, one column for each feature."""

from collections.abc import Collection

from duckdb import DuckDBPyConnection

from nlp_pheno.codes import dotted, normalise
from nlp_pheno.definitions.features import VALUE_MEASURES, Feature
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.features.selection import findings_of
from nlp_pheno.features.values import summary_of
from nlp_pheno.sql import identifier, literal

_OF_PATIENT = {
    "age": "p.age",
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


def features_query(db: DuckDBPyConnection, lexicon: Lexicon, sources: Collection[str], has_specialties: bool) -> str:
    """A query of the tables `findings`, `observations` and `summary` (`tables.PATIENTS`).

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
            flags = _code_flags(db, name, feature)
            columns |= {
                flag: f"CASE WHEN {is_known} THEN coalesce(list_contains(c.names, {literal(flag)}), false) END"
                for flag in sorted(set(flags.values()))
            }
            if flags:
                rows = ", ".join(
                    f"({literal(system)}, {literal(code)}, {literal(flag)})" for (system, code), flag in flags.items()
                )
                counted.append(
                    f"SELECT DISTINCT patient_id, flag, 1 FROM ({findings_of(feature)}) "
                    f"JOIN (VALUES {rows}) flags(system, code, flag) USING (system, code) WHERE fits"
                )
        else:
            rows, is_value = findings_of(feature), feature.measure in VALUE_MEASURES
            number = summary_of(feature.measure) if is_value else _COUNTS[feature.of]
            counted.append(f"SELECT patient_id, {literal(name)}, {number} FROM ({rows}) WHERE fits GROUP BY 1")
            if feature.window:
                # With only undated rows it is not known, which is not zero.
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


def _code_flags(db: DuckDBPyConnection, name: str, feature: Feature) -> dict[tuple[str, str], str]:
    """The column of each code that the study has."""
    merged = {normalise(code): "+".join(codes) for codes in feature.merge for code in codes}
    seen = db.sql(f"SELECT DISTINCT system, code FROM ({findings_of(feature)}) WHERE code IS NOT NULL ORDER BY ALL")
    return {(system, code): f"{name}:{merged.get(code) or dotted(code, system)}" for system, code in seen.fetchall()}
