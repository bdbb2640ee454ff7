"""Chart-review labels, from their parts. An export of ours holds each label's time, and perhaps its whole history."""

from collections.abc import Sequence

from nlp_pheno.errors import UserError
from nlp_pheno.readers.cleaning.parts import Part
from nlp_pheno.readers.merging.merged import Merged, conflict, of, store, union
from nlp_pheno.readers.workspace import Workspace

_VERSIONS = ("comment_version", "typed_over")


def merge_labels(workspace: Workspace, parts: Sequence[Part]) -> Merged:
    """Store the native table of labels, and refuse one reviewer's conflicting labels."""
    own = of(parts, "labels")
    if not own:
        return Merged()
    # Anyone's sheet may have columns called time, source or id. They are ours only beside our other columns.
    is_export = all({"time", "adjudication"} <= set(part.fields) for part in own)
    is_history = is_export and all({"id", "retracts"} <= set(part.fields) for part in own)
    exported = ", ".join(f"if({is_export}, {field}, NULL) AS {field}" for field in ("time", "mode", "source"))
    versions = ", ".join(f"if({is_history}, {field}, NULL) AS {field}" for field in _VERSIONS)
    rows = f"""(
        SELECT * REPLACE (
            lower(phenotype) AS phenotype, weight::DOUBLE AS weight, adjudication NOT NULL AS adjudication, {exported},
            if(lower(purpose) IN ('training', 'validation'), lower(purpose), NULL) AS purpose,
            nullif(trim(reviewer), '') AS reviewer, nullif(comment, '') AS comment,
            CASE WHEN {is_history} THEN try_cast(id AS BIGINT) WHEN {is_export} THEN row END AS id,
            if({is_history}, try_cast(retracts AS BIGINT), NULL) AS retracts, {versions}
        ) FROM {union(workspace, own)}
    )"""
    one_label = f"patient_id, phenotype, reviewer, adjudication{', id' * is_history}"
    for field in ("label", "weight"):
        if found := conflict(workspace, own, rows, one_label, field, "patient_id"):
            raise UserError(
                f"Patient {found[0]} has two different {field}s: {found[1]}. "
                "Keep one, or add a reviewer or phenotype column that tells them apart."
            )
    rest = ["label", "weight", "comment", "purpose", "mode", "time", "source", "retracts", *_VERSIONS]
    rest += ["id"] * (not is_history)
    query = f"SELECT {one_label}, {', '.join(f'max({field}) AS {field}' for field in rest)} FROM {rows} GROUP BY ALL"
    merged = store(workspace, "labels", query)
    merged.duplicates = workspace.one(f"SELECT count(*) FROM {rows}")[0] - merged.rows
    return merged
