"""Invented patients, written in days from 1 January 2020, and lexicons of codes alone, which need no text pipeline."""

import warnings
from collections import defaultdict
from datetime import date, timedelta

import pandas as pd

from nlp_pheno import Study

GOUT, ULCER, FALL, OLD_FALL, VISIT = "M10.9", "L97.909", "W19.XXXA", "Z91.81", "Z00.00"


def day(number):
    return None if number is None else date(2020, 1, 1) + timedelta(days=int(number))


def lexicon(folder, name, code, more="cohort: {cases: {at_least: 1}}"):
    (path := folder / f"{name}.yaml").write_text(f'name: {name}\ncodes: {{icd10cm: ["{code}"]}}\n{more}\n')
    return str(path)


class Clinic:
    def __init__(self):
        self.rows = defaultdict(list)

    def patient(self, patient, codes=(), seen=(-1000, 1000), died=None, **own):
        """`codes` are pairs of a code and a day."""
        own = {"sex": "F", "birth_date": date(1960, 1, 1), "death_date": day(died)} | own
        self.rows["patients"].append({"patient_id": patient, **own})
        for code, when in [*codes, *((VISIT, each) for each in seen)]:
            self.add("diagnoses", patient, when, code=code, system="icd10cm")

    def add(self, table, patient, when, **cells):
        self.rows[table].append({"patient_id": patient, "date": day(when), **cells})

    def period(self, patient, first, last):
        self.rows["observation_periods"].append({"patient_id": patient, "start": day(first), "end": day(last)})

    def write(self, folder):
        folder.mkdir(exist_ok=True)
        for name, rows in self.rows.items():
            pd.DataFrame(rows).to_csv(folder / f"{name}.csv", index=False)
        return folder

    def study(self, folder, *lexicons, **limits):
        folder.mkdir(exist_ok=True)
        study = Study(folder / "study")
        study.run(self.write(folder / "extract"), lexicons, workers=1, return_scores=False, **limits)
        return study


def dataset(study, plan, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        return study.dataset(plan, **options)


def cells(frame, patient, *columns):
    (row,) = frame[(frame["patient_id"] == patient) & (frame["group"] == "case")][list(columns)].to_numpy().tolist()
    return tuple(None if pd.isna(cell) else cell for cell in row)
