"""Patients, encounters and labels, from their parts. No conflict is settled by the order of the rows."""

from collections.abc import Sequence

from nlp_pheno.errors import UserError
from nlp_pheno.readers.cleaning.parts import Part
from nlp_pheno.readers.merging.merged import Merged, conflict, counted, of, store, union
from nlp_pheno.readers.workspace import Workspace

# MIMIC-III hides ages over 89 by moving the birth some 300 years back. Its docs give their median age as 91.4.
_HIDDEN_AGE_DAYS = round(91.4 * 365.25)


def _agreed(column: str, condition: str = "true") -> str:
    least, most = (f"{end}({column}) FILTER ({condition})" for end in ("min", "max"))
    return f"CASE WHEN {least} = {most} THEN {least} END"


def merge_patients(workspace: Workspace, parts: Sequence[Part]) -> Merged:
    own, others = of(parts, "patients"), of(parts, "demographics")
    if not own and not others:
        return Merged()
    sources = [f"SELECT *, true AS own FROM {union(workspace, own)}"] if own else []
    sources += [f"SELECT *, NULL::VARCHAR AS site, false AS own FROM {union(workspace, others)}"] if others else []
    rows = f"""(
        SELECT patient_id, own, site, sex,
            coalesce(birth_date, try(make_date(
                coalesce(birth_year::DOUBLE, age_year::DOUBLE - age::DOUBLE)::INT,
                coalesce(birth_month::DOUBLE::INT, 7),
                coalesce(birth_day::DOUBLE::INT, if(birth_month IS NULL, 1, 15))
            ))) AS birth_date,
            if(age_year IS NULL, age::DOUBLE * coalesce(age_unit::DOUBLE, 1), NULL) AS age,
            if(ethnicity = 'hispanic', ethnicity, coalesce(race, ethnicity)) AS race
        FROM ({" UNION ALL BY NAME ".join(sources)})
    )"""
    fields = ("birth_date", "sex", "race", "site")
    values = ", ".join(
        f"if(count({field}) FILTER (own) > 0, {_agreed(field, 'own')}, {_agreed(field)}) AS {field}, "
        f"count({field}) > 0 AS has_{field}"
        for field in fields
    )
    workspace.run(f"""
        CREATE OR REPLACE TEMP TABLE people AS
        SELECT patient_id, {values}, coalesce(max(age) FILTER (own), max(age)) AS age, count(*) FILTER (own) AS listed
        FROM {rows} GROUP BY patient_id
    """)
    conflicts = ", ".join(f"count(*) FILTER (has_{field} AND {field} IS NULL)" for field in fields)
    duplicates, impossible, *in_conflict = workspace.one(
        f"SELECT sum(greatest(listed - 1, 0)), count(*) FILTER (age > 130), {conflicts} FROM people"
    )
    notices = {
        f"patients whose rows disagree on {field.replace('_', ' ')}, which is left empty": count
        for field, count in zip(fields, in_conflict, strict=True)
    }
    notices["ages over 130, left empty"] = impossible
    workspace.run("UPDATE people SET age = NULL WHERE age > 130")
    notices |= _correct_births(workspace, [part for part in parts if {"patient_id", "date"} <= set(part.fields)])
    merged = store(workspace, "patients", "FROM people")
    workspace.run("DROP TABLE people")
    merged.duplicates, merged.notices = duplicates or 0, counted(notices)
    return merged


def _correct_births(workspace: Workspace, dated: Sequence[Part]) -> dict[str, int]:
    """Birth dates that are centuries before a patient's records, or after them all."""
    if not dated or not workspace.one("SELECT count(birth_date) FROM people")[0]:
        return {}
    workspace.run(f"""
        CREATE OR REPLACE TEMP TABLE spans AS
        SELECT patient_id AS id, min(date) AS first, max(date) AS last FROM {union(workspace, dated)} GROUP BY 1
    """)
    corrections = {
        "birth dates moved centuries back to hide an age over 89, taken as age 91": (
            f"first - {_HIDDEN_AGE_DAYS}",
            "first - birth_date > 200 * 365",
        ),
        "birth dates after all the patient's records, taken as a century earlier (a two-digit year)": (
            "birth_date - INTERVAL 100 YEAR",
            "birth_date - last BETWEEN 366 AND 100 * 365",
        ),
    }
    update = "UPDATE people SET birth_date = {} FROM spans WHERE id = patient_id AND {}"
    counts = {what: workspace.one(update.format(*sql))[0] for what, sql in corrections.items()}
    workspace.run("DROP TABLE spans")
    return counts


def merge_encounters(workspace: Workspace, parts: Sequence[Part]) -> Merged:
    """An encounter listed twice has the earlier date, and both specialties."""
    own = of(parts, "encounters")
    if not own:
        return Merged()
    rows = union(workspace, own)
    if providers := of(parts, "providers"):
        rows = f"""(
            SELECT e.* REPLACE (coalesce(e.specialty, p.specialty) AS specialty) FROM {rows} e
            LEFT JOIN (SELECT provider, min(specialty) AS specialty FROM {union(workspace, providers)} GROUP BY 1) p
            USING (provider)
        )"""
    grouped = f"""(
        SELECT patient_id, encounter_id, min(date) AS date, max(date) AS last, count(*) AS listed,
            min(specialty) AS specialty, max(specialty) AS other
        FROM {rows} GROUP BY ALL
    )"""
    several = f"""(
        SELECT patient_id, encounter_id, string_agg(DISTINCT specialty, '; ' ORDER BY specialty) AS specialties
        FROM {rows} SEMI JOIN (FROM {grouped} WHERE specialty != other) USING (patient_id, encounter_id) GROUP BY ALL
    )"""
    joined = f"{grouped} LEFT JOIN {several} USING (patient_id, encounter_id)"
    query = f"SELECT * REPLACE (coalesce(specialties, specialty) AS specialty) FROM {joined}"
    merged = store(workspace, "encounters", query)
    duplicates, dates = workspace.one(f"SELECT sum(listed - 1), count(*) FILTER (date != last) FROM {grouped}")
    merged.duplicates = duplicates or 0
    merged.notices = counted({"encounters listed with two dates, which take the earlier": dates})
    return merged


def merge_labels(workspace: Workspace, parts: Sequence[Part]) -> Merged:
    own = of(parts, "labels")
    if not own:
        return Merged()
    rows = f"(SELECT * REPLACE (lower(phenotype) AS phenotype, weight::DOUBLE AS weight) FROM {union(workspace, own)})"
    for field in ("label", "weight"):
        if found := conflict(workspace, own, rows, "patient_id, phenotype, reviewer", field, "patient_id"):
            raise UserError(
                f"Patient {found[0]} has two different {field}s: {found[1]}. "
                "Keep one, or add a reviewer or phenotype column that tells them apart."
            )
    keys = "patient_id, label, phenotype, reviewer"
    merged = store(workspace, "labels", f"SELECT {keys}, max(weight) AS weight FROM {rows} GROUP BY {keys}")
    merged.duplicates = workspace.one(f"SELECT count(*) FROM {rows}")[0] - merged.rows
    return merged
