"""The counts with which a run ends. As in the report, only an eligible patient's evidence counts."""

from collections import Counter, defaultdict
from itertools import islice
from typing import Any

from duckdb import DuckDBPyConnection

from nlp_pheno.cohorts.membership import is_member
from nlp_pheno.errors import shown
from nlp_pheno.evidence.mentions import UNUSABLE
from nlp_pheno.evidence.names import UNIDENTIFIED
from nlp_pheno.reports.masking.counts import FEWEST
from nlp_pheno.sources import EVIDENCE_TABLES, SOURCES
from nlp_pheno.sql import fetch, one_of
from nlp_pheno.study.folder import StudyRecord, Tally
from nlp_pheno.study.running.batch_tables import BatchTables

_MOST_TEMPLATES, _MOST_NAMES, _LONGEST_NAME = 5, 8, 120


def count_evidence(
    db: DuckDBPyConnection, tables: BatchTables, record: StudyRecord, left_out: dict[str, int]
) -> list[Tally]:
    """The tally of each phenotype of a batch."""

    def of_each(query: str) -> list[list[dict[str, Any]]]:
        found: list[list[dict[str, Any]]] = [[] for _ in tables.batch]
        for row in fetch(db, query):
            found[row["phenotype"]].append(row)
        return found

    def counted(query: str) -> list[dict[str, int]]:
        return [{row["key"]: row["n"] for row in own} for own in of_each(query)]

    summary, mentions, has_evidence = tables.rows("patients"), tables.rows("mentions"), is_member("evidence")
    by_source = ", ".join(f"sum((relevant_{name} > 0)::INT * ({has_evidence})::INT) AS {name}" for name in SOURCES)
    totals = of_each(f"""
        SELECT phenotype, count(patient_id) AS patients, count(*) FILTER ({has_evidence}) AS with_evidence,
               count(*) FILTER ({has_evidence} AND billing = 0) AS uncoded, {by_source}
        FROM {tables.batch.places} LEFT JOIN {summary} USING (phenotype) GROUP BY 1""")
    set_aside = counted(f"""
        SELECT phenotype, 'values of ' || concept || ' with ' || not_counted_because AS key, count(*) AS n
        FROM {tables.rows("observations")} WHERE {one_of("not_counted_because", UNUSABLE)} GROUP BY ALL
        UNION ALL SELECT phenotype, 'mentions in templates', count(*) FROM {mentions} WHERE template GROUP BY ALL
        ORDER BY key""")
    # A summary gets pasted into logs, so it quotes only what many patients share.
    templates = counted(f"""SELECT phenotype, left(wording, 200) AS key, max(patients) AS n
        FROM {tables.rows("templates")} WHERE patients >= {FEWEST} GROUP BY ALL ORDER BY n DESC, key""")
    statuses = counted(
        f"SELECT phenotype, status AS key, count(*) AS n FROM {mentions} GROUP BY ALL ORDER BY n DESC, key"
    )
    ineligible = counted(f"""SELECT phenotype, ineligible AS key, count(*) AS n FROM {summary}
        WHERE ineligible NOT NULL GROUP BY ALL ORDER BY key""")
    names = of_each(f"FROM {tables.rows('names')} ORDER BY concept, refused NULLS FIRST, name, code")
    return [
        Tally(
            patients=total["patients"],
            with_evidence=total["with_evidence"],
            by_source={source: total[source] for source in lexicon.sources},
            without_code=total["uncoded"] if "diagnoses" in record.extract.tables and lexicon.has_codes else None,
            mentions=statuses[place],
            ineligible=ineligible[place],
            names=_count_names(names[place]),
            templates=dict(islice(templates[place].items(), _MOST_TEMPLATES)),
            left_out=left_out | set_aside[place],
        )
        for place, (lexicon, (total,)) in enumerate(zip(tables.batch, totals, strict=True))
    ]


def _count_names(names: list[dict[str, Any]]) -> dict[str, dict[str, int]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for row in names:
        name, refused = row["name"] or row["code"] or "no name", row["refused"]
        # A long name may be a note in the wrong column.
        name = name if len(name) <= _LONGEST_NAME else shown(name)
        if refused == UNIDENTIFIED:
            counts[f"{row['concept']}: undecided"][f"{row['source']} rows that cannot be identified"] += row["rows"]
        else:
            kind, words = ("not taken", f"“{name}” ({refused})") if refused else ("taken", f"“{name}”")
            counts[f"{row['concept']}: {kind}"][words] += row["rows"]
    return {
        kind: dict(own.most_common(_MOST_NAMES))
        | ({f"{len(rest):,} other names": sum(rows for _, rows in rest)} if rest else {})
        for kind, own in counts.items()
        for rest in [own.most_common()[_MOST_NAMES:]]
    }


def count_dates(db: DuckDBPyConnection) -> Counter[tuple[str, str]]:
    """For each table, the rows that the window leaves out, and the undated among them. Slices' counts add up."""
    counts: Counter[tuple[str, str]] = Counter()
    for table in EVIDENCE_TABLES:
        whole = "all_problems" if table == "problems" else f"placed_{table}"
        (everything, undated), (inside, undated_inside) = (
            db.sql(f"SELECT count(*), count(*) - count(date) FROM {name}").fetchall()[0] for name in (whole, table)
        )
        counts[table, "out"], counts[table, "undated"] = everything - inside, undated - undated_inside
    return counts


def outside_window(dates: Counter[tuple[str, str]]) -> dict[str, int]:
    counts = {}
    for table in EVIDENCE_TABLES:
        undated = min(dates[table, "undated"], dates[table, "out"])
        counts[f"{table} outside the window"] = dates[table, "out"] - undated
        counts[f"{table} with no date, which may lie outside the window"] = undated
    return {reason: count for reason, count in counts.items() if count}
