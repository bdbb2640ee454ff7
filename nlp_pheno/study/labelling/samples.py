"""The samples that have been drawn for review, as they are stored."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Literal

from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.label_database import Purpose, is_started, select, transaction
from nlp_pheno.validation.design import Round

Design = Literal["bands", "uncertain", "pool", "above-threshold", "controls"]
# The band of the patients whom a design does not draw from.
OUTSIDE = "outside"


@dataclass(frozen=True)
class Band:
    """One stratum of a sample: how many patients it held, and how many were drawn."""

    name: str
    patients: int
    drawn: int
    part: str = ""
    """Where a language model's answers split a band, which part this is. Its `name` ends with that."""


@dataclass(frozen=True)
class Chart:
    """A sampled chart and its chance of being drawn. `band` gives the score away, so a reviewer must not see it."""

    patient_id: str
    band: str
    chance: float
    two_reviewers: bool


@dataclass(frozen=True)
class Sample:
    """One draw of charts. They are in random order, so a review that stops early is still a fair sample."""

    purpose: Purpose
    design: Design
    seed: int
    model_id: str
    time: str
    bands: list[Band]
    charts: list[Chart]
    id: int = 0

    @property
    def is_two_phase(self) -> bool:
        """Whether a language model's answers were among its strata."""
        return any(band.part for band in self.bands)

    @property
    def unlisted_band(self) -> str:
        """The band whose members are not stored: the largest, or none in two phases, where a newcomer must show."""
        return "" if self.is_two_phase else max(self.bands, key=lambda band: band.patients).name


def samples(folder: PhenotypeFolder) -> list[Sample]:
    """The phenotype's samples, oldest first. No patient is in two of them."""
    if not is_started(folder.study):
        return []
    with transaction(folder.study) as db:
        rows = db.execute("SELECT * FROM samples WHERE phenotype = ? ORDER BY id", [folder.name]).fetchall()
        return [_sample(db, row) for row in rows]


def _sample(db: sqlite3.Connection, row: sqlite3.Row) -> Sample:
    query = "SELECT patient_id, band, chance, two_reviewers FROM charts WHERE sample = ? ORDER BY position"
    charts = [Chart(patient, band, chance, bool(two)) for patient, band, chance, two in db.execute(query, [row["id"]])]
    bands = [Band(**band) for band in json.loads(row["bands"])]
    return Sample(row["purpose"], row["design"], row["seed"], row["model_id"], row["time"], bands, charts, row["id"])


def store_sample(folder: PhenotypeFolder, sample: Sample, members: Iterable[tuple[str, str]]) -> int:
    """Store a sample and return its id. `members` gives the band of each patient outside the unlisted one."""
    bands = json.dumps([asdict(band) for band in sample.bands])
    with transaction(folder.study, write=True) as db:
        values = folder.name, sample.purpose, sample.design, sample.seed, sample.model_id, sample.time, bands
        number = db.execute("INSERT INTO samples VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", values).lastrowid or 0
        for position, chart in enumerate(sample.charts):
            row = number, chart.patient_id, position, chart.band, chart.chance, chart.two_reviewers
            db.execute("INSERT INTO charts VALUES (?, ?, ?, ?, ?, ?)", row)
        db.executemany("INSERT INTO band_members VALUES (?, ?, ?)", ((number, *member) for member in members))
    return number


def band_members(folder: PhenotypeFolder, sample: Sample) -> dict[str, str]:
    """The band that each patient was in when the sample was drawn, unless it was the unlisted one."""
    return dict(
        map(tuple, select(folder.study, "SELECT patient_id, band FROM band_members WHERE sample = ?", sample.id))
    )


def rounds(folder: PhenotypeFolder, drawn: Sequence[Sample], patients: Sequence[str]) -> list[Round]:
    """Each sample with the band that each of these patients was in when it was drawn."""
    query = """SELECT patient_id, band FROM band_members
               WHERE sample = ? AND patient_id IN (SELECT value FROM json_each(?))"""
    found = []
    for sample in drawn:
        listed = select(folder.study, query, sample.id, json.dumps(patients))
        band_of = dict.fromkeys(patients, sample.unlisted_band) | dict(map(tuple, listed))
        sizes = {band.name: band.patients for band in sample.bands}
        found.append(Round(sizes, band_of, {chart.patient_id for chart in sample.charts}))
    return found


def could_be_drawn(folder: PhenotypeFolder, labelled: Collection[str], patients: Sequence[str]) -> list[bool]:
    """Whether each patient was open to any of the samples that the labelled charts came from."""
    used = [sample for sample in samples(folder) if any(chart.patient_id in labelled for chart in sample.charts)]
    if any(sample.design == "bands" for sample in used):
        return [True] * len(patients)
    drawn = rounds(folder, used, patients)
    return [any(draw.band_of[patient] != OUTSIDE for draw in drawn) for patient in patients]
