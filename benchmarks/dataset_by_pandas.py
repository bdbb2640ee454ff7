"""A dataset against one that pandas makes from the raw files, cell for cell.

Give the folder of an OMOP extract from Synthea, or that of the MIMIC-III demo. The expected dataset follows
docs/dataset.md, and uses nothing of nlp-pheno: the draw of controls is worked out again by brute force.
"""

import argparse
import hashlib
import json
import sys
import tempfile
import warnings
from pathlib import Path

import pandas as pd

from nlp_pheno import Study

# Quan's ICD-9-CM codes as a regular expression, with the weight and any milder condition that it replaces.
CHARLSON = {
    "mi": (r"410|412", 1, None),
    "chf": (r"39891|402[019]1|404[019][13]|425[4-9]|428", 1, None),
    "pvd": (r"0930|4373|44[01]|443[1-9]|4471|557[19]|V434", 1, None),
    "cvd": (r"36234|43[0-8]", 1, None),
    "dementia": (r"290|2941|3312", 1, None),
    "lung": (r"416[89]|49|50[0-5]|5064|508[18]", 1, None),
    "rheumatic": (r"4465|710[0-4]|714[0128]|725", 1, None),
    "ulcer": (r"53[1-4]", 1, None),
    "liver": (r"070[23][23]|070[45]4|070[69]|57[01]|573[3489]|V427", 1, None),
    "diabetes": (r"250[0-389]", 1, None),
    "complicated": (r"250[4-7]", 2, "diabetes"),
    "plegia": (r"3341|34[23]|344[0-69]", 2, None),
    "renal": (r"403[019]1|404[019][23]|582|583[0-7]|58[56]|5880|V420|V451|V56", 2, None),
    "cancer": (r"1[4-68]|17[0-24-9]|19[0-5]|20[0-8]|2386", 2, None),
    "severe liver": (r"456[0-2]|572[2-8]", 3, "liver"),
    "metastases": (r"19[6-9]", 6, "cancer"),
    "aids": (r"04[2-4]", 6, None),
}


def read(path: Path, *dates: str) -> pd.DataFrame:
    table = pd.read_csv(path, dtype=str)
    return table.assign(**{name: pd.to_datetime(table[name].str[:10]) for name in dates})


def events(table: pd.DataFrame, patient: str, date: str, **more: str) -> pd.DataFrame:
    return pd.DataFrame({"id": table[patient], "date": table[date], **{new: table[old] for new, old in more.items()}})


def omop(folder: Path) -> dict:
    person, names = read(folder / "PERSON.csv", "birth_datetime"), read(folder / "CONCEPT.csv")
    periods = read(folder / "OBSERVATION_PERIOD.csv", "observation_period_start_date", "observation_period_end_date")
    person = person.merge(periods, on="person_id", validate="1:1").set_index("person_id")
    race = person["race_source_value"].where(person["race_source_value"].isin(["white", "black", "asian"]), "other")
    people = {
        "birth": person["birth_datetime"],
        "sex": person["gender_source_value"].map({"M": "male", "F": "female"}),
        "race": race.mask(person["ethnicity_source_value"] == "hispanic", "hispanic"),
        "first": person["observation_period_start_date"],
        "last": person["observation_period_end_date"],
        "death": pd.NaT,
    }
    codes = read(folder / "CONDITION_OCCURRENCE.csv", "condition_start_date")
    drugs = read(folder / "DRUG_EXPOSURE.csv", "drug_exposure_start_date", "drug_exposure_end_date")
    drugs["name"] = drugs["drug_concept_id"].map(names.set_index("concept_id")["concept_name"])
    labs = read(folder / "MEASUREMENT.csv", "measurement_date").astype({"value_as_number": float})
    return {
        "system": "snomed",
        "people": pd.DataFrame(people),
        "codes": events(codes, "person_id", "condition_start_date", code="condition_source_value"),
        "drugs": events(drugs, "person_id", "drug_exposure_start_date", name="name", end="drug_exposure_end_date"),
        "labs": events(labs, "person_id", "measurement_date", code="measurement_source_value", value="value_as_number"),
        # Viral pharyngitis, with stress, anaemia and viral sinusitis.
        "phenotypes": {"cohort": "195662009", "twice": "73595000", "chronic": "271737000", "acute": "444814009"},
        "drug": ("nsaids", "ibuprofen|naproxen"),
        "controls": {"per_case": 2, "match": ["sex"], "age_within": 15},
    }


