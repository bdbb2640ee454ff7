"""Checks of a whole extract: ids that would join the wrong rows or none, and tables of which too much was lost."""

from collections import Counter
from collections.abc import Iterator, Sequence

from nlp_pheno.errors import UserError, shown_id
from nlp_pheno.readers.cleaning.parts import Part
from nlp_pheno.readers.cleaning.systems import OTHER_SYSTEM
from nlp_pheno.readers.extract import Extract
from nlp_pheno.readers.merging.merged import conflict, first_place, union
from nlp_pheno.readers.merging.people import NO_PATIENT
from nlp_pheno.readers.workspace import Workspace
from nlp_pheno.sources import ON_DEMAND_TABLES
from nlp_pheno.sql import literal, with_low_memory
from nlp_pheno.tables import NATIVE
from nlp_pheno.vocabulary.names import plain

# One or two ids that fail to join may be different patients.
_FEWEST_IDS = 3
# Tables that share under half of the smaller one's patients are in doubt. With this many, sharing none is no chance.
_FEW, _MANY = 0.5, 20
_ENCOUNTERS_COMPARED = 100_000
_WARN_FROM, _STOP_FROM, _FEWEST_TO_STOP = 0.1, 0.5, 10


def check_encounters(workspace: Workspace, parts: Sequence[Part]) -> None:
    """Refuse an encounter id that is under two patients."""
    parts = [part for part in parts if {"patient_id", "encounter_id"} <= set(part.fields)]
    parts = [part for part in parts if part.table != "billed_codes"]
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
            f"Encounter {shown_id(encounter)} is under two patients: {found and found[1]}. Fix the row. "
            "If encounter ids start again for each patient, say `columns: {encounter_id: [PATIENT, ENCOUNTER]}` "
            "in a mapping file."
        )


def check_ids(workspace: Workspace, parts: Sequence[Part], accept_losses: bool) -> list[str]:
    """Refuses ids that two sources spell differently, or that are of two kinds. Returns warnings of lesser doubts."""
    parts = [part for part in parts if "patient_id" in part.fields and part.table in (*NATIVE, "deaths")]
    if len({part.source for part in parts}) < 2:
        return []
    if len(named := [part for part in parts if "encounter_id" in part.fields]) > 1:
        _list_ids(workspace, named, "encounter_id", f"LIMIT {_ENCOUNTERS_COMPARED}")
        _check_spelling(workspace, named, "encounter_id")
    _list_ids(workspace, parts, "patient_id")
    warnings = [*_check_spelling(workspace, parts, "patient_id"), *_check_overlap(workspace, parts, accept_losses)]
    workspace.run("DROP TABLE ids")
    return warnings


def _list_ids(workspace: Workspace, parts: Sequence[Part], field: str, limit: str = "") -> None:
    workspace.run("CREATE OR REPLACE TEMP TABLE ids (source VARCHAR, kind VARCHAR, id_column VARCHAR, id VARCHAR)")
    for part in parts:
        rows = f"SELECT {field} FROM {workspace.scan(*part.files)} WHERE {field} NOT NULL {limit}"
        own = {"source": part.source, "kind": part.table, "id_column": plain(part.fields["patient_id"])}
        workspace.run(f"INSERT INTO ids SELECT DISTINCT $source, $kind, $id_column, {field} FROM ({rows})", **own)


def _check_spelling(workspace: Workspace, parts: Sequence[Part], field: str) -> Iterator[str]:
    """Ids that are the same but for case, leading zeros or punctuation, where neither source has both spellings."""
    found = workspace.one("""
        WITH keyed AS (
            SELECT DISTINCT source, id, ltrim(regexp_replace(lower(id), '[ -/]', '', 'g'), '0') AS key FROM ids
        ), varied AS (
            FROM keyed SEMI JOIN (SELECT key FROM keyed GROUP BY key HAVING min(id) != max(id)) USING (key)
            -- A source with both spellings shows that they are two ids.
            QUALIFY count(*) OVER (PARTITION BY key) = count(DISTINCT source) OVER (PARTITION BY key)
        ), sizes AS (SELECT source, count(*) AS size FROM keyed GROUP BY 1)
        SELECT a.source, b.source, count(*) AS n, min(a.id), arg_min(b.id, a.id), least(min(x.size), min(y.size))
        FROM varied a JOIN varied b ON a.key = b.key AND (length(a.id), a.id) > (length(b.id), b.id)
        JOIN sizes x ON x.source = a.source JOIN sizes y ON y.source = b.source
        WHERE starts_with(a.id, '-') = starts_with(b.id, '-')
        GROUP BY a.source, b.source ORDER BY n DESC, 1, 2 LIMIT 1
    """)
    if not found:
        return
    one, other, count, example, twin, size = found
    fault = "have lost their leading zeros" if example.lstrip("0") == twin.lstrip("0") else "are spelled differently"
    message = f"{field.removesuffix('_id').title()} ids in {other} {fault}: "
    if (shown_id(example), shown_id(twin)) != (example, twin):
        one = first_place(workspace, [part for part in parts if part.source == one], field, example)
        other = first_place(workspace, [part for part in parts if part.source == other], field, twin)
    message += f"{one} has {shown_id(example)} where {other} has {shown_id(twin)}"
    message += f", and {count - 1:,} more like it." if count > 1 else "."
    # Among many ids that are case-sensitive, a few such pairs come by chance.
    if count >= max(_FEWEST_IDS, size / 1000) or 2 * count > size:
        raise UserError(f"{message} Export both again with the same ids, as text.")
    yield f"{message} They are taken to be different."


