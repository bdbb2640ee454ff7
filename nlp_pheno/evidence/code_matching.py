"""What each distinct code means to each lexicon. Codes are far fewer than their rows."""

from duckdb import DuckDBPyConnection

from nlp_pheno.definitions.batch import Batch
from nlp_pheno.definitions.code_sets import has_code
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.sql import literal

CODED_TABLES = ("diagnoses", "problems", "procedures")


def create_matched_codes(db: DuckDBPyConnection, batch: Batch) -> None:
    """Make the table `matched_codes` from the native views: the codes that have `concepts`, or that are history."""
    codes = " UNION ".join(f"SELECT DISTINCT system, code FROM all_{table}" for table in CODED_TABLES)
    db.execute(f"""
        CREATE OR REPLACE TEMP TABLE matched_codes AS
        WITH judged AS MATERIALIZED (
            SELECT phenotype, system, code, {batch.each(concepts_of_code)} AS concepts,
                   {batch.each(lambda lexicon: has_code(lexicon.history_codes))} AS is_history
            FROM ({codes}), {batch.places}
        ) FROM judged WHERE len(concepts) > 0 OR is_history
    """)


def concepts_of_code(lexicon: Lexicon) -> str:
    """SQL for a list of the code groups that a row's code is in."""
    cases = [
        f"CASE WHEN {has_code(group.codes)} THEN {literal(name)} END" for name, group in lexicon.all_code_groups.items()
    ]
    found = f"list_distinct([{', '.join(cases)}]::VARCHAR[])"
    return f"CASE WHEN NOT {has_code(lexicon.ignore_codes)} THEN {found} END" if lexicon.ignore_codes else found


def side_of_code(lexicon: Lexicon) -> str:
    """SQL for the side that a row's code names."""
    cases = "".join(f"WHEN {has_code(codes)} THEN '{side}' " for side, codes in lexicon.code_sides.items())
    return f"CASE {cases}END" if cases else "NULL::VARCHAR"
