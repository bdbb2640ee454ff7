"""The index of notes, from their parts: one row for each note, wherever its copies are."""

from collections import Counter
from collections.abc import Sequence

from nlp_pheno.errors import UserError
from nlp_pheno.readers.merged import ROWS_IN_PART, Merged, counted, of, place_in, store, union
from nlp_pheno.readers.parts import Part
from nlp_pheno.readers.pieces import joined_notes
from nlp_pheno.readers.workspace import Workspace
from nlp_pheno.sql import frugally

_SAME_ID_MEND = (
    "Give each note its own id. If ids start again for each patient, say `columns: {note_id: [PATIENT, NOTE]}` in a "
    "mapping file; if these are versions or pieces of one note, name the `version` or `line` column there."
)


def merge_notes(workspace: Workspace, parts: Sequence[Part]) -> Merged:
    whole = of(parts, "notes")
    columns = "patient_id, encounter_id, date, note_id, note_type, shard, shard_row, digest"
    queries = [f"SELECT {columns}, replaces, place FROM {union(workspace, whole)}"] if whole else []
    notices: Counter[str] = Counter()
    duplicates, places = 0, list(whole)
    for group, joined in joined_notes(workspace, of(parts, "note_pieces"), of(parts, "note_headers")):
        notices.update(joined.notices)
        duplicates += joined.duplicates
        if joined.file:
            offset = f"place + {len(places)}::BIGINT * {ROWS_IN_PART}"
            queries.append(f"SELECT {columns}, NULL AS replaces, {offset} AS place FROM {workspace.scan(joined.file)}")
            places += group
    if not queries:
        return Merged(notices=counted({**notices}))
    made_id = "left(md5(to_json([patient_id, encounter_id, date::VARCHAR, note_type, hex(digest)])), 20)"
    rows = f"(SELECT * REPLACE (coalesce(note_id, {made_id}) AS note_id) FROM ({' UNION ALL '.join(queries)}))"
    merged = frugally(workspace.db, lambda: _index(workspace, rows, places))
    merged.duplicates += duplicates
    merged.notices = counted({**notices, **merged.notices})
    return merged


def _index(workspace: Workspace, rows: str, places: Sequence[Part]) -> Merged:
    """Few notes come twice, so only those are compared and grouped."""
    workspace.run(f"""
        CREATE OR REPLACE TEMP TABLE repeated AS SELECT note_id FROM {rows} GROUP BY 1 HAVING count(*) > 1;
        CREATE OR REPLACE TEMP TABLE copies AS FROM {rows} SEMI JOIN repeated USING (note_id);
        CREATE OR REPLACE TEMP TABLE replaced AS
        SELECT unnest(string_split(replaces, ' ')) AS note_id FROM {rows} WHERE replaces != note_id
    """)
    _refuse_conflicts(workspace, places)
    # Where copies differ, the least value is taken, so that the order of the rows does not matter.
    workspace.run("""
        CREATE OR REPLACE TEMP TABLE copies AS
        SELECT note_id, min(patient_id) AS patient_id, min(encounter_id) AS encounter_id, min(date) AS date,
            min(note_type) AS note_type, min({shard: shard, shard_row: shard_row}) AS stored, count(*) - 1 AS spare,
            min(date) != max(date) OR min(encounter_id) != max(encounter_id) AS moved
        FROM copies GROUP BY note_id
    """)
    columns = "note_id, patient_id, encounter_id, date, note_type"
    index = f"""
        FROM (
            SELECT {columns}, shard, shard_row AS row FROM {rows} ANTI JOIN repeated USING (note_id)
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
        merged.shards = [
            row[0] for row in workspace.all(f"SELECT DISTINCT shard FROM {workspace.scan(merged.file)} ORDER BY 1")
        ]
    return merged


def _refuse_conflicts(workspace: Workspace, places: Sequence[Part]) -> None:
    for field, what in (("digest", "has two different texts"), ("patient_id", "is under two patients")):
        if conflict := workspace.one(f"""
            SELECT note_id, arg_min(place, {field}), arg_max(place, {field}) FROM copies
            GROUP BY note_id HAVING min({field}) != max({field}) ORDER BY min(place) LIMIT 1
        """):
            first, second = (place_in(places, place) for place in sorted(conflict[1:]))
            raise UserError(f"Note {conflict[0]} {what}: {first} and {second}. {_SAME_ID_MEND}")
