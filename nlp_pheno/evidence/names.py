"""Which medication and lab rows belong to each concept, which only look so, and which cannot be identified."""

import re
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection

from nlp_pheno.definitions.code_sets import by_system, has_code
from nlp_pheno.definitions.concepts import Concept, Measurement, Specimen
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.phrases import wordings
from nlp_pheno.definitions.routes import route_in
from nlp_pheno.definitions.shared import known_ingredients
from nlp_pheno.evidence.acuity import why_no_acuity
from nlp_pheno.evidence.units import conversion
from nlp_pheno.sources import Source
from nlp_pheno.sql import fetch, one_of

UNIDENTIFIED = "a row that could not be identified"
# names.parquet. `detail` is the route or the specimen, `refused` why the rows are not the concept's, and
# `named_unit` the unit of those that state none.
NAMES = pa.schema(
    dict.fromkeys(("concept", "source", "system", "code", "name", "detail", "refused", "named_unit"), pa.string())
    | {"rows": pa.int64(), "units": pa.list_(pa.string())}
)

_SPECIMENS: dict[Specimen, str] = {
    "urine": r"urin|\b(ur|ua|u(?=[ -]\w\w|\)|$))\b(?<!/u)|dipstick|\b24 ?h",
    "csf": r"\bcsf\b|spinal",
    "stool": r"stool|fa?ec(al|es)",
    "other": r"fluid|pleural|periton|ascit|synov|pericard|dialys|drain|sweat|saliva|semen|gastric|amniotic|"
    r"\b(cord|bf)\b",
    "blood": r"serum|plasma|blood|\b(ser|plas|bld)\b",
}
_DERIVED = ("ratio", "percentile", "clearance", "excretion", "z score", "z-score", "goal", "target", "predicted weight")
# What may stand before a short catalogue name, which anywhere else is part of another name, as in "vitamin K".
_LEAD = re.compile(r"\W*((serum|plasma|whole|blood|arterial|venous|poct?|total)\W+)*")
_LONGEST_SHORT_NAME = 4
_UNIT_IN_NAME = re.compile(r"(?:[(\[,]|\bin\b) *([^()\[\],;]+)")


def kinds_query(source: Source, rows: str) -> str:
    """The distinct rows of a table on demand, each with its units and its count. They are far fewer than its rows."""
    unit = "unit" if source.only_for == "measurement" else "NULL::VARCHAR"
    return f"""SELECT system, code, name, {detail_of(source)} AS detail, list(DISTINCT {unit}) AS units,
                      count(*) AS rows FROM {rows} GROUP BY ALL"""


def detail_of(source: Source) -> str:
    """SQL for what, beside a row's code and name, decides its concept."""
    # Counts per microscope field and a dipstick's grades are those of urine, whatever the test is called.
    is_urine = r"regexp_matches(unit, '(?i)[hl]pf') OR regexp_full_match(result, '(?i)neg(ative)?|trace|\d?\++')"
    specimen = f"coalesce(specimen, if({is_urine}, 'urine', NULL))"
    return specimen if source.only_for == "measurement" else "route"


def wording_of(source: Source) -> str:
    """SQL for the text in which terms are sought. Catalogues write "T4, Free", and a route can show a drug's use."""
    if source.only_for == "measurement":
        return r"trim(regexp_replace(name, '[\s,()\[\]:_]+', ' ', 'g'))"
    return "name || coalesce(' - ' || detail, '')"


def match_names(db: DuckDBPyConnection, lexicon: Lexicon, source: Source, kinds: str, named: str) -> pa.Table:
    """The rows of `NAMES` for one source. `kinds` is what `kinds_query` gave, and `named` the terms found in names."""
    found = []
    groups, worded = lexicon.all_code_groups, lexicon.found_by_terms(source)
    for name in dict.fromkeys([*worded, *groups]):
        codes = groups[name].codes if name in groups else {}
        systems: set[str] = {system for system in source.systems if by_system(codes).get(system)}
        if name not in worded and not systems:
            continue
        rows = fetch(
            db,
            f"""SELECT k.*, {has_code(codes)} AS is_coded, wording, hits FROM {kinds} k LEFT JOIN (
                    SELECT wording, list(struct_pack(start, "end", term, status)) AS hits
                    FROM {named} WHERE {one_of("concept", {name}.intersection(worded))} AND distance = 0 GROUP BY 1
                ) ON wording = {wording_of(source)}
                WHERE (is_coded OR hits NOT NULL OR name IS NULL OR {name not in worded})
                  AND NOT {has_code(lexicon.ignore_codes)} ORDER BY ALL""",
        )
        concept, readable = lexicon.concepts.get(name), _systems_that_decide(systems, rows)
        for row in rows:
            if row["is_coded"] or row["hits"]:
                refused = _why_refused(concept, row, systems) if concept else None
            elif row["system"] in readable or (
                row["system"] == "rxnorm" and "rxnorm" in systems and row["code"] in known_ingredients()
            ):
                continue
            else:
                refused = UNIDENTIFIED
            unit = _named_unit(concept.measurement, row) if concept and concept.measurement and not refused else None
            found.append(row | {"concept": name, "source": source.name, "refused": refused, "named_unit": unit})
    return pa.Table.from_pylist(found, NAMES)