def _check_overlap(workspace: Workspace, parts: Sequence[Part], accept_losses: bool) -> Iterator[str]:
    """Sources are compared by what they call their ids, and then by table."""
    for column in ("id_column", "kind"):
        groups = workspace.run(f"""
            WITH own AS (
                SELECT {column} AS name, id, min(source) AS source FROM ids WHERE kind != 'labels' GROUP BY ALL
            ), seen AS (SELECT *, count(*) OVER (PARTITION BY id) > 1 AS is_shared FROM own)
            SELECT name, min(source), count(*) AS size, count(*) FILTER (is_shared) AS shared,
                (SELECT count(DISTINCT id) FROM own) - size + shared AS others
            FROM seen GROUP BY name ORDER BY shared / size, name
        """)
        for name, source, size, shared, others in groups:
            fewest = min(size, others)
            if shared >= _FEW * fewest or (fewest < _FEWEST_IDS and column == "kind"):
                continue
            other = next(each for key, each, *_ in groups if key != name)
            called = {part.source: part.fields["patient_id"] for part in parts}
            message = (
                f"{f'Only {shared:,}' if shared else 'None'} of the {size:,} patients in {source} "
                f"(by {called[source]}) are in the other tables, such as {other} (by {called[other]})."
            )
            is_plain = shared <= fewest / 20 and fewest >= (_FEWEST_IDS if column == "id_column" else _MANY)
            if is_plain and not accept_losses:
                raise UserError(
                    f"{message} Export every table with the same kind of id. If they really are different patients, "
                    "say `accept_losses: true` in a mapping file."
                )
            yield f"{message} Check that the ids are of one kind."
            return


def check_losses(extract: Extract, accept_losses: bool) -> Iterator[str]:
    """Warn if a tenth of a table could not be read, and stop if most of the notes or diagnoses could not."""
    lost: dict[str, Counter[str]] = {table: Counter(reasons) for table, reasons in extract.set_aside.items()}
    if any("text" in use.columns for source in extract.sources for use in source.uses if use.table == "problems"):
        lost.pop("problems", None)  # Their wording is still read.
    withdrawn: Counter[str] = Counter()
    for source in extract.sources:
        unread = {why: rows for why, rows in source.skipped.items() if why.startswith("unread")}
        for use in source.uses:
            own = {why: rows for why, rows in use.skipped.items() if why in (NO_PATIENT, "no text")}
            lost.setdefault(use.table, Counter()).update(own | unread)
            withdrawn[use.table] += sum(rows for why, rows in use.skipped.items() if not why.startswith("no "))
    kept = {str(table): rows + extract.duplicates.get(table, 0) for table, rows in extract.rows.items()}
    for table, reasons in sorted(lost.items()):
        # A drug or a test that is not identified stays among the rows.
        counts = (reasons.total(), kept.get(table, 0))
        whole = withdrawn[table] + (max(counts) if table in ON_DEMAND_TABLES else sum(counts))
        if table not in (*kept, "notes", "diagnoses", "procedures", "problems") or table == "labels" or not whole:
            continue
        if table != "encounters" and withdrawn[table] >= _STOP_FROM * whole:
            yield f"{withdrawn[table] / whole:.0%} of the {table} were left out for their status."
        if reasons.total() < _WARN_FROM * whole:
            continue
        reason = reasons.most_common(1)[0][0]
        message = f"{reasons.total() / whole:.0%} of the {table} could not be read, most often as: {reason}."
        # A row may have codes in several systems, and an empty note hides nothing.
        grave = reasons.total() - reasons[OTHER_SYSTEM] * bool(kept.get(table)) - reasons["no text"]
        if table in ("notes", "diagnoses") and grave >= max(_STOP_FROM * whole, _FEWEST_TO_STOP) and not accept_losses:
            raise UserError(
                f"{message} Fix the extract or, to go on without them, say `accept_losses: true` in a mapping file."
            )
        yield f"{message} Cases may be missed."
