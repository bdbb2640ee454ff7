"""F1 of the default cohort against the truth, beside the best plain rule and a ceiling, with 0 to 200 labels.

python benchmarks/cohorts.py [--extract FOLDER] [--clinics grid|held-out|random] [--labels]

FOLDER is what `nlp-pheno simulate FOLDER --patients 15000 --seed 7` wrote. Its labels table is not used.
"""

import argparse
import shutil
import tempfile
import time
import tracemalloc
from dataclasses import replace
from pathlib import Path

import clinics
import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import f1_score
from sklearn.model_selection import cross_val_predict

from nlp_pheno import Study
from nlp_pheno.models import LatentClass
from nlp_pheno.models.latent_class.counts import is_templated
from nlp_pheno.simulate import review
from nlp_pheno.validation.allocation import allocate_to_bands
from nlp_pheno.validation.design import probability_bands

PHENOTYPES = ["xfs", "pad", "asthma", "melanoma"]
LABELS = [25, 50, 100, 200]
KINDS = {"billing": "code", "text": "mention", "problem_list": "flag", "support": "supporting"}
KINDS |= {kind: kind for kind in ("copied", "negated", "uncertain")}


def best_plain_rule(cases, codes, mentions, evidence):
    rules = [codes >= 1, codes >= 2, mentions >= 1, mentions >= 2, codes + mentions >= 1, evidence >= 1]
    rules += [(codes >= 1) & (mentions >= 1), (codes >= 2) | (codes >= 1) & (mentions >= 1)]
    return max(f1_score(cases, rule) for rule in rules)


def estimator_for(counts):
    """With the columns as a study would give them."""
    if "copied" in counts:
        new = counts.text - counts.copied
        counts = counts.drop(columns="copied") if is_templated(new, counts.copied) else counts.assign(text=new)
    kinds = {name: kind for name, kind in KINDS.items() if name in counts}
    return LatentClass(kinds, "encounters", "noted" if "noted" in counts else None), counts


def judge_clinic(clinic, with_labels):
    patients, random = clinics.generate(clinic, seed=1), np.random.default_rng(0)
    cases, nothing = patients.pop("case").to_numpy(), 0 * patients.encounters
    trees = cross_val_predict(HistGradientBoostingClassifier(max_iter=80, max_depth=4), patients, cases, cv=3)
    plain = best_plain_rule(cases, patients.get("billing", nothing), patients.get("text", nothing), patients.evidence)
    model, counts = estimator_for(patients)
    probability = model.fit(counts).predict_proba(counts)[:, 1]
    row = {"plain": plain, "ceiling": f1_score(cases, trees), 0: f1_score(cases, probability >= 0.5)}
    bands = probability_bands(probability, probability >= 0.5, 0.5, patients.evidence.to_numpy() > 0)
    for charts in LABELS if with_labels else []:
        labels = np.full(len(cases), np.nan)
        for band, count in enumerate(allocate_to_bands(charts, bands.sizes)):
            drawn = random.choice(np.flatnonzero(bands.index == band), count, replace=False)
            labels[drawn] = random.random(count) < np.where(cases[drawn], 0.93, 0.005)
        row[charts] = f1_score(cases, model.fit(counts, labels).predict(counts))
    return row


def judge_extract(extract, with_labels):
    """Through `run`, `sample` and `train`, with the simulated reviewer's mistakes. Labels come in rounds."""
    truth, rows = pd.read_csv(extract / "truth.csv", index_col="patient_id"), {}
    with tempfile.TemporaryDirectory() as folder:
        data = shutil.copytree(extract, Path(folder, "data"), ignore=shutil.ignore_patterns("labels.*"))
        study, sheet = Study(Path(folder, "study")), Path(folder, "sheet.csv")
        study.run(data, PHENOTYPES)
        for name in PHENOTYPES:
            patients = study.patients(name)
            cases = truth[name][patients.patient_id]
            plain = best_plain_rule(
                cases, patients.billing, patients.text + patients.exam, patients.evidence_encounters
            )
            rows[name] = {"plain": plain, 0: f1_score(cases, study.scores(name).predicted.astype(bool))}
            for before, charts in zip([0, *LABELS], LABELS if with_labels else [], strict=False):
                drawn = study.sample(name, charts=charts - before, purpose="training")[["patient_id"]]
                drawn.assign(label=drawn.patient_id.map(review(data, name, drawn.patient_id))).to_csv(
                    sheet, index=False
                )
                study.import_labels(sheet, name)
                rows[name][charts] = f1_score(cases, study.train(name).predicted.astype(bool))
    return rows


def show(rows):
    table = pd.DataFrame(rows).T
    gain = table[0] - table["plain"]
    print(pd.concat([table, table.mean().to_frame("mean").T]).round(3).to_string())
    print(f"With no labels, above the best plain rule: mean {gain.mean():+.3f}, least {gain.min():+.3f}\n")


def time_a_million():
    model, counts = estimator_for(clinics.generate(replace(clinics.BASE, patients=1_000_000), seed=1))
    tracemalloc.start()
    start = time.process_time()
    model.fit(counts)
    print(f"A million patients: {time.process_time() - start:.1f} s, {tracemalloc.get_traced_memory()[1] / 1e9:.2f} GB")


if __name__ == "__main__":
    sets = {"grid": clinics.GRID, "held-out": clinics.HELD_OUT}
    sets["random"] = {seed: clinics.random_clinic(seed) for seed in range(100, 130)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--extract", type=Path)
    parser.add_argument("--clinics", choices=sets, action="append", default=[])
    parser.add_argument("--labels", action="store_true")
    parser.add_argument("--million", action="store_true")
    options = parser.parse_args()
    if options.extract:
        show(judge_extract(options.extract, options.labels))
    for chosen in options.clinics:
        show({name: judge_clinic(clinic, options.labels) for name, clinic in sets[chosen].items()})
    if options.million:
        time_a_million()
