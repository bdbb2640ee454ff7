"""Rows that another table qualifies: OMOP's types by their names, and i2b2's facts by their modifiers."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from nlp_pheno.files import fingerprint
from nlp_pheno.readers.cleaning.parts import IGNORED_TYPE, Copied, Part
from nlp_pheno.readers.cleaning.statuses import REASONS, status
from nlp_pheno.readers.layouts.mapping import Mapping
from nlp_pheno.readers.layouts.omop import NLP_TYPE
from nlp_pheno.readers.layouts.tables import TABLES
from nlp_pheno.readers.merging.concepts import concepts_used, name_of
from nlp_pheno.readers.merging.merged import Merged, of, union
from nlp_pheno.readers.workspace import Workspace
from nlp_pheno.sql import literal, one_of
from nlp_pheno.version import code_version


def qualify_rows(workspace: Workspace, copied: Copied, mapping: Mapping) -> None:
    """Mark the rows that a type's name or a modifier leaves out, and count them."""
    for number, part in enumerate(copied.parts):
        if "type_concept" in part.fields and NLP_TYPE in mapping.omop.ignored_types:
            rewrite, dictionaries = _without_nlp, of(copied.parts, "concepts")
        elif "modifier" in part.fields and part.table != "modifiers":
            rewrite, dictionaries = _with_modifiers, of(copied.parts, "modifiers")
        else:
            continue
        step = fingerprint(rewrite.__name__, code_version(), [each.files for each in (part, *dictionaries)])
        done = workspace.once(step, Merged, partial(rewrite, workspace, part, dictionaries))
        if done.file:
            copied.parts[number] = part.model_copy(update={"files": [done.file]})
            uses = (use for reading in copied.readings if reading.name == part.source for use in reading.uses)
            next(use for use in uses if use.table == part.table).skipped = done.set_aside


def _rewritten(workspace: Workspace, query: str) -> Merged:
    file = workspace.keep_by_content(workspace.copy(f"FROM ({query}) ORDER BY row, code"))
    skipped = f"SELECT skip, count(DISTINCT row) FROM {workspace.scan(file)} WHERE skip NOT NULL GROUP BY 1 ORDER BY 1"
    return Merged(file=file, set_aside=dict(workspace.run(skipped)))


def _without_nlp(workspace: Workspace, part: Part, dictionaries: Sequence[Part]) -> Merged:
    types = f"SELECT DISTINCT type_concept FROM {union(workspace, [part])}"
    concepts = concepts_used(workspace, dictionaries, [types])
    derived = [each for (each,) in workspace.run(types) if re.search(r"\bNLP\b", name_of(concepts, each) or "")]
    if not derived:
        return Merged()
    skip = f"coalesce(skip, if({one_of('type_concept', derived)}, {literal(IGNORED_TYPE)}, NULL))"
    return _rewritten(workspace, f"SELECT * REPLACE ({skip} AS skip) FROM {workspace.scan(*part.files)}")


def _with_modifiers(workspace: Workspace, part: Part, dictionaries: Sequence[Part]) -> Merged:
    """What a modifier's row says holds for every row of its fact. Its value is the modifier's, and no lab result."""
    names = {}
    if dictionaries:
        entries = f"SELECT modifier, min(concat_ws('\\', name, path)) FROM {union(workspace, dictionaries)} GROUP BY 1"
        names = dict(workspace.run(entries))
    rows, value = workspace.scan(*part.files), "result" if part.table == "labs" else "modifier_value"
    detail = {"medications": "route", "labs": "specimen"}.get(part.table)
    meanings = []
    for modifier, said in workspace.run(f"SELECT DISTINCT modifier, {value} FROM {rows} WHERE modifier NOT NULL"):
        words = [*names.get(modifier, "").split("\\"), modifier.rpartition(":")[2]]
        about = " ".join([*words, modifier]).lower()
        words += [said] if said and re.search("status|qualif|certain|verif|action|type", about) else []
        # A modifier with no value is itself the route or the specimen.
        own = (said or words[0] or words[-1]) if detail and detail in about else None
        meanings.append((modifier, said, _reason(words, part.table), own))
    if not meanings:
        return Merged()
    lookup = workspace.lookup(["modifier", "said", "reason", "detail"], meanings)
    details = f", coalesce({detail}, min(m.detail) OVER fact) AS {detail}" if detail else ""
    query = f"""
        SELECT r.* REPLACE (coalesce(skip, min(reason) OVER fact) AS skip{details})
        FROM {rows} r LEFT JOIN {lookup} m ON r.modifier = m.modifier AND r.{value} IS NOT DISTINCT FROM m.said
        WINDOW fact AS (PARTITION BY patient_id, encounter_id, code, date, instance)
    """
    return _rewritten(workspace, f"FROM ({query}) WHERE modifier IS NULL" if part.table == "labs" else query)


def _reason(words: list[str], table: str) -> str | None:
    for word in words:
        with suppress(ValueError):
            if (meaning := status(word)) and meaning in TABLES[table].left_out.split():
                return REASONS[meaning]
    return None
