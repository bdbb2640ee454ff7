"""Held-out accuracy and speed of the estimators on two public data sets.

python benchmarks/models.py --phecap DATA/phecap/ehr_data.csv.gz --nhds DATA/nhds2010/nhds2010.csv.gz
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.metrics import roc_auc_score

from nlp_pheno.models import CVLasso, FellegiSunter, LatentClass, PheNorm
from nlp_pheno.validation.intervals import delong

SEEDS = {"asthma": "493", "melanoma": "172", "PAD": "4439"}


def phecap(path):
    counts = pd.read_csv(path)
    labelled = counts.dropna(subset="label")
    cases = labelled["label"].to_numpy(dtype=bool)
    for column in ("main_NLP", "main_ICD"):
        auc = delong(labelled[column].to_numpy(), cases)
        print(f"{column}: AUC {auc.value:.4f} ({auc.low:.4f}-{auc.high:.4f})")

    features = np.log1p(labelled.drop(columns=["patient_id", "label"]).to_numpy(dtype=float))
    folds, scores = np.arange(len(cases)) % 5, np.empty(len(cases))
    start = time.perf_counter()
    for fold in range(5):
        model = CVLasso().fit(features[folds != fold], cases[folds != fold])
        scores[folds == fold] = model.decision_function(features[folds == fold])
    print(
        f"CVLasso: held-out AUC {roc_auc_score(cases, scores):.4f}, {time.perf_counter() - start:.1f} s for five fits"
    )

    start = time.perf_counter()
    model = PheNorm(surrogates=["main_ICD", "main_NLP"], utilization="healthcare_utilization").fit(counts)
    probability = model.predict_proba(counts)[labelled.index, 1]
    print(f"PheNorm: AUC {roc_auc_score(cases, probability):.4f}, {time.perf_counter() - start:.2f} s")

    latent = LatentClass({"main_ICD": "code", "main_NLP": "mention"}, "healthcare_utilization")
    log_odds = latent.fit(counts).decision_function(labelled)
    print(f"LatentClass, no labels: AUC {roc_auc_score(cases, log_odds):.4f}")
    inside, stacked, features = np.empty(len(cases)), np.empty(len(cases)), np.c_[np.arcsinh(log_odds), features]
    for fold in range(5):
        out = folds == fold
        labels = counts["label"].drop(labelled.index[out]).reindex(counts.index)
        inside[out] = latent.fit(counts, labels).decision_function(labelled[out])
        stacked[out] = CVLasso(resamples=0).fit(features[~out], cases[~out]).decision_function(features[out])
    print(f"LatentClass with labels: held-out AUC {roc_auc_score(cases, inside):.4f}")
    print(f"CVLasso with its log-odds as an input: held-out AUC {roc_auc_score(cases, stacked):.4f}")


def nhds(path):
    discharges = pd.read_csv(path, dtype=str)
    diagnoses = discharges.filter(regex=r"^dx\d+$").stack().dropna()
    rows = diagnoses.index.get_level_values(0)
    columns, codes = pd.factorize(diagnoses)
    matrix = sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=(len(discharges), len(codes)))
    folds = np.arange(len(discharges)) % 5
    for condition, prefix in SEEDS.items():
        is_seed_code = np.asarray(codes.str.startswith(prefix))
        seed, others = matrix[:, is_seed_code].sum(axis=1) > 0, matrix[:, ~is_seed_code]
        for name, model in {"default": FellegiSunter(), "published": FellegiSunter(shrinkage=0)}.items():
            scores = np.empty(len(seed))
            for fold in range(5):
                model.fit(others[folds != fold], seed[folds != fold])
                scores[folds == fold] = model.decision_function(others[folds == fold])
            print(f"{condition}, {name} weights: held-out AUC {roc_auc_score(seed, scores):.4f}")
        if condition == "asthma":
            weights = pd.Series(FellegiSunter(shrinkage=0).fit(others, seed).weights_, codes[~is_seed_code])
            print(weights[["4779", "53081", "27801"]].round(4).to_dict())
    time_commands(pd.DataFrame({"patient_id": rows, "system": "icd9cm", "code": diagnoses.to_numpy()}))


def time_commands(diagnoses):
    command = Path(sys.executable).with_name("nlp-pheno")
    with tempfile.TemporaryDirectory() as folder:
        data, study = Path(folder, "data"), Path(folder, "study")
        data.mkdir()
        diagnoses.to_csv(data / "diagnoses.csv", index=False)
        for arguments in (["run", data, "-p", "asthma", "-o", study], ["train", study, "--model", "fellegi-sunter"]):
            start = time.perf_counter()
            subprocess.run([command, *arguments], check=True, capture_output=True)
            print(f"{arguments[0]}: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--phecap", type=Path)
    parser.add_argument("--nhds", type=Path)
    options = parser.parse_args()
    if options.phecap:
        phecap(options.phecap)
    if options.nhds:
        nhds(options.nhds)
