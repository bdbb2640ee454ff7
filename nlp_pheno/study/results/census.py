"""Counting patients and mentions for the report and `overlap`, and listing the cases that codes miss."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nlp_pheno.arrays import Array
from nlp_pheno.cohorts.attrition import OUTCOME, attrition_steps
from nlp_pheno.cohorts.membership import IS_CASE
from nlp_pheno.columns import count_rows, is_true, read_by_patient, read_table
from nlp_pheno.errors import UserError
from nlp_pheno.reports.study_facts import ICD_AREAS, Census, overlap_counts
from nlp_pheno.reports.wording import round_numbers
from nlp_pheno.sources import SOURCES
from nlp_pheno.study.cohort_files import cohort_details
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.modelling.cohort_stage import cohort_paths
from nlp_pheno.study.modelling.methods import method_of
from nlp_pheno.study.modelling.methods.base import Method
from nlp_pheno.study.modelling.model_files import ModelFiles

_FROM_COHORT = [*OUTCOME, "sex", "race", "age"]
_SCORE_BINS, _OUTLIERS = 14, 9


def take_census(folder: PhenotypeFolder, method: Method[Any, Any]) -> Census:
    """Count patients by every combination of what the report shows."""
    cohort = read_by_patient(folder.cohort, _FROM_COHORT)
    relevant = {source: f"relevant_{source}" for source in SOURCES}
    patients = read_by_patient(folder.patients, ["ineligible", "has_evidence", "billing", *relevant.values()])
    scores = read_by_patient(folder.score_table, ["score", "probability", "reason"])
    texts = {
        "sex": cohort["sex"],
        "race": cohort["race"],
        "ineligible": patients["ineligible"],
        "unscored": pc.if_else(scores["score"].is_null(), scores["reason"].fill_null("no reason given"), ""),
    }
    texts = {name: column.fill_null("") for name, column in texts.items()}
    flags = {
        "is_case": is_true(pc.equal(cohort["group"], "case")),
        "has_evidence": is_true(patients["has_evidence"]),
        "uncoded": ~(np.asarray(patients["billing"]) > 0),
        **{source: np.asarray(patients[column]) > 0 for source, column in relevant.items()},
        **_coded_in(folder, cohort["patient_id"]),
    }
    edges = _edges(np.asarray(scores["score"].drop_null()), method)
    shown = np.asarray(pc.coalesce(scores["probability"], scores["score"]))
    bins = np.where(np.isnan(shown), 0, np.searchsorted(edges, shown, side="right"))
    cells = count_rows(pa.table(texts | flags | {name: cohort[name] for name in OUTCOME} | {"bin": bins}), "patients")

    age = np.floor(np.asarray(cohort["age"]))
    is_aged = is_true(pc.equal(texts["ineligible"], "")) & ~np.isnan(age)
    by_age = {"is_case": flags["is_case"], "has_evidence": flags["has_evidence"], "bin": bins, "age": age}
    ages = count_rows(pa.table({name: column[is_aged].astype(int) for name, column in by_age.items()}), "patients")
    return Census(
        patients=np.asarray(cells["patients"]),
        texts={name: np.asarray(cells[name]) for name in texts},
        flags={name: np.asarray(cells[name]) for name in flags},
        bin=np.asarray(cells["bin"]),
        edges=edges,
        steps=attrition_steps(cells, cohort_paths(folder, method.name)),
        ages=list(zip(*ages.to_pydict().values(), strict=True)),
    )


def _coded_in(folder: PhenotypeFolder, ids: pa.ChunkedArray) -> dict[str, Array]:
    """For ICD-9, ICD-10 and the other systems, whether each patient has a defining billing code in it."""
    coded = {area: np.zeros(len(ids), bool) for area in (*ICD_AREAS, "other_codes")}
    findings = read_table(folder.findings, ["patient_id", "defining", "source", "system"])
    findings = findings.filter(pc.and_(findings["defining"], pc.equal(findings["source"], "billing")))
    rows = np.asarray(pc.index_in(findings["patient_id"], ids))
    areas = np.asarray(pc.index_in(findings["system"], pa.array(ICD_AREAS)).fill_null(len(ICD_AREAS)))
    for place, flags in enumerate(coded.values()):
        flags[rows[areas == place]] = True
    return coded


def _edges(scores: Array, method: Method[Any, Any]) -> list[float]:
    """Edges of the score histogram: round numbers that span all but the outliers, and the threshold."""
    threshold = [] if method.model.threshold is None else [method.model.threshold]
    if method.gives_probabilities:
        return sorted({*(tenth / 10 for tenth in range(1, 10)), *threshold})
    if not len(scores) or method.unit == "points":
        return []
    ordered, outliers = np.sort(scores), min(_OUTLIERS, len(scores) - 1)
    low, high = float(ordered[outliers]), float(ordered[-1 - outliers])
    edges = round_numbers(low, max(high, low + _SCORE_BINS / 2), _SCORE_BINS)
    return sorted({edge for edge in edges if edge > low}.union(threshold))


def overlap(folder: PhenotypeFolder) -> dict[str, dict[str, int]]:
    """For each two areas of the record, how many eligible patients have evidence in both."""
    census = take_census(folder, method_of(ModelFiles(folder).current()[0]))
    among = census.flags["has_evidence"] & (census.texts["ineligible"] == "")
    titles = ICD_AREAS | {"other_codes" if name == "billing" else name: source.area for name, source in SOURCES.items()}
    areas = {title: census.flags[flag] & among for flag, title in titles.items()}
    found = {title: flag for title, flag in areas.items() if flag.any()}
    return overlap_counts(found, lambda group: int(census.patients[group].sum()))


def uncoded_cases(folder: PhenotypeFolder) -> pa.Table:
    """The cohort's cases who have no billing code for the condition, highest score first."""
    ModelFiles(folder).current()
    if "diagnoses" not in folder.study.record().extract.tables:
        raise UserError("This study's extract has no diagnoses table, so it cannot tell who has no code.")
    sources = ["problem_list", "exam", "text", *(name for name in folder.lexicon().sources if SOURCES[name].only_for)]
    with folder.study.database() as db:
        return db.sql(f"""
            SELECT patient_id, score, probability, first_evidence, laterality, {", ".join(sources)}
            FROM {cohort_details(folder)} WHERE uncoded AND {IS_CASE} ORDER BY score DESC, patient_id
        """).to_arrow_table()
