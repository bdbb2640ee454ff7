"""What audits take from the record itself: the names of codes, results as supplied, and the timeline's rows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from duckdb import DuckDBPyConnection

from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.reports.audit.trail import Course, Entry, Verdict
from nlp_pheno.sources import SOURCES
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.records.code_names import CodeNames, library_name
from nlp_pheno.study.records.item_query import read_items
from nlp_pheno.study.records.over_time import drug_lane, encounter_dates, measured_series


class AuditedRecords:
    """The records of the patients who meet the condition `own`. `db` is `connect(own)`."""

    def __init__(self, db: DuckDBPyConnection, folder: PhenotypeFolder, lexicon: Lexicon, own: str) -> None:
        self._names, self._encounters = CodeNames(db, folder.study, own), encounter_dates(db)
        self._items = read_items(db, folder, lexicon, own, readings=True, only_listed=True)
        self._series = measured_series(db, folder, lexicon, own)

    def course(self, patient_id: str) -> Course:
        """A patient's encounters, and the lexicon's drugs and measurements."""
        drugs = [
            drug_lane(item.title, [item], "listed") for item in self._items[patient_id] if item.source == "medication"
        ]
        return Course(self._encounters[patient_id], drugs, self._series[patient_id])

    def complete(self, patient_id: str, entries: list[Entry], criteria: Mapping[str, list[Verdict]]) -> None:
        """Give each entry, those under the criteria too, its code's name and its result as supplied."""
        results = self._results(patient_id)
        for entry in (*entries, *(each for verdicts in criteria.values() for each in _entries_of(verdicts))):
            if not SOURCES[entry.source].only_for:
                name = self._names.of(patient_id, entry.system, entry.code)
                entry.description = name if name != entry.wording else None
            elif entry.system and entry.code and not entry.wording:
                entry.description = library_name(entry.system, entry.code)
            if entry.source == "lab":
                supplied = "; ".join(results[entry.date, entry.concept, (entry.wording or "").lower(), entry.value])
                entry.supplied = supplied if supplied not in ("", entry.amount) else None

    def _results(self, patient_id: str) -> dict[tuple[object, ...], dict[str, None]]:
        """The distinct results as supplied, by what an entry knows of them."""
        results: dict[tuple[object, ...], dict[str, None]] = defaultdict(dict)
        for item in self._items[patient_id]:
            for row in item.rows:
                if row.supplied and not row.left_out:
                    value, written = (
                        row.amount.value if row.amount else None,
                        f"{row.supplied} {row.flag or ''}".strip(),
                    )
                    for concept in item.concepts:
                        results[row.date, concept, (item.name or "").lower(), value][written] = None
        return results


def _entries_of(verdicts: Iterable[Verdict]) -> Iterator[Entry]:
    for verdict in verdicts:
        yield from verdict.entries
        yield from _entries_of(verdict.parts)
