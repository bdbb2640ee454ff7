"""Checks across tables, for ids that would join the wrong rows or fail to join the right ones."""

from collections.abc import Sequence
from itertools import permutations

from nlp_pheno.errors import UserError
from nlp_pheno.readers.cleaning.parts import Part
from nlp_pheno.readers.merging.merged import conflict, union
from nlp_pheno.readers.rows import plain
from nlp_pheno.readers.workspace import Workspace, literal
from nlp_pheno.sql import with_low_memory
from nlp_pheno.tables import NativeTable

# One or two ids that fail to join may be different patients.
_A_PATTERN = 3


def check_encounters(workspace: Workspace, parts: Sequence[Part]) -> None:
    parts = [part for part in parts if {"patient_id", "encounter_id"} <= set(part.fields)]
    if not parts:
        return
    rows = union(workspace, parts)
    shared = f"""
        SELECT min(encounter_id) FROM (
            SELECT encounter_id FROM {rows} WHERE encounter_id NOT NULL AND patient_id NOT NULL
            GROUP BY 1 HAVING min(hash(patient_id)) != max(hash(patient_id))
        )
    """
    (encounter,) = with_low_memory(workspace.db, lambda: workspace.one(shared))
    if encounter is not None:
        rows = f"{rows} WHERE encounter_id = {literal(encounter)}"
        found = conflict(workspace, parts, rows, "encounter_id", "patient_id", "encounter_id")
        raise UserError(
            f"Encounter {encounter} is under two patients: {found and found[1]}. Fix the row. If encounter ids start "
            "again for each patient, say `columns: {encounter_id: [PATIENT, ENCOUNTER]}` in a mapping file."
        )


def check_patient_ids(
    workspace: Workspace, files: dict[NativeTable, str], id_columns: set[str]
) -> dict[NativeTable, dict[str, int]]:
    """Refuses ids that lost their zeros, or are of two kinds. Returns notices of other tables that stand apart."""
    if len(files) < 2:
        return {}
    selects = (f"SELECT DISTINCT '{name}' source, patient_id id FROM {workspace.scan(files[name])}" for name in files)
    workspace.run(f"CREATE OR REPLACE TEMP TABLE ids AS {' UNION ALL '.join(selects)}")
    padded = {row[0] for row in workspace.all("SELECT DISTINCT source FROM ids WHERE starts_with(id, '0')")}
    for kept, lost in permutations(files, 2):
        if kept in padded and lost not in padded:
            count, example = workspace.one(f"""
                SELECT count(*), min(id) FROM ids
                WHERE source = '{kept}' AND starts_with(id, '0')
                    AND ltrim(id, '0') IN (SELECT id FROM ids WHERE source = '{lost}')
                    AND ltrim(id, '0') NOT IN (SELECT id FROM ids WHERE source = '{kept}')
            """)
            if count >= _A_PATTERN:
                raise UserError(
                    f"Patient ids in {lost} have lost their leading zeros: {kept} has {example} where {lost} has "
                    f"{example.lstrip('0')}, and {count - 1:,} more like it. Export {lost} again with the ids as text."
                )
    strangers = workspace.all("""
        SELECT source, count(*) FROM (SELECT source, count(*) OVER (PARTITION BY id) AS tables FROM ids)
        GROUP BY source HAVING max(tables) = 1 ORDER BY source
    """)
    workspace.run("DROP TABLE ids")
    for table, count in strangers:
        if table != "labels" and count >= _A_PATTERN and len(set(map(plain, id_columns))) > 1:
            raise UserError(
                f"No patient in {table} is in any other table, and the tables call their ids "
                f"{' and '.join(sorted(id_columns))}. Export every table with the same kind of id."
            )
    notice = "patients, none of whom is in any other table: check that the ids are of one kind"
    return {table: {notice: count} for table, count in strangers}
