"""Writing synthetic charts as the native tables, one patient at a time."""

import csv
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from nlp_pheno.errors import UserError
from nlp_pheno.files import replacing
from nlp_pheno.simulate.chart import PHENOTYPES, Chart
from nlp_pheno.simulate.folder import claim, mark
from nlp_pheno.simulate.notes import write_note
from nlp_pheno.simulate.orders import orders
from nlp_pheno.simulate.population import make_chart
from nlp_pheno.simulate.reviewer import TrainingSample
from nlp_pheno.simulate.rng import Rng

COLUMNS = {
    "patients": ("patient_id", "birth_date", "sex", "race", "site"),
    "encounters": ("patient_id", "encounter_id", "date", "specialty"),
    "notes": ("patient_id", "encounter_id", "date", "note_id", "note_type", "text"),
    "diagnoses": ("patient_id", "encounter_id", "date", "system", "code"),
    "procedures": ("patient_id", "encounter_id", "date", "system", "code"),
    "problems": ("patient_id", "date", "system", "code", "text", "resolved"),
    "medications": ("patient_id", "encounter_id", "date", "system", "code", "name", "status"),
    "labs": ("patient_id", "encounter_id", "date", "system", "code", "name", "value", "unit"),
    "labels": ("patient_id", "label", "phenotype"),
    "truth": ("patient_id", *PHENOTYPES),
}


@dataclass(frozen=True)
class Summary:
    """Rows written to each table, and patients who truly have each condition."""

    rows: dict[str, int]
    cases: dict[str, int]


def write_extract(folder: str | Path, patients: int = 3000, seed: int = 0) -> Summary:
    """Write a synthetic extract, `truth.csv` and the marker. The same arguments give the same bytes.

    The folder must be new, empty, or an earlier synthetic extract whose tables are unchanged.
    """
    if patients < 1:
        raise UserError(f"An extract needs at least 1 patient, not {patients}.")
    folder, names = Path(folder), [f"{table}.csv" for table in COLUMNS]
    try:
        claim(folder, names)
        summary = _write_tables(folder, patients, seed)
        mark(folder, names, patients, seed)
    except OSError as error:
        raise UserError(f"Cannot write to {folder}: {error.strerror}. Give another folder.") from error
    return summary


def _write_tables(folder: Path, patients: int, seed: int) -> Summary:
    rows, cases = dict.fromkeys(COLUMNS, 0), dict.fromkeys(PHENOTYPES, 0)
    sample = TrainingSample(seed)
    with ExitStack() as stack:
        # Every file is closed before any takes its name, so a full disk leaves an earlier extract whole.
        paths = {table: stack.enter_context(replacing(folder / f"{table}.csv")) for table in COLUMNS}
        writers = {}
        for table, path in paths.items():
            file = stack.enter_context(path.open("w", encoding="utf-8", newline=""))
            writers[table] = csv.writer(file, lineterminator="\n")
            writers[table].writerow(COLUMNS[table])
        for number in range(1, patients + 1):
            chart = make_chart(seed, number)
            sample.offer(chart)
            for phenotype in PHENOTYPES:
                cases[phenotype] += chart.truth[phenotype]
            for table, row in _rows(chart, Rng(seed, number, "orders")):
                writers[table].writerow(row)
                rows[table] += 1
        labels = sample.labels()
        writers["labels"].writerows(labels)
        rows["labels"] = len(labels)
    return Summary(rows, cases)


def _rows(chart: Chart, rng: Rng) -> Iterator[tuple[str, tuple[object, ...]]]:
    patient = chart.patient_id
    yield "patients", (patient, chart.birth_date, chart.sex, chart.race, chart.site.name)
    yield "truth", (patient, *(int(chart.truth[phenotype]) for phenotype in PHENOTYPES))
    for number, encounter in enumerate(chart.encounters, 1):
        place = (patient, f"{patient}-E{number:02}", encounter.day.isoformat())
        yield "encounters", (*place, encounter.specialty)
        if text := write_note(chart, encounter):
            yield "notes", (*place, f"{patient}-N{number:02}", f"{encounter.specialty} note", text)
        for code in dict.fromkeys(encounter.diagnoses):
            yield "diagnoses", (*place, *code)
        for code in dict.fromkeys(encounter.procedures):
            yield "procedures", (*place, *code)
        for table, row in orders(chart, encounter, rng):
            yield table, (*place, *row)
    for problem in chart.problems:
        yield "problems", (patient, problem.noted, *problem.code, problem.text, problem.resolved)
