"""Patients, encounters, and the patient of a row that names none. No conflict is settled by the order of the rows."""

from collections.abc import Sequence
from datetime import date, timedelta
from functools import partial

from nlp_pheno.errors import UserError
from nlp_pheno.files import fingerprint
from nlp_pheno.readers.cleaning.parts import Copied, Part
from nlp_pheno.readers.cleaning.words import specialty
from nlp_pheno.readers.layouts.tables import TABLES
from nlp_pheno.readers.merging.concepts import concepts_used
from nlp_pheno.readers.merging.follow_up import add_deaths
from nlp_pheno.readers.merging.merged import Merged, counted, of, store, union
from nlp_pheno.readers.workspace import Workspace
from nlp_pheno.sql import literal
from nlp_pheno.version import code_version

# MIMIC-III hides ages over 89 by moving the birth some 300 years back. Its docs give their median age as 91.4.
_HIDDEN_AGE_DAYS = round(91.4 * 365.25)
# A record may start in the womb, and a year of birth alone is taken as its middle.
_BEFORE_BIRTH = 366
NO_PATIENT = "no patient id"
_NOBODY = "SELECT true AS own, {} WHERE false".format(
    ", ".join(
        f"NULL::{'DATE' if field.kind == 'date' else 'VARCHAR'} AS {name}"
        for name, field in TABLES["patients"].fields.items()
    )
)


def _agreed(column: str, condition: str = "true") -> str:
    least, most = (f"{end}({column}) FILTER ({condition})" for end in ("min", "max"))
    return f"CASE WHEN {least} = {most} THEN {least} END"


def merge_patients(workspace: Workspace, parts: Sequence[Part]) -> Merged:
    """Store one row for each patient. A value on which their rows disagree is left empty."""
    own, others = of(parts, "patients"), of(parts, "demographics")
    if not own and not others and not of(parts, "deaths"):
        return Merged()
    sources = [f"SELECT *, true AS own FROM {union(workspace, own)}" if own else _NOBODY]
    if others:
        sources.append(f"SELECT *, false AS own FROM {union(workspace, others)}")
    rows = f"""(
        SELECT patient_id, own, site, sex, index_date,
            coalesce(birth_date, try(make_date(
                coalesce(birth_year::DOUBLE, age_year::DOUBLE - age::DOUBLE)::INT,
                -- MIMIC's age holds for the whole of its year.
                coalesce(birth_month::DOUBLE::INT, if(birth_year IS NULL, 1, 7)),
                coalesce(birth_day::DOUBLE::INT, if(birth_month IS NULL, 1, 15))
            ))) AS birth_date,
            if(age_year IS NULL, age::DOUBLE * coalesce(age_unit::DOUBLE, 1), NULL) AS age,
            if(ethnicity = 'hispanic', ethnicity, coalesce(race, ethnicity)) AS race
        FROM ({" UNION ALL BY NAME ".join(sources)})
    )"""
    fields = ("birth_date", "sex", "race", "site", "index_date")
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
    dated = [part for part in parts if {"patient_id", "date"} <= set(part.fields)]
    notices |= _correct_births(workspace, dated, any(part.short_birth_years for part in parts))
    notices |= add_deaths(workspace, of(parts, "patients", "deaths", "demographics"), dated)
    merged = store(workspace, "patients", "FROM people")
    workspace.run("DROP TABLE people")
    merged.duplicates, merged.notices = duplicates or 0, counted(notices)
    return merged


def _correct_births(workspace: Workspace, dated: Sequence[Part], has_short_years: bool) -> dict[str, int]:
    """Birth dates that are centuries before a patient's records, or after the first of them."""
    if not dated or not workspace.one("SELECT count(birth_date) FROM people")[0]:
        return {}
    workspace.run(f"""
        CREATE OR REPLACE TEMP TABLE spans AS
        SELECT patient_id AS id, min(date) AS first, max(date) AS last FROM {union(workspace, dated)} GROUP BY 1
    """)
    too_late = "first BETWEEN 1" if has_short_years else f"last BETWEEN {_BEFORE_BIRTH}"
    corrections = {
        "birth dates moved centuries back to hide an age over 89, taken as age 91": (
            f"first - {_HIDDEN_AGE_DAYS}",
            "first - birth_date > 200 * 365",
        ),
        "birth dates after the patient's records, taken as a century earlier (a two-digit year)": (
            "birth_date - INTERVAL 100 YEAR",
            f"birth_date - {too_late} AND 100 * 365",
        ),
        "birth dates that the patient's records rule out, left empty": (
            "NULL",
            f"(first - birth_date > 130 * 365 OR birth_date - first > {_BEFORE_BIRTH})",
        ),
    }
    update = "UPDATE people SET birth_date = {} FROM spans WHERE id = patient_id AND {}"
    counts = {what: workspace.one(update.format(*sql))[0] for what, sql in corrections.items()}
    workspace.run("DROP TABLE spans")
    return counts


