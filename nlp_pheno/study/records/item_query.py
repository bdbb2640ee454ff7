"""Reading patients' medication and lab rows from a study, those that the lexicon does not name too."""

from collections import defaultdict
from typing import Any

from duckdb import DuckDBPyConnection

from nlp_pheno.definitions.batch import Batch
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.evidence.acuity import with_acuities
from nlp_pheno.evidence.names import UNIDENTIFIED, detail_of
from nlp_pheno.evidence.records import Window, native_table
from nlp_pheno.evidence.units import converted
from nlp_pheno.sources import SOURCES, Source
from nlp_pheno.sql import literal, parquet, select_nothing
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.records.items import Amount, Item, ItemRow
from nlp_pheno.tables import NATIVE

_AS_SUPPLIED = "date, time, end_date, route, status, skip, own_value, own_comparator, own_unit, result, flag"


def read_items(
    db: DuckDBPyConnection,
    folder: PhenotypeFolder,
    lexicon: Lexicon,
    own: str,
    readings: bool,
    only_listed: bool = False,
) -> dict[str, list[Item]]:
    """By patient, the drugs and then the tests: the lexicon's first, each by title. `db` is `connect(own)`."""
    items: dict[str, list[Item]] = defaultdict(list)
    tables = folder.study.record().extract.with_chart_tables().tables
    for source in SOURCES.values():
        is_wanted = source.only_for and not (only_listed and source.name not in lexicon.sources)
        if is_wanted and tables.keys() & {source.table, f"rejected_{source.table}"}:
            _create_rows(db, folder, source, own, only_listed)
            rows = "item_rows"
            if source.only_for == "measurement":
                rows = converted(with_acuities(db, Batch([lexicon]), rows), parquet(folder.conversions))
            for patient_id, item in _items(db, source, rows, readings):
                items[patient_id].append(item)
    for found in items.values():
        found.sort(key=lambda item: (not item.is_listed, item.source == "lab", item.title.casefold()))
    return items


def _create_rows(db: DuckDBPyConnection, folder: PhenotypeFolder, source: Source, own: str, only_listed: bool) -> None:
    """Make `item_rows`: those inside the window, with the columns of both tables, once for each code and concept."""
    record = folder.study.record()
    window = Window(record.limits.start, record.limits.until)
    paths = record.extract.with_chart_tables().paths(folder.study.extract)
    stored = [f"FROM {native_table(paths, name)} WHERE {own}" for name in (source.table, f"rejected_{source.table}")]
    rows = " UNION ALL BY NAME ".join(
        [select_nothing(NATIVE["rejected_labs"]), select_nothing(NATIVE["medications"]), *stored]
    )
    last = f"least(end_date, {literal(window.until)})" if window.until else "end_date"
    same = " AND ".join(f"r.{key} IS NOT DISTINCT FROM c.{key}" for key in ("system", "code", "name", "detail"))
    db.execute(f"""
        CREATE OR REPLACE TEMP TABLE item_rows AS
        SELECT r.* REPLACE (if(end_date >= date, {last}, NULL) AS end_date, coalesce(unit, named_unit) AS unit),
               if(refused IS NULL, concept, NULL) AS concept, refused,
               value AS own_value, comparator AS own_comparator, r.unit AS own_unit, NULL::DOUBLE AS value_high
        FROM (
            SELECT s.* REPLACE (coalesce(s.date, e.date) AS date), {detail_of(source)} AS detail
            FROM ({rows}) s LEFT JOIN named_encounters e USING (patient_id, encounter_id)
        ) r LEFT JOIN (
            FROM {parquet(folder.names)} WHERE source = '{source.name}' AND refused IS DISTINCT FROM '{UNIDENTIFIED}'
        ) c ON {same}
        WHERE {window.holds()} AND {"concept NOT NULL AND refused IS NULL" if only_listed else "true"}
    """)


def _items(db: DuckDBPyConnection, source: Source, rows: str, readings: bool) -> list[tuple[str, Item]]:
    """The stored rows of one record differ only in their code, and become one row here."""
    is_converted = "concept NOT NULL AND value NOT NULL AND value IS DISTINCT FROM own_value"
    db.execute(f"""
        CREATE OR REPLACE TEMP TABLE item_records AS
        SELECT *, dense_rank() OVER (ORDER BY patient_id, lower(name), only_code, local_id, specimen, concepts) AS item
        FROM (
            SELECT patient_id, encounter_id, name, specimen, local_id, {_AS_SUPPLIED},
                   if(name IS NULL, code, NULL) AS only_code, min(refused) AS refused,
                   list_sort(list_distinct(list(concept))) AS concepts,
                   list([system, code]) FILTER (code NOT NULL) AS codes,
                   min((value, comparator, unit)) FILTER ({is_converted}) AS converted
            FROM {rows} GROUP BY ALL
        )
    """)
    by_item: dict[int, list[ItemRow]] = defaultdict(list)
    order = "item, date, time NULLS FIRST, COLUMNS(*)"
    for row in db.sql(f"FROM (SELECT item, {_AS_SUPPLIED}, converted FROM item_records) ORDER BY {order}").fetchall():
        by_item[row[0]].append(ItemRow._make((*row[1:-1], row[-1] and Amount(*row[-1]))))
    heads: list[tuple[Any, ...]] = db.sql("""
        SELECT item, min(patient_id), min(name), min(specimen), list_sort(list_distinct(flatten(list(DISTINCT codes)))),
               min(local_id), min(concepts), min(refused)
        FROM item_records GROUP BY item ORDER BY item
    """).fetchall()
    items = []
    for number, patient_id, name, specimen, codes, local_id, concepts, refused in heads:
        taken, why_not = (concepts, None if concepts else refused) if readings else ([], None)
        pairs = [(system, code) for system, code in codes]
        items.append(
            (
                patient_id,
                Item(source.name, name, specimen, pairs, local_id, bool(concepts), taken, why_not, by_item[number]),
            )
        )
    return items