def _named_unit(measurement: Measurement, row: dict[str, Any]) -> str | None:
    """The unit in a name such as "Weight (lbs)", or else the one unit that this test's other rows have."""
    if None not in row["units"] or not measurement.unit:
        return None
    for unit in _UNIT_IN_NAME.findall(row["name"] or ""):
        if conversion(unit, measurement):
            return str(unit)
    stated = [unit for unit in row["units"] if unit]
    if not stated and "[moles/" in (row["name"] or "").lower() and not re.search("(?i)mol|eq", measurement.unit):
        return "moles"
    return stated[0] if len(stated) == 1 else None


def _systems_that_decide(systems: set[str], rows: list[dict[str, Any]]) -> set[str]:
    """Those in which an unlisted code is not the concept's.

    RxNorm has codes for ingredients and for products. A list of the first says nothing of a row with the second.
    """
    taken = {row["code"] for row in rows if row["is_coded"] and row["system"] == "rxnorm"}
    return systems if taken and taken - known_ingredients() else systems - {"rxnorm"}


def _why_refused(concept: Concept, row: dict[str, Any], systems: set[str]) -> str | None:
    name, detail = (row["name"] or "").lower(), (row["detail"] or "").lower()
    route = route_in(f"{detail} {name}")
    if route in concept.ignore_routes:
        return f"its route is {route}"
    if row["is_coded"]:
        return None
    hits = [hit for hit in row["hits"] if hit["status"] != "excluded"]
    if not hits:
        return "another sense of the term"
    if not concept.measurement:
        return None
    if concept.measurement.notation:
        # LOINC has a code for each eye, chart and correction, so one that is not listed does not refuse the row.
        return why_no_acuity(concept.measurement, row["name"])
    if row["system"] in systems:
        return f"its code, {row['code']}, is not listed"
    return _look_alike(concept, name, row["wording"].lower(), detail, hits)


def _look_alike(concept: Concept, name: str, wording: str, specimen: str, hits: list[dict[str, Any]]) -> str | None:
    """Why a lab name that holds one of the terms is another test, if it is."""
    assert concept.measurement
    own = " ".join(wordings([*concept.terms, *concept.cased_terms])).lower()
    short = {each.lower() for each in wordings(concept.measurement.lab_names) if len(each) <= _LONGEST_SHORT_NAME}
    lead = _LEAD.match(wording)
    if all(hit["term"].lower() in short and lead and hit["start"] > lead.end() for hit in hits):
        return "a short name inside another"
    # In LOINC's names, [Ratio] is only the kind of quantity. What a test is ordered with is another row.
    words = re.sub(r"\[ratio]|\b(with |w/).*", "", name)
    for word in (*_DERIVED, *concept.measurement.look_alikes):
        if re.search(rf"(?<![a-z]){re.escape(word)}s?(?![a-z])", words) and word not in own:
            return f"its name has “{word}”"
    wanted = concept.measurement.specimen or _specimen_in(own) or "blood"
    if (named := _specimen_in(specimen) or _specimen_in(name)) not in (None, wanted) and not (
        wanted == "other" and named == "blood"
    ):
        return f"its specimen is {'another' if named == 'other' else named}"
    if "ratio" in own:
        return None
    first, last = min(hit["start"] for hit in hits), max(hit["end"] for hit in hits)
    # A slash beside the name divides it by another analyte, unless by its own total, as for HbA1c.
    if re.search(r"[a-z] ?/ ?$", wording[:first]) or re.match(r" ?/ ?(?!\S*total|1\.73|bsa)[a-z]", wording[last:]):
        return "it is a ratio"
    return None


def _specimen_in(text: str) -> Specimen | None:
    return next((kind for kind, pattern in _SPECIMENS.items() if re.search(pattern, text)), None)