def merge_encounters(workspace: Workspace, parts: Sequence[Part]) -> Merged:
    """Store one row for each encounter. One that is listed twice has the earlier date and both specialties."""
    if not (own := of(parts, "encounters")):
        return Merged()
    rows = union(workspace, own)
    # Where most dates lie ahead, they were shifted to hide them.
    is_ahead = f"coalesce(date > {literal(date.today() + timedelta(days=1))}, false)"
    ahead, dated = workspace.one(f"SELECT count(*) FILTER ({is_ahead}), count(date) FROM {rows}")
    ahead *= 2 * ahead < dated
    rows = f"(FROM {rows} WHERE NOT {is_ahead})" if ahead else rows
    if providers := of(parts, "providers"):
        concepts = concepts_used(workspace, of(parts, "providers", "concepts"))
        specialties = [(key, specialty(each.name or "")) for key, each in concepts.items()]
        names = workspace.lookup(["concept", "name"], specialties)
        rows = f"""(
            SELECT e.* REPLACE (coalesce(e.specialty, p.specialty) AS specialty) FROM {rows} e LEFT JOIN (
                SELECT provider, min(coalesce(specialty, name)) AS specialty
                FROM {union(workspace, providers)} LEFT JOIN {names} USING (concept) GROUP BY 1
            ) p USING (provider)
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
    notices = {"encounters listed with two dates, which take the earlier": dates}
    merged.notices = counted(notices | {"appointments that lie in the future, left out": ahead})
    return merged


def link_patients(workspace: Workspace, copied: Copied) -> None:
    """Fill in patient ids from encounters or orders where a part has none, as in Epic, and count rows left without."""
    for number, part in enumerate(copied.parts):
        if not part.if_unlinked:
            continue
        orders = [p for p in of(copied.parts, "orders", "procedures") if {"order", "patient_id"} <= set(p.fields)]
        by_order = "order" in part.fields and orders
        key, owners = ('"order"', by_order) if by_order else ("encounter_id", of(copied.parts, "encounters"))
        if not owners or key.strip('"') not in part.fields:
            raise UserError(part.if_unlinked)
        step = fingerprint("link", code_version(), [each.files for each in (part, *owners)])
        linked = workspace.once(step, Merged, partial(_link, workspace, part, owners, key))
        copied.parts[number] = part.model_copy(
            update={"files": [linked.file], "fields": part.fields | {"patient_id": ""}}
        )
        uses = (use for reading in copied.readings if reading.name == part.source for use in reading.uses)
        next(use for use in uses if use.table == part.table).skipped |= linked.set_aside


def _link(workspace: Workspace, part: Part, owners: Sequence[Part], key: str) -> Merged:
    file = workspace.keep_by_content(
        workspace.copy(f"""
            SELECT r.* REPLACE (
                o.patient_id AS patient_id, coalesce(r.encounter_id, o.encounter) AS encounter_id,
                coalesce(skip, if(o.patient_id IS NULL, '{NO_PATIENT}', NULL)) AS skip
            )
            FROM {workspace.scan(*part.files)} r LEFT JOIN (
                SELECT {key} AS key, min(patient_id) AS patient_id, min(encounter_id) AS encounter
                FROM {union(workspace, owners, "patient_id NOT NULL")} GROUP BY 1
            ) o ON r.{key} = o.key
        """)
    )
    (lost,) = workspace.one(f"SELECT count(DISTINCT row) FROM {workspace.scan(file)} WHERE skip = '{NO_PATIENT}'")
    return Merged(file=file, set_aside={NO_PATIENT: lost} if lost else {})
