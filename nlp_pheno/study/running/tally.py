"""The counts with which a run ends."""

from duckdb import DuckDBPyConnection

from nlp_pheno.definitions.features import SOURCES
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.study.folder import StudyRecord, Tally


def count_evidence(db: DuckDBPyConnection, record: StudyRecord, lexicon: Lexicon) -> Tally:
    """Needs the native views, `mentions` and `summary`."""
    by_source = ", ".join(f"sum(({source} > 0)::INT)" for source in SOURCES)
    patients, with_evidence, uncoded, *counts = db.sql(f"""
        SELECT count(*), count(*) FILTER (evidence_encounters > 0),
               sum((evidence_encounters > 0 AND billing = 0)::INT), {by_source} FROM summary
    """).fetchall()[0]
    has_codes = any(any(group.codes.values()) for group in lexicon.all_code_groups.values())
    return Tally(
        patients=patients,
        with_evidence=with_evidence,
        by_source=dict(zip(SOURCES, counts, strict=True)),
        without_code=uncoded if "diagnoses" in record.extract.tables and has_codes else None,
        mentions=dict(db.sql("SELECT status, count(*) AS n FROM mentions GROUP BY 1 ORDER BY n DESC, 1").fetchall()),
        ineligible=dict(
            db.sql(
                "SELECT ineligible, count(*) FROM summary WHERE ineligible IS NOT NULL GROUP BY 1 ORDER BY 1"
            ).fetchall()
        ),
        left_out=_outside_window(db) if record.limits.start or record.limits.until else {},
    )


def _outside_window(db: DuckDBPyConnection) -> dict[str, int]:
    counts = {}
    for table in ("notes", "diagnoses", "procedures", "problems"):
        whole = "all_problems" if table == "problems" else f"placed_{table}"
        (everything, undated), (inside, undated_inside) = (
            db.sql(f"SELECT count(*), count(*) - count(date) FROM {name}").fetchall()[0] for name in (whole, table)
        )
        undated = max(min(undated - undated_inside, everything - inside), 0)
        counts[f"{table} outside the window"] = everything - inside - undated
        counts[f"{table} with no date, which may lie outside the window"] = undated
    return {reason: count for reason, count in counts.items() if count}
