"""The names of codes: official ones, the extract's own, and the library's for drugs and tests."""

import functools
import re

from duckdb import DuckDBPyConnection

from nlp_pheno.codes import pattern_regex
from nlp_pheno.definitions.shared import DRUG_CLASSES, MEASUREMENTS, shared_concepts
from nlp_pheno.evidence.records import native_table
from nlp_pheno.study.folder import StudyFolder
from nlp_pheno.vocabulary.descriptions import describe


class CodeNames:
    """Names the diagnosis and procedure codes of the patients who meet the condition `own`."""

    def __init__(self, db: DuckDBPyConnection, study: StudyFolder, own: str) -> None:
        table = native_table(study.record().extract.paths(study.extract), "code_names")
        # Two scans, since with OR no row group could be skipped.
        rows = f"FROM {table} WHERE {own} UNION ALL FROM {table} WHERE patient_id IS NULL"
        found = db.sql(f"SELECT patient_id, system, code, min(name) FROM ({rows}) GROUP BY ALL").fetchall()
        self._supplied: dict[tuple[str | None, ...], str] = {tuple(key): name for *key, name in found}

    def of(self, patient_id: str, system: str | None, code: str | None) -> str | None:
        """The code's official description, or else the name on the patient's own rows, or else the dictionary's."""
        own, shared = (self._supplied.get((whose, system, code)) for whose in (patient_id, None))
        return describe(system, code) or own or shared


@functools.cache
def library_name(system: str, code: str) -> str | None:
    """The title of the library's measurement or drug classes that list this code."""
    return " and ".join(title for title, pattern in _library(system) if pattern.fullmatch(code)) or None


@functools.cache
def _library(system: str) -> list[tuple[str, re.Pattern[str]]]:
    entries = shared_concepts(MEASUREMENTS if system == "loinc" else DRUG_CLASSES).values()
    return [
        (entry.texts("title")[0], re.compile("|".join(pattern_regex(code, system) for code in codes)))
        for entry in entries
        if (codes := entry.texts("codes", system))
    ]
