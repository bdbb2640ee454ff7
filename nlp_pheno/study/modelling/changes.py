"""Who changed group between a phenotype's last results and its new ones, and why."""

from contextlib import suppress

import pyarrow as pa

from nlp_pheno.cohorts.titles import details_needed
from nlp_pheno.evidence.records import native_table
from nlp_pheno.sources import ON_DEMAND_TABLES
from nlp_pheno.sql import one_of, open_database, parquet
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.modelling.methods.base import CannotFit
from nlp_pheno.study.modelling.model_inputs import ModelInputs
from nlp_pheno.study.modelling.scores import PLACE, EarlierScores, apply_model
from nlp_pheno.study.modelling.updating import USERS_THRESHOLD
from nlp_pheno.study.written import RESULT, write_table
from nlp_pheno.tables import DETAIL_COLUMNS, NATIVE, SHOWN_COLUMNS, SHOWN_TABLES

CHANGES = ["patient_id", "was", "now", "cause", "reason"]


def write_changes(inputs: ModelInputs, earlier: EarlierScores) -> pa.Table:
    """Write changes.csv, if anyone changed, and return its rows. The new cohort must be written already."""
    folder = inputs.folder
    with open_database(folder.study.work) as db:
        db.register("before", earlier.cohort)
        moved = db.sql(f"""
            SELECT patient_id, coalesce(b.place, 'absent') AS was, coalesce(a.place, 'absent') AS now, reason
            FROM before b FULL JOIN (SELECT patient_id, {PLACE} AS place, reason FROM {parquet(folder.cohort)}) a
            USING (patient_id) WHERE was <> now ORDER BY patient_id
        """).to_arrow_table()
    causes = _causes(inputs, earlier, moved) if len(moved) else []
    table = moved.append_column("cause", pa.array(causes, pa.string())).select(CHANGES)
    if len(table):
        write_table(folder, table, folder.changes, RESULT)
    return table


def _causes(inputs: ModelInputs, earlier: EarlierScores, moved: pa.Table) -> list[str]:
    """It is the refit if the earlier model would have left the patient as they were, and otherwise what was edited."""
    new, old = inputs.folder, inputs.folder.settled
    if new.path == old.path:
        return ["the refit"] * len(moved)
    ids, as_before = moved["patient_id"].to_pylist(), _earlier_predictions(inputs, earlier)
    edits = ["the lexicon"] * (old.record().lexicon_hash != new.record().lexicon_hash)
    edits += ["the study's limits"] * (old.study.record().limits != new.study.record().limits)
    own = _with_other_rows(old, new, moved, same_reader=not edits)
    boilerplate = ([f"SELECT patient_id, note_id FROM {parquet(side.mentions)} WHERE template"] for side in (old, new))
    templates = _differing(new, moved, *boilerplate)
    same_extract = old.study.record().extract.fingerprint == new.study.record().extract.fingerprint
    causes = []
    for patient, was, now in zip(ids, moved["was"].to_pylist(), moved["now"].to_pylist(), strict=True):
        by_model = "case" in (was, now) and not {was, now} & {"excluded", "undecided", "absent"}
        found = ["their own new evidence"] * (patient in own) + edits
        if "absent" in (was, now):
            found = ["new to the extract" if was == "absent" else "no longer in the extract"]
        elif by_model and as_before.get(patient) == (was == "case"):
            found = ["the refit"]
        elif not found and patient in templates:
            found = ["the templates that were found"]
        causes.append(" or ".join(found) or ("the new version" if same_extract else "the tables of the new extract"))
    return causes


def _earlier_predictions(inputs: ModelInputs, earlier: EarlierScores) -> dict[str, bool]:
    """What the earlier model makes of the new tables, at any new threshold of the lexicon's."""
    model = earlier.model
    if not model or inputs.lexicon.cohort.cases or earlier.summary.is_defined or inputs.lacking(model):
        return {}
    if model.threshold and model.threshold_origin != USERS_THRESHOLD:
        model = model.model_copy(update={"threshold": inputs.lexicon.threshold or 0.5})
    with suppress(CannotFit):
        return dict(zip(inputs.population.ids, map(bool, apply_model(model, inputs).predicted), strict=True))
    return {}


def _with_other_rows(old: PhenotypeFolder, new: PhenotypeFolder, moved: pa.Table, same_reader: bool) -> set[str]:
    """Those who moved and whose own rows differ. Edited note text shows in its mentions, if it is read the same way."""
    extracts = [folder.study.record().extract for folder in (old, new)]
    if extracts[0].fingerprint == extracts[1].fingerprint:
        return set()
    # Medications and labs are read only when a lexicon needs them.
    unread = {"labels", *(name for name in ON_DEMAND_TABLES if any(name not in each.tables for each in extracts))}
    unread.update(SHOWN_TABLES)
    lexicon = old.lexicon()
    criteria = filter(None, (lexicon.cohort.exclude, lexicon.cohort.cases, lexicon.cohort.controls))
    reads_details = any(any(details_needed(each, lexicon)) for each in criteria)
    is_ignored = one_of("c", ("shard", "row", "onset", *SHOWN_COLUMNS, *(() if reads_details else DETAIL_COLUMNS)))
    sides = []
    for folder, extract in zip((old, new), extracts, strict=True):
        paths = extract.paths(folder.study.extract)
        rows = [
            f"SELECT DISTINCT COLUMNS(lambda c: NOT {is_ignored}) FROM {native_table(paths, name)}"
            " WHERE patient_id IN (SELECT patient_id FROM moved)"
            for name in NATIVE
            if name not in unread
        ]
        sides.append(rows + [f"SELECT patient_id, note_id, sentence FROM {parquet(folder.mentions)}"] * same_reader)
    return _differing(new, moved, *sides)


def _differing(folder: PhenotypeFolder, moved: pa.Table, before: list[str], after: list[str]) -> set[str]:
    """The patients of `moved` who have a row on only one side."""
    sides = (
        " UNION ALL ".join(f"SELECT patient_id, hash(r) AS digest, {sign} AS side FROM ({rows}) r" for rows in queries)
        for sign, queries in ((-1, before), (1, after))
    )
    with open_database(folder.study.work) as db:
        db.register("moved", moved)
        query = f"""SELECT patient_id FROM ({" UNION ALL ".join(sides)}) SEMI JOIN moved USING (patient_id)
                    GROUP BY patient_id, digest HAVING sum(side) <> 0"""
        return {patient for (patient,) in db.sql(query).fetchall()}
