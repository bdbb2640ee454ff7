"""The state of one running server: its study, who has which chart open, and who has been shown what."""

import functools
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from nlp_pheno.errors import UserError
from nlp_pheno.review.chart.record import PatientChart, read_chart
from nlp_pheno.review.worklist import Item, Worklist
from nlp_pheno.study.folder import PhenotypeFolder, StudyFolder
from nlp_pheno.study.labelling.label_entries import LabelEntry

LONGEST_NAME = 80
_HOLD_SECONDS = 15 * 60


class Refusal(Exception):
    """A request that cannot be met. The page shows the message."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Session:
    def __init__(self, study: StudyFolder, only: str | None, reviewer: str | None, hide_readings: bool) -> None:
        self.study = study
        self._only = only
        self._hide_readings = hide_readings
        self._lock = threading.Lock()
        self._open: dict[str, tuple[str, float]] = {}
        self._charts = functools.lru_cache(maxsize=4)(self._read_chart)
        self._names: set[str] = set()
        # Pairs of reviewer and chart key.
        self.saw_score: set[tuple[str, str]] = set()
        self.saw_labels: set[tuple[str, str]] = set()
        # What each reviewer has just taken back, so that its comment need not be typed again.
        self.undone: dict[str, LabelEntry] = {}
        self.default_reviewer = None if reviewer is None else self.canonical_name(reviewer)

    def phenotypes(self) -> list[str]:
        return [name for name in self.study.record().phenotypes if self._only in (None, name)]

    def folder(self, name: str) -> PhenotypeFolder:
        """Works during a run too, when labels can be saved but no table can be read."""
        if name not in self.phenotypes():
            raise Refusal(404, "This review has no such page.")
        return PhenotypeFolder(self.study, name)

    def worklists(self) -> list[Worklist]:
        return [Worklist(PhenotypeFolder(self.study, name)) for name in self.study.record().phenotypes]

    def withheld(self) -> set[str]:
        """Patients who wait for review under any phenotype, since two lexicons may be about one condition."""
        return {item.patient_id for worklist in self.worklists() for item in worklist.items if item.is_waiting}

    def reviewers(self) -> list[str]:
        return sorted(self._names.union(*(worklist.reviewers() for worklist in self.worklists())))

    def canonical_name(self, typed: str) -> str:
        """The name as it was first spelled, so that "ann" is no second reviewer beside "Ann"."""
        name = " ".join(typed.split())
        if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
            raise UserError(f"Give the reviewer a name of 1 to {LONGEST_NAME} printable characters.")
        known = self.reviewers()
        if name not in known:
            name = next((other for other in known if other.casefold() == name.casefold()), name)
        self._names.add(name)
        return name

    def shows_readings(self, item: Item) -> bool:
        return not (item.for_validation or self._hide_readings)

    def mode(self, item: Item, reviewer: str) -> str:
        mode = "readings shown" if self.shows_readings(item) else "readings hidden"
        return f"{mode}, score seen earlier" if (reviewer, item.key) in self.saw_score else mode

    def hold(self, item: Item, reviewer: str) -> None:
        with self._lock:
            self._open[reviewer] = item.key, time.monotonic() + _HOLD_SECONDS

    def take_next(self, items: list[Item], reviewer: str) -> Item | None:
        """The first chart that waits for this reviewer. Those that others have open come last."""
        with self._lock:
            now = time.monotonic()
            held = {key for other, (key, until) in self._open.items() if other != reviewer and until > now}
            waiting = [item for item in items if item.waits_for(reviewer)]
            item = min(waiting, key=lambda item: item.key in held, default=None)
            if item:
                self._open[reviewer] = item.key, now + _HOLD_SECONDS
            return item

    def chart(self, folder: PhenotypeFolder, item: Item, version: str) -> PatientChart:
        return self._charts(folder.name, item.patient_id, self.shows_readings(item), version)

    def _read_chart(self, name: str, patient_id: str, readings: bool, version: str) -> PatientChart:
        folder = PhenotypeFolder(self.study, name)
        with unchanged_tables(folder, version):
            return read_chart(folder, patient_id, readings)


@contextmanager
def unchanged_tables(folder: PhenotypeFolder, expected: str | None = None) -> Iterator[str]:
    """Yield the version of the study's tables, and refuse the request if a run changes them meanwhile."""
    version = _tables_version(folder)
    if expected not in (None, version):
        raise Refusal(409, "The study has been run again since this chart was opened. Reload the page.")
    try:
        yield version
    finally:
        if _tables_version(folder) != version:
            raise Refusal(503, "The study has just been run again. Reload the page.") from None


def _tables_version(folder: PhenotypeFolder) -> str:
    record = folder.record()
    if not record.complete:
        raise Refusal(503, "The study is being run again. If that run has stopped, start it again. Labels are safe.")
    return record.tables_hash
