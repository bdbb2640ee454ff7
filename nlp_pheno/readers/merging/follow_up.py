"""Deaths and observation periods, which say how long a patient can be followed."""

from collections.abc import Sequence

from nlp_pheno.readers.cleaning.parts import Part
from nlp_pheno.readers.merging.merged import Merged, counted, store, union
from nlp_pheno.readers.workspace import Workspace


def add_deaths(workspace: Workspace, parts: Sequence[Part], dated: Sequence[Part]) -> dict[str, int]:
    """Give the table `people` its death dates, and return what was odd about them.

    A patient whose sources disagree on the day has still died. They take the earliest, after which no time is at risk.
    """
    workspace.run(f"""
        CREATE OR REPLACE TEMP TABLE people AS
        SELECT * FROM people FULL JOIN (
            SELECT patient_id, min(death_date) FILTER (NOT is_early) AS death_date,
                   count(DISTINCT death_date) FILTER (NOT is_early) AS days, bool_or(is_early) AS has_early
            FROM (
                -- A year of birth alone is taken as its middle, so only years can be compared.
                SELECT patient_id, death_date, coalesce(year(death_date) < year(people.birth_date), false) AS is_early
                FROM {union(workspace, parts)} LEFT JOIN people USING (patient_id) WHERE death_date NOT NULL
            ) GROUP BY 1
        ) USING (patient_id)
    """)
    dead, several, early = workspace.one(
        "SELECT count(death_date), count(*) FILTER (days > 1), count(*) FILTER (has_early) FROM people"
    )
    notices = {
        "patients with two death dates, who take the earlier": several,
        "death dates before the year of birth, left empty": early,
    }
    if dead and dated:
        (notices["patients with records after their death, where a dataset ends their follow-up"],) = workspace.one(f"""
            SELECT count(DISTINCT patient_id) FROM {union(workspace, dated)} r JOIN people USING (patient_id)
            WHERE r.date > people.death_date
        """)
    return notices


def merge_periods(workspace: Workspace, parts: Sequence[Part]) -> Merged:
    """Store each observation period as it was given."""
    if not parts:
        return Merged()
    rows, is_reversed = union(workspace, parts), "coalesce(end_date < start_date, false)"
    merged = store(workspace, "observation_periods", f"FROM {rows} WHERE NOT {is_reversed}")
    listed, reversed_ = workspace.one(f"SELECT count(*), count(*) FILTER ({is_reversed}) FROM {rows}")
    merged.duplicates = listed - reversed_ - merged.rows
    merged.notices = counted({"periods that end before they start, left out": reversed_})
    return merged