def mimic(folder: Path) -> dict:
    person, stays = read(folder / "PATIENTS.csv", "dob", "dod"), read(folder / "ADMISSIONS.csv", "admittime")
    person, drugs = person.set_index("subject_id"), read(folder / "PRESCRIPTIONS.csv.gz", "startdate", "enddate")
    codes = read(folder / "DIAGNOSES_ICD.csv").merge(stays[["hadm_id", "admittime"]], on="hadm_id")
    drugs, admitted = (
        events(drugs, "subject_id", "startdate", name="drug", end="enddate"),
        stays.groupby("subject_id")["admittime"].min(),
    )
    race = stays["ethnicity"].str.lower().str.extract("^(white|black|asian|hispanic|other|american)")[0]
    races = race.replace("american", "other").groupby(stays["subject_id"])
    # The birth of those over 89 was moved back 300 years. Their median age was 91.4.
    is_hidden = admitted.dt.year - person["dob"].dt.year > 200
    people = {
        "birth": person["dob"].mask(is_hidden, admitted - pd.Timedelta(days=round(91.4 * 365.25))),
        "sex": person["gender"].map({"M": "male", "F": "female"}),
        "race": races.first().where(races.nunique() == 1),
        "first": pd.concat([admitted, drugs.groupby("id")["date"].min()], axis=1).min(axis=1),
        "last": person["dod"],
        "death": person["dod"],
    }
    return {
        "system": "icd9cm",
        "people": pd.DataFrame(people),
        "codes": events(codes, "subject_id", "admittime", code="icd9_code"),
        "drugs": drugs,
        # Hypertension, with atrial fibrillation, heart failure and acute kidney failure.
        "phenotypes": {"cohort": "401", "twice": "42731", "chronic": "428", "acute": "584"},
        "drug": ("statins", "vastatin"),
        "controls": {"per_case": 2},
    }


def age(birth: pd.Timestamp, day: pd.Timestamp) -> int:
    return day.year - birth.year - ((day.month, day.day) < (birth.month, birth.day))


def members(data: dict) -> list[tuple]:
    people, codes, rule = data["people"], data["codes"], data["controls"]
    onset = codes[codes["code"].str.startswith(data["phenotypes"]["cohort"])].groupby("id")["date"].min()
    word = lambda patient, start: int.from_bytes(hashlib.md5(f"0:{patient}".encode()).digest()[start:][:4], "little")  # noqa: E731
    rows = []
    for match, (case, day) in enumerate(sorted(onset.items()), 1):
        own = people.loc[case]
        at_risk = [
            other
            for other, each in people.iterrows()
            if each["first"] <= day <= each["last"] and not onset.get(other, pd.NaT) <= day
            if all(each[name] == own[name] for name in rule.get("match", []))
            if abs(age(each["birth"], day) - age(own["birth"], day)) <= rule.get("age_within", 999)
        ]
        at_risk.sort(key=lambda other: (word(other, 8) * (word(case, 4) | 1) + word(case, 0)) % 2**32)
        rows += [
            (case, "case", match, day),
            *((each, "control", match, day) for each in sorted(at_risk[: rule["per_case"]])),
        ]
    return rows


