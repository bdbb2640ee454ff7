"""The index of notes, from their parts: one row for each note, wherever its copies are."""

from collections import Counter
from collections.abc import Sequence

from nlp_pheno.errors import UserError
from nlp_pheno.readers.cleaning.parts import Part
from nlp_pheno.readers.layouts.fhir_resources import REPORT
from nlp_pheno.readers.merging.merged import ROWS_IN_PART, Merged, conflict, counted, of, store, union
from nlp_pheno.readers.merging.pieces import IS_WITHDRAWN, joined_notes
from nlp_pheno.readers.workspace import Workspace
from nlp_pheno.sql import with_low_memory

_ADVICE = (
    "Give each note its own id. If ids start again for each patient, say `columns: {note_id: [PATIENT, NOTE]}` in a "
    "mapping file; if these are versions or pieces of one note, name the `version` or `line` column there."
)


def merge_notes(workspace: Workspace, parts: Sequence[Part]) -> Merged:
    """Store the index of notes, without copies and replaced notes, and refuse ids in conflict."""
    whole = [part for part in of(parts, "notes") if not part.in_pieces]
    columns = "patient_id, encounter_id, date, note_id, note_type, shard, shard_row, digest, converted"
    notices: Counter[str] = Counter()
    queries = []
    if whole:
        queries.append(f"SELECT {columns}, replaces, place FROM {_whole_notes(workspace, whole, parts, notices)}")
    duplicates, places = 0, list(whole)
    for group, joined in joined_notes(workspace, [part for part in parts if part.in_pieces], of(parts, "note_headers")):
        notices.update(joined.notices)
        duplicates += joined.duplicates
        if joined.file:
            offset = f"place + {len(places)}::BIGINT * {ROWS_IN_PART}"
            queries.append(f"SELECT {columns}, NULL AS replaces, {offset} AS place FROM {workspace.scan(joined.file)}")
            places += group
    if not queries:
        return Merged(notices=counted(notices))
    made_id = "left(md5(to_json([patient_id, encounter_id, date::VARCHAR, note_type, hex(digest)])), 20)"
    rows = f"(SELECT * REPLACE (coalesce(note_id, {made_id}) AS note_id) FROM ({' UNION ALL '.join(queries)}))"
    merged = with_low_memory(workspace.db, lambda: _index(workspace, rows, places))
    merged.duplicates += duplicates
    merged.notices = counted({**notices, **merged.notices})
    return merged


def _whole_notes(workspace: Workspace, whole: list[Part], parts: Sequence[Part], notices: Counter[str]) -> str:
    """SQL for the whole notes, without those that a header deletes, or FHIR reports that repeat a document."""
    joined = [number for number, part in enumerate(whole) if part.joins_texts]
    is_joined = f"list_contains({joined}::BIGINT[], place // {ROWS_IN_PART})"
    rows = f"(SELECT * REPLACE (converted OR {is_joined} AS converted) FROM {union(workspace, whole)})"
    left_out = {}
    if headers := of(parts, "note_headers"):
        deleted = f"SELECT note_id FROM {union(workspace, headers)} WHERE {IS_WITHDRAWN}"
        left_out["notes left out as deleted"] = f"coalesce(note_id IN ({deleted}), false)"
    is_report = f"coalesce(starts_with(note_id, '{REPORT}'), false)"
    if workspace.one(f"FROM {rows} WHERE {is_report} LIMIT 1"):
        documents = f"SELECT patient_id, digest FROM {rows} WHERE NOT {is_report}"
        left_out["reports left out as copies of a document"] = f"{is_report} AND (patient_id, digest) IN ({documents})"
    for what, condition in left_out.items():
        notices[what] += workspace.one(f"SELECT count(*) FROM {rows} WHERE {condition}")[0]
        rows = f"(FROM {rows} WHERE NOT ({condition}))"
    return rows


def _index(workspace: Workspace, rows: str, places: Sequence[Part]) -> Merged:
    """Few notes come twice, so only those are compared and grouped."""
    # A note whose hash alone repeats is grouped with none, and comes through unchanged.
    is_repeated = "hash(note_id) = repeated.hashed"
    workspace.run(f"""
        CREATE OR REPLACE TEMP TABLE repeated AS SELECT hash(note_id) hashed FROM {rows} GROUP BY 1 HAVING count(*) > 1;
        CREATE OR REPLACE TEMP TABLE copies AS FROM {rows} SEMI JOIN repeated ON {is_repeated};
        CREATE OR REPLACE TEMP TABLE replaced AS
        SELECT unnest(string_split(replaces, ' ')) AS note_id FROM {rows}
        WHERE replaces NOT NULL AND replaces != note_id
    """)
    for field, what in (("digest", "has two different texts"), ("patient_id", "is under two patients")):
        if found := conflict(workspace, places, "copies", "note_id", field, "note_id"):
            raise UserError(f"Note {found[0]} {what}: {found[1]}. {_ADVICE}")
    # Where copies differ, the least value is taken, so that the order of the rows does not matter.
    workspace.run("""
        CREATE OR REPLACE TEMP TABLE copies AS
        SELECT note_id, min(patient_id) AS patient_id, min(encounter_id) AS encounter_id, min(date) AS date,
            min(note_type) AS note_type, bool_or(converted) AS converted,
            min({shard: shard, shard_row: shard_row}) AS stored, count(*) - 1 AS spare,
            min(date) != max(date) OR min(encounter_id) != max(encounter_id) AS moved
        FROM copies GROUP BY note_id
    """)
    columns = "note_id, patient_id, encounter_id, date, note_type, converted"
    index = f"""
        FROM (
            SELECT {columns}, shard, shard_row AS row FROM {rows} ANTI JOIN repeated ON {is_repeated}
            UNION ALL SELECT {columns}, stored.shard, stored.shard_row FROM copies
        ) ANTI JOIN replaced USING (note_id)
    """
    merged = store(workspace, "notes", index)
    (count,) = workspace.one(f"SELECT count(*) FROM {rows}")
    merged.duplicates, moved = workspace.one("SELECT coalesce(sum(spare), 0), count(*) FILTER (moved) FROM copies")
    workspace.run("DROP TABLE repeated; DROP TABLE copies; DROP TABLE replaced")
    merged.notices = {
        "notes left out because their replacement is present": count - merged.duplicates - merged.rows,
        "notes listed with two dates or encounters, which take the earlier date": moved,
    }
    if merged.file:
        shards = workspace.run(f"SELECT DISTINCT shard FROM {workspace.scan(merged.file)} ORDER BY 1")
        merged.shards = [name for (name,) in shards]
    return merged
