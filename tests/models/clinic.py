"""A small coded extract with known truth, and the commands run on it as a user would."""

import shutil
import subprocess
import sys

import numpy as np
import pandas as pd

from nlp_pheno.errors import UserError
from nlp_pheno.study.folder import StudyFolder
from nlp_pheno.study.running.run import run
from tests.extracts import command

LEXICON = """
name: gout
codes: {icd9cm: ["274.*"]}
minimum_age: 18
rule: [{codes: 2}]
features:
  age: {measure: age}
  billed: {measure: log, source: billing}
  written: {measure: log, source: text}
  code: {measure: flag_per_code, source: billing}
"""
PATIENTS = 900
CHILD, FORMULA = "0007", "=1+1"


def _extract(seed):
    """One in eight has gout, often with a kidney stone. As many again have a stray code. The third site has neither."""
    random = np.random.default_rng(seed)
    ids = [FORMULA, *(f"{number:04}" for number in range(1, PATIENTS))]
    sites = np.where(np.arange(PATIENTS) >= 850, "west", np.where(np.arange(PATIENTS) % 2, "north", "south"))
    truth = (random.random(PATIENTS) < 0.125) & (sites != "west")
    ages = np.where(np.array(ids) == CHILD, 9, random.integers(30, 90, PATIENTS))
    patients = pd.DataFrame({"patient_id": ids, "age": ages, "sex": random.choice(["F", "M"], PATIENTS), "site": sites})
    rows = []
    for patient, has_gout, site in zip(ids, truth, sites, strict=True):
        stray = site != "west" and random.random() < 0.14
        for visit in range(random.integers(6, 12)):
            chances = {"401.9": 1, "274.9": 0.45 * has_gout + stray * (1 if visit == 0 else 0.03)}
            chances |= {"274.01": 0.2 * has_gout, "592.0": 0.1 if has_gout else 0.01}
            day = f"2014-{visit + 1:02}-15"
            rows += [(patient, day, "icd9cm", code) for code, chance in chances.items() if random.random() < chance]
    return patients, pd.DataFrame(rows, columns=["patient_id", "date", "system", "code"]), pd.Series(truth, ids)


class Clinic:
    def __init__(self, root, seed=0):
        self.root, self.data, self.study, self.lexicon = root, root / "data", root / "study", root / "gout.yaml"
        self.patients, self.diagnoses, self.truth = _extract(seed)

    def write(self):
        self.data.mkdir(parents=True)
        self.patients.to_csv(self.data / "patients.csv", index=False)
        self.diagnoses.to_csv(self.data / "diagnoses.csv", index=False)
        self.lexicon.write_text(LEXICON)
        return self

    @property
    def folder(self):
        return StudyFolder(self.study).phenotype()

    @property
    def coded(self):
        return sorted(set(self.diagnoses.patient_id[self.diagnoses.code.str.startswith("274")]) - {CHILD})

    @property
    def enriched(self):
        """Half of the coded patients, and 40 of the rest."""
        return self.coded[::2] + sorted(set(self.truth.index) - {*self.coded, CHILD})[:40]

    def run(self):
        return run(StudyFolder(self.study), self.data, [self.lexicon]).scoring["gout"]

    def command(self, name, *arguments):
        """What the command prints, on one line. A mistake is raised."""
        result = command(name, self.study, *arguments)
        if result.exit_code:
            raise UserError(result.stderr)
        return " ".join(result.stdout.split())

    def labels(self, ids, path="labels.csv", **columns):
        """Write a labels file that tells the truth, unless `label` is given."""
        truthful = [int(self.truth.get(patient, False)) for patient in ids]
        pd.DataFrame({"patient_id": ids, "label": truthful} | columns).to_csv(self.root / path, index=False)
        return self.root / path

    def scores(self):
        return pd.read_parquet(self.folder.path / "scores.parquet").set_index("patient_id")

    def imports_after(self, statement):
        """The top-level modules that a fresh Python holds after this statement on `folder`."""
        script = (
            "import sys, pathlib; from nlp_pheno.study.folder import StudyFolder; "
            f"folder = StudyFolder(pathlib.Path(sys.argv[1])).phenotype(); {statement}; print(*sys.modules)"
        )
        return set(subprocess.check_output([sys.executable, "-c", script, self.study], text=True).split())


def copy_of_clinic(tmp_path, tmp_path_factory):
    """A copy of a study that has been run once, with no labels."""
    first = tmp_path_factory.getbasetemp() / "clinic"
    if not first.exists():
        Clinic(first).write().run()
    return Clinic(shutil.copytree(first, tmp_path / "clinic"))