def expected_row(data: dict, patient: str, group: str, match: int, index: pd.Timestamp) -> dict:
    person = data["people"].loc[patient]
    own = {
        name: table[table["id"] == patient].assign(day=lambda rows: (rows["date"] - index).dt.days)
        for name in ("codes", "drugs", "labs")
        if (table := data.get(name)) is not None
    }
    codes, drugs, end = own["codes"], own["drugs"], (person["last"] - index).days
    days = {
        name: sorted(set(codes["day"][codes["code"].str.startswith(code)])) for name, code in data["phenotypes"].items()
    }
    row = {"patient_id": patient, "group": group, "match_id": match, "index_date": index.date()}
    row |= {"age": age(person["birth"], index), "sex": person["sex"], "race": person["race"]}
    row["twice"] = int(sum(day <= 0 for day in days["twice"]) >= 2)
    row["recent"] = int(any(-730 <= day <= 0 for day in days["acute"]))
    orders = drugs[drugs["name"].str.contains(data["drug"][1], case=False)]
    taken, until = orders["day"], (orders[["date", "end"]].max(axis=1) - index).dt.days
    row |= {"drug": int((taken <= 0).any()), "drug_near": int(((taken <= 30) & (until >= -365)).any())}
    row |= {"charlson": None, "bmi": None, "pressure": None}
    if data["system"] == "icd9cm":
        has = {
            name
            for name, (pattern, *_) in CHARLSON.items()
            if codes["code"][codes["day"] <= 0].str.match(pattern).any()
        }
        row["charlson"] = sum(CHARLSON[name][1] for name in has - {CHARLSON[name][2] for name in has})
    if (labs := own.get("labs")) is not None:
        bmi = labs[(labs["code"] == "39156-5") & (labs["day"] <= 0)]
        row["bmi"] = bmi["value"][bmi["day"] == bmi["day"].max()].mean()
        row["pressure"] = labs["value"][(labs["code"] == "8480-6") & labs["day"].between(-730, 0)].mean()
    acute = days["acute"]
    starts = {
        "chronic": days["chronic"][:1],
        "acute": [
            day for day, before in zip(acute, [None, *acute], strict=False) if before is None or day - before > 30
        ],
    }
    for name, own_starts in starts.items():
        event = min((day for day in own_starts if 0 < day <= end), default=None)
        row[f"{name}_prior"] = int(any(day <= 0 for day in days[name]))
        row |= {f"{name}_event": int(event is not None), f"{name}_days": event or end}
    died = (0, 1, end) if pd.notna(person["death"]) else (None, None, None)
    return row | dict(zip(("death_prior", "death_event", "death_days"), died, strict=True))


def actual(folder: Path, data: dict, scratch: Path) -> pd.DataFrame:
    files = {name: str(scratch / f"{name}.yaml") for name in data["phenotypes"]}
    for name, code in data["phenotypes"].items():
        lexicon = {"name": name, "codes": {data["system"]: [code]}, "course": "acute" if name == "acute" else "chronic"}
        Path(files[name]).write_text(json.dumps(lexicon | {"cohort": {"cases": {"at_least": 1 + (name == "twice")}}}))
    covariates = {
        "twice": {"phenotype": files["twice"]},
        "recent": {"phenotype": files["acute"], "window": [-730, 0]},
        "drug": {"use": data["drug"][0]},
        "drug_near": {"use": data["drug"][0], "window": [-365, 30]},
        "charlson": {"score": "charlson"},
        "bmi": {"use": "bmi"},
        "pressure": {"use": "systolic_bp", "take": "mean", "window": [-730, 0]},
    }
    outcomes = {name: {"phenotype": files[name]} for name in ("chronic", "acute")} | {"death": {"event": "death"}}
    study = Study(scratch / "study")
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        study.run(folder, files["cohort"], return_scores=False)
        return study.dataset(
            {"cohort": "cohort", "controls": data["controls"], "covariates": covariates, "outcomes": outcomes}
        )


def is_same(one: object, other: object) -> bool:
    if pd.isna(one) or pd.isna(other):
        return pd.isna(one) and pd.isna(other)
    return abs(one - other) < 1e-6 if isinstance(one, float) else one == other


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    data = omop(folder) if (folder / "PERSON.csv").exists() else mimic(folder)
    expected = pd.DataFrame([expected_row(data, *member) for member in members(data)])
    with tempfile.TemporaryDirectory() as scratch:
        found = actual(folder, data, Path(scratch))
    if list(found) != list(expected) or len(found) != len(expected):
        sys.exit(f"The dataset has {len(found)} rows of {list(found)}, and not {len(expected)} of {list(expected)}.")
    cells = [(row, name, expected.at[row, name], found.at[row, name]) for row in expected.index for name in expected]
    differing = [cell for cell in cells if not is_same(*cell[2:])]
    for row, name, wanted, got in differing:
        print(f"row {row}, {name}: {got}, and not {wanted}")
    groups = dict(found["group"].value_counts().items())
    print(f"{groups}: {len(cells):,} cells, {expected.count().sum():,} of them filled; {len(differing)} differ")
    sys.exit(bool(differing))


if __name__ == "__main__":
    main()
